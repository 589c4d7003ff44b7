//! What the state can tell a host. The summaries of closed todos are in the log, so they are added afterwards.

use super::state::State;
use super::stored::Turn;
use super::turn::Attempt;
use super::{frontier, gate, recovery, todo};
use crate::agent::{Envelope, FailureCause, FinishedTodo, PollOutcome, Todo};

const MAX_WAITED_ON: usize = 20;
/// Bytes of a finished todo's text or summary. A plan is told in full.
const MAX_TOLD_BYTES: usize = 4000;

pub(super) fn of(state: &State, attempt: &Attempt, turn: &Turn, now: i64) -> Envelope {
    let (todo, past) = (&state.todos[&turn.todo], state.pasts.get(&turn.todo));
    let interrupted = (turn.runs.len() > 1).then(|| recovery::hint(FailureCause::Interrupted));
    let hints: Vec<_> = past.iter().flat_map(|it| it.hints.clone()).chain(interrupted).collect();
    Envelope {
        goal: state.goal().id.clone(),
        objective: state.goal().objective.clone(),
        todo: todo.as_at(now),
        agent: turn.agent.clone(),
        turn: turn.id.clone(),
        key: attempt.key.clone(),
        attempt: turn.attempt,
        state: frontier::summary(state, now),
        self_repair_allowed: state.goal().self_repair_allowed,
        effects: attempt.providers.clone(),
        answers: Some(gate::answers(state, todo)).filter(|it| !it.is_empty()),
        replanning: todo.replans.as_ref().and_then(|id| todo::find(state, id).ok()).map(|it| it.as_at(now)),
        recovery_kind: past.and_then(|it| it.recovery_kind),
        repair_hints: Some(hints).filter(|it| !it.is_empty()),
        waited_on: None,
        plan: None,
        signal: None,
        checkout: None,
    }
}

/// The closed todos that the envelope should [`recall`](Envelope::recall), and whether its todo's monitor has fired.
pub(crate) fn forerunners(state: &State, todo: &Todo) -> (Vec<String>, bool) {
    let (all, past) = (todo.waited_on.as_deref().unwrap_or_default(), state.pasts.get(&todo.number()));
    let plan = past.and_then(|it| it.planned_by.as_ref());
    let last = all[all.len().saturating_sub(MAX_WAITED_ON)..].iter().filter(|id| Some(*id) != plan);
    (last.chain(plan).cloned().collect(), past.is_some_and(|it| matches!(it.poll, Some((_, PollOutcome::Fired)))))
}

impl Envelope {
    pub(crate) fn recall(&mut self, closed: Todo) {
        if closed.replans.as_ref() == Some(&self.todo.id) {
            self.plan = closed.last_progress.or(self.plan.take());
        } else {
            let summary = closed.last_progress.map(|it| super::cut(&it, MAX_TOLD_BYTES));
            let plain = FinishedTodo::new(closed.id, super::cut(&closed.text, MAX_TOLD_BYTES));
            self.waited_on.get_or_insert_default().push(FinishedTodo { summary, ..plain });
        }
    }
}
