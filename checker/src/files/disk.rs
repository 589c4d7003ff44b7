//! The files on disk.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use vocable_ir::{Files, Listing, PathKind, Selection, check_size, decode};

/// It reads each file's text once, so that all parts of a run see the same. Make another to see later edits.
pub struct Disk {
    root: PathBuf,
    texts: Mutex<FxHashMap<OsString, Arc<str>>>,
}

impl Disk {
    /// `root` is absolute, with no symbolic links.
    pub fn new(root: PathBuf) -> Self {
        Self { root, texts: Mutex::default() }
    }
}

impl Files for Disk {
    fn root(&self) -> &Path {
        &self.root
    }

    fn list(&self, selection: Arc<dyn Selection>) -> Listing {
        super::walk::list(&self.root, &selection)
    }

    fn kind(&self, path: &Path) -> Option<PathKind> {
        Some(match self.root.join(path).metadata().ok()? {
            found if found.is_file() => PathKind::File,
            found if found.is_dir() => PathKind::Folder,
            _ => PathKind::Special,
        })
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        let path = self.root.join(path);
        match (path.symlink_metadata(), path.parent().zip(path.file_name())) {
            (Err(error), Some((folder, name))) if error.kind() == ErrorKind::NotFound => {
                Ok(self.resolve(folder)?.join(name))
            }
            _ => dunce::canonicalize(&path),
        }
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = self.root.join(path);
        match path.metadata()? {
            // A pipe would wait for a writer, and a device may never end.
            found if !found.is_file() => Err(io::Error::other("it is not a regular file")),
            found => check_size(found.len()).and_then(|()| std::fs::read(path)),
        }
    }

    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        let (path, texts) = (self.root.join(path), || self.texts.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(known) = texts().get(path.as_os_str()) {
            return Ok(known.clone());
        }
        let text = decode(&self.bytes(&path)?)?;
        Ok(texts().entry(path.into()).or_insert(text).clone())
    }
}
