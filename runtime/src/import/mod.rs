//! Adds the items of a plan as todos, each once however often the plan is edited and imported again.
//!
//! Each batch's receipt says what it imported, so the state holds nothing for an item whose todo is closed.

mod lines;
mod plan;

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use self::lines::Lines;
use self::plan::Item;
use crate::agent::{AddTodo, CommandKind, ErrorCode, Todo};
use crate::digest::derived_id;
use crate::domain::{Draft, todo};
use crate::log;
use crate::operation::{Operation, check_size};
use crate::{Error, OperationId, Result, Runtime};

const MAX_PLAN_BYTES: usize = 16 << 20;
const MAX_ITEMS: usize = 100_000;
const ITEMS_PER_COMMIT: usize = 5000;
/// How often an import starts again because another got in first.
const MAX_ROUNDS: usize = 20;

/// What came of [`Runtime::import_todos`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The todo of each open item as it was created, and whether that was now.
    pub todos: Vec<(Todo, bool)>,
    /// How many items were ticked or struck out, with their details.
    pub finished: usize,
}

/// An item that was imported.
#[derive(Serialize, Deserialize)]
struct Record {
    todo: Todo,
    file: String,
    heading: String,
    context: String,
}

fn request(item: &Item) -> AddTodo {
    let under = (!item.context.is_empty()).then(|| format!("Under: {}", item.context));
    let note = under.into_iter().chain(item.blocks.iter().cloned()).collect::<Vec<_>>().join("\n\n");
    AddTodo { note: Some(note).filter(|note| !note.is_empty()), ..AddTodo::new(&item.text) }
}

/// Which record is each item's. A ticked item keeps its own, so that a namesake is not taken for it.
struct Pairing<'a> {
    items: &'a [Item],
    records: &'a [Record],
    pairs: Vec<Option<usize>>,
}

impl<'a> Pairing<'a> {
    fn of(items: &'a [Item], records: &'a [Record], file: &str) -> Vec<Option<usize>> {
        let mut it = Self { items, records, pairs: vec![None; items.len()] };
        it.join(|item| (&item.text, &item.context), |record| Some((&record.todo.text, &record.context)));
        // Within one file, the title or the parent may have changed, or else the heading itself.
        let own = |record: &'a Record| (record.file == file).then_some(&record.todo.text);
        it.join(|item| (&item.text, &item.heading), |record| Some((own(record)?, &record.heading)));
        let renamed = it.renamed(file);
        it.join(|item| (&item.text, &item.heading), |record| Some((own(record)?, *renamed.get(&record.heading)?)));
        it.pairs
    }

    fn free(&self) -> impl Iterator<Item = (usize, &'a Record)> + use<'a> {
        let taken: HashSet<usize> = self.pairs.iter().flatten().copied().collect();
        self.records.iter().enumerate().filter(move |(position, _)| !taken.contains(position))
    }

    /// Pairs those that are left and have the same key, in order.
    fn join<K: Hash + Eq>(&mut self, of_item: impl Fn(&'a Item) -> K, of_record: impl Fn(&'a Record) -> Option<K>) {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (position, key) in self.free().filter_map(|(position, record)| Some((position, of_record(record)?))) {
            free.entry(key).or_default().push_back(position);
        }
        for (pair, item) in self.pairs.iter_mut().zip(self.items).filter(|(pair, _)| pair.is_none()) {
            *pair = free.get_mut(&of_item(item)).and_then(VecDeque::pop_front);
        }
    }

    /// The new name of each heading that has left this file, if two of its items stand under one heading now. A single
    /// "Write tests" is as likely to be another task.
    fn renamed(&self, file: &str) -> HashMap<&'a String, &'a String> {
        let present: HashSet<&String> = self.items.iter().map(|item| &item.heading).collect();
        let gone = self.free().map(|(_, record)| record).filter(|it| it.file == file && !present.contains(&it.heading));
        let old: HashMap<&String, &String> = gone.map(|record| (&record.todo.text, &record.heading)).collect();
        let mut first = HashMap::new();
        let unpaired = self.items.iter().zip(&self.pairs).filter(|(_, pair)| pair.is_none());
        let moved = unpaired.filter_map(|(item, _)| Some(((*old.get(&item.text)?, &item.heading), &item.text)));
        moved.filter(|(names, text)| first.entry(*names).or_insert(*text) != text).map(|(names, _)| names).collect()
    }
}

impl Runtime {
    /// Adds a todo for each open item of a Markdown `plan` that was not imported under this `name` before. `file` names
    /// the plan in errors, and tells it from others. If this is interrupted, run it again.
    pub fn import_todos(&mut self, goal: &str, name: &str, file: &str, plan: &str) -> Result<Imported> {
        OperationId::from(name).check()?;
        let past = |limit: String| Err(Error::invalid(format!("{file} is past the limit of {limit}")));
        if plan.len() > MAX_PLAN_BYTES {
            return past(format!("{} MiB", MAX_PLAN_BYTES >> 20));
        }
        let plan = plan.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let items = plan::read(&plan);
        if items.len() > MAX_ITEMS {
            return past(format!("{MAX_ITEMS} items"));
        }
        for item in &items {
            let line = || plan[..item.start].matches('\n').count() + 1;
            check_size((item.text.len() + item.blocks.iter().map(String::len).sum::<usize>()) as u64)
                .map_err(|why| Error::invalid(format!("{file}:{}: {}", line(), why.message())))?;
        }
        let mut rounds = (0..MAX_ROUNDS).map(|_| self.import_new(goal, name, file, &plan, &items));
        let is_overtaken =
            |it: &Result<_>| it.as_ref().is_err_and(|it: &Error| it.code() == ErrorCode::OperationReused);
        rounds.find(|round| !is_overtaken(round)).unwrap_or_else(|| Err(Error::conflict()))
    }

    fn import_new(&mut self, goal: &str, name: &str, file: &str, plan: &str, items: &[Item]) -> Result<Imported> {
        self.revision(goal)?;
        let id = |batch: usize| OperationId::reserved(&format!("import/{}/{batch}", derived_id(&[name])));
        let (mut records, mut batches) = (Vec::new(), 0);
        while let Some(batch) = log::result::<Vec<Record>>(&mut *self.goals.store, goal, &id(batches))? {
            records.extend(batch);
            batches += 1;
        }
        let (mut todos, mut new, mut old) = (Vec::new(), Vec::new(), Lines::new(name, plan));
        for (item, pair) in items.iter().zip(Pairing::of(items, &records, file)) {
            let known = match pair {
                Some(record) => Some(records[record].todo.clone()),
                None => old.todo_of(item, |id| log::result(&mut *self.goals.store, goal, &id))?,
            };
            if item.is_finished {
                continue;
            }
            new.extend(known.is_none().then_some(item));
            todos.push(known);
        }
        let mut added = Vec::new();
        // A dry run keeps nothing between commits, and would number each batch from the same start.
        for (batch, items) in (batches..).zip(new.chunks(if self.goals.is_dry { MAX_ITEMS } else { ITEMS_PER_COMMIT }))
        {
            // No other request is the same, so whoever takes this batch's id first sends the rest round again.
            let operation = Operation::new(goal, id(batch), CommandKind::ImportTodos, OperationId::random().as_str());
            let record = |draft: &mut Draft, item: &Item| {
                let (file, heading, context) = (file.to_owned(), item.heading.clone(), item.context.clone());
                Ok(Record { todo: todo::add(draft, &request(item))?, file, heading, context })
            };
            let batch: Vec<Record> =
                self.goals.operate(&operation, |draft| items.iter().map(|item| record(draft, item)).collect())?.result;
            added.extend(batch.into_iter().map(|record| (record.todo, true)));
        }
        let mut added = added.into_iter();
        let todos = todos.into_iter().filter_map(|known| known.map(|todo| (todo, false)).or_else(|| added.next()));
        Ok(Imported { todos: todos.collect(), finished: items.iter().filter(|item| item.is_finished).count() })
    }
}
