//! What every front end does with the children of an expression.

use crate::syntax::Syntax;
use vocable_ir::{Builder, NodeId, Reason};

pub(crate) trait Lower {
    fn builder(&mut self) -> &mut Builder;

    fn expression(&mut self, node: Syntax) -> NodeId;

    /// The child in `field`, or an unknown where the grammar left it out.
    fn operand(&mut self, node: Syntax, field: &'static str) -> NodeId {
        self.or_unknown(node, node.field(field))
    }

    fn or_unknown(&mut self, parent: Syntax, child: Option<Syntax>) -> NodeId {
        match child {
            Some(child) => self.expression(child),
            None => self.builder().unknown(parent.span(), Reason::Unparsed, &[]),
        }
    }

    fn operands(&mut self, node: Syntax) -> Vec<NodeId> {
        node.children().map(|child| self.expression(child)).collect()
    }
}
