//! Queries of Django and SQLAlchemy: which class their rows have, and which keywords are tests.

use super::library::{self, Origin, Query};
use super::{Lowering, last_name};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

/// Whether a dotted name is spelt as a class's is.
fn names_a_class(node: Syntax) -> bool {
    let name = last_name(node.text());
    matches!(node.kind(), "identifier" | "attribute")
        && name.starts_with(char::is_uppercase)
        && name.contains(char::is_lowercase)
}

impl Lowering {
    /// `read`, typed as a query if it is a model's manager, as `Order.objects` is.
    pub(super) fn manager(&mut self, attribute: Syntax, model: NodeId, read: NodeId) -> NodeId {
        let span = attribute.span();
        if !library::is_manager(attribute.field_text("attribute"))
            || !attribute.field("object").is_some_and(names_a_class)
        {
            return read;
        }
        let row = self.ir.annotation(span, Type::Named(model));
        let annotation = self.ir.annotation(span, Type::Query(row));
        self.ir.add(span, Kind::Typed { value: read, annotation })
    }

    /// The name of the column that is a pair's key, as in `query.update({Order.status: "paid"})`.
    pub(super) fn column_key(&mut self, pair: Syntax) -> Option<NodeId> {
        let key =
            pair.field("key").filter(|key| self.query.is_some() && key.field("object").is_some_and(names_a_class))?;
        let name = key.field("attribute").filter(|name| name.text().starts_with(char::is_lowercase))?;
        Some(self.ir.text(name.span(), name.text()))
    }

    /// A call that makes, narrows or runs a query. `name` is the library's name for its callee.
    pub(super) fn query(&mut self, call: Syntax, name: &str) -> Option<NodeId> {
        let (span, function) = (call.span(), call.field("function")?);
        let written: Vec<Syntax> =
            call.field("arguments").filter(|it| it.kind() == "argument_list")?.children().collect();
        let keywords = written.iter().filter(|it| matches!(it.kind(), "keyword_argument" | "dictionary_splat")).count();
        let (method, receiver) = (function.field_text("attribute"), function.field_text("object"));
        let (trigger, query) = match (library::query_function(name), method) {
            (Some(query), _) => (Trigger::Function(word(name)), query),
            (_, "get") if receiver.ends_with("session") && written.first().copied().is_some_and(names_a_class) => {
                (Trigger::Method, library::LOAD)
            }
            (_, "update") if receiver.contains(".query") => (Trigger::Method, library::query_method("values", 1, 0)?),
            _ => (Trigger::Method, library::query_method(method, written.len() - keywords, keywords)?),
        };
        let callee = self.expression(function);
        let receiver = if let Kind::Read { target, .. } = self.ir.kind(callee) { Some(*target) } else { None };
        let around = self.query;
        if query.from == Origin::Receiver {
            self.query = receiver;
        }
        let arguments: Vec<Argument> = written.into_iter().map(|it| self.argument(it, false)).collect();
        self.query = around;

        let first = self.ir.next_id();
        let source = match query.from {
            Origin::Receiver | Origin::Class | Origin::Row => receiver,
            Origin::Statement | Origin::Model => arguments.first().map(|first| first.value),
            Origin::Around => around,
        };
        let (rows, row) = self.rows(span, query.from, source);
        let result = if query.is_single { row } else { rows };
        let model = match query {
            Query { tests: true, .. } if keywords > 0 => {
                let mut steps: Vec<NodeId> = arguments.iter().map(|argument| self.lookup(row, *argument)).collect();
                steps.push(result);
                (trigger, self.ir.block(span, steps))
            }
            _ => (Trigger::Typing, result),
        };
        Some(self.ir.modelled_call(span, first, Call { callee, arguments, constructs: false, model: Some(model) }))
    }

    /// Stand-ins for the query that `source` leads to, and for one of its rows.
    fn rows(&mut self, span: Span, from: Origin, source: Option<NodeId>) -> (NodeId, NodeId) {
        let written = match (from, source) {
            (Origin::Row, Some(row)) => return (row, row),
            (Origin::Model | Origin::Class, Some(model)) => Type::Query(self.ir.annotation(span, Type::Named(model))),
            (_, Some(query)) => Type::QueryOf(query),
            (_, None) => Type::Union(Box::new([])),
        };
        let rows = self.ir.of_type(span, written);
        (rows, self.ir.view(span, rows, Part::Elements))
    }

    /// The test that a keyword such as `order__status__in` stands for.
    fn lookup(&mut self, row: NodeId, Argument { passing, value }: Argument) -> NodeId {
        let Passing::Keyword(keyword) = passing else {
            return self.ir.opaque(self.ir.span(value), Opacity::Escape(Reason::ExternalCode), &[value]);
        };
        let (name, start) = (self.ir.kind(keyword).literal().unwrap_or_default(), self.ir.span(keyword));
        let (path, test) = match name.rsplit_once("__") {
            Some((path, "in")) => (path, Test::Within),
            Some((path, "exact")) => (path, Test::Equals),
            _ => (name.as_str(), Test::Equals),
        };
        let field = path.split("__").fold(row, |target, field| {
            let key = self.ir.text(start, field);
            self.ir.add(start, Kind::Read { target, key, access: Access::Attribute, missing: None })
        });
        self.ir.test(Span { end: self.ir.span(value).end, ..start }, test, field, Some(value))
    }
}
