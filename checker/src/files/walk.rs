//! Lists a folder on disk, without what git ignores.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{MAIN_SEPARATOR, MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::Arc;

use ignore::{DirEntry, WalkBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use vocable_ir::{Inserted, Listed, Listing, Selection, Unreadable};

use crate::git::Repository;

pub(super) fn list(root: &Path, selection: &Arc<dyn Selection>) -> Listing {
    let walk = |start: &Path, ignores: bool, in_repository: bool| {
        let (base, selection) = (root.to_owned(), selection.clone());
        // Only the ignore files that are committed count, so that every checkout scans the same.
        let mut builder = WalkBuilder::new(start);
        builder.standard_filters(false).git_ignore(ignores).require_git(in_repository).parents(in_repository);
        builder.follow_links(true).filter_entry(move |entry| {
            entry.depth() == 0 || entry.file_name() != ".git" && !selection.excludes(&relative(&base, entry.path()))
        });
        builder.build()
    };
    let (mut listing, repository) = (Listing::default(), Repository::around(root));
    let mut entries: Vec<_> = walk(root, true, repository.is_some()).collect();
    match repository.as_ref().map(|it| it.tracked(root)).transpose() {
        // An ignore file does not hide what is committed.
        Ok(tracked) => {
            // A `Path` is hashed part by part, which takes far longer.
            let met: FxHashSet<&OsStr> = entries.iter().flatten().map(|entry| entry.path().as_os_str()).collect();
            let is_folder = |entry: &&DirEntry| entry.file_type().is_some_and(|kind| kind.is_dir());
            let folders = entries.iter().flatten().filter(is_folder).map(|entry| relative(root, entry.path()));
            let folders: FxHashSet<String> = folders.collect();
            // The only folder that git tracks is a submodule.
            let has_submodule = tracked.iter().flatten().any(|path| folders.contains(path));
            let tracked = tracked.iter().flatten().map(|path| (path, as_walked(root, path)));
            let missed = tracked.filter(|(path, disk)| !met.contains(disk.as_os_str()) && !selection.excludes(path));
            let (missed, gone): (Vec<PathBuf>, Vec<PathBuf>) =
                missed.map(|(_, disk)| disk).partition(|disk| disk.exists());
            let missed: BTreeSet<PathBuf> = missed.into_iter().inserted();
            if let Some(repository) = repository.filter(|_| !gone.is_empty() || has_submodule) {
                match repository.left_out(root) {
                    Ok(left_out) => listing.absent = absent(root, left_out, &**selection),
                    Err(error) => listing.git_failure = Some(error.to_string()),
                }
            }
            entries.extend(missed.iter().flat_map(|path| walk(path, false, false)));
        }
        Err(error) => listing.git_failure = Some(error.to_string()),
    }

    let mut folders = FxHashMap::default();
    for entry in entries {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                let path = relative(root, entry.path());
                if selection.wants(&path) {
                    let real = Some(real(&entry, &mut folders))
                        .filter(|it| it.as_os_str() != as_walked(root, &path).as_os_str());
                    listing.files.push(Listed { path, real });
                }
            }
            Err(error) if error.io_error().is_some() => {
                let disk = path_of(&error).unwrap_or(root);
                let (path, is_folder) = (relative(root, disk), disk.is_dir());
                if (is_folder || selection.wants(&path)) && !selection.excludes(&path) {
                    let cause = std::fs::File::open(disk).err().map_or(error.to_string(), |it| it.to_string());
                    if is_folder { &mut listing.closed } else { &mut listing.broken }.push(Unreadable { path, cause });
                }
            }
            // What a loop of links leads to is reached by another path.
            Ok(_) | Err(_) => {}
        }
    }
    listing
}

fn absent(root: &Path, [submodules, skipped]: [Vec<String>; 2], selection: &dyn Selection) -> Vec<Unreadable> {
    let is_empty = |path: &String| std::fs::read_dir(root.join(path)).map_or(true, |mut it| it.next().is_none());
    let submodules =
        submodules.into_iter().filter(|it| !selection.excludes(it) && selection.may_hold(it) && is_empty(it));
    let skipped =
        skipped.into_iter().filter(|it| !selection.excludes(it) && selection.wants(it) && !root.join(it).exists());
    let submodules =
        submodules.map(|path| Unreadable { path, cause: "it is a submodule that is not checked out".to_owned() });
    submodules
        .chain(skipped.map(|path| Unreadable { path, cause: "the sparse checkout leaves it out".to_owned() }))
        .collect()
}

/// Where a file is, past any links. Resolving a path takes a system call for each of its parts, so `folders`
/// keeps those that are known.
fn real(entry: &DirEntry, folders: &mut FxHashMap<OsString, PathBuf>) -> PathBuf {
    let resolve = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    match entry.path().parent().filter(|_| !entry.path_is_symlink() && entry.depth() > 0) {
        Some(folder) => folders.entry(folder.into()).or_insert_with(|| resolve(folder)).join(entry.file_name()),
        None => resolve(entry.path()),
    }
}

/// A path from the root, in the very bytes that the walk gives for it.
fn as_walked(root: &Path, path: &str) -> PathBuf {
    if MAIN_SEPARATOR == '/' { root.join(path) } else { root.join(path.replace('/', MAIN_SEPARATOR_STR)) }
}

/// The way from `root` to `path`, with `/` on every system, as reports and baselines have it.
pub fn relative(root: &Path, path: &Path) -> String {
    let inner = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
    if MAIN_SEPARATOR == '/' { inner.into_owned() } else { inner.replace(MAIN_SEPARATOR, "/") }
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}
