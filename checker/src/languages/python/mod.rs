//! Python 3.8 to 3.14.

mod annotation;
mod definition;
mod expression;
mod imports;
mod library;
mod mend;
mod pattern;
mod statement;
mod string;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::syntax::{Grammar, Syntax, Tree};
use super::{Language, Library, Resolver, split_path};
use crate::ir::{Builder, Kind, Module, NodeId, Span, Word, word};
use crate::sources::Sources;

static GRAMMAR: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE.into(), &["module", "block"]));

pub struct Python;

impl Language for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["py", "pyw"]
    }

    fn is_test(&self, path: &str) -> bool {
        let (folder, name) = split_path(path);
        folder.split('/').any(|part| matches!(part, "test" | "tests"))
            || matches!(name, "conftest.py" | "tests.py")
            || name.starts_with("test_")
            || name.ends_with("_test.py")
    }

    fn lower(&self, _path: &str, text: &str) -> Module {
        let tree = Tree::parse(&GRAMMAR, text, 0..text.len(), &mend::MENDS);
        let mut lowering =
            Lowering { ir: Builder::new(), imported: FxHashMap::default(), classes: Vec::new() };
        let body = lowering.statements(tree.root());
        lowering.ir.export_globals();
        lowering.ir.finish(body, tree.directives())
    }

    fn resolver<'s>(&self, sources: &'s Sources) -> Box<dyn Resolver + 's> {
        Box::new(imports::Modules::new(sources))
    }

    fn library(&self, name: &str) -> Library {
        library::object(name)
    }

    fn is_mutator(&self, method: &str) -> bool {
        library::method(method).is_some_and(|meaning| meaning.mutates())
    }

    fn reflection(&self) -> Option<&'static [&'static str]> {
        Some(library::REFLECTION)
    }

    fn has_open_modules(&self) -> bool {
        true
    }

    fn has_field_types(&self) -> bool {
        false
    }

    fn star_skips(&self, name: &str) -> bool {
        name.starts_with('_')
    }

    fn may_have_star(&self, text: &str) -> bool {
        text.match_indices('*').any(|(at, _)| text[..at].trim_end_matches([' ', '\t', '\\', '\r', '\n']).ends_with("import"))
    }
}

struct Lowering {
    ir: Builder,
    /// The dotted name behind each name that an import has bound so far.
    imported: FxHashMap<Word, String>,
    /// The classes being lowered, innermost last.
    classes: Vec<definition::OpenClass>,
}

fn none() -> Word {
    word("None")
}

impl Lowering {
    fn nothing(&mut self, span: Span) -> NodeId {
        self.ir.add(span, Kind::Absent(none()))
    }

    /// The library's name for a dotted expression, going by this file's imports.
    fn qualified(&self, node: Syntax) -> Option<String> {
        match node.kind() {
            "identifier" => {
                let imported = self.imported.get(&word(node.text()));
                Some(imported.map_or(node.text(), String::as_str).to_owned())
            }
            "attribute" => {
                let object = self.qualified(node.field("object")?)?;
                Some(object + "." + node.field_text("attribute"))
            }
            _ => None,
        }
    }

    /// Like [`Self::qualified`], and also for a call or subscript of the name.
    fn head(&self, node: Syntax) -> String {
        let inner = match node.kind() {
            "call" => node.field("function"),
            "subscript" => node.field("value"),
            "generic_type" | "type" => node.first(),
            _ => return self.qualified(node).unwrap_or_default(),
        };
        inner.map(|inner| self.head(inner)).unwrap_or_default()
    }
}

fn last_name(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}
