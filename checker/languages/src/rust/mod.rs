//! Rust.
//!
//! References, `Some`, `Ok` and `Box` are their contents, and `None` and `Err` are absent. A struct is a
//! record class. A method's key ends in `()`, since a field may have the same name.

mod annotation;
mod attribute;
mod call;
mod control;
mod expression;
mod function;
mod item;
mod json;
mod library;
mod macros;
mod modules;
mod path;
mod pattern;
mod place;
mod spelling;
mod string;

use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};
use vocable_ir::*;

use crate::mention::{Lexicon, has_obscure_escape, occurrences, renamed_by_as};
use crate::models::tables;
use crate::path::split_path;
use crate::syntax::{Grammar, Tree};

const LEXICON: Lexicon = Lexicon { has_hash_comments: false, has_numbered_fields: true };
const BLOCKS: &[&str] = &["source_file", "block", "declaration_list"];
/// The specifier of the module whose members are the crates in the scan.
const CRATES: &str = "::";
const SEMANTICS: &str = "semantics!";
/// The path, and the specifier, of what that macro expands to.
const EXPANSION: &str = "<semantics!>.rs";

static RUST: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_rust::LANGUAGE.into(), BLOCKS));

pub struct Rust;

impl Language for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn traits(&self) -> &'static Traits {
        &Traits {
            has_open_modules: false,
            has_field_types: false,
            enforces_types: true,
            has_fixed_items: true,
            has_distant_methods: true,
            has_keyed_fields: false,
            attribute_mappings: &[],
            import_words: &["use"],
            module_mappings: &[],
            scope_mappings: &[],
            iterators: &[],
            indexer: "",
            caller: "",
            checks_callbacks: true,
            loops_over_pairs: true,
        }
    }

    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            extensions: &["rs"],
            manifests: &["Cargo.toml"],
            comments: &["//", "/*"],
            preambles: &["//", "/*"],
            boilerplate: &["#", "//", "/*", "* ", "use "],
            open_types: &["str", "String", "Any"],
            field_options: &["default"],
            coercions: &[],
            waivers: &[],
            interpreters: &[],
            alias_words: &["rename", "rename_all", "alias"],
            installed: &[],
            build: None,
        }
    }

    fn mentions(&self, text: &str, note: &mut dyn FnMut(&str, Mentions)) {
        occurrences(text).for_each(|it| note(it.word, it.mentions(LEXICON)));
    }

    fn may_hide_words(&self, text: &str) -> bool {
        has_obscure_escape(text, |_| false)
    }

    fn renamings<'t>(&self, text: &'t str, name: &str) -> Vec<&'t str> {
        renamed_by_as(text, name)
    }

    fn expansion(&self, text: &str) -> Option<Expansion> {
        text.contains(SEMANTICS).then_some(Expansion { name: SEMANTICS, path: EXPANSION })
    }

    fn is_test(&self, path: &str) -> bool {
        let (folder, name) = split_path(path);
        folder.split('/').any(|part| matches!(part, "tests" | "benches"))
            || name == "tests.rs"
            || name.ends_with("_test.rs")
            || name.ends_with("_tests.rs")
    }

    fn pieces(&self, _path: &str, _text: &str) -> Vec<Piece> {
        Vec::new()
    }

    fn lower(&self, unit: Unit, _top: Option<&Module>, library: &Arc<Library>, _pace: Pace) -> Module {
        let text = &unit.file.text;
        let tree = Tree::parse(&RUST, text, std::slice::from_ref(&(0..text.len())), &[]);
        let mut lowering = Lowering { library: library.clone(), ..Lowering::default() };
        lowering.ir.export_all_of(word(CRATES));
        let mut statements = Vec::new();
        match tree.root() {
            root if root.kind() == "ERROR" => statements.push(root.hole(&mut lowering.ir)),
            root => drop(lowering.items(root, &mut statements)),
        }
        lowering.ir.export_globals();
        lowering.ir.finish(statements, tree.directives())
    }

    fn resolver(&self, scanned: Arc<FileSet>, files: &dyn Files) -> Box<dyn Resolver> {
        Box::new(modules::Modules::new(scanned, files))
    }

    fn models(&self) -> &'static [(&'static str, &'static str)] {
        tables!("rust": "standard", "serde", "sqlx")
    }

    /// A pattern or a borrow can reach a field, and a method can be defined in any file.
    fn ways_to_reach(&self, _intent: Intent) -> &'static [(Mention, &'static [&'static str])] {
        &[(Mention::Anyhow, &[])]
    }

    fn is_transparent(&self, class: &Class) -> bool {
        class.fields.iter().any(|field| matches!(field.name.as_str(), "0" | "deref()" | "serialize()"))
    }

    fn is_private(&self, _name: &str) -> bool {
        false
    }

    fn star_skips(&self, _name: &str) -> bool {
        false
    }

    fn may_have_star(&self, text: &str) -> bool {
        text.match_indices('*').any(|(at, _)| text[..at].trim_end().ends_with([':', '{', ',']))
            || text.contains(SEMANTICS)
    }
}

/// A variable of a function. Each `let` makes a new one.
#[derive(Clone, Copy)]
struct Local {
    name: Word,
    variable: VariableId,
    is_mutable: bool,
    /// It is visibly a `&mut`.
    is_borrow: bool,
    /// The struct and the field that a pattern took it from, which it may still point into.
    origin: Option<(VariableId, Word)>,
}

/// A loop or a labelled block.
struct Exit {
    label: Option<Word>,
    /// Takes the value of a `break`.
    result: VariableId,
}

#[derive(Default)]
struct Lowering {
    ir: Builder,
    library: Arc<Library>,
    /// Those in scope, innermost last.
    locals: Vec<Local>,
    exits: Vec<Exit>,
    /// The dotted path that each `use` so far has given a name to.
    imported: FxHashMap<Word, String>,
    /// The names of the file's items.
    declared: FxHashSet<Word>,
    /// The modules that have a file of their own.
    children: FxHashSet<Word>,
    /// The enums whose variants a glob has brought into scope.
    opened: Vec<Vec<Word>>,
    /// The macros of this file, with whether each can return from its caller.
    macros: FxHashMap<Word, bool>,
    /// The variables that stand for an item of an inline module.
    flattened: FxHashSet<VariableId>,
    /// The path of `Self`.
    own_type: Option<Vec<Word>>,
    /// How many inline modules are open.
    depth: usize,
}

impl Lowering {
    fn nothing(&mut self, span: Span) -> NodeId {
        self.ir.add(span, Kind::Absent(Word::default()))
    }

    fn local(&self, name: &str) -> Option<Local> {
        self.locals.iter().rfind(|local| local.name == plain(name)).copied()
    }

    fn read(&mut self, span: Span, variable: VariableId) -> NodeId {
        self.ir.add(span, Kind::Variable(variable))
    }

    /// Runs `lower` in a scope of locals of its own.
    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let (locals, opened) = (self.locals.len(), self.opened.len());
        let result = lower(self);
        self.locals.truncate(locals);
        self.opened.truncate(opened);
        result
    }
}

/// An identifier without its `r#`.
fn plain(name: &str) -> &str {
    name.strip_prefix("r#").unwrap_or(name)
}

/// Whether a name is a type's, a variant's or a constant's, as convention has it.
fn is_capital(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

fn method_key(name: &str) -> String {
    format!("{}()", plain(name))
}
