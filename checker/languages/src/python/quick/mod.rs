//! Reads everyday Python into the tree that tree-sitter gives for it, several times faster.
//!
//! It knows no errors and few rare forms. At the first thing that it does not expect, such as `match`, a
//! type parameter's default or a tab, it gives `None`, and tree-sitter reads that source instead.

mod expression;
mod statement;
mod token;

use std::ops::Range;

use self::token::Token;
use crate::syntax::{Outline, Tree};

/// How many expressions and blocks may be open.
const MAX_NESTING: usize = 200;
/// tree-sitter decides whether more is too much.
const MAX_NODES: usize = 500_000;

/// `None` is giving up.
type Read = Option<()>;

struct Parser<'t> {
    /// Up to the end of the range being read.
    text: &'t [u8],
    /// The next one, which is not in the tree yet.
    token: Token,
    /// The column where the token's statement starts.
    indent: usize,
    brackets: usize,
    nesting: usize,
    tree: Outline,
}

/// Each of `ranges` must hold whole statements.
pub(super) fn parse<'t>(source: &'t str, ranges: &[Range<usize>]) -> Option<Tree<'t>> {
    let (text, token, indent, brackets, nesting, tree) = Default::default();
    let mut parser = Parser { text, token, indent, brackets, nesting, tree };
    for range in ranges {
        parser.text = &source.as_bytes()[..range.end];
        parser.start_line(range.start)?;
        parser.statements(0)?;
    }
    parser.tree.close(0, "module");
    parser.tree.finish(source, super::BLOCKS)
}

impl Parser<'_> {
    fn is(&self, kind: &str) -> bool {
        self.token.kind == kind
    }

    /// Puts the token in the tree.
    fn take(&mut self) -> Read {
        self.take_as(self.token.kind, false)
    }

    fn take_as(&mut self, kind: &'static str, named: bool) -> Read {
        (self.tree.mark() < MAX_NODES).then(|| self.tree.leaf(kind, named, self.token.span))?;
        self.advance(self.token.span.range().end)
    }

    /// Whether the token is of this kind, in which case it is taken.
    fn eat(&mut self, kind: &str) -> Option<bool> {
        if self.is(kind) { self.take().map(|()| true) } else { Some(false) }
    }

    fn expect(&mut self, kind: &str) -> Read {
        self.eat(kind)?.then_some(())
    }

    fn name(&mut self) -> Read {
        self.is("identifier").then(|| self.take_as("identifier", true))?
    }

    fn field(&mut self, role: &'static str, read: impl FnOnce(&mut Self) -> Read) -> Read {
        read(self).map(|()| self.tree.field(role))
    }

    fn node(&mut self, kind: &'static str, read: impl FnOnce(&mut Self) -> Read) -> Read {
        self.node_from(self.tree.mark(), kind, read)
    }

    /// A node that starts with what has been read since `mark`.
    fn node_from(&mut self, mark: usize, kind: &'static str, read: impl FnOnce(&mut Self) -> Read) -> Read {
        self.nesting = Some(self.nesting + 1).filter(|it| *it < MAX_NESTING)?;
        read(self)?;
        self.nesting -= 1;
        self.tree.close(mark, kind);
        Some(())
    }

    /// A node of the token and what follows it.
    fn prefixed(&mut self, kind: &'static str, read: impl FnOnce(&mut Self) -> Read) -> Read {
        self.node(kind, |this| this.take().and_then(|()| read(this)))
    }

    /// Items with commas between, up to `end`, which is not taken.
    fn list(&mut self, end: &str, mut item: impl FnMut(&mut Self) -> Read) -> Read {
        while !self.is(end) {
            item(self)?;
            if !self.eat(",")? {
                break;
            }
        }
        Some(())
    }
}
