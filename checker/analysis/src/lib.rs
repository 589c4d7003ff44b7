//! Finds what code can write into a registry's slots, and what it does with their values.
//!
//! A [`Session`] takes files and a registry, and gives an [`Analysis`]. Its parts come in this order, and each
//! uses only those before it:
//!
//! ```text
//! sources → program → solver → types → symbols, locales → slots → trace → owners → sites → analysis
//!     → queries, inventory → spellings, cursor
//! ```
//!
//! This crate must not know a grammar, a finding, git or the disk. The tracer stays inside it: other crates ask
//! through [`queries`].

mod analysis;
pub mod cursor;
pub mod inventory;
pub mod locales;
pub mod owners;
pub mod parallel;
pub mod program;
pub mod queries;
mod run;
mod session;
pub mod sites;
pub mod slots;
mod solver;
pub mod sources;
pub mod spellings;
mod symbols;
mod trace;
mod types;

pub use analysis::Analysis;
pub use run::{Run, Stopped};
pub use session::Session;
