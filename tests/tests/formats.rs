//! The reports that other programs read.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use vocable_tests::{Output, Project, REGISTRY, items, text, vocable};

const FORMATS: [&str; 6] = ["text", "concise", "json", "github", "gitlab", "sarif"];

/// One error, whose value comes from another file, in a folder of a repository.
fn shop() -> Project {
    let project = Project::empty();
    project.write("the shop/semantics.yaml", format!("{REGISTRY}rules: {{ dead-value: off }}\n"));
    project.write("the shop/a,b.py", "from words import pick\n\nété.phase = pick()\n");
    project.write("the shop/words.py", "def pick():\n    return 'lvie 100%'\n");
    project.commit();
    project
}

fn report(project: &Project, format: &str) -> Output {
    project.run(&["--root", "the shop", "--format", format])
}

#[test]
fn concise_is_a_line_a_finding() {
    let output = report(&shop(), "concise");
    let lines: Vec<&str> = output.stdout.lines().collect();
    assert_eq!(lines[0], "a,b.py:3:13: error[unregistered-value] `phase` has no value \"lvie 100%\"");
    assert!(lines[1].starts_with("Scanned 2 files") && output.status == 1);
}

#[test]
fn github_annotates_the_path_from_the_top_of_the_repository() {
    let output = report(&shop(), "github");
    let (properties, message) = output.stdout.lines().next().unwrap().split_once(")::").unwrap();
    assert_eq!(
        properties,
        "::error file=the shop/a%2Cb.py,line=3,endLine=3,col=13,endColumn=18,title=vocable (unregistered-value"
    );
    let lines: Vec<&str> = message.split("%0A").collect();
    assert_eq!(lines[0], "the shop/a,b.py:3:13: `phase` has no value \"lvie 100%25\"");
    assert_eq!(lines[1], "the shop/words.py:2:12: comes from here");
    assert!(lines.last().unwrap().starts_with("help: ") && output.status == 1);
}

#[test]
fn github_annotates_an_invalid_registry_a_warning_and_an_approval() {
    let project = shop();
    project.edit("the shop/semantics.yaml", "dead-value", "unregistered-value: warning, dead-value");
    let output = project.run(&["--root", "the shop", "--format", "github", "--base", "main", "--approve"]);
    let kinds: Vec<&str> = output.stdout.lines().filter_map(|it| it.strip_prefix("::")?.split(' ').next()).collect();
    assert_eq!((kinds, output.status), (vec!["warning", "notice"], 0));
    project.edit("the shop/semantics.yaml", "slots", "slost");
    let output = report(&project, "github");
    assert!(output.stdout.starts_with("::error file=the shop/semantics.yaml,line=5,") && output.status == 2);
}

#[test]
fn gitlab_has_the_fields_that_it_requires_with_the_path_from_the_top_of_the_repository() {
    let output = report(&shop(), "gitlab");
    let issues = output.json();
    let [issue] = items(&issues) else { panic!("{issues}") };
    assert!(text(&issue["description"]).starts_with("`phase` has no value \"lvie 100%\". Help: "), "{issue}");
    assert_eq!([&issue["check_name"], &issue["severity"]], ["unregistered-value", "major"]);
    assert_eq!(issue["location"], json!({ "path": "the shop/a,b.py", "lines": { "begin": 3 } }));
    assert_eq!((text(&issue["fingerprint"]).len(), output.status), (64, 1));
}

#[test]
fn gitlab_ranks_a_warning_and_an_approval_and_lists_nothing_when_all_is_well() {
    let project = shop();
    project.edit("the shop/semantics.yaml", "dead-value", "unregistered-value: warning, dead-value");
    let issues = project.run(&["--root", "the shop", "--format", "gitlab", "--base", "main", "--approve"]).json();
    assert_eq!(Vec::from_iter(items(&issues).iter().map(|it| text(&it["severity"]))), ["minor", "info"]);
    project.edit("the shop/words.py", "lvie 100%", "live");
    assert_eq!(report(&project, "gitlab").json(), json!([]));
}

#[test]
fn gitlabs_fingerprints_differ_and_stay_when_lines_move() {
    let project = shop();
    let (alike, other) = ("a.phase = 'lvie'; a.phase = 'lvie'\n", "def f(a):\n    a.phase = 'lvie'\n");
    let fingerprints = |code: String| -> BTreeSet<String> {
        ["the shop/b.py", "the shop/c.py"].iter().for_each(|path| project.write(path, &code));
        items(&report(&project, "gitlab").json()).iter().map(|it| text(&it["fingerprint"]).to_owned()).collect()
    };
    let before = fingerprints(format!("{alike}{other}"));
    assert_eq!(before.len(), 7);
    assert_eq!(fingerprints(format!("\n\n{other}if True:\n    {alike}")), before);
    let more = fingerprints(format!("a.phase = 'dnoe'\n{alike}{other}"));
    assert!(more.len() == 9 && more.is_superset(&before));
}

#[test]
fn sarif_has_the_trace_as_a_code_flow() {
    let log = report(&shop(), "sarif").json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!((&log["version"], &run["columnKind"]), (&json!("2.1.0"), &json!("unicodeCodePoints")));
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!(
        [&rule["id"], &result["ruleId"], &result["level"]],
        ["unregistered-value", "unregistered-value", "error"]
    );
    let place = json!({
        "artifactLocation": { "uri": "the%20shop/a%2Cb.py", "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": 3, "startColumn": 13, "endColumn": 19 },
    });
    assert_eq!(result["locations"][0]["physicalLocation"], place);
    let steps = items(&result["codeFlows"][0]["threadFlows"][0]["locations"]);
    assert_eq!(steps[0]["location"]["physicalLocation"]["artifactLocation"]["uri"], "the%20shop/words.py");
    assert_eq!(steps.last().unwrap()["location"]["physicalLocation"], place);
}

#[test]
fn a_clean_sarif_log_has_an_empty_list_of_results() {
    let project = Project::new(&[("a.py", "a.phase = 'draft'\nb.phase = 'live'\nc.phase = 'done'\n")]);
    let output = project.run(&["--format", "sarif"]);
    assert_eq!((output.status, &output.json()["runs"][0]["results"]), (0, &json!([])));
}

#[test]
fn other_commands_refuse_the_formats_of_check() {
    let output = Project::new(&[]).run(&["sites", "--format", "sarif"]);
    assert!(output.status == 2 && output.stderr.contains("`--format json`"), "{}", output.stderr);
}

#[test]
fn no_value_path_or_line_of_code_is_obeyed() {
    let hostile = "\u{1b}]0;x\u{7}\u{9b}2J\u{202e}##[error]x##vso[task.complete][x](y){0}";
    let (value, path) =
        (json!(format!("\r\n::error::x{hostile}")), format!("::stop-commands::x\n::error::{hostile}.py"));
    let project = Project::new(&[("a.py", "")]);
    project.commit();
    project.write(
        &path,
        format!("a.phase = {value}  # {hostile}\nKIND = ['x', {value}]\nb.phase = \"\"\"\n::error::x\"\"\"\n"),
    );
    project.edit(
        "semantics.yaml",
        "vocabularies:",
        &format!("scan: {{ exclude: [{}] }}\nvocabularies:", json!("\n::error::x")),
    );
    let checks = FORMATS.map(|format| vec!["--base", "main", "--format", format]);
    let others = [vec!["sites"], vec!["diff", "--base", "main"], vec!["explain", "phase"], vec!["inventory", "--all"]];
    for arguments in checks.iter().chain(&others).chain([&vec!["--base", text(&value)]]) {
        // With colours forced, the output stream strips nothing.
        let output = Output::of(vocable(project.root()).args(arguments).env("CLICOLOR_FORCE", "1"));
        let all = output.stdout + &output.stderr;
        let is_colour = |it: &str| {
            it.strip_prefix('[')
                .is_some_and(|it| it.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m'))
        };
        assert!(all.split('\u{1b}').skip(1).all(is_colour), "{arguments:?}: {all:?}");
        assert!(!all.contains(['\r', '\u{7}', '\u{9b}', '\u{202e}']), "{arguments:?}: {all:?}");
        assert!(!all.contains("##[") && !all.contains("##vso["), "{arguments:?}: {all:?}");
        let commands = all.lines().filter(|line| line.trim_start().starts_with("::"));
        let is_ours = |line: &str| arguments.contains(&"github") && line.starts_with("::error file=");
        assert!(commands.into_iter().all(is_ours), "{arguments:?}: {all}");
    }
    let findings = project.run(&["--format", "json"]).json();
    assert_eq!((&findings["findings"][0]["path"], &findings["findings"][0]["value"]), (&Value::from(path), &value));
    let message = &project.run(&["--format", "sarif"]).json()["runs"][0]["results"][0]["message"]["text"];
    assert!(text(message).contains("[x]\\(y){{0}}"), "{message}");
}
