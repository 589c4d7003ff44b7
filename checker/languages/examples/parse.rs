//! Parses every Python and TypeScript file under a folder, on all cores, and does nothing more. The
//! benchmark times the checker against it.

#![expect(clippy::disallowed_methods, reason = "it is a program of its own")]

use std::path::PathBuf;

use rayon::prelude::*;
use tree_sitter::{Language, Parser};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[expect(unsafe_code, reason = "the parser's allocator is global")]
fn main() {
    // SAFETY: this is the first thing that the only thread does.
    unsafe { vocable_languages::parse_with_mimalloc() };
    let root = std::env::args_os().nth(1).expect("usage: parse FOLDER");
    let paths: Vec<PathBuf> = ignore::Walk::new(root).flatten().map(ignore::DirEntry::into_path).collect();
    let parse = |path: &PathBuf| {
        let language: Language = match path.extension()?.to_str()? {
            "py" => tree_sitter_python::LANGUAGE.into(),
            "ts" | "mts" | "cts" => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
            "tsx" | "js" | "jsx" | "mjs" | "cjs" => tree_sitter_typescript::LANGUAGE_TSX.into(),
            _ => return None,
        };
        let mut parser = Parser::new();
        parser.set_language(&language).ok()?;
        parser.parse(std::fs::read(path).ok()?, None).map(drop)
    };
    println!("Parsed {} files.", paths.par_iter().filter_map(parse).count());
}
