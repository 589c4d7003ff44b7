//! Locks files, and writes them so that a crash leaves either the old one or the new.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use tempfile::{NamedTempFile, TempPath};

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// An empty file beside `path`, with the permissions of any other new file.
pub(crate) fn draft(path: &Path) -> io::Result<NamedTempFile> {
    std::fs::create_dir_all(folder(path))?;
    tempfile::Builder::new().make_in(folder(path), |path| File::create_new(path))
}

/// A draft whose text is on the disk.
pub(crate) fn written(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let mut draft = draft(path)?;
    draft.write_all(text.as_bytes())?;
    draft.as_file().sync_all()?;
    Ok(draft)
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
