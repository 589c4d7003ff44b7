//! JSON and YAML: OpenAPI descriptions, JSON Schemas, translations, and plain lists.

mod json;
mod schema;
mod yaml;

use std::sync::Arc;

use vocable_ir::{Document, OwnerSource, Schema, Span};

/// A document that nests deeper is refused.
const MAX_LEVELS: usize = 128;

/// An alias shares the content of its anchor.
#[derive(Clone)]
struct Data {
    span: Span,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Text(Arc<str>),
    /// A number, a boolean or null.
    Other,
    List(Arc<[Data]>),
    Map(Arc<[(Data, Data)]>),
}

impl Data {
    fn text(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    fn items(&self) -> &[Data] {
        if let Content::List(items) = &self.content { items } else { &[] }
    }

    /// Each key's text, its place and its value.
    fn entries(&self) -> impl DoubleEndedIterator<Item = (&str, Span, &Data)> {
        let entries = if let Content::Map(entries) = &self.content { &entries[..] } else { &[] };
        entries.iter().filter_map(|(key, value)| Some((key.text()?, key.span, value)))
    }

    /// Of two entries with one key, the later counts.
    fn get(&self, key: &str) -> Option<&Data> {
        self.entries().rfind(|it| it.0 == key).map(|it| it.2)
    }
}

/// Where a document is invalid, and why.
type Invalid = (usize, String);

fn read(documents: &[Document], parse: fn(&str) -> Result<Vec<Data>, Invalid>) -> Result<Box<dyn Schema>, String> {
    let document = documents.first().ok_or("there is no file")?.clone();
    match parse(&document.text) {
        Ok(roots) => Ok(Box::new(schema::Tree { document, roots })),
        Err((at, cause)) => {
            let at = document.text.floor_char_boundary(at);
            Err(format!("{cause}, at {}", document.mark(at..at).shown()))
        }
    }
}

/// Whether a text has an `enum`, and one of the words that only a schema has beside it.
fn may_be_schema(text: &str, key: &str) -> bool {
    text.contains(key) && ["openapi", "swagger", "asyncapi", "$schema", "properties"].iter().any(|it| text.contains(it))
}

pub struct Json;

impl OwnerSource for Json {
    fn name(&self) -> &'static str {
        "json"
    }

    fn takes(&self, path: &str) -> bool {
        [".json", ".jsonc", ".json5"].iter().any(|it| path.ends_with(it))
    }

    fn may_define(&self, text: &str) -> bool {
        may_be_schema(text, "\"enum\"")
    }

    fn read(&self, documents: &[Document]) -> Result<Box<dyn Schema>, String> {
        read(documents, json::parse)
    }
}

pub struct Yaml;

impl OwnerSource for Yaml {
    fn name(&self) -> &'static str {
        "yaml"
    }

    fn takes(&self, path: &str) -> bool {
        path.ends_with(".yaml") || path.ends_with(".yml")
    }

    fn may_define(&self, text: &str) -> bool {
        // A chart's template is no YAML until it is filled in.
        may_be_schema(text, "enum:") && !text.contains("{{-")
    }

    fn read(&self, documents: &[Document]) -> Result<Box<dyn Schema>, String> {
        read(documents, yaml::parse)
    }
}
