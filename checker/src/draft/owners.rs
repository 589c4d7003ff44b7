//! Chooses the sets that are listed as one vocabulary's owners.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use vocable_analysis::inventory::{Inventory, Name, Set, Twin, Written};
use vocable_analysis::program::Program;
use vocable_ir::{Inserted, Order};

const MAX_OWNERS: usize = 6;

pub(super) struct Candidate {
    pub owners: Twin,
    /// If a database keeps its values, the owners on that side of the API.
    pub stored: Option<Twin>,
}

impl Candidate {
    /// Whether it is defined in two languages. Two lists that merely have the same strings, such as colours, are not.
    pub fn crosses(&self, sets: &[Set]) -> bool {
        let all = || self.owners.sets.iter().map(|it| &sets[*it]);
        let are_one = |one: &Set, other: &Set| one.is_typed() || one.names[0] == other.names[0];
        all().any(|one| all().any(|other| one.runtime() != other.runtime() && are_one(one, other)))
    }
}

pub(super) fn candidates(program: &Program, inventory: &Inventory) -> Vec<Candidate> {
    let Inventory { sets, twins, .. } = inventory;
    let stored = inventory.stored(program);
    // A table or a menu may leave values out, and its lookups are checked anyway.
    let may_own = |it: &usize| {
        let set = &sets[*it];
        set.is_defined()
            && set.form != Written::Keys
            && !set.is_partial
            && !set.is_open
            && !set.is_lone
            && !set.path.contains('*')
    };
    let groups = twins.iter().filter(|it| it.sets.iter().all(|it| sets[*it].is_defined()));
    let mut groups: Vec<Vec<usize>> =
        groups.flat_map(|it| apart(sets, it.sets.iter().copied().filter(may_own).collect())).collect();
    let taken: BTreeSet<usize> = groups.iter().flatten().copied().inserted();
    let singles = (0..sets.len()).filter(|it| may_own(it) && !taken.contains(it) && sets[*it].source.is_none());
    groups.extend(singles.map(|it| vec![it]));
    // No code is known to use a set that only documents have, unless it is a column's.
    let is_used = |it: &usize| sets[*it].respells.is_none() && (!sets[*it].is_document() || sets[*it].has_columns);
    let candidate = |group: Vec<usize>| {
        let owners = chosen(sets, group, &stored);
        let all = || owners.sets.iter().copied();
        let is_near = |it: &usize| all().any(|own| stored.contains(&own) && sets[own].runtime() == sets[*it].runtime());
        let stored = all().any(|it| stored.contains(&it)).then(|| Twin::of(sets, all().filter(is_near).collect()));
        owners.sets.iter().any(is_used).then_some(Candidate { owners, stored })
    };
    groups.into_iter().filter_map(candidate).collect()
}

/// Makes two vocabularies of `TeamRole` and `OrganisationRole`, if each has a namesake in another language.
fn apart(sets: &[Set], group: Vec<usize>) -> Vec<Vec<usize>> {
    let name = |it: &usize| &sets[*it].names[0];
    let is_mirrored =
        |one: &&usize| group.iter().any(|it| name(it) == name(one) && sets[*it].runtime() != sets[**one].runtime());
    let names: BTreeSet<&Name> = group.iter().filter(is_mirrored).map(name).inserted();
    match names.len() {
        0 | 1 => vec![group.clone()],
        _ => names.into_iter().map(|own| group.iter().copied().filter(|it| name(it) == own).collect()).collect(),
    }
}

fn chosen(sets: &[Set], mut listed: Vec<usize>, stored: &BTreeSet<usize>) -> Twin {
    listed.order_by_key(|it| (sets[*it].is_document(), !stored.contains(it), sets[*it].form, Reverse(sets[*it].uses)));
    // Another spelling of the values is another vocabulary, with a projection between the two.
    let lead = listed.first().map(|it| &sets[*it].values);
    listed.retain(|it| lead.is_some_and(|lead| sets[*it].values.keys().any(|value| lead.contains_key(value))));
    // One of each language goes first. A component's own list of what it takes is not worth an entry.
    let mut seen = BTreeSet::new();
    let (mut first, rest): (Vec<usize>, Vec<usize>) = listed.iter().partition(|it| seen.insert(sets[**it].runtime()));
    let is_namesake =
        |it: &usize| first.iter().any(|own| sets[*own].names.iter().any(|name| sets[*it].names.contains(name)));
    let rest: Vec<usize> = rest.into_iter().filter(|it| stored.contains(it) || is_namesake(it)).collect();
    first.extend(rest);
    first.truncate(MAX_OWNERS);
    first.order_by(Ord::cmp);
    Twin::of(sets, first)
}

pub(super) fn symbols(sets: &[Set], owners: &Twin) -> Vec<String> {
    // A type makes slots under any of its names, so its aliases are owners too.
    let is_type = |set: &&Set| {
        set.is_alias
            && set.form == Written::Type
            && set.source.is_some_and(|it| owners.sets.contains(&it) && sets[it].form == Written::Constant)
    };
    let is_stored = |set: &&Set| set.is_document() && set.respells.is_some_and(|it| owners.sets.contains(&it));
    let own = owners.sets.iter().map(|it| &sets[*it]);
    let all = own.chain(sets.iter().filter(is_type).take(1)).chain(sets.iter().filter(is_stored));
    all.map(Set::qualified).collect()
}
