//! Analyses one revision of a project after another, and pays only for the files that differ.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use vocable_ir::{FileId, Files, Pace, Readers};
use vocable_semantics::Registry;

use crate::analysis::Analysis;
use crate::program::Program;
use crate::sources::{Catalogue, Shelf, Sources, Tables, listed_models};

/// Keeps each file's modules and words by its text. Nothing that was traced is kept: an answer depends on how much
/// budget its question had, so it cannot be reused where other questions come first.
pub struct Session {
    readers: &'static Readers,
    pace: Pace,
    tables: Tables,
    /// The models that the shelf's modules were lowered with.
    catalogue: Arc<Catalogue>,
    shelf: Shelf,
    progress: Arc<AtomicUsize>,
}

impl Session {
    pub fn new(readers: &'static Readers, pace: Pace, tables: Tables) -> Self {
        let catalogue = Arc::new(Catalogue::new(readers.languages, &[], tables));
        Self { readers, pace, tables, catalogue, shelf: Shelf::default(), progress: Arc::default() }
    }

    /// Counts the files that have been parsed, for another thread to watch.
    pub fn progress(&self) -> Arc<AtomicUsize> {
        self.progress.clone()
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
        let models = listed_models(registry);
        if !self.catalogue.is_of(&models) {
            self.catalogue = Arc::new(Catalogue::new(self.readers.languages, &models, self.tables));
            self.shelf.clear();
        }
        // A file with a test's name is no test if other code imports it.
        loop {
            let (files, catalogue) = (files.clone(), self.catalogue.clone());
            let sources = Sources::read(files, registry, self.readers, self.pace, catalogue, &checked, &mut self.shelf);
            let program = Program::new(sources, self.progress());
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
