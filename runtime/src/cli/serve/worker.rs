//! A thread that runs turns through the library, with the client as their host and providers. So the
//! library renews the lease, even while the client's own thread or event loop is blocked.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::agent::TurnResult;
use crate::agent::{AttemptStep, EffectOutcome, EffectReport, EffectTry, HostResultKind, ProviderOffer};
use crate::{EffectCall, EffectError, EffectProvider, Readback, Result, Runtime, TurnOutcome, Work};
use serde_json::Value;

pub(super) enum Job {
    Turn { goal: String, agent: String, turn: String },
    Repair { goal: String, hint: String, is_forced: bool },
}

pub(super) enum Answer {
    Result(Value),
    Effect(EffectReport),
}

/// Dropping it ends its attempt as a crash would.
pub(super) struct Worker {
    pub offers: Vec<ProviderOffer>,
    jobs: Sender<Job>,
    answers: Sender<Answer>,
    steps: Receiver<Result<AttemptStep>>,
}

/// The thread's end of the channels.
struct Client {
    steps: Sender<Result<AttemptStep>>,
    answers: Mutex<Receiver<Answer>>,
}

impl Worker {
    pub fn new(runtime: Runtime, offers: Vec<ProviderOffer>) -> Self {
        let ((jobs, job_list), (answers, answer_list), (step_list, steps)) =
            (mpsc::channel(), mpsc::channel(), mpsc::channel());
        let client = Arc::new(Client { steps: step_list, answers: Mutex::new(answer_list) });
        let mut runtime = offers.iter().fold(runtime, |runtime, offer| {
            runtime.with_provider(&offer.name, Provider { offer: offer.clone(), client: client.clone() })
        });
        std::thread::spawn(move || {
            job_list.iter().for_each(|job| _ = client.steps.send(client.run(&mut runtime, job)))
        });
        Self { offers, jobs, answers, steps }
    }

    pub fn start(&self, job: Job) -> Result<AttemptStep> {
        let _ = self.jobs.send(job);
        self.next_step()
    }

    pub fn answer(&self, answer: Answer) -> Result<AttemptStep> {
        let _ = self.answers.send(answer);
        self.next_step()
    }

    /// The end of an attempt that was cancelled, timed out or lost its lease.
    pub fn unasked_step(&self) -> Option<Result<AttemptStep>> {
        self.steps.try_recv().ok()
    }

    fn next_step(&self) -> Result<AttemptStep> {
        self.steps.recv().expect("the thread lives as long as its worker")
    }
}

impl Client {
    fn run(&self, runtime: &mut Runtime, job: Job) -> Result<AttemptStep> {
        let step = AttemptStep::new();
        match job {
            Job::Turn { goal, agent, turn } => {
                Ok(match runtime.run_turn(&goal, &agent, &turn, |work| self.host(work))? {
                    TurnOutcome::Idle(decision) => step.with_replayed(false).with_idle(*decision),
                    TurnOutcome::Settled(settled) => {
                        step.with_replayed(settled.replayed).with_settlement(settled.result)
                    }
                })
            }
            Job::Repair { goal, hint, is_forced } => {
                let repaired =
                    if is_forced { runtime.force_repair(&goal, &hint) } else { runtime.repair(&goal, &hint) }?;
                Ok(step.with_replayed(repaired.replayed).with_repair(repaired.result))
            }
        }
    }

    /// `None` if it is no longer wanted.
    fn ask(&self, step: AttemptStep, is_wanted: impl Fn() -> bool) -> Option<Answer> {
        let answers = self.answers.lock().expect("only this thread locks it");
        // One that came too late for an earlier step must not be taken for this one's.
        answers.try_iter().for_each(drop);
        let _ = self.steps.send(Ok(step));
        while is_wanted() {
            match answers.recv_timeout(Duration::from_millis(100)) {
                Ok(answer) => return Some(answer),
                Err(RecvTimeoutError::Timeout) => {}
                // Nothing may be journalled for a client that has left.
                Err(RecvTimeoutError::Disconnected) => std::panic::resume_unwind(Box::new(())),
            }
        }
        None
    }

    fn host(&self, work: &Work) -> TurnResult {
        let invalid = |why| TurnResult::new(HostResultKind::ValidationFailed).with_summary(why);
        let (step, start) = (AttemptStep::new().with_work(work.envelope.clone()), Instant::now());
        match self.ask(step, || !work.is_lost() && start.elapsed() < work.timeout) {
            Some(Answer::Result(result)) => TurnResult::from_json(&result)
                .unwrap_or_else(|why| invalid(format!("the host's result is not valid: {why}"))),
            // It counts only after a timeout.
            _ => TurnResult::new(HostResultKind::HostFailed)
                .with_summary(format!("the host was told to stop after {:.0?}", work.timeout)),
        }
    }
}

struct Provider {
    offer: ProviderOffer,
    client: Arc<Client>,
}

impl Provider {
    fn ask(&self, call: &EffectCall, step: fn(AttemptStep, EffectTry) -> AttemptStep) -> (EffectOutcome, Value) {
        let effect = EffectTry::new(&self.offer.name, call.key, call.payload.clone(), call.epoch.into());
        match self.client.ask(step(AttemptStep::new(), effect), || true) {
            Some(Answer::Effect(report)) => (report.outcome, report.output.unwrap_or_default()),
            _ => (EffectOutcome::Unknown, Value::Null),
        }
    }
}

impl EffectProvider for Provider {
    fn run(&mut self, call: &EffectCall) -> Result<Value, EffectError> {
        let reason = |output: Value| output.as_str().map_or_else(|| output.to_string(), str::to_owned);
        match self.ask(call, AttemptStep::with_run) {
            (EffectOutcome::Committed, output) => Ok(output),
            (EffectOutcome::Refused, output) => Err(EffectError::Refused(reason(output))),
            (_, output) => Err(EffectError::Uncertain(reason(output))),
        }
    }

    fn read_back(&mut self, call: &EffectCall) -> Readback {
        match self.ask(call, AttemptStep::with_read_back) {
            (EffectOutcome::Committed, output) => Readback::Committed(output),
            (EffectOutcome::Absent | EffectOutcome::Refused, _) => Readback::Absent,
            _ => Readback::Unknown,
        }
    }

    fn refuses_repeats(&self) -> bool {
        self.offer.refuses_repeats
    }
}
