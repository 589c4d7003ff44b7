//! `loop`: turns, waits and repairs, as the registry's controller directs.

use std::time::Duration;

use crate::agent::{Decision, EffectiveAction, ErrorCode, ResultKind, RunDecision, Settlement};
use crate::{Error, OperationId, Result, TurnOutcome};
use clap::Args;
use serde_json::Value;

use crate::cli::host::Host;
use crate::cli::session::{Exit, Reply, Session};
use crate::cli::turn::{self, Question};
use crate::cli::{repair, status};

/// Marks the turns that a loop began, which the next loop of that agent resumes.
const PREFIX: &str = "loop-";
/// How often a waiting loop looks for changes by others.
const POLL: Duration = Duration::from_millis(500);
/// How many faults in a row are waited out, each for twice as long as the last: a minute in all.
const MAX_FAULTS: u32 = 7;

#[derive(Args)]
#[command(after_help = "After Ctrl-C or a crash, the same command resumes.\n\
    Example: vocable-runtime loop docs --agent ada --validate 'make test' -- my-agent")]
pub struct Arguments {
    #[command(flatten)]
    who: Question,
    /// Stop after this many turns
    #[arg(long, value_name = "N")]
    max_turns: Option<u64>,
    #[command(flatten)]
    host: Host,
}

struct Loop<'a> {
    arguments: &'a Arguments,
    session: &'a mut Session,
    /// The ids of turns that have begun or may have, with the next one last.
    pending: Vec<String>,
    turns: u64,
    /// The reason for waiting that was shown last.
    shown: String,
    /// Whether its last host failed.
    has_failed: bool,
}

fn is_passing(error: &Error) -> bool {
    error.may_pass() || error.code() == ErrorCode::LeaseLost
}

impl Arguments {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let unsettled = session.runtime()?.unsettled_turns(&self.who.goal)?.into_iter();
        let own = unsettled.filter(|it| it.agent == self.who.agent && it.turn.starts_with(PREFIX));
        let pending = own.map(|it| it.turn).collect();
        let (mut state, mut faults) =
            (Loop { arguments: &self, session, pending, turns: 0, shown: String::new(), has_failed: false }, 0);
        loop {
            match state.step() {
                Ok(Some(reply)) => return Ok(reply),
                Ok(None) => faults = 0,
                Err(error) if is_passing(&error) && faults < MAX_FAULTS => {
                    state.session.note(format!("Trying again: {}.", error.message()));
                    std::thread::sleep(POLL * (1 << faults));
                    faults += 1;
                }
                Err(error) => return Err(error),
            }
        }
    }
}

impl Loop<'_> {
    /// Gives the last reply, once the loop is to stop.
    fn step(&mut self) -> Result<Option<Reply>> {
        let Arguments { who, host, max_turns } = self.arguments;
        if *max_turns == Some(self.turns) {
            return self.stop(Exit::Done, "Stopped at --max-turns.");
        }
        if self.has_failed {
            // It sits out the backoff a little longer than other loops, so that a host that works gets in first.
            let decision = self.session.runtime()?.should_run(&who.goal, &who.agent)?;
            if decision.effective_action == EffectiveAction::AwaitBackoff {
                std::thread::sleep(POLL);
                return Ok(None);
            }
            self.has_failed = false;
            std::thread::sleep(POLL / 5);
        }
        // The lease that kept the store where it was may have ended.
        self.session.relocate()?;
        // A turn that was interrupted is resumed before a repair could abandon it.
        let is_new = self.pending.is_empty();
        if is_new {
            self.repair()?;
            self.pending.push(format!("{PREFIX}{}", &OperationId::random().as_str()[..16]));
        }
        let outcome = match who.take_turn(self.session, &self.pending[self.pending.len() - 1], host) {
            // Another loop of this agent has it, or had it on another machine and its lease is still live.
            Err(error) if error.code() == ErrorCode::TurnInProgress => {
                return self.wait(format!("wait: {}.", error.message()));
            }
            outcome => outcome?,
        };
        self.pending.pop();
        match outcome {
            TurnOutcome::Settled(settled) => {
                self.session.print(&turn::settled(self.session, &settled));
                (self.turns, self.shown) = (self.turns + u64::from(!settled.replayed), String::new());
                if settled.replayed { Ok(None) } else { self.follow(&settled.result) }
            }
            TurnOutcome::Idle(kept)
                if kept.error_code == Some(ErrorCode::ResultKept) && !self.session.options.dry_run =>
            {
                self.session.print(&turn::halted(&kept));
                self.turns += u64::from(is_new);
                Ok(None)
            }
            TurnOutcome::Idle(decision) => self.rest(&decision),
        }
    }

    fn follow(&mut self, settlement: &Settlement) -> Result<Option<Reply>> {
        match settlement.result_kind {
            _ if self.session.options.dry_run => self.stop(Exit::Done, "Stopped after a dry run."),
            ResultKind::HostBroken => self.stop(Exit::Refused, "Stopped: the host is broken."),
            ResultKind::HostFailed => {
                self.has_failed = true;
                Ok(None)
            }
            // The next turn takes a fresh decision, which says the same unless someone has acted meanwhile.
            _ => Ok(None),
        }
    }

    fn rest(&mut self, decision: &RunDecision) -> Result<Option<Reply>> {
        if matches!(decision.decision, Decision::Wait | Decision::Repair) && !self.session.options.dry_run {
            return self.wait(turn::decided(decision));
        }
        let mut reply = turn::idle(self.session, &self.arguments.who.goal, decision)?;
        if decision.decision == Decision::Finished {
            reply.exit = Exit::Done;
        }
        Ok(Some(reply))
    }

    fn wait(&mut self, reason: String) -> Result<Option<Reply>> {
        if std::mem::replace(&mut self.shown, reason) != self.shown {
            self.session.note(self.shown.clone());
        }
        std::thread::sleep(POLL);
        Ok(None)
    }

    fn repair(&mut self) -> Result<()> {
        // The view is written after every turn, which is no news.
        let repairs = repair::all(self.session, &self.arguments.who.goal, false)?;
        if !repairs.lines.is_empty() {
            self.session.print(&repairs);
        }
        Ok(())
    }

    fn stop(&mut self, exit: Exit, why: &str) -> Result<Option<Reply>> {
        self.repair()?;
        let mut reply = Reply::new(Value::Null, [why.to_owned()]);
        reply.json["stopped"] = why.into();
        status::add_obstacles(self.session, &self.arguments.who.goal, &mut reply)?;
        Ok(Some(Reply { exit, ..reply }))
    }
}
