//! One of git's linked checkouts, which a host may have damaged, and whose repository may have moved.

use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use super::{Worktrees, folder};
use crate::files;
use crate::git::Git;

/// A file that marks a checkout as whole. One that git had only half made would look like an agent's deletions.
const WHOLE: &str = "vocable-whole";

pub(super) struct Checkout {
    pub folder: PathBuf,
    /// Its own part of git's folder.
    pub private: PathBuf,
}

impl Checkout {
    pub fn named(all: &Worktrees, name: &str) -> Self {
        Self { folder: folder(&all.top, &all.common, name), private: all.common.join("worktrees").join(name) }
    }

    pub fn git<'a>(&'a self, lock: &'a File) -> Git<'a> {
        Git { folder: &self.folder, private: Some(&self.private), lock: Some(lock) }
    }

    /// Makes it if there is none, of a branch or a commit. `list` is the lock on git's list of checkouts.
    pub fn attach(&self, all: &Worktrees, start: &str, list: &File) -> io::Result<()> {
        if !self.folder.exists() || self.private.is_dir() && !self.private.join(WHOLE).exists() {
            self.remove()?;
            std::fs::create_dir_all(files::folder(&self.folder))?;
            std::fs::write(self.folder.with_file_name(".gitignore"), "*\n")?;
            all.git(Some(list)).run(&["worktree", "add", "--force", &self.folder.to_string_lossy(), start])?;
            std::fs::write(self.private.join(WHOLE), "")?;
        } else if !self.private.is_dir() {
            return Err(io::Error::other(format!(
                "git no longer knows {}, so move that folder away",
                self.folder.display()
            )));
        }
        // The two links that `git worktree repair` mends. That command needs one of them to be whole.
        let link = self.folder.join(".git");
        let links = [(self.private.join("gitdir"), "", &link), (link.clone(), "gitdir: ", &self.private)];
        for (file, lead, path) in links.into_iter().filter(|(file, ..)| !file.is_dir()) {
            let text = [lead.as_bytes(), path.as_os_str().as_bytes(), b"\n"].concat();
            if files::read(&file)?.as_ref() != Some(&text) {
                std::fs::write(file, text)?;
            }
        }
        // A git that was killed with its host has left it.
        let _ = std::fs::remove_file(self.private.join("index.lock"));
        Ok(())
    }

    /// It is renamed first, so that a crash leaves no half of it.
    pub fn remove(&self) -> io::Result<()> {
        let gone = self.folder.with_added_extension("gone");
        let _ = std::fs::remove_dir_all(&gone);
        if self.folder.exists() {
            std::fs::rename(&self.folder, &gone)?;
        }
        if self.private.exists() {
            std::fs::remove_dir_all(&self.private)?;
        }
        let _ = std::fs::remove_dir_all(gone);
        Ok(())
    }

    /// The folder that stands for the user's current one.
    pub fn place(&self, all: &Worktrees) -> io::Result<PathBuf> {
        let place: PathBuf = self.folder.join(&all.within).components().collect();
        std::fs::create_dir_all(&place).map(|()| place)
    }
}
