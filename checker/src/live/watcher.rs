//! Learns of changes on disk.

#![expect(clippy::disallowed_methods, reason = "it watches the disk itself, and not one state of it")]

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use notify::event::{Event, EventKind, ModifyKind};
use notify::{Config, ErrorKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _, WatcherKind};
use vocable_languages::LANGUAGES;

use crate::git::Repository;

pub enum Change {
    Paths(Vec<PathBuf>),
    /// Some were lost.
    Any,
}

impl Change {
    fn of(event: notify::Result<Event>) -> Self {
        let Some(Event { kind, mut paths, .. }) = event.ok().filter(|it| !it.need_rescan()) else { return Self::Any };
        // Windows also tells of the folder that a changed file is in.
        paths.retain(|it| kind != EventKind::Modify(ModifyKind::Any) || !it.is_dir());
        Self::Paths(paths)
    }
}

pub(super) struct Watcher {
    system: RecommendedWatcher,
    root: PathBuf,
    /// The folders that are watched one by one.
    folders: BTreeSet<PathBuf>,
    /// An editor's own `git status` rewrites the index, and seldom changes this.
    tracked: Vec<String>,
}

/// Whether each folder takes a watch of its own. There, `node_modules` alone can use up all that a user has.
fn is_by_folder() -> bool {
    matches!(RecommendedWatcher::kind(), WatcherKind::Inotify | WatcherKind::Kqueue)
}

impl Watcher {
    pub fn new(root: PathBuf, tell: impl Fn(Change) + Send + 'static) -> notify::Result<Self> {
        let handle = move |event| tell(Change::of(event));
        // A check opens files too.
        let system = RecommendedWatcher::new(handle, Config::default().with_event_kinds(EventKindMask::CORE))?;
        let mut watcher = Self { system, root: root.clone(), folders: BTreeSet::new(), tracked: Vec::new() };
        // The root itself may be replaced.
        root.parent().into_iter().try_for_each(|it| watcher.add(it))?;
        watcher.add_tree(&root)?;
        watcher.tracks_others();
        Ok(watcher)
    }

    /// Watches the folders that a change has brought. Gives whether it may have changed which files are in the scan.
    pub fn follow(&mut self, change: &Change) -> notify::Result<bool> {
        let root = self.root.clone();
        let Change::Paths(paths) = change else {
            self.folders.retain(|it| !it.starts_with(&root));
            return self.add_tree(&root).map(|_| true);
        };
        let mut moves_files = false;
        for path in paths {
            if path.ends_with(".gitignore")
                || path.ends_with(".git") && path.parent().is_some_and(|it| root.starts_with(it))
            {
                self.add_tree(path.parent().filter(|it| it.starts_with(&root)).unwrap_or(&root))?;
                moves_files = true;
            } else if path.components().any(|it| it.as_os_str() == ".git") {
                moves_files |= path.ends_with("HEAD") || path.ends_with("index") && self.tracks_others();
            } else if self.folders.contains(path) || path.is_dir() && path.starts_with(&root) {
                // It may be another folder now, or gone, and so may all that were in it.
                let before = self.folders.len();
                self.folders.retain(|it| !it.starts_with(path));
                moves_files |= self.folders.len() < before;
                moves_files |= self.add_tree(path)?;
            }
        }
        Ok(moves_files)
    }

    /// Whether git tracks other files than when this was last asked. No ignore file hides those.
    fn tracks_others(&mut self) -> bool {
        let now = Repository::around(&self.root).and_then(|it| it.tracked(&self.root).ok()).unwrap_or_default();
        std::mem::replace(&mut self.tracked, now) != self.tracked
    }

    /// Watches the folders of these files too. For one that is not there yet, it watches the nearest that is.
    pub fn cover(&mut self, files: &[PathBuf]) -> notify::Result<()> {
        let folders = BTreeSet::from_iter(files.iter().filter_map(|it| it.parent()));
        for folder in folders {
            let nearest = folder.ancestors().find(|it| self.folders.contains(*it) || it.is_dir());
            nearest.into_iter().try_for_each(|it| self.add(it))?;
        }
        Ok(())
    }

    /// Adds `top` and the folders in it, but for what git ignores and what is installed. Gives whether there were any.
    fn add_tree(&mut self, top: &Path) -> notify::Result<bool> {
        let (own, repository) = (top.to_owned(), Repository::around(&self.root));
        repository.iter().try_for_each(|it| self.add(&it.top.join(".git")))?;
        let in_repository = repository.is_some();
        let is_wanted = move |entry: &DirEntry| {
            let mut skipped = LANGUAGES.iter().flat_map(|it| it.conventions().installed).chain(&[".git"]);
            entry.file_type().is_some_and(|it| it.is_dir())
                && (entry.path().starts_with(&own) || own.starts_with(entry.path()))
                && skipped.all(|it| entry.file_name() != *it)
        };
        let mut walk = WalkBuilder::new(&self.root);
        walk.standard_filters(false).git_ignore(true).require_git(in_repository).parents(in_repository);
        let mut has_any = false;
        for entry in walk.filter_entry(is_wanted).build().flatten().filter(|it| it.path().starts_with(top)) {
            self.add(entry.path())?;
            has_any = true;
        }
        Ok(has_any)
    }

    fn add(&mut self, folder: &Path) -> notify::Result<()> {
        if self.folders.contains(folder) || !folder.is_dir() {
            return Ok(());
        }
        // Two paths to one folder would share a watch, and its changes would come under only one of them.
        let Ok(folder) = dunce::canonicalize(folder) else { return Ok(()) };
        let is_whole = !is_by_folder() && folder.starts_with(&self.root);
        if !self.folders.insert(folder.clone()) || is_whole && folder != self.root {
            return Ok(());
        }
        match self.system.watch(&folder, if is_whole { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })
        {
            Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => Err(error),
            // It has gone again, or is closed to us, and the check reports that.
            _ => Ok(()),
        }
    }
}
