//! Plans the renaming of a value or a vocabulary, and proves the plan before anything is written.

mod code;
mod generated;
mod leftovers;
mod members;
mod names;
mod proof;
mod registry;
mod steps;
mod value;
mod vocabulary;

use vocable_analysis::program::Program;
use vocable_analysis::{Analysis, Session};
use vocable_ir::{Files, Mark};
use vocable_semantics::Registry;

pub use value::{Fate, of_value, references};
pub use vocabulary::of_vocabulary;

use std::sync::Arc;

use crate::bindings;
use crate::edit::{Edit, Revision};
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::files::load_registry;
use crate::finding::Spot;

pub struct Renaming {
    pub revision: Revision,
    /// The registry that it leads to.
    pub registry: Arc<Registry>,
    /// What becomes of the old spelling of a value.
    pub fate: Option<Fate>,
    /// How many places it changes in code and documents.
    pub places: usize,
    /// Those of them that only the code around them ties to the vocabulary.
    pub inferred: Vec<Spot>,
    pub left: Vec<Left>,
    /// What stored data needs.
    pub steps: Vec<String>,
}

/// A place that a rename does not change, and that may have to change.
pub struct Left {
    pub spot: Spot,
    pub reason: String,
    /// The text around it, unless that is prose.
    pub excerpt: Option<String>,
}

/// How many characters of its line an excerpt has on each side.
const CONTEXT: usize = 50;

impl Left {
    fn of((mark, reason): &(Mark, String)) -> Self {
        let (before, after) = mark.document.text.split_at(mark.span.range().start);
        let before = Vec::from_iter(before.chars().rev().take_while(|it| *it != '\n').take(CONTEXT));
        let line =
            String::from_iter(before.into_iter().rev().chain(after.chars().take_while(|it| *it != '\n').take(CONTEXT)));
        let excerpt = (!leftovers::is_prose(&mark.document.path)).then(|| line.trim().to_owned());
        Self { spot: Spot::in_document(mark), reason: reason.clone(), excerpt }
    }
}

/// The edits to code and documents.
#[derive(Default)]
struct Plan {
    edits: Vec<Edit>,
    inferred: Vec<Mark>,
    left: Vec<(Mark, String)>,
    /// What is known to belong to something else.
    foreign: Vec<Mark>,
}

fn overlap(one: &Mark, other: &Mark) -> bool {
    one.document.path == other.document.path && one.span.start < other.span.end && other.span.start < one.span.end
}

impl Plan {
    fn changes(&self, mark: &Mark) -> bool {
        let range = mark.span.range();
        let mut own = self.edits.iter().filter(|it| *it.path == *mark.document.path);
        own.any(|it| it.range.start < range.end && range.start < it.range.end)
    }

    /// Whether anything has been decided about some text.
    fn covers(&self, mark: &Mark) -> bool {
        self.changes(mark) || self.left.iter().map(|it| &it.0).chain(&self.foreign).any(|it| overlap(it, mark))
    }

    fn leave(&mut self, mark: &Mark, reason: impl Into<String>) {
        self.left.push((mark.clone(), reason.into()));
    }

    /// Takes an edit, unless an earlier one has changed that text or a link leads its file outside the root.
    fn take(&mut self, files: &dyn Files, mark: &Mark, edit: Edit) {
        if !files.resolve(edit.path.as_ref()).is_ok_and(|it| it.starts_with(files.root())) {
            self.leave(mark, "its file is outside the root");
        } else if !self.edits.iter().any(|it| *it == edit || it.clashes_with(&edit)) {
            self.edits.push(edit);
        }
    }

    fn finish(self, revision: Revision, registry: Arc<Registry>) -> Renaming {
        let mut left = Vec::from_iter(self.left.iter().filter(|it| !self.changes(&it.0)));
        left.sort_by_key(|(it, _)| (leftovers::is_prose(&it.document.path), it.document.path.clone(), it.span.start));
        let mut left = Vec::from_iter(left.into_iter().map(Left::of));
        left.dedup_by_key(|it| (it.spot.path.clone(), it.spot.line));
        let inferred = self.inferred.iter().map(Spot::in_document).collect();
        Renaming { revision, registry, fate: None, places: self.edits.len(), inferred, left, steps: Vec::new() }
    }
}

/// The code, in which the tests that hold one of `words` are checked like any other, since they have to change too.
fn with_tests(session: &mut Session, files: &Arc<dyn Files>, registry: &Arc<Registry>, words: &[&str]) -> Evidence {
    let holds = |text: &str| words.iter().any(|it| text.contains(it));
    let program: Arc<Program> = session.read(files.clone(), registry);
    let tests = program.sources.scanned().filter(|it| it.is_test && holds(&it.text)).map(|it| it.id).collect();
    Evidence::new(Analysis::of(session.read_with_tests(files.clone(), registry, tests), registry.clone()), Vec::new())
}

/// Loads the registry as `revision` has it, and brings its bindings into step.
fn reloaded(revision: &mut Revision, before: &Registry) -> Result<Arc<Registry>, Failure> {
    let refused = |invalid: vocable_semantics::Invalid| Failure::Unsafe {
        cause: format!("the registry would be invalid: {}", invalid.problems[0].message),
    };
    let registry = load_registry(&*revision.files(), &before.at.file).map_err(refused)?;
    bindings::update(revision, &bindings::survey(&*revision.files(), &registry).map_err(refused)?)?;
    Ok(Arc::new(registry))
}
