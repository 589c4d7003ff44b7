//! Takes a goal from one store to another: backup, restore and migration.

use crate::agent::{CommandKind, Goal, GoalStatus, Refusal};
use crate::audit::replay;
use crate::domain::{Draft, goal as rules};
use crate::log::{self, Head, Receipt, Tip};
use crate::operation::{Operation, check_goal, is_conflict, missing, send};
use crate::store::Revision;
use crate::{Applied, Error, OperationId, Result, Runtime};

fn exists(goal: &str) -> Error {
    Error::refusal(Refusal::GoalExists, format!("the other store has a goal `{goal}`, which is never overwritten"))
}

impl Runtime {
    /// Copies a goal with its whole log, so that its operations still replay. No lease is live in the
    /// copy. If this is interrupted, run it again.
    pub fn copy(&mut self, goal: &str, to: &mut Runtime) -> Result<Applied<Goal>> {
        check_goal(goal)?;
        let mut commits = Vec::new();
        let Head { tip, mut state } = replay(&mut *self.goals.store, goal, |commit, _| {
            commits.push(commit);
            Ok(())
        })?;
        let status = match state.charter.as_ref().ok_or_else(|| missing(goal))?.goal.status {
            // Nothing is committed after a seal, and its receipt has the status from before it.
            GoalStatus::Migrated => log::part::<Receipt<GoalStatus>>(goal, &commits[commits.len() - 1])?.result,
            status => status,
        };
        let (store, id) = (&mut *to.goals.store, OperationId::reserved(&format!("copy/{}", tip.digest)));
        let (now, identity) = (store.now()?, store.identity().clone());
        let mut draft = Draft::new(&mut state, &identity, now);
        rules::receive(&mut draft, status);
        let operation = Operation::new(goal, id.clone(), CommandKind::ReceiveGoal, &tip.digest);
        let arrival = tip.then(goal, id.clone(), operation.entry(draft.goal()), &draft);
        let (arrived, mut is_in_doubt) = (Tip::of(&arrival), false);
        commits.push(arrival);
        let doubted = |error: Error, is_in_doubt| if is_in_doubt { error.into_ambiguous() } else { error };
        let sent = match self.goals.is_dry {
            true => store.scan(goal, Revision(1), 1)?.first().map_or(Ok(()), |_| Err(Error::conflict())),
            false => send(store, goal, &commits, Some(&log::checkpoint(&arrived, &draft)), &mut is_in_doubt),
        };
        match sent {
            Ok(()) => Ok(Applied { result: draft.goal().clone(), replayed: false }),
            Err(error) if is_conflict(&error) => {
                let found = log::receipt(store, goal, &id).map_err(|error| doubted(error, is_in_doubt))?;
                let Receipt { result } = log::part(goal, &found.ok_or_else(|| exists(goal))?)?;
                Ok(Applied { result, replayed: !is_in_doubt })
            }
            Err(error) => Err(doubted(error, is_in_doubt)),
        }
    }

    /// Seals the goal here, so that it takes no more changes, and then copies it. If this is
    /// interrupted, run it again.
    pub fn migrate(&mut self, goal: &str, to: &mut Runtime) -> Result<Applied<Goal>> {
        let destination = to.goals.store.identity().clone();
        match self.goals.read(goal, |state, _| state.charter().moved_to.clone())? {
            Some(moved_to) if moved_to == destination.0 => {}
            Some(_) => return Err(rules::migrated(goal)),
            None if !to.goals.store.scan(goal, Revision(1), 1)?.is_empty() => return Err(exists(goal)),
            None => {
                // A log that cannot be copied must not be sealed.
                replay(&mut *self.goals.store, goal, |_, _| Ok(()))?;
                let operation = Operation::new(goal, OperationId::random(), CommandKind::SealGoal, &destination.0);
                self.goals.operate(&operation, |draft| Ok(rules::seal(draft, &destination)))?;
            }
        }
        self.copy(goal, to)
    }
}
