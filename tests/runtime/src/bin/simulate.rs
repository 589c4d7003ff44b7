//! `simulate COUNT [FIRST_SEED]` runs schedules on all cores. A failure prints its trace and its seed.

use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use vocable_runtime_tests::simulation::{Counts, run};

fn main() -> ExitCode {
    let number =
        |position| std::env::args().nth(position).map(|it| it.parse::<u64>().expect("the arguments are numbers"));
    let (count, first) = (number(1).unwrap_or(1000), number(2).unwrap_or(0));
    let (next, totals, failure) = (AtomicU64::new(first), Mutex::new(Counts::new()), Mutex::new(None));
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for seed in seeds.take_while(|seed| *seed < first + count && failure.lock().unwrap().is_none()) {
                    match run(seed, None) {
                        Ok(run) => run
                            .counts
                            .into_iter()
                            .for_each(|(name, count)| *totals.lock().unwrap().entry(name).or_default() += count),
                        Err(report) => *failure.lock().unwrap() = Some(report),
                    }
                }
            });
        }
    });
    if let Some(report) = failure.into_inner().unwrap() {
        println!("{report}");
        return ExitCode::FAILURE;
    }
    totals.into_inner().unwrap().iter().for_each(|(name, total)| println!("{total:>10} {name}"));
    println!("{count} schedules kept every promise.");
    ExitCode::SUCCESS
}
