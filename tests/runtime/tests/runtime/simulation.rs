//! A quick share of the simulation. `cargo run --release --bin simulate -- 1 SEED` replays a schedule.

use vocable_runtime_tests::simulation::{Counts, Flaw, run};

#[test]
fn every_promise_holds_under_every_fault() {
    let mut seen = Counts::new();
    (0..400).for_each(|seed| seen.extend(run(seed, None).unwrap_or_else(|report| panic!("{report}")).counts));
    let faults = [
        "crashes",
        "clock jumps",
        "ambiguous commits",
        "late commits",
        "late effects",
        "lost replies",
        "lost effect replies",
    ];
    let outcomes = ["turns replayed", "repairs settle_turn", "error lease_lost", "error effect_outcome_unknown"];
    let stops = ["a hold", "a gate", "a dependency", "a pause", "a cancel"].map(|it| format!("turns stopped by {it}"));
    let commands =
        ["finish_turn", "charge_run", "correct_summary", "poll_monitor"].map(|it| format!("commits of {it}"));
    assert!(commands.iter().all(|name| seen.contains_key(name)), "{seen:?}");
    assert!(stops.iter().all(|name| seen.contains_key(name)), "{seen:?}");
    assert!(faults.iter().chain(&outcomes).all(|name| seen.contains_key(*name)), "{seen:?}");
}

#[test]
fn a_seed_replays() {
    (0..10).for_each(|seed| assert_eq!(run(seed, None), run(seed, None)));
    assert_ne!(run(0, None), run(1, None));
}

#[test]
fn a_planted_flaw_is_caught_and_its_seed_fails_again() {
    for flaw in [Flaw::StoreHidesReceipts, Flaw::StoreDropsCommits, Flaw::ProviderTakesRepeats] {
        let seed =
            (0..3000).find(|seed| run(*seed, Some(flaw)).is_err()).unwrap_or_else(|| panic!("{flaw:?} was missed"));
        assert!(run(seed, Some(flaw)).is_err());
    }
}
