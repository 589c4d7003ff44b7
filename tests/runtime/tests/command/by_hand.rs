//! `turn begin` and `turn finish`, and `mcp` through the official client.

use crate::*;

#[test]
fn a_turn_in_two_steps_has_its_lease_quota_and_validation() {
    let shell = Shell::with_goal("--slots 1 --max-failures 5 --validate 'echo 2 tests fail; test -e mended'", 2);
    let begun = shell.ok("turn begin g --agent ada");
    assert_eq!(shell.ok("turn begin g --agent ada")["envelope"], begun["envelope"]);
    assert_eq!(shell.exits(1, "turn begin g --agent bo")["effective_action"], "await_reserved_slot");
    assert_eq!(shell.exits(1, "lease acquire g t1 --agent bo")["error_code"], "lease_held");
    let told = begun["prompt"].as_str().unwrap().lines().find(|line| line.contains("turn finish")).unwrap();
    let failed = shell.run(&told.trim().replace("KIND", "completed"));
    assert!(failed.status == 1 && failed.stdout.contains("| 2 tests fail"), "{}", failed.stdout);

    assert!(shell.run("turn begin g --agent ada --turn 2").stdout.contains("> 2 tests fail"));
    shell.write("mended", "");
    shell.write("result", r#"{"kind": "completed", "todos": [{"text": "more"}], "cost_usd": 1}"#);
    let line = "turn finish g --agent ada --turn 2 --result result";
    shell.ok(&format!("{line} --dry-run"));
    assert_eq!([shell.ok(line)["replayed"].clone(), shell.ok(line)["replayed"].clone()], [false, true]);
    let quota = shell.ok("quota show g");
    assert_eq!(
        (shell.statuses().as_str(), &quota["spent"], &quota["cost_usd"]),
        ("done open open", &json!(1), &json!(1.0))
    );
    assert_eq!(shell.exits(1, "turn begin g --agent ada --turn 2")["replayed"], true);
    for line in ["turn finish g --agent ada completed", "turn finish g --agent ada --turn 9 completed"] {
        assert_eq!(shell.exits(1, line)["error_code"], "turn_missing");
    }
}

#[test]
fn it_is_validated_where_it_was_last_begun() {
    let shell = Shell::with_goal("--validate 'test ! -e broken'", 1).with_repository();
    shell.script("git worktree add -q other; touch broken");
    let within = |folder, line| {
        Output::of(shell.command(&format!("--json turn {line} --agent ada")).current_dir(shell.0.path(folder))).json()
    };
    within("", "begin g");
    assert_eq!(within("out", "finish g completed")["result_kind"], "validation_failed");
    within("", "begin g");
    assert!(within("other", "finish g completed")["message"].as_str().unwrap().contains("begin it again here"));
    within("other", "begin g");
    assert_eq!(within("other", "finish g completed")["result_kind"], "completed");
}

#[test]
fn to_begin_again_sets_the_lease_anew() {
    let shell = Shell::with_goal("", 1);
    let [first, second] = ["1m", "5h"].map(|lease| {
        shell.ok(&format!("turn begin g --agent ada --lease {lease}"));
        shell.runtime().holders("g").unwrap()[0].expires_at.unwrap()
    });
    assert!(second - first > 4 * 3_600_000);
}

#[test]
fn a_late_result_counts_unless_another_has_taken_the_todo() {
    let shell = Shell::with_goal("", 2);
    let lapse = |turn| {
        shell.ok(&format!("turn begin g --agent ada --turn {turn} --lease 0.05"));
        wait_for(|| shell.ok("turn list g")["turns"][0]["lapsed"] == true);
    };
    lapse(1);
    shell.ok("turn finish g --agent ada --turn 1 completed");
    lapse(2);
    shell.ok("turn run g --agent bo --turn 1 -- true");
    let late = shell.exits(1, "turn finish g --agent ada --turn 2 completed --cost 5");
    assert_eq!(shell.ok("turn show g --agent ada --turn 2")["record"]["usage"]["cost_usd"], 5.0);
    assert_eq!([&late["result_kind"], &late["repair_hint"]["cause"]], ["abandoned", "interrupted"]);
    assert_eq!(shell.events(EventKind::TodoCompleted), 2);
}

#[test]
fn a_hold_keeps_its_result_and_a_cancel_ends_it_at_once() {
    let shell = Shell::with_goal("", 2);
    shell.ok("turn begin g --agent ada");
    shell.ok("todo update g t1 --hold Legal");
    assert_eq!(shell.exits(1, "turn finish g --agent ada completed")["error_code"], "result_kept");
    assert_eq!(shell.ok("turn begin g --agent ada --turn 2")["envelope"]["todo"]["id"], "t2");
    shell.ok("turn cancel g t2");
    assert_eq!(shell.exits(1, "turn finish g --agent ada --turn 2 completed")["result_kind"], "cancelled");
    shell.ok("todo update g t1 --clear hold");
    shell.exits(1, "turn begin g --agent ada");
    assert_eq!(shell.statuses(), "done blocked");
}

#[test]
fn neither_kind_of_turn_can_be_taken_for_the_other() {
    let shell = Shell::with_goal("", 2);
    shell.ok("turn begin g --agent ada --turn 1");
    assert_eq!(shell.exits(1, "turn run g --agent ada --turn 1 -- true")["error_code"], "turn_in_progress");
    assert_eq!(shell.start("turn run g --agent bo --turn 1 -- sh -c 'kill -9 $PPID'").status(), None);
    assert_eq!(shell.exits(1, "turn finish g --agent bo --turn 1 completed")["error_code"], "turn_in_progress");
}

#[test]
fn a_finish_that_is_killed_in_validation_can_be_run_again() {
    let shell = Shell::with_goal("--validate 'if mkdir once; then kill -9 $PPID; fi'", 1);
    shell.ok("turn begin g --agent ada");
    assert_eq!(shell.start("turn finish g --agent ada completed --cost 2").status(), None);
    assert_eq!(shell.ok("turn finish g --agent ada completed --cost 2")["usage"]["cost_usd"], 2.0);
    assert_eq!(shell.ok("quota show g")["cost_usd"], 2.0);
}

#[test]
fn the_official_mcp_client_works_a_goal() {
    let mut pytest = Command::new(vocable_tests::repository().join("target/linters/bin/pytest"));
    pytest.arg("test_runtime_mcp.py").env("VOCABLE", vocable_tests::binary("vocable")).env("VOCABLE_RUNTIME", &*BINARY);
    clients::succeeds(
        pytest.env("PYTHONDONTWRITEBYTECODE", "1").current_dir(vocable_tests::repository().join("tests/clients")),
    );
}
