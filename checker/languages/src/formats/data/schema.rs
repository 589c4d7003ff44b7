//! The sets in a tree: a schema's `enum`, a list, or an object's keys.

use rustc_hash::FxHashSet;
use vocable_ir::{Declared, Document, Mark, Member, Schema, Span};

use super::{Content, Data};

/// How many schemas one set may be made of.
const MAX_PARTS: usize = 10_000;
const MAX_NESTING: usize = 32;
/// The keys of a path that say nothing of what is at its end.
const STRUCTURE: [&str; 12] = [
    "components",
    "schemas",
    "definitions",
    "$defs",
    "properties",
    "items",
    "schema",
    "anyOf",
    "oneOf",
    "allOf",
    "parameters",
    "additionalProperties",
];

pub(super) struct Tree {
    pub document: Document,
    pub roots: Vec<Data>,
}

/// The node at a dotted path, and the place of its key. A key may have dots of its own, and an item of a list goes by
/// its position or its `name`.
fn at<'d>(data: &'d Data, path: &str) -> Option<(Span, &'d Data)> {
    let step = |key: &str, span: Span, value: &'d Data| match path.strip_prefix(key)? {
        "" => Some((span, value)),
        rest => at(value, rest.strip_prefix('.')?),
    };
    let item = |(position, item): (usize, &'d Data)| {
        let named = item.get("name").and_then(|name| step(name.text()?, name.span, item));
        named.or_else(|| step(&position.to_string(), item.span, item))
    };
    let entry = data.entries().rev().find_map(|(key, span, value)| step(key, span, value));
    // A schema has the properties of each part of its `allOf`.
    let inherited = || data.get("allOf")?.items().iter().find_map(|part| at(part, path));
    entry.or_else(|| data.items().iter().enumerate().find_map(item)).or_else(inherited)
}

impl Tree {
    fn member(&self, data: &Data) -> Option<Member> {
        Some(Member::new(data.text()?, self.document.mark(data.span)))
    }

    fn is_description(&self) -> bool {
        let keys = ["openapi", "swagger", "asyncapi", "$schema", "$defs", "definitions", "components", "paths"];
        self.roots.iter().any(|root| keys.iter().any(|key| root.get(key).is_some()))
    }

    /// The strings that a schema allows.
    fn allowed(&self, schema: &Data, nesting: usize, parts: &mut usize) -> Result<Vec<Member>, String> {
        let refusal = |cause: &str| format!("{cause}, at {}", self.document.mark(schema.span).shown());
        *parts += 1;
        if nesting > MAX_NESTING || *parts > MAX_PARTS {
            return Err(refusal("its references form a loop, or are nested too deeply"));
        }
        let mut inner = |part: &Data| self.allowed(part, nesting + 1, parts);
        if let Some(listed) = schema.get("enum").or(schema.get("x-extensible-enum")) {
            return Ok(listed.items().iter().filter_map(|it| self.member(it)).collect());
        }
        if let Some(only) = schema.get("const") {
            return Ok(Vec::from_iter(self.member(only)));
        }
        if let Some(reference) = schema.get("$ref").and_then(Data::text) {
            let target = self.referred(reference);
            return inner(target.ok_or_else(|| refusal(&format!("`{reference}` is not in this file")))?);
        }
        if let Some(arms) = schema.get("oneOf").or(schema.get("anyOf")) {
            return Ok(arms.items().iter().map(inner).collect::<Result<Vec<_>, _>>()?.concat());
        }
        if let Some(all) = schema.get("allOf") {
            let common = |mut kept: Vec<Member>, other: Vec<Member>| {
                kept.retain(|it| other.iter().any(|own| own.text == it.text));
                kept
            };
            let limits = all.items().iter().filter_map(|it| inner(it).ok());
            return limits.reduce(common).ok_or_else(|| refusal("no part of it lists its values"));
        }
        match schema.get("items").or(schema.get("schema")) {
            Some(part) => inner(part),
            None if schema
                .get("type")
                .is_some_and(|it| it.text().is_none_or(|it| it == "null") && it.items().is_empty()) =>
            {
                Ok(Vec::new())
            }
            None => Err(refusal("the schema does not list its values")),
        }
    }

    fn referred(&self, reference: &str) -> Option<&Data> {
        let steps = reference.strip_prefix("#/")?.split('/').map(|it| it.replace("~1", "/").replace("~0", "~"));
        self.roots.iter().find_map(|root| {
            steps
                .clone()
                .try_fold(root, |data, key| data.get(&key).or_else(|| data.items().get(key.parse::<usize>().ok()?)))
        })
    }

    fn members(&self, data: &Data) -> Result<Vec<Member>, String> {
        let is_listing = ["enum", "oneOf", "anyOf", "allOf"]
            .iter()
            .any(|key| data.get(key).is_some_and(|it| !it.items().is_empty()));
        let is_schema = ["type", "$ref", "const", "schema"].iter().any(|key| data.get(key).is_some());
        match &data.content {
            Content::Map(_) if is_listing || is_schema && self.is_description() => self.allowed(data, 0, &mut 0),
            Content::Map(_) => {
                Ok(data.entries().map(|(key, span, _)| Member::new(key, self.document.mark(span))).collect())
            }
            Content::List(items) => {
                let item =
                    |it: &Data| self.member(["value", "id", "name"].iter().find_map(|key| it.get(key)).unwrap_or(it));
                let listed = items.iter().filter(|it| !matches!(it.content, Content::Other));
                let refusal = |it: &Data| format!("an item is no string, at {}", self.document.mark(it.span).shown());
                listed.map(|it| item(it).ok_or_else(|| refusal(it))).collect()
            }
            _ => Ok(Vec::from_iter(self.member(data))),
        }
    }

    /// The keys that are spelt out in full, as `"order.status.paid"` is for `order.status`.
    fn flat(&self, selector: &str) -> Option<Declared> {
        let (mut seen, texts) = (FxHashSet::default(), self.texts());
        let below = texts.iter().filter_map(|(path, place)| {
            let own = path.strip_prefix(selector)?.strip_prefix('.')?.split('.').next()?;
            seen.insert(own).then(|| Member::new(own, place.clone()))
        });
        let members: Vec<Member> = below.collect();
        Some(Declared::named(selector, members.first()?.place.clone(), Ok(members)))
    }

    /// Visits each node with its path and the place of its key.
    fn walk<'d>(&'d self, visit: &mut dyn FnMut(&[String], Span, &'d Data) -> bool) {
        fn below<'d>(data: &'d Data, path: &mut Vec<String>, visit: &mut dyn FnMut(&[String], Span, &'d Data) -> bool) {
            let items = data.items().iter().enumerate().map(|(position, item)| match item.get("name") {
                Some(name) if let Some(text) = name.text() => (text.to_owned(), name.span, item),
                _ => (position.to_string(), item.span, item),
            });
            for (key, span, value) in
                data.entries().map(|(key, span, value)| (key.to_owned(), span, value)).chain(items)
            {
                path.push(key);
                if visit(path, span, value) {
                    below(value, path, visit);
                }
                path.pop();
            }
        }
        self.roots.iter().for_each(|root| below(root, &mut Vec::new(), visit));
    }
}

impl Schema for Tree {
    fn sets(&self) -> Vec<Declared> {
        let (mut sets, mut seen) = (Vec::new(), FxHashSet::default());
        self.walk(&mut |path, span, data| {
            let is_constant = |arm: &Data| arm.get("const").is_some();
            let has_list = data.get("enum").is_some_and(|it| it.items().len() > 1)
                || data.get("oneOf").is_some_and(|it| it.items().len() > 1 && it.items().iter().all(is_constant));
            let Some(members) = has_list.then(|| self.allowed(data, 0, &mut 0).ok()).flatten() else { return true };
            let is_part = |key: &&String| !STRUCTURE.contains(&key.as_str()) && key.parse::<usize>().is_err();
            let names: Vec<&str> = path.iter().filter(is_part).map(String::as_str).collect();
            let is_field = names.len() > 1 || path.iter().any(|it| it == "properties");
            // In `paths`, only the last key is a name.
            let name = names[names.len().saturating_sub(if path[0] == "paths" { 1 } else { 2 })..].join(".");
            // A generated description repeats a field's list wherever the field stands.
            let texts = Vec::from_iter(members.iter().map(|it| it.text));
            if seen.insert((names.last().map(|it| (*it).to_owned()), texts)) {
                let declared = Declared::named(&path.join("."), self.document.mark(span), Ok(members));
                sets.push(Declared { name, is_field, ..declared });
            }
            false
        });
        sets
    }

    fn find(&self, selector: &str) -> Option<Declared> {
        match self.roots.iter().find_map(|root| at(root, selector)) {
            Some((span, data)) => Some(Declared::named(selector, self.document.mark(span), self.members(data))),
            None => self.flat(selector),
        }
    }

    fn texts(&self) -> Vec<(String, Mark)> {
        let mut texts = Vec::new();
        self.walk(&mut |path, span, data| {
            texts.extend(data.text().map(|_| (path.join("."), self.document.mark(span))));
            true
        });
        texts
    }
}
