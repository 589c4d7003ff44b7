//! Guesses from indentation where a file's top-level functions and classes are.

use rustc_hash::FxHashSet;

use vocable_ir::{Piece, Span, words_in};

use crate::piece::{flush_lines, opened_by};

const FUNCTIONS: &[&str] = &["function ", "async function ", "export function ", "export async function "];
const CLASSES: &[&str] = &["class ", "export class "];

pub(super) fn pieces(text: &str) -> Vec<Piece> {
    let (mut pieces, mut open, mut previous) = (Vec::new(), None, "");
    for (offset, line) in flush_lines(text) {
        match open {
            Some((start, piece)) if line.trim_end() == "}" => {
                let lines = start..offset + line.len();
                pieces.extend(
                    (memchr::memchr_iter(b'`', text[lines.clone()].as_bytes()).count().is_multiple_of(2))
                        .then(|| Piece { lines: Span::from(lines), ..piece }),
                );
                open = None;
            }
            Some(_) if line.starts_with([')', '>']) || line.starts_with('}') && !line.trim_end().ends_with(';') => {}
            // After a decorator or `export default`, the line is only part of a statement.
            _ => {
                let stands_alone = previous.is_empty()
                    || previous.starts_with("/")
                    || previous.trim_end().ends_with([';', '}']) && !previous.starts_with('@');
                open =
                    opened_by(offset, line, FUNCTIONS, CLASSES).filter(|_| stands_alone).map(|piece| (offset, piece));
            }
        }
        previous = line;
    }
    // A function that may assign one of the file's variables has to be seen with the file.
    let (mut assignable, mut from) = (FxHashSet::default(), 0);
    for end in pieces.iter().map(|piece| piece.lines.range()).chain(std::iter::once(text.len()..text.len())) {
        let rest = &text[std::mem::replace(&mut from, end.end)..end.start];
        let mut covered = 0;
        for (at, keyword) in words_in(rest) {
            match keyword {
                "let" | "var" if at >= covered => {
                    let declaration = statement(&rest[at..]);
                    covered = at + declaration.len();
                    assignable.extend(words_in(declaration).map(|(_, name)| name));
                }
                "namespace" | "module" if rest[..at].trim_end_matches("export ").ends_with('\n') => return Vec::new(),
                _ => {}
            }
        }
    }
    pieces.retain(|piece| {
        let body = &text[piece.lines.range()];
        !body.contains("exports")
            && (assignable.is_empty() || !words_in(body).any(|(_, name)| assignable.contains(name)))
    });
    pieces
}

/// No less than the statement that `text` is the rest of.
fn statement(text: &str) -> &str {
    let mut depth = 0;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        byte == b';' && depth == 0
    });
    let end = end.and_then(|end| Some(end + text[end..].find('\n')?));
    &text[..end.unwrap_or(text.len())]
}
