//! Top-level functions and classes that are parsed apart from their file, and only when needed.
//!
//! Most of a file that holds a word has nothing to do with it. The pieces are guessed from the
//! layout of the text, and the parse of what is left checks the guess: if that has an error, or a
//! piece turns out to be inside a statement, the file is parsed whole and its pieces are empty.

use std::cell::Cell;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::syntax::{Syntax, Tree};
use crate::ir::{Builder, NodeId, Span};
use crate::sources::{Source, words_in};

#[derive(Clone)]
pub struct Piece {
    /// Whole lines.
    pub lines: Span,
    /// The name that it defines.
    pub name: Span,
}

/// The lines that start in the first column, each with its offset.
pub(super) fn flush_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]);
    let lines = ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end));
    let is_flush = |line: &Range<usize>| !matches!(text.as_bytes().get(line.start), None | Some(b' ' | b'\t' | b'\n'));
    lines.filter(is_flush).map(|line| (line.start, &text[line]))
}

/// The name that follows one of `keywords` at the start of the line at `offset`.
pub(super) fn name_after(offset: usize, line: &str, keywords: &[&str]) -> Option<Span> {
    let rest = keywords.iter().find_map(|keyword| line.strip_prefix(keyword))?;
    let (_, name) = words_in(rest).next().filter(|(at, _)| *at == 0)?;
    let start = offset + line.len() - rest.len();
    Some(Span::from(start..start + name.len()))
}

/// The parse of one source, with the pieces that have yet to be given their place in it.
pub(super) struct Parsed<'s> {
    pub tree: Tree<'s>,
    pieces: &'s [Piece],
    placed: Cell<usize>,
    /// Every name that the file could define for its pieces.
    names: FxHashSet<&'s str>,
}

impl<'s> Parsed<'s> {
    pub fn new(source: &'s Source, parse: impl Fn(&[Range<usize>]) -> Tree<'s>) -> Self {
        let (text, pieces) = (&*source.text, &source.pieces[..]);
        let tree = parse(&source.ranges());
        let holds_a_piece = |span: Span| {
            let next = pieces.get(pieces.partition_point(|piece| piece.lines.start < span.start));
            next.is_some_and(|piece| piece.lines.start < span.end)
        };
        let spans = || tree.root().children().map(Syntax::span).chain(tree.comments.iter().copied());
        if !pieces.is_empty() && (tree.has_error() || spans().any(holds_a_piece)) {
            let whole: Range<usize> = 0..text.len();
            return Self { tree: parse(&[whole]), pieces: &[], placed: Cell::new(0), names: FxHashSet::default() };
        }
        let spans = tree.all().filter(|it| !pieces.is_empty() && it.kind().contains("identifier")).map(|it| it.span());
        let names = spans.chain(pieces.iter().map(|piece| piece.name)).map(|span| &text[span.range()]).collect();
        Self { tree, pieces, placed: Cell::new(0), names }
    }

    pub fn has_pieces(&self) -> bool {
        !self.pieces.is_empty()
    }

    /// Stands in for the next piece, unless `statement` comes first. Gives it, and what it defines.
    pub fn place_before(&self, statement: Option<Syntax>, ir: &mut Builder) -> Option<(&'s Piece, NodeId)> {
        let piece = self
            .pieces
            .get(self.placed.get())
            .filter(|piece| statement.is_none_or(|it| piece.lines.start < it.span().start))?;
        let words = words_in(&self.tree.source[piece.lines.range()]).map(|(_, name)| name);
        let used: IndexSet<&str, FxBuildHasher> = words.filter(|name| self.names.contains(name)).collect();
        let defined = ir.piece(piece.name, self.placed.replace(self.placed.get() + 1) as u32, used);
        Some((piece, defined))
    }

    /// Text that is more than the one definition that it was taken for may define anything.
    pub fn surplus(&self, source: &Source, ir: &mut Builder) -> Option<NodeId> {
        let lines = source.place.as_ref()?.lines;
        let root = self.tree.root();
        let second = root.children().nth(1).filter(|_| !self.tree.has_error())?;
        Some(ir.hole(
            second.span(),
            vec![Span { start: second.span().start, ..lines }],
            "its layout hides where a definition ends",
            &source.text,
        ))
    }
}
