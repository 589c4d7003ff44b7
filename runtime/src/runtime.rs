//! Opening a store, changing a goal and reading it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};

use crate::agent::{CommandKind, CreateGoal, ErrorCode, Gate, Goal, HistoryEntry, Holder, Quota, Refusal, RunDecision};
use crate::agent::{Spend, Todo, UnsettledTurn};
use crate::attempt::Locks;
use crate::domain::stored::Change;
use crate::domain::{self, Draft, Request, frontier, lease, quota, turn};
use crate::log::{self, Delta, Receipt, Story, Tip};
use crate::operation::{Goals, Operation, canonical};
use crate::store::{self, AuthorityStore, Revision};
use crate::{Applied, EffectProvider, Error, OperationId, Result};

/// One connection to a store. Any number of threads and processes may each have their own.
pub struct Runtime {
    pub(crate) goals: Goals,
    pub(crate) providers: BTreeMap<String, Box<dyn EffectProvider>>,
    pub(crate) locks: Locks,
}

impl Runtime {
    /// The usual store, in the current folder.
    pub const DEFAULT_URL: &str = "sqlite:.vocable/state.db";

    /// Opens `sqlite:PATH`, `file:FOLDER` or `postgres://…`, and creates the store if there is none.
    pub fn open(url: &str) -> Result<Self> {
        store::open(url).map(Self::new)
    }

    /// Refuses a store that does not exist, so that a slip in its URL cannot look like an empty store.
    pub fn open_existing(url: &str) -> Result<Self> {
        store::reach(url, false).map(Self::new)
    }

    /// Uses a store of your own.
    pub fn new(store: Box<dyn AuthorityStore>) -> Self {
        Self { goals: Goals::new(store), providers: BTreeMap::new(), locks: Locks::default() }
    }

    /// Lets the results of turns ask `provider` for effects, under `name`.
    #[must_use]
    pub fn with_provider(mut self, name: impl Into<String>, provider: impl EffectProvider + 'static) -> Self {
        self.providers.insert(name.into(), Box::new(provider));
        self
    }

    /// Sets where the lock files of attempts are, and how long a second attempt at a turn waits for
    /// the first. The defaults are a private folder among the system's temporary files, and 5 seconds.
    #[must_use]
    pub fn with_locks(self, folder: impl Into<PathBuf>, patience: Duration) -> Self {
        Self { locks: Locks { folder: folder.into(), patience }, ..self }
    }

    /// Creates a goal. Running it again is a replay, unless it names a setting that differs from the
    /// one that the goal began with.
    pub fn create_goal(&mut self, goal: &str, settings: CreateGoal) -> Result<Applied<Goal>> {
        let id = OperationId::reserved("create");
        let operation = Operation::new(goal, id.clone(), CommandKind::CreateGoal, &canonical(&settings)?);
        let settings = CreateGoal { view: settings.view.as_deref().map(absolute).transpose()?, ..settings };
        match self.goals.operate(&operation, |draft| domain::goal::create(draft, goal, &settings)) {
            Err(reused) if reused.code() == ErrorCode::OperationReused => {
                let commit = log::receipt(&mut *self.goals.store, goal, &id)?.ok_or(reused)?;
                let Receipt { result } = log::part(goal, &commit)?;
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
        let operation = Operation::new(goal, id, R::COMMAND, &canonical(&request)?);
        let request = request.located(absolute)?;
        let mut applied = self.goals.operate(&operation, |draft: &mut Draft| request.decide(draft))?;
        if applied.replayed {
            self.goals.read(goal, |state, now| R::review(&mut applied.result, state, now))?;
        }
        Ok(applied)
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
        self.goals.read(goal, |state, _| state.goal().clone())
    }

    /// The todos that are neither done nor dropped, oldest first.
    pub fn todos(&mut self, goal: &str) -> Result<Vec<Todo>> {
        self.goals.read(goal, |state, now| state.todos.values().map(|todo| todo.as_at(now)).collect())
    }

    /// Closed todos too. This reads the goal's whole log.
    pub fn all_todos(&mut self, goal: &str) -> Result<Vec<Todo>> {
        let mut todos: BTreeMap<i64, Todo> = self.todos(goal)?.into_iter().map(|todo| (todo.number(), todo)).collect();
        Tip::default().walk(&mut *self.goals.store, goal, usize::MAX, |_, commit| {
            for change in log::part::<Delta>(goal, &commit)?.changes {
                if let Change::Closed(todo) = change {
                    todos.insert(todo.number(), *todo);
                }
            }
            Ok(())
        })?;
        Ok(todos.into_values().collect())
    }

    /// The latest gate for each scope, oldest first.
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

    /// What each commit after `after` did.
    pub fn history(&mut self, goal: &str, after: Revision) -> Result<Vec<HistoryEntry>> {
        self.goal(goal)?;
        let mut entries = Vec::new();
        let start = if after.0 > 0 {
            self.goals.store.scan(goal, after, 1)?.first().map(Tip::of)
        } else {
            Some(Tip::default())
        };
        let Some(mut tip) = start else { return Ok(entries) };
        tip.walk(&mut *self.goals.store, goal, usize::MAX, |_, commit| {
            let Story { at, command, events } = log::part(goal, &commit)?;
            entries.push(HistoryEntry::new(commit.revision.0, commit.operation.as_str(), command, at, events));
            Ok(())
        })?;
        Ok(entries)
    }
}

fn exists_with(goal: &str, setting: &str, value: &Value) -> Error {
    Error::refusal(
        Refusal::GoalExists,
        format!("the goal `{goal}` exists, and was created with `{setting}` as {value}"),
    )
}

/// A view's path must mean the same to every process.
fn absolute(path: &str) -> Result<String> {
    let absolute = std::path::absolute(path).ok().and_then(|path| path.into_os_string().into_string().ok());
    absolute.ok_or_else(|| Error::invalid(format!("the view's path {path:?} is not usable")))
}
