//! What a result can say beyond its kind, and the hint that each failure has.

use crate::*;

#[test]
fn the_manuals_result_adds_its_todos_in_one_commit() {
    let shell = Shell::with_goal("", 1);
    let result: Value = vocable_tests::blocks("docs/hosts.md", "json")[0].parse().unwrap();
    assert_eq!(shell.reports("1", result)["added"], json!(["t2", "t3"]));
    let todos = shell.runtime().todos("g").unwrap();
    let waits: Vec<_> = todos.iter().map(|todo| todo.waits_on.clone().unwrap_or_default().join(",")).collect();
    assert_eq!(waits, ["t2", "", "t2"]);
    let last = shell.runtime().history("g", Default::default()).unwrap().pop().unwrap();
    assert_eq!(last.events.iter().filter(|event| event.kind == EventKind::TodoAdded).count(), 2);
}

#[test]
fn new_todos_keep_a_goal_open_and_never_close_a_circle() {
    let shell = Shell::with_goal("", 1);
    shell.reports("1", json!({ "kind": "progressed", "todos": [{ "text": "x", "first": true, "waits_on": ["t1"] }] }));
    assert_eq!(shell.statuses(), "open deferred");
    shell.reports("2", json!({ "kind": "completed" }));
    assert_eq!(
        shell.reports("3", json!({ "kind": "completed", "todos": [{ "text": "y" }] }))["disposition"],
        "run_now"
    );
}

#[test]
fn a_bad_result_adds_nothing_and_still_counts_its_cost() {
    let bad = [
        (
            json!({ "todos": [{ "text": "a", "name": "a", "waits_on": ["b"] }, { "text": "b", "name": "b", "waits_on": ["a"] }] }),
            "circle",
        ),
        (json!({ "todos": [{ "text": "a" }, { "text": "b", "waits_on": ["c"] }] }), "no todo \"c\""),
        (json!({ "todos": [{ "text": "a", "name": "a" }, { "text": "b", "name": "a" }] }), "two todos"),
        (json!({ "todos": [{ "text": "a", "name": "t1" }] }), "the id of a todo"),
        (json!({ "todos": vec![json!({ "text": "a" }); 201] }), "at most 200"),
        (json!({ "todos": [{ "text": "a", "monitor": { "command": "true" } }] }), "$.todos[0].monitor"),
        (json!({ "successor": { "text": "a", "monitor": { "command": "true" } } }), "cannot add a monitor"),
        (json!({ "effects": [{ "provider": "vocable/merge", "payload": {} }] }), "no provider"),
        (json!({ "question": "Why?" }), "only a `blocked`"),
        (json!({ "input_tokens": -1 }), "input_tokens"),
        (json!({ "retry_after_ms": -1 }), "retry_after_ms"),
    ];
    each(bad, |(mut result, words)| {
        let shell = Shell::with_goal("", 1);
        (result["kind"], result["cost_usd"]) = ("completed".into(), 1.5.into());
        let it = shell.reports("1", result);
        assert!(
            it["repair_hint"]["cause"] == "result_rejected" && it["summary"].as_str().unwrap().contains(words),
            "{it}"
        );
        assert_eq!((shell.statuses().as_str(), &shell.ok("quota show g")["cost_usd"]), ("open", &json!(1.5)));
    });
    let shell = Shell::with_goal("", 1);
    assert_eq!(shell.reports("1", json!({ "kind": "completed", "cost_usd": -5 }))["result_kind"], "validation_failed");
    assert_eq!(shell.ok("quota show g")["cost_usd"], Value::Null);
}

#[test]
fn an_interrupted_turn_does_not_start_its_host_again_past_the_ceiling() {
    let shell = Shell::with_goal("--max-cost 1 --validate 'kill -9 $PPID'", 1);
    shell.write("result", r#"{"kind": "completed", "cost_usd": 1}"#);
    let line = r#"loop g --agent ada -- sh -c 'echo >> runs; cp result "$VOCABLE_RESULT"'"#;
    assert_eq!([shell.start(line).status(), shell.start(line).status()], [None, Some(1)]);
    assert_eq!(
        (shell.lines("runs").len(), &shell.ok("turn list g")["records"][0]["usage"]["cost_usd"]),
        (1, &json!(1.0))
    );
}

#[test]
fn a_question_waits_at_a_gate_and_a_loop_that_waits_goes_on_with_the_answer() {
    let shell = Shell::with_goal("", 1);
    shell.reports("1", json!({ "kind": "blocked", "question": "Tabs or spaces?" }));
    let mut running = shell.start("loop g --agent bo --wait -- grep -q Tabs.always");
    wait_for(|| shell.has_logged("gate approve g g1 --answer TEXT"));
    let before = shell.ok("audit");
    std::thread::sleep(Duration::from_millis(1200));
    assert_eq!((running.0.try_wait().unwrap(), shell.ok("audit")), (None, before));
    shell.ok("gate approve g g1 --answer 'Tabs always'");
    assert_eq!(running.status(), Some(0));
    assert_eq!(shell.lines("log").iter().filter(|line| line.contains("Tabs or spaces?")).count(), 1);
}

#[test]
fn progress_with_a_time_to_retry_after_defers_its_todo() {
    let shell = Shell::with_goal("", 2);
    shell.reports("1", json!({ "kind": "progressed", "retry_after_ms": 600_000 }));
    assert_eq!(shell.statuses(), "deferred open");
}

#[test]
fn each_failure_has_a_hint_that_names_its_cause() {
    let cases = [
        ("-- false", "host_error"),
        ("-- no-such-program", "host_unusable"),
        ("--timeout 0.2 -- sleep 60", "timed_out"),
        ("--validate false -- true", "validator_failed"),
        (r#"-- sh -c 'echo { > "$VOCABLE_RESULT"'"#, "result_rejected"),
        ("-- sh -c 'vocable-runtime turn cancel g & sleep 60'", "cancelled"),
    ];
    each(cases, |(host, cause)| {
        let shell = Shell::with_goal("", 1);
        let it = shell.exits(1, &format!("turn run g --agent ada --turn 1 {host}"));
        assert_eq!([&it["recovery_kind"], &it["repair_hint"]["cause"]], ["repair_required", cause]);
        assert_eq!(shell.ok("repair list g")["failing"], json!([{ "todo": "t1", "repair_hint": it["repair_hint"] }]));
        assert!(shell.run("repair list g").stdout.starts_with(&format!("t1  {cause}: ")));
    });
}

#[test]
fn a_summary_is_corrected_without_reopening_or_spending() {
    let shell = Shell::with_goal("--slots 1", 1);
    shell.ok("todo add g next --waits-on t1");
    shell.reports("1", json!({ "kind": "completed", "summary": "Wrong" }));
    let (quota, status) = (shell.ok("quota show g"), shell.ok("todo list g"));
    shell.ok("todo correct g t1 Right");
    assert_eq!([shell.ok("quota show g"), shell.ok("todo list g")], [quota, status]);
    assert_eq!(
        [
            &shell.ok("todo show g t1")["todo"]["last_progress"],
            &shell.ok("todo list g --all")["todos"][0]["last_progress"]
        ],
        ["Right"; 2]
    );
    assert_eq!(shell.exits(1, "todo correct g t2 No")["error_code"], "invalid_request");
    shell.ok("todo reopen g t1");
    assert_eq!(shell.statuses(), "open deferred");
    shell.ok("todo drop g t1");
    assert_eq!(shell.exits(1, "todo correct g t1 No")["error_code"], "todo_closed");
}

#[test]
fn a_new_summary_does_not_bring_a_hosts_words_into_the_status() {
    let shell = Shell::with_goal("", 1);
    shell.reports("1", json!({ "kind": "blocked", "summary": "SECRET" }));
    ["todo complete g t1 --summary Done", "todo reopen g t1"].iter().for_each(|line| drop(shell.ok(line)));
    assert!(shell.statuses() == "blocked" && !shell.ok("status --all").to_string().contains("SECRET"));
}
