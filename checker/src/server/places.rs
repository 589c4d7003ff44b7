//! Turns the checker's places and edits into the protocol's, whose columns count UTF-16 code units.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use vocable_ir::Files;

use super::client::Client;
use crate::edit::Edit;
use crate::files::as_typed;
use crate::finding::Spot;
use crate::live::line_at;

/// Both count from 0.
#[derive(Clone, Copy, Deserialize, Serialize, PartialEq, PartialOrd)]
pub(super) struct Position {
    pub line: usize,
    pub character: usize,
}

fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n').take(line).map(str::len).sum()
}

impl Position {
    fn of(text: &str, offset: usize) -> Self {
        let start = line_at(text, offset).start;
        Self { line: text[..start].matches('\n').count(), character: units(&text[start..offset]) }
    }

    /// One past the end of its line or of the text stands for that end.
    pub fn offset(self, text: &str) -> usize {
        let (line, mut left) = (line_at(text, line_start(text, self.line)), Some(self.character));
        let is_there = |(_, letter): &(usize, char)| {
            left = left.and_then(|it| it.checked_sub(letter.len_utf16()));
            left.is_none()
        };
        let found =
            text[line.clone()].char_indices().find(is_there).filter(|_| line.start == line_start(text, self.line));
        found.map_or(line.end, |it| line.start + it.0)
    }
}

pub(super) fn range(text: &str, bytes: Range<usize>) -> Value {
    json!({ "start": Position::of(text, bytes.start), "end": Position::of(text, bytes.end) })
}

/// One state of a project, as one editor sees it.
pub(super) struct Places {
    pub files: Arc<dyn Files>,
    pub client: Client,
}

impl Places {
    /// Where the file that a report names really is.
    pub fn file(&self, path: &str) -> PathBuf {
        // A registry outside the root goes by its path as it was typed.
        let typed = as_typed(path.as_ref());
        let path = if !self.files.exists(path) && self.files.exists(&typed) { typed } else { path.into() };
        self.files.resolve(&path).unwrap_or_else(|_| self.files.root().join(path))
    }

    pub fn text(&self, path: &str) -> Arc<str> {
        self.files.text(&self.file(path)).unwrap_or_default()
    }

    /// A spot that marks no text stands for the rest of its line.
    pub fn range(&self, spot: &Spot) -> Value {
        let text = self.text(&spot.path);
        let line =
            spot.excerpt.as_ref().map_or_else(|| text.lines().nth(spot.line - 1).unwrap_or_default(), |it| &it.0);
        let at = |column: usize| Position {
            line: spot.line - 1,
            character: line.chars().take(column - 1).map(char::len_utf16).sum(),
        };
        json!({ "start": at(spot.column), "end": at(spot.end_column().unwrap_or(usize::MAX)) })
    }

    pub fn location(&self, spot: &Spot) -> Value {
        json!({ "uri": self.client.uri(&self.file(&spot.path)), "range": self.range(spot) })
    }

    /// Each place once, in the order given.
    pub fn locations<'s>(&self, spots: impl IntoIterator<Item = &'s Spot>) -> Value {
        let mut seen = rustc_hash::FxHashSet::default();
        spots.into_iter().filter(|it| seen.insert((&it.path, it.line, it.column))).map(|it| self.location(it)).collect()
    }

    /// Or else the path of a file that the editor would have to create, and cannot.
    pub fn workspace_edit(&self, edits: &[Edit]) -> Result<Value, String> {
        let mut by_path = indexmap::IndexMap::<&str, Vec<&Edit>>::new();
        edits.iter().for_each(|it| by_path.entry(&it.path).or_default().push(it));
        let (mut steps, mut changes) = (Vec::new(), Map::new());
        for (path, edits) in by_path {
            let (file, text) = (self.file(path), self.text(path));
            let uri = self.client.uri(&file);
            if !self.files.exists(&file) {
                self.client.creates_files().then_some(()).ok_or(path)?;
                steps.push(json!({ "kind": "create", "uri": uri }));
            }
            let has_pairs = self.files.bytes(&file).is_ok_and(|it| it.windows(2).any(|it| it == b"\r\n"));
            let edit = |it: &&Edit| {
                let new = if has_pairs { it.text.replace('\n', "\r\n") } else { it.text.clone() };
                json!({ "range": range(&text, it.range.clone()), "newText": new })
            };
            let (edits, version) =
                (Value::from_iter(edits.iter().map(edit)), self.client.open.get(&file).map(|it| it.version));
            steps.push(json!({ "textDocument": { "uri": uri, "version": version }, "edits": edits }));
            changes.insert(uri, edits);
        }
        Ok(if self.client.takes_versions() {
            json!({ "documentChanges": steps })
        } else {
            json!({ "changes": changes })
        })
    }
}
