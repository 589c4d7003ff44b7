//! Types.

use super::Lowering;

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
        let generic = path.last().and_then(|name| self.library.senses(name).find_map(Sense::generic));
        let written = match (generic, &arguments[..]) {
            _ if let Some(variable) = self.ir.type_variable(node.text()) => Type::Union([variable].into()),
            _ if node.kind() == "tuple_type" => Type::Tuple(node.children().map(|it| self.annotation(it)).collect()),
            _ if let Some(signature) =
                [node, node.field("trait").unwrap_or(node)].iter().find(|it| it.kind() == "function_type") =>
            {
                return self.signature(*signature);
            }
            _ if matches!(node.kind(), "primitive_type" | "unit_type") => Type::Other,
            _ if let Some(name) = node.field("trait") => return self.annotation(name),
            _ if let Some(element) = node.field("element") => Type::Collection(self.annotation(element)),
            (Some(Generic::Wrapper), [first, ..]) => return self.annotation(*first),
            (Some(Generic::Collection), [first, ..]) => Type::Collection(self.annotation(*first)),
            (Some(Generic::Table), [keys, values, ..]) => {
                Type::Table { keys: Some(self.annotation(*keys)), values: self.annotation(*values), is_partial: false }
            }
            _ if path.is_empty() || node.text() == "_" => Type::Any,
            _ => {
                let named = self.named_type(span, &path);
                return self.apply_types(named, node.field("type_arguments"));
            }
        };
        self.ir.annotation(span, written)
    }

    /// The type of a closure, as in `impl Fn(&Order) -> bool`, or of a trait's method.
    pub(super) fn signature(&mut self, node: Syntax) -> NodeId {
        let parameter = |it: Syntax| {
            let annotation = (it.kind() != "self_parameter").then(|| self.annotation(it.field("type").unwrap_or(it)));
            self.ir.typed_parameter(it.span(), it.field_text("pattern"), Binding::Position, annotation)
        };
        let parameters = node.field("parameters").into_iter().flat_map(Syntax::children).map(parameter).collect();
        let result = node.field("return_type").map(|it| self.annotation(it));
        self.ir.function_type(node.span(), parameters, result)
    }

    /// Declares the variables in `<T: Bound>`.
    pub(super) fn type_parameters(&mut self, definition: Syntax) -> usize {
        let outer = self.ir.open_generics();
        let listed = definition.field("type_parameters").into_iter().flat_map(Syntax::children);
        for parameter in listed.filter(|it| it.kind() == "type_parameter") {
            let bound = parameter.field("bounds").and_then(Syntax::first).map(|it| self.annotation(it));
            self.ir.declare_type_variable(parameter.span(), parameter.field_text("name"), bound);
        }
        outer
    }

    /// Gives a name or a call the types that are listed beside it.
    pub(super) fn apply_types(&mut self, node: NodeId, listed: Option<Syntax>) -> NodeId {
        let given = listed.into_iter().flat_map(Syntax::children).filter(|it| it.kind() != "lifetime");
        let given = given.map(|it| self.annotation(it)).collect();
        self.ir.set_generics(node, given);
        node
    }

    pub(super) fn named_type(&mut self, span: Span, path: &[Word]) -> NodeId {
        let name = self.path(span, path);
        self.ir.annotation(span, Type::Named(name))
    }
}
