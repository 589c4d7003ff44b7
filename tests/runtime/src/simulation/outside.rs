//! A store and three providers that keep their contracts, and fail in every way that those allow.

use serde_json::{Value, json};
use vocable_runtime::agent::{StoreFault, StoreOutcome};
use vocable_runtime::store::{AuthorityStore, Checkpoint, Commit, Revision, StoreId};
use vocable_runtime::{EffectCall, EffectError, EffectProvider, Error, OperationId, Readback, Result};

use super::world::{Flaw, Request, World, Write, chance, fault, pause, world};

pub(super) struct Store(StoreId);

impl Default for Store {
    fn default() -> Self {
        Self(StoreId("simulated".to_owned()))
    }
}

fn failure<T>(outcome: StoreOutcome) -> Result<T> {
    Err(Error::store(outcome, StoreFault::StoreUnreachable, "a simulated fault"))
}

fn read<T>(answer: impl FnOnce(&mut World) -> T) -> Result<T> {
    // A heartbeat goes by real time, on a thread that has no world. It must not change a schedule.
    if world(|it| it.now == 0) {
        return failure(StoreOutcome::Unavailable);
    }
    pause();
    let answer = world(answer);
    pause();
    if chance(0.3) && fault("failed reads") { failure(StoreOutcome::Unavailable) } else { Ok(answer) }
}

impl AuthorityStore for Store {
    fn identity(&self) -> &StoreId {
        &self.0
    }

    fn now(&mut self) -> Result<i64> {
        read(|it| it.now)
    }

    fn goals(&mut self) -> Result<Vec<String>> {
        read(|it| it.log.first().map(|_| super::GOAL.to_owned()).into_iter().collect())
    }

    fn load(&mut self, _goal: &str) -> Result<Option<Checkpoint>> {
        read(|it| it.checkpoint.clone())
    }

    fn commit(&mut self, _goal: &str, commits: &[Commit], checkpoint: Option<&Checkpoint>) -> Result<()> {
        let (commit, checkpoint) = (commits[0].clone(), checkpoint.cloned());
        let write = world(|it| Write { commit, checkpoint, process: it.process, key: it.keys[it.process].clone() });
        pause();
        if fault("failed commits") {
            return failure(StoreOutcome::Failed);
        } else if fault("ambiguous commits") {
            world(|it| it.rng.bool().then(|| it.late.push(write)));
            pause();
            return failure(StoreOutcome::Ambiguous);
        } else if world(|it| it.flaw == Some(Flaw::StoreDropsCommits)) && fault("dropped commits") {
            return Ok(());
        }
        let has_landed = world(|it| it.land(write));
        pause();
        match has_landed {
            _ if fault("lost store replies") => failure(StoreOutcome::Ambiguous),
            true => Ok(()),
            false => Err(Error::conflict()),
        }
    }

    fn receipt(&mut self, _goal: &str, operation: &OperationId) -> Result<Option<Commit>> {
        read(|it| {
            let is_hidden = it.flaw == Some(Flaw::StoreHidesReceipts) && it.strikes("hidden receipts");
            it.log.iter().find(|commit| !is_hidden && commit.operation == *operation).cloned()
        })
    }

    fn scan(&mut self, _goal: &str, from: Revision, limit: usize) -> Result<Vec<Commit>> {
        read(|it| it.log.iter().skip(from.0 as usize - 1).take(limit).cloned().collect())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Provider {
    /// It reads back, and refuses a repeated key.
    Keyed,
    /// It only reads back.
    Logged,
    Blind,
}

impl Provider {
    pub const ALL: [Self; 3] = [Self::Keyed, Self::Logged, Self::Blind];

    pub fn name(self) -> &'static str {
        ["keyed", "logged", "blind"][self as usize]
    }
}

/// Effects are far fewer than store calls.
fn frequent_fault(name: &str) -> bool {
    (0..5).any(|_| fault(name))
}

impl EffectProvider for Provider {
    fn run(&mut self, call: &EffectCall) -> Result<Value, EffectError> {
        pause();
        let request = Request { provider: *self, key: call.key.to_owned(), payload: call.payload.clone() };
        if frequent_fault("effects that timed out") {
            world(|it| it.rng.bool().then(|| it.in_flight.push(request)));
            return Err(EffectError::Uncertain("timed out".to_owned()));
        }
        let is_refused = !world(|it| it.serve(request));
        pause();
        match is_refused {
            _ if frequent_fault("lost effect replies") => Err(EffectError::Uncertain("timed out".to_owned())),
            true => Err(EffectError::Refused("no".to_owned())),
            false => Ok(json!("done")),
        }
    }

    fn read_back(&mut self, call: &EffectCall) -> Readback {
        pause();
        let has_happened = world(|it| it.happened.contains(call.key));
        pause();
        match has_happened {
            _ if *self == Self::Blind || frequent_fault("failed readbacks") => Readback::Unknown,
            true => Readback::Committed(json!("done")),
            false => Readback::Absent,
        }
    }

    fn refuses_repeats(&self) -> bool {
        *self == Self::Keyed
    }
}
