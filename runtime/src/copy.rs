//! Takes a goal from one store to another: backup, restore and migration.

use crate::agent::{CommandKind, ErrorCode, Goal, GoalStatus, Refusal};
use crate::audit::replay;
use crate::domain::{Draft, goal as rules};
use crate::log::{self, Head, Receipt, Tip};
use crate::operation::{Operation, check_goal, is_conflict, missing, send};
use crate::store::{AuthorityStore, Commit};
use crate::{Applied, Error, OperationId, Result, Runtime, view};

fn exists(goal: &str) -> Error {
    let message = format!("the other store has a goal `{goal}` with changes of its own, which are never overwritten");
    Error::refusal(Refusal::GoalExists, message)
}

/// The id of the commit that ends a copy of the log up to `digest`.
fn arrival_id(digest: &str) -> OperationId {
    OperationId::reserved(&format!("copy/{digest}"))
}

fn whole_log(store: &mut dyn AuthorityStore, goal: &str) -> Result<(Head, Vec<Commit>)> {
    let mut commits = Vec::new();
    let head = replay(store, goal, |commit, _| {
        commits.push(commit);
        Ok(())
    })?;
    Ok((head, commits))
}

/// The end of the goal's log in `store`, and how many of `commits` it has. It must be empty, or end with the arrival
/// of an earlier copy: one from this log, or the one that this log was restored from.
fn progress(store: &mut dyn AuthorityStore, goal: &str, commits: &[Commit]) -> Result<(Tip, usize)> {
    let (Head { tip, .. }, own) = whole_log(store, goal).map_err(|fault| match fault.code() {
        ErrorCode::StoreCorrupt | ErrorCode::StoreTruncated => Error::refusal(
            Refusal::GoalExists,
            format!("in the other store {}, and nothing is overwritten, so restore into a new store", fault.message()),
        ),
        _ => fault,
    })?;
    let Some(last) = own.last() else { return Ok((tip, 0)) };
    let is_arrival = log::part::<log::Story>(goal, last)?.command == CommandKind::ReceiveGoal;
    let shared = commits.iter().rposition(|it| it.digest == last.digest || arrival_id(&it.digest) == last.operation);
    shared.filter(|_| is_arrival).map(|position| (tip, position + 1)).ok_or_else(|| exists(goal))
}

impl Runtime {
    /// Copies a goal with its whole log, so that its operations still replay, or brings an earlier copy up to date
    /// if nothing else has changed it. No lease is live in the copy. If this is interrupted, run it again.
    pub fn copy(&mut self, goal: &str, to: &mut Runtime) -> Result<Applied<Goal>> {
        check_goal(goal)?;
        let (Head { tip: source, mut state }, mut commits) = whole_log(&mut *self.goals.store, goal)?;
        let status = match state.charter.as_ref().ok_or_else(|| missing(goal))?.goal.status {
            // Nothing is committed after a seal, and its receipt has the status from before it.
            GoalStatus::Migrated => log::part::<Receipt<GoalStatus>>(goal, &commits[commits.len() - 1])?.result,
            status => status,
        };
        let (store, id) = (&mut *to.goals.store, arrival_id(&source.digest));
        let arrived = |store: &mut dyn AuthorityStore, replayed| {
            Ok(log::result(store, goal, &id)?.map(|result| Applied { result, replayed }))
        };
        if let Some(before) = arrived(store, true)? {
            return Ok(before);
        }
        let (mut tip, shared) = progress(store, goal, &commits)?;
        commits.drain(..shared);
        // Each arrival takes a revision of the copy's, so what follows one is chained anew.
        for commit in &mut commits {
            *commit = tip.link(goal, commit.operation.clone(), std::mem::take(&mut commit.body));
            tip = Tip::of(commit);
        }
        let view = view::path(&state, self.home.as_deref()).map(|path| view::anchored(&path, to.home.as_deref()));
        let (view, now, identity) = (view.transpose()?, store.now()?, store.identity().clone());
        let mut draft = Draft::new(&mut state, &identity, now);
        draft.found = view.as_ref();
        rules::receive(&mut draft, status);
        let operation = Operation::new(goal, id.clone(), CommandKind::ReceiveGoal, &source.digest);
        let arrival = tip.then(goal, id.clone(), operation.entry(draft.goal()), &draft);
        let (checkpoint, mut is_in_doubt) = (log::checkpoint(&Tip::of(&arrival), &draft), false);
        commits.push(arrival);
        let sent =
            if self.goals.is_dry { Ok(()) } else { send(store, goal, &commits, Some(&checkpoint), &mut is_in_doubt) };
        let copied = match sent {
            Ok(()) => Ok(Applied { result: draft.goal().clone(), replayed: false }),
            Err(error) if is_conflict(&error) => arrived(store, !is_in_doubt).and_then(|found| found.ok_or(error)),
            Err(error) => Err(error),
        };
        copied.map_err(|error| if is_in_doubt { error.into_ambiguous() } else { error })
    }

    /// Seals the goal here, so that it takes no more changes, and then copies it. If this is
    /// interrupted, run it again.
    pub fn migrate(&mut self, goal: &str, to: &mut Runtime) -> Result<Applied<Goal>> {
        let destination = to.goals.store.identity().clone();
        match self.goals.read(goal, |state, _| state.charter().moved_to.clone())? {
            Some(moved_to) if moved_to == destination.0 => {}
            Some(_) => return Err(rules::migrated(goal)),
            None if destination == *self.goals.store.identity() => return Err(exists(goal)),
            None => {
                // A log that cannot be copied must not be sealed.
                progress(&mut *to.goals.store, goal, &whole_log(&mut *self.goals.store, goal)?.1)?;
                let operation = Operation::new(goal, OperationId::random(), CommandKind::SealGoal, &destination.0);
                self.goals.operate(&operation, |draft| Ok(rules::seal(draft, &destination)))?;
            }
        }
        self.copy(goal, to)
    }
}
