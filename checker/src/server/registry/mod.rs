//! What each word of a registry's text is: a key, a value, a vocabulary's name or a symbol.

mod completion;
mod names;
mod schema;

use std::ops::Range;

use vocable_semantics::{Outline, Registry, Value, Vocabulary, Written};

pub(super) use completion::completion;
pub(super) use names::Names;

/// The registry's loader refuses less.
const MAX_DEPTH: usize = 256;

pub(super) struct Outlined(Vec<Scalar>);

pub(super) struct Scalar {
    pub text: String,
    /// Without any quotes.
    pub range: Range<usize>,
    /// The keys that lead to it, or for a key to its map. Lists do not count.
    pub keys: Vec<String>,
    pub is_key: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Role<'s> {
    Vocabulary,
    /// Of the vocabulary with this name.
    Value(&'s str),
    Symbol,
    Rule,
    Other,
}

impl Outlined {
    pub fn of(text: &str) -> Option<Self> {
        let mut all = Self(Vec::new());
        all.add(text, &Outline::of(text)?, &mut Vec::new(), false, 0);
        Some(all)
    }

    fn add(&mut self, source: &str, node: &Outline, keys: &mut Vec<String>, is_key: bool, depth: usize) {
        match &node.form {
            _ if depth > MAX_DEPTH || node.range.is_empty() => {}
            Written::Scalar(text) => {
                let quoted = usize::from(source[node.range.clone()].starts_with(['"', '\'']));
                let range = node.range.start + quoted..node.range.end - quoted;
                self.0.push(Scalar { text: text.clone(), range, keys: keys.clone(), is_key });
            }
            Written::Alias => {}
            Written::List(items) => items.iter().for_each(|it| self.add(source, it, keys, false, depth + 1)),
            Written::Map(entries) => {
                for (key, value) in entries {
                    self.add(source, key, keys, true, depth + 1);
                    keys.push(key.text().unwrap_or_default().to_owned());
                    self.add(source, value, keys, false, depth + 1);
                    keys.pop();
                }
            }
        }
    }

    pub fn scalars(self) -> Vec<Scalar> {
        self.0
    }

    pub fn at(self, offset: usize) -> Option<Scalar> {
        self.0.into_iter().find(|it| it.range.start <= offset && offset <= it.range.end)
    }
}

impl Scalar {
    fn role<'s>(&'s self, registry: Option<&'s Registry>) -> Role<'s> {
        let side = |name: &str, is_input: bool| {
            let projection = registry.and_then(|all| Some((all, all.projections.iter().find(|it| it.name == name)?)));
            projection.map_or(Role::Other, |(all, it)| Role::Value(&all[if is_input { it.from } else { it.to }].name))
        };
        match (&Vec::from_iter(self.keys.iter().map(String::as_str))[..], self.is_key) {
            (["vocabularies"] | ["floors", "producers"], true) => Role::Vocabulary,
            (["rules"], true) => Role::Rule,
            (["vocabularies", name, "values"], _) | (["vocabularies", name, "interpreters", "ignores"], false) => {
                Role::Value(name)
            }
            (["projections", name, "map"], true) | (["projections", name, "rejects"], false) => side(name, true),
            (_, true) => Role::Other,
            (["projections", name, "map", _], _) => side(name, false),
            (
                ["vocabularies", _, "union"] | ["vocabularies", _, "subset", "of"] | ["projections", _, "from" | "to"],
                _,
            )
            | (["tables", _, "output"] | ["tables", _, "inputs", _] | ["models", "vocabulary"], _)
            | (["records", _, "fields", _] | ["records", _, "fields", _, .., "type" | "list" | "map"], _)
            | (["generate", "only"] | ["generate", "columns", _], _) => Role::Vocabulary,
            (["vocabularies" | "projections", _, "owners"] | ["vocabularies", _, "producers" | "interpreters"], _)
            | (["vocabularies", _, "slots", "of" | "returns"] | ["vocabularies", _, "interpreters", "site"], _)
            | (["scan", "entrypoints"], _) => Role::Symbol,
            _ => Role::Other,
        }
    }

    /// The vocabulary that it names, or the value with its vocabulary.
    pub fn subject<'r>(&self, registry: &'r Registry) -> Option<(&'r Vocabulary, Option<&'r Value>)> {
        match self.role(Some(registry)) {
            Role::Vocabulary => Some((registry.vocabulary(&self.text)?, None)),
            Role::Value(name) => registry.vocabulary(name).and_then(|it| Some((it, Some(it.value(&self.text)?)))),
            _ => None,
        }
    }

    /// What a key means.
    pub fn description(&self) -> Option<String> {
        schema::keys(&self.keys).into_iter().find(|it| self.is_key && it.0 == self.text)?.1.map(str::to_owned)
    }
}
