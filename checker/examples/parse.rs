//! Parses every Python and TypeScript file under a folder, on all cores, and does nothing more. The
//! benchmark times the checker against it.

use std::path::PathBuf;

use rayon::prelude::*;
use tree_sitter::{Language, Parser};

#[path = "../src/allocator.rs"]
mod allocator;

fn main() {
    // SAFETY: this is the first thing that the only thread does.
    unsafe { allocator::share_with_parser() };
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
