//! One run of a turn's host: what it is told beyond the state, the goal's validator, and what is kept of its cost and
//! its output.

use std::path::PathBuf;
use std::time::Duration;

use crate::agent::{ChargeRun, CommandKind, Envelope, Refusal, ResultKind, TurnResult, Usage, ValidationStatus};
use crate::attempt::Lock;
use crate::domain::result::{Finished, rejected};
use crate::domain::stored::Permit;
use crate::domain::turn::{self, Attempt};
use crate::domain::{check_name, envelope, run};
use crate::heartbeat::{self, Beat, Pulse};
use crate::operation::{Goals, Operation, canonical};
use crate::work::Seen;
use crate::{Error, HostCommand, OperationId, Result, Runtime, Work, monitor, worktree};

/// A turn's key, and the number of an attempt at it.
pub(crate) type RunId<'a> = (&'a str, i64);

pub(crate) fn charge_id((key, attempt): RunId) -> OperationId {
    OperationId::reserved(&format!("run/{key}/{attempt}"))
}

/// The names of the host's output, and of the validators'.
pub(crate) fn output_names((key, attempt): RunId) -> [String; 2] {
    ["host", "validator"].map(|who| format!("{key}-{attempt}-{who}"))
}

/// Whoever reports a run's cost first has it counted, once.
pub(crate) fn charge(
    goals: &mut Goals,
    goal: &str,
    run: RunId,
    usage: &Usage,
    patience: Option<Duration>,
) -> Result<()> {
    if let Some(usage) = &usage.sound() {
        let mut operation = Operation::new(goal, charge_id(run), CommandKind::ChargeRun, run.0);
        operation.patience = patience;
        goals.operate(&operation, |draft| run::charge(draft, run.0, run.1, usage))?;
    }
    Ok(())
}

/// Renews the lease during `work`. `save` is called at each renewal, and when the work asks for it.
pub(crate) fn kept_alive<T>(
    goals: &mut Goals,
    goal: &str,
    (attempt, permit): (&Attempt, &Permit),
    mut save: impl FnMut(&mut Goals) + Send,
    work: impl FnOnce(&Pulse) -> T,
) -> T {
    let beat = |Beat { renews, is_asked }| {
        if renews {
            let operation = Operation::new(goal, OperationId::random(), CommandKind::RenewTurn, &attempt.key);
            goals.operate(&operation, |draft| turn::renew(draft, attempt, permit))?;
        }
        (renews || is_asked).then(|| save(goals));
        goals.read(goal, |state, now| turn::stops(state, now, attempt, permit))?
    };
    heartbeat::during(permit.lease_ms, beat, work)
}

/// How much of what was seen of a run the store has.
struct Saver<'a> {
    goal: &'a str,
    run: RunId<'a>,
    seen: &'a Seen,
    is_charged: bool,
    totals: [u64; 2],
}

impl Saver<'_> {
    fn charge(&mut self, goals: &mut Goals, patience: Option<Duration>) -> Result<()> {
        if let Some(usage) = self.seen.usage.get().filter(|_| !self.is_charged) {
            charge(goals, self.goal, self.run, usage, patience)?;
            self.is_charged = true;
        }
        Ok(())
    }

    fn keep_outputs(&mut self, goals: &mut Goals) -> Result<()> {
        let tails = [&self.seen.output, &self.seen.validator_output].into_iter().zip(output_names(self.run));
        for ((tail, name), saved) in tails.zip(&mut self.totals).filter(|((tail, _), saved)| tail.total() > **saved) {
            let (total, now) = (tail.total(), goals.store.now()?);
            goals.store.keep_output(self.goal, &name, now, &tail.text())?;
            *saved = total;
        }
        Ok(())
    }
}

/// Holds a host's result to the limits and to the goal's validator.
fn finished(work: &Work, result: TurnResult) -> Finished {
    let (seen, usage) = (work.seen, result.usage());
    let mut result = canonical(&result).map_or_else(|why| rejected(&why), |_| result);
    if work.validator.is_some() && result.claims_progress() && seen.validation.get() != Some(&ValidationStatus::Passed)
    {
        work.charge(usage);
        result = HostCommand::done(result).run(work);
    } else if let Some(usage) = usage.sound() {
        let _ = seen.usage.set(usage);
    }
    // So that whoever rescues the result can charge it. What cannot be true stays, for the result to be refused.
    if let Some(Usage { cost_usd, input_tokens, output_tokens }) =
        seen.usage.get().cloned().filter(|_| result.usage().check().is_ok())
    {
        result = TurnResult { cost_usd, input_tokens, output_tokens, ..result };
    }
    let reported = seen.reported.get().filter(|it| canonical(*it).is_ok()).cloned();
    Finished {
        attempt: work.envelope.attempt,
        result,
        reported,
        validation: seen.validation.get().copied(),
        merge: seen.merge.get().cloned(),
    }
}

impl Runtime {
    /// Counts what a run has cost, even if its turn has ended. A result's cost is counted by itself, and only once.
    pub fn charge_run(&mut self, goal: &str, ChargeRun { key, attempt, usage }: &ChargeRun) -> Result<()> {
        check_name("a turn's key", key, 100)?;
        charge(&mut self.goals, goal, (key, *attempt), usage, None)
    }

    /// Adds what only the log, the outputs and the disk hold.
    pub(crate) fn told(&mut self, mut envelope: Envelope) -> Result<Envelope> {
        let goal = &envelope.goal.clone();
        let (forerunners, has_fired) = self.goals.peek(goal, |state| envelope::forerunners(state, &envelope.todo));
        for id in forerunners {
            self.goals.closed(goal, &id)?.into_iter().for_each(|(closed, _)| envelope.recall(*closed));
        }
        let left = self.goals.peek(goal, |state| worktree::left_by_earlier_turns(&envelope, &state.charter().origin));
        envelope.checkout = left.filter(|(folder, _)| folder.is_dir()).map(|(it, _)| it.to_string_lossy().into_owned());
        if has_fired {
            envelope.signal = self.goals.store.output(goal, &monitor::output_name(&envelope.todo.id))?;
            envelope.signal.take_if(|text| text.trim().is_empty());
        }
        Ok(envelope)
    }

    pub(crate) fn host(
        &mut self,
        (attempt, permit): (&Attempt, &Permit),
        lock: &Lock,
        (envelope, timeout): (Envelope, Duration),
        host: impl FnOnce(&Work) -> TurnResult,
    ) -> Result<Finished> {
        let (envelope, seen, store) = (self.told(envelope)?, &Seen::default(), self.store_url());
        let (goal, run) = (&envelope.goal.clone(), (&*attempt.key, envelope.attempt));
        let (origin, validator) =
            self.goals.peek(goal, |it| (it.charter().origin.clone(), it.goal().validator.clone()));
        let place = self.goals.peek(goal, |state| state.turns.get(&attempt.key)?.folder.clone());
        let (place, last) =
            (place.map(PathBuf::from), worktree::left_by_earlier_turns(&envelope, &origin).map(|(_, key)| key));
        let ending = last.as_ref().map(|key| self.settlement(goal, key)).transpose()?.flatten();
        let cancelled = last.filter(|_| ending.is_some_and(|it| it.result_kind == ResultKind::Cancelled));
        let mut saver = Saver { goal, run, seen, is_charged: false, totals: [0; 2] };
        // What fails here is tried again below.
        let save = |goals: &mut Goals| _ = saver.charge(goals, None).and_then(|()| saver.keep_outputs(goals));
        let finished = kept_alive(&mut self.goals, goal, (attempt, permit), save, |pulse| {
            let work =
                &Work { envelope, timeout, pulse, lock: &lock.file, store, origin, validator, place, cancelled, seen };
            let finished = Some(finished(work, host(work))).filter(|_| !pulse.was_lost())?;
            lock.keep(&finished, &attempt.providers);
            Some(finished)
        });
        saver.charge(&mut self.goals, Some(self.locks.patience))?;
        if let Err(error) = saver.keep_outputs(&mut self.goals) {
            (self.goals.tell)(&format!("The turn's output was not kept: {}.", error.message()));
        }
        match finished {
            Some(finished) => Ok(finished),
            None => {
                // If the store is the cause, its fault says more.
                self.revision(goal)?;
                Err(Error::refusal(Refusal::LeaseLost, "the turn's lease was lost while its host worked"))
            }
        }
    }
}
