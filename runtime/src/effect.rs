//! What the runtime needs from whatever acts on the outside world.

use std::ffi::OsStr;
use std::fmt;

use serde_json::Value;

use crate::Epoch;
use crate::agent::FailureCause;
use crate::heartbeat::Pulse;

/// Makes one kind of external effect, such as a mail or a deployment.
///
/// An effect happens exactly once as far as [`read_back`](Self::read_back) and
/// [`refuses_repeats`](Self::refuses_repeats) are true to their word. With the defaults, an effect
/// that a crash interrupts is never tried again: its turn stops for a person.
pub trait EffectProvider: Send {
    /// Makes the effect happen. What it returns is stored with the turn.
    fn run(&mut self, call: &EffectCall) -> Result<Value, EffectError>;

    /// Says whether an earlier `run` with this key happened.
    fn read_back(&mut self, _call: &EffectCall) -> Readback {
        Readback::Unknown
    }

    /// Whether a second `run` with one key does nothing, even while the first is under way. Only then
    /// is [`Readback::Absent`] a reason to run, since the first may still land.
    fn refuses_repeats(&self) -> bool {
        false
    }
}

#[non_exhaustive]
pub struct EffectCall<'a> {
    /// The same in every try at this effect, and for no other. Use it as the idempotency key.
    pub key: &'a str,
    pub payload: &'a Value,
    /// That of the lease under which this try is made.
    pub epoch: Epoch,
    pub(crate) pulse: &'a Pulse,
    pub(crate) store: Option<&'a OsStr>,
    /// The goal's, as it is now.
    pub(crate) validator: Option<&'a str>,
}

/// Without the store's URL, which may hold a password.
impl fmt::Debug for EffectCall<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { key, payload, epoch, .. } = self;
        f.debug_struct("EffectCall").field("key", key).field("payload", payload).field("epoch", epoch).finish()
    }
}

#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum EffectError {
    /// It has not happened under this key, and will not. The turn settles as failed.
    Refused(String),
    /// The same, with the cause that the turn's repair hint is to name.
    RefusedFor(FailureCause, String),
    /// It may have happened, as after a timeout. The runtime asks `read_back`.
    Uncertain(String),
}

#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum Readback {
    /// With what `run` returned, or would have.
    Committed(Value),
    Absent,
    Unknown,
}
