//! A git checkout for each todo, in which its turns work one after another until one completes it.
//!
//! The checkout is on a branch of its own, and each run's work is committed there. So a turn that fails or is killed
//! loses nothing, and the next goes on from where it stopped.

mod merge;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use self::merge::Merger;
use crate::agent::{Envelope, FailureCause};
use crate::domain::recovery;
use crate::git::Git;
use crate::heartbeat::Pulse;
use crate::{Error, Result, Work, files};

/// Files in a checkout's own part of git's folder. The first is there while a validator runs.
const VALIDATING: &str = "vocable-validating";
/// The paths that have had a conflict, with a NUL between them.
const CONFLICTS: &str = "vocable-conflicts";

/// A repository, and the branch that completed todos are merged into.
#[derive(Clone, Serialize, Deserialize)]
pub struct Worktrees {
    /// That of the user's checkout.
    top: PathBuf,
    /// Git's folder.
    common: PathBuf,
    /// The current folder, from the top.
    within: PathBuf,
    branch: String,
}

/// One todo's checkout, locked.
pub(crate) struct Worktree<'a> {
    all: &'a Worktrees,
    name: String,
    folder: PathBuf,
    /// Its own part of git's folder.
    private: PathBuf,
    lock: File,
}

impl Worktrees {
    /// For the checkout around the current folder, and the branch that it is on.
    pub fn here() -> Result<Self> {
        let git = Git { folder: Path::new("."), lock: None };
        let ask = |need: &str, arguments: &[&str]| {
            git.run(arguments)
                .map_err(|cause| Error::invalid(format!("a checkout for each turn needs {need} ({cause})")))
        };
        let top = ask("a git repository", &["rev-parse", "--show-toplevel"])?.into();
        let common = ask("git 2.31", &["rev-parse", "--path-format=absolute", "--git-common-dir"])?.into();
        let within = ask("a git repository", &["rev-parse", "--show-prefix"])?.into();
        ask("a first commit", &["rev-parse", "--verify", "HEAD"])?;
        ask("git's `user.name` and `user.email`", &["var", "GIT_COMMITTER_IDENT"])?;
        Ok(Self { top, common, within, branch: ask("a branch to merge into", &["symbolic-ref", "HEAD"])? })
    }

    /// Whether the user's checkout has changes that no commit holds, which the turns will not see.
    pub fn has_local_changes(&self) -> bool {
        self.git(None).run(&["--no-optional-locks", "status", "--porcelain"]).is_ok_and(|it| !it.is_empty())
    }

    fn git<'a>(&'a self, lock: Option<&'a File>) -> Git<'a> {
        Git { folder: &self.top, lock }
    }

    fn tip(&self) -> io::Result<String> {
        self.git(None).run(&["rev-parse", "--verify", &self.branch])
    }

    /// Waits for as long as the turn's work would count.
    fn lock(&self, name: &str, pulse: &Pulse) -> io::Result<File> {
        let folder = self.common.join("vocable-locks");
        std::fs::create_dir_all(&folder)?;
        let file = File::options().read(true).append(true).create(true).open(folder.join(name))?;
        while !files::lock(&file, Duration::from_millis(100))? {
            if pulse.is_over() {
                return Err(io::Error::other("the turn was stopped while it waited for another's checkout"));
            }
        }
        Ok(file)
    }

    /// Git fails if it lists the checkouts while one is half made, so whatever changes or reads that list takes this.
    fn lock_list(&self, pulse: &Pulse) -> io::Result<File> {
        self.lock("list", pulse)
    }

    fn folder(&self, name: &str) -> PathBuf {
        // Loops that start in different checkouts of the repository must agree on it.
        let first = self.common.parent().filter(|_| self.common.ends_with(".git"));
        first.unwrap_or(&self.top).join(".vocable/worktrees").join(name)
    }

    /// Makes the checkout if there is none: from its branch, or else from `start`.
    fn open(&self, name: &str, start: &str, pulse: &Pulse) -> io::Result<Worktree<'_>> {
        let (lock, folder, branch) = (self.lock(name, pulse)?, self.folder(name), own_branch(name));
        let list = self.lock_list(pulse)?;
        if !folder.join(".git").exists() {
            std::fs::create_dir_all(files::folder(&folder))?;
            std::fs::write(folder.with_file_name(".gitignore"), "*\n")?;
            let git = self.git(Some(&list));
            if !git.says(&["rev-parse", "--verify", &format!("refs/heads/{branch}")])? {
                git.run(&["branch", "--no-track", &branch, start])?;
            }
            // Git may still list one whose folder was deleted.
            git.run(&["worktree", "add", "--force", &folder.to_string_lossy(), &branch])?;
        }
        let private = Git { folder: &folder, lock: None }.run(&["rev-parse", "--absolute-git-dir"])?.into();
        drop(list);
        let worktree = Worktree { all: self, name: name.to_owned(), folder, private, lock };
        // A host's git that was killed has left it.
        let _ = std::fs::remove_file(worktree.private.join("index.lock"));
        worktree.undo_validation().map(|()| worktree)
    }

    /// Brings the todo's checkout up to date. If that leaves conflicts in it, the envelope says so.
    pub(crate) fn prepare(&self, work: &Work, envelope: &mut Envelope) -> io::Result<Worktree<'_>> {
        let goal: String = envelope.goal.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
        let name = format!("{goal}.{}-{}", &work.origin[..6], envelope.todo.id);
        let worktree = self.open(name.trim_start_matches('.'), &self.branch, work.pulse)?;
        let unmerged = worktree.unmerged()?;
        let standing = if unmerged.is_empty() { worktree.catch_up()? } else { Err(self.conflict(&unmerged)) };
        if let Err(conflict) = standing {
            let hints = envelope.repair_hints.get_or_insert_default();
            match hints.iter_mut().find(|hint| hint.cause == FailureCause::MergeConflict) {
                Some(hint) => hint.detail = Some(conflict),
                None => hints.insert(0, recovery::hint(FailureCause::MergeConflict).with_detail(conflict)),
            }
        }
        Ok(worktree)
    }

    fn conflict(&self, paths: &[String]) -> String {
        let more = if paths.len() > 20 { format!(" and {} more", paths.len() - 20) } else { String::new() };
        let (branch, paths) = (self.branch.trim_start_matches("refs/heads/"), paths[..paths.len().min(20)].join(", "));
        format!("the work conflicts with `{branch}` in {paths}{more}")
    }
}

fn own_branch(name: &str) -> String {
    format!("vocable-todo/{name}")
}

/// One of the lines that our merge writes around a conflict. It names the other side by its commit.
fn is_marker(line: &[u8]) -> bool {
    let (rest, sign) = (line.trim_ascii_start(), line.first().copied().unwrap_or_default());
    let label = rest[rest.iter().take_while(|it| **it == sign).count()..].trim_ascii();
    line.starts_with(b"<<<<<<<") && label.starts_with(b"HEAD")
        || line.starts_with(b">>>>>>>") && label.get(..40).is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit))
}

impl Worktree<'_> {
    fn git(&self) -> Git<'_> {
        Git { folder: &self.folder, lock: Some(&self.lock) }
    }

    /// The folder that stands for the user's current one.
    pub fn place(&self) -> io::Result<PathBuf> {
        let place: PathBuf = self.folder.join(&self.all.within).components().collect();
        std::fs::create_dir_all(&place).map(|()| place)
    }

    fn unmerged(&self) -> io::Result<Vec<String>> {
        let paths = self.git().run(&["diff", "--name-only", "--diff-filter=U", "-z"])?;
        Ok(paths.split_terminator('\0').map(str::to_owned).collect())
    }

    fn had_conflicts(&self) -> io::Result<Vec<String>> {
        let paths = files::read(&self.private.join(CONFLICTS))?.unwrap_or_default();
        Ok(String::from_utf8_lossy(&paths).split_terminator('\0').map(str::to_owned).collect())
    }

    fn commit(&self) -> io::Result<()> {
        self.git().run(&["add", "--all"])?;
        if self.private.join("MERGE_HEAD").exists() || !self.git().says(&["diff", "--cached", "--quiet"])? {
            self.git().run(&["commit", "--quiet", "--allow-empty", "--message", "Keep a turn's work"])?;
        }
        Ok(())
    }

    /// Commits the work, unless a conflict is open, of which the next turn must be told.
    pub fn save(&self) -> io::Result<()> {
        if self.unmerged()?.is_empty() { self.commit() } else { Ok(()) }
    }

    /// Commits the work, and merges the target into it. The inner error names the files that are left in conflict.
    /// An agent need only edit those, since it may not be allowed to run git.
    pub fn catch_up(&self) -> io::Result<Result<(), String>> {
        let mut known = self.had_conflicts()?;
        known.extend(self.unmerged()?);
        known.sort();
        known.dedup();
        let remember = |paths: &[String]| std::fs::write(self.private.join(CONFLICTS), paths.join("\0"));
        let has_marker = |path: &&String| {
            std::fs::read(self.folder.join(path)).is_ok_and(|text| text.split(|it| *it == b'\n').any(is_marker))
        };
        let marked: Vec<String> = known.iter().filter(has_marker).cloned().collect();
        if !marked.is_empty() {
            return Ok(Err(self.all.conflict(&marked)));
        }
        self.commit()?;
        let tip = self.all.tip()?;
        let merged = self.git().run(&["merge", "--ff", "--no-edit", "--no-verify-signatures", "--no-autostash", &tip]);
        match (merged, self.unmerged()?) {
            (Ok(_), _) => remember(&[]).map(Ok),
            (Err(cause), unmerged) if unmerged.is_empty() => Err(cause),
            (Err(_), unmerged) => remember(&unmerged).map(|()| Err(self.all.conflict(&unmerged))),
        }
    }

    /// Runs validators on the committed work, and then takes away what they have left, which must not be merged.
    pub fn unspoilt_by<T>(&self, validate: impl FnOnce() -> io::Result<T>) -> io::Result<T> {
        std::fs::write(self.private.join(VALIDATING), self.git().run(&["rev-parse", "HEAD"])?)?;
        let verdict = validate();
        self.undo_validation().and(verdict)
    }

    fn undo_validation(&self) -> io::Result<()> {
        let Some(commit) = files::read(&self.private.join(VALIDATING))? else { return Ok(()) };
        // It is empty if we were killed before the validator began.
        if !commit.is_empty() {
            self.git().run(&["reset", "--quiet", "--hard", &String::from_utf8_lossy(&commit)])?;
            self.git().run(&["clean", "--quiet", "--force", "-d"])?;
        }
        std::fs::remove_file(self.private.join(VALIDATING))
    }
}
