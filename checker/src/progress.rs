//! A line on the terminal that shows a long run is getting somewhere.

use std::io::{IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use vocable_analysis::Run;

/// A shorter run shows nothing.
const PATIENCE: Duration = Duration::from_millis(700);
const TICK: Duration = Duration::from_millis(150);

/// Once it is dropped, the terminal is as it was.
pub struct Progress(Option<(Sender<()>, JoinHandle<()>)>);

impl Progress {
    pub fn show(run: Run) -> Self {
        Self(std::io::stderr().is_terminal().then(|| {
            let (running, ended) = mpsc::channel();
            (running, std::thread::spawn(move || redraw(&run, &ended)))
        }))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((running, thread)) = self.0.take() {
            drop(running);
            let _ = thread.join();
        }
    }
}

fn redraw(run: &Run, ended: &Receiver<()>) {
    let (mut wait, mut width) = (PATIENCE, 0);
    while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        let line = format!("Tracing: {} files parsed", run.parsed());
        let _ = write!(std::io::stderr(), "\r{line}");
        (wait, width) = (TICK, line.len());
    }
    if width > 0 {
        let _ = write!(std::io::stderr(), "\r{:width$}\r", "");
    }
}
