//! Classes that a call makes, with no `class` statement.

use super::{Lowering, library};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lowering {
    /// The class that a call of `function` makes, if its fields are written out.
    pub(super) fn class_made_by(&mut self, call: Syntax, function: &str) -> Option<NodeId> {
        match function {
            "collections.namedtuple" | "typing.NamedTuple" => self.named_tuple(call),
            "typing.TypedDict" | "typing_extensions.TypedDict" => self.typed_dict(call),
            _ => self.called_enum(call, function),
        }
    }

    /// `namedtuple("Name", "a b")`, and the same with a list of names or of names and types.
    fn named_tuple(&mut self, call: Syntax) -> Option<NodeId> {
        let [name, listed] = call.field("arguments")?.children().collect::<Vec<_>>()[..] else { return None };
        let (name, mut fields) = (word(name.child("string_content")?.text()), Vec::new());
        for item in if listed.kind() == "string" { vec![listed] } else { listed.children().collect() } {
            let (names, annotation) =
                if item.kind() == "tuple" { (item.first()?, item.children().nth(1)) } else { (item, None) };
            let (names, annotation) = (names.child("string_content")?, annotation.map(|it| self.annotation(it)));
            for (_, name) in vocable_ir::words_in(names.text()) {
                let key = self.ir.text(names.span(), name);
                fields.push(Field { key, name: word(name), value: None, annotation, place: Place::Positional });
            }
        }
        self.called_class(call, name, Form::Record { indexable: true }, fields)
    }

    /// `Enum("Name", {"A": "a"})`, and a string enum made from a list of names.
    fn called_enum(&mut self, call: Syntax, base: &str) -> Option<NodeId> {
        let form = library::enumeration(base.strip_prefix("enum.")?, false)?;
        let [name, listed] = call.field("arguments")?.children().collect::<Vec<_>>()[..] else { return None };
        let (name, mut fields) = (word(name.child("string_content")?.text()), Vec::new());
        for item in if listed.kind() == "string" { vec![listed] } else { listed.children().collect() } {
            let (names, written) =
                if item.kind() == "string" { (item, None) } else { (item.first()?, item.children().nth(1)) };
            let names = names.child("string_content").filter(|_| written.is_some() || form.shows_value)?;
            for (_, name) in vocable_ir::words_in(names.text()) {
                let key = self.ir.text(names.span(), name);
                let value = written
                    .map(|it| self.expression(it))
                    .unwrap_or_else(|| self.ir.text(names.span(), &name.to_lowercase()));
                fields.push(Field {
                    key,
                    name: word(name),
                    value: Some(value),
                    annotation: None,
                    place: Place::Member,
                });
            }
        }
        self.called_class(call, name, Form::Enum(form), fields)
    }

    /// `TypedDict("Name", {"a-b": int})`.
    fn typed_dict(&mut self, call: Syntax) -> Option<NodeId> {
        let [name, listed, ..] = call.field("arguments")?.children().collect::<Vec<_>>()[..] else { return None };
        let (name, mut fields) = (word(name.child("string_content")?.text()), Vec::new());
        for pair in listed.children() {
            let (key, annotation) = (self.expression(pair.field("key")?), Some(self.annotation(pair.field("value")?)));
            fields.push(Field {
                key,
                name: self.ir.kind(key).literal()?,
                value: None,
                annotation,
                place: Place::Instance,
            });
        }
        self.called_class(call, name, Form::Structural, fields)
    }

    fn called_class(&mut self, call: Syntax, name: Word, form: Form, fields: Vec<Field>) -> Option<NodeId> {
        let (bases, interfaces) = Default::default();
        let class = Class { name, bases, interfaces, fields, form, constructor: word("__init__"), intercepts: false };
        (!class.fields.is_empty()).then(|| self.ir.add(call.span(), Kind::Class(Box::new(class))))
    }
}
