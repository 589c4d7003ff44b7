//! Runs any command as the host of a turn.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::agent::{HostResultKind, RecoveryKind, TurnResult, result_to_recovery};
use crate::operation::check_size;
use crate::{Work, files};

/// How long a process group has between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(3);
/// How much of the end of a validator's output the next turn is shown.
const KEPT_OUTPUT_BYTES: u64 = 2000;

/// A command that works as a host, in a process group of its own that is killed if the lease is lost.
///
/// It gets the envelope on standard input and the turn's key in `VOCABLE_TURN_KEY`, and its output goes
/// to standard error. It may write a [`TurnResult`] to the file `VOCABLE_RESULT`. If it writes none,
/// exit status 0 completes the todo. It inherits the attempt's lock, so no second attempt starts on this
/// machine while it lives.
pub struct HostCommand {
    host: Command,
    validator: Option<Command>,
    limits: Limits,
}

#[derive(Default)]
struct Limits {
    timeout: Option<Duration>,
    stop: Arc<AtomicBool>,
}

impl HostCommand {
    pub fn new(host: Command) -> Self {
        Self { host, validator: None, limits: Limits::default() }
    }

    /// It is run like the host, after a result of `completed` or `progressed`, and must exit with 0.
    #[must_use]
    pub fn with_validator(self, validator: Command) -> Self {
        Self { validator: Some(validator), ..self }
    }

    /// How long the host may take, and then the validator.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.limits.timeout = Some(timeout);
        self
    }

    /// Ends the command, as a timeout would, once `stop` is set.
    #[must_use]
    pub fn with_stop(mut self, stop: Arc<AtomicBool>) -> Self {
        self.limits.stop = stop;
        self
    }

    pub fn run(self, work: &Work) -> TurnResult {
        let broken = |cause: io::Error| failure(HostResultKind::HostBroken, cause.to_string());
        self.try_run(work).unwrap_or_else(broken)
    }

    fn try_run(mut self, work: &Work) -> io::Result<TurnResult> {
        let folder = tempfile::tempdir()?;
        // A file, unlike a pipe, does not need the host to read it.
        std::fs::write(folder.path().join("envelope"), format!("{}\n", serde_json::to_string(&work.envelope)?))?;
        let host = spawn(self.host.stdout(io::stderr()), work, folder.path())?;
        let result = result_of(self.limits.wait(host, work, || ())?, written(&folder.path().join("result.json"))?);
        let Some(mut validator) = self.validator.filter(|_| claims_progress(&result)) else { return Ok(result) };

        let path = folder.path().join("output");
        let (sink, mut output) = (File::options().append(true).create(true).open(&path)?, File::open(&path)?);
        let validator = spawn(validator.stdout(sink.try_clone()?).stderr(sink), work, folder.path())?;
        let ended = self.limits.wait(validator, work, || drop(io::copy(&mut output, &mut io::stderr())))?;
        let Err(how) = ended else { return Ok(result) };
        let mut end = Vec::new();
        output.seek(SeekFrom::Start(output.metadata()?.len().saturating_sub(KEPT_OUTPUT_BYTES)))?;
        output.take(KEPT_OUTPUT_BYTES).read_to_end(&mut end)?;
        let summary = format!("the validator {how}\n{}", String::from_utf8_lossy(&end));
        Ok(failure(HostResultKind::ValidationFailed, summary.trim_end().to_owned()))
    }
}

#[expect(unsafe_code, reason = "the child inherits the lock")]
fn spawn(command: &mut Command, work: &Work, folder: &Path) -> io::Result<Child> {
    let lock = work.lock.as_raw_fd();
    command.stdin(File::open(folder.join("envelope"))?).process_group(0);
    command.env("VOCABLE_TURN_KEY", &work.envelope.key).env("VOCABLE_RESULT", folder.join("result.json"));
    // SAFETY: the lock is open for as long as `work` is borrowed, and `fcntl` may be called after a fork.
    unsafe { command.pre_exec(move || Ok(fcntl_setfd(BorrowedFd::borrow_raw(lock), FdFlags::empty())?)) };
    command.spawn().map_err(|cause| io::Error::other(format!("cannot run {:?}: {cause}", command.get_program())))
}

impl Limits {
    /// The inner error says how the command failed.
    fn wait(&self, mut child: Child, work: &Work, mut meanwhile: impl FnMut()) -> io::Result<Result<(), String>> {
        let (start, group) = (Instant::now(), Pid::from_child(&child));
        let (mut pause, mut asked_to_end) = (Duration::from_micros(500), None::<Instant>);
        // A group whose members have all ended is no fault.
        let signal = |signal| _ = kill_process_group(group, signal);
        let status: ExitStatus = loop {
            let status = child.try_wait()?;
            meanwhile();
            let is_over = self.stop.load(Ordering::SeqCst) || self.timeout.is_some_and(|it| start.elapsed() >= it);
            match (status, asked_to_end) {
                (Some(status), _) => break status,
                _ if work.is_lost() => signal(Signal::KILL),
                (_, Some(asked)) if asked.elapsed() >= GRACE => signal(Signal::KILL),
                (_, None) if is_over => {
                    asked_to_end = Some(Instant::now());
                    signal(Signal::TERM);
                }
                _ => {}
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(20));
        };
        if let Some(asked) = asked_to_end {
            signal(Signal::KILL);
            return Ok(Err(format!("was stopped after {:.0?}", asked - start)));
        }
        Ok(if status.success() { Ok(()) } else { Err(format!("ended with {status}")) })
    }
}

fn failure(kind: HostResultKind, summary: String) -> TurnResult {
    TurnResult::new(kind).with_summary(summary)
}

fn claims_progress(result: &TurnResult) -> bool {
    result_to_recovery(result.kind.into()) == RecoveryKind::ValidatedProgress
}

/// The result that the host wrote, or why it is not one.
fn written(path: &Path) -> io::Result<Option<Result<TurnResult, String>>> {
    if let Err(why) = check_size(path.metadata().map_or(0, |file| file.len())) {
        return Ok(Some(Err(why.message().to_owned())));
    }
    let bytes = files::read(path)?.unwrap_or_default();
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_end();
    Ok((!json.is_empty()).then(|| serde_json::from_slice(json).map_err(|cause| cause.to_string())))
}

/// A host that fails cannot report success, and its file may be half written.
fn result_of(ended: Result<(), String>, written: Option<Result<TurnResult, String>>) -> TurnResult {
    match (ended, written) {
        (ended, Some(Ok(result))) if ended.is_ok() || !claims_progress(&result) => result,
        (Err(how), _) => failure(HostResultKind::HostFailed, format!("the host {how}")),
        (_, Some(Err(why))) => {
            failure(HostResultKind::ValidationFailed, format!("the host's result is not valid: {why}"))
        }
        _ => TurnResult::new(HostResultKind::Completed),
    }
}
