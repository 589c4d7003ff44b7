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
