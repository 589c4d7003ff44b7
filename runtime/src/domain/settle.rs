//! The end of a turn: writeback, spend, completion, release and closeout, in one commit.
//!
//! Nothing here can refuse, since the turn's effects have already happened.

use super::stored::{Change, Step, Turn};
use super::turn::{self, Attempt};
use super::{Draft, Fate, frontier, lease, quota, repair, todo};
use crate::agent::{Disposition, EffectStatus, EventKind, RecoveryKind, ResultKind, RetryState, Settlement, Todo};
use crate::agent::{TurnBudgetState, TurnEffects, result_to_recovery, turn_controller};

const FIRST_BACKOFF_MS: i64 = 1000;
const LONGEST_BACKOFF_MS: i64 = 60_000;

fn outcome(turn: &Turn) -> (ResultKind, Option<String>) {
    let Some(result) = &turn.result else { return (ResultKind::Abandoned, None) };
    let Some((position, failed)) = (1..).zip(&turn.effects).find(|(_, effect)| effect.status == EffectStatus::Failed)
    else {
        return (result.kind.into(), result.summary.clone());
    };
    let reason = failed.output.as_ref().and_then(|output| output.as_str()).unwrap_or("a person gave it up");
    let before = if position > 1 { ", after those before it had happened" } else { "" };
    (ResultKind::EffectFailed, Some(format!("effect {position} (`{}`) failed{before}: {reason}", failed.provider)))
}

pub(super) fn settle(draft: &mut Draft, attempt: &Attempt, turn: Turn) -> Step {
    let (kind, summary) = outcome(&turn);
    let recovery_kind = result_to_recovery(kind);
    if turn::claim(draft, &attempt.key).is_some() {
        lease::end_turn(draft, turn.todo);
    }
    draft.change(Change::Turn(attempt.key.clone(), None));
    repair::forget_turn(draft, &attempt.key);
    let (budget, retry) = write_back(draft, &turn, kind, summary.clone());
    let spend = (recovery_kind != RecoveryKind::RepairRequired).then(|| quota::spend(draft, &turn.agent, &turn.id));
    if spend.is_none() {
        draft.event(EventKind::SlotReleased, &turn.id);
    }
    draft.event(EventKind::TurnSettled, &turn.id);
    draft.fate = Fate::Settle;

    let route = frontier::decide(draft, Some(&turn.agent), draft.now);
    let next = turn_controller(kind, route.decision, budget, retry);
    let failures = draft.todos.get(&turn.todo).and_then(|todo| todo.failures).unwrap_or(1);
    let backoff = LONGEST_BACKOFF_MS.min(FIRST_BACKOFF_MS << (failures - 1).min(20));
    let wait_until = if kind == ResultKind::HostFailed { Some(draft.now + backoff) } else { route.wait_until };
    Step::Settled(Box::new(Settlement {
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
        wait_until: wait_until.filter(|_| next.value == Disposition::Wait),
        repair_delta_contract: attempt.is_repair.then(|| repair::contract(draft)),
    }))
}

fn write_back(
    draft: &mut Draft,
    turn: &Turn,
    kind: ResultKind,
    summary: Option<String>,
) -> (TurnBudgetState, RetryState) {
    let plain = (TurnBudgetState::Left, RetryState::MayRetry);
    let Some(result) = &turn.result else { return plain };
    let before = Todo::clone(&draft.todos[&turn.todo]);
    let said = summary.clone().unwrap_or_else(|| kind.to_string());
    if result_to_recovery(kind) == RecoveryKind::RepairRequired {
        return (TurnBudgetState::Left, fail(draft, before, said));
    }
    let turns = before.turns.unwrap_or(0) + 1;
    let todo = Todo { turns: Some(turns), failures: None, last_failure: None, last_progress: summary, ..before };
    match kind {
        ResultKind::Completed => drop(todo::finish(draft, todo, result.continuation, result.successor.clone())),
        ResultKind::Blocked => drop(todo::save(draft, Todo { hold: Some(said), ..todo })),
        ResultKind::NeedsReplan => return (TurnBudgetState::Left, replan(draft, todo, &said)),
        _ if turns >= draft.goal().turn_budget => {
            return (TurnBudgetState::Exhausted, replan(draft, todo, &format!("it is not done after {turns} turns")));
        }
        _ => drop(todo::save(draft, todo)),
    }
    plain
}

fn fail(draft: &mut Draft, todo: Todo, why: String) -> RetryState {
    let failures = todo.failures.unwrap_or(0) + 1;
    let retry = match failures - draft.goal().max_retries {
        ..=0 => RetryState::MayRetry,
        1 => RetryState::LastTry,
        _ => RetryState::Exhausted,
    };
    let hold =
        todo.hold.clone().or((retry == RetryState::Exhausted).then(|| format!("{failures} turns in a row failed")));
    todo::save(draft, Todo { failures: Some(failures), last_failure: Some(why), hold, ..todo });
    retry
}

/// A request to replan that itself needs one goes to a person.
fn replan(draft: &mut Draft, todo: Todo, why: &str) -> RetryState {
    if todo.replans.is_some() {
        todo::save(draft, Todo { hold: Some(why.to_owned()), turns: None, ..todo });
        return RetryState::Exhausted;
    }
    todo::request_replan(draft, todo, why);
    RetryState::MayRetry
}
