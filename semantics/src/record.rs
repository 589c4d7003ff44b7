//! JSON messages that cross a language boundary.

use crate::problem::Location;
use crate::registry::VocabularyId;

/// A JSON object with fixed keys.
#[derive(Debug)]
#[non_exhaustive]
pub struct Record {
    pub name: String,
    pub at: Location,
    pub doc: Option<String>,
    pub fields: Vec<Field>,
}

/// One key of a record.
#[derive(Debug)]
#[non_exhaustive]
pub struct Field {
    pub name: String,
    pub at: Location,
    pub doc: Option<String>,
    pub shape: Shape,
    /// The key may be left out, which is not the same as being `null`.
    pub optional: bool,
    /// Its identifier in Rust, where the registry chooses one.
    pub identifier: Option<String>,
}

/// The type of a field. It is closed, since a tool could do nothing with a form that it did not know.
#[derive(Debug)]
pub enum Shape {
    String,
    /// A whole number that a double holds exactly.
    Int,
    Float,
    Bool,
    Json,
    Vocabulary(VocabularyId),
    /// A position in the registry's records.
    Record(usize),
    List(Box<Shape>),
    Map(Box<Shape>),
    Nullable(Box<Shape>),
}

impl Shape {
    /// This shape, then each one inside it.
    pub fn layers(&self) -> impl Iterator<Item = &Shape> {
        std::iter::successors(Some(self), |shape| match shape {
            Shape::List(inner) | Shape::Map(inner) | Shape::Nullable(inner) => Some(inner),
            _ => None,
        })
    }
}
