//! Finished work is kept when the store goes away just as its host ends.

use crate::clients::{CLIENTS, succeeds};
use crate::cluster::Cluster;
use crate::*;

fn command(shell: &Shell) -> Command {
    shell.command("--json turn run g --agent ada --turn 1 -- sh -c")
}

/// Its first run ends only once the test has taken the store away.
const HOST: &str = "echo >> runs; until [ -e away ] || [ ! -e runs ]; do sleep 0.02; done";

fn survives(shell: &Shell, mut host: Command, outage: impl FnOnce(&dyn Fn())) {
    std::thread::scope(|scope| {
        let settlement = scope.spawn(move || succeeds(host.arg(HOST)));
        wait_for(|| shell.lines("runs").len() == 1);
        outage(&|| shell.write("away", ""));
        assert_eq!(settlement.join().unwrap().parse::<Value>().unwrap()["result_kind"], "completed");
    });
    assert_eq!((shell.lines("runs").len(), shell.statuses().as_str()), (1, "done"));
}

fn locked_for(shell: &Shell, seconds: u64, meanwhile: &dyn Fn()) {
    let connection = shell.0.sqlite();
    connection.execute_batch("BEGIN IMMEDIATE").unwrap();
    meanwhile();
    std::thread::sleep(Duration::from_secs(seconds));
}

#[test]
fn a_result_outlasts_a_locked_store_and_its_own_lease() {
    each([command, CLIENTS[0], CLIENTS[1]], |host| {
        let shell = Shell::with_goal("--lease 6s", 1);
        survives(&shell, host(&shell), |finish| locked_for(&shell, 7, finish));
    });
}

#[test]
fn a_result_outlasts_a_restart_of_postgres() {
    each([command, CLIENTS[0], CLIENTS[1]], |host| {
        let cluster = Cluster::new();
        let shell = cluster.shell();
        survives(&shell, host(&shell), |finish| {
            cluster.script("pg_ctl stop --mode fast");
            finish();
            cluster.script("sleep 2; pg_ctl start --wait --log log");
        });
    });
}

#[test]
fn a_result_outlasts_a_runtime_that_is_killed_while_it_waits_for_the_store() {
    let shell = Shell::with_goal("", 1);
    let line = format!("loop g --agent ada -- sh -c '{HOST}'");
    let first = shell.start(&line);
    wait_for(|| shell.lines("runs").len() == 1);
    locked_for(&shell, 0, &|| {
        shell.write("away", "");
        wait_for(|| shell.has_logged("Waiting to record the work"));
        rustix::process::kill_process(rustix::process::Pid::from_child(&first.0), rustix::process::Signal::KILL)
            .unwrap();
    });
    assert_eq!((shell.start(&line).status(), shell.lines("runs").len()), (Some(0), 1));
}

#[test]
fn another_loop_that_is_back_first_does_not_run_a_finished_host_again() {
    let shell = Shell::with_goal("--lease 4s", 1);
    let mut first = shell.start(&format!("loop g --agent ada -- sh -c '{HOST}'"));
    let signal =
        |it: &Running, signal| rustix::process::kill_process(rustix::process::Pid::from_child(&it.0), signal).unwrap();
    wait_for(|| shell.lines("runs").len() == 1);
    locked_for(&shell, 0, &|| {
        shell.write("away", "");
        wait_for(|| {
            shell.has_logged("Waiting to record the work") && shell.ok("turn list g")["turns"][0]["lapsed"] == true
        });
        signal(&first, rustix::process::Signal::STOP);
    });
    shell.looped(0, &format!("--agent bo -- sh -c '{HOST}'"));
    signal(&first, rustix::process::Signal::CONT);
    assert_eq!((first.status(), shell.lines("runs").len()), (Some(0), 1));
}

#[test]
fn a_server_that_is_stopped_does_not_hang_the_loop() {
    let cluster = Cluster::new();
    let mut shell = cluster.shell();
    shell.0.url += "?connect_timeout=2";
    shell.write("host", &format!("echo >> runs; {}", cluster.signal("STOP")));
    let mut running = shell.start("loop g --agent ada -- sh host");
    wait_for(|| shell.has_logged("Waiting to record the work: cannot reach PostgreSQL"));
    assert_eq!(shell.exits(2, "status")["error_code"], "store_unreachable");
    cluster.script(&cluster.signal("CONT"));
    assert_eq!((running.status(), shell.lines("runs").len()), (Some(0), 1));
}
