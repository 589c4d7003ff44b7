//! Python 3.8 to 3.14.

mod annotation;
mod called_class;
mod column;
mod definition;
mod expression;
mod hook;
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
mod table;
mod template;
mod words;

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;
use vocable_ir::*;

use crate::imported::{Imports, imports_of, qualified};
use crate::mention::renamed_by_as;
use crate::models::tables;
use crate::path::split_path;
use crate::piece::Parsed;
use crate::syntax::{Grammar, Syntax, Tree};

/// The grammar's scanner aborts at a few hundred open blocks. CPython allows 100.
const MAX_MARGINS: usize = 300;
const BLOCKS: &[&str] = &["module", "block"];
static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_python::LANGUAGE.into(), BLOCKS));

pub(crate) use string::unescape;

pub struct Python;

impl Language for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn traits(&self) -> &'static Traits {
        &Traits {
            has_open_modules: true,
            has_field_types: false,
            enforces_types: false,
            has_fixed_items: false,
            has_distant_methods: false,
            has_keyed_fields: false,
            attribute_mappings: &["__dict__", "vars"],
            import_words: &["import"],
            module_mappings: &["globals"],
            scope_mappings: &["vars", "locals"],
            iterators: &["__iter__", "__aiter__"],
            indexer: "__getitem__",
            caller: "__call__",
            checks_callbacks: false,
            loops_over_pairs: false,
        }
    }

    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            extensions: &["py", "pyw"],
            manifests: &[],
            comments: &["#"],
            preambles: &["# ", "@"],
            boilerplate: &["#", "import ", "from "],
            // SQLAlchemy's `String` stands in annotations too.
            open_types: &["str", "Any", "object", "String"],
            field_options: &["default"],
            coercions: &["\"before\"", "'before'", "pre=True", "BeforeValidator", "converter="],
            waivers: &["type: ignore", "pyright: ignore", "ty: ignore"],
            interpreters: &["python", "pypy", "uv"],
            alias_words: &hook::ALIASES,
            installed: &["site-packages"],
            build: None,
        }
    }

    fn mentions(&self, text: &str, note: &mut dyn FnMut(&str, Mentions)) {
        words::mentions(text, note);
    }

    fn may_hide_words(&self, text: &str) -> bool {
        words::may_hide_words(text)
    }

    fn renamings<'t>(&self, text: &'t str, name: &str) -> Vec<&'t str> {
        renamed_by_as(text, name)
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

    fn lower(&self, unit: Unit, top: Option<&Module>, library: &Arc<Library>, pace: Pace) -> Module {
        let parsed = Parsed::new(unit, |ranges| parse(&unit.file.text, ranges, pace));
        let application = table::application(&unit.file.path).to_owned();
        let mut lowering =
            Lowering { library: library.clone(), imported: imports_of(unit, top), application, ..Lowering::default() };
        let (root, mut body) = (parsed.tree.root(), Vec::new());
        if parsed.has_pieces() {
            for statement in root.children().map(Some).chain([None]) {
                while let Some((piece, value)) = parsed.place_before(statement, &mut lowering.ir) {
                    let variable = lowering.ir.declare(&unit.file.text[piece.name.range()]);
                    body.push(lowering.ir.assign(piece.name, variable, value));
                }
                statement.into_iter().for_each(|statement| lowering.statement(statement, &mut body));
            }
        } else {
            body = lowering.statements(root);
        }
        body.extend(parsed.surplus(unit, &mut lowering.ir));
        lowering.ir.export_globals();
        lowering.ir.finish(body, parsed.tree.directives())
    }

    fn resolver(&self, scanned: Arc<FileSet>, _files: &dyn Files) -> Box<dyn Resolver> {
        Box::new(imports::Modules::new(scanned))
    }

    fn models(&self) -> &'static [(&'static str, &'static str)] {
        tables!("python": "standard", "django", "rest_framework", "sqlalchemy", "pydantic", "fastapi", "flask", "celery", "forms", "http")
    }

    fn ways_to_reach(&self, intent: Intent) -> &'static [(Mention, &'static [&'static str])] {
        match intent {
            Intent::Read => library::READERS,
            Intent::Assign => library::ASSIGNERS,
            Intent::Replace => library::REPLACERS,
        }
    }

    fn apply(&self, operation: Operation, operands: &[&str]) -> Option<Vec<String>> {
        template::apply(operation, operands)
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

pub(crate) fn parse<'t>(text: &'t str, ranges: &[Range<usize>], pace: Pace) -> Tree<'t> {
    (pace == Pace::Quick).then(|| quick::parse(text, ranges)).flatten().unwrap_or_else(|| {
        let lines = ranges.iter().flat_map(|range| text[range.clone()].lines());
        let margins: FxHashSet<&str> = lines.map(|line| &line[..line.len() - line.trim_start().len()]).collect();
        match margins.len() > MAX_MARGINS {
            true => Tree::refused(text, ranges, "it is nested too deeply"),
            false => Tree::parse(&GRAMMAR, text, ranges, &mend::MENDS).without_trailing_comments(),
        }
    })
}

#[derive(Default)]
struct Lowering {
    ir: Builder,
    library: Arc<Library>,
    imported: Imports,
    /// What Django would put before the names of this file's tables.
    application: String,
    /// The classes being lowered, innermost last.
    classes: Vec<definition::OpenClass>,
    /// The arguments of a call that may write a query's rows are being lowered.
    writes_rows: bool,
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
