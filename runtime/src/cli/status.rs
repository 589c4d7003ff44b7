//! `status`

use crate::Result;
use crate::agent::{AttentionItem, AttentionStatus, GoalChannel, GoalQuota, GoalStatus, RuntimeSummary};
use crate::agent::{StatusReport, TodoBrief, TodoBriefs, WaitingOn};
use clap::Args;
use serde_json::json;

use crate::cli::log::Choice;
use crate::cli::session::{Reply, Session};
use crate::cli::text::{duration, time};

/// How many lines of a list a person is shown.
const SHOWN: usize = 5;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    choice: Choice,
    /// Shorten no list
    #[arg(long)]
    all: bool,
}

impl Arguments {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let goal = self.choice.goal();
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
        let (summaries, queue) = (&report.runtime_summaries.items, &report.attention_queue.items);
        let names_goals = summaries.len() + report.contract.items.len() > 1;
        let section = |title: &str, is_in: fn(&AttentionItem) -> bool| {
            let items: Vec<_> = queue.iter().filter(|item| is_in(item)).collect();
            let lines = items.iter().take(self.limit).flat_map(|item| self.item(item, names_goals));
            let more = (items.len() > self.limit).then(|| self.more(items.len(), "  "));
            let title = (!items.is_empty()).then(|| format!("{title}:"));
            title.into_iter().chain(lines).chain(more).collect::<Vec<_>>()
        };
        let for_a_person = section("Needs a person", |item| item.waiting_on == WaitingOn::UserOrController);
        let mut blocks = vec![
            if for_a_person.is_empty() { vec!["Nothing needs a person.".to_owned()] } else { for_a_person },
            section("Needs repair", |item| item.status == AttentionStatus::RepairReady),
            section("Failing", |item| item.status == AttentionStatus::TodoFailing),
        ];
        let goals = summaries.iter().zip(&report.goal_channel_projection.items).zip(&report.quota.items);
        blocks.extend(goals.map(|((summary, channel), quota)| self.goal(summary, channel, quota)));
        blocks.retain(|block| !block.is_empty());
        blocks.join(&String::new())
    }

    fn item(&self, item: &AttentionItem, names_goal: bool) -> [String; 2] {
        let goal = if names_goal { format!("{}: ", item.goal_id) } else { String::new() };
        [format!("  {goal}{}", item.detail), format!("    {}", self.session.with_store(&item.recommended_action))]
    }

    fn more(&self, total: usize, indent: &str) -> String {
        format!("{indent}… and {} more, which --all shows", total - self.limit)
    }

    fn goal(&self, summary: &RuntimeSummary, channel: &GoalChannel, quota: &GoalQuota) -> Vec<String> {
        let RuntimeSummary { goal_id, status, open, blocked, deferred, done, .. } = summary;
        let counts = [(done, "done"), (open, "open"), (blocked, "blocked"), (deferred, "deferred")];
        let mut facts = vec![format!("{goal_id} is {status}")];
        facts.extend(counts.iter().filter(|(count, _)| **count > 0).map(|(count, name)| format!("{count} {name}")));
        facts.extend(quota.slots.map(|slots| format!("{} of {slots} slots spent", quota.spent)));
        facts.extend(quota.next_slot_at.map(|at| format!("the next at {}", time(at))));
        let lists = [("running", &channel.running), ("waiting", &channel.waiting), ("ready", &channel.ready)];
        let lists = lists
            .into_iter()
            .filter(|_| *status != GoalStatus::Migrated)
            .flat_map(|(name, list)| self.todos(name, list));
        [facts.join(", ")].into_iter().chain(lists).collect()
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
