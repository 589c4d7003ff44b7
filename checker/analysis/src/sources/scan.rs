//! Chooses the files of the scan.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use vocable_ir::{Files, Language, Listed, Order, Readers, Selection, Unreadable, language_of, language_of_script};
use vocable_semantics::{Globs, Scan};

/// The file that marks the top of a virtual environment.
const ENVIRONMENT: &str = "pyvenv.cfg";

#[derive(Default)]
pub(super) struct Found {
    /// Each file once, in order of path.
    pub files: Vec<(Listed, &'static dyn Language)>,
    /// Other paths to those files, through symbolic links.
    pub links: Vec<(String, String)>,
    pub manifests: Vec<String>,
    /// The files of code in other languages, in order.
    pub unread: Vec<String>,
    pub unreadable: Vec<Unreadable>,
    pub git_failure: Option<String>,
}

struct Scope {
    readers: &'static Readers,
    include: Option<Globs>,
    exclude: Globs,
    /// The folders that package managers fill, apart from any that `include` names.
    installed: Vec<&'static str>,
}

fn extension(path: &str) -> Option<&str> {
    path.rsplit('/').next()?.rsplit_once('.').map(|(_, extension)| extension)
}

impl Scope {
    fn includes(&self, path: &str) -> bool {
        self.include.as_ref().is_none_or(|it| it.matches(path))
    }

    /// Whether a file may be code. One with no extension may be a script.
    fn may_be_code(&self, path: &str) -> bool {
        language_of(self.readers.languages, path).is_some()
            || extension(path).is_none_or(|it| self.readers.unread.contains(&it))
    }

    fn is_manifest(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        name == ENVIRONMENT
            || self.readers.languages.iter().any(|language| language.conventions().manifests.contains(&name))
    }
}

impl Selection for Scope {
    fn excludes(&self, path: &str) -> bool {
        self.exclude.matches(path) || path.split('/').any(|part| self.installed.contains(&part))
    }

    fn may_hold(&self, folder: &str) -> bool {
        // A glob can match only below the part of it that has no wildcard.
        let reaches = |glob: &String| {
            let start = glob.trim_start_matches("./").split(['*', '?', '[', '{']).next().unwrap_or_default();
            folder.starts_with(start) && start.len() < glob.len() || start.starts_with(&format!("{folder}/"))
        };
        self.includes(folder) || self.include.iter().flat_map(Globs::written).any(reaches)
    }

    fn wants(&self, path: &str) -> bool {
        self.may_be_code(path) && self.includes(path) || self.is_manifest(path)
    }

    fn key(&self) -> String {
        format!("code {:?}", (self.include.as_ref().map(Globs::written), self.exclude.written()))
    }
}

/// The `generated` files are needed to trace what imports them, so `scan` and git cannot hide them.
pub(super) fn find(files: &dyn Files, readers: &'static Readers, scan: &Scan, generated: &[&str]) -> Found {
    let languages = readers.languages;
    let is_named =
        |name: &str| scan.include.iter().flat_map(Globs::written).any(|glob| glob.split('/').any(|it| it == name));
    let installed =
        languages.iter().flat_map(|it| it.conventions().installed).copied().filter(|it| !is_named(it)).collect();
    let scope = Arc::new(Scope { readers, include: scan.include.clone(), exclude: scan.exclude.clone(), installed });
    let mut listing = files.list(scope.clone());
    let mut found = Found { unreadable: listing.closed, git_failure: listing.git_failure, ..Found::default() };
    let is_code = |it: &Unreadable| language_of(languages, &it.path).is_some();
    found.unreadable.extend(listing.broken.into_iter().filter(is_code));
    found.unreadable.extend(listing.absent.into_iter().filter(|it| is_code(it) || it.cause.contains("submodule")));
    let environments = listing.files.iter().filter_map(|it| it.path.strip_suffix(ENVIRONMENT)?.strip_suffix('/'));
    let environments: Vec<String> =
        environments.filter(|it| !it.split('/').next_back().is_some_and(is_named)).map(|it| format!("{it}/")).collect();
    listing.files.retain(|it| !environments.iter().any(|folder| it.path.starts_with(folder)));

    // Of the paths to one file, the one with no link names it, or else the first.
    listing.files.order_by(|a, b| (a.real.is_some(), &a.path).cmp(&(b.real.is_some(), &b.path)));
    let has_links = listing.files.last().is_some_and(|it| it.real.is_some());
    let mut named: FxHashMap<PathBuf, String> = FxHashMap::default();
    for listed in listing.files {
        let script = || {
            language_of_script(languages, &files.bytes(listed.real.as_deref().unwrap_or(listed.path.as_ref())).ok()?)
        };
        let Some(language) =
            (if extension(&listed.path).is_some() { language_of(languages, &listed.path) } else { script() })
        else {
            match scope.is_manifest(&listed.path) {
                true => found.manifests.push(listed.path),
                false => found.unread.extend(extension(&listed.path).is_some().then_some(listed.path)),
            }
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
pub fn paths(files: &dyn Files, readers: &'static Readers, scan: &Scan) -> Vec<(String, &'static dyn Language)> {
    find(files, readers, scan, &[]).files.into_iter().map(|(listed, language)| (listed.path, language)).collect()
}
