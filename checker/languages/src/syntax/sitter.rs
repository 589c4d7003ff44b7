//! A tree-sitter parse, mended where the grammar is known to be wrong.

use std::ops::{ControlFlow, Range};

use tree_sitter::{ParseOptions, ParseState};

use super::{Flat, MAX_DEPTH, NONE, Tree};
use vocable_ir::Span;

/// This bounds the parser's time and memory, and unlike a deadline gives the same result on every run.
const MAX_STEPS: usize = 3_000_000;
/// tree-sitter reports progress this often.
const STEPS_PER_REPORT: usize = 100;
/// How many steps one counts for while the parser has no way to go on.
const COST_OF_RECOVERY: usize = 10;

pub struct Grammar {
    language: tree_sitter::Language,
    kinds: Vec<&'static str>,
    fields: Vec<&'static str>,
    /// The kinds whose children are statements.
    blocks: &'static [&'static str],
}

impl Grammar {
    pub fn new(language: tree_sitter::Language, blocks: &'static [&'static str]) -> Self {
        let keep = |name: Option<&str>| vocable_ir::word(name.unwrap_or_default()).as_str();
        let kinds = (0..language.node_kind_count() as u16).map(|id| keep(language.node_kind_for_id(id)));
        let fields = (0..=language.field_count() as u16).map(|id| keep(language.field_name_for_id(id)));
        Self { kinds: kinds.collect(), fields: fields.collect(), language, blocks }
    }
}

/// Bytes to overwrite, all with one byte, so that every position in the file stays as it is.
pub type Patch = (Range<usize>, u8);

/// Finds the text to change so that the grammar reads a tree as the language does.
pub type Mend = fn(&Tree) -> Vec<Patch>;

impl<'t> Tree<'t> {
    /// Parses `ranges` of `source` as one text. Each mend is kept unless it makes more errors.
    pub fn parse(grammar: &Grammar, source: &'t str, ranges: &[Range<usize>], mends: &[Mend]) -> Self {
        let range = ranges.first().map_or(0, |first| first.start)..ranges.last().map_or(0, |last| last.end);
        Self::mended(grammar, source, source[range].as_bytes(), ranges, mends)
    }

    /// Parses `range` of `source` as if it stood between `before` and `after`. The file must have that much before it.
    pub fn parse_between(
        grammar: &Grammar,
        source: &'t str,
        range: Range<usize>,
        [before, after]: [&str; 2],
        mends: &[Mend],
    ) -> Self {
        let (text, start) =
            (format!("{before}{}{after}", &source[range.clone()]), range.start.saturating_sub(before.len()));
        Self::mended(grammar, source, text.as_bytes(), std::slice::from_ref(&(start..start + text.len())), mends)
    }

    fn mended(grammar: &Grammar, source: &'t str, text: &[u8], ranges: &[Range<usize>], mends: &[Mend]) -> Self {
        let start = ranges.first().map_or(0, |first| first.start);
        let (range, mut text) = (start..start + text.len(), std::borrow::Cow::Borrowed(text));
        let mut tree = Self::read(grammar, source, &text, ranges);
        for mend in if tree.refusal.is_some() { &[] } else { mends } {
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
    pub fn parse_as(grammar: &Grammar, source: &'t str, offset: usize, text: &str) -> Self {
        Self::read(grammar, source, text.as_bytes(), std::slice::from_ref(&(offset..offset + text.len())))
    }

    fn read(grammar: &Grammar, source: &'t str, text: &[u8], ranges: &[Range<usize>]) -> Self {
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
        let mut steps = 0;
        let mut count = |state: &ParseState| {
            steps += STEPS_PER_REPORT * if state.has_error() { COST_OF_RECOVERY } else { 1 };
            if steps > MAX_STEPS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = Some(ParseOptions::new().progress_callback(&mut count));
        let Some(parsed) = parser.parse_with_options(&mut |at, _| text.get(at..).unwrap_or_default(), None, options)
        else {
            return Self::refused(source, ranges, "it is past the limit of 3 million parser steps");
        };
        let mut tree = Self {
            blocks: grammar.blocks,
            source,
            nodes: Vec::with_capacity(ranges.iter().map(Range::len).sum::<usize>() / 6),
            comments: vec![],
            refusal: None,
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
                    kind: if broken && !node.is_missing() { "ERROR" } else { grammar.kinds[node.kind_id() as usize] },
                    role: cursor.field_id().map_or("", |field| grammar.fields[field.get() as usize]),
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
}
