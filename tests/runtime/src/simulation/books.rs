//! The judge's own account of runs, costs, new todos and events, against which the records are held.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use vocable_runtime::Runtime;
use vocable_runtime::agent::ToldEvent;

use super::judge::{items, text};
use super::world::world;
use super::{COST_USD, GOAL};

#[derive(Default)]
pub(super) struct Books {
    /// By a turn's key and an attempt at it.
    runs: BTreeSet<String>,
    charged: BTreeSet<String>,
    ceiling: Option<f64>,
    /// The last that each closed todo was given.
    summaries: BTreeMap<String, Value>,
    /// The kind and the subject of each, by its cursor, in order.
    events: Vec<[String; 3]>,
    /// How many of those a follower has seen, and its saved cursor.
    followed: usize,
    pub cursor: Option<String>,
}

impl Books {
    pub fn commit(&mut self, revision: i64, operation: &str, body: &Value) {
        let has = |kind: &str| items(&body["events"]).iter().any(|event| event["kind"] == kind);
        let envelope = &body["result"]["work"][1];
        let is_new_run =
            envelope.is_object() && self.runs.insert(format!("{}/{}", text(&envelope["key"]), envelope["attempt"]));
        if has("run_charged") {
            let run = operation.trim_start_matches("vocable/run/");
            assert!(
                self.runs.contains(run) && self.charged.insert(run.to_owned()),
                "{run} was charged twice, or never ran"
            );
        }
        let is_over = self.ceiling.is_some_and(|most| self.charged.len() as f64 * COST_USD >= most);
        assert!(!(is_over && (has("slot_reserved") || is_new_run)), "a run began past the ceiling");
        let is_free = ["correct_summary", "poll_monitor"].contains(&text(&body["command"]));
        assert!(
            !(is_free && (has("slot_spent") || has("slot_reserved") || has("todo_reopened"))),
            "{} spent",
            body["command"]
        );

        let added = items(&body["events"]).iter().filter(|event| event["kind"] == "todo_added");
        let is_offspring = |id: &Value| {
            let mut todos = items(&body["changes"]).iter().map(|change| &change["todo"][1]);
            todos.any(|todo| {
                todo["id"] == *id && ["first of", "second of"].iter().any(|it| text(&todo["text"]).starts_with(it))
            })
        };
        let offspring = added.filter(|event| is_offspring(&event["subject"])).count();
        assert!(offspring == 0 || offspring == 2 && has("turn_settled"), "a result's todos were not added together");
        for change in items(&body["changes"]) {
            if change["charter"].is_object() {
                self.ceiling = change["charter"]["goal"]["max_cost_usd"].as_f64();
            } else if change["closed"].is_object() {
                self.summaries
                    .insert(text(&change["closed"]["id"]).to_owned(), change["closed"]["last_progress"].clone());
            }
        }
        for (index, event) in (1..).zip(items(&body["events"])) {
            self.events.push([
                format!("{revision}.{index}"),
                text(&event["kind"]).to_owned(),
                text(&event["subject"]).to_owned(),
            ]);
        }
    }

    /// An event may come again, and none may come before one that it follows.
    pub fn followed(&mut self, event: &ToldEvent) {
        let told = [event.cursor.clone(), event.kind.to_string(), event.subject.clone()];
        let place = self.events.iter().take(self.followed + 1).position(|it| *it == told);
        self.followed = self.followed.max(place.unwrap_or_else(|| panic!("{told:?} came out of order")) + 1);
    }
}

pub(super) fn at_the_end(runtime: &mut Runtime) {
    while world(|it| it.judge.books.followed < it.judge.books.events.len()) {
        let before = world(|it| it.judge.books.cursor.clone());
        super::agent::watch(runtime).expect("the store works");
        assert_ne!(before, world(|it| it.judge.books.cursor.clone()), "an event never came");
    }
    let records = runtime.turn_records(GOAL, None, usize::MAX).expect("the store works");
    let (runs, charged, summaries) =
        world(|it| (it.judge.books.runs.len(), it.judge.books.charged.len(), it.judge.books.summaries.clone()));
    let recorded: f64 = records.iter().filter_map(|it| it.usage.as_ref()?.cost_usd).sum();
    let counted = runtime.quota(GOAL).expect("the store works").cost_usd.unwrap_or(0.0);
    assert_eq!(
        records.iter().map(|it| it.runs.len()).sum::<usize>(),
        runs,
        "the records and the log differ on the runs"
    );
    assert_eq!(
        [recorded, counted],
        [charged as f64 * COST_USD; 2],
        "the records, the goal and the log differ on the cost"
    );
    for record in &records {
        let has_result = record.result_kind.is_some_and(|kind| !["abandoned", "cancelled"].contains(&kind.as_str()));
        let is_paid = record.turn.starts_with("calm") || record.runs.iter().any(|run| run.usage.is_some());
        assert!(is_paid || !has_result, "the result of {} counted, and its cost did not", record.turn);
    }
    for (id, summary) in summaries {
        let todo = runtime.find_todo(GOAL, &id).expect("a closed todo is found");
        assert_eq!(todo.last_progress.as_deref(), summary.as_str(), "{id} has an old summary");
    }
}
