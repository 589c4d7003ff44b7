//! What stops a turn that has begun: an obstacle, which keeps its result for later, and a person who cancels it.

use super::state::State;
use super::stored::Turn;
use super::{Draft, repair, request, settle, todo, turn};
use crate::agent::{CancelTurn, EffectStatus, EffectiveAction, ErrorCode, EventKind, GoalStatus, Obstacle, Refusal};
use crate::agent::{ResultKind, RunDecision, Todo, TodoRole, UnsettledTurn, action_to_decision};
use crate::{Error, Result};

request!(CancelTurn -> UnsettledTurn = cancel);

/// What the todo's work must wait for, if anything.
pub(super) fn obstacle(state: &State, todo: &Todo, now: i64) -> Option<EffectiveAction> {
    if state.goal().status == GoalStatus::Paused {
        return Some(EffectiveAction::StandDown);
    } else if todo.role == TodoRole::User {
        return Some(EffectiveAction::AskUser);
    }
    Some(match todo.as_at(now).obstacle? {
        Obstacle::MissingGate | Obstacle::DroppedTodo | Obstacle::Hold | Obstacle::Refusal | Obstacle::Gate => {
            EffectiveAction::AskUser
        }
        Obstacle::Capability => EffectiveAction::AskCapability,
        Obstacle::Todo => EffectiveAction::AwaitOtherAgent,
        Obstacle::Evidence => EffectiveAction::AwaitEvidence,
        Obstacle::Monitor => EffectiveAction::AwaitMonitor,
        Obstacle::Time => EffectiveAction::AwaitTime,
    })
}

/// Why a turn cannot take its next step. An effect that may have begun is still read back once, and a result that
/// only notes progress or a failure is still written.
pub(super) fn kept(state: &State, turn: &Turn, now: i64) -> Option<RunDecision> {
    let would_act = match turn.current() {
        _ if turn.is_cancelled => false,
        Some(position) => turn.effects[position].status == EffectStatus::Planned || turn.kept_at.is_some(),
        None => matches!(settle::outcome(turn).0, ResultKind::Completed | ResultKind::NeedsReplan),
    };
    let todo = state.todos.get(&turn.todo).filter(|_| would_act)?;
    let action = obstacle(state, todo, now)?;
    let paused = (action == EffectiveAction::StandDown).then(|| "the goal is paused".to_owned());
    let taken = (todo.role == TodoRole::User).then(|| "it is a person's now".to_owned());
    let conditions: Vec<String> = paused.into_iter().chain(taken).chain(todo::conditions(state, todo, now)).collect();
    let reason = format!("The result for {} is kept until it may go on ({}).", todo.id, conditions.join("; "));
    Some(RunDecision {
        wait_until: todo.not_before.filter(|_| action == EffectiveAction::AwaitTime),
        error_code: Some(ErrorCode::ResultKept),
        ..RunDecision::new(action_to_decision(action), action, reason)
    })
}

/// Only marks the turn. It keeps its todo until its attempt has stopped the host, and knows what became of an
/// effect that was under way.
fn cancel(draft: &mut Draft, given: &CancelTurn) -> Result<UnsettledTurn> {
    let fits = |name: &Option<String>, own: &str| name.as_deref().is_none_or(|name| name == own);
    let releases = given.release == Some(true);
    let mut named = draft.turns.iter().filter(|(_, it)| !releases || it.result.is_none()).filter(|(_, it)| {
        fits(&given.agent, &it.agent) && fits(&given.turn, &it.id) && fits(&given.todo, &format!("t{}", it.todo))
    });
    let (key, turn) = match (named.next(), named.count()) {
        (Some((key, turn)), 0) => (key.clone(), Turn { is_cancelled: true, ..Turn::clone(turn) }),
        (None, _) => return Err(Error::refusal(Refusal::TurnMissing, "there is no such unsettled turn")),
        (_, others) => return Err(Error::invalid(format!("{} unsettled turns fit, so name one", others + 1))),
    };
    // Otherwise the next turn would take it up again.
    if !releases && turn::claim(draft, &key).is_some() && draft.todos[&turn.todo].hold.is_none() {
        let todo = Todo { hold: Some("its turn was cancelled".to_owned()), ..Todo::clone(&draft.todos[&turn.todo]) };
        todo::save(draft, todo);
    }
    repair::forget_turn(draft, &key);
    draft.event(EventKind::TurnCancelled, &turn.id);
    turn::save(draft, &key, turn);
    Ok(turn::shown(draft, &key, draft.now))
}
