//! A schema for zod 4 for each vocabulary and record.

use std::collections::HashSet;

use vocable_semantics::{Problem, Record, Shape, Vocabulary};

use super::parser;
use super::record::key;
use crate::names::{Reader, of_schema, of_type};
use crate::plan::{Plan, aliases, shapes};
use crate::text::{joined, put, quoted};

/// What every object has from its prototype. zod takes that for the field's value.
const INHERITED: &str = "__defineGetter__ __defineSetter__ __lookupGetter__ __lookupSetter__ __proto__ constructor \
    hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf";

pub(super) fn schemas(plan: &Plan) -> Result<Vec<String>, Vec<Problem>> {
    let fields = plan.records.iter().flat_map(|it| &it.fields);
    let problems = Vec::from_iter(fields.filter(|it| INHERITED.split(' ').any(|name| name == it.name)).map(|it| {
        let message = format!("zod cannot tell a field `{}` from what every object inherits", it.name);
        Problem::new(&it.at, message, "rename the field, or leave its record out with `only`")
    }));
    if !problems.is_empty() {
        return Err(problems);
    }
    let (mut blocks, records) = (Vec::new(), parts_first(plan));
    for &reader in plan.readers() {
        blocks.extend(plan.vocabularies.iter().map(|it| vocabulary(it, reader)));
        let mut writer = Writer { plan, reader, defined: HashSet::new() };
        blocks.extend(records.iter().map(|it| writer.record(it)));
    }
    Ok(blocks)
}

/// The records, each after those that it holds unless they also hold it. A constant cannot be used before its line.
fn parts_first<'r>(plan: &Plan<'r>) -> Vec<&'r Record> {
    let (mut ordered, mut seen) = (Vec::new(), HashSet::new());
    let mut waiting = Vec::from_iter(plan.records.iter().rev().map(|it| (*it, false)));
    while let Some((record, has_its_parts)) = waiting.pop() {
        if has_its_parts {
            ordered.push(record);
        } else if seen.insert(&record.name) {
            waiting.push((record, true));
            waiting.extend(shapes(record).filter_map(|shape| match shape {
                Shape::Record(position) => Some((&plan.registry.records[*position], false)),
                _ => None,
            }));
        }
    }
    ordered
}

fn vocabulary(vocabulary: &Vocabulary, reader: Reader) -> String {
    let (own, name) = (reader.name(&vocabulary.name), of_type(&vocabulary.name));
    let (parser, aliases) = (parser(&own), Vec::from_iter(aliases(vocabulary).map(quoted)));
    let schema = match reader {
        // A parser cannot be passed as it is, since zod's second argument is no path.
        Reader::Tolerant => format!("z.string().transform((value) => {parser}(value))"),
        Reader::Strict if aliases.is_empty() => format!("z.enum({name})"),
        Reader::Strict => {
            let (input, is_alias) =
                (aliases.join(" | "), joined(aliases.iter().map(|it| format!("value === {it}")), " || "));
            format!(
                "z.preprocess(\n  (value: {name} | {input}) =>\n    {is_alias} ? {parser}(value) : value,\n  z.enum({name}),\n)"
            )
        }
    };
    format!("export const {} = {schema};\n", of_schema(&own))
}

struct Writer<'p> {
    plan: &'p Plan<'p>,
    reader: Reader,
    /// The records whose schemas stand above.
    defined: HashSet<&'p str>,
}

impl<'p> Writer<'p> {
    fn record(&mut self, record: &'p Record) -> String {
        let kind = if self.reader == Reader::Strict { "strictObject" } else { "looseObject" };
        let mut out = format!("export const {} = z.{kind}({{\n", of_schema(&self.reader.name(&record.name)));
        for field in &record.fields {
            // After `optional`, the field's type would also allow `undefined`.
            let optional = if field.optional { ".exactOptional()" } else { "" };
            put!(out, "  {}: {}{optional},", key(&field.name), self.schema(&field.shape));
        }
        self.defined.insert(&record.name);
        out + "});\n"
    }

    fn schema(&self, shape: &Shape) -> String {
        match shape {
            Shape::String => "z.string()".to_owned(),
            Shape::Int => "z.int()".to_owned(),
            Shape::Float => "z.number()".to_owned(),
            Shape::Bool => "z.boolean()".to_owned(),
            Shape::Json => "z.unknown()".to_owned(),
            Shape::Vocabulary(id) => of_schema(&self.reader.name(&self.plan.registry[*id].name)),
            Shape::Record(position) => {
                let name = &self.plan.registry.records[*position].name;
                let own = self.reader.name(name);
                match self.defined.contains(name.as_str()) {
                    true => of_schema(&own),
                    false => format!("z.lazy((): z.ZodType<{}> => {})", of_type(&own), of_schema(&own)),
                }
            }
            Shape::List(inner) => format!("z.array({})", self.schema(inner)),
            Shape::Map(inner) => format!("z.record(z.string(), {})", self.schema(inner)),
            Shape::Nullable(inner) => format!("{}.nullable()", self.schema(inner)),
        }
    }
}
