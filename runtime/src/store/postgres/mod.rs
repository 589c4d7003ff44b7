//! A store for many machines. Its tables are in the first schema of the connection's search path.
//!
//! Nothing is set or prepared for longer than a transaction, since a pooler may then give the session to others.

mod libpq;
mod settings;

use self::libpq::{Connection, Fault, Row};
use self::settings::{Settings, error};
use super::{AuthorityStore, Checkpoint, Commit, FORMAT, LOCK_PATIENCE, Revision, StoreId, check_format, lost_end};
use crate::agent::StoreOutcome::{Ambiguous, Failed, Unavailable};
use crate::digest::random_id;
use crate::{Error, OperationId, Result};

// In each statement, `@` stands for the schema and the start of a table's name.

/// Format 1. The lock keeps two first users from making the tables at once.
const SCHEMA: &str = "
    SELECT pg_advisory_xact_lock(1449353836);
    CREATE TABLE IF NOT EXISTS @store (format bigint NOT NULL, identity text NOT NULL);
    CREATE TABLE IF NOT EXISTS @commits (
        goal text, revision bigint, operation text NOT NULL, parent text NOT NULL, digest text NOT NULL,
        body text NOT NULL, PRIMARY KEY (goal, revision), UNIQUE (goal, operation)
    );
    CREATE TABLE IF NOT EXISTS @goals (goal text PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS @checkpoints (
        goal text PRIMARY KEY, revision bigint NOT NULL, digest text NOT NULL, state text NOT NULL
    );";

/// Each goal's last revision is kept apart from its log, to show that the log has lost its end.
const UPGRADE: &str = "
    SELECT pg_advisory_xact_lock(1449353836);
    ALTER TABLE @goals ADD COLUMN IF NOT EXISTS revision bigint;
    UPDATE @goals g SET revision = (SELECT max(c.revision) FROM @commits c WHERE c.goal = g.goal) WHERE revision IS NULL;
    CREATE TABLE IF NOT EXISTS @outputs (goal text, name text, at bigint NOT NULL, text text NOT NULL, PRIMARY KEY (goal, name));
    UPDATE @store SET format = 3 WHERE format < 3;";

/// The first schema of the search path, whether it has a store, and the schema of the first store on the path.
const FIND: &str = "SELECT quote_ident(current_schema()),
    to_regclass(quote_ident(current_schema()) || '.vocable_store') IS NOT NULL,
    (SELECT relnamespace::regnamespace FROM pg_class WHERE oid = to_regclass('vocable_store'))";

const COMMITS: &str = "SELECT revision, operation, parent, digest, body FROM @commits WHERE goal = $1";
const APPEND: &str = "INSERT INTO @commits SELECT $1::text, $2::bigint, $3, $4::text, $5, $6
    WHERE $2 = 1 OR EXISTS (SELECT FROM @commits WHERE goal = $1 AND revision = $2 - 1 AND digest = $4)
    ON CONFLICT DO NOTHING RETURNING 1";
const END: &str = "INSERT INTO @goals VALUES ($1, $2) ON CONFLICT (goal) DO UPDATE SET revision = $2";
const CHECKPOINT: &str = "INSERT INTO @checkpoints VALUES ($1, $2, $3, $4)
    ON CONFLICT (goal) DO UPDATE SET revision = $2, digest = $3, state = $4";

/// A connection, and the schema of its store.
struct Session {
    connection: Connection,
    prefix: String,
}

pub(super) struct Postgres {
    settings: Settings,
    identity: StoreId,
    /// `None` once the connection has failed.
    session: Option<Session>,
}

fn replaced() -> Error {
    Error::replaced("the PostgreSQL store")
}

fn number(text: &str) -> Result<i64> {
    text.parse().map_err(|cause| Error::corrupt(format!("a number in PostgreSQL is damaged: {cause}")))
}

fn columns<const N: usize>(row: Row) -> Result<[String; N]> {
    row.try_into().map_err(|_| Error::corrupt("a table in PostgreSQL has the wrong columns"))
}

fn commit_of(row: Row) -> Result<Commit> {
    let [revision, operation, parent, digest, body] = columns(row)?;
    Ok(Commit { revision: Revision(number(&revision)?), operation: operation.into(), parent, digest, body })
}

/// The format and the identity.
fn stamp_of(mut rows: Vec<Row>) -> Result<(i64, StoreId)> {
    let row = rows.pop().ok_or_else(|| Error::corrupt("the table `vocable_store` is empty"))?;
    let format = number(row.first().map_or("", String::as_str))?;
    check_format(format, "the PostgreSQL store")?;
    columns(row).map(|[_, identity]| (format, StoreId(identity)))
}

impl Session {
    fn open(settings: &Settings, may_create: bool) -> Result<(Self, StoreId)> {
        let mut connection = settings.connect()?;
        let [schema, exists, other] = columns(connection.query(FIND, &[]).map_err(error(Unavailable))?.concat())?;
        let mut session = Self { connection, prefix: format!("{schema}.vocable_") };
        match (exists == "t", may_create) {
            _ if schema.is_empty() => return Err(super::bad_url("no schema of the search path exists")),
            (true, _) => {}
            (false, false) if other.is_empty() => return Err(super::missing("that PostgreSQL URL")),
            (false, false) => {
                let place = format!("the schema {schema}, which is first in the search path, but {other} has one");
                return Err(super::missing(place));
            }
            (false, true) => {
                let stamp = format!("INSERT INTO @store SELECT 1, '{}' WHERE NOT EXISTS (TABLE @store);", random_id());
                session.query(&format!("{} {SCHEMA} {stamp} {UPGRADE} COMMIT", begin()), &[]).map_err(error(Failed))?;
            }
        }
        let (_, identity) = stamp_of(session.query("TABLE @store", &[]).map_err(error(Unavailable))?)?;
        Ok((session, identity))
    }

    fn query(&mut self, sql: &str, parameters: &[&str]) -> Result<Vec<Row>, Fault> {
        self.connection.query(&sql.replace('@', &self.prefix), parameters)
    }

    /// Whether the commits follow on from the log.
    fn append(&mut self, goal: &str, commits: &[Commit], checkpoint: Option<&Checkpoint>) -> Result<bool, Fault> {
        for Commit { revision, operation, parent, digest, body } in commits {
            if self
                .query(APPEND, &[goal, &revision.0.to_string(), operation.as_str(), parent, digest, body])?
                .is_empty()
            {
                return Ok(false);
            }
        }
        if let Some(last) = commits.last() {
            self.query(END, &[goal, &last.revision.0.to_string()])?;
        }
        if let Some(Checkpoint { revision, digest, state }) = checkpoint {
            self.query(CHECKPOINT, &[goal, &revision.0.to_string(), digest, state])?;
        }
        Ok(true)
    }
}

/// A writer that stalls inside its transaction would otherwise hold up the goal for good.
fn begin() -> String {
    format!(
        "BEGIN ISOLATION LEVEL READ COMMITTED;
         SET LOCAL lock_timeout = {}; SET LOCAL idle_in_transaction_session_timeout = '30s';
         SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';",
        LOCK_PATIENCE.as_millis()
    )
}

impl Postgres {
    pub fn open(url: &str, may_create: bool) -> Result<Self> {
        let settings = Settings::parse(url)?;
        let (session, identity) = Session::open(&settings, may_create)?;
        Ok(Self { settings, identity, session: Some(session) })
    }

    /// A connection that `work` leaves in a query or a transaction is closed.
    fn with_session<T>(&mut self, work: impl FnOnce(&mut Session) -> Result<T>) -> Result<T> {
        let mut session = match self.session.take() {
            Some(session) => session,
            None => match Session::open(&self.settings, false) {
                Ok((session, identity)) if identity == self.identity => session,
                Err(fault) if fault.outcome().is_some() => return Err(fault),
                _ => return Err(replaced()),
            },
        };
        let result = work(&mut session);
        self.session = Some(session).filter(|session| session.connection.is_idle());
        result
    }

    fn has_outputs(&mut self) -> Result<bool> {
        Ok(stamp_of(self.read("TABLE @store", &[])?)?.0 >= 3)
    }

    fn read(&mut self, query: &str, parameters: &[&str]) -> Result<Vec<Row>> {
        let run = |session: &mut Session| session.query(query, parameters).map_err(error(Unavailable));
        let was_connected = self.session.is_some();
        match self.with_session(run) {
            // The server may have closed a connection that stood idle.
            Err(_) if was_connected && self.session.is_none() => self.with_session(run),
            rows => rows,
        }
    }
}

impl AuthorityStore for Postgres {
    fn identity(&self) -> &StoreId {
        &self.identity
    }

    fn now(&mut self) -> Result<i64> {
        number(&self.read("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint", &[])?.concat().concat())
    }

    fn goals(&mut self) -> Result<Vec<String>> {
        Ok(self.read("SELECT goal FROM @goals", &[])?.concat())
    }

    fn load(&mut self, goal: &str) -> Result<Option<Checkpoint>> {
        let row = self.read("SELECT revision, digest, state FROM @checkpoints WHERE goal = $1", &[goal])?.pop();
        let Some([revision, digest, state]) = row.map(columns).transpose()? else { return Ok(None) };
        Ok(Some(Checkpoint { revision: Revision(number(&revision)?), digest, state }))
    }

    fn commit(&mut self, goal: &str, commits: &[Commit], checkpoint: Option<&Checkpoint>) -> Result<()> {
        let own = self.identity.clone();
        self.with_session(|session| {
            match stamp_of(session.query(&format!("{} TABLE @store", begin()), &[]).map_err(error(Failed))?)? {
                (_, identity) if identity != own => return Err(replaced()),
                (..FORMAT, _) => drop(session.query(UPGRADE, &[]).map_err(error(Failed))?),
                _ => {}
            }
            match session.append(goal, commits, checkpoint).map_err(error(Failed))? {
                true => session.query("COMMIT", &[]).map(drop).map_err(error(Ambiguous)),
                false => session.query("ROLLBACK", &[]).map_err(error(Failed)).and(Err(Error::conflict())),
            }
        })
    }

    fn receipt(&mut self, goal: &str, operation: &OperationId) -> Result<Option<Commit>> {
        self.read(&format!("{COMMITS} AND operation = $2"), &[goal, operation.as_str()])?
            .pop()
            .map(commit_of)
            .transpose()
    }

    fn scan(&mut self, goal: &str, from: Revision, limit: usize) -> Result<Vec<Commit>> {
        // A row with no revision comes last if the log has lost its end. Through JSON, format 1's lack of a column is null.
        let query = format!(
            "({COMMITS} AND revision >= $2 ORDER BY revision LIMIT $3) UNION ALL
             SELECT NULL, '', '', '', '' FROM @goals g WHERE goal = $1 AND coalesce((to_jsonb(g) ->> 'revision')::bigint, 1)
                 > coalesce((SELECT max(revision) FROM @commits WHERE goal = $1), 0)
             ORDER BY 1"
        );
        let rows = self.read(&query, &[goal, &from.0.to_string(), &limit.min(i64::MAX as usize).to_string()])?;
        let read = |row: Row| if row[0].is_empty() { Err(lost_end(goal)) } else { commit_of(row) };
        rows.into_iter().take(limit).map(read).collect()
    }

    fn keep_output(&mut self, goal: &str, name: &str, at: i64, text: &str) -> Result<()> {
        let keep =
            "INSERT INTO @outputs VALUES ($1, $2, $3, $4) ON CONFLICT (goal, name) DO UPDATE SET at = $3, text = $4";
        let values = [goal, name, &at.to_string(), text];
        self.with_session(|session| session.query(keep, &values).map(drop).map_err(error(Failed)))
    }

    fn output(&mut self, goal: &str, name: &str) -> Result<Option<String>> {
        match self.has_outputs()? {
            true => {
                Ok(self.read("SELECT text FROM @outputs WHERE goal = $1 AND name = $2", &[goal, name])?.concat().pop())
            }
            false => Ok(None),
        }
    }

    fn prune_outputs(&mut self, goal: &str, until: i64, is_dry: bool) -> Result<usize> {
        let old = "FROM @outputs WHERE goal = $1 AND at <= $2";
        let query = if is_dry { format!("SELECT 1 {old}") } else { format!("DELETE {old} RETURNING 1") };
        match self.has_outputs()? {
            true => self.with_session(|it| it.query(&query, &[goal, &until.to_string()]).map_err(error(Failed))),
            false => Ok(Vec::new()),
        }
        .map(|rows| rows.len())
    }
}
