//! Runs a long round of one of the fuzzers, on all cores. `fuzz/README.md` says how.

use std::ops::Range;
use std::process::ExitCode;
use std::sync::Mutex;

use vocable_tests::fuzz::{Damage, Fuzzer, PYTHON, PYTHON_PLACES, TYPESCRIPT, TYPESCRIPT_PLACES, Tally};

/// More would mostly be of the same kinds.
const MAX_FAILURES: usize = 8;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let number = |position: usize| arguments.get(position).and_then(|it| it.parse::<u64>().ok());
    let (name, first) = (arguments.first().map_or("", String::as_str), number(2).unwrap_or(0));
    let (name, renames) = name.strip_suffix("-rename").map_or((name, false), |it| (it, true));
    let language = [PYTHON, PYTHON_PLACES, TYPESCRIPT, TYPESCRIPT_PLACES].into_iter().find(|it| it.name == name);
    let Some(count) = number(1).filter(|_| language.is_some() || name == "damage") else {
        eprintln!("usage: fuzz python[-places|-rename]|typescript[-places|-rename]|damage COUNT [FIRST_SEED]");
        return ExitCode::from(2);
    };
    let (vocable, seeds) =
        (&std::env::current_exe().expect("it has a path").with_file_name("vocable"), first..first + count);
    let total = match language {
        Some(language) => on_all_cores(seeds, || {
            let mut fuzzer = Fuzzer::new(language, &language.grammar(), vocable);
            move |seed| if renames { fuzzer.rename(seed) } else { fuzzer.run(seed) }
        }),
        None => on_all_cores(seeds, || {
            let damage = Damage::default();
            move |seed| Tally { programs: 1, failures: Vec::from_iter(damage.run(vocable, seed)), ..Tally::default() }
        }),
    };
    let Tally { programs, invalid, resolved, forwarded, unknown, undecided, renamed, failures } = &total;
    println!("{} of {programs} programs failed.", failures.len());
    if let Some(share) = (100 * resolved).checked_div(total.sites()) {
        println!("{invalid} were invalid. In the others, {} sites wrote a string.", total.sites());
        println!(
            "{resolved} were resolved ({share}%), {forwarded} forwarded, {unknown} unknown and {undecided} undecided."
        );
    }
    renamed.iter().for_each(|(outcome, count)| println!("{outcome:?}: {count}"));
    ExitCode::from(u8::from(!failures.is_empty()))
}

fn on_all_cores<F: FnMut(u64) -> Tally>(seeds: Range<u64>, fuzzer: impl Fn() -> F + Sync) -> Tally {
    let shared = Mutex::new((seeds, Tally::default()));
    let next = |done: Tally| {
        let (seeds, total) = &mut *shared.lock().expect("no thread has failed");
        done.failures.iter().for_each(|failure| println!("{failure}"));
        total.add(done);
        seeds.next().filter(|_| total.failures.len() < MAX_FAILURES)
    };
    std::thread::scope(|threads| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            threads.spawn(|| {
                let (mut run, mut done) = (fuzzer(), Tally::default());
                while let Some(seed) = next(done) {
                    done = run(seed);
                }
            });
        }
    });
    shared.into_inner().expect("no thread has failed").1
}
