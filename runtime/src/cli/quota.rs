//! `quota`

use crate::Result;
use crate::agent::{Quota, ResetFailures, Spend, VoidSpend};
use clap::Subcommand;

use crate::cli::session::{Reply, Session};
use crate::cli::text::{cost, count, duration, time};

#[derive(Subcommand)]
pub enum Command {
    /// Show how many slots are spent, and what the hosts have cost
    Show { goal: String },
    /// List the spends in the window
    List { goal: String },
    /// Give one spend's slot back
    Void { goal: String, spend: String },
    /// Give the allowance of failed turns back, and end the backoff and each agent's rest
    Reset { goal: String },
}

impl Command {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        match self {
            Self::Show { goal } => session.runtime()?.quota(&goal).map(|quota| Reply::new(&quota, [line(&quota)])),
            Self::List { goal } => {
                let line = |it: &Spend| format!("{:<5} {} by {} in turn {}", it.id, time(it.at), it.agent, it.turn);
                Ok(Reply::list("spends", &session.runtime()?.spends(&goal)?, line))
            }
            Self::Void { goal, spend } => session.apply(&goal, VoidSpend::new(spend), "quota", line),
            Self::Reset { goal } => session.apply(&goal, ResetFailures::new(), "quota", line),
        }
    }
}

fn line(quota: &Quota) -> String {
    let limit = quota.slots.map_or("There is no limit.".to_owned(), |slots| format!("The limit is {slots}."));
    let failures = quota.failures.zip(quota.max_failures);
    let failures =
        failures.map(|(used, most)| format!(" {} failed, of {most} allowed.", count(used, "turn"))).unwrap_or_default();
    let cost =
        cost(quota.cost_usd, quota.max_cost_usd).map(|it| format!(" The hosts have cost {it}.")).unwrap_or_default();
    format!(
        "{} spent in the last {}, and {} reserved. {limit}{failures}{cost}",
        count(quota.spent, "slot"),
        duration(quota.window_ms),
        quota.reserved
    )
}
