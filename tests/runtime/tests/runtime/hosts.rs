//! Commands as hosts, the lock of an attempt, and the renewal of its lease.

use std::process::Command;
use std::time::Duration;

use vocable_runtime::HostCommand;

use crate::processes::lines;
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
    let (place, mut runtime) = goal_in(Kind::Sqlite, CreateGoal::new(), 1);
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
        place.pass(MINUTE);
        let outcome = runtime.run_turn("g", "ada", script, |work| HostCommand::new(shell(&place, script)).run(work));
        assert_eq!(outcome.unwrap().settled().unwrap().result.result_kind, expected, "{script}");
    }
    let envelope: Envelope = serde_json::from_str(&lines(&place, "envelope")[0]).unwrap();
    assert_eq!((envelope.todo.text.as_str(), &envelope.key), ("todo 1", &lines(&place, "key")[0]));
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
            // A renewal may come in between.
            wait_for(|| {
                place.pass(MINUTE);
                place.runtime().send(AcquireLease::new("t1", "bo")).is_ok()
            });
        });
        let lost = runtime.run_turn("g", "ada", "one", |work| {
            HostCommand::new(shell(&place, "flock held sh -c 'touch started; sleep 100' & wait")).run(work)
        });
        assert_eq!(code(lost), ErrorCode::LeaseLost);
    });
    wait_for(|| std::fs::File::open(place.path("held")).unwrap().try_lock().is_ok());
}

#[test]
fn a_lease_that_ran_out_and_that_nobody_took_still_takes_its_result() {
    let (place, mut runtime) = goal(1);
    let outcome = runtime.run_turn("g", "ada", "one", |_| {
        place.pass(10 * MINUTE);
        done()
    });
    assert_eq!(outcome.unwrap().settled().unwrap().result.result_kind, ResultKind::Completed);
}
