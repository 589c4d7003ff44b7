//! Finds the files of the scan.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use vocable_semantics::Scan;

use super::Unreadable;
use crate::languages::{self, Language};

#[derive(Default)]
pub(super) struct Found {
    /// Each file once, in order of path: its path from the root, and on disk.
    pub files: Vec<(String, PathBuf, &'static dyn Language)>,
    /// Other paths to those files, through symbolic links.
    pub links: Vec<(String, String)>,
    pub manifests: Vec<String>,
    pub unreadable: Vec<Unreadable>,
}

/// The `generated` files are needed to trace what imports them, so `scan` and git cannot hide them.
pub(super) fn find(root: &Path, scan: &Scan, generated: &[&str]) -> Found {
    let (base, exclude) = (root.to_owned(), scan.exclude.clone());
    // Only the ignore files that are committed count, so that every checkout scans the same.
    let walk = WalkBuilder::new(root)
        .standard_filters(false)
        .git_ignore(true)
        .require_git(root.ancestors().any(|folder| folder.join(".git").exists()))
        .parents(root.ancestors().any(|folder| folder.join(".git").exists()))
        .follow_links(true)
        .filter_entry(move |entry| {
            entry.depth() == 0 || entry.file_name() != ".git" && !exclude.matches(&relative(&base, entry.path()))
        })
        .build();
    let is_included = |path: &str| scan.include.as_ref().is_none_or(|include| include.matches(path));

    let mut found = Found::default();
    let mut by_identity: BTreeMap<PathBuf, Vec<_>> = BTreeMap::new();
    for entry in walk {
        let entry = match entry {
            Ok(entry) => entry,
            // What a loop of links leads to is reached by another path.
            Err(error) if error.io_error().is_none() => continue,
            Err(error) => {
                let disk = path_of(&error).unwrap_or(root);
                let path = relative(root, disk);
                let is_source = languages::of_path(&path).is_some() && is_included(&path);
                if (is_source || disk.is_dir()) && !scan.exclude.matches(&path) {
                    let cause = std::fs::File::open(disk).err().map_or(error.to_string(), |it| it.to_string());
                    found.unreadable.push(Unreadable { path, cause });
                }
                continue;
            }
        };
        if !entry.file_type().is_some_and(|kind| kind.is_file()) {
            continue;
        }
        let path = relative(root, entry.path());
        if let Some(language) = languages::of_path(&path).filter(|_| is_included(&path)) {
            let identity = entry.path().canonicalize().unwrap_or_else(|_| entry.path().to_owned());
            let is_link = identity != entry.path();
            by_identity.entry(identity).or_default().push((is_link, path, entry.into_path(), language));
        } else if path.ends_with(".json") || path.ends_with("Cargo.toml") {
            found.manifests.push(path);
        }
    }
    for mut paths in by_identity.into_values() {
        paths.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        let (_, path, disk, language) = paths.remove(0);
        found.links.extend(paths.into_iter().map(|(_, link, ..)| (link, path.clone())));
        found.files.push((path, disk, language));
    }
    for path in generated {
        let is_known =
            found.files.iter().any(|(known, ..)| known == path) || found.links.iter().any(|(link, _)| link == path);
        let language = languages::of_path(path).filter(|_| !is_known && root.join(path).is_file());
        found.files.extend(language.map(|language| (path.to_string(), root.join(path), language)));
    }
    found.files.sort_by(|a, b| a.0.cmp(&b.0));
    found.manifests.sort();
    found
}

fn relative(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}
