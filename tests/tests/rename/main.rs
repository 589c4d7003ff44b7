//! `vocable rename`.

mod code;
mod frameworks;
mod registry;
mod safety;
mod stored;
mod vocabularies;

use serde_json::Value;
use vocable_tests::{Project, items, text};

const YAML: &str = "semantics.yaml";

/// `phase` has `draft`, `live` and `done`, and these further keys.
fn registry(more: &str) -> String {
    let lines: String = more.lines().map(|line| format!("    {line}\n")).collect();
    format!(
        "version: 1\nrules: {{ dead-value: off }}\nvocabularies:\n  phase:\n    values: [draft, live, done]\n    \
         slots: [{{ field: phase }}]\n{lines}"
    )
}

fn renamed(project: &Project, subject: &str, new: &str) -> Value {
    let output = project.run(&["rename", subject, new, "--format", "json"]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.json()
}

/// Each entry of a report's list, as `path:line`.
fn places(list: &Value) -> Vec<String> {
    items(list).iter().map(|it| format!("{}:{}", text(&it["path"]), it["line"])).collect()
}

/// Renames `live` to `on_air` and back. In a file, `‹old|new›` marks each place that must change, and nothing else may.
/// Gives the first report.
#[track_caller]
fn check(registry: &str, files: &[(&str, &str)]) -> Value {
    let side = |code: &str, side: usize| -> String {
        let parts = code.split(['‹', '›']).enumerate();
        parts.map(|(at, part)| if at % 2 == 0 { part } else { part.split('|').nth(side).unwrap() }).collect()
    };
    let project = Project::new(&[(YAML, registry)]);
    files.iter().for_each(|(path, code)| project.write(path, side(code, 0)));
    assert_eq!(project.run(&["generate"]).status, 0);
    project.commit();
    let report = renamed(&project, "phase.live", "on_air");
    files.iter().for_each(|(path, code)| assert_eq!(project.read(path), side(code, 1), "{path}"));
    renamed(&project, "phase.on_air", "live");
    assert_eq!(project.git(&["diff"]), "");
    report
}

/// The command is refused with these words, and no file changes.
#[track_caller]
fn is_refused(project: &Project, subject: &str, new: &str, words: &str) {
    project.commit();
    let output = project.run(&["rename", subject, new]);
    assert!(output.status == 2 && output.stderr.contains(words), "{}{}", output.stdout, output.stderr);
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}
