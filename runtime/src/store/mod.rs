//! Where goals are kept: one ordered log of commits for each.
//!
//! A store knows no domain rule. Most programs only need [`Runtime::open`](crate::Runtime::open).

mod address;
pub(crate) mod default;
mod file;
#[cfg(feature = "postgres")]
mod postgres;
mod sqlite;

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub(crate) use self::address::Address;
use crate::agent::{Refusal, StoreFault, StoreOutcome};
use crate::digest::digest;
use crate::{Error, OperationId, Result};

/// The format that this release writes. An older store is read as it is, and upgraded with its next commit.
const FORMAT: i64 = 3;
/// How long a writer waits for another's lock.
const LOCK_PATIENCE: Duration = Duration::from_secs(5);

/// Names a store, by whatever path or URL it is reached.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StoreId(pub String);

/// A position in a goal's log. The first commit has 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Revision(pub i64);

/// One entry of a goal's log. A store keeps each field byte for byte.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    pub revision: Revision,
    pub operation: OperationId,
    /// The digest of the commit before it, or nothing for the first.
    pub parent: String,
    pub digest: String,
    /// Its changes, events and receipt, as one line of JSON.
    pub body: String,
}

impl Commit {
    /// What `digest` must be.
    pub(crate) fn true_digest(&self, goal: &str) -> String {
        digest(&[goal, &self.parent, &self.revision.0.to_string(), self.operation.as_str(), &self.body])
    }
}

/// All that is live in a goal after one commit. It can always be made again from the log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    pub revision: Revision,
    pub digest: String,
    pub state: String,
}

/// A place to keep logs. A read that finds nothing gives `None` or an empty list, and one that could
/// not be made gives an error.
pub trait AuthorityStore: Send {
    fn identity(&self) -> &StoreId;

    /// The time that leases go by, in milliseconds from the Unix epoch.
    fn now(&mut self) -> Result<i64> {
        Ok(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64)
    }

    /// The names of the goals, in any order.
    fn goals(&mut self) -> Result<Vec<String>>;

    /// The goal's last checkpoint, from which a scan goes on. A store need not keep any.
    fn load(&mut self, goal: &str) -> Result<Option<Checkpoint>>;

    /// Appends all of `commits` durably, or none.
    ///
    /// # Errors
    ///
    /// [`Error::conflict`], unless the log ends with the parent of the first and has none of their
    /// operations. An error during or after the write must be [`StoreOutcome::Ambiguous`].
    fn commit(&mut self, goal: &str, commits: &[Commit], checkpoint: Option<&Checkpoint>) -> Result<()>;

    /// The commit that an operation made.
    fn receipt(&mut self, goal: &str, operation: &OperationId) -> Result<Option<Commit>>;

    /// At most `limit` commits in order, starting with the one at `from`.
    ///
    /// # Errors
    ///
    /// [`StoreFault::StoreTruncated`], if it comes to the end of a log that is known to have been longer.
    fn scan(&mut self, goal: &str, from: Revision, limit: usize) -> Result<Vec<Commit>>;

    /// Keeps what a command printed, apart from the log, in place of any text of that name. A name has letters, digits
    /// and `-`. A store need not keep any.
    fn keep_output(&mut self, _goal: &str, _name: &str, _at: i64, _text: &str) -> Result<()> {
        Ok(())
    }

    fn output(&mut self, _goal: &str, _name: &str) -> Result<Option<String>> {
        Ok(None)
    }

    /// Deletes the outputs that were kept up to a time, or in a dry run only counts them.
    fn prune_outputs(&mut self, _goal: &str, _until: i64, _is_dry: bool) -> Result<usize> {
        Ok(0)
    }
}

/// Opens `sqlite:PATH`, `file:FOLDER` or `postgres://…`, and creates the store if there is none.
pub fn open(url: &str) -> Result<Box<dyn AuthorityStore>> {
    Address::parse(url, true)?.open(true)
}

/// The URL itself is never shown, since any part of a malformed one may be a password.
fn bad_url(message: impl Into<String>) -> Error {
    Error::store(StoreOutcome::Unavailable, StoreFault::StoreBadUrl, message)
}

fn missing(place: impl std::fmt::Display) -> Error {
    Error::refusal(Refusal::StoreMissing, format!("there is no store at {place}"))
}

fn lost_end(goal: &str) -> Error {
    Error::truncated(format!("the log of the goal `{goal}` has lost its last commits"))
}

fn check_format(found: i64, store: impl std::fmt::Display) -> Result<()> {
    match found {
        1..=FORMAT => Ok(()),
        ..1 => Err(Error::corrupt(format!("{store} has the format version {found}, which never existed"))),
        _ => Err(Error::store(
            StoreOutcome::Unavailable,
            StoreFault::StoreTooNew,
            format!("{store} has the format version {found}, and this release reads up to {FORMAT}"),
        )),
    }
}

fn fault_of(cause: &io::Error, outcome: StoreOutcome) -> StoreFault {
    match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => StoreFault::StoreFull,
        ErrorKind::PermissionDenied if outcome == StoreOutcome::Unavailable => StoreFault::StoreDenied,
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => StoreFault::StoreReadOnly,
        _ => StoreFault::StoreError,
    }
}

fn io_error(outcome: StoreOutcome, path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::store(outcome, fault_of(&cause, outcome), format!("cannot use {}: {cause}", path.display()))
}
