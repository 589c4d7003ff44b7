//! Finds the file behind a specifier: relative, through `tsconfig.json`, or a workspace package.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde_json::Value;
use vocable_ir::{FileId, FileSet, Files, Order, Resolver, Target};

use super::implicit::Implicit;
use crate::path::{ancestors, join, split_path};

const EXTENSIONS: [&str; 10] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "d.ts", "vue"];
/// The aliases that a framework sets up in a configuration which its build writes.
const FRAMEWORKS: [(&str, &[&str], &[&str]); 4] = [
    ("nuxt", &["~/*", "@/*"], &["app/*", "*"]),
    ("nuxt", &["~~/*", "@@/*"], &["*"]),
    ("@sveltejs/kit", &["$lib/*"], &["src/lib/*"]),
    ("@sveltejs/kit", &["$lib"], &["src/lib"]),
];
/// How many files deep `extends` and `references` are followed.
const MAX_CONFIG_DEPTH: usize = 8;

/// Patterns with at most one `*`, each with the paths from the root that it stands for.
type Aliases = IndexMap<String, Vec<String>>;

#[derive(Default)]
struct Config {
    base: Option<String>,
    /// As written, with the folder of the file that holds them.
    paths: Option<(String, Value)>,
}

pub(super) struct Modules {
    scanned: Arc<FileSet>,
    implicit: Implicit,
    /// By the folder whose files they apply to.
    aliases: FxHashMap<String, Aliases>,
    packages: Aliases,
    /// What each folder that has a manifest stands for.
    mains: Aliases,
    /// For a file that is one of an entry's conditions, the files of the others.
    alternatives: FxHashMap<FileId, Vec<FileId>>,
    /// For each file, the patterns that name it with no `*`.
    exact: OnceLock<FxHashMap<FileId, Vec<String>>>,
}

/// A manifest that cannot be read leaves its imports unresolved, and so their values unknown.
fn json(files: &dyn Files, path: &str) -> Value {
    let text = files.text(path.as_ref()).unwrap_or_default();
    jsonc_parser::parse_to_serde_value(&text, &Default::default()).unwrap_or_default()
}

impl Modules {
    pub fn new(scanned: Arc<FileSet>, files: &dyn Files) -> Self {
        let (aliases, packages, mains, alternatives, exact) = Default::default();
        let mut modules = Self {
            scanned: scanned.clone(),
            implicit: Implicit::new(&scanned),
            aliases,
            packages,
            mains,
            alternatives,
            exact,
        };
        let named =
            |wanted: &'static [&str]| scanned.manifests.iter().filter(|path| wanted.contains(&split_path(path).1));
        named(&["package.json"]).for_each(|path| modules.add_package(split_path(path).0, &json(files, path)));
        for path in named(&["tsconfig.json", "jsconfig.json"]) {
            let mut aliases = modules.aliases.remove(split_path(path).0).unwrap_or_default();
            modules.add_project(files, path, 0, &mut aliases);
            modules.aliases.insert(split_path(path).0.to_owned(), aliases);
        }
        modules
    }

    fn add_package(&mut self, folder: &str, manifest: &Value) {
        // An entry usually names what the build makes, and the scan holds its source.
        let sources_of = |entry: &Value| -> Vec<String> {
            let built = strings(entry).into_iter().map(|path| path.trim_start_matches("./"));
            built
                .flat_map(|path| {
                    let stem = path.strip_suffix(".d.ts").unwrap_or(path);
                    let inner = stem.split_once('/').map_or(stem, |(_, inner)| inner);
                    [join(folder, &format!("src/{inner}")), join(folder, path)]
                })
                .collect()
        };
        let is_subpaths =
            |entry: &Value| entry.as_object().is_some_and(|it| it.keys().all(|key| key.starts_with(['.', '#'])));
        for listed in [&manifest["imports"], &manifest["exports"]] {
            let entries = if is_subpaths(listed) {
                listed.as_object().into_iter().flat_map(|it| it.values()).collect()
            } else {
                vec![listed]
            };
            for entry in entries {
                let conditions = strings(entry).into_iter().filter(|it| !it.ends_with(".d.ts"));
                let files: Vec<FileId> =
                    conditions.filter_map(|it| sources_of(&it.into()).iter().find_map(|it| self.file(it))).collect();
                self.alternatives.extend(files.iter().map(|file| (*file, files.clone())));
            }
        }
        self.mains
            .insert(folder.to_owned(), ["module", "main"].iter().flat_map(|key| sources_of(&manifest[key])).collect());
        for (pattern, entry) in manifest["imports"].as_object().into_iter().flatten() {
            self.aliases.entry(folder.to_owned()).or_default().insert(pattern.clone(), sources_of(entry));
        }
        let uses =
            |package: &str| ["dependencies", "devDependencies"].iter().any(|it| !manifest[it][package].is_null());
        for (_, patterns, targets) in FRAMEWORKS.iter().filter(|it| uses(it.0)) {
            let alias = |it: &&str| ((*it).to_owned(), targets.iter().map(|it| join(folder, it)).collect());
            self.aliases.entry(folder.to_owned()).or_default().extend(patterns.iter().map(alias));
        }
        let Some(name) = manifest["name"].as_str() else { return };
        let mut add = |subpath: &str, paths: Vec<String>| {
            self.packages.entry(format!("{name}{}", subpath.trim_start_matches('.'))).or_default().extend(paths);
        };
        match manifest["exports"].as_object().filter(|exports| exports.keys().all(|key| key.starts_with('.'))) {
            Some(exports) => exports.iter().for_each(|(subpath, entry)| add(subpath, sources_of(entry))),
            None => add("", sources_of(&manifest["exports"])),
        }
        ["source", "module", "main"].into_iter().for_each(|key| add("", sources_of(&manifest[key])));
        add("", vec![join(folder, "src"), folder.to_owned()]);
        add("/*", vec![join(folder, "*"), join(folder, "src/*")]);
    }

    fn add_project(&self, files: &dyn Files, path: &str, depth: usize, aliases: &mut Aliases) {
        let mut config = Config::default();
        self.inherit(files, path, 0, &mut config);
        if let Some((_, own)) = config.base.as_ref().and_then(|it| it.split_once("${configDir}")) {
            config.base = Some(join(split_path(path).0, own));
        }
        if let Some((folder, Value::Object(paths))) = &config.paths {
            for (pattern, targets) in paths {
                let base = config.base.as_ref().unwrap_or(folder);
                let targets = strings(targets).into_iter().map(|target| match target.strip_prefix("${configDir}") {
                    Some(own) => join(split_path(path).0, own),
                    None => join(base, target),
                });
                aliases.entry(pattern.clone()).or_default().extend(targets);
            }
        }
        if let Some(base) = &config.base {
            aliases.entry("*".to_owned()).or_default().push(join(base, "*"));
        }
        let references = json(files, path)["references"].take();
        for reference in references.as_array().into_iter().flatten().filter(|_| depth < 1) {
            let target = join(split_path(path).0, reference["path"].as_str().unwrap_or_default());
            if target.ends_with(".json") && split_path(&target).0 == split_path(path).0 {
                self.add_project(files, &target, depth + 1, aliases);
            }
        }
    }

    fn inherit(&self, files: &dyn Files, path: &str, depth: usize, config: &mut Config) {
        let (folder, mut file) = (split_path(path).0, json(files, path));
        for parent in strings(&file["extends"]).into_iter().take(4).filter(|_| depth < MAX_CONFIG_DEPTH) {
            let candidates = match parent.starts_with('.') {
                true => vec![join(folder, parent)],
                false => expand(&self.packages, parent),
            };
            let mut paths =
                candidates.into_iter().flat_map(|it| [format!("{it}.json"), join(&it, "tsconfig.json"), it]);
            if let Some(parent) = paths.find(|it| it != path && files.is_file(it)) {
                self.inherit(files, &parent, depth + 1, config);
            }
        }
        let Some(options) = file.get_mut("compilerOptions") else { return };
        if let Some(base) = options["baseUrl"].as_str() {
            config.base = Some(join(folder, base));
        }
        if let Some(paths) = options.get_mut("paths") {
            config.paths = Some((folder.to_owned(), paths.take()));
        }
    }

    fn file(&self, path: &str) -> Option<FileId> {
        // Most imports are of a library, and try every candidate of every alias, so the candidates share one string.
        let mut candidate = String::with_capacity(path.len() + 16);
        let mut find = |parts: [&str; 3]| {
            candidate.clear();
            candidate.extend(parts);
            self.scanned.find(&candidate)
        };
        // `./a.js` names `a.ts`, which is where it will be built from.
        let built = [(".js", ".ts"), (".js", ".tsx"), (".jsx", ".tsx"), (".mjs", ".mts"), (".cjs", ".cts")];
        (built.into_iter().find_map(|(built, source)| find([path.strip_suffix(built)?, source, ""])))
            .or_else(|| self.scanned.find(path))
            .or_else(|| EXTENSIONS.into_iter().find_map(|extension| find([path, ".", extension])))
            .or_else(|| {
                let index = join(path, "index");
                EXTENSIONS.into_iter().find_map(|extension| find([&index, ".", extension]))
            })
    }

    fn find_exact(&self) -> FxHashMap<FileId, Vec<String>> {
        let mut exact: FxHashMap<FileId, Vec<String>> = FxHashMap::default();
        let mains = self.mains.iter().map(|(folder, paths)| (split_path(folder).1, paths));
        let patterns =
            self.aliases.values().chain([&self.packages]).flatten().map(|(pattern, paths)| (pattern.as_str(), paths));
        for (pattern, paths) in patterns.chain(mains.filter(|it| !it.0.is_empty())) {
            paths
                .iter()
                .filter_map(|path| self.file(path))
                .for_each(|it| exact.entry(it).or_default().push(pattern.to_owned()));
        }
        exact
    }
}

/// Every string in a JSON value, in order.
fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(entries) => entries.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// The paths that `specifier` may stand for, those of the most specific pattern first.
fn expand(aliases: &Aliases, specifier: &str) -> Vec<String> {
    let mut matches: Vec<(usize, &str, &Vec<String>)> = (aliases.iter())
        .filter_map(|(pattern, targets)| match pattern.split_once('*') {
            Some((head, tail)) => Some((head.len(), specifier.strip_prefix(head)?.strip_suffix(tail)?, targets)),
            None => (pattern == specifier).then_some((usize::MAX, "", targets)),
        })
        .collect();
    matches.order_by_key(|(specificity, ..)| std::cmp::Reverse(*specificity));
    (matches.into_iter())
        .flat_map(|(_, star, targets)| targets.iter().map(move |target| join("", &target.replace('*', star))))
        .collect()
}

impl Resolver for Modules {
    fn resolve(&self, from: FileId, specifier: &str) -> Vec<Target> {
        let folder = split_path(&self.scanned.get(from).path).0;
        let candidates = match specifier.starts_with('.') {
            true => vec![join(folder, specifier)],
            false => {
                let aliases = ancestors(folder).filter_map(|folder| self.aliases.get(folder)).chain([&self.packages]);
                aliases.flat_map(|aliases| expand(aliases, specifier)).collect()
            }
        };
        if let Some(files) = self.implicit.resolve(&self.scanned, from, specifier, &candidates) {
            return files.into_iter().map(Target::File).collect();
        }
        let main = |path: &String| self.mains.get(path)?.iter().find_map(|it| self.file(it));
        let found = candidates.iter().find_map(|path| self.file(path).or_else(|| main(path)));
        let others = found.filter(|_| !specifier.starts_with('.')).and_then(|it| self.alternatives.get(&it));
        let others = others.into_iter().flatten().copied().filter(|it| Some(*it) != found);
        let mut all: Vec<Target> = found.into_iter().chain(others).map(Target::File).collect();
        all.dedup();
        all
    }

    fn submodule(&self, _package: Target, _name: &str) -> Option<Target> {
        None
    }

    fn spellings(&self, file: FileId) -> Vec<String> {
        let (folder, name) = split_path(&self.scanned.get(file).path);
        let stem = name.split('.').next().unwrap_or(name);
        let mut spellings = vec![stem.to_owned()];
        if stem == "index" && !folder.is_empty() {
            // SvelteKit and Nuxt name a folder so.
            spellings.extend(["", "$"].map(|mark| format!("{mark}{}", split_path(folder).1)));
        }
        spellings.extend(self.exact.get_or_init(|| self.find_exact()).get(&file).into_iter().flatten().cloned());
        spellings.extend_from_slice(self.implicit.spellings(file));
        spellings.order_by(Ord::cmp);
        spellings.dedup();
        spellings
    }

    /// An alias that only a bundler knows cannot be resolved, so the file's name has to do.
    fn may_mean(&self, specifier: &str, spellings: &[String]) -> bool {
        let name = specifier.rsplit_once('/').map(|(_, name)| name).or(specifier.strip_prefix(['$', '~', '#', '@']));
        let stem = name.and_then(|name| name.split('.').next());
        spellings.iter().any(|spelling| stem == Some(spelling))
    }

    fn folder(&self, file: FileId) -> Option<&str> {
        let (folder, name) = split_path(&self.scanned.get(file).path);
        name.starts_with("index.").then_some(folder)
    }
}
