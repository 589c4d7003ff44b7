//! The library's handle: changing a goal, and reading it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::agent::{CommandKind, CreateGoal, ErrorCode, Gate, Goal, Holder, Quota, Refusal, RunDecision};
use crate::agent::{RecoveryHint, Spend, Todo, UnsettledTurn};
use crate::attempt::Locks;
use crate::closings::closed;
use crate::digest::derived_id;
use crate::domain::{self, Draft, Found, Need, Request, frontier, lease, quota, turn};
use crate::log::{self, Delta, Tip};
use crate::operation::{Goals, Operation, canonical};
use crate::store::{Address, AuthorityStore, Revision};
use crate::{Applied, EffectProvider, Error, OperationId, Result, view};

/// One connection to a store. Any number of threads and processes may each have their own.
pub struct Runtime {
    pub(crate) goals: Goals,
    pub(crate) providers: BTreeMap<String, Box<dyn EffectProvider>>,
    pub(crate) locks: Locks,
    /// `None` for a store of the program's own.
    pub(crate) address: Option<Address>,
    /// The folder that the store moves with, if it is on this machine.
    pub(crate) home: Option<PathBuf>,
    pub(crate) timeout_ms: Option<i64>,
}

impl Runtime {
    /// Uses a store of your own.
    pub fn new(store: Box<dyn AuthorityStore>) -> Self {
        let (providers, locks, address, home, timeout_ms) = Default::default();
        Self { goals: Goals::new(store), providers, locks, address, home, timeout_ms }
    }

    /// Lets the results of turns ask `provider` for effects, under `name`.
    #[must_use]
    pub fn with_provider(mut self, name: impl Into<String>, provider: impl EffectProvider + 'static) -> Self {
        self.providers.insert(name.into(), Box::new(provider));
        self
    }

    /// Calls `tell` with what a person who is watching should know, such as that the store is away.
    #[must_use]
    pub fn with_notices(mut self, tell: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.goals.tell = Arc::new(tell);
        self
    }

    /// Gives the hosts of this runtime's turns another timeout than their goal's.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout_ms = Some(timeout.as_millis().min(1 << 50) as i64);
    }

    /// Sets where the lock files of attempts are, and how long a turn waits at a time: for an earlier attempt, for a
    /// backoff, or for a store that is away. The defaults are a private folder beside the store, and 5 seconds.
    #[must_use]
    pub fn with_locks(self, folder: impl Into<PathBuf>, patience: Duration) -> Self {
        Self { locks: Locks { folder: folder.into(), patience }, ..self }
    }

    /// Creates a goal. Running it again is a replay, unless it names a setting that differs from the
    /// one that the goal began with.
    pub fn create_goal(&mut self, goal: &str, settings: CreateGoal) -> Result<Applied<Goal>> {
        let id = OperationId::reserved("create");
        let mut operation = Operation::new(goal, id.clone(), CommandKind::CreateGoal, &canonical(&settings)?);
        operation.found = settings.view.as_deref().map(|path| self.anchored(path)).transpose()?;
        let view = if let Some(Found::View(path, _)) = &operation.found { Some(path.clone()) } else { None };
        let settings = CreateGoal { view, ..settings };
        match self.goals.operate(&operation, |draft| domain::goal::create(draft, goal, &settings)) {
            Err(reused) if reused.code() == ErrorCode::OperationReused => {
                let result: Goal = log::result(&mut *self.goals.store, goal, &id)?.ok_or(reused)?;
                let (named, original) = (json!(settings), json!(result));
                match named.as_object().into_iter().flatten().find(|(key, value)| original[*key] != **value) {
                    Some((key, _)) => Err(exists_with(goal, key, &original[key])),
                    None => Ok(Applied { result, replayed: true }),
                }
            }
            created => created,
        }
    }

    /// Makes a change, once. The same id and request give the first result again, whatever has happened
    /// since. The requests are the [implementors of `Request`](Request#implementors).
    pub fn apply<R: Request>(
        &mut self,
        goal: &str,
        id: impl Into<OperationId>,
        request: R,
    ) -> Result<Applied<R::Output>> {
        let id = id.into();
        id.check()?;
        let mut operation = Operation::new(goal, id, R::COMMAND, &canonical(&request)?);
        match request.need() {
            Some(Need::View(path)) => operation.found = Some(self.anchored(path)?),
            Some(Need::Closing(todo)) => operation.closing = Some(todo),
            None => {}
        }
        let mut applied = self.goals.operate(&operation, |draft: &mut Draft| request.decide(draft))?;
        if applied.replayed {
            self.goals.read(goal, |state, now| R::review(&mut applied.result, state, now))?;
        }
        Ok(applied)
    }

    fn anchored(&self, view: &str) -> Result<Found> {
        view::anchored(Path::new(view), self.home.as_deref())
    }

    pub(crate) fn store_url(&self) -> Option<OsString> {
        self.address.as_ref().map(Address::url)
    }

    pub(crate) fn lock_name(&self, turn_key: &str) -> String {
        derived_id(&[&self.goals.store.identity().0, turn_key])
    }

    /// Within `work`, each change gives what it would and commits nothing. A turn calls no host and no
    /// provider: unless it would settle without them, it is idle, with the decision to run.
    pub fn dry_run<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_dry = std::mem::replace(&mut self.goals.is_dry, true);
        let result = work(self);
        self.goals.is_dry = was_dry;
        result
    }

    /// The store's time, in milliseconds from the Unix epoch.
    pub fn now(&mut self) -> Result<i64> {
        self.goals.store.now()
    }

    /// That of the goal's last commit.
    pub fn revision(&mut self, goal: &str) -> Result<Revision> {
        self.goals.revision(goal)
    }

    /// The names of the store's goals, in order.
    pub fn goals(&mut self) -> Result<Vec<String>> {
        let mut goals = self.goals.store.goals()?;
        goals.sort();
        Ok(goals)
    }

    pub fn goal(&mut self, goal: &str) -> Result<Goal> {
        self.goals.read(goal, |state, _| {
            let view = view::path(state, self.home.as_deref());
            Goal { view: view.map(|path| path.to_string_lossy().into_owned()), ..state.goal().clone() }
        })
    }

    /// The todos that are neither done nor dropped, oldest first.
    pub fn todos(&mut self, goal: &str) -> Result<Vec<Todo>> {
        self.goals.read(goal, |state, now| state.todos.values().map(|todo| todo.as_at(now)).collect())
    }

    /// Closed todos too. This reads the goal's whole log.
    pub fn all_todos(&mut self, goal: &str) -> Result<Vec<Todo>> {
        let mut todos = BTreeMap::new();
        self.revision(goal)?;
        Tip::default().walk(&mut *self.goals.store, goal, usize::MAX, |_, commit| {
            log::part::<Delta>(goal, &commit).map(|it| todos.extend(closed(it.changes).map(|it| (it.number(), *it))))
        })?;
        todos.extend(self.todos(goal)?.into_iter().map(|todo| (todo.number(), todo)));
        Ok(todos.into_values().collect())
    }

    /// One todo, closed or not.
    pub fn find_todo(&mut self, goal: &str, id: &str) -> Result<Todo> {
        match self.goals.read(goal, |state, now| domain::todo::find(state, id).map(|todo| todo.as_at(now)))? {
            Err(gone) => self.goals.closed(goal, id)?.map(|(todo, _)| *todo).ok_or(gone),
            live => live,
        }
    }

    /// Each live todo whose last turn failed, with why.
    pub fn failing(&mut self, goal: &str) -> Result<Vec<(String, RecoveryHint)>> {
        self.goals.read(goal, |state, _| domain::recovery::failing(state))
    }

    /// The gates that no later one has replaced, oldest first.
    pub fn gates(&mut self, goal: &str) -> Result<Vec<Gate>> {
        self.goals.read(goal, |state, _| state.gates.values().map(|asked| asked.gate.clone()).collect())
    }

    /// The leases and claims that are held now.
    pub fn holders(&mut self, goal: &str) -> Result<Vec<Holder>> {
        self.goals.read(goal, lease::holders)
    }

    pub fn quota(&mut self, goal: &str) -> Result<Quota> {
        self.goals.read(goal, quota::quota)
    }

    /// The spends that count now, oldest first.
    pub fn spends(&mut self, goal: &str) -> Result<Vec<Spend>> {
        self.goals.read(goal, |state, now| quota::in_window(state, now).cloned().collect())
    }

    pub fn unsettled_turns(&mut self, goal: &str) -> Result<Vec<UnsettledTurn>> {
        self.goals.read(goal, turn::unsettled)
    }

    /// What a turn that began now would decide.
    pub fn should_run(&mut self, goal: &str, agent: &str) -> Result<RunDecision> {
        self.goals.read(goal, |state, now| frontier::decide(state, Some(agent), now))
    }
}

fn exists_with(goal: &str, setting: &str, value: &Value) -> Error {
    Error::refusal(
        Refusal::GoalExists,
        format!("the goal `{goal}` exists, and was created with `{setting}` as {value}"),
    )
}
