//! The words of some units, sorted so that a word leads to those that hold it. A unit goes by its number, which
//! is its position in the list that the segment was made from.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use vocable_ir::{Mention, Mentions, Unit};

use crate::parallel;

/// It is built in shards, each on one core. A shard is picked by the top bits of a word's hash.
const SHARD_BITS: u32 = 6;
/// How many units are read into one set of shards.
const BATCH: usize = 256;
/// How many words are remembered, so that a unit has one entry for most of its repeats.
const RECENT: usize = 4_096;

/// A word's hash in 32 bits, a unit's number in 24, and its [`Mentions`] in 8.
type Entry = u64;

pub(super) struct Segment {
    /// How many units it has.
    pub units: usize,
    /// Each is sorted.
    shards: Vec<Vec<Entry>>,
    /// The units in whose strings any word may hide.
    obscure: Vec<u32>,
}

fn hash(word: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(word.as_bytes());
    hasher.finish() as u32
}

fn shard(hash: u32) -> usize {
    (hash >> (u32::BITS - SHARD_BITS)) as usize
}

/// An entry without its mentions.
fn key(hash: u32, number: u32) -> u64 {
    u64::from(hash) << 24 | u64::from(number)
}

fn number_of(entry: Entry) -> u32 {
    entry as u32 >> 8
}

impl Segment {
    pub fn new(units: &[Unit]) -> Self {
        let read = |&(batch, units): &(usize, &[Unit])| {
            let mut reader = Reader { shards: vec![Vec::new(); 1 << SHARD_BITS], recent: vec![0; RECENT] };
            let mut obscure = Vec::new();
            for (unit, number) in units.iter().zip((batch * BATCH) as u32..) {
                let (language, texts) = (unit.file.language, || unit.ranges().map(|range| &unit.file.text[range]));
                texts().for_each(|text| language.mentions(text, &mut |word, how| reader.add(number, word, how)));
                obscure.extend(texts().any(|text| language.may_hide_words(text)).then_some(number));
            }
            (reader.shards, obscure)
        };
        let (batches, obscure): (Vec<_>, Vec<_>) =
            parallel::map(&Vec::from_iter(units.chunks(BATCH).enumerate()), read).into_iter().unzip();
        let join = |&shard: &usize| sorted(&batches.iter().map(|batch| &batch[shard][..]).collect::<Vec<_>>());
        let shards = parallel::map(&Vec::from_iter(0..1 << SHARD_BITS), join);
        Self { units: units.len(), shards, obscure: obscure.concat() }
    }

    /// The entries with this hash, from the unit with that number on.
    fn entries(&self, hash: u32, number: u32) -> impl Iterator<Item = Entry> {
        let (shard, first) = (&self.shards[shard(hash)], key(hash, number) << 8);
        let later = shard[shard.partition_point(|entry| *entry < first)..].iter().copied();
        later.take_while(move |entry| entry >> 32 == u64::from(hash))
    }

    pub fn holds(&self, number: u32, word: &str) -> bool {
        self.entries(hash(word), number).next().is_some_and(|entry| number_of(entry) == number)
    }

    /// The units that may hold `word` in that way. One may come twice.
    pub fn find(&self, word: &str, mention: Mention) -> impl Iterator<Item = u32> {
        let entries = self.entries(hash(word), 0).filter(move |entry| entry & mention as u64 != 0);
        entries.map(number_of).chain(self.obscure.iter().copied())
    }
}

/// One shard's entries, which come in order of unit. Counting them out by more bits of the hash leaves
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

struct Reader {
    shards: Vec<Vec<Entry>>,
    /// By the low bits of a hash: where in its shard the latest such entry is.
    recent: Vec<u32>,
}

impl Reader {
    fn add(&mut self, number: u32, word: &str, Mentions(mentions): Mentions) {
        let hash = hash(word);
        let (shard, recent) = (&mut self.shards[shard(hash)], &mut self.recent[hash as usize % RECENT]);
        let key = key(hash, number);
        match shard.get_mut(*recent as usize) {
            Some(entry) if *entry >> 8 == key => *entry |= u64::from(mentions),
            _ => {
                *recent = shard.len() as u32;
                shard.push(key << 8 | u64::from(mentions));
            }
        }
    }
}
