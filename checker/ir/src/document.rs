//! Files that define sets and are not code, such as migrations and API descriptions.

use std::sync::Arc;

use crate::{Span, Word, word};

#[derive(Clone)]
pub struct Document {
    /// From the root, with `/`.
    pub path: Arc<str>,
    pub text: Arc<str>,
}

/// A stretch of a document.
#[derive(Clone)]
pub struct Mark {
    pub document: Document,
    pub span: Span,
}

impl Document {
    pub fn mark(&self, span: impl Into<Span>) -> Mark {
        Mark { document: self.clone(), span: span.into() }
    }
}

impl Mark {
    /// The line and column of its start, both counted from 1, the column in characters.
    pub fn position(&self) -> (usize, usize) {
        let before = &self.document.text[..self.span.start as usize];
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        (line, before.rsplit('\n').next().unwrap_or_default().chars().count() + 1)
    }

    /// Its path and line, for a message.
    pub fn shown(&self) -> String {
        format!("{}:{}", self.document.path, self.position().0)
    }
}

/// One format of document.
pub trait OwnerSource: Sync {
    /// The name in reports.
    fn name(&self) -> &'static str;

    /// Whether a file may be in this format, going by its path.
    fn takes(&self, path: &str) -> bool;

    /// What the file at `path` is read together with.
    fn company<'p>(&self, _path: &'p str) -> Company<'p> {
        Company::None
    }

    /// False if a glance shows that a file adds nothing to [`Schema::sets`]. It is what most files cost.
    fn may_define(&self, text: &str) -> bool;

    /// `documents` come in order of path. An error names the file, the line and the cause.
    fn read(&self, documents: &[Document]) -> Result<Box<dyn Schema>, String>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Company<'p> {
    None,
    /// The others of its folder may add to its sets, as the files of a Go package do.
    Folder,
    /// It is one migration of the history in this folder. Only the state after the last one counts.
    History(&'p str),
}

/// What some documents define.
pub trait Schema: Send + Sync {
    /// The sets that nobody has to name for them to be found.
    fn sets(&self) -> Vec<Declared>;

    /// What stands after `::` in a symbol. An error says why it names no set.
    fn find(&self, selector: &str) -> Option<Declared> {
        self.sets().into_iter().find(|it| it.selector == selector)
    }

    /// The dotted path of each text, if the document is a tree of them.
    fn texts(&self) -> Vec<(String, Mark)> {
        Vec::new()
    }
}

impl Schema for Vec<Declared> {
    fn sets(&self) -> Vec<Declared> {
        self.clone()
    }
}

/// A set that a document defines.
#[derive(Clone)]
pub struct Declared {
    pub selector: String,
    /// What it is called, without the format's own path to it: `Order.status`.
    pub name: String,
    /// It is written in place, for one field or column.
    pub is_field: bool,
    pub place: Mark,
    /// Its values as they are written, and then any other spelling that code usually gives them. Or why they cannot
    /// be read.
    pub readings: Result<Vec<Vec<Member>>, String>,
    /// The columns of a database that hold it.
    pub columns: Vec<Column>,
    /// How to change it, if it is a database's.
    pub migration: Option<Arc<dyn Migration>>,
}

/// Says what to write, as in "add a migration with `ALTER TYPE …`".
pub trait Migration: Send + Sync {
    fn adding(&self, value: &str) -> String;

    /// The rows that hold the value change too.
    fn renaming(&self, old: &str, new: &str) -> String;
}

impl Declared {
    /// A type of its own, with one reading.
    pub fn named(name: &str, place: Mark, members: Result<Vec<Member>, String>) -> Self {
        let (selector, name, readings) = (name.to_owned(), name.to_owned(), members.map(|it| vec![it]));
        Self { selector, name, is_field: false, place, readings, columns: Vec::new(), migration: None }
    }
}

#[derive(Clone)]
pub struct Member {
    pub text: Word,
    pub place: Mark,
}

impl Member {
    pub fn new(text: &str, place: Mark) -> Self {
        Self { text: word(text), place }
    }
}

#[derive(Clone)]
pub struct Column {
    /// Without its schema.
    pub table: Word,
    pub name: Word,
    /// Among the table's columns, if all of those are known.
    pub position: Option<usize>,
    pub default: Option<Member>,
}
