//! Once the faults stop, all work must settle. A person helps only when the runtime asks.

use vocable_runtime::agent::*;
use vocable_runtime::{OperationId, Request, Runtime};

use super::world::world;
use super::{GOAL, LEASE_MS};

fn apply(runtime: &mut Runtime, request: impl Request) {
    runtime.apply(GOAL, OperationId::random(), request).expect("a person's change is taken");
}

pub(super) fn see_it_through(runtime: &mut Runtime) {
    runtime.create_goal(GOAL, CreateGoal::new().with_lease_ms(LEASE_MS)).expect("a creation can be run again");
    for round in 0..200 {
        let agent = ["ada", "bo"][round % 2];
        let decision = runtime.should_run(GOAL, agent).expect("the store works");
        world(|it| it.trace.push(format!("{agent} should {}", decision.effective_action)));
        match decision.decision {
            Decision::Run => {
                let outcome = runtime
                    .run_turn(GOAL, agent, &format!("calm{round}"), |_| TurnResult::new(HostResultKind::Completed));
                let settled = outcome.expect("a calm turn works").settled().expect("it was told to run");
                world(|it| it.judge.settled(settled.result));
            }
            Decision::Repair => repair(runtime, true),
            Decision::Stop => apply(runtime, UpdateGoal::new().with_status(GoalStatus::Active)),
            Decision::Wait if decision.effective_action == EffectiveAction::AwaitMonitor => {
                let watched =
                    runtime.todos(GOAL).expect("the store works").into_iter().filter(|it| it.monitor.is_some());
                watched.for_each(|todo| apply(runtime, UpdateTodo::new(todo.id).with_monitor(None)));
            }
            Decision::Wait if is_short_of_slots(runtime, decision.effective_action) => {
                world(|it| it.judge.lift_quota());
                apply(runtime, UpdateGoal::new().with_slots(None));
            }
            Decision::Wait => world(|it| it.now = decision.wait_until.unwrap_or(it.now + LEASE_MS)),
            Decision::AskUser | Decision::AskCapability => help(runtime),
            _ => {
                return assert!(
                    runtime.todos(GOAL).expect("the store works").is_empty(),
                    "work is left, and it says {decision:?}"
                );
            }
        }
    }
    panic!("the work never settled: {:?}", runtime.todos(GOAL));
}

/// The window is too long to wait for.
fn is_short_of_slots(runtime: &mut Runtime, action: EffectiveAction) -> bool {
    let (quota, turns) =
        (runtime.quota(GOAL).expect("the store works"), runtime.unsettled_turns(GOAL).expect("the store works"));
    let kept = turns.iter().filter(|turn| turn.kept.is_some()).count() as i64;
    let are_kept = action == EffectiveAction::AwaitReservedSlot && quota.slots == Some(quota.spent + kept);
    action == EffectiveAction::AwaitQuotaWindow || are_kept
}

fn repair(runtime: &mut Runtime, allowed: bool) {
    for hint in runtime.hints(GOAL).expect("the store works").into_iter().filter(|hint| hint.allowed == allowed) {
        let repaired = if allowed { runtime.repair(GOAL, &hint.id) } else { runtime.force_repair(GOAL, &hint.id) };
        assert!(repaired.as_ref().err().is_none_or(|it| it.code() == ErrorCode::EffectOutcomeUnknown), "{repaired:?}");
    }
}

fn help(runtime: &mut Runtime) {
    let effects = runtime.unsettled_turns(GOAL).expect("the store works").into_iter().flat_map(|turn| turn.effects);
    for effect in effects.filter(|effect| effect.status == EffectStatus::Unknown) {
        let has_happened = world(|it| it.happened.contains(&effect.key));
        let resolution = if has_happened { EffectResolution::Committed } else { EffectResolution::Absent };
        apply(runtime, ResolveEffect::new(effect.key, resolution));
    }
    repair(runtime, false);
    apply(runtime, ResetFailures::new());
    apply(runtime, UpdateGoal::new().with_max_cost_usd(None));
    for gate in runtime.gates(GOAL).expect("the store works") {
        match gate.status {
            GateStatus::Open => apply(runtime, DecideGate::new(gate.id, GateVerdict::Approved)),
            // It may have been asked already, after another refusal.
            GateStatus::Refused => {
                drop(runtime.apply(GOAL, OperationId::random(), OpenGate::new(gate.scope, "Even now?")))
            }
            _ => {}
        }
    }
    for todo in runtime.todos(GOAL).expect("the store works") {
        match todo.obstacle {
            Some(Obstacle::Hold) => apply(runtime, UpdateTodo::new(todo.id).with_hold(None)),
            Some(Obstacle::DroppedTodo) => apply(runtime, UpdateTodo::new(todo.id).with_waits_on(None)),
            _ => {}
        }
    }
    for agent in ["ada", "bo"] {
        apply(runtime, DeclareCapabilities::new(agent, vec!["docker".to_owned()]));
    }
}
