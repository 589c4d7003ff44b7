//! The baseline accepts today's findings, and no more.

use std::fs::read_to_string;

use vocable_tests::Project;

const FILE: &str = "semantics.baseline.json";
const SOUND: &str = "POSTS = [{'phase': it} for it in ('draft', 'live', 'done')]\n";
const WRONG: &str = "def publish(post):\n    post.phase = 'lve'\n";
const ACCEPTED: &str = r#"{
  "schema_version": 1,
  "findings": [
    {"rule":"unregistered-value","vocabulary":"phase","value":"lve","path":"b.py","symbol":"publish","count":1}
  ]
}
"#;

fn indebted() -> Project {
    Project::new(&[("a.py", SOUND), ("b.py", WRONG), (FILE, ACCEPTED)])
}

fn stored(project: &Project) -> String {
    read_to_string(project.root().join(FILE)).unwrap()
}

#[test]
fn an_entry_survives_moved_lines() {
    let project = indebted();
    project.write("b.py", format!("import os\n\n{WRONG}"));
    let output = project.run(&["--format", "json"]);
    assert_eq!((output.status, output.json()["coverage"]["baselined"].as_u64()), (0, Some(1)));
    assert_eq!(project.run(&["--no-baseline"]).status, 1);
}

#[test]
fn an_entry_accepts_no_more_than_its_count() {
    let project = indebted();
    project.write("b.py", format!("{WRONG}    post.next.phase = 'lve'\n"));
    assert_eq!(project.run(&[]).status, 1);
}

#[test]
fn an_entry_that_matches_nothing_is_stale_until_it_is_dropped() {
    let project = indebted();
    project.write("b.py", WRONG.replace("lve", "live"));
    let findings = project.findings();
    assert!(findings.len() == 1 && findings[0].starts_with(&format!("{FILE}:4 stale-entry")), "{findings:?}");
    assert_eq!(project.run(&["--update-baseline"]).status, 0);
    assert!(!stored(&project).contains("lve"));
}

#[test]
fn it_grows_only_with_approval() {
    let project = Project::new(&[("a.py", SOUND), ("b.py", WRONG)]);
    assert_eq!(project.run(&["--update-baseline"]).status, 1);
    assert!(!project.root().join(FILE).exists());
    assert_eq!(project.run(&["--update-baseline", "--approve"]).status, 0);
    assert_eq!(stored(&project), ACCEPTED);
}

#[test]
fn it_may_be_saved_with_crlf_and_a_byte_order_mark() {
    let project = indebted();
    project.write(FILE, format!("\u{feff}{}", ACCEPTED.replace('\n', "\r\n")));
    assert_eq!(project.run(&[]).status, 0);
}

#[test]
fn a_damaged_one_is_refused_and_kept() {
    let damage = [
        ("\"count\":1", "\"count\":0", "line 4"),
        ("\"symbol\"", "\"symbl\"", "`symbl`"),
        ("  ]", "<<<<<<< HEAD", "line 5"),
        ("version\": 1", "version\": 2", "`schema_version` is 2"),
    ];
    for (old, new, cause) in damage {
        let (project, text) = (indebted(), ACCEPTED.replace(old, new));
        project.write(FILE, &text);
        let output = project.run(&["--update-baseline", "--approve"]);
        assert!(
            output.status == 2 && output.stderr.contains(FILE) && output.stderr.contains(cause),
            "{}",
            output.stderr
        );
        assert_eq!(stored(&project), text);
    }
}
