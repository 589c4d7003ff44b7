//! Completes the keys, settings, names and symbols of a registry.

use serde_json::{Value, json};
use vocable_semantics::Rule;

use super::{Names, Outlined, Role, schema};
use crate::live::line_at;
use crate::server::places::range;

const PROBE: &str = "vocableprobe";
/// An editor asks again as more is typed.
const MAX_ITEMS: usize = 500;

/// The protocol's `CompletionItemKind`.
const PROPERTY: u8 = 10;
const VALUE: u8 = 12;

pub fn completion(text: &str, offset: usize, mut names: Names) -> Option<Value> {
    let (line, is_part) = (line_at(text, offset), |it: char| !it.is_whitespace() && !"\"',[]{}#".contains(it));
    let start = line.start + text[line.start..offset].trim_end_matches(is_part).len();
    let whole = &text[start..line.end - text[offset..line.end].trim_start_matches(is_part).len()];
    let has_colon = whole.ends_with(':') && !whole.ends_with("::");
    let end = (start + whole.len() - usize::from(has_colon)).max(offset);
    // What is half typed is seldom YAML, so a word that is known takes its place.
    let with =
        |ending: &str| Outlined::of(&[&text[..start], PROBE, &text[end..line.end], ending, &text[line.end..]].concat());
    let probed =
        ["", ":", "]", "}", "}]"].into_iter().find_map(|it| with(it)?.0.into_iter().find(|it| it.text == PROBE))?;

    // On a line of its own, the first word below a key may as well be a key.
    let is_first = text[line.start..start].trim_start_matches([' ', '-']).is_empty();
    let keys = if probed.is_key || is_first { schema::keys(&probed.keys) } else { Vec::new() };
    let key = |(key, about): (&str, Option<&str>)| (key.to_owned(), PROPERTY, about.map(str::to_owned));
    let mut items = Vec::from_iter(keys.into_iter().map(key));
    let registry = names.project.map(|it| &*it.registry);
    let as_key = super::Scalar { is_key: true, keys: probed.keys.clone(), text: String::new(), range: start..end };
    let role =
        Some(probed.role(registry)).filter(|it| *it != Role::Other || !is_first).unwrap_or(as_key.role(registry));
    // Where a vocabulary or its values are being defined, those that there are already are no help.
    let defines = probed.keys.len() == 1 && probed.keys[0] == "vocabularies"
        || probed.keys.last().is_some_and(|it| it == "values");
    let words: Vec<(String, Option<String>)> = match role {
        _ if defines => Vec::new(),
        Role::Vocabulary => {
            registry.iter().flat_map(|it| &it.vocabularies).map(|it| (it.name.clone(), it.doc.clone())).collect()
        }
        Role::Value(name) => {
            registry?.vocabulary(name)?.values.iter().map(|it| (it.text.clone(), it.doc.clone())).collect()
        }
        Role::Rule => {
            Rule::ALL.iter().filter(|it| !it.guards_policy()).map(|it| (it.name().to_owned(), None)).collect()
        }
        Role::Symbol => {
            let wants_sets = probed.keys.last().is_some_and(|it| it == "owners");
            names.symbols(&text[start..offset], wants_sets).into_iter().map(|it| (it, None)).collect()
        }
        Role::Other if probed.is_key => Vec::new(),
        Role::Other => schema::settings(&probed.keys).into_iter().map(|it| (it.to_owned(), None)).collect(),
    };
    items.extend(words.into_iter().map(|(word, about)| (word, VALUE, about)));

    let (mut seen, replaced) = (rustc_hash::FxHashSet::default(), range(text, start..end));
    let item = |(word, kind, about): (String, u8, Option<String>)| {
        let new = if kind == PROPERTY && !has_colon { format!("{word}: ") } else { word.clone() };
        json!({ "label": word, "kind": kind, "documentation": about.unwrap_or_default(), "textEdit": { "range": replaced, "newText": new } })
    };
    let items = Value::from_iter(items.into_iter().filter(|it| seen.insert(it.0.clone())).take(MAX_ITEMS).map(item));
    Some(json!({ "isIncomplete": role == Role::Symbol, "items": items }))
}
