//! Finds the registry, and the root that its paths start from.

#![expect(clippy::disallowed_methods, reason = "there are no `Files` until the root is known")]

use std::path::{Path, PathBuf};
use std::sync::Arc;

use vocable_ir::Files;
use vocable_semantics::Registry;

use crate::failure::Failure;
use crate::files::{Mount, load_registry};

const IN_FOLDER: &str = "semantics/registry";

#[derive(Clone)]
pub struct Project {
    pub files: Arc<dyn Files>,
    pub registry: Arc<Registry>,
    /// False if it has no registry, so that this one only says what to scan.
    pub is_registered: bool,
}

impl Project {
    pub fn open(root: Option<&Path>, registry: Option<&Path>, mount: &Mount) -> Result<Self, Failure> {
        let (file, root) = locate(root, registry)?;
        let registry = Arc::new(load_registry(&*mount(resolve(Path::new("."))?), &file)?);
        Ok(Self { files: mount(resolve(&root)?), registry, is_registered: true })
    }
}

/// The registry's file and the root, where either may have been given.
pub fn locate(root: Option<&Path>, registry: Option<&Path>) -> Result<(PathBuf, PathBuf), Failure> {
    let (here, given) = (resolve(Path::new("."))?, root.map(resolve).transpose()?);
    let file = match registry {
        Some(file) => file.to_owned(),
        None => {
            let start = given.as_ref().unwrap_or(&here);
            let found = Registry::find(start).ok_or_else(|| Failure::NoRegistry { folder: start.clone() })?;
            found.strip_prefix(&here).unwrap_or(&found).to_owned()
        }
    };
    let root = given.unwrap_or_else(|| home(&file));
    Ok((file, root))
}

/// The folder that the paths of the registry at `file` start from, unless another is given.
pub fn home(file: &Path) -> PathBuf {
    let file = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    file.ancestors().nth(if file.with_extension("").ends_with(IN_FOLDER) { 2 } else { 1 }).unwrap_or(&file).to_owned()
}

pub fn resolve(root: &Path) -> Result<PathBuf, Failure> {
    let folder = dunce::canonicalize(root).and_then(|folder| folder.read_dir().map(|_| folder));
    folder.map_err(|cause| Failure::Root { root: root.to_owned(), cause })
}

/// Whether a file has a name by which a registry is found.
pub fn is_registry(file: &Path) -> bool {
    Registry::candidates(file.parent().unwrap_or(file)).any(|it| it == file)
}
