//! Python 3.8 to 3.14.

mod annotation;
mod called_class;
mod column;
mod definition;
mod expression;
mod imports;
mod layout;
mod library;
mod mend;
mod namespace;
mod pattern;
mod query;
mod quick;
mod statement;
mod string;

use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::imported::{Imports, imports_of, qualified};
use super::piece::{Parsed, Piece};
use super::syntax::{Grammar, Syntax, Tree};
use super::{Intent, Language, Library, Resolver, split_path};
use crate::ir::{Access, Builder, Kind, Module, NodeId, Span, Word, word};
use crate::sources::{Mention, Source, Sources};

/// The grammar's scanner aborts at a few hundred open blocks. CPython allows 100.
const MAX_MARGINS: usize = 300;
const BLOCKS: &[&str] = &["module", "block"];
static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE.into(), BLOCKS));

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

    fn pieces(&self, _path: &str, text: &str) -> Vec<Piece> {
        // A star import may give a function any name.
        if self.may_have_star(text) { Vec::new() } else { layout::pieces(text) }
    }

    fn lower(&self, source: &Source, outer: Option<&Module>) -> Module {
        let parsed = Parsed::new(source, |ranges| parse(&source.text, ranges, source.is_exhaustive));
        let (ir, classes, query, namespaces, metadata) = Default::default();
        let mut lowering = Lowering { ir, imported: imports_of(source, outer), classes, query, namespaces, metadata };
        let (root, mut body) = (parsed.tree.root(), Vec::new());
        if parsed.has_pieces() {
            for statement in root.children().map(Some).chain([None]) {
                while let Some((piece, value)) = parsed.place_before(statement, &mut lowering.ir) {
                    let variable = lowering.ir.declare(&source.text[piece.name.range()]);
                    body.push(lowering.ir.assign(piece.name, variable, value));
                }
                statement.into_iter().for_each(|statement| lowering.statement(statement, &mut body));
            }
        } else {
            body = lowering.statements(root);
        }
        body.extend(parsed.surplus(source, &mut lowering.ir));
        lowering.ir.export_globals();
        lowering.ir.finish(body, parsed.tree.directives())
    }

    fn resolver<'s>(&self, sources: &'s Sources) -> Box<dyn Resolver + 's> {
        Box::new(imports::Modules::new(sources))
    }

    fn library(&self, name: &str) -> Library {
        library::object(name)
    }

    fn is_mutator(&self, method: &str) -> bool {
        library::method(method, Access::Item).is_some_and(|meaning| meaning.mutates())
    }

    fn ways_to_reach(&self, intent: Intent) -> &'static [(Mention, &'static [&'static str])] {
        match intent {
            Intent::Read => library::READERS,
            Intent::Assign => library::ASSIGNERS,
            Intent::Replace => library::REPLACERS,
        }
    }

    fn has_open_modules(&self) -> bool {
        true
    }

    fn has_field_types(&self) -> bool {
        false
    }

    fn names_receiver(&self, parameter: &str) -> bool {
        matches!(parameter.trim_matches('_'), "self" | "cls" | "mcs" | "mcls" | "metacls")
    }

    fn is_private(&self, name: &str) -> bool {
        name.starts_with("__") && !name.ends_with("__")
    }

    fn star_skips(&self, name: &str) -> bool {
        name.starts_with('_')
    }

    fn may_have_star(&self, text: &str) -> bool {
        memchr::memchr_iter(b'*', text.as_bytes())
            .any(|at| text[..at].trim_end_matches([' ', '\t', '\\', '\n']).ends_with("import"))
    }
}

fn parse<'t>(text: &'t str, ranges: &[Range<usize>], is_exhaustive: bool) -> Tree<'t> {
    (!is_exhaustive).then(|| quick::parse(text, ranges)).flatten().unwrap_or_else(|| {
        let lines = ranges.iter().flat_map(|range| text[range.clone()].lines());
        let margins: FxHashSet<&str> = lines.map(|line| &line[..line.len() - line.trim_start().len()]).collect();
        match margins.len() > MAX_MARGINS {
            true => Tree::refused(text, ranges, "it is nested too deeply"),
            false => Tree::parse(&GRAMMAR, text, ranges, &mend::MENDS),
        }
    })
}

struct Lowering {
    ir: Builder,
    imported: Imports,
    /// The classes being lowered, innermost last.
    classes: Vec<definition::OpenClass>,
    /// The query whose arguments are being lowered.
    query: Option<NodeId>,
    /// The names that have been given some object's `__dict__`.
    namespaces: Vec<Word>,
    /// The code in the annotations of the statement being lowered.
    metadata: Vec<NodeId>,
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
            "identifier" => Some(qualified(&self.imported, node.text())),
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
