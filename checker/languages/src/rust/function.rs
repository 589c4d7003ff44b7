//! Functions, closures and async blocks.

use super::pattern::Subject;
use super::{Lowering, plain};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lowering {
    /// One that `escapes` is also called by code that does not name it, as a trait's method is.
    pub(super) fn function(&mut self, node: Syntax, escapes: bool, types_self: bool, out: &mut Vec<NodeId>) -> NodeId {
        let locals = std::mem::take(&mut self.locals);
        let generics = self.type_parameters(node);
        let function = self.callable(node, plain(node.field_text("name")), types_self);
        self.ir.close_generics(generics, function);
        self.locals = locals;
        if let Kind::Function(id) = *self.ir.kind(function) {
            let has_receiver = node.field("parameters").is_some_and(|list| list.children().any(is_receiver));
            let it = self.ir.function_mut(id);
            it.role = if has_receiver { Role::Plain } else { Role::Static };
            it.deferred = node.child("function_modifiers").is_some_and(|modifiers| modifiers.has("async"));
        }
        if escapes {
            out.push(self.ir.opaque(node.span(), Opacity::Escape(Reason::ExternalCode), &[function]));
        }
        function
    }

    pub(super) fn closure(&mut self, node: Syntax) -> NodeId {
        let function = self.callable(node, "", false);
        let Kind::Function(id) = *self.ir.kind(function) else { return function };
        self.ir.function_mut(id).deferred = node.has("async");
        if node.kind() == "closure_expression" { function } else { self.ir.plain_call(node.span(), function, &[]) }
    }

    fn callable(&mut self, node: Syntax, name: &str, types_self: bool) -> NodeId {
        let (id, exits, mut body) = (self.ir.open_function(name, None), std::mem::take(&mut self.exits), Vec::new());
        self.scoped(|this| {
            let parameters = node.field("parameters").into_iter().flat_map(Syntax::tokens);
            for parameter in parameters.filter(|it| it.is_named() && it.kind() != "attribute_item" || it.kind() == "_")
            {
                this.parameter(parameter, types_self, &mut body);
            }
            this.ir.function_mut(id).annotation = node.field("return_type").map(|written| this.annotation(written));
            let written = node.field("body").or(node.child("block"));
            let value = this.or_unknown(node, written);
            this.give_back(value, &mut body);
        });
        self.exits = exits;
        self.ir.close_function(node.span(), body, Word::default())
    }

    /// A block's last expression is returned in its own right, so that a site is located there.
    fn give_back(&mut self, mut value: NodeId, out: &mut Vec<NodeId>) {
        if let Kind::Block(items) = self.ir.kind(value)
            && let Some((last, before)) = items.split_last()
        {
            out.extend(before);
            value = *last;
        }
        out.push(self.ir.add(self.ir.span(value), Kind::Return(value)));
    }

    fn parameter(&mut self, node: Syntax, types_self: bool, out: &mut Vec<NodeId>) {
        let pattern = node.field("pattern").unwrap_or(node);
        let is_name = is_receiver(node) || pattern.kind() == "identifier";
        let name = if is_receiver(node) {
            "self"
        } else if is_name {
            plain(pattern.text())
        } else {
            ""
        };
        let value = self.ir.parameter(pattern.span(), name, Binding::Position);
        let annotation = match node.field("type").filter(|_| node.kind() == "parameter" && !is_receiver(node)) {
            Some(written) => Some(self.annotation(written)),
            None => (types_self && is_receiver(node)).then(|| self.named_type(node.span(), &[word("Self")])),
        };
        let written = node.field("type").unwrap_or(node);
        let is_borrow = written.text().starts_with('&') && written.has("mutable_specifier");
        let variable = if is_name {
            let variable = self.declare(name, node.has("mutable_specifier") || is_borrow, is_borrow, None);
            out.push(self.ir.assign(pattern.span(), variable, value));
            variable
        } else {
            let variable = self.ir.hold(value, out);
            self.bind(pattern, Subject { variable, is_borrow }, out);
            variable
        };
        self.ir.variable_mut(variable).annotation = annotation;
        self.ir.describe_parameter(Some(variable), None, annotation);
    }
}

fn is_receiver(parameter: Syntax) -> bool {
    parameter.kind() == "self_parameter" || parameter.field_text("pattern") == "self"
}
