//! Gates, and the scopes that they cover.

use std::borrow::Cow;

use super::state::State;
use super::stored::{Asked, Change};
use super::{Draft, all, check_agent, check_text, number, request, todo};
use crate::agent::{DecideGate, DeclareCapabilities, EventKind, Gate, GateStatus, Obstacle, OpenGate, Priority};
use crate::agent::{Refusal, Scope, ScopeGranularity, ScopeKind, Todo};
use crate::{Error, Result};

request!(OpenGate -> Gate = open);
request!(DecideGate -> Gate = decide);
request!(DeclareCapabilities -> () = declare);

/// How many answers to questions about the whole goal a host is told.
const MAX_DIRECTIONS: usize = 8;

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

impl Gate {
    /// The only todos that it covers. In format 1, a repair's gate named its todo in the question alone.
    fn named(&self) -> Option<Cow<'_, [String]>> {
        let asked = || self.question.strip_prefix("May ")?.split_once(" go ahead? It requires ").map(|(id, _)| id);
        let asked = || asked().filter(|id| number(id, 't') > 0).map(|id| vec![id.to_owned()].into());
        self.todos.as_deref().map(Cow::from).or_else(asked)
    }

    /// All that an answer speaks for, in words.
    pub fn coverage(&self) -> String {
        let Scope { kind, granularity, key } = &self.scope;
        match (self.named(), granularity) {
            (Some(todos), _) => format!("{} only", todos.join(", ")),
            (None, ScopeGranularity::Action) => format!("every todo that requires {kind} {key:?}, now or later"),
            (None, ScopeGranularity::Area) => format!("every todo that requires {kind} {key:?} or below, now or later"),
            (None, ScopeGranularity::Goal) => format!("every todo that requires any {kind}, now or later"),
        }
    }
}

pub(super) fn ruling<'s>(state: &'s State, todo: &Todo, scope: &Scope) -> Option<&'s Gate> {
    let covering = state.gates.values().filter(|asked| {
        let gate = &asked.gate;
        gate.status != GateStatus::Withdrawn
            && covers(&gate.scope, scope)
            && gate.named().is_none_or(|ids| ids.contains(&todo.id))
    });
    covering.max_by_key(|asked| asked.order).map(|asked| &asked.gate)
}

/// Whether `agent`, or with `None` any agent, has declared the capability that `scope` names.
pub(super) fn is_declared(state: &State, agent: Option<&str>, scope: &Scope) -> bool {
    let has_it = |(name, list): (&String, &Vec<String>)| agent.is_none_or(|it| it == name) && list.contains(&scope.key);
    scope.kind == ScopeKind::Capability && state.capabilities.iter().any(has_it)
}

pub(super) fn obstacle(state: &State, todo: &Todo, scope: &Scope) -> Option<Obstacle> {
    match ruling(state, todo, scope).map(|gate| gate.status) {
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
    todo.requires.iter().flatten().all(|scope| ruling(state, todo, scope).is_some() || is_declared(state, agent, scope))
}

fn save(draft: &mut Draft, gate: &Gate, event: EventKind) {
    let order = draft.gates.values().map(|asked| asked.order).max().unwrap_or(0) + 1;
    draft.change(Change::Gate(number(&gate.id, 'g'), Some(Box::new(Asked { gate: gate.clone(), order }))));
    draft.event(event, &gate.id);
    todo::refresh(draft, draft.gated());
}

/// The closed gates of the new one's scope that speak for no live todo besides those of the new one.
fn replaced(state: &State, new: &Gate) -> Result<Vec<i64>> {
    let (asked, mut replaced) = (new.named(), Vec::new());
    let is_asked = |id: &String| todo::find(state, id).is_err() || asked.as_ref().is_none_or(|ids| ids.contains(id));
    for old in state.gates.values().map(|it| &it.gate).filter(|old| old.scope == new.scope) {
        if old.status == GateStatus::Open && old.named() == asked {
            return Err(Error::refusal(Refusal::GateExists, format!("{} is open for that scope", old.id)));
        } else if old.status != GateStatus::Open && old.named().map_or(asked.is_none(), |ids| ids.iter().all(is_asked))
        {
            replaced.push(number(&old.id, 'g'));
        }
    }
    Ok(replaced)
}

pub(super) fn open(draft: &mut Draft, given: &OpenGate) -> Result<Gate> {
    let named = given.todos.iter().flatten().map(|id| todo::find(draft, id).map(drop));
    let is_empty = given.todos.as_ref().is_some_and(Vec::is_empty).then(|| Err(Error::invalid("`todos` is empty")));
    let checks = [check_text("question", &given.question), given.agent.as_deref().map_or(Ok(()), check_agent)];
    all(checks.into_iter().chain(named).chain(is_empty))?;
    let (id, priority) = (format!("g{}", draft.next(|it| &mut it.gate)), given.priority.unwrap_or(Priority::P0));
    let gate = Gate::new(id, given.scope.clone(), &given.question, GateStatus::Open, priority, draft.now);
    let gate = Gate { agent: given.agent.clone(), todos: given.todos.clone(), ..gate };
    for replaced in replaced(draft, &gate)? {
        draft.change(Change::Gate(replaced, None));
    }
    save(draft, &gate, EventKind::GateOpened);
    Ok(gate)
}

/// Opens a gate for a host's question, and makes its todo wait for the answer. The scope is new, so the gate can
/// replace none that a person has decided.
pub(super) fn ask(draft: &mut Draft, mut todo: Todo, question: &str) {
    let id = format!("g{}", draft.next(|it| &mut it.gate));
    let scope = Scope::new(ScopeKind::Direction, ScopeGranularity::Action, format!("{}/{id}", todo.id));
    let gate = Gate::new(id, scope.clone(), question, GateStatus::Open, Priority::P0, draft.now);
    save(draft, &gate.with_todos(vec![todo.id.clone()]), EventKind::GateOpened);
    todo.requires.get_or_insert_default().push(scope);
    todo::save(draft, todo);
}

/// The decided gates that rule on the todo or name it, and the latest about the goal's direction, in order.
pub(super) fn answers(state: &State, todo: &Todo) -> Vec<Gate> {
    let ruling: Vec<&Gate> = todo.requires.iter().flatten().filter_map(|scope| ruling(state, todo, scope)).collect();
    let is_decided = |it: &&Asked| matches!(it.gate.status, GateStatus::Approved | GateStatus::Refused);
    let mut decided: Vec<&Asked> = state.gates.values().map(|it| &**it).filter(is_decided).collect();
    decided.sort_by_key(|it| std::cmp::Reverse(it.order));
    let mut directions = 0..MAX_DIRECTIONS;
    decided.retain(|Asked { gate, .. }| match gate.named() {
        _ if ruling.iter().any(|it| it.id == gate.id) => true,
        Some(ids) => ids.contains(&todo.id),
        None => gate.scope.kind == ScopeKind::Direction && directions.next().is_some(),
    });
    decided.into_iter().rev().map(|it| it.gate.clone()).collect()
}

/// An answer that named a todo does not speak for it again once it is reopened.
pub(super) fn forget_todo(draft: &mut Draft, id: &String) {
    let naming = draft.gates.iter().filter(|(_, it)| it.gate.status != GateStatus::Open);
    let naming = naming.filter(|(_, it)| it.gate.named().is_some_and(|todos| todos.contains(id)));
    for (own, mut asked) in naming.map(|(own, asked)| (*own, asked.clone())).collect::<Vec<_>>() {
        let others: Vec<String> = asked.gate.todos.iter().flatten().filter(|other| *other != id).cloned().collect();
        asked.gate.todos = Some(others).filter(|others| !others.is_empty());
        draft.change(Change::Gate(own, Some(asked).filter(|it| it.gate.todos.is_some())));
    }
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
