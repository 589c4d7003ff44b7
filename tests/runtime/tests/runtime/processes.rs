//! Real processes that race, are killed and lose their connection.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use vocable_runtime_tests::place::KINDS;

use crate::*;

fn worker(place: &Place, url: &str, mode: &str, argument: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_worker"));
    command.arg(url).arg(place.path("")).args([mode, argument]);
    command.stdout(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
fn succeeds(worker: Child) {
    let output = worker.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}

pub fn lines(place: &Place, name: &str) -> Vec<String> {
    std::fs::read_to_string(place.path(name)).unwrap_or_default().lines().map(str::to_owned).collect()
}

/// Each todo had one run of the host, one effect, one completion and one spend.
#[track_caller]
fn each_completed_once(place: &Place, todos: usize) {
    let mut runtime = Runtime::open(&place.url).unwrap();
    let mut expected: Vec<String> = (1..=todos).map(|number| format!("t{number}")).collect();
    let events = runtime.history("g", Default::default()).unwrap().into_iter().flat_map(|entry| entry.events);
    let completed = events.filter(|event| event.kind == EventKind::TodoCompleted).map(|event| event.subject).collect();
    let effects = lines(place, "effects").iter().map(|line| line.split('"').nth(1).unwrap().to_owned()).collect();
    expected.sort();
    for mut found in [lines(place, "hosts"), effects, completed] {
        found.sort();
        assert_eq!(found, expected, "{:?}", place.kind);
    }
    let quota = runtime.quota("g").unwrap();
    assert_eq!((quota.spent as usize, quota.reserved), (todos, 0));
    runtime.audit("g").unwrap();
}

#[test]
fn eight_under_one_name_race_for_a_goals_todos() {
    for kind in KINDS {
        let place = Place::new(kind);
        let racers: Vec<Child> = (0..8).map(|racer| worker(&place, &place.url, "race", &racer.to_string())).collect();
        racers.into_iter().for_each(succeeds);
        each_completed_once(&place, 80);
    }
}

#[test]
fn one_is_killed_between_an_effect_and_its_checkpoint() {
    for kind in KINDS {
        let (place, mut runtime) = goal_in(kind, CreateGoal::new(), 1);
        assert_eq!(worker(&place, &place.url, "die-after-effect", "").wait().unwrap().signal(), Some(9));
        assert_eq!(runtime.unsettled_turns("g").unwrap()[0].effects[0].status, EffectStatus::Prepared);
        assert_eq!(lines(&place, "effects").len(), 1);
        succeeds(worker(&place, &place.url, "turn", ""));
        each_completed_once(&place, 1);
    }
}

#[test]
fn one_is_killed_before_it_learns_of_a_commit() {
    for (kind, commit) in KINDS.into_iter().flat_map(|kind| ["1", "2", "3"].map(|commit| (kind, commit))) {
        let (place, mut runtime) = goal_in(kind, CreateGoal::new(), 1);
        assert_eq!(worker(&place, &place.url, "die-after-commit", commit).wait().unwrap().signal(), Some(9));
        if commit == "2" {
            // The effect is prepared and absent, and its provider would take a repeat.
            let said = worker(&place, &place.url, "turn", "").wait_with_output().unwrap().stdout;
            assert!(said.starts_with(b"effect_outcome_unknown"));
            let key = runtime.unsettled_turns("g").unwrap()[0].effects[0].key.clone();
            runtime.must(ResolveEffect::new(key, EffectResolution::Absent));
        }
        succeeds(worker(&place, &place.url, "turn", ""));
        each_completed_once(&place, 1);
    }
}

fn pump(from: &TcpStream, to: &TcpStream, passes: impl Fn(&[u8]) -> bool + Send + 'static) {
    let (mut from, mut to, mut buffer) = (from.try_clone().unwrap(), to.try_clone().unwrap(), vec![0; 1 << 16]);
    std::thread::spawn(move || {
        while from
            .read(&mut buffer)
            .is_ok_and(|size| size > 0 && passes(&buffer[..size]) && to.write_all(&buffer[..size]).is_ok())
        {}
        [from, to].map(|stream| stream.shutdown(Shutdown::Both))
    });
}

/// Passes traffic on to the place's server, but cuts the connection in place of each reply to a COMMIT.
/// With `stays_down` it takes no connection after that. Gives its URL and its count of cuts.
fn cutting_proxy(place: &Place, stays_down: bool) -> (String, Arc<AtomicUsize>) {
    let address = place.url.split(['@', '/']).nth(3).unwrap().to_owned();
    let (listener, cuts) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicUsize::new(0)));
    let url = place.url.replace(&address, &listener.local_addr().unwrap().to_string()) + "&sslmode=disable";
    let count = cuts.clone();
    std::thread::spawn(move || {
        for client in listener.incoming().flatten().filter(|_| !stays_down || count.load(SeqCst) == 0) {
            let (server, has_committed) = (TcpStream::connect(&address).unwrap(), Arc::new(AtomicBool::new(false)));
            let (flag, count) = (has_committed.clone(), count.clone());
            let watch = move |sent: &[u8]| {
                flag.fetch_or(sent.ends_with(b"COMMIT\0"), SeqCst);
                true
            };
            pump(&client, &server, watch);
            pump(&server, &client, move |_| has_committed.load(SeqCst).then(|| count.fetch_add(1, SeqCst)).is_none());
        }
    });
    (url, cuts)
}

#[test]
fn a_connection_is_cut_after_every_commit() {
    let (place, _) = goal_in(Kind::Postgres, CreateGoal::new(), 1);
    let (url, cuts) = cutting_proxy(&place, false);
    succeeds(worker(&place, &url, "turn", ""));
    assert_eq!(cuts.load(SeqCst), 3);
    each_completed_once(&place, 1);
    let added = Runtime::open(&url).unwrap().apply("g", "add", AddTodo::new("x")).unwrap();
    assert_eq!((added.result.id.as_str(), added.replayed), ("t2", false));
}

#[test]
fn a_server_that_stays_away_after_a_commit_leaves_it_ambiguous() {
    let (place, mut runtime) = goal_in(Kind::Postgres, CreateGoal::new(), 0);
    let error =
        Runtime::open(&cutting_proxy(&place, true).0).unwrap().apply("g", "add", AddTodo::new("x")).unwrap_err();
    assert!(error.outcome() == Some(StoreOutcome::Ambiguous) && error.advice().contains("same id"), "{error}");
    assert!(runtime.apply("g", "add", AddTodo::new("x")).unwrap().replayed);
}
