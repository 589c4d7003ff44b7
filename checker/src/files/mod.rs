//! The kinds of [`Files`]: the disk, whole or confined to a folder, a commit, and unsaved text over any of those.

#![expect(clippy::disallowed_methods, clippy::disallowed_types, reason = "this is where the disk is read")]

mod confined;
mod disk;
mod overlay;
mod snapshot;
mod tree;
mod walk;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vocable_ir::Files;
use vocable_semantics::{Invalid, Reader, Registry};

pub use confined::Confined;
pub use disk::Disk;
pub use overlay::Overlay;
pub use snapshot::Snapshot;
pub use tree::Tree;
pub use walk::relative;

/// Gives the files that a run sees, for a root that is absolute and has no links.
pub type Mount = Arc<dyn Fn(PathBuf) -> Arc<dyn Files> + Send + Sync>;

/// A registry's paths start from the current folder, as they were typed, and those of [`Files`] from the root.
pub fn as_typed(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned())
}

/// A typed path with no link among its folders. The file itself may be one.
pub fn real(files: &dyn Files, path: &Path) -> Option<PathBuf> {
    Some(files.resolve(&as_typed(path.parent()?)).ok()?.join(path.file_name()?))
}

pub fn load_registry(files: &dyn Files, file: &Path) -> Result<Registry, Invalid> {
    struct Typed<'f>(&'f dyn Files);

    impl Reader for Typed<'_> {
        fn identity(&self, path: &Path) -> io::Result<PathBuf> {
            self.0.resolve(&as_typed(path))
        }

        fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
            self.0.bytes(&as_typed(path))
        }
    }
    Registry::load_from(&Typed(files), file)
}
