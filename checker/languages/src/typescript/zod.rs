//! zod's schemas. Each is read as a type, and its value is a validator of that type.

use super::expression::is_path;
use super::library::{self, Schema};
use super::{Lowering, bare};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

/// A call in a chain: zod's name for it, what it is called on, and its arguments.
struct Link<'t> {
    name: String,
    receiver: Option<Syntax<'t>>,
    arguments: Vec<Syntax<'t>>,
}

/// `OrderSchema`, `ZOrder` or `zOrder`.
fn names_a_schema(name: &str) -> bool {
    let rest = name.strip_prefix(['z', 'Z']).unwrap_or_default().as_bytes();
    name.ends_with("Schema") || matches!(rest, [b'A'..=b'Z', b'a'..=b'z', ..])
}

/// `Order`, for the function `(): z.ZodType<Order> => orderSchema`.
fn declared_output(function: Syntax) -> Option<Syntax> {
    let declared = function.field("return_type")?.first().filter(|it| it.field_text("name").ends_with("ZodType"))?;
    declared.field("type_arguments")?.first()
}

impl Lowering {
    fn link<'t>(&self, call: Syntax<'t>) -> Option<Link<'t>> {
        let function = call.field("function").filter(|_| call.kind() == "call_expression")?;
        let arguments = call.field("arguments")?.children().collect();
        Some(match self.qualified(function).as_deref().and_then(library::in_zod) {
            Some(name) => Link { name: name.to_owned(), receiver: None, arguments },
            None => Link {
                name: function.field("property")?.text().to_owned(),
                receiver: Some(function.field("object")?),
                arguments,
            },
        })
    }

    /// Whether a call makes a schema. A chain that starts from a name does if anything in it says so.
    pub(super) fn is_schema(&self, call: Syntax) -> bool {
        let Some(Link { name, receiver, arguments }) = self.link(call) else { return false };
        match receiver.map(bare) {
            _ if self.library.method(&name).is_some_and(|it| matches!(it, Meaning::Validate { .. })) => false,
            None => true,
            Some(receiver) if receiver.kind() == "call_expression" => self.is_schema(receiver),
            Some(receiver) => {
                let fields = arguments.iter().flat_map(|it| it.children()).filter_map(|it| it.field("value"));
                library::schema(&name).is_some()
                    && is_path(receiver)
                    && (self.schemas.contains(&word(receiver.text()))
                        || names_a_schema(receiver.text())
                        || fields.chain(arguments.iter().copied()).any(|it| self.is_schema(it)))
            }
        }
    }

    pub(super) fn validator(&mut self, call: Syntax) -> NodeId {
        let (span, mut handed) = (call.span(), Vec::new());
        let outer = std::mem::take(&mut self.implied);
        let allowed = self.allowed(call, &mut handed);
        let implied = std::mem::replace(&mut self.implied, outer);
        let (key, value) = (self.ir.text(span, IMPLIED), self.ir.either(span, &implied));
        let rest = self.ir.opaque(span, Opacity::Escape(Reason::ExternalCode), &handed);
        let mut entries = vec![Entry::Spread(rest), Entry::Pair { key, value }];
        if self.link(call).is_some_and(|link| link.name == "enum") {
            let (key, value) = (self.ir.text(span, "options"), self.ir.tuple(span, vec![Entry::Many(allowed)]));
            entries.push(Entry::Pair { key, value });
            if let Some(value) = self.members(allowed) {
                entries.extend(["enum", "Enum"].map(|name| Entry::Pair { key: self.ir.text(span, name), value }));
            }
        }
        let native = self.link(call).filter(|it| it.name == "nativeEnum").and_then(|it| it.arguments.first().copied());
        if let Some(members) = native.filter(|it| is_path(*it)) {
            entries.push(Entry::Pair { key: self.ir.text(span, "enum"), value: self.expression(members) });
        }
        let validator = self.defining(span, entries);
        self.ir.adjust(validator, |object| object.validates = Some(allowed));
        self.ir.mark_strict(self.ir.span(validator), Vec::new());
        validator
    }

    pub(super) fn defining(&mut self, span: Span, entries: Vec<Entry>) -> NodeId {
        let object = self.ir.object(span, Shape::Record, entries);
        self.ir.adjust(object, |object| (object.defines, object.mutability) = (true, Mutability::Frozen));
        object
    }

    /// An object with each literal of a union under its own name.
    fn members(&mut self, union: NodeId) -> Option<NodeId> {
        let Kind::Type(Type::Union(arms)) = self.ir.kind(union) else { return None };
        let arms = arms.to_vec();
        let entry = |value: NodeId| {
            let Kind::Type(Type::Literal(text)) = *self.ir.kind(value) else { return None };
            Some(Entry::Pair { key: self.ir.text(self.ir.span(value), &text), value })
        };
        let entries = arms.into_iter().map(entry).collect::<Option<_>>()?;
        Some(self.defining(self.ir.span(union), entries))
    }

    /// The type that a schema allows. What it takes besides schemas and values is added to `handed`.
    fn allowed(&mut self, node: Syntax, handed: &mut Vec<NodeId>) -> NodeId {
        let (node, span) = (bare(node), node.span());
        let Some(Link { name, receiver, arguments }) = self
            .link(node)
            .filter(|it| it.receiver.is_some() && library::schema(&it.name).is_some() || self.is_schema(node))
        else {
            let value = self.expression(node);
            handed.push(value);
            if is_path(node) {
                let nothing = self.ir.either(span, &[]);
                self.implied.push(self.ir.add(span, Kind::Validate { schema: value, value: nothing }));
            }
            let written = Type::Named(self.ir.annotation(span, Type::OfValue(value)));
            return self.ir.annotation(span, written);
        };
        // `z.array(item)` is `item.array()`.
        let operands: Vec<Syntax> = receiver.into_iter().chain(arguments).collect();
        let written = match (library::schema(&name), &operands[..]) {
            (Some(Schema::Among), [listed, ..]) => return self.among(*listed, handed),
            (Some(Schema::Literal), [listed, ..]) if bare(*listed).kind() == "array" => {
                return self.among(*listed, handed);
            }
            (Some(Schema::Literal), [value, ..]) => return self.literal(*value, handed),
            (Some(Schema::Absent), []) => Type::Absent,
            (Some(Schema::Union), [.., listed]) if bare(*listed).kind() == "array" => {
                Type::Union(bare(*listed).children().map(|arm| self.allowed(arm, handed)).collect())
            }
            (Some(Schema::Or), [one, other]) => Type::Union([one, other].map(|arm| self.allowed(*arm, handed)).into()),
            (Some(Schema::Fields), [before @ .., fields]) if fields.kind() == "object" => {
                let bases = before.iter().map(|base| self.allowed(*base, handed)).collect();
                return self.fields(*fields, bases, handed);
            }
            (Some(Schema::Fields), [before @ .., other]) if other.field_text("property") == "shape" => {
                let wholes = other.field("object").into_iter().chain(before.iter().copied());
                let bases = wholes.map(|base| self.allowed(base, handed)).collect();
                return self.ir.structural(span, "", bases, Vec::new());
            }
            (Some(Schema::Refine), [inner, check, options @ ..]) => {
                let allowed = self.allowed(*inner, handed);
                handed.push(self.refinement(*check, allowed));
                handed.extend(options.iter().map(|it| self.expression(*it)).collect::<Vec<_>>());
                return allowed;
            }
            (Some(Schema::Both), [one, other]) => {
                let bases = [other, one].map(|base| self.allowed(*base, handed)).into();
                return self.ir.structural(span, "", bases, Vec::new());
            }
            (Some(Schema::Without), [whole, keys]) => {
                let whole = self.allowed(*whole, handed);
                return self.without(node, whole, *keys);
            }
            (Some(Schema::Lazy), [function]) if let Some(output) = declared_output(*function) => {
                handed.push(self.expression(*function));
                return self.annotation(output);
            }
            (Some(Schema::Instance), [class, ..]) => Type::Named(self.expression(*class)),
            (Some(Schema::List), [element]) => Type::Collection(self.allowed(*element, handed)),
            (Some(Schema::Table), [.., value]) if receiver.is_none() => {
                Type::Table { keys: None, values: self.allowed(*value, handed), is_partial: false }
            }
            (Some(Schema::Pipe), [first, last]) => {
                self.allowed(*first, handed);
                return self.allowed(*last, handed);
            }
            (Some(Schema::Transform), [inner, function]) => {
                let (annotation, function) = (self.allowed(*inner, handed), self.expression(*function));
                let given = self.ir.add(span, Kind::Typed { value: annotation, annotation });
                let result = self.ir.plain_call(span, function, &[given]);
                handed.push(self.ir.no_text(span, &[result]));
                self.implied = vec![result];
                Type::OfValue(result)
            }
            // Those of an object are picked by key, and not by value.
            (Some(Schema::Filter(_)), [all, _]) if all.text().contains("({") => return self.allowed(*all, handed),
            (Some(Schema::Same), [inner, options @ ..]) => {
                handed.extend(options.iter().map(|it| self.expression(*it)).collect::<Vec<_>>());
                return self.allowed(*inner, handed);
            }
            (Some(Schema::Default), [inner, value]) => {
                let inner = self.allowed(*inner, handed);
                match bare(*value).kind() {
                    "object" | "array" => {
                        handed.push(self.expression(*value));
                        return inner;
                    }
                    _ => {
                        let default = self.default_value(*value, handed);
                        self.implied.push(default);
                        let is_spelt = matches!(bare(*value).kind(), "string" | "null" | "undefined");
                        let own = if is_spelt {
                            self.literal(*value, handed)
                        } else {
                            self.ir.annotation(span, Type::OfValue(default))
                        };
                        Type::Union([inner, own].into())
                    }
                }
            }
            (Some(Schema::Pattern), [_, pattern, ..])
                if pattern.field("flags").is_none()
                    && let Some(listed) = self.ir.alternatives(pattern.span(), pattern.field_text("pattern")) =>
            {
                return listed;
            }
            (Some(Schema::Filter(keeps)), [all, some]) => {
                Type::Filter(self.allowed(*all, handed), self.among(*some, handed), keeps)
            }
            (schema, _) => {
                let implied = self.implied.len();
                operands.iter().for_each(|operand| _ = self.allowed(*operand, handed));
                self.implied.truncate(implied);
                if schema.is_none_or(|it| it == Schema::Pattern) { Type::Other } else { Type::Any }
            }
        };
        self.ir.annotation(span, written)
    }

    /// A function that is given a value of the type `allowed`, and then zod's own context.
    fn refinement(&mut self, check: Syntax, allowed: NodeId) -> NodeId {
        let (span, value) = (check.span(), self.expression(check));
        let context = self.ir.annotation(span, Type::Other);
        let parameters = [allowed, context].map(|it| self.ir.typed_parameter(span, "", Binding::Position, Some(it)));
        let annotation = self.ir.function_type(span, parameters.into(), None);
        self.ir.add(span, Kind::Typed { value, annotation })
    }

    /// A default, or what it returns if it is a function.
    pub(super) fn default_value(&mut self, written: Syntax, handed: &mut Vec<NodeId>) -> NodeId {
        let mut value = self.expression(written);
        if super::is_function(written) {
            value = self.ir.plain_call(written.span(), value, &[]);
        }
        handed.push(self.ir.no_text(written.span(), &[value]));
        value
    }

    fn literal(&mut self, value: Syntax, handed: &mut Vec<NodeId>) -> NodeId {
        match bare(value).kind() {
            "string" | "null" | "undefined" => self.annotation(bare(value)),
            _ => {
                let lowered = self.expression(value);
                handed.push(self.ir.no_text(value.span(), &[lowered]));
                self.ir.annotation(value.span(), Type::OfValue(lowered))
            }
        }
    }

    pub(super) fn among(&mut self, listed: Syntax, handed: &mut Vec<NodeId>) -> NodeId {
        let items = bare(listed).children();
        let written = match bare(listed).kind() {
            "array" if items.clone().all(|it| it.kind() != "spread_element") => {
                Type::Union(items.map(|item| self.literal(item, handed)).collect())
            }
            _ => Type::Member(self.literal(listed, handed), None),
        };
        self.ir.annotation(listed.span(), written)
    }

    fn fields(&mut self, object: Syntax, mut bases: Vec<NodeId>, handed: &mut Vec<NodeId>) -> NodeId {
        let (mut fields, outer) = (Vec::new(), std::mem::take(&mut self.implied));
        for member in object.children() {
            let (name, mut schema) = match member.kind() {
                "pair" => (member.field("key").unwrap_or(member), member.field("value").unwrap_or(member)),
                "shorthand_property_identifier" => (member, member),
                _ => {
                    let spread = member.first().unwrap_or(member);
                    let whole = spread.field("object").filter(|_| spread.field_text("property") == "shape");
                    // It replaces the fields before it.
                    if !fields.is_empty() {
                        bases = vec![self.ir.structural(object.span(), "", bases, std::mem::take(&mut fields))];
                    }
                    bases.insert(0, self.allowed(whole.unwrap_or(spread), handed));
                    self.implied.clear();
                    continue;
                }
            };
            // A field's default is a write, and no part of what the field allows.
            let (mut value, mut options) = (None, Vec::new());
            while let Some(Link { name, receiver: Some(inner), arguments }) = self.link(schema) {
                match (library::schema(&name), &arguments[..], value) {
                    (Some(Schema::Default), [default], None) => value = Some(self.default_value(*default, handed)),
                    (Some(Schema::Same), ..) => options.extend(arguments),
                    _ => break,
                }
                schema = inner;
            }
            handed.extend(options.into_iter().map(|it| self.expression(it)).collect::<Vec<_>>());
            let (key, annotation) = (self.key(name), Some(self.allowed(schema, handed)));
            let (name, implied) = (self.ir.kind(key).literal(), Vec::from_iter(self.implied.drain(..).chain(value)));
            let value = implied.last().map(|last| self.ir.either(self.ir.span(*last), &implied));
            handed.extend(value.map(|value| self.ir.no_text(member.span(), &[value])));
            fields.extend(name.map(|name| Field { key, name, value, annotation, place: Place::Instance }));
        }
        self.implied = outer;
        let record = self.ir.structural(object.span(), "", bases, fields);
        self.ir.schema(record)
    }
}
