//! `turn list`, `turn show` and `turn prune`

use crate::agent::{FailureCause, HostRun, TurnRecord, UnsettledTurn, Usage};
use crate::{Result, Runtime};
use clap::Args;
use serde_json::json;

use crate::cli::session::{Reply, Session};
use crate::cli::text::{barred, count, dollars, duration, fields, quoted, time};
use crate::cli::turn::{Question, effect};
use crate::cli::values::milliseconds;

pub const RECENT: usize = 20;

#[derive(Args)]
pub struct List {
    goal: String,
    /// Only the turns on this todo
    #[arg(long)]
    todo: Option<String>,
    /// All, in place of the last 20 to settle
    #[arg(long)]
    all: bool,
}

#[derive(Args)]
pub struct Show {
    #[command(flatten)]
    who: Question,
    #[arg(long, value_name = "ID")]
    turn: String,
}

#[derive(Args)]
pub struct Prune {
    goal: String,
    /// Keep what is newer [default: nothing]
    #[arg(long, value_name = "TIME", value_parser = milliseconds)]
    older_than: Option<i64>,
}

/// The command that shows a turn.
pub fn command(session: &Session, goal: &str, agent: &str, turn: &str) -> String {
    session.command("turn show", goal, &format!("--agent {} --turn {}", quoted(agent), quoted(turn)))
}

/// The last line that a turn's host printed, if it failed with no word of why.
pub fn last_words(runtime: &mut Runtime, goal: &str, agent: &str, turn: &str) -> Option<String> {
    let mut record = runtime.turn_record(goal, agent, turn).ok()?;
    record.repair_hint.filter(|hint| matches!(hint.cause, FailureCause::HostError | FailureCause::NoResult))?;
    let line = record.runs.pop()?.output?.lines().rfind(|line| !line.trim().is_empty())?.chars().take(300).collect();
    Some(line).filter(|line: &String| record.summary.is_none_or(|summary| !summary.contains(line)))
}

fn took(start: Option<i64>, end: Option<i64>) -> Option<String> {
    let length = (end? - start?).max(0);
    Some(duration(if length < 1000 { length } else { length - length % 1000 }))
}

fn cost(usage: &Option<Usage>) -> Option<String> {
    usage.as_ref()?.cost_usd.map(dollars)
}

fn used(usage: &Option<Usage>) -> Option<String> {
    let it = usage.as_ref()?;
    let tokens = [(it.input_tokens, "in"), (it.output_tokens, "out")];
    let tokens = tokens.into_iter().filter_map(|(number, way)| Some(format!("{} {way}", count(number?, "token"))));
    Some(cost(usage).into_iter().chain(tokens).collect::<Vec<_>>().join(", "))
}

fn standing(turn: &UnsettledTurn) -> String {
    let standing = match (turn.cancelled, turn.kept) {
        (Some(true), _) => "it is cancelled",
        _ if !turn.lapsed => "its lease is live",
        (_, Some(true)) => "its result is kept",
        _ => "its lease has run out",
    };
    let effects: String = turn.effects.iter().map(|it| format!("; {}", effect(it))).collect();
    format!("not settled: attempt {}, {standing}{effects}", turn.attempt)
}

fn outcome(record: &TurnRecord, unsettled: &[UnsettledTurn]) -> String {
    let Some(kind) = record.result_kind else {
        let own = unsettled.iter().find(|it| it.agent == record.agent && it.turn == record.turn);
        return own.map_or("not settled".to_owned(), standing);
    };
    match (&record.repair_hint, record.validation) {
        (Some(hint), _) => format!("{kind} ({})", hint.cause),
        (None, Some(validation)) => format!("{kind} (validation {validation})"),
        (None, None) => kind.to_string(),
    }
}

impl List {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let (runtime, limit) = (session.runtime()?, if self.all { usize::MAX } else { RECENT });
        let mut unsettled = runtime.unsettled_turns(&self.goal)?;
        unsettled.retain(|it| self.todo.as_ref().is_none_or(|todo| *todo == it.todo));
        let mut records = runtime.turn_records(&self.goal, self.todo.as_deref(), limit.saturating_add(1))?;
        let earlier =
            records.drain(..usize::from(records.iter().filter(|it| it.ended_at.is_some()).count() > limit)).count();
        let row = |it: &TurnRecord| {
            let (start, took) = (it.started_at.or(it.ended_at).map(time), took(it.started_at, it.ended_at));
            let [start, took, cost] = [start, took, cost(&it.usage)].map(|cell| cell.unwrap_or("-".to_owned()));
            [start, it.agent.clone(), it.turn.clone(), it.todo.clone(), took, cost, outcome(it, &unsettled)]
        };
        let titles = ["BEGAN", "AGENT", "TURN", "TODO", "TOOK", "COST", "OUTCOME"].map(str::to_owned);
        let rows: Vec<_> = [titles].into_iter().chain(records.iter().map(row)).collect();
        let widths: [_; 7] =
            std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
        let line = |row: &[String; 7]| {
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:<width$}  ")).collect::<String>()
        };
        let mut reply = Reply::new(
            json!({ "records": records, "turns": unsettled }),
            rows.iter().map(|it| line(it).trim_end().to_owned()),
        );
        if records.is_empty() {
            reply.lines = vec!["No turns.".to_owned()];
        } else if earlier > 0 {
            let only = self.todo.map(|todo| format!(" --todo {}", quoted(&todo))).unwrap_or_default();
            let more = session.command("turn list", &self.goal, &format!("--all{only}"));
            reply.lines.push(format!("Those are the latest. For all: {more}"));
            reply.json["more"] = more.into();
        }
        Ok(reply)
    }
}

fn run_lines(run: &HostRun, is_live: bool) -> Vec<String> {
    let end = match took(Some(run.started_at), run.ended_at) {
        Some(took) => format!("took {took}"),
        None if is_live => "has not ended".to_owned(),
        None => "was interrupted, and its cost is not known".to_owned(),
    };
    let used = used(&run.usage).map(|it| format!(": {it}")).unwrap_or_default();
    let mut lines =
        vec![String::new(), format!("Attempt {} began at {}, and {end}{used}", run.attempt, time(run.started_at))];
    for (who, output) in [("host", &run.output), ("validator", &run.validator_output)] {
        lines.extend(output.iter().map(|_| format!("  The {who} printed:")));
        lines.extend(output.iter().flat_map(|it| it.lines()).map(barred));
    }
    lines
}

impl Show {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let (runtime, Question { goal, agent }) = (session.runtime()?, &self.who);
        let (it, unsettled) = (runtime.turn_record(goal, agent, &self.turn)?, runtime.unsettled_turns(goal)?);
        let reported = it.repair_hint.as_ref().and_then(|hint| hint.reported.as_ref());
        let mut lines = vec![format!("The turn {} of {agent} on {}: {}", it.turn, it.todo, outcome(&it, &unsettled))];
        lines.extend(fields([
            ("todo", runtime.find_todo(goal, &it.todo).ok().map(|todo| todo.text)),
            ("began", it.started_at.map(time)),
            ("ended", it.ended_at.map(time)),
            ("summary", it.summary.clone()),
            ("reported", reported.map(|it| format!("{}: {}", it.kind, it.summary.as_deref().unwrap_or("no summary")))),
            ("advice", it.repair_hint.as_ref().map(|hint| hint.advice.clone())),
            ("validation", it.validation.map(|it| it.to_string())),
            ("used", used(&it.usage)),
            ("added", it.added.as_ref().map(|ids| ids.join(", "))),
            ("merged", it.merged.clone()),
        ]));
        let is_live = |run: &HostRun| it.ended_at.is_none() && it.runs.last() == Some(run);
        lines.extend(it.runs.iter().flat_map(|run| run_lines(run, is_live(run))));
        Ok(Reply::new(json!({ "record": it }), lines))
    }
}

impl Prune {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let pruned = session.change(|runtime| {
            let until = self.older_than.map_or(Ok(i64::MAX), |age| runtime.now().map(|now| now - age))?;
            runtime.prune_outputs(&self.goal, until)
        })?;
        let line = format!("Deleted {}. The rest of each record stays.", count(pruned, "output"));
        Ok(session.marked(Reply::new(json!({ "pruned": pruned }), [line]), false))
    }
}
