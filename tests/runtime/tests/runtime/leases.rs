//! Leases, epochs and soft claims.

use crate::*;

fn acquire(agent: &str) -> AcquireLease {
    AcquireLease::new("t1", agent)
}

#[test]
fn an_expired_lease_frees_its_todo_and_fences_its_holder() {
    let (place, mut runtime) = goal(1);
    let key = runtime.must(acquire("ada")).key;
    assert_eq!(
        (runtime.action(), code(runtime.send(acquire("bo")))),
        (EffectiveAction::AwaitOtherAgent, ErrorCode::LeaseHeld)
    );
    place.pass(MINUTE);
    assert_eq!((runtime.action(), runtime.holders("g").unwrap()), (EffectiveAction::RunTodo, vec![]));
    for has_successor in [false, true] {
        has_successor.then(|| runtime.must(acquire("bo")));
        let refused = [
            code(runtime.send(RenewLease::new("t1", &key))),
            code(runtime.send(TransferLease::new("t1", &key, "cy"))),
            code(runtime.send(ReleaseLease::new("t1", &key))),
            code(runtime.send(UpdateTodo::new("t1").with_key(&key))),
            code(runtime.send(CompleteTodo::new("t1").with_key(&key))),
            code(runtime.send(DropTodo::new("t1").with_key(&key))),
        ];
        assert_eq!(refused, [ErrorCode::LeaseLost; 6]);
    }
}

#[test]
fn a_replayed_renewal_does_not_show_a_lost_lease_as_held() {
    let (place, mut runtime) = goal(1);
    let renewal = RenewLease::new("t1", runtime.must(acquire("ada")).key);
    place.pass(MINUTE / 2);
    let renewed = runtime.apply("g", "renew", renewal.clone()).unwrap().result;
    place.pass(MINUTE - 1);
    assert_eq!(runtime.apply("g", "renew", renewal.clone()).unwrap().result, renewed);
    place.pass(1);
    for has_successor in [false, true] {
        has_successor.then(|| runtime.must(acquire("ada")));
        let replayed = runtime.apply("g", "renew", renewal.clone()).unwrap().result;
        assert_eq!((renewed.held, replayed.held, replayed.expires_at), (true, false, renewed.expires_at));
    }
}

#[test]
fn an_epoch_does_not_restart_after_release() {
    let (place, mut runtime) = goal(1);
    let first = runtime.must(acquire("ada"));
    let second = runtime.must(TransferLease::new("t1", &first.key, "bo"));
    assert_eq!(code(runtime.send(RenewLease::new("t1", &first.key))), ErrorCode::LeaseLost);
    runtime.must(ReleaseLease::new("t1", &second.key));
    // Past a checkpoint, which holds no lease.
    (0..20).for_each(|_| drop(runtime.must(UpdateGoal::new())));
    let third = place.runtime().must(acquire("ada"));
    assert!(first.epoch < second.epoch && second.epoch < third.epoch && third.key != first.key);
}

#[test]
fn two_processes_under_one_name_do_not_both_complete_a_todo() {
    let (place, mut runtime) = goal(1);
    let mut twin = place.runtime();
    let outcome = runtime.run_turn("g", "ada", "one", |_| {
        assert_eq!(twin.run_turn("g", "ada", "two", |_| unreachable!()).unwrap().settled(), None);
        assert_eq!(code(twin.run_turn("g", "ada", "one", |_| unreachable!())), ErrorCode::TurnInProgress);
        assert_eq!(
            [code(twin.send(acquire("ada"))), code(twin.send(CompleteTodo::new("t1")))],
            [ErrorCode::LeaseHeld; 2]
        );
        place.pass(MINUTE);
        twin.turn("two", done());
        done()
    });
    assert_eq!((code(outcome), runtime.quota("g").unwrap().spent), (ErrorCode::LeaseLost, 1));
}

#[test]
fn a_lease_from_a_clock_that_jumped_back_does_not_last_for_years() {
    let (place, mut runtime) = goal(1);
    runtime.must(acquire("ada"));
    place.pass(-1_000_000 * MINUTE);
    assert!(runtime.must(acquire("bo")).held);
}

#[test]
fn a_soft_claim_stays_until_it_is_taken_over() {
    let (place, mut runtime) = goal_in(Kind::Sqlite, CreateGoal::new().with_handoff_mode(HandoffMode::SoftClaim), 1);
    assert_eq!(runtime.must(acquire("ada")).expires_at, None);
    runtime.turn("one", TurnResult::new(HostResultKind::Progressed));
    place.pass(1_000_000 * MINUTE);
    assert_eq!(runtime.should_run("g", "bo").unwrap().decision, Decision::Wait);
    assert_eq!(code(runtime.send(acquire("bo"))), ErrorCode::LeaseHeld);
    let key = runtime.must(acquire("ada")).key;
    runtime.must(acquire("bo").with_take_over(true));
    assert_eq!(code(runtime.send(CompleteTodo::new("t1").with_key(key))), ErrorCode::LeaseLost);
    let (_place, mut hard) = goal(1);
    assert_eq!(code(hard.send(acquire("bo").with_take_over(true))), ErrorCode::InvalidRequest);
}
