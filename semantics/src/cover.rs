//! Whether some rows match every input of a region, decided on sets and without listing inputs.
//!
//! The region is split along one row's edge at a time. Like satisfiability, which it can express,
//! this is exponential for tables made to be hard, so the work is bounded.

use std::collections::BTreeSet;

/// For each input, which of its values are in the region.
pub(crate) type Region = Vec<Vec<bool>>;

/// How many rows may be compared with a region, for one table.
const MAX_COMPARISONS: usize = 20_000_000;

type Verdict = Result<BTreeSet<usize>, Vec<usize>>;

pub(crate) struct TooHard;

pub(crate) struct Search {
    comparisons_left: usize,
}

fn overlaps(one: &[bool], other: &[bool]) -> bool {
    one.iter().zip(other).any(|(one, other)| *one && *other)
}

fn exceeds(one: &[bool], other: &[bool]) -> bool {
    one.iter().zip(other).any(|(one, other)| *one && !*other)
}

impl Search {
    pub fn new() -> Self {
        Self { comparisons_left: MAX_COMPARISONS }
    }

    /// An input in `region` that none of `rows` matches, as the position of each value.
    pub fn uncovered(&mut self, region: &Region, rows: &[Region]) -> Result<Option<Vec<usize>>, TooHard> {
        Ok(self.cover(region, rows, (0..rows.len()).collect())?.err())
    }

    /// The positions of some of `rows` that cover `region`, none of which could be left out.
    pub fn hiding(&mut self, region: &Region, rows: &[Region]) -> Result<Option<BTreeSet<usize>>, TooHard> {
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
    fn cover(&mut self, region: &Region, rows: &[Region], chosen: Vec<usize>) -> Result<Verdict, TooHard> {
        let (mut waiting, mut used) = (vec![(region.clone(), chosen)], BTreeSet::new());
        while let Some((region, mut chosen)) = waiting.pop() {
            self.comparisons_left = self.comparisons_left.checked_sub(chosen.len()).ok_or(TooHard)?;
            chosen.retain(|row| region.iter().zip(&rows[*row]).all(|(ours, theirs)| overlaps(ours, theirs)));
            let cuts = |row: usize, input: usize| exceeds(&region[input], &rows[row][input]);
            let edges = |row: usize| (0..region.len()).filter(move |input| cuts(row, *input));
            // The row that is nearest to covering the region cuts most from it.
            let Some(row) = chosen.iter().copied().min_by_key(|row| edges(*row).count()) else {
                return Ok(Err(region.iter().filter_map(|values| values.iter().position(|is_in| *is_in)).collect()));
            };
            let Some(input) = edges(row).max_by_key(|input| chosen.iter().filter(|it| cuts(**it, *input)).count())
            else {
                used.insert(row);
                continue;
            };
            for inside in [true, false] {
                let mut part = region.clone();
                part[input].iter_mut().zip(&rows[row][input]).for_each(|(ours, theirs)| *ours &= *theirs == inside);
                waiting.push((part, chosen.clone()));
            }
        }
        Ok(Ok(used))
    }
}
