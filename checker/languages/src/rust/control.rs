//! Blocks, statements, branches and loops.

use super::attribute::{Attributes, attributed};
use super::item::rank;
use super::pattern::Subject;
use super::{Exit, Lowering, is_capital, plain};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

fn label_of(node: Syntax) -> Option<Word> {
    node.child("label").map(|label| word(label.text()))
}

impl Lowering {
    pub(super) fn block(&mut self, node: Syntax) -> NodeId {
        match label_of(node) {
            Some(label) => self.breakable(node.span(), Some(label), |this, result| {
                let value = this.statements(node);
                let body = this.ir.assign(node.span(), result, value);
                this.ir.add(node.span(), Kind::Breakable { label: Some(label), body })
            }),
            None => self.statements(node),
        }
    }

    fn statements(&mut self, node: Syntax) -> NodeId {
        let (items, mut statements): (Vec<_>, Vec<_>) =
            attributed(node).into_iter().partition(|(it, _)| rank(*it).is_some());
        statements.retain(|(_, attributes)| !attributes.is_test());
        let has_items = !items.is_empty();
        has_items.then(|| self.ir.enter(ScopeKind::Block));
        let mut out = Vec::new();
        self.scoped(|this| {
            this.hoist(items, &mut out);
            // Under `#[cfg]`, any of the last few expressions may be the block's value.
            let is_value =
                |(it, _): &&(Syntax, Attributes)| it.kind() != "let_declaration" && !it.text().ends_with(';');
            let mut tail =
                statements.iter().rev().take_while(is_value).take_while(|(_, it)| it.is_conditional()).count();
            tail = tail.max(usize::from(statements.last().is_some_and(|last| is_value(&last))));
            let (before, values) = statements.split_at(statements.len() - tail);
            before.iter().for_each(|(statement, attributes)| this.statement(*statement, attributes, &mut out));
            let mut arms = Vec::new();
            for (value, _) in values {
                let (when, mut steps) = ((values.len() > 1).then(|| this.ir.no_text(value.span(), &[])), Vec::new());
                this.statement(*value, &Attributes::default(), &mut steps);
                let then = if let [only] = steps[..] { only } else { this.ir.block(value.span(), steps) };
                arms.push(Arm { when, then });
            }
            let end = Span { start: node.span().end, end: node.span().end };
            out.push(match arms[..] {
                [] => this.nothing(end),
                [only] => only.then,
                _ => this.ir.branch(node.span(), arms),
            });
        });
        has_items.then(|| self.ir.leave());
        self.ir.block(node.span(), out)
    }

    pub(super) fn statement(&mut self, node: Syntax, attributes: &Attributes, out: &mut Vec<NodeId>) {
        self.conditionally(node.span(), attributes, out, |this, out| match node.kind() {
            _ if attributes.is_test() => {}
            _ if node.is_damaged() => this.damaged(node, out),
            "empty_statement" | "associated_type" | "function_signature_item" => {}
            "let_declaration" => this.declaration(node, attributes.is_conditional(), out),
            "expression_statement" => out.push(this.or_unknown(node, node.first())),
            _ => out.push(this.expression(node)),
        });
    }

    fn declaration(&mut self, node: Syntax, is_conditional: bool, out: &mut Vec<NodeId>) {
        let (span, annotation) = (node.span(), node.field("type").map(|written| self.annotation(written)));
        let Some(pattern) = node.field("pattern") else { return };
        let (written, name) = (node.field("value"), plain(pattern.text()));
        let is_collection = annotation.is_some_and(|it| matches!(self.ir.kind(it), Kind::Type(Type::Collection(_))));
        let value = written
            .map(|it| if it.kind() == "call_expression" { self.call(it, is_collection) } else { self.expression(it) });
        let is_borrow = written.is_some_and(|it| self.is_borrow(it));
        if pattern.kind() == "identifier" && !is_capital(name) {
            // Two `let`s under opposite conditions are one variable.
            let twin = self.local(name).filter(|_| is_conditional).map(|local| local.variable);
            let variable =
                twin.unwrap_or_else(|| self.declare(name, node.has("mutable_specifier") || is_borrow, is_borrow, None));
            self.ir.variable_mut(variable).annotation = annotation;
            return out.extend(value.map(|value| self.ir.assign(span, variable, value)));
        }
        let mut value = value.unwrap_or_else(|| self.nothing(span));
        if let Some(annotation) = annotation {
            value = self.ir.add(span, Kind::Typed { value, annotation });
        }
        let subject = Subject { variable: self.subject_variable(value, out), is_borrow };
        let otherwise = node.field("alternative").map(|block| self.block(block));
        let (test, bindings) = self.pattern(pattern, subject);
        out.extend(match (test, otherwise) {
            (Some(test), Some(otherwise)) => {
                let (when, stop) = (Some(self.ir.add(span, Kind::Not(test))), self.ir.add(span, Kind::Throw));
                let then = self.ir.block(span, vec![otherwise, stop]);
                Some(self.ir.branch(span, vec![Arm { when, then }]))
            }
            (test, _) => test,
        });
        out.extend(bindings);
    }

    /// A local is tested itself, so that the arms see it narrowed.
    fn subject_variable(&mut self, value: NodeId, out: &mut Vec<NodeId>) -> VariableId {
        match *self.ir.kind(value) {
            Kind::Variable(variable) if self.locals.iter().any(|local| local.variable == variable) => variable,
            _ => self.ir.hold(value, out),
        }
    }

    fn subject(&mut self, node: Syntax, out: &mut Vec<NodeId>) -> Subject {
        let (value, is_borrow) =
            (self.operand(node, "value"), node.field("value").is_some_and(|it| self.is_borrow(it)));
        Subject { variable: self.subject_variable(value, out), is_borrow }
    }

    /// A pattern's test that, once it has held, runs `bindings`.
    fn binding_test(&mut self, span: Span, test: Option<NodeId>, mut bindings: Vec<NodeId>) -> NodeId {
        if let (Some(test), true) = (test, bindings.is_empty()) {
            return test;
        }
        bindings.push(self.ir.no_text(span, &[]));
        let bound = self.ir.block(span, bindings);
        test.map_or(bound, |test| self.ir.logic(span, Logic::And, test, bound))
    }

    pub(super) fn condition(&mut self, node: Syntax) -> NodeId {
        let span = node.span();
        match (node.kind(), node.field("pattern")) {
            ("let_condition", Some(pattern)) => {
                let mut before = Vec::new();
                let subject = self.subject(node, &mut before);
                let held = (!before.is_empty()).then(|| self.binding_test(span, None, before));
                let (test, bindings) = self.pattern(pattern, subject);
                let test = self.binding_test(span, test, bindings);
                held.map_or(test, |held| self.ir.logic(span, Logic::And, held, test))
            }
            ("let_chain", _) => {
                let links: Vec<NodeId> = node.children().map(|link| self.condition(link)).collect();
                let chain = links.into_iter().reduce(|left, right| self.ir.logic(span, Logic::And, left, right));
                chain.unwrap_or_else(|| self.ir.no_text(span, &[]))
            }
            _ => self.expression(node),
        }
    }

    pub(super) fn choice(&mut self, node: Syntax) -> NodeId {
        let (mut arms, mut next) = (Vec::new(), Some(node));
        while let Some(current) = next.take() {
            if current.kind() != "if_expression" {
                arms.push(Arm { when: None, then: self.expression(current) });
                break;
            }
            arms.push(self.scoped(|this| {
                let when = current.field("condition").map(|condition| this.condition(condition));
                Arm { when, then: this.operand(current, "consequence") }
            }));
            next = current.field("alternative").and_then(Syntax::first);
        }
        self.ir.branch(node.span(), arms)
    }

    pub(super) fn matching(&mut self, node: Syntax) -> NodeId {
        let (mut out, mut arms) = (Vec::new(), Vec::new());
        let subject = self.subject(node, &mut out);
        for arm in node.field("body").into_iter().flat_map(Syntax::children) {
            let Some(head) = arm.field("pattern") else { continue };
            let Some(pattern) = head.tokens().next() else { continue };
            arms.push(self.scoped(|this| {
                let (mut when, mut steps) = this.pattern(pattern, subject);
                if let Some(guard) = head.field("condition") {
                    let matched = (when.is_some() || !steps.is_empty())
                        .then(|| this.binding_test(head.span(), when, std::mem::take(&mut steps)));
                    let guard = this.condition(guard);
                    when =
                        Some(matched.map_or(guard, |matched| this.ir.logic(head.span(), Logic::And, matched, guard)));
                }
                if arm.has("attribute_item") {
                    let maybe = this.ir.no_text(head.span(), &[]);
                    when = Some(when.map_or(maybe, |when| this.ir.logic(head.span(), Logic::And, maybe, when)));
                }
                steps.push(this.operand(arm, "value"));
                Arm { when, then: if let [only] = steps[..] { only } else { this.ir.block(arm.span(), steps) } }
            }));
        }
        // The compiler has proved that some arm matches.
        if arms.iter().all(|arm| arm.when.is_some()) {
            arms.push(Arm { when: None, then: self.ir.add(node.span(), Kind::Throw) });
        }
        out.push(self.ir.branch(node.span(), arms));
        self.ir.block(node.span(), out)
    }

    /// `matches!`, which has been read as a `match` with one arm.
    pub(super) fn matches(&mut self, node: Syntax) -> Option<NodeId> {
        let head = node.field("body")?.first()?.field("pattern")?;
        let (pattern, span, mut before) = (head.tokens().next()?, node.span(), Vec::new());
        let subject = self.subject(node, &mut before);
        let test = self.scoped(|this| {
            let (test, bindings) = this.pattern(pattern, subject);
            let test = this.binding_test(span, test, bindings);
            let guard = head.field("condition").map(|guard| this.condition(guard));
            guard.map_or(test, |guard| this.ir.logic(span, Logic::And, test, guard))
        });
        Some(if before.is_empty() { test } else { self.ir.block(span, [before, vec![test]].concat()) })
    }

    fn breakable(
        &mut self,
        span: Span,
        label: Option<Word>,
        lower: impl FnOnce(&mut Self, VariableId) -> NodeId,
    ) -> NodeId {
        let (nothing, mut out) = (self.nothing(span), Vec::new());
        let result = self.ir.hold(nothing, &mut out);
        self.exits.push(Exit { label, result });
        out.push(self.scoped(|this| lower(this, result)));
        self.exits.pop();
        out.push(self.read(span, result));
        self.ir.block(span, out)
    }

    pub(super) fn repetition(&mut self, node: Syntax) -> NodeId {
        let (span, label, mut out) = (node.span(), label_of(node), Vec::new());
        let list = node.field("value").map(|written| (self.expression(written), self.is_borrow(written)));
        let list = list.map(|(value, is_borrow)| (self.ir.hold(value, &mut out), is_borrow));
        out.push(self.breakable(span, label, |this, _| {
            let (first, mut steps) = (this.ir.next_id(), Vec::new());
            let condition = match node.field("condition") {
                Some(condition) => this.condition(condition),
                None if list.is_some() => this.ir.no_text(span, &[]),
                None => this.ir.add(span, Kind::Scalar(Some(word("true")))),
            };
            if let (Some((list, is_borrow)), Some(pattern)) = (list, node.field("pattern")) {
                let of = this.read(pattern.span(), list);
                let element = this.ir.view(pattern.span(), of, Part::Elements);
                let variable = this.ir.hold(element, &mut steps);
                this.bind(pattern, Subject { variable, is_borrow }, &mut steps);
            }
            steps.push(this.operand(node, "body"));
            let (body, labels) = (Some(this.ir.block(span, steps)), label.into_iter().collect());
            let it = Loop { first, labels, before: None, condition, body, step: None, otherwise: None };
            this.ir.add(span, Kind::Loop(Box::new(it)))
        }));
        self.ir.block(span, out)
    }

    /// `return`, `break` or `continue`. What follows it has no value.
    pub(super) fn jump(&mut self, node: Syntax) -> NodeId {
        let (span, label, mut steps) = (node.span(), label_of(node), Vec::new());
        let value = node.children().find(|child| child.kind() != "label").map(|value| self.expression(value));
        let kind = match node.kind() {
            "return_expression" => {
                Kind::Return(value.unwrap_or_else(|| self.nothing(Span { start: span.end, end: span.end })))
            }
            "continue_expression" => Kind::Continue(label),
            _ => {
                let exit =
                    self.exits.iter().rfind(|exit| label.is_none() || exit.label == label).map(|exit| exit.result);
                steps.extend(exit.zip(value).map(|(result, value)| self.ir.assign(span, result, value)));
                Kind::Break(label)
            }
        };
        steps.extend([kind, Kind::Throw].map(|kind| self.ir.add(span, kind)));
        self.ir.block(span, steps)
    }
}
