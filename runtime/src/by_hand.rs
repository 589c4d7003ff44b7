//! Turns in two calls, for an agent that nothing of ours has started.

use std::time::Duration;

use crate::agent::{ChargeRun, CommandKind, TurnResult};
use crate::domain::turn::{self, Mode};
use crate::domain::{by_hand, check_amount};
use crate::operation::Operation;
use crate::{Begun, Error, OperationId, Result, Runtime, TurnOutcome, Work, project};

impl Runtime {
    /// Leases the next todo and reserves a slot, as [`run_turn`](Self::run_turn) does, and leaves the work to the
    /// caller. The lease lasts for `lease`, or else for the goal's timeout. The same names give the same todo again,
    /// and extend the lease.
    pub fn begin_turn(&mut self, goal: &str, agent: &str, turn: &str, lease: Option<Duration>) -> Result<Begun> {
        let timeout = self.goals.read(goal, |state, _| state.goal().timeout())?;
        let lease_ms = lease.map_or(timeout, |it| it.as_millis().try_into().unwrap_or(i64::MAX));
        check_amount("lease", lease_ms, 1)?;
        self.take_turn(goal, (agent, turn), Mode::Begin(lease_ms), None::<fn(&Work) -> TurnResult>)
    }

    /// Extends the lease of a turn that was begun by hand. Says whether it could: the turn must be at work, and within
    /// its timeout.
    pub fn renew_turn(&mut self, goal: &str, agent: &str, turn: &str) -> Result<bool> {
        let key = self.goals.read(goal, |state, _| turn::key(state, agent, turn))?;
        let operation = Operation::new(goal, OperationId::random(), CommandKind::RenewTurn, &key);
        Ok(self.goals.operate(&operation, |draft| by_hand::renew(draft, &key))?.result)
    }

    /// Counts the cost that a result gives to its turn's last run, for a turn that had ended before it was finished.
    pub fn charge_turn(&mut self, goal: &str, agent: &str, turn: &str, result: &TurnResult) -> Result<()> {
        let last = self.turn_record(goal, agent, turn)?.runs.pop();
        let key = self.goals.peek(goal, |state| turn::key(state, agent, turn));
        last.map_or(Ok(()), |run| self.charge_run(goal, &ChargeRun::new(key, run.attempt, result.usage())))
    }

    /// Validates and settles a turn that was begun by hand, with the result that `report` gives. That is not called if
    /// the turn has a result already, or has lost its todo. A lease that has run out is good until another takes it.
    pub fn finish_turn(
        &mut self,
        goal: &str,
        agent: &str,
        turn: &str,
        report: impl FnOnce(&Work) -> TurnResult,
    ) -> Result<TurnOutcome> {
        let folder = self.goals.read(goal, |state, _| by_hand::folder(state, &turn::key(state, agent, turn)))?;
        if let Some(folder) = folder.filter(|folder| !project::is_still_at(folder.as_ref())) {
            let remedy = "finish it there, or begin it again here to have it validated here";
            return Err(Error::invalid(format!("the turn `{turn}` was begun in {folder}: {remedy}")));
        }
        self.take_turn(goal, (agent, turn), Mode::Finish, Some(report)).map(Begun::outcome)
    }
}
