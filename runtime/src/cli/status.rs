//! `status`

use std::collections::HashMap;

use crate::Result;
use crate::agent::{AttentionItem, AttentionStatus, GoalChannel, GoalQuota, GoalStatus, RuntimeSummary};
use crate::agent::{GoalRuns, Replan, StatusFinding, StatusReport, TodoBrief, TodoBriefs, WaitingOn};
use clap::Args;
use serde_json::json;

use crate::cli::graph;
use crate::cli::log::Choice;
use crate::cli::session::{Reply, Session};
use crate::cli::text::{cost, count, duration, time};

/// How many lines of a list a person is shown.
const SHOWN: usize = 5;
/// For the whole page, however many goals there are.
const MAX_LINES: usize = 60;
/// Of those, what the goals themselves are left at least.
const GOAL_LINES: usize = 24;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Shorten no list
    #[arg(long)]
    all: bool,
    /// Print the graph of the todos that are left, and of their gates, as Mermaid
    #[arg(long)]
    mermaid: bool,
}

impl Arguments {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let goal = self.choice.goal();
        if self.mermaid {
            // It is likely to be pasted somewhere, so it holds no host's words.
            let report = session.runtime()?.full_status(goal)?;
            let lines = graph::mermaid(&report);
            return Ok(Reply::new(json!({ "mermaid": lines.join("\n") }), lines).refused_if(!report.ok));
        }
        let report =
            if session.options.json && !self.all { session.runtime()?.status(goal) } else { whole(session, goal) }?;
        let page = Page { session, limit: if self.all { usize::MAX } else { SHOWN } };
        Ok(Reply::new(&report, page.of(&report)).refused_if(!report.ok))
    }
}

/// Only the text form, which is for a person, has what hosts have said.
fn whole(session: &mut Session, goal: Option<&str>) -> Result<StatusReport> {
    if session.options.json { session.runtime()?.full_status(goal) } else { session.runtime()?.private_status(goal) }
}

/// Adds to a reply all in a goal that waits on a person or a repair.
pub fn add_obstacles(session: &mut Session, goal: &str, reply: &mut Reply) -> Result<()> {
    let mut items = whole(session, Some(goal))?.attention_queue.items;
    items.retain(|item| matches!(item.waiting_on, WaitingOn::UserOrController | WaitingOn::Controller));
    let page = Page { session, limit: usize::MAX };
    reply.lines.extend(items.iter().flat_map(|item| page.item(item, false)));
    reply.json["attention"] = json!(items);
    Ok(())
}

struct Page<'a> {
    session: &'a Session,
    limit: usize,
}

impl Page<'_> {
    fn of(&self, report: &StatusReport) -> Vec<String> {
        let room = if self.limit == SHOWN { MAX_LINES } else { usize::MAX };
        let limits = [self.limit].into_iter().chain((1..SHOWN).rev());
        let mut heads = limits.map(|limit| Page { limit, ..*self }.head(report));
        let mut lines = heads.find(|head| head.len() <= room - GOAL_LINES).unwrap_or_default();
        let goals =
            report.runtime_summaries.items.iter().zip(&report.goal_channel_projection.items).zip(&report.quota.items);
        let runs: HashMap<&str, &GoalRuns> = report.recent_runs.items.iter().map(|it| (&*it.goal_id, it)).collect();
        let block = |((summary, channel), quota): ((&RuntimeSummary, _), _)| {
            let replans = report.replans.items.iter().filter(|it| it.goal_id == summary.goal_id);
            self.goal(summary, channel, quota, runs.get(&*summary.goal_id).copied(), replans.collect())
        };
        let blocks: Vec<Vec<String>> = goals.map(block).collect();
        // The most urgent goals are shown whole, so long as half of the room stays for a line about each of the rest.
        let (half, mut rest) = ((room - lines.len()) / 2, &blocks[..]);
        while let [first, others @ ..] = rest
            && (lines.len() + first.len() + 1 + others.len().min(half) + usize::from(!others.is_empty()) <= room)
        {
            lines.extend([String::new()].into_iter().chain(first.clone()));
            rest = others;
        }
        let shown = if lines.len() + rest.len() < room { rest.len() } else { (room - lines.len()).saturating_sub(2) };
        lines.extend((!rest.is_empty()).then(String::new));
        lines.extend(rest.iter().take(shown).map(|block| block[0].clone()));
        let more = count(rest.len() - shown, "more goal");
        lines.extend((shown < rest.len()).then(|| format!("… and {more}, which --all shows")));
        lines
    }

    /// What needs attention, in any goal.
    fn head(&self, report: &StatusReport) -> Vec<String> {
        let names_goals = report.runtime_summaries.items.len() + report.contract.items.len() > 1;
        let section = |title: &str, items: Vec<[String; 2]>| {
            let more = (items.len() > self.limit).then(|| self.more(items.len(), "  "));
            let title = (!items.is_empty()).then(|| format!("{title}:"));
            title.into_iter().chain(items.into_iter().take(self.limit).flatten()).chain(more).collect::<Vec<_>>()
        };
        let queued = |is_in: fn(&AttentionItem) -> bool| {
            report.attention_queue.items.iter().filter(|it| is_in(it)).map(|it| self.item(it, names_goals)).collect()
        };
        let finding = |it: &StatusFinding| {
            [
                format!("  {}: {}", it.goals.join(", "), it.detail),
                format!("    {}", self.session.with_store(&it.recommended_action)),
            ]
        };
        let for_a_person = section("Needs a person", queued(|item| item.waiting_on == WaitingOn::UserOrController));
        let mut blocks = vec![
            if for_a_person.is_empty() { vec!["Nothing needs a person.".to_owned()] } else { for_a_person },
            section("Needs repair", queued(|item| item.status == AttentionStatus::RepairReady)),
            section("Failing", queued(|item| item.status == AttentionStatus::TodoFailing)),
            section("Resting", queued(|item| item.status == AttentionStatus::AgentResting)),
            section("Worth a look", report.findings.items.iter().map(finding).collect()),
        ];
        blocks.retain(|block| !block.is_empty());
        blocks.join(&String::new())
    }

    fn item(&self, item: &AttentionItem, names_goal: bool) -> [String; 2] {
        let goal = if names_goal { format!("{}: ", item.goal_id) } else { String::new() };
        let until = item.until.filter(|_| item.status == AttentionStatus::AgentResting);
        let until = until.map(|end| format!(", until {}", time(end))).unwrap_or_default();
        [
            format!("  {goal}{}{until}", item.detail),
            format!("    {}", self.session.with_store(&item.recommended_action)),
        ]
    }

    fn more(&self, total: usize, indent: &str) -> String {
        format!("{indent}… and {} more, which --all shows", total - self.limit)
    }

    fn goal(
        &self,
        summary: &RuntimeSummary,
        channel: &GoalChannel,
        quota: &GoalQuota,
        runs: Option<&GoalRuns>,
        replans: Vec<&Replan>,
    ) -> Vec<String> {
        let RuntimeSummary { goal_id, status, open, blocked, deferred, done, .. } = summary;
        let counts = [(done, "done"), (open, "open"), (blocked, "blocked"), (deferred, "deferred")];
        let mut facts = vec![format!("{goal_id} is {status}")];
        facts.extend(counts.iter().filter(|(count, _)| **count > 0).map(|(count, name)| format!("{count} {name}")));
        facts.extend(quota.slots.map(|slots| format!("{} of {slots} slots spent", quota.spent)));
        facts.extend(quota.next_slot_at.map(|at| format!("the next at {}", time(at))));
        facts.extend(cost(quota.cost_usd, quota.max_cost_usd));
        let last = runs.and_then(|it| Some((it, it.runs.first()?))).map(|(runs, run)| {
            let cause = run.cause.map(|cause| format!(" ({cause})")).unwrap_or_default();
            let validation =
                runs.latest_validation.as_ref().map(|it| format!("; validation last {} on {}", it.status, it.todo));
            let (end, next, validation) = (time(run.ended_at), runs.recommended_action, validation.unwrap_or_default());
            format!(
                "  last     {:<4} {}{cause} by {} at {end}, then {next}{validation}",
                run.todo, run.result_kind, run.agent
            )
        });
        let plans: Vec<String> =
            replans.iter().take(self.limit).map(|it| format!("{} {} ({})", it.todo, it.state, it.by)).collect();
        let plans = (!plans.is_empty()).then(|| format!("  replans  {}", plans.join(", ")));
        let lists = [("running", &channel.running), ("waiting", &channel.waiting), ("ready", &channel.ready)];
        let lists = lists
            .into_iter()
            .filter(|_| *status != GoalStatus::Migrated)
            .flat_map(|(name, list)| self.todos(name, list));
        [facts.join(", ")].into_iter().chain(last).chain(plans).chain(lists).collect()
    }

    fn todos(&self, name: &str, list: &TodoBriefs) -> Vec<String> {
        let line = |todo: &TodoBrief| {
            let age = todo.age_ms.map(|age| format!(", for {}", duration(age - age % 1000))).unwrap_or_default();
            let holder = todo.holder.iter().map(|holder| format!("{holder}{age}"));
            let notes = holder.chain(todo.conditions.iter().flatten().cloned()).chain(todo.not_before.map(time));
            let notes = Some(notes.collect::<Vec<_>>().join("; ")).filter(|it| !it.is_empty());
            format!("{:<4} {}{}", todo.id, todo.text, notes.map(|notes| format!(" ({notes})")).unwrap_or_default())
        };
        let more = (list.items.len() > self.limit).then(|| self.more(list.items.len(), ""));
        let names = std::iter::once(name).chain(std::iter::repeat(""));
        let lines = list.items.iter().take(self.limit).map(line).chain(more);
        names.zip(lines).map(|(name, line)| format!("  {name:<8} {line}")).collect()
    }
}
