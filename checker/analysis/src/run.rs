//! Lets one thread follow an analysis that others make, and end it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// A clone stands for the same run.
#[derive(Clone, Default)]
pub struct Run(Arc<State>);

#[derive(Default)]
struct State {
    parsed: AtomicUsize,
    is_stopped: AtomicBool,
}

/// The run was stopped before it had a result.
pub struct Stopped;

impl Run {
    /// How many files it has parsed.
    pub fn parsed(&self) -> usize {
        self.0.parsed.load(Ordering::Relaxed)
    }

    /// It ends before the next file that it would parse or trace. What it has parsed is kept.
    pub fn stop(&self) {
        self.0.is_stopped.store(true, Ordering::Relaxed);
    }

    /// Work that may be stopped has to be done inside this.
    pub fn attempt<T>(&self, work: impl FnOnce() -> T) -> Result<T, Stopped> {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            self.proceed();
            work()
        }));
        outcome.map_err(|cause| if cause.is::<Stopped>() { Stopped } else { resume_unwind(cause) })
    }

    /// Unwinds to [`Self::attempt`] if the run has been stopped. An error that each step passed up could be taken for
    /// an answer on the way.
    pub(crate) fn proceed(&self) {
        if self.0.is_stopped.load(Ordering::Relaxed) {
            resume_unwind(Box::new(Stopped));
        }
    }

    pub(crate) fn count_parsed(&self) {
        self.0.parsed.fetch_add(1, Ordering::Relaxed);
    }
}
