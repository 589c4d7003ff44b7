//! One goal's share of the parts of the status that look back at its turns, and ahead at its work.

use super::state::State;
use super::{attention, frontier, gate, monitor, turn};
use crate::agent::{BacklogCandidate, GateStatus, GoalRuns, GoalStatus, MonitorCandidate, Obstacle, Replan};
use crate::agent::{ReplanState, TaskNode, Todo, TodoRole};

pub(crate) struct Outlook {
    pub runs: Option<GoalRuns>,
    pub replans: Vec<Replan>,
    pub backlog: Vec<BacklogCandidate>,
    pub monitors: Vec<MonitorCandidate>,
    pub graph: Vec<TaskNode>,
    /// The agents whose turns hold a lease.
    pub agents: Vec<String>,
    /// Whether work is left that does more than wait for a time to come.
    pub is_expected_to_move: bool,
}

/// The agents' todos that nobody holds, in the order in which turns take them.
pub(super) fn backlog(state: &State, now: i64) -> Vec<&Todo> {
    let open = state.queue(None, TodoRole::Agent).chain(frontier::due(state, TodoRole::Agent, now));
    let mut free: Vec<&Todo> = open.filter(|todo| attention::is_free(state, todo, now)).collect();
    free.sort_by_cached_key(|todo| (todo.priority, todo.number()));
    free
}

pub(super) fn of(state: &State, now: i64, backlog: &[&Todo]) -> Outlook {
    let (goal, is_active) = (&state.goal().id, state.goal().status == GoalStatus::Active);
    let todos = || state.todos.values().filter(|_| state.goal().status != GoalStatus::Migrated);
    let candidate = |todo: &Todo| {
        BacklogCandidate::new(
            goal,
            &todo.id,
            todo.priority,
            todo.created_at,
            state.dependents(todo.number()).len() as i64,
        )
    };
    let watch = |(todo, due_at): (&Todo, i64)| MonitorCandidate {
        last_outcome: monitor::last_poll(state, todo).map(|(_, outcome)| outcome),
        ..MonitorCandidate::new(goal, &todo.id, todo.priority, due_at)
    };
    let live = state.turns.iter().filter(|(key, _)| !turn::is_lapsed(state, key, now));
    let can_move = |todo: &Todo| todo.is_due(now) && todo.obstacle != Some(Obstacle::Todo);
    Outlook {
        runs: state.runs.last_key_value().map(|(_, last)| GoalRuns {
            latest_validation: state.validation.clone(),
            ..GoalRuns::new(goal, last.disposition, state.runs.values().rev().cloned().collect())
        }),
        replans: todos().filter_map(|todo| replan(state, todo)).collect(),
        backlog: backlog.iter().copied().filter(|_| is_active).map(candidate).collect(),
        monitors: monitor::watched(state, now).map(watch).collect(),
        graph: todos().filter_map(|todo| node(state, todo)).collect(),
        agents: live.map(|(_, turn)| turn.agent.clone()).collect(),
        is_expected_to_move: is_active && todos().any(|todo| can_move(todo)),
    }
}

fn replan(state: &State, todo: &Todo) -> Option<Replan> {
    let is_its = |id: &&String| super::todo::find(state, id).is_ok_and(|it| it.replans.as_ref() == Some(&todo.id));
    let owed = todo.waits_on.iter().flatten().find(is_its).map(|by| (ReplanState::Owed, by));
    let made = || Some((ReplanState::Acknowledged, state.pasts.get(&todo.number())?.planned_by.as_ref()?));
    owed.or_else(made).map(|(standing, by)| Replan::new(&state.goal().id, &todo.id, standing, by))
}

fn node(state: &State, todo: &Todo) -> Option<TaskNode> {
    let ruling = todo.requires.iter().flatten().filter_map(|scope| gate::ruling(state, todo, scope));
    let mut gates: Vec<&String> = ruling.filter(|it| it.status != GateStatus::Approved).map(|it| &it.id).collect();
    gates.sort_unstable();
    gates.dedup();
    let waits_on: Vec<String> = todo.waits_on.iter().flatten().chain(gates).cloned().collect();
    (!waits_on.is_empty()).then(|| TaskNode::new(&state.goal().id, &todo.id, waits_on))
}
