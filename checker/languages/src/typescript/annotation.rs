//! Types.

use super::Lowering;
use super::library::{self, Generic};
use super::string::unquote;
use crate::imported::qualified;
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lowering {
    pub(super) fn type_declaration(&mut self, node: Syntax) {
        let Some(name) = node.field("name") else { return };
        let declared = match node.field("body") {
            Some(members) => {
                let extended = node.child("extends_type_clause").into_iter().flat_map(Syntax::children);
                let bases = extended.map(|base| self.annotation(base)).collect();
                self.shape(members, name.text(), bases)
            }
            None => self.annotation(node.field("value").unwrap_or(name)),
        };
        let outer = self.ir.open_symbol(name.text());
        self.ir.close_symbol(outer, name.span(), declared, Some(node.span()));
        let variable = self.ir.declare(name.text());
        self.ir.variable_mut(variable).types.push(declared);
    }

    fn shape(&mut self, members: Syntax, name: &str, bases: Vec<NodeId>) -> NodeId {
        let mut fields = Vec::new();
        for member in members.children().filter(|it| it.kind() == "property_signature") {
            let (Some(written), Some(annotation)) = (member.field("name"), member.field("type")) else { continue };
            let (key, annotation) = (self.key(written), Some(self.annotation(annotation)));
            let name = self.ir.kind(key).literal();
            fields.extend(name.map(|name| Field { key, name, value: None, annotation, place: Place::Instance }));
        }
        self.ir.structural(members.span(), name, bases, fields)
    }

    /// A type that extends `whole`, and knows nothing of the fields that `keys` lists.
    pub(super) fn without(&mut self, node: Syntax, whole: NodeId, keys: Syntax) -> NodeId {
        let (bases, annotation) = (vec![whole], Some(self.ir.annotation(keys.span(), Type::Other)));
        let field = |(_, name)| Field {
            key: self.ir.text(keys.span(), name),
            name: word(name),
            value: None,
            annotation,
            place: Place::Instance,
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
            ("type_annotation" | "parenthesized_type" | "readonly_type" | "literal_type", Some(inner)) => {
                return self.annotation(inner);
            }
            ("string", _) => Type::Literal(word(&unquote(node))),
            ("null" | "undefined", _) => Type::Absent,
            ("type_identifier", _) if node.text() == "undefined" => Type::Absent,
            ("type_identifier", _) => Type::Named(self.expression(node)),
            ("nested_type_identifier", Some(module)) => {
                let (target, key) = (self.expression(module), self.key(second.unwrap_or(module)));
                Type::Named(
                    self.ir.add(node.span(), Kind::Read { target, key, access: Access::Attribute, missing: None }),
                )
            }
            ("union_type", _) => Type::Union(node.children().map(|arm| self.annotation(arm)).collect()),
            ("intersection_type", _) => {
                let bases = node.children().map(|part| self.annotation(part)).collect();
                return self.shape(node, "", bases);
            }
            ("object_type", Some(only)) if only.kind() == "index_signature" && second.is_none() => {
                Type::Table(self.annotation(only.field("type").unwrap_or(only)))
            }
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
                    _ => Type::Other,
                }
            }
            // `${Status}` is how an enum's values are named.
            ("template_literal_type", Some(only)) if only.kind() == "template_type" && second.is_none() => {
                return self.annotation(only.first().unwrap_or(only));
            }
            ("generic_type", Some(name)) => {
                let arguments: Vec<Syntax> = second.into_iter().flat_map(Syntax::children).collect();
                match (library::generic(&self.type_name(name)), &arguments[..]) {
                    (Some(Generic::Wrapper), [inner, ..]) => return self.annotation(*inner),
                    (Some(Generic::Collection), [element]) => Type::Collection(self.annotation(*element)),
                    (Some(Generic::Table), [_, value]) => Type::Table(self.annotation(*value)),
                    (Some(Generic::Filter(keeps)), [all, some]) => {
                        Type::Filter(self.annotation(*all), self.annotation(*some), keeps)
                    }
                    (Some(Generic::Omit), [whole, keys]) => {
                        let whole = self.annotation(*whole);
                        return self.without(node, whole, *keys);
                    }
                    (Some(Generic::Inferred), [schema]) => Type::Named(self.annotation(*schema)),
                    _ => return self.annotation(name),
                }
            }
            _ => Type::Other,
        };
        self.ir.annotation(node.span(), written)
    }
}
