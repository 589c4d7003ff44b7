//! What the commands print, and how they exit.

use std::process::Stdio;

use serde_json::json;
use vocable_tests::{Output, Project, REGISTRY, vocable};

fn drifted() -> Project {
    Project::new(&[
        ("semantics.yaml", &REGISTRY.replace("draft, live, done", "live")),
        ("flow.py", "def outcome(ok):\n    if ok:\n        return \"live\"\n    return \"lve\"\n"),
        (
            "posts.py",
            "from flow import outcome\n\ndef publish(é, ok):\n    é.phase = outcome(ok)\n    return é.phase == \"live\"\n",
        ),
    ])
}

#[test]
fn a_finding_shows_how_the_value_got_there() {
    let output = drifted().run(&[]);
    let expected = r#"error[unregistered-value]: `phase` has no value "lve"
 --> posts.py:4:15
  |
4 |     é.phase = outcome(ok)
  |               ^^^^^^^^^^^ can be "lve"
  |
 ::: flow.py:4:12
  |
4 |     return "lve"
  |            ----- comes from here
  |
  = help: did you mean "live"?

Scanned 2 files (2 python).
Traced 1 of 1 vocabulary through 1 producer site: 1 resolved, 0 forwarded, 0 unknown.
Policy was not compared: that takes `--base REF`.
1 error.
"#;
    assert_eq!((output.status, output.stdout.as_str(), output.stderr.as_str()), (1, expected, ""));
}

#[test]
fn check_as_json() {
    let counts = json!({ "traced": true, "sites": 1, "resolved": 1, "forwarded": 0, "unknown": 0, "interpreters": 1, "undecided": 0, "untyped_writes": 0 });
    let expected = json!({
        "schema_version": 1,
        "ok": false, "base": null,
        "findings": [{
            "rule": "unregistered-value", "severity": "error", "vocabulary": "phase", "inferred": false, "value": "lve",
            "path": "posts.py", "line": 4, "column": 15, "symbol": "publish",
            "message": "`phase` has no value \"lve\"", "help": "did you mean \"live\"?", "fix": null,
            "trace": [{ "path": "flow.py", "line": 4, "column": 12, "note": "comes from here" }],
        }],
        "fixed": [],
        "diff": null,
        "coverage": {
            "files": { "python": 2 }, "vocabularies": { "phase": counts },
            "sites": 1, "resolved": 1, "forwarded": 0, "unknown": 0, "undecided": 0, "untyped_writes": 0, "suppressed": 0, "baselined": 0,
            "inferred": null,
        },
    });
    assert_eq!(drifted().run(&["check", "--format", "json"]).json(), expected);
}

#[test]
fn sites_exits_with_0_whatever_it_lists() {
    let project = drifted();
    let output = project.run(&["sites", "phase"]);
    let expected = r#"phase: 1 producer, 1 interpreter
  posts.py:4:15 publish writes "live", "lve"
  posts.py:5:12 publish names "live"
"#;
    assert_eq!((output.status, output.stdout.as_str()), (0, expected));

    let interpreter = json!({
        "vocabulary": "phase", "role": "interpreter", "path": "posts.py", "line": 5, "column": 12,
        "symbol": "publish", "values": ["live"], "forwards": [], "unknown": [],
    });
    let report = project.run(&["sites", "--format", "json"]).json();
    assert_eq!((&report["schema_version"], &report["sites"][1]), (&json!(1), &interpreter));

    let misspelt = project.run(&["sites", "phaze"]);
    assert!(misspelt.status == 2 && misspelt.stderr.contains("did you mean `phase`?"), "{}", misspelt.stderr);
}

#[test]
fn the_summary_says_what_was_not_proved() {
    let registry = "version: 1\nvocabularies:\n  phase: { values: [live], slots: [{ field: state, of: app.py::Post }] }\n  colour: { values: [red] }\n";
    let code = "class Post:\n    state = 'live'\n\ndef touch(thing):\n    thing.state = 'live'\n";
    let output = Project::new(&[("semantics.yaml", registry), ("app.py", code)]).run(&[]);
    assert_eq!(output.status, 0);
    assert!(
        output.stdout.contains("Untraced, so nothing is proved about what is written: colour."),
        "{}",
        output.stdout
    );
    assert!(
        output.stdout.contains("Undecided: 1 place where the type of a field's holder was lost"),
        "{}",
        output.stdout
    );
}

#[test]
fn the_registry_is_found_upward_or_given() {
    let project = Project::empty();
    project.write("semantics/registry.yaml", REGISTRY.replace("draft, live, done", "live"));
    project.write("deep/er/app.py", "ROW = {'phase': 'live'}\n");
    project.write("other/app.py", "ROW = {'phase': 'live' if flag else 'typo'}\n");
    let path = |output: Output| output.json()["findings"][0]["path"].clone();
    assert_eq!(path(Output::of(vocable(&project.root().join("deep/er")).args(["--format", "json"]))), "other/app.py");
    assert_eq!(path(project.run(&["--root", "other", "--format", "json"])), "app.py");

    let elsewhere = Project::empty();
    let registry = project.root().join("semantics/registry.yaml");
    assert_eq!(path(elsewhere.run(&["--registry", registry.to_str().unwrap(), "--format", "json"])), "other/app.py");
    for (arguments, cause) in [
        (&["sites"][..], "no `semantics.yaml`"),
        (&["--root", "gone"], "`gone`"),
        (&["--registry", "gone.yaml"], "gone.yaml"),
    ] {
        let output = elsewhere.run(arguments);
        assert!(output.status == 2 && output.stderr.contains(cause), "{}", output.stderr);
    }
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let project = drifted();
    let is_coloured = |variables: &[&str]| {
        let output = Output::of(vocable(project.root()).envs(variables.iter().map(|name| (name, "1"))));
        output.stdout.contains('\u{1b}')
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured), [false, true, false]);
}

#[test]
fn a_value_cannot_command_the_terminal() {
    let project = Project::new(&[("app.py", "ROW = {'phase': '\u{1b}]0;title\u{7}'}\n")]);
    for command in ["check", "sites"] {
        let output = Output::of(vocable(project.root()).arg(command).env("CLICOLOR_FORCE", "1"));
        assert!(output.stdout.contains("title") && !output.stdout.contains("\u{1b}]"), "{:?}", output.stdout);
    }
}

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    let (project, (reader, writer)) = (drifted(), std::io::pipe().unwrap());
    drop(reader);
    let output = Output::of(vocable(project.root()).stdout(Stdio::from(writer)));
    assert_eq!((output.status, output.stderr.as_str()), (1, ""));
}

#[test]
fn the_report_does_not_depend_on_the_number_of_threads() {
    let project = drifted();
    for number in 0..40 {
        let code = format!("from flow import outcome\nROW = {{'phase': outcome({number}) + '_{number}'}}\n");
        project.write(&format!("more/m{number}.py"), code);
    }
    let report = |threads| Output::of(vocable(project.root()).env("RAYON_NUM_THREADS", threads)).stdout;
    assert!(report("1").ends_with("81 errors.\n"));
    assert_eq!(report("1"), report("7"));
}

#[test]
fn bash_completes_both_commands() {
    for (name, start, whole) in [("vocable", "inv", "inventory\n"), ("vocable-runtime", "shou", "should-run\n")] {
        let script = format!(
            "source <(\"$0\" completions bash); COMP_WORDS=({name} {start}) COMP_CWORD=1; \
             $(complete -p {name} | sed -E 's/.*-F ([^ ]+).*/\\1/') {name} {start} {name}; echo \"${{COMPREPLY[@]}}\""
        );
        let output =
            Output::of(std::process::Command::new("bash").args(["-c", &script]).arg(vocable_tests::binary(name)));
        assert_eq!(output.stdout, whole, "{}", output.stderr);
    }
}
