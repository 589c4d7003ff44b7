//! The front ends. Each is one folder, which lowers one language to the IR, resolves its imports and knows its
//! library. The files beside those folders hold what several of them share.
//!
//! This crate must not know slots, the tracer or the disk, and lets no syntax tree out.

mod allocator;
mod formats;
mod imported;
mod lower;
mod mention;
mod models;
mod path;
mod piece;
mod python;
mod rust;
mod syntax;
mod typescript;

use vocable_ir::{Language, Readers};

pub use allocator::parse_with_mimalloc;
pub use formats::updating;

pub const LANGUAGES: &[&dyn Language] = &[&python::Python, &typescript::TypeScript, &rust::Rust];

pub const READERS: &Readers = &Readers {
    languages: LANGUAGES,
    sources: formats::SOURCES,
    queries: &formats::Queries,
    unread: &["cs", "dart", "ex", "go", "ipynb", "java", "kt", "php", "pyx", "rb", "scala", "swift"],
};
