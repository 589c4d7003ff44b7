//! An object of constants and a union for each vocabulary.

use vocable_semantics::Vocabulary;

use super::{comment, parser};
use crate::names::{Reader, of_labels, of_list, of_member, of_type, of_unknown};
use crate::plan::{aliases, is_labelled};
use crate::text::{about, label, put, quoted};

pub(super) fn strict(vocabulary: &Vocabulary) -> String {
    let (name, list, mut out) = (of_type(&vocabulary.name), of_list(&vocabulary.name), String::new());
    vocabulary.doc.iter().for_each(|doc| comment(&mut out, "", doc));
    put!(out, "export const {name} = {{");
    for value in &vocabulary.values {
        about(value).into_iter().for_each(|doc| comment(&mut out, "  ", &doc));
        put!(out, "  {}: {},", of_member(value), quoted(&value.text));
    }
    put!(out, "}} as const;\nexport type {name} = (typeof {name})[keyof typeof {name}];\n");
    put!(out, "/** Every value, in the registry's order. */\nexport const {list} = [");
    vocabulary.values.iter().for_each(|value| put!(out, "  {name}.{},", of_member(value)));
    put!(out, "] as const;\n");
    if is_labelled(vocabulary) {
        put!(out, "/** What people are shown for each value. */\nexport const {} = {{", of_labels(&vocabulary.name));
        vocabulary.values.iter().for_each(|it| put!(out, "  [{name}.{}]: {},", of_member(it), quoted(&label(it))));
        put!(out, "}} as const;\n");
    }
    put!(out, "/** Whether `value` is a value. An alias is not. */");
    put!(out, "export function is{name}(value: unknown): value is {name} {{");
    put!(out, "  return ({list} as readonly unknown[]).includes(value);\n}}\n");
    put!(out, "/** Decodes a value or an alias, or throws `DecodeError`. */");
    put!(out, "export function {}(value: unknown, path = \"$\"): {name} {{", parser(&vocabulary.name));
    put!(out, "  if (is{name}(value)) return value;");
    for value in &vocabulary.values {
        value
            .aliases
            .iter()
            .for_each(|alias| put!(out, "  if (value === {}) return {name}.{};", quoted(alias), of_member(value)));
    }
    put!(out, "  throw mismatch(path, {}, value);\n}}", quoted(&format!("a value of {}", vocabulary.name)));
    out
}

pub(super) fn tolerant(vocabulary: &Vocabulary) -> String {
    let own = Reader::Tolerant.name(&vocabulary.name);
    let (known, unknown, either) = (of_type(&vocabulary.name), of_unknown(&vocabulary.name), of_type(&own));
    let mut out = String::new();
    put!(out, "/** A string that is neither a value nor an alias of `{known}`. */");
    put!(out, "export type {unknown} = string & {{ readonly [$unknown]: {} }};", quoted(&vocabulary.name));
    put!(out, "export type {either} = {known} | {unknown};\n");
    put!(
        out,
        "/** Decodes a value or an alias, and keeps any other string. Throws `DecodeError` for what is no string. */"
    );
    put!(out, "export function {}(value: unknown, path = \"$\"): {either} {{", parser(&own));
    let no_alias: String = aliases(vocabulary).map(|alias| format!(" && value !== {}", quoted(alias))).collect();
    put!(out, "  if (typeof value === \"string\" && !is{known}(value){no_alias}) return value as {unknown};");
    put!(out, "  return {}(value, path);\n}}", parser(&vocabulary.name));
    out
}
