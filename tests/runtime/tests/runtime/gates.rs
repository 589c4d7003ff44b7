//! A gate blocks just the todos that require a scope which it covers.

use ScopeGranularity::{Action, Area};

use crate::*;

fn requiring(runtime: &mut Runtime, kind: ScopeKind, granularity: ScopeGranularity, key: &str) {
    runtime.must(AddTodo::new(key).with_requires(vec![Scope::new(kind, granularity, key)]));
}

fn obstacles(runtime: &mut Runtime) -> Vec<Option<Obstacle>> {
    runtime.todos("g").unwrap().iter().map(|todo| todo.obstacle).collect()
}

#[test]
fn approval_releases_what_the_scope_covers() {
    let (_place, mut runtime) = goal(1);
    for (granularity, key) in
        [(Action, "prod/db"), (Area, "prod"), (Action, "production"), (ScopeGranularity::Goal, "prod")]
    {
        requiring(&mut runtime, ScopeKind::Write, granularity, key);
    }
    requiring(&mut runtime, ScopeKind::Read, Action, "prod/db");
    let gate = OpenGate::new(Scope::new(ScopeKind::Write, Area, "prod"), "May we?");
    assert_eq!(runtime.must(gate.clone()).priority, Priority::P0);
    assert_eq!(code(runtime.send(gate)), ErrorCode::GateExists);
    let (gated, missing) = (Some(Obstacle::Gate), Some(Obstacle::MissingGate));
    assert_eq!(obstacles(&mut runtime), [None, gated, gated, missing, missing, missing]);
    runtime.must(DecideGate::new("g1", GateVerdict::Approved));
    assert_eq!(obstacles(&mut runtime), [None, None, None, missing, missing, missing]);
}

#[test]
fn refusal_keeps_them_blocked_and_the_last_word_counts() {
    let (_place, mut runtime) = goal(0);
    requiring(&mut runtime, ScopeKind::Spend, Action, "gpu");
    for granularity in [Action, Area] {
        runtime.must(OpenGate::new(Scope::new(ScopeKind::Spend, granularity, "gpu"), "May we?"));
    }
    runtime.must(DecideGate::new("g2", GateVerdict::Approved));
    runtime.must(DecideGate::new("g1", GateVerdict::Refused));
    assert_eq!((obstacles(&mut runtime), runtime.action()), (vec![Some(Obstacle::Refusal)], EffectiveAction::AskUser));
    assert_eq!(runtime.hints("g").unwrap(), []);
}

#[test]
fn a_late_decision_revives_nothing() {
    let (_place, mut runtime) = goal(0);
    requiring(&mut runtime, ScopeKind::Publish, Action, "site");
    let gate = OpenGate::new(Scope::new(ScopeKind::Publish, Action, "site"), "May we?");
    runtime.must(gate.clone());
    runtime.must(DecideGate::new("g1", GateVerdict::Withdrawn));
    assert_eq!(code(runtime.send(DecideGate::new("g1", GateVerdict::Approved))), ErrorCode::GateClosed);
    runtime.must(gate);
    assert_eq!(code(runtime.send(DecideGate::new("g1", GateVerdict::Approved))), ErrorCode::GateClosed);
    runtime.must(DropTodo::new("t1"));
    runtime.must(DecideGate::new("g2", GateVerdict::Approved));
    assert_eq!((runtime.todo("t1").status, runtime.action()), (TodoStatus::Dropped, EffectiveAction::PlanGoal));
}
