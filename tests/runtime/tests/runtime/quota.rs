//! Slots in a rolling window.

use crate::*;

fn limited(slots: i64, todos: usize) -> (Place, Runtime) {
    goal_in(Kind::Sqlite, CreateGoal::new().with_slots(slots).with_window_ms(10 * MINUTE), todos)
}

#[test]
fn a_slot_is_reserved_then_spent_or_released_and_comes_back() {
    let (place, mut runtime) = limited(1, 3);
    let outcome = runtime.run_turn("g", "ada", "failing", |_| {
        assert_eq!(place.runtime().action(), EffectiveAction::AwaitReservedSlot);
        TurnResult::new(HostResultKind::HostBroken)
    });
    assert!(!outcome.unwrap().settled().unwrap().result.effects.quota_spent);
    place.pass(1000);
    let settlement = runtime.turn("one", done());
    assert_eq!((settlement.disposition, settlement.wait_until), (Disposition::Wait, Some(place.now() + 10 * MINUTE)));
    place.pass(10 * MINUTE - 1);
    assert_eq!(runtime.action(), EffectiveAction::AwaitQuotaWindow);
    place.pass(1);
    assert_eq!(runtime.action(), EffectiveAction::RunTodo);
}

#[test]
fn a_writeback_that_ends_the_goal_does_not_block_its_own_spend() {
    let (_place, mut runtime) = limited(1, 1);
    let settlement = runtime.turn("last", done().with_continuation(Continuation::NoFollowup));
    assert_eq!((settlement.disposition, settlement.effects), (Disposition::Terminal, TurnEffects::new(true, true)));
    assert_eq!((runtime.goal("g").unwrap().status, runtime.quota("g").unwrap().spent), (GoalStatus::Done, 1));
}

#[test]
fn voiding_an_aged_out_spend_does_not_make_usage_negative() {
    let (place, mut runtime) = limited(5, 4);
    for turn in ["one", "two"] {
        runtime.turn(turn, done());
    }
    place.pass(10 * MINUTE);
    assert_eq!(runtime.must(VoidSpend::new("s1")).spent, 0);
    for turn in ["three", "four"] {
        runtime.turn(turn, done());
    }
    assert_eq!(["s2", "s3", "s3"].map(|spend| runtime.must(VoidSpend::new(spend)).spent), [2, 1, 1]);
    assert_eq!(runtime.spends("g").unwrap()[0].turn, "four");
    assert_eq!(code(runtime.send(VoidSpend::new("s5"))), ErrorCode::SpendMissing);
}

#[test]
fn a_kept_result_does_not_starve_the_todo_that_it_waits_on() {
    let (place, mut runtime) = limited(1, 2);
    let waits = UpdateTodo::new("t1").with_waits_on(Some(vec!["t2".into()]));
    runtime.run_turn("g", "ada", "one", |_| (place.runtime().must(waits), done()).1).unwrap();
    assert_eq!(runtime.action(), EffectiveAction::AwaitReservedSlot);
    place.pass(10 * MINUTE);
    assert_eq!([runtime.turn("two", done()).todo, runtime.turn("one", done()).todo], ["t2", "t1"]);
}

#[test]
fn failures_age_out_with_the_window_and_turns_at_work_count_against_what_is_left() {
    let (place, mut runtime) = limited(2, 3);
    runtime.turn("one", TurnResult::new(HostResultKind::ValidationFailed));
    place.pass(1000);
    let second = runtime.run_turn("g", "ada", "two", |_| {
        assert_eq!(place.runtime().action(), EffectiveAction::AwaitReservedSlot);
        TurnResult::new(HostResultKind::ValidationFailed)
    });
    assert_eq!(second.unwrap().settled().unwrap().result.disposition, Disposition::UserActionRequired);
    place.pass(10 * MINUTE - 1001);
    assert_eq!(runtime.action(), EffectiveAction::AskUser);
    place.pass(1);
    assert_eq!(runtime.action(), EffectiveAction::RunTodo);
}
