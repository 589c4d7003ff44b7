//! A stop stops: holds, gates, pauses, dependencies and cancels.

use crate::clients::{CLIENTS, succeeds};
use crate::*;

#[test]
fn what_stops_a_todo_while_its_host_works_keeps_the_result_for_later() {
    let cases = [
        ("todo update g t1 --hold STOP", "todo update g t1 --clear hold"),
        ("goal pause g", "goal resume g"),
        ("todo update g t1 --role user", "todo update g t1 --role agent"),
        ("todo update g t1 --waits-on t3", "todo complete g t3"),
        ("todo update g t1 --requires publish:site", "gate approve g g1"),
    ];
    each(cases, |(stop, go)| {
        let shell = Shell::with_goal("", 1);
        shell.ok("todo add g dependent --waits-on t1");
        shell.ok("todo add g mine --role user");
        let lines = shell.looped(1, &format!("--agent ada -- sh -c 'echo >> runs; vocable-runtime {stop}'"));
        assert_eq!(
            (&lines[0]["error_code"], shell.events(EventKind::TodoCompleted)),
            (&json!("result_kept"), 0),
            "{stop}"
        );
        assert!(shell.run("status").stdout.contains("its result is kept"));
        assert_eq!(shell.exits(1, "todo drop g t1")["error_code"], "turn_unsettled");

        // Another agent can take it from there, even where repairs are vetoed.
        shell.ok("goal update g --self-repair false");
        shell.ok(go);
        shell.run("loop g --agent bo -- sh -c 'echo >> runs'");
        assert!(shell.statuses().starts_with("done done") && shell.lines("runs").len() == 2, "{stop}");
        assert_eq!(shell.ok("quota show g")["spent"], 2);
    });
}

#[test]
fn no_effect_runs_after_a_refusal_or_a_pause() {
    each(CLIENTS, |client| {
        let shell = Shell::with_goal("", 0);
        for line in ["todo add g x --requires publish:site", "repair run g", "gate approve g g1"] {
            shell.ok(line);
        }
        let refuse =
            "echo >> runs; vocable-runtime gate open g publish:site Sure? >&2; vocable-runtime gate refuse g g2 >&2";
        let scripts = [refuse, "echo first >> effects; vocable-runtime goal pause g >&2", "echo second >> effects"];
        let turn = || succeeds(client(&shell).args(scripts)).parse::<Value>().unwrap();
        assert_eq!((&turn()["decision"], shell.lines("effects").len()), (&json!("ask_user"), 0));
        shell.ok("gate open g publish:site 'And now?'");
        shell.ok("gate approve g g3");
        assert_eq!((&turn()["decision"], shell.lines("effects").len()), (&json!("stop"), 1));
        shell.ok("goal resume g");
        assert_eq!(turn()["result_kind"], "completed");
        assert_eq!((shell.lines("effects"), shell.lines("runs").len()), (vec!["first".into(), "second".into()], 1));
    });
}

#[test]
fn a_cancel_stops_the_host_and_the_loop_goes_on_with_other_todos() {
    let shell = Shell::with_goal("", 2);
    let host = "sh -c '[ -e held ] || exec flock held sh -c \"touch started; sleep 600\"'";
    let mut running = shell.start(&format!("loop g --agent ada -- {host}"));
    wait_for(|| shell.0.path("started").exists());
    assert_eq!(shell.exits(1, "turn cancel g --agent bo")["error_code"], "turn_missing");
    assert_eq!(shell.ok("turn cancel g t1 --op stop")["turn"]["agent"], "ada");
    assert_eq!((running.status(), shell.statuses().as_str()), (Some(1), "blocked done"));
    assert!(shell.has_logged("t1 cancelled") && std::fs::File::open(shell.0.path("held")).unwrap().try_lock().is_ok());
    assert_eq!(
        (&shell.ok("turn cancel g t1 --op stop")["replayed"], &shell.ok("quota show g")["spent"]),
        (&json!(true), &json!(1))
    );
}

#[test]
fn a_cancel_discards_a_kept_result() {
    let shell = Shell::with_goal("", 1);
    let turn = "turn run g --agent ada --turn 1 -- vocable-runtime todo update g t1 --hold Wrong";
    assert_eq!(shell.exits(1, turn)["error_code"], "result_kept");
    shell.ok("turn cancel g --agent ada --turn 1");
    assert_eq!(
        (&shell.ok("turn list g")["turns"], &shell.exits(1, turn)["result_kind"]),
        (&json!([]), &json!("cancelled"))
    );
    assert_eq!(shell.ok("todo update g t1 --clear hold")["todo"]["status"], "open");
}

#[test]
fn a_reopened_todo_is_waited_on_again_and_needs_a_new_approval() {
    let shell = Shell::with_goal("", 0);
    for line in ["todo add g x --requires spend:gpu", "todo add g y --waits-on t1", "repair run g", "gate approve g g1"]
    {
        shell.ok(line);
    }
    shell.looped(0, "--agent ada --max-turns 1 -- true");
    assert_eq!(shell.ok("todo reopen g t1")["todo"]["obstacle"], "missing_gate");
    assert_eq!(shell.statuses(), "blocked deferred");
    assert_eq!(shell.ok("status")["runtime_summaries"]["items"][0]["done"], 0);
    assert_eq!(
        ["t1", "t9"].map(|todo| shell.exits(1, &format!("todo reopen g {todo}"))["error_code"].take()),
        ["invalid_request", "todo_missing"]
    );

    for line in ["todo update g t1 --clear requires", "todo drop g t1", "todo reopen g t1"] {
        shell.ok(line);
    }
    assert_eq!(shell.statuses(), "open deferred");
    shell.looped(0, "--agent ada -- true");
    shell.ok("todo reopen g t2");
    assert_eq!(
        (&shell.ok("goal show g")["goal"]["status"], &shell.ok("audit")["ok"]),
        (&json!("active"), &json!(true))
    );
}

#[test]
fn an_answer_covers_what_its_question_says_and_no_more() {
    let shell = Shell::with_goal("", 0);
    let add = |text: &str| drop(shell.ok(&format!("todo add g '{text}' --requires publish:site")));
    ["Fix a typo", "Add a page"].into_iter().for_each(add);
    shell.ok("repair run g");
    add("Delete the site");
    let asked = shell.run("gate list g").stdout;
    assert!(["t1: Fix a typo", "t2: Add a page", "for t1, t2 only"].iter().all(|it| asked.contains(it)), "{asked}");
    shell.ok("gate approve g g1");
    add("Sell the domain");
    assert_eq!(shell.statuses(), "open open blocked blocked");

    shell.ok("gate open g publish:site 'May t3 go?' --todos t3");
    shell.ok("gate approve g g2");
    assert_eq!(shell.statuses(), "open open open blocked");
    shell.ok("gate open g publish:site 'May anything go?'");
    assert!(
        shell.run("status").stdout.contains("g3, for every todo that requires publish \"site\", now or later: May")
    );
}

#[test]
fn a_lease_respects_a_pause_a_hold_and_the_slots() {
    let shell = Shell::with_goal("--slots 0", 3);
    let refusal = |line: &str| shell.exits(1, line);
    shell.ok("goal pause g");
    let both = refusal("lease acquire g t1 --agent ada");
    assert!(both["error_code"] == "goal_paused" && both["message"].as_str().unwrap().contains("no slot"), "{both}");
    shell.ok("goal resume g");
    assert_eq!(refusal("lease acquire g t1 --agent ada")["error_code"], "quota_spent");

    shell.ok("goal update g --slots 1");
    let complete = format!("todo complete g t1 --key {}", shell.ok("lease acquire g t1 --agent ada")["lease"]["key"]);
    assert_eq!(refusal("lease acquire g t2 --agent bo")["error_code"], "quota_spent");
    assert_eq!(refusal("should-run g --agent bo")["effective_action"], "await_reserved_slot");
    let stops = [
        ("goal pause g", "goal_paused", "goal resume g"),
        ("todo update g t1 --hold STOP", "todo_not_open", "todo update g t1 --clear hold"),
        ("goal update g --slots 0", "quota_spent", "goal update g --slots 1"),
    ];
    for (stop, code, go) in stops {
        shell.ok(stop);
        assert_eq!(refusal(&complete)["error_code"], code);
        shell.ok(go);
    }
    shell.ok(&complete);
    assert_eq!(refusal("lease acquire g t2 --agent ada")["error_code"], "quota_spent");
    // A person needs neither a lease nor a slot.
    shell.ok("goal pause g");
    shell.ok("todo complete g t2");
    assert_eq!(shell.ok("quota list g")["spends"].as_array().map(Vec::len), Some(1));
}
