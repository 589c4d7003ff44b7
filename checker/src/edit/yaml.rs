//! Edits the text of a registry, and leaves its comments, quotes and layout as they are.
//!
//! Each function gives `None` where the text has a form that it cannot edit, as when an alias stands for the node.

use std::ops::Range;

use vocable_semantics::{Outline, Registry, Written};

use super::Revision;
use crate::failure::Failure;
use crate::finding::Quoter;

/// The text that takes the place of some bytes.
pub type Splice = (Range<usize>, String);

/// `text`, in quotes if YAML could take it for anything else.
pub fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|it: char| it.is_alphabetic() || it == '_')
        && !text.ends_with(':')
        && text.chars().all(|it| it.is_alphanumeric() || "_-./:".contains(it))
        && !["null", "true", "false", "yes", "no", "on", "off"].contains(&text.to_lowercase().as_str());
    if is_plain { text.to_owned() } else { quoted(text) }
}

fn quoted(text: &str) -> String {
    let escaped = |it: char| match it {
        '"' | '\\' => format!("\\{it}"),
        _ if it.escape_debug().len() > 2 || it.is_control() => format!("\\U{:08x}", u32::from(it)),
        _ => it.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// Gives each of a registry's files to `change`.
pub fn rewrite(
    revision: &mut Revision,
    registry: &Registry,
    change: impl Fn(Yaml) -> Option<Yaml>,
) -> Result<(), Failure> {
    for file in &registry.files {
        let (files, path) = (revision.files(), Quoter::of(revision.files()).path(file));
        let Some(before) = files.text(path.as_ref()).ok().and_then(|it| Yaml::of(&it)) else { continue };
        revision.set(&path, &change(before).ok_or_else(|| Failure::NoEdit { path: path.clone() })?.text)?;
    }
    Ok(())
}

/// One file of a registry.
pub struct Yaml {
    pub text: String,
    pub root: Outline,
}

impl Yaml {
    pub fn of(text: &str) -> Option<Self> {
        Some(Self { text: text.to_owned(), root: Outline::of(text)? })
    }

    pub fn at(&self, keys: &[&str]) -> Option<&Outline> {
        keys.iter().try_fold(&self.root, |node, key| node.get(key))
    }

    /// From the last of `keys` to the end of the line on which its entry ends.
    pub fn lines_of(&self, keys: &[&str]) -> Option<Range<usize>> {
        let (last, outer) = keys.split_last()?;
        let (key, value) = self.at(outer)?.entries().iter().find(|it| it.0.text() == Some(last))?;
        Some(key.range.start..self.line_end(value.range.end))
    }

    /// The file after splices that do not overlap.
    pub fn spliced(&self, mut splices: Vec<Splice>) -> Option<Self> {
        splices.sort_by_key(|it| it.0.start);
        splices.dedup();
        let mut text = self.text.clone();
        splices.into_iter().rev().for_each(|(range, new)| text.replace_range(range, &new));
        Self::of(&text)
    }

    /// Gives a scalar another text, in the same quotes.
    pub fn replacing(&self, node: &Outline, text: &str) -> Splice {
        let written = match self.text[node.range.clone()].chars().next() {
            Some('"') => quoted(text),
            Some('\'') => format!("'{}'", text.replace('\'', "''")),
            _ => scalar(text),
        };
        (node.range.clone(), written)
    }

    /// Adds an item to the list under `key` in the map at `keys`. If there is no such list, it goes after `neighbour`.
    pub fn with_item(&self, keys: &[&str], key: &str, item: &str, neighbour: &str) -> Option<Self> {
        let (item, holder) = (scalar(item), self.at(keys)?);
        let splice = match holder.get(key) {
            None => self.adding(holder, neighbour, &format!("{key}: [{item}]"))?,
            Some(list) if list.range.is_empty() => (list.range.clone(), format!(" [{item}]")),
            Some(list) => match &list.form {
                Written::Scalar(only) => (list.range.clone(), format!("[{}, {item}]", scalar(only))),
                Written::List(_) => self.adding(list, "", &item)?,
                Written::Map(_) => self.adding(list, "", &format!("{item}:{}", if list.is_flow { " " } else { "" }))?,
                Written::Alias => return None,
            },
        };
        self.spliced(vec![splice])
    }

    /// Adds an item to a list, or an entry to a map: after the entry for `neighbour`, or else last.
    pub fn adding(&self, holder: &Outline, neighbour: &str, part: &str) -> Option<Splice> {
        let parts = self.parts(holder)?;
        let chosen = holder.entries().iter().position(|it| it.0.text() == Some(neighbour));
        let Some(before) = chosen.map_or(parts.last(), |it| parts.get(it)) else {
            let padding = if matches!(holder.form, Written::Map(_)) { " " } else { "" };
            return Some((holder.range.start + 1..holder.range.start + 1, format!("{padding}{part}{padding}")));
        };
        let indent = self.indent(before.start);
        if !holder.is_flow {
            let (end, dash) = (self.line_end(before.end), if holder.entries().is_empty() { "- " } else { "" });
            return Some((end..end, format!("\n{indent}{dash}{part}")));
        }
        // Where each part has a line of its own, so does this one.
        let is_stacked = parts.iter().all(|it| self.starts_line(it.start));
        let gap = if is_stacked { format!("\n{indent}") } else { " ".to_owned() };
        let space = if self.text[..before.end].ends_with(':') { " " } else { "" };
        Some((before.end..before.end, format!("{space},{gap}{}", part.trim_end())))
    }

    /// Takes out one part of the list or map at `keys`, and with the last of them the key that holds it.
    pub fn without(&self, keys: &[&str], position: usize) -> Option<Self> {
        let holder = self.at(keys)?;
        let parts = self.parts(holder).unwrap_or_else(|| vec![holder.range.clone()]);
        if let ([_], Some((last, outer))) = (&parts[..], keys.split_last()) {
            return self.without_key(outer, last);
        }
        let own = parts.get(position)?;
        let after = self.text[own.end..].trim_start_matches(' ');
        let comma = after.strip_prefix(',').map(|it| self.text.len() - it.len());
        let rest = self.text[comma.unwrap_or(own.end)..self.line_end(own.end)].trim();
        let range = match (parts.get(position + 1), position.checked_sub(1)) {
            _ if self.starts_line(own.start) && (rest.is_empty() || rest.starts_with('#')) => {
                let (start, end) = (self.line_start(own.start), self.line_end(own.end));
                if end < self.text.len() { start..end + 1 } else { start.saturating_sub(1)..end }
            }
            (Some(next), _) if !self.text[own.end..next.start].contains('#') => own.start..next.start,
            (_, Some(before)) if !self.text[parts[before].end..own.start].contains('#') => parts[before].end..own.end,
            _ => own.start..comma.unwrap_or(own.end),
        };
        self.spliced(vec![(range, String::new())])
    }

    pub fn without_key(&self, keys: &[&str], key: &str) -> Option<Self> {
        let entries = self.at(keys)?.entries();
        let position = entries.iter().position(|it| it.0.text() == Some(key))?;
        match keys {
            // A value with no details is still a value.
            ["vocabularies", _, "values", value] if entries.len() == 1 => {
                let (name, details) = self.at(&keys[..3])?.entries().iter().find(|it| it.0.text() == Some(value))?;
                let space = if self.text[details.range.end..].starts_with([',', '}']) { " " } else { "" };
                self.spliced(vec![(name.range.end..details.range.end, format!(":{space}"))])
            }
            _ => self.without(keys, position),
        }
    }

    pub fn without_item(&self, keys: &[&str], item: &str) -> Option<Self> {
        self.without(keys, self.at(keys)?.items().iter().position(|it| it.text() == Some(item))?)
    }

    /// Gives a value an alias. A plain list of values becomes a map for that.
    pub fn with_alias(&self, vocabulary: &str, value: &str, alias: &str) -> Option<Self> {
        let values = self.at(&["vocabularies", vocabulary, "values"])?;
        let Written::Map(_) = values.form else { return self.as_map(values)?.with_alias(vocabulary, value, alias) };
        let (key, details) = values.entries().iter().find(|it| it.0.text() == Some(value))?;
        let (aliases, written) = (format!("aliases: [{}]", scalar(alias)), &self.text[details.range.clone()]);
        let new = match details.form {
            Written::Map(_) => {
                return self.with_item(&["vocabularies", vocabulary, "values", value], "aliases", alias, "");
            }
            Written::Scalar(_) if ["", "~", "null"].contains(&written) => format!(": {{ {aliases} }}"),
            Written::Scalar(_) if values.is_flow => format!(": {{ doc: {written}, {aliases} }}"),
            Written::Scalar(_) => {
                let (indent, end) = (self.indent(key.range.start), self.line_end(details.range.end));
                let doc = self.text[key.range.end..end].trim_start().strip_prefix(':')?.replace('\n', "\n  ");
                let new = format!(":\n{indent}  doc:{doc}\n{indent}  {aliases}");
                return self.spliced(vec![(key.range.end..end, new)]);
            }
            _ => return None,
        };
        // `paid: ,` needs its space, and `paid: { … },` does not.
        let has_space = self.text[details.range.end..].starts_with(" ,");
        self.spliced(vec![(key.range.end..details.range.end + usize::from(has_space), new)])
    }

    fn as_map(&self, list: &Outline) -> Option<Self> {
        let Range { start, end } = list.range;
        let colon = |item: &Outline| (item.range.end..item.range.end, if list.is_flow { ": " } else { ":" }.to_owned());
        let mut splices = Vec::from_iter(list.items().iter().map(colon));
        match (&list.form, list.is_flow) {
            (Written::Scalar(only), _) => splices = vec![(start..end, format!("{{ {}: }}", scalar(only)))],
            (Written::List(_), true) => {
                let open = if self.text[start + 1..].starts_with(char::is_whitespace) { "{" } else { "{ " };
                splices.extend([(start..start + 1, open.to_owned()), (end - 1..end, "}".to_owned())]);
            }
            (Written::List(items), false) => {
                // A list may stand as far in as its key, and a map may not.
                let key =
                    self.text[..self.line_start(self.parts(list)?[0].start)].lines().rfind(|it| it.contains(':'))?;
                for (part, item) in self.parts(list)?.into_iter().zip(items) {
                    let is_level = self.indent(part.start).len() <= key.len() - key.trim_start().len();
                    splices.push((part.start..item.range.start, if is_level { "  " } else { "" }.to_owned()));
                }
            }
            _ => return None,
        }
        self.spliced(splices)
    }

    /// The bytes of each entry of a map, or of each item of a list with its dash.
    fn parts(&self, holder: &Outline) -> Option<Vec<Range<usize>>> {
        match &holder.form {
            Written::Map(entries) => Some(entries.iter().map(|(key, it)| key.range.start..it.range.end).collect()),
            Written::List(items) if holder.is_flow => Some(items.iter().map(|it| it.range.clone()).collect()),
            Written::List(items) => {
                items.iter().map(|it| Some(self.text[..it.range.start].rfind('-')?..it.range.end)).collect()
            }
            _ => None,
        }
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |it| it + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |it| at + it)
    }

    fn starts_line(&self, at: usize) -> bool {
        self.text[self.line_start(at)..at].trim().is_empty()
    }

    /// As many spaces as stand for what is before `at` on its line.
    pub fn indent(&self, at: usize) -> String {
        " ".repeat(self.text[self.line_start(at)..at].chars().count())
    }
}
