//! Each repair rechecks its trigger and happens once.

use std::fs;

use crate::effects::{Service, sending};
use crate::*;

/// Makes the one repair that is due, and checks that it replays.
#[track_caller]
fn repair(runtime: &mut Runtime, expected: RepairAction) -> Vec<EventKind> {
    let hints = runtime.hints("g").unwrap();
    assert_eq!(hints.iter().map(|hint| (hint.effective_action, hint.allowed)).collect::<Vec<_>>(), [(expected, true)]);
    let first = runtime.repair("g", &hints[0].id).unwrap();
    let commits = runtime.audit("g").unwrap().commits;
    let again = runtime.repair("g", &hints[0].id).unwrap();
    assert_eq!((first.replayed, again.replayed, &again.result), (false, true, &first.result));
    assert!(first.result.delta_present && runtime.audit("g").unwrap().commits == commits);
    assert_eq!(runtime.hints("g").unwrap(), []);
    first.result.changes.into_iter().map(|event| event.kind).collect()
}

fn requiring(kind: ScopeKind) -> AddTodo {
    AddTodo::new("ship").with_requires(vec![Scope::new(kind, ScopeGranularity::Action, "docker")])
}

#[test]
fn a_missing_gate_is_opened_and_never_approved() {
    let (_place, mut runtime) = goal(0);
    for () in [(); 2] {
        runtime.must(requiring(ScopeKind::Publish));
    }
    for gate in ["g1", "g2"] {
        assert_eq!(runtime.action(), EffectiveAction::SelfRepair);
        assert_eq!(repair(&mut runtime, RepairAction::OpenGate)[0], EventKind::GateOpened);
        assert_eq!((runtime.todo("t2").obstacle, runtime.action()), (Some(Obstacle::Gate), EffectiveAction::AskUser));
        runtime.must(DecideGate::new(gate, GateVerdict::Withdrawn));
    }
}

#[test]
fn a_gate_for_a_declared_capability_is_withdrawn() {
    let (_place, mut runtime) = goal(0);
    runtime.must(requiring(ScopeKind::Capability));
    repair(&mut runtime, RepairAction::OpenGate);
    assert_eq!(runtime.action(), EffectiveAction::AskCapability);
    runtime.must(DeclareCapabilities::new("bo", vec!["docker".into()]));
    repair(&mut runtime, RepairAction::WithdrawGate);
    assert_eq!(runtime.gates("g").unwrap()[0].status, GateStatus::Withdrawn);
    assert_eq!(
        ["ada", "bo"].map(|agent| runtime.should_run("g", agent).unwrap().decision),
        [Decision::AskCapability, Decision::Run]
    );
}

#[test]
fn a_missing_or_stale_view_is_written_again() {
    let (place, mut runtime) = goal(0);
    let path = place.path("notes/GOAL.md");
    runtime.must(UpdateGoal::new().with_view(path.to_str().map(str::to_owned)));
    repair(&mut runtime, RepairAction::WriteView);
    runtime.must(AddTodo::new("<b>Ship</b>\n# [it](x)"));
    repair(&mut runtime, RepairAction::WriteView);
    let page = fs::read_to_string(&path).unwrap();
    assert!(page.ends_with("## Open\n\n- [ ] t1 (p1): \\<b\\>Ship\\</b\\> \\# \\[it\\](x)\n"), "{page}");
    fs::write(&path, page.replace('\n', "\r\n")).unwrap();
    assert_eq!(runtime.hints("g").unwrap(), []);
    fs::remove_file(&path).unwrap();
    repair(&mut runtime, RepairAction::WriteView);
    assert_eq!(fs::read_to_string(&path).unwrap(), page);
}

#[test]
fn a_repair_that_keeps_failing_is_left_to_a_person() {
    let (place, mut runtime) = goal(0);
    fs::write(place.path("GOAL.md"), "My own notes.").unwrap();
    runtime.must(UpdateGoal::new().with_view(place.path("GOAL.md").to_str().map(str::to_owned)));
    let id = runtime.hints("g").unwrap().remove(0).id;
    assert_eq!([(); 3].map(|()| code(runtime.repair("g", &id))), [ErrorCode::LocalFileError; 3]);
    let hint = runtime.hints("g").unwrap().remove(0);
    assert!(hint.id == id && !hint.allowed && hint.last_failure.unwrap().contains("not this goal's view"));
    assert_eq!(fs::read_to_string(place.path("GOAL.md")).unwrap(), "My own notes.");
    fs::remove_file(place.path("GOAL.md")).unwrap();
    assert_eq!(code(runtime.repair("g", &id)), ErrorCode::RepairNotAllowed);
    assert!(runtime.force_repair("g", &id).unwrap().result.delta_present);
}

#[test]
fn a_lapsed_turn_is_settled_from_its_journal_or_abandoned() {
    let ((place, runtime), service) = (goal(2), Service::keyed());
    let mut runtime = runtime.with_provider("service", service.clone());
    crashes(|| runtime.turn("journalled", sending(&["crash after", "plain"])));
    assert_eq!(runtime.hints("g").unwrap(), []);
    place.pass(MINUTE);
    let mut elsewhere = place.runtime_on("elsewhere").with_provider("service", service.clone());
    assert!(repair(&mut elsewhere, RepairAction::SettleTurn).contains(&EventKind::TodoCompleted));
    assert_eq!(service.payloads(), ["crash after", "plain"]);

    crashes(|| runtime.run_turn("g", "ada", "empty", |_| crash()));
    place.pass(MINUTE);
    assert!(repair(&mut runtime, RepairAction::SettleTurn).contains(&EventKind::SlotReleased));
    assert_eq!(
        ["journalled", "empty"].map(|turn| runtime.turn(turn, done()).result_kind),
        [ResultKind::Completed, ResultKind::Abandoned]
    );
    assert_eq!((runtime.quota("g").unwrap().spent, runtime.todo("t2").status), (1, TodoStatus::Open));
}

#[test]
fn a_dropped_dependency_asks_for_a_replan_once() {
    let (_place, mut runtime) = goal(1);
    runtime.must(AddTodo::new("x").with_waits_on(vec!["t1".into()]));
    runtime.must(DropTodo::new("t1"));
    repair(&mut runtime, RepairAction::RequestReplan);
    assert_eq!(runtime.todo("t3").text, "Plan t2 anew: it waits on t1, which was dropped");
    // The replan changes nothing.
    assert_eq!(runtime.turn("plan", done()).disposition, Disposition::UserActionRequired);
    assert!(!runtime.hints("g").unwrap()[0].allowed);

    runtime.must(DropTodo::new("t2"));
    runtime.must(ReopenTodo::new("t2"));
    repair(&mut runtime, RepairAction::RequestReplan);
}

#[test]
fn the_switch_vetoes_and_a_trigger_that_is_gone_changes_nothing() {
    let (_place, mut runtime) = goal_in(Kind::Sqlite, CreateGoal::new().with_self_repair_allowed(false), 0);
    runtime.must(requiring(ScopeKind::Write));
    let hint = runtime.hints("g").unwrap().remove(0);
    assert_eq!(
        (hint.allowed, code(runtime.repair("g", &hint.id)), runtime.action()),
        (false, ErrorCode::RepairNotAllowed, EffectiveAction::AskUser)
    );
    runtime.must(UpdateTodo::new("t1").with_requires(None));
    assert!(!runtime.force_repair("g", &hint.id).unwrap().result.delta_present);
    assert_eq!(runtime.gates("g").unwrap(), []);
}
