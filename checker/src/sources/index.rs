//! An index from words to the files that hold them, which decides what is worth parsing.
//!
//! It may name a file that lacks the word, and never omits one that has it.

use std::hash::Hasher;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::bytes::Regex;
use rustc_hash::FxHasher;

use super::target::may_be_assigned;
use super::words::{is_word_byte, runs};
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
    /// Before `as`.
    Renamed = 16,
    /// Before `=`, as a keyword is.
    Keyword = 32,
}

/// An escape that can spell a letter, a digit or an underscore, so that a string holds a word which
/// the text does not show.
static OBSCURE: LazyLock<Regex> = LazyLock::new(|| {
    let code = "(3[0-9]|[46][1-9a-f]|[57][0-9a]|5f)";
    let pattern = format!(r"(?i-u)^\\((x|u00|u\{{0*|u000000){code}|0?[67][0-7]|1[0-7][0-7]|N\{{LATIN)");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// The index is built in shards, each on one core. A shard is picked by the top bits of a word's hash.
const SHARD_BITS: u32 = 6;
/// How many sources are read into one set of shards.
const BATCH: usize = 256;
/// How many words are remembered, so that a source has one entry for most of its repeats.
const RECENT: usize = 4_096;

/// A word's hash, a file, and in the low byte the kinds of mention.
type Entry = u64;

pub struct Index {
    /// Each is sorted.
    shards: Vec<Vec<Entry>>,
    obscure: Vec<FileId>,
}

fn hash(word: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(word.as_bytes());
    hasher.finish() as u32
}

fn shard(hash: u32) -> usize {
    (hash >> (u32::BITS - SHARD_BITS)) as usize
}

impl Index {
    pub fn new(files: &[Source]) -> Self {
        let read = |(batch, sources): (usize, &[Source])| {
            let mut reader = Reader { file: 0, shards: vec![Vec::new(); 1 << SHARD_BITS], recent: vec![0; RECENT] };
            let mut obscure = Vec::new();
            for (source, file) in sources.iter().zip((batch * BATCH) as u32..) {
                reader.file = file;
                let texts = || source.ranges().into_iter().map(|range| &source.text[range]);
                texts().for_each(|text| reader.read(text));
                obscure.extend(texts().any(is_obscure).then_some(FileId(file)));
            }
            (reader.shards, obscure)
        };
        let (batches, obscure): (Vec<_>, Vec<_>) = files.par_chunks(BATCH).enumerate().map(read).unzip();
        let join = |shard: usize| sorted(&batches.iter().map(|batch| &batch[shard][..]).collect::<Vec<_>>());
        Self { shards: (0..1 << SHARD_BITS).into_par_iter().map(join).collect(), obscure: obscure.concat() }
    }

    /// In order of file.
    fn entries(&self, word: &str) -> &[Entry] {
        let (hash, shard) = (u64::from(hash(word)), &self.shards[shard(hash(word))]);
        let rest = &shard[shard.partition_point(|entry| entry >> 32 < hash)..];
        &rest[..rest.partition_point(|entry| entry >> 32 == hash)]
    }

    pub fn holds(&self, file: FileId, word: &str) -> bool {
        self.entries(word).binary_search_by_key(&file, |entry| file_of(*entry)).is_ok()
    }

    /// `None` if `text` has no ASCII word to search for. Other letters can be escaped in many ways,
    /// so they only separate words here.
    pub fn find(&self, text: &str, mention: Mention) -> Option<Vec<FileId>> {
        let (_, longest) = runs(text, is_word_byte).max_by_key(|(_, word)| word.len()).filter(|_| text.is_ascii())?;
        let mention = if longest == text { mention } else { Mention::Anyhow };
        let entries = self.entries(longest).iter().filter(|entry| **entry & mention as u64 != 0);
        let mut files: Vec<FileId> = entries.map(|entry| file_of(*entry)).chain(self.obscure.iter().copied()).collect();
        files.sort();
        files.dedup();
        Some(files)
    }
}

fn file_of(entry: Entry) -> FileId {
    FileId(entry as u32 >> 8)
}

/// One shard's entries, which come in order of file. Counting them out by more bits of the hash leaves
/// little to sort.
fn sorted(lists: &[&[Entry]]) -> Vec<Entry> {
    const BITS: u32 = 11;
    let bucket = |entry: Entry| (entry << SHARD_BITS >> (Entry::BITS - BITS)) as usize;
    let mut ends = vec![0; 1 << BITS];
    lists.iter().copied().flatten().for_each(|entry| ends[bucket(*entry)] += 1);
    let total = ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
    let mut entries = vec![0; total];
    for entry in lists.iter().copied().flatten() {
        entries[ends[bucket(*entry)]] = *entry;
        ends[bucket(*entry)] += 1;
    }
    ends.into_iter().fold(0, |start, end| {
        entries[start..end].sort_unstable();
        end
    });
    entries
}

fn is_obscure(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'\\', bytes).any(|at| match &bytes[at + 1..] {
        [b'\n', next, ..] => is_word_byte(*next) && at > 0 && is_word_byte(bytes[at - 1]),
        [b'n' | b'"' | b'\\', ..] => false,
        _ => OBSCURE.is_match(&bytes[at..]),
    })
}

struct Reader {
    file: u32,
    shards: Vec<Vec<Entry>>,
    /// By the low bits of a hash: where in its shard the latest such entry is.
    recent: Vec<u32>,
}

impl Reader {
    fn add(&mut self, word: &str, kinds: u8) {
        let hash = hash(word);
        let (shard, recent) = (&mut self.shards[shard(hash)], &mut self.recent[hash as usize % RECENT]);
        let key = u64::from(hash) << 24 | u64::from(self.file);
        match shard.get_mut(*recent as usize) {
            Some(entry) if *entry >> 8 == key => *entry |= u64::from(kinds),
            _ => {
                *recent = shard.len() as u32;
                shard.push(key << 8 | u64::from(kinds));
            }
        }
    }

    fn read(&mut self, text: &str) {
        let bytes = text.as_bytes();
        for (start, word) in runs(text, is_word_byte) {
            let (earlier, rest) = (&bytes[..start], &bytes[start + word.len()..]);
            let mut kinds = Mention::Anyhow as u8;
            let before = earlier.iter().rev().find(|byte| !byte.is_ascii_whitespace() && **byte != b'\\');
            if before == Some(&b'.') {
                kinds |= Mention::Dotted as u8;
                if !matches!(rest.first(), Some(b'(' | b'.' | b'[')) && may_be_assigned(line_of(earlier), rest) {
                    kinds |= Mention::Assigned as u8;
                }
            }
            match rest.iter().find(|byte| **byte != b' ') {
                Some(b'"' | b'\'' | b'`') => kinds |= Mention::Quoted as u8,
                Some(b'=') => {
                    let follows_comment = || line_of(earlier.trim_ascii_end()).contains(&b'#');
                    if matches!(before, Some(b'(' | b',')) || follows_comment() {
                        kinds |= Mention::Keyword as u8;
                    }
                    // A query's keyword can name fields, as `order__status__in` does.
                    if word.as_bytes().windows(2).any(|pair| pair == b"__") {
                        word.split("__").for_each(|field| self.add(field, Mention::Anyhow as u8));
                    }
                }
                Some(b'a' | b'\t' | b'\n') if rest.trim_ascii_start().starts_with(b"as ") => {
                    kinds |= Mention::Renamed as u8
                }
                _ => {}
            }
            self.add(word, kinds);
        }
    }
}

/// The end of the last line.
fn line_of(text: &[u8]) -> &[u8] {
    let near = &text[text.len().saturating_sub(200)..];
    &near[memchr::memrchr(b'\n', near).map_or(0, |at| at + 1)..]
}
