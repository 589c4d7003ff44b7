//! Puts the goals' surveys together, decides on all of it, and only then shortens it.

mod budget;
mod findings;

use self::findings::Sighting;
use crate::agent::WaitingOn;
use crate::agent::{
    AttentionItem, AttentionQueue, AttentionStatus, BacklogCandidates, ErrorCode, GoalChannels, GoalFault,
};
use crate::agent::{GoalHandoffs, GoalQuotas, GoalStatus, MonitorCandidates, OperatorGates, RecentRuns, Replans};
use crate::agent::{
    RuntimeSummaries, Severity, StatusContract, StatusFindings, StatusReport, StatusVersion, TaskGraph,
};
use crate::domain::attention::{command, item};
use crate::domain::survey::{Reader, Survey, survey};
use crate::log::{self, Story};
use crate::{Result, Runtime, repair, view};

impl Runtime {
    /// The status of one goal or of all, shortened for an agent to read. A goal that cannot be read is
    /// reported in it, and does not fail it.
    pub fn status(&mut self, goal: Option<&str>) -> Result<StatusReport> {
        let more =
            goal.map_or("vocable-runtime status --all".to_owned(), |goal| command("status --all --goal", goal, ""));
        self.full_status(goal).map(|report| budget::shortened(report, &more))
    }

    /// With every list whole.
    pub fn full_status(&mut self, goal: Option<&str>) -> Result<StatusReport> {
        self.status_for(goal, Reader::Anyone)
    }

    /// The whole status, with what hosts have said. That may hold a credential or a path, so do not pass it on.
    pub fn private_status(&mut self, goal: Option<&str>) -> Result<StatusReport> {
        self.status_for(goal, Reader::Person)
    }

    fn survey(&mut self, goal: &str, reader: Reader) -> Result<(Survey, Sighting)> {
        let last = self.revision(goal)?;
        let (changed_at, home) = (log::part_at::<Story>(&mut *self.goals.store, goal, last)?.at, self.home.as_deref());
        let now = self.goals.store.now()?;
        Ok(self.goals.peek(goal, |state| {
            let mut survey = survey(state, now, &repair::hints(state, now, home), reader);
            let view = view::path(state, home).filter(|_| survey.summary.status != GoalStatus::Migrated);
            let idle_ms = survey.outlook.is_expected_to_move.then_some(now - changed_at);
            let agents = std::mem::take(&mut survey.outlook.agents);
            (survey, Sighting { goal: goal.to_owned(), view, agents, idle_ms })
        }))
    }

    fn status_for(&mut self, goal: Option<&str>, reader: Reader) -> Result<StatusReport> {
        let (mut surveys, mut faults) = (Vec::new(), Vec::new());
        for name in goal.map_or_else(|| self.goals(), |goal| Ok(vec![goal.to_owned()]))? {
            match self.survey(&name, reader) {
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

fn report(surveys: Vec<(Survey, Sighting)>, faults: Vec<GoalFault>, now: i64) -> StatusReport {
    let (mut surveys, sightings): (Vec<_>, Vec<_>) = surveys.into_iter().unzip();
    surveys.sort_by_cached_key(|it| {
        let worst = it.attention.iter().map(|item| item.severity).min();
        (worst.unwrap_or(Severity::Info), matches!(it.summary.status, GoalStatus::Done | GoalStatus::Migrated))
    });
    let (ok, total) = (faults.is_empty(), surveys.len() as i64);
    let at = surveys.iter().map(|it| it.observed_at).min().unwrap_or(now);
    let (mut summaries, mut channels, mut quotas) = (Vec::new(), Vec::new(), Vec::new());
    let (mut attention, mut gates, mut handoffs) =
        (faults.iter().map(alarm).collect::<Vec<_>>(), Vec::new(), Vec::new());
    let (mut runs, mut replans, mut backlog, mut monitors, mut graph): (Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        Default::default();
    for survey in surveys {
        runs.extend(survey.outlook.runs);
        replans.extend(survey.outlook.replans);
        backlog.extend(survey.outlook.backlog);
        monitors.extend(survey.outlook.monitors);
        graph.extend(survey.outlook.graph);
        summaries.push(survey.summary);
        channels.push(survey.channel);
        attention.extend(survey.attention);
        quotas.push(survey.quota);
        gates.extend(survey.gates);
        handoffs.push(survey.handoff);
    }
    gates.sort_by_key(|it| (it.gate.priority, it.gate.opened_at));
    replans.sort_by_key(|it| it.state);
    backlog.sort_by_key(|it| (it.priority, it.since));
    monitors.sort_by_key(|it| (it.priority, it.due_at));
    let findings = findings::among(&sightings);
    StatusReport {
        recent_runs: RecentRuns::new(at, ok, runs.len() as i64, runs),
        replans: Replans::new(at, ok, replans.len() as i64, replans),
        findings: StatusFindings::new(at, ok, findings.len() as i64, findings),
        backlog_candidates: BacklogCandidates::new(at, ok, backlog.len() as i64, backlog),
        monitor_candidates: MonitorCandidates::new(at, ok, monitors.len() as i64, monitors),
        task_graph: TaskGraph::new(at, ok, graph.len() as i64, graph),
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
