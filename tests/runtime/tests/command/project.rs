//! Three agents of three kinds finish one project in one repository, through all that can come in their way.

use std::collections::BTreeSet;

use crate::*;

const VALIDATOR: &str = r#"#!/bin/sh
if [ -e broken ]; then echo the build is broken; exit 1; fi
if grep -q 'die in validation' "$VOCABLE_ENVELOPE" && mkdir "$LEDGER/validated" 2>/dev/null; then kill -9 "$LOOP"; sleep 60; fi
touch dropping
! grep -q '^<<<<<<<' shared.txt
"#;

/// Kills a loop once, just after its merge has landed.
const GIT: &str = r#"#!/bin/sh
PATH=${PATH#*:} git "$@" || exit
case "$*" in *--ff-only*) if [ -e "$LEDGER/../../t12.txt" ] && mkdir "$LEDGER/merged" 2>/dev/null; then kill -9 $PPID; fi; esac
"#;

const MISHAPS: [&str; 11] = [
    "collide",
    "collide",
    "discover",
    "stumble",
    "ask",
    "'meet a limit' --agent ada",
    "'die at work'",
    "'die in validation'",
    "'fail once'",
    "publish --requires publish:site --waits-on t3,t4",
    "'follow on' --waits-on t1,t2,t5",
];

/// The person: a hook that answers each gate.
const PERSON: &str = r#"events g --follow --kind gate_opened --cursor-file out/cursor -- sh -c '
    vocable-runtime gate approve g "${VOCABLE_EVENT_TEXT%% *}" --answer "Call it teal"'"#;

#[test]
fn thirty_todos_are_each_merged_once_and_every_run_is_accounted_for() {
    let shell = Shell::with_goal("--validate 'LOOP=$PPID check' --max-cost 100", 0).with_stand_ins().with_repository();
    shell.install("check", VALIDATOR);
    shell.install("git", GIT);
    std::fs::create_dir(shell.0.path("out/ledger")).unwrap();
    MISHAPS.iter().for_each(|todo| drop(shell.ok(&format!("todo add g {todo}"))));
    for number in 12..=30 {
        let waits = if number % 3 == 0 { format!("--waits-on t{},t{}", number - 1, number - 5) } else { String::new() };
        shell.ok(&format!("todo add g plain {waits}"));
    }

    let (_person, deaths) = (shell.start(PERSON), std::sync::atomic::AtomicUsize::new(0));
    // Each run of the stand-in for Codex then costs what the others' do.
    each(["ada --preset claude", "bo --preset codex --price 50,1000", "cy --prompt -- prompted"], |agent| {
        loop {
            let mut command = shell.command(&format!("loop g --wait --worktree --agent {agent}"));
            command.env("WORK", vocable_tests::repository().join("tests/runtime/agents/project.py"));
            let output = command.env("LEDGER", shell.0.path("out/ledger")).env("REST", "2").output().unwrap();
            assert!(!String::from_utf8_lossy(&output.stderr).contains("Traceback"), "{output:?}");
            match output.status.code() {
                Some(code) => return assert_eq!(code, 0, "{output:?}"),
                None => deaths.fetch_add(1, std::sync::atomic::Ordering::SeqCst),
            };
        }
    });
    assert_eq!((deaths.into_inner(), shell.statuses()), (3, ["done"; 33].join(" ")));

    let mut merged: Vec<String> =
        shell.git("log --format='%(trailers:key=Vocable-Todo,valueonly)'").lines().map(str::to_owned).collect();
    merged.retain(|line| !line.is_empty());
    assert_eq!((merged.len(), shell.git("rev-list --count main")), (33, "34".to_owned()));
    for number in 1..=33 {
        assert!(
            merged.contains(&format!("g t{number}")) && shell.lines(&format!("t{number}.txt")).len() == 1,
            "t{number}"
        );
    }
    assert_eq!(BTreeSet::from_iter(shell.lines("shared.txt")), ["start", "t1", "t2"].map(str::to_owned).into());
    assert_eq!([shell.lines("before-death.txt"), shell.lines("half.txt")].concat(), ["kept", "half"]);
    assert_eq!(shell.git("log --format=%h -- broken dropping") + &shell.git("status --porcelain"), "");
    assert_eq!([shell.git("worktree list").lines().count(), shell.git("branch").lines().count()], [1, 1]);

    let records = shell.runtime().turn_records("g", None, usize::MAX).unwrap();
    let runs = |is_wanted: fn(&HostRun) -> bool| {
        let of = |it: &TurnRecord| {
            let runs = it.runs.iter().filter(|run| is_wanted(run));
            runs.map(|run| format!("{} {} {}", it.agent, it.turn, run.attempt)).collect::<Vec<_>>()
        };
        records.iter().flat_map(of).collect::<BTreeSet<_>>()
    };
    let (started, paid) = (shell.lines("out/ledger/started"), shell.lines("out/ledger/paid"));
    assert_eq!(runs(|_| true), BTreeSet::from_iter(started.clone()));
    assert_eq!(
        runs(|run| run.usage.as_ref().is_some_and(|it| it.cost_usd == Some(0.25))),
        BTreeSet::from_iter(paid.clone())
    );
    assert_eq!(runs(|run| run.ended_at.is_none()).len(), started.len() - paid.len());
    let total: f64 = records.iter().filter_map(|it| it.usage.as_ref()?.cost_usd).sum();
    assert_eq!([total, shell.ok("quota show g")["cost_usd"].as_f64().unwrap()], [0.25 * paid.len() as f64; 2]);
    let commits: BTreeSet<_> = records.iter().filter_map(|it| it.merged.clone()).collect();
    assert_eq!(commits, shell.git("rev-list --min-parents=1 main").lines().map(str::to_owned).collect());
    let causes: BTreeSet<_> = records.iter().filter_map(|it| Some(it.repair_hint.as_ref()?.cause.as_str())).collect();
    assert_eq!(causes, ["merge_conflict", "rate_limited", "validator_failed"].into());
    assert_eq!((shell.events(EventKind::GateClosed), &shell.ok("audit")["ok"]), (2, &json!(true)));
    println!("{} turns, {} runs, {} paid, ${total}", records.len(), started.len(), paid.len());
}
