//! Finds the file of a module, as Cargo and rustc lay them out.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use toml::{Table, Value};
use vocable_ir::{FileId, FileSet, Files, Order, Resolver, Target, word, words_in};

use super::{CRATES, EXPANSION};
use crate::path::{ancestors, join, split_path};

pub(super) struct Modules {
    scanned: Arc<FileSet>,
    /// The libraries, by each name that code uses for them.
    crates: FxHashMap<String, FileId>,
    /// By a manifest's folder, and the name that it gives a dependency in place of the package's own.
    renamed: FxHashMap<(String, String), FileId>,
    /// The roots that a manifest names.
    named_roots: FxHashSet<FileId>,
}

fn text<'t>(table: &'t Table, section: &str, key: &str) -> Option<&'t str> {
    table.get(section)?.get(key)?.as_str()
}

impl Modules {
    pub fn new(scanned: Arc<FileSet>, files: &dyn Files) -> Self {
        let mut modules = Self {
            scanned: scanned.clone(),
            crates: FxHashMap::default(),
            renamed: FxHashMap::default(),
            named_roots: FxHashSet::default(),
        };
        let mut renames = Vec::new();
        for path in scanned.manifests.iter().filter(|path| split_path(path).1 == "Cargo.toml") {
            let read = files.text(path.as_ref());
            let Some(manifest) = read.ok().and_then(|text| text.parse::<Table>().ok()) else { continue };
            let file = |relative: &str| scanned.find(&join(split_path(path).0, relative));
            let library = file(text(&manifest, "lib", "path").unwrap_or("src/lib.rs"));
            let names = [text(&manifest, "package", "name"), text(&manifest, "lib", "name")].into_iter().flatten();
            modules.crates.extend(names.filter_map(|name| Some((name.replace('-', "_"), library?))));
            let binaries = manifest.get("bin").and_then(Value::as_array).into_iter().flatten();
            modules.named_roots.extend(binaries.filter_map(|it| file(it.get("path")?.as_str()?)).chain(library));
            let lists = [manifest.get("dependencies"), manifest.get("workspace").and_then(|it| it.get("dependencies"))];
            for (name, dependency) in lists.into_iter().flatten().filter_map(Value::as_table).flatten() {
                let package = dependency.get("package").and_then(Value::as_str);
                renames.extend(
                    package
                        .map(|package| (split_path(path).0, [name.as_str(), package].map(|it| it.replace('-', "_")))),
                );
            }
        }
        for (folder, [name, package]) in renames {
            modules.renamed.extend(modules.crates.get(&package).map(|file| ((folder.to_owned(), name), *file)));
        }
        modules
    }

    /// The library that code in `folder` calls `name`.
    fn library(&self, folder: &str, name: &str) -> Option<FileId> {
        let mut folders = ancestors(folder).filter(|_| !self.renamed.is_empty());
        folders.find_map(|it| self.renamed.get(&(it.to_owned(), name.to_owned()))).or(self.crates.get(name)).copied()
    }

    fn path(&self, file: FileId) -> &str {
        &self.scanned.get(file).path
    }

    fn is_root(&self, file: FileId) -> bool {
        let (folder, name) = split_path(self.path(file));
        let is_beside_a_manifest = |folder| self.scanned.manifests.binary_search(&join(folder, "Cargo.toml")).is_ok();
        let (above, last) = split_path(folder);
        self.named_roots.contains(&file)
            || matches!(name, "lib.rs" | "main.rs")
            || folder == "src/bin"
            || folder.ends_with("/src/bin")
            || matches!(last, "examples" | "tests" | "benches") && is_beside_a_manifest(above)
            || name == "build.rs" && is_beside_a_manifest(folder)
    }

    /// The folder of the modules that `file` declares.
    fn home(&self, file: FileId) -> &str {
        let (path, (folder, name)) = (self.path(file), split_path(self.path(file)));
        if name == "mod.rs" || self.is_root(file) { folder } else { path.trim_end_matches(".rs") }
    }

    fn child(&self, file: FileId, name: &str) -> Option<FileId> {
        let path = join(self.home(file), name);
        let found = self.scanned.find(&format!("{path}.rs")).or_else(|| self.scanned.find(&join(&path, "mod.rs")));
        found.filter(|_| self.declares(file, name))
    }

    fn declares(&self, file: FileId, name: &str) -> bool {
        let text = &self.scanned.get(file).text;
        text.match_indices("mod ")
            .any(|(at, _)| words_in(&text[at + 4..]).find(|(_, it)| *it != "r").is_some_and(|(_, it)| it == name))
    }

    /// A library and a binary may both declare one file.
    fn parents(&self, file: FileId) -> Vec<FileId> {
        let (folder, name) = split_path(self.home(file));
        let usual = [format!("{folder}.rs"), join(folder, "mod.rs"), join(folder, "lib.rs"), join(folder, "main.rs")];
        let named = self.named_roots.iter().copied().filter(|root| self.home(*root) == folder);
        let mut parents: Vec<FileId> = usual.iter().filter_map(|path| self.scanned.find(path)).chain(named).collect();
        parents.retain(|parent| *parent != file && !self.is_root(file) && self.declares(*parent, name));
        parents.order_by_key(|parent| self.path(*parent));
        parents.dedup();
        parents
    }

    fn roots(&self, file: FileId) -> Vec<FileId> {
        let parents = self.parents(file);
        if self.is_root(file) {
            return vec![file];
        } else if !parents.is_empty() {
            return parents.into_iter().flat_map(|parent| self.roots(parent)).collect();
        }
        // A macro or a `#[path]` declares it.
        let within = |folder| ["lib.rs", "main.rs"].iter().find_map(|name| self.scanned.find(&join(folder, name)));
        ancestors(split_path(self.path(file)).0).find_map(within).into_iter().collect()
    }
}

impl Resolver for Modules {
    /// A last name that has no file is taken for an inline module, whose items its file exports too.
    fn resolve(&self, from: FileId, specifier: &str) -> Vec<Target> {
        let folder = split_path(self.path(from)).0;
        if specifier == CRATES {
            return vec![Target::Folder(word(folder))];
        }
        let (mut files, mut names) = (vec![from], specifier.split("::").enumerate().peekable());
        while let Some((position, name)) = names.next() {
            let is_last = names.peek().is_none();
            let step = |file: FileId| match name {
                EXPANSION => self.scanned.find(EXPANSION).into_iter().collect(),
                "crate" => self.roots(file),
                "super" => self.parents(file),
                "self" => vec![file],
                _ => {
                    let library = self.library(folder, name).filter(|_| position == 0);
                    let inline =
                        || (is_last && self.declares(file, name) && !specifier.starts_with("self")).then_some(file);
                    self.child(file, name).or(library).or_else(inline).into_iter().collect::<Vec<_>>()
                }
            };
            files = files.into_iter().flat_map(step).collect();
        }
        files.into_iter().map(Target::File).collect()
    }

    fn submodule(&self, package: Target, name: &str) -> Option<Target> {
        match package {
            Target::File(file) => self.child(file, name),
            Target::Folder(folder) => self.library(&folder, name),
        }
        .map(Target::File)
    }

    fn spellings(&self, _file: FileId) -> Vec<String> {
        Vec::new()
    }

    /// A path may be spelt in any number of ways, so any file may reach any other.
    fn folder(&self, _file: FileId) -> Option<&str> {
        Some("")
    }
}
