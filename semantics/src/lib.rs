//! Loads a Vocable registry from YAML.
//!
//! A [`Registry`] that exists is valid: every name resolves, union arms are disjoint, and every
//! projection and table is total. This crate never reads source code.
//!
//! ```no_run
//! # fn main() -> Result<(), vocable_semantics::Invalid> {
//! let registry = vocable_semantics::Registry::load("semantics.yaml".as_ref())?;
//! for vocabulary in &registry.vocabularies {
//!     println!("{} has {} values", vocabulary.name, vocabulary.values.len());
//! }
//! # Ok(())
//! # }
//! ```
//!
//! What these pages show follows semantic versioning, but the wording of a [`Problem`] does not. Items
//! that are hidden from them serve Vocable's other crates, and may change in any release.

mod cover;
mod decode;
mod departure;
mod files;
mod limit;
mod lookup;
mod model;
mod outline;
mod pattern;
mod problem;
mod record;
mod registry;
mod resolve;
mod rule;
mod settings;
mod table;
mod target;
mod term;
mod written;
mod yaml;

pub use pattern::{Globs, Symbol, SymbolPattern};
pub use problem::{Invalid, Location, Problem};
pub use record::{Field, Record, Shape};
pub use registry::{
    Carrier, Composition, Floor, Interpreter, Projection, Registry, RetiredField, Scan, Slot, Value, Vocabulary,
    VocabularyId,
};
pub use rule::{Level, Rule};
pub use table::{Input, Outcome, Row, Table};
pub use target::{CheckedColumn, Dialect, Language, Target};
#[doc(hidden)]
pub use {
    files::Reader,
    model::Model,
    outline::{Outline, Written},
    problem::nearest,
    settings::{Change, Setting},
    term::{Callable, Parameter, Term},
};

/// The JSON Schema of a registry file, for editors.
pub fn schema() -> serde_json::Value {
    schemars::schema_for!(written::File).to_value()
}
