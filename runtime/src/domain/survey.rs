//! One goal's share of each part of the status, with nothing left out.

use std::collections::HashMap;

use super::outlook::{self, Outlook};
use super::state::State;
use super::{attention, frontier, gate, lease, quota, stop, todo, turn};
use crate::agent::{AttentionItem, GateStatus, GoalChannel, GoalHandoff, GoalQuota, GoalStatus, OperatorGate};
use crate::agent::{RepairHint, RuntimeSummary, Todo, TodoBrief, TodoBriefs, TodoStatus};

const CLIPPED_BYTES: usize = 80;

/// Who a status is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reader {
    /// It may be passed to agents or into logs, so it holds nothing of a host's summary.
    Anyone,
    Person,
}

impl Reader {
    pub(super) fn sees(self, todo: &Todo, now: i64) -> Todo {
        if self == Self::Person { todo.as_at(now) } else { todo.as_at(now).discreet() }
    }
}

pub(crate) struct Survey {
    pub observed_at: i64,
    pub summary: RuntimeSummary,
    pub channel: GoalChannel,
    pub attention: Vec<AttentionItem>,
    pub quota: GoalQuota,
    pub gates: Vec<OperatorGate>,
    pub handoff: GoalHandoff,
    pub outlook: Outlook,
}

/// For text that only names something. A condition on a decision is never cut.
pub(super) fn clipped(text: &str) -> String {
    super::cut(text, CLIPPED_BYTES)
}

pub(crate) fn survey(state: &State, now: i64, hints: &[RepairHint], reader: Reader) -> Survey {
    let (goal, channel, quota) = (state.goal(), channel(state, now, reader), quota::quota(state, now));
    let count = |status| state.todos.values().filter(|todo| todo.status_at(now) == status).count() as i64;
    let [open, blocked, deferred] = [TodoStatus::Open, TodoStatus::Blocked, TodoStatus::Deferred].map(count);
    let (running, turns) = (channel.running.total, state.turns.len() as i64);
    let is_leased = lease::holders(state, now).iter().any(|holder| holder.expires_at.is_some());
    let is_ready = !is_leased && turns == 0 && goal.status != GoalStatus::Migrated;
    let backlog = outlook::backlog(state, now);
    Survey {
        observed_at: now,
        summary: RuntimeSummary::new(&goal.id, goal.status, open, blocked, deferred, state.counters.done, running),
        attention: attention::items(state, now, hints, &backlog, reader),
        quota: GoalQuota {
            slots: quota.slots,
            cost_usd: quota.cost_usd,
            max_cost_usd: quota.max_cost_usd,
            next_slot_at: quota::next_slot(state, now),
            ..GoalQuota::new(&goal.id, quota::standing(state, now), quota.window_ms, quota.spent, quota.reserved)
        },
        gates: gates(state),
        handoff: GoalHandoff::new(&goal.id, is_ready, goal.handoff_mode, running, turns),
        channel,
        outlook: outlook::of(state, now, &backlog),
    }
}

fn channel(state: &State, now: i64, reader: Reader) -> GoalChannel {
    let holders: HashMap<String, String> =
        lease::holders(state, now).into_iter().map(|it| (it.todo, it.owner)).collect();
    let mut todos: Vec<&Todo> = state.todos.values().map(|todo| &**todo).collect();
    todos.sort_by_key(|todo| (todo.status_at(now), todo.priority));
    let [mut running, mut ready, mut waiting] = [Vec::new(), Vec::new(), Vec::new()];
    for todo in todos {
        let (todo, turn) = (&reader.sees(todo, now), turn::on(state, todo.number()));
        let (holder, mut conditions) = (holders.get(&todo.id).cloned(), todo::conditions(state, todo, now));
        let is_kept = holder.is_none() && turn.is_some_and(|turn| stop::kept(state, turn, now).is_some());
        conditions.extend(is_kept.then(|| "its result is kept".to_owned()));
        let brief = TodoBrief {
            age_ms: turn
                .filter(|_| holder.is_some())
                .and_then(|turn| turn.clock)
                .map(|(start, _)| (now - start).max(0)),
            holder,
            conditions: Some(conditions).filter(|it| !it.is_empty()),
            not_before: todo.not_before.filter(|_| !todo.is_due(now)),
            ..TodoBrief::new(&todo.id, todo.priority, clipped(&todo.text))
        };
        match todo.status_at(now) {
            _ if brief.holder.is_some() => running.push(brief),
            TodoStatus::Open => ready.push(brief),
            _ => waiting.push(brief),
        }
    }
    let [running, ready, waiting] = [running, ready, waiting].map(|all| TodoBriefs::new(all.len() as i64, all));
    let (goal, next) = (state.goal(), frontier::decide(state, None, now));
    GoalChannel {
        objective: goal.objective.as_deref().map(clipped),
        todo: next.todo.map(|todo| todo.id),
        wait_until: next.wait_until,
        ..GoalChannel::new(&goal.id, next.decision, next.effective_action, next.reason, running, ready, waiting)
    }
}

fn gates(state: &State) -> Vec<OperatorGate> {
    let mut blocks: HashMap<&str, i64> = HashMap::new();
    for todo in state.todos.values() {
        let scopes = todo.requires.iter().flatten();
        let mut ruling: Vec<&str> = scopes.filter_map(|scope| Some(&*gate::ruling(state, todo, scope)?.id)).collect();
        ruling.sort_unstable();
        ruling.dedup();
        ruling.into_iter().for_each(|gate| *blocks.entry(gate).or_default() += 1);
    }
    let is_here = state.goal().status != GoalStatus::Migrated;
    let open = state.gates.values().map(|asked| &asked.gate).filter(|gate| is_here && gate.status == GateStatus::Open);
    open.map(|gate| OperatorGate::new(&state.goal().id, gate.clone(), *blocks.get(&*gate.id).unwrap_or(&0))).collect()
}
