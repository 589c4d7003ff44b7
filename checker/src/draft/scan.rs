//! The code that a project holds and does not write: what is installed, built or kept for history.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use vocable_analysis::sources::{self, HISTORY};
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
    let foreign: Vec<&str> = installed.chain(&VENDORED).chain(&HISTORY).copied().collect();
    let mut globs = BTreeSet::new();
    // By folder: the minified files, and how much speaks against the rest being built too.
    let mut scripts: BTreeMap<String, (Vec<String>, usize)> = BTreeMap::new();
    for (path, language) in sources::paths(files, READERS, scan) {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let build = language.conventions().build.as_ref().filter(|it| it.endings.iter().any(|end| name.ends_with(end)));
        let parts: Vec<&str> = folders.split('/').collect();
        if let Some(name) = parts.iter().find(|it| foreign.contains(it)) {
            globs.insert(format!("**/{name}"));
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

fn is_minified(files: &dyn Files, path: &str) -> bool {
    match files.bytes(path.as_ref()) {
        Ok(bytes) => bytes.len() / bytes.split(|byte| *byte == b'\n').count() > MAX_LINE_BYTES,
        Err(error) => error.kind() == ErrorKind::FileTooLarge,
    }
}
