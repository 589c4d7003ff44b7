//! Attributes, as nested lists of options.

use super::string;
use crate::syntax::Syntax;

/// `name`, `name = "text"` or `name(inner)`. Of a path, only the last name is kept.
#[derive(Clone, Default)]
pub(super) struct Meta {
    pub name: String,
    pub text: Option<String>,
    pub inner: Vec<Meta>,
}

#[derive(Clone, Default)]
pub(super) struct Attributes(Vec<Meta>);

fn list<'t>(tokens: impl Iterator<Item = Syntax<'t>>) -> Vec<Meta> {
    let mut metas = vec![Meta::default()];
    for token in tokens {
        let last = metas.len() - 1;
        match token.kind() {
            "," => metas.push(Meta::default()),
            "token_tree" => metas[last].inner = list(token.tokens()),
            "string_literal" | "raw_string_literal" => metas[last].text = string::literal(token),
            _ if token.text().starts_with(char::is_alphabetic) => {
                metas[last].name = token.text().rsplit("::").next().unwrap_or_default().to_owned();
            }
            _ => {}
        }
    }
    metas.retain(|meta| !meta.name.is_empty());
    metas
}

/// The children of `list`, each with the attributes before it.
pub(super) fn attributed(list: Syntax) -> Vec<(Syntax, Attributes)> {
    let (mut all, mut attributes) = (Vec::new(), Attributes::default());
    for child in list.children() {
        match child.kind() {
            "attribute_item" if !child.is_damaged() => attributes.add(child),
            "inner_attribute_item" | "label" | "shebang" | "visibility_modifier" => {}
            _ => all.push((child, std::mem::take(&mut attributes))),
        }
    }
    all
}

impl Attributes {
    fn add(&mut self, item: Syntax) {
        for meta in item.first().map(|attribute| list(attribute.tokens())).unwrap_or_default() {
            // A feature such as `serde` is taken to be on.
            match meta.name.as_str() {
                "cfg_attr" if meta.inner.first().is_some_and(is_for_tests) => {}
                "cfg_attr" => self.0.extend(meta.inner.into_iter().skip(1)),
                _ => self.0.push(meta),
            }
        }
    }

    /// The options in each `#[name(…)]`.
    pub fn options<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Meta> + Clone {
        self.0.iter().filter(move |meta| meta.name == name).flat_map(|meta| &meta.inner)
    }

    pub fn has(&self, name: &str, options: &[&str]) -> bool {
        self.options(name).any(|option| options.contains(&option.name.as_str()))
    }

    /// The text of `option = "…"`, or of `option(serialize = "…")`.
    pub fn text<'a>(&'a self, name: &'a str, option: &str) -> Option<&'a str> {
        self.directed(name, option, "serialize")
    }

    /// The text of `option = "…"`, or of the part of `option(…)` for one `direction`.
    pub fn directed<'a>(&'a self, name: &'a str, option: &str, direction: &str) -> Option<&'a str> {
        let found = self.options(name).filter(|it| it.name == option);
        found.filter_map(|it| it.inner.iter().find(|it| it.name == direction).unwrap_or(it).text.as_deref()).last()
    }

    pub fn is_test(&self) -> bool {
        self.0.iter().any(|meta| matches!(meta.name.as_str(), "test" | "bench" | "rstest"))
            || self.options("cfg").any(is_for_tests)
    }

    pub fn is_conditional(&self) -> bool {
        self.options("cfg").next().is_some()
    }

    /// Whether a macro may make something else of a function, such as a handler that a framework calls.
    pub fn has_macro(&self) -> bool {
        const INERT: [&str; 14] = [
            "allow",
            "cfg",
            "cold",
            "deny",
            "deprecated",
            "doc",
            "expect",
            "inline",
            "instrument",
            "interpreter",
            "must_use",
            "skip",
            "track_caller",
            "warn",
        ];
        self.0.iter().any(|meta| !INERT.contains(&meta.name.as_str()))
    }
}

fn is_for_tests(condition: &Meta) -> bool {
    condition.name == "test" || condition.name == "all" && condition.inner.iter().any(is_for_tests)
}
