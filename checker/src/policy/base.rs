//! The project as it stood at the merge base, copied from git's objects into a temporary folder.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use vocable_semantics::Registry;

use crate::baseline::Baseline;
use crate::bindings::{self, State};
use crate::failure::{Failure, NoBase};
use crate::git::{Entry, Kind, Repository};
use crate::languages;
use crate::project::{self, Project};

/// Besides code, a check reads files that end so.
const SETTINGS: [&str; 4] = [".yaml", ".yml", ".json", "Cargo.toml"];

pub struct Base {
    pub commit: String,
    pub project: Project,
    pub baseline: Baseline,
    /// The files of the repository that may have changed, by their paths from the root.
    pub touched: BTreeSet<String>,
    _copy: TempDir,
}

impl Base {
    /// `head` is the project in the work tree. Its registry is looked for anew, unless it was `named`.
    pub fn read(reference: &str, head: &Project, named: bool) -> Result<Self, Failure> {
        let failure = |cause| Failure::Base { reference: reference.to_owned(), cause };
        let unreadable = |error| failure(NoBase::Unreadable(error));
        let repository = Repository::around(&head.root).ok_or_else(|| failure(NoBase::NoRepository))?;
        let commit = merge_base(&repository, reference).map_err(failure)?;
        let copy = TempDir::with_prefix("vocable-base-").map_err(unreadable)?;
        // Imports can name the root's own folder.
        let top = copy.path().canonicalize().map_err(unreadable)?.join(repository.top.file_name().unwrap_or_default());
        let in_copy = |path: &Path| Some(top.join(real(path).strip_prefix(&repository.top).ok()?));
        let root = in_copy(&head.root).unwrap_or(top.clone());

        let touched: BTreeSet<String> = repository.touched(&commit).map_err(unreadable)?.into_iter().collect();
        let registry_files: Vec<PathBuf> = head.registry.files.iter().filter_map(|it| in_copy(it)).collect();
        let is_asked_for = |file: &Path| {
            let path = file.strip_prefix(&top).ok().and_then(Path::to_str);
            registry_files.iter().any(|it| it == file) || path.is_some_and(|path| touched.contains(path))
        };
        std::fs::create_dir_all(&root).map_err(unreadable)?;
        export(&repository, &commit, &top, &root, &is_asked_for).map_err(unreadable)?;

        // A registry outside the repository is no part of the change.
        let file = in_copy(&head.registry.at.file).map_or(Some(head.registry.at.file.to_path_buf()), |same| {
            let is_at_home = project::home(&same) == root;
            let found =
                Registry::find(&root).filter(|it| it.starts_with(&top) && (project::home(it) == root) == is_at_home);
            [Some(same).filter(|it| named && it.exists()), found].into_iter().flatten().next()
        });
        let file = file.ok_or_else(|| failure(NoBase::NoRegistry { commit: commit.clone() }))?;
        let invalid = |error: Failure| {
            let cause = error.to_string().replace(&format!("{}/", top.display()), "");
            failure(NoBase::Invalid { commit: commit.clone(), cause })
        };
        let registry = Registry::load(&file).map_err(|error| invalid(error.into()))?;
        let baseline = Baseline::beside(&file).map_err(invalid)?;
        let project = Project { root, registry, is_work_tree: false };
        // Bindings that are not committed are generated before a check.
        let mut missing = bindings::survey(&project).unwrap_or_default();
        missing.retain(|binding| binding.state == State::Missing);
        bindings::write(&missing)?;
        let prefix = repository.prefix(&head.root);
        let touched = touched.iter().map(|path| from_root(&prefix, path)).collect();
        Ok(Self { commit, project, baseline, touched, _copy: copy })
    }
}

fn merge_base(repository: &Repository, reference: &str) -> Result<String, NoBase> {
    let is_shallow = repository.is_shallow().map_err(NoBase::Unreadable)?;
    let commit = repository.commit(reference).ok_or(NoBase::NoCommit { is_shallow })?;
    repository.merge_base(&commit).ok_or(if is_shallow { NoBase::Shallow } else { NoBase::Unrelated })
}

fn is_code(path: &str) -> bool {
    languages::of_path(path).is_some()
}

/// `path` with no link among its folders.
fn real(path: &Path) -> PathBuf {
    let folder = path.parent().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
    folder.zip(path.file_name()).map_or(path.to_owned(), |(folder, name)| folder.join(name))
}

fn from_root(prefix: &str, path: &str) -> String {
    let mut folders: Vec<&str> = prefix.split_inclusive('/').collect();
    let depth = folders.len();
    while !path.starts_with(&folders.concat()) {
        folders.pop();
    }
    "../".repeat(depth - folders.len()) + &path[folders.concat().len()..]
}

/// Writes into `folder` the files of `commit` that a check of `root` can read.
fn export(
    repository: &Repository,
    commit: &str,
    folder: &Path,
    root: &Path,
    is_asked_for: &dyn Fn(&Path) -> bool,
) -> io::Result<()> {
    let mut entries = repository.entries(commit)?;
    // git would refuse to check such a path out.
    entries.retain(|entry| entry.path.split('/').all(|part| !matches!(part, "" | "." | ".." | ".git")));
    let is_inside = |entry: &Entry| folder.join(&entry.path).starts_with(root);
    let may_link_out = entries.iter().any(|entry| entry.kind == Kind::Link && is_inside(entry));
    for entry in entries.iter().filter(|entry| entry.kind == Kind::Submodule) {
        // One that is not checked out is in neither scan.
        let inner = Repository { top: repository.top.join(&entry.path) };
        if inner.top.join(".git").exists() && inner.commit(&entry.object).is_some() {
            export(&inner, &entry.object, &folder.join(&entry.path), root, is_asked_for)?;
        }
    }
    let is_wanted = |entry: &&Entry| match entry.kind {
        Kind::File if is_code(&entry.path) && (may_link_out || is_inside(entry)) => true,
        Kind::File => SETTINGS.iter().any(|end| entry.path.ends_with(end)) || is_asked_for(&folder.join(&entry.path)),
        Kind::Link => true,
        Kind::Submodule => false,
    };
    let wanted: Vec<&Entry> = entries.iter().filter(is_wanted).collect();
    // Every folder is made before any link, so that nothing is written through one.
    let folders: BTreeSet<&Path> = wanted.iter().filter_map(|entry| Path::new(&entry.path).parent()).collect();
    folders.into_iter().try_for_each(|inner| std::fs::create_dir_all(folder.join(inner)))?;
    repository.read(&wanted, |entry, content| {
        let file = folder.join(&entry.path);
        #[cfg(unix)]
        if entry.kind == Kind::Link {
            return std::os::unix::fs::symlink(io::read_to_string(content)?, file);
        }
        io::copy(content, &mut std::fs::File::create_new(file)?).map(drop)
    })
}
