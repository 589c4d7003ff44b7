//! Tells what is wrong with a database: which error, a file that is cut short, or one that is no longer there.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode, ffi};

use super::{APPLICATION_ID, PAGE_BYTES};
use crate::Error;
use crate::agent::StoreFault;
use crate::agent::StoreOutcome::{self, Ambiguous, Failed};
use crate::store::fault_of;

pub(super) fn error(
    outcome: StoreOutcome,
    path: &Path,
    connection: Option<&Connection>,
    cause: rusqlite::Error,
) -> Error {
    let message = format!("cannot use {}: {cause}", path.display());
    let Some(failure) = cause.sqlite_error() else { return Error::corrupt(message) };
    let fault = match failure.code {
        ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase if connection.is_some_and(|it| is_cut_short(it, path)) => {
            return cut_short(path);
        }
        ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase => return Error::corrupt(message),
        ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked => StoreFault::StoreLocked,
        ErrorCode::ReadOnly => StoreFault::StoreReadOnly,
        ErrorCode::DiskFull => StoreFault::StoreFull,
        ErrorCode::CannotOpen if connection.is_none() => StoreFault::StoreDenied,
        // SAFETY: the handle is that of an open connection, and the call only reads it.
        #[expect(unsafe_code, reason = "rusqlite does not give the system's error")]
        _ => connection
            .map(|it| unsafe { ffi::sqlite3_system_errno(it.handle()) })
            .map_or(StoreFault::StoreError, |number| fault_of(&io::Error::from_raw_os_error(number), outcome)),
    };
    // The frame that commits is written last, so a write that failed has committed nothing.
    let is_unwritten = matches!(failure.extended_code.get(), ffi::SQLITE_FULL | ffi::SQLITE_IOERR_WRITE);
    Error::store(if is_unwritten && outcome == Ambiguous { Failed } else { outcome }, fault, message)
}

pub(super) fn cut_short(path: &Path) -> Error {
    Error::truncated(format!("{} is shorter than its header says", path.display()))
}

/// SQLite would read the rest of that page as zeros. Only a write-ahead log could still hold it.
pub(super) fn ends_within_a_page(path: &Path) -> bool {
    let length = |path: &Path| path.metadata().map_or(0, |file| file.len());
    !length(path).is_multiple_of(PAGE_BYTES) && length(&companion(path, "-wal")) == 0
}

/// Asks SQLite for the header's count of pages. Opening the file here would drop SQLite's locks.
fn is_cut_short(connection: &Connection, path: &Path) -> bool {
    let _ = connection.pragma_update(None, "writable_schema", true);
    let has_header = connection.pragma_query_value(None, "application_id", |row| row.get(0)) == Ok(APPLICATION_ID);
    let _ = connection.pragma_update(None, "writable_schema", false);
    // With that setting alone, SQLite reads a file that has fewer pages than its header says.
    let lacks_pages = connection.pragma_query_value(None, "application_id", |_| Ok(())).is_err();
    has_header && (lacks_pages || ends_within_a_page(path))
}

/// A file that SQLite keeps beside the database.
pub(super) fn companion(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The files that a path leads to. SQLite goes on writing to those that it opened, even once they have no name.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sighting {
    /// The inodes of the database and of its write-ahead log. No new file gets one of them while they are open.
    pub files: [Option<u64>; 2],
    /// When the database last changed, as it does in a checkpoint or when another is copied over it.
    changed: Option<(i64, i64)>,
}

impl Sighting {
    pub fn of(path: &Path) -> Self {
        let database = path.metadata().ok();
        let changed = database.as_ref().map(|file| (file.ctime(), file.ctime_nsec()));
        Self { files: [database.map(|file| file.ino()), inode(&companion(path, "-wal"))], changed }
    }
}

/// Once a file's times have been asked for, Linux stamps its next write exactly, and the sync must then write that too.
#[cfg(target_os = "linux")]
fn inode(path: &Path) -> Option<u64> {
    use rustix::fs::{AtFlags, CWD, StatxFlags, statx};
    match statx(CWD, path, AtFlags::empty(), StatxFlags::INO) {
        Err(rustix::io::Errno::NOSYS) => path.metadata().ok().map(|file| file.ino()),
        found => found.ok().map(|file| file.stx_ino),
    }
}

#[cfg(not(target_os = "linux"))]
fn inode(path: &Path) -> Option<u64> {
    path.metadata().ok().map(|file| file.ino())
}
