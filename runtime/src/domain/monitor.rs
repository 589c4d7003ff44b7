//! Monitors: which are due, and what a poll does to its todo. A poll takes no lease and spends nothing.

use super::state::State;
use super::{Draft, Fate, all, check_amount, check_text, recovery, todo};
use crate::Result;
use crate::agent::{EventKind, GoalStatus, Monitor, Obstacle, Poll, PollOutcome, Todo, TodoRole};

const EVERY_MS: i64 = 60_000;

pub(super) fn admit(monitor: &Option<Monitor>) -> Result<()> {
    let Some(Monitor { command, every_ms }) = monitor else { return Ok(()) };
    all([check_text("command", command), check_amount("every_ms", every_ms.unwrap_or(EVERY_MS), 1)])
}

pub(super) fn last_poll(state: &State, todo: &Todo) -> Option<(i64, PollOutcome)> {
    state.pasts.get(&todo.number())?.poll
}

/// Each todo that only its monitor holds back, with the time of its next poll.
pub(super) fn watched(state: &State, now: i64) -> impl Iterator<Item = (&Todo, i64)> {
    let todos = TodoRole::ALL.into_iter().flat_map(|role| state.queue(Some(Obstacle::Monitor), role));
    todos.filter(|_| state.goal().status == GoalStatus::Active).map(move |todo| {
        let every = todo.monitor.as_ref().and_then(|it| it.every_ms).unwrap_or(EVERY_MS);
        // A poll in the future was timed by a clock that has since jumped back.
        let next = last_poll(state, todo).filter(|(at, _)| *at <= now).map_or(now, |(at, _)| at + every);
        (todo, next.max(todo.not_before.unwrap_or(next)))
    })
}

/// The id and the command of each.
pub(crate) fn due(state: &State, now: i64) -> Vec<(String, String)> {
    let due = watched(state, now).filter(|(_, next)| *next <= now);
    due.filter_map(|(todo, _)| Some((todo.id.clone(), todo.monitor.clone()?.command))).collect()
}

/// It counts only if the todo still has the monitor that was polled.
pub(crate) fn note(draft: &mut Draft, poll: &Poll, command: &str) -> Result<Option<Poll>> {
    let is_same = |todo: &&Todo| todo.monitor.as_ref().is_some_and(|it| it.command == command);
    let Some(todo) = todo::find(draft, &poll.todo).ok().filter(is_same).cloned() else {
        draft.fate = Fate::Discard;
        return Ok(None);
    };
    let now = draft.now;
    recovery::amend(draft, todo.number(), |past| past.poll = Some((now, poll.outcome)));
    if poll.outcome == PollOutcome::Fired {
        draft.event(EventKind::MonitorFired, &todo.id);
        todo::save(draft, Todo { monitor: None, ..todo });
    }
    Ok(Some(poll.clone()))
}
