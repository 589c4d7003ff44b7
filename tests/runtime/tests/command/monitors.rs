//! Monitors are polled, and spend nothing until they fire.

use crate::*;

#[test]
fn a_loop_polls_it_for_free_and_its_turn_is_told_what_it_printed() {
    let shell = Shell::with_goal("--slots 1", 0);
    shell.ok("todo add g mend --monitor 'echo >> polls; cat alarm' --every 0.1");
    let mut running = shell.start("loop g --agent ada -- sh -c 'cat > envelope'");
    wait_for(|| shell.lines("polls").len() >= 3);
    let status = shell.ok("status");
    assert_eq!([&status["quota"]["items"][0]["spent"], &status["quota"]["items"][0]["reserved"]], [0, 0]);
    assert_eq!(
        [&status["monitor_candidates"]["items"][0]["last_outcome"], &status["attention_queue"]["items"][0]["status"]],
        ["quiet", "awaiting_monitor"]
    );
    assert!(!status.to_string().contains("alarm") && shell.events(EventKind::SlotReserved) == 0);
    shell.script("echo the build is red > draft; mv draft alarm");
    assert_eq!(running.status(), Some(0));
    assert_eq!((&shell.envelope()["signal"], shell.events(EventKind::MonitorFired)), (&json!("the build is red\n"), 1));
    assert_eq!(shell.lines("log").iter().filter(|line| line.starts_with("wait:")).count(), 1);
}

#[test]
fn it_is_polled_only_when_it_is_due_and_nothing_else_holds_its_todo() {
    let shell = Shell::with_goal("", 0);
    for flags in ["", "--hold h", "--waits-on t1", "--not-before 2099-01-01T00:00Z"] {
        shell.ok(&format!("todo add g x --monitor 'echo >> polls; false' {flags}"));
    }
    shell.ok("goal pause g");
    shell.ok("todo poll g");
    shell.ok("goal resume g");
    shell.ok("todo poll g --dry-run");
    assert_eq!(shell.lines("polls").len(), 0);
    assert_eq!(shell.ok("todo poll g")["polls"], json!([{ "todo": "t1", "outcome": "quiet" }]));
    assert_eq!(shell.exits(1, "turn run g --agent ada --turn 1 -- true")["decision"], "wait");
    assert_eq!(shell.lines("polls").len(), 1);
    shell.ok("todo update g t1 --monitor true");
    assert_eq!(shell.ok("turn run g --agent ada --turn 1 -- true")["todo"], "t1");
}

#[test]
fn one_that_cannot_run_needs_a_person() {
    let shell = Shell::with_goal("", 0);
    shell.ok("todo add g x --monitor no-such-program");
    shell.ok("todo poll g");
    assert_eq!(shell.ok("status")["attention_queue"]["items"][0]["status"], "monitor_broken");
    assert!(shell.run("todo show g t1").stdout.contains("not found"));
    assert_eq!(shell.ok("todo update g t1 --clear monitor")["todo"]["status"], "open");
}
