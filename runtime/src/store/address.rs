//! What a store's URL means, and what is kept beside the store.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::process::geteuid;

use super::{AuthorityStore, bad_url, default, file, sqlite};
use crate::Result;

/// It means the same from any folder.
#[derive(Clone)]
pub(crate) enum Address {
    Sqlite(PathBuf),
    /// The default store, while it is in a checkout's `.vocable` and so may yet move to git's folder.
    Movable(Arc<default::Movable>),
    File(PathBuf),
    #[cfg(feature = "postgres")]
    Postgres(String),
}

fn absolute(path: &str) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|cause| bad_url(format!("the store's path is not usable: {cause}")))
}

impl Address {
    pub fn parse(url: &str, may_create: bool) -> Result<Self> {
        match url.split_once(':') {
            _ if url == default::URL => default::find(&absolute(".")?, may_create),
            Some(("sqlite", default::IN_FOLDER)) => default::in_folder(&absolute(".")?, may_create),
            Some(("sqlite", path)) => absolute(path).map(Self::Sqlite),
            Some(("file", path)) => absolute(path).map(Self::File),
            #[cfg(feature = "postgres")]
            Some(("postgres" | "postgresql", _)) => Ok(Self::Postgres(url.to_owned())),
            #[cfg(not(feature = "postgres"))]
            Some(("postgres" | "postgresql", _)) => Err(bad_url("this build lacks the `postgres` feature")),
            _ => Err(bad_url("the store's URL has no known scheme")),
        }
    }

    pub fn open(&self, may_create: bool) -> Result<Box<dyn AuthorityStore>> {
        Ok(match self {
            Self::Sqlite(path) => Box::new(sqlite::Sqlite::open(path, may_create)?),
            Self::Movable(store) => Box::new(sqlite::Sqlite::open(&store.path, false)?),
            Self::File(folder) => Box::new(file::Files::open(folder.clone(), may_create)?),
            #[cfg(feature = "postgres")]
            Self::Postgres(url) => Box::new(super::postgres::Postgres::open(url, may_create)?),
        })
    }

    pub fn url(&self) -> OsString {
        let spelt = |scheme: &str, path: &Path| [scheme.as_ref(), path.as_os_str()].into_iter().collect();
        match self {
            Self::Sqlite(path) => spelt("sqlite:", path),
            Self::Movable(store) => spelt("sqlite:", &store.path),
            Self::File(folder) => spelt("file:", folder),
            #[cfg(feature = "postgres")]
            Self::Postgres(url) => url.into(),
        }
    }

    /// Its file or folder, past any link. `None` for a server.
    fn path(&self) -> Option<PathBuf> {
        match self {
            Self::Sqlite(path) | Self::File(path) => path.canonicalize().ok(),
            Self::Movable(store) => store.path.canonicalize().ok(),
            #[cfg(feature = "postgres")]
            Self::Postgres(_) => None,
        }
    }

    /// The folder for this user's lock files.
    pub fn locks(&self) -> Option<PathBuf> {
        let (path, name) = (self.path()?, format!("locks-{}", geteuid().as_raw()));
        Some(if let Self::File(_) = self { path.join(name) } else { path.with_added_extension(name) })
    }

    /// The folder that the store moves with: `app`, for `app/.git/vocable/state.db` or `app/state.db`.
    pub fn project(&self) -> Option<PathBuf> {
        let path = self.path()?;
        let is_private = |folder: &&Path| [".vocable", ".git/vocable", ".git"].iter().any(|it| folder.ends_with(it));
        path.ancestors().skip(1).find(|folder| !is_private(folder)).map(Path::to_owned)
    }
}
