//! Spending has a ceiling, whatever fails.

use crate::*;

const COUNTED: &str = "sh -c 'echo >> runs'";

#[test]
fn failed_validations_use_as_many_turns_as_there_are_slots_until_a_person_resets_them() {
    let shell = Shell::with_goal("--slots 1", 30);
    for runs in [1, 2] {
        let lines = [(); 5].map(|()| shell.looped(1, &format!("--agent ada --validate false -- {COUNTED}")));
        assert_eq!(shell.lines("runs").len(), runs);
        assert!(shell.run("quota show g").stdout.contains("1 turn failed, of 1 allowed"));
        shell.ok(lines[4][0]["attention"][0]["recommended_action"].as_str().unwrap());
    }
}

#[test]
fn with_no_slots_a_run_of_failed_validations_across_todos_backs_off_and_stops() {
    let shell = Shell::with_goal("--max-retries 0 --max-failures 3", 30);
    let lines = shell.looped(1, &format!("--agent ada --validate false -- {COUNTED}"));
    assert_eq!(lines[..3].iter().map(|it| &it["todo"]).collect::<Vec<_>>(), ["t1", "t1", "t2"]);
    let history = shell.runtime().history("g", Default::default()).unwrap();
    let starts: Vec<i64> = history.iter().filter(|it| it.command == CommandKind::BeginTurn).map(|it| it.at).collect();
    assert!(starts.len() == 3 && starts[1] - starts[0] >= 1000 && starts[2] - starts[1] >= 2000, "{starts:?}");
}

#[test]
fn an_outage_backs_all_loops_off_together_and_uses_up_nothing() {
    let shell = Shell::with_goal("--slots 3 --max-retries 0", 3);
    let mut loops = ["a", "b", "c"].map(|agent| shell.start(&format!("loop g --agent {agent} -- test -e recovered")));
    let backoff =
        || shell.runtime().should_run("g", "d").unwrap().wait_until.unwrap_or(0) - shell.runtime().now().unwrap();
    wait_for(|| backoff() > 4000);
    assert!(
        shell.events(EventKind::TurnSettled) <= 12 && loops.iter_mut().all(|it| it.0.try_wait().unwrap().is_none())
    );
    assert_eq!((shell.statuses().as_str(), &shell.ok("quota show g")["failures"]), ("open open open", &Value::Null));
    shell.write("recovered", "");
    assert_eq!((loops.each_mut().map(Running::status), shell.statuses().as_str()), ([Some(0); 3], "done done done"));
}

#[test]
fn a_loop_whose_host_fails_does_not_shut_out_one_whose_host_works() {
    let shell = Shell::with_goal("", 6);
    let mut loops =
        [("a", "false"), ("b", "true")].map(|(agent, host)| shell.start(&format!("loop g --agent {agent} -- {host}")));
    assert_eq!(loops.each_mut().map(Running::status), [Some(0); 2]);
}

#[test]
fn a_host_that_kills_its_runtime_is_started_a_bounded_number_of_times() {
    let shell = Shell::with_goal("", 1);
    let statuses = (0..20).map(|_| shell.start("loop g --agent ada -- sh -c 'echo >> runs; kill -9 $PPID'").status());
    assert_eq!(statuses.collect::<Vec<_>>(), [&[None; 12][..], &[Some(1); 8]].concat());
    assert_eq!(
        (shell.lines("runs").len(), &shell.ok("todo show g t1")["todo"]["hold"]),
        (12, &json!("its turn was interrupted 12 times"))
    );
}

#[test]
fn a_todo_is_planned_anew_twice_and_then_goes_to_a_person() {
    for (kind, turns) in [("progressed", 62), ("needs_replan", 5)] {
        let shell = Shell::with_goal("", 1);
        shell.write(
            "host",
            &format!(r#"echo >> runs; grep -q '"replans"' || echo '{{"kind": "{kind}"}}' > "$VOCABLE_RESULT""#),
        );
        shell.looped(1, "--agent ada -- sh host");
        assert_eq!((shell.lines("runs").len(), shell.statuses().as_str()), (turns, "blocked done done"));
    }
}
