//! A goal as Markdown. It follows from the state alone, so it is stale exactly when its text differs.

use super::state::State;
use crate::agent::{GateStatus, Obstacle, Todo, TodoRole, TodoStatus, obstacle_to_status};

/// How many todos a section lists. The view is written after every turn, so its cost must not grow with the goal.
const SHOWN: usize = 100;

/// The first line, which says whose view a file is.
pub(crate) fn notice(state: &State) -> String {
    format!("<!-- Vocable writes this view of goal {}. Edits are lost. -->", state.charter().origin)
}

/// One line, in which nothing is markup.
fn plain(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|it| !it.is_empty()) {
        line.extend((!line.is_empty()).then_some(' '));
        for it in word.chars() {
            line.extend(
                matches!(it, '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '$' | '!' | '#' | '|')
                    .then_some('\\'),
            );
            line.push(it);
        }
    }
    line
}

/// The view is a file in the project, which others will read.
fn line(todo: &Todo) -> String {
    let role = if todo.role == TodoRole::User { ", yours" } else { "" };
    let obstacle = todo.obstacle.map(|it| format!(", `{it}`")).unwrap_or_default();
    format!("- [ ] {} ({}{role}{obstacle}): {}\n", todo.id, todo.priority, plain(&todo.discreet_text()))
}

fn todos(state: &State, status: TodoStatus) -> String {
    let obstacles = [None].into_iter().chain(Obstacle::ALL.map(Some));
    let obstacles = obstacles.filter(|it| it.map_or(TodoStatus::Open, obstacle_to_status) == status);
    let queues = obstacles.clone().flat_map(|it| TodoRole::ALL.map(|role| state.queue(it, role).take(SHOWN)));
    let mut first: Vec<&Todo> = queues.flatten().collect();
    first.sort_by_cached_key(|todo| (todo.priority, todo.number()));
    let rest = obstacles.map(|it| state.count(it)).sum::<usize>().saturating_sub(SHOWN);
    let more = (rest > 0).then(|| format!("\nAnd {rest} more, which `vocable-runtime todo list` shows.\n"));
    first.into_iter().take(SHOWN).map(line).chain(more).collect()
}

pub(crate) fn render(state: &State) -> String {
    let goal = state.goal();
    let mut page = format!("{}\n\n# {}\n\n", notice(state), plain(&goal.id));
    page.extend(goal.objective.iter().map(|objective| format!("Objective: {}\n\n", plain(objective))));
    page += &format!("The goal is {}. Todos done: {}.\n", goal.status, state.counters.done);
    let gates = state.gates.values().map(|asked| &asked.gate).filter(|gate| gate.status == GateStatus::Open);
    let gates = gates
        .map(|it| format!("- {} ({}), for {}: {}\n", it.id, it.priority, plain(&it.coverage()), plain(&it.question)));
    let sections = [
        ("Gates", gates.collect()),
        ("Open", todos(state, TodoStatus::Open)),
        ("Blocked", todos(state, TodoStatus::Blocked)),
        ("Deferred", todos(state, TodoStatus::Deferred)),
    ];
    page.extend(sections.iter().filter(|it| !it.1.is_empty()).map(|(title, lines)| format!("\n## {title}\n\n{lines}")));
    page
}
