//! A seeded share of each fuzzer. `fuzz/README.md` says how to run more.

use vocable_tests::binary;
use vocable_tests::fuzz::{
    Damage, Fuzzer, Language, PYTHON, PYTHON_PLACES, Renamed, TYPESCRIPT, TYPESCRIPT_PLACES, Tally,
};

const PROGRAMS: u64 = 200;

fn is_sound(language: Language) {
    let (mut fuzzer, mut total) = (Fuzzer::new(language, &language.grammar(), &binary("vocable")), Tally::default());
    (0..PROGRAMS).for_each(|seed| total.add(fuzzer.run(seed)));
    assert!(total.failures.is_empty(), "{}", total.failures.join("\n"));
    // Neither programs that do nothing nor a tracer that knows nothing may pass.
    assert!(total.sites() > 10 * total.programs, "only {} sites wrote a string", total.sites());
    assert!(total.resolved * 100 > total.sites() * 55, "{} of {} are resolved", total.resolved, total.sites());
}

#[test]
fn python_sites_hold_all_that_is_written() {
    is_sound(PYTHON);
}

#[test]
fn typescript_sites_hold_all_that_is_written() {
    is_sound(TYPESCRIPT);
}

#[test]
fn python_writes_are_sites_or_undecided() {
    is_sound(PYTHON_PLACES);
}

#[test]
fn typescript_writes_are_sites_or_undecided() {
    is_sound(TYPESCRIPT_PLACES);
}

fn renames_safely(language: Language) {
    let (mut fuzzer, mut total) = (Fuzzer::new(language, &language.grammar(), &binary("vocable")), Tally::default());
    (0..60).for_each(|seed| total.add(fuzzer.rename(seed)));
    assert!(total.failures.is_empty(), "{}", total.failures.join("\n"));
    // A rename that refuses or leaves everything may not pass.
    let count = |outcome| total.renamed.get(&outcome).copied().unwrap_or_default();
    assert!(count(Renamed::Wholly) > 15 && count(Renamed::Wholly) > 2 * count(Renamed::Partly), "{:?}", total.renamed);
    assert_eq!(count(Renamed::Uneven), 0);
}

#[test]
fn python_writes_the_same_after_a_rename() {
    renames_safely(PYTHON);
}

#[test]
fn typescript_writes_the_same_after_a_rename() {
    renames_safely(TYPESCRIPT);
}

/// An annotation is trusted, so one that is false loses the receiver's type without a trace.
#[test]
fn a_lost_type_is_found_and_shrunk() {
    let grammar = PYTHON_PLACES.grammar() + "[Declaration]\n9| def ‹+f›(it) -> Memo:\n      return it‹fix +f›\n";
    let mut fuzzer = Fuzzer::new(PYTHON_PLACES, &grammar, &binary("vocable"));
    let failure = (0..20).find_map(|seed| fuzzer.run(seed).failures.pop()).expect("one of them fails");
    assert!(failure.contains("-> Memo:"), "{failure}");
    assert_eq!(failure.matches("note(").count(), 1, "{failure}");
}

/// `exec` is beyond the promise, so a grammar that has it must fail.
#[test]
fn a_lost_value_is_found_and_shrunk() {
    let grammar =
        PYTHON.grammar() + "[Driver]\n9| ‹+s› = ‹text›\n  exec('‹+s› = \"hidden\"')\n  sink[‹site›].phase = ‹+s›\n";
    let mut fuzzer = Fuzzer::new(PYTHON, &grammar, &binary("vocable"));
    let failure = (0..20).find_map(|seed| fuzzer.run(seed).failures.pop()).expect("one of them fails");
    assert!(failure.contains("wrote \"hidden\""), "{failure}");
    assert_eq!(failure.matches("sink[").count(), 1, "{failure}");
}

#[test]
fn damaged_sources_get_a_report() {
    let (damage, vocable) = (Damage::default(), binary("vocable"));
    let failures: Vec<String> = (0..400).filter_map(|seed| damage.run(&vocable, seed)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
