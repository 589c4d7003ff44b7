//! Where the base's files and symbols are now. git's own guess would miss a file that is not staged
//! yet, and knows nothing of symbols.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::likeness::{Candidates, Print};

use vocable_analysis::program::Program;
use vocable_analysis::sources::Sources;
use vocable_ir::{File, Inserted, Order};

/// The name of the code outside any definition.
pub const MODULE: &str = "<module>";

/// A path and a dotted name.
pub type Place = (String, String);

pub struct Moves<'p> {
    base: &'p Program,
    head: &'p Program,
    /// Each file of code that is gone from its path, with its new one if it has any.
    files: BTreeMap<&'p str, Option<&'p str>>,
    /// The definitions that the base did not have.
    fresh: OnceLock<Candidates<Place>>,
}

impl<'p> Moves<'p> {
    pub fn new(base: &'p Program, head: &'p Program, touched: &'p BTreeSet<String>) -> Self {
        let (old, new) = (&base.sources, &head.sources);
        let scanned = old.scanned().chain(new.scanned()).map(|file| &*file.path);
        let paths: BTreeSet<&str> = touched.iter().map(String::as_str).chain(scanned).inserted();
        let only_in = |one: &Sources, other: &Sources| -> Vec<&str> {
            paths.iter().copied().filter(|path| !has(other, path) && one.files.is_file(path)).collect()
        };
        let (mut gone, mut come) = (only_in(old, new), only_in(new, old));
        gone.retain(|path| is_code(path));
        come.retain(|_| !gone.is_empty());
        come.order_by_key(|path| checked(new, path).is_none());
        let come: Candidates<&str> = come.into_iter().map(|path| (path, print(new, path))).collect();
        let follow = |path| (path, come.closest(&print(old, path), |it| stem(it) == stem(path)).copied());
        Self { base, head, files: gone.into_iter().map(follow).inserted(), fresh: OnceLock::new() }
    }

    /// The path that a file of the base has now, unless it is deleted.
    pub fn file<'a>(&'a self, path: &'a str) -> Option<&'a str> {
        self.files.get(path).copied().unwrap_or(Some(path))
    }

    /// Each file that has moved, by its old path and its new one.
    pub fn moved(&self) -> impl Iterator<Item = (&'p str, &'p str)> {
        self.files.iter().filter_map(|(old, new)| Some((*old, (*new)?)))
    }

    /// Whether a scanned file has the same path and text on both sides.
    pub fn is_untouched(&self, path: &str) -> bool {
        let text = |sources: &'p Sources| Some(&sources.find(path)?.text);
        let texts = text(&self.base.sources).zip(text(&self.head.sources));
        texts.is_some_and(|(old, new)| Arc::ptr_eq(old, new) || old == new)
    }

    /// What a symbol of the base is called now, unless it has left the scan or is deleted.
    pub fn symbol(&self, path: &str, name: &str) -> Option<Place> {
        let file = self.file(path).filter(|file| self.head.sources.find(file).is_some());
        let is_kept =
            |file: &&str| name == MODULE || self.is_untouched(path) || self.head.text_of(file, name).is_some();
        if let Some(file) = file.filter(is_kept) {
            return Some((file.to_owned(), name.to_owned()));
        }
        let member = name.rsplit_once('.').and_then(|(outer, last)| {
            let (path, outer) = self.symbol(path, outer)?;
            Some((path, format!("{outer}.{last}"))).filter(|(path, name)| self.head.symbol_in(path, name).is_ok())
        });
        member.or_else(|| {
            let print = Print::without(last(name), self.base.text_of(path, name)?);
            self.fresh.get_or_init(|| self.find_fresh()).closest(&print, |it| last(&it.1) == last(name)).cloned()
        })
    }

    /// Whether the base has a symbol.
    pub fn had(&self, path: &str, name: &str) -> bool {
        self.base.symbol_in(path, name).is_ok()
    }

    /// What a path or a glob has become, if all the code that it covered has moved together.
    pub fn path(&self, written: &str) -> Option<String> {
        let fixed =
            written.split_inclusive('/').take_while(|it| !it.contains(['*', '?', '[', '{'])).collect::<String>();
        let fixed =
            Some(fixed.trim_end_matches('/')).filter(|it| !it.is_empty() && !self.head.sources.files.exists(it))?;
        let inside = |path: &'p str| path.strip_prefix(fixed).filter(|it| it.is_empty() || it.starts_with('/'));
        let homes = self.moved().filter_map(|(old, new)| Some(new.strip_suffix(inside(old)?)));
        let homes: BTreeSet<&str> = homes.collect::<Option<_>>()?;
        homes
            .first()
            .filter(|it| homes.len() == 1 && !it.is_empty())
            .map(|it| format!("{it}{}", &written[fixed.len()..]))
    }

    /// The path that a file had at the base. A new one gives its own.
    pub fn origin<'a>(&'a self, path: &'a str) -> &'a str {
        self.moved().find(|(_, new)| *new == path).map_or(path, |(old, _)| old)
    }

    fn find_fresh(&self) -> Candidates<Place> {
        let changed = self.head.sources.scanned().filter(|file| file.is_checked() && !self.is_untouched(&file.path));
        let fresh = |file: &'p File| {
            let known: BTreeSet<&str> = self.base.defined_in(self.origin(&file.path), None).into_keys().inserted();
            let defined =
                self.head.defined_in(&file.path, None).into_iter().filter(move |(name, _)| !known.contains(name));
            defined.map(|(name, text)| ((file.path.to_string(), name.to_owned()), Print::without(last(name), text)))
        };
        changed.flat_map(fresh).collect()
    }
}

/// The file at `path`, if its sites are checked.
pub fn checked<'s>(sources: &'s Sources, path: &str) -> Option<&'s File> {
    sources.find(path).filter(|file| file.is_checked())
}

/// The print of the file at `path`, which need not be in the scan.
pub fn print(sources: &Sources, path: &str) -> Print {
    sources.files.text(path.as_ref()).map(|text| Print::of(&text)).unwrap_or_default()
}

pub fn last(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn has(sources: &Sources, path: &str) -> bool {
    sources.find(path).is_some() || sources.files.is_file(path)
}

pub fn is_code(path: &str) -> bool {
    vocable_ir::language_of(vocable_languages::LANGUAGES, path).is_some()
}

pub fn stem(path: &str) -> &str {
    Path::new(path).file_prefix().and_then(|it| it.to_str()).unwrap_or(path)
}
