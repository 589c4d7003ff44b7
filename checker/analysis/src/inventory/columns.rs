//! The strings that queries give a column whose database does not allow them.
//!
//! To pair a query's parameters with its columns takes the search for sites. So each of the database's sets becomes
//! the one owner of a vocabulary, and only what is certain is kept of that search.

use std::sync::Arc;

use super::strays::Inferred;
use super::{Misuse, Set, Stray};
use crate::program::Program;
use crate::slots::Slots;
use crate::{owners, sites};

pub(super) fn strays(program: &Arc<Program>, sets: &[Set]) -> Vec<Stray> {
    let stored: Vec<(usize, &Set)> = sets.iter().enumerate().filter(|it| it.1.has_columns).collect();
    if stored.is_empty() {
        return Vec::new();
    }
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let entry = |(position, set): &(usize, &Set)| {
        let values: Vec<String> = set.values.keys().map(|it| quoted(it)).collect();
        let owner = quoted(&set.qualified());
        format!("set_{position}: {{ values: [{}], owners: [{owner}] }}", values.join(", "))
    };
    let entries: Vec<String> = stored.iter().map(entry).collect();
    let registry = super::registry(&entries.join(", "));
    let mut slots = Slots::new(registry.clone(), program.clone());
    // A model's field that lists its own values is judged by those.
    slots.keep_fields(|class, name| !program.annotations(class, name).iter().any(|it| program.lists_strings(*it)));
    let found = sites::find(&slots, &owners::read(&slots).1, None);

    let mut strays = Vec::new();
    for (vocabulary, (position, set)) in registry.vocabularies.iter().zip(stored) {
        let mut add = |what, text, at: crate::program::Extent, origin, way: &[sites::Note]| {
            let (at, way) = (if at.contains(origin) { origin } else { at }, way.to_vec());
            let (vocabulary, set) = (Inferred::of(set), Some(position));
            strays.push(Stray { what, text, at, origin, way, vocabulary, is_by_evidence: false, set });
        };
        for site in found.producers.iter().filter(|it| it.vocabulary == vocabulary.id) {
            // A driver has its own spelling of an enum's members, which is compared with the database's as a twin.
            let is_member = |it: &sites::Written| {
                sets.iter().any(|set| set.definition.is_some_and(|own| program.extent(own).contains(it.origin)))
            };
            for it in site.distinct().filter(|it| vocabulary.value(&it.text).is_none() && !is_member(it)) {
                add(Misuse::Written, it.text, site.extent, it.origin, &it.way);
            }
        }
        for site in found.interpreters.iter().filter(|it| it.vocabulary == vocabulary.id) {
            for it in site.names.iter().filter(|it| it.is_impossible && site.extent.contains(it.origin)) {
                add(Misuse::Tested, it.text, site.extent, it.origin, &[]);
            }
        }
    }
    strays
}
