//! Replays a goal from its first commit, trusting nothing that is stored beside the log.

use crate::agent::Audit;
use crate::log::{self, Delta, Head, Tip};
use crate::operation::{check_goal, missing};
use crate::store::{AuthorityStore, Commit};
use crate::{Result, Runtime};

/// Verifies the chain and each receipt's lookup, and shows each commit to `visit` with the goal after it.
pub(crate) fn replay(
    store: &mut dyn AuthorityStore,
    goal: &str,
    mut visit: impl FnMut(Commit, &Head) -> Result<()>,
) -> Result<Head> {
    let mut head = Head::default();
    Tip::default().walk(store, goal, usize::MAX, |store, commit| {
        if store.receipt(goal, &commit.operation)?.as_ref() != Some(&commit) {
            return Err(log::damaged(goal, commit.revision, "is not found by its operation's id"));
        }
        head.state.extend(log::part::<Delta>(goal, &commit)?.changes);
        head.tip = Tip::of(&commit);
        visit(commit, &head)
    })?;
    Ok(head)
}

impl Runtime {
    /// Replays the goal's whole log, and verifies its chain of digests, its receipts and its checkpoint.
    pub fn audit(&mut self, goal: &str) -> Result<Audit> {
        check_goal(goal)?;
        let checkpoint = self.goals.store.load(goal)?;
        let head = replay(&mut *self.goals.store, goal, |_, Head { tip, state }| {
            match checkpoint.as_ref().filter(|it| it.revision == tip.revision).map(|it| log::restore(it, tip)) {
                Some(kept) if kept.as_ref().is_none_or(|kept| kept.snapshot() != state.snapshot()) => {
                    Err(log::damaged(goal, tip.revision, "has a checkpoint that does not match the log"))
                }
                _ => Ok(()),
            }
        })?;
        match checkpoint {
            Some(checkpoint) if checkpoint.revision > head.tip.revision => Err(log::lost(goal, checkpoint.revision)),
            _ if head.state.charter.is_none() => Err(missing(goal)),
            _ => Ok(Audit::new(head.tip.revision.0, head.tip.digest)),
        }
    }
}
