//! Puts the goals' surveys together, decides on all of it, and only then shortens it.

use serde::Serialize;

use crate::agent::{AttentionItem, AttentionQueue, AttentionStatus, ErrorCode, GoalChannel, GoalChannels, GoalFault};
use crate::agent::{GoalHandoffs, GoalQuotas, GoalStatus, OperatorGates, RuntimeSummaries, Severity, StatusContract};
use crate::agent::{StatusReport, StatusVersion, WaitingOn};
use crate::domain::attention::{command, item};
use crate::domain::survey::{Reader, Survey, survey};
use crate::{Result, Runtime, repair};

/// Bytes of JSON for each list. Together they keep one goal within 6,000 bytes, and any number within 12,000.
mod budget {
    pub const FAULTS: usize = 500;
    pub const SUMMARIES: usize = 1300;
    pub const CHANNELS: usize = 3800;
    pub const TODOS: usize = 500;
    pub const ATTENTION: usize = 1500;
    pub const QUOTAS: usize = 1100;
    pub const GATES: usize = 900;
    pub const HANDOFFS: usize = 1100;
}

impl Runtime {
    /// The status of one goal or of all, shortened for an agent to read. A goal that cannot be read is
    /// reported in it, and does not fail it.
    pub fn status(&mut self, goal: Option<&str>) -> Result<StatusReport> {
        let more =
            goal.map_or("vocable-runtime status --all".to_owned(), |goal| command("status --all --goal", goal, ""));
        self.full_status(goal).map(|report| shortened(report, &more))
    }

    /// With every list whole.
    pub fn full_status(&mut self, goal: Option<&str>) -> Result<StatusReport> {
        self.status_for(goal, Reader::Anyone)
    }

    /// The whole status, with what hosts have said. That may hold a credential or a path, so do not pass it on.
    pub fn private_status(&mut self, goal: Option<&str>) -> Result<StatusReport> {
        self.status_for(goal, Reader::Person)
    }

    fn status_for(&mut self, goal: Option<&str>, reader: Reader) -> Result<StatusReport> {
        let (mut surveys, mut faults) = (Vec::new(), Vec::new());
        for name in goal.map_or_else(|| self.goals(), |goal| Ok(vec![goal.to_owned()]))? {
            match self
                .goals
                .read(&name, |state, now| survey(state, now, &repair::hints(state, now, self.home.as_deref()), reader))
            {
                Ok(survey) => surveys.push(survey),
                Err(refusal) if goal.is_some() && refusal.outcome().is_none() => return Err(refusal),
                // A goal that the store lists, and whose log is empty, has lost it.
                Err(error) if error.code() == ErrorCode::GoalMissing => {
                    faults.push(GoalFault::new(name, ErrorCode::StoreTruncated))
                }
                // Its message may hold a path.
                Err(error) => faults.push(GoalFault::new(name, error.code())),
            }
        }
        Ok(report(surveys, faults, self.now()?))
    }
}

fn report(mut surveys: Vec<Survey>, faults: Vec<GoalFault>, now: i64) -> StatusReport {
    surveys.sort_by_cached_key(|it| {
        let worst = it.attention.iter().map(|item| item.severity).min();
        (worst.unwrap_or(Severity::Info), matches!(it.summary.status, GoalStatus::Done | GoalStatus::Migrated))
    });
    let (ok, total) = (faults.is_empty(), surveys.len() as i64);
    let at = surveys.iter().map(|it| it.observed_at).min().unwrap_or(now);
    let (mut summaries, mut channels, mut quotas) = (Vec::new(), Vec::new(), Vec::new());
    let (mut attention, mut gates, mut handoffs) =
        (faults.iter().map(alarm).collect::<Vec<_>>(), Vec::new(), Vec::new());
    for survey in surveys {
        summaries.push(survey.summary);
        channels.push(survey.channel);
        attention.extend(survey.attention);
        quotas.push(survey.quota);
        gates.extend(survey.gates);
        handoffs.push(survey.handoff);
    }
    gates.sort_by_key(|it| (it.gate.priority, it.gate.opened_at));
    StatusReport {
        ok,
        timestamp: now,
        contract: StatusContract::new(StatusVersion::StatusV1, at, true, faults.len() as i64, faults),
        runtime_summaries: RuntimeSummaries::new(at, ok, total, summaries),
        goal_channel_projection: GoalChannels::new(at, ok, total, channels),
        attention_queue: queue(attention, at, ok),
        quota: GoalQuotas::new(at, ok, total, quotas),
        operator_gate: OperatorGates::new(at, ok, gates.len() as i64, gates),
        handoff_readiness: GoalHandoffs::new(at, ok, total, handoffs),
    }
}

fn alarm(GoalFault { goal_id, error_code }: &GoalFault) -> AttentionItem {
    let detail = format!("the goal cannot be read: {error_code}");
    item(goal_id, AttentionStatus::ContractCheckFailed, detail, command("audit --goal", goal_id, ""))
}

fn queue(mut items: Vec<AttentionItem>, observed_at: i64, complete: bool) -> AttentionQueue {
    items.sort_by_key(|it| {
        let is_healthy = it.status != AttentionStatus::ContractCheckFailed;
        (is_healthy, it.severity, it.waiting_on == WaitingOn::MonitorSignal, it.priority, it.since)
    });
    let count = |waiting_on| items.iter().filter(|item| item.waiting_on == waiting_on).count() as i64;
    AttentionQueue {
        observed_at,
        complete,
        item_count: items.len() as i64,
        needs_user_or_controller: count(WaitingOn::UserOrController),
        needs_controller: count(WaitingOn::Controller),
        needs_agent: count(WaitingOn::Agent),
        watching_external_evidence: count(WaitingOn::ExternalEvidence),
        watching_monitor: count(WaitingOn::MonitorSignal),
        more: None,
        items,
    }
}

/// Keeps whole items from the front while they fit, and at least `least`. Says whether any was left out.
fn shorten(items: &mut Vec<impl Serialize>, mut budget: usize, least: usize) -> bool {
    let fits = |item: &&_| {
        let size = serde_json::to_vec(item).map_or(0, |json| json.len() + 1);
        budget.checked_sub(size).inspect(|left| budget = *left).is_some()
    };
    let kept = items.iter().take_while(fits).count().max(least);
    let is_short = kept < items.len();
    items.truncate(kept);
    is_short
}

fn shorten_channel(channel: &mut GoalChannel) {
    for list in [&mut channel.running, &mut channel.ready, &mut channel.waiting] {
        list.more = shorten(&mut list.items, budget::TODOS, 0).then(|| command("todo list", &channel.goal_id, ""));
    }
}

fn shortened(mut report: StatusReport, more: &str) -> StatusReport {
    macro_rules! shorten {
        ($($part:ident to $budget:ident),*) => {$(
            if shorten(&mut report.$part.items, budget::$budget, 1) {
                (report.$part.complete, report.$part.more) = (false, Some(more.to_owned()));
            }
        )*};
    }
    report.goal_channel_projection.items.iter_mut().for_each(shorten_channel);
    shorten!(contract to FAULTS, runtime_summaries to SUMMARIES, goal_channel_projection to CHANNELS);
    shorten!(attention_queue to ATTENTION, quota to QUOTAS, operator_gate to GATES, handoff_readiness to HANDOFFS);
    let channels = &mut report.goal_channel_projection;
    let is_whole = |it: &GoalChannel| [&it.running, &it.ready, &it.waiting].iter().all(|list| list.more.is_none());
    channels.complete &= channels.items.iter().all(is_whole);
    report
}
