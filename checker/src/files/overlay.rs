//! Text that has not been saved, over other files.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vocable_ir::{Files, Listed, Listing, PathKind, Selection, check_size, decode};

use super::walk::relative;

/// It reads as the files below would, once each text was saved.
pub struct Overlay {
    below: Arc<dyn Files>,
    /// By where each would be saved, past any links.
    texts: BTreeMap<PathBuf, Vec<u8>>,
}

impl Overlay {
    pub fn new(below: Arc<dyn Files>) -> Self {
        Self { below, texts: BTreeMap::new() }
    }

    /// Replaces a file's text, or adds a file.
    pub fn with(mut self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) -> Self {
        self.texts.insert(self.place(path.as_ref()), text.into());
        self
    }

    fn place(&self, path: &Path) -> PathBuf {
        self.below.resolve(path).unwrap_or_else(|_| self.root().join(path))
    }

    fn unsaved(&self, path: &Path) -> Option<&Vec<u8>> {
        if self.texts.is_empty() { None } else { self.texts.get(&self.place(path)) }
    }
}

impl Files for Overlay {
    fn root(&self) -> &Path {
        self.below.root()
    }

    /// A file that is new here is listed at its own path alone, and no ignore file hides it.
    fn list(&self, selection: Arc<dyn Selection>) -> Listing {
        let mut listing = self.below.list(selection.clone());
        let new = self.texts.keys().filter(|place| place.starts_with(self.root()) && !self.below.exists(place));
        let paths = new.map(|place| relative(self.root(), place));
        let wanted = paths.filter(|path| selection.wants(path) && !selection.excludes(path));
        listing.files.extend(wanted.map(|path| Listed { path, real: None }));
        listing
    }

    fn kind(&self, path: &Path) -> Option<PathKind> {
        self.below.kind(path).or_else(|| {
            let place = self.place(path);
            let inside = self.texts.keys().find(|it| it.starts_with(&place))?;
            Some(if *inside == place { PathKind::File } else { PathKind::Folder })
        })
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.below.resolve(path)
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.unsaved(path) {
            Some(text) => check_size(text.len() as u64).map(|()| text.clone()),
            None => self.below.bytes(path),
        }
    }

    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        if self.unsaved(path).is_some() { decode(&self.bytes(path)?) } else { self.below.text(path) }
    }

    fn admits(&self, real: &Path) -> bool {
        self.below.admits(real)
    }
}
