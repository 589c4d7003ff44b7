//! Keeps a lease alive while a host or an effect takes its time, and watches for a stop.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::Result;
use crate::agent::ErrorCode;
use crate::domain::turn::Stops;

/// How soon a cancel is noticed.
const POLL: Duration = Duration::from_millis(500);

/// What the thread has learnt of the turn.
pub(crate) struct Pulse {
    /// When the lease ends unless it is renewed. It passes by itself if the store stops answering.
    deadline: Mutex<Instant>,
    is_cancelled: AtomicBool,
    has_obstacle: AtomicBool,
    was_lost: AtomicBool,
    calls: Sender<Call>,
}

enum Call {
    /// The caller waits until this sender is dropped.
    Beat(Sender<()>),
    End,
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

    /// Whether the turn's work would no longer count.
    pub fn is_over(&self) -> bool {
        self.is_cancelled() || self.is_lost()
    }

    /// Whether a hold, a gate or the like has come in its way.
    pub fn has_obstacle(&self) -> bool {
        self.has_obstacle.load(SeqCst)
    }

    /// Has the thread go to the store now, and waits for it.
    pub fn beat(&self) {
        let (done, wait) = mpsc::channel();
        let _ = self.calls.send(Call::Beat(done));
        let _ = wait.recv();
    }

    fn set(&self, deadline: Instant) {
        *self.deadline.lock().unwrap_or_else(PoisonError::into_inner) = deadline;
    }
}

/// Stops the thread, in a panic too.
struct Working<'a>(&'a Pulse);

impl Drop for Working<'_> {
    fn drop(&mut self) {
        let _ = self.0.calls.send(Call::End);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Beat {
    pub renews: bool,
    /// Whether [`Pulse::beat`] asked for it.
    pub is_asked: bool,
}

/// Runs `work` on this thread, and `beat` on another, with a renewal at each third of the lease.
pub(crate) fn during<T>(
    lease_ms: i64,
    mut beat: impl FnMut(Beat) -> Result<Stops> + Send,
    work: impl FnOnce(&Pulse) -> T,
) -> T {
    let (lease, mut renewed, (calls, called)) =
        (Duration::from_millis(lease_ms as u64), Instant::now(), mpsc::channel());
    let [is_cancelled, has_obstacle, was_lost] = Default::default();
    let pulse = &Pulse { deadline: Mutex::new(renewed + lease), is_cancelled, has_obstacle, was_lost, calls };
    std::thread::scope(|scope| {
        let _working = Working(pulse);
        scope.spawn(move || {
            loop {
                let caller = match called.recv_timeout(POLL.min(lease / 10)) {
                    Ok(Call::End) => return,
                    Ok(Call::Beat(caller)) => Some(caller),
                    Err(_) => None,
                };
                let (asked, renews) = (Instant::now(), renewed.elapsed() >= lease / 3);
                match beat(Beat { renews, is_asked: caller.is_some() }) {
                    Ok(stops) => {
                        renewed = if renews { asked } else { renewed };
                        pulse.set(renewed + lease);
                        pulse.is_cancelled.store(stops.is_cancelled, SeqCst);
                        pulse.has_obstacle.store(stops.has_obstacle, SeqCst);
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
