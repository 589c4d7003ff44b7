//! The attempts that a client is in the middle of.
//!
//! A call starts its attempt if this server does not know it, and a report counts only if it answers the
//! step that is due. So a client whose server has died just sends its last call to a new one.

use std::collections::HashMap;

use crate::Runtime;
use crate::agent::{AttemptMethod, AttemptParams, AttemptStep, EffectOutcome, StepReport};

use super::Fault;
use super::worker::{Answer, Job, Worker};

/// Each has a thread and a connection.
const MAX_ATTEMPTS: usize = 256;

#[derive(Default)]
pub(super) struct Attempts {
    /// With the step that each waits at.
    live: HashMap<String, (Worker, AttemptStep)>,
    /// The last one to finish. It has read its goals, and need only catch up.
    spare: Option<Worker>,
}

fn answer(step: &AttemptStep, report: StepReport) -> Option<Answer> {
    if step.work.is_some() {
        return report.result.map(Answer::Result);
    }
    step.run.as_ref().or(step.read_back.as_ref()).filter(|effect| Some(&effect.key) == report.effect.as_ref())?;
    match (report.ran, report.found) {
        // A run that happened is its own readback.
        (Some(ran), _) if step.run.is_some() || ran.outcome == EffectOutcome::Committed => Some(Answer::Effect(ran)),
        (_, Some(found)) if step.read_back.is_some() => Some(Answer::Effect(found)),
        _ => None,
    }
}

impl Attempts {
    pub fn call(
        &mut self,
        runtime: &Runtime,
        method: AttemptMethod,
        params: AttemptParams,
    ) -> Result<AttemptStep, Fault> {
        let AttemptParams { attempt, goal, agent, turn, hint, force, providers, report, .. } = params;
        let job = match method {
            AttemptMethod::RunTurn => {
                let [agent, turn] = Fault::require([("agent", agent), ("turn", turn)])?;
                Job::Turn { goal, agent, turn }
            }
            AttemptMethod::RunRepair => {
                let [hint] = Fault::require([("hint", hint)])?;
                Job::Repair { goal, hint, is_forced: force == Some(true) }
            }
            _ => {
                self.live.remove(&attempt);
                return Ok(AttemptStep::new());
            }
        };
        let (worker, mut step) = match self.live.remove(&attempt) {
            Some((worker, step)) => worker.unasked_step().unwrap_or(Ok(step)).map(|step| (worker, step))?,
            None if self.live.len() >= MAX_ATTEMPTS => {
                return Err(Fault::invalid(
                    Fault::BAD_REQUEST,
                    format!("{MAX_ATTEMPTS} attempts are already under way"),
                ));
            }
            None => {
                let offers = providers.unwrap_or_default();
                let spare = self.spare.take().filter(|spare| spare.offers == offers);
                let worker = spare.map_or_else(|| runtime.another().map(|own| Worker::new(own, offers)), Ok)?;
                worker.start(job).map(|step| (worker, step))?
            }
        };
        if let Some(answer) = report.and_then(|report| answer(&step, report)) {
            step = worker.answer(answer)?;
        }
        if step.work.is_some() || step.run.is_some() || step.read_back.is_some() {
            self.live.insert(attempt, (worker, step.clone()));
        } else {
            self.spare = Some(worker);
        }
        Ok(step)
    }
}
