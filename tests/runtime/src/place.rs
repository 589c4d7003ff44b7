//! A real store that one test has to itself, with a clock that the test can move.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use postgres::{Client, NoTls};
use tempfile::TempDir;
use vocable_runtime::store::{self, AuthorityStore, Checkpoint, Commit, Revision, StoreId};
use vocable_runtime::{OperationId, Result, Runtime};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Sqlite,
    File,
    Postgres,
}

pub const KINDS: [Kind; 3] = [Kind::Sqlite, Kind::File, Kind::Postgres];

pub struct Place {
    pub kind: Kind,
    pub url: String,
    folder: TempDir,
    clock: Arc<AtomicI64>,
}

pub fn setting(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: use `tests/with-postgres cargo test`"))
}

impl Place {
    pub fn new(kind: Kind) -> Self {
        let folder = TempDir::with_prefix("café store ").expect("there is room for a folder");
        let url = match kind {
            Kind::Sqlite => format!("sqlite:{}", folder.path().join("store/state.db").display()),
            Kind::File => format!("file:{}", folder.path().join("store").display()),
            Kind::Postgres => {
                let (server, schema) =
                    (setting("VOCABLE_TEST_POSTGRES"), format!("test_{}", OperationId::random().as_str()));
                let mut client = Client::connect(&server, NoTls).expect("PostgreSQL is up");
                client.batch_execute(&format!("CREATE SCHEMA {schema}")).expect("the user may make schemas");
                format!("{server}?options=-csearch_path%3D{schema}&application_name={schema}")
            }
        };
        Self { kind, url, folder, clock: Arc::new(AtomicI64::new(1_800_000_000_000)) }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn store(&self) -> Box<dyn AuthorityStore> {
        store::open(&self.url).expect("the store opens")
    }

    /// On the test's clock.
    pub fn runtime(&self) -> Runtime {
        self.runtime_on("machine")
    }

    pub fn runtime_on(&self, machine: &str) -> Runtime {
        Runtime::new(Box::new(Watched { clock: Some(self.clock.clone()), ..Watched::new(self.store()) }))
            .with_locks(self.path(machine), Duration::from_millis(300))
    }

    pub fn now(&self) -> i64 {
        self.clock.load(Ordering::SeqCst)
    }

    pub fn pass(&self, milliseconds: i64) {
        self.clock.fetch_add(milliseconds, Ordering::SeqCst);
    }

    pub fn sqlite(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.path("store/state.db")).expect("the database opens")
    }

    pub fn postgres(&self) -> Client {
        Client::connect(&self.url, NoTls).expect("PostgreSQL is up")
    }
}

/// A real store, in whose calls a test can take part.
pub struct Watched {
    store: Box<dyn AuthorityStore>,
    clock: Option<Arc<AtomicI64>>,
    after_commit: Box<dyn FnMut() + Send>,
}

impl Watched {
    pub fn new(store: Box<dyn AuthorityStore>) -> Self {
        Self { store, clock: None, after_commit: Box::new(|| ()) }
    }

    pub fn after_commit(self, act: impl FnMut() + Send + 'static) -> Self {
        Self { after_commit: Box::new(act), ..self }
    }
}

impl AuthorityStore for Watched {
    fn identity(&self) -> &StoreId {
        self.store.identity()
    }

    fn now(&mut self) -> Result<i64> {
        self.clock.as_ref().map_or_else(|| self.store.now(), |clock| Ok(clock.load(Ordering::SeqCst)))
    }

    fn goals(&mut self) -> Result<Vec<String>> {
        self.store.goals()
    }

    fn load(&mut self, goal: &str) -> Result<Option<Checkpoint>> {
        self.store.load(goal)
    }

    fn commit(&mut self, goal: &str, commits: &[Commit], checkpoint: Option<&Checkpoint>) -> Result<()> {
        self.store.commit(goal, commits, checkpoint).inspect(|()| (self.after_commit)())
    }

    fn receipt(&mut self, goal: &str, operation: &OperationId) -> Result<Option<Commit>> {
        self.store.receipt(goal, operation)
    }

    fn scan(&mut self, goal: &str, from: Revision, limit: usize) -> Result<Vec<Commit>> {
        self.store.scan(goal, from, limit)
    }
}
