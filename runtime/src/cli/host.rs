//! The command that `turn run` and `loop` wrap, and what Ctrl-C and Ctrl-Z do to it.

use std::ffi::OsString;
use std::io::{Write, stderr};
use std::process::Command;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crate::agent::TurnResult;
use crate::{HostCommand, Work};
use clap::Args;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTSTP};
use signal_hook::flag;

use crate::cli::text::printable;
use crate::cli::values::duration;

#[derive(Args)]
pub struct Host {
    /// A shell command that must pass before the host's work counts
    #[arg(long, value_name = "COMMAND")]
    validate: Option<OsString>,
    /// How long the host may take, and then the validator [default: the goal's, which is 1h]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// It reads the envelope as JSON, and completes the todo by exiting with 0
    #[arg(last = true, required = true)]
    host: Vec<OsString>,
}

/// A host has its own process group, so a terminal's signals reach only this process. At any other
/// time they may simply end it, as any crash may.
#[derive(Default)]
struct Signals {
    is_fatal: Arc<AtomicBool>,
    has_come: Arc<AtomicBool>,
    which: Arc<AtomicUsize>,
    suspends: Arc<AtomicBool>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals::default();
    for signal in [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| !is_ignored(*signal)) {
        flag::register_conditional_default(signal, signals.is_fatal.clone())
            .and_then(|_| flag::register_usize(signal, signals.which.clone(), signal as usize))
            .and_then(|_| flag::register(signal, signals.has_come.clone()))
            .expect("these signals may be caught");
    }
    if !is_ignored(SIGTSTP) {
        flag::register_conditional_default(SIGTSTP, signals.is_fatal.clone())
            .and_then(|_| flag::register(SIGTSTP, signals.suspends.clone()))
            .expect("this signal may be caught");
    }
    signals
});

/// As SIGHUP is under `nohup`.
#[expect(unsafe_code, reason = "no safe crate reads a signal's action")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

impl Host {
    /// A signal ends the host and then this process, with no result journalled, so the turn resumes.
    pub fn run(&self, work: &Work, is_watched: bool) -> TurnResult {
        if is_watched {
            let (todo, attempt) = (&work.envelope.todo, work.envelope.attempt);
            let again = if attempt > 1 { format!(" again (attempt {attempt})") } else { String::new() };
            _ = writeln!(stderr(), "Working on {}{again}: {}", todo.id, printable(&todo.text));
        }
        SIGNALS.suspends.store(false, SeqCst);
        SIGNALS.is_fatal.store(false, SeqCst);
        let result =
            self.command().with_stop(SIGNALS.has_come.clone()).with_suspend(SIGNALS.suspends.clone()).run(work);
        SIGNALS.is_fatal.store(true, SeqCst);
        if SIGNALS.has_come.load(SeqCst) {
            _ = writeln!(stderr(), "Interrupted. The same command resumes this turn.");
            let signal = SIGNALS.which.load(SeqCst) as i32;
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
        result
    }

    fn command(&self) -> HostCommand {
        let mut host = Command::new(&self.host[0]);
        host.args(&self.host[1..]);
        let mut command = HostCommand::new(host);
        if let Some(script) = &self.validate {
            let mut shell = Command::new("sh");
            shell.arg("-c").arg(script);
            command = command.with_validator(shell);
        }
        command
    }
}
