//! `turn begin` and `turn finish`, which `mcp` offers too.

use std::ffi::OsString;
use std::io::Read;
use std::time::Duration;

use crate::agent::{Envelope, HostResultKind, Refusal, ResultKind, Settlement, TurnResult};
use crate::{
    Applied, Begun, Error, HostCommand, OperationId, Reporting, Result, Template, TurnOutcome, Work, read_result,
    well_formed,
};
use clap::Args;
use serde_json::{Value, json};

use crate::cli::host::{template, validated};
use crate::cli::repair;
use crate::cli::session::{Reply, Session};
use crate::cli::text::{barred, quoted, untabbed};
use crate::cli::turn::{self, Question};
use crate::cli::values::{dollars, duration, one_of};

/// Marks the turns that `turn begin` has named, which it gives to their agent again.
const PREFIX: &str = "hand-";
/// More than a result may have, so that the library's own limit is what refuses one.
const MAX_RESULT_BYTES: u64 = 8 << 20;

#[derive(Args)]
pub struct Begin {
    #[command(flatten)]
    who: Question,
    /// Your name for this turn [default: the one that this agent has begun, or else a new one]
    #[arg(long, value_name = "ID")]
    turn: Option<String>,
    /// How long the todo is yours. To begin the turn again extends it [default: the goal's timeout]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    lease: Option<Duration>,
    /// Print the instructions from this file
    #[arg(long, value_name = "TEMPLATE", value_parser = template)]
    prompt: Option<Option<Template>>,
}

#[derive(Args)]
#[command(after_help = "Example: vocable-runtime turn finish docs --agent ada completed --summary 'Wrote the page'")]
pub struct Finish {
    #[command(flatten)]
    who: Question,
    #[arg(value_parser = one_of!(HostResultKind), required_unless_present = "result")]
    kind: Option<HostResultKind>,
    /// The turn [default: the one that this agent has begun]
    #[arg(long, value_name = "ID")]
    turn: Option<String>,
    /// What was done or found, for whoever comes next
    #[arg(long, value_name = "TEXT")]
    summary: Option<String>,
    /// With `blocked`, ask a person this at a gate
    #[arg(long, value_name = "TEXT")]
    question: Option<String>,
    /// What the turn has cost
    #[arg(long, value_name = "USD", value_parser = dollars)]
    cost: Option<f64>,
    /// The whole result as JSON, in a file or with `-` on standard input
    #[arg(long, value_name = "FILE", value_parser = result, conflicts_with_all = ["kind", "summary", "question", "cost"])]
    result: Option<Box<TurnResult>>,
    /// A shell command that must pass, besides the goal's
    #[arg(long, value_name = "COMMAND")]
    validate: Option<OsString>,
}

fn result(path: &str) -> Result<Box<TurnResult>, String> {
    let source: Box<dyn Read> = match path {
        "-" => Box::new(std::io::stdin()),
        path => Box::new(std::fs::File::open(path).map_err(|cause| cause.to_string())?),
    };
    let mut bytes = Vec::new();
    source.take(MAX_RESULT_BYTES).read_to_end(&mut bytes).map_err(|cause| cause.to_string())?;
    let json = well_formed(&bytes).trim_start_matches('\u{feff}').parse::<Value>();
    read_result(json.map_err(|cause| cause.to_string())?).map(Box::new)
}

pub fn new_id(prefix: &str) -> String {
    format!("{prefix}{}", &OperationId::random().as_str()[..8])
}

impl Question {
    /// The agent's unsettled turn with such an id, unless its result is kept.
    pub fn begun(&self, session: &mut Session, fits: impl Fn(&str) -> bool) -> Result<Option<String>> {
        let mut turns = session.runtime()?.unsettled_turns(&self.goal)?.into_iter();
        Ok(turns.find(|it| it.agent == self.agent && fits(&it.turn) && it.kept.is_none()).map(|it| it.turn))
    }

    /// Goes on with the turn `earlier` if there is work in it, and else begins `turn`. No loop may be running to poll
    /// the monitors and make the repairs, so that comes first.
    pub fn begin(
        &self,
        session: &mut Session,
        earlier: Option<&str>,
        turn: &str,
        lease: Option<Duration>,
    ) -> Result<Begun> {
        let begin =
            |session: &mut Session, turn| session.change(|it| it.begin_turn(&self.goal, &self.agent, turn, lease));
        match earlier.map(|earlier| begin(session, earlier)).transpose()? {
            Some(begun) if earlier == Some(turn) || matches!(begun, Begun::Work(_)) => return Ok(begun),
            _ => session.change(|runtime| runtime.poll_monitors(&self.goal))?,
        };
        repair::all(session, &self.goal, false)?;
        begin(session, turn)
    }

    pub fn finish(
        &self,
        session: &mut Session,
        turn: &str,
        result: TurnResult,
        validator: Option<&OsString>,
    ) -> Result<TurnOutcome> {
        let report = |work: &Work| validated(HostCommand::done(result.clone()), validator).run(work);
        let outcome = session.change(|runtime| runtime.finish_turn(&self.goal, &self.agent, turn, report))?;
        if let TurnOutcome::Settled(it) = &outcome
            && matches!(it.result.result_kind, ResultKind::Cancelled | ResultKind::Abandoned)
        {
            session.change(|runtime| runtime.charge_turn(&self.goal, &self.agent, turn, &result))?;
        }
        // For the view, and for a gate that a new todo needs. The turn has ended whether that works or not.
        let _ = repair::all(session, &self.goal, false);
        Ok(outcome)
    }
}

/// With the end of a validator's output, since an agent may not see our standard error.
pub fn settled(session: &mut Session, goal: &str, settlement: &Applied<Settlement>) -> Reply {
    let (mut reply, Settlement { summary, repair_hint, .. }) =
        (turn::settled(session, goal, settlement), &settlement.result);
    let rest = summary.iter().filter(|_| repair_hint.is_some()).flat_map(|it| it.lines().skip(1));
    reply.lines.splice(1..1, rest.map(barred));
    reply.lines.extend(repair_hint.iter().map(|_| "This turn has ended. To go on, begin another.".to_owned()));
    reply
}

/// The instructions for an agent that works by hand.
pub fn prompt(
    session: &mut Session,
    template: &Template,
    envelope: &Envelope,
    validator: Option<&OsString>,
    how: &Reporting,
) -> Result<String> {
    let own = validator.map(|it| it.to_string_lossy().into_owned());
    let validators: Vec<String> = own.into_iter().chain(session.runtime()?.goal(&envelope.goal)?.validator).collect();
    Ok(template.render(envelope, &validators, false, how))
}

impl Begin {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let earlier =
            self.who.begun(session, |id| self.turn.as_ref().map_or(id.starts_with(PREFIX), |own| own == id))?;
        let turn = self.turn.unwrap_or_else(|| new_id(PREFIX));
        let envelope = match self.who.begin(session, earlier.as_deref(), &turn, self.lease)? {
            Begun::Work(envelope) => envelope,
            Begun::Ended(outcome) => return Ok(turn::ended(session, &self.who.goal, &outcome)?.refused_if(true)),
        };
        let names = format!("--agent {} --turn {}", quoted(&envelope.agent), quoted(&envelope.turn));
        let how = Reporting::Command(session.command("turn finish", &envelope.goal, &names));
        let prompt = prompt(session, &self.prompt.flatten().unwrap_or_default(), &envelope, None, &how)?;
        let lines = prompt.lines().map(untabbed);
        Ok(session.marked(Reply::new(json!({ "envelope": envelope, "prompt": prompt }), lines), false))
    }
}

impl Finish {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let none = || {
            Error::refusal(
                Refusal::TurnMissing,
                format!("`{}` is in no turn, so begin one, or name it with `--turn`", self.who.agent),
            )
        };
        let turn = match self.turn {
            Some(turn) => turn,
            None => self.who.begun(session, |id| id.starts_with(PREFIX))?.ok_or_else(none)?,
        };
        let told = self.kind.map(|kind| {
            let mut result = TurnResult::new(kind);
            (result.summary, result.question, result.cost_usd) = (self.summary, self.question, self.cost);
            result
        });
        let result = told.or(self.result.map(|it| *it)).expect("one of the two is required");
        match self.who.finish(session, &turn, result, self.validate.as_ref())? {
            TurnOutcome::Settled(settlement) => Ok(settled(session, &self.who.goal, &settlement)),
            TurnOutcome::Idle(decision) => turn::idle(session, &self.who.goal, &decision),
        }
    }
}
