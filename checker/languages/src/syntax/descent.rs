//! Builds a tree with no errors from its root down, as a walk of another parser's tree meets the nodes.

use super::{Flat, MAX_DEPTH, NONE, Tree};
use vocable_ir::Span;

/// Each node comes before its children.
pub struct Descent {
    nodes: Vec<Flat>,
    /// For each open node: its position, and that of its latest child.
    open: Vec<(u32, u32)>,
}

impl Descent {
    pub fn with_capacity(nodes: usize) -> Self {
        Self { nodes: Vec::with_capacity(nodes), open: Vec::new() }
    }

    /// Whether to leave the text to tree-sitter. Its tree may have more levels, and it decides what is too deep.
    pub fn is_deep(&self) -> bool {
        self.open.len() >= MAX_DEPTH / 2
    }

    /// Adds a child to the open node.
    pub fn leaf(&mut self, kind: &'static str, role: &'static str, named: bool, span: Span) {
        let position = self.nodes.len() as u32;
        if let Some((parent, latest)) = self.open.last_mut() {
            match std::mem::replace(latest, position) {
                NONE => self.nodes[*parent as usize].has_children = true,
                sibling => self.nodes[sibling as usize].next = position,
            }
        }
        self.nodes.push(Flat { span, next: NONE, kind, role, named, ..Flat::default() });
    }

    /// Makes the latest node the parent of those that follow, until it is closed.
    pub fn open(&mut self) {
        self.open.push((self.nodes.len() as u32 - 1, NONE));
    }

    pub fn close(&mut self) {
        self.open.pop();
    }

    pub fn finish<'t>(self, source: &'t str, blocks: &'static [&'static str], comments: Vec<Span>) -> Tree<'t> {
        Tree { blocks, source, nodes: self.nodes, comments, refusal: None }
    }
}
