//! Where each part of a registry's text stands, for a tool that edits it in place.

use std::ops::Range;

use serde_saphyr::granit_parser::{Event, Parser, StructureStyle};

/// One node as it is written. An alias is not expanded, and a `<<` is a key like any other.
pub struct Outline {
    /// Its bytes, with any quotes or brackets. It is empty where nothing is written, as after `paid:`.
    pub range: Range<usize>,
    pub form: Written,
    /// It is a list or a map between brackets.
    pub is_flow: bool,
}

pub enum Written {
    Scalar(String),
    Alias,
    List(Vec<Outline>),
    Map(Vec<(Outline, Outline)>),
}

impl Outline {
    /// `None` if `text` is no YAML, or is empty.
    pub fn of(text: &str) -> Option<Self> {
        let mut open: Vec<(usize, bool, Vec<Outline>)> = Vec::new();
        for event in Parser::new_from_str(text) {
            let (event, span) = event.ok()?;
            let range = span.byte_range()?;
            let node = match event {
                Event::Scalar { value, .. } => {
                    // A block scalar's span runs on to the next line.
                    let range = range.start..range.start + text[range].trim_end().len();
                    Self { range, form: Written::Scalar(value.into()), is_flow: false }
                }
                Event::Alias { .. } => Self { range, form: Written::Alias, is_flow: false },
                Event::SequenceStart { style, .. } | Event::MappingStart { style, .. } => {
                    open.push((range.start, matches!(style, StructureStyle::Flow), Vec::new()));
                    continue;
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    let (start, is_flow, children) = open.pop()?;
                    let is_list = matches!(event, Event::SequenceEnd { .. });
                    let form = if is_list { Written::List(children) } else { paired(children, text) };
                    let last = match &form {
                        Written::List(items) => items.last(),
                        Written::Map(entries) => entries.last().map(|it| &it.1),
                        _ => None,
                    };
                    // In `[a: b]`, the map has no braces of its own.
                    let is_closed = is_flow && text[start..].starts_with(['[', '{']);
                    let end = if is_closed { range.start + 1 } else { last.map_or(start, |it| it.range.end) };
                    Self { range: start..end, form, is_flow }
                }
                _ => continue,
            };
            match open.last_mut() {
                Some((.., siblings)) => siblings.push(node),
                None => return Some(node),
            }
        }
        None
    }

    pub fn text(&self) -> Option<&str> {
        if let Written::Scalar(text) = &self.form { Some(text) } else { None }
    }

    pub fn entries(&self) -> &[(Outline, Outline)] {
        if let Written::Map(entries) = &self.form { entries } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<&Outline> {
        self.entries().iter().find(|it| it.0.text() == Some(key)).map(|it| &it.1)
    }

    /// A list's items. Anything else that is written stands for a list of itself, as it does in a registry.
    pub fn items(&self) -> &[Outline] {
        match &self.form {
            Written::List(items) => items,
            _ if self.range.is_empty() => &[],
            _ => std::slice::from_ref(self),
        }
    }
}

fn paired(children: Vec<Outline>, text: &str) -> Written {
    let mut children = children.into_iter();
    let entry = || {
        let (key, mut value) = children.next().zip(children.next())?;
        // The parser puts a value that is left out at its colon, or at whatever comes next.
        if value.range.is_empty() || matches!(value.text(), Some("" | "~")) && &text[value.range.clone()] == ":" {
            let rest = &text[key.range.end..];
            let colon = rest.trim_start_matches(' ').strip_prefix(':').map_or(0, |it| rest.len() - it.len());
            value.range = key.range.end + colon..key.range.end + colon;
        }
        Some((key, value))
    };
    Written::Map(std::iter::from_fn(entry).collect())
}
