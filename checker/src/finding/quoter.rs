//! Quotes the lines of a registry.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use vocable_ir::{Files, MAX_PARSED_BYTES};
use vocable_semantics::Location;

use super::Spot;
use crate::files::{Disk, as_typed, real, relative};
use crate::git::Repository;

/// A minified line can be the whole file.
const MAX_LINE_BYTES: usize = 4_000;

pub struct Quoter {
    files: Arc<dyn Files>,
    /// A file inside this folder goes by its path from here, and any other as it was typed.
    base: Option<PathBuf>,
    /// By file: its path, and its lines.
    known: Mutex<FxHashMap<PathBuf, (String, Vec<String>)>>,
}

impl Quoter {
    /// One whose paths start from the root.
    pub fn of(files: Arc<dyn Files>) -> Self {
        Self { base: Some(files.root().to_owned()), files, known: Mutex::default() }
    }

    /// One for a registry that did not load, so that there is no root.
    pub fn on_disk() -> Self {
        Self { base: None, ..Self::of(Arc::new(Disk::new(PathBuf::from("/")))) }
    }

    pub fn path(&self, file: &Path) -> String {
        self.path_from(self.base.as_deref(), file)
    }

    /// The path of `file` in its repository, if it is in one.
    pub fn path_from_top(&self, file: &Path) -> String {
        let repository = self.files.resolve(&as_typed(file)).ok().and_then(|real| Repository::around(&real));
        self.path_from(repository.as_ref().map(|it| it.top.as_path()), file)
    }

    fn path_from(&self, base: Option<&Path>, file: &Path) -> String {
        let inside = |base| Some(relative(base, &real(&*self.files, file).filter(|it| it.starts_with(base))?));
        base.and_then(inside).unwrap_or_else(|| file.display().to_string())
    }

    pub fn spot(&self, at: &Location) -> Spot {
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let (path, lines) = known.entry(at.file.to_path_buf()).or_insert_with(|| {
            // The file may have been refused for its size.
            let text = self.files.text(&as_typed(&at.file)).ok().filter(|text| text.len() <= MAX_PARSED_BYTES);
            (self.path(&at.file), text.iter().flat_map(|text| text.lines()).map(str::to_owned).collect())
        });
        let excerpt = lines.get(at.line - 1).filter(|line| line.len() <= MAX_LINE_BYTES).map(|line| {
            let offset = |column: usize| line.char_indices().nth(column - 1).map_or(line.len(), |(offset, _)| offset);
            (line.clone(), offset(at.column)..offset(at.column + at.width))
        });
        Spot { path: path.clone(), line: at.line, column: at.column, excerpt }
    }
}
