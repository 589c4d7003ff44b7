//! Builds a tree with no errors from its leaves up.

use super::{Flat, MAX_DEPTH, NONE, Tree};
use vocable_ir::Span;

struct Node {
    span: Span,
    kind: &'static str,
    role: &'static str,
    named: bool,
    /// Where the nodes inside it start.
    first: usize,
}

/// Each node follows its children.
#[derive(Default)]
pub struct Outline {
    nodes: Vec<Node>,
    pub comments: Vec<Span>,
}

impl Outline {
    /// Where the next node will start.
    pub fn mark(&self) -> usize {
        self.nodes.len()
    }

    pub fn leaf(&mut self, kind: &'static str, named: bool, span: Span) {
        self.nodes.push(Node { span, kind, role: "", named, first: self.mark() });
    }

    /// Makes one node of all since `first`.
    pub fn close(&mut self, first: usize, kind: &'static str) {
        let inside = &self.nodes[first..];
        let span = inside.first().zip(inside.last()).map(|(head, tail)| Span { start: head.span.start, ..tail.span });
        self.nodes.push(Node { span: span.unwrap_or_default(), kind, role: "", named: true, first });
    }

    /// Makes the latest node a field of its parent.
    pub fn field(&mut self, role: &'static str) {
        self.field_at(self.mark() - 1, role);
    }

    pub fn field_at(&mut self, position: usize, role: &'static str) {
        self.nodes[position].role = role;
    }

    pub fn kind(&mut self, position: usize) -> &mut &'static str {
        &mut self.nodes[position].kind
    }

    /// The positions of a node's named children, last first.
    pub fn children(&self, position: usize) -> Vec<usize> {
        let before = |end: usize| end.checked_sub(1).filter(|it| *it >= self.nodes[position].first);
        let all = std::iter::successors(before(position), |child| before(self.nodes[*child].first));
        all.filter(|child| self.nodes[*child].named).collect()
    }

    /// The tree under the latest node, unless it is too deep.
    pub fn finish<'t>(self, source: &'t str, blocks: &'static [&'static str]) -> Option<Tree<'t>> {
        let mut nodes = vec![Flat::default(); self.nodes.len()];
        let mut ancestors: Vec<usize> = Vec::new();
        for (position, Node { span, kind, role, named, first }) in self.nodes.iter().enumerate().rev() {
            while ancestors.pop_if(|parent| self.nodes[*parent].first > position).is_some() {}
            // In the flat tree, its ancestors come before it too.
            let (depth, is_last) = (ancestors.len(), ancestors.last().is_none_or(|parent| *parent == position + 1));
            let (next, has_children) = (if is_last { NONE } else { (position + 1 + depth) as u32 }, *first < position);
            nodes[first + depth] =
                Flat { span: *span, next, kind, role, named: *named, has_children, ..Flat::default() };
            ancestors.push(position);
            if depth >= MAX_DEPTH {
                return None;
            }
        }
        Some(Tree { blocks, source, nodes, comments: self.comments, refusal: None })
    }
}
