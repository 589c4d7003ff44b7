//! The ledger of spends. Usage is counted from it, and is never a sum that could drift.

use super::state::State;
use super::stored::Change;
use super::{Draft, number, request};
use crate::agent::{EventKind, Quota, QuotaState, Refusal, Spend, VoidSpend};
use crate::{Error, Result};

request!(VoidSpend -> Quota = void);

/// How many aged-out spends leave the state with each new one.
const PRUNED_PER_SPEND: usize = 16;

/// The first key in the window, and the first past it. A spend that is a whole window in the future
/// comes from a clock that has since jumped back.
fn window(state: &State, now: i64) -> [(i64, i64); 2] {
    [(now - state.goal().window_ms + 1, 0), (now + state.goal().window_ms, 0)]
}

pub(crate) fn in_window(state: &State, now: i64) -> impl Iterator<Item = &Spend> {
    let [start, end] = window(state, now);
    state.spends.range(start..end).map(|(_, spend)| spend)
}

pub(crate) fn quota(state: &State, now: i64) -> Quota {
    let [start, end] = window(state, now);
    let spent = state.spends.len() - state.spends.range(..start).chain(state.spends.range(end..)).count();
    Quota { slots: state.goal().slots, ..Quota::new(state.goal().window_ms, spent as i64, state.turns.len() as i64) }
}

pub(super) fn standing(state: &State, now: i64) -> QuotaState {
    match quota(state, now) {
        Quota { slots: Some(slots), spent, .. } if spent >= slots => QuotaState::Spent,
        Quota { slots: Some(slots), spent, reserved, .. } if spent + reserved >= slots => QuotaState::Reserved,
        _ => QuotaState::Available,
    }
}

/// When enough spends will have aged out to free a slot.
pub(super) fn next_slot(state: &State, now: i64) -> Option<i64> {
    let Quota { slots, spent, window_ms, .. } = quota(state, now);
    Some(in_window(state, now).nth(usize::try_from(spent - slots?).ok()?)?.at + window_ms)
}

pub(super) fn spend(draft: &mut Draft, agent: &str, turn: &str) -> String {
    let aged = draft.spends.range(..window(draft, draft.now)[0]).take(PRUNED_PER_SPEND);
    for key in aged.map(|(key, _)| *key).collect::<Vec<_>>() {
        draft.change(Change::Spend(key, None));
    }
    let own = draft.next(|it| &mut it.spend);
    let id = format!("s{own}");
    draft.change(Change::Spend((draft.now, own), Some(Spend::new(&id, draft.now, agent, turn))));
    draft.event(EventKind::SlotSpent, &id);
    id
}

/// A spend that has aged out or been voided is no longer counted, so voiding it changes nothing.
fn void(draft: &mut Draft, given: &VoidSpend) -> Result<Quota> {
    let own = number(&given.spend, 's');
    if !(1..=draft.counters.spend).contains(&own) {
        return Err(Error::refusal(Refusal::SpendMissing, format!("there is no spend {:?}", given.spend)));
    }
    if let Some(key) = draft.spends.keys().rfind(|key| key.1 == own) {
        draft.change(Change::Spend(*key, None));
        draft.event(EventKind::SpendVoided, &given.spend);
    }
    Ok(quota(draft, draft.now))
}
