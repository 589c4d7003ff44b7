//! `audit` and `copy`, which work on whole logs.

use crate::agent::{Failure, StoreOutcome};
use crate::{Result, Runtime};
use clap::Args;
use serde_json::json;

use crate::cli::session::{Exit, Reply, Session, open_or_create};
use crate::cli::text::count;

/// One goal or all, named with a flag or without.
#[derive(Args)]
pub struct Choice {
    /// Only this goal
    goal: Option<String>,
    /// The same, as a flag
    #[arg(long = "goal", value_name = "GOAL", conflicts_with = "goal")]
    flag: Option<String>,
}

impl Choice {
    pub fn goal(&self) -> Option<&str> {
        self.goal.as_deref().or(self.flag.as_deref())
    }
}

#[derive(Args)]
pub struct Audit {
    #[command(flatten)]
    choice: Choice,
}

impl Audit {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let runtime = session.runtime()?;
        let names = self.choice.goal().map_or_else(|| runtime.goals(), |goal| Ok(vec![goal.to_owned()]))?;
        let (mut goals, mut lines, mut exit) = (Vec::new(), Vec::new(), Exit::Done);
        for goal in names {
            match runtime.audit(&goal) {
                Ok(audit) => {
                    lines.push(format!(
                        "{goal}: {} verified, ending in {}",
                        count(audit.commits, "commit"),
                        audit.digest
                    ));
                    goals.push(json!({ "goal_id": goal, "commits": audit.commits, "digest": audit.digest }));
                }
                Err(error) if error.outcome() == Some(StoreOutcome::Unavailable) => return Err(error),
                Err(refusal) if refusal.outcome().is_none() && self.choice.goal().is_some() => return Err(refusal),
                Err(damage) => {
                    exit = Exit::Refused;
                    lines.push(format!("{goal}: {damage}"));
                    goals.push(json!({ "goal_id": goal, "failure": Failure::from(damage) }));
                }
            }
        }
        lines.extend(goals.is_empty().then(|| "No goals.".to_owned()));
        Ok(Reply::new(json!({ "ok": exit == Exit::Done, "goals": goals }), lines).refused_if(exit != Exit::Done))
    }
}

#[derive(Args)]
#[command(after_help = "Example: vocable-runtime copy docs --to file:backup")]
pub struct Copy {
    goal: String,
    /// The other store, which is created if need be
    #[arg(long, value_name = "URL")]
    to: String,
    /// Seal the goal here first, so that it lives on there alone
    #[arg(long)]
    migrate: bool,
}

impl Copy {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        session.runtime()?.goal(&self.goal)?;
        let (mut to, _stand_in) = open_or_create(&self.to, session.options.dry_run)?;
        let (copy, verb): (fn(&mut Runtime, &str, &mut Runtime) -> _, _) =
            if self.migrate { (Runtime::migrate, "Migrated") } else { (Runtime::copy, "Copied") };
        let copied = session.change(|runtime| copy(runtime, &self.goal, &mut to))?;
        Ok(session.applied("goal", &copied, format!("{verb} the goal {}.", self.goal)))
    }
}
