//! A place that a finding points to.

use std::ops::Range;

use vocable_ir::{File, Mark, Span};

/// A minified line can be the whole file, so no more than this is shown on either side.
const MAX_CONTEXT_BYTES: usize = 2_000;

/// A place, with all that is needed to show it.
#[derive(Clone, PartialEq)]
pub struct Spot {
    pub path: String,
    pub line: usize,
    pub column: usize,
    /// The text of the line and the bytes of it that are meant, if the file could be read.
    pub excerpt: Option<(String, Range<usize>)>,
}

impl Spot {
    pub fn file(path: &str) -> Self {
        Self { path: path.to_owned(), line: 1, column: 1, excerpt: None }
    }

    pub fn in_code(file: &File, span: Span) -> Self {
        Self::in_text(&file.path, &file.text, span, file.position(span))
    }

    pub fn in_document(mark: &Mark) -> Self {
        Self::in_text(&mark.document.path, &mark.document.text, mark.span, mark.position())
    }

    fn in_text(path: &str, text: &str, span: Span, (line, column): (usize, usize)) -> Self {
        let Range { start, end } = span.range();
        let near = text.floor_char_boundary(start.saturating_sub(MAX_CONTEXT_BYTES))
            ..text.floor_char_boundary(start + MAX_CONTEXT_BYTES);
        let from = text[near.start..start].rfind('\n').map(|at| near.start + at + 1).or((near.start == 0).then_some(0));
        let excerpt = from.map(|from| {
            let text = text[from..near.end].lines().next().unwrap_or_default();
            (text.to_owned(), (start - from).min(text.len())..(end - from).min(text.len()))
        });
        Self { path: path.to_owned(), line, column, excerpt }
    }

    /// The column after the marked text, if any is marked.
    pub fn end_column(&self) -> Option<usize> {
        let (line, bytes) = self.excerpt.as_ref().filter(|(_, bytes)| !bytes.is_empty())?;
        Some(self.column + line.get(bytes.clone())?.chars().count())
    }
}
