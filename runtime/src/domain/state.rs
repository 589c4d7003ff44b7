//! What is live in a goal. A closed todo, a settled turn and an aged-out spend leave it.

use std::collections::{BTreeMap, BTreeSet};

use super::stored::{Asked, Change, Charter, Claim, Counters, Past, Setbacks, Tally, Turn, number};
use crate::agent::{Goal, Obstacle, RunBrief, Spend, Todo, TodoRole, Validation};

#[derive(Default)]
pub struct State {
    pub(crate) charter: Option<Box<Charter>>,
    pub(crate) counters: Counters,
    pub(crate) todos: BTreeMap<i64, Box<Todo>>,
    /// A todo that is neither live nor here was completed.
    pub(crate) dropped: BTreeSet<i64>,
    /// The latest gate for each scope.
    pub(crate) gates: BTreeMap<i64, Box<Asked>>,
    /// By agent.
    pub(crate) capabilities: BTreeMap<String, Vec<String>>,
    /// By todo.
    pub(crate) claims: BTreeMap<i64, Claim>,
    /// By key.
    pub(crate) turns: BTreeMap<String, Box<Turn>>,
    /// By time and number.
    pub(crate) spends: BTreeMap<(i64, i64), Spend>,
    /// By the subject of a repair.
    pub(crate) tallies: BTreeMap<String, Tally>,
    /// By time and epoch.
    pub(crate) failures: BTreeSet<(i64, i64)>,
    pub(crate) setbacks: Setbacks,
    /// By todo.
    pub(crate) pasts: BTreeMap<i64, Box<Past>>,
    /// By agent.
    pub(crate) rests: BTreeMap<String, i64>,
    pub(crate) runs: BTreeMap<i64, RunBrief>,
    /// The latest.
    pub(crate) validation: Option<Validation>,
    index: Index,
}

/// Todos in order of priority, or of time if they wait on one, and then of number.
type Queue = BTreeSet<(i64, i64)>;

/// Follows from the todos.
#[derive(Default)]
struct Index {
    queues: BTreeMap<(Option<Obstacle>, TodoRole), Queue>,
    /// Each todo, with one that waits on it.
    dependents: BTreeSet<(i64, i64)>,
    /// Those that require a scope.
    gated: BTreeSet<i64>,
}

fn swap<K: Ord + Clone, V>(map: &mut BTreeMap<K, V>, key: &K, value: Option<V>) -> Option<V> {
    match value {
        Some(value) => map.insert(key.clone(), value),
        None => map.remove(key),
    }
}

/// Says whether it was in.
fn toggle<T: Ord>(set: &mut BTreeSet<T>, item: T, is_in: bool) -> bool {
    if is_in { !set.insert(item) } else { set.remove(&item) }
}

impl Index {
    fn enter(&mut self, own: i64, todo: &Todo, is_in: bool) {
        let order = todo.not_before.filter(|_| todo.obstacle == Some(Obstacle::Time)).unwrap_or(todo.priority as i64);
        toggle(self.queues.entry((todo.obstacle, todo.role)).or_default(), (order, own), is_in);
        for id in todo.waits_on.iter().flatten() {
            toggle(&mut self.dependents, (number(id, 't'), own), is_in);
        }
        toggle(&mut self.gated, own, is_in && todo.requires.is_some());
    }
}

impl State {
    /// Gives the change that undoes it.
    pub(crate) fn apply(&mut self, mut change: Change) -> Change {
        match &mut change {
            Change::Charter(charter) => std::mem::swap(&mut self.charter, charter),
            Change::Counters(counters) => std::mem::swap(&mut self.counters, counters),
            Change::Todo(own, todo) => {
                self.todos.get(own).into_iter().for_each(|old| self.index.enter(*own, old, false));
                todo.iter().for_each(|new| self.index.enter(*own, new, true));
                *todo = swap(&mut self.todos, own, todo.take());
            }
            Change::Closed(_) => {}
            Change::Dropped(todo, is_in) => *is_in = toggle(&mut self.dropped, *todo, *is_in),
            Change::Gate(key, gate) => *gate = swap(&mut self.gates, key, gate.take()),
            Change::Capabilities(agent, list) => *list = swap(&mut self.capabilities, agent, list.take()),
            Change::Claim(todo, claim) => *claim = swap(&mut self.claims, todo, claim.take()),
            Change::Turn(key, turn) => *turn = swap(&mut self.turns, key, turn.take()),
            Change::Spend(key, spend) => *spend = swap(&mut self.spends, key, spend.take()),
            Change::Tally(subject, tally) => *tally = swap(&mut self.tallies, subject, tally.take()),
            Change::Failure(key, is_in) => *is_in = toggle(&mut self.failures, *key, *is_in),
            Change::Setbacks(setbacks) => std::mem::swap(&mut self.setbacks, setbacks),
            Change::Past(todo, past) => *past = swap(&mut self.pasts, todo, past.take()),
            Change::Rest(agent, end) => *end = swap(&mut self.rests, agent, end.take()),
            Change::Run(key, run) => *run = swap(&mut self.runs, key, run.take()),
            Change::Validation(validation) => std::mem::swap(&mut self.validation, validation),
        }
        change
    }

    pub(crate) fn extend(&mut self, changes: Vec<Change>) {
        changes.into_iter().for_each(|change| drop(self.apply(change)));
    }

    /// The changes that make this state from nothing.
    pub(crate) fn snapshot(&self) -> Vec<Change> {
        fn entries<K: Clone, V: Clone>(
            map: &BTreeMap<K, V>,
            change: fn(K, Option<V>) -> Change,
        ) -> impl Iterator<Item = Change> {
            map.iter().map(move |(key, value)| change(key.clone(), Some(value.clone())))
        }
        let Self {
            charter,
            counters,
            todos,
            dropped,
            gates,
            capabilities,
            claims,
            turns,
            spends,
            tallies,
            failures,
            setbacks,
            pasts,
            rests,
            runs,
            validation,
            index: _,
        } = self;
        ([Change::Charter(charter.clone()), Change::Counters(*counters), Change::Setbacks(setbacks.clone())]
            .into_iter())
        .chain(entries(todos, Change::Todo))
        .chain(dropped.iter().map(|todo| Change::Dropped(*todo, true)))
        .chain(entries(gates, Change::Gate))
        .chain(entries(capabilities, Change::Capabilities))
        .chain(entries(claims, Change::Claim))
        .chain(entries(turns, Change::Turn))
        .chain(entries(spends, Change::Spend))
        .chain(entries(tallies, Change::Tally))
        .chain(failures.iter().map(|key| Change::Failure(*key, true)))
        .chain(entries(pasts, Change::Past))
        .chain(entries(rests, Change::Rest))
        .chain(entries(runs, Change::Run))
        .chain([Change::Validation(validation.clone())])
        .collect()
    }

    /// About how many entries a snapshot has.
    pub(crate) fn size(&self) -> usize {
        self.todos.len() + self.dropped.len() + self.gates.len() + self.claims.len() + self.spends.len()
    }

    pub(crate) fn charter(&self) -> &Charter {
        self.charter.as_ref().expect("only the creation of a goal runs without one")
    }

    pub(crate) fn goal(&self) -> &Goal {
        &self.charter().goal
    }

    pub(crate) fn queue(&self, obstacle: Option<Obstacle>, role: TodoRole) -> impl Iterator<Item = &Todo> {
        self.index.queues.get(&(obstacle, role)).into_iter().flatten().map(|(_, own)| &*self.todos[own])
    }

    pub(crate) fn count(&self, obstacle: Option<Obstacle>) -> usize {
        TodoRole::ALL.iter().filter_map(|role| self.index.queues.get(&(obstacle, *role))).map(BTreeSet::len).sum()
    }

    pub(crate) fn dependents(&self, todo: i64) -> Vec<i64> {
        self.index.dependents.range((todo, 0)..(todo + 1, 0)).map(|(_, dependent)| *dependent).collect()
    }

    pub(crate) fn gated(&self) -> Vec<i64> {
        self.index.gated.iter().copied().collect()
    }
}
