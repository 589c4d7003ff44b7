//! The judge's own account of what should stop a todo's work. It never reads the runtime's `obstacle` or `status`.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::judge::{items, text};

#[derive(Default)]
pub(super) struct Stops {
    pub is_paused: bool,
    todos: BTreeMap<String, Value>,
    done: BTreeSet<String>,
    gates: BTreeMap<i64, Value>,
    has_capability: bool,
    /// By key.
    turns: BTreeMap<String, Value>,
}

impl Stops {
    /// Every scope of the simulation is one action.
    fn is_allowed(&self, todo: &Value, scope: &Value) -> bool {
        let speaks = |gate: &Value| {
            let is_for_it = gate["todos"].is_null() || items(&gate["todos"]).contains(&todo["id"]);
            gate["scope"] == *scope && gate["status"] != "withdrawn" && is_for_it
        };
        let last = self.gates.values().filter(|it| speaks(&it["gate"])).max_by_key(|it| it["order"].as_i64());
        last.map_or(scope["kind"] == "capability" && self.has_capability, |it| it["gate"]["status"] == "approved")
    }

    fn reason(&self, id: &str, turn: Option<&Value>) -> Option<&'static str> {
        let todo = &self.todos[id];
        let reasons = [
            ("a pause", self.is_paused),
            ("a cancel", turn.is_some_and(|turn| turn["is_cancelled"] == true)),
            ("a hold", !todo["hold"].is_null()),
            ("a monitor", !todo["monitor"].is_null()),
            ("a dependency", items(&todo["waits_on"]).iter().any(|other| !self.done.contains(text(other)))),
            ("a gate", items(&todo["requires"]).iter().any(|scope| !self.is_allowed(todo, scope))),
        ];
        reasons.into_iter().find_map(|(reason, holds)| holds.then_some(reason))
    }

    /// Checks a commit against all that came before it, and then takes it in. Gives what stopped a turn in it.
    pub fn commit(&mut self, body: &Value) -> Option<&'static str> {
        let key = items(&body["changes"]).iter().find_map(|change| change["turn"][0].as_str());
        let turn = key.and_then(|key| self.turns.get(key));
        let turns_reason = turn.and_then(|it| self.reason(&format!("t{}", it["todo"]), turn));
        let mut stopped = None;
        for event in items(&body["events"]) {
            let subject = text(&event["subject"]);
            match text(&event["kind"]) {
                "effect_prepared" => assert_eq!(turns_reason, None, "an effect was prepared after its stop"),
                "todo_completed" => assert_eq!(self.reason(subject, turn), None, "{subject} completed after its stop"),
                "result_kept" => stopped = turns_reason,
                "turn_settled" => stopped = turn.filter(|it| it["is_cancelled"] == true).map(|_| "a cancel"),
                _ => {}
            }
        }
        items(&body["changes"]).iter().for_each(|change| self.take(change));
        stopped
    }

    fn take(&mut self, change: &Value) {
        match change.as_object().and_then(|it| it.iter().next()).map(|(kind, value)| (kind.as_str(), value)) {
            Some(("charter", charter)) => self.is_paused = charter["goal"]["status"] == "paused",
            Some(("capabilities", _)) => self.has_capability = true,
            Some(("gate", entry)) => drop(self.gates.insert(entry[0].as_i64().unwrap_or_default(), entry[1].clone())),
            Some(("turn", entry)) => drop(self.turns.insert(text(&entry[0]).to_owned(), entry[1].clone())),
            Some(("closed", todo)) if todo["status"] == "done" => drop(self.done.insert(text(&todo["id"]).to_owned())),
            Some(("todo", entry)) if entry[1].is_object() => {
                self.done.remove(text(&entry[1]["id"]));
                self.todos.insert(text(&entry[1]["id"]).to_owned(), entry[1].clone());
            }
            _ => {}
        }
    }
}
