//! Finds the files of the scan.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use rustc_hash::{FxHashMap, FxHashSet};
use vocable_semantics::Scan;

use super::Unreadable;
use crate::git::Repository;
use crate::languages::{self, Language};

#[derive(Default)]
pub(super) struct Found {
    /// Each file once, in order of path: its path from the root, and on disk.
    pub files: Vec<(String, PathBuf, &'static dyn Language)>,
    /// Other paths to those files, through symbolic links.
    pub links: Vec<(String, String)>,
    pub manifests: Vec<String>,
    pub unreadable: Vec<Unreadable>,
    pub git_failure: Option<String>,
}

/// The `generated` files are needed to trace what imports them, so `scan` and git cannot hide them.
/// A copy of a commit is no work tree: all of it is tracked.
pub(super) fn find(root: &Path, scan: &Scan, generated: &[&str], is_work_tree: bool) -> Found {
    let walk = |start: &Path, ignores: bool, in_repository: bool| {
        let (base, exclude) = (root.to_owned(), scan.exclude.clone());
        // Only the ignore files that are committed count, so that every checkout scans the same.
        let mut builder = WalkBuilder::new(start);
        builder.standard_filters(false).git_ignore(ignores).require_git(in_repository).parents(in_repository);
        builder.follow_links(true).filter_entry(move |entry| {
            entry.depth() == 0 || entry.file_name() != ".git" && !exclude.matches(&relative(&base, entry.path()))
        });
        builder.build()
    };
    let (mut found, repository) = (Found::default(), Repository::around(root).filter(|_| is_work_tree));
    let mut entries: Vec<_> = walk(root, is_work_tree, repository.is_some()).collect();
    match repository.map(|it| it.tracked(root)).transpose() {
        // An ignore file does not hide what is committed.
        Ok(tracked) => {
            let met: FxHashSet<&Path> = entries.iter().flatten().map(|entry| entry.path()).collect();
            let tracked = tracked.iter().flatten().filter(|path| !scan.exclude.matches(path)).map(|it| root.join(it));
            let missed: BTreeSet<PathBuf> = tracked.filter(|it| !met.contains(it.as_path()) && it.exists()).collect();
            entries.extend(missed.iter().flat_map(|path| walk(path, false, false)));
        }
        Err(error) => found.git_failure = Some(error.to_string()),
    }
    let is_included = |path: &str| scan.include.as_ref().is_none_or(|include| include.matches(path));

    let mut folders: FxHashMap<PathBuf, PathBuf> = FxHashMap::default();
    let mut by_identity: FxHashMap<OsString, Vec<_>> = FxHashMap::default();
    for entry in entries {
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
            // Resolving a path takes a system call for each of its parts, so a folder's is kept.
            let resolve = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
            let identity = match entry.path().parent().filter(|_| !entry.path_is_symlink() && entry.depth() > 0) {
                Some(folder) => {
                    folders.entry(folder.to_owned()).or_insert_with(|| resolve(folder)).join(entry.file_name())
                }
                None => resolve(entry.path()),
            };
            let is_link = identity != entry.path();
            by_identity.entry(identity.into()).or_default().push((is_link, path, entry.into_path(), language));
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
    found.unreadable.sort_by(|a, b| a.path.cmp(&b.path));
    found.unreadable.dedup_by(|a, b| a.path == b.path);
    found
}

fn relative(root: &Path, path: &Path) -> String {
    path.strip_prefix(root).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}
