//! Gates, and the scopes that they cover.

use super::state::State;
use super::stored::{Asked, Change};
use super::{Draft, all, check_agent, check_text, number, request, todo};
use crate::agent::{DecideGate, DeclareCapabilities, EventKind, Gate, GateStatus, Obstacle, OpenGate, Priority};
use crate::agent::{Refusal, Scope, ScopeGranularity, ScopeKind, Todo};
use crate::{Error, Result};

request!(OpenGate -> Gate = open);
request!(DecideGate -> Gate = decide);
request!(DeclareCapabilities -> () = declare);

fn covers(wide: &Scope, narrow: &Scope) -> bool {
    let is_within = match wide.granularity {
        ScopeGranularity::Action => wide.key == narrow.key,
        ScopeGranularity::Area => narrow
            .key
            .strip_prefix(wide.key.trim_end_matches('/'))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/')),
        ScopeGranularity::Goal => true,
    };
    wide.kind == narrow.kind && wide.granularity >= narrow.granularity && is_within
}

pub(super) fn ruling<'s>(state: &'s State, scope: &Scope) -> Option<&'s Gate> {
    let covering =
        state.gates.values().filter(|it| it.gate.status != GateStatus::Withdrawn && covers(&it.gate.scope, scope));
    covering.max_by_key(|asked| asked.order).map(|asked| &asked.gate)
}

/// Whether `agent`, or with `None` any agent, has declared the capability that `scope` names.
pub(super) fn is_declared(state: &State, agent: Option<&str>, scope: &Scope) -> bool {
    let has_it = |(name, list): (&String, &Vec<String>)| agent.is_none_or(|it| it == name) && list.contains(&scope.key);
    scope.kind == ScopeKind::Capability && state.capabilities.iter().any(has_it)
}

pub(super) fn obstacle(state: &State, todo: &Todo, scope: &Scope) -> Option<Obstacle> {
    match ruling(state, scope).map(|gate| gate.status) {
        Some(GateStatus::Approved) => None,
        Some(GateStatus::Refused) => Some(Obstacle::Refusal),
        Some(GateStatus::Open) if scope.kind == ScopeKind::Capability => Some(Obstacle::Capability),
        Some(GateStatus::Open) => Some(Obstacle::Gate),
        Some(GateStatus::Withdrawn) | None => {
            (!is_declared(state, todo.agent.as_deref(), scope)).then_some(Obstacle::MissingGate)
        }
    }
}

/// A todo that is open because some agent declared a capability is open to such agents alone.
pub(super) fn is_capable(state: &State, agent: Option<&str>, todo: &Todo) -> bool {
    todo.requires.iter().flatten().all(|scope| ruling(state, scope).is_some() || is_declared(state, agent, scope))
}

fn save(draft: &mut Draft, gate: &Gate, event: EventKind) {
    let order = draft.gates.values().map(|asked| asked.order).max().unwrap_or(0) + 1;
    draft.change(Change::Gate(number(&gate.id, 'g'), Some(Box::new(Asked { gate: gate.clone(), order }))));
    draft.event(event, &gate.id);
    todo::refresh(draft, draft.gated());
}

pub(super) fn open(draft: &mut Draft, given: &OpenGate) -> Result<Gate> {
    all([check_text("question", &given.question), given.agent.as_deref().map_or(Ok(()), check_agent)])?;
    match draft.gates.iter().find(|(_, asked)| asked.gate.scope == given.scope) {
        Some((_, asked)) if asked.gate.status == GateStatus::Open => {
            return Err(Error::refusal(Refusal::GateExists, format!("{} is open for that scope", asked.gate.id)));
        }
        Some((replaced, _)) => draft.change(Change::Gate(*replaced, None)),
        None => {}
    }
    let (id, priority) = (format!("g{}", draft.next(|it| &mut it.gate)), given.priority.unwrap_or(Priority::P0));
    let gate = Gate::new(id, given.scope.clone(), &given.question, GateStatus::Open, priority, draft.now);
    let gate = Gate { agent: given.agent.clone(), ..gate };
    save(draft, &gate, EventKind::GateOpened);
    Ok(gate)
}

pub(super) fn decide(draft: &mut Draft, given: &DecideGate) -> Result<Gate> {
    let (id, own) = (&given.gate, number(&given.gate, 'g'));
    let gate = match draft.gates.get(&own).map(|asked| &asked.gate) {
        Some(gate) if gate.status == GateStatus::Open => gate.clone(),
        Some(gate) => return Err(Error::refusal(Refusal::GateClosed, format!("{id} is already {}", gate.status))),
        None if (1..=draft.counters.gate).contains(&own) => {
            return Err(Error::refusal(Refusal::GateClosed, format!("a later gate has replaced {id}")));
        }
        None => return Err(Error::refusal(Refusal::GateMissing, format!("there is no gate {id:?}"))),
    };
    let gate = Gate { status: given.verdict.into(), answer: given.answer.clone(), ..gate };
    save(draft, &gate, EventKind::GateClosed);
    Ok(gate)
}

fn declare(draft: &mut Draft, given: &DeclareCapabilities) -> Result<()> {
    check_agent(&given.agent)?;
    draft.change(Change::Capabilities(
        given.agent.clone(),
        Some(given.capabilities.clone()).filter(|it| !it.is_empty()),
    ));
    draft.event(EventKind::CapabilitiesDeclared, &given.agent);
    todo::refresh(draft, draft.gated());
    Ok(())
}
