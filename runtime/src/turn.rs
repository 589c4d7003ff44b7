//! Takes a turn through the steps that its journal authorises.

use std::time::Duration;

use serde_json::Value;

use crate::agent::{CommandKind, Decision, Effect, EffectiveAction, Refusal, RunDecision, Settlement, TurnResult};
use crate::attempt::Lock;
use crate::digest::derived_id;
use crate::domain::stored::{Permit, Step};
use crate::domain::turn::{self, Attempt, Report};
use crate::domain::{Draft, check_agent, check_name};
use crate::heartbeat::{self, Deadline};
use crate::log::{self, Receipt};
use crate::operation::{Goals, Operation, canonical};
use crate::{Applied, EffectCall, EffectError, Error, OperationId, Readback, Result, Runtime, Work};

/// What came of [`Runtime::run_turn`].
#[derive(Clone, Debug, PartialEq)]
pub enum TurnOutcome {
    /// There was nothing to run, for this reason. The turn's id is still unused.
    Idle(Box<RunDecision>),
    Settled(Box<Applied<Settlement>>),
}

impl TurnOutcome {
    pub fn settled(self) -> Option<Applied<Settlement>> {
        if let Self::Settled(settled) = self { Some(*settled) } else { None }
    }
}

fn settlement_id(key: &str) -> OperationId {
    OperationId::reserved(&format!("turn/{key}"))
}

/// A step's id is its attempt's own. Were it shared, a replay could authorise an effect twice.
fn step(
    goals: &mut Goals,
    goal: &str,
    attempt: &Attempt,
    command: CommandKind,
    decide: impl Fn(&mut Draft) -> Result<Step>,
) -> Result<Applied<Step>> {
    let mut operation = Operation::new(goal, OperationId::random(), command, &attempt.key);
    operation.settlement = Some(settlement_id(&attempt.key));
    goals.operate(&operation, decide)
}

fn kept_alive<T>(
    goals: &mut Goals,
    goal: &str,
    attempt: &Attempt,
    permit: &Permit,
    work: impl FnOnce(&Deadline) -> T,
) -> T {
    let renew = || {
        let operation = Operation::new(goal, OperationId::random(), CommandKind::RenewTurn, &attempt.key);
        goals.operate(&operation, |draft| turn::renew(draft, attempt, permit)).map(drop)
    };
    heartbeat::during(permit.lease_ms, renew, work)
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
        check_agent(agent)?;
        check_name("a turn's id", turn, 200)?;
        let key = self.goals.read(goal, |state, _| turn::key(state, agent, turn))?;
        // A replay must not depend on the lock, which something that the host left running may hold.
        if let Some(settlement) = self.settlement(goal, &key)? {
            return Ok(TurnOutcome::Settled(Box::new(Applied { result: settlement, replayed: true })));
        }
        let attempt = self.attempt(key, agent, turn);
        if self.goals.is_dry {
            return self.rehearse(goal, &attempt);
        }
        let Some(lock) = self.lock(&attempt, self.locks.patience)? else {
            let message = format!("another process on this machine is running the turn `{turn}` of `{agent}`");
            return Err(Error::refusal(Refusal::TurnInProgress, message));
        };
        self.drive(goal, attempt, Some(lock), Some(host))
    }

    /// One that has no lock yet, and is no repair.
    pub(crate) fn attempt<'a>(&self, key: String, agent: &'a str, turn: &'a str) -> Attempt<'a> {
        Attempt { key, agent, turn, lock: None, providers: self.providers.keys().cloned().collect(), is_repair: false }
    }

    /// The first step of a dry run. It takes no lock, so it sees a live lease as another machine would.
    pub(crate) fn rehearse(&mut self, goal: &str, attempt: &Attempt) -> Result<TurnOutcome> {
        let first = step(&mut self.goals, goal, attempt, CommandKind::BeginTurn, |draft| turn::begin(draft, attempt))?;
        let run = RunDecision::new(Decision::Run, EffectiveAction::RunTodo, "The turn would run.");
        Ok(match first.result {
            Step::Idle(decision) => TurnOutcome::Idle(decision),
            Step::Settled(it) => TurnOutcome::Settled(Box::new(Applied { result: *it, replayed: first.replayed })),
            Step::Work(_, envelope) => TurnOutcome::Idle(Box::new(run.with_todo(envelope.todo))),
            Step::Run(..) | Step::ReadBack(..) | Step::Stopped(_) => TurnOutcome::Idle(Box::new(run)),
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
        self.locks.take(&derived_id(&[&self.goals.store.identity().0, &attempt.key]), patience)
    }

    pub(crate) fn drive(
        &mut self,
        goal: &str,
        attempt: Attempt,
        lock: Option<Lock>,
        mut host: Option<impl FnOnce(&Work) -> TurnResult>,
    ) -> Result<TurnOutcome> {
        let attempt = &Attempt { lock: lock.as_ref().map(|lock| lock.token.clone()), ..attempt };
        let mut next =
            step(&mut self.goals, goal, attempt, CommandKind::BeginTurn, |draft| turn::begin(draft, attempt))?;
        // The effect whose run was uncertain in this attempt. A second doubt about it ends the attempt.
        let mut doubted = None;
        let outcome = loop {
            let (report, permit) = match next.result {
                Step::Idle(decision) => break TurnOutcome::Idle(decision),
                Step::Settled(it) => {
                    break TurnOutcome::Settled(Box::new(Applied { result: *it, replayed: next.replayed }));
                }
                Step::Stopped(Effect { key, provider, .. }) => {
                    let message = format!("`{provider}` cannot say whether the effect {key} happened");
                    return Err(Error::refusal(Refusal::EffectOutcomeUnknown, message));
                }
                Step::Work(permit, envelope) => {
                    let (host, lock) =
                        host.take().zip(lock.as_ref()).expect("only a turn's first step is work, and no repair's");
                    let work = |deadline: &Deadline| host(&Work { envelope: *envelope, deadline, lock: &lock.file });
                    let (result, is_lost) =
                        kept_alive(&mut self.goals, goal, attempt, &permit, |it| (work(it), it.has_passed()));
                    if is_lost {
                        return Err(Error::refusal(
                            Refusal::LeaseLost,
                            "the turn's lease was lost while its host worked",
                        ));
                    }
                    (
                        Report::Worked(Box::new(
                            canonical(&result).map_or_else(|why| turn::rejected(&why), |_| result),
                        )),
                        permit,
                    )
                }
                Step::Run(permit, effect) => (self.run_effect(goal, attempt, &permit, &effect, &mut doubted)?, permit),
                Step::ReadBack(permit, effect) => (self.read_back(goal, attempt, &permit, &effect), permit),
            };
            let advance = |draft: &mut Draft| turn::advance(draft, attempt, &permit, &report);
            next = step(&mut self.goals, goal, attempt, CommandKind::AdvanceTurn, advance)?;
        };
        lock.into_iter().for_each(Lock::remove);
        Ok(outcome)
    }

    fn run_effect(
        &mut self,
        goal: &str,
        attempt: &Attempt,
        permit: &Permit,
        effect: &Effect,
        doubted: &mut Option<String>,
    ) -> Result<Report> {
        let provider = self.providers.get_mut(&effect.provider).expect("the journal names only those of the attempt");
        let call = EffectCall { key: &effect.key, payload: &effect.payload, epoch: permit.epoch };
        let why = match kept_alive(&mut self.goals, goal, attempt, permit, |_| provider.run(&call)) {
            Ok(output) => return Ok(committed(output)),
            Err(EffectError::Refused(why)) => return Ok(Report::Refused(why)),
            Err(EffectError::Uncertain(why)) => why,
        };
        match self.read_back(goal, attempt, permit, effect) {
            Report::Absent if doubted.replace(effect.key.clone()).as_ref() == Some(&effect.key) => {
                let message = format!("the effect {} did not get through to `{}`: {why}", effect.key, effect.provider);
                Err(Error::refusal(Refusal::EffectInterrupted, message))
            }
            report => Ok(report),
        }
    }

    fn read_back(&mut self, goal: &str, attempt: &Attempt, permit: &Permit, effect: &Effect) -> Report {
        let provider = self.providers.get_mut(&effect.provider).expect("the journal names only those of the attempt");
        let call = EffectCall { key: &effect.key, payload: &effect.payload, epoch: permit.epoch };
        match kept_alive(&mut self.goals, goal, attempt, permit, |_| provider.read_back(&call)) {
            Readback::Committed(output) => committed(output),
            Readback::Absent if provider.refuses_repeats() => Report::Absent,
            Readback::Absent | Readback::Unknown => Report::Unknown,
        }
    }
}
