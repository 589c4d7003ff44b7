//! Takes a host's result into its turn's journal, from the turn's own attempt or on its behalf.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::state::State;
use super::stored::Turn;
use super::turn::{MERGE, claim, is_lapsed, missing_provider, save};
use super::{Draft, Fate, check_amount, check_text, offspring, run, todo};
use crate::agent::{Effect, EffectRequest, EffectStatus, EventKind, FailureCause, HostResultKind, RecoveryKind};
use crate::agent::{TurnResult, ValidationStatus, cause_to_result, result_to_recovery};
use crate::{Error, Result};

/// Every step stores the whole journal again.
const MAX_EFFECTS: usize = 64;

/// A host's result, with what the runtime itself has seen of the work. A host cannot say those parts.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Finished {
    /// The one whose host it came from.
    pub attempt: i64,
    pub result: TurnResult,
    /// What the host said, if `result` says that this did not count.
    pub reported: Option<TurnResult>,
    pub validation: Option<ValidationStatus>,
    /// The payload of the effect that merges its checkout.
    pub merge: Option<Value>,
}

impl TurnResult {
    /// Of the kind that the cause has.
    pub(crate) fn failure(cause: FailureCause, summary: impl Into<String>) -> Self {
        let kind = cause_to_result(cause).try_into().unwrap_or(HostResultKind::HostFailed);
        Self::new(kind).with_cause(cause).with_summary(summary)
    }

    /// Whether it says that work was done, which must then be validated.
    pub(crate) fn claims_progress(&self) -> bool {
        result_to_recovery(self.kind.into()) == RecoveryKind::ValidatedProgress
    }

    fn is_failure(&self) -> bool {
        result_to_recovery(self.kind.into()) == RecoveryKind::RepairRequired
    }
}

pub(crate) fn rejected(why: &Error) -> TurnResult {
    TurnResult::failure(FailureCause::ResultRejected, why.message())
}

/// All that could refuse the writeback is checked here, before any effect.
fn validate(state: &State, providers: &[String], result: &TurnResult) -> Result<()> {
    let effects = result.effects.as_deref().unwrap_or_default();
    if result.kind != HostResultKind::Completed && (result.continuation.is_some() || result.successor.is_some()) {
        return Err(Error::invalid("only a `completed` result has a continuation"));
    }
    if result.is_failure() && !effects.is_empty() {
        return Err(Error::invalid(format!("a `{}` result cannot have effects", result.kind)));
    }
    if effects.len() > MAX_EFFECTS {
        return Err(Error::invalid(format!("a result has at most {MAX_EFFECTS} effects")));
    }
    if let Some(effect) = effects.iter().find(|effect| !providers.contains(&effect.provider)) {
        return Err(missing_provider(&effect.provider));
    }
    if result.successor.as_ref().is_some_and(|it| it.monitor.is_some()) {
        return Err(Error::invalid("a host cannot add a monitor, whose command would run outside its sandbox"));
    }
    result.usage().check()?;
    check_amount("retry_after_ms", result.retry_after_ms.unwrap_or(0), 0)?;
    match &result.question {
        Some(_) if result.kind != HostResultKind::Blocked => {
            return Err(Error::invalid("only a `blocked` result has a question"));
        }
        question => question.iter().try_for_each(|it| check_text("question", it))?,
    }
    offspring::admit(state, result)?;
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
pub(crate) fn rescue(draft: &mut Draft, key: &str, providers: &[String], result: &Finished) -> Result<()> {
    if is_at_work(draft, key) {
        let mut turn = Turn::clone(&draft.turns[key]);
        journal(draft, key, providers, &mut turn, result);
        save(draft, key, turn);
    } else {
        draft.fate = Fate::Discard;
    }
    Ok(())
}

pub(super) fn journal(draft: &mut Draft, key: &str, providers: &[String], turn: &mut Turn, finished: &Finished) {
    let Finished { mut result, reported, validation, merge, .. } = finished.clone();
    (turn.reported, turn.validation) = (reported, validation);
    if let Err(why) = validate(draft, providers, &result) {
        turn.reported = Some(std::mem::replace(&mut result, rejected(&why)));
    }
    run::end(turn, draft.now);
    let merge = merge.filter(|_| !result.is_failure()).map(|payload| EffectRequest::new(MERGE, payload));
    for (position, effect) in (1..).zip(merge.into_iter().chain(result.effects.take().unwrap_or_default())) {
        let key = format!("{key}-{position}");
        turn.effects.push(Effect::new(key, effect.provider, effect.payload, EffectStatus::Planned));
    }
    turn.result = Some(result);
    draft.event(EventKind::ResultJournalled, &turn.id);
}
