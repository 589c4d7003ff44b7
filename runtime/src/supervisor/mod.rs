//! Runs commands in process groups that end when they must: at a timeout, a cancel, a lost lease, or this
//! process's own death.

mod capture;
mod groups;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, PipeWriter, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, getpid, kill_process, kill_process_group, waitid};

pub(crate) use self::capture::Sink;
use crate::files;
use crate::heartbeat::Pulse;

/// How long a process group has between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_secs(3);
/// How often the watchdog is told of the groups that a command has made.
const SURVEY: Duration = Duration::from_millis(250);
/// Kills the groups that it has read of once its input ends, which only our death brings about. A line with `+` adds
/// a command's own group, and any other replaces the list of the rest.
const WATCHDOG: &str = r#"while read -r kind ids; do case $kind in +) own="$own $ids";; *) rest=$ids;; esac; done; kill -s KILL -- $own $rest"#;

/// What the program asks of a command that is running.
#[derive(Default)]
pub(crate) struct Requests {
    pub stop: Arc<AtomicBool>,
    pub suspend: Arc<AtomicBool>,
}

/// How a command ended. As text, it goes on from the command's name.
#[derive(PartialEq)]
pub(crate) enum Ending {
    Exit(i32),
    Signal(i32),
    /// At its timeout, or because its work is no longer wanted.
    Stopped(Duration),
    AskedOnTerminal,
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exit(code) => write!(f, "ended with exit status: {code}"),
            Self::Signal(signal) => write!(f, "ended with signal: {signal}"),
            Self::Stopped(after) => write!(f, "was stopped after {after:.0?}"),
            Self::AskedOnTerminal => write!(f, "asked on the terminal, where nobody can answer it"),
        }
    }
}

pub(crate) fn shell(script: impl AsRef<OsStr>) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(script);
    shell
}

pub(crate) struct Supervisor<'a> {
    /// `None` for a command that is no part of a turn.
    pulse: Option<&'a Pulse>,
    timeout: Duration,
    requests: &'a Requests,
    /// It holds the attempt's lock in the commands' place, so a daemon that they leave does not.
    watchdog: Child,
    groups: PipeWriter,
    /// None is reaped while the watchdog knows its id, which could otherwise come to mean a stranger.
    children: Vec<Child>,
}

impl<'a> Supervisor<'a> {
    pub fn new(
        pulse: Option<&'a Pulse>,
        lock: Option<&File>,
        timeout: Duration,
        requests: &'a Requests,
    ) -> io::Result<Self> {
        let ((input, groups), mut shell) = (io::pipe()?, Command::new("/bin/sh"));
        shell.args(["-c", WATCHDOG]).env_clear().process_group(0);
        let watchdog = shell.stdin(input).stdout(files::inherited(lock)?).stderr(Stdio::null()).spawn()?;
        Ok(Self { pulse, timeout, requests, watchdog, groups, children: Vec::new() })
    }

    /// `output` gets all that the command prints, unless `data` is there to take its standard output.
    pub fn run(&mut self, mut command: Command, output: Sink, data: Option<Sink>) -> io::Result<Ending> {
        let pipes = capture::Pipes::of(&mut command, output, data)?;
        let mut groups = self.groups.try_clone()?;
        // The child names itself, so there is no instant at which our death would leave it unwatched.
        let announce = move || {
            let mut line = Cursor::new([0; 16]);
            writeln!(line, "+ -{}", getpid().as_raw_pid())?;
            groups.write_all(&line.get_ref()[..line.position() as usize])
        };
        #[expect(unsafe_code, reason = "it must run between the fork and the program")]
        // SAFETY: it neither allocates nor locks, and `getpid` and `write` may be called after a fork.
        let child = unsafe { command.process_group(0).pre_exec(announce) }.spawn();
        let child =
            child.map_err(|cause| io::Error::other(format!("cannot run {:?}: {cause}", command.get_program())))?;
        let leader = Pid::from_child(&child);
        self.children.push(child);
        // It has the pipes' writing ends.
        drop(command);
        pipes.read_during(|| self.wait(leader))
    }

    fn is_lost(&self) -> bool {
        self.pulse.is_some_and(Pulse::is_lost)
    }

    fn survey(&self) -> BTreeSet<i32> {
        let leaders = self.children.iter().map(Pid::from_child);
        leaders.flat_map(|leader| groups::below(leader).into_iter().chain([leader.as_raw_pid()])).collect()
    }

    fn wait(&self, leader: Pid) -> io::Result<Ending> {
        let (start, mut pause, mut ending) = (Instant::now(), Duration::from_micros(500), None::<(Instant, Ending)>);
        // Those that were signalled once are remembered, since the death of a parent hides its children.
        let (mut surveyed, mut signalled) = (start, BTreeSet::new());
        let mut signal = |signals: &[Signal]| {
            signalled.extend(self.survey());
            // A group whose members have all ended is no fault.
            let groups = signalled.iter().copied().filter_map(Pid::from_raw);
            groups.for_each(|group| signals.iter().for_each(|signal| _ = kill_process_group(group, *signal)));
        };
        let options = WaitIdOptions::EXITED | WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = loop {
            let status = waitid(WaitId::Pid(leader), options)?;
            let stopped_by = status.and_then(|it| it.stopping_signal()).and_then(Signal::from_named_raw);
            let is_over = self.requests.stop.load(SeqCst)
                || self.pulse.is_some_and(Pulse::is_cancelled)
                || start.elapsed() >= self.timeout;
            let why = match stopped_by {
                Some(Signal::TTIN | Signal::TTOU) => Some(Ending::AskedOnTerminal),
                _ => is_over.then(|| Ending::Stopped(start.elapsed())),
            };
            match (status.filter(|it| !it.stopped()), &ending, why) {
                (Some(status), ..) => break status,
                _ if self.is_lost() => signal(&[Signal::KILL]),
                (_, Some((asked, _)), _) if asked.elapsed() >= GRACE => signal(&[Signal::KILL]),
                (_, None, Some(why)) => {
                    ending = Some((Instant::now(), why));
                    signal(&[Signal::TERM, Signal::CONT]);
                }
                _ if self.requests.suspend.swap(false, SeqCst) => {
                    signal(&[Signal::STOP]);
                    kill_process(getpid(), Signal::STOP)?;
                    signal(&[if self.is_lost() { Signal::KILL } else { Signal::CONT }]);
                }
                _ if surveyed.elapsed() >= SURVEY => {
                    surveyed = Instant::now();
                    let ids: String = self.survey().iter().map(|group| format!(" -{group}")).collect();
                    let _ = (&self.groups).write_all(format!("={ids}\n").as_bytes());
                }
                _ => {}
            }
            std::thread::sleep(pause);
            pause = (pause * 2).min(Duration::from_millis(20));
        };
        Ok(match (ending, status.exit_status()) {
            (Some((_, why)), _) => {
                signal(&[Signal::KILL]);
                why
            }
            (None, Some(code)) => Ending::Exit(code),
            (None, None) => Ending::Signal(status.terminating_signal().unwrap_or_default()),
        })
    }
}

/// What a command that ended by itself has left running, such as a server, is left so.
impl Drop for Supervisor<'_> {
    fn drop(&mut self) {
        for child in [&mut self.watchdog].into_iter().chain(&mut self.children) {
            let _ = child.kill().and_then(|()| child.wait());
        }
    }
}
