//! The project as it stood at the merge base.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::sync::Arc;

use vocable_analysis::Session;
use vocable_ir::{Files, Inserted};
use vocable_semantics::Registry;

use crate::bindings::{self, State};
use crate::debt::Baseline;
use crate::failure::{Failure, NoBase};
use crate::files::{Tree, load_registry, real, relative};
use crate::git::Repository;
use crate::project::{self, Project};

pub struct Base {
    pub commit: String,
    pub project: Project,
    pub baseline: Baseline,
    /// The files of the repository that may have changed, by their paths from the root.
    pub touched: BTreeSet<String>,
    /// The path of its registry, if the work tree has none.
    pub deleted: Option<String>,
    reference: String,
    tree: Arc<Tree>,
}

impl Base {
    /// `head` is the project in the work tree. Its registry is looked for anew, unless it was `named`.
    pub fn read(reference: &str, head: &Project, named: bool) -> Result<Self, Failure> {
        let failure = |cause| Failure::Base { reference: reference.to_owned(), cause };
        let unreadable = |error| failure(NoBase::Unreadable(error));
        let repository = Repository::around(head.files.root()).ok_or_else(|| failure(NoBase::NoRepository))?;
        let commit = merge_base(&repository, reference).map_err(failure)?;
        let mut tree = Tree::new(&repository, &commit, head.files.clone()).map_err(unreadable)?;
        let touched = repository.touched(&commit).map_err(unreadable)?;

        let (registry, baseline, deleted) = if head.is_registered {
            let (registry, baseline) = settings(&mut tree, &repository, head, named, &commit).map_err(failure)?;
            (registry, baseline, None)
        } else {
            let own = Registry::candidates(tree.root())
                .find(|it| it.starts_with(&repository.top) && (&tree as &dyn Files).exists(it));
            let path = own.map(|it| relative(&repository.top, &it));
            (head.registry.clone(), Baseline::beside(&*head.files, &head.registry.at.file)?, path)
        };
        let tree = Arc::new(tree);
        let project = Project { files: tree.clone(), registry, is_registered: head.is_registered };

        let prefix = repository.prefix(head.files.root());
        let touched = touched.iter().map(|path| from_root(&prefix, path)).inserted();
        let deleted = deleted.map(|it| from_root(&prefix, &it));
        Ok(Self { commit, project, baseline, touched, deleted, reference: reference.to_owned(), tree })
    }

    /// Makes it what `vocable rename` would have made of it, so that the rename itself is no change.
    pub(super) fn rename(&mut self, session: &mut Session, old: &str, new: &str) -> Option<()> {
        let registry = self.project.registry.clone();
        let renaming = crate::rename::of_vocabulary(session, &self.project, registry.vocabulary(old)?, new).ok()?;
        let files = renaming.revision.files();
        self.baseline = Baseline::beside(&*files, &registry.at.file).ok()?;
        self.project = Project { files, registry: renaming.registry, is_registered: true };
        Some(())
    }

    /// Files are read as they are needed. Call this before trusting anything that was made of them.
    pub fn verify(&self) -> Result<(), Failure> {
        let failure = |error| Failure::Base { reference: self.reference.clone(), cause: NoBase::Unreadable(error) };
        self.tree.verify().map_err(failure)
    }
}

/// The registry and the baseline in `tree`.
fn settings(
    tree: &mut Tree,
    repository: &Repository,
    head: &Project,
    named: bool,
    commit: &str,
) -> Result<(Arc<Registry>, Baseline), NoBase> {
    let file =
        registry_file(tree, repository, head, named).ok_or_else(|| NoBase::NoRegistry { commit: commit.to_owned() })?;
    let settings = load_registry(tree, &file).map_err(Failure::from);
    let settings = settings.and_then(|registry| Ok((Arc::new(registry), Baseline::beside(tree, &file)?)));
    // Approval can excuse invalid settings, so those that git could not supply must not pass for such.
    tree.verify().map_err(NoBase::Unreadable)?;
    let (registry, baseline) = settings.map_err(|error| {
        let cause = error.to_string().replace(&format!("{}{MAIN_SEPARATOR}", repository.top.display()), "");
        NoBase::Invalid { commit: commit.to_owned(), cause }
    })?;

    // Bindings that are not committed are generated before a check.
    let bindings = bindings::survey(tree, &registry).unwrap_or_default();
    bindings.into_iter().filter(|it| it.state == State::Missing).for_each(|it| tree.add(&it.file, it.text));
    Ok((registry, baseline))
}

/// The file in `tree` that was to its root what the registry of `head` is now.
fn registry_file(tree: &dyn Files, repository: &Repository, head: &Project, named: bool) -> Option<PathBuf> {
    let file = &head.registry.at.file;
    let Some(same) = real(&*head.files, file).filter(|it| it.starts_with(&repository.top)) else {
        // A registry outside the repository is no part of the change.
        return Some(file.to_path_buf());
    };
    if named && tree.exists(&same) {
        return Some(same);
    }
    let is_at_home = |file: &PathBuf| project::home(file) == tree.root();
    let found = Registry::candidates(tree.root()).find(|it| tree.exists(it));
    found.filter(|it| it.starts_with(&repository.top) && is_at_home(it) == is_at_home(&same))
}

fn merge_base(repository: &Repository, reference: &str) -> Result<String, NoBase> {
    let commit = repository.commit(reference);
    if let Some(base) = commit.as_ref().and_then(|commit| repository.merge_base(commit)) {
        return Ok(base);
    }
    Err(match (commit, repository.is_shallow().map_err(NoBase::Unreadable)?) {
        (None, is_shallow) => NoBase::NoCommit { is_shallow },
        (Some(_), true) => NoBase::Shallow,
        (Some(_), false) => NoBase::Unrelated,
    })
}

fn from_root(prefix: &str, path: &str) -> String {
    let mut folders: Vec<&str> = prefix.split_inclusive('/').collect();
    let depth = folders.len();
    while !path.starts_with(&folders.concat()) {
        folders.pop();
    }
    "../".repeat(depth - folders.len()) + &path[folders.concat().len()..]
}
