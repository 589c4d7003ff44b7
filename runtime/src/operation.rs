//! The one path of every change: look up the receipt, only then decide, and commit on condition.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::agent::{CommandKind, ErrorCode, GoalStatus, Refusal, StoreOutcome, Todo};
use crate::closings::Closings;
use crate::digest::digest;
use crate::domain::state::State;
use crate::domain::{Draft, Fate, Found, check_name, goal, todo};
use crate::log::{self, Asked, Entry, Head, Receipt, Tip};
use crate::store::{AuthorityStore, Checkpoint, Commit, Revision};
use crate::{Error, OperationId, Result};

const RESERVED: &str = "vocable/";
/// How often an operation starts again after a conflict.
const MAX_ROUNDS: u32 = 100;
/// How often a commit of unknown outcome is sent again.
const MAX_RESENDS: usize = 2;
/// How many faults an operation with patience waits out. With the default patience, that is five minutes.
const MAX_FAULTS: u32 = 64;
const MAX_REQUEST_BYTES: u64 = 1 << 20;
/// Well under the 128 levels that can be read back, with those of a commit around it.
const MAX_REQUEST_DEPTH: usize = 64;

/// The result of a change.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Applied<T> {
    pub result: T,
    /// An earlier call made the change, and this is the result that it had.
    pub replayed: bool,
}

fn is_deeper(value: &Value, levels: usize) -> bool {
    let inner = value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|it| it.values()));
    levels == 0 || inner.into_iter().any(|inner| is_deeper(inner, levels - 1))
}

pub(crate) fn check_size(bytes: u64) -> Result<()> {
    match bytes <= MAX_REQUEST_BYTES {
        true => Ok(()),
        false => Err(Error::invalid(format!("it is past the limit of {} MiB", MAX_REQUEST_BYTES >> 20))),
    }
}

/// A request as the caller sent it, with its keys in order. What could not be read back from the
/// store is refused here.
pub(crate) fn canonical<R: Serialize + DeserializeOwned>(request: &R) -> Result<String> {
    let mut value = serde_json::to_value(request).map_err(|cause| Error::invalid(cause.to_string()))?;
    if is_deeper(&value, MAX_REQUEST_DEPTH) {
        return Err(Error::invalid(format!("it nests past the limit of {MAX_REQUEST_DEPTH} levels")));
    }
    value.sort_all_objects();
    let text = value.to_string();
    check_size(text.len() as u64)?;
    R::deserialize(value).map_err(|cause| Error::invalid(cause.to_string()))?;
    Ok(text)
}

impl OperationId {
    /// One of the runtime's own.
    pub(crate) fn reserved(name: &str) -> Self {
        Self::from(format!("{RESERVED}{name}"))
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.as_str().starts_with(RESERVED) {
            return Err(Error::invalid(format!("an operation id cannot start with `{RESERVED}`")));
        }
        check_name("an operation id", self.as_str(), 200)
    }
}

pub(crate) struct Operation<'a> {
    goal: &'a str,
    id: OperationId,
    command: CommandKind,
    /// The digest of the request.
    request: String,
    /// For a step of a turn, the id of the turn's settlement, whose receipt answers for every step.
    pub settlement: Option<OperationId>,
    /// For one that reports finished work, the longest pause between tries while the store is away.
    pub patience: Option<Duration>,
    pub found: Option<Found>,
    /// A closed todo, which is looked up as of the very commit that the decision rests on.
    pub closing: Option<&'a str>,
}

impl<'a> Operation<'a> {
    pub fn new(goal: &'a str, id: OperationId, command: CommandKind, request: &str) -> Self {
        let request = digest(&[command.as_str(), request]);
        Self { goal, id, command, request, settlement: None, patience: None, found: None, closing: None }
    }

    pub fn entry<'e, T>(&'e self, result: &'e T) -> Entry<'e, T> {
        Entry { command: self.command, request: &self.request, result }
    }
}

/// A store, with the goals that have been read from it.
pub(crate) struct Goals {
    pub store: Box<dyn AuthorityStore>,
    /// Whether each operation stops short of its commit.
    pub is_dry: bool,
    pub tell: Arc<dyn Fn(&str) + Send + Sync>,
    heads: HashMap<String, Head>,
    closings: HashMap<String, Closings>,
}

pub(crate) fn check_goal(goal: &str) -> Result<()> {
    // The file store makes a file's name of it, at up to three bytes for one.
    check_name("a goal's name", goal, 80)
}

pub(crate) fn missing(goal: &str) -> Error {
    Error::refusal(Refusal::GoalMissing, format!("there is no goal `{goal}`"))
}

/// Appends, and settles an ambiguous outcome by sending the same bytes again: the revision has room
/// for one commit, so they land at most once. `is_in_doubt` stays set if they may have landed.
pub(crate) fn send(
    store: &mut dyn AuthorityStore,
    goal: &str,
    commits: &[Commit],
    checkpoint: Option<&Checkpoint>,
    is_in_doubt: &mut bool,
) -> Result<()> {
    let mut sent = store.commit(goal, commits, checkpoint);
    *is_in_doubt = sent.as_ref().is_err_and(|error| error.outcome() == Some(StoreOutcome::Ambiguous));
    for _ in 0..MAX_RESENDS {
        if *is_in_doubt && sent.as_ref().is_err_and(|error| !is_conflict(error)) {
            sent = store.commit(goal, commits, checkpoint);
        }
    }
    sent
}

pub(crate) fn is_conflict(error: &Error) -> bool {
    error.outcome() == Some(StoreOutcome::Conflict)
}

impl Goals {
    pub fn new(store: Box<dyn AuthorityStore>) -> Self {
        Self { store, is_dry: false, tell: Arc::new(|_| ()), heads: HashMap::new(), closings: HashMap::new() }
    }

    /// Brings the goal up to date. What has been read is never forgotten, so a store that loses it takes no more.
    fn refresh(&mut self, goal: &str) -> Result<()> {
        check_goal(goal)?;
        match self.heads.get_mut(goal) {
            Some(head) => head.catch_up(&mut *self.store, goal),
            None => Head::load(&mut *self.store, goal).map(|head| drop(self.heads.insert(goal.to_owned(), head))),
        }
    }

    /// Answers from the goal as it is now.
    pub fn read<T>(&mut self, goal: &str, answer: impl FnOnce(&State, i64) -> T) -> Result<T> {
        self.refresh(goal)?;
        if self.heads[goal].state.charter.is_none() {
            self.heads.remove(goal);
            return Err(missing(goal));
        }
        Ok(answer(&self.heads[goal].state, self.store.now()?))
    }

    /// Answers from a goal that has been read, as it was then.
    pub fn peek<T>(&self, goal: &str, answer: impl FnOnce(&State) -> T) -> T {
        answer(&self.heads[goal].state)
    }

    pub fn revision(&mut self, goal: &str) -> Result<Revision> {
        self.read(goal, |_, _| ()).map(|()| self.heads[goal].tip.revision)
    }

    /// A todo that was closed when the goal was last read, with those that waited on it until then.
    pub fn closed(&mut self, goal: &str, id: &str) -> Result<Option<(Box<Todo>, Vec<String>)>> {
        let Some(Head { tip, .. }) = self.heads.get(goal).filter(|head| todo::is_closed(&head.state, id)) else {
            return Ok(None);
        };
        self.closings.entry(goal.to_owned()).or_default().find(&mut *self.store, goal, tip.revision, id)
    }

    pub fn operate<T: Serialize + DeserializeOwned>(
        &mut self,
        operation: &Operation,
        decide: impl Fn(&mut Draft) -> Result<T>,
    ) -> Result<Applied<T>> {
        // The digest of a commit of ours that may have landed.
        let (mut in_doubt, mut conflicts, mut faults) = (None, 0, 0);
        loop {
            let error = match self.round(operation, &decide, &mut in_doubt) {
                Ok(applied) => return Ok(applied),
                Err(error) => error,
            };
            // A full disk is cleared, and a standby is promoted, sooner than an agent's work is done again.
            let may_end = error.may_pass() || matches!(error.code(), ErrorCode::StoreFull | ErrorCode::StoreReadOnly);
            match operation.patience {
                _ if is_conflict(&error) && conflicts < MAX_ROUNDS => {
                    back_off(conflicts);
                    conflicts += 1;
                }
                Some(patience) if may_end && faults < MAX_FAULTS => {
                    (faults == 0).then(|| (self.tell)(&format!("Waiting to record the work: {}.", error.message())));
                    std::thread::sleep(patience / (64 >> faults.min(6)));
                    (faults, conflicts) = (faults + 1, 0);
                }
                _ => return Err(if in_doubt.is_some() { error.into_ambiguous() } else { error }),
            }
        }
    }

    fn round<T: Serialize + DeserializeOwned>(
        &mut self,
        operation: &Operation,
        decide: impl Fn(&mut Draft) -> Result<T>,
        in_doubt: &mut Option<String>,
    ) -> Result<Applied<T>> {
        let goal = operation.goal;
        // The state is read first. If there is no receipt after that, the state is from before the operation.
        self.refresh(goal)?;
        if let Some(commit) = self.receipt(operation)? {
            let Receipt { result } = log::part(goal, &commit)?;
            return Ok(Applied { result, replayed: in_doubt.as_ref() != Some(&commit.digest) });
        }
        *in_doubt = None;

        let closed = operation.closing.map(|id| self.closed(goal, id)).transpose()?.flatten();
        let closing = closed.map(|(todo, dependents)| Found::Closing(todo, dependents));
        let (now, store) = (self.store.now()?, self.store.identity().clone());
        let head = self.heads.get_mut(goal).expect("it was just read");
        match head.state.charter.as_ref().map(|charter| charter.goal.status) {
            None if operation.command != CommandKind::CreateGoal => return Err(missing(goal)),
            Some(GoalStatus::Migrated) => return Err(goal::migrated(goal)),
            _ => {}
        }
        let mut draft = Draft::new(&mut head.state, &store, now);
        draft.found = closing.as_ref().or(operation.found.as_ref());
        let result = decide(&mut draft)?;
        if self.is_dry || draft.fate == Fate::Discard {
            return Ok(Applied { result, replayed: false });
        }
        let id = operation.settlement.as_ref().filter(|_| draft.fate == Fate::Settle).unwrap_or(&operation.id);
        let commit = head.tip.then(goal, id.clone(), operation.entry(&result), &draft);
        let (tip, mut is_in_doubt) = (Tip::of(&commit), false);
        let checkpoint = log::is_checkpoint_due(tip.revision, &draft).then(|| log::checkpoint(&tip, &draft));
        let sent = send(&mut *self.store, goal, &[commit], checkpoint.as_ref(), &mut is_in_doubt);
        *in_doubt = is_in_doubt.then(|| tip.digest.clone());
        sent?;
        draft.keep();
        head.tip = tip;
        Ok(Applied { result, replayed: false })
    }

    fn receipt(&mut self, operation: &Operation) -> Result<Option<Commit>> {
        let Operation { goal, id, request, settlement, .. } = operation;
        match (log::receipt(&mut *self.store, goal, id)?, settlement) {
            (Some(commit), _) if log::part::<Asked>(goal, &commit)?.request != *request => Err(Error::refusal(
                Refusal::OperationReused,
                format!("the operation `{}` was another request", id.as_str()),
            )),
            (None, Some(settlement)) => log::receipt(&mut *self.store, goal, settlement),
            (found, _) => Ok(found),
        }
    }
}

/// Writers that keep colliding spread out, by up to 50 ms.
fn back_off(round: u32) {
    if round >= 2 {
        let longest = (250 << round.min(8)).min(50_000);
        std::thread::sleep(Duration::from_micros((uuid::Uuid::new_v4().as_u128() % longest) as u64));
    }
}
