//! Why a turn needs repair, and what its todo remembers for the next one.

use super::Draft;
use super::state::State;
use super::stored::{Change, Past, Turn};
use crate::agent::{FailureCause, RecoveryHint, RecoveryKind, ResultKind};

/// How many causes a todo remembers, so that an outage does not hide what the validator said before it.
const MAX_HINTS: usize = 3;

/// A person reads it in the command's output, and an agent in its prompt.
pub(crate) fn hint(cause: FailureCause) -> RecoveryHint {
    let advice = match cause {
        FailureCause::HostError => "The host ended with an error. Its output says why.",
        FailureCause::HostUnusable => "Mend the host's command or its setup, and start it again.",
        FailureCause::Unauthorized => "Log the agent in, or mend its key or its billing, and start it again.",
        FailureCause::RateLimited => "It is tried again once the limit has passed.",
        FailureCause::TimedOut => "Take a smaller step and report `progressed`, or raise the timeout.",
        FailureCause::NoResult => {
            "End the turn with a report. If the work cannot be done, report `blocked` and say why."
        }
        FailureCause::ResultRejected => "Mend what was wrong with the result, and report again.",
        FailureCause::ToolsDenied => {
            "Finish without the denied tools, or report `blocked`. A person can allow them in the agent's command."
        }
        FailureCause::ValidatorFailed => "Make the validator pass, and report again.",
        FailureCause::MergeConflict => {
            "Edit the files that are named, so that both changes hold and no marker is left, and report again."
        }
        FailureCause::EffectRefused => "Mend what the provider refused, and ask for the effect again.",
        FailureCause::Interrupted => "Some of the work may be done already, so look before you start.",
        FailureCause::Cancelled => "The turn was stopped on purpose, and its result does not count.",
    };
    RecoveryHint::new(cause, advice)
}

/// For a turn that has failed. It has the cause that its host or provider named, or else the usual one of its kind.
pub(super) fn of(turn: &Turn, kind: ResultKind, summary: &Option<String>, has_timed_out: bool) -> RecoveryHint {
    let result = turn.result.as_ref();
    let named = result.and_then(|it| it.cause);
    let cause = match kind {
        ResultKind::Cancelled => FailureCause::Cancelled,
        ResultKind::Abandoned => FailureCause::Interrupted,
        ResultKind::EffectFailed => turn.cause.unwrap_or(FailureCause::EffectRefused),
        ResultKind::HostBroken => named.unwrap_or(FailureCause::HostUnusable),
        ResultKind::HostFailed if has_timed_out => named.unwrap_or(FailureCause::TimedOut),
        ResultKind::HostFailed if result.is_some_and(|it| it.retry_after_ms.is_some()) => {
            named.unwrap_or(FailureCause::RateLimited)
        }
        ResultKind::HostFailed => named.unwrap_or(FailureCause::HostError),
        _ => named.unwrap_or(FailureCause::ResultRejected),
    };
    let reported = if kind == ResultKind::EffectFailed { turn.result.clone() } else { turn.reported.clone() };
    RecoveryHint { detail: summary.clone(), reported, ..hint(cause) }
}

/// Changes nothing unless the todo is live.
pub(super) fn amend(draft: &mut Draft, todo: i64, edit: impl FnOnce(&mut Past)) {
    let before = draft.pasts.get(&todo).cloned().unwrap_or_default();
    let mut past = before.clone();
    edit(&mut past);
    if past != before && draft.todos.contains_key(&todo) {
        draft.change(Change::Past(todo, Some(past)));
    }
}

pub(super) fn forget(draft: &mut Draft, todo: i64) {
    if draft.pasts.contains_key(&todo) {
        draft.change(Change::Past(todo, None));
    }
}

/// The latest hint goes first.
pub(super) fn remember(draft: &mut Draft, todo: i64, kind: RecoveryKind, hint: Option<&RecoveryHint>) {
    amend(draft, todo, |past| {
        past.recovery_kind = Some(kind);
        past.hints.retain(|old| hint.is_some_and(|new| new.cause != old.cause));
        past.hints.splice(..0, hint.cloned());
        past.hints.truncate(MAX_HINTS);
    });
}

/// Each live todo whose last turn failed, with why.
pub(crate) fn failing(state: &State) -> Vec<(String, RecoveryHint)> {
    state.pasts.iter().filter_map(|(todo, past)| Some((format!("t{todo}"), past.hints.first()?.clone()))).collect()
}
