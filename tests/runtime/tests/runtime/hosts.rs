//! Commands as hosts, the lock of an attempt, and the renewal of its lease.

use std::process::Command;
use std::time::Duration;

use vocable_runtime::HostCommand;

use crate::processes::{lines, succeeds, worker};
use crate::*;

fn shell(place: &Place, script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]).current_dir(place.path(""));
    command
}

#[track_caller]
fn wait_for(mut has_happened: impl FnMut() -> bool) {
    assert!(
        (0..3000).any(|_| has_happened() || (std::thread::sleep(Duration::from_millis(10)), false).1),
        "it never happened"
    );
}

#[test]
fn a_commands_exit_status_and_file_are_its_result() {
    let (place, mut runtime) = goal_in(Kind::Sqlite, CreateGoal::new().with_max_retries(9), 1);
    let cases = [
        ("exit 3", ResultKind::HostFailed),
        (r#"echo '{"kind": "completed"}' > "$VOCABLE_RESULT"; exit 1"#, ResultKind::HostFailed),
        (r#"echo '{"kind": "finished"}' > "$VOCABLE_RESULT""#, ResultKind::ValidationFailed),
        (r#"echo '{"kind": "progressed"}' > "$VOCABLE_RESULT""#, ResultKind::Progressed),
        (r#"cat > envelope; echo "$VOCABLE_TURN_KEY" > key"#, ResultKind::Completed),
    ];
    let missing =
        runtime.run_turn("g", "ada", "missing", |work| HostCommand::new(Command::new(place.path("none"))).run(work));
    assert_eq!(missing.unwrap().settled().unwrap().result.result_kind, ResultKind::HostBroken);
    for (script, expected) in cases {
        let outcome = runtime.run_turn("g", "ada", script, |work| HostCommand::new(shell(&place, script)).run(work));
        assert_eq!(outcome.unwrap().settled().unwrap().result.result_kind, expected, "{script}");
    }
    let envelope: Envelope = serde_json::from_str(&lines(&place, "envelope")[0]).unwrap();
    assert_eq!((envelope.todo.text.as_str(), &envelope.key), ("todo 1", &lines(&place, "key")[0]));
}

#[test]
fn a_host_that_outlives_its_runtime_keeps_the_turn() {
    let (place, _) = goal(1);
    let script = "echo $VOCABLE_TURN_KEY >> keys; until [ -e go ] || [ ! -e keys ]; do sleep 0.02; done";
    let mut first = worker(&place, &place.url, "shell", script);
    wait_for(|| lines(&place, "keys").len() == 1);
    first.kill().and_then(|()| first.wait()).unwrap();
    let said = worker(&place, &place.url, "shell", script).wait_with_output().unwrap().stdout;
    assert!(said.starts_with(b"turn_in_progress"), "{}", String::from_utf8_lossy(&said));

    std::fs::write(place.path("go"), "").unwrap();
    succeeds(worker(&place, &place.url, "shell", script));
    let keys = lines(&place, "keys");
    assert_eq!(keys, [keys[0].clone(), keys[0].clone()]);
}

#[test]
fn a_lease_is_renewed_while_the_host_works() {
    let (place, _) = goal_in(Kind::Sqlite, CreateGoal::new().with_lease_ms(3000), 1);
    let [mut runtime, mut watcher] = [(); 2].map(|()| Runtime::open(&place.url).unwrap());
    let outcome = runtime.run_turn("g", "ada", "slow", |work| {
        let mut expiry = || watcher.holders("g").unwrap()[0].expires_at.unwrap();
        let first = expiry();
        wait_for(|| expiry() > first + 3000);
        assert!(!work.is_lost());
        done()
    });
    assert_eq!(outcome.unwrap().settled().unwrap().result.result_kind, ResultKind::Completed);
}

#[test]
fn losing_the_lease_kills_the_hosts_process_group() {
    let (place, mut runtime) = goal_in(Kind::Sqlite, CreateGoal::new().with_lease_ms(3000), 1);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            wait_for(|| place.path("started").exists());
            place.pass(MINUTE);
        });
        let lost = runtime.run_turn("g", "ada", "one", |work| {
            HostCommand::new(shell(&place, "sleep 600 & touch started; wait")).run(work)
        });
        assert_eq!(code(lost), ErrorCode::LeaseLost);
    });
    // `sleep` inherited the lock, so this could not begin if it still lived.
    assert_eq!(runtime.turn("one", done()).result_kind, ResultKind::Completed);
}
