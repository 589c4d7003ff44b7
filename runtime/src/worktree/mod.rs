//! A git checkout for each todo, in which its turns work one after another until one completes it.
//!
//! The checkout is on a branch of its own, and each run's work is committed there. So a turn that fails or is killed
//! loses nothing, and the next goes on from where it stopped. Validators run in a second checkout of the same commit,
//! so that no file which git ignores can make the work pass.

mod checkout;
mod conflict;
mod merge;
mod removal;
mod stray;
mod todo;
mod unkept;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub(crate) use self::merge::Merger;
use crate::agent::Envelope;
use crate::git::Git;
use crate::heartbeat::Pulse;
use crate::{Error, Result, files, project};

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

/// That of a todo's checkout, such as `docs.5ffa4d-t1`. `origin` tells its goal from any other of that name.
fn name(envelope: &Envelope, origin: &str) -> String {
    let goal: String = envelope.goal.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
    format!("{goal}.{}-{}", &origin[..6], envelope.todo.id).trim_start_matches('.').to_owned()
}

/// Loops that start in different checkouts of a repository must agree on it, so it is in the first if there is one.
fn folder(top: &Path, common: &Path, name: &str) -> PathBuf {
    common.parent().filter(|_| common.ends_with(".git")).unwrap_or(top).join(".vocable/worktrees").join(name)
}

/// Has the locks, and for each checkout the key of the last turn to work in it and the commit that it began at.
fn notes(common: &Path) -> PathBuf {
    common.join("vocable-worktrees")
}

fn start_file(common: &Path, name: &str) -> PathBuf {
    notes(common).join(format!("{name}.start"))
}

fn last_start(common: &Path, name: &str) -> Option<(String, String)> {
    let text = std::fs::read_to_string(start_file(common, name)).ok()?;
    text.split_once(' ').map(|(key, commit)| (key.to_owned(), commit.to_owned()))
}

/// The checkout that earlier turns on the todo have left in the current repository, and the key of the last of them.
pub(crate) fn left_by_earlier_turns(envelope: &Envelope, origin: &str) -> Option<(PathBuf, String)> {
    let (project::Checkout { top, common }, name) =
        (project::Checkout::around(&std::env::current_dir().ok()?)?, name(envelope, origin));
    Some((folder(&top, &common, &name), last_start(&common, &name)?.0))
}

/// The first few.
fn listed(paths: &[String]) -> String {
    const SHOWN: usize = 10;
    let more = if paths.len() > SHOWN { format!(" and {} more", paths.len() - SHOWN) } else { String::new() };
    paths[..paths.len().min(SHOWN)].join(", ") + &more
}

impl Worktrees {
    /// For the checkout around the current folder, and the branch that it is on.
    pub fn here() -> Result<Self> {
        let git = Git { folder: Path::new("."), private: None, lock: None };
        let ask = |need: &str, arguments: &[&str]| {
            git.run(arguments)
                .map_err(|cause| Error::invalid(format!("a checkout for each todo needs {need} ({cause})")))
        };
        let top = ask("a git repository", &["rev-parse", "--show-toplevel"])?.into();
        let common = ask("a git repository", &["rev-parse", "--path-format=absolute", "--git-common-dir"])?;
        // An older git prints a flag that it does not know.
        if !common.starts_with('/') {
            return Err(Error::invalid("a checkout for each todo needs git 2.31 or later"));
        }
        let within = ask("a git repository", &["rev-parse", "--show-prefix"])?.into();
        ask("a first commit", &["rev-parse", "--verify", "HEAD"])?;
        ask("git's `user.name` and `user.email`", &["var", "GIT_COMMITTER_IDENT"])?;
        Ok(Self {
            top,
            common: common.into(),
            within,
            branch: ask("a branch to merge into", &["symbolic-ref", "HEAD"])?,
        })
    }

    /// Whether the user's checkout has changes that no commit holds, which the turns will not see.
    pub fn has_local_changes(&self) -> bool {
        // A merge that is under way would look like one.
        let _list = self.lock_file("list").and_then(|file| files::lock(&file, Duration::from_secs(2)).map(|_| file));
        self.git(None).run(&["--no-optional-locks", "status", "--porcelain"]).is_ok_and(|it| !it.is_empty())
    }

    fn git<'a>(&'a self, lock: Option<&'a File>) -> Git<'a> {
        Git { folder: &self.top, private: None, lock }
    }

    fn tip(&self) -> io::Result<String> {
        self.git(None).run(&["rev-parse", "--verify", &self.branch])
    }

    fn short_branch(&self) -> &str {
        self.branch.trim_start_matches("refs/heads/")
    }

    fn lock_file(&self, name: &str) -> io::Result<File> {
        let folder = notes(&self.common);
        std::fs::create_dir_all(&folder)?;
        File::options().read(true).append(true).create(true).open(folder.join(name))
    }

    /// Waits for as long as the turn's work would count.
    fn lock(&self, name: &str, pulse: &Pulse) -> io::Result<File> {
        let file = self.lock_file(name)?;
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
}
