//! Names, as far as they say what a set is for. `OrderStatus`, `VALID_ORDER_STATUSES` and the field
//! `Order.status` all have the name `order_status`.

use heck::ToSnakeCase;

/// These say how a set is defined, and nothing of what it holds.
const FILLERS: [&str; 26] = [
    "abstract",
    "all",
    "allowed",
    "available",
    "choice",
    "const",
    "constant",
    "enum",
    "known",
    "list",
    "literal",
    "param",
    "possible",
    "prop",
    "schema",
    "set",
    "supported",
    "tuple",
    "union",
    "valid",
    "value",
    "zod",
    "z",
    "t",
    "i",
    "e",
];

/// Sets of all kinds are called this, and fields carry all kinds of set under these names.
const COMMON: [&str; 28] = [
    "action", "by", "category", "class", "code", "event", "field", "format", "id", "key", "kind", "level", "method",
    "mode", "name", "object", "option", "reason", "result", "role", "sort", "source", "state", "status", "tag", "type",
    "value", "variant",
];

/// With a common word, these make a name that many libraries have too: `message_type`, `error_code`.
const WORN: [&str; 12] = [
    "content", "data", "entity", "error", "file", "input", "item", "message", "node", "request", "resource", "response",
];

/// These say which side of an API a record is on, and nothing of what it is.
const SIDES: [&str; 14] = [
    "api", "base", "create", "data", "db", "dto", "entity", "model", "orm", "out", "read", "response", "row", "update",
];

/// A set that ends in one of these says how something looks.
const LOOKS: [&str; 24] = [
    "align",
    "alignment",
    "appearance",
    "class",
    "classname",
    "color",
    "colour",
    "emphasis",
    "gap",
    "height",
    "intent",
    "orientation",
    "padding",
    "placement",
    "position",
    "radius",
    "shape",
    "side",
    "size",
    "spacing",
    "style",
    "tone",
    "variant",
    "width",
];

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Vec<String>);

fn singular(word: &str) -> String {
    let keeps = word.len() < 4 || ["ss", "us", "is", "ias"].iter().any(|end| word.ends_with(end));
    match word.strip_suffix('s').filter(|_| !keeps) {
        Some(stem) if ["sse", "tuse", "xe", "che", "she", "iase"].iter().any(|end| stem.ends_with(end)) => {
            stem[..stem.len() - 1].to_owned()
        }
        Some(stem) => stem.strip_suffix("ie").map_or(stem.to_owned(), |root| format!("{root}y")),
        None => word.to_owned(),
    }
}

impl Name {
    pub fn of(dotted: &str) -> Self {
        let words_of = |part: &str| Vec::from_iter(part.to_snake_case().split('_').map(singular));
        let mut parts: Vec<Vec<String>> = dotted.split('.').map(words_of).collect();
        let is_filler = |word: &String| FILLERS.contains(&word.as_str());
        if !parts.iter().flatten().all(is_filler) {
            parts.iter_mut().for_each(|part| part.retain(|word| !is_filler(word)));
        }
        // `Order.order_status` repeats a word by the way, where `UserUserRole` is another thing than `UserRole`.
        let mut words = Vec::new();
        for part in parts {
            words.pop_if(|last| Some(&*last) == part.first());
            words.extend(part);
        }
        Self(words)
    }

    pub fn is_common(&self) -> bool {
        self.0.iter().all(|word| COMMON.contains(&word.as_str()) || FILLERS.contains(&word.as_str()))
    }

    /// Whether it takes several words, of which one is the application's own.
    pub fn is_distinct(&self) -> bool {
        self.0.len() > 1 && !self.0.iter().all(|word| COMMON.contains(&word.as_str()) || WORN.contains(&word.as_str()))
    }

    pub fn is_of_looks(&self) -> bool {
        self.0.last().is_some_and(|word| LOOKS.contains(&word.as_str()))
    }

    /// `order`, for `OrderResponse` and `OrderRow`.
    pub fn of_record(mut self) -> Self {
        self.0.retain(|word| !SIDES.contains(&word.as_str()));
        self
    }

    /// Whether this is `other` with more words inside it, after a first word that is no common one.
    pub fn has_ends_of(&self, other: &Name) -> bool {
        match (&self.0[..], &other.0[..]) {
            ([first, .., last], [own, .., end]) => {
                self.covers(other) && first == own && last == end && !COMMON.contains(&first.as_str())
            }
            _ => false,
        }
    }

    /// Whether this is `other` with more words before it.
    pub fn qualifies(&self, other: &Name) -> bool {
        self.0.len() > other.0.len() && self.0.ends_with(&other.0)
    }

    pub fn ends_with(&self, other: &Name) -> bool {
        self.0.ends_with(&other.0)
    }

    /// Whether this has all the words of `other`.
    pub fn covers(&self, other: &Name) -> bool {
        other.0.iter().all(|word| self.0.contains(word))
    }

    /// Whether the two have a word in common that is no common one.
    pub fn is_akin(&self, other: &Name) -> bool {
        self.0.iter().any(|word| other.0.contains(word) && !COMMON.contains(&word.as_str()))
    }

    pub fn last(&self) -> Name {
        Self(self.0.last().cloned().into_iter().collect())
    }

    /// Each name that this ends with, down to two words: `reasoning_effort`, for `normalize_reasoning_effort`.
    pub fn endings(&self) -> impl Iterator<Item = Name> {
        (0..self.0.len().saturating_sub(1)).map(|start| Self(self.0[start..].to_vec()))
    }

    pub fn word_count(&self) -> usize {
        self.0.len()
    }

    pub fn snake(&self) -> String {
        self.0.join("_")
    }
}
