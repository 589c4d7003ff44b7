//! TypeScript with no dependencies, and only syntax that can be erased.

use vocable_semantics::{Field, Language, Record, Shape, Vocabulary};

use crate::NOTICE;
use crate::arms::Function;
use crate::names::{self, dotted, of_list, of_member, of_type};
use crate::plan::Plan;
use crate::text::{about, joined, prose, put, quoted};

// In these sources `@` marks a global, which one of the registry's types may hide.

const DECODE_ERROR: &str = r#"/** A value does not have the shape that the registry gives it. */
export class DecodeError extends @Error {
  override readonly name = "DecodeError";
  readonly path: string;

  constructor(path: string, problem: string) {
    super(`${path}: ${problem}`);
    this.path = path;
  }
}

function mismatch(path: string, expected: string, found: unknown): DecodeError {
  let shown = typeof found === "string" ? JSON.stringify(found) : typeof found;
  if (found === null || typeof found === "number" || typeof found === "boolean") shown = `${found}`;
  return new DecodeError(path, `expected ${expected}, found ${shown.slice(0, 80)}`);
}
"#;

const FUNCTIONS: &str = r#"/** A projection or table has no answer for its input, on purpose. */
export class RejectedError extends @Error {
  override readonly name = "RejectedError";
  readonly reason: string;
  readonly row: string | null;

  constructor(reason: string, row: string | null = null) {
    super(reason);
    this.reason = reason;
    this.row = row;
  }
}

function checkInput(value: unknown, allowed: readonly unknown[], name: string): void {
  if (!allowed.includes(value)) throw mismatch(name, "one of its values", value);
}
"#;

const DECISION: &str = r#"/** A table's answer, with the row that gave it. */
export interface TableDecision<T> {
  readonly value: T;
  readonly row: string;
  readonly because: string | null;
}
"#;

const FIELDS: &str = r#"type $Decoder<T> = (value: unknown, path: string) => T;

function decodeObject(value: unknown, path: string): [string, unknown][] {
  if (typeof value !== "object" || value === null || @Array.isArray(value)) {
    throw mismatch(path, "an object", value);
  }
  return @Object.entries(value).filter(([, each]) => each !== undefined);
}

function decodeFields(value: unknown, path: string, required: string[], optional: string[]) {
  const fields = new @Map(decodeObject(value, path));
  for (const key of fields.keys()) {
    if (!required.includes(key) && !optional.includes(key)) {
      throw new DecodeError(`${path}.${key}`, "no such field");
    }
  }
  for (const key of required) {
    if (!fields.has(key)) throw new DecodeError(`${path}.${key}`, "the field is missing");
  }
  return {
    has: (key: string) => fields.has(key),
    decode: <T>(key: string, decode: $Decoder<T>) => decode(fields.get(key), `${path}.${key}`),
  };
}
"#;

/// The private function that decodes a shape, where that is not a parser of the registry's.
fn decoder_source(shape: &Shape) -> String {
    let scalar = |name: &str, kind: &str, also: &str, expected: &str| {
        format!(
            "function decode{name}(value: unknown, path: string): {kind} {{\n  if (typeof value === \"{kind}\"{also}) return value;\n  \
             throw mismatch(path, \"{expected}\", value);\n}}\n"
        )
    };
    match shape {
        Shape::String => scalar("String", "string", "", "a string"),
        Shape::Int => scalar("Int", "number", " && @Number.isSafeInteger(value)", "an integer of at most 53 bits"),
        Shape::Float => scalar("Float", "number", " && @Number.isFinite(value)", "a number"),
        Shape::Bool => scalar("Bool", "boolean", "", "true or false"),
        Shape::Json => "function decodeJson(value: unknown): unknown {\n  return value;\n}\n".to_owned(),
        Shape::List(_) => r#"function decodeList<T>(item: $Decoder<T>): $Decoder<T[]> {
  return (value, path) => {
    if (!@Array.isArray(value)) throw mismatch(path, "a list", value);
    return @Array.from(value, (each: unknown, index) => item(each, `${path}[${index}]`));
  };
}
"#
        .to_owned(),
        Shape::Map(_) => r#"function decodeMap<T>(item: $Decoder<T>): $Decoder<@Record<string, T>> {
  return (value, path) =>
    @Object.fromEntries(decodeObject(value, path).map(([key, each]) => [key, item(each, `${path}.${key}`)]));
}
"#
        .to_owned(),
        Shape::Nullable(_) => r#"function decodeNullable<T>(item: $Decoder<T>): $Decoder<T | null> {
  return (value, path) => (value === null ? null : item(value, path));
}
"#
        .to_owned(),
        Shape::Vocabulary(_) | Shape::Record(_) => String::new(),
    }
}

fn with_globals(plan: &Plan, source: &str) -> String {
    let hidden = ["Array", "Error", "Map", "Number", "Object", "Record"]
        .into_iter()
        .filter(|global| plan.types.contains(*global));
    hidden
        .fold(source.to_owned(), |source, name| source.replace(&format!("@{name}"), &format!("globalThis.{name}")))
        .replace('@', "")
}

pub(crate) fn file(plan: &Plan) -> String {
    let is_empty = plan.vocabularies.is_empty() && plan.records.is_empty();
    let support = [
        (!is_empty, DECODE_ERROR),
        (plan.has_functions(), FUNCTIONS),
        (!plan.tables.is_empty(), DECISION),
        (!plan.records.is_empty(), FIELDS),
        (is_empty, "export {};\n"),
    ];
    let mut blocks: Vec<String> =
        support.iter().filter(|(is_used, _)| *is_used).map(|(_, source)| source.to_string()).collect();
    for source in plan.records.iter().flat_map(|it| crate::plan::shapes(it)).map(decoder_source) {
        blocks.extend((!source.is_empty() && !blocks.contains(&source)).then_some(source));
    }
    let mut blocks: Vec<String> = blocks.iter().map(|source| with_globals(plan, source)).collect();
    blocks.extend(plan.vocabularies.iter().map(|it| vocabulary(it)));
    blocks.extend(Function::all(plan).iter().map(function));
    blocks.extend(plan.records.iter().map(|it| record(plan, it)));
    format!("// {NOTICE}\n\n{}", blocks.join("\n"))
}

fn comment(out: &mut String, indent: &str, text: &str) {
    // An `@` would start a tag, and some tags steer the compiler.
    match &prose(&text.replace("*/", "*\\/").replace('@', "\\@"))[..] {
        [] => {}
        [only] => put!(out, "{indent}/** {only} */"),
        lines => {
            put!(out, "{indent}/**");
            lines.iter().for_each(|line| put!(out, "{}", format!("{indent} * {line}").trim_end()));
            put!(out, "{indent} */");
        }
    }
}

fn parser(name: &str) -> String {
    names::of_parser(name, Language::TypeScript)
}

fn vocabulary(vocabulary: &Vocabulary) -> String {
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
    put!(out, "] as const;\n\n/** Whether `value` is a value. An alias is not. */");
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

fn function(function: &Function) -> String {
    let (output, mut out) = (of_type(&function.output.name), String::new());
    let inputs: Vec<_> =
        function.inputs.iter().map(|(name, kind)| (names::lower(name, Language::TypeScript), *kind)).collect();
    let declared = inputs
        .iter()
        .map(|(name, kind)| format!("{name}: {}", kind.map_or("boolean".to_owned(), |it| of_type(&it.name))));
    let throws = if function.rejects() { "\n\nThrows `RejectedError` for an input that it rejects." } else { "" };
    comment(&mut out, "", &format!("{}{throws}", function.doc.trim()));
    let name = names::lower(function.name, Language::TypeScript);
    match function.is_table {
        true => put!(out, "export function {name}(\n  {},\n): TableDecision<{output}> {{", joined(declared, ",\n  ")),
        false => put!(out, "export function {name}({}): {output} {{", joined(declared, ", ")),
    }
    for (name, kind) in &inputs {
        put!(
            out,
            "  checkInput({name}, {}, \"{name}\");",
            kind.map_or("[false, true]".to_owned(), |it| of_list(&it.name))
        );
    }
    for arm in &function.arms {
        let test = |(input, values): &(usize, Vec<&str>)| match (&inputs[*input], &values[..]) {
            ((name, None), ["true"]) => name.clone(),
            ((name, None), _) => format!("!{name}"),
            ((name, Some(kind)), _) => {
                let any = joined(values.iter().map(|it| format!("{name} === {}", dotted(kind, it))), " || ");
                if values.len() > 1 && arm.when.len() > 1 { format!("({any})") } else { any }
            }
        };
        let statement = match (&arm.result, arm.row) {
            (Ok(value), None) => format!("return {};", dotted(function.output, value)),
            (Ok(value), Some(row)) => {
                let because = row.because.as_deref().map_or("null".to_owned(), quoted);
                format!(
                    "return {{ value: {}, row: {}, because: {because} }};",
                    dotted(function.output, value),
                    quoted(&row.id)
                )
            }
            (Err(reason), row) => format!(
                "throw new RejectedError({}{});",
                quoted(reason),
                row.map(|it| format!(", {}", quoted(&it.id))).unwrap_or_default()
            ),
        };
        let tests: Vec<String> = arm.when.iter().map(test).collect();
        match tests.join(" && ") {
            none if none.is_empty() => put!(out, "  {statement}"),
            short if short.len() <= 90 => put!(out, "  if ({short}) {{\n    {statement}\n  }}"),
            _ => put!(out, "  if (\n    {}\n  ) {{\n    {statement}\n  }}", tests.join(" &&\n    ")),
        }
    }
    out + "}\n"
}

/// A shape's type, and the expression that decodes it.
fn typed(plan: &Plan, shape: &Shape) -> (String, String) {
    let plain = |kind: &str, decoder: &str| (kind.to_owned(), format!("decode{decoder}"));
    let named = |name: &str| (of_type(name), parser(name));
    let around = |inner, before: &str, after: &str, wrapper: &str| {
        let (kind, decoder) = typed(plan, inner);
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

fn key(name: &str) -> String {
    let is_plain = name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
    match name {
        // Written plainly, this key would set the prototype.
        "__proto__" => format!("[{}]", quoted(name)),
        _ if is_plain => name.to_owned(),
        _ => quoted(name),
    }
}

fn record(plan: &Plan, record: &Record) -> String {
    let (name, mut out) = (of_type(&record.name), String::new());
    record.doc.iter().for_each(|doc| comment(&mut out, "", doc));
    if record.fields.is_empty() {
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
                typed(plan, &field.shape).0
            );
        }
        put!(out, "}}\n");
    }
    let keys =
        |optional| joined(record.fields.iter().filter(|it| it.optional == optional).map(|it| quoted(&it.name)), ", ");
    let entry =
        |it: &Field| format!("{}: fields.decode({}, {})", key(&it.name), quoted(&it.name), typed(plan, &it.shape).1);
    put!(out, "/** Decodes parsed JSON, or throws `DecodeError` with the path of the bad field. */");
    put!(out, "export function {}(value: unknown, path = \"$\"): {name} {{", parser(&record.name));
    let assigned = if record.fields.is_empty() { "" } else { "const fields = " };
    put!(out, "  {assigned}decodeFields(value, path, [{}], [{}]);\n  return {{", keys(false), keys(true));
    for field in &record.fields {
        match field.optional {
            true => put!(out, "    ...(fields.has({}) && {{ {} }}),", quoted(&field.name), entry(field)),
            false => put!(out, "    {},", entry(field)),
        }
    }
    out + "  };\n}\n"
}
