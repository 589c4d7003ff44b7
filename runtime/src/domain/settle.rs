//! The end of a turn: writeback, spend, completion, release and closeout, in one commit.
//!
//! Nothing here can refuse. What could stop the turn has been checked.

use super::stored::{Change, Step, Turn};
use super::turn::{self, Attempt};
use super::{Draft, Fate, frontier, gate, lease, offspring, quota, recovery, repair, run, setback, stop, todo};
use crate::agent::{Disposition, EffectStatus, EventKind, RecoveryKind, ResultKind, RetryState, Settlement, Todo};
use crate::agent::{TurnBudgetState, TurnEffects, TurnResult, result_to_recovery, turn_controller};

/// How often a todo's turns may have it planned anew, before it goes to a person.
const MAX_REPLANS: i64 = 2;

pub(super) fn outcome(turn: &Turn) -> (ResultKind, Option<String>) {
    if turn.is_cancelled {
        let begun = turn
            .effects
            .iter()
            .filter(|it| matches!(it.status, EffectStatus::Committed | EffectStatus::Prepared))
            .count();
        return (ResultKind::Cancelled, (begun > 0).then(|| format!("{begun} of its effects had begun")));
    }
    let Some(result) = &turn.result else {
        let why = turn.is_out_of_attempts().then(|| format!("its turn was interrupted {} times", turn.attempt));
        return (ResultKind::Abandoned, why);
    };
    let Some((position, failed)) = (1..).zip(&turn.effects).find(|(_, effect)| effect.status == EffectStatus::Failed)
    else {
        return (result.kind.into(), result.summary.clone());
    };
    let reason = failed.output.as_ref().and_then(|output| output.as_str()).unwrap_or("a person gave it up");
    if failed.is_merge() {
        return (ResultKind::EffectFailed, Some(format!("its work was not merged: {reason}")));
    }
    let before = if position > 1 { ", after those before it had happened" } else { "" };
    (ResultKind::EffectFailed, Some(format!("effect {position} (`{}`) failed{before}: {reason}", failed.provider)))
}

pub(super) fn settle(draft: &mut Draft, attempt: &Attempt, turn: Turn) -> Step {
    let (kind, summary) = outcome(&turn);
    let recovery_kind = result_to_recovery(kind);
    let has_todo = turn::claim(draft, &attempt.key).is_some();
    if has_todo {
        lease::end_turn(draft, turn.todo);
    }
    draft.change(Change::Turn(attempt.key.clone(), None));
    repair::forget_turn(draft, &attempt.key);
    let has_failed = recovery_kind == RecoveryKind::RepairRequired;
    let repair_hint = has_failed.then(|| recovery::of(&turn, kind, &summary, has_timed_out(&turn, draft.now)));
    let result = turn.result.as_ref().filter(|_| has_todo && !has_failed);
    let added = result.map(|result| offspring::add(draft, turn.todo, result)).filter(|ids| !ids.is_empty());
    let (budget, retry) = match has_failed {
        _ if !has_todo => (TurnBudgetState::Left, RetryState::MayRetry),
        true => (TurnBudgetState::Left, fail(draft, attempt, &turn, kind, summary.clone())),
        false => write_back(draft, &turn, kind, summary.clone()),
    };
    if has_todo {
        recovery::remember(draft, turn.todo, recovery_kind, repair_hint.as_ref());
    }
    let spend = (!has_failed).then(|| quota::spend(draft, &turn.agent, &turn.id));
    if spend.is_none() {
        draft.event(EventKind::SlotReleased, &turn.id);
    }
    draft.event(EventKind::TurnSettled, &turn.id);
    draft.fate = Fate::Settle;

    let route = frontier::decide(draft, Some(&turn.agent), draft.now);
    let next = turn_controller(kind, route.decision, budget, retry);
    let waits = matches!(next.value, Disposition::Wait | Disposition::Repair);
    let settlement = Settlement {
        agent: turn.agent,
        turn: turn.id,
        todo: format!("t{}", turn.todo),
        result_kind: kind,
        recovery_kind,
        effects: TurnEffects::new(spend.is_some(), spend.is_some()),
        external_effects: turn.effects,
        disposition: next.value,
        reason: next.because.map_or(route.reason, str::to_owned),
        summary,
        spend,
        wait_until: route.wait_until.filter(|_| waits),
        repair_delta_contract: attempt.is_repair().then(|| repair::contract(draft)),
        repair_hint,
        validation: turn.validation,
        added,
        usage: run::total(&turn.runs),
        runs: Some(turn.runs).filter(|runs| !runs.is_empty()),
    };
    run::remember(draft, &settlement);
    Step::Settled(Box::new(settlement))
}

/// An agent that works by hand is never stopped, so it has no timeout to reach.
fn has_timed_out(turn: &Turn, now: i64) -> bool {
    !turn.is_by_hand && turn.clock.is_some_and(|(start, timeout)| now - start >= timeout)
}

fn write_back(
    draft: &mut Draft,
    turn: &Turn,
    kind: ResultKind,
    summary: Option<String>,
) -> (TurnBudgetState, RetryState) {
    setback::went_well(draft, turn.todo);
    let before = Todo::clone(&draft.todos[&turn.todo]);
    let (said, turns) = (summary.clone().unwrap_or_else(|| kind.to_string()), before.turns.unwrap_or(0) + 1);
    let todo = Todo { turns: Some(turns), failures: None, last_failure: None, last_progress: summary, ..before };
    let pause = turn.result.as_ref().and_then(|it| it.retry_after_ms).filter(|_| kind == ResultKind::Progressed);
    let todo = Todo { not_before: todo.not_before.max(pause.map(|ms| draft.now + ms)), ..todo };
    match (kind, &turn.result) {
        (ResultKind::Blocked, Some(TurnResult { question: Some(question), .. })) => gate::ask(draft, todo, question),
        (ResultKind::Completed, Some(it)) => drop(todo::finish(draft, todo, it.continuation, it.successor.clone())),
        (ResultKind::Blocked, _) => drop(todo::save(draft, Todo { hold: todo.hold.or(Some(said)), ..todo })),
        (ResultKind::NeedsReplan, _) => return (TurnBudgetState::Left, replan(draft, todo, &said)),
        _ if turns >= draft.goal().turn_budget && stop::obstacle(draft, &todo, draft.now).is_none() => {
            return (TurnBudgetState::Exhausted, replan(draft, todo, &format!("it is not done after {turns} turns")));
        }
        _ => drop(todo::save(draft, todo)),
    }
    (TurnBudgetState::Left, RetryState::MayRetry)
}

fn fail(draft: &mut Draft, attempt: &Attempt, turn: &Turn, kind: ResultKind, summary: Option<String>) -> RetryState {
    let has_timed_out = has_timed_out(turn, draft.now);
    // A rate limit is the fault of neither the todo nor the other agents.
    if let Some(ms) = turn.result.as_ref().and_then(|it| it.retry_after_ms).filter(|_| kind == ResultKind::HostFailed) {
        setback::rest(draft, &turn.agent, ms);
        return RetryState::MayRetry;
    }
    let is_at_fault = match kind {
        ResultKind::HostFailed | ResultKind::HostBroken if !has_timed_out => setback::host_failed(draft, turn.todo),
        // A crash that nobody resumed. It may have come before any work.
        ResultKind::Abandoned if !turn.is_out_of_attempts() && attempt.is_repair() => true,
        ResultKind::Abandoned if !turn.is_out_of_attempts() => return RetryState::MayRetry,
        ResultKind::Cancelled => return RetryState::MayRetry,
        _ => {
            setback::wasted(draft, turn.todo);
            true
        }
    };
    let todo = Todo::clone(&draft.todos[&turn.todo]);
    let failures = todo.failures.map_or(1, |failures| failures + i64::from(is_at_fault));
    let (retry, hold) = match failures - draft.goal().max_retries {
        _ if turn.is_out_of_attempts() => (RetryState::Exhausted, summary.clone()),
        _ if !is_at_fault => (RetryState::MayRetry, None),
        ..=0 => (RetryState::MayRetry, None),
        1 => (RetryState::LastTry, None),
        _ => (RetryState::Exhausted, Some(format!("{failures} turns in a row failed"))),
    };
    let last_failure = summary.or(Some(kind.to_string()));
    todo::save(draft, Todo { failures: Some(failures), last_failure, hold: todo.hold.or(hold), ..todo });
    retry
}

/// A request to replan that itself needs one goes to a person, and so does a todo that new plans have not helped.
fn replan(draft: &mut Draft, todo: Todo, why: &str) -> RetryState {
    let replanned = todo.replanned.unwrap_or(0);
    let hold = match todo.replans {
        Some(_) => Some(why.to_owned()),
        None => (replanned >= MAX_REPLANS).then(|| format!("it is not done after {replanned} new plans")),
    };
    if hold.is_some() {
        todo::save(draft, Todo { hold, turns: None, ..todo });
        return RetryState::Exhausted;
    }
    todo::request_replan(draft, Todo { replanned: Some(replanned + 1), ..todo }, why);
    RetryState::MayRetry
}
