//! Runs git for the checkouts of turns.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Output};

use crate::files;

/// Nothing may ask a person, and the user's hooks and recorded resolutions are for the user's own commits.
const SETTINGS: [&str; 5] =
    ["core.hooksPath=/dev/null", "rerere.enabled=false", "commit.gpgSign=false", "maintenance.auto=false", "gc.auto=0"];

/// Flags that undo whatever the user's settings would add to a merge.
const PLAIN_MERGE: [&str; 5] = ["--no-squash", "--commit", "--no-edit", "--no-verify-signatures", "--no-autostash"];

/// A hook's variables would lead git to another checkout than the folder's.
pub(crate) fn leave_repository(command: &mut Command) -> &mut Command {
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"]
        .iter()
        .fold(command, Command::env_remove)
}

#[derive(Clone, Copy)]
pub(crate) struct Git<'a> {
    pub folder: &'a Path,
    /// The checkout's own part of git's folder. Named, it keeps git from taking a checkout further up for this one.
    pub private: Option<&'a Path>,
    /// Git holds it too, as its standard input, so that it stays locked if we are killed before git has ended.
    pub lock: Option<&'a File>,
}

impl Git<'_> {
    /// In a group of its own, so that Ctrl-C cannot leave the user's checkout half updated.
    fn output(self, arguments: &[impl AsRef<OsStr>]) -> io::Result<Output> {
        let mut git = Command::new("git");
        leave_repository(&mut git).arg("-C").arg(self.folder).args(SETTINGS.iter().flat_map(|it| ["-c", it]));
        git.args(self.private.iter().flat_map(|it| ["--work-tree=.".as_ref(), "--git-dir".as_ref(), it.as_os_str()]));
        // The user's checkout may be sparse, and ours are whole.
        if self.private.is_some() || arguments[0].as_ref() == "worktree" {
            git.args(["-c", "core.sparseCheckout=false"]);
        }
        let output = git.args(arguments).stdin(files::inherited(self.lock)?).process_group(0).output();
        output.map_err(|cause| io::Error::other(format!("cannot run git: {cause}")))
    }

    /// What it printed, less the last line's end.
    pub fn run(self, arguments: &[impl AsRef<OsStr>]) -> io::Result<String> {
        let Output { status, stdout, stderr } = self.output(arguments)?;
        if status.success() {
            return Ok(String::from_utf8_lossy(stdout.strip_suffix(b"\n").unwrap_or(&stdout)).into_owned());
        }
        let said = String::from_utf8_lossy(&stderr).split_whitespace().collect::<Vec<_>>().join(" ");
        Err(io::Error::other(format!(
            "`git {}` failed: {}",
            arguments[0].as_ref().display(),
            said.trim_end_matches('.')
        )))
    }

    /// For a command that ends each item with a NUL.
    pub fn list(self, arguments: &[&str]) -> io::Result<Vec<String>> {
        Ok(self.run(arguments)?.split_terminator('\0').map(str::to_owned).collect())
    }

    pub fn merge(self, flags: &[&str], commit: &str) -> io::Result<()> {
        self.run(&[&["merge"], &PLAIN_MERGE[..], flags, &[commit]].concat()).map(drop)
    }

    /// `None` if there is no such commit.
    pub fn commit(self, name: &str) -> Option<String> {
        self.run(&["rev-parse", "--verify", "--quiet", &format!("{name}^{{commit}}")]).ok()
    }

    pub fn is_ancestor(self, old: &str, new: &str) -> io::Result<bool> {
        self.says(&["merge-base", "--is-ancestor", old, new])
    }

    /// For a command whose exit status is its answer.
    pub fn says(self, arguments: &[&str]) -> io::Result<bool> {
        self.output(arguments).map(|output| output.status.success())
    }
}
