//! Journals the results that attempts on this machine have finished with and could not commit, as when the store was
//! away for longer than their leases. It comes before anything that could abandon such a turn or take its todo.

use crate::agent::CommandKind;
use crate::domain::result::{at_risk, rescue};
use crate::hosting::charge;
use crate::operation::Operation;
use crate::{OperationId, Result, Runtime};

/// A lease that is this near its end may run out before the step that follows.
const MARGIN_MS: i64 = 10_000;

impl Runtime {
    /// `own` is the key of a turn that is about to be taken over, whatever its lease.
    pub(crate) fn rescue(&mut self, goal: &str, own: &str) -> Result<()> {
        for (key, token) in self.goals.read(goal, |state, now| at_risk(state, own, now + MARGIN_MS))? {
            if let Some((result, providers)) = self.locks.result(&self.lock_name(&key), &token) {
                charge(&mut self.goals, goal, (&key, result.attempt), &result.result.usage(), None)?;
                let operation = Operation::new(goal, OperationId::random(), CommandKind::RescueResult, &key);
                self.goals.operate(&operation, |draft| rescue(draft, &key, &providers, &result))?;
            }
        }
        Ok(())
    }
}
