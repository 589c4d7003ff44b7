//! An enum and a parser for each vocabulary.

use heck::ToSnakeCase;
use vocable_semantics::{Composition, Vocabulary};

use super::{docstring, lint_exemption, parser};
use crate::names::{of_member, of_type};
use crate::plan::{Plan, is_labelled, parts};
use crate::text::{about, label, put, quoted};

pub(super) fn vocabulary(plan: &Plan, vocabulary: &Vocabulary) -> String {
    let (name, mut out) = (of_type(&vocabulary.name), String::new());
    // Django's class is a `StrEnum` too. It takes a label beside each value, and migrations spell its members as strings.
    let is_choices = plan.options.django;
    let base = if is_choices { "models.TextChoices" } else { "StrEnum" };
    put!(out, "class {name}({base}):{}", lint_exemption(&name, "E742"));
    if let Some(doc) = &vocabulary.doc {
        docstring(&mut out, "    ", doc);
        put!(out);
    }
    for value in &vocabulary.values {
        let member = of_member(value);
        let label = if is_choices { format!(", {}", quoted(&label(value))) } else { String::new() };
        put!(out, "    {member} = {}{label}{}", quoted(&value.text), lint_exemption(&member, "E741"));
        about(value).into_iter().for_each(|doc| docstring(&mut out, "    ", &doc));
    }
    if is_labelled(vocabulary) && !is_choices {
        put!(out, "\n    @property\n    def label(self) -> str:");
        docstring(&mut out, "        ", "What people are shown for the value.");
        put!(out, "        return {{");
        vocabulary.values.iter().for_each(|it| put!(out, "            {}: {},", quoted(&it.text), quoted(&label(it))));
        put!(out, "        }}[self.value]");
    }
    if vocabulary.values.iter().any(|value| !value.aliases.is_empty()) {
        put!(out, "\n    @classmethod\n    def _missing_(cls, value: object) -> \"{name} | None\":");
        for (value, alias) in
            vocabulary.values.iter().flat_map(|value| value.aliases.iter().map(move |alias| (value, alias)))
        {
            put!(out, "        if value == {}:\n            return cls.{}", quoted(alias), of_member(value));
        }
        put!(out, "        return None");
    }
    for other in parts(vocabulary).iter().map(|id| &plan.registry[*id]) {
        let (theirs, suffix) = (of_type(&other.name), other.name.to_snake_case());
        let (from, to) = (
            format!("\n    @classmethod\n    def from_{suffix}(cls, value: \"{theirs}\")"),
            format!("\n    def to_{suffix}(self)"),
        );
        let narrowed = |kind: &str, value: &str| {
            format!("return {kind}({value}.value) if {value}.value in tuple({kind}) else None")
        };
        if matches!(vocabulary.composition, Composition::Union(_)) {
            put!(out, "{from} -> \"{name}\":\n        return {name}(value.value)");
            put!(out, "{to} -> \"{theirs} | None\":\n        {}", narrowed(&theirs, "self"));
        } else {
            put!(out, "{from} -> \"{name} | None\":\n        {}", narrowed(&name, "value"));
            put!(out, "{to} -> \"{theirs}\":\n        return {theirs}(self.value)");
        }
    }
    put!(out, "\n\ndef {}(value: object, path: str = \"$\") -> {name}:", parser(&vocabulary.name));
    put!(out, "    \"\"\"Decodes a value or an alias, or raises `DecodeError`.\"\"\"");
    put!(
        out,
        "    try:\n        if isinstance(value, str):\n            return {name}(value)\n    except ValueError:\n        pass"
    );
    put!(out, "    raise _mismatch(path, {}, value)", quoted(&format!("a value of {}", vocabulary.name)));
    out
}
