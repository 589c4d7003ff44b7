//! Guesses from indentation where a file's top-level functions and classes are.

use crate::ir::Span;
use crate::languages::piece::{Piece, flush_lines, name_after};

pub(super) fn pieces(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    // Where the statement's decorators start, and its name once that has come.
    let mut open: Option<(usize, Option<Span>)> = None;
    let starts = flush_lines(text).filter(|(_, line)| !line.starts_with(['#', ')', ']', '}']));
    for (offset, line) in starts.chain([(text.len(), "")]) {
        let name = name_after(offset, line, &["def ", "async def ", "class "]);
        if let Some((start, Some(name))) = open {
            let body = &text[start..offset];
            // A line in a long string may start anywhere.
            if ["\"\"\"", "'''"].iter().any(|quotes| body.matches(quotes).count() % 2 == 1) && !line.is_empty() {
                continue;
            }
            // These reach the file's variables in ways that the file has to see.
            if !body.contains("global ")
                && !body.contains("globals")
                && !body.contains("global\\")
                && !body.contains("global\t")
            {
                pieces.push(Piece { lines: Span::from(start..offset), name });
            }
            open = None;
        }
        open = (name.is_some() || line.starts_with('@')).then(|| (open.map_or(offset, |(start, _)| start), name));
    }
    pieces
}
