//! The types that a store holds, in its log and its checkpoints. A field may be added only if it has a default.
//!
//! They must not know a rule, so that a new rule cannot change how an old store reads.

use serde::{Deserialize, Serialize};

use crate::agent::{Effect, Envelope, FailureCause, Gate, Goal, HostRun, PollOutcome, RecoveryHint, RecoveryKind};
use crate::agent::{RunBrief, RunDecision, Settlement, Spend, Todo, TurnResult, Validation, ValidationStatus};

/// Sets one entry, or with `None` removes it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Change {
    Charter(Option<Box<Charter>>),
    Counters(Counters),
    Todo(i64, Option<Box<Todo>>),
    /// Changes nothing that is live.
    Closed(Box<Todo>),
    Dropped(i64, bool),
    Gate(i64, Option<Box<Asked>>),
    Capabilities(String, Option<Vec<String>>),
    Claim(i64, Option<Claim>),
    Turn(String, Option<Box<Turn>>),
    Spend((i64, i64), Option<Spend>),
    Tally(String, Option<Tally>),
    /// A failed turn that counts against the allowance, by its time and epoch.
    Failure((i64, i64), bool),
    Setbacks(Setbacks),
    Past(i64, Option<Box<Past>>),
    /// When an agent's rest ends.
    Rest(String, Option<i64>),
    /// One of the last turns to settle, by its number.
    Run(i64, Option<RunBrief>),
    Validation(Option<Validation>),
}

/// What a live todo's next turn must be told, beyond the todo itself.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Past {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recovery_kind: Option<RecoveryKind>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<RecoveryHint>,
    /// The todo that last planned it anew.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub planned_by: Option<String>,
    /// When its monitor was last polled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub poll: Option<(i64, PollOutcome)>,
}

/// The last number that was given out, of each kind, and how many todos are done.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Counters {
    pub todo: i64,
    pub done: i64,
    pub gate: i64,
    pub epoch: i64,
    pub spend: i64,
    /// What the hosts have cost, in millionths of a dollar, so that no sum drifts.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cost: i64,
}

fn is_zero(number: &i64) -> bool {
    *number == 0
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Charter {
    pub goal: Goal,
    /// Tells this goal from one of the same name elsewhere. A copy keeps it.
    pub origin: String,
    /// The store that it has migrated to.
    pub moved_to: Option<String>,
    /// Format 1 has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Anchor>,
}

/// The folder that a goal's view moves with, as it was when the view was set.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    pub folder: String,
    pub kind: AnchorKind,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AnchorKind {
    /// The project that holds the store, so the store shows where it is now.
    Store,
    /// The project that the command ran in.
    Project,
    /// Any other folder, which nothing can follow.
    Fixed,
}

/// How a goal's turns have failed since one last went well.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Setbacks {
    /// Those that count against the allowance.
    pub failures: i64,
    /// How often the goal has backed off since a host last worked.
    pub outage: i64,
    /// No turn begins before this time.
    pub until: Option<i64>,
    /// The todos that go last while this outage lasts, with the latest to fail at the end.
    pub tried: Vec<i64>,
    /// Todos that kept failing until another was tried, which worked. This list outlasts a good turn.
    pub suspects: Vec<i64>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Asked {
    pub gate: Gate,
    /// Where several gates cover a scope, the one that was opened or decided last has the word.
    pub order: i64,
}

/// Rises with every lease that a goal grants, and never restarts. A service can use it to turn away a
/// holder that has been replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Epoch(pub(super) i64);

impl From<Epoch> for i64 {
    fn from(epoch: Epoch) -> i64 {
        epoch.0
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub owner: String,
    /// Empty once it is revoked.
    pub key: String,
    pub epoch: Epoch,
    pub lease_ms: i64,
    /// `None` for a soft claim.
    pub expires_at: Option<i64>,
    /// The key of the turn that it is held for.
    pub turn: Option<String>,
}

/// How the repairs of one subject have gone.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// Part of a hint's id, so that a trigger that comes back is not taken for a replay.
    pub repairs: i64,
    pub failures: i64,
    pub last_failure: Option<String>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub agent: String,
    pub id: String,
    /// It is chosen once. A turn that loses it is abandoned, and never goes on with another.
    pub todo: i64,
    pub attempt: i64,
    /// The token of the lock file that the last attempt held.
    pub lock: Option<String>,
    /// Without its effects, which are below.
    pub result: Option<TurnResult>,
    pub effects: Vec<Effect>,
    /// When the last attempt began, and how long its host may work. Format 1 has neither.
    pub clock: Option<(i64, i64)>,
    /// When an obstacle stopped it, with its result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept_at: Option<i64>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_cancelled: bool,
    /// Its agent works between `turn begin` and `turn finish`, and no process of ours waits for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_by_hand: bool,
    /// Where that turn was begun, which is where its validators run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<HostRun>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub validation: Option<ValidationStatus>,
    /// What the host said, if `result` says that this did not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reported: Option<TurnResult>,
    /// Why an effect was refused, if its provider said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<FailureCause>,
}

/// The lease under which a step may be taken.
#[derive(Serialize, Deserialize)]
pub(crate) struct Permit {
    pub key: String,
    pub epoch: Epoch,
    pub lease_ms: i64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Step {
    /// No turn began, or its result is kept.
    Idle(Box<RunDecision>),
    /// With the host's timeout.
    Work(Permit, Box<Envelope>, i64),
    Run(Permit, Effect),
    /// An earlier try may have run the effect.
    ReadBack(Permit, Effect),
    Stopped(Effect),
    Settled(Box<Settlement>),
}

/// The number in an id such as `t12`, or 0, which nothing has.
pub(super) fn number(id: &str, prefix: char) -> i64 {
    let digits = id.strip_prefix(prefix).filter(|digits| digits.starts_with(|first| matches!(first, '1'..='9')));
    digits.and_then(|digits| digits.parse().ok()).unwrap_or(0)
}
