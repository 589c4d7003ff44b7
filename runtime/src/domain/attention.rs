//! What in a goal waits on whom, and the command that would move it on.

use super::state::State;
use super::stored::Turn;
use super::survey::{Reader, clipped};
use super::{lease, monitor, quota, run, setback, todo, turn};
use crate::agent::{AttentionItem, AttentionStatus, EffectStatus, GateStatus, GoalStatus, Obstacle, Priority};
use crate::agent::{
    PollOutcome, QuotaState, RepairHint, ResultKind, ScopeKind, Todo, TodoRole, attention_to_severity,
    attention_to_waiting_on,
};

/// After this many backoffs in a row, a person should look at the host.
const LONG_OUTAGE: i64 = 5;

/// A command line about one goal.
pub(crate) fn command(verb: &str, goal: &str, rest: &str) -> String {
    let goal = shlex::try_quote(goal).unwrap_or("GOAL".into());
    format!("vocable-runtime {verb} {goal} {rest}").trim_end().to_owned()
}

pub(crate) fn item(goal: &str, status: AttentionStatus, detail: impl Into<String>, action: String) -> AttentionItem {
    let (severity, waiting_on) = (attention_to_severity(status), attention_to_waiting_on(status));
    AttentionItem::new(goal, status, severity, waiting_on, Priority::P0, detail, action)
}

pub(super) fn items(
    state: &State,
    now: i64,
    hints: &[RepairHint],
    backlog: &[&Todo],
    reader: Reader,
) -> Vec<AttentionItem> {
    let goal = &state.goal().id;
    if state.goal().status == GoalStatus::Migrated {
        return Vec::new();
    }
    let effects = state.turns.values().flat_map(|turn| turn.effects.iter().map(move |effect| (turn, effect)));
    let effects = effects.filter(|(_, effect)| effect.status == EffectStatus::Unknown).map(|(turn, effect)| {
        let detail = format!("`{}` cannot say whether its effect for t{} happened", effect.provider, turn.todo);
        let action = command("turn resolve", goal, &format!("{} RESOLUTION", effect.key));
        item(goal, AttentionStatus::EffectUnknown, detail, action)
    });
    let repairs = hints.iter().map(|hint| match hint.allowed {
        true => item(goal, AttentionStatus::RepairReady, &hint.detail, command("repair run", goal, "")),
        false => {
            let action = command("repair run", goal, &format!("'{}' --force", hint.id));
            item(goal, AttentionStatus::RepairStuck, &hint.detail, action)
        }
    });
    let gates = state.gates.values().map(|asked| &asked.gate).filter(|gate| gate.status == GateStatus::Open);
    let gates = gates.map(|gate| {
        let answer = if gate.scope.kind == ScopeKind::Direction { " --answer TEXT" } else { "" };
        let action = command("gate approve", goal, &format!("{}{answer}  # or refuse", gate.id));
        let detail = format!("{}, for {}: {}", gate.id, gate.coverage(), gate.question);
        let open = item(goal, AttentionStatus::GateOpen, detail, action);
        AttentionItem { priority: gate.priority, ..open.with_since(gate.opened_at) }
    });
    let turns = state.turns.iter().filter(|(key, _)| !turn::is_lapsed(state, key, now));
    let turns = turns.filter_map(|(_, turn)| stale(goal, turn, now));
    let todos = state.todos.values().filter_map(|todo| of_todo(state, &reader.sees(todo, now), now));
    effects
        .chain(repairs)
        .chain(gates)
        .chain(turns)
        .chain(todos)
        .chain(outage(state).or_else(|| broken(state)))
        .chain(rests(state, now))
        .chain(of_goal(state, now, backlog))
        .collect()
}

fn stale(goal: &str, turn: &Turn, now: i64) -> Option<AttentionItem> {
    let (start, timeout) = turn.clock.filter(|(start, timeout)| now - start > timeout / 2)?;
    let span = |ms: i64| if ms < 120_000 { format!("{}s", ms / 1000) } else { format!("{}m", ms / 60_000) };
    let detail = format!(
        "t{}: `{}` has worked on it for {}, and its timeout is {}",
        turn.todo,
        turn.agent,
        span(now - start),
        span(timeout)
    );
    let action = command("turn cancel", goal, &format!("t{}  # if it is stuck", turn.todo));
    Some(item(goal, AttentionStatus::TurnStale, detail, action).with_since(start))
}

fn outage(state: &State) -> Option<AttentionItem> {
    let (goal, count) = (state.goal(), state.setbacks.outage);
    let last = state.setbacks.tried.iter().rfind(|todo| state.todos.contains_key(todo))?;
    let detail =
        format!("the host has failed {count} times in a row, last on t{last}, and is tried less and less often");
    let item =
        item(&goal.id, AttentionStatus::HostFailing, detail, command("todo show", &goal.id, &format!("t{last}")));
    (count >= LONG_OUTAGE && goal.status == GoalStatus::Active).then_some(item)
}

/// A broken host has ended its loop, so nothing more happens until a person acts.
fn broken(state: &State) -> Option<AttentionItem> {
    let (goal, (_, last)) = (state.goal(), state.runs.last_key_value()?);
    let is_live = todo::find(state, &last.todo).is_ok() && !state.turns.values().any(|turn| turn.agent == last.agent);
    let cause = last.cause.filter(|_| last.result_kind == ResultKind::HostBroken && is_live)?;
    let detail = format!("the host of `{}` is broken: {cause}", last.agent);
    Some(item(&goal.id, AttentionStatus::HostFailing, detail, command("todo show", &goal.id, &last.todo)))
}

fn rests(state: &State, now: i64) -> impl Iterator<Item = AttentionItem> {
    let goal = state.goal();
    state.rests.keys().filter(|_| goal.status == GoalStatus::Active).filter_map(move |agent| {
        let (detail, end) = (format!("`{agent}` rests, as its host asked"), setback::resting(state, agent, now)?);
        let action = command("quota reset", &goal.id, " # to try it now");
        Some(item(&goal.id, AttentionStatus::AgentResting, detail, action).with_until(end))
    })
}

fn about(todo: &Todo, item: AttentionItem) -> AttentionItem {
    AttentionItem { priority: todo.priority, ..item.with_since(todo.created_at) }
}

pub(super) fn is_free(state: &State, todo: &Todo, now: i64) -> bool {
    matches!(lease::bar(state, todo.number(), now), None | Some(lease::Bar::Claimed(_)))
}

/// A todo that waits on a gate, a repair or another todo is left to the item for that.
fn of_todo(state: &State, todo: &Todo, now: i64) -> Option<AttentionItem> {
    let is_broken = monitor::last_poll(state, todo).is_some_and(|(_, outcome)| outcome == PollOutcome::Broken);
    let (status, verb, rest) = match todo.obstacle {
        Some(Obstacle::Monitor) if is_broken => (AttentionStatus::MonitorBroken, "todo update", "--monitor COMMAND"),
        Some(Obstacle::Monitor) => (AttentionStatus::AwaitingMonitor, "todo show", ""),
        Some(Obstacle::Hold) => (AttentionStatus::TodoBlocked, "todo update", "--clear hold"),
        Some(Obstacle::Refusal) => (AttentionStatus::TodoBlocked, "todo drop", " # or open a new gate"),
        Some(Obstacle::Evidence) => (AttentionStatus::AwaitingEvidence, "todo update", "--clear evidence"),
        Some(Obstacle::Time) => (AttentionStatus::AwaitingTime, "todo show", ""),
        None if todo.role == TodoRole::User => (AttentionStatus::UserTodo, "todo complete", ""),
        None if todo.failures.is_some() && is_free(state, todo, now) => (AttentionStatus::TodoFailing, "todo show", ""),
        None | Some(Obstacle::MissingGate | Obstacle::DroppedTodo | Obstacle::Gate | Obstacle::Capability) => {
            return None;
        }
        Some(Obstacle::Todo) => return None,
    };
    let (goal, mut facts) = (&state.goal().id, vec![format!("{}: {}", todo.id, clipped(&todo.text))]);
    facts.extend(todo::conditions(state, todo, now));
    facts.extend(todo.failures.filter(|_| todo.obstacle.is_none()).map(|count| format!("failures in a row: {count}")));
    let hint = state.pasts.get(&todo.number()).and_then(|past| past.hints.first());
    facts.extend(hint.map(|hint| format!("last cause: {}", hint.cause)));
    facts.extend((status == AttentionStatus::MonitorBroken).then(|| "its command cannot run, or hangs".to_owned()));
    let has_result = turn::on(state, todo.number()).is_some_and(|turn| turn.kept_at.is_some() && !turn.is_cancelled);
    facts.extend(has_result.then(|| "its result is kept, unless you cancel its turn".to_owned()));
    let item = item(goal, status, facts.join("; "), command(verb, goal, &format!("{} {rest}", todo.id)));
    Some(AttentionItem { until: todo.not_before.filter(|_| !todo.is_due(now)), ..about(todo, item) })
}

fn of_goal(state: &State, now: i64, backlog: &[&Todo]) -> Option<AttentionItem> {
    let goal = &state.goal().id;
    let plain = |status, detail, verb, rest| Some(item(goal, status, detail, command(verb, goal, rest)));
    match state.goal().status {
        GoalStatus::Active if state.todos.is_empty() => {
            return plain(AttentionStatus::GoalUnplanned, "the goal has no todo", "todo add", "TEXT");
        }
        GoalStatus::Active => {}
        GoalStatus::Paused => return plain(AttentionStatus::GoalPaused, "the goal is paused", "goal resume", ""),
        GoalStatus::Done | GoalStatus::Migrated => return None,
    }
    if let Some(most) = state.goal().max_cost_usd.filter(|_| run::has_reached_ceiling(state)) {
        let detail =
            format!("its hosts have cost ${:.2}, and its ceiling is ${most:.2}", run::cost(state).unwrap_or(0.0));
        return Some(item(goal, AttentionStatus::CostReached, detail, command("goal update", goal, "--max-cost USD")));
    }
    let next = backlog.first()?;
    let item = match (quota::standing(state, now), quota::next_slot(state, now)) {
        (QuotaState::Spent, None) => {
            plain(AttentionStatus::QuotaClosed, "the goal has no slots", "goal update", "--slots N")
        }
        (QuotaState::Spent, Some(time)) => {
            plain(AttentionStatus::AwaitingQuota, "every slot is spent", "quota show", "").map(|it| it.with_until(time))
        }
        (QuotaState::AllowanceSpent, _) => {
            let (used, most) = setback::allowance(state, now);
            let detail = format!("failed turns have used {used} of the {most} that the goal allows");
            Some(item(goal, AttentionStatus::AllowanceSpent, detail, command("quota reset", goal, "")))
        }
        _ => {
            let detail = format!("{} ready, and {} is first", backlog.len(), next.id);
            Some(item(goal, AttentionStatus::Backlog, detail, command("loop", goal, "--agent NAME -- HOST")))
        }
    };
    item.map(|item| about(next, item))
}
