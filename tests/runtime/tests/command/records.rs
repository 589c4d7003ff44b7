//! The record of each turn, its output, and the story that `history` tells.

use vocable_runtime_tests::place::KINDS;

use crate::*;

#[test]
fn output_is_bounded_stays_out_of_the_log_and_the_status_and_can_be_pruned() {
    each(KINDS, |kind| {
        let shell = Shell(Place::new(kind));
        ["goal create g", "todo add g x"].iter().for_each(|line| drop(shell.ok(line)));
        shell.install(
            "noisy",
            "#!/bin/sh\nseq 200000; printf 'a\\0b\\033[2J\\n'; echo invalid API key SECRET > /dev/stderr; exit 1",
        );
        let failed = shell.run("turn run g --agent ada --turn 1 -- noisy");
        assert!(
            failed.stdout.contains("last words: invalid API key") && failed.stderr.contains("\n1\n2\n3\n"),
            "{}",
            failed.stdout
        );
        assert!(shell.run("todo show g t1").stdout.contains("invalid API key"));
        shell.ok("turn run g --agent ada --turn 2 --validate 'echo SECRET passed' -- true");

        let show = |turn| {
            TurnRecord::from_json(&shell.ok(&format!("turn show g --agent ada --turn {turn}"))["record"]).unwrap()
        };
        let (first, second) = (show(1), show(2));
        let output = first.runs[0].output.as_ref().unwrap();
        assert!(output.len() < 17_000 && output.contains("\n200000\n") && output.ends_with("SECRET\n"));
        assert!(first.started_at <= first.ended_at && first.started_at.is_some() && first.validation.is_none());
        assert_eq!(
            (second.validation, second.runs[0].validator_output.as_deref()),
            (Some(ValidationStatus::Passed), Some("SECRET passed\n"))
        );
        assert!(!shell.run("turn show g --agent ada --turn 1").stdout.contains('\u{1b}'));
        let commits = shell.0.store().scan("g", vocable_runtime::store::Revision(1), 100).unwrap();
        assert!(commits.iter().all(|commit| !commit.body.contains("SECRET")));
        assert!(["status --all", "--json status --all"].iter().all(|line| !shell.run(line).stdout.contains("SECRET")));

        let audit = shell.ok("audit");
        let pruned = ["--older-than 1h", "--dry-run", "", ""]
            .map(|flags| shell.ok(&format!("turn prune g {flags}"))["pruned"].clone());
        assert_eq!((pruned, shell.ok("audit")), ([0, 2, 2, 0].map(Value::from), audit));
        assert_eq!((&show(1).runs[0].output, show(1).summary), (&None, first.summary));
        assert_eq!(shell.script("grep -rl SECRET store || true").stdout, "");
    });
}

#[test]
fn a_turn_at_work_shows_its_output_and_a_killed_run_keeps_it() {
    let shell = Shell::with_goal("--lease 3s", 1);
    let running = shell.start("turn run g --agent ada --turn 1 -- sh -c 'echo thinking; sleep 60'");
    wait_for(|| shell.run("turn show g --agent ada --turn 1").stdout.contains("| thinking"));
    let listed = shell.ok("turn list g");
    assert_eq!([&listed["turns"][0]["turn"], &listed["records"][0]["result_kind"]], [&json!("1"), &Value::Null]);
    drop(running);
    shell.reports("1", json!({ "kind": "completed" }));
    assert_eq!(shell.envelope()["repair_hints"][0]["cause"], "interrupted");
    let shown = shell.run("turn show g --agent ada --turn 1").stdout;
    assert!(["was interrupted", "| thinking", "Attempt 2"].iter().all(|words| shown.contains(words)), "{shown}");
    assert_eq!(shell.exits(1, "turn show g --agent bo --turn 1")["error_code"], "turn_missing");
}

#[test]
fn a_server_that_a_host_has_left_can_still_print() {
    let shell = Shell::with_goal("", 1);
    let host = "sh -c '(until [ -e go ]; do sleep 0.02; done; echo still here; touch alive) &'";
    assert_eq!(shell.start(&format!("turn run g --agent ada --turn 1 -- {host}")).status(), Some(0));
    shell.write("go", "");
    wait_for(|| shell.0.path("alive").exists() && shell.has_logged("still here"));
}

#[test]
fn the_list_has_the_latest_and_says_how_to_get_the_rest() {
    let shell = Shell::with_goal("", 22);
    shell.looped(0, "--agent ada -- true");
    let listed = shell.ok("turn list g");
    assert_eq!(
        (items(&listed["records"]).len(), &listed["records"][19]["todo"], &listed["turns"]),
        (20, &json!("t22"), &json!([]))
    );
    assert_eq!(items(&shell.ok(listed["more"].as_str().unwrap())["records"]).len(), 22);
    assert_eq!(shell.run("turn list g --todo t1").stdout.lines().count(), 2);
}

#[test]
fn history_tells_a_story_without_its_bookkeeping() {
    let shell = Shell::with_goal("--validate true", 1);
    shell.ok("turn begin g --agent ada --turn 1");
    (0..25).for_each(|_| drop(shell.ok("turn begin g --agent ada --turn 1")));
    shell.ok("goal update g --slots 9");
    shell.ok("turn finish g --agent ada --turn 1 blocked --question 'Which one?' --summary Unsure");
    shell.ok("gate approve g g1 --answer 'The red'");
    shell.reports("2", json!({ "kind": "completed", "summary": "Painted it\nand more", "cost_usd": 0.5 }));
    let told = shell.run("history g").stdout;
    let story = [
        "The goal g was created",
        "t1 was added: todo 1",
        "ada began the turn 1 on t1: todo 1",
        "The goal was changed, and is active",
        "ada ended its turn on t1 as blocked: Unsure",
        "g1 asks, for t1 only: Which one?",
        "g1 was approved: The red",
        "t1 is open",
        "ada began the turn 2 on t1: todo 1",
        "ada ended its turn on t1 as completed (validation passed, $0.50): Painted it",
        "t1 is done: todo 1",
        "The goal is done",
    ];
    assert_eq!(told.lines().map(|line| line.split_once("Z ").unwrap().1).collect::<Vec<_>>(), story);
}
