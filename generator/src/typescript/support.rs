//! The errors and private decoders at the top of a module.

use vocable_semantics::Shape;

use crate::plan::{Plan, shapes};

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

const UNKNOWN: &str = r#"/** Marks the strings that a tolerant parser found to be no value. No other code can name it. */
declare const $unknown: unique symbol;
"#;

const TOLERANT_FIELDS: &str = r#"function $tolerantFields(value: unknown, path: string, required: string[], optional: string[]) {
  const entries = decodeObject(value, path);
  const isKnown = (key: string) => required.includes(key) || optional.includes(key);
  const known = @Object.fromEntries(entries.filter(([key]) => isKnown(key)));
  const unknown = @Object.fromEntries(entries.filter(([key]) => !isKnown(key)));
  return { ...decodeFields(known, path, required, optional), unknown };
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

pub(super) fn with_globals(plan: &Plan, source: &str) -> String {
    let hidden = ["Array", "Error", "Map", "Number", "Object", "Record"]
        .into_iter()
        .filter(|global| plan.types.contains(*global));
    hidden
        .fold(source.to_owned(), |source, name| source.replace(&format!("@{name}"), &format!("globalThis.{name}")))
        .replace('@', "")
}

/// Those that the plan needs.
pub(super) fn blocks(plan: &Plan) -> Vec<String> {
    let is_empty = plan.vocabularies.is_empty() && plan.records.is_empty();
    let support = [
        (!is_empty && plan.options.zod, "import * as z from \"zod\";\n"),
        (!is_empty, DECODE_ERROR),
        (plan.has_functions(), FUNCTIONS),
        (!plan.tables.is_empty(), DECISION),
        (!plan.records.is_empty(), FIELDS),
        (plan.options.tolerant && !plan.vocabularies.is_empty(), UNKNOWN),
        (plan.options.tolerant && !plan.records.is_empty(), TOLERANT_FIELDS),
        (is_empty, "export {};\n"),
    ];
    let mut blocks: Vec<String> =
        support.iter().filter(|(is_used, _)| *is_used).map(|(_, source)| source.to_string()).collect();
    for source in plan.records.iter().flat_map(|it| shapes(it)).map(decoder_source) {
        blocks.extend((!source.is_empty() && !blocks.contains(&source)).then_some(source));
    }
    blocks.iter().map(|source| with_globals(plan, source)).collect()
}
