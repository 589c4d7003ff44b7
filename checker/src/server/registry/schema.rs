//! The keys and the settings that the registry's JSON Schema allows at one place.

use std::sync::LazyLock;

use serde_json::Value;

static SCHEMA: LazyLock<Value> = LazyLock::new(vocable_semantics::schema);

/// A schema, and all that it may stand for: its alternatives, and the items of its lists.
fn forms(schema: &'static Value) -> Vec<&'static Value> {
    let named = schema["$ref"].as_str().and_then(|it| SCHEMA.pointer(it.strip_prefix('#')?));
    let alternatives = ["anyOf", "oneOf"].into_iter().filter_map(|it| schema[it].as_array()).flatten();
    let inner = named.into_iter().chain(alternatives).chain(schema.get("items")).flat_map(forms);
    [schema].into_iter().chain(inner).collect()
}

fn under(keys: &[String]) -> Vec<&'static Value> {
    keys.iter().fold(forms(&SCHEMA), |all, key| {
        let inner = all.into_iter().filter_map(|it| it["properties"].get(key).or(it.get("additionalProperties")));
        inner.flat_map(forms).collect()
    })
}

/// Each with its description.
pub(super) fn keys(outer: &[String]) -> Vec<(&'static str, Option<&'static str>)> {
    let properties = under(outer).into_iter().filter_map(|it| it["properties"].as_object()).flatten();
    properties.map(|(key, it)| (key.as_str(), it["description"].as_str())).collect()
}

pub(super) fn settings(keys: &[String]) -> Vec<&'static str> {
    let of = |form: &'static Value| {
        let is_switch = form["type"] == "boolean" || form["type"] == serde_json::json!(["boolean", "null"]);
        let listed = form["enum"].as_array().into_iter().flatten().chain(form.get("const")).filter_map(Value::as_str);
        listed.chain(["true", "false"].into_iter().filter(move |_| is_switch))
    };
    under(keys).into_iter().flat_map(of).collect()
}
