//! Finds closed todos, which are only in the log. It reads back from the end, and never reads a commit twice to find one.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use crate::Result;
use crate::agent::{CommandKind, EventKind, Todo};
use crate::domain::stored::Change;
use crate::log::{self, Delta, Story};
use crate::store::{AuthorityStore, Commit, Revision};

#[derive(Default)]
pub(crate) struct Closings {
    /// By todo, the commits that hold a closed form of it, and whether each is a mere correction.
    places: HashMap<String, BTreeMap<Revision, bool>>,
    /// The revisions that have been read.
    read: Option<Range<i64>>,
}

pub(crate) fn closed(changes: Vec<Change>) -> impl Iterator<Item = Box<Todo>> {
    changes.into_iter().filter_map(|change| if let Change::Closed(todo) = change { Some(todo) } else { None })
}

impl Closings {
    fn take(&mut self, goal: &str, commit: &Commit) -> Result<()> {
        // Most commits close nothing, and this is far quicker than to decode them.
        if commit.body.contains(r#"{"closed":"#) {
            let is_correction = log::part::<Story>(goal, commit)?.command == CommandKind::CorrectSummary;
            for todo in closed(log::part::<Delta>(goal, commit)?.changes) {
                self.places.entry(todo.id).or_default().insert(commit.revision, is_correction);
            }
        }
        Ok(())
    }

    /// The revisions of the todo's last form, and of its last closing.
    fn place(&self, id: &str) -> Option<[Revision; 2]> {
        let places = self.places.get(id)?;
        Some([*places.last_key_value()?.0, *places.iter().rfind(|(_, is_correction)| !**is_correction)?.0])
    }

    /// The last form of a todo that is closed as of `tip`, and the todos that waited on it until then.
    pub fn find(
        &mut self,
        store: &mut dyn AuthorityStore,
        goal: &str,
        tip: Revision,
        id: &str,
    ) -> Result<Option<(Box<Todo>, Vec<String>)>> {
        let Range { mut start, end } = self.read.clone().unwrap_or(tip.0 + 1..tip.0 + 1);
        if end <= tip.0 {
            log::walk_back(store, goal, tip, |it| self.take(goal, it).map(|()| it.revision.0 > end))?;
        }
        if self.place(id).is_none() {
            log::walk_back(store, goal, Revision(start - 1), |commit| {
                start = commit.revision.0;
                self.take(goal, commit).map(|()| self.place(id).is_none())
            })?;
        }
        self.read = Some(start..tip.0 + 1);
        let Some([last, closing]) = self.place(id) else { return Ok(None) };
        let todo = closed(log::part_at::<Delta>(store, goal, last)?.changes).filter(|todo| todo.id == id).last();
        // The other todos that its closing changed are those that waited on it.
        let events = log::part_at::<Story>(store, goal, closing)?.events.into_iter();
        let dependents = events.filter(|it| it.kind == EventKind::TodoUpdated).map(|it| it.subject);
        Ok(todo.map(|todo| (todo, dependents.collect())))
    }
}
