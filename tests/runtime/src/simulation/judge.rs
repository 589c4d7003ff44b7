//! The promises. The judge keeps its own books, from the commits and effects as they land.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use vocable_runtime::agent::{EffectStatus, RecoveryKind, ResultKind, Settlement};
use vocable_runtime::{Result, Runtime};

use super::agent::Change;
use super::books::{self, Books};
use super::stops::Stops;
use super::world::{Write, world};
use super::{GOAL, LEASE_MS};

#[derive(Default)]
pub(super) struct Judge {
    events: BTreeMap<String, usize>,
    /// All that may happen only once.
    once: BTreeSet<String>,
    /// The stored claim of each todo.
    claims: BTreeMap<i64, Value>,
    epoch: i64,
    pub stops: Stops,
    pub books: Books,
    pub last_leased: Option<String>,
    /// Slots that were spent under a lease, and so were never reserved by a turn.
    lease_spends: usize,
    slots: Option<usize>,
    /// By turn, the run of the host whose effects have happened.
    runs: BTreeMap<String, Value>,
    answers: BTreeMap<String, (Change, Value)>,
    turns: BTreeSet<(String, String)>,
    settlements: BTreeMap<(String, String), Settlement>,
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Whether a lease is held is the one thing that a replay reports anew.
fn lasting(mut result: Value) -> Value {
    result.as_object_mut().map(|fields| fields.remove("held"));
    result
}

impl Judge {
    pub fn count(&self, event: &str) -> usize {
        self.events.get(event).copied().unwrap_or(0)
    }

    /// Kept results hold their slots too.
    pub fn lift_quota(&mut self) {
        assert_eq!(Some(self.slots_in_use()), self.slots.take(), "it waits with slots left");
    }

    fn slots_in_use(&self) -> usize {
        self.count("slot_reserved") + self.lease_spends - self.count("slot_released") - self.count("spend_voided")
    }

    fn only_once(&mut self, what: String) {
        assert!(self.once.insert(what.clone()), "{what} happened twice");
    }

    /// Gives a line for the trace, and the key of a lease that the commit grants to a turn.
    pub fn commit(&mut self, write: &Write) -> (String, Option<String>) {
        let body: Value = serde_json::from_str(&write.commit.body).expect("a body is JSON");
        let (command, at) = (text(&body["command"]), body["at"].as_i64().unwrap_or_default());
        let is_live = |it: &Value| {
            it["key"] != "" && it["expires_at"].as_i64().is_none_or(|end| (1..=2 * LEASE_MS).contains(&(end - at)))
        };
        let has = |kind: &str| items(&body["events"]).iter().any(|event| event["kind"] == kind);
        self.only_once(format!("the operation {}", write.commit.operation.as_str()));

        if ["renew_lease", "transfer_lease", "release_lease", "complete_todo", "advance_turn"].contains(&command) {
            let held = self.claims.values().find(|claim| Some(text(&claim["key"])) == write.key.as_deref());
            // A turn takes up again a lease that has run out, if nobody else has.
            let may_be_late = command == "advance_turn";
            assert!(held.is_some_and(|claim| may_be_late || is_live(claim)), "a stale holder wrote {command}");
        }
        self.books.commit(write.commit.revision.0, write.commit.operation.as_str(), &body);
        if ["finish_turn", "charge_run", "correct_summary", "poll_monitor"].contains(&command) {
            *self.events.entry(format!("commits of {command}")).or_default() += 1;
        }
        if let Some(stop) = self.stops.commit(&body) {
            *self.events.entry(format!("turns stopped by {stop}")).or_default() += 1;
        }
        *self.events.entry("turns rescued".to_owned()).or_default() += usize::from(command == "rescue_result");
        self.lease_spends += usize::from(command == "complete_todo" && has("slot_spent"));
        let mut granted = None;
        for change in items(&body["changes"]) {
            if let [todo, claim] = items(&change["claim"]) {
                let before = self.claims.insert(todo.as_i64().unwrap_or_default(), claim.clone()).unwrap_or_default();
                if claim["key"].as_str().is_some_and(|key| !key.is_empty() && key != before["key"]) {
                    let epoch = claim["epoch"].as_i64().unwrap_or_default();
                    assert!(epoch > std::mem::replace(&mut self.epoch, epoch), "the epoch {epoch} did not rise");
                    let is_taken =
                        command == "begin_turn" && before["turn"] != claim["turn"] && before["expires_at"].is_i64();
                    assert!(!(is_taken && is_live(&before)), "a turn took the live lease on t{todo}");
                    self.last_leased = Some(format!("t{todo}"));
                    granted = ["begin_turn", "finish_turn"].contains(&command).then(|| text(&claim["key"]).to_owned());
                }
            }
            if let [_, turn @ Value::Object(_)] = items(&change["turn"]) {
                self.turns.insert((text(&turn["agent"]).to_owned(), text(&turn["id"]).to_owned()));
            }
            if let [_, spend @ Value::Object(_)] = items(&change["spend"]) {
                self.only_once(format!("the spend of {} {}", spend["agent"], spend["turn"]));
            }
            if command == "create_goal" {
                self.slots = self.slots.or(change["charter"]["goal"]["slots"].as_u64().map(|slots| slots as usize));
            }
        }
        if has("result_journalled") {
            self.only_once(format!("a result for {}", body["request"]));
        }
        for event in items(&body["events"]) {
            *self.events.entry(text(&event["kind"]).to_owned()).or_default() += 1;
            if event["kind"] == "todo_completed" || event["kind"] == "todo_dropped" {
                self.only_once(format!("the closing of {}", event["subject"]));
            } else if event["kind"] == "todo_reopened" {
                assert!(self.once.remove(&format!("the closing of {}", event["subject"])), "a live todo was reopened");
            }
        }
        let used = self.slots_in_use();
        assert!(self.slots.is_none_or(|slots| used <= slots), "{used} slots are in use");
        let events: Vec<String> =
            items(&body["events"]).iter().map(|it| format!("{} {}", text(&it["kind"]), text(&it["subject"]))).collect();
        (format!("{command} at {at}: {}", events.join(", ")), granted)
    }

    pub fn effect(&mut self, payload: &Value) {
        self.only_once(format!("the effect {}", payload));
        let run = self.runs.entry(text(&payload["turn"]).to_owned()).or_insert(payload["run"].clone());
        assert_eq!(*run, payload["run"], "two runs of one turn's host had effects");
    }

    pub fn answered(&mut self, id: &str, change: &Change, was_committed: bool, answer: &Result<(Value, bool)>) {
        match answer {
            Ok((result, replayed)) => {
                assert!(*replayed || !was_committed, "{id} was committed, and is not marked as replayed");
                let first = self.answers.entry(id.to_owned()).or_insert((change.clone(), lasting(result.clone())));
                assert_eq!(first.1, lasting(result.clone()), "{id} had two results");
            }
            Err(error) => {
                assert!(!was_committed || error.outcome().is_some(), "{id} was committed, and is now refused: {error}")
            }
        }
    }

    pub fn settled(&mut self, settlement: Settlement) {
        let first =
            self.settlements.entry((settlement.agent.clone(), settlement.turn.clone())).or_insert(settlement.clone());
        assert_eq!(*first, settlement, "a turn settled in two ways");
        let has_failed = settlement.recovery_kind == RecoveryKind::RepairRequired;
        assert_eq!(settlement.repair_hint.is_some(), has_failed, "a failure has no hint, or a success has one");
    }
}

pub(super) fn at_the_end(runtime: &mut Runtime) {
    let audit = runtime.audit(GOAL).expect("the audit passes");
    assert_eq!(runtime.unsettled_turns(GOAL), Ok(Vec::new()), "a turn never settled");
    for (id, (change, _)) in world(|it| it.judge.answers.clone()) {
        let answer = change.apply(runtime, &id);
        assert!(answer.as_ref().is_ok_and(|(_, replayed)| *replayed), "{id} was acknowledged, and is lost: {answer:?}");
        world(|it| it.judge.answered(&id, &change, true, &answer));
    }
    books::at_the_end(runtime);
    let (mut committed, mut spends) = (BTreeSet::new(), 0);
    for (agent, turn) in
        world(|it| it.judge.turns.iter().chain(it.judge.settlements.keys()).cloned().collect::<BTreeSet<_>>())
    {
        let replay = runtime.run_turn(GOAL, &agent, &turn, |_| panic!("the settled {turn} ran its host"));
        let settlement = replay.expect("a replay works").settled().expect("a turn that began has settled").result;
        let happened = settlement.external_effects.iter().filter(|effect| effect.status == EffectStatus::Committed);
        committed.extend(happened.map(|effect| effect.key.clone()));
        // A cancel does not wait for a request that may still be on its way.
        let left = settlement.external_effects.iter().filter(|effect| effect.status == EffectStatus::Prepared);
        for effect in left {
            assert_eq!(settlement.result_kind, ResultKind::Cancelled, "a turn settled with an effect in doubt");
            committed.extend(world(|it| it.happened.get(&effect.key).cloned()));
        }
        spends += usize::from(settlement.effects.quota_spent);
        world(|it| it.judge.settled(settlement));
    }
    world(|it| {
        assert_eq!(committed, it.happened, "the journal and the world differ on what happened");
        let noted =
            it.judge.events.iter().filter(|(name, _)| name.starts_with("turns ") || name.starts_with("commits "));
        it.counts.extend(noted.map(|(name, count)| (name.clone(), *count as u64)));
        assert_eq!(
            spends + it.judge.lease_spends,
            it.judge.count("slot_spent"),
            "the turns and the ledger differ on what was spent"
        );
        assert_eq!(audit.commits as usize, it.log.len(), "a replay committed something");
        *it.counts.entry("commits".to_owned()).or_default() += audit.commits as u64;
    });
}
