//! What a commit holds, and how a goal's state is read back from its log. Nothing is used unverified.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::agent::{CommandKind, Event};
use crate::digest::digest;
use crate::domain::Draft;
use crate::domain::state::State;
use crate::domain::stored::Change;
use crate::store::{AuthorityStore, Checkpoint, Commit, Revision};
use crate::{Error, OperationId, Result};

/// How many commits one scan asks for.
const PAGE: usize = 256;

/// The body of a commit. Each reader takes only its own part.
#[derive(Serialize)]
struct Body<'a, T> {
    at: i64,
    command: CommandKind,
    request: &'a str,
    result: &'a T,
    events: &'a [Event],
    changes: &'a [Change],
}

#[derive(Deserialize)]
pub(crate) struct Delta {
    pub changes: Vec<Change>,
}

#[derive(Deserialize)]
pub(crate) struct Asked {
    /// The digest of the request.
    pub request: String,
}

#[derive(Deserialize)]
pub(crate) struct Receipt<T> {
    pub result: T,
}

#[derive(Deserialize)]
pub(crate) struct Story {
    pub at: i64,
    pub command: CommandKind,
    pub events: Vec<Event>,
}

pub(crate) fn damaged(goal: &str, revision: Revision, how: &str) -> Error {
    Error::corrupt(format!("commit {} of the goal `{goal}` {how}", revision.0))
}

fn verify(goal: &str, commit: &Commit) -> Result<()> {
    let is_whole = commit.true_digest(goal) == commit.digest;
    if is_whole { Ok(()) } else { Err(damaged(goal, commit.revision, "does not match its digest")) }
}

/// A part of a verified commit's body.
pub(crate) fn part<T: DeserializeOwned>(goal: &str, commit: &Commit) -> Result<T> {
    serde_json::from_str(&commit.body)
        .map_err(|cause| damaged(goal, commit.revision, &format!("cannot be read: {cause}")))
}

pub(crate) fn receipt(store: &mut dyn AuthorityStore, goal: &str, operation: &OperationId) -> Result<Option<Commit>> {
    store.receipt(goal, operation)?.map(|commit| verify(goal, &commit).map(|()| commit)).transpose()
}

/// What an operation gave, if it was committed.
pub(crate) fn result<T: DeserializeOwned>(
    store: &mut dyn AuthorityStore,
    goal: &str,
    operation: &OperationId,
) -> Result<Option<T>> {
    receipt(store, goal, operation)?.map(|commit| part(goal, &commit).map(|Receipt { result }| result)).transpose()
}

/// Visits the commits from `last` back to the first, for as long as `visit` says so.
pub(crate) fn walk_back(
    store: &mut dyn AuthorityStore,
    goal: &str,
    last: Revision,
    mut visit: impl FnMut(&Commit) -> Result<bool>,
) -> Result<()> {
    let (mut end, mut size, mut child) = (last.0, 8, None::<Commit>);
    while end > 0 {
        let start = (end - size + 1).max(1);
        let mut page = store.scan(goal, Revision(start), (end - start + 1) as usize)?;
        for revision in (start..=end).rev().map(Revision) {
            let commit = page.pop().filter(|it| it.revision == revision);
            let commit = commit.ok_or_else(|| damaged(goal, revision, "is missing"))?;
            verify(goal, &commit)?;
            if let Some(child) = child.filter(|child| child.parent != commit.digest) {
                return Err(damaged(goal, child.revision, "does not follow from the one before it"));
            } else if !visit(&commit)? {
                return Ok(());
            }
            child = Some(commit);
        }
        (end, size) = (start - 1, (size * 2).min(PAGE as i64));
    }
    Ok(())
}

/// A part of one commit, which the goal is known to have.
pub(crate) fn part_at<T: DeserializeOwned>(store: &mut dyn AuthorityStore, goal: &str, at: Revision) -> Result<T> {
    let commit = store.scan(goal, at, 1)?.pop().filter(|it| it.revision == at).ok_or_else(|| lost(goal, at))?;
    verify(goal, &commit).and_then(|()| part(goal, &commit))
}

/// The last commit that has been read. The default comes before the first.
#[derive(Clone, Default)]
pub(crate) struct Tip {
    pub revision: Revision,
    pub digest: String,
}

impl Tip {
    pub fn of(commit: &Commit) -> Self {
        Self { revision: commit.revision, digest: commit.digest.clone() }
    }

    /// Visits each commit after this one, and moves past it. Says whether that was all, or `pages` ran out.
    pub fn walk(
        &mut self,
        store: &mut dyn AuthorityStore,
        goal: &str,
        pages: usize,
        mut visit: impl FnMut(&mut dyn AuthorityStore, Commit) -> Result<()>,
    ) -> Result<bool> {
        for _ in 0..pages {
            // The tip is read again, to notice a store that has been put back to an earlier state.
            let page = store.scan(goal, self.revision.max(Revision(1)), PAGE)?;
            let (is_last, mut page) = (page.len() < PAGE, page.into_iter());
            if self.revision > Revision(0) && page.next().is_none_or(|known| known.digest != self.digest) {
                return Err(lost(goal, self.revision));
            }
            for commit in page {
                if commit.revision.0 != self.revision.0 + 1 {
                    return Err(damaged(goal, Revision(self.revision.0 + 1), "is missing"));
                }
                verify(goal, &commit)?;
                if commit.parent != self.digest {
                    return Err(damaged(goal, commit.revision, "does not follow from the one before it"));
                }
                let next = Self::of(&commit);
                visit(store, commit)?;
                *self = next;
            }
            if is_last {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The commit that puts a draft after this one.
    pub fn then(&self, goal: &str, operation: OperationId, entry: Entry<impl Serialize>, draft: &Draft) -> Commit {
        let Entry { command, request, result } = entry;
        let body = Body { at: draft.now, command, request, result, events: &draft.events, changes: &draft.changes };
        let body = serde_json::to_string(&body).expect("the domain's types are JSON");
        self.link(goal, operation, body)
    }

    pub fn link(&self, goal: &str, operation: OperationId, body: String) -> Commit {
        let (revision, parent) = (Revision(self.revision.0 + 1), self.digest.clone());
        let commit = Commit { revision, operation, parent, digest: String::new(), body };
        Commit { digest: commit.true_digest(goal), ..commit }
    }
}

/// What a commit's receipt is to hold.
pub(crate) struct Entry<'a, T> {
    pub command: CommandKind,
    pub request: &'a str,
    pub result: &'a T,
}

pub(crate) fn lost(goal: &str, revision: Revision) -> Error {
    Error::truncated(format!("the goal `{goal}` has lost commit {}, which it once had", revision.0))
}

pub(crate) fn checkpoint(tip: &Tip, state: &State) -> Checkpoint {
    let state = serde_json::to_string(&state.snapshot()).expect("the domain's types are JSON");
    Checkpoint { revision: tip.revision, digest: digest(&[&tip.digest, &state]), state }
}

/// The interval grows with the state. So a commit's share of a checkpoint is a few entries, and the
/// commits after one cost less to read than it does. One commit that changes much, as an import does, counts as many.
pub(crate) fn is_checkpoint_due(revision: Revision, draft: &Draft) -> bool {
    let interval = (draft.size() / 8).next_power_of_two().max(16);
    (revision.0 as usize).is_multiple_of(interval) || draft.changes.len() > interval.max(PAGE)
}

/// The state that a checkpoint holds, unless it is damaged.
pub(crate) fn restore(checkpoint: &Checkpoint, tip: &Tip) -> Option<State> {
    let is_whole = digest(&[&tip.digest, &checkpoint.state]) == checkpoint.digest;
    let changes: Vec<Change> = is_whole.then(|| serde_json::from_str(&checkpoint.state).ok())??;
    let mut state = State::default();
    state.extend(changes);
    Some(state)
}

/// A goal as of one commit.
#[derive(Default)]
pub(crate) struct Head {
    pub tip: Tip,
    pub state: State,
}

impl Head {
    /// A damaged checkpoint costs only time, since the log has everything.
    pub fn load(store: &mut dyn AuthorityStore, goal: &str) -> Result<Self> {
        let mut head = Self::default();
        if let Some(checkpoint) = store.load(goal)? {
            let base =
                store.scan(goal, checkpoint.revision, 1)?.pop().ok_or_else(|| lost(goal, checkpoint.revision))?;
            let tip = Tip::of(&base);
            head = restore(&checkpoint, &tip).map_or(head, |state| Self { tip, state });
        }
        head.follow(store, goal, usize::MAX)?;
        Ok(head)
    }

    /// Reads what others have committed. If that is much, a checkpoint is the shorter way.
    pub fn catch_up(&mut self, store: &mut dyn AuthorityStore, goal: &str) -> Result<()> {
        if !self.follow(store, goal, 1 + self.state.size() / PAGE)? {
            *self = Self::load(store, goal)?;
        }
        Ok(())
    }

    fn follow(&mut self, store: &mut dyn AuthorityStore, goal: &str, pages: usize) -> Result<bool> {
        self.tip
            .walk(store, goal, pages, |_, commit| part(goal, &commit).map(|it: Delta| self.state.extend(it.changes)))
    }
}
