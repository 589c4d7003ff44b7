//! Turns: their identity, their attempts, and what the controller makes of their results.

use HostResultKind::{Blocked, HostFailed, NeedsReplan, Progressed};
use vocable_runtime::TurnOutcome;
use vocable_runtime_tests::place::KINDS;

use crate::*;

#[test]
fn a_retry_after_the_turns_own_writeback_does_not_run_the_host() {
    for kind in KINDS {
        let (place, mut runtime) = goal_in(kind, CreateGoal::new(), 2);
        let first = runtime.turn("one", done().with_successor(AddTodo::new("urgent").with_priority(Priority::P0)));
        assert_eq!((first.recovery_kind, first.disposition), (RecoveryKind::ValidatedProgress, Disposition::RunNow));
        let again =
            place.runtime_on("elsewhere").run_turn("g", "ada", "one", |_| unreachable!()).unwrap().settled().unwrap();
        assert_eq!((again.replayed, again.result, runtime.quota("g").unwrap().spent), (true, first, 1));
        assert!(!runtime.run_turn("g", "bo", "one", |_| done()).unwrap().settled().unwrap().replayed);
    }
}

#[test]
fn a_turn_that_selects_nothing_leaves_its_id_unused() {
    let (place, mut runtime) = goal(0);
    let outcome = runtime.run_turn("g", "ada", "one", |_| unreachable!()).unwrap();
    assert!(matches!(outcome, TurnOutcome::Idle(idle) if idle.decision == Decision::Replan));
    assert_eq!(runtime.audit("g").unwrap().commits, 1);
    runtime.must(AddTodo::new("x"));
    assert_eq!(runtime.turn("one", done()).todo, "t1");
    assert_eq!(std::fs::read_dir(place.path("machine")).unwrap().count(), 0, "a lock file was left");
}

#[test]
fn the_same_machine_takes_over_at_once_and_another_waits() {
    let (place, mut runtime) = goal(1);
    let (mut elsewhere, mut seen) = (place.runtime_on("elsewhere"), Vec::new());
    let mut attempt = |runtime: &mut Runtime| {
        runtime.run_turn("g", "ada", "one", |work| {
            seen.push((
                work.envelope.attempt,
                place.runtime().holders("g").unwrap()[0].epoch,
                work.envelope.key.clone(),
            ));
            crash()
        })
    };
    crashes(|| attempt(&mut runtime));
    crashes(|| attempt(&mut runtime));
    assert_eq!(code(attempt(&mut elsewhere)), ErrorCode::TurnInProgress);
    place.pass(MINUTE);
    crashes(|| attempt(&mut elsewhere));
    assert_eq!(seen, [1, 2, 3].map(|number| (number, number, seen[0].2.clone())));
    assert_eq!(runtime.quota("g").unwrap().reserved, 1);
}

#[test]
fn one_todos_journal_does_not_resume_under_another() {
    let (place, mut runtime) = goal(2);
    for turn in ["kept", "lost"] {
        crashes(|| runtime.run_turn("g", "ada", turn, |_| crash()));
    }
    runtime.must(AddTodo::new("urgent").with_priority(Priority::P0));
    assert_eq!(runtime.turn("kept", done()).todo, "t1");

    place.pass(MINUTE);
    runtime.must(AcquireLease::new("t2", "bo"));
    for replayed in [false, true] {
        let settled = runtime.run_turn("g", "ada", "lost", |_| unreachable!()).unwrap().settled().unwrap();
        assert_eq!(
            (settled.result.result_kind, settled.result.todo.as_str(), settled.replayed),
            (ResultKind::Abandoned, "t2", replayed)
        );
    }
    assert_eq!((runtime.holders("g").unwrap()[0].owner.as_str(), runtime.quota("g").unwrap().spent), ("bo", 1));
}

/// Runs turns at the times that the goal asks for, until one is idle. Gives each one's todo and wait in seconds.
fn work(place: &Place, turns: usize, host: impl Fn(&str) -> HostResultKind) -> Vec<(String, i64)> {
    let mut runtime = place.runtime();
    let turn = |_| {
        let id = OperationId::random();
        let outcome = runtime.run_turn("g", "ada", id.as_str(), |work| TurnResult::new(host(&work.envelope.todo.id)));
        let settlement = outcome.unwrap().settled()?.result;
        let wait = settlement.wait_until.map_or(0, |end| end - place.now());
        place.pass(wait);
        Some((settlement.todo, wait / 1000))
    };
    (0..turns).map_while(turn).collect()
}

fn held(runtime: &mut Runtime) -> Vec<String> {
    runtime.todos("g").unwrap().into_iter().filter(|todo| todo.hold.is_some()).map(|todo| todo.id).collect()
}

#[test]
fn an_outage_only_backs_off_however_long_or_often() {
    for todos in [1, 3] {
        let (place, mut runtime) = goal_in(Kind::Sqlite, CreateGoal::new().with_slots(50), todos);
        let waits: Vec<i64> = work(&place, 18, |_| HostFailed).into_iter().map(|(_, wait)| wait).collect();
        assert_eq!(waits, [&[1, 2, 4, 8, 16, 32][..], &[60; 10], &[600; 2]].concat());
        let status = runtime.status(None).unwrap();
        assert_eq!(status.attention_queue.items[0].status, AttentionStatus::HostFailing);
        for _ in 0..6 {
            assert_eq!((work(&place, 2, |_| Progressed).len(), work(&place, 9, |_| HostFailed).len()), (2, 9));
        }
        assert_eq!((held(&mut runtime), runtime.quota("g").unwrap().failures), (vec![], None));
    }
}

#[test]
fn todos_that_a_working_host_fails_on_go_to_a_person() {
    for bad in [&["t1"][..], &["t1", "t2"], &["t2", "t4"]] {
        let (place, mut runtime) = goal(7);
        let turns = work(&place, 100, |todo| if bad.contains(&todo) { HostFailed } else { HostResultKind::Completed });
        assert_eq!(
            (held(&mut runtime), runtime.todos("g").unwrap().len()),
            (bad.iter().map(|it| it.to_string()).collect(), bad.len())
        );
        assert!(turns.len() <= 7 + 7 * bad.len(), "{turns:?}");
    }
}

#[test]
fn one_failure_of_a_host_keeps_the_order_of_the_todos() {
    let (place, _) = goal(2);
    assert_eq!([HostFailed, Progressed].map(|kind| work(&place, 1, |_| kind)[0].0.clone()), ["t1", "t1"]);
}

#[test]
fn a_host_that_times_out_is_no_outage() {
    let (place, mut runtime) = goal(1);
    let turns = work(&place, 100, |_| (place.pass(60 * MINUTE), HostFailed).1);
    assert_eq!(
        (turns.len(), held(&mut runtime), runtime.quota("g").unwrap().failures),
        (5, vec!["t1".into()], Some(5))
    );
}

#[test]
fn failed_validations_go_to_repair_and_then_the_todo_to_a_person() {
    let (place, mut runtime) = goal(3);
    let turns = work(&place, 100, |_| HostResultKind::ValidationFailed);
    assert_eq!(turns.iter().map(|(_, wait)| *wait).collect::<Vec<_>>(), [1, 2, 4, 4, 4, 4, 4, 4, 4, 0]);
    assert_eq!((held(&mut runtime), runtime.action()), (vec!["t1".into(), "t2".into()], EffectiveAction::AskUser));
    runtime.must(ResetFailures::new());
    assert_eq!(
        runtime.turn("again", TurnResult::new(HostResultKind::ValidationFailed)).disposition,
        Disposition::Repair
    );
    assert_eq!(runtime.quota("g").unwrap().spent, 0);
}

#[test]
fn an_exhausted_turn_budget_replans() {
    let (_place, mut runtime) = goal_in(Kind::Sqlite, CreateGoal::new().with_turn_budget(2), 1);
    let dispositions = ["one", "two"].map(|turn| runtime.turn(turn, TurnResult::new(Progressed)).disposition);
    assert_eq!(dispositions, [Disposition::RunNow, Disposition::Replan]);
    assert_eq!(
        (runtime.turn("plan", done()).todo.as_str(), runtime.todo("t2").replans.unwrap().as_str()),
        ("t2", "t1")
    );
    let asked = runtime.turn("three", TurnResult::new(NeedsReplan));
    assert_eq!((asked.todo.as_str(), asked.recovery_kind), ("t1", RecoveryKind::ReplanRequired));
    assert_eq!(runtime.turn("four", TurnResult::new(NeedsReplan)).disposition, Disposition::UserActionRequired);
}

#[test]
fn the_disposition_follows_a_fresh_decision() {
    let (place, mut runtime) = goal(1);
    let mut during = |turn: &str, change: fn(&mut Runtime), result: TurnResult| {
        let outcome = runtime.run_turn("g", "ada", turn, |_| {
            change(&mut place.runtime());
            result
        });
        outcome.unwrap().settled().unwrap().result.disposition
    };
    let add = |other: &mut Runtime| drop(other.must(AddTodo::new("late")));
    assert_eq!(during("one", add, done().with_continuation(Continuation::NoFollowup)), Disposition::RunNow);
    assert_eq!(
        during("two", |_| (), TurnResult::new(Blocked).with_summary("I need a key.")),
        Disposition::UserActionRequired
    );
    add(&mut place.runtime());
    assert_eq!(
        during(
            "three",
            |other| drop(other.must(UpdateGoal::new().with_status(GoalStatus::Paused))),
            TurnResult::new(Progressed)
        ),
        Disposition::Stop
    );
    assert_eq!((runtime.todo("t2").hold.unwrap().as_str(), runtime.todo("t3").turns), ("I need a key.", Some(1)));
}
