//! `loop`: turns, waits and repairs, as the registry's controller directs.

use std::time::Duration;

use crate::agent::{Decision, EffectiveAction, ErrorCode, PollOutcome, ResultKind, RunDecision, Settlement};
use crate::{Error, LOOP_PAUSE_MS, Result, TurnOutcome, loop_turn_id};
use clap::Args;
use serde_json::Value;

use crate::cli::host::Host;
use crate::cli::session::{Exit, Reply, Session};
use crate::cli::turn::{self, Question};
use crate::cli::{repair, status, todo};

const POLL: Duration = Duration::from_millis(LOOP_PAUSE_MS as u64);
/// How many faults in a row are waited out, each for twice as long as the last: a minute in all.
const MAX_FAULTS: u32 = 7;

#[derive(Args)]
#[command(after_help = "After Ctrl-C or a crash, the same command resumes.\n\
    Example: vocable-runtime loop docs --agent ada --validate 'make test' --worktree --preset claude")]
pub struct Arguments {
    #[command(flatten)]
    who: Question,
    /// Stop after this many turns
    #[arg(long, value_name = "N")]
    max_turns: Option<u64>,
    /// Stay up while the goal needs a person, as at a gate, and go on once it does not
    #[arg(long)]
    wait: bool,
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
    shown: Vec<String>,
    /// Whether its last host failed.
    has_failed: bool,
}

fn is_passing(error: &Error) -> bool {
    error.may_pass() || error.code() == ErrorCode::LeaseLost
}

impl Arguments {
    pub fn run(mut self, session: &mut Session) -> Result<Reply> {
        self.host.prepare(session, &self.who.goal)?;
        let pending = session.runtime()?.interrupted_turns(&self.who.goal, &self.who.agent)?;
        let (mut state, mut faults) =
            (Loop { arguments: &self, session, pending, turns: 0, shown: Vec::new(), has_failed: false }, 0);
        loop {
            match state.step() {
                Ok(Some(reply)) => return Ok(reply),
                Ok(None) => faults = 0,
                Err(error) if is_passing(&error) && (self.wait || faults < MAX_FAULTS) => {
                    state.session.note(format!("Trying again: {}.", error.message()));
                    std::thread::sleep(POLL * (1 << faults));
                    faults = MAX_FAULTS.min(faults + 1);
                }
                Err(error) => return Err(error),
            }
        }
    }
}

impl Loop<'_> {
    /// Gives the last reply, once the loop is to stop.
    fn step(&mut self) -> Result<Option<Reply>> {
        let Arguments { who, host, max_turns, .. } = self.arguments;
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
            host.check_ceiling(self.session, &who.goal)?;
            self.poll()?;
            self.repair()?;
            self.pending.push(loop_turn_id());
        }
        let outcome = match who.take_turn(self.session, &self.pending[self.pending.len() - 1], host) {
            // Another loop of this agent has it, or had it on another machine and its lease is still live.
            Err(error) if error.code() == ErrorCode::TurnInProgress => {
                return self.wait(vec![format!("wait: {}.", error.message())]);
            }
            outcome => outcome?,
        };
        self.pending.pop();
        match outcome {
            TurnOutcome::Settled(settled) => {
                let reply = turn::settled(self.session, &who.goal, &settled);
                self.session.print(&reply);
                (self.turns, self.shown) = (self.turns + u64::from(!settled.replayed), Vec::new());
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
        let stays = |waits| decision.keeps_loop_up(waits) && !self.session.options.dry_run;
        let (stays, stays_for_a_person) = (stays(false), stays(self.arguments.wait));
        if stays {
            // The time of the next poll is no news.
            let mut decision = decision.clone();
            decision.wait_until.take_if(|_| decision.effective_action == EffectiveAction::AwaitMonitor);
            return self.wait(vec![turn::decided(&decision)]);
        }
        let mut reply = turn::idle(self.session, &self.arguments.who.goal, decision)?;
        if stays_for_a_person {
            if self.session.options.json && reply.lines != self.shown {
                self.session.print(&reply);
            }
            return self.wait(reply.lines);
        }
        if decision.decision == Decision::Finished {
            reply.exit = Exit::Done;
        }
        Ok(Some(reply))
    }

    fn wait(&mut self, reason: Vec<String>) -> Result<Option<Reply>> {
        if std::mem::replace(&mut self.shown, reason) != self.shown {
            self.shown.iter().for_each(|line| self.session.note(line.clone()));
        }
        std::thread::sleep(POLL);
        Ok(None)
    }

    fn poll(&mut self) -> Result<()> {
        let polls = self.session.change(|runtime| runtime.poll_monitors(&self.arguments.who.goal))?;
        polls.iter().filter(|it| it.outcome != PollOutcome::Quiet).for_each(|it| self.session.note(todo::polled(it)));
        Ok(())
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
