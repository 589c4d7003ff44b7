//! The disk, with nothing outside one folder, wherever a link or a path may lead.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use vocable_ir::{Files, Listing, PathKind, Selection, Unreadable};

use super::Disk;

const OUTSIDE: &str = "it is outside the root";

#[derive(Clone)]
pub struct Confined {
    disk: Arc<Disk>,
    /// The folder, and any single files besides. Each is absolute, with no links.
    within: Arc<[PathBuf]>,
}

impl Confined {
    pub fn new(root: PathBuf, within: Arc<[PathBuf]>) -> Self {
        Self { disk: Arc::new(Disk::new(root)), within }
    }

    fn inside(&self, path: &Path) -> io::Result<PathBuf> {
        let real = self.disk.resolve(path)?;
        if self.admits(&real) { Ok(real) } else { Err(io::Error::new(ErrorKind::PermissionDenied, OUTSIDE)) }
    }
}

/// A selection that also leaves out the links that lead outside, and notes them.
struct Inside {
    files: Confined,
    selection: Arc<dyn Selection>,
    refused: Mutex<Vec<String>>,
}

impl Selection for Inside {
    fn excludes(&self, path: &str) -> bool {
        if self.selection.excludes(path) {
            return true;
        }
        let link = self.files.root().join(path);
        let leads_out = link.is_symlink() && dunce::canonicalize(&link).is_ok_and(|it| !self.files.admits(&it));
        if leads_out && if link.is_dir() { self.selection.may_hold(path) } else { self.selection.wants(path) } {
            self.refused.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
        }
        leads_out
    }

    fn may_hold(&self, folder: &str) -> bool {
        self.selection.may_hold(folder)
    }

    fn wants(&self, path: &str) -> bool {
        self.selection.wants(path)
    }

    fn key(&self) -> String {
        format!("inside {}", self.selection.key())
    }
}

impl Files for Confined {
    fn root(&self) -> &Path {
        self.disk.root()
    }

    /// What a link hides is unreadable, so that a check cannot pass for want of it.
    fn list(&self, selection: Arc<dyn Selection>) -> Listing {
        let inside = Arc::new(Inside { files: self.clone(), selection, refused: Mutex::default() });
        let mut listing = self.disk.list(inside.clone());
        for path in inside.refused.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            let list = if self.root().join(&path).is_dir() { &mut listing.closed } else { &mut listing.broken };
            list.push(Unreadable { path, cause: OUTSIDE.to_owned() });
        }
        listing
    }

    fn kind(&self, path: &Path) -> Option<PathKind> {
        self.disk.kind(&self.inside(path).ok()?)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.disk.resolve(path)
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.disk.bytes(&self.inside(path)?)
    }

    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        self.disk.text(&self.inside(path)?)
    }

    fn admits(&self, real: &Path) -> bool {
        self.within.iter().any(|it| real.starts_with(it))
    }
}
