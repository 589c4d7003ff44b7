//! The default store, for many processes on one machine.

mod fault;

use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OpenFlags, OptionalExtension, Row, ToSql, Transaction, TransactionBehavior, params};

use self::fault::{Sighting, companion, cut_short, ends_within_a_page, error};
use super::{AuthorityStore, Checkpoint, Commit, FORMAT, LOCK_PATIENCE, Revision, StoreId};
use super::{check_format, io_error, lost_end};
use crate::agent::Refusal;
use crate::agent::StoreOutcome::{self, Ambiguous, Failed, Unavailable};
use crate::digest::random_id;
use crate::{Error, OperationId, Result, files};

/// "Vcbl", in the file's header.
const APPLICATION_ID: i64 = 0x5663_626c;
const PAGE_BYTES: u64 = 4096;

/// Format 1. A commit's `id` is its goal's number above 40 bits of revision. That saves an index, and with it a
/// page of every write.
const SCHEMA: &str = "
    CREATE TABLE store (identity TEXT NOT NULL);
    CREATE TABLE goals (number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
    CREATE TABLE commits (
        id INTEGER PRIMARY KEY, operation TEXT NOT NULL, parent TEXT NOT NULL, digest TEXT NOT NULL, body TEXT NOT NULL
    );
    CREATE UNIQUE INDEX receipts ON commits (id >> 40, operation);
    CREATE TABLE checkpoints (goal TEXT PRIMARY KEY, revision INTEGER NOT NULL, digest TEXT NOT NULL, state TEXT NOT NULL);";

/// A log that ends without its mark has lost rows. A count in `goals` would tell as much, and cost every write a page.
const MARKS: &str = "
    ALTER TABLE commits ADD COLUMN is_last INTEGER NOT NULL DEFAULT 0;
    UPDATE commits SET is_last = 1
        WHERE id IN (SELECT (SELECT max(id) FROM commits WHERE id BETWEEN number << 40 AND (number + 1) << 40) FROM goals);
    PRAGMA user_version = 2;";

const OUTPUTS: &str = "
    CREATE TABLE outputs (goal TEXT, name TEXT, at INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (goal, name));
    PRAGMA user_version = 3;";

/// The trigger also stops a process that had the store open.
const SEAL: &str = "
    CREATE TRIGGER moved BEFORE INSERT ON commits BEGIN SELECT RAISE(ABORT, 'the store has moved to the folder of git'); END";

/// A goal with no commit in the range gives one row of nulls.
const SCAN: &str = "SELECT id - (number << 40), commits.* FROM goals
    LEFT JOIN commits ON id >= (number << 40) + ?2 AND id < (number + 1) << 40 WHERE name = ?1 ORDER BY id";
const RECEIPT: &str = "SELECT id - (number << 40), commits.* FROM goals, commits INDEXED BY receipts
    WHERE name = ?1 AND id >> 40 = +number AND operation = ?2";
const FOLLOW: &str = "UPDATE commits SET is_last = 0
    WHERE id = (SELECT number << 40 FROM goals WHERE name = ?1) + ?2 - 1 AND digest = ?3 AND is_last";
const APPEND: &str =
    "INSERT OR IGNORE INTO commits SELECT (number << 40) + ?2, ?3, ?4, ?5, ?6, 1 FROM goals WHERE name = ?1";

pub(super) struct Sqlite {
    connection: Connection,
    path: PathBuf,
    identity: StoreId,
    /// As it was when the store was opened, or last committed to.
    format: i64,
    seen: Sighting,
}

/// Builds the database beside its place and then links it in, so that a file at that place is
/// always a whole store, and an empty one has lost its data.
fn create(path: &Path) -> Result<()> {
    let failed = io_error(Failed, path);
    files::private_folder(files::folder(path)).map_err(&failed)?;
    let draft = files::draft(path, files::PRIVATE).map_err(&failed)?.into_temp_path();
    let script = format!(
        "PRAGMA page_size = {PAGE_BYTES}; BEGIN; PRAGMA application_id = {APPLICATION_ID};
         {SCHEMA} {MARKS} {OUTPUTS} INSERT INTO store VALUES ('{}'); COMMIT; PRAGMA journal_mode = WAL;",
        random_id()
    );
    run(&draft, &script)?;
    files::publish(draft, path).map_err(failed)
}

fn connect(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(path, flags).map_err(|cause| error(Unavailable, path, None, cause))
}

fn run(path: &Path, script: &str) -> Result<()> {
    let connection = connect(path)?;
    connection.execute_batch(script).map_err(|cause| error(Failed, path, Some(&connection), cause))
}

fn header(connection: &Connection, name: &str) -> rusqlite::Result<i64> {
    connection.pragma_query_value(None, name, |row| row.get(0))
}

fn commit_of(row: &Row) -> rusqlite::Result<Commit> {
    let (revision, operation) = (Revision(row.get(0)?), row.get::<_, String>(2)?.into());
    Ok(Commit { revision, operation, parent: row.get(3)?, digest: row.get(4)?, body: row.get(5)? })
}

impl Sqlite {
    pub fn open(path: &Path, may_create: bool) -> Result<Self> {
        let is_absent = |cause: &io::Error| matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
        match path.metadata() {
            Err(cause) if is_absent(&cause) && may_create => create(path)?,
            Err(cause) if is_absent(&cause) => return Err(super::missing(path.display())),
            Err(cause) => return Err(io_error(Unavailable, path)(cause)),
            Ok(file) if file.len() == 0 => return Err(Error::truncated(format!("{} is empty", path.display()))),
            Ok(_) => {}
        }
        // SQLite keeps its write-ahead log beside the file that a link leads to.
        let path = path.canonicalize().map_err(io_error(Unavailable, path))?;
        let (connection, seen) = (connect(&path)?, Sighting::of(&path));
        let store = Self { connection, path, identity: StoreId(String::new()), format: 0, seen };
        let (application, format) = store.read(|connection| {
            connection.busy_timeout(LOCK_PATIENCE)?;
            connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
            Ok((header(connection, "application_id")?, header(connection, "user_version")?))
        })?;
        if application != APPLICATION_ID {
            return Err(super::bad_url(format!("{} is some other program's database", store.path.display())));
        }
        check_format(format, store.path.display())?;
        if ends_within_a_page(&store.path) {
            return Err(cut_short(&store.path));
        }
        Ok(Self { identity: store.stored_identity()?, format, seen: Sighting::of(&store.path), ..store })
    }

    fn failure(&self, outcome: StoreOutcome) -> impl Fn(rusqlite::Error) -> Error {
        move |cause| error(outcome, &self.path, Some(&self.connection), cause)
    }

    fn read<T>(&self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        query(&self.connection).map_err(self.failure(Unavailable))
    }

    fn stored_identity(&self) -> Result<StoreId> {
        self.read(|it| it.query_one("SELECT identity FROM store", [], |row| row.get(0))).map(StoreId)
    }

    /// Fails unless the path still leads to the store that was opened.
    fn check_place(&mut self) -> Result<()> {
        let found = Sighting::of(&self.path);
        if found != self.seen {
            // SQLite would answer from its cache.
            self.read(Connection::release_memory)?;
            if found.files != self.seen.files || self.stored_identity()? != self.identity {
                return Err(Error::replaced(self.path.display()));
            }
            self.seen = found;
        }
        Ok(())
    }

    /// Takes the writer's lock, on a store of today's format.
    fn begin(&self) -> Result<Transaction<'_>> {
        let failed = self.failure(Failed);
        let transaction =
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate).map_err(&failed)?;
        let format = if self.format < FORMAT { header(&transaction, "user_version").map_err(&failed)? } else { FORMAT };
        if format < 2 {
            transaction.execute_batch(MARKS).map_err(&failed)?;
            // Only a file's owner may change its permissions.
            ["", "-wal", "-shm"].into_iter().for_each(|it| _ = files::make_private(&companion(&self.path, it)));
        }
        if format < 3 {
            transaction.execute_batch(OUTPUTS).map_err(&failed)?;
        }
        Ok(transaction)
    }

    fn write(&self, goal: &str, commits: &[Commit], checkpoint: Option<&Checkpoint>) -> Result<()> {
        let transaction = self.begin()?;
        match append(&transaction, goal, commits, checkpoint).map_err(self.failure(Failed)) {
            Ok(true) if Sighting::of(&self.path).files != self.seen.files => Err(Error::replaced(self.path.display())),
            Ok(true) => transaction.commit().map_err(self.failure(Ambiguous)),
            Ok(false) => Err(Error::conflict()),
            Err(_) if self.has_moved() == Ok(true) => {
                Err(Error::refusal(Refusal::GoalMigrated, format!("{} has moved to git's folder", self.path.display())))
            }
            Err(error) => Err(error),
        }
    }

    fn has_outputs(&self) -> Result<bool> {
        Ok(self.read(|it| header(it, "user_version"))? >= 3)
    }

    /// What the statement replaces or deletes may hold a secret, so it is overwritten.
    fn change_outputs(&self, statement: &str, values: &[&dyn ToSql]) -> Result<usize> {
        let (transaction, failed) = (self.begin()?, self.failure(Failed));
        transaction.pragma_update(None, "secure_delete", true).map_err(&failed)?;
        let changed = transaction.execute(statement, values).and_then(|rows| transaction.commit().map(|()| rows));
        self.connection.pragma_update(None, "secure_delete", false).and(changed).map_err(failed)
    }

    pub fn has_moved(&self) -> Result<bool> {
        self.read(|it| it.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'moved'")?.exists([]))
    }

    /// Copies the store to `copy`, and ends each goal here with its commit from `seals`. No write comes in between.
    pub fn seal(
        &self,
        copy: &Path,
        seals: impl FnOnce(&mut dyn AuthorityStore) -> Result<Vec<(String, Commit)>>,
    ) -> Result<()> {
        let (transaction, mut reader, failed) = (self.begin()?, Self::open(&self.path, false)?, self.failure(Failed));
        for (goal, seal) in seals(&mut reader)? {
            append(&transaction, &goal, &[seal], None).map_err(&failed)?.then_some(()).ok_or_else(Error::conflict)?;
        }
        let unwritten = io_error(Failed, copy);
        let draft = files::draft(copy, files::PRIVATE).map_err(&unwritten)?;
        reader.read(|it| it.execute("VACUUM INTO CAST(?1 AS TEXT)", [draft.path().as_os_str().as_bytes()]))?;
        run(draft.path(), "PRAGMA journal_mode = WAL")?;
        let copied = draft.as_file().sync_all().and_then(|()| Ok(draft.persist(copy)?));
        copied.and_then(|_| files::sync_folder(copy)).map_err(&unwritten)?;
        transaction.execute_batch(SEAL).and_then(|()| transaction.commit()).map_err(failed)
    }
}

/// Whether the commits follow on from the log.
fn append(to: &Connection, goal: &str, commits: &[Commit], checkpoint: Option<&Checkpoint>) -> rusqlite::Result<bool> {
    for Commit { revision, operation, parent, digest, body } in commits {
        let followed = match revision {
            Revision(1) => to.execute("INSERT OR IGNORE INTO goals (name) VALUES (?1)", [goal])?,
            _ => to.prepare_cached(FOLLOW)?.execute(params![goal, revision.0, parent])?,
        };
        let row = params![goal, revision.0, operation.as_str(), parent, digest, body];
        if followed == 0 || to.prepare_cached(APPEND)?.execute(row)? == 0 {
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
        self.check_place()?;
        self.read(|it| it.prepare_cached("SELECT name FROM goals")?.query_map([], |row| row.get(0))?.collect())
    }

    fn load(&mut self, goal: &str) -> Result<Option<Checkpoint>> {
        let query = "SELECT revision, digest, state FROM checkpoints WHERE goal = ?1";
        let of =
            |row: &Row| Ok(Checkpoint { revision: Revision(row.get(0)?), digest: row.get(1)?, state: row.get(2)? });
        self.read(|it| it.prepare_cached(query)?.query_row([goal], of).optional())
    }

    fn commit(&mut self, goal: &str, commits: &[Commit], checkpoint: Option<&Checkpoint>) -> Result<()> {
        self.write(goal, commits, checkpoint)?;
        self.format = FORMAT;
        Ok(())
    }

    fn receipt(&mut self, goal: &str, operation: &OperationId) -> Result<Option<Commit>> {
        self.read(|it| it.prepare_cached(RECEIPT)?.query_row([goal, operation.as_str()], commit_of).optional())
    }

    fn scan(&mut self, goal: &str, from: Revision, limit: usize) -> Result<Vec<Commit>> {
        self.check_place()?;
        let (commits, is_whole) = self.read(|connection| {
            let mut scan = connection.prepare_cached(SCAN)?;
            let (mut rows, mut commits, mut is_whole) = (scan.query(params![goal, from.0])?, Vec::new(), true);
            while commits.len() < limit {
                let Some(row) = rows.next()? else { return Ok((commits, is_whole)) };
                if row.get::<_, Option<i64>>(0)?.is_none() {
                    return Ok((commits, from > Revision(1)));
                }
                // Format 1 has no mark.
                is_whole = row.get(6).unwrap_or(true);
                commits.push(commit_of(row)?);
            }
            Ok((commits, true))
        })?;
        if is_whole { Ok(commits) } else { Err(lost_end(goal)) }
    }

    fn keep_output(&mut self, goal: &str, name: &str, at: i64, text: &str) -> Result<()> {
        self.change_outputs("REPLACE INTO outputs VALUES (?1, ?2, ?3, ?4)", params![goal, name, at, text]).map(drop)
    }

    fn output(&mut self, goal: &str, name: &str) -> Result<Option<String>> {
        let query = "SELECT text FROM outputs WHERE goal = ?1 AND name = ?2";
        match self.has_outputs()? {
            true => self.read(|it| it.query_row(query, [goal, name], |row| row.get(0)).optional()),
            false => Ok(None),
        }
    }

    fn prune_outputs(&mut self, goal: &str, until: i64, is_dry: bool) -> Result<usize> {
        let (old, values) = ("FROM outputs WHERE goal = ?1 AND at <= ?2", params![goal, until]);
        if !self.has_outputs()? {
            return Ok(0);
        } else if is_dry {
            let count = self.read(|it| it.query_one(&format!("SELECT count(*) {old}"), values, |row| row.get(0)));
            return count.map(|count: i64| count as usize);
        }
        let deleted = self.change_outputs(&format!("DELETE {old}"), values)?;
        // The write-ahead log has the old pages until it is emptied.
        self.read(|it| it.query_one("PRAGMA wal_checkpoint(TRUNCATE)", [], |_| Ok(deleted)))
    }
}
