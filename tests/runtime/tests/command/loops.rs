//! `loop` waits, backs off, repairs, stops and resumes.

use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, kill_process};

use crate::*;

#[test]
fn it_repairs_stops_for_a_person_and_then_finishes() {
    let shell = Shell::with_goal("--view GOAL.md", 2);
    shell.ok("todo add g Publish --requires publish:site");
    let stopped = shell.run("loop g --agent ada -- true");
    assert_eq!((stopped.status, shell.events(EventKind::TodoCompleted)), (1, 2));
    shell.ok(stopped.stdout.lines().last().unwrap().trim());
    let finished = shell.run("--json loop g --agent ada -- true");
    let lines: Vec<Value> = finished.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((finished.status, &lines[0]["todo"], &lines[1]["decision"]), (0, &json!("t3"), &json!("finished")));
    assert!(shell.lines("GOAL.md").iter().any(|line| line.contains("The goal is done")));
}

#[test]
fn it_goes_on_past_a_todo_that_keeps_failing_and_stops_at_a_broken_host() {
    let shell = Shell::with_goal("--max-retries 1", 3);
    let lines = shell.looped(1, r#"--agent ada -- grep -qv '"id":"t1"'"#);
    let history = shell.runtime().history("g", Default::default()).unwrap();
    let second = history.iter().filter(|entry| entry.command == CommandKind::BeginTurn).nth(1).unwrap();
    assert!(second.at >= lines[0]["wait_until"].as_i64().unwrap());
    assert_eq!(
        (shell.statuses().as_str(), &lines[lines.len() - 1]["attention"][0]["status"]),
        ("blocked done done", &json!("todo_blocked"))
    );

    shell.ok("todo add g more");
    let broken = shell.run("loop g --agent ada -- no-such-program");
    assert!(broken.status == 1 && broken.stdout.matches("t4 host_broken").count() == 1, "{}", broken.stdout);
}

#[test]
fn it_waits_for_evidence_and_for_a_slot() {
    let shell = Shell::with_goal("--slots 1", 1);
    shell.ok("todo add g Deploy --evidence 'A green build'");
    let mut running = shell.start("loop g --agent ada -- true");
    wait_for(|| shell.has_logged("waits on evidence"));
    shell.ok("todo update g t2 --clear evidence");
    wait_for(|| shell.has_logged("Every slot"));
    shell.ok("quota void g s1");
    assert_eq!(running.status(), Some(0));
    assert_eq!(shell.events(EventKind::TodoCompleted), 2);
}

#[test]
fn it_stops_at_a_limit_of_turns_and_changes_nothing_in_a_dry_run() {
    let shell = Shell::with_goal("", 3);
    assert_eq!(shell.ok("loop g --agent ada --dry-run -- false")["todo"]["id"], "t1");
    assert_eq!(shell.run("loop g --agent ada --max-turns 2 -- true").status, 0);
    assert_eq!(shell.events(EventKind::TurnSettled), 2);

    // A turn whose result is kept has run a host too.
    shell.ok("todo add g more");
    shell.looped(0, "--agent ada --max-turns 1 -- vocable-runtime todo update g t3 --hold STOP");
    assert_eq!(shell.statuses(), "done done blocked open");
}

const HOST: &str =
    "sh -c 'echo $VOCABLE_TURN_KEY >> keys; until [ -e go ] || [ ! -e keys ]; do sleep 0.02; done; echo >> ends'";

#[test]
fn a_signal_ends_the_host_and_the_same_command_resumes_the_turn() {
    for line in ["loop g --agent ada", "turn run g --agent ada --turn 1"] {
        let (shell, line) = (Shell::with_goal("", 1), format!("{line} -- {HOST}"));
        for (attempt, signal) in [Signal::INT, Signal::TERM].into_iter().enumerate() {
            // A shell's background jobs, as these tests may be, inherit an ignored SIGINT.
            let mut command = shell.program("env");
            command.args(["--default-signal", "vocable-runtime"]).args(shlex::split(&line).unwrap());
            let mut running = command.stderr(Stdio::null()).spawn().unwrap();
            wait_for(|| shell.lines("keys").len() > attempt);
            kill_process(Pid::from_child(&running), signal).unwrap();
            assert_eq!(running.wait().unwrap().signal(), Some(signal.as_raw()));
        }
        std::fs::write(shell.0.path("go"), "").unwrap();
        assert_eq!(shell.run(&line).status, 0);
        assert_eq!(shell.lines("keys"), vec![shell.lines("keys")[0].clone(); 3]);
        assert_eq!((shell.lines("ends").len(), shell.events(EventKind::TurnSettled)), (1, 1));
    }
}
