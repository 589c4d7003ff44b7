//! Top-level functions and classes that are parsed apart from their file, and only when needed.
//!
//! Most of a file that holds a word has nothing to do with it. The pieces are guessed from the
//! layout of the text, and the parse of what is left checks the guess: if that has an error, or a
//! piece turns out to be inside a statement, the file is parsed whole and its pieces are empty.

use std::cell::Cell;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::syntax::{Syntax, Tree};
use vocable_ir::{Builder, NodeId, Piece, Span, Unit, words_in};

/// The lines that start in the first column, each with its offset.
pub(crate) fn flush_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]);
    let lines = ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end));
    let is_flush = |line: &Range<usize>| !matches!(text.as_bytes().get(line.start), None | Some(b' ' | b'\t' | b'\n'));
    lines.filter(is_flush).map(|line| (line.start, &text[line]))
}

/// The piece that the line at `offset` opens, if it starts with a keyword for a function or a class, and then a
/// name. Its `lines` are only that line so far.
pub(crate) fn opened_by(offset: usize, line: &str, functions: &[&str], classes: &[&str]) -> Option<Piece> {
    let after = |keywords: &[&str]| keywords.iter().find_map(|keyword| line.strip_prefix(keyword));
    let (rest, is_function) = after(functions).map(|it| (it, true)).or_else(|| Some((after(classes)?, false)))?;
    let (_, name) = words_in(rest).next().filter(|(at, _)| *at == 0)?;
    let (start, lines) = (offset + line.len() - rest.len(), Span::from(offset..offset + line.len()));
    Some(Piece { lines, name: Span::from(start..start + name.len()), is_function })
}

/// The parse of one unit, with the pieces that have yet to be given their place in it.
pub(crate) struct Parsed<'s> {
    pub tree: Tree<'s>,
    pieces: &'s [Piece],
    placed: Cell<usize>,
    /// Every name that the file could define for its pieces.
    names: Names<'s>,
}

/// A set that is asked about every word of a file, and lacks most.
struct Names<'s> {
    all: FxHashSet<&'s str>,
    /// By a word's first byte: a bit for each length that a name has.
    lengths: [u32; 256],
}

impl<'s> Names<'s> {
    fn new(names: impl IntoIterator<Item = &'s str>) -> Self {
        let (all, mut lengths) = (FxHashSet::from_iter(names), [0; 256]);
        all.iter().map(|it| Self::place(it)).for_each(|(first, length)| lengths[first] |= length);
        Self { all, lengths }
    }

    fn place(word: &str) -> (usize, u32) {
        (word.bytes().next().unwrap_or_default().into(), 1 << (word.len() % 32))
    }

    fn contains(&self, word: &str) -> bool {
        let (first, length) = Self::place(word);
        self.lengths[first] & length != 0 && self.all.contains(word)
    }
}

impl<'s> Parsed<'s> {
    pub fn new(unit: Unit<'s>, parse: impl Fn(&[Range<usize>]) -> Tree<'s>) -> Self {
        let (text, pieces) = (&*unit.file.text, unit.gaps());
        let tree = parse(&Vec::from_iter(unit.ranges()));
        let holds_a_piece = |span: Span| {
            let next = pieces.get(pieces.partition_point(|piece| piece.lines.start < span.start));
            next.is_some_and(|piece| piece.lines.start < span.end)
        };
        let spans = || tree.root().children().map(Syntax::span).chain(tree.comments.iter().copied());
        if !pieces.is_empty() && (tree.has_error() || spans().any(holds_a_piece)) {
            let whole: Range<usize> = 0..text.len();
            return Self { tree: parse(&[whole]), pieces: &[], placed: Cell::new(0), names: Names::new([]) };
        }
        let spans = tree
            .all()
            .filter(|it| !pieces.is_empty() && it.is_named() && it.kind().contains("identifier"))
            .map(|it| it.span());
        let names = Names::new(spans.chain(pieces.iter().map(|piece| piece.name)).map(|span| &text[span.range()]));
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
    pub fn surplus(&self, unit: Unit, ir: &mut Builder) -> Option<NodeId> {
        let lines = unit.piece()?.lines;
        let root = self.tree.root();
        let second = root.children().nth(1).filter(|_| !self.tree.has_error())?;
        Some(ir.hole(
            second.span(),
            vec![Span { start: second.span().start, ..lines }],
            "its layout hides where a definition ends",
            &unit.file.text,
        ))
    }
}
