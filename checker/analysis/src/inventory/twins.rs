//! Pairs the sets that appear to be one vocabulary.
//!
//! The less two sets' names say, the more their values must. `low, medium, high` is the same in many
//! vocabularies, so it takes a name or a field to pair, where a list of error codes pairs on its own.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::{Set, Written, folded};
use vocable_ir::{Order, Word};

pub struct Twin {
    /// Positions among the sets, in order.
    pub sets: Vec<usize>,
    /// What any of them has.
    pub values: IndexSet<Word>,
    /// What some of them lack.
    pub differences: Vec<Word>,
}

enum Kinship {
    Twins,
    /// The smaller is part of the larger on purpose.
    Subset,
}

/// What two sets have in common, apart from their names.
struct Overlap {
    shared: usize,
    smaller: usize,
    larger: usize,
    /// Chance does not explain the shared values.
    is_telling: bool,
    /// Some of them are spelt the same way in both.
    is_spelt_alike: bool,
}

impl Overlap {
    fn is_whole(&self) -> bool {
        self.shared == self.larger
    }

    /// Whether the shared values are at least this many tenths of all.
    fn reaches(&self, tenths: usize) -> bool {
        self.shared * 10 >= (self.smaller + self.larger - self.shared) * tenths
    }
}

fn kinship(small: &Set, large: &Set, overlap: &Overlap) -> Option<Kinship> {
    let names = || small.names.iter().flat_map(|one| large.names.iter().map(move |other| (one, other)));
    let shared_name = names().filter(|(one, other)| one == other).map(|(name, _)| name).min_by_key(|it| it.is_common());
    let is_named_for = |set: &Set, other: &Set| {
        other.fields.iter().any(|field| set.fields.contains(field) || set.names.iter().any(|it| it.ends_with(field)))
    };
    let shares_field = is_named_for(small, large) || is_named_for(large, small);
    let shares_rare_field = small.fields.iter().any(|it| !it.is_common() && large.fields.contains(it));
    let is_akin = names().any(|(one, other)| one.is_akin(other));
    let is_within = overlap.shared == overlap.smaller && !overlap.is_whole();
    let is_table = small.form == Written::Keys || large.form == Written::Keys;
    let is_one_language = small.language == large.language;
    let are_twins = match shared_name {
        _ if small.is_conventional || large.is_conventional => {
            overlap.is_whole() && overlap.is_telling && overlap.shared > 3
        }
        // Tables side by side hold the settings of sibling classes.
        _ if small.form == Written::Keys && large.form == Written::Keys && small.path == large.path => false,
        // Two types that list a field's values in place are free to differ.
        _ if is_one_language && !overlap.is_whole() && small.form == Written::Field && large.form == Written::Field => {
            shares_rare_field && shared_name.is_some() && overlap.reaches(6)
        }
        Some(_) if !overlap.is_spelt_alike && !overlap.is_whole() => false,
        Some(name) if name.is_common() => overlap.is_spelt_alike && overlap.reaches(5),
        Some(_) if is_one_language && small.form != Written::Type && large.form != Written::Type => overlap.reaches(6),
        Some(_) => overlap.shared * 2 > overlap.smaller && (overlap.shared > 1 || overlap.reaches(5)),
        // `STATUS_LABELS` is a table of `Status`, and probably one of `OrderStatus`.
        None if is_table => {
            let (table, set) = if small.form == Written::Keys { (small, large) } else { (large, small) };
            let is_for = set.names.iter().any(|name| table.names[0].covers(name));
            let may_be_for = set.names.iter().any(|name| table.names[0].covers(&name.last()))
                && overlap.shared == table.values.len()
                && (overlap.is_telling || overlap.shared > 2 || small.path == large.path);
            set.form != Written::Keys && overlap.is_spelt_alike && overlap.reaches(6) && (is_for || may_be_for)
        }
        None if is_within
            && small.form != Written::Field
            && names().any(|(one, other)| one.covers(&other.last()) && !other.qualifies(one)) =>
        {
            return (overlap.is_telling || is_akin || small.path == large.path).then_some(Kinship::Subset);
        }
        None if !overlap.is_spelt_alike => false,
        None if overlap.is_whole() => {
            let ends_alike = names().any(|(one, other)| one.last() == other.last());
            shares_rare_field
                || (shares_field || ends_alike) && (is_akin || overlap.is_telling)
                || overlap.is_telling && (is_akin || overlap.shared > 5)
        }
        None => {
            let is_renamed = names().any(|(one, other)| one.qualifies(other) || other.qualifies(one));
            !is_one_language && overlap.shared > 2 && overlap.reaches(7) && (shares_rare_field || is_renamed && is_akin)
        }
    };
    are_twins.then_some(if is_within && small.is_partial { Kinship::Subset } else { Kinship::Twins })
}

/// The twins, and each deliberate subset with its wider set. `pairs` are twins for certain.
pub(super) fn find(sets: &[Set], pairs: &[(usize, usize)]) -> (Vec<Twin>, Vec<(usize, usize)>) {
    let mut wholes: Vec<Option<usize>> = vec![None; sets.len()];
    let mut holders: IndexMap<String, Vec<usize>> = IndexMap::new();
    let mut leaders: Vec<usize> = (0..sets.len()).collect();
    let mut near = Vec::new();
    let is_open = |set: &Set| !set.is_alias && !set.is_translation && set.respells.is_none();
    for (position, set) in sets.iter().enumerate().filter(|(_, set)| is_open(set)) {
        wholes[position] = set.source;
        let mut shared: BTreeMap<usize, Vec<Word>> = BTreeMap::new();
        for value in set.values.keys() {
            let holders = holders.entry(folded(value)).or_default();
            if holders.last() != Some(&position) {
                holders.iter().for_each(|other| shared.entry(*other).or_default().push(*value));
                holders.push(position);
            }
        }
        for (other, values) in shared {
            let mut pair = [position, other];
            if sets[other].values.len() < set.values.len() {
                pair.reverse();
            }
            let [small, large] = pair.map(|it| &sets[it]);
            // What takes its values from the other cannot drift from it.
            if values.iter().any(|value| {
                small.values.get(value).is_some_and(|it| it.is_some() && Some(it) == large.values.get(value))
            }) {
                continue;
            }
            let compounds = values.iter().filter(|it| it.trim_matches('_').contains(['_', '-', '.', '/', ':'])).count();
            let overlap = Overlap {
                shared: values.len(),
                smaller: small.values.len(),
                larger: large.values.len(),
                is_telling: values.len() + 2 * compounds >= 5,
                is_spelt_alike: values.iter().any(|it| sets[other].values.contains_key(it)),
            };
            match kinship(small, large, &overlap) {
                Some(Kinship::Twins) if overlap.is_whole() => join(&mut leaders, position, other),
                Some(Kinship::Twins) => {
                    let is_namesake = small.names.iter().any(|name| large.names.contains(name));
                    let likeness = 1000 * overlap.shared / overlap.larger;
                    near.push((small.language == large.language, !is_namesake, Reverse(likeness), position, other));
                }
                Some(Kinship::Subset) => _ = wholes[pair[0]].get_or_insert(pair[1]),
                None => {}
            }
        }
    }
    // Each group stands at the position of its leader.
    let mut groups: Vec<Vec<usize>> = vec![Vec::new(); sets.len()];
    (0..sets.len()).for_each(|position| groups[leader(&mut leaders, position)].push(position));
    // The likeliest go first, since each join can rule others out.
    near.order_by(Ord::cmp);
    for (.., one, other) in near {
        let languages = [one, other].map(|it| sets[it].language);
        let (one, other) = (leader(&mut leaders, one), leader(&mut leaders, other));
        // A set that has found its counterpart in a language is no bridge to a second one there.
        let has = |group: usize, language| groups[group].iter().any(|it| sets[*it].language == language);
        let is_bridge = languages[0] != languages[1] && (has(one, languages[1]) || has(other, languages[0]));
        if one != other && !is_bridge && may_join(sets, &groups[one], &groups[other]) {
            join(&mut leaders, one, other);
            let mut joined: Vec<usize> = [one, other].map(|it| std::mem::take(&mut groups[it])).concat();
            joined.order_by(Ord::cmp);
            groups[one.min(other)] = joined;
        }
    }
    for (one, other) in pairs.iter().copied() {
        let (one, other) = (leader(&mut leaders, one), leader(&mut leaders, other));
        join(&mut leaders, one, other);
        let moved = if one == other { Vec::new() } else { std::mem::take(&mut groups[one.max(other)]) };
        groups[one.min(other)].extend(moved);
        groups[one.min(other)].order_by(Ord::cmp);
    }
    let subsets = wholes.into_iter().enumerate().filter_map(|(part, whole)| Some((part, whole?)));
    let subsets = subsets.filter(|(part, whole)| leader(&mut leaders, *part) != leader(&mut leaders, *whole)).collect();
    let mut twins: Vec<Twin> = groups.into_iter().filter(|it| it.len() > 1).map(|it| Twin::of(sets, it)).collect();
    twins.order_by_key(|twin| (twin.differences.is_empty(), Reverse(twin.languages(sets)), twin.sets[0]));
    (twins, subsets)
}

/// Whether two groups that differ can be one vocabulary that has drifted. A difference is taken to be
/// meant if one file makes it, or if two languages both do.
fn may_join(sets: &[Set], one: &[usize], other: &[usize]) -> bool {
    let [one, other] = [one, other].map(|group| group.iter().map(|it| &sets[*it]).collect::<Vec<_>>());
    let is_mirrored = |group: &[&Set]| group.iter().any(|it| it.language != group[0].language);
    let is_beside = |set: &&Set| {
        set.form != Written::Keys && other.iter().any(|it| it.form != Written::Keys && it.path == set.path)
    };
    let mut counts: IndexMap<String, usize> = IndexMap::new();
    for set in one.iter().chain(&other) {
        set.values.keys().for_each(|value| *counts.entry(folded(value)).or_default() += 1);
    }
    let all = one.len() + other.len();
    let stays_whole = all == 2 || counts.values().filter(|count| **count >= all).count() * 2 >= counts.len();
    stays_whole && !(is_mirrored(&one) && is_mirrored(&other)) && !one.iter().any(is_beside)
}

fn leader(leaders: &mut [usize], mut position: usize) -> usize {
    while leaders[position] != position {
        leaders[position] = leaders[leaders[position]];
        position = leaders[position];
    }
    position
}

fn join(leaders: &mut [usize], one: usize, other: usize) {
    let (one, other) = (leader(leaders, one), leader(leaders, other));
    leaders[one.max(other)] = one.min(other);
}

impl Twin {
    pub fn of(all: &[Set], sets: Vec<usize>) -> Self {
        let values: IndexSet<Word> = sets.iter().flat_map(|it| all[*it].values.keys().copied()).collect();
        let is_lacked = |value: &Word| sets.iter().any(|it| !all[*it].values.contains_key(value));
        let mut differences: Vec<Word> = values.iter().copied().filter(is_lacked).collect();
        differences.order_by_key(|it| it.as_str());
        Self { sets, values, differences }
    }

    pub fn languages(&self, all: &[Set]) -> usize {
        self.sets.iter().map(|it| all[*it].language).collect::<FxHashSet<_>>().len()
    }

    /// The name that most of its sets go by.
    pub fn name(&self, all: &[Set]) -> super::Name {
        let mut votes: IndexMap<&super::Name, usize> = IndexMap::new();
        for set in self.sets.iter().map(|it| &all[*it]) {
            let (names, weight) = match set.form {
                Written::Keys => (Vec::from_iter(&set.names), 0),
                Written::Field => (set.fields.iter().filter(|it| !it.is_common()).chain(&set.names).collect(), 2),
                Written::Type | Written::Constant => (Vec::from_iter(set.names.first()), 5),
            };
            names.into_iter().for_each(|name| *votes.entry(name).or_default() += weight);
        }
        let best = votes.into_iter().min_by_key(|(name, votes)| (name.is_common(), Reverse(*votes), name.word_count()));
        best.map(|(name, _)| name.clone()).unwrap_or_default()
    }
}
