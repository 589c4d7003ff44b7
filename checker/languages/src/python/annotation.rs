//! Type annotations and aliases.

use super::library::{self, Generic};
use super::{Lowering, last_name, none, parse};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::{Kind, NodeId, ScopeKind, Type};

impl Lowering {
    /// Whether an assignment names a type rather than a value.
    pub(super) fn is_alias(&self, statement: Syntax, value: Syntax) -> bool {
        statement.field_text("type").ends_with("TypeAlias") || self.looks_like_a_type(value)
    }

    fn looks_like_a_type(&self, node: Syntax) -> bool {
        match node.kind() {
            "subscript" if let Some(inner) = node.field("value").filter(|it| it.kind() == "subscript") => {
                self.looks_like_a_type(inner)
            }
            "subscript" => {
                let head = node.field("value").and_then(|it| self.qualified(it)).unwrap_or_default();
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

    pub(super) fn alias(&mut self, value: Syntax) -> NodeId {
        // Only its spelling says that `Left | Right` joins classes. Two mappings would share what they hold.
        if value.kind() == "binary_operator" && !value.text().contains('[') {
            self.note_metadata(value);
        }
        self.annotation(value)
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
                    let quoted = parse(node.source(), &[content.span().range()], vocable_ir::Pace::Quick);
                    return self.annotation(quoted.root());
                }
                None => Type::Other,
            },
            "subscript" | "generic_type" => return self.generic(node),
            "call" => {
                self.note_metadata(node);
                match self.pattern_type(node) {
                    Some(listed) => return listed,
                    None => Type::Other,
                }
            }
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
                rest.iter().for_each(|it| self.note_metadata(*it));
                return rest.iter().find_map(|it| self.pattern_type(*it)).unwrap_or_else(|| self.annotation(*inner));
            }
            (Some(Generic::Query), [row]) => Type::Query(self.annotation(*row)),
            (Some(Generic::Collection), [element]) => Type::Collection(self.annotation(*element)),
            (Some(Generic::Collection), [element, rest]) if rest.text() == "..." => {
                Type::Collection(self.annotation(*element))
            }
            (Some(Generic::Table), [key, value]) => {
                self.note_nested_metadata(*key);
                Type::Table(self.annotation(*value))
            }
            (None, _) => {
                arguments.iter().for_each(|it| self.note_nested_metadata(*it));
                return self.annotation(node.first().unwrap_or(node));
            }
            _ => {
                arguments.iter().for_each(|it| self.note_nested_metadata(*it));
                Type::Other
            }
        };
        self.ir.annotation(node.span(), written)
    }

    /// Code in an annotation, such as `Depends(load)`, whose value a library may use. It may run at any later
    /// time, so it is a function, but one that sees the names of the scope around it.
    fn note_metadata(&mut self, node: Syntax) {
        let (span, node) = (node.span(), node.first().filter(|_| node.kind() == "type").unwrap_or(node));
        self.ir.open_function("", None);
        self.ir.leave();
        let value = self.expression(node);
        let body = vec![self.ir.unsupported(span, &[value])];
        self.ir.enter(ScopeKind::Function);
        self.metadata.push(self.ir.close_function(span, body, none()));
    }

    /// The code in a part of a type that is otherwise ignored.
    fn note_nested_metadata(&mut self, node: Syntax) {
        match node.kind() {
            "call" | "lambda" => self.note_metadata(node),
            _ => node.children().for_each(|it| self.note_nested_metadata(it)),
        }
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
