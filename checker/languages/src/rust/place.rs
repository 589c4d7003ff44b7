//! Assignments, and all that can change a place without one.
//!
//! A `&mut` is not followed. Whatever is borrowed is *altered* where the borrow is made, which makes a
//! string in it unknown.

use super::{Lowering, plain};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

fn bare(mut node: Syntax) -> Syntax {
    while let ("parenthesized_expression", Some(inner)) = (node.kind(), node.first()) {
        node = inner;
    }
    node
}

fn dereferenced(node: Syntax) -> Option<Syntax> {
    node.first().filter(|_| node.kind() == "unary_expression" && node.has("*"))
}

/// The field whose lock `guard` holds: `order.status`, for `order.status.lock().unwrap()`.
fn locked(guard: Syntax) -> Option<Syntax> {
    let (guard, callee) = (bare(guard), bare(guard).field("function"));
    let receiver = callee.and_then(|it| it.field("value")).map(bare);
    match (guard.kind(), callee.map_or("", |it| it.field_text("field"))) {
        ("await_expression" | "try_expression", _) => locked(guard.first()?),
        (_, "unwrap" | "expect") => locked(receiver?),
        (_, "lock" | "write") => receiver.filter(|it| it.kind() == "field_expression"),
        _ => None,
    }
}

impl Lowering {
    pub(super) fn assign(&mut self, place: Syntax, value: NodeId) -> NodeId {
        let (place, span) = (bare(place), self.ir.span(value));
        match place.kind() {
            "identifier" | "self" if let Some(local) = self.local(place.text()) => {
                self.ir.assign(span, local.variable, value)
            }
            "field_expression" | "index_expression" => {
                let (target, key, access) = self.access(place);
                self.ir.add(span, Kind::Store { target, key: Some(key), value, access })
            }
            "tuple_expression" | "array_expression" | "struct_expression" | "call_expression" => {
                let names = place.descendants().filter(|it| matches!(it.kind(), "identifier" | "field_expression"));
                let mut steps = vec![self.ir.unsupported(span, &[value])];
                steps.extend(names.collect::<Vec<_>>().into_iter().filter_map(|it| self.alter(it, true)));
                self.ir.block(span, steps)
            }
            _ if let Some(field) = dereferenced(place).and_then(locked) => self.assign(field, value),
            _ if let Some(pointer) = dereferenced(place) => self.assign_through(bare(pointer), value),
            _ => self.ir.unsupported(span, &[value]),
        }
    }

    /// `*pointer = value`. An instance that it points to takes the fields of another.
    fn assign_through(&mut self, pointer: Syntax, value: NodeId) -> NodeId {
        let (span, mut steps) = (self.ir.span(value), Vec::new());
        let held = self.ir.hold(value, &mut steps);
        let (target, source) = (self.expression(pointer), self.read(span, held));
        steps.push(self.ir.add(span, Kind::Merge { target, source, access: Access::Item }));
        let (local, value) = (self.local(pointer.text()), self.read(span, held));
        if let Some((holder, field)) = local.and_then(|local| local.origin) {
            let (target, key) = (self.read(span, holder), Some(self.ir.text(span, &field)));
            steps.push(self.ir.add(span, Kind::Store { target, key, value, access: Access::Attribute }));
        }
        if local.is_some() || pointer.kind() == "field_expression" {
            steps.push(self.assign(pointer, value));
        }
        self.ir.block(span, steps)
    }

    /// The target and the key of `a.b` or `a[b]`.
    pub(super) fn access(&mut self, node: Syntax) -> (NodeId, NodeId, Access) {
        match node.field("field") {
            Some(field) => {
                (self.operand(node, "value"), self.ir.text(field.span(), plain(field.text())), Access::Attribute)
            }
            None => (self.or_unknown(node, node.first()), self.or_unknown(node, node.children().nth(1)), Access::Item),
        }
    }

    /// What a borrow may do to a place. Unless it is `deep`, a container is changed only as the call's model says.
    pub(super) fn alter(&mut self, place: Syntax, deep: bool) -> Option<NodeId> {
        let (place, span) = (bare(place), place.span());
        let altered = |this: &mut Self, value| this.ir.compute(span, Operation::Altered { deep }, &[value]);
        match place.kind() {
            "identifier" | "self" => {
                let (local, mut steps) = (self.local(place.text())?, Vec::new());
                steps.extend(
                    local
                        .origin
                        .filter(|_| !local.is_mutable)
                        .map(|(holder, field)| self.alter_field(span, holder, field)),
                );
                let [kept, changed] = [(); 2].map(|()| self.read(span, local.variable));
                let changed = altered(self, changed);
                let value = self.ir.either(span, &[kept, changed]);
                steps.push(self.ir.assign(span, local.variable, value));
                Some(self.ir.block(span, steps))
            }
            "field_expression" | "index_expression" => {
                let (target, key, access) = self.access(place);
                let before = self.ir.add(span, Kind::Read { target, key, access, missing: None });
                let value = altered(self, before);
                Some(self.ir.add(span, Kind::Store { target, key: Some(key), value, access }))
            }
            _ => self.alter(dereferenced(place)?, deep),
        }
    }

    pub(super) fn alter_field(&mut self, span: Span, holder: VariableId, field: Word) -> NodeId {
        let (target, key, access) = (self.read(span, holder), self.ir.text(span, &field), Access::Attribute);
        let before = self.ir.add(span, Kind::Read { target, key, access, missing: None });
        let value = self.ir.compute(span, Operation::Altered { deep: true }, &[before]);
        self.ir.add(span, Kind::Store { target, key: Some(key), value, access })
    }

    /// Whether an expression is visibly a `&mut`.
    pub(super) fn is_borrow(&self, node: Syntax) -> bool {
        let node = bare(node);
        match node.kind() {
            "reference_expression" => node.has("mutable_specifier"),
            "identifier" | "self" => self.local(node.text()).is_some_and(|local| local.is_borrow),
            "tuple_expression" | "try_expression" => node.children().any(|it| self.is_borrow(it)),
            "call_expression" if let Some(callee) = node.field("function") => {
                callee.field_text("field").ends_with("_mut")
                    || callee.field("value").is_some_and(|it| it.kind() == "call_expression" && self.is_borrow(it))
            }
            _ => false,
        }
    }
}
