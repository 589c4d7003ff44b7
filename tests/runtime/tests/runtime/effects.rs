//! External effects, and what happens when a crash leaves one in doubt.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use vocable_runtime::{EffectCall, EffectError, EffectProvider, Readback};

use crate::*;

/// A service whose payload says what it does the first time that it is called.
#[derive(Clone, Default)]
pub struct Service {
    calls: Arc<Mutex<Vec<(String, Value)>>>,
    reads_back: bool,
    refuses_repeats: bool,
}

impl Service {
    pub fn keyed() -> Self {
        Self { reads_back: true, refuses_repeats: true, ..Self::default() }
    }

    pub fn payloads(&self) -> Vec<Value> {
        self.calls.lock().unwrap().iter().map(|(_, payload)| payload.clone()).collect()
    }
}

impl EffectProvider for Service {
    fn run(&mut self, call: &EffectCall) -> Result<Value, EffectError> {
        let is_first = !self.calls.lock().unwrap().iter().any(|(key, _)| key == call.key);
        self.calls.lock().unwrap().push((call.key.to_owned(), call.payload.clone()));
        match call.payload.as_str().unwrap() {
            "crash before" | "crash after" if is_first => crash(),
            "refuse" => Err(EffectError::Refused("no such address".into())),
            "down" | "time out" => Err(EffectError::Uncertain("timed out".into())),
            _ => Ok(json!("ran")),
        }
    }

    fn read_back(&mut self, call: &EffectCall) -> Readback {
        match call.payload.as_str().unwrap() {
            _ if !self.reads_back => Readback::Unknown,
            "crash before" | "down" => Readback::Absent,
            _ => Readback::Committed(json!("read back")),
        }
    }

    fn refuses_repeats(&self) -> bool {
        self.refuses_repeats
    }
}

pub fn sending(payloads: &[&str]) -> TurnResult {
    done().with_effects(payloads.iter().map(|payload| EffectRequest::new("service", json!(payload))).collect())
}

fn served(service: &Service) -> (Place, Runtime) {
    let (place, runtime) = goal(1);
    (place, runtime.with_provider("service", service.clone()))
}

fn resume(runtime: &mut Runtime) -> Result<Settlement> {
    Ok(runtime.run_turn("g", "ada", "one", |_| panic!("the host ran again"))?.settled().unwrap().result)
}

#[test]
fn after_a_crash_the_provider_is_asked() {
    let service = Service::keyed();
    let (_place, mut runtime) = served(&service);
    crashes(|| runtime.turn("one", sending(&["plain", "crash after", "crash before", "time out"])));
    crashes(|| resume(&mut runtime));
    let outputs: Vec<Value> =
        resume(&mut runtime).unwrap().external_effects.into_iter().flat_map(|it| it.output).collect();
    assert_eq!(outputs, ["ran", "read back", "ran", "read back"]);
    assert_eq!(service.payloads(), ["plain", "crash after", "crash before", "crash before", "time out"]);
}

#[test]
fn any_other_answer_stops_the_turn_for_a_person() {
    let cases = [
        (false, EffectResolution::Committed, 1, ResultKind::Completed),
        (true, EffectResolution::Absent, 2, ResultKind::Completed),
        (true, EffectResolution::Failed, 1, ResultKind::EffectFailed),
    ];
    for (reads_back, resolution, calls, expected) in cases {
        let service = Service { reads_back, ..Service::default() };
        let (place, mut runtime) = served(&service);
        crashes(|| runtime.turn("one", sending(&["crash before"])));
        let resolve = ResolveEffect::new(&runtime.unsettled_turns("g").unwrap()[0].effects[0].key, resolution);
        assert_eq!(code(runtime.send(resolve.clone())), ErrorCode::TurnInProgress);
        assert_eq!([(); 2].map(|()| code(resume(&mut runtime))), [ErrorCode::EffectOutcomeUnknown; 2]);

        place.pass(100 * MINUTE);
        let decision = runtime.should_run("g", "bo").unwrap();
        assert_eq!(
            (decision.effective_action, decision.error_code),
            (EffectiveAction::AskUser, Some(ErrorCode::EffectOutcomeUnknown))
        );
        assert_eq!(
            [code(runtime.send(AcquireLease::new("t1", "bo"))), code(runtime.send(DropTodo::new("t1")))],
            [ErrorCode::TurnUnsettled; 2]
        );
        runtime.must(resolve);
        assert_eq!((resume(&mut runtime).unwrap().result_kind, service.payloads().len()), (expected, calls));
    }
}

#[test]
fn a_refused_effect_fails_the_turn_and_those_after_it_do_not_run() {
    let service = Service::keyed();
    let (_place, mut runtime) = served(&service);
    let settlement = runtime.turn("one", sending(&["plain", "refuse", "never"]));
    assert_eq!((settlement.disposition, settlement.effects), (Disposition::Repair, TurnEffects::new(false, false)));
    assert_eq!(service.payloads(), ["plain", "refuse"]);
    assert_eq!(
        runtime.todo("t1").last_failure.unwrap(),
        "effect 2 (`service`) failed, after those before it had happened: no such address"
    );
}

#[test]
fn a_service_that_stays_down_leaves_the_turn_to_be_run_again() {
    let service = Service::keyed();
    let (place, mut runtime) = served(&service);
    assert_eq!(code(runtime.run_turn("g", "ada", "one", |_| sending(&["down"]))), ErrorCode::EffectInterrupted);
    assert_eq!(code(resume(&mut place.runtime())), ErrorCode::ProviderMissing);
    assert_eq!((code(resume(&mut runtime)), service.payloads().len()), (ErrorCode::EffectInterrupted, 4));
}

#[test]
fn no_check_comes_after_the_effect_that_it_guards() {
    let deep = (0..200).fold(json!("plain"), |inner, _| json!([inner]));
    let stranger = EffectRequest::new("stranger", Value::Null);
    let invalid = [
        sending(&["plain"]).with_successor(AddTodo::new("x").with_waits_on(vec!["t9".into()])),
        sending(&["plain"]).with_continuation(Continuation::Successor),
        done().with_effects(vec![EffectRequest::new("service", json!("plain")), stranger]),
        done().with_effects(vec![EffectRequest::new("service", deep)]),
        sending(&["plain"; 65]),
    ];
    for result in invalid {
        let service = Service::keyed();
        let (place, mut runtime) = served(&service);
        assert_eq!(
            (runtime.turn("one", result).result_kind, service.payloads().len()),
            (ResultKind::ValidationFailed, 0)
        );
        assert_eq!(place.runtime().action(), EffectiveAction::AwaitBackoff);
    }

    // What was valid before the effect is written back after it, unless something stops the todo.
    let (place, mut runtime) = served(&Service::keyed());
    runtime.must(AddTodo::new("doomed"));
    crashes(|| {
        runtime
            .turn("one", sending(&["crash after"]).with_successor(AddTodo::new("x").with_waits_on(vec!["t2".into()])))
    });
    runtime.must(DropTodo::new("t2"));
    runtime.must(UpdateGoal::new().with_slots(Some(0)));
    place.pass(100 * MINUTE);
    assert_eq!(resume(&mut runtime).unwrap().effects, TurnEffects::new(true, true));
    assert_eq!(runtime.todo("t3").obstacle, Some(Obstacle::DroppedTodo));
}

#[test]
fn a_stop_lets_an_effect_in_doubt_be_read_back_and_starts_no_other() {
    for cancels in [false, true] {
        let service = Service::keyed();
        let (_place, mut runtime) = served(&service);
        crashes(|| runtime.turn("one", sending(&["crash after", "plain"])));
        runtime.must(UpdateTodo::new("t1").with_hold(Some("Stop.".into())));
        assert_eq!(runtime.run_turn("g", "ada", "one", |_| unreachable!()).unwrap().settled(), None);
        let turn = runtime.unsettled_turns("g").unwrap().remove(0);
        let statuses: Vec<_> = turn.effects.iter().map(|effect| effect.status).collect();
        assert_eq!((turn.kept, statuses), (Some(true), vec![EffectStatus::Committed, EffectStatus::Planned]));

        cancels.then(|| runtime.cancel_turn("g", "cancel", CancelTurn::new()).unwrap());
        runtime.must(UpdateTodo::new("t1").with_hold(None));
        let expected = if cancels { (ResultKind::Cancelled, 1) } else { (ResultKind::Completed, 2) };
        assert_eq!((resume(&mut runtime).unwrap().result_kind, service.payloads().len()), expected);
    }
}

#[test]
fn an_effect_that_may_still_land_is_not_run_again_after_a_stop_and_stays_in_doubt() {
    let service = Service::keyed();
    let (_place, mut runtime) = served(&service);
    crashes(|| runtime.turn("one", sending(&["crash before"])));
    runtime.must(UpdateGoal::new().with_status(GoalStatus::Paused));
    assert_eq!(runtime.run_turn("g", "ada", "one", |_| unreachable!()).unwrap().settled(), None);
    assert_eq!(runtime.hints("g").unwrap(), []);
    runtime.cancel_turn("g", "cancel", CancelTurn::new()).unwrap();
    assert_eq!(
        (resume(&mut runtime).unwrap().external_effects[0].status, service.payloads().len()),
        (EffectStatus::Prepared, 1)
    );
}
