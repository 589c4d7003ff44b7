//! Runs a long round of one of the fuzzers. `fuzz/README.md` says how.

use std::process::ExitCode;
use std::sync::Mutex;

use vocable_tests::fuzz::{Fuzzer, PYTHON, TYPESCRIPT, Tally};

/// More would mostly be of the same kinds.
const MAX_FAILURES: usize = 8;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let number = |position: usize| arguments.get(position).and_then(|it| it.parse::<u64>().ok());
    let language = [PYTHON, TYPESCRIPT].into_iter().find(|it| arguments.first().is_some_and(|name| name == it.name));
    let (Some(language), Some(count)) = (language, number(1)) else {
        eprintln!("usage: fuzz python|typescript COUNT [FIRST_SEED]");
        return ExitCode::from(2);
    };
    let vocable = std::env::current_exe().expect("it has a path").with_file_name("vocable");
    let first = number(2).unwrap_or(0);
    let (seeds, total) = (Mutex::new(first..first + count), Mutex::new(Tally::default()));
    let goes_on = |_: &u64| total.lock().expect("no thread has failed").failures.len() < MAX_FAILURES;
    let next = || seeds.lock().expect("no thread has failed").next().filter(goes_on);
    std::thread::scope(|threads| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            threads.spawn(|| {
                let mut fuzzer = Fuzzer::new(language, &language.grammar(), &vocable);
                while let Some(seed) = next() {
                    if count == 1 { fuzzer.files(seed).iter().for_each(|(p, c)| println!("--- {p}\n{c}")); }
                    let tally = fuzzer.run(seed);
                    tally.failures.iter().for_each(|failure| println!("{failure}"));
                    total.lock().expect("no thread has failed").add(tally);
                }
            });
        }
    });
    let total = total.into_inner().expect("no thread has failed");
    let Tally { programs, invalid, resolved, forwarded, unknown, failures } = &total;
    println!("{programs} programs, of which {invalid} were invalid and {} have an unsound site.", failures.len());
    let share = 100 * resolved / total.sites().max(1);
    println!("{} sites wrote a string: {resolved} resolved ({share}%), {forwarded} forwarded, {unknown} unknown.", total.sites());
    ExitCode::from(u8::from(!failures.is_empty()))
}
