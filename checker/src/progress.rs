//! A line on the terminal that shows a long run is getting somewhere.

use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// A shorter run shows nothing.
const PATIENCE: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct Progress {
    parsed: AtomicUsize,
}

impl Progress {
    pub fn count_parse(&self) {
        self.parsed.fetch_add(1, Ordering::Relaxed);
    }

    /// Runs `work`, and leaves the terminal as it was.
    pub fn during<T>(&self, work: impl FnOnce() -> T) -> T {
        if !std::io::stderr().is_terminal() {
            return work();
        }
        let (running, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || self.show(&ended));
            let _running = running;
            work()
        })
    }

    fn show(&self, ended: &mpsc::Receiver<()>) {
        let (mut wait, mut width) = (PATIENCE, 0);
        while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
            let line = format!("Tracing: {} files parsed", self.parsed.load(Ordering::Relaxed));
            let _ = write!(std::io::stderr(), "\r{line}");
            (wait, width) = (TICK, line.len());
        }
        if width > 0 {
            let _ = write!(std::io::stderr(), "\r{:width$}\r", "");
        }
    }
}
