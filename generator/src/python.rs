//! Python 3.11 and later, with the standard library alone.

use heck::ToSnakeCase;
use vocable_semantics::{Composition, Field, Language, Record, Shape, Vocabulary};

use crate::NOTICE;
use crate::arms::Function;
use crate::names::{self, PYTHON_KEYWORDS, dotted, of_member, of_type};
use crate::plan::{Plan, parts};
use crate::text::{about, joined, prose, put, quoted};

const DECODE_ERROR: &str = r#"class DecodeError(ValueError):
    """A value does not have the shape that the registry gives it."""

    def __init__(self, path: str, problem: str) -> None:
        # Unpickling calls the class with these arguments.
        super().__init__(path, problem)
        self.path = path

    def __str__(self) -> str:
        return ": ".join(self.args)


def _mismatch(path: str, expected: str, found: object) -> DecodeError:
    return DecodeError(path, f"expected {expected}, found {found!r:.80}")
"#;

const FUNCTIONS: &str = r#"class RejectedError(Exception):
    """A projection or table has no answer for its input, on purpose."""

    def __init__(self, reason: str, row: str | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.row = row


def _check_input(value: object, allowed: tuple[object, ...], name: str) -> None:
    # A number may equal True or False.
    if not isinstance(value, str | bool) or value not in allowed:
        raise _mismatch(name, "one of its values", value)
"#;

const DECISION: &str = r#"class TableDecision(NamedTuple, Generic[_T]):
    """A table's answer, with the row that gave it."""

    value: _T
    row: str
    because: str | None
"#;

const FIELDS: &str = r#"def _object(value: object, path: str) -> dict[str, object]:
    if not isinstance(value, dict) or any(not isinstance(key, str) for key in value):
        raise _mismatch(path, "an object", value)
    return value


def _fields(
    value: object, path: str, required: list[str], optional: list[str]
) -> dict[str, object]:
    fields = _object(value, path)
    for key in fields:
        if key not in required and key not in optional:
            raise DecodeError(f"{path}.{key}", "no such field")
    for key in required:
        if key not in fields:
            raise DecodeError(f"{path}.{key}", "the field is missing")
    return fields
"#;

/// The private function that decodes a shape, where that is not a parser of the registry's.
fn decoder_source(shape: &Shape) -> &'static str {
    match shape {
        Shape::String => {
            r#"def _string(value: object, path: str) -> str:
    if not isinstance(value, str):
        raise _mismatch(path, "a string", value)
    return value
"#
        }
        Shape::Int => {
            r#"def _int(value: object, path: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise _mismatch(path, "an integer", value)
    if abs(value) >= 2**53 or value % 1 != 0:
        raise _mismatch(path, "an integer of at most 53 bits", value)
    return int(value)
"#
        }
        Shape::Float => {
            r#"def _float(value: object, path: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise _mismatch(path, "a number", value)
    if not abs(value) <= 1.7976931348623157e308:
        raise _mismatch(path, "a finite number", value)
    return float(value)
"#
        }
        Shape::Bool => {
            r#"def _bool(value: object, path: str) -> bool:
    if not isinstance(value, bool):
        raise _mismatch(path, "true or false", value)
    return value
"#
        }
        Shape::Json => "def _json(value: object, _path: str) -> object:\n    return value\n",
        Shape::List(_) => {
            r#"def _list(item: Callable[[object, str], _T]) -> Callable[[object, str], list[_T]]:
    def decode(value: object, path: str) -> list[_T]:
        if not isinstance(value, list):
            raise _mismatch(path, "a list", value)
        return [item(each, f"{path}[{index}]") for index, each in enumerate(value)]

    return decode
"#
        }
        Shape::Map(_) => {
            r#"def _map(item: Callable[[object, str], _T]) -> Callable[[object, str], dict[str, _T]]:
    def decode(value: object, path: str) -> dict[str, _T]:
        entries = _object(value, path).items()
        return {key: item(each, f"{path}.{key}") for key, each in entries}

    return decode
"#
        }
        Shape::Nullable(_) => {
            r#"def _nullable(item: Callable[[object, str], _T]) -> Callable[[object, str], _T | None]:
    return lambda value, path: None if value is None else item(value, path)
"#
        }
        Shape::Vocabulary(_) | Shape::Record(_) => "",
    }
}

pub(crate) fn file(plan: &Plan) -> String {
    let has_layers = plan.has(|shape| shape.layers().count() > 1);
    let (has_tables, has_records) = (!plan.tables.is_empty(), !plan.records.is_empty());
    let has_optional = plan.records.iter().flat_map(|it| &it.fields).any(|field| field.optional);
    let typing = [
        ("Generic", has_tables),
        ("NamedTuple", has_tables),
        ("NotRequired", has_optional),
        ("TypedDict", has_records),
        ("TypeVar", has_tables || has_layers),
    ];
    let typing = joined(typing.iter().filter(|(_, is_used)| *is_used).map(|(name, _)| name.to_string()), ", ");

    let mut head = format!("# {NOTICE}\n# fmt: off\n\"\"\"Typed bindings for the registry.\"\"\"\n\n");
    let lines = [
        (has_layers, "from collections.abc import Callable\n".to_owned()),
        (!plan.vocabularies.is_empty(), "from enum import StrEnum\n".to_owned()),
        (!typing.is_empty(), format!("from typing import {typing}\n")),
        (has_tables || has_layers, "\n_T = TypeVar(\"_T\")\n".to_owned()),
    ];
    head.extend(lines.into_iter().filter(|(is_used, _)| *is_used).map(|(_, line)| line));

    let mut blocks = vec![head.trim_end().to_owned() + "\n"];
    let support =
        [(true, DECODE_ERROR), (plan.has_functions(), FUNCTIONS), (has_tables, DECISION), (has_records, FIELDS)];
    blocks.extend(support.iter().filter(|(is_used, _)| *is_used).map(|(_, source)| source.to_string()));
    for source in plan.records.iter().flat_map(|it| crate::plan::shapes(it)).map(decoder_source) {
        blocks.extend((!source.is_empty() && !blocks.iter().any(|known| known == source)).then(|| source.to_owned()));
    }
    blocks.extend(plan.vocabularies.iter().map(|it| vocabulary(plan, it)));
    blocks.extend(Function::all(plan).iter().map(function));
    blocks.extend(plan.records.iter().map(|it| record(plan, it)));
    blocks.join("\n\n")
}

fn docstring(out: &mut String, indent: &str, text: &str) {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    match &prose(&escaped)[..] {
        [] => {}
        [only] => put!(out, "{indent}\"\"\"{only}\"\"\""),
        [first, rest @ ..] => {
            put!(out, "{indent}\"\"\"{first}");
            rest.iter().for_each(|line| put!(out, "{}", format!("{indent}{line}").trim_end()));
            put!(out, "{indent}\"\"\"");
        }
    }
}

fn parser(name: &str) -> String {
    names::of_parser(name, Language::Python)
}

fn vocabulary(plan: &Plan, vocabulary: &Vocabulary) -> String {
    let (name, mut out) = (of_type(&vocabulary.name), String::new());
    put!(out, "class {name}(StrEnum):{}", lint_exemption(&name, "E742"));
    if let Some(doc) = &vocabulary.doc {
        docstring(&mut out, "    ", doc);
        put!(out);
    }
    for value in &vocabulary.values {
        let member = of_member(value);
        put!(out, "    {member} = {}{}", quoted(&value.text), lint_exemption(&member, "E741"));
        about(value).into_iter().for_each(|doc| docstring(&mut out, "    ", &doc));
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

/// Linters take these names for digits. `RUF100` is for projects where that rule is off.
fn lint_exemption(name: &str, code: &str) -> String {
    if matches!(name, "I" | "O") { format!("  # noqa: {code}, RUF100") } else { String::new() }
}

fn function(function: &Function) -> String {
    let (output, mut out) = (of_type(&function.output.name), String::new());
    let inputs: Vec<_> =
        function.inputs.iter().map(|(name, kind)| (names::lower(name, Language::Python), *kind)).collect();
    let declared =
        inputs.iter().map(|(name, kind)| format!("{name}: {}", kind.map_or("bool".to_owned(), |it| of_type(&it.name))));
    let name = names::lower(function.name, Language::Python);
    match function.is_table {
        true => put!(out, "def {name}(\n    *,\n    {},\n) -> TableDecision[{output}]:", joined(declared, ",\n    ")),
        false => put!(out, "def {name}({}) -> {output}:", joined(declared, ", ")),
    }
    let raises = if function.rejects() { "\n\nRaises `RejectedError` for an input that it rejects." } else { "" };
    docstring(&mut out, "    ", &format!("{}{raises}", function.doc.trim()));
    for (name, kind) in &inputs {
        let allowed = kind.map_or("(False, True)".to_owned(), |it| format!("tuple({})", of_type(&it.name)));
        put!(out, "    _check_input({name}, {allowed}, \"{name}\")");
    }
    for arm in &function.arms {
        let test = |(input, values): &(usize, Vec<&str>)| match (&inputs[*input], &values[..]) {
            ((name, None), ["true"]) => name.clone(),
            ((name, None), _) => format!("not {name}"),
            ((name, Some(kind)), [only]) => format!("{name} == {}", dotted(kind, only)),
            ((name, Some(kind)), _) => {
                format!("{name} in ({})", joined(values.iter().map(|it| dotted(kind, it)), ", "))
            }
        };
        let tests: Vec<String> = arm.when.iter().map(test).collect();
        match tests.join(" and ") {
            none if none.is_empty() => {}
            short if short.len() <= 80 || tests.len() == 1 => out += &format!("    if {short}:\n    "),
            _ => out += &format!("    if (\n        {}\n    ):\n    ", tests.join("\n        and ")),
        }
        match (&arm.result, arm.row) {
            (Ok(value), None) => put!(out, "    return {}", dotted(function.output, value)),
            (Ok(value), Some(row)) => {
                let because = row.because.as_deref().map_or("None".to_owned(), quoted);
                put!(
                    out,
                    "    return TableDecision({}, {}, {because})",
                    dotted(function.output, value),
                    quoted(&row.id)
                );
            }
            (Err(reason), row) => {
                put!(
                    out,
                    "    raise RejectedError({}{})",
                    quoted(reason),
                    row.map(|it| format!(", {}", quoted(&it.id))).unwrap_or_default()
                );
            }
        }
    }
    out
}

/// A shape's annotation, and the expression that decodes it.
fn typed(plan: &Plan, shape: &Shape) -> (String, String) {
    let plain = |annotation: &str, decoder: &str| (annotation.to_owned(), decoder.to_owned());
    let named = |name: &str| (of_type(name), parser(name));
    let around = |inner, before: &str, after: &str, wrapper: &str| {
        let (annotation, decoder) = typed(plan, inner);
        (format!("{before}{annotation}{after}"), format!("{wrapper}({decoder})"))
    };
    match shape {
        Shape::String => plain("str", "_string"),
        Shape::Int => plain("int", "_int"),
        Shape::Float => plain("float", "_float"),
        Shape::Bool => plain("bool", "_bool"),
        Shape::Json => plain("object", "_json"),
        Shape::Vocabulary(id) => named(&plan.registry[*id].name),
        Shape::Record(position) => named(&plan.registry.records[*position].name),
        Shape::List(inner) => around(inner, "list[", "]", "_list"),
        Shape::Map(inner) => around(inner, "dict[str, ", "]", "_map"),
        Shape::Nullable(inner) => around(inner, "", " | None", "_nullable"),
    }
}

/// Whether a class body can declare it without changing its name or the meaning of a type.
fn is_attribute(name: &str) -> bool {
    name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        && !PYTHON_KEYWORDS
            .split_whitespace()
            .chain("bool dict float int l list object str".split(' '))
            .any(|word| word == name)
}

fn record(plan: &Plan, record: &Record) -> String {
    let (name, mut out) = (of_type(&record.name), String::new());
    let annotation = |field: &Field| {
        let (annotation, _) = typed(plan, &field.shape);
        // A record may be defined further down.
        let is_early = field.shape.layers().any(|shape| matches!(shape, Shape::Record(_)));
        let annotation = if is_early { quoted(&annotation) } else { annotation };
        if field.optional { format!("NotRequired[{annotation}]") } else { annotation }
    };
    let doc = record.doc.clone().unwrap_or_else(|| format!("The `{}` record.", record.name));
    if record.fields.iter().all(|field| is_attribute(&field.name)) {
        put!(out, "class {name}(TypedDict):{}", lint_exemption(&name, "E742"));
        docstring(&mut out, "    ", &doc);
        out += if record.fields.is_empty() { "" } else { "\n" };
        for field in &record.fields {
            put!(out, "    {}: {}", field.name, annotation(field));
            field.doc.iter().for_each(|doc| docstring(&mut out, "    ", doc));
        }
    } else {
        put!(out, "{name} = TypedDict(\"{name}\", {{");
        record.fields.iter().for_each(|field| put!(out, "    {}: {},", quoted(&field.name), annotation(field)));
        put!(out, "}})");
        docstring(&mut out, "", &doc);
    }

    let (optional, required): (Vec<&Field>, Vec<&Field>) = record.fields.iter().partition(|field| field.optional);
    let keys = |fields: &[&Field]| joined(fields.iter().map(|field| quoted(&field.name)), ", ");
    let decoded = |it: &Field| {
        format!(
            "{}(fields[{}], path + {})",
            typed(plan, &it.shape).1,
            quoted(&it.name),
            quoted(&format!(".{}", it.name))
        )
    };
    put!(out, "\n\ndef {}(value: object, path: str = \"$\") -> {name}:", parser(&record.name));
    put!(out, "    \"\"\"Decodes parsed JSON, or raises `DecodeError` with the path of the bad field.\"\"\"");
    let assigned = if record.fields.is_empty() { "" } else { "fields = " };
    put!(out, "    {assigned}_fields(value, path, [{}], [{}])", keys(&required), keys(&optional));
    put!(out, "    record: {name} = {{");
    required.iter().for_each(|field| put!(out, "        {}: {},", quoted(&field.name), decoded(field)));
    put!(out, "    }}");
    for field in optional {
        put!(out, "    if {0} in fields:\n        record[{0}] = {1}", quoted(&field.name), decoded(field));
    }
    put!(out, "    return record");
    out
}
