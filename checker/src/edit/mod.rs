//! Changes to a project's files, which are first only held in memory, so that they can be checked or shown.

mod revision;
pub mod yaml;

use std::ops::Range;

use vocable_ir::{Document, Files, Mark};

pub use revision::{Revision, Rewritten};

/// Puts `text` in place of some bytes of a file, as the checker reads it: with no byte-order mark, and with `\n` at the
/// end of each line.
#[derive(Clone, PartialEq)]
pub struct Edit {
    /// From the root.
    pub path: String,
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    /// `range` counts from the start of `mark`.
    pub fn within(mark: &Mark, range: Range<usize>, text: impl Into<String>) -> Self {
        let start = mark.span.range().start;
        Self { path: mark.document.path.to_string(), range: start + range.start..start + range.end, text: text.into() }
    }

    /// The edits of whole lines that make `after` of `before`.
    pub fn between(path: &str, before: &str, after: &str) -> Vec<Self> {
        let lines = similar::TextDiff::from_lines(before, after);
        let [old, new] = [before, after].map(|text| {
            let ends = text.split_inclusive('\n').scan(0, |end, line| {
                *end += line.len();
                Some(*end)
            });
            Vec::from_iter(std::iter::once(0).chain(ends))
        });
        let changes = lines.ops().iter().filter(|it| it.tag() != similar::DiffTag::Equal);
        let edit = |change: &similar::DiffOp| {
            let (from, to) = (change.old_range(), change.new_range());
            let text = after[new[to.start]..new[to.end]].to_owned();
            Self { path: path.to_owned(), range: old[from.start]..old[from.end], text }
        };
        changes.map(edit).collect()
    }

    /// The line and column of its start and of its end.
    pub fn places(&self, files: &dyn Files) -> [(usize, usize); 2] {
        let document =
            Document { path: self.path.as_str().into(), text: files.text(self.path.as_ref()).unwrap_or_default() };
        [self.range.start, self.range.end].map(|it| document.mark(it..it).position())
    }

    /// Whether the two cannot both be made.
    pub fn clashes_with(&self, other: &Edit) -> bool {
        self != other
            && self.path == other.path
            && (self.range.start < other.range.end && other.range.start < self.range.end || self.range == other.range)
    }
}
