//! Parses with oxc, which is many times quicker than tree-sitter, and writes the tree that tree-sitter would give.
//!
//! Of keywords and punctuation it writes only those that the lowering looks at. It reports no errors: at one, or at
//! a rare form, it gives up, and tree-sitter reads the text. Where tree-sitter is wrong, and `mend` only makes that
//! harmless, this tree is right: `await f<T>(x)` keeps its `await`.

mod annotation;
mod bounds;
mod class;
mod expression;
mod function;
mod jsx;
mod linkage;
mod pattern;
mod statement;

use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{SourceType, Span};

use super::BLOCKS;
use super::parse::Flavour;
use crate::syntax::{Descent, Tree};

/// About how many bytes of everyday code make one node.
const BYTES_PER_NODE: usize = 8;

/// Parses `text`, which stands at `offset` of `source` wherever the two agree.
pub(super) fn parse<'t>(source: &'t str, offset: usize, text: &str, flavour: Flavour) -> Option<Tree<'t>> {
    // As to tree-sitter, JavaScript may have types, and `await` is always an operator.
    let language = match flavour {
        Flavour::Plain => SourceType::ts(),
        Flavour::Declarations => SourceType::d_ts(),
        Flavour::Jsx => SourceType::tsx(),
    };
    let options =
        ParseOptions { allow_return_outside_function: true, enable_ident_hashes: false, ..ParseOptions::default() };
    bounds::within(text, |arena| {
        let parsed = Parser::new(arena, text, language.with_module(true)).with_options(options).parse();
        if parsed.panicked || !parsed.diagnostics.is_empty() {
            return None;
        }
        let tree = Descent::with_capacity(text.len() / BYTES_PER_NODE);
        let mut writer = Writer { source, offset, text, tree, role: "", has_given_up: false };
        writer.program(&parsed.program);
        let comments = parsed.program.comments.iter().map(|comment| writer.in_source(comment.span)).collect();
        (!writer.has_given_up).then(|| writer.tree.finish(source, BLOCKS, comments))
    })
}

/// Its methods take oxc's spans, which count from the start of `text`.
struct Writer<'t> {
    source: &'t str,
    offset: usize,
    text: &'t str,
    tree: Descent,
    /// The field that the next node fills.
    role: &'static str,
    has_given_up: bool,
}

impl<'t> Writer<'t> {
    fn program(&mut self, program: &Program) {
        self.node("program", program.span, |this| {
            program.hashbang.iter().for_each(|line| this.leaf("hash_bang_line", line.span));
            this.statements(&program.directives, &program.body);
        });
    }

    fn give_up(&mut self) {
        self.has_given_up = true;
    }

    fn in_source(&self, span: Span) -> vocable_ir::Span {
        let place = |at: u32| self.source.floor_char_boundary(self.offset + at as usize) as u32;
        vocable_ir::Span { start: place(span.start), end: place(span.end) }
    }

    /// Makes the next node a field of its parent.
    fn field(&mut self, role: &'static str) -> &mut Self {
        self.role = role;
        self
    }

    #[inline(never)]
    fn add(&mut self, kind: &'static str, named: bool, span: Span) {
        let (role, span) = (std::mem::take(&mut self.role), self.in_source(span));
        self.tree.leaf(kind, role, named, span);
    }

    fn leaf(&mut self, kind: &'static str, span: Span) {
        self.add(kind, true, span);
    }

    /// A keyword or an operator whose text is read.
    fn token(&mut self, text: &'static str, start: u32) {
        self.add(text, false, Span::sized(start, text.len() as u32));
    }

    /// A keyword or a mark of `parent`, of which the lowering only asks whether it is there.
    fn flag(&mut self, is_there: bool, kind: &'static str, parent: Span) {
        if is_there {
            self.add(kind, false, Span::empty(parent.start));
        }
    }

    /// Every recursion passes through here, which bounds it.
    fn node(&mut self, kind: &'static str, span: Span, children: impl FnOnce(&mut Self)) {
        self.open(kind, span);
        if !self.has_given_up {
            children(self);
        }
        self.tree.close();
    }

    #[inline(never)]
    fn open(&mut self, kind: &'static str, span: Span) {
        self.leaf(kind, span);
        self.tree.open();
        self.has_given_up |= self.tree.is_deep();
    }

    fn rest(&self, start: u32) -> &'t str {
        &self.text[start as usize..]
    }

    /// Where the first token at or after `position` starts.
    fn next_token(&self, position: u32) -> u32 {
        let mut rest = self.rest(position);
        loop {
            rest = rest.trim_start_matches(|it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}'));
            rest = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.trim_start_matches(|it| !matches!(it, '\n' | '\r' | '\u{2028}' | '\u{2029}')),
                [b'/', b'*', ..] => rest[2..].split_once("*/").map_or("", |(_, after)| after),
                _ => return (self.text.len() - rest.len()) as u32,
            };
        }
    }

    /// Likewise, past `word` if that comes first.
    fn past(&self, word: &str, position: u32) -> u32 {
        let start = self.next_token(position);
        if self.rest(start).starts_with(word) { self.next_token(start + word.len() as u32) } else { start }
    }

    /// The operator after an operand. oxc leaves the parentheses out of the target of `(a) += 1`.
    fn operator(&mut self, text: &'static str, operand: Span) {
        let mut start = self.next_token(operand.end);
        while self.rest(start).starts_with(')') {
            start = self.next_token(start + 1);
        }
        self.has_given_up |= !self.rest(start).starts_with(text);
        self.field("operator").token(text, start);
    }

    /// A member of a class or a type, without the `;` or `,` that oxc counts as part of it.
    fn without_separator(&self, member: Span) -> Span {
        let text = member.source_text(self.text);
        Span::sized(member.start, text.strip_suffix([';', ',']).map_or(text, str::trim_end).len() as u32)
    }
}
