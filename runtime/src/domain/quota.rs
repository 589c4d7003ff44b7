//! The ledger of spends. Usage is counted from it, and is never a sum that could drift.

use super::state::State;
use super::stored::Change;
use super::{Draft, lease, number, request, run, setback};
use crate::agent::{EventKind, Quota, QuotaState, Refusal, Spend, VoidSpend};
use crate::{Error, Result};

request!(VoidSpend -> Quota = void);

/// How many aged-out spends leave the state with each new one.
const PRUNED_PER_SPEND: usize = 16;

/// The first key in the window, and the first past it. A spend that is a whole window in the future
/// comes from a clock that has since jumped back.
pub(super) fn window(state: &State, now: i64) -> [(i64, i64); 2] {
    [(now - state.goal().window_ms + 1, 0), (now + state.goal().window_ms, 0)]
}

pub(crate) fn in_window(state: &State, now: i64) -> impl Iterator<Item = &Spend> {
    let [start, end] = window(state, now);
    state.spends.range(start..end).map(|(_, spend)| spend)
}

pub(crate) fn quota(state: &State, now: i64) -> Quota {
    let [start, end] = window(state, now);
    let spent = state.spends.len() - state.spends.range(..start).chain(state.spends.range(end..)).count();
    // A kept result may wait on a todo that needs its slot, so its reservation ages out as a spend would.
    let turns = state.turns.values().filter(|turn| turn.kept_at.is_none_or(|at| at >= start.0)).count();
    let leases = state.claims.keys().filter(|todo| lease::reserves_slot(state, **todo, now)).count();
    let (failures, max_failures) = Some(setback::allowance(state, now)).filter(|(used, _)| *used > 0).unzip();
    let plain = Quota::new(state.goal().window_ms, spent as i64, (turns + leases) as i64);
    let (cost_usd, max_cost_usd) = (run::cost(state), state.goal().max_cost_usd);
    Quota { slots: state.goal().slots, failures, max_failures, cost_usd, max_cost_usd, ..plain }
}

pub(super) fn standing(state: &State, now: i64) -> QuotaState {
    let at_work = || state.turns.values().filter(|turn| turn.result.is_none()).count() as i64;
    match quota(state, now) {
        _ if run::has_reached_ceiling(state) => QuotaState::CostReached,
        Quota { slots: Some(slots), spent, .. } if spent >= slots => QuotaState::Spent,
        Quota { failures: Some(used), max_failures: Some(most), .. } if used >= most => QuotaState::AllowanceSpent,
        Quota { slots: Some(slots), spent, reserved, .. } if spent + reserved >= slots => QuotaState::Reserved,
        Quota { failures: Some(used), max_failures: Some(most), .. } if used + at_work() >= most => {
            QuotaState::Reserved
        }
        _ if setback::backoff(state, now).is_some() => QuotaState::BackingOff,
        _ => QuotaState::Available,
    }
}

/// Refuses work on `todo` unless a slot is free, or is reserved by its own lease.
pub(super) fn admit(state: &State, todo: i64, now: i64) -> Result<()> {
    let Quota { slots, spent, reserved, .. } = quota(state, now);
    let reserved = reserved - i64::from(lease::reserves_slot(state, todo, now));
    match slots.filter(|slots| spent + reserved >= *slots) {
        Some(slots) => {
            let message = format!("no slot is free: {spent} spent and {reserved} reserved, of {slots}");
            Err(Error::refusal(Refusal::QuotaSpent, message))
        }
        None => Ok(()),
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
