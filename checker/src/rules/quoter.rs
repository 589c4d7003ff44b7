//! Quotes the lines of a registry or a baseline.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;
use vocable_semantics::Location;

use super::Spot;
use crate::sources::{MAX_PARSED_BYTES, text_of};

/// A minified line can be the whole file.
const MAX_LINE_BYTES: usize = 4_000;

/// Reads each file once.
#[derive(Default)]
pub struct Quoter(Mutex<FxHashMap<PathBuf, Vec<String>>>);

impl Quoter {
    pub fn spot(&self, at: &Location, root: Option<&Path>) -> Spot {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let lines = files.entry(at.file.to_path_buf()).or_insert_with(|| {
            // The file may have been refused for its size, or be a pipe.
            let is_small = at.file.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_PARSED_BYTES as u64);
            let text = is_small.then(|| text_of(&at.file).ok()).flatten();
            text.iter().flat_map(|text| text.lines()).map(str::to_owned).collect()
        });
        let excerpt = lines.get(at.line - 1).filter(|line| line.len() <= MAX_LINE_BYTES).map(|line| {
            let offset = |column: usize| line.char_indices().nth(column - 1).map_or(line.len(), |(offset, _)| offset);
            (line.clone(), offset(at.column)..offset(at.column + at.width))
        });
        Spot { path: Spot::path_of(&at.file, root), line: at.line, column: at.column, excerpt }
    }
}
