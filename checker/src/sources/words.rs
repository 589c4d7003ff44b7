//! An index from words to the files that hold them, which decides what is worth parsing.
//!
//! It may name a file that lacks the word, and never omits one that has it.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::target::may_be_assigned;
use super::{FileId, Source};

/// How a word stands in a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mention {
    Anyhow = 1,
    /// After a dot.
    Dotted = 2,
    /// After a dot, and where the target of an assignment could be.
    Assigned = 4,
    /// Before a closing quote.
    Quoted = 8,
    /// Before `=`, as a keyword is.
    Keyword = 32,
    /// Before `as`.
    Renamed = 16,
}

/// An escape that can spell a letter, a digit or an underscore, so that a string holds a word which
/// the text does not show.
static OBSCURE: LazyLock<Regex> = LazyLock::new(|| {
    let code = "(3[0-9]|[46][1-9a-f]|[57][0-9a]|5f)";
    let pattern = format!(r"(?i-u)\\(x|u00|u\{{0*|u000000){code}|\\(0?[67][0-7]|1[0-7][0-7])|\\N\{{LATIN|\w\\\n\w");
    Regex::new(&pattern).expect("the pattern is valid")
});

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

/// The words in `text`, each with its offset. Letters outside ASCII are part of a word.
pub fn words_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    runs(text, |byte| is_word_byte(byte) || !byte.is_ascii())
}

fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(|byte| belongs(*byte))?;
        at = start + bytes[start..].iter().position(|byte| !belongs(*byte)).unwrap_or(bytes.len() - start);
        Some((start, &text[start..at]))
    })
}

fn hash(word: &str) -> u32 {
    FxBuildHasher.hash_one(word.as_bytes()) as u32
}

pub struct Index {
    /// Sorted. Each holds a word's hash, a file, and in its low byte the kinds of mention.
    entries: Vec<u64>,
    obscure: Vec<FileId>,
}

impl Index {
    pub fn new(files: &[Source]) -> Self {
        let numbered = || files.par_iter().enumerate();
        let mut entries: Vec<u64> = numbered()
            .flat_map_iter(|(file, source)| {
                let entry = move |(word, kinds)| u64::from(word) << 32 | (file as u64) << 8 | u64::from(kinds);
                mentions(source).into_iter().map(entry)
            })
            .collect();
        entries.par_sort_unstable();
        let obscure = numbered()
            .filter(|(_, source)| source.ranges().into_iter().any(|range| OBSCURE.is_match(&source.text[range])));
        Self { entries, obscure: obscure.map(|(file, _)| FileId(file as u32)).collect() }
    }

    pub fn holds(&self, file: FileId, word: &str) -> bool {
        let key = u64::from(hash(word)) << 24 | u64::from(file.0);
        self.entries.binary_search_by_key(&key, |entry| entry >> 8).is_ok()
    }

    /// `None` if `text` has no ASCII word to search for. Other letters can be escaped in many ways,
    /// so they only separate words here.
    pub fn find(&self, text: &str, mention: Mention) -> Option<Vec<FileId>> {
        let (_, longest) = runs(text, is_word_byte).max_by_key(|(_, word)| word.len())?;
        if !text.is_ascii() {
            return None;
        }
        let mention = if longest == text { mention } else { Mention::Anyhow };
        let key = u64::from(hash(longest));
        let start = self.entries.partition_point(|entry| entry >> 32 < key);
        let mut files: Vec<FileId> = (self.entries[start..].iter())
            .take_while(|entry| **entry >> 32 == key)
            .filter(|entry| **entry & mention as u64 != 0)
            .map(|entry| FileId(*entry as u32 >> 8))
            .chain(self.obscure.iter().copied())
            .collect();
        files.sort();
        files.dedup();
        Some(files)
    }
}

fn mentions(source: &Source) -> FxHashMap<u32, u8> {
    let mut found = FxHashMap::with_capacity_and_hasher(source.len().min(1 << 16) / 16, FxBuildHasher);
    source.ranges().into_iter().for_each(|range| note(&source.text[range], &mut found));
    found
}

fn note(text: &str, found: &mut FxHashMap<u32, u8>) {
    let bytes = text.as_bytes();
    for (start, word) in runs(text, is_word_byte) {
        let mut kinds = Mention::Anyhow as u8;
        let before = bytes[..start].iter().rev().find(|byte| !byte.is_ascii_whitespace() && **byte != b'\\');
        if before == Some(&b'.') {
            kinds |= Mention::Dotted as u8;
            let near = &bytes[start.saturating_sub(200)..start];
            let line = near.rsplit(|byte| *byte == b'\n').next().unwrap_or(near);
            let rest = &bytes[start + word.len()..];
            if !matches!(rest.first(), Some(b'(' | b'.' | b'[')) && may_be_assigned(line, rest) {
                kinds |= Mention::Assigned as u8;
            }
        }
        let after = bytes[start + word.len()..].iter().find(|byte| **byte != b' ');
        if matches!(after, Some(b'"' | b'\'' | b'`')) {
            kinds |= Mention::Quoted as u8;
        } else if after == Some(&b'=') && matches!(before, Some(b'(' | b',')) {
            kinds |= Mention::Keyword as u8;
        }
        // A query's keyword can name fields, as `order__status__in` does.
        if after == Some(&b'=') && word.contains("__") {
            word.split("__").for_each(|field| *found.entry(hash(field)).or_default() |= Mention::Anyhow as u8);
        }
        if bytes[start + word.len()..].trim_ascii_start().starts_with(b"as ") {
            kinds |= Mention::Renamed as u8;
        }
        *found.entry(hash(word)).or_default() |= kinds;
    }
}
