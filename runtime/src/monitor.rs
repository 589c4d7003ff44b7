//! Runs the commands of the monitors that are due.

use std::time::Duration;

use crate::agent::{CommandKind, Poll, PollOutcome};
use crate::digest::derived_id;
use crate::domain::monitor;
use crate::operation::Operation;
use crate::supervisor::{Ending, Requests, Supervisor, shell};
use crate::tail::Tail;
use crate::{OperationId, Result, Runtime};

const TIMEOUT: Duration = Duration::from_secs(60);
/// How much of what a monitor printed its todo's turns are told.
const SIGNAL_BYTES: usize = 4000;

pub(crate) fn output_name(todo: &str) -> String {
    format!("monitor-{todo}")
}

impl Runtime {
    /// Polls each monitor that is due, once, in the current folder. A dry run polls none.
    pub fn poll_monitors(&mut self, goal: &str) -> Result<Vec<Poll>> {
        let mut polls = Vec::new();
        for (todo, command) in self.goals.read(goal, monitor::due)? {
            let name = self.lock_name(&derived_id(&[goal, &todo]));
            // Another process on this machine is polling it, or has just done so.
            let Some(lock) = self.locks.take(&name, Duration::ZERO)? else { continue };
            if !self.goals.is_dry && self.goals.read(goal, monitor::due)?.iter().any(|(due, _)| *due == todo) {
                polls.extend(self.poll(goal, &todo, &command)?);
            }
            lock.remove();
        }
        Ok(polls)
    }

    fn poll(&mut self, goal: &str, todo: &str, script: &str) -> Result<Option<Poll>> {
        let (mut command, output, requests) = (shell(script), Tail::default(), Requests::default());
        command.stdin(std::process::Stdio::null()).envs(self.store_url().map(|url| ("VOCABLE_STORE", url)));
        let ended = Supervisor::new(None, None, TIMEOUT, &requests)
            .and_then(|mut it| it.run(command, &|it| output.add(it), None));
        let outcome = match ended {
            Ok(Ending::Exit(0)) => PollOutcome::Fired,
            // The shell's own statuses, for a command that it could not run.
            Ok(Ending::Exit(code)) if !matches!(code, 126 | 127) => PollOutcome::Quiet,
            _ => PollOutcome::Broken,
        };
        if outcome != PollOutcome::Quiet {
            let now = self.now()?;
            self.goals.store.keep_output(goal, &output_name(todo), now, &output.end(SIGNAL_BYTES))?;
        }
        let operation = Operation::new(goal, OperationId::random(), CommandKind::PollMonitor, todo);
        Ok(self.goals.operate(&operation, |draft| monitor::note(draft, &Poll::new(todo, outcome), script))?.result)
    }

    /// What a todo's monitor printed when it last fired or broke.
    pub fn monitor_output(&mut self, goal: &str, todo: &str) -> Result<Option<String>> {
        let id = self.find_todo(goal, todo)?.id;
        self.goals.store.output(goal, &output_name(&id))
    }
}
