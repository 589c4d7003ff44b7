//! Finds the git checkout around the current folder.
//!
//! It reads git's own files, as `gitrepository-layout` gives them. Asking the `git` command would give another
//! answer where that is not on the path, as under cron, and so another store.

use std::fs::read_to_string;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rustix::process::geteuid;

pub(crate) struct Checkout {
    pub top: PathBuf,
    /// The folder that all worktrees of the repository share.
    pub common: PathBuf,
}

impl Checkout {
    pub fn around(folder: &Path) -> Option<Self> {
        // A stranger's `/tmp/.git` must not supply the todos of whoever works below it.
        let owners = [geteuid().as_raw(), folder.metadata().ok()?.uid()];
        folder.ancestors().find_map(|top| {
            let entry = top.join(".git");
            let own = match read_to_string(&entry) {
                Ok(link) => top.join(link.strip_prefix("gitdir: ")?.trim_end_matches(['\r', '\n'])),
                Err(_) => entry.clone(),
            };
            let is_sound = own.join("HEAD").exists() && owners.contains(&entry.metadata().ok()?.uid());
            let common = own.join(read_to_string(own.join("commondir")).unwrap_or_default().trim_end());
            is_sound.then_some(Self { top: top.to_owned(), common: common.canonicalize().ok()? })
        })
    }

    /// The top of the repository's first worktree, unless it is bare or a submodule.
    pub fn main_top(&self) -> Option<&Path> {
        self.common.parent().filter(|_| self.common.ends_with(".git"))
    }
}

/// The top of the current checkout, or else the current folder.
pub(crate) fn current() -> Option<PathBuf> {
    let folder = std::env::current_dir().ok()?;
    Some(Checkout::around(&folder).map_or(folder, |checkout| checkout.top))
}

/// Whether work that began in `folder` can only be there. From another checkout of its repository, it may be in either.
pub(crate) fn is_still_at(folder: &Path) -> bool {
    let checkouts = || Checkout::around(folder).zip(Checkout::around(&std::env::current_dir().ok()?));
    folder.is_dir() && checkouts().is_none_or(|(then, now)| then.common != now.common || then.top == now.top)
}
