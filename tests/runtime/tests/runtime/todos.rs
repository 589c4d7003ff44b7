//! Todos, what they wait on, and what `should_run` makes of them.

use crate::*;

fn after(ids: &[&str]) -> Vec<String> {
    ids.iter().map(|id| id.to_string()).collect()
}

#[test]
fn the_most_urgent_open_todo_for_the_agent_is_selected() {
    let (place, mut runtime) = goal(2);
    let urgent = || AddTodo::new("x").with_priority(Priority::P0);
    for hindered in [
        urgent().with_agent("bo"),
        urgent().with_role(TodoRole::User),
        urgent().with_evidence("CI"),
        urgent().with_hold("No."),
    ] {
        runtime.must(hindered);
    }
    runtime.must(urgent().with_not_before(place.now() + MINUTE));
    let selected = |runtime: &mut Runtime, agent| runtime.should_run("g", agent).unwrap().todo.unwrap().id;
    assert_eq!([selected(&mut runtime, "ada"), selected(&mut runtime, "bo")], ["t1", "t3"]);
    place.pass(MINUTE);
    assert_eq!((runtime.todo("t7").status, runtime.turn("one", done()).todo.as_str()), (TodoStatus::Open, "t7"));
}

#[test]
fn with_nothing_to_run_the_action_says_why() {
    let cases = [
        (AddTodo::new("x").with_role(TodoRole::User), EffectiveAction::AskUser),
        (AddTodo::new("x").with_hold("No."), EffectiveAction::AskUser),
        (AddTodo::new("x").with_agent("bo"), EffectiveAction::AwaitOtherAgent),
        (AddTodo::new("x").with_evidence("CI"), EffectiveAction::AwaitEvidence),
        (AddTodo::new("x").with_not_before(1 << 50), EffectiveAction::AwaitTime),
    ];
    for (todo, expected) in cases {
        let (_place, mut runtime) = goal(0);
        assert_eq!(runtime.action(), EffectiveAction::PlanGoal);
        runtime.must(todo.clone());
        runtime.must(AddTodo::new("next").with_waits_on(after(&["t1"])));
        let decision = runtime.should_run("g", "ada").unwrap();
        assert_eq!((decision.effective_action, decision.wait_until, decision.todo), (expected, todo.not_before, None));
        runtime.must(UpdateGoal::new().with_status(GoalStatus::Paused));
        assert_eq!(runtime.action(), EffectiveAction::StandDown);
    }
}

#[test]
fn defaults_apply_at_creation_only() {
    let (_place, mut runtime) = goal(1);
    assert_eq!(runtime.must(AddTodo::new("x").with_hold("No.")).priority, Priority::P0);
    assert_eq!(runtime.must(UpdateTodo::new("t2").with_hold(None)).priority, Priority::P0);
    let blocked = runtime.must(UpdateTodo::new("t1").with_hold(Some("No.".into())));
    assert_eq!((blocked.status, blocked.priority), (TodoStatus::Blocked, Priority::P1));
}

#[test]
fn a_todo_waits_until_all_its_dependencies_are_done() {
    let (_place, mut runtime) = goal(2);
    runtime.must(AddTodo::new("x").with_waits_on(after(&["t1", "t2", "t1"])));
    runtime.must(AddTodo::new("y").with_waits_on(after(&["t3"])));
    for (waits_on, expected) in [
        ("t4", ErrorCode::DependencyCycle),
        ("t1", ErrorCode::DependencyCycle),
        ("t9", ErrorCode::TodoMissing),
        ("t02", ErrorCode::TodoMissing),
    ] {
        assert_eq!(code(runtime.send(UpdateTodo::new("t1").with_waits_on(Some(after(&[waits_on]))))), expected);
    }
    runtime.must(CompleteTodo::new("t1"));
    assert_eq!(code(runtime.send(AcquireLease::new("t3", "ada"))), ErrorCode::TodoNotOpen);
    runtime.must(CompleteTodo::new("t2"));
    assert_eq!(
        ["t1", "t3", "t4"].map(|id| runtime.todo(id).status),
        [TodoStatus::Done, TodoStatus::Open, TodoStatus::Deferred]
    );
    assert_eq!(runtime.must(AddTodo::new("z").with_waits_on(after(&["t1"]))).status, TodoStatus::Open);
    assert_eq!(code(runtime.send(CompleteTodo::new("t1"))), ErrorCode::TodoClosed);
}

#[test]
fn a_completion_records_one_continuation() {
    let (_place, mut runtime) = goal(2);
    let complete = |id: &str| CompleteTodo::new(id);
    assert_eq!(
        code(runtime.send(complete("t1").with_continuation(Continuation::Successor))),
        ErrorCode::InvalidRequest
    );
    assert_eq!(runtime.must(complete("t1")).continuation, Some(Continuation::ActiveGoal));
    let before = runtime.audit("g").unwrap().commits;
    assert_eq!(runtime.must(complete("t2").with_successor(AddTodo::new("next"))).successor.unwrap(), "t3");
    assert_eq!(runtime.audit("g").unwrap().commits, before + 1);

    runtime.must(complete("t3").with_continuation(Continuation::ActiveGoal));
    assert_eq!(runtime.action(), EffectiveAction::PlanGoal);
    runtime.must(AddTodo::new("last"));
    assert_eq!(runtime.must(complete("t4")).continuation, Some(Continuation::NoFollowup));
    assert_eq!(runtime.action(), EffectiveAction::CloseGoal);
    runtime.must(AddTodo::new("one more"));
    assert_eq!(runtime.goal("g").unwrap().status, GoalStatus::Active);
}
