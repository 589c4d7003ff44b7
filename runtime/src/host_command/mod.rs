//! Runs any command as the host of a turn.

mod outcome;
mod preset;
mod reading;

use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use self::outcome::read_result;
pub use self::preset::Preset;
use self::reading::Reader;
use crate::Work;
use crate::agent::{Envelope, FailureCause, HostResultKind, TurnResult, ValidationStatus};
use crate::briefing::{Briefing, Validator};
use crate::prompt::{Reporting, Template, result_schema};
use crate::supervisor::{Requests, Supervisor, shell};
use crate::worktree::Worktrees;

/// A command that works as a host, in a process group of its own. The group is ended if the lease is lost, if the
/// turn is cancelled, and if this process dies.
///
/// It gets the envelope on standard input, the turn's key in `VOCABLE_TURN_KEY` and the store in `VOCABLE_STORE`.
/// Its output goes to standard error, and the end of it into the turn's record. It may write a [`TurnResult`] to the
/// file `VOCABLE_RESULT`. If it writes none, and was not given a prompt, exit status 0 completes the todo.
pub struct HostCommand {
    host: Host,
    validator: Option<Command>,
    timeout: Option<Duration>,
    requests: Requests,
    prompt: Option<Template>,
    preset: Option<Preset>,
    prices: Option<[f64; 2]>,
    worktrees: Option<Worktrees>,
}

enum Host {
    Command(Box<Command>),
    /// Its work is done, and this is its result.
    Done(Box<TurnResult>),
}

impl HostCommand {
    pub fn new(host: Command) -> Self {
        Self::of(Host::Command(Box::new(host)))
    }

    /// For work that is done already, as in [`finish_turn`](crate::Runtime::finish_turn). Only validators are run.
    pub fn done(result: TurnResult) -> Self {
        Self::of(Host::Done(Box::new(result)))
    }

    fn of(host: Host) -> Self {
        let (validator, timeout, requests, prompt, preset, prices, worktrees) = Default::default();
        Self { host, validator, timeout, requests, prompt, preset, prices, worktrees }
    }

    /// It is run like the host, after a result of `completed` or `progressed`, and must exit with 0. So must the goal's.
    #[must_use]
    pub fn with_validator(self, validator: Command) -> Self {
        Self { validator: Some(validator), ..self }
    }

    /// How long the host may take, and then the validator, in place of [`Work::timeout`]. Only a host that
    /// reaches that one counts against the goal's allowance, so prefer [`set_timeout`](crate::Runtime::set_timeout).
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Ends the command, as a timeout would, once `stop` is set.
    #[must_use]
    pub fn with_stop(self, stop: Arc<AtomicBool>) -> Self {
        Self { requests: Requests { stop, ..self.requests }, ..self }
    }

    /// Suspends the command and then this process, each time that `suspend` is set. Set it for Ctrl-Z, which would
    /// otherwise leave the command to run on with no lease.
    #[must_use]
    pub fn with_suspend(self, suspend: Arc<AtomicBool>) -> Self {
        Self { requests: Requests { suspend, ..self.requests }, ..self }
    }

    /// Gives the command instructions in place of the envelope. It must then give a result.
    #[must_use]
    pub fn with_prompt(self, template: Template) -> Self {
        Self { prompt: Some(template), ..self }
    }

    /// Adds the preset's arguments, gives the command a prompt, and reads its output as the preset says.
    #[must_use]
    pub fn with_preset(self, preset: Preset) -> Self {
        Self { preset: Some(preset), prompt: self.prompt.or_else(|| Some(Template::default())), ..self }
    }

    /// Dollars for a million tokens in and out, for a host that gives its tokens and no cost.
    #[must_use]
    pub fn with_prices(self, input: f64, output: f64) -> Self {
        Self { prices: Some([input, output]), ..self }
    }

    /// Runs the host and the validators in the todo's own checkout, which is merged if the todo is completed.
    #[must_use]
    pub fn with_worktrees(self, worktrees: Worktrees) -> Self {
        Self { worktrees: Some(worktrees), ..self }
    }

    pub fn run(self, work: &Work) -> TurnResult {
        self.try_run(work).unwrap_or_else(|cause| TurnResult::failure(FailureCause::HostUnusable, cause.to_string()))
    }

    fn try_run(mut self, work: &Work) -> io::Result<TurnResult> {
        let mut envelope = work.envelope.clone();
        let worktrees = self.worktrees.take();
        let worktree = worktrees.as_ref().map(|all| all.prepare(work, &mut envelope)).transpose()?;
        let mut briefing = Briefing::new(&envelope, work.store.as_deref())?;
        briefing.place = worktree.as_ref().map(|it| it.place()).transpose()?.or(work.place.clone());
        let own = self.validator.as_ref().map(Validator::like);
        let commands: Vec<Command> =
            self.validator.take().into_iter().chain(work.validator.iter().map(shell)).collect();
        let validators: Vec<Validator> = commands.iter().map(Validator::like).collect();
        let (timeout, requests) = (self.timeout.unwrap_or(work.timeout), std::mem::take(&mut self.requests));
        let mut supervisor = Supervisor::new(Some(work.pulse), Some(work.lock), timeout, &requests)?;

        let result = self.work(work, &envelope, &validators, &mut briefing, &mut supervisor)?;
        if !result.claims_progress() || work.is_lost() {
            // The work is in its folder either way, and a fault of git's must not hide why the host failed.
            worktree.iter().for_each(|it| _ = it.save());
            return Ok(result);
        }
        if let Some(Err((cause, why))) = worktree.as_ref().map(|it| it.catch_up()).transpose()? {
            return Ok(work.overrule(result, TurnResult::failure(cause, why)));
        }
        let completed = worktree.as_ref().filter(|_| result.kind == HostResultKind::Completed);
        if let Some(Some((cause, why))) = completed.map(|it| it.new_strays()).transpose()? {
            return Ok(work.overrule(result, TurnResult::failure(cause, why)));
        }
        let is_validated = !commands.is_empty();
        let validate = |place: Option<PathBuf>| {
            briefing.place = place.or(briefing.place.take());
            briefing.validate(commands, &mut supervisor, &work.seen.validator_output)
        };
        let verdict = match worktree.as_ref().filter(|_| is_validated) {
            Some(worktree) => worktree.validate(|place| validate(Some(place)))?,
            None => validate(None)?,
        };
        if let Err(how) = verdict {
            let _ = work.seen.validation.set(ValidationStatus::Failed);
            return Ok(work.overrule(result, TurnResult::failure(FailureCause::ValidatorFailed, how)));
        }
        is_validated.then(|| work.seen.validation.set(ValidationStatus::Passed));
        if let Some(worktree) = completed {
            let _ = work.seen.merge.set(worktree.offer(work, &result, own, timeout)?);
        }
        Ok(result)
    }

    /// Runs the host itself, and has its cost stored.
    fn work(
        self,
        work: &Work,
        envelope: &Envelope,
        validators: &[Validator],
        briefing: &mut Briefing,
        supervisor: &mut Supervisor,
    ) -> io::Result<TurnResult> {
        let mut host = match self.host {
            Host::Command(host) => *host,
            Host::Done(result) => {
                work.charge(result.usage());
                return Ok(*result);
            }
        };
        let reporting = if self.preset.is_some() { Reporting::Answer } else { Reporting::File(briefing.result()) };
        let checks: Vec<String> = validators.iter().map(Validator::spelt).collect();
        let prompt = self.prompt.as_ref().map(|it| it.render(envelope, &checks, briefing.place.is_some(), &reporting));
        let prompt = prompt.map(|text| briefing.add("VOCABLE_PROMPT", &text)).transpose()?;
        if let Some(preset) = &self.preset {
            let schema = result_schema().to_string();
            host.args(preset.arguments(envelope, &checks, &schema, &briefing.add("VOCABLE_SCHEMA", &schema)?));
        }
        briefing.inform(&mut host, prompt.as_deref())?;

        let reader = self.preset.as_ref().map(|preset| Reader::new(preset, &work.seen.output));
        let read = reader.as_ref().map(|reader| move |bytes: &[u8]| reader.read(bytes));
        let ending = supervisor.run(host, &|bytes| work.seen.output.echo(bytes), read.as_ref().map(|it| it as _))?;
        let said = outcome::Said::of(&briefing.result(), reader.map(Reader::end))?;
        work.charge(said.usage(self.prices));
        Ok(said.result(work, ending, prompt.is_some()))
    }
}
