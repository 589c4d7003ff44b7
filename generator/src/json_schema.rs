//! A JSON Schema with one definition for each vocabulary and record. It describes what may be
//! written, so it leaves aliases out.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value, json};
use vocable_semantics::Shape;

use crate::NOTICE;
use crate::plan::Plan;

const MAX_INTEGER: i64 = (1 << 53) - 1;

pub(crate) fn file(plan: &Plan) -> String {
    let mut definitions = Map::new();
    for vocabulary in &plan.vocabularies {
        let values: Vec<&String> = vocabulary.values.iter().map(|value| &value.text).collect();
        definitions
            .insert(vocabulary.name.clone(), described(json!({ "type": "string", "enum": values }), &vocabulary.doc));
    }
    for record in &plan.records {
        let properties: Map<_, _> =
            record.fields.iter().map(|it| (it.name.clone(), described(schema(plan, &it.shape), &it.doc))).collect();
        let required: Vec<&String> =
            record.fields.iter().filter(|field| !field.optional).map(|field| &field.name).collect();
        let schema =
            json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false });
        definitions.insert(record.name.clone(), described(schema, &record.doc));
    }
    format!(
        "{:#}\n",
        json!({ "$comment": NOTICE, "$schema": "https://json-schema.org/draft/2020-12/schema", "$defs": definitions })
    )
}

fn described(mut schema: Value, doc: &Option<String>) -> Value {
    doc.iter().for_each(|doc| schema["description"] = doc.trim().into());
    schema
}

fn schema(plan: &Plan, shape: &Shape) -> Value {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b'~');
    let reference = |name: &str| json!({ "$ref": format!("#/$defs/{}", utf8_percent_encode(&name.replace('~', "~0").replace('/', "~1"), ESCAPED)) });
    match shape {
        Shape::String => json!({ "type": "string" }),
        Shape::Int => json!({ "type": "integer", "minimum": -MAX_INTEGER, "maximum": MAX_INTEGER }),
        Shape::Float => json!({ "type": "number" }),
        Shape::Bool => json!({ "type": "boolean" }),
        Shape::Json => json!({}),
        Shape::Vocabulary(id) => reference(&plan.registry[*id].name),
        Shape::Record(position) => reference(&plan.registry.records[*position].name),
        Shape::List(inner) => json!({ "type": "array", "items": schema(plan, inner) }),
        Shape::Map(inner) => json!({ "type": "object", "additionalProperties": schema(plan, inner) }),
        Shape::Nullable(inner) => json!({ "anyOf": [schema(plan, inner), { "type": "null" }] }),
    }
}
