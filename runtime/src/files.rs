//! Locks files, and writes them so that a crash leaves either the old one or the new.

use std::fs::{DirBuilder, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use tempfile::{NamedTempFile, TempPath};

/// The permissions of a file that is for its owner alone.
pub(crate) const PRIVATE: u32 = 0o600;
/// Those of any other new file.
pub(crate) const USUAL: u32 = 0o666;

pub(crate) fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Makes the folder and those above it, for their owner alone.
pub(crate) fn private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Takes reading away from the group and from others, unless they may write, as in a store that is shared on purpose.
pub(crate) fn make_private(path: &Path) -> io::Result<()> {
    let mode = path.metadata()?.mode();
    let readers = [0o070, 0o007].into_iter().filter(|class| mode & class & 0o022 == 0).sum::<u32>();
    std::fs::set_permissions(path, Permissions::from_mode(mode & !readers))
}

/// An empty file beside `path`.
pub(crate) fn draft(path: &Path, mode: u32) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder(path))
}

/// A draft whose text is on the disk.
pub(crate) fn written(path: &Path, text: &str, mode: u32) -> io::Result<NamedTempFile> {
    let mut draft = draft(path, mode)?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// Puts a file with this text in the place of any at `path`.
pub(crate) fn replace(path: &Path, text: &str, mode: u32) -> io::Result<()> {
    Ok(written(path, text, mode)?.persist(path).map(drop)?)
}

/// Gives a draft the name `path`, durably, unless another process has made that file first.
pub(crate) fn publish(draft: TempPath, path: &Path) -> io::Result<()> {
    match draft.persist_noclobber(path) {
        Err(lost) if lost.error.kind() != io::ErrorKind::AlreadyExists => Err(lost.error),
        _ => sync_folder(path),
    }
}

/// Makes the name of the file at `path` durable.
pub(crate) fn sync_folder(path: &Path) -> io::Result<()> {
    File::open(folder(path))?.sync_all()
}

/// `None` if there is no such file.
pub(crate) fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match std::fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// A stream through which a child process holds the lock too, if there is one.
pub(crate) fn inherited(lock: Option<&File>) -> io::Result<Stdio> {
    Ok(lock.map(File::try_clone).transpose()?.map_or(Stdio::null(), Stdio::from))
}

/// Whether the lock was had within `patience`.
pub(crate) fn lock(file: &File, patience: Duration) -> io::Result<bool> {
    let deadline = Instant::now() + patience;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(true),
            Err(std::fs::TryLockError::Error(cause)) => return Err(cause),
            Err(_) if Instant::now() >= deadline => return Ok(false),
            Err(_) => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}
