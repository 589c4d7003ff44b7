//! The disk for many checks in a row. It asks the disk each thing once, and knows which changes outdate it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use vocable_ir::{Files, Listing, PathKind, Selection};

use super::Disk;
use super::walk::relative;

pub struct Snapshot {
    disk: Disk,
    /// By absolute path, all that has been asked about or led to, with where it leads if that is known. An entry is made before
    /// the disk is read, so that no change can fall between the two.
    asked: Mutex<FxHashMap<OsString, Option<PathBuf>>>,
    listings: Mutex<FxHashMap<String, Listed>>,
}

struct Listed {
    selection: Arc<dyn Selection>,
    listing: Option<Listing>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Snapshot {
    pub fn new(root: PathBuf) -> Self {
        Self { disk: Disk::new(root), asked: Mutex::default(), listings: Mutex::default() }
    }

    fn ask(&self, path: &Path) -> Option<PathBuf> {
        let path = self.root().join(path);
        lock(&self.asked).entry(path.into()).or_default().clone()
    }

    pub fn paths(&self) -> Vec<PathBuf> {
        lock(&self.asked).keys().map(PathBuf::from).collect()
    }

    /// Whether a change to one of these absolute paths could change an answer that it gave.
    pub fn depends_on(&self, changed: &[PathBuf]) -> bool {
        let selections = Vec::from_iter(lock(&self.listings).values().map(|it| it.selection.clone()));
        let is_listed = |path: &PathBuf| {
            let inner = relative(self.root(), path);
            path.starts_with(self.root()) && selections.iter().any(|it| it.wants(&inner) && !it.excludes(&inner))
        };
        let is_asked = |path: &PathBuf| {
            let asked = lock(&self.asked);
            asked.contains_key(path.as_os_str())
                || path.is_dir() && asked.keys().any(|it| Path::new(it).starts_with(path))
        };
        changed.iter().any(|it| is_listed(it) || is_asked(it))
    }
}

impl Files for Snapshot {
    fn root(&self) -> &Path {
        self.disk.root()
    }

    fn list(&self, selection: Arc<dyn Selection>) -> Listing {
        let (key, unlisted) = (selection.key(), Listed { selection: selection.clone(), listing: None });
        let known = lock(&self.listings).entry(key.clone()).or_insert(unlisted).listing.clone();
        known.unwrap_or_else(|| {
            let listing = self.disk.list(selection.clone());
            lock(&self.listings).insert(key, Listed { selection, listing: Some(listing.clone()) });
            listing
        })
    }

    fn kind(&self, path: &Path) -> Option<PathKind> {
        self.ask(path);
        self.disk.kind(path)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        if let Some(real) = self.ask(path) {
            return Ok(real);
        }
        let real = self.disk.resolve(path)?;
        self.ask(&real);
        lock(&self.asked).insert(self.root().join(path).into(), Some(real.clone()));
        Ok(real)
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.disk.bytes(&self.resolve(path)?)
    }

    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        self.disk.text(&self.resolve(path)?)
    }
}
