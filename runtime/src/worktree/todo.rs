//! One todo's checkout: keeping its work, bringing it up to date, and validating it.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use super::checkout::Checkout;
use super::stray::{self, Stray};
use super::{Worktrees, last_start, listed, name, start_file};
use crate::Work;
use crate::agent::{Envelope, FailureCause};
use crate::domain::recovery;
use crate::git::Git;
use crate::heartbeat::Pulse;

/// Why work cannot be merged as it is.
pub(crate) type Flaw = (FailureCause, String);

/// It is locked.
pub(crate) struct Worktree<'a> {
    pub(super) all: &'a Worktrees,
    pub(super) name: String,
    pub(super) own: Checkout,
    pub(super) lock: File,
    /// The stray work that this turn's envelope names.
    pub(super) told: Vec<Stray>,
    pulse: &'a Pulse,
}

pub(super) fn own_branch(name: &str) -> String {
    format!("vocable-todo/{name}")
}

/// That of the validators' checkout.
pub(super) fn second(name: &str) -> String {
    format!("{name}.check")
}

/// The commit that the work is a change to, and the one that is being merged in to take its place.
pub(super) fn bases(name: &str) -> [String; 2] {
    ["base", "next"].map(|which| format!("refs/vocable/{name}/{which}"))
}

impl Worktrees {
    /// Makes the checkout if there is none: from its branch, or else from `commit`, which is a change to `base`.
    pub(super) fn open<'a>(
        &'a self,
        name: &str,
        [commit, base]: [&str; 2],
        pulse: &'a Pulse,
    ) -> io::Result<Worktree<'a>> {
        let (lock, own, branch) = (self.lock(name, pulse)?, Checkout::named(self, name), own_branch(name));
        let list = self.lock_list(pulse)?;
        let git = self.git(Some(&list));
        if git.commit(&format!("refs/heads/{branch}")).is_none() {
            bases(name).iter().try_for_each(|it| git.run(&["update-ref", it, base]).map(drop))?;
            git.run(&["branch", "--no-track", &branch, commit])?;
        }
        own.attach(self, &branch, &list)?;
        Ok(Worktree { all: self, name: name.to_owned(), own, lock, told: Vec::new(), pulse })
    }

    /// Brings the todo's checkout up to date. The envelope names any conflict that this leaves, or else any stray work.
    pub(crate) fn prepare<'a>(&'a self, work: &Work<'a>, envelope: &mut Envelope) -> io::Result<Worktree<'a>> {
        let tip = self.tip()?;
        let mut worktree = self.open(&name(envelope, &work.origin), [&tip, &tip], work.pulse)?;
        let (last, began_at) = last_start(&self.common, &worktree.name).unwrap_or_default();
        let hints = envelope.repair_hints.get_or_insert_default();
        if work.cancelled.as_ref() == Some(&last) {
            let detail = format!("its changes are set aside on the branch {}", worktree.set_aside(&last, &began_at)?);
            hints.retain(|hint| hint.cause != FailureCause::Cancelled);
            hints.insert(0, recovery::hint(FailureCause::Cancelled).with_detail(detail));
        }
        let flaw = worktree.catch_up()?.err();
        if flaw.is_none() {
            worktree.told = worktree.strays()?;
        }
        if let Some((cause, detail)) = flaw.or_else(|| stray::flaw(&worktree.told)) {
            match hints.iter_mut().find(|hint| hint.cause == cause) {
                Some(hint) => hint.detail = Some(detail),
                None => hints.push(recovery::hint(cause).with_detail(detail)),
            }
        }
        envelope.repair_hints.take_if(|hints| hints.is_empty());
        envelope.checkout = Some(worktree.own.folder.to_string_lossy().into_owned());
        if last != envelope.key {
            std::fs::write(start_file(&self.common, &worktree.name), format!("{} {}", envelope.key, worktree.head()?))?;
        }
        Ok(worktree)
    }
}

impl Worktree<'_> {
    pub(super) fn git(&self) -> Git<'_> {
        self.own.git(&self.lock)
    }

    pub fn place(&self) -> io::Result<PathBuf> {
        self.own.place(self.all)
    }

    pub(super) fn head(&self) -> io::Result<String> {
        self.git().run(&["rev-parse", "HEAD"])
    }

    /// An agent may have switched to another branch, even the target, on which nothing of ours may be committed.
    fn return_to_own_branch(&self) -> io::Result<()> {
        let (git, own) = (self.git(), format!("refs/heads/{}", own_branch(&self.name)));
        if git.run(&["symbolic-ref", "--quiet", "HEAD"]).ok().as_ref() != Some(&own) {
            if let Some(left) = git.commit(&own).filter(|it| !git.is_ancestor(it, "HEAD").unwrap_or(false)) {
                git.run(&["update-ref", &format!("{own}-left-{left:.6}"), &left])?;
            }
            git.run(&["update-ref", &own, "HEAD"])?;
            git.run(&["symbolic-ref", "HEAD", &own])?;
        }
        Ok(())
    }

    /// Gives the repositories within the checkout, which it leaves out: a commit would hold none of their files.
    fn commit(&self) -> io::Result<Vec<String>> {
        self.return_to_own_branch()?;
        let nested = self.nested_repositories()?;
        let excluded = nested.iter().map(|path| format!(":(exclude,literal){}", path.trim_end_matches('/')));
        self.git()
            .run(&["add", "--all", "--", "."].map(str::to_owned).into_iter().chain(excluded).collect::<Vec<_>>())?;
        if self.own.private.join("MERGE_HEAD").exists() || !self.git().says(&["diff", "--cached", "--quiet"])? {
            self.git().run(&["commit", "--quiet", "--allow-empty", "--message", "Keep a turn's work"])?;
        }
        Ok(nested)
    }

    /// Commits the work, unless git is in the middle of a conflict.
    pub fn save(&self) -> io::Result<()> {
        if self.is_mid_merge()? { Ok(()) } else { self.commit().map(drop) }
    }

    /// How the name of each branch with a cancelled turn's work begins.
    pub(super) fn cancelled_prefix(&self) -> String {
        format!("{}-cancelled-", own_branch(&self.name))
    }

    /// Takes the checkout back to where a cancelled turn began, and gives the branch that keeps what that turn did.
    fn set_aside(&self, key: &str, began_at: &str) -> io::Result<String> {
        let branch = format!("{}{key:.6}", self.cancelled_prefix());
        self.commit()?;
        // After a crash just past the reset, the branch is there already.
        if self.git().commit(&branch).is_none() && self.head()? != began_at {
            self.git().run(&["update-ref", &format!("refs/heads/{branch}"), "HEAD"])?;
        }
        self.git().run(&["reset", "--quiet", "--hard", began_at])?;
        self.forget_conflicts().map(|()| branch)
    }

    /// Commits the work, and merges the target into it.
    pub fn catch_up(&self) -> io::Result<Result<(), Flaw>> {
        if let Some(conflict) = self.open_conflicts()? {
            return Ok(Err((FailureCause::MergeConflict, conflict)));
        }
        self.remove_notes()?;
        let nested = self.commit()?;
        self.forget_conflicts()?;
        if !nested.is_empty() {
            let why = format!("git would keep no file of the repository {}, so remove its `.git`", listed(&nested));
            return Ok(Err((FailureCause::ResultRejected, why)));
        }
        let changed = self.changed_submodules()?;
        if !changed.is_empty() {
            let why =
                format!("no commit would hold the changes in the submodule {}, so move or undo them", listed(&changed));
            return Ok(Err((FailureCause::ResultRejected, why)));
        }
        let Some(news) = self.news()? else { return Ok(Ok(())) };
        let merged = self.git().merge(&["--ff"], &news);
        match self.open_conflicts()? {
            Some(conflict) => Ok(Err((FailureCause::MergeConflict, conflict))),
            None => merged.map(Ok),
        }
    }

    /// The commit to merge in, if the target has moved. If it was rewritten, as by an amend, that is its tree on top
    /// of the old base. Otherwise the work would bring back the commits that were taken out.
    fn news(&self) -> io::Result<Option<String>> {
        let (git, [base, next], tip) = (self.git(), bases(&self.name), self.all.tip()?);
        if git.is_ancestor(&next, "HEAD")? {
            git.run(&["update-ref", &base, &next])?;
        }
        // The agent may have merged the target itself, which the target's reflog shows.
        if let Ok(fork) = git.run(&["merge-base", "--fork-point", &self.all.branch, "HEAD"])
            && git.is_ancestor(&base, &fork)?
        {
            git.run(&["update-ref", &base, &fork])?;
        }
        if git.commit(&base).as_ref() == Some(&tip) && git.is_ancestor(&tip, "HEAD")? {
            return git.run(&["update-ref", &next, &tip]).map(|_| None);
        }
        let news = match git.commit(&base) {
            Some(base) if !git.is_ancestor(&base, &tip)? => {
                git.run(&["commit-tree", &format!("{tip}^{{tree}}"), "-p", &base, "-m", "Follow a rewritten branch"])?
            }
            _ => tip,
        };
        git.run(&["update-ref", &next, &news]).map(|_| Some(news))
    }

    /// Runs the validators on the last commit, in the folder that `run` is given. If they pass and have changed a
    /// tracked file, as a formatter or a generator does, all that they wrote is part of what passed, and so of the work.
    pub fn validate(
        &self,
        run: impl FnOnce(PathBuf) -> io::Result<Result<(), String>>,
    ) -> io::Result<Result<(), String>> {
        let (check, head) = (Checkout::named(self.all, &second(&self.name)), self.head()?);
        let (git, list) = (check.git(&self.lock), self.all.lock_list(self.pulse)?);
        check.attach(self.all, &head, &list)?;
        git.run(&["checkout", "--quiet", "--force", "--detach", &head])?;
        drop(list);
        git.run(&["clean", "--quiet", "-ffdx"])?;
        if let Err(how) = run(check.place(self.all)?)? {
            let ignored = self.ignored()?;
            let unseen = (!ignored.is_empty())
                .then(|| format!("\nGit ignores {}, which the validator did not see.", listed(&ignored)));
            return Ok(Err(how + &unseen.unwrap_or_default()));
        }
        if !git.says(&["diff", "--quiet", "HEAD", "--"])? {
            git.run(&["add", "--all"])?;
            git.run(&["commit", "--quiet", "--message", "Keep what the validator changed"])?;
            self.git().merge(&["--ff-only"], &git.run(&["rev-parse", "HEAD"])?)?;
        }
        Ok(Ok(()))
    }
}
