//! Puts first the drift that does harm: a value that some code writes, and that a reader rejects or mishandles.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::sets::Home;
use super::{Name, Seen, Set, Sighting, Twin, Written};
use crate::program::{Extent, Program};
use vocable_ir::{Order, Word};

#[derive(Clone, Copy)]
pub struct Harm {
    pub value: Word,
    pub writer: Extent,
    /// The position of a set that lacks the value.
    pub reader: usize,
}

pub(super) fn rank(program: &Program, sets: &[Set], sightings: &[Sighting], twins: &mut [Twin]) {
    let (home, mut writes) = (Home::of(sets), FxHashMap::<Word, Vec<&Sighting>>::default());
    for sighting in sightings.iter().filter(|it| matches!(it.how, Seen::Written | Seen::Spelt)) {
        sighting.texts.iter().for_each(|(text, _)| writes.entry(*text).or_default().push(sighting));
    }
    for twin in twins.iter_mut().filter(|it| it.harm.is_none()) {
        let is_ours = |value: Word, it: &Sighting| {
            let name = Name::of(&it.field);
            let origins = it.texts.iter().filter(|it| it.0 == value).map(|it| it.1).chain(it.listing);
            let mut own = origins.filter_map(|it| home.of_all([it].into_iter()));
            let is_named = |set: &usize| sets[*set].values.contains_key(&value) && sets[*set].fields.contains(&name);
            own.any(|it| {
                twin.sets.contains(&it) && sets[it].values.contains_key(&value) && sets[it].form != Written::Keys
            }) || it.listing.is_none() && name.word_count() > 1 && twin.sets.iter().any(is_named)
        };
        let harm = |value: &Word| {
            let mut writers = writes.get(value)?.iter().filter(|it| is_ours(*value, it));
            writers.find_map(|writer| {
                let file = program.sources.file(writer.at.unit);
                // Two copies in one language need never meet.
                let reads = |set: &Set| {
                    !set.values.contains_key(value)
                        && (set.form == Written::Tests || set.is_typed() && set.runtime() != file.language.name())
                };
                let reader =
                    twin.sets.iter().copied().filter(|it| reads(&sets[*it])).min_by_key(|it| !sets[*it].has_columns)?;
                let spelt = writer.texts.iter().find(|it| it.0 == *value).map(|it| program.extent(it.1));
                let at = program.extent(writer.at);
                Some(Harm { value: *value, writer: spelt.filter(|it| at.contains(*it)).unwrap_or(at), reader })
            })
        };
        twin.harm = twin.differences.iter().find_map(harm);
    }
    twins.order_by_key(|twin| {
        let is_defined = twin.sets.iter().all(|it| sets[*it].is_defined());
        let others = twin.sets.iter().copied().filter(|it| sets[*it].form != Written::Keys || sets[*it].is_translation);
        let is_table = Twin::of(sets, others.collect()).differences.is_empty();
        // A column refuses the value, and a use is a line of code that is wrong.
        let is_plain = twin.harm.is_some_and(|it| sets[it.reader].has_columns)
            || twin.sets.iter().any(|it| sets[*it].form == Written::Writes);
        // A stale copy only lacks values. Where each has some of its own, they may be two things.
        let is_mutual = is_defined && twin.sets.iter().all(|it| sets[*it].values.len() < twin.values.len());
        (
            twin.differences.is_empty(),
            twin.harm.is_none(),
            !is_plain,
            is_mutual,
            is_table,
            Reverse(twin.languages(sets).min(2)),
            !is_defined,
            twin.sets[0],
        )
    });
}
