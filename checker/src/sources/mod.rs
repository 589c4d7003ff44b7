//! The scanned files: their text, and which words each one holds.

mod index;
mod target;
mod walk;
mod words;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use vocable_semantics::Scan;

pub use index::Mention;
pub use words::words_in;

use crate::ir::{Span, id};
use crate::languages::{Language, Piece};
use crate::project::Project;

id!(FileId);

/// The path of the source that holds what `semantics!` expands to.
pub const EXPANSION: &str = "<semantics!>.rs";

/// A larger file is refused unread.
const MAX_BYTES: u64 = 64 << 20;
/// A larger file is one hole, which only knows its words.
pub const MAX_PARSED_BYTES: usize = 8 << 20;
const MAX_UNPARSED_WORDS: usize = 250_000;

/// A file without its pieces, or one piece. A file's pieces follow it in the list of sources.
pub struct Source {
    /// From the root, with `/`.
    pub path: Arc<str>,
    /// Of the whole file.
    pub text: Arc<str>,
    pub pieces: Vec<Piece>,
    /// Where it is in its file, if it is a piece.
    pub place: Option<Piece>,
    /// How many sources back its file is.
    distance: u32,
    len: u32,
    pub language: &'static dyn Language,
    pub is_test: bool,
    /// It is one of the registry's targets. It is traced through, and holds no site.
    pub is_generated: bool,
    /// No shortcut is taken in parsing it.
    pub is_exhaustive: bool,
    line_starts: Arc<OnceLock<Vec<u32>>>,
    may_have_star: OnceLock<bool>,
}

/// A file or folder that may hold a site, and could not be read.
pub struct Unreadable {
    pub path: String,
    pub cause: String,
}

pub struct Sources {
    pub root: PathBuf,
    /// In order of path.
    pub files: Vec<Source>,
    pub unreadable: Vec<Unreadable>,
    /// Why git could not say which of the ignored files are tracked.
    pub git_failure: Option<String>,
    /// The paths of the JSON files and `Cargo.toml`s that the walk met, where front ends look for their manifests.
    pub manifests: Vec<String>,
    by_path: FxHashMap<String, FileId>,
    /// By source: the file that it is, or is a piece of. Searches go through thousands, and this fits a cache.
    wholes: Vec<FileId>,
    pub index: index::Index,
    /// Makes every file count as mentioning every word.
    exhaustive: bool,
}

impl Sources {
    pub fn read(Project { root, registry, is_work_tree }: &Project, exhaustive: bool) -> Self {
        let (scan, generated) = (&registry.scan, Vec::from_iter(registry.targets.iter().map(|it| it.path.as_str())));
        let walk::Found { files, links, manifests, mut unreadable, git_failure } =
            walk::find(root, scan, &generated, *is_work_tree);
        let is_test = |path: &str, language: &dyn Language| match &scan.tests {
            Some(tests) => tests.matches(path),
            None => language.is_test(path),
        };
        let read: Vec<Result<Vec<Source>, Unreadable>> = (files.into_par_iter())
            .map(|(path, disk, language)| match text_of(&disk) {
                Ok(text) => Ok({
                    let is_generated = generated.contains(&path.as_str());
                    Source::with_pieces(&path, text, language, !is_generated && is_test(&path, language), is_generated)
                }),
                Err(error) => Err(Unreadable { path, cause: error.to_string() }),
            })
            .collect();
        let mut files = Vec::new();
        for result in read {
            match result {
                Ok(mut sources) => files.append(&mut sources),
                Err(failure) => unreadable.push(failure),
            }
        }
        let expands = |it: &&Source| it.path.ends_with(".rs") && !it.is_test && it.text.contains("semantics!");
        if let Some((path, language)) = files.iter().find(expands).map(|it| (it.path.to_string(), it.language)) {
            match vocable_generator::expansion(registry) {
                Ok(text) => files.append(&mut Source::with_pieces(EXPANSION, text.into(), language, false, true)),
                Err(invalid) => unreadable.extend(invalid.problems.first().map(|problem| Unreadable {
                    path,
                    cause: format!("`semantics!` cannot expand the whole registry: {}", problem.message),
                })),
            }
        }
        let mut by_path: FxHashMap<String, FileId> = files
            .iter()
            .zip(0..)
            .filter(|(file, _)| file.place.is_none())
            .map(|(file, id)| (file.path.to_string(), FileId(id)))
            .collect();
        for (link, target) in links {
            if let Some(file) = by_path.get(&target).copied() {
                by_path.insert(link, file);
            }
        }
        files.iter_mut().for_each(|file| file.is_exhaustive = exhaustive);
        let wholes = files.iter().zip(0..).map(|(source, id)| FileId(id - source.distance)).collect();
        let index = index::Index::new(&files);
        Self { root: root.to_owned(), files, unreadable, git_failure, manifests, by_path, wholes, index, exhaustive }
    }

    pub fn get(&self, file: FileId) -> &Source {
        &self.files[file.index()]
    }

    pub fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    /// The sources whose path starts with `prefix`.
    pub fn under(&self, prefix: &str) -> impl Iterator<Item = FileId> {
        let scanned = &self.files[..self.find(EXPANSION).map_or(self.files.len(), FileId::index)];
        let first = scanned.partition_point(|source| *source.path < *prefix) as u32;
        (first..scanned.len() as u32).map(FileId).take_while(move |it| self.get(*it).path.starts_with(prefix))
    }

    /// The sources that are files rather than pieces.
    pub fn wholes(&self) -> impl Iterator<Item = &Source> {
        self.files.iter().filter(|source| source.place.is_none())
    }

    /// The file that `source` is, or is a piece of.
    pub fn whole(&self, source: FileId) -> FileId {
        self.wholes[source.index()]
    }

    pub fn piece(&self, file: FileId, rank: u32) -> FileId {
        FileId(file.0 + 1 + rank)
    }

    pub fn with_pieces(&self, file: FileId) -> impl Iterator<Item = FileId> + use<> {
        (file.0..=file.0 + self.get(file).pieces.len() as u32).map(FileId)
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    pub fn may_have_star(&self, file: FileId) -> bool {
        let source = self.get(file);
        source.place.is_none()
            && (self.exhaustive || *source.may_have_star.get_or_init(|| source.language.may_have_star(&source.text)))
    }

    /// Whether `file` may hold this ASCII word outside a string.
    pub fn holds(&self, file: FileId, word: &str) -> bool {
        self.exhaustive || self.index.holds(file, word)
    }

    pub fn bytes(&self, files: &[FileId]) -> usize {
        files.iter().map(|file| self.get(*file).len()).sum()
    }

    /// Every file that may hold `text` in that way, test code included, in order.
    pub fn mentioning(&self, text: &str, mention: Mention) -> Vec<FileId> {
        match self.exhaustive {
            true => self.ids().collect(),
            false => self.index.find(text, mention).unwrap_or_else(|| self.ids().collect()),
        }
    }
}

/// The paths of the source files that `scan` covers.
pub fn paths(root: &Path, scan: &Scan) -> Vec<String> {
    walk::find(root, scan, &[], true).files.into_iter().map(|(path, ..)| path).collect()
}

pub fn bytes_of(path: &Path) -> std::io::Result<Vec<u8>> {
    match path.metadata()? {
        // A pipe would wait for a writer, and a device may never end.
        found if !found.is_file() => Err(std::io::Error::other("it is not a regular file")),
        found if found.len() > MAX_BYTES => {
            Err(std::io::Error::other(format!("it is past the limit of {} MiB", MAX_BYTES >> 20)))
        }
        _ => std::fs::read(path),
    }
}

pub fn text_of(path: &Path) -> std::io::Result<Arc<str>> {
    let bytes = bytes_of(path)?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let mut words = FxHashSet::default();
    if text.len() > MAX_PARSED_BYTES
        && words_in(&text).any(|(_, it)| words.insert(it) && words.len() > MAX_UNPARSED_WORDS)
    {
        return Err(std::io::Error::other("it is past the limits of 8 MiB and 250,000 different words"));
    }
    // Both languages take a lone CR for the end of a line, and the grammars do not.
    Ok(if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    })
}

impl Source {
    fn with_pieces(
        path: &str,
        text: Arc<str>,
        language: &'static dyn Language,
        is_test: bool,
        is_generated: bool,
    ) -> Vec<Self> {
        let (pieces, path) = (language.pieces(path, &text), Arc::<str>::from(path));
        let line_starts = Arc::<OnceLock<_>>::default();
        let source = |pieces: Vec<Piece>, place: Option<Piece>, distance| {
            let size = |piece: &Piece| piece.lines.end - piece.lines.start;
            let len = place.as_ref().map_or(text.len() as u32, size) - pieces.iter().map(size).sum::<u32>();
            let (line_starts, may_have_star) = (line_starts.clone(), OnceLock::new());
            Self {
                path: path.clone(),
                text: text.clone(),
                pieces,
                place,
                distance,
                len,
                language,
                is_test,
                is_generated,
                is_exhaustive: false,
                line_starts,
                may_have_star,
            }
        };
        let own =
            pieces.clone().into_iter().zip(1..).map(|(piece, distance)| source(Vec::new(), Some(piece), distance));
        std::iter::once(source(pieces, None, 0)).chain(own).collect()
    }

    /// Whether it can hold a site.
    pub fn is_checked(&self) -> bool {
        !self.is_test && !self.is_generated
    }

    /// The parts of the text that are its own.
    pub fn ranges(&self) -> Vec<Range<usize>> {
        let whole = self.place.as_ref().map_or(0..self.text.len(), |piece| piece.lines.range());
        let starts = std::iter::once(whole.start).chain(self.pieces.iter().map(|piece| piece.lines.range().end));
        let ends = self.pieces.iter().map(|piece| piece.lines.range().start).chain([whole.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|range| !range.is_empty()).collect()
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Its position among its file's pieces, if it is one.
    pub fn rank(&self) -> Option<usize> {
        (self.distance as usize).checked_sub(1)
    }

    pub fn is_function(&self) -> bool {
        self.place.as_ref().is_some_and(|piece| !self.text[..piece.name.range().start].ends_with("class "))
    }

    /// The name that it defines, if it is a piece.
    pub fn name(&self) -> Option<&str> {
        self.place.as_ref().map(|piece| &self.text[piece.name.range()])
    }

    /// The line and column of a span's start, both counted from 1, the column in characters.
    pub fn position(&self, span: Span) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(breaks).collect()
        });
        let line = starts.partition_point(|start| *start <= span.start);
        (line, self.text[starts[line - 1] as usize..span.start as usize].chars().count() + 1)
    }
}
