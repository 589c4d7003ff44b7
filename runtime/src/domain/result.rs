//! Takes a host's result into its turn's journal, from the turn's own attempt or on its behalf.

use super::state::State;
use super::stored::Turn;
use super::turn::{claim, is_lapsed, missing_provider, save};
use super::{Draft, Fate, todo};
use crate::agent::{Effect, EffectStatus, EventKind, HostResultKind, RecoveryKind, TurnResult, result_to_recovery};
use crate::{Error, Result};

/// Every step stores the whole journal again.
const MAX_EFFECTS: usize = 64;

pub(crate) fn rejected(why: &Error) -> TurnResult {
    TurnResult::new(HostResultKind::ValidationFailed).with_summary(why.message())
}

/// All that could refuse the writeback is checked here, before any effect.
fn validate(state: &State, providers: &[String], result: &TurnResult) -> Result<()> {
    let effects = result.effects.as_deref().unwrap_or_default();
    if result.kind != HostResultKind::Completed && (result.continuation.is_some() || result.successor.is_some()) {
        return Err(Error::invalid("only a `completed` result has a continuation"));
    }
    if result_to_recovery(result.kind.into()) == RecoveryKind::RepairRequired && !effects.is_empty() {
        return Err(Error::invalid(format!("a `{}` result cannot have effects", result.kind)));
    }
    if effects.len() > MAX_EFFECTS {
        return Err(Error::invalid(format!("a result has at most {MAX_EFFECTS} effects")));
    }
    if let Some(effect) = effects.iter().find(|effect| !providers.contains(&effect.provider)) {
        return Err(missing_provider(&effect.provider));
    }
    todo::admit_continuation(state, result.continuation, &result.successor)
}

fn is_at_work(state: &State, key: &str) -> bool {
    state.turns.get(key).is_some_and(|turn| turn.result.is_none() && !turn.is_cancelled) && claim(state, key).is_some()
}

/// The key and the lock's token of each turn that has no result, and is `own` or will have lapsed by `time`.
pub(crate) fn at_risk(state: &State, own: &str, time: i64) -> Vec<(String, String)> {
    let turns =
        state.turns.iter().filter(|(key, _)| is_at_work(state, key) && (*key == own || is_lapsed(state, key, time)));
    turns.filter_map(|(key, turn)| Some((key.clone(), turn.lock.clone()?))).collect()
}

/// Journals a result for its attempt. That authorises nothing, and makes the todo free to nobody else.
pub(crate) fn rescue(draft: &mut Draft, key: &str, providers: &[String], result: &TurnResult) -> Result<()> {
    if is_at_work(draft, key) {
        let mut turn = Turn::clone(&draft.turns[key]);
        journal(draft, key, providers, &mut turn, result);
        save(draft, key, turn);
    } else {
        draft.fate = Fate::Discard;
    }
    Ok(())
}

pub(super) fn journal(draft: &mut Draft, key: &str, providers: &[String], turn: &mut Turn, result: &TurnResult) {
    let mut result = validate(draft, providers, result).map_or_else(|why| rejected(&why), |()| result.clone());
    for (position, effect) in (1..).zip(result.effects.take().unwrap_or_default()) {
        let key = format!("{key}-{position}");
        turn.effects.push(Effect::new(key, effect.provider, effect.payload, EffectStatus::Planned));
    }
    turn.result = Some(result);
    draft.event(EventKind::ResultJournalled, &turn.id);
}
