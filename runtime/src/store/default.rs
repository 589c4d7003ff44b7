//! Where the default store is, and how one gets from a checkout's `.vocable` to git's own folder, which
//! `git clean` spares and all worktrees share.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::sqlite::Sqlite;
use super::{Address, AuthorityStore, Commit, io_error};
use crate::agent::StoreOutcome::{Failed, Unavailable};
use crate::project::Checkout;
use crate::{Error, Result, files};

pub(crate) const URL: &str = "default:";
pub(super) const IN_FOLDER: &str = ".vocable/state.db";
const IN_GIT: &str = "vocable/state.db";
/// Enough for commands that start together to step aside for the first.
const PATIENCE: Duration = Duration::from_millis(300);

pub(crate) struct Movable {
    pub path: PathBuf,
    pub destination: PathBuf,
    /// Its own folder. Each user shares a lock on it, so that it does not move from under a loop.
    guard: File,
}

pub(super) fn find(start: &Path, may_create: bool) -> Result<Address> {
    let Some(checkout) = Checkout::around(start) else { return in_folder(start, may_create) };
    let destination = checkout.common.join(IN_GIT);
    let folders = start.ancestors().take_while(|it| it.starts_with(&checkout.top)).chain(checkout.main_top());
    if let Some(path) = folders.map(|folder| folder.join(IN_FOLDER)).find(|path| path.exists()) {
        let guard = File::open(files::folder(&path)).and_then(|folder| folder.lock_shared().map(|()| folder));
        let guard = guard.map_err(io_error(Unavailable, &path))?;
        match Sqlite::open(&path, false)? {
            store if store.has_moved()? => arrive(&store, &destination)?,
            _ => return Ok(Address::Movable(Arc::new(Movable { path, destination, guard }))),
        }
    }
    let spare = checkout.top.join(IN_FOLDER);
    if may_create && !destination.exists() && !spare.exists() && prepare(&destination).is_err() {
        in_folder(&checkout.top, true)?;
        return find(start, false);
    }
    Ok(Address::Sqlite(destination))
}

/// A new one is hidden from git, or an agent that commits all that it finds would commit the store.
pub(super) fn in_folder(folder: &Path, may_create: bool) -> Result<Address> {
    let path = folder.join(IN_FOLDER);
    if may_create && !path.exists() {
        Sqlite::open(&path, true)?;
        std::fs::write(path.with_file_name(".gitignore"), "*\n").map_err(io_error(Failed, &path))?;
    }
    Ok(Address::Sqlite(path))
}

/// Fails if no store can be made there.
fn prepare(destination: &Path) -> io::Result<()> {
    files::private_folder(files::folder(destination))?;
    files::draft(destination, files::PRIVATE).map(drop)
}

fn draft_of(store: &Sqlite, destination: &Path) -> PathBuf {
    destination.with_added_extension(&store.identity().0)
}

/// Puts the copy of a sealed store in its place. After a crash, the next command does so.
fn arrive(store: &Sqlite, destination: &Path) -> Result<()> {
    let draft = draft_of(store, destination);
    if !draft.exists() {
        return Ok(());
    }
    let rename = || {
        let folder = File::open(files::folder(destination))?;
        folder.lock()?;
        match (draft.exists(), destination.exists()) {
            (false, _) => Ok(()),
            (true, true) => Err(io::Error::other("it holds the moved store, and another has taken its place")),
            (true, false) => std::fs::rename(&draft, destination).and_then(|()| folder.sync_all()),
        }
    };
    rename().map_err(io_error(Failed, &draft))
}

impl Movable {
    /// Moves the store as one step, with each goal's last commit from `seals`, or else says why it stays.
    pub fn relocate(
        &self,
        seals: impl Fn(&mut dyn AuthorityStore) -> Result<Vec<(String, Commit)>>,
    ) -> Result<Option<String>> {
        let (failed, mut store) = (io_error(Failed, &self.path), Sqlite::open(&self.path, false)?);
        let admit = || match self.destination.exists() {
            true => Err(Error::invalid("another store is there")),
            false => prepare(&self.destination)
                .map_err(|cause| Error::invalid(format!("git's folder cannot be written: {cause}"))),
        };
        let mut sealed = admit().and_then(|()| seals(&mut store).map(drop));
        if sealed.is_ok() {
            let is_alone = self.guard.unlock().and_then(|()| files::lock(&self.guard, PATIENCE)).map_err(&failed)?;
            sealed = match is_alone {
                true => admit().and_then(|()| store.seal(&draft_of(&store, &self.destination), seals)),
                false => Err(Error::invalid("another process has it open")),
            };
            self.guard.unlock().and_then(|()| self.guard.lock_shared()).map_err(&failed)?;
        }
        // Another process may have moved it meanwhile.
        match store.has_moved()? {
            true => arrive(&store, &self.destination).map(|()| None),
            false => Ok(sealed.err().map(|why| why.message().to_owned())),
        }
    }
}
