//! Runs one fixture, and leaves its project in `target/fixture` for `vocable debug`.

use std::process::ExitCode;

use vocable_tests::{fixture, repository};

fn main() -> ExitCode {
    let Some(words) = std::env::args().nth(1) else {
        eprintln!("usage: fixture 'WORDS OF ITS HEADING'");
        return ExitCode::from(2);
    };
    let mut found = fixture::all();
    found.retain(|case| case.title().to_lowercase().contains(&words.to_lowercase()));
    // A whole heading may also be part of a longer one.
    let is_exact = |case: &fixture::Case| case.name == words || case.title() == words;
    if found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    let [case] = &found[..] else {
        eprintln!("{} fixtures have these words:", found.len());
        found.iter().for_each(|case| eprintln!("  {}", case.title()));
        return ExitCode::from(2);
    };
    let (failures, folder) = (case.check(), repository().join("target/fixture"));
    case.save(&folder);
    failures.iter().for_each(|failure| println!("{failure}"));
    println!(
        "{}: {}. Its project is in {}.",
        case.title(),
        if failures.is_empty() { "ok" } else { "FAILED" },
        folder.display()
    );
    ExitCode::from(u8::from(!failures.is_empty()))
}
