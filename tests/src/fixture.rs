//! Reads the Markdown files in `fixtures/`, whose README gives the format.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::{Output, Project, REGISTRY, items, repository, text, vocable};

/// The documents whose marks are findings. In the others they are producer sites.
const OF_FINDINGS: [&str; 10] = [
    "changes.md",
    "inferred.md",
    "rules.md",
    "frameworks.md",
    "places.md",
    "libraries.md",
    "queries.md",
    "orms.md",
    "documents.md",
    "components.md",
];

/// By path and line, in order of column.
type Marks = BTreeMap<(String, u64), Vec<String>>;

#[derive(Default)]
pub struct Case {
    document: String,
    pub name: String,
    files: Vec<(String, String)>,
    marks: Marks,
}

/// The files of each project in a document.
pub(crate) fn projects(name: &str) -> Vec<Vec<(String, String)>> {
    cases(name).into_iter().map(|case| case.files).collect()
}

/// The cases of every document.
pub fn all() -> Vec<Case> {
    let entries = std::fs::read_dir(repository().join("tests/fixtures")).expect("the fixtures can be listed");
    let mut names: Vec<String> = entries.flatten().map(|it| it.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    names.iter().filter(|name| *name != "README.md").flat_map(|name| cases(name)).collect()
}

fn cases(file: &str) -> Vec<Case> {
    let path = repository().join("tests/fixtures").join(file);
    let document = std::fs::read_to_string(path).expect("the fixture can be read");
    let (mut cases, mut in_file) = (Vec::<Case>::new(), false);
    for line in document.lines() {
        if let Some(name) = line.strip_prefix("## ").filter(|_| !in_file) {
            cases.push(Case { document: file.to_owned(), name: name.to_owned(), ..Case::default() });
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

/// Checks that a document's marks are exactly what is reported.
pub fn check(document: &str) {
    let cases = cases(document);
    assert!(!cases.is_empty(), "{document} has no cases");
    let failures: Vec<String> =
        cases.iter().flat_map(|case| case.check().into_iter().map(|it| format!("{}: {it}", case.name))).collect();
    assert!(failures.is_empty(), "in {document}:\n{}", failures.join("\n"));
}

impl Case {
    pub fn title(&self) -> String {
        format!("{}: {}", self.document, self.name)
    }

    /// A later file replaces an earlier one of its path.
    fn files(&self) -> Vec<(&str, &str)> {
        let registry = (self.document == "inferred.md").then_some(("semantics.yaml", "version: 1\ninfer: true\n"));
        registry.into_iter().chain(self.files.iter().map(|(path, code)| (path.as_str(), code.as_str()))).collect()
    }

    /// What is wrong with its reports.
    pub fn check(&self) -> Vec<String> {
        let files = self.files();
        let (project, mut failures) = (Project::new(&files), Vec::new());
        project.run(&["generate"]);
        let command = if OF_FINDINGS.contains(&self.document.as_str()) { "check" } else { "sites" };
        let report = project.run(&[command, "--format", "json"]).json();
        let found = match command {
            "check" => marks(items(&report["findings"]).iter(), finding),
            _ => marks(items(&report["sites"]).iter().filter(|it| it["role"] == "producer"), site),
        };
        for place in found.keys().chain(self.marks.keys().filter(|place| !found.contains_key(place))) {
            let (expected, found) = (self.marks.get(place), found.get(place));
            if expected != found {
                failures.push(format!("{}:{}: expected {expected:?}, found {found:?}", place.0, place.1));
            }
        }
        if project.run(&[command, "--format", "json", "--parse-all"]).json() != report {
            failures.push("parsing everything gives another report".to_owned());
        }
        files.iter().for_each(|(path, code)| project.write(path, format!("\u{feff}{}", code.replace('\n', "\r\n"))));
        if project.run(&[command, "--format", "json"]).json() != report {
            failures.push("CRLF and a byte-order mark give another report".to_owned());
        }
        failures
    }

    /// Makes `folder` hold its project, and nothing else.
    pub fn save(&self, folder: &Path) {
        let _ = std::fs::remove_dir_all(folder);
        for (path, code) in [("semantics.yaml", REGISTRY)].into_iter().chain(self.files()) {
            crate::write(&folder.join(path), code);
        }
        // Otherwise this repository's own ignore file would hide it.
        Output::of(std::process::Command::new("git").arg("init").current_dir(folder));
        Output::of(vocable(folder).arg("generate"));
    }
}
