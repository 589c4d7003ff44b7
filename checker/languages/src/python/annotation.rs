//! Type annotations and aliases.

use super::column::{arguments, keyword};
use super::{Lowering, last_name, none, parse};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::{Binding, Generic, Kind, NodeId, ScopeKind, Sense, Type};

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
                self.generic_form(&head).is_some() && (is_standard || is_builtin && self.ir.is_top_level())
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
            "call" => last_name(&self.head(node)) == "TypeVar",
            _ => false,
        }
    }

    fn generic_form(&self, name: &str) -> Option<Generic> {
        self.library.senses(name).find_map(Sense::generic)
    }

    /// Declares the variables in `def first[T](…)` or `class Page[T]`.
    pub(super) fn type_parameters(&mut self, listed: Option<Syntax>) -> usize {
        let outer = self.ir.open_generics();
        for parameter in listed.into_iter().flat_map(Syntax::children).filter_map(Syntax::first) {
            let mut parts = parameter.children();
            let (name, bound) = (parts.next().unwrap_or(parameter), parts.next().map(|it| self.annotation(it)));
            self.ir.declare_type_variable(name.span(), name.text(), bound);
        }
        outer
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
            "identifier" if let Some(variable) = self.ir.type_variable(node.text()) => Type::Union([variable].into()),
            "identifier" | "attribute" => match self.generic_form(&self.head(node)) {
                Some(Generic::Any) => Type::Any,
                Some(Generic::Own) => Type::Own,
                _ => Type::Named(self.expression(node)),
            },
            "call" if last_name(&self.head(node)) == "TypeVar" => {
                let bounds = keyword(node, &["bound"]).into_iter();
                let bounds = bounds.chain(arguments(node).skip(1).filter(|it| it.kind() != "keyword_argument"));
                let bounds: Box<[NodeId]> = bounds.map(|it| self.annotation(it)).collect();
                Type::Variable((!bounds.is_empty()).then(|| self.ir.annotation(node.span(), Type::Union(bounds))))
            }
            "union_type" | "binary_operator" => {
                Type::Union(arms(node).into_iter().map(|it| self.annotation(it)).collect())
            }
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
                    None => Type::Any,
                }
            }
            _ => Type::Any,
        };
        self.ir.annotation(node.span(), written)
    }

    fn generic(&mut self, node: Syntax) -> NodeId {
        let listed = node.child("type_parameter").into_iter().flat_map(Syntax::children);
        let arguments: Vec<Syntax> = node.fields("subscript").chain(listed).collect();
        let head = self.head(node);
        let written = match (self.generic_form(&head), &arguments[..]) {
            (Some(Generic::Literal), _) => Type::Union(arguments.iter().map(|it| self.literal(*it)).collect()),
            (Some(Generic::Union), _) => Type::Union(arguments.iter().map(|it| self.annotation(*it)).collect()),
            (Some(Generic::Wrapper), [inner, rest @ ..]) => {
                rest.iter().for_each(|it| self.note_metadata(*it));
                return rest.iter().find_map(|it| self.pattern_type(*it)).unwrap_or_else(|| self.annotation(*inner));
            }
            (Some(Generic::Collection), [element, ..]) | (Some(Generic::Tuple), [element]) => {
                Type::Collection(self.annotation(*element))
            }
            (Some(Generic::Tuple), [element, rest]) if rest.text() == "..." => {
                Type::Collection(self.annotation(*element))
            }
            (Some(Generic::Tuple), _) => Type::Tuple(arguments.iter().map(|it| self.annotation(*it)).collect()),
            (Some(Generic::Table), [keys, values]) => {
                Type::Table { keys: Some(self.annotation(*keys)), values: self.annotation(*values), is_partial: false }
            }
            (Some(Generic::Class), [instance]) => Type::Class(self.annotation(*instance)),
            (Some(Generic::Predicate), [narrowed]) => Type::Predicate(self.annotation(*narrowed)),
            (Some(Generic::Function), [taken, result]) => {
                let listed = taken.first().filter(|_| taken.kind() == "type").unwrap_or(*taken);
                let parameter = |it: Syntax| {
                    let annotation = Some(self.annotation(it));
                    self.ir.typed_parameter(it.span(), "", Binding::Position, annotation)
                };
                let parameters = listed.children().filter(|_| listed.kind() == "list").map(parameter).collect();
                let result = Some(self.annotation(*result));
                return self.ir.function_type(node.span(), parameters, result);
            }
            _ => {
                let given = arguments.iter().map(|it| self.annotation(*it)).collect();
                let name = self.or_unknown(node, node.first());
                let named = self.ir.annotation(node.span(), Type::Named(name));
                self.ir.set_generics(named, given);
                return named;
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

    pub(super) fn literal(&mut self, node: Syntax) -> NodeId {
        let node = node.first().filter(|_| node.kind() == "type").unwrap_or(node);
        let written = match node.kind() {
            "string" | "concatenated_string" => {
                let value = self.string(node);
                if let Kind::Text(text) = *self.ir.kind(value) { Type::Literal(text) } else { Type::Other }
            }
            "attribute" => Type::OfValue(self.expression(node)),
            "integer" | "true" | "false" | "unary_operator" => Type::Other,
            _ => return self.annotation(node),
        };
        self.ir.annotation(node.span(), written)
    }
}

/// The parts of `A | B | C`, in order. The two parsers group them differently.
fn arms(union: Syntax) -> Vec<Syntax> {
    let (mut arms, mut waiting) = (Vec::new(), vec![union]);
    while let Some(node) = waiting.pop() {
        match node.kind() {
            "type" | "union_type" | "binary_operator" => waiting.extend(node.children()),
            _ => arms.push(node),
        }
    }
    arms.reverse();
    arms
}
