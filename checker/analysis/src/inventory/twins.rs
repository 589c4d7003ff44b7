//! Gathers the sets that appear to be one vocabulary.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::kinship::{self, Kinship, Overlap};
use super::{Harm, Name, Set, Written};
use vocable_ir::{Order, Word, folded, word};

pub struct Twin {
    /// Positions among the sets, in order.
    pub sets: Vec<usize>,
    /// What any of them has.
    pub values: IndexSet<Word>,
    /// What some of them lack.
    pub differences: Vec<Word>,
    pub harm: Option<Harm>,
}

/// The twins, and each deliberate subset with its wider set. `pairs` are twins for certain.
pub(super) fn find(sets: &[Set], pairs: &[(usize, usize)]) -> (Vec<Twin>, Vec<(usize, usize)>) {
    let mut wholes: Vec<Option<usize>> = vec![None; sets.len()];
    let mut holders: IndexMap<String, Vec<usize>> = IndexMap::new();
    let mut leaders: Vec<usize> = (0..sets.len()).collect();
    let mut near = Vec::new();
    let mut fields: IndexMap<&Name, Vec<usize>> = IndexMap::new();
    let is_open = |set: &Set| !set.is_alias && !set.is_translation && set.respells.is_none();
    for (position, set) in sets.iter().enumerate().filter(|(_, set)| is_open(set)) {
        wholes[position] = set.source;
        let mut shared: BTreeMap<usize, Vec<Word>> = BTreeMap::new();
        // One field of one record is a twin in two languages, though it shares no value.
        if set.form == Written::Field {
            let namesakes = fields.entry(&set.names[0]).or_default();
            shared.extend(namesakes.iter().map(|it| (*it, Vec::new())));
            namesakes.push(position);
        }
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
                is_signed: large.values.keys().all(|it| small.values.contains_key(&word(it.trim_start_matches('-')))),
                is_respelt: !values.iter().all(|it| sets[other].values.contains_key(it)),
            };
            match kinship::of(small, large, &overlap) {
                // A table goes to the set that it fits best, and is no bridge to another.
                Some(Kinship::Twins)
                    if overlap.is_whole()
                        && !overlap.is_respelt
                        && small.form != Written::Keys
                        && large.form != Written::Keys =>
                {
                    join(&mut leaders, position, other)
                }
                Some(Kinship::Twins) => {
                    let is_namesake = small.names.iter().any(|name| large.names.contains(name));
                    let likeness = 1000 * overlap.shared / overlap.larger;
                    let is_table = small.form == Written::Keys || large.form == Written::Keys;
                    near.push((
                        is_table,
                        small.runtime() == large.runtime(),
                        !is_namesake,
                        Reverse(likeness),
                        position,
                        other,
                    ));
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
    near.order_by_key(|&(is_table, is_one_language, is_stranger, likeness, one, other)| {
        (is_table, if is_table { likeness } else { Reverse(0) }, is_one_language, is_stranger, likeness, one, other)
    });
    for (is_table, _, is_stranger, _, one, other) in near {
        let pair = [one, other].map(|it| &sets[it]);
        let (one, other) = (leader(&mut leaders, one), leader(&mut leaders, other));
        // A set that has found its counterpart in a language is no bridge to a second one there.
        // A list that happens to be equal is no counterpart, beside a type of the same name.
        let counts = |own: &Set| own.is_typed() || is_stranger || !pair.iter().all(|it| it.is_typed());
        let has = |group: usize, set: &Set| {
            groups[group].iter().any(|it| sets[*it].runtime() == set.runtime() && counts(&sets[*it]))
        };
        let is_bridge = pair[0].runtime() != pair[1].runtime() && (has(one, pair[1]) || has(other, pair[0]));
        let are_tables = |group: usize| groups[group].iter().all(|it| sets[*it].form == Written::Keys);
        // One that may leave values out adds nothing to sets that differ already.
        let is_idle = |table: usize, group: usize| {
            groups[table].iter().all(|it| sets[*it].is_partial)
                && !Twin::of(sets, groups[group].clone()).differences.is_empty()
        };
        let fits = || {
            if is_table {
                are_tables(one) && !is_idle(one, other) || are_tables(other) && !is_idle(other, one)
            } else {
                !is_bridge && may_join(sets, pair, &groups[one], &groups[other])
            }
        };
        if one != other && fits() {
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
    (groups.into_iter().filter(|it| it.len() > 1).map(|it| Twin::of(sets, it)).collect(), subsets)
}

/// Whether two groups that differ can be one vocabulary that has drifted. A difference is taken to be
/// meant if one file makes it, or if two languages both do and the names of `pair` do not say otherwise.
fn may_join(sets: &[Set], pair: [&Set; 2], one: &[usize], other: &[usize]) -> bool {
    let [one, other] = [one, other].map(|group| group.iter().map(|it| &sets[*it]).collect::<Vec<_>>());
    let is_mirrored = |group: &[&Set]| group.iter().any(|it| it.runtime() != group[0].runtime());
    let [own, theirs] = pair.map(|it| &it.names[0]);
    // Two types of one name may be two things, each with its own twin. Two lists of one name are copies.
    let runtimes = |group: &[&Set]| group.iter().map(|it| it.runtime()).collect::<FxHashSet<_>>();
    let are_two = pair.iter().any(|it| it.is_typed()) && runtimes(&one).intersection(&runtimes(&other)).count() > 1;
    let is_one_name =
        own == theirs && !own.is_common() && !are_two || own.has_ends_of(theirs) || theirs.has_ends_of(own);
    let is_beside = |set: &&Set| other.iter().any(|it| it.path == set.path);
    let mut counts: IndexMap<String, usize> = IndexMap::new();
    for set in one.iter().chain(&other) {
        set.values.keys().for_each(|value| *counts.entry(folded(value)).or_default() += 1);
    }
    let all = one.len() + other.len();
    let stays_whole = all == 2 || counts.values().filter(|count| **count >= all).count() * 2 >= counts.len();
    stays_whole && (is_one_name || !(is_mirrored(&one) && is_mirrored(&other))) && !one.iter().any(is_beside)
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
        let is_lacked = |value: &Word| {
            sets.iter().any(|it| !all[*it].values.contains_key(value))
                && sets.iter().all(|it| all[*it].catch_all != Some(*value))
        };
        let mut differences: Vec<Word> = values.iter().copied().filter(is_lacked).collect();
        differences.order_by_key(|it| it.as_str());
        Self { sets, values, differences, harm: None }
    }

    pub fn languages(&self, all: &[Set]) -> usize {
        self.sets.iter().map(|it| all[*it].runtime()).collect::<FxHashSet<_>>().len()
    }

    /// The name that most of its sets go by.
    pub fn name(&self, all: &[Set]) -> Name {
        let mut votes: IndexMap<&Name, usize> = IndexMap::new();
        for set in self.sets.iter().map(|it| &all[*it]) {
            let (names, weight) = match set.form {
                Written::Keys | Written::Writes | Written::Tests => (Vec::from_iter(&set.names), 0),
                Written::Field => (set.fields.iter().filter(|it| !it.is_common()).chain(&set.names[..1]).collect(), 2),
                Written::Type | Written::Constant => (Vec::from_iter(set.names.first()), 5),
            };
            names.into_iter().for_each(|name| *votes.entry(name).or_default() += weight);
        }
        let best = votes.into_iter().min_by_key(|(name, votes)| (name.is_common(), Reverse(*votes), name.word_count()));
        best.map(|(name, _)| name.clone()).unwrap_or_default()
    }
}
