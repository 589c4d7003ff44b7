//! The scanned files: their text, and which words each one holds.

mod walk;
mod words;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use vocable_semantics::Scan;

pub use words::{Mention, words_in};

use crate::ir::{Span, id};
use crate::languages::Language;

id!(FileId);

/// A larger file is refused unread.
const MAX_BYTES: u64 = 64 << 20;

pub struct Source {
    /// From the root, with `/`.
    pub path: String,
    pub text: String,
    pub language: &'static dyn Language,
    pub is_test: bool,
    line_starts: OnceLock<Vec<u32>>,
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
    /// The paths of the JSON files that the walk met, where front ends look for their manifests.
    pub manifests: Vec<String>,
    by_path: FxHashMap<String, FileId>,
    index: words::Index,
    /// Makes every file count as mentioning every word.
    exhaustive: bool,
}

impl Sources {
    pub fn read(root: &Path, scan: &Scan, exhaustive: bool) -> Self {
        let walk::Found { files, links, manifests, mut unreadable } = walk::find(root, scan);
        let is_test = |path: &str, language: &dyn Language| match &scan.tests {
            Some(tests) => tests.matches(path),
            None => language.is_test(path),
        };
        let read: Vec<Result<Source, Unreadable>> = (files.into_par_iter())
            .map(|(path, disk, language)| match text_of(&disk) {
                Ok(text) => {
                    let is_test = is_test(&path, language);
                    Ok(Source { path, text, language, is_test, line_starts: OnceLock::new(), may_have_star: OnceLock::new() })
                }
                Err(error) => Err(Unreadable { path, cause: error.to_string() }),
            })
            .collect();
        let mut files = Vec::new();
        for result in read {
            match result {
                Ok(source) => files.push(source),
                Err(failure) => unreadable.push(failure),
            }
        }
        let mut by_path: FxHashMap<String, FileId> =
            files.iter().zip(0..).map(|(file, id)| (file.path.clone(), FileId(id))).collect();
        for (link, target) in links {
            if let Some(file) = by_path.get(&target).copied() {
                by_path.insert(link, file);
            }
        }
        let index = words::Index::new(&files);
        Self { root: root.to_owned(), files, unreadable, manifests, by_path, index, exhaustive }
    }

    pub fn get(&self, file: FileId) -> &Source {
        &self.files[file.index()]
    }

    pub fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn find(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    pub fn may_have_star(&self, file: FileId) -> bool {
        let source = self.get(file);
        self.exhaustive || *source.may_have_star.get_or_init(|| source.language.may_have_star(&source.text))
    }

    /// Whether `file` may hold this ASCII word outside a string.
    pub fn holds(&self, file: FileId, word: &str) -> bool {
        self.exhaustive || self.index.holds(file, word)
    }

    /// Every file that may hold `text` in that way, test code included, in order.
    pub fn mentioning(&self, text: &str, mention: Mention) -> Vec<FileId> {
        match self.exhaustive {
            true => self.ids().collect(),
            false => self.index.find(text, mention).unwrap_or_else(|| self.ids().collect()),
        }
    }
}

fn text_of(path: &Path) -> std::io::Result<String> {
    if std::fs::metadata(path)?.len() > MAX_BYTES {
        return Err(std::io::Error::other(format!("it is past the limit of {} MiB", MAX_BYTES >> 20)));
    }
    Ok(encoding_rs::UTF_8.decode(&std::fs::read(path)?).0.into_owned())
}

impl Source {
    /// The line and column of a span's start, both counted from 1, the column in characters.
    pub fn position(&self, span: Span) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(breaks).collect()
        });
        let line = starts.partition_point(|start| *start <= span.start);
        (line, self.text[starts[line - 1] as usize..span.start as usize].chars().count() + 1)
    }
}
