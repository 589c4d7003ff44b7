//! Whether some rows match every input of a region, decided on sets and without listing inputs.
//!
//! The region is split along one row's edge at a time. Like satisfiability, which it can express,
//! this is exponential for tables made to be hard, so the work is bounded.

use std::collections::{BTreeSet, HashMap};

use crate::limit::STEPS;

/// For each input, which of its values are in the region.
pub(crate) type Region = Vec<Values>;

/// Some of an input's values, with a bit for each.
#[derive(Clone)]
pub(crate) struct Values(Vec<u64>);

impl Values {
    /// The position of the first.
    pub fn first(&self) -> Option<usize> {
        let word = self.0.iter().position(|word| *word != 0)?;
        Some(word * 64 + self.0[word].trailing_zeros() as usize)
    }

    /// Those that are `inside` the other set, or those that are not.
    fn part(&self, other: &Self, inside: bool) -> Self {
        Self(self.0.iter().zip(&other.0).map(|(ours, theirs)| ours & if inside { *theirs } else { !theirs }).collect())
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(ours, theirs)| ours & theirs != 0)
    }

    fn exceeds(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(ours, theirs)| ours & !theirs != 0)
    }
}

/// All the values of each input.
pub(crate) struct Space<'a> {
    /// The positions of each text. Values that were merged by an alias have one text.
    positions: Vec<HashMap<&'a str, Vec<usize>>>,
    empty: Region,
}

impl<'a> Space<'a> {
    pub fn new(inputs: impl IntoIterator<Item = &'a Vec<String>>) -> Self {
        let axis = |values: &'a Vec<String>| {
            let mut positions: HashMap<&str, Vec<usize>> = HashMap::new();
            values.iter().enumerate().for_each(|(position, text)| positions.entry(text).or_default().push(position));
            (positions, Values(vec![0; values.len().div_ceil(64)]))
        };
        let (positions, empty) = inputs.into_iter().map(axis).unzip();
        Self { positions, empty }
    }

    /// Those of an input's values that are among `texts`.
    pub fn values(&self, input: usize, texts: &[String]) -> Values {
        let mut values = self.empty[input].clone();
        for position in texts.iter().filter_map(|text| self.positions[input].get(text.as_str())).flatten() {
            values.0[position / 64] |= 1 << (position % 64);
        }
        values
    }
}

type Verdict = Result<BTreeSet<usize>, Vec<usize>>;

pub(crate) struct TooHard;

pub(crate) struct Search {
    steps_left: usize,
}

impl Search {
    pub fn new() -> Self {
        Self { steps_left: STEPS.most }
    }

    fn spend(&mut self, steps: usize) -> Result<(), TooHard> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(TooHard)?;
        Ok(())
    }

    /// `region`, with other values for one input.
    pub fn narrowed(&mut self, region: &Region, input: usize, values: Values) -> Result<Region, TooHard> {
        self.spend(width(region) * size_of::<u64>())?;
        let mut part = region.clone();
        part[input] = values;
        Ok(part)
    }

    /// The values that are in both.
    pub fn meet(&mut self, one: &Region, other: &Region) -> Result<Region, TooHard> {
        self.spend(width(one))?;
        Ok(one.iter().zip(other).map(|(one, other)| one.part(other, true)).collect())
    }

    /// The region in which each input has one of its listed values.
    pub fn region<'a>(&mut self, space: &Space, when: impl Iterator<Item = &'a [String]>) -> Result<Region, TooHard> {
        // A step for each byte, so that the regions of a long table cannot fill the memory.
        self.spend(width(&space.empty) * size_of::<u64>())?;
        Ok(when.enumerate().map(|(input, texts)| space.values(input, texts)).collect())
    }

    /// An input in `region` that none of `rows` matches, as the position of each value.
    pub fn uncovered(&mut self, region: &Region, rows: &[&Region]) -> Result<Option<Vec<usize>>, TooHard> {
        Ok(self.cover(region, rows, (0..rows.len()).collect())?.err())
    }

    /// The positions of some of `rows` that cover `region`, none of which could be left out.
    pub fn hiding(&mut self, region: &Region, rows: &[&Region]) -> Result<Option<BTreeSet<usize>>, TooHard> {
        let Ok(mut kept) = self.cover(region, rows, (0..rows.len()).collect())? else { return Ok(None) };
        for spare in kept.clone().into_iter().rev() {
            if kept.remove(&spare) {
                match self.cover(region, rows, kept.iter().copied().collect())? {
                    Ok(fewer) => kept = fewer,
                    Err(_) => _ = kept.insert(spare),
                }
            }
        }
        Ok(Some(kept))
    }

    /// Those of `chosen` that were used to cover `region`, or an input that they all miss.
    fn cover(&mut self, region: &Region, rows: &[&Region], chosen: Vec<usize>) -> Result<Verdict, TooHard> {
        let (mut waiting, mut used, width) = (vec![(region.clone(), chosen)], BTreeSet::new(), width(region));
        while let Some((region, mut chosen)) = waiting.pop() {
            self.spend(chosen.len() * width)?;
            chosen.retain(|row| region.iter().zip(rows[*row]).all(|(ours, theirs)| ours.overlaps(theirs)));
            let cuts = |row: usize, input: usize| region[input].exceeds(&rows[row][input]);
            let edges = |row: usize| (0..region.len()).filter(move |input| cuts(row, *input));
            // The row that is nearest to covering the region cuts most from it.
            let Some(row) = chosen.iter().copied().min_by_key(|row| edges(*row).count()) else {
                return Ok(Err(region.iter().filter_map(Values::first).collect()));
            };
            let Some(input) = edges(row).max_by_key(|input| chosen.iter().filter(|it| cuts(**it, *input)).count())
            else {
                used.insert(row);
                continue;
            };
            for inside in [true, false] {
                let mut part = region.clone();
                part[input] = region[input].part(&rows[row][input], inside);
                waiting.push((part, chosen.clone()));
            }
        }
        Ok(Ok(used))
    }
}

/// The steps that it takes to compare a row with `region`.
fn width(region: &Region) -> usize {
    region.iter().map(|values| values.0.len()).sum()
}
