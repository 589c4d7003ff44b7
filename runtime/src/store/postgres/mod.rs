//! A store for many machines. Its tables are in the first schema of the connection's search path.

mod settings;

use std::error::Error as _;

use postgres::types::{ToSql, Type};
use postgres::{Client, Row, Transaction};

use self::settings::Settings;
use super::{AuthorityStore, Checkpoint, Commit, FORMAT, LOCK_PATIENCE, Revision, StoreId, check_format};
use crate::agent::StoreFault;
use crate::agent::StoreOutcome::{self, Ambiguous, Failed, Unavailable};
use crate::digest::random_id;
use crate::{Error, OperationId, Result};

/// The lock keeps two first users from making the tables at once.
const SCHEMA: &str = "
    SELECT pg_advisory_xact_lock(1449353836);
    CREATE TABLE IF NOT EXISTS vocable_store (format bigint NOT NULL, identity text NOT NULL);
    CREATE TABLE IF NOT EXISTS vocable_commits (
        goal text, revision bigint, operation text NOT NULL, parent text NOT NULL, digest text NOT NULL,
        body text NOT NULL, PRIMARY KEY (goal, revision), UNIQUE (goal, operation)
    );
    CREATE TABLE IF NOT EXISTS vocable_goals (goal text PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS vocable_checkpoints (
        goal text PRIMARY KEY, revision bigint NOT NULL, digest text NOT NULL, state text NOT NULL
    );";

const COMMITS: &str = "SELECT revision, operation, parent, digest, body FROM vocable_commits WHERE goal = $1";
const APPEND: &str = "INSERT INTO vocable_commits SELECT $1, $2, $3, $4, $5, $6
    WHERE $2 = 1 OR EXISTS (SELECT FROM vocable_commits WHERE goal = $1 AND revision = $2 - 1 AND digest = $4)
    ON CONFLICT DO NOTHING";
const CHECKPOINT: &str = "INSERT INTO vocable_checkpoints VALUES ($1, $2, $3, $4)
    ON CONFLICT (goal) DO UPDATE SET revision = $2, digest = $3, state = $4";

type Parameter<'a> = (&'a (dyn ToSql + Sync), Type);

fn text<'a>(value: &'a (dyn ToSql + Sync + 'a)) -> Parameter<'a> {
    (value, Type::TEXT)
}

fn number(value: &i64) -> Parameter<'_> {
    (value, Type::INT8)
}

pub(super) struct Postgres {
    settings: Settings,
    identity: StoreId,
    /// `None` once the connection has failed.
    client: Option<Client>,
}

fn error(outcome: StoreOutcome) -> impl Fn(postgres::Error) -> Error {
    move |cause| {
        let Some(refusal) = cause.as_db_error() else {
            let detail = cause.source().map(|source| format!(": {source}")).unwrap_or_default();
            return Error::store(
                outcome,
                StoreFault::StoreUnreachable,
                format!("cannot reach PostgreSQL: {cause}{detail}"),
            );
        };
        let (code, said) = (refusal.code().code(), refusal.message());
        // Some of the server's messages quote the user or the database, which a slip in the URL can
        // fill with the password.
        let (fault, said) = match (code, &code[..2]) {
            ("XX001" | "XX002" | "42P01", _) => return Error::corrupt(format!("PostgreSQL says: {said}")),
            (_, "28") => (StoreFault::StoreDenied, "it does not accept the user or the password"),
            (_, "3D") => (StoreFault::StoreUnreachable, "it has no such database"),
            ("42501", _) => (StoreFault::StoreDenied, said),
            ("25006", _) => (StoreFault::StoreReadOnly, said),
            ("53100", _) => (StoreFault::StoreFull, said),
            ("55P03", _) => (StoreFault::StoreLocked, said),
            (_, "08" | "53" | "57") => (StoreFault::StoreUnreachable, said),
            _ => (StoreFault::StoreError, said),
        };
        Error::store(outcome, fault, format!("PostgreSQL refused: {said}"))
    }
}

/// A connection, and the identity of the store that it leads to.
fn connect(settings: &Settings, may_create: bool) -> Result<(Client, StoreId)> {
    let silent = || Error::store(Unavailable, StoreFault::StoreUnreachable, "PostgreSQL does not answer");
    let mut client = settings.connect().ok_or_else(silent)?.map_err(error(Unavailable))?;
    // A writer that stalls inside its transaction would otherwise hold up the goal for good.
    let session = format!(
        "SET lock_timeout = {}; SET idle_in_transaction_session_timeout = '30s';
         SET default_transaction_isolation = 'read committed';
         SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'",
        LOCK_PATIENCE.as_millis()
    );
    client.batch_execute(&session).map_err(error(Unavailable))?;
    let exists =
        client.query_typed_one("SELECT to_regclass('vocable_store') IS NOT NULL", &[]).map_err(error(Unavailable))?;
    if !exists.get::<_, bool>(0) {
        if !may_create {
            return Err(super::missing("that PostgreSQL URL"));
        }
        let stamp = format!(
            "INSERT INTO vocable_store SELECT {FORMAT}, '{}' WHERE NOT EXISTS (TABLE vocable_store)",
            random_id()
        );
        client.batch_execute(&format!("{SCHEMA} {stamp}")).map_err(error(Failed))?;
    }
    let stamp = client.query_typed_opt("SELECT * FROM vocable_store", &[]).map_err(error(Unavailable))?;
    let stamp = stamp.ok_or_else(|| Error::corrupt("the table `vocable_store` is empty"))?;
    check_format(stamp.try_get("format").map_err(misread)?, "the PostgreSQL store")?;
    Ok((client, StoreId(stamp.try_get("identity").map_err(misread)?)))
}

fn misread(cause: postgres::Error) -> Error {
    Error::corrupt(format!("a row in PostgreSQL is damaged: {cause}"))
}

fn commit_of(row: &Row) -> Result<Commit, postgres::Error> {
    let (revision, operation) = (Revision(row.try_get(0)?), row.try_get::<_, String>(1)?.into());
    Ok(Commit { revision, operation, parent: row.try_get(2)?, digest: row.try_get(3)?, body: row.try_get(4)? })
}

impl Postgres {
    pub fn open(url: &str, may_create: bool) -> Result<Self> {
        let settings = Settings::parse(url)?;
        let (client, identity) = connect(&settings, may_create)?;
        Ok(Self { settings, identity, client: Some(client) })
    }

    fn with_client<T>(&mut self, work: impl FnOnce(&mut Client) -> Result<T>) -> Result<T> {
        let mut client = match self.client.take() {
            Some(client) => client,
            None => match connect(&self.settings, false)? {
                (client, identity) if identity == self.identity => client,
                _ => {
                    return Err(Error::store(
                        Unavailable,
                        StoreFault::StoreUnreachable,
                        "the URL leads to another store now",
                    ));
                }
            },
        };
        let result = work(&mut client);
        let is_broken = result.as_ref().is_err_and(|it| it.code() == StoreFault::StoreUnreachable.into());
        self.client = Some(client).filter(|client| !is_broken && !client.is_closed());
        result
    }

    fn read<T>(
        &mut self,
        query: &str,
        parameters: &[Parameter],
        of: fn(&Row) -> Result<T, postgres::Error>,
    ) -> Result<Vec<T>> {
        let run = |client: &mut Client| client.query_typed(query, parameters).map_err(error(Unavailable));
        let was_connected = self.client.is_some();
        let rows = match self.with_client(run) {
            // The server may have closed a connection that stood idle.
            Err(_) if was_connected && self.client.is_none() => self.with_client(run),
            rows => rows,
        };
        rows?.iter().map(of).collect::<Result<_, _>>().map_err(misread)
    }
}

/// Whether the commits follow on from the log.
fn append(
    to: &mut Transaction,
    goal: &str,
    commits: &[Commit],
    checkpoint: Option<&Checkpoint>,
) -> Result<bool, postgres::Error> {
    for Commit { revision, operation, parent, digest, body } in commits {
        let operation = operation.as_str();
        let row = [text(&goal), number(&revision.0), text(&operation), text(parent), text(digest), text(body)];
        if to.execute_typed(APPEND, &row)? == 0 {
            return Ok(false);
        }
        if *revision == Revision(1) {
            to.execute_typed("INSERT INTO vocable_goals VALUES ($1) ON CONFLICT DO NOTHING", &[text(&goal)])?;
        }
    }
    if let Some(Checkpoint { revision, digest, state }) = checkpoint {
        to.execute_typed(CHECKPOINT, &[text(&goal), number(&revision.0), text(digest), text(state)])?;
    }
    Ok(true)
}

impl AuthorityStore for Postgres {
    fn identity(&self) -> &StoreId {
        &self.identity
    }

    fn now(&mut self) -> Result<i64> {
        Ok(self.read("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint", &[], |row| row.try_get(0))?[0])
    }

    fn goals(&mut self) -> Result<Vec<String>> {
        self.read("SELECT goal FROM vocable_goals", &[], |row| row.try_get(0))
    }

    fn load(&mut self, goal: &str) -> Result<Option<Checkpoint>> {
        let query = "SELECT revision, digest, state FROM vocable_checkpoints WHERE goal = $1";
        let of = |row: &Row| {
            Ok(Checkpoint { revision: Revision(row.try_get(0)?), digest: row.try_get(1)?, state: row.try_get(2)? })
        };
        Ok(self.read(query, &[text(&goal)], of)?.pop())
    }

    fn commit(&mut self, goal: &str, commits: &[Commit], checkpoint: Option<&Checkpoint>) -> Result<()> {
        self.with_client(|client| {
            let mut transaction = client.transaction().map_err(error(Failed))?;
            match append(&mut transaction, goal, commits, checkpoint).map_err(error(Failed))? {
                true => transaction.commit().map_err(error(Ambiguous)),
                false => Err(Error::conflict()),
            }
        })
    }

    fn receipt(&mut self, goal: &str, operation: &OperationId) -> Result<Option<Commit>> {
        Ok(self
            .read(&format!("{COMMITS} AND operation = $2"), &[text(&goal), text(&operation.as_str())], commit_of)?
            .pop())
    }

    fn scan(&mut self, goal: &str, from: Revision, limit: usize) -> Result<Vec<Commit>> {
        let (query, limit) =
            (format!("{COMMITS} AND revision >= $2 ORDER BY revision LIMIT $3"), limit.try_into().unwrap_or(i64::MAX));
        self.read(&query, &[text(&goal), number(&from.0), number(&limit)], commit_of)
    }
}
