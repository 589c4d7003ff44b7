//! The front ends. Each lowers one language to the IR, resolves its imports and knows its library.
//! Nothing outside this folder sees a syntax tree or asks which language a file is in.

mod imported;
mod lower;
mod piece;
mod python;
mod rust;
mod syntax;
mod typescript;

pub use piece::Piece;

use crate::ir::{Module, Word};
use crate::sources::{FileId, Mention, Source, Sources};

pub const LANGUAGES: [&dyn Language; 3] = [&python::Python, &typescript::TypeScript, &rust::Rust];

pub trait Language: Sync {
    /// The name in `floors` and in reports.
    fn name(&self) -> &'static str;

    fn extensions(&self) -> &'static [&'static str];

    /// Whether the language's test runners would take this path for a test.
    fn is_test(&self, path: &str) -> bool;

    /// The definitions that can be lowered apart from the rest of the file.
    fn pieces(&self, path: &str, text: &str) -> Vec<Piece>;

    /// Lowers a file without its pieces, or else a piece of the file that is lowered as `outer`.
    fn lower(&self, source: &Source, outer: Option<&Module>) -> Module;

    fn resolver<'s>(&self, sources: &'s Sources) -> Box<dyn Resolver + 's>;

    /// What the library's object with this dotted name is.
    fn library(&self, name: &str) -> Library;

    /// Whether a container's method of this name changes it.
    fn is_mutator(&self, method: &str) -> bool;

    /// How an attribute's name must stand in a file that reads or assigns it, each way with the
    /// other words that it takes.
    fn ways_to_reach(&self, intent: Intent) -> &'static [(Mention, &'static [&'static str])];

    /// Whether one module can assign another's variables.
    fn has_open_modules(&self) -> bool;

    /// Whether a type can be named as that of another type's field.
    fn has_field_types(&self) -> bool;

    /// Whether a compiler has the last word: a value is of its declared type, an item is fixed wherever
    /// it stands, and an enum's members are only tags.
    fn is_compiled(&self) -> bool {
        false
    }

    /// Whether a method's first parameter of this name takes nothing but the receiver. If not, the method
    /// may be called as a plain function.
    fn names_receiver(&self, _parameter: &str) -> bool {
        true
    }

    /// Whether each class has its own attribute of this name.
    fn is_private(&self, name: &str) -> bool;

    /// Whether `*` passes this name by, where the module lists no public names.
    fn star_skips(&self, name: &str) -> bool;

    /// False only if this text takes in no other module with `*`.
    fn may_have_star(&self, text: &str) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Intent {
    Read,
    Assign,
    /// To give it another value in a copy, which is all that can be done to a tuple.
    Replace,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Library {
    /// Holds data from outside the program.
    Input,
    /// A base class that adds no attribute worth tracing.
    PlainBase,
    /// A base class whose instances are never strings.
    ModelBase,
    /// Likewise, and its constructor refuses a value that a field's type does not allow.
    ValidatingBase,
    Other,
}

/// What an import names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    File(FileId),
    /// A package that has no file of its own.
    Folder(Word),
}

pub trait Resolver: Sync {
    /// The scanned modules that `specifier` can mean in the file `from`.
    fn resolve(&self, from: FileId, specifier: &str) -> Vec<Target>;

    /// The module that is reached as an attribute of `package`.
    fn submodule(&self, package: Target, name: &str) -> Option<Target>;

    /// Text, one piece of which stands in every specifier for `file`.
    fn spellings(&self, file: FileId) -> Vec<String>;

    /// The folder that `file` stands for, from inside which a specifier of dots alone reaches it.
    fn folder(&self, file: FileId) -> Option<&str>;
}

pub fn of_path(path: &str) -> Option<&'static dyn Language> {
    let (_, extension) = path.rsplit_once('.')?;
    LANGUAGES.into_iter().find(|language| language.extensions().contains(&extension))
}

/// The folder and the name of a path from the root.
fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// `folder` and each folder above it, down to the root's empty path.
fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| split_path(folder).0))
}

/// Joins and normalises. A path that leaves the root keeps its leading `..`.
fn join(folder: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
