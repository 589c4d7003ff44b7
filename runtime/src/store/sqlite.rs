//! The default store, for many processes on one machine.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Row, TransactionBehavior, ffi, params};

use super::{AuthorityStore, Checkpoint, Commit, FORMAT, LOCK_PATIENCE, Revision, StoreId};
use super::{check_format, fault_of, io_error};
use crate::agent::StoreFault;
use crate::agent::StoreOutcome::{self, Ambiguous, Failed, Unavailable};
use crate::digest::random_id;
use crate::{Error, OperationId, Result, files};

/// "Vcbl", in the file's header.
const APPLICATION_ID: i64 = 0x5663_626c;
const PAGE_BYTES: u64 = 4096;

/// A commit's `id` is its goal's number above 40 bits of revision. That saves an index, and with it a
/// page of every write.
const SCHEMA: &str = "
    CREATE TABLE store (identity TEXT NOT NULL);
    CREATE TABLE goals (number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
    CREATE TABLE commits (
        id INTEGER PRIMARY KEY, operation TEXT NOT NULL, parent TEXT NOT NULL, digest TEXT NOT NULL, body TEXT NOT NULL
    );
    CREATE UNIQUE INDEX receipts ON commits (id >> 40, operation);
    CREATE TABLE checkpoints (goal TEXT PRIMARY KEY, revision INTEGER NOT NULL, digest TEXT NOT NULL, state TEXT NOT NULL);";

const SCAN: &str = "SELECT id - (number << 40), operation, parent, digest, body FROM goals, commits
    WHERE name = ?1 AND id >= (number << 40) + ?2 AND id < (number + 1) << 40 ORDER BY id";
const RECEIPT: &str =
    "SELECT id - (number << 40), operation, parent, digest, body FROM goals, commits INDEXED BY receipts
    WHERE name = ?1 AND id >> 40 = +number AND operation = ?2";
const APPEND: &str = "INSERT OR IGNORE INTO commits SELECT (number << 40) + ?2, ?3, ?4, ?5, ?6 FROM goals
    WHERE name = ?1 AND (?2 = 1 OR (SELECT digest FROM commits WHERE id = (number << 40) + ?2 - 1) = ?4)";

pub(super) struct Sqlite {
    connection: Connection,
    path: PathBuf,
    identity: StoreId,
}

/// Builds the database beside its place and then links it in, so that a file at that place is
/// always a whole store, and an empty one has lost its data.
fn create(path: &Path) -> Result<()> {
    let failed = io_error(Failed, path);
    let draft = files::draft(path).map_err(&failed)?.into_temp_path();
    let connection = connect(&draft)?;
    let script = format!(
        "PRAGMA page_size = {PAGE_BYTES}; BEGIN; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};
         {SCHEMA} INSERT INTO store VALUES ('{}'); COMMIT; PRAGMA journal_mode = WAL;",
        random_id()
    );
    connection.execute_batch(&script).map_err(|cause| error(Failed, path, Some(&connection), cause))?;
    drop(connection);
    files::publish(draft, path).map_err(failed)
}

fn connect(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(path, flags).map_err(|cause| error(Unavailable, path, None, cause))
}

fn error(outcome: StoreOutcome, path: &Path, connection: Option<&Connection>, cause: rusqlite::Error) -> Error {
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

fn cut_short(path: &Path) -> Error {
    Error::truncated(format!("{} is shorter than its header says", path.display()))
}

/// SQLite would read the rest of that page as zeros. Only a write-ahead log could still hold it.
fn ends_within_a_page(path: &Path) -> bool {
    let length = |path: &Path| path.metadata().map_or(0, |file| file.len());
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    !length(path).is_multiple_of(PAGE_BYTES) && length(log.as_ref()) == 0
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

fn commit_of(row: &Row) -> rusqlite::Result<Commit> {
    let (revision, operation) = (Revision(row.get(0)?), row.get::<_, String>(1)?.into());
    Ok(Commit { revision, operation, parent: row.get(2)?, digest: row.get(3)?, body: row.get(4)? })
}

impl Sqlite {
    pub fn open(path: PathBuf, may_create: bool) -> Result<Self> {
        match path.metadata() {
            Err(cause) if cause.kind() == ErrorKind::NotFound && may_create => create(&path)?,
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Err(super::missing(path.display())),
            Err(cause) => return Err(io_error(Unavailable, &path)(cause)),
            Ok(file) if file.len() == 0 => return Err(Error::truncated(format!("{} is empty", path.display()))),
            Ok(_) => {}
        }
        let mut store = Self { connection: connect(&path)?, path, identity: StoreId(String::new()) };
        let [application, format]: [i64; 2] = store.read(|connection| {
            connection.busy_timeout(LOCK_PATIENCE)?;
            connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
            let header = |name| connection.pragma_query_value(None, name, |row| row.get(0));
            Ok([header("application_id")?, header("user_version")?])
        })?;
        if application != APPLICATION_ID {
            return Err(super::bad_url(format!("{} is some other program's database", store.path.display())));
        }
        check_format(format, store.path.display())?;
        if ends_within_a_page(&store.path) {
            return Err(cut_short(&store.path));
        }
        store.identity.0 = store.read(|it| it.query_one("SELECT identity FROM store", [], |row| row.get(0)))?;
        Ok(store)
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        query(&self.connection).map_err(|cause| error(Unavailable, &self.path, Some(&self.connection), cause))
    }
}

/// Whether the commits follow on from the log.
fn append(to: &Connection, goal: &str, commits: &[Commit], checkpoint: Option<&Checkpoint>) -> rusqlite::Result<bool> {
    for Commit { revision, operation, parent, digest, body } in commits {
        if *revision == Revision(1) {
            to.execute("INSERT OR IGNORE INTO goals (name) VALUES (?1)", [goal])?;
        }
        if to.prepare_cached(APPEND)?.execute(params![goal, revision.0, operation.as_str(), parent, digest, body])? == 0
        {
            return Ok(false);
        }
    }
    if let Some(Checkpoint { revision, digest, state }) = checkpoint {
        let replace = "INSERT INTO checkpoints VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT DO UPDATE SET revision = ?2, digest = ?3, state = ?4";
        to.prepare_cached(replace)?.execute(params![goal, revision.0, digest, state])?;
    }
    Ok(true)
}

impl AuthorityStore for Sqlite {
    fn identity(&self) -> &StoreId {
        &self.identity
    }

    fn goals(&mut self) -> Result<Vec<String>> {
        self.read(|it| it.prepare_cached("SELECT name FROM goals")?.query_map([], |row| row.get(0))?.collect())
    }

    fn load(&mut self, goal: &str) -> Result<Option<Checkpoint>> {
        let query = "SELECT revision, digest, state FROM checkpoints WHERE goal = ?1";
        let of =
            |row: &Row| Ok(Checkpoint { revision: Revision(row.get(0)?), digest: row.get(1)?, state: row.get(2)? });
        self.read(|it| it.prepare_cached(query)?.query_row([goal], of).optional())
    }

    fn commit(&mut self, goal: &str, commits: &[Commit], checkpoint: Option<&Checkpoint>) -> Result<()> {
        let (path, connection) = (&self.path, &self.connection);
        let failure = |outcome| move |cause| error(outcome, path, Some(connection), cause);
        let transaction = rusqlite::Transaction::new_unchecked(connection, TransactionBehavior::Immediate)
            .map_err(failure(Failed))?;
        match append(&transaction, goal, commits, checkpoint).map_err(failure(Failed))? {
            true => transaction.commit().map_err(failure(Ambiguous)),
            false => Err(Error::conflict()),
        }
    }

    fn receipt(&mut self, goal: &str, operation: &OperationId) -> Result<Option<Commit>> {
        self.read(|it| it.prepare_cached(RECEIPT)?.query_row([goal, operation.as_str()], commit_of).optional())
    }

    fn scan(&mut self, goal: &str, from: Revision, limit: usize) -> Result<Vec<Commit>> {
        self.read(|it| it.prepare_cached(SCAN)?.query_map(params![goal, from.0], commit_of)?.take(limit).collect())
    }
}
