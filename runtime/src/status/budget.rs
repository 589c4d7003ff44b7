//! Cuts the lists of a status until it fits in an agent's context.

use serde::Serialize;

use crate::agent::{GoalChannel, StatusReport};
use crate::domain::attention::command;

/// Bytes of JSON for the whole, with room for a line's end.
const ONE_GOAL: usize = 5990;
const ANY_GOALS: usize = 11_990;

/// The most bytes for each list, which all shrink alike until the whole fits.
mod most {
    pub const FAULTS: usize = 500;
    pub const SUMMARIES: usize = 1300;
    pub const CHANNELS: usize = 3800;
    pub const TODOS: usize = 500;
    pub const ATTENTION: usize = 1500;
    pub const QUOTAS: usize = 1100;
    pub const GATES: usize = 900;
    pub const HANDOFFS: usize = 1100;
    pub const RUNS: usize = 1500;
    pub const RUNS_OF_A_GOAL: usize = 700;
    pub const OTHERS: usize = 400;
}

/// How many items a list keeps if a decision needs it.
const ALWAYS: usize = 1;

fn size(item: &impl Serialize) -> usize {
    serde_json::to_vec(item).map_or(0, |json| json.len())
}

/// Keeps whole items from the front while they fit, and at least `least`. Says whether any was left out.
fn shorten(items: &mut Vec<impl Serialize>, mut budget: usize, least: usize) -> bool {
    let fits = |item: &&_| budget.checked_sub(size(item) + 1).inspect(|left| budget = *left).is_some();
    let kept = items.iter().take_while(fits).count().max(least);
    let is_short = kept < items.len();
    items.truncate(kept);
    is_short
}

/// `least` is for the lists that a decision can do without.
fn shorten_all(report: &mut StatusReport, more: &str, percent: usize, least: usize) {
    let share = |bytes: usize| bytes * percent / 100;
    macro_rules! shorten {
        ($least:expr; $($part:ident to $most:ident),*) => {$(
            if shorten(&mut report.$part.items, share(most::$most), $least) {
                (report.$part.complete, report.$part.more) = (false, Some(more.to_owned()));
            }
        )*};
    }
    for GoalChannel { goal_id, running, ready, waiting, .. } in &mut report.goal_channel_projection.items {
        for list in [running, ready, waiting] {
            let is_small = list.items.first().is_some_and(|first| size(first) < most::TODOS);
            if shorten(&mut list.items, share(most::TODOS), least * usize::from(is_small)) {
                (list.more, report.goal_channel_projection.complete) = (Some(command("todo list", goal_id, "")), false);
            }
        }
    }
    for goal in &mut report.recent_runs.items {
        if shorten(&mut goal.runs, share(most::RUNS_OF_A_GOAL), 1) {
            (report.recent_runs.complete, report.recent_runs.more) = (false, Some(more.to_owned()));
        }
    }
    shorten!(ALWAYS; contract to FAULTS, runtime_summaries to SUMMARIES, goal_channel_projection to CHANNELS);
    shorten!(ALWAYS; attention_queue to ATTENTION, quota to QUOTAS, operator_gate to GATES, handoff_readiness to HANDOFFS);
    shorten!(least; recent_runs to RUNS, replans to OTHERS, findings to OTHERS, backlog_candidates to OTHERS);
    shorten!(least; monitor_candidates to OTHERS, task_graph to OTHERS);
}

pub(super) fn shortened(mut report: StatusReport, more: &str) -> StatusReport {
    let budget = if report.runtime_summaries.total > 1 { ANY_GOALS } else { ONE_GOAL };
    for (percent, least) in (0..=20).rev().map(|step| (step * 5, 1)).chain([(0, 0)]) {
        shorten_all(&mut report, more, percent, least);
        if size(&report) <= budget {
            break;
        }
    }
    report
}
