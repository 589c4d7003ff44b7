//! Where the problems of an invalid registry are.

use std::path::Path;

use vocable_semantics::Location;

use crate::rules::Spot;

/// Quoting a line takes reading its file. The file may have been refused for its size, or be a pipe.
const MAX_READ_BYTES: u64 = 8 << 20;

#[derive(Default)]
pub(super) struct Quoter {
    read: u64,
}

impl Quoter {
    /// With its line of the registry, until too much has been read.
    pub fn spot(&mut self, at: &Location, root: Option<&Path>) -> Spot {
        let size = at.file.metadata().ok().filter(|it| it.is_file()).map(|it| it.len());
        self.read = self.read.saturating_add(size.unwrap_or(0));
        match size.is_some() && self.read <= MAX_READ_BYTES {
            true => Spot::in_registry(at, root),
            false => Spot { line: at.line, column: at.column, ..Spot::file(&Spot::path_of(&at.file, root)) },
        }
    }
}
