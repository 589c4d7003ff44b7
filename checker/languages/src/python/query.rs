//! The keywords and keys by which a database query names its rows' fields.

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
    /// The name of the column that is a pair's key, as in `query.update({Order.status: "paid"})`.
    pub(super) fn column_key(&mut self, pair: Syntax) -> Option<NodeId> {
        let key = pair.first().filter(|key| self.writes_rows && key.field("object").is_some_and(names_a_class))?;
        let name = key.field("attribute").filter(|name| name.text().starts_with(char::is_lowercase))?;
        Some(self.ir.text(name.span(), name.text()))
    }

    /// `(Order.status, "paid")` in a statement that writes, as the mapping that it stands for.
    pub(super) fn column_pair(&mut self, tuple: Syntax) -> Option<NodeId> {
        let [_, value] = tuple.children().collect::<Vec<_>>()[..] else { return None };
        let entry = Entry::Pair { key: self.column_key(tuple)?, value: self.expression(value) };
        Some(self.ir.object(tuple.span(), Shape::Mapping, vec![entry]))
    }

    /// A call whose keywords test fields. `name` is the library's name for its callee.
    pub(super) fn query(&mut self, call: Syntax, name: &str) -> Option<NodeId> {
        let (span, function) = (call.span(), call.field("function")?);
        let written = call.field("arguments").filter(|it| it.kind() == "argument_list")?.children();
        let keywords = written.clone().filter(|it| it.kind() == "keyword_argument").count();
        let method = function.field_text("attribute");
        if self.library.means(name, Sense::NamesField) {
            return self.named_field(call, function, name);
        }
        let trigger = match self.library.means(name, Sense::Lookup) {
            true => Trigger::Function(word(name)),
            false if keywords == 0 || !self.library.method_senses(method).contains(&Sense::Lookup) => return None,
            // A mapping's `get` has a key.
            false if self.library.method(method).is_some() && keywords < written.clone().count() => return None,
            false => Trigger::Method,
        };
        let callee = self.expression(function);
        let arguments: Vec<Argument> = written.map(|it| self.argument(it, false)).collect();
        let (first, mut steps, mut result) = (self.ir.next_id(), Vec::new(), None);
        for Argument { passing, value } in arguments.iter().copied() {
            match passing {
                Passing::Keyword(key) if self.ir.kind(key).literal() == Some(word("then")) => result = Some(value),
                Passing::Keyword(key) => {
                    let name = self.ir.kind(key).literal().unwrap_or_default();
                    steps.push(self.lookup(self.ir.span(key), &name, value, trigger != Trigger::Method));
                }
                _ => steps.push(self.ir.no_text(self.ir.span(value), &[value])),
            }
        }
        steps.push(result.unwrap_or_else(|| self.ir.unknown(span, Reason::ExternalCode, &[])));
        let model = Some((trigger, self.ir.block(span, steps)));
        Some(self.ir.modelled_call(span, first, Call { callee, arguments, constructs: false, model }))
    }

    /// `F("status")`, as a read of the row's field.
    fn named_field(&mut self, call: Syntax, function: Syntax, name: &str) -> Option<NodeId> {
        let (span, path) = (call.span(), call.field("arguments")?.first()?.child("string_content")?.text());
        let (callee, first) = (self.expression(function), self.ir.next_id());
        let model = Some((Trigger::Function(word(name)), self.field_of_row(span, path, true)));
        Some(self.ir.modelled_call(span, first, Call { callee, arguments: Vec::new(), constructs: false, model }))
    }

    fn field_of_row(&mut self, span: Span, path: &str, is_certain: bool) -> NodeId {
        let row = self.ir.of_type(span, Type::Row { is_certain });
        path.split("__").fold(row, |target, field| {
            let key = self.ir.text(span, field);
            self.ir.add(span, Kind::Read { target, key, access: Access::Attribute, missing: None })
        })
    }

    /// The test that an entry of a mapping stands for, if its key is spelt as a lookup is: `"order__status__in"`.
    pub(super) fn keyed_lookup(&mut self, key: NodeId, value: NodeId) -> Option<NodeId> {
        let end = match self.ir.kind(key) {
            Kind::Compute { operation: Operation::Interpolate, operands } => *operands.last()?,
            _ => key,
        };
        let name = self.ir.kind(end).literal().filter(|it| it.ends_with("__in") || it.ends_with("__exact"))?;
        Some(self.lookup(self.ir.span(key), name.trim_start_matches('_'), value, true))
    }

    /// The test that a keyword such as `order__status__in` stands for.
    fn lookup(&mut self, start: Span, name: &str, value: NodeId, is_certain: bool) -> NodeId {
        let (path, test) = match name.rsplit_once("__") {
            Some((path, "in")) => (path, Test::Within),
            Some((path, "exact")) => (path, Test::Equals),
            _ => (name, Test::Equals),
        };
        let field = self.field_of_row(start, path, is_certain || name.contains("__"));
        let end = self.ir.span(value).end.max(start.end);
        self.ir.test(Span { end, ..start }, test, field, Some(value))
    }
}
