//! What a host is given.

use std::fs::File;

use crate::agent::Envelope;
use crate::heartbeat::Deadline;

/// One attempt at a turn, as its host sees it. The lease is renewed while the host works.
#[non_exhaustive]
pub struct Work<'a> {
    pub envelope: Envelope,
    pub(crate) deadline: &'a Deadline,
    pub(crate) lock: &'a File,
}

impl Work<'_> {
    /// Whether the lease is gone, so that the host should stop: its result would be refused.
    pub fn is_lost(&self) -> bool {
        self.deadline.has_passed()
    }
}
