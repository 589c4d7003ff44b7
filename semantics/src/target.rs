//! The files to generate.

use crate::problem::Location;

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
}
