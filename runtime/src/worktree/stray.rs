//! Work that an agent did in its checkout and then left elsewhere: on another branch, on none, or in a stash.
//!
//! It would not be merged. The agent may have meant that, so a turn that has been told of it may complete without it.

use std::collections::HashSet;
use std::io;

use super::listed;
use super::todo::{Flaw, Worktree, own_branch};
use crate::agent::FailureCause;

pub(super) struct Stray {
    commit: String,
    /// Such as `the branch feature`.
    place: String,
}

pub(super) fn flaw(strays: &[Stray]) -> Option<Flaw> {
    let places: Vec<String> = strays.iter().map(|it| it.place.clone()).collect();
    let why = format!("some work is only in {}, so bring it into the checkout if it is to be merged", listed(&places));
    (!places.is_empty()).then_some((FailureCause::ResultRejected, why))
}

impl Worktree<'_> {
    /// For a command that prints a commit and some text on each line.
    fn labelled(&self, arguments: &[&str]) -> io::Result<Vec<(String, String)>> {
        let split = |line: &str| line.split_once(' ').map(|(commit, text)| (commit.to_owned(), text.to_owned()));
        Ok(self.git().run(arguments)?.lines().filter_map(split).collect())
    }

    /// The files that `side` has changed since it parted from `other`.
    fn changed_by(&self, side: &str, other: &str) -> io::Result<HashSet<String>> {
        let range = format!("{other}...{side}");
        Ok(self.git().list(&["diff", "--name-only", "--no-renames", "-z", &range, "--"])?.into_iter().collect())
    }

    /// Work that was squashed, picked or done over has left its mark on one of the same files.
    fn lacks(&self, commit: &str) -> io::Result<bool> {
        if !self.git().says(&["merge-base", commit, "HEAD"])? {
            return Ok(true);
        }
        Ok(!self.git().is_ancestor(commit, "HEAD")?
            && self.changed_by(commit, "HEAD")?.is_disjoint(&self.changed_by("HEAD", commit)?))
    }

    /// All checkouts share their branches and stashes. This one's reflog tells which commits were made in it, and a
    /// stash names the branch that it was made on.
    pub(super) fn strays(&self) -> io::Result<Vec<Stray>> {
        let (own, cancelled) = (own_branch(&self.name), self.cancelled_prefix());
        let moves =
            self.labelled(&["log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--"])?;
        let is_visit = |how: &str| how.is_empty() || how.starts_with("checkout:") || how.starts_with("reset:");
        let made: HashSet<&String> = moves.iter().filter(|(_, how)| !is_visit(how)).map(|(it, _)| it).collect();
        let branches = self
            .labelled(&["for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "refs/heads"])?
            .into_iter()
            .filter(|(commit, name)| made.contains(commit) && !name.starts_with(&cancelled))
            .map(|(commit, name)| Stray { commit, place: format!("the branch {name}") });
        let stashes = self
            .labelled(&["stash", "list", "--no-show-signature", "--format=%H %gs"])?
            .into_iter()
            .filter(|(_, subject)| subject.contains(&format!(" {own}: ")))
            .map(|(commit, _)| Stray { place: format!("the stash {commit:.12}"), commit });
        let detached = (moves.iter())
            .filter_map(|(_, how)| Some(how.strip_prefix("checkout: moving from ")?.split_once(' ')?.0.to_owned()))
            .filter(|commit| made.contains(commit))
            .map(|commit| Stray { place: format!("the commit {commit:.12}"), commit });
        let mut strays: Vec<Stray> = Vec::new();
        for stray in branches.chain(stashes).chain(detached) {
            if strays.iter().all(|it| it.commit != stray.commit) && self.lacks(&stray.commit)? {
                strays.push(stray);
            }
        }
        Ok(strays)
    }

    /// Why the todo is not complete, if there is stray work that this turn was not told of.
    pub fn new_strays(&self) -> io::Result<Option<Flaw>> {
        let mut strays = self.strays()?;
        strays.retain(|stray| self.told.iter().all(|it| it.commit != stray.commit));
        Ok(flaw(&strays))
    }
}
