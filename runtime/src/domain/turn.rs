//! The turn journal. Each commit records what has happened and authorises the one step that is next.

use serde_json::Value;

use super::lease;
use super::result::{Finished, journal};
use super::settle::settle;
use super::state::State;
use super::stored::{Change, Claim, Permit, Step, Turn};
use super::{Draft, Fate, envelope, frontier, request, run, stop, todo};
use crate::agent::{Effect, EffectResolution, EffectStatus, EventKind, FrontierState, GoalStatus};
use crate::agent::{FailureCause, HostRun, Refusal, ResolveEffect, Todo, TodoRole, UnsettledTurn, ValidationStatus};
use crate::digest::derived_id;
use crate::{Error, Result};

request!(ResolveEffect -> Effect = resolve);

/// How often one turn's host is started. A host that crashes its runtime would otherwise run for ever.
const MAX_ATTEMPTS: i64 = 12;

/// The provider that merges a turn's checkout. Every runtime has it, and no host may ask for it.
pub(crate) const MERGE: &str = "vocable/merge";

impl Effect {
    /// Whether it is the runtime's own, which merges its turn's checkout.
    pub fn is_merge(&self) -> bool {
        self.provider == MERGE
    }
}

/// One try at a turn.
pub(crate) struct Attempt<'a> {
    pub key: String,
    pub agent: &'a str,
    pub turn: &'a str,
    pub lock: Option<String>,
    pub providers: Vec<String>,
    /// In place of the goal's.
    pub timeout_ms: Option<i64>,
    pub mode: Mode,
    /// Where a turn by hand is begun.
    pub folder: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    /// The attempt runs the host.
    Host,
    /// It runs no host, and leaves a turn alone while its lease is live.
    Repair,
    /// It hands the todo to an agent, under a lease of this length, and ends.
    Begin(i64),
    /// It takes that agent's result.
    Finish,
}

impl Attempt<'_> {
    pub fn is_repair(&self) -> bool {
        self.mode == Mode::Repair
    }
}

/// What came of a step.
pub(crate) enum Report {
    Worked(Box<Finished>),
    Committed(Value),
    Refused(String, FailureCause),
    /// The effect has not happened, and running it is safe.
    Absent,
    /// The same, and a person must act before it can happen.
    Stuck(String),
    Unknown,
}

impl Turn {
    /// The position of the effect that is next. None comes after one that failed.
    pub(super) fn current(&self) -> Option<usize> {
        let position = self.effects.iter().position(|effect| effect.status != EffectStatus::Committed);
        position.filter(|it| self.effects[*it].status != EffectStatus::Failed)
    }

    /// Whether the effect that is next may have begun.
    fn is_in_doubt(&self) -> bool {
        self.current().is_some_and(|position| self.effects[position].status != EffectStatus::Planned)
    }

    pub(super) fn is_out_of_attempts(&self) -> bool {
        self.result.is_none() && self.attempt >= MAX_ATTEMPTS
    }

    pub fn is_stopped(&self) -> bool {
        self.effects.iter().any(|effect| effect.status == EffectStatus::Unknown)
    }
}

impl From<Claim> for Permit {
    fn from(Claim { key, epoch, lease_ms, .. }: Claim) -> Self {
        Self { key, epoch, lease_ms }
    }
}

/// Follows from nothing that the turn changes.
pub(crate) fn key(state: &State, agent: &str, turn: &str) -> String {
    derived_id(&[&state.charter().origin, agent, turn])
}

/// The lease of a turn that is in the state, unless its todo has gone to another.
pub(super) fn claim<'s>(state: &'s State, key: &str) -> Option<&'s Claim> {
    state.claims.get(&state.turns.get(key)?.todo).filter(|claim| claim.turn.as_deref() == Some(key))
}

/// The turn that has this todo.
pub(super) fn on(state: &State, todo: i64) -> Option<&Turn> {
    state.turns.get(state.claims.get(&todo)?.turn.as_ref()?).map(|turn| &**turn)
}

pub(super) fn is_lapsed(state: &State, key: &str, now: i64) -> bool {
    !claim(state, key).is_some_and(|claim| claim.is_live(now))
}

pub(super) fn shown(state: &State, key: &str, now: i64) -> UnsettledTurn {
    let (it, lapsed) = (&state.turns[key], is_lapsed(state, key, now));
    UnsettledTurn {
        started_at: it.clock.map(|(start, _)| start),
        kept: stop::kept(state, it, now).map(|_| true),
        cancelled: it.is_cancelled.then_some(true),
        ..UnsettledTurn::new(&it.agent, &it.id, format!("t{}", it.todo), it.attempt, lapsed, it.effects.clone())
    }
}

pub(crate) fn unsettled(state: &State, now: i64) -> Vec<UnsettledTurn> {
    state.turns.keys().map(|key| shown(state, key, now)).collect()
}

pub(super) fn save(draft: &mut Draft, key: &str, turn: Turn) {
    draft.change(Change::Turn(key.to_owned(), Some(Box::new(turn))));
}

/// Starts a turn, or takes over one that has not settled.
pub(crate) fn begin(draft: &mut Draft, attempt: &Attempt) -> Result<Step> {
    if let Some(turn) = draft.turns.get(&attempt.key) {
        let turn = Turn::clone(turn);
        return take_over(draft, attempt, turn);
    }
    let decision = frontier::decide(draft, Some(attempt.agent), draft.now);
    let Some(todo) = decision.todo.as_ref().filter(|_| !attempt.is_repair()).map(|todo| todo.number()) else {
        draft.fate = Fate::Discard;
        return Ok(Step::Idle(Box::new(decision)));
    };
    let due = TodoRole::ALL.into_iter().flat_map(|role| frontier::due(draft, role, draft.now));
    let due = due.map(|todo| todo.number()).collect();
    todo::refresh(draft, due);
    draft.event(EventKind::SlotReserved, attempt.turn);
    let (agent, id) = (attempt.agent.to_owned(), attempt.turn.to_owned());
    Ok(start(draft, attempt, Turn { agent, id, todo, ..Turn::default() }))
}

fn take_over(draft: &mut Draft, attempt: &Attempt, turn: Turn) -> Result<Step> {
    // Holding the very lock that the last attempt held proves that it has ended.
    let has_ended = !attempt.is_repair() && attempt.lock.is_some() && attempt.lock == turn.lock;
    // Nothing of ours is at work on a turn by hand, so nothing has to be stopped first.
    let is_given_up = turn.is_by_hand && turn.is_cancelled && turn.result.is_none();
    if !has_ended && !is_given_up && !is_lapsed(draft, &attempt.key, draft.now) {
        let message = format!("the turn `{}` of `{}` has an attempt whose lease is live", turn.id, turn.agent);
        return Err(Error::refusal(Refusal::TurnInProgress, message));
    }
    if let Some(decision) = stop::kept(draft, &turn, draft.now) {
        draft.fate = Fate::Discard;
        return Ok(Step::Idle(Box::new(decision)));
    }
    if turn.is_cancelled && (turn.kept_at.is_some() || !turn.is_in_doubt()) {
        return Ok(settle(draft, attempt, turn));
    }
    if turn.result.is_none() {
        let todo = claim(draft, &attempt.key).map(|_| draft.todos[&turn.todo].as_at(draft.now));
        let is_wanted = todo.is_some_and(|it| {
            it.obstacle.is_none() && frontier::fit(draft, Some(&turn.agent), &it) == FrontierState::Runnable
        });
        let is_wanted = is_wanted && !run::has_reached_ceiling(draft);
        if attempt.is_repair() || !is_wanted || turn.is_out_of_attempts() || draft.goal().status != GoalStatus::Active {
            return Ok(settle(draft, attempt, turn));
        }
    }
    let pending = &turn.effects[turn.current().unwrap_or(turn.effects.len())..];
    match pending.iter().find(|effect| !effect.is_merge() && !attempt.providers.contains(&effect.provider)) {
        Some(effect) => Err(missing_provider(&effect.provider)),
        None => Ok(start(draft, attempt, turn)),
    }
}

pub(super) fn missing_provider(name: &str) -> Error {
    Error::refusal(Refusal::ProviderMissing, format!("no provider of effects is called {name:?}"))
}

fn start(draft: &mut Draft, attempt: &Attempt, turn: Turn) -> Step {
    let timeout_ms = attempt.timeout_ms.unwrap_or(draft.goal().timeout());
    let (lock, clock) = (attempt.lock.clone(), Some((draft.now, timeout_ms)));
    let mut turn = Turn { attempt: turn.attempt + 1, lock, clock, kept_at: None, ..turn };
    let by_hand = if let (Mode::Begin(lease_ms), None) = (attempt.mode, &turn.result) { Some(lease_ms) } else { None };
    let lease_ms = by_hand.unwrap_or(draft.goal().lease_ms);
    let permit = lease::grant(draft, turn.todo, &turn.agent, lease_ms, Some(&attempt.key)).into();
    if turn.result.is_some() {
        return proceed(draft, attempt, turn, permit);
    }
    turn.runs.push(HostRun::new(turn.attempt, draft.now));
    // The attempt that begins a turn by hand ends at once, so its lock proves nothing.
    (turn.is_by_hand, turn.lock) = (by_hand.is_some(), turn.lock.filter(|_| by_hand.is_none()));
    turn.folder.clone_from(&attempt.folder);
    save(draft, &attempt.key, turn.clone());
    Step::Work(permit, Box::new(envelope::of(draft, attempt, &turn, draft.now)), timeout_ms)
}

/// Authorises the next effect, or with none left settles, unless something has stopped the turn.
fn proceed(draft: &mut Draft, attempt: &Attempt, mut turn: Turn, permit: Permit) -> Step {
    if let Some(decision) = stop::kept(draft, &turn, draft.now) {
        lease::revoke(draft, turn.todo);
        draft.event(EventKind::ResultKept, &turn.id);
        save(draft, &attempt.key, Turn { kept_at: Some(draft.now), ..turn });
        return Step::Idle(Box::new(decision));
    }
    let is_in_doubt = turn.is_in_doubt();
    let Some(position) = turn.current().filter(|_| is_in_doubt || !turn.is_cancelled) else {
        return settle(draft, attempt, turn);
    };
    turn.effects[position].status = EffectStatus::Prepared;
    let effect = turn.effects[position].clone();
    save(draft, &attempt.key, turn);
    if is_in_doubt {
        return Step::ReadBack(permit, effect);
    }
    draft.event(EventKind::EffectPrepared, &effect.key);
    Step::Run(permit, effect)
}

/// Checks identity, journal and lease. Only a new key ends a turn's lease: one that has run out, and that nobody has
/// taken, is taken up again, so that no finished work is refused for the time that it took.
fn preflight(state: &State, attempt: &Attempt, permit: &Permit) -> Result<(Turn, Claim)> {
    let gone = || Error::refusal(Refusal::TurnMissing, format!("the turn `{}` is not in the journal", attempt.turn));
    let turn = state.turns.get(&attempt.key).ok_or_else(gone)?;
    let claim = claim(state, &attempt.key).filter(|it| it.key == permit.key).ok_or_else(|| lease::lost(turn.todo))?;
    Ok((Turn::clone(turn), claim.clone()))
}

/// What stands in the way of a turn that still has its lease.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stops {
    pub is_cancelled: bool,
    pub has_obstacle: bool,
}

pub(crate) fn stops(state: &State, now: i64, attempt: &Attempt, permit: &Permit) -> Result<Stops> {
    let (turn, _) = preflight(state, attempt, permit)?;
    let has_obstacle = stop::obstacle(state, &state.todos[&turn.todo], now).is_some();
    Ok(Stops { is_cancelled: turn.is_cancelled, has_obstacle })
}

pub(crate) fn renew(draft: &mut Draft, attempt: &Attempt, permit: &Permit) -> Result<()> {
    let (turn, claim) = preflight(draft, attempt, permit)?;
    lease::extend(draft, turn.todo, claim);
    Ok(())
}

pub(crate) fn advance(draft: &mut Draft, attempt: &Attempt, permit: &Permit, report: &Report) -> Result<Step> {
    let (mut turn, claim) = preflight(draft, attempt, permit)?;
    let (status, output) = match report {
        Report::Worked(_) if turn.is_cancelled => {
            run::end(&mut turn, draft.now);
            return Ok(settle(draft, attempt, turn));
        }
        Report::Worked(result) => {
            if turn.result.is_none() {
                journal(draft, &attempt.key, &attempt.providers, &mut turn, result);
            }
            return Ok(go_on(draft, attempt, turn, claim));
        }
        Report::Committed(output) => (EffectStatus::Committed, Some(output.clone())),
        Report::Refused(reason, cause) => {
            turn.cause = Some(*cause);
            turn.validation =
                (*cause == FailureCause::ValidatorFailed).then_some(ValidationStatus::Failed).or(turn.validation);
            (EffectStatus::Failed, Some(reason.as_str().into()))
        }
        // Its first run may still land. So one that a stop keeps from running again stays `prepared`.
        Report::Absent | Report::Stuck(_) if turn.is_cancelled => return Ok(settle(draft, attempt, turn)),
        Report::Stuck(why) => {
            let todo = Todo::clone(&draft.todos[&turn.todo]);
            todo::save(draft, Todo { hold: todo.hold.or(Some(why.clone())), ..todo });
            return Ok(proceed(draft, attempt, Turn { kept_at: Some(draft.now), ..turn }, claim.into()));
        }
        Report::Absent if stop::obstacle(draft, &draft.todos[&turn.todo], draft.now).is_some() => {
            return Ok(proceed(draft, attempt, Turn { kept_at: Some(draft.now), ..turn }, claim.into()));
        }
        Report::Absent => (EffectStatus::Planned, None),
        Report::Unknown => (EffectStatus::Unknown, None),
    };
    let effect = mark(draft, &mut turn, status, output);
    if status != EffectStatus::Unknown {
        return Ok(go_on(draft, attempt, turn, claim));
    }
    lease::revoke(draft, turn.todo);
    save(draft, &attempt.key, turn);
    Ok(Step::Stopped(effect))
}

fn go_on(draft: &mut Draft, attempt: &Attempt, turn: Turn, claim: Claim) -> Step {
    let claim = if turn.current().is_some() { lease::extend(draft, turn.todo, claim) } else { claim };
    proceed(draft, attempt, turn, claim.into())
}

/// Records what became of the current effect.
fn mark(draft: &mut Draft, turn: &mut Turn, status: EffectStatus, output: Option<Value>) -> Effect {
    let position = turn.current().expect("a report is about the effect that was authorised");
    let effect = &mut turn.effects[position];
    (effect.status, effect.output) = (status, output);
    draft.event(EventKind::EffectUpdated, &effect.key);
    effect.clone()
}

fn resolve(draft: &mut Draft, given: &ResolveEffect) -> Result<Effect> {
    let is_at = |turn: &Turn| turn.current().is_some_and(|position| turn.effects[position].key == given.key);
    let Some((key, mut turn)) =
        draft.turns.iter().find(|(_, it)| is_at(it)).map(|(key, it)| (key.clone(), Turn::clone(it)))
    else {
        return Err(Error::refusal(Refusal::TurnMissing, format!("no turn is waiting at the effect {:?}", given.key)));
    };
    if !is_lapsed(draft, &key, draft.now) {
        return Err(Error::refusal(Refusal::TurnInProgress, format!("the turn `{}` is still at work", turn.id)));
    }
    let status = match given.resolution {
        EffectResolution::Committed => EffectStatus::Committed,
        EffectResolution::Absent => EffectStatus::Planned,
        EffectResolution::Failed => EffectStatus::Failed,
    };
    let effect = mark(draft, &mut turn, status, None);
    lease::revoke(draft, turn.todo);
    super::repair::forget_turn(draft, &key);
    save(draft, &key, turn);
    Ok(effect)
}
