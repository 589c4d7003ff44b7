//! Takes away the checkout of a todo that has been merged.

use std::io;
use std::path::Path;

use super::checkout::Checkout;
use super::todo::{Worktree, bases, own_branch, second};
use super::{Worktrees, start_file};
use crate::files;
use crate::heartbeat::Pulse;

/// An ignored file or folder up to this size may be work, and a larger one is taken for a build's.
const KEPT_BYTES: u64 = 1 << 20;

/// Takes its size from `room`, and stops as soon as that runs out.
fn fits(path: &Path, room: &mut u64) -> bool {
    let Ok(it) = path.symlink_metadata() else { return false };
    let Some(left) = room.checked_sub(it.len().max(512)) else { return false };
    *room = left;
    !it.is_dir() || path.read_dir().is_ok_and(|inner| inner.flatten().all(|it| fits(&it.path(), room)))
}

impl Worktree<'_> {
    /// No commit holds what git ignores, so that is moved aside unless it is large.
    fn keep_ignored(&self) -> io::Result<()> {
        // A todo that was reopened has had such a folder before.
        let kept = self.own.folder.with_added_extension(format!("{:.6}.ignored", self.head()?));
        for path in self.ignored()?.iter().map(|path| path.trim_end_matches('/')) {
            let (from, to) = (self.own.folder.join(path), kept.join(path));
            if fits(&from, &mut { KEPT_BYTES }) && !to.exists() {
                std::fs::create_dir_all(files::folder(&to)).and_then(|()| std::fs::rename(from, to))?;
            }
        }
        Ok(())
    }
}

impl Worktrees {
    pub(super) fn remove(&self, name: &str, merged: Option<&str>, pulse: &Pulse) -> io::Result<()> {
        let changes = merged.map(|it| self.git(None).run(&["diff-tree", "-r", "--no-commit-id", it])).transpose()?;
        // A commit only points to a submodule, whose work the checkout may have the only copy of.
        if changes.is_some_and(|it| it.lines().any(|change| change.split(' ').nth(1) == Some("160000"))) {
            return Ok(());
        }
        let own = Checkout::named(self, name);
        if own.folder.exists() {
            self.open(name, [&self.branch; 2], pulse)?.keep_ignored()?;
        }
        let (_own, list) = (self.lock(name, pulse)?, self.lock_list(pulse)?);
        Checkout::named(self, &second(name)).remove().and_then(|()| own.remove())?;
        let _ = std::fs::remove_file(start_file(&self.common, name));
        let mut refs = [format!("refs/heads/{}", own_branch(name))].into_iter().chain(bases(name));
        refs.try_for_each(|it| self.git(Some(&list)).run(&["update-ref", "-d", &it]).map(drop))
    }
}
