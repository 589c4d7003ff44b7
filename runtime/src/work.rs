//! What a host is given.

use std::ffi::OsString;
use std::fs::File;
use std::time::Duration;

use crate::agent::Envelope;
use crate::heartbeat::Pulse;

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
}

impl Work<'_> {
    /// Whether the lease is gone or the turn is cancelled, so that the host should stop: its result would not count.
    pub fn is_lost(&self) -> bool {
        self.pulse.is_cancelled() || self.pulse.is_lost()
    }
}
