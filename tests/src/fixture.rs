//! Reads the Markdown files in `fixtures/`, whose README gives the format.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{Project, items, repository, text};

/// By path and line, in order of column.
type Marks = BTreeMap<(String, u64), Vec<String>>;

#[derive(Default)]
struct Case {
    name: String,
    files: Vec<(String, String)>,
    marks: Marks,
}

/// The files of each project in a document.
pub(crate) fn projects(name: &str) -> Vec<Vec<(String, String)>> {
    cases(name).into_iter().map(|case| case.files).collect()
}

fn cases(name: &str) -> Vec<Case> {
    let path = repository().join("tests/fixtures").join(name);
    let document = std::fs::read_to_string(path).expect("the fixture can be read");
    let (mut cases, mut in_file) = (Vec::<Case>::new(), false);
    for line in document.lines() {
        if let Some(name) = line.strip_prefix("## ").filter(|_| !in_file) {
            cases.push(Case { name: name.to_owned(), ..Case::default() });
        }
        let Some(case) = cases.last_mut() else { continue };
        if let Some(info) = line.strip_prefix("```") {
            in_file = !in_file;
            case.files.extend(info.split_once(' ').map(|(_, path)| (path.to_owned(), String::new())));
        } else if let Some((path, content)) = case.files.last_mut().filter(|_| in_file) {
            let (code, marks) = line.rsplit_once("#=> ").or(line.rsplit_once("//=> ")).unwrap_or((line, ""));
            *content += &format!("{}\n", code.trim_end());
            if !marks.is_empty() {
                let place = (path.clone(), content.lines().count() as u64);
                case.marks.insert(place, marks.split("; ").map(str::to_owned).collect());
            }
        }
    }
    cases
}

pub(crate) fn finding(finding: &Value) -> String {
    let severity = Some(text(&finding["severity"])).filter(|severity| *severity != "error");
    let words = [severity, finding["rule"].as_str(), finding["value"].as_str()];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn site(site: &Value) -> String {
    let mut words: Vec<String> = items(&site["values"]).iter().map(|value| text(value).to_owned()).collect();
    words.extend(items(&site["forwards"]).iter().map(|name| format!("+{}", text(name))));
    words.extend(items(&site["unknown"]).iter().map(|stop| format!("?{}", text(&stop["reason"]))));
    words.dedup();
    if words.is_empty() { "-".to_owned() } else { words.join(" ") }
}

fn marks<'v>(entries: impl Iterator<Item = &'v Value>, show: fn(&Value) -> String) -> Marks {
    let mut marks = Marks::new();
    for entry in entries {
        let place = (text(&entry["path"]).to_owned(), entry["line"].as_u64().expect("it has a line"));
        marks.entry(place).or_default().push(show(entry));
    }
    marks
}

/// Checks that a document's marks are exactly its producer sites.
pub fn check_sites(name: &str) {
    check(name, "sites", |report| marks(items(&report["sites"]).iter().filter(|it| it["role"] == "producer"), site));
}

/// Checks that a document's marks are exactly its findings.
pub fn check_findings(name: &str) {
    check(name, "check", |report| marks(items(&report["findings"]).iter(), finding));
}

fn check(name: &str, command: &str, read: fn(&Value) -> Marks) {
    let cases = cases(name);
    assert!(!cases.is_empty(), "{name} has no cases");
    let mut failures = Vec::new();
    for case in cases {
        let files: Vec<(&str, &str)> = case.files.iter().map(|(path, code)| (path.as_str(), code.as_str())).collect();
        let project = Project::new(&files);
        project.run(&["generate"]);
        let report = project.run(&[command, "--format", "json"]).json();
        let found = read(&report);
        for place in found.keys().chain(case.marks.keys().filter(|place| !found.contains_key(place))) {
            let (expected, found) = (case.marks.get(place), found.get(place));
            if expected != found {
                failures
                    .push(format!("{}: {}:{}: expected {expected:?}, found {found:?}", case.name, place.0, place.1));
            }
        }
        if project.run(&[command, "--format", "json", "--parse-all"]).json() != report {
            failures.push(format!("{}: parsing everything gives another report", case.name));
        }
        files.iter().for_each(|(path, code)| project.write(path, format!("\u{feff}{}", code.replace('\n', "\r\n"))));
        if project.run(&[command, "--format", "json"]).json() != report {
            failures.push(format!("{}: CRLF and a byte-order mark give another report", case.name));
        }
    }
    assert!(failures.is_empty(), "in {name}:\n{}", failures.join("\n"));
}
