//! What a registry's files say, as one tree in which shorthand, layout and order do not show.
//!
//! It is built from the YAML and not from the model, so that a difference in a key which this
//! module has never heard of is still a [`Change`].

use indexmap::IndexMap;

use crate::problem::Location;
use crate::yaml::{Content, Node};

/// One difference between two registries.
#[derive(Debug)]
#[non_exhaustive]
pub struct Change {
    /// The way to it, such as `vocabularies`, `tone`, `values`, `calm`. A list's item goes by its text.
    pub key: Vec<String>,
    /// Its place in the later registry or, if it was removed, that of what held it.
    pub at: Location,
    /// `None` if it was added.
    pub before: Option<Setting>,
    /// `None` if it was removed.
    pub after: Option<Setting>,
    /// What an added or removed entry holds.
    pub parts: Vec<Change>,
}

/// One side of a [`Change`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setting {
    /// Its value on one line. It is empty for an entry, whose name ends the key.
    pub text: String,
    pub at: Location,
}

#[derive(Debug)]
pub(crate) struct Tree {
    setting: Setting,
    parts: IndexMap<String, Tree>,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// A map of entries.
    Named,
    /// A list of entries. One that is a map goes by this key of it, or else by all of it.
    List(Option<&'static str>),
    /// A list that means something else when it is left out than when it is empty.
    Limit,
    Other,
}

fn form(key: &[&str]) -> Form {
    match key {
        ["vocabularies" | "projections" | "tables" | "records"] | ["records", _, "fields"] => Form::Named,
        ["generate"] => Form::List(Some("path")),
        ["vocabularies", _, "interpreters"] => Form::List(Some("site")),
        ["tables", _, "rows"] => Form::List(Some("id")),
        ["use" | "retired_fields"]
        | ["scan", "exclude" | "entrypoints"]
        | ["vocabularies", _, "values" | "union" | "retired" | "owners" | "slots"]
        | ["vocabularies", _, "subset", "without"]
        | ["vocabularies", _, "values", _, "aliases"]
        | ["vocabularies", _, "interpreters", _, "ignores"]
        | ["projections", _, "rejects" | "owners"] => Form::List(None),
        ["scan", "include" | "tests"] | ["vocabularies", _, "producers"] | ["generate", _, "only"] => Form::Limit,
        _ => Form::Other,
    }
}

impl Tree {
    pub fn new(at: &Location) -> Self {
        Self { setting: Setting { text: String::new(), at: at.clone() }, parts: IndexMap::new() }
    }

    fn part(&mut self, name: &str, at: &Location) -> &mut Tree {
        self.parts.entry(name.to_owned()).or_insert_with(|| Tree::new(at))
    }

    /// Takes in one file.
    pub fn absorb(&mut self, root: &Node) {
        self.fill(&[], root);
        // These only say how the rest is stored.
        self.parts.retain(|key, _| key != "version" && key != "include");
    }

    fn fill(&mut self, key: &[&str], node: &Node) {
        let below = |name| [key, &[name]].concat();
        match (&node.content, form(key), key) {
            (Content::Map(entries), Form::Named | Form::Other, _)
            | (Content::Map(entries), _, ["vocabularies", _, "values"]) => {
                for (name, value) in entries.iter().filter(|(_, it)| form(key) != Form::Other || !it.is_blank()) {
                    let text = name.text().unwrap_or_default();
                    self.part(text, &name.at).fill(&below(text), value);
                }
            }
            (content, form @ (Form::List(_) | Form::Limit), _) => {
                let naming = if let Form::List(naming) = form { naming } else { None };
                for item in if let Content::List(items) = content { &items[..] } else { std::slice::from_ref(node) } {
                    let named_by = naming.and_then(|naming| item.get(naming)).unwrap_or(item);
                    let name = line(named_by);
                    let entry = self.part(&name, &named_by.at);
                    if item.text().is_none() {
                        entry.fill(&[key, &[&name]].concat(), item);
                        entry.parts.retain(|key, _| Some(key.as_str()) != naming);
                    }
                }
            }
            (_, _, ["vocabularies", _, "values", _]) if node.is_null() => {}
            (_, _, ["vocabularies", _, "values", _]) => self.part("doc", &node.at).setting.text = line(node),
            (_, _, ["records", _, "fields", _]) => self.part("type", &node.at).setting.text = line(node),
            _ => self.setting.text = line(node),
        }
    }

    pub fn changes_since(&self, earlier: &Tree) -> Vec<Change> {
        compare(&[], Some(earlier), Some(self), &self.setting.at, false)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.keys().map(String::as_str)
    }
}

fn compare(
    key: &[&str],
    before: Option<&Tree>,
    after: Option<&Tree>,
    holder: &Location,
    is_entry: bool,
) -> Vec<Change> {
    let at = after.map_or(holder, |it| &it.setting.at);
    let change = |text: &dyn Fn(&Tree) -> String, parts| {
        let side = |tree: Option<&Tree>| tree.map(|it| Setting { text: text(it), at: it.setting.at.clone() });
        Change {
            key: key.iter().map(|it| it.to_string()).collect(),
            at: at.clone(),
            before: side(before),
            after: side(after),
            parts,
        }
    };
    let listed = |tree: &Tree| format!("[{}]", tree.names().collect::<Vec<_>>().join(", "));
    let is_on_one_side = before.is_none() || after.is_none();
    if form(key) == Form::Limit && is_on_one_side {
        return vec![change(&listed, Vec::new())];
    }
    let names: indexmap::IndexSet<&str> = before.into_iter().chain(after).flat_map(Tree::names).collect();
    let inside = names.into_iter().flat_map(|name| {
        let [before, after] = [before, after].map(|tree| tree.and_then(|tree| tree.parts.get(name)));
        compare(&[key, &[name]].concat(), before, after, at, form(key) != Form::Other)
    });
    let mut changes: Vec<Change> = inside.collect();
    if is_entry && is_on_one_side {
        return vec![change(&|_| String::new(), changes)];
    }
    let [old, new] = [before, after].map(|tree| tree.map_or("", |tree| &tree.setting.text));
    if old != new {
        changes.insert(0, change(&|tree| tree.setting.text.clone(), Vec::new()));
    }
    if let (["tables", _, "rows" | "inputs"], Some(before), Some(after)) = (key, before, after) {
        let shared = |name: &&str| before.parts.contains_key(*name) && after.parts.contains_key(*name);
        changes.extend(before.names().filter(shared).ne(after.names().filter(shared)).then(|| change(&listed, vec![])));
    }
    changes
}

/// A scalar's text, or else `node` in YAML's flow style.
fn line(node: &Node) -> String {
    node.text().map_or_else(|| flow(node), str::to_owned)
}

fn flow(node: &Node) -> String {
    match &node.content {
        // Without quotes, one item could pass for several.
        Content::Scalar { text, .. } if text.contains([',', '[', ']', '{', '}', '"']) => format!("{text:?}"),
        Content::Scalar { text, .. } => text.to_string(),
        Content::List(items) if items.len() == 1 => flow(&items[0]),
        Content::List(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Content::Map(entries) => {
            let entries: Vec<String> = entries.iter().map(|(key, it)| format!("{}: {}", flow(key), flow(it))).collect();
            format!("{{ {} }}", entries.join(", "))
        }
    }
}
