//! `events`: in order, and at least once.

use crate::*;

fn listed(shell: &Shell, flags: &str) -> Vec<Value> {
    shell.run(&format!("--json events g {flags}")).stdout.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn a_cursor_gives_just_what_follows_it_even_within_a_commit() {
    let shell = Shell::with_goal("", 0);
    shell.write("plan", &"work\n".repeat(1500));
    shell.ok("todo import g plan");
    (0..300)
        .for_each(|_| drop(shell.runtime().apply("g", vocable_runtime::OperationId::random(), ResetFailures::new())));
    let all = listed(&shell, "");
    assert_eq!(all.len(), 1801);
    for at in [0, 1, 700, 1500, 1799, 1800] {
        assert_eq!(listed(&shell, &format!("--after {}", all[at]["cursor"].as_str().unwrap())), all[at + 1..]);
    }
    assert_eq!(listed(&shell, "--after now"), [Value::Null; 0]);
    for cursor in ["x", "0.1", "9999"] {
        assert_eq!(shell.exits(1, &format!("events g --after {cursor}"))["error_code"], "invalid_request");
    }
}

#[test]
fn a_hook_misses_nothing_when_it_fails_or_is_killed() {
    let shell = Shell::with_goal("", 1);
    shell.install("hook", "#!/bin/sh\necho \"$VOCABLE_EVENT_TEXT\" >> told; cat >> json\nif rm fail; then exit 1; elif rm die; then kill -9 $PPID; fi");
    let line = "events g --after now --kind gate_opened,todo_held --cursor-file seen";
    assert_eq!(shell.run(&format!("{line} -- hook")).status, 0);
    shell.ok("gate open g read:a 'First $(touch pwned)?'");
    shell.ok("todo update g t1 --hold Legal");
    shell.write("fail", "");
    assert_eq!(shell.run(&format!("{line} -- hook")).status, 1);
    shell.write("die", "");
    assert_eq!(shell.start(&format!("{line} -- hook")).status(), None);
    shell.write("fail", "");
    let _following = shell.start(&format!("{line} --follow -- hook"));
    shell.ok("gate open g read:b Second?");
    wait_for(|| shell.lines("json").len() == 6);
    let subjects: Vec<Value> =
        shell.lines("json").iter().map(|it| it.parse::<Value>().unwrap()["subject"].clone()).collect();
    assert_eq!(subjects, ["g1", "g1", "g1", "g1", "t1", "g2"]);
    assert!(shell.lines("told")[4] == "t1 is on hold: Legal" && !shell.0.path("pwned").exists());
    shell.ok("goal create other");
    assert!(shell.run("events other --cursor-file seen").stderr.contains("seen:1 is not a cursor of the goal `other`"));
}
