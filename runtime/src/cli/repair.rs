//! `repair`

use std::collections::HashSet;

use crate::agent::{Failure, RepairDeltaContract, RepairHint, RepairTrigger};
use crate::{Result, Runtime};
use clap::Subcommand;
use serde_json::json;

use crate::cli::session::{Reply, Session};

const MAX_ROUNDS: usize = 1000;

#[derive(Subcommand)]
pub enum Command {
    /// List what needs repair, and why each failing todo's last turn failed
    List { goal: String },
    /// Make one repair, or all that are allowed
    Run {
        goal: String,
        /// The id that `repair list` shows
        hint: Option<String>,
        /// Make it even though it is vetoed, or keeps failing
        #[arg(long, requires = "hint")]
        force: bool,
    },
}

impl Command {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        match self {
            Self::List { goal } => list(session, &goal),
            Self::Run { goal, hint: Some(hint), force } => {
                let repair = if force { Runtime::force_repair } else { Runtime::repair };
                let repaired = session.change(|runtime| repair(runtime, &goal, &hint))?;
                Ok(session.applied("repair_delta_contract", &repaired, changes(&repaired.result)))
            }
            Self::Run { goal, hint: None, .. } => {
                let mut reply = all(session, &goal, true)?;
                let left =
                    session.runtime()?.hints(&goal)?.into_iter().filter(|hint| !hint.allowed).collect::<Vec<_>>();
                reply.lines.extend(left.iter().map(line));
                reply.lines.extend(reply.lines.is_empty().then(|| "Nothing needs repair.".to_owned()));
                reply.json["not_allowed"] = json!(left);
                Ok(session.marked(reply.refused_if(!left.is_empty()), false))
            }
        }
    }
}

/// A failed turn is mended by the todo's next one, so there is nothing to run for it here.
fn list(session: &mut Session, goal: &str) -> Result<Reply> {
    let (hints, failing) = (session.runtime()?.hints(goal)?, session.runtime()?.failing(goal)?);
    let mut reply = Reply::list("hints", &hints, line);
    reply.lines.retain(|_| !hints.is_empty() || failing.is_empty());
    reply.lines.extend(failing.iter().map(|(todo, hint)| format!("{todo}  {}: {}", hint.cause, hint.advice)));
    reply.json["failing"] = failing.iter().map(|(todo, hint)| json!({ "todo": todo, "repair_hint": hint })).collect();
    Ok(reply)
}

/// Tries each allowed repair once, with those that it brings about. One that is refused does not stop the rest.
pub fn all(session: &mut Session, goal: &str, shows_view: bool) -> Result<Reply> {
    let (mut tried, mut repairs, mut lines, mut has_failed) = (HashSet::new(), Vec::new(), Vec::new(), false);
    // A repair may bring another about, or leave the view behind. The view itself brings nothing about.
    for _ in 0..MAX_ROUNDS {
        let mut hints = session.runtime()?.hints(goal)?;
        hints.retain(|hint| hint.allowed && tried.insert(hint.id.clone()));
        let is_last = hints.iter().all(|hint| hint.trigger == RepairTrigger::StaleView);
        for hint in hints {
            match session.change(|runtime| runtime.repair(goal, &hint.id)) {
                Ok(_) if hint.trigger == RepairTrigger::StaleView && !shows_view => {}
                Ok(repaired) => {
                    lines.push(format!("{} ({})", changes(&repaired.result), hint.detail));
                    repairs.push(json!({ "hint": hint, "repair_delta_contract": repaired.result }));
                }
                Err(fault) if fault.outcome().is_some() => return Err(fault),
                Err(refusal) => {
                    has_failed = true;
                    lines.push(format!("Not repaired: {}, since {refusal}", hint.detail));
                    repairs.push(json!({ "hint": hint, "failure": Failure::from(refusal) }));
                }
            }
        }
        if is_last {
            break;
        }
    }
    Ok(Reply::new(json!({ "repairs": repairs }), lines).refused_if(has_failed))
}

fn changes(delta: &RepairDeltaContract) -> String {
    let events: Vec<String> = delta.changes.iter().map(|event| format!("{} {}", event.kind, event.subject)).collect();
    if delta.delta_present { format!("Repaired: {}", events.join(", ")) } else { "Nothing was changed".to_owned() }
}

fn line(hint: &RepairHint) -> String {
    let veto = if hint.allowed { "" } else { " (needs --force)" };
    let failure = hint.last_failure.as_ref().map(|why| format!(" (last failure: {why})")).unwrap_or_default();
    format!("{}  {}: {}{veto}{failure}", hint.id, hint.effective_action, hint.detail)
}
