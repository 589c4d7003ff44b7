//! Analyses one revision of a project after another, and pays only for the files that differ.

use std::sync::{Arc, Mutex, PoisonError};

use vocable_ir::{FileId, Files, Pace, Readers};
use vocable_semantics::Registry;

use crate::analysis::Analysis;
use crate::program::Program;
use crate::run::Run;
use crate::sources::{Catalogue, Shelf, Sources, Tables, listed_models};

/// Keeps each file's modules and words by its text. Nothing that was traced is kept: an answer depends on how much
/// budget its question had, so it cannot be reused where other questions come first.
pub struct Session {
    readers: &'static Readers,
    pace: Pace,
    tables: Tables,
    kept: Arc<Mutex<Kept>>,
    run: Run,
}

struct Kept {
    /// The models that the shelf's modules were lowered with.
    catalogue: Arc<Catalogue>,
    shelf: Shelf,
}

impl Session {
    pub fn new(readers: &'static Readers, pace: Pace, tables: Tables) -> Self {
        let kept =
            Kept { catalogue: Arc::new(Catalogue::new(readers.languages, &[], tables)), shelf: Shelf::default() };
        Self { readers, pace, tables, kept: Arc::new(Mutex::new(kept)), run: Run::default() }
    }

    /// One that shares all that is kept, and is a run of its own. Each needs its own pool of threads while both work,
    /// or a thread that reads files for one could be given the other's work, and wait for itself.
    pub fn fork(&self) -> Self {
        Self { kept: self.kept.clone(), run: Run::default(), ..*self }
    }

    pub fn run(&self) -> Run {
        self.run.clone()
    }

    /// The code that `registry` scans. None of it is parsed until something asks.
    pub fn read(&mut self, files: Arc<dyn Files>, registry: &Registry) -> Arc<Program> {
        self.read_with_tests(files, registry, Vec::new())
    }

    /// Likewise, but each of `checked` is ordinary code even if it is a test.
    pub fn read_with_tests(
        &mut self,
        files: Arc<dyn Files>,
        registry: &Registry,
        mut checked: Vec<FileId>,
    ) -> Arc<Program> {
        let (models, mut kept) = (listed_models(registry), self.kept.lock().unwrap_or_else(PoisonError::into_inner));
        if !kept.catalogue.is_of(&models) {
            kept.catalogue = Arc::new(Catalogue::new(self.readers.languages, &models, self.tables));
            kept.shelf.clear();
        }
        // A file with a test's name is no test if other code imports it.
        loop {
            let (files, catalogue) = (files.clone(), kept.catalogue.clone());
            let sources = Sources::read(files, registry, self.readers, self.pace, catalogue, &checked, &mut kept.shelf);
            let program = Program::new(sources, self.run());
            let more = if registry.scan.tests.is_none() { program.imported_tests() } else { Vec::new() };
            if more.is_empty() {
                return Arc::new(program);
            }
            checked.extend(more);
        }
    }

    pub fn analyse(&mut self, files: Arc<dyn Files>, registry: Arc<Registry>) -> Analysis {
        Analysis::of(self.read(files, &registry), registry)
    }
}
