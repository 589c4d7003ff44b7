//! The one error type.

use std::{fmt, io};

use crate::agent::{ErrorCode, Failure, Refusal, StoreFault, StoreOutcome};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refusal, or a store's fault. Its text says what to do next, and never holds a credential.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    code: ErrorCode,
    outcome: Option<StoreOutcome>,
    message: String,
}

impl Error {
    /// The error that an [`AuthorityStore`](crate::store::AuthorityStore) gives.
    pub fn store(outcome: StoreOutcome, fault: StoreFault, message: impl Into<String>) -> Self {
        Self { code: fault.into(), outcome: Some(outcome), message: message.into() }
    }

    /// The error that a store gives for a commit on a stale revision.
    pub fn conflict() -> Self {
        Self::store(StoreOutcome::Conflict, StoreFault::StoreContended, "another writer changed the goal first")
    }

    pub(crate) fn refusal(refusal: Refusal, message: impl Into<String>) -> Self {
        Self { code: refusal.into(), outcome: None, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::refusal(Refusal::InvalidRequest, message)
    }

    pub(crate) fn corrupt(message: impl Into<String>) -> Self {
        Self::store(StoreOutcome::Failed, StoreFault::StoreCorrupt, message)
    }

    pub(crate) fn truncated(message: impl Into<String>) -> Self {
        Self::store(StoreOutcome::Failed, StoreFault::StoreTruncated, message)
    }

    pub(crate) fn replaced(store: impl fmt::Display) -> Self {
        let message = format!("{store} was deleted or replaced while it was open");
        Self::store(StoreOutcome::Failed, StoreFault::StoreReplaced, message)
    }

    pub(crate) fn local_file(what: impl fmt::Display, cause: io::Error) -> Self {
        Self::refusal(Refusal::LocalFileError, format!("cannot use {what}: {cause}"))
    }

    /// With the code of the first.
    pub(crate) fn and(mut self, other: Self) -> Self {
        self.message += &format!(", and {}", other.message);
        self
    }

    pub(crate) fn into_ambiguous(self) -> Self {
        Self { outcome: Some(StoreOutcome::Ambiguous), ..self }
    }

    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// What a store's fault means for the data. `None` for a refusal.
    pub fn outcome(&self) -> Option<StoreOutcome> {
        self.outcome
    }

    /// Whether it is a store's fault that may go by itself, as in a restart.
    pub fn may_pass(&self) -> bool {
        use ErrorCode::*;
        matches!(self.code, StoreUnreachable | StoreLocked | StoreContended | StoreError)
    }

    /// What went wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do next.
    pub fn advice(&self) -> &'static str {
        use ErrorCode::*;
        if self.outcome == Some(StoreOutcome::Ambiguous) {
            return "the change may have been committed, so send it again under the same id once the store is back";
        }
        match self.code {
            StoreCorrupt => "keep the store as it is, and restore the goal from a copy",
            StoreTruncated => "keep the store as it is, and restore it from a complete copy",
            StoreReplaced => "restore it from a copy, and then run the same command again",
            StoreLocked => "try again once the other process has let go",
            StoreReadOnly => "make the store writable, and try again",
            StoreFull => "free some space, and try again",
            StoreTooNew => "upgrade vocable-runtime",
            StoreUnreachable => "check the store's URL and its server, and try again",
            StoreDenied => "check the user, the password and the permissions",
            StoreBadUrl => "use sqlite:PATH, file:FOLDER or postgres://USER@HOST/DATABASE",
            StoreContended | StoreError => "try again under the same id",
            InvalidRequest => "mend the request",
            OperationReused => "give new work a new operation id",
            StoreMissing => "create a goal, name the store that has yours, or restore one that was deleted",
            GoalMissing => "create the goal first",
            GoalExists => "update the goal, or choose another name or store",
            GoalMigrated => "use the store that it moved to",
            GoalPaused => "wait until a person resumes it",
            QuotaSpent => "wait for a slot, or have a person raise the limit",
            TodoMissing | TodoClosed => "list the todos to see which are left",
            TodoNotOpen => "clear its obstacle first",
            DependencyCycle => "leave one of the todos out of `waits_on`",
            GateMissing | GateClosed => "list the gates to see which are open",
            GateExists => "decide that gate instead",
            SpendMissing => "list the spends to see which are in the window",
            LeaseHeld => "wait for its lease to end, or show its key",
            LeaseLost => "stop working on the todo, then acquire it or run the turn again",
            TurnMissing => "list the unsettled turns",
            TurnInProgress => "run the turn again once that attempt has ended",
            TurnUnsettled => "run that turn again, repair the goal, or cancel the turn",
            ResultKept => "clear the obstacle and run the turn again, or cancel it",
            ProviderMissing => "register the provider and run the turn again, or resolve the effect",
            EffectInterrupted => "run the turn again",
            EffectOutcomeUnknown => "find out whether it happened, resolve the effect, and run the turn again",
            RepairNotAllowed => "have a person force the repair, or mend the cause by hand",
            LocalFileError => "mend the file or its folder, and try again",
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { outcome: error.outcome, ..Self::new(error.code, error.message(), error.advice()) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.message, self.advice())
    }
}

impl std::error::Error for Error {}
