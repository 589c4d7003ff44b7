//! A goal as Markdown. It follows from the state alone, so it is stale exactly when its text differs.

use super::state::State;
use crate::agent::{GateStatus, TodoRole, TodoStatus};

/// The first line, which says whose view a file is.
pub(crate) fn notice(state: &State) -> String {
    format!("<!-- Vocable writes this view of goal {}. Edits are lost. -->", state.charter().origin)
}

/// One line, in which nothing is markup.
fn plain(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|it| !it.is_empty()).collect();
    let escaped = |it: char| if "\\`*_[]<>&~$!#|".contains(it) { format!("\\{it}") } else { it.to_string() };
    words.join(" ").chars().map(escaped).collect()
}

pub(crate) fn render(state: &State) -> String {
    let goal = state.goal();
    let mut page = format!("{}\n\n# {}\n\n", notice(state), plain(&goal.id));
    page.extend(goal.objective.iter().map(|objective| format!("Objective: {}\n\n", plain(objective))));
    page += &format!("The goal is {}. Todos done: {}.\n", goal.status, state.counters.done);
    let mut section = |title: &str, lines: String| {
        page.extend((!lines.is_empty()).then(|| format!("\n## {title}\n\n{lines}")));
    };
    let gates = state.gates.values().map(|asked| &asked.gate).filter(|gate| gate.status == GateStatus::Open);
    section(
        "Gates",
        gates.map(|gate| format!("- {} ({}): {}\n", gate.id, gate.priority, plain(&gate.question))).collect(),
    );
    for (status, title) in
        [(TodoStatus::Open, "Open"), (TodoStatus::Blocked, "Blocked"), (TodoStatus::Deferred, "Deferred")]
    {
        let mut todos: Vec<_> = state.todos.values().filter(|todo| todo.status == status).collect();
        todos.sort_by_key(|todo| todo.priority);
        let lines = todos.into_iter().map(|todo| {
            let role = if todo.role == TodoRole::User { ", yours" } else { "" };
            let obstacle = todo.obstacle.map(|it| format!(", `{it}`")).unwrap_or_default();
            format!("- [ ] {} ({}{role}{obstacle}): {}\n", todo.id, todo.priority, plain(&todo.text))
        });
        section(title, lines.collect());
    }
    page
}
