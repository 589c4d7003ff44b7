//! YAML text to a tree that keeps every scalar's text and place. Only this and `outline` see the parser.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle, Span};

use crate::limit;
use crate::problem::{Location, Problems};

#[derive(Clone)]
pub(crate) struct Node {
    pub at: Location,
    pub content: Content,
}

/// An alias shares the content of its anchor.
#[derive(Clone)]
pub(crate) enum Content {
    Scalar { text: Rc<str>, plain: bool },
    List(Rc<[Node]>),
    Map(Rc<[(Node, Node)]>),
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

/// What a node comes to with its aliases expanded, which is what stops an alias bomb.
#[derive(Clone, Copy)]
struct Size {
    items: usize,
    bytes: usize,
    levels: usize,
}

impl Size {
    const EMPTY_COLLECTION: Self = Self { items: 1, bytes: 0, levels: 1 };

    /// Counts it against the limits, inside so many collections.
    fn admit(self, depth: usize, at: &Location, problems: &mut Problems) -> Option<Self> {
        problems.within(limit::LEVELS, depth + self.levels, at)?;
        problems.spend(limit::ITEMS, self.items, at)?;
        problems.spend(limit::EXPANDED_BYTES, self.bytes, at).map(|()| self)
    }

    fn holding(self, child: Self) -> Self {
        let levels = self.levels.max(child.levels + 1);
        Self { items: self.items + child.items, bytes: self.bytes + child.bytes, levels }
    }
}

struct Open {
    at: Location,
    anchor: usize,
    children: Vec<Node>,
    size: Size,
}

/// Text that is pasted from a web page has these, and the parser may only stumble on a later line.
fn has_false_space(line: &str) -> bool {
    line.trim_start_matches([' ', '-']).starts_with('\u{a0}') || line.contains(":\u{a0}")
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
    let mut anchors: HashMap<usize, (Node, Size)> = HashMap::new();
    let mut root = None;
    for event in Parser::new_from_str(text) {
        let (event, at) = match event {
            Ok((event, span)) => (event, locate(span)),
            Err(error) => {
                let at = locate(Span::empty(*error.marker()));
                let message = format!("invalid YAML: {}", error.info());
                if message.contains("anchor") || message.contains("alias") {
                    problems.advise(&at, message, "put a glob that starts with `*` in quotes");
                } else if let Some(index) = text.lines().take(at.line).position(has_false_space) {
                    let help = format!("line {} has a no-break space (U+00A0) where YAML needs a plain one", index + 1);
                    problems.advise(&at, message, help);
                } else {
                    problems.add(&at, message);
                }
                return None;
            }
        };
        if let Some(tag) = event.tag().filter(|tag| !tag.is_yaml_core_schema()) {
            let message = format!("`{}` is a YAML tag, which a registry does not use", tag.original());
            problems.advise(&at, message, "put a value that starts with `!` in quotes");
        }
        let (node, size, anchor) = match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                problems.within(limit::TEXT, value.len(), &at)?;
                let size = Size { items: 1, bytes: value.len(), levels: 0 }.admit(open.len(), &at, problems)?;
                let plain = matches!(style, ScalarStyle::Plain { .. });
                (Node { at, content: Content::Scalar { text: value.into(), plain } }, size, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let Some((node, size)) = anchors.get(&anchor_id) else {
                    problems.add(&at, "this alias stands inside its own anchor");
                    return None;
                };
                (node.clone(), size.admit(open.len(), &at, problems)?, 0)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                let size = Size::EMPTY_COLLECTION.admit(open.len(), &at, problems)?;
                open.push(Open { at, anchor: anchor_id, children: Vec::new(), size });
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Open { at, anchor, children, size } = open.pop()?;
                let content = match event {
                    Event::SequenceEnd { .. } => Content::List(children.into()),
                    _ => Content::Map(entries(children, problems).into()),
                };
                (Node { at, content }, size, anchor)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, (node.clone(), size));
        }
        match open.last_mut() {
            Some(parent) => {
                parent.size = parent.size.holding(size);
                parent.children.push(node);
            }
            None if root.is_none() => root = Some(node),
            None if node.is_blank() => {}
            None => problems.add(&node.at, "a registry file holds one YAML document"),
        }
    }
    Some(root.unwrap_or(Node { at: start, content: Content::Map(Rc::default()) }))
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
                Content::List(maps) => maps.to_vec(),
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
        let is_new =
            |(key, _): &&(Node, Node)| seen.insert(key.text().unwrap_or_default().to_owned(), key.at.clone()).is_none();
        entries.extend(inherited.iter().filter(is_new).cloned());
    }
    entries
}
