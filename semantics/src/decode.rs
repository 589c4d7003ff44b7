//! Turns a YAML tree into the written model, going on past each error so that all are reported.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::problem::{Location, Problems};
use crate::yaml::{Content, Node};

pub(crate) trait Decode: Sized {
    /// Returns `None` only after reporting a problem.
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self>;
}

pub(crate) fn expected<T>(what: &str, node: &Node, problems: &mut Problems) -> Option<T> {
    problems.add(&node.at, mismatch(what, node));
    None
}

fn mismatch(what: &str, node: &Node) -> String {
    let found = match &node.content {
        _ if node.is_blank() => "nothing".to_owned(),
        Content::Scalar { text, .. } => format!("`{text}`"),
        Content::List(_) => "a list".to_owned(),
        Content::Map(_) => "a map".to_owned(),
    };
    format!("expected {what}, found {found}")
}

/// Declares a map with fixed keys once, for both the decoder and the JSON Schema.
macro_rules! section {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$doc:meta])* $field:ident $(as $key:literal)?: $type:ty,)*
    }) => {
        #[derive(Default, schemars::JsonSchema)]
        $(#[$meta])*
        #[schemars(deny_unknown_fields)]
        pub(crate) struct $name {
            $($(#[$doc])* $(#[schemars(rename = $key)])? pub $field: Option<$type>,)*
        }

        impl Decode for $name {
            fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
                let Content::Map(entries) = &node.content else {
                    return expected("a map", node, problems);
                };
                let mut section = Self::default();
                for (key, value) in entries.iter() {
                    let name = key.text().unwrap_or_default();
                    $(if name == section!(@key $field $($key)?) {
                        if !value.is_blank() {
                            section.$field = Decode::decode(value, problems);
                        }
                        continue;
                    })*
                    let known = [$(section!(@key $field $($key)?)),*];
                    problems.unknown(&key.at, format!("unknown key `{name}`"), name, &mut known.into_iter());
                }
                Some(section)
            }
        }
    };
    (@key $field:ident) => { stringify!($field) };
    (@key $field:ident $key:literal) => { $key };
}
pub(crate) use section;

/// A value with its place.
#[derive(Clone)]
pub(crate) struct Located<T> {
    pub value: T,
    pub at: Location,
}

/// A scalar as it is spelt, so `no` and `1.10` stay those strings.
pub(crate) type Text = Located<String>;

impl<T: Decode> Decode for Located<T> {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        Some(Self { value: T::decode(node, problems)?, at: node.at.clone() })
    }
}

impl<T: Decode> Decode for Box<T> {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        T::decode(node, problems).map(Box::new)
    }
}

impl Decode for String {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        match node.text() {
            Some(text) if !node.is_blank() => Some(text.to_owned()),
            _ => expected("text", node, problems),
        }
    }
}

impl Decode for bool {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        let parsed = node.text().and_then(|text| text.to_lowercase().parse().ok());
        parsed.or_else(|| expected("`true` or `false`", node, problems))
    }
}

impl Decode for usize {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        let parsed = node.text().and_then(|text| text.parse().ok());
        parsed.or_else(|| expected("a whole number", node, problems))
    }
}

/// A list. One item may stand without the brackets.
pub(crate) struct List<T>(pub Vec<T>);

impl<T: Decode> Decode for List<T> {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        let items = match &node.content {
            Content::List(items) => items,
            _ => std::slice::from_ref(node),
        };
        Some(Self(items.iter().filter_map(|item| T::decode(item, problems)).collect()))
    }
}

pub(crate) fn items<T>(list: &Option<List<T>>) -> &[T] {
    list.as_ref().map_or(&[], |list| &list.0)
}

/// A map whose keys the user chooses, in written order.
pub(crate) struct Map<T>(pub Vec<(Text, T)>);

impl<T: Decode> Decode for Map<T> {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        let Content::Map(entries) = &node.content else {
            return expected("a map", node, problems);
        };
        let entry = |(key, value): &(Node, Node)| Text::decode(key, problems).zip(T::decode(value, problems));
        Some(Self(entries.iter().filter_map(entry).collect()))
    }
}

pub(crate) fn entries<T>(map: &Option<Map<T>>) -> &[(Text, T)] {
    map.as_ref().map_or(&[], |map| &map.0)
}

impl<T: Decode> Decode for Option<T> {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        if node.is_null() { Some(None) } else { T::decode(node, problems).map(Some) }
    }
}

/// Something that has a short form, and a long form that is a map.
pub(crate) enum Form<S, L> {
    Short(S),
    Long(L),
}

impl<S: Decode, L: Decode> Decode for Form<S, L> {
    fn decode(node: &Node, problems: &mut Problems) -> Option<Self> {
        match node.content {
            Content::Map(_) => L::decode(node, problems).map(Self::Long),
            _ => S::decode(node, problems).map(Self::Short),
        }
    }
}

macro_rules! inline_schema {
    ($type:ident<$($parameter:ident),*>, $generator:ident => $schema:expr) => {
        impl<$($parameter: JsonSchema),*> JsonSchema for $type<$($parameter),*> {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                [stringify!($type).into(), $($parameter::schema_name()),*].join("_").into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                $schema
            }
        }
    };
}

// An editor reads `no` or `1.10` as a boolean or a number, where the loader keeps the text.
inline_schema!(Located<T>, generator => if T::schema_name() == String::schema_name() {
    json_schema!({ "type": ["string", "number", "boolean"] })
} else {
    generator.subschema_for::<T>()
});
inline_schema!(List<T>, generator => {
    let item = generator.subschema_for::<T>();
    json_schema!({ "anyOf": [{ "type": "array", "items": item }, item] })
});
inline_schema!(Map<T>, generator => {
    json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<T>() })
});
inline_schema!(Form<S, L>, generator => {
    json_schema!({ "anyOf": [generator.subschema_for::<S>(), generator.subschema_for::<L>()] })
});
