//! What every loop shares, in the command and in the clients: the names of its turns, and when it waits or ends.

use crate::agent::{Decision, EffectStatus, LoopStep, RunDecision};
use crate::{OperationId, Result, Runtime};

/// Marks the turns that a loop began, which the next loop of that agent resumes.
const PREFIX: &str = "loop-";
/// How often a waiting loop looks for changes by others.
pub const LOOP_PAUSE_MS: i64 = 500;

/// The id for a loop's next turn.
pub fn loop_turn_id() -> String {
    format!("{PREFIX}{}", &OperationId::random().as_str()[..16])
}

impl RunDecision {
    /// Whether a loop stays up after this decision. With `waits`, it does so for a person too.
    pub fn keeps_loop_up(&self, waits: bool) -> bool {
        match self.decision {
            Decision::Run | Decision::Wait | Decision::Repair => true,
            Decision::Finished => false,
            _ => waits,
        }
    }
}

impl Runtime {
    /// The turns that a loop of this agent has left unsettled, and that may go on. They are resumed before a repair
    /// could abandon them.
    pub fn interrupted_turns(&mut self, goal: &str, agent: &str) -> Result<Vec<String>> {
        let own = self.unsettled_turns(goal)?.into_iter().filter(|it| it.agent == agent && it.turn.starts_with(PREFIX));
        let free = own.filter(|it| it.kept.is_none() && it.effects.iter().all(|it| it.status != EffectStatus::Unknown));
        Ok(free.map(|it| it.turn).collect())
    }

    /// What a loop of this agent does next. This also polls the monitors that are due.
    pub fn next_step(&mut self, goal: &str, agent: &str, waits: bool) -> Result<LoopStep> {
        self.poll_monitors(goal)?;
        let (interrupted, decision) = (self.interrupted_turns(goal, agent)?.pop(), self.should_run(goal, agent)?);
        let allowed = self.hints(goal)?.into_iter().filter(|hint| hint.allowed && interrupted.is_none());
        let turn = interrupted.clone().or_else(|| (decision.decision == Decision::Run).then(loop_turn_id));
        let pause_ms = (turn.is_some() || decision.keeps_loop_up(waits)).then_some(LOOP_PAUSE_MS);
        Ok(LoopStep { turn, pause_ms, ..LoopStep::new(allowed.map(|hint| hint.id).collect(), decision) })
    }
}
