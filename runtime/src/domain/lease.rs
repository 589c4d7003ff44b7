//! Who holds a todo. Safety rests on keys, which are compared inside each commit. Time only says when
//! another may step in.

use super::state::State;
use super::stored::{Change, Claim, Epoch};
use super::{Draft, all, check_agent, check_amount, number, quota, request, todo};
use crate::agent::{AcquireLease, EventKind, HandoffMode, Holder, Lease, Refusal, ReleaseLease, RenewLease};
use crate::agent::{GoalStatus, Todo, TodoRole, TransferLease};
use crate::digest::derived_id;
use crate::{Error, Result};

request!(AcquireLease -> Lease = acquire, reviewed by review);
request!(RenewLease -> Lease = renew, reviewed by review);
request!(TransferLease -> Lease = transfer, reviewed by review);
request!(ReleaseLease -> Lease = release);

impl Claim {
    /// An end that is too far off was set by a clock that has since jumped back, and may never come.
    pub fn is_live(&self, now: i64) -> bool {
        !self.key.is_empty() && self.expires_at.is_none_or(|end| now < end && end - now <= 2 * self.lease_ms)
    }

    fn lease(&self, todo: &str, held: bool) -> Lease {
        Lease { expires_at: self.expires_at, ..Lease::new(todo, &self.owner, &self.key, self.epoch.0, held) }
    }
}

/// Why a todo is not free.
pub(super) enum Bar<'s> {
    Held(&'s Claim),
    /// A soft claim by this name, with no turn at work.
    Claimed(&'s str),
    /// Its lease has run out, but its turn has a result.
    Unsettled,
}

fn is_soft(state: &State) -> bool {
    state.goal().handoff_mode == HandoffMode::SoftClaim
}

fn is_journalled(state: &State, claim: &Claim) -> bool {
    claim.turn.as_ref().and_then(|key| state.turns.get(key)).is_some_and(|turn| turn.result.is_some())
}

pub(super) fn bar(state: &State, todo: i64, now: i64) -> Option<Bar<'_>> {
    match state.claims.get(&todo)? {
        claim if claim.is_live(now) && claim.expires_at.is_some() => Some(Bar::Held(claim)),
        claim if is_journalled(state, claim) => Some(Bar::Unsettled),
        claim => (is_soft(state) && !claim.key.is_empty()).then_some(Bar::Claimed(&claim.owner)),
    }
}

/// Whether an agent holds the todo by hand, for a time. A soft claim may stand for weeks, and reserves nothing.
pub(super) fn reserves_slot(state: &State, todo: i64, now: i64) -> bool {
    matches!(bar(state, todo, now), Some(Bar::Held(claim)) if claim.turn.is_none())
        && state.todos.get(&todo).is_some_and(|todo| todo.role == TodoRole::Agent)
}

/// What would stop a turn also stops work under a lease. A person's todo needs no slot, and no pause stops it.
pub(super) fn admit_work(draft: &Draft, todo: &Todo) -> Result<()> {
    let todo = todo.as_at(draft.now);
    if todo.obstacle.is_some() {
        let conditions = todo::conditions(draft, &todo, draft.now).join(", and ");
        return Err(Error::refusal(Refusal::TodoNotOpen, format!("{} is {}: {conditions}", todo.id, todo.status)));
    }
    let paused = || Err(Error::refusal(Refusal::GoalPaused, "the goal is paused"));
    let goal = if draft.goal().status == GoalStatus::Paused { paused() } else { Ok(()) };
    if todo.role == TodoRole::User { Ok(()) } else { all([goal, quota::admit(draft, todo.number(), draft.now)]) }
}

pub(crate) fn holders(state: &State, now: i64) -> Vec<Holder> {
    let holder = |(todo, claim): (&i64, &Claim)| {
        let expires_at = match bar(state, *todo, now)? {
            Bar::Held(claim) => claim.expires_at,
            Bar::Claimed(_) => None,
            Bar::Unsettled => return None,
        };
        Some(Holder { expires_at, ..Holder::new(format!("t{todo}"), &claim.owner, claim.epoch.0) })
    };
    state.claims.iter().filter_map(holder).collect()
}

fn unsettled(todo: &Todo) -> Error {
    Error::refusal(Refusal::TurnUnsettled, format!("a turn on {} has a result, and must settle first", todo.id))
}

fn refuse_barred(draft: &Draft, todo: &Todo) -> Result<()> {
    let held = |owner: &str| Err(Error::refusal(Refusal::LeaseHeld, format!("`{owner}` holds {}", todo.id)));
    match bar(draft, todo.number(), draft.now) {
        Some(Bar::Held(claim)) => held(&claim.owner),
        Some(Bar::Claimed(owner)) => held(owner),
        Some(Bar::Unsettled) => Err(unsettled(todo)),
        None => Ok(()),
    }
}

pub(super) fn lost(todo: i64) -> Error {
    Error::refusal(Refusal::LeaseLost, format!("that lease on t{todo} has expired or been replaced"))
}

/// The live lease that `key` belongs to. A turn's key is not for use by hand.
pub(super) fn fence(draft: &Draft, todo: &Todo, key: &str) -> Result<Claim> {
    let claim =
        draft.claims.get(&todo.number()).filter(|it| it.key == key && it.is_live(draft.now) && it.turn.is_none());
    claim.cloned().ok_or_else(|| lost(todo.number()))
}

/// Gives the lease that it is closed under, if any.
pub(super) fn admit_closing(draft: &Draft, todo: &Todo, key: Option<&str>) -> Result<Option<Claim>> {
    key.map_or_else(|| refuse_barred(draft, todo).map(|()| None), |key| fence(draft, todo, key).map(Some))
}

/// Starts a new epoch. A turn's lease expires in either mode, since it guards effects.
pub(super) fn grant(draft: &mut Draft, todo: i64, owner: &str, lease_ms: i64, turn: Option<&str>) -> Claim {
    let epoch = draft.next(|it| &mut it.epoch);
    let claim = Claim {
        owner: owner.to_owned(),
        key: derived_id(&[&draft.store.0, &draft.charter().origin, &epoch.to_string()]),
        epoch: Epoch(epoch),
        lease_ms,
        expires_at: (turn.is_some() || !is_soft(draft)).then_some(draft.now + lease_ms),
        turn: turn.map(str::to_owned),
    };
    draft.change(Change::Claim(todo, Some(claim.clone())));
    draft.event(EventKind::LeaseGranted, &format!("t{todo}"));
    claim
}

pub(super) fn extend(draft: &mut Draft, todo: i64, mut claim: Claim) -> Claim {
    claim.expires_at = claim.expires_at.map(|_| draft.now + claim.lease_ms);
    draft.change(Change::Claim(todo, Some(claim.clone())));
    draft.event(EventKind::LeaseRenewed, &format!("t{todo}"));
    claim
}

fn replace(draft: &mut Draft, todo: i64, rest: Option<Claim>) {
    if draft.claims.contains_key(&todo) {
        draft.change(Change::Claim(todo, rest));
        draft.event(EventKind::LeaseReleased, &format!("t{todo}"));
    }
}

pub(super) fn end(draft: &mut Draft, todo: i64) {
    replace(draft, todo, None);
}

/// Makes the key useless, but keeps the todo tied to its turn.
pub(super) fn revoke(draft: &mut Draft, todo: i64) {
    let tied = draft.claims.get(&todo).filter(|claim| claim.turn.is_some());
    replace(draft, todo, tied.map(|claim| Claim { key: String::new(), ..claim.clone() }));
}

/// Frees a todo from its turn. A soft claim stays with the agent.
pub(super) fn end_turn(draft: &mut Draft, todo: i64) {
    let kept = draft.claims.get(&todo).filter(|claim| is_soft(draft) && !claim.key.is_empty());
    replace(draft, todo, kept.map(|claim| Claim { expires_at: None, turn: None, ..claim.clone() }));
}

fn acquire(draft: &mut Draft, given: &AcquireLease) -> Result<Lease> {
    let todo = todo::find(draft, &given.todo)?.as_at(draft.now);
    let lease_ms = given.lease_ms.unwrap_or(draft.goal().lease_ms);
    all([check_agent(&given.agent), check_amount("lease_ms", lease_ms, 1)])?;
    let takes_over = given.take_over == Some(true);
    if takes_over && !is_soft(draft) {
        return Err(Error::invalid("only a soft claim can be taken over"));
    }
    match bar(draft, todo.number(), draft.now) {
        Some(Bar::Held(claim)) if takes_over && is_journalled(draft, claim) => return Err(unsettled(&todo)),
        Some(Bar::Held(_)) if takes_over => {}
        Some(Bar::Claimed(owner)) if takes_over || owner == given.agent => {}
        _ => refuse_barred(draft, &todo)?,
    }
    admit_work(draft, &todo)?;
    Ok(grant(draft, todo.number(), &given.agent, lease_ms, None).lease(&todo.id, true))
}

fn held(draft: &Draft, id: &str, key: &str) -> Result<(i64, Claim)> {
    let todo = todo::find(draft, id)?;
    Ok((todo.number(), fence(draft, todo, key)?))
}

fn renew(draft: &mut Draft, given: &RenewLease) -> Result<Lease> {
    let (todo, claim) = held(draft, &given.todo, &given.key)?;
    let lease_ms = given.lease_ms.unwrap_or(claim.lease_ms);
    check_amount("lease_ms", lease_ms, 1)?;
    Ok(extend(draft, todo, Claim { lease_ms, ..claim }).lease(&given.todo, true))
}

fn transfer(draft: &mut Draft, given: &TransferLease) -> Result<Lease> {
    let (todo, claim) = held(draft, &given.todo, &given.key)?;
    check_agent(&given.to)?;
    Ok(grant(draft, todo, &given.to, claim.lease_ms, None).lease(&given.todo, true))
}

fn release(draft: &mut Draft, given: &ReleaseLease) -> Result<Lease> {
    let (todo, claim) = held(draft, &given.todo, &given.key)?;
    end(draft, todo);
    Ok(claim.lease(&given.todo, false))
}

fn review(lease: &mut Lease, state: &State, now: i64) {
    lease.held = state.claims.get(&number(&lease.todo, 't')).is_some_and(|it| it.key == lease.key && it.is_live(now));
}
