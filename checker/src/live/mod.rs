//! A project that goes on changing, on disk and in an editor, with the one session that all its checks share.

mod cursor;
mod lane;
mod offer;
mod preview;
mod token;
mod watcher;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use vocable_analysis::Session;
use vocable_ir::Files;

pub use cursor::Cursor;
pub use lane::{Lane, threads};
pub use offer::{Choice, Offer};
pub use preview::preview;
pub use token::{Token, line_at};
pub use watcher::Change;

use self::watcher::Watcher;
use crate::commands::Options;
use crate::failure::Failure;
use crate::files::{Overlay, Snapshot};
use crate::project;

/// By root. The registry is read from the current folder, which need not be the project's root.
type Snapshots = Mutex<BTreeMap<PathBuf, Arc<Snapshot>>>;

pub struct Live {
    options: Options,
    session: Session,
    folder: PathBuf,
    snapshots: Arc<Snapshots>,
    /// The text that an editor has of some files, by where each really is, and as it would be saved.
    buffers: BTreeMap<PathBuf, Arc<[u8]>>,
    watcher: Option<Watcher>,
}

/// The project at one moment. A command that is given these sees that, whatever changes later.
pub struct State {
    pub options: Options,
    pub session: Session,
    /// The current folder, as it was at the start.
    pub folder: PathBuf,
}

impl Live {
    pub fn new(options: &Options) -> Result<Self, Failure> {
        let (folder, (snapshots, buffers, watcher)) = (project::resolve(Path::new("."))?, Default::default());
        Ok(Self { options: options.clone(), session: options.session(), folder, snapshots, buffers, watcher })
    }

    pub fn state(&self) -> State {
        let (snapshots, buffers, mut options) = (self.snapshots.clone(), self.buffers.clone(), self.options.clone());
        options.mount = Arc::new(move |root| {
            let mut snapshots = snapshots.lock().unwrap_or_else(PoisonError::into_inner);
            let saved = snapshots.entry(root.clone()).or_insert_with(|| Arc::new(Snapshot::new(root))).clone();
            Arc::new(buffers.iter().fold(Overlay::new(saved), |all, (file, text)| all.with(file, &**text)))
        });
        State { options, session: self.session.fork(), folder: self.folder.clone() }
    }

    /// The files as they are now, for paths that are absolute.
    pub fn files(&self) -> Arc<dyn Files> {
        (self.state().options.mount)(self.options.root().unwrap_or_else(|_| self.folder.clone()))
    }

    /// Takes an editor's text of a file, or with `None` goes back to the disk's. Gives whether the two differ.
    pub fn edit(&mut self, file: &Path, text: Option<&str>) -> bool {
        let read = |live: &Self| live.files().text(file).ok();
        let before = read(self);
        match text {
            Some(text) => {
                let encoding = vocable_ir::encoding(text.as_bytes()).unwrap_or(encoding_rs::UTF_8);
                self.buffers.insert(file.to_owned(), encoding.encode(text).0.into());
            }
            None => drop(self.buffers.remove(file)),
        }
        read(self) != before
    }

    /// From now on, `tell` gets the changes on disk. Pass each to [`Self::follow`].
    pub fn watch(&mut self, tell: impl Fn(Change) + Send + 'static) -> Result<(), Failure> {
        self.watcher = Some(Watcher::new(self.options.root()?, tell)?);
        Ok(())
    }

    /// A check may have read more than the folders of the scan: a registry above them, or a file that git ignores.
    pub fn watch_what_was_read(&mut self) -> Result<(), Failure> {
        let paths = Vec::from_iter(self.snapshots().iter().flat_map(|it| it.paths()));
        Ok(self.watcher.iter_mut().try_for_each(|it| it.cover(&paths))?)
    }

    /// Gives whether the change may bear on a check.
    pub fn follow(&mut self, change: Change) -> Result<bool, Failure> {
        let followed = self.watcher.as_mut().map_or(Ok(false), |it| it.follow(&change));
        let matters = match &change {
            Change::Paths(paths) if matches!(followed, Ok(false)) => {
                paths.iter().any(|it| project::is_registry(it))
                    || self.snapshots().iter().any(|it| it.depends_on(paths))
            }
            _ => true,
        };
        if matters {
            // The next check will read much the same, so a folder that has come is watched before then.
            let covered = self.watch_what_was_read();
            self.snapshots = Arc::default();
            covered?;
        }
        Ok(followed.map(|_| matters)?)
    }

    fn snapshots(&self) -> Vec<Arc<Snapshot>> {
        self.snapshots.lock().unwrap_or_else(PoisonError::into_inner).values().cloned().collect()
    }
}

/// The next event, or `None` once the time is `due` and no event waits.
pub fn next<E>(events: &Receiver<E>, due: Option<Instant>) -> Option<E> {
    match due {
        Some(due) => events.recv_timeout(due.saturating_duration_since(Instant::now())).ok(),
        None => events.recv().ok(),
    }
}
