//! Guesses from indentation where a file's top-level functions and classes are.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use vocable_ir::{Piece, Span};

use crate::piece::{flush_lines, opened_by};

pub(super) fn pieces(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    // Where the statement's decorators start, and what it defines once that has come.
    let mut open: Option<(usize, Option<Piece>)> = None;
    let goes_on =
        |(offset, line): &(usize, &str)| line.starts_with(['#', ')', ']', '}']) || text[..*offset].ends_with("\\\n");
    for (offset, line) in flush_lines(text).filter(|it| !goes_on(it)).chain([(text.len(), "")]) {
        if let Some((start, Some(piece))) = open {
            pieces.extend(
                stands_alone(&text[start..offset]).then(|| Piece { lines: Span::from(start..offset), ..piece }),
            );
            open = None;
        }
        let piece = opened_by(offset, line, &["def ", "async def "], &["class "]);
        open = (piece.is_some() || line.starts_with('@')).then(|| (open.map_or(offset, |(start, _)| start), piece));
    }
    pieces
}

/// False if the text may end inside a long string, or may reach its file's variables in a way that
/// the file has to see.
fn stands_alone(text: &str) -> bool {
    static SOUGHT: LazyLock<[Finder; 5]> =
        LazyLock::new(|| [":\n", "\"\"\"", "'''", "global", "sys.modules"].map(Finder::new));
    let ([colon, double, single, global, modules], bytes) = (&*SOUGHT, text.as_bytes());
    let header = &text[..colon.find(bytes).unwrap_or(text.len())];
    let is_keyword = |at: usize| {
        let (before, after) = (&text[..at], &text[at + "global".len()..]);
        let starts_statement = before.trim_end_matches([' ', '\t', '\x0c']).ends_with(['\n', ';', ':']);
        match after.strip_prefix('s') {
            Some(rest) => rest.trim_start().starts_with('('),
            None => starts_statement && after.starts_with([' ', '\t', '\\']),
        }
    };
    [double, single].iter().all(|quotes| quotes.find_iter(bytes).count().is_multiple_of(2))
        && !header.contains(":=")
        && !global.find_iter(bytes).any(is_keyword)
        && modules.find(bytes).is_none()
}
