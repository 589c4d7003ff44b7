//! Turns whose agent works between two calls, so that no process of ours holds a lock or renews the lease.

use super::state::State;
use super::stored::{Claim, Step, Turn};
use super::turn::{self, Attempt, Mode};
use super::{Draft, Fate, envelope, lease};
use crate::agent::Refusal;
use crate::{Error, Result};

/// The turn with its lease, if its agent may still finish it. The lease may have run out, if nobody has taken the todo.
fn at_work(state: &State, key: &str) -> Option<(Turn, Claim)> {
    let turn = state.turns.get(key).filter(|it| it.is_by_hand && it.result.is_none() && !it.is_cancelled)?;
    Some((Turn::clone(turn), turn::claim(state, key)?.clone()))
}

/// Where a turn that is still at work was begun.
pub(crate) fn folder(state: &State, key: &str) -> Option<String> {
    at_work(state, key)?.0.folder
}

fn work(draft: &Draft, attempt: &Attempt, turn: &Turn, claim: Claim) -> Step {
    let timeout_ms = attempt.timeout_ms.unwrap_or(draft.goal().timeout());
    Step::Work(claim.into(), Box::new(envelope::of(draft, attempt, turn, draft.now)), timeout_ms)
}

/// To begin again a turn whose lease is live only extends that lease, and moves the turn to this folder.
pub(crate) fn begin(draft: &mut Draft, attempt: &Attempt) -> Result<Step> {
    match at_work(draft, &attempt.key).filter(|(_, claim)| claim.is_live(draft.now)) {
        Some((turn, claim)) => {
            let lease_ms = if let Mode::Begin(lease_ms) = attempt.mode { lease_ms } else { claim.lease_ms };
            let claim = lease::extend(draft, turn.todo, Claim { lease_ms, ..claim });
            if turn.folder != attempt.folder {
                turn::save(draft, &attempt.key, Turn { folder: attempt.folder.clone(), ..turn.clone() });
            }
            Ok(work(draft, attempt, &turn, claim))
        }
        None => turn::begin(draft, attempt),
    }
}

/// Says whether the turn is still at work, and within its timeout.
pub(crate) fn renew(draft: &mut Draft, key: &str) -> Result<bool> {
    let is_in_time = |turn: &Turn| turn.clock.is_some_and(|(start, timeout)| draft.now - start < timeout);
    match at_work(draft, key).filter(|(turn, claim)| is_in_time(turn) && !claim.key.is_empty()) {
        Some((turn, claim)) => drop(lease::extend(draft, turn.todo, claim)),
        None => draft.fate = Fate::Discard,
    }
    Ok(draft.fate != Fate::Discard)
}

/// Hands the turn to the attempt that validates and settles it. The new key fences out any other that does the same.
pub(crate) fn finish(draft: &mut Draft, attempt: &Attempt) -> Result<Step> {
    if let Some((turn, claim)) = at_work(draft, &attempt.key) {
        let lease_ms = claim.lease_ms.max(draft.goal().lease_ms);
        let claim = lease::grant(draft, turn.todo, &turn.agent, lease_ms, Some(&attempt.key));
        turn::save(draft, &attempt.key, Turn { lock: attempt.lock.clone(), ..turn.clone() });
        return Ok(work(draft, attempt, &turn, claim));
    }
    let (turn, agent) = (attempt.turn, attempt.agent);
    match draft.turns.get(&attempt.key) {
        Some(it) if it.is_by_hand => turn::begin(draft, attempt),
        Some(_) => Err(Error::refusal(Refusal::TurnInProgress, format!("the turn `{turn}` has a host of its own"))),
        None => Err(Error::refusal(Refusal::TurnMissing, format!("`{agent}` has begun no turn `{turn}`"))),
    }
}
