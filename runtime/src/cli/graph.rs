//! The task graph as a Mermaid flowchart.

use std::collections::{HashMap, HashSet};

use crate::agent::{StatusReport, TaskNode};

const LABEL_CHARACTERS: usize = 80;

/// Anything but plain words is written as an entity, so that no text can end its label or be taken for markup.
fn label(text: &str) -> String {
    let spell = |it: char| match it {
        _ if it.is_whitespace() || it.is_control() => " ".to_owned(),
        _ if it.is_ascii_punctuation() && !",.?!-/'()".contains(it) => format!("#{};", u32::from(it)),
        _ => it.to_string(),
    };
    text.chars().take(LABEL_CHARACTERS).map(spell).collect()
}

pub fn mermaid(report: &StatusReport) -> Vec<String> {
    let mut lines = vec!["flowchart LR".to_owned()];
    let mut nodes: HashMap<&str, Vec<&TaskNode>> = HashMap::new();
    report.task_graph.items.iter().for_each(|node| nodes.entry(&node.goal_id).or_default().push(node));
    for (own, goal) in report.goal_channel_projection.items.iter().enumerate() {
        let mut labels: Vec<(&str, &str, String)> = Vec::new();
        for (class, todos) in [("running", &goal.running), ("ready", &goal.ready), ("waiting", &goal.waiting)] {
            labels.extend(todos.items.iter().map(|todo| (&*todo.id, class, label(&todo.text))));
        }
        let gates = report.operator_gate.items.iter().filter(|it| it.goal_id == goal.goal_id);
        labels.extend(gates.map(|it| (&*it.gate.id, "gate", label(&it.gate.question))));
        let nodes = nodes.remove(&*goal.goal_id).unwrap_or_default();
        let mut closed: Vec<&str> = nodes.iter().flat_map(|node| &node.waits_on).map(String::as_str).collect();
        closed.sort_unstable();
        closed.dedup();
        let known: HashSet<&str> = labels.iter().map(|(id, ..)| *id).collect();
        let end = |id: &str| if id.starts_with('g') { "refused" } else { "dropped" }.to_owned();
        labels.extend(closed.into_iter().filter(|id| !known.contains(id)).map(|id| (id, "closed", end(id))));
        if labels.is_empty() {
            continue;
        }
        lines.push(format!("  subgraph goal{own}[\"goal {}\"]", label(&goal.goal_id)));
        lines.extend(labels.iter().map(|(id, class, text)| format!("    {id}_{own}[\"{id} {text}\"]:::{class}")));
        for node in nodes {
            lines.extend(node.waits_on.iter().map(|id| format!("    {id}_{own} --> {}_{own}", node.todo)));
        }
        lines.push("  end".to_owned());
    }
    let styles = [
        ("running", "stroke-width:3px"),
        ("waiting", "stroke-dasharray:4"),
        ("gate", "stroke:#c60,stroke-width:3px"),
        ("closed", "stroke:#c00"),
    ];
    lines.extend(styles.map(|(class, style)| format!("  classDef {class} {style}")));
    lines
}
