//! YAML text to a tree that keeps every scalar's text and place. No other module sees the parser.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, Span};

use crate::problem::{Location, Problems};

const MAX_DEPTH: usize = 64;
/// Counted with aliases expanded, which is what stops an alias bomb.
const MAX_NODES: usize = 1_000_000;

#[derive(Clone)]
pub(crate) struct Node {
    pub at: Location,
    pub content: Content,
}

#[derive(Clone)]
pub(crate) enum Content {
    Scalar { text: Arc<str>, plain: bool },
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub fn text(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    fn plain_text(&self) -> Option<&str> {
        self.text().filter(|_| matches!(self.content, Content::Scalar { plain: true, .. }))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.plain_text(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    /// Whether nothing at all is written here, as after `paid:`.
    pub fn is_blank(&self) -> bool {
        matches!(self.plain_text(), Some("" | "~"))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let Content::Map(entries) = &self.content else { return None };
        entries.iter().find(|(name, _)| name.text() == Some(key)).map(|(_, value)| value)
    }
}

/// A finished node with its size and height, so that an alias is measured before it is copied.
#[derive(Clone)]
struct Measured {
    node: Node,
    size: usize,
    height: usize,
}

struct Open {
    at: Location,
    anchor: usize,
    children: Vec<Node>,
    nodes_before: usize,
    height: usize,
}

/// Returns `None` after reporting why there is no tree.
pub(crate) fn parse(file: &Path, text: &str, problems: &mut Problems) -> Option<Node> {
    let start = Location::start_of(file);
    let locate = |span: Span| Location {
        line: span.start.line(),
        column: span.start.col() + 1,
        width: if span.end.line() == span.start.line() { span.len() } else { 1 },
        ..start.clone()
    };
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: HashMap<usize, Measured> = HashMap::new();
    let mut root = None;
    let mut nodes = 0;
    for event in Parser::new_from_str(text) {
        let (event, at) = match event {
            Ok((event, span)) => (event, locate(span)),
            Err(error) => {
                let at = locate(Span::empty(*error.marker()));
                let message = format!("invalid YAML: {}", error.info());
                match message.contains("anchor") || message.contains("alias") {
                    true => problems.advise(&at, message, "put a glob that starts with `*` in quotes"),
                    false => problems.add(&at, message),
                }
                return None;
            }
        };
        if let Some(tag) = event.tag().filter(|tag| !tag.is_yaml_core_schema()) {
            let message = format!("`{}` is a YAML tag, which a registry does not use", tag.original());
            problems.advise(&at, message, "put a value that starts with `!` in quotes");
        }
        let (size, height) = match &event {
            Event::Alias { anchor_id, .. } => anchors.get(anchor_id).map_or((0, 0), |copy| (copy.size, copy.height)),
            _ => (usize::from(event.is_node()), 0),
        };
        nodes += size;
        if nodes > MAX_NODES || open.len() + height > MAX_DEPTH {
            let limits = format!("{MAX_NODES} items and {MAX_DEPTH} levels, with aliases expanded");
            problems.add(&at, format!("this file is past the limit of {limits}"));
            return None;
        }
        let (done, anchor) = match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let plain = matches!(style, ScalarStyle::Plain { .. });
                let content = Content::Scalar { text: value.into(), plain };
                (Measured { node: Node { at, content }, size: 1, height: 0 }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let Some(copy) = anchors.get(&anchor_id) else {
                    problems.add(&at, "this alias stands inside its own anchor");
                    return None;
                };
                (copy.clone(), 0)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                let (children, nodes_before) = (Vec::new(), nodes - 1);
                open.push(Open { at, anchor: anchor_id, children, nodes_before, height: 1 });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Open { at, anchor, children, nodes_before, height } = open.pop()?;
                let content = match event {
                    Event::SequenceEnd { .. } => Content::List(children),
                    _ => Content::Map(entries(children, problems)),
                };
                (Measured { node: Node { at, content }, size: nodes - nodes_before, height }, anchor)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, done.clone());
        }
        match open.last_mut() {
            Some(parent) => {
                parent.height = parent.height.max(done.height + 1);
                parent.children.push(done.node);
            }
            None if root.is_none() => root = Some(done.node),
            None if done.node.is_blank() => {}
            None => problems.add(&done.node.at, "a registry file holds one YAML document"),
        }
    }
    Some(root.unwrap_or(Node { at: start, content: Content::Map(Vec::new()) }))
}

/// Pairs keys with values, refuses a repeated key and applies `<<` merges.
fn entries(children: Vec<Node>, problems: &mut Problems) -> Vec<(Node, Node)> {
    let mut seen: HashMap<String, Location> = HashMap::new();
    let (mut entries, mut merged) = (Vec::new(), Vec::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        let Some(name) = key.text() else {
            problems.add(&key.at, "a key must be text");
            continue;
        };
        if key.plain_text() == Some("<<") && !value.is_null() {
            merged.extend(match value.content {
                Content::List(maps) => maps,
                _ => vec![value],
            });
        } else if let Some(first) = seen.get(name) {
            problems.duplicate(&key.at, &format!("the key `{name}`"), first);
        } else {
            seen.insert(name.to_owned(), key.at.clone());
            entries.push((key, value));
        }
    }
    for map in merged {
        let Content::Map(inherited) = map.content else {
            problems.add(&map.at, "`<<` merges a map, or a list of maps");
            continue;
        };
        entries.extend(
            inherited
                .into_iter()
                .filter(|(key, _)| seen.insert(key.text().unwrap_or_default().to_owned(), key.at.clone()).is_none()),
        );
    }
    entries
}
