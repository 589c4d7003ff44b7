//! Calls of functions and methods.

use super::library::{self, Change};
use super::path::{is_variant, segments};
use super::{Lowering, method_key, plain};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

/// The receiver and the name, if `call` is a method's.
fn method_of(call: Syntax) -> Option<(Syntax, Syntax)> {
    let callee = call.field("function").filter(|_| call.kind() == "call_expression")?;
    let callee = if callee.kind() == "generic_function" { callee.field("function")? } else { callee };
    callee.field("value").zip(callee.field("field"))
}

/// Whether a chain of methods visibly makes an iterator.
fn is_iterator(node: Syntax) -> bool {
    method_of(node)
        .is_some_and(|(receiver, name)| library::iterates(name.text()).unwrap_or_else(|| is_iterator(receiver)))
}

impl Lowering {
    /// `wants_list` says that the result goes to a list, which decides what `collect` makes.
    pub(super) fn call(&mut self, node: Syntax, wants_list: bool) -> NodeId {
        let written = node.field("arguments").into_iter().flat_map(Syntax::children);
        let written: Vec<Syntax> = written.filter(|it| it.kind() != "attribute_item").collect();
        if let Some((receiver, name)) = method_of(node) {
            return self.method_call(node, receiver, name, &written, wants_list);
        }
        let (span, function) = (node.span(), node.field("function"));
        let path = function.filter(|it| self.local(it.text()).is_none()).map(segments).unwrap_or_default();
        let (callee, name) = (self.or_unknown(node, function), self.qualified(&path));
        let arguments = self.arguments(&written);
        // A variant of the program's own may be called `Ok`.
        let is_own = is_variant(&path) && !["Option", "Result", "Cow", "Value"].contains(&&*path[path.len() - 2]);
        let meaning = self.library.function(name.trim_end_matches("()")).filter(|_| !is_own);
        if meaning.is_none() && (is_variant(&path) || matches!(&path[..], [name] if self.may_be_opened(name))) {
            return self.variant(span, callee, &arguments.iter().map(|it| it.value).collect::<Vec<_>>());
        }
        let known = meaning.map(|it| (Trigger::Function(word(&name)), it));
        let call = self.ir.call(span, callee, arguments, known, Word::default());
        self.apply_types(call, function.and_then(|it| it.field("type_arguments")))
    }

    fn arguments(&mut self, written: &[Syntax]) -> Vec<Argument> {
        let argument = |node: &Syntax| {
            let mut value = self.expression(*node);
            // A `&mut` that is handed on is borrowed anew.
            if self.local(node.text()).is_some_and(|local| local.is_borrow) {
                value =
                    self.alter(*node, true).map_or(value, |altered| self.ir.block(node.span(), vec![altered, value]));
            }
            Argument { passing: Passing::Position, value }
        };
        written.iter().map(argument).collect()
    }

    fn method_call(
        &mut self,
        node: Syntax,
        receiver: Syntax,
        name: Syntax,
        written: &[Syntax],
        wants_list: bool,
    ) -> NodeId {
        let (span, method) = (node.span(), plain(name.text()));
        let (target, key) = (self.expression(receiver), self.ir.text(name.span(), &method_key(method)));
        let callee = self.ir.add(span, Kind::Read { target, key, access: Access::Attribute, missing: None });
        let arguments = self.arguments(written);
        let into = node.field("function").map_or("", |callee| callee.field_text("type_arguments"));
        let meaning = match (method, written) {
            ("collect", _) => {
                (wants_list || into.starts_with("<Vec") || into.contains("Set<")).then_some(Meaning::Select)
            }
            ("map", [function]) if library::is_identity(&self.qualified(&segments(*function))) => {
                Some(Meaning::Same(0))
            }
            ("insert", [position, _]) if position.kind() == "integer_literal" => Some(Meaning::Insert(2)),
            _ => {
                let name = format!("Iterator.{method}/{}", written.len());
                let of_iterator = is_iterator(receiver).then(|| self.library.method(&name)).flatten();
                of_iterator.or_else(|| self.library.method(&name["Iterator.".len()..]))
            }
        };
        let call = self.ir.call(span, callee, arguments, meaning.map(|it| (Trigger::Method, it)), Word::default());
        self.apply_types(call, node.field("function").and_then(|it| it.field("type_arguments")));
        let change = library::change(method);
        // Any method that the library does not have may take `&mut self`.
        let is_mutable = meaning.is_none() && self.local(receiver.text()).is_some_and(|local| local.is_mutable);
        let altered =
            (change.is_some() || is_mutable).then(|| self.alter(receiver, change == Some(Change::Lends))).flatten();
        let Some(altered) = altered else { return call };
        let mut steps = Vec::new();
        let result = self.ir.hold(call, &mut steps);
        steps.push(altered);
        steps.push(if change == Some(Change::Swaps) {
            self.ir.unknown(span, Reason::Unsupported, &[])
        } else {
            self.read(span, result)
        });
        self.ir.block(span, steps)
    }
}
