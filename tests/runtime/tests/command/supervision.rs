//! A host ends with its runtime and at its timeout, and what it says stays out of the status.

use std::fs::File;

use rustix::process::{Pid, Signal, kill_process};

use crate::*;

/// Its first run holds the file `held` in a descendant that ignores SIGTERM, and later runs end at once. `timeout` makes
/// a process group of its own, unless it leads one.
const HOST: &str = "timeout 600 sh -c 'echo >> runs; [ -e held ] || { trap \"\" TERM; flock held sh -c \"sleep 2; touch started; sleep 600\" & wait; }'";

#[track_caller]
fn has_ended(shell: &Shell) {
    wait_for(|| File::open(shell.0.path("held")).unwrap().try_lock().is_ok());
}

#[test]
fn a_cancel_reaches_work_under_a_wrapper() {
    let shell = Shell::with_goal("", 1);
    shell.write("host", &format!("{HOST}; true"));
    let mut running = shell.start("loop g --agent ada -- sh host");
    wait_for(|| shell.0.path("started").exists());
    shell.ok("turn cancel g");
    has_ended(&shell);
    assert_eq!(running.status(), Some(1));
}

#[test]
fn ctrl_z_suspends_the_host_too() {
    let shell = Shell::with_goal("", 1);
    let mut command = shell.program("env");
    command.args(["--default-signal", "vocable-runtime", "loop", "g", "--agent", "a", "--", "sh", "-c"]);
    // It starts no process: a shell whose child is stopped within `vfork` waits for it, and never shows as stopped.
    let host = "echo $$ > pid; until [ -e go ] || [ ! -e pid ]; do :; done";
    let mut running = Running(command.arg(host).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_for(|| shell.lines("pid").len() == 1);
    kill_process(Pid::from_child(&running.0), Signal::TSTP).unwrap();
    for process in [shell.lines("pid").remove(0), running.0.id().to_string()] {
        wait_for(|| std::fs::read_to_string(format!("/proc/{process}/status")).unwrap().contains("T (stopped)"));
    }
    shell.write("go", "");
    kill_process(Pid::from_child(&running.0), Signal::CONT).unwrap();
    assert_eq!(running.status(), Some(0));
}

#[test]
fn a_hosts_process_group_ends_with_its_runtime() {
    let cases = [(Kind::Sqlite, false), (Kind::Sqlite, true), (Kind::File, false), (Kind::Postgres, false)];
    each(cases, |(kind, in_validator)| {
        let shell = Shell(Place::new(kind));
        shell.ok("goal create g --lease 1h");
        shell.ok("todo add g x");
        let work = if in_validator {
            format!("--validate {} -- true", shlex::try_quote(&format!("{HOST} && true")).unwrap())
        } else {
            format!("-- {HOST}")
        };
        let first = shell.start(&format!("loop g --agent ada {work}"));
        wait_for(|| shell.0.path("started").exists());
        drop(first);
        has_ended(&shell);

        // Only the same lock lets it take over within the lease.
        let elsewhere = tempfile::tempdir().unwrap();
        let second = shell
            .command(&format!("loop g --agent ada {work}"))
            .env("TMPDIR", elsewhere.path())
            .stdout(Stdio::null())
            .spawn();
        assert_eq!(
            (Running(second.unwrap()).status(), shell.lines("runs").len(), shell.events(EventKind::TurnSettled)),
            (Some(0), 2, 1)
        );
    });
}

#[test]
fn another_tmpdir_does_not_run_a_turn_twice_at_once() {
    each([Kind::Sqlite, Kind::Postgres], |kind| {
        let (shell, turn) = (Shell(Place::new(kind)), format!("turn run g --agent ada --turn 1 -- {HOST}"));
        shell.ok("goal create g --lease 3s");
        shell.ok("todo add g x");
        let first = shell.start(&turn);
        wait_for(|| shell.0.path("started").exists());
        kill_process(Pid::from_child(&first.0), Signal::STOP).unwrap();
        wait_for(|| shell.ok("turn list g")["turns"][0]["lapsed"] == true);
        let elsewhere = tempfile::tempdir().unwrap();
        let second = Output::of(shell.command(&turn).env("TMPDIR", elsewhere.path()));
        assert!(second.stderr.contains("turn_in_progress") && shell.lines("runs").len() == 1, "{}", second.stderr);
    });
}

#[test]
fn a_daemon_that_a_host_left_does_not_block_resuming() {
    let shell = Shell::with_goal("--lease 1h", 1);
    let daemon = "setsid -f sh -c 'touch started; while [ -e started ]; do sleep 0.1; done' >/dev/null 2>&1;";
    shell.write("host", &format!("[ -e started ] || {{ {daemon} sleep 600; }}"));
    let first = shell.start("turn run g --agent ada --turn 1 -- sh host");
    wait_for(|| shell.0.path("started").exists());
    drop(first);
    assert_eq!(shell.ok("turn run g --agent ada --turn 1 -- sh host")["result_kind"], "completed");
}

#[test]
fn status_gives_a_turns_age_and_warns_before_its_timeout_ends_it() {
    let shell = Shell::with_goal("", 1);
    assert!(shell.run("goal show g").stdout.contains("timeout       1h"));
    shell.ok("goal update g --timeout 8s");
    let mut running = shell.start("turn run g --agent ada --turn 1 -- sleep 600");
    let mut status = Value::Null;
    wait_for(|| {
        status = shell.ok("status");
        status["attention_queue"]["items"][0]["status"] == "turn_stale"
    });
    assert!(status["goal_channel_projection"]["items"][0]["running"]["items"][0]["age_ms"].as_i64().unwrap() > 4000);
    assert_eq!(status["attention_queue"]["needs_user_or_controller"], 1);
    assert!(running.status() == Some(1) && shell.has_logged("the host was stopped after 8s"));
}

#[test]
fn a_host_that_asks_on_the_terminal_fails_at_once() {
    let shell = Shell::with_goal("", 1);
    let mut python = shell.program("python3");
    python.args(["-c", "import pty, sys; pty.spawn(sys.argv[1:])"]).stdin(Stdio::null());
    let said = Output::of(python.args(
        shlex::split("vocable-runtime turn run g --agent a --turn 1 --timeout 60 -- sh -c 'read x </dev/tty'").unwrap(),
    ));
    assert!(said.stdout.contains("the host asked on the terminal"), "{}", said.stdout);
}

#[test]
fn a_result_with_a_broken_character_settles() {
    for (summary, expected) in
        [(r"\\ud83c \\ud83c\\udf89 \\\\ud83c", "\u{fffd} 🎉 \\ud83c"), (r"cut \360\237", "cut \u{fffd}")]
    {
        let shell = Shell::with_goal("", 1);
        shell
            .write("host", &format!(r#"printf '{{"kind": "completed", "summary": "{summary}"}}' > "$VOCABLE_RESULT""#));
        assert_eq!(shell.ok("turn run g --agent ada --turn 1 -- sh host")["summary"], expected);
    }
}

#[test]
fn what_a_host_or_a_validator_says_stays_out_of_the_status_and_the_view() {
    let shell = Shell::with_goal("--view GOAL.md", 3);
    shell.ok("todo add g mine --hold 'Ask Bo' --priority p4");
    shell.write(
        "host",
        r#"echo "{\"kind\": \"$1\", \"summary\": \"hunter2 is in /home/ada/.netrc\"}" > "$VOCABLE_RESULT""#,
    );
    for (turn, kind) in ["blocked", "needs_replan", "needs_replan", "progressed"].into_iter().enumerate() {
        shell.ok(&format!("turn run g --agent ada --turn {turn} -- sh host {kind}"));
    }
    shell.exits(1, "turn run g --agent ada --turn last --validate 'echo hunter2; false' -- true");
    shell.ok("repair run g");
    for shown in [shell.ok("status").to_string(), shell.ok("status --all").to_string(), shell.lines("GOAL.md").concat()]
    {
        assert!(shown.contains("Plan t2 anew") && !shown.contains("hunter2") && !shown.contains("/home"), "{shown}");
    }
    assert!(
        shell.ok("status --all").to_string().contains("Ask Bo")
            && shell.run("todo show g t1").stdout.contains("hunter2")
    );
}
