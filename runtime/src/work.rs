//! What a host is given, and how a command is run as one.

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::agent::{Envelope, HostResultKind, TurnResult};
use crate::files;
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

    /// Runs a command as the host, in a process group of its own that is killed if the lease is lost.
    ///
    /// It gets the envelope on standard input and the turn's key in `VOCABLE_TURN_KEY`, and its output
    /// goes to standard error. It may write a [`TurnResult`] to the file `VOCABLE_RESULT`. If it writes
    /// none, exit status 0 completes the todo. It inherits the attempt's lock, so no second attempt
    /// starts on this machine while it lives.
    pub fn run(&self, command: Command) -> TurnResult {
        let program = command.get_program().to_owned();
        let broken = |cause| failure(HostResultKind::HostBroken, format!("cannot run {program:?}: {cause}"));
        self.supervise(command).unwrap_or_else(broken)
    }

    fn supervise(&self, mut command: Command) -> io::Result<TurnResult> {
        // A file, unlike a pipe, does not need the host to read it.
        let (folder, mut input) = (tempfile::tempdir()?, tempfile::tempfile()?);
        io::Write::write_all(&mut input, format!("{}\n", serde_json::to_string(&self.envelope)?).as_bytes())?;
        input.rewind()?;
        let (result_file, lock) = (folder.path().join("result.json"), self.lock.as_raw_fd());
        command.stdin(input).stdout(io::stderr()).process_group(0);
        command.env("VOCABLE_TURN_KEY", &self.envelope.key).env("VOCABLE_RESULT", &result_file);
        // SAFETY: the lock is open for as long as `self` is borrowed, and `fcntl` may be called after a fork.
        unsafe { command.pre_exec(move || Ok(fcntl_setfd(BorrowedFd::borrow_raw(lock), FdFlags::empty())?)) };
        let (mut child, mut pause) = (command.spawn()?, Duration::from_micros(500));
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if self.is_lost() => kill_process_group(Pid::from_child(&child), Signal::KILL)?,
                None => {}
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(20));
        };
        Ok(result_of(status, files::read(&result_file)?))
    }
}

fn failure(kind: HostResultKind, summary: String) -> TurnResult {
    TurnResult::new(kind).with_summary(summary)
}

/// A host that fails cannot report success, and its file may be half written.
fn result_of(status: ExitStatus, written: Option<Vec<u8>>) -> TurnResult {
    let written = written.filter(|bytes| !bytes.is_empty()).map(|bytes| serde_json::from_slice::<TurnResult>(&bytes));
    match written {
        Some(Ok(result))
            if status.success() || !matches!(result.kind, HostResultKind::Completed | HostResultKind::Progressed) =>
        {
            result
        }
        _ if !status.success() => failure(HostResultKind::HostFailed, format!("the host ended with {status}")),
        Some(Err(cause)) => {
            failure(HostResultKind::ValidationFailed, format!("the host's result is not valid: {cause}"))
        }
        _ => TurnResult::new(HostResultKind::Completed),
    }
}
