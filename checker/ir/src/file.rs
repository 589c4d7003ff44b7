//! The files of a scan, and the units that each is lowered in.
//!
//! Most of a file that holds a word has nothing to do with it. So a top-level function or class is a *piece*,
//! which is indexed and lowered apart. A *unit* is one piece, or the *top* of a file: all that is in no piece.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::{Language, Span};

/// Stands for one path for as long as a session lasts, whatever is edited, added or deleted. It has no order,
/// since that would depend on which files came first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(pub u32);

/// A file of code. A clone shares all that is large.
#[derive(Clone)]
pub struct File {
    pub id: FileId,
    /// From the root, with `/`.
    pub path: Arc<str>,
    pub text: Arc<str>,
    pub language: &'static dyn Language,
    /// In order.
    pub pieces: Arc<[Piece]>,
    pub is_test: bool,
    /// It is one of the registry's targets. It is traced through, and holds no site.
    pub is_generated: bool,
    line_starts: Arc<OnceLock<Vec<u32>>>,
}

#[derive(Clone, Copy)]
pub struct Piece {
    /// Whole lines.
    pub lines: Span,
    /// The name that it defines.
    pub name: Span,
    /// Otherwise it is a class.
    pub is_function: bool,
}

impl File {
    pub fn new(id: FileId, path: Arc<str>, text: Arc<str>, language: &'static dyn Language) -> Self {
        let pieces = language.pieces(&path, &text).into();
        Self { id, path, text, language, pieces, is_test: false, is_generated: false, line_starts: Arc::default() }
    }

    /// Whether it can hold a site.
    pub fn is_checked(&self) -> bool {
        !self.is_test && !self.is_generated
    }

    /// Its top, and then its pieces.
    pub fn units(&self) -> impl Iterator<Item = Unit<'_>> {
        std::iter::once(None).chain((0..self.pieces.len()).map(Some)).map(|rank| Unit { file: self, rank })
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

/// What is lowered to one module. Its spans count from the start of the file.
#[derive(Clone, Copy)]
pub struct Unit<'f> {
    pub file: &'f File,
    /// Its position among the file's pieces, or `None` for the top.
    pub rank: Option<usize>,
}

impl<'f> Unit<'f> {
    pub fn piece(self) -> Option<&'f Piece> {
        self.rank.map(|rank| &self.file.pieces[rank])
    }

    /// The pieces that are cut out of it.
    pub fn gaps(self) -> &'f [Piece] {
        if self.rank.is_none() { &self.file.pieces } else { &[] }
    }

    /// The parts of the file's text that are its own.
    pub fn ranges(self) -> impl Iterator<Item = Range<usize>> {
        let whole = self.piece().map_or(0..self.file.text.len(), |piece| piece.lines.range());
        let starts = std::iter::once(whole.start).chain(self.gaps().iter().map(|piece| piece.lines.range().end));
        let ends = self.gaps().iter().map(|piece| piece.lines.range().start).chain([whole.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|range| !range.is_empty())
    }

    /// The text of each of those.
    pub fn texts(self) -> impl Iterator<Item = &'f str> {
        self.ranges().map(|range| &self.file.text[range])
    }

    pub fn is_function(self) -> bool {
        self.piece().is_some_and(|piece| piece.is_function)
    }

    /// The name that it defines, if it is a piece.
    pub fn name(self) -> Option<&'f str> {
        self.piece().map(|piece| &self.file.text[piece.name.range()])
    }
}

/// The files that imports can lead to.
pub struct FileSet {
    /// The name of the root's own folder.
    pub root_name: Option<String>,
    /// The paths that some language takes for a manifest, in order.
    pub manifests: Vec<String>,
    files: Vec<File>,
    /// By id: the position in `files`.
    positions: Vec<u32>,
    by_path: FxHashMap<Arc<str>, FileId>,
}

impl FileSet {
    /// Each of `links` is another path, and the path of the file that it leads to.
    pub fn new(
        root_name: Option<String>,
        files: Vec<File>,
        links: Vec<(String, String)>,
        manifests: Vec<String>,
    ) -> Self {
        let mut positions = vec![u32::MAX; files.iter().map(|it| it.id.0 as usize + 1).max().unwrap_or(0)];
        files.iter().zip(0..).for_each(|(file, position)| positions[file.id.0 as usize] = position);
        let mut by_path: FxHashMap<Arc<str>, FileId> = files.iter().map(|it| (it.path.clone(), it.id)).collect();
        for (link, target) in links {
            by_path.extend(by_path.get(target.as_str()).map(|file| (link.into(), *file)));
        }
        Self { root_name, manifests, files, positions, by_path }
    }

    #[inline]
    pub fn all(&self) -> &[File] {
        &self.files
    }

    /// Where a file of this set stands in [`Self::all`].
    #[inline]
    pub fn position(&self, file: FileId) -> usize {
        self.positions[file.0 as usize] as usize
    }

    pub fn get(&self, file: FileId) -> &File {
        &self.files[self.position(file)]
    }

    /// Each path that leads to a file, in no order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.by_path.keys().map(|it| &**it)
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }
}
