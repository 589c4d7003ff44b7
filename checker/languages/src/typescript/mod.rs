//! TypeScript, TSX and JavaScript, with the files that stand for a module of theirs: components and Prisma's schemas.

mod annotation;
mod class;
mod component;
mod drizzle;
mod expression;
mod function;
mod implicit;
mod imports;
mod jsx;
mod layout;
mod library;
mod linkage;
mod mend;
mod parse;
mod pattern;
mod prisma;
mod quick;
mod react;
mod routes;
mod statement;
mod string;
mod typeorm;
mod zod;

use std::sync::Arc;

use vocable_ir::*;

use self::parse::{Flavour, Parser};
use crate::imported::{Imports, imports_of, qualified};
use crate::mention::{Lexicon, has_obscure_escape, occurrences, renamed_by_as};
use crate::models::tables;
use crate::path::split_path;
use crate::piece::Parsed;
use crate::syntax::Syntax;

const LEXICON: Lexicon = Lexicon { has_hash_comments: false, has_numbered_fields: false };
/// The field that stands for a type's call signature.
const CALLER: &str = "()";
const BLOCKS: &[&str] = &["program", "statement_block", "class_body"];

pub struct TypeScript;

impl Language for TypeScript {
    fn name(&self) -> &'static str {
        "typescript"
    }

    fn dialect(&self, path: &str) -> &'static str {
        ["vue", "svelte", "astro", "prisma"]
            .into_iter()
            .find(|it| path.rsplit('.').next() == Some(it))
            .unwrap_or(self.name())
    }

    fn is_compiled(&self, path: &str) -> bool {
        [".ts", ".tsx", ".mts", ".cts"].iter().any(|it| path.ends_with(it))
    }

    fn traits(&self) -> &'static Traits {
        &Traits {
            has_open_modules: false,
            has_field_types: true,
            enforces_types: false,
            has_fixed_items: false,
            has_distant_methods: false,
            has_keyed_fields: true,
            attribute_mappings: &[],
            import_words: &["import", "require"],
            module_mappings: &[],
            scope_mappings: &[],
            iterators: &[],
            indexer: "",
            caller: CALLER,
            checks_callbacks: true,
            loops_over_pairs: true,
        }
    }

    fn conventions(&self) -> &'static Conventions {
        &Conventions {
            extensions: &["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "vue", "svelte", "astro", "prisma"],
            manifests: &["package.json", "tsconfig.json", "jsconfig.json"],
            comments: &["//", "/*", "<!--"],
            preambles: &["//", "/*", "{/*", "<!--", "@"],
            boilerplate: &["//", "/*", "* ", "import "],
            open_types: &["string", "String", "any", "unknown", "object"],
            field_options: &["default"],
            coercions: &[".preprocess(", ".catch(", ".pipe("],
            waivers: &["@ts-expect-error", "@ts-ignore"],
            interpreters: &["node", "nodejs", "tsx", "ts-node", "bun", "deno", "zx"],
            alias_words: &[],
            installed: &["node_modules", "bower_components"],
            build: Some(Build {
                folders: &["dist", "build", "out", ".next", "coverage"],
                endings: &[".js", ".mjs", ".cjs", ".d.ts"],
                minified: ".min.js",
            }),
        }
    }

    fn mentions(&self, text: &str, note: &mut dyn FnMut(&str, Mentions)) {
        for it in occurrences(text) {
            note(it.word, it.mentions(LEXICON));
            // A template's `order-status="paid"` is the prop `orderStatus`.
            if it.after == Some(b'-')
                && let Some(name) = component::hyphenated(&text[it.earlier.len()..])
            {
                note(&name, Mentions::ANYHOW.with(Mention::Member, true));
            }
        }
    }

    fn may_hide_words(&self, text: &str) -> bool {
        has_obscure_escape(text, |_| false)
    }

    fn renamings<'t>(&self, text: &'t str, name: &str) -> Vec<&'t str> {
        renamed_by_as(text, name)
    }

    fn is_test(&self, path: &str) -> bool {
        let (folder, name) = split_path(path);
        folder.split('/').any(|part| matches!(part, "test" | "tests" | "__tests__" | "__mocks__"))
            || name.contains(".test.")
            || name.contains(".spec.")
    }

    fn pieces(&self, path: &str, text: &str) -> Vec<Piece> {
        // JavaScript lets a function assign to another's name.
        if path.ends_with("ts") || path.ends_with("tsx") { layout::pieces(text) } else { Vec::new() }
    }

    fn lower(&self, unit: Unit, top: Option<&Module>, library: &Arc<Library>, pace: Pace) -> Module {
        let mut lowering = Lowering {
            parser: Parser::new(pace),
            library: library.clone(),
            imported: imports_of(unit, top),
            hoisted: vec![Vec::new()],
            ..Lowering::default()
        };
        match self.dialect(&unit.file.path) {
            "typescript" => {}
            "prisma" => return prisma::lower(&unit.file.text),
            dialect => return lowering.lower_component(&unit.file.text, dialect),
        }
        let flavour = Flavour::of(&unit.file.path);
        let parsed = Parsed::new(unit, |ranges| lowering.parser.parse(flavour, &unit.file.text, ranges));
        let mut statements =
            if parsed.has_pieces() { lowering.around_pieces(&parsed) } else { lowering.statements(parsed.tree.root()) };
        statements.extend(parsed.surplus(unit, &mut lowering.ir));
        if top.is_some() {
            lowering.ir.export_globals();
        }
        lowering.ir.finish([lowering.hoisted.concat(), statements].concat(), parsed.tree.directives())
    }

    fn resolver(&self, scanned: Arc<FileSet>, files: &dyn Files) -> Box<dyn Resolver> {
        Box::new(imports::Modules::new(scanned, files))
    }

    fn models(&self) -> &'static [(&'static str, &'static str)] {
        tables!(
            "typescript": "standard", "react", "zod", "react_query", "swr", "react_hook_form", "zustand", "redux",
            "immer", "mobx", "rxjs", "lodash", "http", "tauri", "prisma", "trpc", "ts_pattern", "vue", "jotai",
            "react_table", "nest", "hono", "nanostores", "react_router", "reanimated", "angular", "drizzle", "typeorm",
            "nuxt", "svelte"
        )
    }

    fn ways_to_reach(&self, intent: Intent) -> &'static [(Mention, &'static [&'static str])] {
        match intent {
            // Destructuring reads a property by its bare name.
            Intent::Read => &[(Mention::Anyhow, &[])],
            Intent::Assign => &[
                (Mention::Assigned, &[]),
                (Mention::Quoted, &[]),
                (Mention::Anyhow, &["assign", "Object"]),
                (Mention::Dotted, &["bind", "script"]),
            ],
            Intent::Replace => &[],
        }
    }

    fn apply(&self, operation: Operation, operands: &[&str]) -> Option<Vec<String>> {
        match (operation, operands) {
            // `$&` and its kin stand for parts of the match.
            (Operation::Replace { .. }, [_, from, to]) if *from != BLANKS && to.contains('$') => None,
            _ => operation.apply(operands),
        }
    }

    fn is_private(&self, name: &str) -> bool {
        name.starts_with('#')
    }

    fn star_skips(&self, name: &str) -> bool {
        name == DEFAULT_EXPORT
    }

    fn may_have_star(&self, text: &str) -> bool {
        memchr::memchr_iter(b'*', text.as_bytes())
            .any(|at| text[..at].trim_end().trim_end_matches(" type").ends_with("export"))
    }
}

#[derive(Default)]
struct Lowering {
    ir: Builder,
    parser: Parser,
    library: Arc<Library>,
    imported: Imports,
    /// For each open function, what its `var`s hold before their first assignment.
    hoisted: Vec<Vec<NodeId>>,
    /// For each open namespace, what it exports.
    namespaces: Vec<Vec<(Word, VariableId)>>,
    /// The names that have been given a zod schema.
    schemas: ustr::UstrSet,
    /// What the schema being read can give of its own: its defaults, and its transforms' results.
    implied: Vec<NodeId>,
    /// The hidden list of the values of the options in the element that is being lowered.
    options: Option<VariableId>,
    /// The table of the class that is lowered next, if its `export` has the decorator that says so.
    table: Option<Word>,
    component: component::Scope,
}

fn undefined() -> Word {
    word("undefined")
}

impl Lowering {
    fn nothing(&mut self, span: Span) -> NodeId {
        self.ir.add(span, Kind::Absent(undefined()))
    }

    /// The library's name for a dotted expression, going by this file's imports.
    fn qualified(&self, node: Syntax) -> Option<String> {
        match node.kind() {
            "identifier" => Some(qualified(&self.imported, node.text())),
            "member_expression" => {
                let object = self.qualified(node.field("object")?)?;
                Some(object + "." + node.field_text("property"))
            }
            _ => None,
        }
    }
}

/// `node` without the parentheses and casts around it.
fn bare(mut node: Syntax) -> Syntax {
    while let (
        "parenthesized_expression" | "as_expression" | "satisfies_expression" | "non_null_expression",
        Some(inner),
    ) = (node.kind(), node.first())
    {
        node = inner;
    }
    node
}

fn is_function(node: Syntax) -> bool {
    matches!(bare(node).kind(), "arrow_function" | "function_expression" | "generator_function" | "class")
}
