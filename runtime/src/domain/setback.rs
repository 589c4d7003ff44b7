//! What failed turns do to a goal: the backoff that all its agents share, and its allowance of failures.
//!
//! A failed host may be an outage, which is no todo's fault. It counts against a todo only once the host has
//! been seen to work on another.

use super::state::State;
use super::stored::{Change, Setbacks};
use super::{Draft, quota, request};
use crate::Result;
use crate::agent::{EventKind, Quota, ResetFailures};

request!(ResetFailures -> Quota = reset);

/// The allowance of a goal with no slots, unless one todo's retries would use over half of it.
const FAILURES_IN_A_ROW: i64 = 10;
const LONGEST_BACKOFF_MS: i64 = 10 * 60_000;
/// Some plans have a weekly limit.
const LONGEST_REST_MS: i64 = 8 * 24 * 60 * 60_000;
/// How many todos an outage tries in turn.
const MAX_TRIED: usize = 64;

/// How many failures count now, and how many may.
pub(super) fn allowance(state: &State, now: i64) -> (i64, i64) {
    let (goal, [start, end]) = (state.goal(), quota::window(state, now));
    let (used, default) = match goal.slots {
        Some(slots) => (state.failures.range(start..end).count() as i64, slots.max(1)),
        None => (state.setbacks.failures, FAILURES_IN_A_ROW.max(2 * (goal.max_retries + 2))),
    };
    (used, goal.max_failures.unwrap_or(default))
}

/// An end that is too far off was set by a clock that has since jumped back.
pub(super) fn backoff(state: &State, now: i64) -> Option<i64> {
    state.setbacks.until.filter(|until| (1..=LONGEST_BACKOFF_MS).contains(&(until - now)))
}

/// When the agent's rest ends, if it has one.
pub(super) fn resting(state: &State, agent: &str, now: i64) -> Option<i64> {
    state.rests.get(agent).copied().filter(|end| (1..=LONGEST_REST_MS).contains(&(end - now)))
}

/// At least a second, so that a host which always asks for none cannot make its loop spin.
pub(super) fn rest(draft: &mut Draft, agent: &str, ms: i64) {
    let over: Vec<String> = draft.rests.keys().filter(|it| resting(draft, it, draft.now).is_none()).cloned().collect();
    over.into_iter().for_each(|agent| draft.change(Change::Rest(agent, None)));
    draft.change(Change::Rest(agent.to_owned(), Some(draft.now + ms.clamp(1000, LONGEST_REST_MS))));
}

/// A second, doubled for each failure after the first.
fn doubled(failures: i64, longest_ms: i64) -> i64 {
    longest_ms.min(1000 << (failures - 1).min(20))
}

fn save(draft: &mut Draft, setbacks: Setbacks) {
    if draft.setbacks != setbacks {
        draft.change(Change::Setbacks(setbacks));
    }
}

/// The host has worked on `todo`, so what it failed on before is likely to be at fault.
fn after_outage(state: &State, todo: i64) -> Setbacks {
    let Setbacks { failures, tried, suspects, .. } = &state.setbacks;
    let first = tried.iter().find(|it| !suspects.contains(it));
    let is_failing = |it: &i64| *it != todo && state.todos.get(it).is_some_and(|todo| todo.failures.is_some());
    let suspects = suspects.iter().chain(first).copied().filter(is_failing).collect();
    Setbacks { failures: *failures, suspects, ..Setbacks::default() }
}

pub(super) fn went_well(draft: &mut Draft, todo: i64) {
    save(draft, Setbacks { failures: 0, ..after_outage(draft, todo) });
}

/// Work was done, and came to nothing. The allowance bounds this, so the backoff can stay short.
pub(super) fn wasted(draft: &mut Draft, todo: i64) {
    let aged = draft.failures.range(..quota::window(draft, draft.now)[0]).copied().collect::<Vec<_>>();
    aged.into_iter().for_each(|key| draft.change(Change::Failure(key, false)));
    let key = (draft.now, draft.next(|it| &mut it.epoch));
    draft.change(Change::Failure(key, true));
    let failures = draft.setbacks.failures + 1;
    save(draft, Setbacks { failures, until: Some(draft.now + doubled(failures, 4000)), ..after_outage(draft, todo) });
}

/// Says whether the failure counts against the todo.
pub(super) fn host_failed(draft: &mut Draft, todo: i64) -> bool {
    let mut it = draft.setbacks.clone();
    // Turns that ran side by side met the same fault.
    if backoff(draft, draft.now).is_none() {
        it.outage += 1;
        it.until = Some(draft.now + if it.outage > 16 { LONGEST_BACKOFF_MS } else { doubled(it.outage, 60_000) });
    }
    let is_suspect = it.suspects.contains(&todo);
    // One slip does not change the order of the todos.
    if is_suspect || it.outage > 1 {
        it.tried.retain(|other| *other != todo);
        it.tried.drain(..it.tried.len().saturating_sub(MAX_TRIED - 1));
        it.tried.push(todo);
    }
    let is_at_fault = is_suspect && it.tried.iter().all(|other| it.suspects.contains(other));
    save(draft, it);
    is_at_fault
}

fn reset(draft: &mut Draft, _: &ResetFailures) -> Result<Quota> {
    draft.failures.clone().into_iter().for_each(|key| draft.change(Change::Failure(key, false)));
    draft.rests.clone().into_keys().for_each(|agent| draft.change(Change::Rest(agent, None)));
    save(draft, Setbacks::default());
    draft.event(EventKind::FailuresReset, &draft.goal().id.clone());
    Ok(quota::quota(draft, draft.now))
}
