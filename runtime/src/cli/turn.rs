//! `turn` and `should-run`

use crate::agent::{CancelTurn, Decision, Effect, EffectResolution, RecoveryKind, ResolveEffect, RunDecision};
use crate::agent::{EffectStatus, Poll, PollOutcome, Settlement, UnsettledTurn, decision_to_disposition};
use crate::{Applied, Result, TurnOutcome};
use clap::{Args, Subcommand};
use serde_json::{Value, json};

use crate::cli::host::Host;
use crate::cli::session::{Reply, Session};
use crate::cli::text::{dollars, time};
use crate::cli::values::one_of;
use crate::cli::{by_hand, record, status};

#[derive(Subcommand)]
pub enum Command {
    /// Run a command as the host of one turn. Running it again resumes or replays
    #[command(after_help = "Example: vocable-runtime turn run docs --agent ada --turn 1 --preset claude")]
    Run {
        #[command(flatten)]
        who: Question,
        /// Your name for this turn
        #[arg(long, value_name = "ID")]
        turn: String,
        #[command(flatten)]
        host: Box<Host>,
    },
    /// Take the next todo and print its instructions, for an agent that is running already
    Begin(by_hand::Begin),
    /// Report on a turn that was begun, which validates and settles it
    Finish(by_hand::Finish),
    /// Stop a turn's host, discard its result, and put its todo on hold
    #[command(after_help = "Name as much as tells it from the other unsettled turns.\n\
        Example: vocable-runtime turn cancel docs t3")]
    Cancel {
        goal: String,
        /// The todo that it works on
        todo: Option<String>,
        #[arg(long, value_name = "NAME")]
        agent: Option<String>,
        #[arg(long, value_name = "ID")]
        turn: Option<String>,
    },
    /// List the turns, with their times, outcomes and costs
    List(record::List),
    /// Show one turn, with the end of what its host printed
    Show(record::Show),
    /// Delete what hosts, validators and monitors have printed
    Prune(record::Prune),
    /// Say what became of an effect whose outcome is unknown
    Resolve {
        goal: String,
        /// The effect's key
        key: String,
        /// It happened; it did not, so run it; or it did not, so give it up
        #[arg(value_parser = one_of!(EffectResolution))]
        resolution: EffectResolution,
    },
}

#[derive(Args, Clone)]
pub struct Question {
    pub goal: String,
    /// The agent's name
    #[arg(long, value_name = "NAME")]
    pub agent: String,
}

impl Question {
    /// A shell can branch on its exit status.
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let decision = session.runtime()?.should_run(&self.goal, &self.agent)?;
        Ok(Reply::new(&decision, [decided(&decision)]).refused_if(decision.decision != Decision::Run))
    }

    pub fn take_turn(&self, session: &mut Session, turn: &str, host: &Host) -> Result<TurnOutcome> {
        let is_watched = !session.options.json;
        session.change(|runtime| {
            host.timeout.into_iter().for_each(|timeout| runtime.set_timeout(timeout));
            runtime.run_turn(&self.goal, &self.agent, turn, |work| host.run(work, is_watched))
        })
    }
}

impl Command {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        match self {
            Self::Run { who, turn, mut host } => {
                host.prepare(session, &who.goal)?;
                let mut outcome = who.take_turn(session, &turn, &host)?;
                let has_fired = |polls: Vec<Poll>| polls.iter().any(|poll| poll.outcome == PollOutcome::Fired);
                if matches!(outcome, TurnOutcome::Idle(_))
                    && has_fired(session.change(|it| it.poll_monitors(&who.goal))?)
                {
                    outcome = who.take_turn(session, &turn, &host)?;
                }
                ended(session, &who.goal, &outcome)
            }
            Self::Begin(arguments) => arguments.run(session),
            Self::Finish(arguments) => arguments.run(session),
            Self::Show(arguments) => arguments.run(session),
            Self::Prune(arguments) => arguments.run(session),
            Self::Cancel { goal, todo, agent, turn } => {
                let (mut request, id) = (CancelTurn::new(), session.new_operation());
                (request.todo, request.agent, request.turn) = (todo, agent, turn);
                let cancelled = session.change(|runtime| runtime.cancel_turn(&goal, id, request))?;
                let UnsettledTurn { turn, agent, todo, .. } = &cancelled.result;
                let mut reply =
                    session.applied("turn", &cancelled, format!("Cancelled the turn {turn} of {agent} on {todo}."));
                let is_left = |it: &UnsettledTurn| it.agent == *agent && it.turn == *turn;
                if !session.options.dry_run && session.runtime()?.unsettled_turns(&goal)?.iter().any(is_left) {
                    reply
                        .lines
                        .push("It has not settled yet, so its host or an effect may still be at work.".to_owned());
                }
                reply.lines.push(format!("  next: {}", session.command("status", &goal, "")));
                Ok(reply)
            }
            Self::List(arguments) => arguments.run(session),
            Self::Resolve { goal, key, resolution } => {
                session.apply(&goal, ResolveEffect::new(key, resolution), "effect", effect)
            }
        }
    }
}

pub fn decided(decision: &RunDecision) -> String {
    let todo = decision.todo.as_ref().map(|todo| format!(" Next is {}: {}", todo.id, todo.text)).unwrap_or_default();
    let end = decision.wait_until.map(|end| format!(" Until {}.", time(end))).unwrap_or_default();
    format!("{}: {}{todo}{end}", decision.decision, decision.reason)
}

pub fn ended(session: &mut Session, goal: &str, outcome: &TurnOutcome) -> Result<Reply> {
    match outcome {
        TurnOutcome::Settled(settlement) => Ok(settled(session, goal, settlement)),
        TurnOutcome::Idle(decision) => idle(session, goal, decision),
    }
}

pub fn settled(session: &mut Session, goal: &str, Applied { result, replayed, .. }: &Applied<Settlement>) -> Reply {
    // A validator's output follows the first line, and has been shown.
    let summary =
        result.summary.as_deref().and_then(|it| it.lines().next()).map(|it| format!(": {it}")).unwrap_or_default();
    let end = result.wait_until.map(|end| format!(" Until {}.", time(end))).unwrap_or_default();
    let cost =
        result.usage.as_ref().and_then(|it| it.cost_usd).map(|it| format!(" ({})", dollars(it))).unwrap_or_default();
    let mut lines = vec![format!("{} {}{summary}{cost}", result.todo, result.result_kind)];
    lines.extend(result.added.iter().map(|ids| format!("  added: {}", ids.join(", "))));
    let merges = result.external_effects.iter().filter(|it| it.is_merge() && it.status == EffectStatus::Committed);
    for merge in merges.filter_map(|it| it.output.as_ref()) {
        lines.push(format!("  merged: {}", merge["commit"].as_str().unwrap_or("nothing, since no file has changed")));
        let ignored: Vec<&str> = merge["ignored"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        lines
            .extend((!ignored.is_empty()).then(|| format!("  left out, since git ignores it: {}", ignored.join(", "))));
    }
    if let Some(hint) = result.repair_hint.as_ref().filter(|_| !session.options.json) {
        let last_words =
            session.runtime().ok().and_then(|it| record::last_words(it, goal, &result.agent, &result.turn));
        lines.extend(last_words.map(|words| format!("  last words: {words}")));
        lines.push(format!("  {}: {}", hint.cause, hint.advice));
    }
    lines.push(format!("  {}: {}{end}", result.disposition, result.reason));
    session
        .marked(Reply::new(result, lines), *replayed)
        .refused_if(result.recovery_kind == RecoveryKind::RepairRequired)
}

/// No turn settled.
pub fn halted(decision: &RunDecision) -> Reply {
    let mut json = json!(decision);
    (json["recovery_kind"], json["disposition"]) = (Value::Null, json!(decision_to_disposition(decision.decision)));
    Reply::new(json, [decided(decision)])
}

/// The same, with all that stands in the way.
pub fn idle(session: &mut Session, goal: &str, decision: &RunDecision) -> Result<Reply> {
    let mut reply = halted(decision);
    if decision.decision != Decision::Run {
        status::add_obstacles(session, goal, &mut reply)?;
    }
    Ok(session.marked(reply, false).refused_if(decision.decision != Decision::Run))
}

pub fn effect(effect: &Effect) -> String {
    format!("effect {} of {} is {}", effect.key, effect.provider, effect.status)
}
