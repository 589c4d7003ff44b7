//! Finds the file behind a Python import, without knowing how the program is launched.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use vocable_ir::{FileId, FileSet, Resolver, Target, word};

use super::library::is_standard_module;
use crate::path::{ancestors, join, split_path};

pub(super) struct Modules {
    scanned: Arc<FileSet>,
    folders: FxHashSet<String>,
    /// For each name that could start an absolute import, the folders that would be its source root.
    roots: FxHashMap<String, Vec<String>>,
}

impl Modules {
    pub fn new(scanned: Arc<FileSet>) -> Self {
        let mut modules = Self { scanned: scanned.clone(), folders: FxHashSet::default(), roots: FxHashMap::default() };
        for stem in scanned.all().iter().filter_map(|file| file.path.strip_suffix(".py")) {
            for path in ancestors(stem).filter(|path| !path.is_empty()) {
                if path != stem && !modules.folders.insert(path.to_owned()) {
                    break;
                }
                let (parent, name) = split_path(path);
                if !modules.is_package(parent) || split_path(parent).1 == "src" {
                    modules.roots.entry(name.to_owned()).or_default().push(parent.to_owned());
                }
            }
        }
        modules
    }

    fn is_package(&self, folder: &str) -> bool {
        self.scanned.find(&join(folder, "__init__.py")).is_some()
    }

    fn at(&self, folder: &str, dotted: &str) -> Option<Target> {
        let path = join(folder, &dotted.replace('.', "/"));
        let module = || self.scanned.find(&format!("{path}.py")).filter(|_| !dotted.is_empty());
        let file = self.scanned.find(&join(&path, "__init__.py")).or_else(module);
        let is_folder = path.is_empty() || self.folders.contains(path.as_str());
        file.map(Target::File).or_else(|| is_folder.then(|| Target::Folder(word(&path))))
    }
}

impl Resolver for Modules {
    fn resolve(&self, from: FileId, specifier: &str) -> Vec<Target> {
        let folder = split_path(&self.scanned.get(from).path).0;
        let dotted = specifier.trim_start_matches('.');
        if let Some(levels) = (specifier.len() - dotted.len()).checked_sub(1) {
            return ancestors(folder).nth(levels).and_then(|base| self.at(base, dotted)).into_iter().collect();
        }
        let (top, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
        // A package imports its own modules by its full name.
        let is_other = |target: &Target| *target != Target::File(from) || self.folder(from).is_some();
        let is_file = |target: &Target| matches!(target, Target::File(_));
        if is_standard_module(top) {
            let beside = self.at(folder, dotted).filter(|_| !self.is_package(folder));
            return beside.filter(is_other).filter(is_file).into_iter().collect();
        }
        // The nearest source root above the importer wins. Failing that, any root may be on the path.
        let above = ancestors(folder).filter(|root| root.is_empty() || !self.is_package(root));
        let elsewhere = self.roots.get(top).into_iter().flatten().map(String::as_str);
        let find = |root| self.at(root, dotted).filter(is_other);
        let near: Vec<Target> = above.filter_map(find).collect();
        if let Some(nearest) = near.iter().copied().find(is_file) {
            return vec![nearest];
        }
        let mut found: Vec<Target> = elsewhere.filter_map(find).collect();
        if found.iter().any(is_file) {
            found.retain(is_file);
        } else if !near.is_empty() {
            found = near;
        }
        if found.is_empty() && self.scanned.root_name.as_deref() == Some(top) {
            found.extend(self.at("", rest));
        }
        if found.is_empty() {
            // A script in a package has its own folder on the path.
            found.extend(find(folder).filter(is_file));
        }
        found
    }

    fn submodule(&self, package: Target, name: &str) -> Option<Target> {
        let folder = match package {
            Target::File(file) => self.folder(file)?,
            Target::Folder(folder) => folder.as_str(),
        };
        // A package with no `__init__.py` may have a part under each source root.
        let parts = self.roots.get(split_path(folder).1).filter(|_| matches!(package, Target::Folder(_)));
        let elsewhere = parts.into_iter().flatten().map(|root| join(root, split_path(folder).1));
        self.at(folder, name).or_else(|| elsewhere.filter(|it| !self.is_package(it)).find_map(|it| self.at(&it, name)))
    }

    /// A launcher may put any folder on the path, so the end of a dotted name has to do.
    fn may_mean(&self, specifier: &str, spellings: &[String]) -> bool {
        let (top, last) = (specifier.split('.').next().unwrap_or_default(), specifier.rsplit('.').next());
        let is_ours = specifier.contains('.') && self.folders.iter().any(|it| split_path(it).1 == top);
        (is_ours || top.is_empty() || top == specifier && !is_standard_module(top))
            && spellings.iter().any(|it| last == Some(it))
    }

    fn spellings(&self, file: FileId) -> Vec<String> {
        let path = self.scanned.get(file).path.trim_end_matches(".py").trim_end_matches("/__init__");
        let root = self.scanned.root_name.as_deref().filter(|_| path == "__init__");
        vec![root.unwrap_or(split_path(path).1).to_owned()]
    }

    fn folder(&self, file: FileId) -> Option<&str> {
        let (folder, name) = split_path(&self.scanned.get(file).path);
        (name == "__init__.py").then_some(folder)
    }
}
