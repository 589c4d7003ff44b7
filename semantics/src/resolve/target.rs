//! Resolves the list of files to generate.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::texts;
use crate::decode::{Located, items};
use crate::limit;
use crate::pattern::inside_root;
use crate::problem::Problems;
use crate::target::{Language, Target};
use crate::written;

/// `names` are those that `only` may list.
pub(super) fn resolve(files: &[written::File], names: &IndexSet<&str>, problems: &mut Problems) -> Vec<Target> {
    let (mut targets, mut paths) = (Vec::new(), HashMap::new());
    for Located { value: target, at } in files.iter().flat_map(|file| items(&file.generate)) {
        problems.spend(limit::TARGETS, 1, at);
        for name in items(&target.only).iter().filter(|name| !names.contains(name.value.as_str())) {
            problems.missing::<()>(name, "name", names.iter().copied());
        }
        let (Some(language), Some(written)) = (target.language, &target.path) else {
            problems.add(at, "a target needs a `language` and a `path`");
            continue;
        };
        if target.schemars.is_some() && language != Language::Rust {
            problems.add(at, "only a Rust target can have `schemars`");
        }
        let Some(path) = inside_root(&written.value, &written.at, problems) else { continue };
        if path.is_empty() || written.value.ends_with('/') {
            problems.add(&written.at, format!("`{}` is a folder, where a file is needed", written.value));
        }
        // Some file systems take two cases of a name for one file.
        if let Some(first) = paths.insert(path.to_lowercase(), &written.at) {
            problems.duplicate(&written.at, &format!("the path `{path}`"), first);
        }
        let only = target.only.as_ref().map(|only| texts(&only.0));
        targets.push(Target { at: written.at.clone(), language, path, only, schemars: target.schemars == Some(true) });
    }
    targets
}
