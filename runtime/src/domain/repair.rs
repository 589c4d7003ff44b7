//! The detectors, and the repairs that only change the state.

use std::collections::HashSet;

use super::state::State;
use super::stored::{Change, Tally};
use super::survey::clipped;
use super::{Draft, Fate, gate, number, stop, todo, turn};
use crate::agent::{DecideGate, EventKind, Gate, GateStatus, GateVerdict, Obstacle, OpenGate, Refusal};
use crate::agent::{RepairDeltaContract, RepairDeltaVersion, RepairHint, RepairState, RepairTrigger, Scope, Todo};
use crate::agent::{TodoRole, trigger_to_repair};
use crate::digest::derived_id;
use crate::{Error, Result};

/// After this many failures in a row, a repair is left to a person.
const MAX_FAILURES: i64 = 3;
/// How many todos one question names.
const MAX_ASKED: usize = 8;

/// A trigger that holds, with what it is about.
#[derive(Clone, Copy)]
pub(crate) enum Finding<'s> {
    MissingGate(&'s Todo, &'s Scope),
    CapabilityDeclared(&'s Gate),
    StaleView,
    LapsedTurn(&'s str),
    DroppedDependency(&'s Todo, &'s str),
}

fn turn_subject(key: &str) -> String {
    format!("turn/{key}")
}

/// The key of the turn that a hint is about.
pub(crate) fn turn_of(hint: &str) -> Option<&str> {
    subject_of(hint).strip_prefix("turn/")
}

fn subject_of(hint: &str) -> &str {
    hint.rsplit_once('#').map_or(hint, |(subject, _)| subject)
}

impl Finding<'_> {
    fn subject(self) -> String {
        match self {
            Self::MissingGate(_, it) => {
                format!("scope/{}", derived_id(&[it.kind.as_str(), it.granularity.as_str(), &it.key]))
            }
            Self::CapabilityDeclared(gate) => format!("gate/{}", gate.id),
            Self::StaleView => "view".to_owned(),
            Self::LapsedTurn(key) => turn_subject(key),
            // A closed todo's tallies are forgotten, so a reopened one would otherwise meet its old receipts.
            Self::DroppedDependency(todo, dropped) => match todo.reopened {
                Some(count) => format!("todo/{}/{dropped}/{count}", todo.id),
                None => format!("todo/{}/{dropped}", todo.id),
            },
        }
    }

    pub fn hint(self, state: &State) -> RepairHint {
        let (trigger, detail) = match self {
            Self::MissingGate(todo, scope) => (
                RepairTrigger::MissingGate,
                format!("no gate covers {} {:?}, which {} requires", scope.kind, scope.key, todo.id),
            ),
            Self::CapabilityDeclared(gate) => (
                RepairTrigger::CapabilityDeclared,
                format!("{} asks for {:?}, which has been declared", gate.id, gate.scope.key),
            ),
            Self::StaleView => (RepairTrigger::StaleView, "the view is missing or behind the store".to_owned()),
            Self::LapsedTurn(key) => {
                let turn = &state.turns[key];
                let what = match turn.kept_at {
                    _ if turn.is_cancelled => "was cancelled",
                    Some(_) => "may go on with its result",
                    None => "was left unsettled",
                };
                (RepairTrigger::LapsedTurn, format!("the turn `{}` of `{}` {what}", turn.id, turn.agent))
            }
            Self::DroppedDependency(todo, dropped) => {
                (RepairTrigger::DroppedDependency, format!("{} waits on {dropped}, which was dropped", todo.id))
            }
        };
        let subject = self.subject();
        let tally = state.tallies.get(&subject).cloned().unwrap_or_default();
        // A replan that left the dependency in place is not asked for again.
        let was_tried = trigger == RepairTrigger::DroppedDependency && tally.repairs > 0;
        // A person has asked for this one, by cancelling the turn or by clearing its way.
        let is_asked = matches!(self, Self::LapsedTurn(key) if state.turns[key].is_cancelled || state.turns[key].kept_at.is_some());
        let allowed = (state.goal().self_repair_allowed || is_asked) && tally.failures < MAX_FAILURES && !was_tried;
        let hint = RepairHint::new(
            format!("{subject}#{}", tally.repairs + 1),
            trigger,
            trigger_to_repair(trigger),
            allowed,
            detail,
        );
        RepairHint { last_failure: tally.last_failure, ..hint }
    }
}

/// All that the state alone can show, which leaves out the view.
pub(crate) fn findings(state: &State, now: i64) -> impl Iterator<Item = Finding<'_>> {
    let hindered = move |obstacle| TodoRole::ALL.into_iter().flat_map(move |role| state.queue(Some(obstacle), role));
    let turns = state.turns.iter().filter(move |(key, it)| !it.is_stopped() && turn::is_lapsed(state, key, now));
    let turns = turns.filter(move |(_, it)| stop::kept(state, it, now).is_none());
    let gates = state.gates.values().map(|asked| &asked.gate);
    let gates =
        gates.filter(|it| it.status == GateStatus::Open && gate::is_declared(state, it.agent.as_deref(), &it.scope));
    let mut seen = HashSet::new();
    let scopes = hindered(Obstacle::MissingGate)
        .flat_map(|todo| todo.requires.iter().flatten().map(move |scope| (todo, scope)))
        .filter(|(todo, scope)| gate::obstacle(state, todo, scope) == Some(Obstacle::MissingGate))
        .filter(move |(_, scope)| seen.insert((scope.kind, scope.granularity, &scope.key)));
    let stranded = hindered(Obstacle::DroppedTodo).filter_map(|todo| {
        let mut waits = todo.waits_on.iter().flatten().map(|id| (id, number(id, 't')));
        let is_asked =
            waits.clone().any(|(_, own)| state.todos.get(&own).is_some_and(|it| it.replans.as_ref() == Some(&todo.id)));
        let (dropped, _) = waits.find(|(_, own)| !is_asked && state.dropped.contains(own))?;
        Some(Finding::DroppedDependency(todo, dropped))
    });
    (turns.map(|(key, _)| Finding::LapsedTurn(key)))
        .chain(gates.map(Finding::CapabilityDeclared))
        .chain(scopes.map(|(todo, scope)| Finding::MissingGate(todo, scope)))
        .chain(stranded)
}

pub(super) fn standing(state: &State, now: i64) -> RepairState {
    let mut findings = findings(state, now).peekable();
    if findings.peek().is_none() {
        return RepairState::None;
    }
    if findings.any(|it| it.hint(state).allowed) { RepairState::Allowed } else { RepairState::NeedsUser }
}

/// Checks again that the trigger holds. `None` if it does not.
pub(crate) fn admit<'s>(state: &'s State, now: i64, hint: &str, is_forced: bool) -> Result<Option<Finding<'s>>> {
    let view = state.goal().view.as_ref().map(|_| Finding::StaleView);
    let Some(finding) = view.into_iter().chain(findings(state, now)).find(|it| it.subject() == subject_of(hint)) else {
        return Ok(None);
    };
    match finding.hint(state) {
        current if current.id != hint => Ok(None),
        current if current.allowed || is_forced => Ok(Some(finding)),
        current => Err(Error::refusal(
            Refusal::RepairNotAllowed,
            format!("the runtime may not mend this itself: {}", current.detail),
        )),
    }
}

pub(super) fn contract(draft: &Draft) -> RepairDeltaContract {
    RepairDeltaContract::new(RepairDeltaVersion::RepairDeltaV1, !draft.events.is_empty(), draft.events.clone())
}

pub(crate) fn no_delta() -> RepairDeltaContract {
    RepairDeltaContract::new(RepairDeltaVersion::RepairDeltaV1, false, Vec::new())
}

/// Asks about `first`, and about others that lack the same gate. The answer covers just those that it names.
fn question(state: &State, first: &Todo, scope: &Scope) -> OpenGate {
    let lacking = TodoRole::ALL.into_iter().flat_map(|role| state.queue(Some(Obstacle::MissingGate), role));
    let lacking = lacking.filter(|it| it.agent == first.agent && it.requires.iter().flatten().any(|own| own == scope));
    let lacking = lacking.filter(|it| gate::obstacle(state, it, scope) == Some(Obstacle::MissingGate));
    let todos: Vec<&Todo> = lacking.take(MAX_ASKED).collect();
    let (ids, Scope { kind, key, .. }) = (todos.iter().map(|it| it.id.clone()).collect::<Vec<_>>(), scope);
    let question = match todos[..] {
        [only] => format!("May {} go ahead? It requires {kind} {key:?}: {}", only.id, only.text),
        _ => {
            let texts: Vec<String> = todos.iter().map(|it| format!("{}: {}", it.id, clipped(&it.text))).collect();
            format!("May {} go ahead? They require {kind} {key:?}. {}", ids.join(", "), texts.join("; "))
        }
    };
    OpenGate { agent: first.agent.clone(), ..OpenGate::new(scope.clone(), question).with_todos(ids) }
}

/// Any repair but a turn's. `has_written_view` says that the caller has just mended the view.
pub(crate) fn apply(
    draft: &mut Draft,
    hint: &str,
    is_forced: bool,
    has_written_view: bool,
) -> Result<RepairDeltaContract> {
    match admit(draft, draft.now, hint, is_forced)? {
        Some(Finding::MissingGate(todo, scope)) => {
            let request = question(draft, todo, scope);
            gate::open(draft, &request)?;
        }
        Some(Finding::CapabilityDeclared(gate)) => {
            let request =
                DecideGate::new(&gate.id, GateVerdict::Withdrawn).with_answer("The capability has been declared.");
            gate::decide(draft, &request)?;
            // That gate cannot open again, so there is nothing to count.
            return Ok(contract(draft));
        }
        Some(Finding::DroppedDependency(todo, dropped)) => {
            let (todo, why) = (todo.clone(), format!("it waits on {dropped}, which was dropped"));
            todo::request_replan(draft, todo, &why);
        }
        Some(Finding::StaleView) if has_written_view => draft.event(EventKind::ViewWritten, &draft.goal().id.clone()),
        Some(Finding::StaleView | Finding::LapsedTurn(_)) | None => {
            draft.fate = Fate::Discard;
            return Ok(no_delta());
        }
    }
    count(draft, hint, |tally| Tally { repairs: tally.repairs + 1, ..Tally::default() });
    Ok(contract(draft))
}

pub(crate) fn note_failure(draft: &mut Draft, hint: &str, why: &str) -> Result<()> {
    if admit(draft, draft.now, hint, true)?.is_none() && turn_of(hint).is_none_or(|key| !draft.turns.contains_key(key))
    {
        draft.fate = Fate::Discard;
    }
    count(draft, hint, |tally| Tally { failures: tally.failures + 1, last_failure: Some(why.to_owned()), ..tally });
    draft.event(EventKind::RepairFailed, hint);
    Ok(())
}

fn count(draft: &mut Draft, hint: &str, next: impl FnOnce(Tally) -> Tally) {
    let tally = next(draft.tallies.get(subject_of(hint)).cloned().unwrap_or_default());
    draft.change(Change::Tally(subject_of(hint).to_owned(), Some(tally)));
}

fn forget(draft: &mut Draft, prefix: String) {
    let subjects =
        draft.tallies.range(prefix.clone()..).map(|(subject, _)| subject).take_while(|it| it.starts_with(&prefix));
    for subject in subjects.cloned().collect::<Vec<_>>() {
        draft.change(Change::Tally(subject, None));
    }
}

pub(super) fn forget_turn(draft: &mut Draft, key: &str) {
    forget(draft, turn_subject(key));
}

pub(super) fn forget_todo(draft: &mut Draft, id: &str) {
    forget(draft, format!("todo/{id}/"));
}
