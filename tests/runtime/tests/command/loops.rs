//! `loop` waits, backs off, repairs, stops and resumes.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::*;

fn start(shell: &Shell, line: &str) -> Child {
    let log = std::fs::File::create(shell.0.path("log")).unwrap();
    shell.command(line).stdout(Stdio::null()).stderr(log).spawn().unwrap()
}

fn has_logged(shell: &Shell, words: &str) -> bool {
    shell.lines("log").iter().any(|line| line.contains(words))
}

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
fn it_backs_off_and_gives_a_failing_todo_to_a_person() {
    let shell = Shell::with_goal("--max-retries 1", 2);
    let output = shell.run("--json loop g --agent ada -- false");
    let lines: Vec<Value> = output.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(
        lines[..3].iter().map(|it| &it["disposition"]).collect::<Vec<_>>(),
        ["wait", "repair", "user_action_required"]
    );
    let history = shell.runtime().history("g", Default::default()).unwrap();
    let second = history.iter().filter(|entry| entry.command == CommandKind::BeginTurn).nth(1).unwrap();
    assert!(second.at >= lines[0]["wait_until"].as_i64().unwrap());
    assert_eq!((output.status, &lines[3]["attention"][0]["status"]), (1, &json!("todo_blocked")));

    let broken = shell.run("loop g --agent ada -- no-such-program");
    assert!(broken.status == 1 && broken.stdout.matches("t2 host_broken").count() == 1, "{}", broken.stdout);
}

#[test]
fn it_waits_for_evidence_and_for_a_slot() {
    let shell = Shell::with_goal("--slots 1", 1);
    shell.ok("todo add g Deploy --evidence 'A green build'");
    let mut running = start(&shell, "loop g --agent ada -- true");
    wait_for(|| has_logged(&shell, "waits on evidence"));
    shell.ok("todo update g t2 --clear evidence");
    wait_for(|| has_logged(&shell, "Every slot"));
    shell.ok("quota void g s1");
    assert!(running.wait().unwrap().success());
    assert_eq!(shell.events(EventKind::TodoCompleted), 2);
}

#[test]
fn it_stops_at_a_limit_of_turns_and_changes_nothing_in_a_dry_run() {
    let shell = Shell::with_goal("", 3);
    assert_eq!(shell.ok("loop g --agent ada --dry-run -- false")["todo"]["id"], "t1");
    assert_eq!(shell.run("loop g --agent ada --max-turns 2 -- true").status, 0);
    assert_eq!(shell.events(EventKind::TurnSettled), 2);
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

#[test]
fn after_sigkill_it_waits_for_the_old_host_before_any_other_todo() {
    let (shell, line) = (Shell::with_goal("", 2), format!("loop g --agent ada -- {HOST}"));
    let mut first = start(&shell, &line);
    wait_for(|| shell.lines("keys").len() == 1);
    first.kill().and_then(|()| first.wait()).unwrap();
    let mut second = start(&shell, &line);
    wait_for(|| has_logged(&shell, "another process"));
    assert_eq!(shell.lines("keys").len(), 1);
    std::fs::write(shell.0.path("go"), "").unwrap();
    assert!(second.wait().unwrap().success());
    assert_eq!((shell.lines("keys").len(), shell.events(EventKind::TurnSettled)), (3, 2));
}
