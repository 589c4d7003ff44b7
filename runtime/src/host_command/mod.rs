//! Runs any command as the host of a turn.

mod groups;
mod supervisor;

use std::fs::{File, Permissions};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use self::supervisor::{Requests, Supervisor};
use crate::agent::{HostResultKind, RecoveryKind, TurnResult, result_to_recovery};
use crate::operation::check_size;
use crate::{Work, files, well_formed};

/// How much of the end of a validator's output the next turn is shown.
const KEPT_OUTPUT_BYTES: u64 = 2000;

/// A command that works as a host, in a process group of its own. The group is ended if the lease is lost, if the
/// turn is cancelled, and if this process dies.
///
/// It gets the envelope on standard input, the turn's key in `VOCABLE_TURN_KEY` and the store in `VOCABLE_STORE`,
/// and its output goes to standard error. It may write a [`TurnResult`] to the file `VOCABLE_RESULT`. If it writes
/// none, exit status 0 completes the todo.
pub struct HostCommand {
    host: Command,
    validator: Option<Command>,
    timeout: Option<Duration>,
    requests: Requests,
}

impl HostCommand {
    pub fn new(host: Command) -> Self {
        Self { host, validator: None, timeout: None, requests: Requests::default() }
    }

    /// It is run like the host, after a result of `completed` or `progressed`, and must exit with 0.
    #[must_use]
    pub fn with_validator(self, validator: Command) -> Self {
        Self { validator: Some(validator), ..self }
    }

    /// How long the host may take, and then the validator, in place of [`Work::timeout`]. Only a host that
    /// reaches that one counts against the goal's allowance, so prefer [`set_timeout`](crate::Runtime::set_timeout).
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Ends the command, as a timeout would, once `stop` is set.
    #[must_use]
    pub fn with_stop(self, stop: Arc<AtomicBool>) -> Self {
        Self { requests: Requests { stop, ..self.requests }, ..self }
    }

    /// Suspends the command and then this process, each time that `suspend` is set. Set it for Ctrl-Z, which would
    /// otherwise leave the command to run on with no lease.
    #[must_use]
    pub fn with_suspend(self, suspend: Arc<AtomicBool>) -> Self {
        Self { requests: Requests { suspend, ..self.requests }, ..self }
    }

    pub fn run(self, work: &Work) -> TurnResult {
        let broken = |cause: io::Error| failure(HostResultKind::HostBroken, cause.to_string());
        self.try_run(work).unwrap_or_else(broken)
    }

    fn try_run(mut self, work: &Work) -> io::Result<TurnResult> {
        let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o700)).tempdir()?;
        // A file, unlike a pipe, does not need the host to read it.
        std::fs::write(folder.path().join("envelope"), format!("{}\n", serde_json::to_string(&work.envelope)?))?;
        let mut supervisor = Supervisor::new(work, self.timeout.unwrap_or(work.timeout), &self.requests)?;
        inform(self.host.stdout(io::stderr()), work, folder.path())?;
        let result = result_of(supervisor.run(self.host, || ())?, written(&folder.path().join("result.json"))?);
        let Some(mut validator) = self.validator.filter(|_| claims_progress(&result)) else { return Ok(result) };

        let path = folder.path().join("output");
        let (sink, mut output) = (File::options().append(true).create(true).open(&path)?, File::open(&path)?);
        inform(validator.stdout(sink.try_clone()?).stderr(sink), work, folder.path())?;
        let ended = supervisor.run(validator, || drop(io::copy(&mut output, &mut io::stderr())))?;
        let Err(how) = ended else { return Ok(result) };
        let mut end = Vec::new();
        output.seek(SeekFrom::Start(output.metadata()?.len().saturating_sub(KEPT_OUTPUT_BYTES)))?;
        output.take(KEPT_OUTPUT_BYTES).read_to_end(&mut end)?;
        let summary = format!("the validator {how}\n{}", String::from_utf8_lossy(&end));
        Ok(failure(HostResultKind::ValidationFailed, summary.trim_end().to_owned()))
    }
}

fn inform(command: &mut Command, work: &Work, folder: &Path) -> io::Result<()> {
    command.stdin(File::open(folder.join("envelope"))?).envs(work.store.iter().map(|url| ("VOCABLE_STORE", url)));
    command.env("VOCABLE_TURN_KEY", &work.envelope.key).env("VOCABLE_RESULT", folder.join("result.json"));
    Ok(())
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
    Ok((!json.is_empty()).then(|| serde_json::from_str(&well_formed(json)).map_err(|cause| cause.to_string())))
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
