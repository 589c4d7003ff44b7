//! Types.

use super::Lowering;
use super::library::{self, Generic};
use super::path::segments;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lowering {
    pub(super) fn annotation(&mut self, node: Syntax) -> NodeId {
        let inner = match node.kind() {
            "reference_type" => node.field("type"),
            "abstract_type" | "dynamic_type" => node.field("trait").filter(|it| it.kind() == "generic_type"),
            "bounded_type" => node.first(),
            "type_binding" => node.field("type"),
            _ => None,
        };
        if let Some(inner) = inner {
            return self.annotation(inner);
        }
        let (span, path) = (node.span(), segments(node));
        let arguments = node.field("type_arguments").into_iter().flat_map(Syntax::children);
        let arguments: Vec<Syntax> = arguments.filter(|it| it.kind() != "lifetime").collect();
        let written = match (path.last().and_then(|name| library::generic(name)), &arguments[..]) {
            _ if let Some(element) = node.field("element") => Type::Collection(self.annotation(element)),
            (Some(Generic::Wrapper), [first, ..]) => return self.annotation(*first),
            (Some(Generic::Collection), [first, ..]) => Type::Collection(self.annotation(*first)),
            (Some(Generic::Table), [_, value, ..]) => Type::Table(self.annotation(*value)),
            _ if path.is_empty() || node.kind() == "primitive_type" => Type::Other,
            _ => return self.named_type(span, &path),
        };
        self.ir.annotation(span, written)
    }

    pub(super) fn named_type(&mut self, span: Span, path: &[Word]) -> NodeId {
        let name = self.path(span, path);
        self.ir.annotation(span, Type::Named(name))
    }
}
