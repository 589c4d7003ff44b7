//! The files to generate.

use crate::problem::Location;
use crate::registry::VocabularyId;

/// One file that `vocable generate` writes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Target {
    pub at: Location,
    pub language: Language,
    /// From the root, with `/`.
    pub path: String,
    /// Names of vocabularies, projections, tables and records. `None` is all of them.
    pub only: Option<Vec<String>>,
    /// Whether Rust types derive `schemars::JsonSchema`.
    pub schemars: bool,
    /// Whether there are also readers that keep unknown values and fields.
    pub tolerant: bool,
    /// Whether Python's vocabularies are Django's choices, each with a model field.
    pub django: bool,
    /// Whether Python's vocabularies each have a column type for SQLAlchemy.
    pub sqlalchemy: bool,
    /// Whether Python's records can be validated by pydantic.
    pub pydantic: bool,
    /// Whether TypeScript's vocabularies and records each have a zod schema.
    pub zod: bool,
    /// The database that SQL is for.
    pub dialect: Dialect,
    /// The columns that SQL holds to a vocabulary, in written order.
    pub columns: Vec<CheckedColumn>,
}

/// A column of a database that may hold only one vocabulary.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CheckedColumn {
    pub at: Location,
    pub schema: Option<String>,
    pub table: String,
    pub name: String,
    pub vocabulary: VocabularyId,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, schemars::JsonSchema)]
#[schemars(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Dialect {
    #[default]
    Postgres,
    Sqlite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, schemars::JsonSchema)]
#[schemars(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Language {
    Rust,
    Python,
    #[schemars(rename = "typescript")]
    TypeScript,
    JsonSchema,
    Markdown,
    Sql,
}
