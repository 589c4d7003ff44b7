//! The targets of assignments and declarations.

use super::{Lowering, bare, undefined};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

/// What a name in a pattern does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Binder {
    Assign,
    Lexical,
    Var,
}

impl Lowering {
    pub(super) fn variable(&mut self, name: Syntax, binder: Binder) -> VariableId {
        match binder {
            Binder::Assign => self.ir.reference(name.text()),
            Binder::Lexical => self.ir.declare(name.text()),
            Binder::Var => {
                let variable = self.ir.declare_hoisted(name.text());
                let unset = self.ir.add(name.span(), Kind::Absent(Word::default()));
                let hoisted = self.ir.assign(name.span(), variable, unset);
                self.hoisted.last_mut().into_iter().for_each(|all| all.push(hoisted));
                variable
            }
        }
    }

    pub(super) fn bind(&mut self, target: Syntax, value: NodeId, binder: Binder, out: &mut Vec<NodeId>) {
        let target = bare(target);
        let span = target.span();
        match target.kind() {
            "identifier" | "shorthand_property_identifier_pattern" => {
                if binder == Binder::Assign {
                    self.write_through(target, value, out);
                }
                let variable = self.variable(target, binder);
                out.push(self.ir.assign(span, variable, value));
            }
            "member_expression" | "subscript_expression" => match self.common_export(target) {
                Some(variable) => out.push(self.ir.assign(span, variable, value)),
                None => {
                    let (target, key, access) = self.place(target);
                    out.push(self.ir.add(span, Kind::Store { target, key: Some(key), value, access }));
                }
            },
            "assignment_pattern" | "object_assignment_pattern" => {
                let default = self.operand(target, "right");
                let value = self.ir.logic(span, Logic::Default(undefined()), value, default);
                target.field("left").into_iter().for_each(|left| self.bind(left, value, binder, out));
            }
            "object_pattern" => target.children().for_each(|property| self.bind_property(property, value, binder, out)),
            "array_pattern" => {
                let mut position = 0;
                for token in target.tokens() {
                    position += u32::from(token.kind() == ",");
                    if let ("rest_pattern", Some(inner)) = (token.kind(), token.first()) {
                        let element = self.ir.view(token.span(), value, Part::Elements);
                        let rest = self.ir.object(token.span(), Shape::Sequence, vec![Entry::Many(element)]);
                        self.bind(inner, rest, binder, out);
                    } else if token.is_named() {
                        let element = self.ir.view(token.span(), value, Part::Nth(position));
                        self.bind(token, element, binder, out);
                    }
                }
            }
            _ => out.push(self.ir.unsupported(span, &[value])),
        }
    }

    fn bind_property(&mut self, property: Syntax, whole: NodeId, binder: Binder, out: &mut Vec<NodeId>) {
        let span = property.span();
        if let ("rest_pattern", Some(inner)) = (property.kind(), property.first()) {
            let rest = self.ir.object(span, Shape::Record, vec![Entry::Spread(whole)]);
            return self.bind(inner, rest, binder, out);
        }
        let name = property.field("key").or(property.field("left")).unwrap_or(property);
        let access = if name.kind() == "computed_property_name" { Access::Property } else { Access::Attribute };
        let key = self.key(name);
        let value = self.ir.add(name.span(), Kind::Read { target: whole, key, access, missing: Some(undefined()) });
        self.bind(property.field("value").unwrap_or(property), value, binder, out);
    }
}

/// The names that a pattern declares.
pub(super) fn names(pattern: Syntax) -> Vec<Syntax> {
    match pattern.kind() {
        "identifier" | "shorthand_property_identifier_pattern" => vec![pattern],
        _ => pattern.children().filter(|part| !matches!(part.role(), "key" | "right")).flat_map(names).collect(),
    }
}
