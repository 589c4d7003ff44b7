//! All that outlives a crash, and the one source of chance.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use corosensei::Yielder;
use fastrand::Rng;
use serde_json::Value;
use vocable_runtime::store::{Checkpoint, Commit};

use super::agent::Task;
use super::judge::Judge;
use super::outside::Provider;
use super::{AGENTS, LEASE_MS};

/// How often each fault and outcome occurred.
pub type Counts = BTreeMap<String, u64>;

/// A broken promise of the world's, to show that the checks can fail.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    StoreHidesReceipts,
    StoreDropsCommits,
    ProviderTakesRepeats,
}

/// A commit on its way, with who sent it and under which lease's key.
#[derive(Clone)]
pub(super) struct Write {
    pub commit: Commit,
    pub checkpoint: Option<Checkpoint>,
    pub process: usize,
    pub key: Option<String>,
}

/// An effect on its way.
pub(super) struct Request {
    pub provider: Provider,
    pub key: String,
    pub payload: Value,
}

#[derive(Default)]
pub(super) struct World {
    pub rng: Rng,
    pub flaw: Option<Flaw>,
    /// The chance of a fault at each opportunity.
    pub rate: f64,
    pub now: i64,
    pub log: Vec<Commit>,
    pub checkpoint: Option<Checkpoint>,
    /// Commits that were reported as ambiguous, and may yet land.
    pub late: Vec<Write>,
    /// Effects that timed out, and may yet happen.
    pub in_flight: Vec<Request>,
    /// The keys of the effects that happened, and of those that were refused for good.
    pub happened: BTreeSet<String>,
    pub refused: BTreeSet<String>,
    /// The process that is running.
    pub process: usize,
    /// What each process had written down that it was doing.
    pub tasks: [Option<Task>; AGENTS.len()],
    /// The key of the lease that each process believes it holds.
    pub keys: [Option<String>; AGENTS.len()],
    pub serial: u64,
    pub judge: Judge,
    pub counts: Counts,
    pub trace: Vec<String>,
}

thread_local! {
    static WORLD: RefCell<World> = RefCell::default();
    static YIELDER: Cell<*const Yielder<(), ()>> = const { Cell::new(std::ptr::null()) };
}

pub(super) fn world<T>(act: impl FnOnce(&mut World) -> T) -> T {
    WORLD.with_borrow_mut(act)
}

pub(super) fn chance(of: f64) -> bool {
    world(|it| it.rng.f64() < of)
}

pub(super) fn pick<T: Clone>(items: &[T]) -> T {
    items[world(|it| it.rng.usize(..items.len()))].clone()
}

/// Whether this fault strikes now.
pub(super) fn fault(name: &str) -> bool {
    world(|it| it.strikes(name))
}

pub(super) fn enter(yielder: &Yielder<(), ()>) {
    YIELDER.set(yielder);
}

/// Lets the scheduler run. Outside an agent it does nothing.
#[expect(unsafe_code, reason = "a coroutine's yielder cannot be passed through the runtime")]
pub(super) fn pause() {
    // SAFETY: the pointer is set only while its coroutine is the one that runs.
    if let Some(yielder) = unsafe { YIELDER.replace(std::ptr::null()).as_ref() } {
        yielder.suspend(());
        enter(yielder);
    }
}

impl World {
    pub fn start(seed: u64, flaw: Option<Flaw>) {
        let mut rng = Rng::with_seed(seed);
        let rate = [0.005, 0.02, 0.06][rng.usize(..3)];
        YIELDER.set(std::ptr::null());
        WORLD.set(Self { rng, flaw, rate, now: 1_800_000_000_000, ..Self::default() });
    }

    pub fn calm(&mut self) {
        self.rate = 0.0;
        std::mem::take(&mut self.late).into_iter().for_each(|write| _ = self.land(write));
        std::mem::take(&mut self.in_flight).into_iter().for_each(|request| _ = self.serve(request));
    }

    pub fn count(&mut self, name: &str) {
        *self.counts.entry(name.to_owned()).or_default() += 1;
        self.trace.push(format!("{}: {name}", self.process));
    }

    pub fn strikes(&mut self, name: &str) -> bool {
        let strikes = self.rng.f64() < self.rate;
        strikes.then(|| self.count(name));
        strikes
    }

    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    pub fn tick(&mut self, process: usize) {
        self.process = process;
        self.now += self.rng.i64(0..LEASE_MS / 200);
        if self.strikes("clock jumps") {
            self.now +=
                [LEASE_MS / 2, LEASE_MS, LEASE_MS, -LEASE_MS / 2, -3 * LEASE_MS, 500 * LEASE_MS][self.rng.usize(..6)];
        }
        if self.rng.f64() < 0.1
            && let Some(write) = self.late.pop()
            && self.land(write)
        {
            self.count("late commits");
        }
        if self.rng.f64() < 0.02
            && let Some(request) = self.in_flight.pop()
        {
            self.count("late effects");
            self.serve(request);
        }
    }

    /// Makes the effect happen, unless its provider refuses it.
    pub fn serve(&mut self, Request { provider, key, payload }: Request) -> bool {
        let is_repeat = self.happened.contains(&key);
        if self.refused.contains(&key) || !is_repeat && self.strikes("refused effects") {
            self.refused.insert(key);
            return false;
        }
        if !(is_repeat && provider == Provider::Keyed && self.flaw != Some(Flaw::ProviderTakesRepeats)) {
            self.judge.effect(&payload);
            self.happened.insert(key);
            self.count("effects");
        }
        true
    }

    /// Appends on condition.
    pub fn land(&mut self, write: Write) -> bool {
        let is_repeat = self.log.iter().any(|known| known.operation == write.commit.operation);
        let fits = write.commit.parent == self.log.last().map_or("", |last| &last.digest)
            && (!is_repeat || self.flaw == Some(Flaw::StoreHidesReceipts));
        if fits {
            let (summary, granted) = self.judge.commit(&write);
            self.trace.push(format!("{}: {summary}", write.process));
            if granted.is_some() {
                self.keys[write.process] = granted;
            }
            self.log.push(write.commit);
            self.checkpoint = write.checkpoint.or(self.checkpoint.take());
        }
        fits
    }
}
