//! What a framework writes into a model's fields on its own: defaults, validators' results and the environment.

use super::column::{arguments, keyword};
use super::{Lowering, last_name};
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

pub(super) const ALIASES: [&str; 3] = ["alias", "validation_alias", "serialization_alias"];

/// Whether the class's own configuration turns this option on.
fn has_option(class: Syntax, option: &str) -> bool {
    let mut after = class.text().split(option).skip(1);
    after.any(|rest| rest.trim_start_matches(['"', '\'', ':', '=', ' ']).starts_with("True"))
}

impl Lowering {
    fn write_field(
        &mut self,
        span: Span,
        name: &str,
        value: impl FnOnce(&mut Builder, NodeId, NodeId) -> NodeId,
    ) -> NodeId {
        let (id, method) = self.ir.implied_write(span, name, value);
        self.classes.last_mut().into_iter().for_each(|open| open.methods.push(id));
        method
    }

    /// A method under a decorator such as `@field_validator("status")`. The field's value goes to its parameter at
    /// `position`.
    pub(super) fn hook(&mut self, decorator: Syntax, position: usize, method: NodeId, out: &mut Vec<NodeId>) {
        let mode = keyword(decorator, &["mode"]).map_or("", |it| it.text().trim_matches(['"', '\'']));
        let is_first = mode == "before" || keyword(decorator, &["pre"]).is_some();
        let Some(open) = self.classes.last_mut() else { return };
        let names: Vec<Syntax> = arguments(decorator).filter_map(|it| it.child("string_content")).collect();
        open.class.intercepts |= !is_first && mode != "after" && (position == 0 || !mode.is_empty());
        if position == 0 && is_first {
            let (id, function) = self.ir.implied_merge(decorator.span(), method);
            open.methods.push(id);
            out.push(function);
        }
        for name in names.into_iter().filter(|_| position > 0) {
            let fields = self.classes.last().into_iter().flat_map(|open| &open.class.fields);
            let mut annotations = fields.filter(|it| it.name == name.text()).filter_map(|it| it.annotation);
            let is_text = |it: NodeId| words_in(&name.source()[self.ir.span(it).range()]).any(|it| it.1 == "str");
            // What runs first is then validated, which tells only where the type is closed.
            if is_first && !annotations.any(is_text) {
                continue;
            }
            let is_raw = is_first || !matches!(mode, "" | "after");
            out.push(self.write_field(name.span(), name.text(), |ir, receiver, current| {
                let mut given = vec![receiver; position];
                given.push(if is_raw { ir.unknown(name.span(), Reason::ExternalInput, &[]) } else { current });
                ir.plain_call(name.span(), method, &given)
            }));
        }
    }

    /// The aliases, defaults and validators in the statement that declared the class's latest field.
    pub(super) fn field_options(&mut self, statement: Syntax, out: &mut Vec<NodeId>) {
        let Some(open) = self.classes.last_mut().filter(|_| self.ir.scope_kind() == ScopeKind::Class) else { return };
        let Some(&Field { key, name, .. }) = open.class.fields.last() else { return };
        let skips = |name: &str| matches!(name, "SkipValidation" | "PlainValidator" | "WrapValidator");
        open.class.intercepts |= words_in(statement.field_text("type")).any(|(_, name)| skips(name));
        let noted = statement.field("type").into_iter().flat_map(Syntax::descendants);
        for call in noted.chain(statement.field("right")).filter(|it| it.kind() == "call") {
            let (head, is_noted) = (self.head(call), call.role() != "right");
            let is_set = |option: &str, to: &str| keyword(call, &[option]).is_some_and(|it| it.text() == to);
            if is_set("read_only", "True") || is_set("editable", "False") || self.library.means(&head, Sense::Validates)
            {
                self.ir.shield(key);
            }
            if self.library.function(&head) == Some(Meaning::FieldDefault) {
                let aliases = ALIASES.iter().filter_map(|it| keyword(call, &[it])).flat_map(Syntax::descendants);
                aliases.filter(|it| it.kind() == "string_content").for_each(|it| self.ir.alias(key, it.text()));
                let column = keyword(call, &["sa_column"]).and_then(|it| self.column(it));
                let has_default = is_noted && keyword(call, &["default", "default_factory"]).is_some();
                for value in column.into_iter().chain(has_default.then(|| self.expression(call))) {
                    out.extend([value, self.write_field(self.ir.span(value), &name, |_, _, _| value)]);
                }
            } else if let ("AfterValidator" | "PlainValidator", Some(given)) =
                (last_name(&head), arguments(call).next())
            {
                let (function, span) = (self.expression(given), given.span());
                out.extend([
                    function,
                    self.write_field(span, &name, |ir, _, own| ir.plain_call(span, function, &[own])),
                ]);
            }
        }
    }

    /// What the open class's configuration, or a base that reads the environment, does to all of its fields.
    pub(super) fn class_options(&mut self, class: Syntax, reads_environment: bool, out: &mut Vec<NodeId>) {
        let options = [("str_to_upper", Operation::Upper), ("str_to_lower", Operation::Lower)];
        let case = options.into_iter().find(|(option, _)| has_option(class, option)).map(|(_, case)| case);
        let keeps_values = has_option(class, "use_enum_values");
        for position in 0..self.classes.last().map_or(0, |open| open.class.fields.len()) {
            let Some(field) = self.classes.last_mut().map(|open| &mut open.class.fields[position]) else { return };
            let (Some(annotation), name, span) = (field.annotation, field.name, self.ir.span(field.key)) else {
                continue;
            };
            if keeps_values {
                field.annotation =
                    Some(self.ir.annotation(self.ir.span(annotation), Type::Spelt(annotation, By::Value)));
            }
            out.extend(case.map(|case| self.write_field(span, &name, |ir, _, own| ir.compute(span, case, &[own]))));
            out.extend(reads_environment.then(|| {
                self.write_field(span, &name, |ir, _, _| {
                    let (schema, value) =
                        (ir.validator(span, annotation), ir.unknown(span, Reason::ExternalInput, &[]));
                    ir.add(span, Kind::Validate { schema, value })
                })
            }));
        }
    }
}
