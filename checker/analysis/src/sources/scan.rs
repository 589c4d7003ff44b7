//! Chooses the files of the scan.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vocable_ir::{Files, Language, Listed, Order, Selection, Unreadable, language_of};
use vocable_semantics::{Globs, Scan};

#[derive(Default)]
pub(super) struct Found {
    /// Each file once, in order of path.
    pub files: Vec<(Listed, &'static dyn Language)>,
    /// Other paths to those files, through symbolic links.
    pub links: Vec<(String, String)>,
    pub manifests: Vec<String>,
    pub unreadable: Vec<Unreadable>,
    pub git_failure: Option<String>,
}

struct Scope {
    languages: &'static [&'static dyn Language],
    include: Option<Globs>,
    exclude: Globs,
}

impl Scope {
    /// The language of a file that is included.
    fn language(&self, path: &str) -> Option<&'static dyn Language> {
        language_of(self.languages, path).filter(|_| self.include.as_ref().is_none_or(|it| it.matches(path)))
    }

    fn is_manifest(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        self.languages.iter().any(|language| language.conventions().manifests.contains(&name))
    }
}

impl Selection for Scope {
    fn excludes(&self, path: &str) -> bool {
        self.exclude.matches(path)
    }

    fn wants(&self, path: &str) -> bool {
        self.language(path).is_some() || self.is_manifest(path)
    }
}

/// The `generated` files are needed to trace what imports them, so `scan` and git cannot hide them.
pub(super) fn find(
    files: &dyn Files,
    languages: &'static [&'static dyn Language],
    scan: &Scan,
    generated: &[&str],
) -> Found {
    let scope = Arc::new(Scope { languages, include: scan.include.clone(), exclude: scan.exclude.clone() });
    let mut listing = files.list(scope.clone());
    let mut found = Found { unreadable: listing.closed, git_failure: listing.git_failure, ..Found::default() };
    found.unreadable.extend(listing.broken.into_iter().filter(|it| !scope.is_manifest(&it.path)));

    // Of the paths to one file, the one with no link names it, or else the first.
    listing.files.order_by(|a, b| (a.real.is_some(), &a.path).cmp(&(b.real.is_some(), &b.path)));
    let has_links = listing.files.last().is_some_and(|it| it.real.is_some());
    let mut named: FxHashMap<PathBuf, String> = FxHashMap::default();
    for listed in listing.files {
        let Some(language) = language_of(languages, &listed.path) else {
            found.manifests.push(listed.path);
            continue;
        };
        let real = has_links.then(|| listed.real.clone().unwrap_or_else(|| files.root().join(&listed.path)));
        match real.as_ref().and_then(|real| named.get(real)) {
            Some(first) => found.links.push((listed.path, first.clone())),
            None => {
                named.extend(real.map(|real| (real, listed.path.clone())));
                found.files.push((listed, language));
            }
        }
    }
    for path in generated {
        let is_known = found.files.iter().any(|(known, _)| known.path == *path)
            || found.links.iter().any(|(link, _)| link == path);
        let language = language_of(languages, path).filter(|_| !is_known && files.is_file(path));
        found.files.extend(language.map(|language| (Listed { path: path.to_string(), real: None }, language)));
    }
    found.files.order_by(|a, b| (&a.0.path, &a.0.real).cmp(&(&b.0.path, &b.0.real)));
    found.manifests.order_by(Ord::cmp);
    found.unreadable.order_by(|a, b| a.path.cmp(&b.path));
    found.unreadable.dedup_by(|a, b| a.path == b.path);
    found
}

/// The files of code that `scan` covers, in order of path.
pub fn paths(
    files: &dyn Files,
    languages: &'static [&'static dyn Language],
    scan: &Scan,
) -> Vec<(String, &'static dyn Language)> {
    find(files, languages, scan, &[]).files.into_iter().map(|(listed, language)| (listed.path, language)).collect()
}
