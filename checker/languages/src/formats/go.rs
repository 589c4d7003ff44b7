//! The constants of Go's string types.

use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use vocable_ir::{Company, Declared, Document, Mark, Member, OwnerSource, Schema, words_in};

use super::{parse, whole};
use crate::syntax::{Grammar, Syntax, Tree};

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE.into(), &[]));
/// How many constants deep a value is followed.
const MAX_NESTING: usize = 8;

pub struct Go;

impl OwnerSource for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn takes(&self, path: &str) -> bool {
        path.ends_with(".go") && !path.ends_with("_test.go")
    }

    fn company<'p>(&self, _path: &'p str) -> Company<'p> {
        Company::Folder
    }

    fn may_define(&self, text: &str) -> bool {
        text.lines().any(|it| {
            it.starts_with("const") || it.starts_with("var") || it.starts_with("type") && !it.contains(" struct")
        })
    }

    fn read(&self, documents: &[Document]) -> Result<Box<dyn Schema>, String> {
        let trees: Vec<(Tree, &Document)> =
            documents.iter().filter(|it| self.may_define(&it.text)).map(|it| (parse(&GRAMMAR, it), it)).collect();
        let mut package = Package::default();
        for (tree, document) in &trees {
            tree.root().children().for_each(|declaration| package.add(declaration, document));
        }
        let mut sets: Vec<Declared> = package.types.iter().map(|(name, place)| package.set(name, place)).collect();
        // Broken code may hide a constant of any type that it names.
        for (tree, document) in &trees {
            let root = tree.root();
            let parts = if root.kind() == "ERROR" { vec![root] } else { root.children().collect() };
            for part in parts.into_iter().filter(|it| it.kind() == "ERROR" || it.text().contains("const")) {
                let Err(cause) = whole(part, document) else { continue };
                if sets.is_empty() {
                    return Err(cause);
                }
                let named = sets.iter_mut().filter(|set| words_in(part.text()).any(|(_, it)| it == set.name));
                named.for_each(|set| set.readings = Err(cause.clone()));
            }
        }
        Ok(Box::new(sets))
    }
}

struct Constant<'t> {
    /// The type that it is declared with, or is converted to.
    of: &'t str,
    value: Syntax<'t>,
    document: &'t Document,
}

#[derive(Default)]
struct Package<'t> {
    types: IndexMap<&'t str, Mark>,
    constants: Vec<Constant<'t>>,
    values: FxHashMap<&'t str, Syntax<'t>>,
}

impl<'t> Package<'t> {
    fn add(&mut self, declaration: Syntax<'t>, document: &'t Document) {
        // The type of the constant on the line above.
        let (mut above, mut end) = ("", 0);
        for spec in declaration.children() {
            match (spec.kind(), spec.field("name")) {
                ("type_spec" | "type_alias", Some(name)) if spec.field_text("type") == "string" => {
                    self.types.insert(name.text(), document.mark(name.span()));
                }
                ("var_spec_list", _) => self.add(spec, document),
                (kind @ ("const_spec" | "var_spec"), _) => {
                    let is_next = document.text[end..spec.span().range().start]
                        .lines()
                        .skip(1)
                        .filter(|it| it.trim().is_empty())
                        .count()
                        < 2;
                    (above, end) = (
                        spec.field("type").map_or(if is_next { above } else { "" }, Syntax::text),
                        spec.span().range().end,
                    );
                    let values = spec.field("value").into_iter().flat_map(Syntax::children);
                    for (name, value) in spec.fields("name").filter(|it| it.is_named()).zip(values) {
                        let is_literal = value.kind().ends_with("string_literal");
                        // Go gives the type only to the line that has it, and authors often mean it for those below.
                        let of = match spec.field("type").or(value.field("function")) {
                            _ if kind == "var_spec" && !is_literal => continue,
                            Some(own) => own.text(),
                            None if is_literal && name.text().starts_with(char::is_uppercase) => above,
                            None => "",
                        };
                        self.constants.push(Constant { of, value, document });
                        self.values.insert(name.text(), value);
                    }
                }
                _ => {}
            }
        }
    }

    fn set(&self, name: &str, place: &Mark) -> Declared {
        let member = |it: &Constant| {
            let place = it.document.mark(it.value.span());
            match self.text(it.value, MAX_NESTING) {
                Some(text) => Ok(Member::new(&text, place)),
                None => Err(format!("a constant's value is not worked out, at {}", place.shown())),
            }
        };
        Declared::named(name, place.clone(), self.constants.iter().filter(|it| it.of == name).map(member).collect())
    }

    fn text(&self, value: Syntax, nesting: usize) -> Option<String> {
        let inner = |part: Option<Syntax>| self.text(part?, nesting.checked_sub(1)?);
        match value.kind() {
            "raw_string_literal" => Some(value.text().trim_matches('`').to_owned()),
            // The usual escapes are those of JSON.
            "interpreted_string_literal" => serde_json::from_str(value.text()).ok(),
            "identifier" => inner(self.values.get(value.text()).copied()),
            "parenthesized_expression" => inner(value.first()),
            "call_expression" => inner(value.field("arguments")?.first()),
            "binary_expression" => Some(inner(value.field("left"))? + &inner(value.field("right"))?),
            _ => None,
        }
    }
}
