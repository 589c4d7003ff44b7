//! The files of a commit, as if it were checked out in place of the work tree.
//!
//! Most of its files are in the work tree too, and have been read already. Such a text is used if it has the hash that
//! the commit records, and any other comes from git's objects. git's own list of what is unchanged would not do: a
//! filter, a sparse checkout or a stale timestamp can each make it wrong.
//!
//! What is outside the repository is no part of a change, so it is the same as on disk.

use std::collections::BTreeMap;
use std::io::{self};
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use vocable_ir::{Files, Listed, Listing, PathKind, Selection, Unreadable, check_size, decode};

use super::Disk;
use super::walk::relative;
use crate::git::{Blobs, Entry, Kind, Repository, is_blob};

/// A path that takes more links than this is a loop.
const MAX_LINKS: usize = 40;

enum Node {
    /// With the name of its object.
    File(Arc<Blobs>, String),
    Link(PathBuf),
    /// A file that is in no commit.
    Added(String),
}

pub struct Tree {
    work: Arc<dyn Files>,
    top: PathBuf,
    /// From the top to the root, with a `/` at the end unless it is empty.
    prefix: String,
    /// By path from the top. A folder is only implied.
    nodes: BTreeMap<String, Node>,
    /// The first thing that git could not supply.
    failure: OnceLock<String>,
}

impl Tree {
    pub fn new(repository: &Repository, commit: &str, work: Arc<dyn Files>) -> io::Result<Self> {
        let (top, prefix) = (repository.top.clone(), repository.prefix(work.root()));
        let mut tree = Self { work, top, prefix, nodes: BTreeMap::new(), failure: OnceLock::new() };
        tree.mount(repository, commit, "")?;
        Ok(tree)
    }

    /// Puts a file at an absolute path with no links. The commit's links lead to it as to any other.
    pub fn add(&mut self, real: &Path, text: String) {
        self.nodes.extend(self.key(real).map(|key| (key, Node::Added(text))));
    }

    /// Fails if git lacked something that was asked for. Whatever was made of this tree is then incomplete.
    pub fn verify(&self) -> io::Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(io::Error::other(cause.clone())))
    }

    fn mount(&mut self, repository: &Repository, commit: &str, folder: &str) -> io::Result<()> {
        let blobs = Arc::new(Blobs::of(repository));
        for Entry { path, kind, object } in repository.entries(commit)? {
            // git would refuse to check such a path out.
            if path.split('/').any(|part| matches!(part, "" | "." | ".." | ".git")) {
                continue;
            }
            let node = match kind {
                Kind::File => Node::File(blobs.clone(), object),
                Kind::Link => {
                    let target = blobs.read(&object, check_size).map_err(|error| missing(&path, &error))??;
                    Node::Link(String::from_utf8_lossy(&target).into_owned().into())
                }
                Kind::Submodule => {
                    // One that is not checked out is in neither scan.
                    let inner = Repository { top: repository.top.join(&path) };
                    if self.work.exists(inner.top.join(".git")) && inner.commit(&object).is_some() {
                        self.mount(&inner, &object, &format!("{folder}{path}/"))?;
                    }
                    continue;
                }
            };
            self.nodes.insert(format!("{folder}{path}"), node);
        }
        Ok(())
    }

    /// An absolute path's key among the nodes, if it is inside the repository.
    fn key(&self, path: &Path) -> Option<String> {
        path.starts_with(&self.top).then(|| relative(&self.top, path))
    }

    /// All that is in the folder with this key, by the paths from it.
    fn within<'t>(&'t self, key: &str) -> impl Iterator<Item = (&'t str, &'t Node)> + use<'t> {
        let prefix = if key.is_empty() { String::new() } else { format!("{key}/") };
        let later = self.nodes.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        later.map_while(move |(path, node)| Some((path.strip_prefix(&prefix)?, node)))
    }

    /// What is at an absolute path with no links.
    fn kind_at(&self, real: &Path) -> Option<PathKind> {
        match self.key(real) {
            Some(key) if self.nodes.contains_key(&key) => Some(PathKind::File),
            Some(key) => (real == self.root() || self.within(&key).next().is_some()).then_some(PathKind::Folder),
            None => self.work.kind(real),
        }
    }

    fn follow(&self, path: &Path, links_left: &mut usize) -> io::Result<PathBuf> {
        let mut real = PathBuf::new();
        for part in path.components() {
            match part {
                Component::ParentDir => drop(real.pop()),
                _ => real.push(part),
            }
            match self.key(&real).map(|key| self.nodes.get(&key)) {
                Some(Some(Node::Link(target))) => {
                    *links_left = links_left.checked_sub(1).ok_or_else(|| io::Error::other("its links form a loop"))?;
                    real = self.follow(&real.with_file_name(target), links_left)?;
                    self.kind_at(&real).ok_or_else(not_found)?;
                }
                None if !self.top.starts_with(&real) => real = self.work.resolve(&real)?,
                _ => {}
            }
        }
        Ok(real)
    }

    /// The content at an absolute path with no links, whose key this is.
    fn content(&self, real: &Path, key: &str) -> io::Result<Vec<u8>> {
        match self.nodes.get(key) {
            _ if !self.admits(real) => self.work.bytes(real),
            Some(Node::File(blobs, object)) => blobs.read(object, check_size).unwrap_or_else(|error| {
                let failure = missing(key, &error);
                self.failure.get_or_init(|| failure.to_string());
                Err(failure)
            }),
            Some(Node::Added(text)) => Ok(text.clone().into_bytes()),
            _ if self.kind_at(real).is_some() => Err(io::Error::other("it is not a regular file")),
            _ => Err(not_found()),
        }
    }
}

/// In the system's own words.
fn not_found() -> io::Error {
    const ENOENT: i32 = 2;
    io::Error::from_raw_os_error(ENOENT)
}

fn missing(path: &str, cause: &io::Error) -> io::Error {
    io::Error::other(format!("git has no content for `{path}`: {cause}"))
}

impl Files for Tree {
    fn root(&self) -> &Path {
        self.work.root()
    }

    /// All of a commit is tracked, so no ignore file hides any of it.
    fn list(&self, selection: Arc<dyn Selection>) -> Listing {
        let mut lister = Lister { tree: self, selection, listing: Listing::default(), followed: Vec::new() };
        lister.folder(self.root(), "");
        lister.listing
    }

    fn kind(&self, path: &Path) -> Option<PathKind> {
        self.kind_at(&self.resolve(path).ok()?)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        // Nearly every path is a file's own, and then none of its folders is a link.
        match path.to_str().and_then(|path| self.nodes.get(&format!("{}{path}", self.prefix))) {
            Some(Node::File(..)) => Ok(self.root().join(path)),
            _ => self.follow(&self.root().join(path), &mut { MAX_LINKS }),
        }
    }

    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        let real = self.resolve(path)?;
        self.key(&real).map_or_else(|| self.work.bytes(&real), |key| self.content(&real, &key))
    }

    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        let real = self.resolve(path)?;
        let Some(key) = self.key(&real) else { return self.work.text(&real) };
        match self.nodes.get(&key) {
            Some(Node::File(_, object))
                if let Ok(text) = self.work.text(&real)
                    && is_blob(object, text.as_bytes()) =>
            {
                Ok(text)
            }
            _ => decode(&self.content(&real, &key)?),
        }
    }

    fn admits(&self, real: &Path) -> bool {
        self.work.admits(real)
    }
}

struct Lister<'t> {
    tree: &'t Tree,
    selection: Arc<dyn Selection>,
    listing: Listing,
    /// Each link that is being followed, after the folder whose listing met it.
    followed: Vec<(PathBuf, PathBuf)>,
}

impl Lister<'_> {
    /// Lists the folder at `real`, which is reached from the root by `prefix`.
    fn folder(&mut self, real: &Path, prefix: &str) {
        let Some(key) = self.tree.key(real) else { return self.outside(real, prefix) };
        for (rest, node) in self.tree.within(&key) {
            let (path, is_link) = (format!("{prefix}{rest}"), matches!(node, Node::Link(_)));
            if !(is_link || self.selection.wants(&path)) || self.selection.excludes(&path) {
                continue;
            }
            match is_link {
                true => self.link(real, real.join(rest), path),
                false => self.listing.files.push(Listed { path, real: (!prefix.is_empty()).then(|| real.join(rest)) }),
            }
        }
    }

    fn link(&mut self, folder: &Path, link: PathBuf, path: String) {
        let target = self.tree.resolve(&link).map(|real| (self.tree.kind_at(&real), real));
        self.followed.push((folder.to_owned(), link));
        match target {
            Ok((Some(PathKind::Folder), real)) => {
                let is_loop =
                    self.followed.iter().any(|(from, link)| real.starts_with(from) && link.starts_with(&real));
                if !is_loop && self.tree.admits(&real) {
                    self.folder(&real, &format!("{path}/"));
                }
            }
            _ if !self.selection.wants(&path) => {}
            Ok((Some(PathKind::File), real)) => self.listing.files.push(Listed { path, real: Some(real) }),
            Ok(_) => {}
            Err(error) => self.listing.broken.push(Unreadable { path, cause: error.to_string() }),
        }
        self.followed.pop();
    }

    fn outside(&mut self, real: &Path, prefix: &str) {
        struct Below(Arc<dyn Selection>, String);

        impl Selection for Below {
            fn excludes(&self, path: &str) -> bool {
                self.0.excludes(&format!("{}{path}", self.1))
            }

            fn wants(&self, path: &str) -> bool {
                self.0.wants(&format!("{}{path}", self.1))
            }

            fn key(&self) -> String {
                format!("below {:?} {}", self.1, self.0.key())
            }
        }
        let found = Disk::new(real.to_owned()).list(Arc::new(Below(self.selection.clone(), prefix.to_owned())));
        let moved = |it: Listed| Listed {
            real: it.real.or_else(|| Some(real.join(&it.path))),
            path: format!("{prefix}{}", it.path),
        };
        self.listing.files.extend(found.files.into_iter().map(moved));
    }
}
