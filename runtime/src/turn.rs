//! Takes a turn through the steps that its journal authorises.

use std::time::Duration;

use serde_json::Value;

use crate::agent::{CancelTurn, Envelope, FailureCause, UnsettledTurn};
use crate::agent::{CommandKind, Decision, Effect, EffectiveAction, Refusal, RunDecision, Settlement, TurnResult};
use crate::attempt::Lock;
use crate::domain::stored::{Permit, Step};
use crate::domain::turn::{self, Attempt, MERGE, Mode, Report};
use crate::domain::{Draft, by_hand, check_agent, check_name};
use crate::hosting::kept_alive;
use crate::log::{self, Receipt};
use crate::operation::{Goals, Operation, canonical};
use crate::worktree::Merger;
use crate::{Applied, EffectCall, EffectError, EffectProvider, Error, OperationId, Readback, Result, Runtime, Work};

/// What came of [`Runtime::run_turn`].
#[derive(Clone, Debug, PartialEq)]
pub enum TurnOutcome {
    /// There was nothing to run, for this reason, and the turn's id is still unused. With the code `result_kept`,
    /// the turn has a result that must wait, and goes on when it is run again or repaired.
    Idle(Box<RunDecision>),
    Settled(Box<Applied<Settlement>>),
}

impl TurnOutcome {
    pub fn settled(self) -> Option<Applied<Settlement>> {
        if let Self::Settled(settled) = self { Some(*settled) } else { None }
    }
}

/// What came of [`Runtime::begin_turn`].
#[derive(Clone, Debug, PartialEq)]
pub enum Begun {
    /// The agent has this todo until it finishes the turn, or its lease runs out.
    Work(Box<Envelope>),
    /// There is nothing to do in this turn.
    Ended(TurnOutcome),
}

impl Begun {
    fn settled(result: Settlement, replayed: bool) -> Self {
        Self::Ended(TurnOutcome::Settled(Box::new(Applied { result, replayed })))
    }

    /// For an attempt that is no beginning by hand, where only a dry run stops short of the work.
    pub(crate) fn outcome(self) -> TurnOutcome {
        match self {
            Self::Work(envelope) => TurnOutcome::Idle(Box::new(would_run().with_todo(envelope.todo))),
            Self::Ended(outcome) => outcome,
        }
    }
}

fn would_run() -> RunDecision {
    RunDecision::new(Decision::Run, EffectiveAction::RunTodo, "The turn would run.")
}

pub(crate) fn settlement_id(key: &str) -> OperationId {
    OperationId::reserved(&format!("turn/{key}"))
}

/// A step's id is its attempt's own. Were it shared, a replay could authorise an effect twice.
fn step(
    goals: &mut Goals,
    goal: &str,
    attempt: &Attempt,
    command: CommandKind,
    patience: Option<Duration>,
    decide: impl Fn(&mut Draft) -> Result<Step>,
) -> Result<Applied<Step>> {
    let mut operation = Operation::new(goal, OperationId::random(), command, &attempt.key);
    (operation.settlement, operation.patience) = (Some(settlement_id(&attempt.key)), patience);
    goals.operate(&operation, decide)
}

fn begin(goals: &mut Goals, goal: &str, attempt: &Attempt) -> Result<Applied<Step>> {
    let (command, decide): (_, fn(&mut Draft, &Attempt) -> _) = match attempt.mode {
        Mode::Host | Mode::Repair => (CommandKind::BeginTurn, turn::begin),
        Mode::Begin(_) => (CommandKind::BeginTurn, by_hand::begin),
        Mode::Finish => (CommandKind::FinishTurn, by_hand::finish),
    };
    step(goals, goal, attempt, command, None, |draft| decide(draft, attempt))
}

/// The effect has happened, so an output that cannot be stored is only left out.
fn committed(output: Value) -> Report {
    Report::Committed(if canonical(&output).is_ok() { output } else { Value::Null })
}

impl Runtime {
    /// Runs one turn: leases the next todo, calls `host`, runs the effects that its result asks for, and
    /// settles. After a crash or an error, call it again with the same names. It then resumes, and
    /// calls `host` only if no result was journalled. A turn that has settled only replays.
    pub fn run_turn(
        &mut self,
        goal: &str,
        agent: &str,
        turn: &str,
        host: impl FnOnce(&Work) -> TurnResult,
    ) -> Result<TurnOutcome> {
        self.take_turn(goal, (agent, turn), Mode::Host, Some(host)).map(Begun::outcome)
    }

    pub(crate) fn take_turn(
        &mut self,
        goal: &str,
        (agent, turn): (&str, &str),
        mode: Mode,
        host: Option<impl FnOnce(&Work) -> TurnResult>,
    ) -> Result<Begun> {
        check_agent(agent)?;
        check_name("a turn's id", turn, 200)?;
        let key = self.goals.read(goal, |state, _| turn::key(state, agent, turn))?;
        if let Some(settlement) = self.settlement(goal, &key)? {
            return Ok(Begun::settled(settlement, true));
        }
        let attempt = self.attempt(key, agent, turn, mode);
        if self.goals.is_dry {
            return self.rehearse(goal, &attempt);
        }
        let Some(lock) = self.lock(&attempt, self.locks.patience)? else {
            let message = format!("another process on this machine is running the turn `{turn}` of `{agent}`");
            return Err(Error::refusal(Refusal::TurnInProgress, message));
        };
        self.drive(goal, attempt, Some(lock), host)
    }

    /// Cancels a turn, and waits a little for an attempt on this machine to stop its host. If none is at work, the
    /// turn is settled now. Its todo is put on hold.
    pub fn cancel_turn(
        &mut self,
        goal: &str,
        id: impl Into<OperationId>,
        request: CancelTurn,
    ) -> Result<Applied<UnsettledTurn>> {
        let cancelled = self.apply(goal, id, request)?;
        if !self.goals.is_dry {
            let UnsettledTurn { agent, turn, .. } = &cancelled.result;
            // A refusal leaves the turn to whoever has its lease, or its provider.
            let settled = self.run_turn(goal, agent, turn, |_| unreachable!("a cancelled turn runs no host"));
            settled.err().filter(|error| error.outcome().is_some()).map_or(Ok(()), Err)?;
        }
        Ok(cancelled)
    }

    /// One that has no lock yet.
    pub(crate) fn attempt<'a>(&self, key: String, agent: &'a str, turn: &'a str, mode: Mode) -> Attempt<'a> {
        let (providers, timeout_ms) = (self.providers.keys().cloned().collect(), self.timeout_ms);
        let folder = std::env::current_dir().ok().filter(|_| matches!(mode, Mode::Begin(_)));
        let folder = folder.and_then(|it| it.into_os_string().into_string().ok());
        Attempt { key, agent, turn, lock: None, folder, providers, timeout_ms, mode }
    }

    /// The first step of a dry run. It takes no lock, so it sees a live lease as another machine would.
    pub(crate) fn rehearse(&mut self, goal: &str, attempt: &Attempt) -> Result<Begun> {
        let first = begin(&mut self.goals, goal, attempt)?;
        Ok(match first.result {
            Step::Work(_, envelope, _) => Begun::Work(Box::new(self.told(*envelope)?)),
            Step::Idle(decision) => Begun::Ended(TurnOutcome::Idle(decision)),
            Step::Settled(it) => Begun::settled(*it, first.replayed),
            Step::Run(..) | Step::ReadBack(..) | Step::Stopped(_) => {
                Begun::Ended(TurnOutcome::Idle(Box::new(would_run())))
            }
        })
    }

    pub(crate) fn settlement(&mut self, goal: &str, key: &str) -> Result<Option<Settlement>> {
        let Some(commit) = log::receipt(&mut *self.goals.store, goal, &settlement_id(key))? else { return Ok(None) };
        match log::part::<Receipt<Step>>(goal, &commit)?.result {
            Step::Settled(settlement) => Ok(Some(*settlement)),
            _ => Err(log::damaged(goal, commit.revision, "is filed as a settlement, and is none")),
        }
    }

    /// `None` if another attempt at the turn still has it after `patience`.
    pub(crate) fn lock(&self, attempt: &Attempt, patience: Duration) -> Result<Option<Lock>> {
        self.locks.take(&self.lock_name(&attempt.key), patience)
    }

    pub(crate) fn drive(
        &mut self,
        goal: &str,
        attempt: Attempt,
        lock: Option<Lock>,
        mut host: Option<impl FnOnce(&Work) -> TurnResult>,
    ) -> Result<Begun> {
        let attempt = &Attempt { lock: lock.as_ref().map(|lock| lock.token.clone()), ..attempt };
        self.rescue(goal, &attempt.key)?;
        let mut next = self.begin_after_backoff(goal, attempt)?;
        // The effect whose run was uncertain in this attempt. A second doubt about it ends the attempt.
        let mut doubted = None;
        let outcome = loop {
            let (report, permit) = match next.result {
                Step::Idle(decision) => break Begun::Ended(TurnOutcome::Idle(decision)),
                Step::Settled(it) => break Begun::settled(*it, next.replayed),
                Step::Stopped(Effect { key, provider, .. }) => {
                    let message = format!("`{provider}` cannot say whether the effect {key} happened");
                    return Err(Error::refusal(Refusal::EffectOutcomeUnknown, message));
                }
                Step::Work(permit, envelope, timeout_ms) => {
                    let Some((host, lock)) = host.take().zip(lock.as_ref()) else {
                        break Begun::Work(Box::new(self.told(*envelope)?));
                    };
                    let task = (*envelope, Duration::from_millis(timeout_ms as u64));
                    (Report::Worked(Box::new(self.host((attempt, &permit), lock, task, host)?)), permit)
                }
                Step::Run(permit, effect) => (self.run_effect(goal, attempt, &permit, &effect, &mut doubted)?, permit),
                Step::ReadBack(permit, effect) => (self.read_back(goal, attempt, &permit, &effect), permit),
            };
            let advance = |draft: &mut Draft| turn::advance(draft, attempt, &permit, &report);
            next = step(&mut self.goals, goal, attempt, CommandKind::AdvanceTurn, Some(self.locks.patience), advance)?;
        };
        lock.into_iter().for_each(Lock::remove);
        Ok(outcome)
    }

    /// A short backoff is waited out, so that a script which runs one turn after another need not know of it.
    fn begin_after_backoff(&mut self, goal: &str, attempt: &Attempt) -> Result<Applied<Step>> {
        let first = begin(&mut self.goals, goal, attempt)?;
        let Step::Idle(decision) = &first.result else { return Ok(first) };
        let Some(end) = decision.wait_until.filter(|_| decision.effective_action == EffectiveAction::AwaitBackoff)
        else {
            return Ok(first);
        };
        match Duration::from_millis((end - self.now()?).max(0) as u64 + 1) {
            left if left > self.locks.patience => return Ok(first),
            left => std::thread::sleep(left),
        }
        begin(&mut self.goals, goal, attempt)
    }

    /// Asks the effect's provider something, while the lease is renewed.
    fn provide<T>(
        &mut self,
        goal: &str,
        lease: (&Attempt, &Permit),
        Effect { key, provider, payload, .. }: &Effect,
        ask: impl FnOnce(&mut dyn EffectProvider, &EffectCall) -> T,
    ) -> T {
        let (url, epoch) = (self.store_url(), lease.1.epoch);
        let validator = self.goals.peek(goal, |state| state.goal().validator.clone());
        let (store, validator) = (url.as_deref(), validator.as_deref());
        let provider: &mut dyn EffectProvider = match provider.as_str() {
            MERGE => &mut Merger,
            name => &mut **self.providers.get_mut(name).expect("the journal names only those of the attempt"),
        };
        let work = |pulse: &_| ask(provider, &EffectCall { key, payload, epoch, pulse, store, validator });
        kept_alive(&mut self.goals, goal, lease, |_| (), work)
    }

    fn run_effect(
        &mut self,
        goal: &str,
        attempt: &Attempt,
        permit: &Permit,
        effect: &Effect,
        doubted: &mut Option<String>,
    ) -> Result<Report> {
        let why = match self.provide(goal, (attempt, permit), effect, |provider, call| provider.run(call)) {
            Ok(output) => return Ok(committed(output)),
            Err(EffectError::Refused(why)) => return Ok(Report::Refused(why, FailureCause::EffectRefused)),
            Err(EffectError::RefusedFor(cause, why)) => return Ok(Report::Refused(why, cause)),
            Err(EffectError::Uncertain(why)) => why,
        };
        match self.read_back(goal, attempt, permit, effect) {
            Report::Absent if doubted.replace(effect.key.clone()).as_ref() == Some(&effect.key) => {
                // What keeps git from merging takes a person to mend, and the loop can go on with other todos.
                if effect.is_merge() {
                    return Ok(Report::Stuck(format!("its work cannot be merged, since {why}")));
                }
                let message = format!("the effect {} did not get through to `{}`: {why}", effect.key, effect.provider);
                Err(Error::refusal(Refusal::EffectInterrupted, message))
            }
            report => Ok(report),
        }
    }

    fn read_back(&mut self, goal: &str, attempt: &Attempt, permit: &Permit, effect: &Effect) -> Report {
        self.provide(goal, (attempt, permit), effect, |provider, call| match provider.read_back(call) {
            Readback::Committed(output) => committed(output),
            Readback::Absent if provider.refuses_repeats() => Report::Absent,
            Readback::Absent | Readback::Unknown => Report::Unknown,
        })
    }
}
