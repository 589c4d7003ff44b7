//! A tree-sitter parse, mended where the grammar is known to be wrong and copied to a flat tree
//! that is quick to walk.

use std::ops::Range;

use crate::ir::{Builder, NodeId, Span};

/// Syntax nested deeper than this is a hole, so that no walk can run out of stack.
const MAX_DEPTH: usize = 2_000;
const NONE: u32 = u32::MAX;

pub struct Grammar {
    language: tree_sitter::Language,
    kinds: Vec<&'static str>,
    fields: Vec<&'static str>,
    /// The kinds whose children are statements.
    blocks: &'static [&'static str],
}

impl Grammar {
    pub fn new(language: tree_sitter::Language, blocks: &'static [&'static str]) -> Self {
        let keep = |name: Option<&str>| crate::ir::word(name.unwrap_or_default()).as_str();
        let kinds = (0..language.node_kind_count() as u16).map(|id| keep(language.node_kind_for_id(id)));
        let fields = (0..=language.field_count() as u16).map(|id| keep(language.field_name_for_id(id)));
        Self { kinds: kinds.collect(), fields: fields.collect(), language, blocks }
    }
}

struct Flat {
    span: Span,
    next: u32,
    kind: u16,
    field: u16,
    named: bool,
    has_children: bool,
    broken: bool,
    /// It or something in it is broken, outside any block.
    damaged: bool,
    /// It or something in it is broken, anywhere.
    has_error: bool,
}

pub struct Tree<'t> {
    grammar: &'t Grammar,
    /// The whole file, unmended.
    pub source: &'t str,
    nodes: Vec<Flat>,
    pub comments: Vec<Span>,
}

/// Bytes to overwrite, all with one byte, so that every position in the file stays as it is.
pub type Patch = (Range<usize>, u8);

/// Finds the text to change so that the grammar reads a tree as the language does.
pub type Mend = fn(&Tree) -> Vec<Patch>;

impl<'t> Tree<'t> {
    /// Parses `ranges` of `source` as one text. Each mend is kept unless it makes more errors.
    pub fn parse(grammar: &'t Grammar, source: &'t str, ranges: &[Range<usize>], mends: &[Mend]) -> Self {
        let range = ranges.first().map_or(0, |first| first.start)..ranges.last().map_or(0, |last| last.end);
        let mut text = std::borrow::Cow::Borrowed(source[range.clone()].as_bytes());
        let mut tree = Self::read(grammar, source, &text, ranges);
        for mend in mends {
            let patches = mend(&tree);
            if patches.is_empty() {
                continue;
            }
            let mut patched = text.to_vec();
            for (bytes, byte) in
                patches.into_iter().filter(|(bytes, _)| range.start <= bytes.start && bytes.end <= range.end)
            {
                patched[bytes.start - range.start..bytes.end - range.start].fill(byte);
            }
            let mended = Self::read(grammar, source, &patched, ranges);
            if mended.damage() <= tree.damage() {
                (tree, text) = (mended, patched.into());
            }
        }
        tree
    }

    /// Parses `text`, which stands at `offset` of `source` wherever the two agree.
    pub fn parse_as(grammar: &'t Grammar, source: &'t str, offset: usize, text: &str) -> Self {
        Self::read(grammar, source, text.as_bytes(), std::slice::from_ref(&(offset..offset + text.len())))
    }

    fn read(grammar: &'t Grammar, source: &'t str, text: &[u8], ranges: &[Range<usize>]) -> Self {
        let offset = ranges.first().map_or(0, |first| first.start);
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&grammar.language).expect("the grammar was built for this runtime");
        if ranges.len() > 1 {
            // Each starts a line. Rows are never asked for, so a byte's offset serves as its row.
            let point = |at: usize| tree_sitter::Point { row: at - offset, column: 0 };
            let included = ranges.iter().map(|it| tree_sitter::Range {
                start_byte: it.start - offset,
                end_byte: it.end - offset,
                start_point: point(it.start),
                end_point: point(it.end),
            });
            parser.set_included_ranges(&included.collect::<Vec<_>>()).expect("the ranges are in order");
        }
        let parsed = parser.parse(text, None).expect("parsing has no deadline");
        let mut tree = Self {
            grammar,
            source,
            nodes: Vec::with_capacity(ranges.iter().map(Range::len).sum::<usize>() / 6),
            comments: vec![],
        };
        let (mut cursor, has_error) = (parsed.walk(), parsed.root_node().has_error());
        // For each node above the cursor: its position, and that of its latest child.
        let mut open: Vec<(u32, u32)> = Vec::new();
        loop {
            let node = cursor.node();
            let bounds = [node.start_byte(), node.end_byte()].map(|at| source.floor_char_boundary(at + offset));
            let span = Span { start: bounds[0] as u32, end: bounds[1] as u32 };
            let (position, broken) = (tree.nodes.len() as u32, has_error && (node.is_error() || node.is_missing()));
            if node.is_extra() && !broken {
                tree.comments.push(span);
            } else {
                if let Some((parent, latest)) = open.last_mut() {
                    match std::mem::replace(latest, position) {
                        NONE => tree.nodes[*parent as usize].has_children = true,
                        sibling => tree.nodes[sibling as usize].next = position,
                    }
                }
                let too_deep = open.len() >= MAX_DEPTH && node.child_count() > 0;
                let broken = broken || too_deep;
                tree.nodes.push(Flat {
                    span,
                    next: NONE,
                    kind: if broken && !node.is_missing() { u16::MAX } else { node.kind_id() },
                    field: cursor.field_id().map_or(0, |field| field.get()),
                    named: node.is_named(),
                    has_children: false,
                    broken,
                    damaged: broken,
                    has_error: broken,
                });
                if broken {
                    tree.spread_damage(&open);
                }
                if !too_deep && cursor.goto_first_child() {
                    open.push((position, NONE));
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                if open.pop().is_none() || !cursor.goto_parent() {
                    // A missing token that the grammar hides is an error with no node of its own.
                    if has_error && !tree.nodes[0].has_error {
                        tree.mark_hidden_errors(parsed.root_node(), offset);
                    }
                    return tree;
                }
            }
        }
    }

    fn spread_damage(&mut self, open: &[(u32, u32)]) {
        let mut confined = false;
        for (position, _) in open.iter().rev() {
            confined |= self.syntax(*position).is_block();
            let node = &mut self.nodes[*position as usize];
            (node.has_error, node.damaged) = (true, node.damaged || !confined);
        }
    }

    fn mark_hidden_errors(&mut self, root: tree_sitter::Node, offset: usize) {
        let mut node = root;
        while let Some(child) = node.children(&mut node.walk()).find(tree_sitter::Node::has_error) {
            node = child;
        }
        let span = Span { start: (node.start_byte() + offset) as u32, end: (node.end_byte() + offset) as u32 };
        let around = (0..self.nodes.len() as u32).filter(|at| self.nodes[*at as usize].span.contains(span));
        let open: Vec<(u32, u32)> = around.map(|position| (position, NONE)).collect();
        self.spread_damage(&open);
    }

    fn damage(&self) -> u32 {
        let broken = self.nodes.iter().filter(|node| node.broken);
        broken.map(|node| 1 + node.span.end - node.span.start).sum()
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
        self.tree.grammar.kinds.get(self.flat().kind as usize).unwrap_or(&"ERROR")
    }

    /// The field of its parent that it fills, or the empty string.
    pub fn role(self) -> &'static str {
        self.tree.grammar.fields[self.flat().field as usize]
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
        self.tree.grammar.blocks.contains(&self.kind())
    }

    /// Whether it holds an error that no statement inside it confines.
    pub fn is_damaged(self) -> bool {
        self.flat().damaged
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
        builder.hole(error.span(), parts, cause, self.source())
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
