//! The code that a project holds and does not write: what is installed, built or kept for history.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use vocable_analysis::sources::{self, HISTORY, is_migration};
use vocable_ir::Files;
use vocable_languages::{LANGUAGES, READERS};
use vocable_semantics::Scan;

/// Copies of other projects' code, in any language.
const VENDORED: [&str; 3] = ["vendor", "_vendor", "third_party"];

/// A file whose lines are longer on average is minified.
const MAX_LINE_BYTES: usize = 250;

/// Globs that leave such code out of `scan`.
pub(super) fn strays(files: &dyn Files, scan: &Scan) -> Vec<String> {
    // One language's packages may hold code in another.
    let installed = LANGUAGES.iter().flat_map(|language| language.conventions().installed);
    let foreign: Vec<&str> = installed.chain(&VENDORED).copied().collect();
    let mut globs = BTreeSet::new();
    // By folder: the minified files, and how much speaks against the rest being built too.
    let mut scripts: BTreeMap<String, (Vec<String>, usize)> = BTreeMap::new();
    let paths = sources::paths(files, READERS, scan);
    let histories = histories(files, paths.iter().map(|it| it.0.as_str()));
    let is_live = |name: &str| histories.iter().any(|it| !it.1 && it.0.rsplit('/').next() == Some(name));
    for (path, language) in paths {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let build = language.conventions().build.as_ref().filter(|it| it.endings.iter().any(|end| name.ends_with(end)));
        let parts: Vec<&str> = folders.split('/').collect();
        if let Some(name) = parts.iter().find(|it| foreign.contains(it)) {
            globs.insert(format!("**/{name}"));
        } else if let Some(folder) = history_of(&path).filter(|it| histories[*it]) {
            let name = folder.rsplit('/').next().unwrap_or(folder);
            globs.insert(if is_live(name) { folder.to_owned() } else { format!("**/{name}") });
        } else if let Some(depth) = build.and_then(|build| parts.iter().position(|it| build.folders.contains(it))) {
            globs.insert(parts[..=depth].join("/"));
        } else if let Some(build) = build.filter(|it| name.ends_with(it.minified)) {
            globs.insert(format!("**/*{}", build.minified));
        } else {
            let (minified, others) = scripts.entry(folders.to_owned()).or_default();
            match build {
                Some(_) if is_minified(files, &path) => minified.push(path.clone()),
                Some(_) => *others += 1,
                None => *others += usize::from(u16::MAX),
            }
        }
    }
    // A bundler's small chunks do not look minified.
    for (folder, (minified, others)) in scripts {
        match minified.len() > others && !folder.is_empty() {
            true => drop(globs.insert(format!("{folder}/*.*"))),
            false => globs.extend(minified),
        }
    }
    globs.into_iter().collect()
}

/// The outermost folder around a file that has a name for migrations.
fn history_of(path: &str) -> Option<&str> {
    let mut folders = path.match_indices('/').map(|it| &path[..it.0]);
    folders.find(|it| it.rsplit('/').next().is_some_and(|it| HISTORY.contains(&it)))
}

/// Each such folder, and whether it holds a migration or else no code to speak of.
fn histories<'p>(files: &dyn Files, paths: impl Iterator<Item = &'p str>) -> BTreeMap<String, bool> {
    let mut folders = BTreeMap::<String, Vec<&str>>::new();
    paths.for_each(|path| {
        history_of(path).into_iter().for_each(|it| folders.entry(it.to_owned()).or_default().push(path))
    });
    let is_step = |path: &&str| is_migration(path, &files.text(path.as_ref()).unwrap_or_default());
    let is_setup = |path: &&str| ["/__init__.py", "/env.py"].iter().any(|it| path.ends_with(it));
    folders.into_iter().map(|(folder, own)| (folder, own.iter().all(is_setup) || own.iter().any(is_step))).collect()
}

fn is_minified(files: &dyn Files, path: &str) -> bool {
    match files.bytes(path.as_ref()) {
        Ok(bytes) => bytes.len() / bytes.split(|byte| *byte == b'\n').count() > MAX_LINE_BYTES,
        Err(error) => error.kind() == ErrorKind::FileTooLarge,
    }
}
