//! Does jobs one after another, away from the thread that gives them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Sender};

use rayon::{ThreadPool, ThreadPoolBuilder};
use vocable_analysis::Run;

use super::State;
use crate::failure::Failure;

/// The threads for one analysis at a time.
pub fn threads() -> Result<ThreadPool, Failure> {
    Ok(ThreadPoolBuilder::new().stack_size(vocable_ir::stack::THREAD_BYTES).build()?)
}

/// Each has threads of its own, so a short job in one does not wait for a long job in another.
pub struct Lane(Sender<Box<dyn FnOnce() + Send>>);

impl Lane {
    pub fn new() -> Result<Self, Failure> {
        let (threads, (sender, jobs)) = (threads()?, mpsc::channel::<Box<dyn FnOnce() + Send>>());
        std::thread::spawn(move || jobs.into_iter().for_each(|job| threads.install(job)));
        Ok(Self(sender))
    }

    /// `done` gets `None` if the run that this gives was stopped in time. A panic is a failure like any other.
    pub fn start<T>(
        &self,
        mut state: State,
        work: impl FnOnce(&mut State) -> Result<T, Failure> + Send + 'static,
        done: impl FnOnce(Option<Result<T, Failure>>) + Send + 'static,
    ) -> Run {
        let run = state.session.run();
        // A project's folder may be replaced whole, as by a fresh clone, and the process would stay in the old one.
        let work = |state: &mut State| {
            std::env::set_current_dir(&state.folder)
                .map_err(|cause| Failure::Root { root: state.folder.clone(), cause })?;
            work(state)
        };
        let job = move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| state.session.run().attempt(|| work(&mut state)).ok()));
            done(outcome.unwrap_or_else(|cause| {
                let text = cause.downcast_ref::<String>().map(String::as_str).or(cause.downcast_ref::<&str>().copied());
                Some(Err(Failure::Crashed(text.unwrap_or_default().to_owned())))
            }));
        };
        self.0.send(Box::new(job)).expect("its thread lasts as long as it does");
        run
    }
}
