//! A `TypedDict` and a parser for each record.

use vocable_semantics::{Field, Record, Shape};

use super::{docstring, lint_exemption, parser, pydantic};
use crate::names::{PYTHON_KEYWORDS, Reader, of_type};
use crate::plan::Plan;
use crate::text::{about_record, joined, put, quoted};

/// A shape's annotation, and the expression that decodes it.
fn typed(plan: &Plan, shape: &Shape, reader: Reader) -> (String, String) {
    let plain = |annotation: &str, decoder: &str| {
        let checked = pydantic::scalar(shape).filter(|_| plan.options.pydantic);
        (checked.map_or(annotation, |it| it.name).to_owned(), decoder.to_owned())
    };
    let named = |name: &str| (of_type(&reader.name(name)), parser(&reader.name(name)));
    let around = |inner, before: &str, after: &str, wrapper: &str| {
        let (annotation, decoder) = typed(plan, inner, reader);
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

pub(super) fn record(plan: &Plan, record: &Record, reader: Reader) -> String {
    let own = reader.name(&record.name);
    let (name, mut out) = (of_type(&own), String::new());
    let annotation = |field: &Field| {
        let (annotation, _) = typed(plan, &field.shape, reader);
        // A record may be defined further down.
        let is_early = field.shape.layers().any(|shape| matches!(shape, Shape::Record(_)));
        let annotation = if is_early { quoted(&annotation) } else { annotation };
        if field.optional { format!("NotRequired[{annotation}]") } else { annotation }
    };
    let doc = about_record(record, reader).unwrap_or_else(|| format!("The `{}` record.", record.name));
    let configure = plan.options.pydantic.then(|| pydantic::configure(reader));
    if record.fields.iter().all(|field| is_attribute(&field.name)) {
        configure.iter().for_each(|decorator| put!(out, "@{decorator}"));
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
        configure.iter().for_each(|decorator| put!(out, "{decorator}({name})"));
    }

    let (optional, required): (Vec<&Field>, Vec<&Field>) = record.fields.iter().partition(|field| field.optional);
    let keys = |fields: &[&Field]| joined(fields.iter().map(|field| quoted(&field.name)), ", ");
    let decoded = |it: &Field| {
        format!(
            "{}(fields[{}], path + {})",
            typed(plan, &it.shape, reader).1,
            quoted(&it.name),
            quoted(&format!(".{}", it.name))
        )
    };
    put!(out, "\n\ndef {}(value: object, path: str = \"$\") -> {name}:", parser(&own));
    put!(out, "    \"\"\"Decodes parsed JSON, or raises `DecodeError` with the path of the bad field.\"\"\"");
    let assigned = if record.fields.is_empty() { "" } else { "fields = " };
    match reader {
        Reader::Strict => put!(out, "    {assigned}_fields(value, path, [{}], [{}])", keys(&required), keys(&optional)),
        Reader::Tolerant => put!(out, "    fields = _tolerant_fields(value, path, [{}])", keys(&required)),
    }
    put!(out, "    record: {name} = {{");
    required.iter().for_each(|field| put!(out, "        {}: {},", quoted(&field.name), decoded(field)));
    put!(out, "    }}");
    for field in optional {
        put!(out, "    if {0} in fields:\n        record[{0}] = {1}", quoted(&field.name), decoded(field));
    }
    put!(out, "    return {}", if reader == Reader::Strict { "record" } else { "_with_unknown(record, fields)" });
    out
}
