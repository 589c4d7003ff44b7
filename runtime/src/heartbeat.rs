//! Keeps a lease alive while a host or an effect takes its time.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::Result;

/// When the lease ends unless it is renewed. It passes by itself if the store stops answering.
pub(crate) struct Deadline(Mutex<Instant>);

impl Deadline {
    pub fn has_passed(&self) -> bool {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) <= Instant::now()
    }

    /// One that has passed stays so, since the host may already have been stopped.
    fn set(&self, to: Instant) {
        let mut end = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *end > Instant::now() {
            *end = to;
        }
    }
}

/// Runs `work` on this thread, and `renew` on another at each third of the lease.
pub(crate) fn during<T>(
    lease_ms: i64,
    mut renew: impl FnMut() -> Result<()> + Send,
    work: impl FnOnce(&Deadline) -> T,
) -> T {
    let lease = Duration::from_millis(lease_ms as u64);
    let deadline = &Deadline(Mutex::new(Instant::now() + lease));
    std::thread::scope(|scope| {
        // Dropping the sender stops the thread, in a panic too.
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut pause = lease / 3;
            while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                let asked = Instant::now();
                pause = match renew() {
                    Ok(()) => {
                        deadline.set(asked + lease);
                        lease / 3
                    }
                    // The store may be back in time.
                    Err(error) if error.outcome().is_some() => lease / 10,
                    Err(_) => return deadline.set(asked),
                };
            }
        });
        work(deadline)
    })
}
