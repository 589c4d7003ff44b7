//! How much two pieces of code resemble each other, by the pairs of neighbouring words in them.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use vocable_ir::words_in;

/// Code may move to a file of any name, so what is boilerplate in one language is left out in all.
fn is_boilerplate(line: &str) -> bool {
    let mut starts = vocable_languages::LANGUAGES.iter().flat_map(|it| it.conventions().boilerplate);
    starts.any(|start| line.starts_with(start))
}

/// A fingerprint of some code: the hashes of its pairs of neighbouring words.
#[derive(Default)]
pub struct Print(FxHashSet<u64>);

impl Print {
    pub fn of(text: &str) -> Self {
        Self::without("", text)
    }

    /// The print of `text` without the word `name`, so that renaming a definition does not change its print.
    pub fn without(name: &str, text: &str) -> Self {
        let lines = text.lines().filter(|line| !is_boilerplate(line.trim_start()));
        let (words, mut last) = (lines.flat_map(words_in).map(|(_, word)| word).filter(|word| *word != name), "");
        Self(words.map(|word| FxBuildHasher.hash_one((std::mem::replace(&mut last, word), word))).collect())
    }

    /// What this has and `other` lacks.
    pub fn beyond(&self, other: &Print) -> Self {
        Self(&self.0 - &other.0)
    }

    /// From 0 to 1, the share of this that `other` has too.
    pub fn share_in(&self, other: &Print) -> f64 {
        self.0.intersection(&other.0).count() as f64 / self.0.len().max(1) as f64
    }

    /// From 0 to 1, the share of both that they have in common.
    pub fn likeness(&self, other: &Print) -> f64 {
        likeness(self.0.intersection(&other.0).count(), self.0.len(), other.0.len())
    }
}

fn likeness(shared: usize, one: usize, other: usize) -> f64 {
    2.0 * shared as f64 / (one + other).max(1) as f64
}

/// The places that some code may have gone to.
pub struct Candidates<T> {
    /// Each with the size of its print.
    items: Vec<(T, usize)>,
    holding: FxHashMap<u64, Vec<u32>>,
}

impl<T> FromIterator<(T, Print)> for Candidates<T> {
    fn from_iter<I: IntoIterator<Item = (T, Print)>>(all: I) -> Self {
        let (mut items, mut holding) = (Vec::new(), FxHashMap::<u64, Vec<u32>>::default());
        for (item, print) in all {
            print.0.iter().for_each(|pair| holding.entry(*pair).or_default().push(items.len() as u32));
            items.push((item, print.0.len()));
        }
        Self { items, holding }
    }
}

impl<T> Candidates<T> {
    /// The one most like `print`, if they have half in common. For a namesake a quarter will do.
    /// Of two that tie, the earlier wins.
    pub fn closest(&self, print: &Print, is_namesake: impl Fn(&T) -> bool) -> Option<&T> {
        let mut shared = vec![0; self.items.len()];
        print.0.iter().filter_map(|pair| self.holding.get(pair)).flatten().for_each(|it| shared[*it as usize] += 1);
        let scores = self.items.iter().zip(shared).map(|((item, size), shared)| {
            (likeness(shared, print.0.len(), *size) + if is_namesake(item) { 0.25 } else { 0.0 }, item)
        });
        scores.filter(|(score, _)| *score >= 0.5).rev().max_by(|one, other| one.0.total_cmp(&other.0)).map(|it| it.1)
    }
}
