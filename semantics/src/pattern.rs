//! The ways a registry points at code: path globs and symbols.

use std::fmt;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::decode::Text;
use crate::limit;
use crate::problem::{Location, Problems};

/// Globs over paths relative to the root. A folder's name also covers what is inside it.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    set: GlobSet,
    written: Vec<String>,
    places: Vec<Location>,
    /// For each glob in the set, the written one that it is a form of.
    sources: Vec<usize>,
}

impl Globs {
    /// Whether any glob covers `path`, which is written with `/`.
    pub fn matches(&self, path: &str) -> bool {
        self.set.is_match(path)
    }

    /// Each glob, as it is written.
    #[doc(hidden)]
    pub fn written(&self) -> &[String] {
        &self.written
    }

    /// Where each is written.
    #[doc(hidden)]
    pub fn places(&self) -> &[Location] {
        &self.places
    }

    /// Whether the one that is written as `glob` covers `path`.
    #[doc(hidden)]
    pub fn matches_by(&self, glob: &str, path: &str) -> bool {
        self.set.matches(path).into_iter().any(|form| self.written[self.sources[form]] == glob)
    }

    pub(crate) fn parse<'a>(patterns: impl IntoIterator<Item = &'a Text>, problems: &mut Problems) -> Self {
        let mut set = GlobSetBuilder::new();
        let (mut written, mut places, mut sources, mut last) = (Vec::new(), Vec::new(), Vec::new(), None);
        for Text { value, at } in patterns {
            let admitted = (problems.within(limit::GLOB, value.len(), at))
                .and(problems.spend(limit::GLOBS, 1, at))
                .and(problems.spend(limit::GLOB_BYTES, value.len(), at));
            if admitted.is_none() {
                return Self::default();
            }
            last = Some(at);
            if value.starts_with('!') {
                problems.advise(
                    at,
                    format!("`{value}` cannot be negated"),
                    "list what to leave out under `scan.exclude`",
                );
            }
            let Some(path) = inside_root(value, at, problems) else { continue };
            let path = if path.is_empty() { "**".to_owned() } else { path };
            // Routers name folders `[id]`, so brackets match as themselves too.
            let literal: Vec<String> = path.split('*').map(globset::escape).collect();
            let literal = literal.join("*");
            let literal = (literal != path).then_some(literal);
            for form in [Some(path), literal].into_iter().flatten().flat_map(|it| [format!("{it}/**"), it]) {
                match GlobBuilder::new(&form).literal_separator(true).build() {
                    Ok(glob) => {
                        set.add(glob);
                        sources.push(written.len());
                    }
                    Err(error) => problems.add(at, format!("invalid glob: {}", error.kind())),
                }
            }
            written.push(value.clone());
            places.push(at.clone());
        }
        let set = set.build().unwrap_or_else(|error| {
            last.into_iter().for_each(|at| problems.add(at, format!("invalid glob: {}", error.kind())));
            GlobSet::empty()
        });
        Self { set, written, places, sources }
    }
}

pub(crate) fn inside_root(path: &str, at: &Location, problems: &mut Problems) -> Option<String> {
    if path.starts_with('/') || path.split('/').any(|part| part == "..") {
        problems.advise(at, format!("`{path}` is outside the root"), "paths are relative to the root");
        return None;
    }
    if path.contains('\\') {
        problems.advise(at, format!("`{path}` holds a backslash"), "separate folders with `/`");
        return None;
    }
    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    Some(parts.join("/"))
}

/// A definition in source code, written `path::Dotted.name`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Symbol {
    pub path: String,
    pub name: String,
    pub at: Location,
}

impl Symbol {
    fn split(text: &Text, problems: &mut Problems) -> Option<Self> {
        let parts = text.value.split_once("::");
        let Some((path, name)) = parts.filter(|(path, name)| !path.is_empty() && !name.split('.').any(str::is_empty))
        else {
            let help = "write `path::Dotted.name`, such as `api/models.py::Order.Status`";
            problems.advise(&text.at, format!("`{}` is not a symbol", text.value), help);
            return None;
        };
        let path = inside_root(path, &text.at, problems)?;
        Some(Self { path, name: name.to_owned(), at: text.at.clone() })
    }

    /// One whose path may be a glob, which stands for each file that it matches.
    pub(crate) fn parse_in_each(text: &Text, problems: &mut Problems) -> Option<Self> {
        match text.value.split_once("::") {
            Some((path, name)) if path.contains('*') && !name.contains('*') => {
                Globs::parse([&Text { value: path.to_owned(), at: text.at.clone() }], problems);
                Self::split(text, problems)
            }
            _ => Self::parse(text, problems),
        }
    }

    /// Tells the files that its path stands for, if that is a glob.
    #[doc(hidden)]
    pub fn glob(&self) -> Option<impl Fn(&str) -> bool + use<>> {
        let glob =
            GlobBuilder::new(&self.path).literal_separator(true).build().ok().filter(|_| self.path.contains('*'));
        glob.map(|it| it.compile_matcher()).map(|matcher| move |path: &str| matcher.is_match(path))
    }

    pub(crate) fn parse(text: &Text, problems: &mut Problems) -> Option<Self> {
        if text.value.contains('*') {
            let help = "`*` is a wildcard only in `producers`, `entrypoints`, and the path of an owner or interpreter";
            problems.advise(&text.at, format!("`{}` must name one symbol", text.value), help);
            return None;
        }
        Self::split(text, problems)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}::{}", self.path, self.name)
    }
}

/// A symbol in which `*` stands for any text.
#[derive(Clone, Debug)]
pub struct SymbolPattern(Symbol);

impl SymbolPattern {
    pub(crate) fn parse(text: &Text, problems: &mut Problems) -> Option<Self> {
        Symbol::split(text, problems).map(Self)
    }

    /// The pattern's two parts, and its place.
    pub fn written(&self) -> &Symbol {
        &self.0
    }

    /// Whether the pattern can cover anything in the file at `path`.
    #[doc(hidden)]
    pub fn matches_path(&self, path: &str) -> bool {
        wildcard(&self.0.path.replace("**/", "*"), path)
    }

    /// Whether the pattern covers `name` in the file at `path`, or a symbol that encloses it.
    pub fn matches(&self, path: &str, name: &str) -> bool {
        let mut enclosing = name.match_indices('.').map(|(end, _)| &name[..end]).chain([name]);
        self.matches_path(path) && enclosing.any(|name| wildcard(&self.0.name, name))
    }
}

fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}
