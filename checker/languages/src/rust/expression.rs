//! Expressions.

use super::path::{is_variant, segments};
use super::{Lowering, plain, string};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lower for Lowering {
    fn builder(&mut self) -> &mut Builder {
        &mut self.ir
    }

    fn expression(&mut self, node: Syntax) -> NodeId {
        let span = node.span();
        match node.kind() {
            "string_literal" | "raw_string_literal" | "char_literal" => match string::literal(node) {
                Some(text) => self.ir.text(span, &text),
                None => self.ir.unknown(span, Reason::ComputedString, &[]),
            },
            "boolean_literal" => self.ir.add(span, Kind::Scalar(Some(word(node.text())))),
            "integer_literal" => {
                self.ir.add(span, Kind::Scalar(node.text().parse::<u64>().ok().map(|it| word(&it.to_string()))))
            }
            "float_literal" => self.ir.add(span, Kind::Scalar(None)),
            "unit_expression" => self.nothing(span),
            "identifier" | "self" if let Some(local) = self.local(node.text()) => self.read(span, local.variable),
            "identifier" | "scoped_identifier" => self.value_path(span, &segments(node)),
            "generic_function" => self.operand(node, "function"),
            "parenthesized_expression" | "unsafe_block" | "const_block" | "try_expression" => {
                self.or_unknown(node, node.first())
            }
            "await_expression" => {
                let value = self.or_unknown(node, node.first());
                self.ir.add(span, Kind::Await(value))
            }
            "reference_expression" => {
                let borrowed = node.field("value").filter(|_| node.has("mutable_specifier"));
                let altered = borrowed.and_then(|place| self.alter(place, true));
                let value = self.operand(node, "value");
                altered.map_or(value, |altered| self.ir.block(span, vec![altered, value]))
            }
            "unary_expression" => match (self.or_unknown(node, node.first()), node.has("*"), node.has("!")) {
                (value, true, _) => value,
                (value, _, true) => self.ir.add(span, Kind::Not(value)),
                (value, ..) => self.ir.no_text(span, &[value]),
            },
            "type_cast_expression" => {
                let value = self.operand(node, "value");
                let is_number = node.field("type").is_some_and(|written| written.kind() == "primitive_type");
                if is_number { self.ir.no_text(span, &[value]) } else { value }
            }
            "binary_expression" | "compound_assignment_expr" => self.operation(node),
            "assignment_expression" => {
                let value = self.operand(node, "right");
                let steps = node
                    .field("left")
                    .map(|place| self.assign(place, value))
                    .into_iter()
                    .chain([self.nothing(span)])
                    .collect();
                self.ir.block(span, steps)
            }
            "index_expression" if node.children().nth(1).is_some_and(|index| index.kind() == "range_expression") => {
                let of = self.or_unknown(node, node.first());
                let is_whole = node.children().nth(1).is_some_and(|range| range.text() == "..");
                let otherwise = self.ir.unknown(span, Reason::ComputedString, &[]);
                if is_whole { of } else { self.ir.slice(span, of, otherwise) }
            }
            "field_expression" | "index_expression" => {
                let (target, key, access) = self.access(node);
                // Indexing JSON gives null for a key that it lacks.
                self.ir.add(
                    span,
                    Kind::Read { target, key, access, missing: (access == Access::Item).then(Word::default) },
                )
            }
            "tuple_expression" | "array_expression" => self.sequence(node),
            "range_expression" => {
                let bounds = self.operands(node);
                let number = self.ir.no_text(span, &bounds);
                self.ir.object(span, Shape::Sequence, vec![Entry::Many(number)])
            }
            "struct_expression" => self.construction(node),
            "call_expression" => self.call(node, false),
            "macro_invocation" => self.invocation(node),
            "closure_expression" | "async_block" => self.closure(node),
            "block" => self.block(node),
            "if_expression" => self.choice(node),
            "match_expression" => self.matching(node),
            "for_expression" | "while_expression" | "loop_expression" => self.repetition(node),
            "return_expression" | "break_expression" | "continue_expression" => self.jump(node),
            _ => {
                let operands = self.operands(node);
                self.ir.unsupported(span, &operands)
            }
        }
    }
}

impl Lowering {
    pub(super) fn sequence(&mut self, node: Syntax) -> NodeId {
        // An element under `#[cfg]` moves those after it.
        let is_placed = node.field("length").is_none() && !node.has("attribute_item");
        let elements = node.children().filter(|it| it.role() != "length" && it.kind() != "attribute_item");
        let entries =
            elements.map(|it| self.expression(it)).map(if is_placed { Entry::Item } else { Entry::Many }).collect();
        self.ir.object(node.span(), Shape::Sequence, entries)
    }

    fn operation(&mut self, node: Syntax) -> NodeId {
        let (span, operator) = (node.span(), node.field_text("operator"));
        let (left, right) = (self.operand(node, "left"), self.operand(node, "right"));
        let value = match operator {
            "&&" => self.ir.logic(span, Logic::And, left, right),
            "||" => self.ir.logic(span, Logic::Or, left, right),
            "==" => self.ir.test(span, Test::Equals, left, Some(right)),
            "!=" => {
                let equals = self.ir.test(span, Test::Equals, left, Some(right));
                self.ir.add(span, Kind::Not(equals))
            }
            "+" | "+=" => self.ir.compute(span, Operation::Add, &[left, right]),
            _ => self.ir.no_text(span, &[left, right]),
        };
        match node.field("left").filter(|_| node.kind() == "compound_assignment_expr") {
            Some(place) => self.assign(place, value),
            None => value,
        }
    }

    fn construction(&mut self, node: Syntax) -> NodeId {
        let (span, path) = (node.span(), node.field("name").map(segments).unwrap_or_default());
        let (callee, mut arguments) = (self.value_path(node.field("name").unwrap_or(node).span(), &path), Vec::new());
        for field in node.field("body").into_iter().flat_map(Syntax::children) {
            let Some(written) = field.field("value").or(field.children().last()) else { continue };
            let key = field.field("field").or((field.kind() == "shorthand_field_initializer").then_some(written));
            let key = key.map(|key| self.ir.text(key.span(), plain(key.text())));
            let mut value = self.expression(written);
            if key.is_none() {
                let annotation = self.named_type(written.span(), &path);
                value = self.ir.add(written.span(), Kind::Typed { value, annotation });
            }
            arguments.push(Argument { passing: key.map_or(Passing::Keywords, Passing::Keyword), value });
        }
        if !is_variant(&path) && !matches!(&path[..], [name] if self.may_be_opened(name)) {
            return self.ir.call(span, callee, arguments, None, Word::default());
        }
        let entry = |Argument { passing, value }| {
            if let Passing::Keyword(key) = passing { Entry::Pair { key, value } } else { Entry::Spread(value) }
        };
        let payload = self.ir.object(span, Shape::Record, arguments.into_iter().map(entry).collect());
        self.variant(span, callee, &[payload])
    }

    /// A variant is its tag. Its payload is not followed.
    pub(super) fn variant(&mut self, span: Span, tag: NodeId, payload: &[NodeId]) -> NodeId {
        let hidden = self.ir.unsupported(span, payload);
        self.ir.block(span, vec![hidden, tag])
    }
}
