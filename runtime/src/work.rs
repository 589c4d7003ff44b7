//! What a host is given, and what is seen of it while it works.

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use serde_json::Value;

use crate::agent::{Envelope, TurnResult, Usage, ValidationStatus};
use crate::heartbeat::Pulse;
use crate::tail::Tail;

/// One attempt at a turn, as its host sees it. The lease is renewed while the host works.
#[non_exhaustive]
pub struct Work<'a> {
    pub envelope: Envelope,
    /// How long the host may work. [`HostCommand`](crate::HostCommand) holds a command to it.
    pub timeout: Duration,
    pub(crate) pulse: &'a Pulse,
    pub(crate) lock: &'a File,
    /// The store's URL, unless it is the program's own.
    pub(crate) store: Option<OsString>,
    /// Tells the goal from any other of its name.
    pub(crate) origin: String,
    /// The goal's own.
    pub(crate) validator: Option<String>,
    /// Where its validators run, unless that is the current folder.
    pub(crate) place: Option<PathBuf>,
    /// The key of the last turn to work in the todo's checkout, if that turn was cancelled.
    pub(crate) cancelled: Option<String>,
    pub(crate) seen: &'a Seen,
}

/// The parts of [`Finished`](crate::domain::result::Finished) that are not the host's to say, and its output.
#[derive(Default)]
pub(crate) struct Seen {
    pub output: Tail,
    pub validator_output: Tail,
    pub usage: OnceLock<Usage>,
    pub reported: OnceLock<TurnResult>,
    pub validation: OnceLock<ValidationStatus>,
    pub merge: OnceLock<Value>,
}

impl Work<'_> {
    /// Whether the lease is gone or the turn is cancelled, so that the host should stop: its result would not count.
    pub fn is_lost(&self) -> bool {
        self.pulse.is_over()
    }

    /// Has the cost and the output stored now, since a validator may take long, and a crash in it runs the host again.
    pub(crate) fn charge(&self, usage: Usage) {
        if usage.sound().is_some_and(|usage| self.seen.usage.set(usage).is_ok()) || self.seen.output.total() > 0 {
            self.pulse.beat();
        }
    }

    /// Gives `failure`, and keeps what the host had said for the next turn.
    pub(crate) fn overrule(&self, reported: TurnResult, failure: TurnResult) -> TurnResult {
        let _ = self.seen.reported.set(reported);
        failure
    }
}
