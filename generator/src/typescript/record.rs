//! An interface and a parser for each record.

use vocable_semantics::{Field, Record, Shape};

use super::support::with_globals;
use super::{comment, parser};
use crate::names::{Reader, of_type};
use crate::plan::Plan;
use crate::text::{about_record, joined, put, quoted};

/// A shape's type, and the expression that decodes it.
fn typed(plan: &Plan, shape: &Shape, reader: Reader) -> (String, String) {
    let plain = |kind: &str, decoder: &str| (kind.to_owned(), format!("decode{decoder}"));
    let named = |name: &str| (of_type(&reader.name(name)), parser(&reader.name(name)));
    let around = |inner, before: &str, after: &str, wrapper: &str| {
        let (kind, decoder) = typed(plan, inner, reader);
        (format!("{before}{kind}{after}"), format!("decode{wrapper}({decoder})"))
    };
    match shape {
        Shape::String => plain("string", "String"),
        Shape::Int => plain("number", "Int"),
        Shape::Float => plain("number", "Float"),
        Shape::Bool => plain("boolean", "Bool"),
        Shape::Json => plain("unknown", "Json"),
        Shape::Vocabulary(id) => named(&plan.registry[*id].name),
        Shape::Record(position) => named(&plan.registry.records[*position].name),
        Shape::List(inner) if matches!(**inner, Shape::Nullable(_)) => around(inner, "(", ")[]", "List"),
        Shape::List(inner) => around(inner, "", "[]", "List"),
        Shape::Map(inner) => around(inner, &with_globals(plan, "@Record<string, "), ">", "Map"),
        Shape::Nullable(inner) => around(inner, "", " | null", "Nullable"),
    }
}

pub(super) fn key(name: &str) -> String {
    let is_plain = name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    match name {
        // Written plainly, this key would set the prototype.
        "__proto__" => format!("[{}]", quoted(name)),
        _ if is_plain => name.to_owned(),
        _ => quoted(name),
    }
}

pub(super) fn record(plan: &Plan, record: &Record, reader: Reader) -> String {
    let (own, is_tolerant) = (reader.name(&record.name), reader == Reader::Tolerant);
    let (name, mut out) = (of_type(&own), String::new());
    about_record(record, reader).iter().for_each(|doc| comment(&mut out, "", doc));
    if record.fields.is_empty() && !is_tolerant {
        put!(out, "export type {name} = {}", with_globals(plan, "@Record<string, never>;\n"));
    } else {
        put!(out, "export interface {name} {{");
        for field in &record.fields {
            field.doc.iter().for_each(|doc| comment(&mut out, "  ", doc));
            put!(
                out,
                "  {}{}: {};",
                key(&field.name),
                if field.optional { "?" } else { "" },
                typed(plan, &field.shape, reader).0
            );
        }
        out += if is_tolerant { "  [field: string]: unknown;\n" } else { "" };
        put!(out, "}}\n");
    }
    let keys =
        |optional| joined(record.fields.iter().filter(|it| it.optional == optional).map(|it| quoted(&it.name)), ", ");
    let entry = |it: &Field| {
        format!("{}: fields.decode({}, {})", key(&it.name), quoted(&it.name), typed(plan, &it.shape, reader).1)
    };
    put!(out, "/** Decodes parsed JSON, or throws `DecodeError` with the path of the bad field. */");
    put!(out, "export function {}(value: unknown, path = \"$\"): {name} {{", parser(&own));
    let assigned = if record.fields.is_empty() && !is_tolerant { "" } else { "const fields = " };
    let split = if is_tolerant { "$tolerantFields" } else { "decodeFields" };
    put!(out, "  {assigned}{split}(value, path, [{}], [{}]);\n  return {{", keys(false), keys(true));
    for field in &record.fields {
        match field.optional {
            true => put!(out, "    ...(fields.has({}) && {{ {} }}),", quoted(&field.name), entry(field)),
            false => put!(out, "    {},", entry(field)),
        }
    }
    out += if is_tolerant { "    ...fields.unknown,\n" } else { "" };
    out + "  };\n}\n"
}
