//! The code that a project holds and does not write: what is installed, built or kept for history.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use vocable_semantics::Scan;

const INSTALLED: [&str; 6] = ["node_modules", "site-packages", "vendor", "_vendor", "third_party", "bower_components"];
/// Only JavaScript is built into these. A Python package may be called `build`.
const BUILT: [&str; 5] = ["dist", "build", "out", ".next", "coverage"];
/// Migrations repeat each set as it once was.
const HISTORY: [&str; 2] = ["migrations", "_migrations"];
/// A file whose lines are longer on average is minified.
const MAX_LINE_BYTES: usize = 250;

/// Globs that leave such code out of `scan`.
pub(super) fn strays(root: &Path, scan: &Scan) -> Vec<String> {
    let mut globs = BTreeSet::new();
    let mut scripts: BTreeMap<String, (Vec<String>, usize)> = BTreeMap::new();
    for path in crate::sources::paths(root, scan) {
        let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
        let is_script = [".js", ".mjs", ".cjs", ".d.ts"].iter().any(|end| name.ends_with(end));
        let parts: Vec<&str> = folders.split('/').collect();
        if let Some(name) = parts.iter().find(|it| INSTALLED.contains(it) || HISTORY.contains(it)) {
            globs.insert(format!("**/{name}"));
        } else if let Some(depth) = parts.iter().position(|it| is_script && BUILT.contains(it)) {
            globs.insert(parts[..=depth].join("/"));
        } else if name.ends_with(".min.js") {
            globs.insert("**/*.min.js".to_owned());
        } else {
            let (minified, others) = scripts.entry(folders.to_owned()).or_default();
            let bytes = if is_script { std::fs::read(root.join(&path)).unwrap_or_default() } else { Vec::new() };
            match bytes.len() / bytes.split(|byte| *byte == b'\n').count() > MAX_LINE_BYTES {
                true => minified.push(path.clone()),
                false => *others += if is_script { 1 } else { usize::from(u16::MAX) },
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
