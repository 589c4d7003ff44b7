//! What is kept of each file from one revision to the next.

use std::sync::{Arc, Mutex, OnceLock, Weak};

use rustc_hash::FxHashMap;
use vocable_ir::{File, FileId, Language, Module};

use super::index::Home;

/// What follows from a file's path and text alone. Revisions in which both are the same share one.
pub(crate) struct Content {
    pub(super) file: File,
    /// By unit, with the top first.
    pub(super) modules: Box<[OnceLock<Arc<Module>>]>,
    pub(super) may_have_star: OnceLock<bool>,
    /// Where its words are, once it has been indexed.
    pub(super) home: Mutex<Option<Home>>,
}

#[derive(Default)]
pub(crate) struct Shelf {
    ids: FxHashMap<Arc<str>, FileId>,
    /// By id: the path, and each of its texts that some revision still has.
    versions: Vec<(Arc<str>, Vec<Weak<Content>>)>,
    /// The latest revision's, which stay when nothing else holds them.
    latest: Vec<Arc<Content>>,
}

impl Shelf {
    pub(super) fn id(&mut self, path: &str) -> FileId {
        if let Some(id) = self.ids.get(path) {
            return *id;
        }
        let (id, path) = (FileId(self.versions.len() as u32), Arc::<str>::from(path));
        self.ids.insert(path.clone(), id);
        self.versions.push((path, Vec::new()));
        id
    }

    /// The content that is kept for this text, or else a new one.
    pub(super) fn content(&self, id: FileId, text: Arc<str>, language: &'static dyn Language) -> Arc<Content> {
        let (path, versions) = &self.versions[id.0 as usize];
        let is_same = |it: &Arc<Content>| Arc::ptr_eq(&it.file.text, &text) || it.file.text == text;
        versions.iter().filter_map(Weak::upgrade).find(is_same).unwrap_or_else(|| {
            let file = File::new(id, path.clone(), text, language);
            let modules = file.units().map(|_| OnceLock::new()).collect();
            Arc::new(Content { file, modules, may_have_star: OnceLock::new(), home: Mutex::default() })
        })
    }

    /// Forgets all but the files' ids.
    pub(crate) fn clear(&mut self) {
        self.versions.iter_mut().for_each(|(_, versions)| versions.clear());
    }

    /// Makes these the latest revision.
    pub(super) fn keep(&mut self, contents: &[Arc<Content>]) {
        self.latest = contents.to_vec();
        for content in contents {
            let (_, versions) = &mut self.versions[content.file.id.0 as usize];
            versions.retain(|it| it.strong_count() > 0 && it.as_ptr() != Arc::as_ptr(content));
            versions.push(Arc::downgrade(content));
        }
    }
}
