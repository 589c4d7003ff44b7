//! `vocable generate` writes all of its files or none.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};

use vocable_tests::Project;

const TARGETS: &str = "\
generate:
  - { language: python, path: api/phases.py }
  - { language: typescript, path: web/phases.ts }
";

fn with_values(values: &str, targets: &str) -> Project {
    let registry = format!("version: 1\nvocabularies:\n  phase:\n    values: {values}\n{targets}");
    Project::new(&[("semantics.yaml", &registry)])
}

fn read(project: &Project, path: &str) -> String {
    fs::read_to_string(project.root().join(path)).unwrap()
}

#[track_caller]
fn refuses(project: &Project, words: &[&str]) {
    let output = project.run(&["generate"]);
    assert_eq!(output.status, 2, "{}", output.stdout);
    assert!(words.iter().all(|word| output.stderr.contains(word)), "{}", output.stderr);
    assert!(!project.root().join("api/phases.py").exists(), "it wrote a file");
}

#[test]
fn check_says_what_is_stale_and_generate_mends_only_that() {
    let project = with_values("[draft, live]", TARGETS);
    assert_eq!(project.run(&["generate", "--check"]).status, 1);
    assert_eq!(
        project.findings()[1..],
        ["semantics.yaml:6 stale-binding", "semantics.yaml:7 stale-binding"],
        "after the empty scan"
    );
    assert_eq!(project.run(&["generate"]).status, 0);
    let fresh = read(&project, "web/phases.ts");
    project.write("web/phases.ts", fresh.replace("live", "lyve"));
    let states = |arguments: &[&str]| {
        let files = &project.run(&[arguments, &["--format", "json"]].concat()).json()["files"];
        format!("{} {}", files[0]["state"], files[1]["state"])
    };
    assert_eq!(states(&["generate", "--check"]), r#""current" "stale""#);

    let inode = || project.root().join("api/phases.py").metadata().unwrap().ino();
    let before = inode();
    assert_eq!(states(&["generate"]), r#""current" "written""#);
    assert_eq!((inode(), read(&project, "web/phases.ts")), (before, fresh));
    assert_eq!(fs::read_dir(project.root().join("web")).unwrap().count(), 1, "a draft was left");
}

#[test]
fn crlf_is_not_stale_in_the_output_or_the_registry() {
    let project = with_values("\n      draft: |\n        One.\n\n        Two.\n      live:", TARGETS);
    project.run(&["generate"]);
    for path in ["semantics.yaml", "api/phases.py", "web/phases.ts"] {
        project.write(path, format!("\u{feff}{}", read(&project, path).replace('\n', "\r\n")));
    }
    assert_eq!(project.run(&["generate", "--check"]).status, 0);
}

#[test]
fn values_without_an_identifier_are_errors_of_generation_alone() {
    for values in ["[in.use, in_use]", "[age, -age]", "[k, K]", "['>']", "[m³]", "[2fa]", "[_]"] {
        refuses(&with_values(values, TARGETS), &["semantics.yaml:4:", "set `name`"]);
        let glossary = "generate: [{ language: markdown, path: glossary.md }]";
        assert_eq!(with_values(values, glossary).run(&["generate"]).status, 0);
        assert_eq!(with_values(values, "").run(&["sites"]).status, 0);
    }
}

#[test]
fn only_takes_what_it_names_and_what_that_needs() {
    let rest = "  open: { subset: { of: phase, without: [live] } }\n  signs: { values: ['<'] }\n\
                generate: [{ language: python, path: out.py, only: [open] }]\n";
    let project = with_values("[draft, live]", rest);
    assert_eq!(project.run(&["generate"]).status, 0);
    let code = read(&project, "out.py");
    assert!(code.contains("class Open(") && code.contains("class Phase(") && !code.contains("Signs"), "{code}");
}

#[test]
fn a_file_that_it_did_not_write_is_kept() {
    let project = with_values("[draft]", TARGETS);
    project.write("web/phases.ts", "export const mine = 1;\n");
    refuses(&project, &["semantics.yaml:7:", "did not generate"]);
    assert_eq!(read(&project, "web/phases.ts"), "export const mine = 1;\n");
}

#[test]
fn nothing_is_written_outside_the_root() {
    let outside = Project::empty();
    for path in ["../phases.ts", &outside.root().join("phases.ts").to_string_lossy()] {
        refuses(&with_values("[draft]", &TARGETS.replace("web/phases.ts", path)), &["semantics.yaml:7:", "root"]);
    }
    let project = with_values("[draft]", TARGETS);
    symlink(outside.root(), project.root().join("web")).unwrap();
    refuses(&project, &["semantics.yaml:7:", "outside the root"]);

    let dangling = with_values("[draft]", &TARGETS.replace("web/", ""));
    symlink(outside.root().join("phases.ts"), dangling.root().join("phases.ts")).unwrap();
    refuses(&dangling, &["semantics.yaml:7:"]);
    assert_eq!(fs::read_dir(outside.root()).unwrap().count(), 0);
}

#[test]
fn a_path_that_cannot_be_a_file_stops_everything() {
    let project = with_values("[draft]", TARGETS);
    project.write("web", "a file where a folder should be");
    refuses(&project, &["semantics.yaml:7:", "web/phases.ts"]);
    refuses(&with_values("[draft]", &TARGETS.replace("web/phases.ts", "api/Phases.py")), &["twice"]);
}
