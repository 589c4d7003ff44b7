//! Types.

use super::string::unquote;
use super::{CALLER, Lowering};
use crate::imported::qualified;
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lowering {
    pub(super) fn type_declaration(&mut self, node: Syntax) {
        let Some(name) = node.field("name") else { return };
        let generics = self.type_parameters(node);
        let declared = match node.field("body") {
            Some(members) => {
                let extended = node.child("extends_type_clause").into_iter().flat_map(Syntax::children);
                let bases = extended.map(|base| self.annotation(base)).collect();
                let shape = self.shape(members, name.text(), bases);
                self.ir.close_generics(generics, shape)
            }
            None => {
                let meaning = self.annotation(node.field("value").unwrap_or(name));
                self.ir.close_alias(generics, meaning)
            }
        };
        let outer = self.ir.open_symbol(name.text());
        self.ir.close_symbol(outer, name.span(), declared, Some(node.span()));
        let variable = self.ir.declare(name.text());
        self.ir.variable_mut(variable).types.push(declared);
    }

    /// Declares the variables in `<T extends Row>`.
    pub(super) fn type_parameters(&mut self, definition: Syntax) -> usize {
        let outer = self.ir.open_generics();
        for parameter in definition.field("type_parameters").into_iter().flat_map(Syntax::children) {
            let bound = parameter.field("constraint").or(parameter.field("value")).and_then(Syntax::first);
            let bound = bound.map(|it| self.annotation(it));
            self.ir.declare_type_variable(parameter.span(), parameter.field_text("name"), bound);
        }
        outer
    }

    /// Gives a name or a call the types that are listed beside it.
    pub(super) fn apply_types(&mut self, node: NodeId, listed: Option<Syntax>) -> NodeId {
        let given = listed.into_iter().flat_map(Syntax::children).map(|it| self.annotation(it)).collect();
        self.ir.set_generics(node, given);
        node
    }

    /// The type of a function, from that of a value or from a method's signature.
    pub(super) fn signature(&mut self, node: Syntax) -> NodeId {
        let (generics, mut parameters) = (self.type_parameters(node), Vec::new());
        for parameter in node.field("parameters").into_iter().flat_map(Syntax::children) {
            let (pattern, annotation) = (parameter.field("pattern").unwrap_or(parameter), parameter.field("type"));
            let (binding, annotation) = match pattern.kind() {
                "this" => continue,
                "rest_pattern" => (Binding::OtherPositions, None),
                _ => (Binding::Position, annotation.map(|it| self.annotation(it))),
            };
            parameters.push(self.ir.typed_parameter(pattern.span(), pattern.text(), binding, annotation));
        }
        let result = node.field("return_type").map(|it| self.annotation(it));
        let signature = self.ir.function_type(node.span(), parameters, result);
        self.ir.close_generics(generics, signature)
    }

    fn shape(&mut self, members: Syntax, name: &str, mut bases: Vec<NodeId>) -> NodeId {
        let mut fields = Vec::new();
        for member in members.children() {
            let (key, annotation) = match (member.kind(), member.field("name"), member.field("type")) {
                // Its name is not known, but it is still one of the type's members.
                ("property_signature", Some(name), Some(written)) if name.kind() == "computed_property_name" => {
                    (self.ir.text(name.span(), name.text()), self.annotation(written))
                }
                ("property_signature", Some(name), Some(written)) => (self.key(name), self.annotation(written)),
                ("method_signature", Some(name), _) if member.has("get") => {
                    (self.key(name), self.annotation(member.field("return_type").unwrap_or(member)))
                }
                ("method_signature", Some(name), _) if !member.has("set") => (self.key(name), self.signature(member)),
                ("call_signature", ..) => (self.ir.text(member.span(), CALLER), self.signature(member)),
                ("index_signature", ..) => {
                    bases.push(self.annotation(member));
                    continue;
                }
                _ => continue,
            };
            let (name, annotation) = (self.ir.kind(key).literal(), Some(annotation));
            fields.extend(name.map(|name| Field { key, name, value: None, annotation, place: Place::Instance }));
        }
        self.ir.structural(members.span(), name, bases, fields)
    }

    /// The arms of `A | B | C`, which the grammar nests to the left.
    fn arms(&mut self, union: Syntax) -> Box<[NodeId]> {
        let (mut waiting, mut arms) = (vec![union], Vec::new());
        while let Some(next) = waiting.pop() {
            match next.kind() {
                "union_type" => waiting.extend(next.children().collect::<Vec<_>>().into_iter().rev()),
                _ => arms.push(self.annotation(next)),
            }
        }
        arms.into()
    }

    /// `{ [key: string]: V }` or `{ [K in Keys]?: V }`.
    fn indexed(&mut self, signature: Syntax) -> Type {
        let (mapped, written) = (signature.child("mapped_type_clause"), signature.field("type").unwrap_or(signature));
        let keys = mapped.and_then(|it| it.field("type")).or(signature.field("index_type"));
        // `{ [K in keyof T]?: T[K] }` only changes what is optional.
        if let Some(whole) = keys.filter(|it| it.kind() == "index_type_query").and_then(Syntax::first)
            && written.text().contains(&format!("{}[", whole.text()))
        {
            return Type::Union([self.annotation(whole)].into());
        }
        let (keys, outer) = (keys.map(|it| self.annotation(it)), self.ir.open_generics());
        mapped.into_iter().for_each(|it| self.ir.declare_type_variable(it.span(), it.field_text("name"), keys));
        let values = self.annotation(written);
        let values = self.ir.close_alias(outer, values);
        Type::Table { keys, values, is_partial: written.kind() == "opting_type_annotation" }
    }

    /// A type that extends `whole`, and knows nothing of the fields that `keys` lists.
    pub(super) fn without(&mut self, node: Syntax, whole: NodeId, keys: Syntax) -> NodeId {
        let (bases, annotation) = (vec![whole], Some(self.ir.annotation(keys.span(), Type::Other)));
        let field = |(_, name)| Field {
            key: self.ir.text(keys.span(), name),
            name: word(name),
            value: None,
            annotation,
            place: Place::Omitted,
        };
        let fields = vocable_ir::words_in(keys.text()).map(field).collect();
        self.ir.structural(node.span(), "", bases, fields)
    }

    /// The library's name for a type.
    pub(super) fn type_name(&self, name: Syntax) -> String {
        match name.text().split_once('.') {
            Some((module, rest)) => format!("{}.{rest}", qualified(&self.imported, module)),
            None => qualified(&self.imported, name.text()),
        }
    }

    pub(super) fn annotation(&mut self, node: Syntax) -> NodeId {
        let (first, second) = (node.first(), node.children().nth(1));
        let written = match (node.kind(), first) {
            ("parenthesized_type" | "readonly_type" | "literal_type" | "optional_type", Some(inner)) => {
                return self.annotation(inner);
            }
            (kind, Some(inner)) if kind.ends_with("_annotation") || kind == "asserts" => return self.annotation(inner),
            ("predefined_type", _) if matches!(node.text(), "any" | "unknown") => Type::Any,
            ("predefined_type", _) if node.text() == "object" => {
                return self.ir.structural(node.span(), "", Vec::new(), Vec::new());
            }
            ("predefined_type", _) if matches!(node.text(), "void" | "never") => Type::Union([].into()),
            ("this_type", _) => Type::Own,
            ("type_identifier", _) if let Some(variable) = self.ir.type_variable(node.text()) => {
                Type::Union([variable].into())
            }
            ("function_type", _) => return self.signature(node),
            ("constructor_type", _) => Type::Class(self.annotation(node.field("type").unwrap_or(node))),
            ("type_predicate", _) => Type::Predicate(self.annotation(second.or(first).unwrap_or(node))),
            ("tuple_type", _) if !node.has("rest_type") => {
                Type::Tuple(node.children().map(|it| self.annotation(it.field("type").unwrap_or(it))).collect())
            }
            ("conditional_type", _) => {
                let arms = ["consequence", "alternative"].into_iter().filter_map(|it| node.field(it));
                let mut arms: Vec<NodeId> = arms.map(|it| self.annotation(it)).collect();
                // It is neither a closed set nor a slot, whatever its arms are.
                arms.push(self.ir.annotation(node.span(), Type::Other));
                Type::Union(arms.into())
            }
            ("index_signature", _) => self.indexed(node),
            ("string", _) => Type::Literal(word(&unquote(node))),
            ("null" | "undefined", _) => Type::Absent,
            ("type_identifier", _) if node.text() == "undefined" => Type::Absent,
            ("type_identifier", _) => Type::Named(self.expression(node)),
            ("nested_type_identifier" | "member_expression", _)
                if let ["import(", module, name] = node.text().split(['"', '\'']).collect::<Vec<_>>()[..] =>
            {
                let (module, name) = (word(module), Some(word(name.trim_start_matches([')', '.']))));
                Type::Named(self.ir.add(node.span(), Kind::Import { module, name }))
            }
            ("nested_type_identifier", _) if let Some(props) = self.route_props(node) => return props,
            ("nested_type_identifier", Some(module)) => {
                let (target, key) = (self.expression(module), self.key(second.unwrap_or(module)));
                Type::Named(
                    self.ir.add(node.span(), Kind::Read { target, key, access: Access::Attribute, missing: None }),
                )
            }
            ("union_type", _) => Type::Union(self.arms(node)),
            // Generators of API types write `Status & string`.
            ("intersection_type", Some(name))
                if name.kind() == "type_identifier" && second.is_some_and(|it| it.text() == "string") =>
            {
                Type::Spelt(self.annotation(name), By::Value)
            }
            ("intersection_type", _) => {
                let bases = node.children().map(|part| self.annotation(part)).collect();
                return self.ir.structural(node.span(), "", bases, Vec::new());
            }
            ("object_type", Some(only)) if only.kind() == "index_signature" && second.is_none() => self.indexed(only),
            ("object_type", _) => return self.shape(node, "", Vec::new()),
            ("array_type", Some(element)) => Type::Collection(self.annotation(element)),
            ("type_query", Some(value)) if super::expression::is_path(value) => Type::OfValue(self.expression(value)),
            ("index_type_query", Some(of)) => Type::Keys(self.annotation(of)),
            ("lookup_type", Some(of)) => {
                let name = second.and_then(Syntax::first).filter(|it| it.kind() == "string");
                match second.map_or("", Syntax::kind) {
                    "literal_type" if name.is_some() => {
                        Type::Member(self.annotation(of), name.map(|it| word(&unquote(it))))
                    }
                    "predefined_type" | "index_type_query" => Type::Member(self.annotation(of), None),
                    _ => Type::Index(self.annotation(of), self.annotation(second.unwrap_or(of))),
                }
            }
            // `${Status}` is how an enum's values are named.
            ("template_literal_type", Some(only)) if only.kind() == "template_type" && second.is_none() => {
                return self.annotation(only.first().unwrap_or(only));
            }
            ("generic_type", Some(name)) => {
                let arguments: Vec<Syntax> = second.into_iter().flat_map(Syntax::children).collect();
                let generic = self.library.senses(&self.type_name(name)).find_map(Sense::generic);
                match (generic, &arguments[..]) {
                    (Some(Generic::Partial), [inner]) => {
                        let whole = self.annotation(*inner);
                        let Kind::Type(Type::Table { keys, values, .. }) = *self.ir.kind(whole) else { return whole };
                        Type::Table { keys, values, is_partial: true }
                    }
                    (Some(Generic::Wrapper), [inner, ..]) => return self.annotation(*inner),
                    (Some(Generic::Collection), [element, ..]) => Type::Collection(self.annotation(*element)),
                    (Some(Generic::Table), [keys, values]) => Type::Table {
                        keys: Some(self.annotation(*keys)),
                        values: self.annotation(*values),
                        is_partial: false,
                    },
                    (Some(Generic::Filter(keeps)), [all, some]) => {
                        Type::Filter(self.annotation(*all), self.annotation(*some), keeps)
                    }
                    (Some(Generic::Omit), [whole, keys]) => {
                        let whole = self.annotation(*whole);
                        return self.without(node, whole, *keys);
                    }
                    (Some(Generic::Inferred), [schema]) => Type::Named(self.annotation(*schema)),
                    _ => {
                        let named = self.annotation(name);
                        return self.apply_types(named, second);
                    }
                }
            }
            ("predefined_type" | "number" | "true" | "false" | "unary_expression" | "template_literal_type", _) => {
                Type::Other
            }
            _ => Type::Any,
        };
        self.ir.annotation(node.span(), written)
    }
}
