//! Replay comes before admission.

use serde_json::json;
use vocable_runtime_tests::place::{KINDS, Watched};

use crate::*;

#[test]
fn an_id_replays_its_own_request_and_refuses_another() {
    for kind in KINDS {
        let (place, mut runtime) = goal_in(kind, CreateGoal::new(), 0);
        let first = runtime.apply("g", "op", AddTodo::new("nul \0 é")).unwrap();
        let again = place.runtime().apply("g", "op", AddTodo::new("nul \0 é")).unwrap();
        assert_eq!((first.replayed, again.replayed, &again.result), (false, true, &first.result));
        assert_eq!(code(runtime.apply("g", "op", AddTodo::new("other"))), ErrorCode::OperationReused);
        runtime.apply("g", "close", DropTodo::new("t1")).unwrap();
        assert_eq!(code(runtime.apply("g", "close", CompleteTodo::new("t1"))), ErrorCode::OperationReused);
        runtime.create_goal("other", CreateGoal::new()).unwrap();
        assert!(!runtime.apply("other", "op", AddTodo::new("other")).unwrap().replayed);
    }
}

#[test]
fn an_interrupted_goal_creation_does_not_block_its_retry() {
    for kind in KINDS {
        let (place, settings) = (Place::new(kind), CreateGoal::new().with_slots(5).with_view("GOAL.md"));
        crashes(|| {
            Runtime::new(Box::new(Watched::new(place.store()).after_commit(|| crash())))
                .create_goal("g", settings.clone())
        });
        let mut runtime = place.runtime();
        runtime.must(UpdateGoal::new().with_slots(Some(9)));
        let absolute = CreateGoal::new().with_view(std::path::absolute("GOAL.md").unwrap().to_str().unwrap());
        for retry in [settings, absolute, CreateGoal::new(), CreateGoal::new().with_lease_ms(MINUTE)] {
            let created = runtime.create_goal("g", retry).unwrap();
            assert_eq!((created.replayed, created.result.slots), (true, Some(5)));
        }
        let error = runtime.create_goal("g", CreateGoal::new().with_slots(6)).unwrap_err();
        assert!(error.code() == ErrorCode::GoalExists && error.message().contains("`slots` as 5"), "{error}");
        assert_eq!(runtime.goal("g").unwrap().slots, Some(9));
    }
}

#[test]
fn a_stricter_rule_or_new_default_does_not_hide_or_alter_an_old_success() {
    let (_place, mut runtime) = goal(2);
    let (acquire, waiting) = (AcquireLease::new("t1", "ada"), AddTodo::new("x").with_waits_on(vec!["t2".into()]));
    let lease = runtime.apply("g", "acquire", acquire.clone()).unwrap().result;
    let todo = runtime.apply("g", "add", waiting.clone()).unwrap().result;
    runtime.must(UpdateGoal::new().with_lease_ms(5));
    runtime.must(DropTodo::new("t2"));
    assert_eq!(
        [code(runtime.send(acquire.clone())), code(runtime.send(waiting.clone()))],
        [ErrorCode::LeaseHeld, ErrorCode::TodoClosed]
    );
    assert_eq!(runtime.apply("g", "acquire", acquire).unwrap().result, lease);
    assert_eq!(runtime.apply("g", "add", waiting).unwrap().result, todo);
}

#[test]
fn defaults_do_not_make_a_replay_look_like_new_work() {
    let (place, mut runtime) = goal(0);
    let gated = AddTodo::new("x").with_requires(vec![Scope::new(ScopeKind::Write, ScopeGranularity::Action, "k")]);
    assert_eq!(runtime.apply("g", "add", gated.clone()).unwrap().result.priority, Priority::P0);
    runtime.must(OpenGate::new(Scope::new(ScopeKind::Write, ScopeGranularity::Goal, ""), "All?"));
    runtime.must(DecideGate::new("g1", GateVerdict::Approved));
    place.pass(MINUTE);
    // Both the priority and the time that the runtime would fill in have changed.
    assert_eq!(runtime.dry_run(|it| it.apply("g", "new", gated)).unwrap().result.priority, Priority::P1);
    let reordered = json!({ "requires": [{ "key": "k", "granularity": "action", "kind": "write" }], "text": "x" });
    let again = runtime.apply("g", "add", AddTodo::from_json(&reordered).unwrap()).unwrap();
    assert_eq!((again.replayed, again.result.priority, runtime.todos("g").unwrap().len()), (true, Priority::P0, 1));
}

#[test]
fn a_returned_state_that_is_mutated_does_not_poison_the_next_replay() {
    let (_place, mut runtime) = goal(0);
    for _ in 0..3 {
        let mut todo = runtime.apply("g", "add", AddTodo::new("x")).unwrap().result;
        let mut listed = runtime.todos("g").unwrap();
        assert_eq!([&todo.text, &listed[0].text], ["x", "x"]);
        todo.text.clear();
        listed[0].text.clear();
    }
    // Nor does a change that was begun and then refused.
    assert_eq!(code(runtime.send(UpdateGoal::new().with_slots(Some(3)).with_lease_ms(0))), ErrorCode::InvalidRequest);
    assert_eq!(runtime.goal("g").unwrap().slots, None);
}

#[test]
fn a_replay_undoes_no_later_commit() {
    let (_place, mut runtime) = goal(1);
    let rename = |text: &str| UpdateTodo::new("t1").with_text(text);
    runtime.apply("g", "first", rename("first")).unwrap();
    runtime.must(rename("second"));
    assert_eq!(runtime.apply("g", "first", rename("first")).unwrap().result.text, "first");
    assert_eq!(runtime.todo("t1").text, "second");
}

#[test]
fn in_a_patch_omitted_keeps_null_clears_and_empty_is_a_value() {
    let (_place, mut runtime) = goal(1);
    runtime.must(AddTodo::new("x").with_note("note").with_agent("bo").with_waits_on(vec!["t1".into()]));
    let mut patch = |patch| runtime.must(UpdateTodo::from_json(&patch).unwrap());
    let todo = patch(json!({ "todo": "t2", "note": "", "waits_on": [] }));
    assert_eq!((todo.note.as_deref(), todo.agent.as_deref(), todo.status), (Some(""), Some("bo"), TodoStatus::Open));
    let todo = patch(json!({ "todo": "t2", "agent": null }));
    assert_eq!((todo.note.as_deref(), todo.agent), (Some(""), None));
    assert!(!runtime.must(UpdateGoal::new().with_self_repair_allowed(false)).self_repair_allowed);
    assert!(!runtime.must(UpdateGoal::new()).self_repair_allowed);
}

#[test]
fn a_dry_run_answers_and_commits_nothing() {
    let (_place, mut runtime) = goal(1);
    let dry = runtime.dry_run(|it| it.apply("g", "op", CompleteTodo::new("t1"))).unwrap();
    assert_eq!((runtime.audit("g").unwrap().commits, runtime.action()), (2, EffectiveAction::RunTodo));
    assert_eq!(code(runtime.dry_run(|it| it.apply("g", "op", CompleteTodo::new("t9")))), ErrorCode::TodoMissing);
    assert_eq!(runtime.apply("g", "op", CompleteTodo::new("t1")).unwrap(), dry);
    assert!(runtime.dry_run(|it| it.apply("g", "op", CompleteTodo::new("t1"))).unwrap().replayed);
}

#[test]
fn what_could_not_be_read_back_is_refused() {
    let (place, mut runtime) = goal(0);
    let refused = [
        code(runtime.send(AddTodo::new("x").with_not_before(i64::MAX))),
        code(runtime.send(AddTodo::new("x".repeat(2 << 20)))),
        code(runtime.send(AddTodo::new(" "))),
        code(runtime.apply("g", "vocable/create", AddTodo::new("x"))),
        code(runtime.apply("g", "a\0", AddTodo::new("x"))),
        code(runtime.create_goal(&"g".repeat(81), CreateGoal::new())),
        code(runtime.create_goal("h", CreateGoal::new().with_slots(-1))),
    ];
    assert_eq!(refused, [ErrorCode::InvalidRequest; 7]);
    assert_eq!(code(runtime.apply("h", "op", AddTodo::new("x"))), ErrorCode::GoalMissing);
    assert_eq!((place.runtime().audit("g").unwrap().commits, runtime.goals().unwrap().len()), (1, 1));
}
