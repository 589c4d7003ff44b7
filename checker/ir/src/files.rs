//! Where a project's files come from. The core reads nothing in any other way, so it cannot tell the disk from
//! a commit, or from text that an editor has not saved.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::words_in;

/// A larger file is refused unread.
const MAX_BYTES: u64 = 64 << 20;
/// A larger file is one hole, which only knows its words.
pub const MAX_PARSED_BYTES: usize = 8 << 20;
const MAX_UNPARSED_WORDS: usize = 250_000;

/// One state of a project. A path is absolute, or starts from the root.
pub trait Files: Send + Sync {
    /// Absolute, with no symbolic links.
    fn root(&self) -> &Path;

    /// The wanted files below the root, in any order.
    fn list(&self, selection: Arc<dyn Selection>) -> Listing;

    /// What is at `path`, past any links.
    fn kind(&self, path: &Path) -> Option<PathKind>;

    /// The absolute path that `path` leads to, with no links. Its last parts need not exist, unless a link
    /// names them.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf>;

    /// Refuses what is no regular file, or fails [`check_size`].
    fn bytes(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The file as [`decode`] reads it.
    fn text(&self, path: &Path) -> io::Result<Arc<str>> {
        decode(&self.bytes(path)?)
    }

    /// Whether an absolute path with no links may be read at all, from here or from a commit.
    fn admits(&self, _real: &Path) -> bool {
        true
    }
}

impl dyn Files + '_ {
    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.kind(path.as_ref()).is_some()
    }

    pub fn is_file(&self, path: impl AsRef<Path>) -> bool {
        self.kind(path.as_ref()) == Some(PathKind::File)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PathKind {
    File,
    Folder,
    /// A pipe, a socket or a device.
    Special,
}

/// What to list, by paths from the root.
pub trait Selection: Send + Sync {
    /// Whether to leave out a file or a folder. If this holds of a folder, it holds of all that is in it.
    fn excludes(&self, path: &str) -> bool;

    /// Whether a folder that is not excluded may have code that the scan is meant to cover.
    fn may_hold(&self, _folder: &str) -> bool {
        true
    }

    /// Whether a file that is not excluded is of any use.
    fn wants(&self, path: &str) -> bool;

    /// Two that have the same key select the same files.
    fn key(&self) -> String;
}

#[derive(Clone, Default)]
pub struct Listing {
    pub files: Vec<Listed>,
    /// The folders that could not be entered.
    pub closed: Vec<Unreadable>,
    /// The wanted paths that lead to no file, as a dangling link does.
    pub broken: Vec<Unreadable>,
    /// What git tracks and has not checked out: submodules, and the files outside a sparse checkout.
    pub absent: Vec<Unreadable>,
    /// Why git could not say which of the ignored files are tracked.
    pub git_failure: Option<String>,
}

#[derive(Clone)]
pub struct Listed {
    /// From the root, with `/`.
    pub path: String,
    /// Where the file really is, if `path` goes through a symbolic link, or only approximates a name that is not UTF-8.
    pub real: Option<PathBuf>,
}

/// A file or folder that may hold a site, and could not be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Unreadable {
    pub path: String,
    pub cause: String,
}

pub fn check_size(bytes: u64) -> io::Result<()> {
    match bytes > MAX_BYTES {
        true => {
            Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is past the limit of {} MiB", MAX_BYTES >> 20)))
        }
        false => Ok(()),
    }
}

/// UTF-8, unless a comment on the first two lines names another, as Python's `# coding: latin-1` does.
pub fn encoding(bytes: &[u8]) -> io::Result<&'static encoding_rs::Encoding> {
    let comments = bytes.split(|it| *it == b'\n').take(2).map(<[u8]>::trim_ascii);
    let mut comments = comments.take_while(|it| it.is_empty() || it.starts_with(b"#") && !it.starts_with(b"#["));
    let label = comments.find_map(|line| {
        let rest = line[memchr::memmem::find(line, b"coding")? + "coding".len()..].split_first()?;
        let name = rest.1.trim_ascii_start().split(|it| !it.is_ascii_alphanumeric() && !b"-_.".contains(it)).next()?;
        (b":=".contains(rest.0) && !name.is_empty()).then(|| String::from_utf8_lossy(name).to_lowercase())
    });
    let Some(label) = label.filter(|it| !it.replace('_', "-").starts_with("utf-8")) else {
        return Ok(encoding_rs::UTF_8);
    };
    let by_number = [("cp932", "shift_jis"), ("cp936", "gbk"), ("cp949", "euc-kr"), ("cp950", "big5")];
    let known = by_number.into_iter().find(|it| it.0 == label).map(|it| it.1.to_owned());
    let mut spellings =
        known.into_iter().chain([label.replace('_', "-"), label.replace(['_', '-'], ""), label.clone()]);
    let found = spellings.find_map(|it| encoding_rs::Encoding::for_label_no_replacement(it.as_bytes()));
    found.ok_or_else(|| io::Error::other(format!("its coding line names `{label}`, which is not supported")))
}

/// The text of a file, with no byte-order mark and with `\n` at the end of each line.
pub fn decode(bytes: &[u8]) -> io::Result<Arc<str>> {
    let text = encoding(bytes)?.decode(bytes).0;
    let mut words = FxHashSet::default();
    if text.len() > MAX_PARSED_BYTES
        && words_in(&text).any(|(_, it)| words.insert(it) && words.len() > MAX_UNPARSED_WORDS)
    {
        return Err(io::Error::other("it is past the limits of 8 MiB and 250,000 different words"));
    }
    // Interpreters take a lone CR for the end of a line, and the grammars do not.
    Ok(match memchr::memchr(b'\r', text.as_bytes()) {
        Some(_) => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        None => text.into(),
    })
}
