//! A syntax tree, laid flat so that it is quick to walk. Its kinds and fields are those of tree-sitter's grammars.

mod descent;
mod outline;
mod sitter;

use std::ops::Range;

pub use descent::Descent;
pub use outline::Outline;
pub use sitter::{Grammar, Mend, Patch};

use vocable_ir::{Builder, NodeId, Span};

/// Syntax nested deeper than this is a hole, so that no walk can run out of stack.
const MAX_DEPTH: usize = 2_000;
const NONE: u32 = u32::MAX;

#[derive(Clone, Default)]
struct Flat {
    span: Span,
    next: u32,
    kind: &'static str,
    role: &'static str,
    named: bool,
    has_children: bool,
    broken: bool,
    /// It or something in it is broken, outside any block.
    damaged: bool,
    /// It or something in it is broken, anywhere.
    has_error: bool,
}

pub struct Tree<'t> {
    /// The kinds whose children are statements.
    blocks: &'static [&'static str],
    /// The whole file, unmended.
    pub source: &'t str,
    nodes: Vec<Flat>,
    pub comments: Vec<Span>,
    /// Why it is no more than one error.
    refusal: Option<&'static str>,
}

impl<'t> Tree<'t> {
    pub fn refused(source: &'t str, ranges: &[Range<usize>], cause: &'static str) -> Self {
        let span = Span::from(ranges.first().map_or(0, |it| it.start)..ranges.last().map_or(0, |it| it.end));
        let (named, broken, damaged, has_error) = (true, true, true, true);
        let error = Flat { span, next: NONE, kind: "ERROR", named, broken, damaged, has_error, ..Flat::default() };
        Self { blocks: &[], source, nodes: vec![error], comments: Vec::new(), refusal: Some(cause) }
    }

    fn syntax(&self, position: u32) -> Syntax<'_> {
        Syntax { tree: self, position }
    }

    pub fn root(&self) -> Syntax<'_> {
        self.syntax(0)
    }

    pub fn has_error(&self) -> bool {
        self.nodes[0].has_error
    }

    /// Every node, parents first.
    pub fn all(&self) -> impl Iterator<Item = Syntax<'_>> {
        (0..self.nodes.len() as u32).map(|position| self.syntax(position))
    }

    /// The statements that hold an error, which is where a mend for a hole may patch.
    pub fn damaged_text(&self) -> Vec<(usize, &str)> {
        let mut damaged: Vec<(usize, &str)> = Vec::new();
        for node in self.all().filter(|node| node.is_damaged()) {
            let Range { start, end } = node.span().range();
            if damaged.last().is_none_or(|(from, text)| from + text.len() < end) {
                // Recovery can split a statement, so take whole lines.
                let start = self.source[..start].rfind('\n').map_or(0, |line| line + 1);
                let end = self.source[end..].find('\n').map_or(self.source.len(), |line| end + line);
                damaged.push((start, &self.source[start..end]));
            }
        }
        damaged
    }

    /// tree-sitter stretches a block that has no closing sign, and all around it, over the comments at its end.
    pub fn without_trailing_comments(mut self) -> Self {
        for position in (0..self.nodes.len()).rev() {
            let Flat { span, has_error, .. } = self.nodes[position];
            if !has_error && self.comments.binary_search_by_key(&span.end, |it| it.end).is_ok() {
                let last = self.syntax(position as u32).tokens().last();
                self.nodes[position].span.end = last.map_or(span.end, |it| it.span().end);
            }
        }
        self
    }

    fn without_comments(&self, mut span: Span) -> Vec<Span> {
        let (mut parts, end) = (Vec::new(), span.end);
        let later = &self.comments[self.comments.partition_point(|comment| comment.start < span.start)..];
        for comment in later.iter().take_while(|comment| comment.end <= end) {
            parts.push(Span { start: std::mem::replace(&mut span.start, comment.end), end: comment.start });
        }
        parts.push(span);
        parts
    }

    pub fn directives(&self) -> Vec<Span> {
        let addresses_us = |comment: &Span| self.source[comment.range()].contains("vocable:");
        self.comments.iter().copied().filter(addresses_us).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Syntax<'t> {
    tree: &'t Tree<'t>,
    position: u32,
}

impl<'t> Syntax<'t> {
    fn flat(self) -> &'t Flat {
        &self.tree.nodes[self.position as usize]
    }

    /// `ERROR` for what did not parse.
    pub fn kind(self) -> &'static str {
        self.flat().kind
    }

    /// The field of its parent that it fills, or the empty string.
    pub fn role(self) -> &'static str {
        self.flat().role
    }

    pub fn span(self) -> Span {
        self.flat().span
    }

    pub fn text(self) -> &'t str {
        &self.tree.source[self.span().range()]
    }

    pub fn source(self) -> &'t str {
        self.tree.source
    }

    pub fn is_named(self) -> bool {
        self.flat().named
    }

    /// Children, with keywords and punctuation.
    pub fn tokens(self) -> impl Iterator<Item = Syntax<'t>> + Clone {
        let tree = self.tree;
        let first = self.flat().has_children.then(|| tree.syntax(self.position + 1));
        std::iter::successors(first, move |node| (node.flat().next != NONE).then(|| tree.syntax(node.flat().next)))
    }

    pub fn children(self) -> impl Iterator<Item = Syntax<'t>> + Clone {
        self.tokens().filter(|node| node.is_named())
    }

    /// Itself and all that is in it, parents first.
    pub fn descendants(self) -> impl Iterator<Item = Syntax<'t>> {
        let mut last = self;
        while let Some(child) = last.tokens().last() {
            last = child;
        }
        (self.position..=last.position).map(|position| self.tree.syntax(position))
    }

    pub fn first(self) -> Option<Syntax<'t>> {
        self.children().next()
    }

    pub fn fields(self, role: &'static str) -> impl Iterator<Item = Syntax<'t>> {
        self.tokens().filter(move |node| node.role() == role)
    }

    pub fn field(self, role: &'static str) -> Option<Syntax<'t>> {
        self.fields(role).next()
    }

    /// The text of a field, or the empty string.
    pub fn field_text(self, role: &'static str) -> &'t str {
        self.field(role).map_or("", Syntax::text)
    }

    pub fn child(self, kind: &str) -> Option<Syntax<'t>> {
        self.tokens().find(|node| node.kind() == kind)
    }

    pub fn has(self, kind: &str) -> bool {
        self.child(kind).is_some()
    }

    fn is_block(self) -> bool {
        self.tree.blocks.contains(&self.kind())
    }

    /// Whether it holds an error that no statement inside it confines.
    pub fn is_damaged(self) -> bool {
        self.flat().damaged
    }

    /// The first error in it, and its cause.
    pub fn error(self) -> Option<(Span, &'static str)> {
        let at = self.flat().has_error.then(|| self.descendants().find(|it| it.flat().broken).unwrap_or(self))?;
        Some((at.span(), self.tree.refusal.unwrap_or("the grammar cannot read it")))
    }

    /// Lowers a damaged statement to a hole.
    pub fn hole(self, builder: &mut Builder) -> NodeId {
        let (mut parts, mut from, mut error) = (Vec::new(), self.span().start, None);
        let mut waiting = vec![self];
        while let Some(node) = waiting.pop() {
            if node.flat().broken {
                error.get_or_insert(node);
            } else if node.is_block() && self.keeps_blocks() {
                parts.push(Span { start: from, end: node.span().start });
                from = node.span().end;
            } else {
                waiting.extend(node.tokens().collect::<Vec<_>>().into_iter().rev());
            }
        }
        parts.push(Span { start: from, end: self.span().end });
        let parts = parts.into_iter().flat_map(|part| self.tree.without_comments(part)).collect();
        let error = error.unwrap_or(self);
        let cause = match error.kind() == "ERROR" && !error.flat().has_children && error.text().len() > 8 {
            true if self.depth_of(error) >= MAX_DEPTH / 2 => "it is nested too deeply",
            _ => "the grammar cannot read it",
        };
        builder.hole(error.span(), parts, self.tree.refusal.unwrap_or(cause), self.source())
    }

    /// Whether the blocks in this statement are still lowered when the rest of it is a hole.
    pub fn keeps_blocks(self) -> bool {
        let kind = self.kind();
        ["_definition", "_declaration", "export_statement"].iter().any(|suffix| kind.ends_with(suffix))
    }

    fn depth_of(self, inner: Syntax) -> usize {
        self.tree.nodes[..inner.position as usize].iter().filter(|node| node.span.contains(inner.span())).count()
    }
}
