//! Keeps a lease alive while a host or an effect takes its time, and watches for a cancel.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::Result;
use crate::agent::ErrorCode;

/// How soon a cancel is noticed.
const POLL: Duration = Duration::from_millis(500);

/// What the thread has learnt of the turn.
pub(crate) struct Pulse {
    /// When the lease ends unless it is renewed. It passes by itself if the store stops answering.
    deadline: Mutex<Instant>,
    is_cancelled: AtomicBool,
    was_lost: AtomicBool,
}

impl Pulse {
    /// A lease that was once said to be lost stays so, since the host may already have been stopped.
    pub fn is_lost(&self) -> bool {
        let has_passed = *self.deadline.lock().unwrap_or_else(PoisonError::into_inner) <= Instant::now();
        self.was_lost.fetch_or(has_passed, SeqCst) || has_passed
    }

    /// Whether anyone was told that it is lost.
    pub fn was_lost(&self) -> bool {
        self.was_lost.load(SeqCst)
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(SeqCst)
    }

    fn set(&self, deadline: Instant) {
        *self.deadline.lock().unwrap_or_else(PoisonError::into_inner) = deadline;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Beat {
    Look,
    Renew,
}

/// Runs `work` on this thread, and `beat` on another, with a renewal at each third of the lease. `beat` says
/// whether the turn is cancelled.
pub(crate) fn during<T>(
    lease_ms: i64,
    mut beat: impl FnMut(Beat) -> Result<bool> + Send,
    work: impl FnOnce(&Pulse) -> T,
) -> T {
    let (lease, mut renewed) = (Duration::from_millis(lease_ms as u64), Instant::now());
    let pulse = &Pulse { deadline: Mutex::new(renewed + lease), is_cancelled: false.into(), was_lost: false.into() };
    std::thread::scope(|scope| {
        // Dropping the sender stops the thread, in a panic too.
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(POLL.min(lease / 10)) == Err(RecvTimeoutError::Timeout) {
                let (asked, kind) =
                    (Instant::now(), if renewed.elapsed() < lease / 3 { Beat::Look } else { Beat::Renew });
                match beat(kind) {
                    Ok(is_cancelled) => {
                        renewed = if kind == Beat::Renew { asked } else { renewed };
                        pulse.set(renewed + lease);
                        pulse.is_cancelled.store(is_cancelled, SeqCst);
                    }
                    // The store may be back in time.
                    Err(error) if error.outcome().is_some() && error.code() != ErrorCode::StoreReplaced => {}
                    Err(_) => return pulse.set(asked),
                }
            }
        });
        work(pulse)
    })
}
