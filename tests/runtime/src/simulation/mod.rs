//! Several agents do random work on one goal, under random faults. A seed gives one schedule.
//!
//! Each agent is a coroutine that pauses before and after every store call and effect. At a pause it
//! may be overtaken, stall or crash, and the clock may jump. The runtime and its lock files are real.

mod agent;
mod books;
mod judge;
mod outside;
mod person;
mod stops;
mod world;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::time::Duration;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult};
use vocable_runtime::Runtime;

use self::outside::{Provider, Store};
pub use self::world::{Counts, Flaw};
use self::world::{World, chance, pick, world};

const GOAL: &str = "goal";
/// Long enough that no heartbeat comes due in real time.
const LEASE_MS: i64 = 3_600_000;
/// Two processes share a name, and so may meet in one turn.
const AGENTS: [&str; 3] = ["ada", "ada", "bo"];
const STEPS: usize = 1200;
/// What each run of a host costs.
const COST_USD: f64 = 0.25;

/// What a schedule did. The same seed gives the same again.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub counts: Counts,
    pub trace: Vec<String>,
}

/// Runs one schedule, or says which promise it broke.
pub fn run(seed: u64, flaw: Option<Flaw>) -> Result<Run, String> {
    let folder = tempfile::tempdir().expect("there is room for a folder");
    World::start(seed, flaw);
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        storm(folder.path());
        world(World::calm);
        let mut runtime = runtime(&folder.path().join("elsewhere"));
        person::see_it_through(&mut runtime);
        judge::at_the_end(&mut runtime);
    }));
    let run = world(|it| Run { counts: std::mem::take(&mut it.counts), trace: std::mem::take(&mut it.trace) });
    outcome.map_err(|panic| {
        let broken = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let broken = broken.unwrap_or("a check failed");
        format!("{}\nseed {seed}: {broken}", run.trace.join("\n"))
    })?;
    Ok(run)
}

fn runtime(machine: &Path) -> Runtime {
    let runtime = Runtime::new(Box::new(Store::default())).with_locks(machine, Duration::ZERO);
    Provider::ALL.into_iter().fold(runtime, |runtime, provider| runtime.with_provider(provider.name(), provider))
}

fn spawn(process: usize, folder: &Path) -> Coroutine<(), (), ()> {
    let machine = folder.join(pick(&["here", "here", "there"]));
    Coroutine::with_stack(DefaultStack::new(1 << 20).expect("there is room for a stack"), move |yielder, ()| {
        world::enter(yielder);
        agent::live(process, runtime(&machine));
    })
}

fn storm(folder: &Path) {
    let mut processes: Vec<_> = (0..AGENTS.len()).map(|process| spawn(process, folder)).collect();
    let (mut wakes, mut process) = ([0; AGENTS.len()], 0);
    for step in 0..STEPS {
        let rate = world(|it| it.rate);
        if chance(0.2) || wakes[process] > step {
            process = pick(&[0, 1, 2]);
        }
        world(|it| it.tick(process));
        if wakes[process] > step {
            continue;
        } else if chance(rate / 2.0) {
            // Dropping it unwinds its stack, which closes its lock file and no more.
            processes[process] = spawn(process, folder);
            world(|it| it.count("crashes"));
        } else if chance(rate / 2.0) {
            wakes[process] = step + pick(&[20, 100, 250]);
            // A machine that sleeps wakes past its lease.
            chance(0.3).then(|| world(|it| it.now += LEASE_MS));
        }
        assert!(matches!(processes[process].resume(()), CoroutineResult::Yield(())), "an agent never ends");
    }
}
