//! Type annotations and aliases.

use super::library::{self, Generic};
use super::{Lowering, last_name, parse};
use crate::ir::{Kind, NodeId, Type};
use crate::languages::lower::Lower;
use crate::languages::syntax::Syntax;

impl Lowering {
    /// Whether an assignment names a type rather than a value.
    pub(super) fn is_alias(&self, statement: Syntax, value: Syntax) -> bool {
        statement.field_text("type").ends_with("TypeAlias") || self.looks_like_a_type(value)
    }

    fn looks_like_a_type(&self, node: Syntax) -> bool {
        match node.kind() {
            "subscript" => {
                let head = self.head(node);
                let is_standard = head.starts_with("typing") || head.starts_with("collections.abc.");
                let is_builtin = matches!(head.as_str(), "list" | "set" | "frozenset" | "tuple" | "dict");
                library::generic(last_name(&head)).is_some() && (is_standard || is_builtin && self.ir.is_top_level())
                    || head == "Literal"
            }
            "binary_operator" if node.field_text("operator") == "|" => {
                let is_class = |side: Syntax| {
                    side.kind() == "identifier"
                        && side.text().starts_with(char::is_uppercase)
                        && side.text().contains(char::is_lowercase)
                        && !side.text().contains('_')
                };
                node.children().any(|side| side.kind() == "none" || self.looks_like_a_type(side))
                    || node.children().all(is_class)
            }
            _ => false,
        }
    }

    pub(super) fn annotation(&mut self, node: Syntax) -> NodeId {
        let written = match node.kind() {
            "type" | "parenthesized_expression" | "expression_statement" | "module" => match node.first() {
                Some(inner) => return self.annotation(inner),
                None => Type::Other,
            },
            "none" => Type::Absent,
            "identifier" | "attribute" => Type::Named(self.expression(node)),
            "union_type" | "binary_operator" => Type::Union(node.children().map(|it| self.annotation(it)).collect()),
            "string" => match node.child("string_content") {
                Some(content) => {
                    let quoted = parse(node.source(), &[content.span().range()], false);
                    return self.annotation(quoted.root());
                }
                None => Type::Other,
            },
            "subscript" | "generic_type" => return self.generic(node),
            "call" if let Some(listed) = self.pattern_type(node) => return listed,
            _ => Type::Other,
        };
        self.ir.annotation(node.span(), written)
    }

    fn generic(&mut self, node: Syntax) -> NodeId {
        let listed = node.child("type_parameter").into_iter().flat_map(Syntax::children);
        let arguments: Vec<Syntax> = node.fields("subscript").chain(listed).collect();
        let head = self.head(node);
        let written = match (library::generic(last_name(&head)), &arguments[..]) {
            (Some(Generic::Literal), _) => Type::Union(arguments.iter().map(|it| self.literal(*it)).collect()),
            (Some(Generic::Union), _) => Type::Union(arguments.iter().map(|it| self.annotation(*it)).collect()),
            (Some(Generic::Wrapper), [inner, rest @ ..]) => {
                return rest.iter().find_map(|it| self.pattern_type(*it)).unwrap_or_else(|| self.annotation(*inner));
            }
            (Some(Generic::Query), [row]) => Type::Query(self.annotation(*row)),
            (Some(Generic::Collection), [element]) => Type::Collection(self.annotation(*element)),
            (Some(Generic::Collection), [element, rest]) if rest.text() == "..." => {
                Type::Collection(self.annotation(*element))
            }
            (Some(Generic::Table), [_, value]) => Type::Table(self.annotation(*value)),
            (None, _) => return self.annotation(node.first().unwrap_or(node)),
            _ => Type::Other,
        };
        self.ir.annotation(node.span(), written)
    }

    pub(super) fn literal(&mut self, node: Syntax) -> NodeId {
        let node = node.first().filter(|_| node.kind() == "type").unwrap_or(node);
        let written = match node.kind() {
            "string" | "concatenated_string" => {
                let value = self.string(node);
                if let Kind::Text(text) = *self.ir.kind(value) { Type::Literal(text) } else { Type::Other }
            }
            "attribute" => Type::OfValue(self.expression(node)),
            _ => return self.annotation(node),
        };
        self.ir.annotation(node.span(), written)
    }
}
