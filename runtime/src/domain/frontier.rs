//! Reads off the state the facts that the registry's `should_run` table decides on.

use super::lease::{self, Bar};
use super::state::State;
use super::{gate, monitor, quota, repair, setback};
use crate::agent::{Decision, EffectiveAction, ErrorCode, FrontierState, GoalSummary, Obstacle, RepairState};
use crate::agent::{
    QuotaState, RunDecision, Todo, TodoRole, TodoStatus, action_to_decision, obstacle_to_status, should_run,
};

/// Todos that are stored as waiting on a time that has come.
pub(super) fn due(state: &State, role: TodoRole, now: i64) -> impl Iterator<Item = &Todo> {
    state.queue(Some(Obstacle::Time), role).take_while(move |todo| todo.is_due(now))
}

/// Whether an open todo is for this agent, whoever holds it.
pub(super) fn fit(state: &State, agent: Option<&str>, todo: &Todo) -> FrontierState {
    match todo {
        _ if todo.role == TodoRole::User => FrontierState::NeedsUser,
        _ if todo.agent.as_deref().zip(agent).is_some_and(|(only, agent)| only != agent) => FrontierState::ForOthers,
        _ if !gate::is_capable(state, agent, todo) => FrontierState::NeedsCapability,
        _ => FrontierState::Runnable,
    }
}

fn standing(state: &State, agent: Option<&str>, todo: &Todo, now: i64) -> FrontierState {
    match lease::bar(state, todo.number(), now) {
        Some(Bar::Held(_)) => FrontierState::Taken,
        Some(Bar::Claimed(owner)) if agent.is_some_and(|agent| agent != owner) => FrontierState::ForOthers,
        Some(Bar::Unsettled) => FrontierState::NeedsUser,
        Some(Bar::Claimed(_)) | None => fit(state, agent, todo),
    }
}

/// Todos that a host keeps failing on go last, so that an outage can be told from a bad todo.
fn select<'s>(state: &'s State, agent: Option<&str>, now: i64) -> Option<&'s Todo> {
    let tried = &state.setbacks.tried;
    let is_runnable = |todo: &&Todo| standing(state, agent, todo, now) == FrontierState::Runnable;
    let is_fresh = |todo: &&Todo| !tried.contains(&todo.number()) && is_runnable(todo);
    let first = state.queue(None, TodoRole::Agent).find(is_fresh);
    let fresh = due(state, TodoRole::Agent, now).filter(is_fresh).chain(first);
    let mut stale = tried.iter().filter_map(|own| state.todos.get(own)).map(|todo| &**todo);
    (fresh.min_by_key(|todo| (todo.priority, todo.number())))
        .or_else(|| stale.find(|todo| todo.status_at(now) == TodoStatus::Open && is_runnable(todo)))
}

fn next_time(state: &State, now: i64) -> Option<i64> {
    let first = |role| state.queue(Some(Obstacle::Time), role).find(|todo| !todo.is_due(now))?.not_before;
    TodoRole::ALL.into_iter().filter_map(first).min()
}

/// Why nothing is runnable.
fn hindrance(state: &State, agent: Option<&str>, now: i64) -> FrontierState {
    let open = TodoRole::ALL.into_iter().flat_map(|role| state.queue(None, role).chain(due(state, role, now)));
    let hindered = Obstacle::ALL.into_iter().filter(|it| state.count(Some(*it)) > 0).filter_map(|it| match it {
        Obstacle::MissingGate | Obstacle::DroppedTodo | Obstacle::Hold | Obstacle::Refusal | Obstacle::Gate => {
            Some(FrontierState::NeedsUser)
        }
        Obstacle::Capability => Some(FrontierState::NeedsCapability),
        Obstacle::Evidence => Some(FrontierState::NeedsEvidence),
        Obstacle::Monitor => Some(FrontierState::Watching),
        Obstacle::Time => next_time(state, now).map(|_| FrontierState::Timed),
        // What that one waits on speaks for both.
        Obstacle::Todo => None,
    });
    open.map(|todo| standing(state, agent, todo, now)).chain(hindered).min().unwrap_or(FrontierState::Empty)
}

/// With `None`, for an agent to which every todo is open.
pub(crate) fn decide(state: &State, agent: Option<&str>, now: i64) -> RunDecision {
    let selected = select(state, agent, now);
    let frontier = selected.map_or_else(|| hindrance(state, agent, now), |_| FrontierState::Runnable);
    let is_stopped = state.turns.values().any(|turn| turn.is_stopped());
    let repair = match repair::standing(state, now) {
        RepairState::None if is_stopped => RepairState::NeedsUser,
        standing => standing,
    };
    let rest = agent.and_then(|agent| setback::resting(state, agent, now));
    let quota = match quota::standing(state, now) {
        QuotaState::Available | QuotaState::BackingOff if rest.is_some() => QuotaState::Resting,
        standing => standing,
    };
    let row = should_run(state.goal().status, frontier, quota, repair);
    let decision = action_to_decision(row.value);
    RunDecision {
        todo: selected.filter(|_| decision == Decision::Run).map(|todo| todo.as_at(now)),
        wait_until: match row.value {
            EffectiveAction::AwaitQuotaWindow => quota::next_slot(state, now),
            EffectiveAction::AwaitBackoff => setback::backoff(state, now).max(rest),
            EffectiveAction::AwaitMonitor => monitor::watched(state, now).map(|(_, next)| next).min(),
            EffectiveAction::AwaitTime => next_time(state, now),
            _ => None,
        },
        error_code: is_stopped.then_some(ErrorCode::EffectOutcomeUnknown),
        ..RunDecision::new(decision, row.value, row.because.unwrap_or(row.row))
    }
}

pub(super) fn summary(state: &State, now: i64) -> GoalSummary {
    let count = |status| {
        let obstacles = Obstacle::ALL.into_iter().filter(|it| obstacle_to_status(*it) == status);
        obstacles.map(|it| state.count(Some(it))).sum::<usize>() as i64
    };
    let (blocked, deferred) = (count(TodoStatus::Blocked), count(TodoStatus::Deferred));
    GoalSummary::new(state.count(None) as i64, blocked, deferred, state.counters.done, quota::quota(state, now))
}
