//! Functions and their parameters.

use super::pattern::Binder;
use super::{Lowering, undefined};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lowering {
    /// A named function expression sees its own name.
    pub(super) fn function_expression(&mut self, node: Syntax) -> NodeId {
        self.self_named(node, |this| this.function(node, Role::Plain))
    }

    pub(super) fn self_named(&mut self, node: Syntax, lower: impl FnOnce(&mut Self) -> NodeId) -> NodeId {
        // Most have a name only for stack traces.
        let is_used = |name: &Syntax| words_in(node.text()).filter(|it| it.1 == name.text()).count() > 1;
        let Some(name) = node.field("name").filter(is_used) else { return lower(self) };
        self.ir.enter(ScopeKind::Block);
        let (variable, value) = (self.ir.declare(name.text()), lower(self));
        self.ir.leave();
        self.ir.assign(node.span(), variable, value)
    }

    /// Opens a function, and gives the steps that bind its receiver.
    pub(super) fn open(&mut self, span: Span, name: &str, role: Role, has_this: bool) -> (FunctionId, Vec<NodeId>) {
        let id = self.ir.open_function(name, Some(undefined()));
        self.ir.function_mut(id).role = role;
        self.hoisted.push(Vec::new());
        let receiver = self.ir.parameter(span, "this", Binding::Receiver);
        let bound = has_this.then(|| {
            let variable = self.ir.declare("this");
            self.ir.assign(span, variable, receiver)
        });
        (id, bound.into_iter().collect())
    }

    pub(super) fn close(&mut self, span: Span, steps: Vec<NodeId>) -> NodeId {
        let hoisted = self.hoisted.pop().unwrap_or_default();
        self.ir.close_function(span, [hoisted, steps].concat(), undefined())
    }

    pub(super) fn function(&mut self, node: Syntax, role: Role) -> NodeId {
        self.function_with(node, role, node.kind() != "arrow_function")
    }

    /// Unless it `has_this`, it sees the `this` of the code around it.
    pub(super) fn function_with(&mut self, node: Syntax, role: Role, has_this: bool) -> NodeId {
        let (span, generics) = (node.span(), self.type_parameters(node));
        let (id, mut steps) = self.open(span, node.field_text("name"), role, has_this);
        let listed = node.field("parameters").into_iter().flat_map(Syntax::children);
        for parameter in node.field("parameter").into_iter().chain(listed) {
            self.parameter(parameter, &mut steps);
        }
        let annotation = node.field("return_type").map(|it| self.annotation(it));
        match node.field("body") {
            Some(block) if block.kind() == "statement_block" => {
                if node.kind() != "arrow_function" && block.text().contains("arguments") {
                    let (all, variable) =
                        (self.ir.parameter(span, "arguments", Binding::AllPositions), self.ir.declare("arguments"));
                    steps.push(self.ir.assign(span, variable, all));
                }
                steps.extend(self.statements(block));
            }
            result => {
                let value = self.or_unknown(node, result);
                steps.push(self.ir.add(self.ir.span(value), Kind::Return(value)));
            }
        }
        let function = self.ir.function_mut(id);
        (function.annotation, function.deferred) = (annotation, node.has("async"));
        let function = self.close(span, steps);
        self.ir.close_generics(generics, function)
    }

    fn parameter(&mut self, node: Syntax, steps: &mut Vec<NodeId>) {
        let pattern = node.field("pattern").unwrap_or(node);
        let (target, binding) = match (pattern.kind(), pattern.first()) {
            ("this", _) => return,
            ("rest_pattern", Some(inner)) => (inner, Binding::OtherPositions),
            _ => (pattern, Binding::Position),
        };
        let name = if target.kind() == "identifier" { target.text() } else { "" };
        let mut value = self.ir.parameter(target.span(), name, binding);
        let annotation = node.field("type").map(|it| self.annotation(it));
        let default = node.field("value").map(|it| self.expression(it));
        if let Some(default) = default {
            value = self.ir.logic(node.span(), Logic::Default(undefined()), value, default);
        }
        if let Some(annotation) = annotation.filter(|_| name.is_empty() && default.is_some()) {
            value = self.ir.add(node.span(), Kind::Typed { value, annotation });
        }
        let variable = (!name.is_empty()).then(|| self.ir.declare(name));
        variable.into_iter().for_each(|variable| self.ir.variable_mut(variable).annotation = annotation);
        self.ir.describe_parameter(variable, default, annotation.filter(|_| binding == Binding::Position));
        self.bind(target, value, Binder::Lexical, steps);
        if is_property(node) {
            let span = target.span();
            let (this, key, value) =
                (self.ir.name(span, "this"), Some(self.ir.text(span, name)), self.ir.name(span, name));
            steps.push(self.ir.add(span, Kind::Store { target: this, key, value, access: Access::Attribute }));
        }
    }
}

/// Whether a constructor's parameter is also a property, as in `constructor(private verb: string)`.
pub(super) fn is_property(parameter: Syntax) -> bool {
    parameter.has("accessibility_modifier") || parameter.has("readonly")
}
