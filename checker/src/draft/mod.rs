//! Drafts a first registry from the code, for `vocable init`.

mod scan;
mod slots;
mod trial;
mod yaml;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use vocable_analysis::Analysis;
use vocable_ir::{Files, Inserted, Order};

use vocable_semantics::Registry;

pub use yaml::Draft;

use self::yaml::Entry;
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::files::{Overlay, load_registry};
use vocable_analysis::inventory::{Inventory, Place, Set, Twin, Written};
use vocable_analysis::program::Program;

/// How many of the likeliest are traced, to choose from.
const MAX_TRIED: usize = 60;
const MAX_OWNERS: usize = 6;
/// A longer set is a catalogue, such as routes or locales.
const MAX_VALUES: usize = 48;

impl Draft {
    /// One that only says what to scan.
    pub fn of(files: &Arc<dyn Files>) -> Result<Self, Failure> {
        Ok(Self { exclude: scan::strays(&**files, &Self::default().registry(files)?.scan), ..Self::default() })
    }

    /// The registry that the draft's text gives.
    pub fn registry(&self, files: &Arc<dyn Files>) -> Result<Arc<Registry>, Failure> {
        let file = files.root().join("<draft>.yaml");
        Ok(Arc::new(load_registry(&Overlay::new(files.clone()).with(&file, self.text()), &file)?))
    }

    /// Adds the vocabularies that are most worth checking.
    pub fn fill(&mut self, program: &Arc<Program>, inventory: &Inventory) -> Result<(), Failure> {
        self.entries = candidates(program, inventory);
        self.number();
        self.narrow(&self.tried_on(program)?);
        self.number();
        self.measure(&self.tried_on(program)?);
        Ok(())
    }

    fn tried_on(&self, program: &Arc<Program>) -> Result<Evidence, Failure> {
        Ok(Evidence::new(Analysis::of(program.clone(), self.registry(&program.sources.files)?), Vec::new()))
    }

    /// Tells apart the vocabularies that would have one name.
    fn number(&mut self) {
        let mut names = BTreeSet::new();
        for Entry { name, stem, .. } in &mut self.entries {
            let mut numbered = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
            *name = numbered.find(|name| names.insert(name.clone())).unwrap_or_default();
        }
    }
}

impl Entry {
    /// What checking it is likely to catch, given how many places use it.
    fn worth(&self, uses: usize) -> usize {
        uses.min(20)
            + 2 * (self.owners.len().min(3).saturating_sub(1))
            + 4 * (self.languages - 1)
            + 8 * usize::from(!self.drift.is_empty())
    }
}

fn candidates(program: &Program, inventory: &Inventory) -> Vec<Entry> {
    let Inventory { sets, twins, subsets, sightings, .. } = inventory;
    let taken: BTreeSet<usize> =
        twins.iter().flat_map(|it| it.sets.iter().copied()).chain(subsets.iter().map(|it| it.0)).inserted();
    let is_single = |it: &usize| !taken.contains(it) && sets[*it].source.is_none() && sets[*it].form != Written::Keys;
    let singles: Vec<Twin> = (0..sets.len()).filter(is_single).map(|it| Twin::of(sets, vec![it])).collect();
    let index = slots::Index::new(program, sightings);
    let mut entries: Vec<Entry> = Vec::new();
    for twin in twins.iter().chain(&singles) {
        let owners = owners(sets, twin);
        // No code is known to use a set that only documents have.
        let is_in_code = |it: &usize| matches!(sets[*it].place, Place::Code(_)) && sets[*it].respells.is_none();
        if !owners.sets.iter().any(is_in_code) || owners.values.len() > MAX_VALUES {
            continue;
        }
        let (slots, seen) = index.slots(sets, &owners);
        // A type makes slots under any of its names, so its aliases are owners too.
        let is_type = |set: &&Set| {
            set.is_alias
                && set.form == Written::Type
                && set.source.is_some_and(|it| owners.sets.contains(&it) && sets[it].form == Written::Constant)
        };
        let is_stored = |set: &&Set| {
            matches!(set.place, Place::Document(_)) && set.respells.is_some_and(|it| owners.sets.contains(&it))
        };
        let symbols = owners
            .sets
            .iter()
            .map(|it| &sets[*it])
            .chain(sets.iter().filter(is_type).take(1))
            .chain(sets.iter().filter(is_stored));
        let name = twin.name(sets).snake().replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let mut entry = Entry {
            stem: if name.starts_with(char::is_alphabetic) { name } else { format!("set_{name}") },
            values: owners.values.iter().map(|it| it.as_str()).collect(),
            drift: owners.differences.iter().map(|it| it.as_str()).collect(),
            owners: symbols.map(|set| format!("{}::{}", set.path, set.symbol)).collect(),
            languages: owners.languages(sets),
            slots,
            ..Entry::default()
        };
        let is_typed = owners.sets.iter().any(|it| sets[*it].form != Written::Constant);
        entry.worth =
            entry.worth(seen + usize::from(is_typed) + owners.sets.iter().map(|it| sets[*it].uses).sum::<usize>());
        entries.push(entry);
    }
    entries.order_by_key(|entry| Reverse(entry.worth));
    entries.truncate(MAX_TRIED);
    let mut claimed = Vec::new();
    for entry in &mut entries {
        entry.slots.retain(|slot| !claimed.iter().any(|other| slot.overlaps(other)));
        claimed.extend(entry.slots.iter().cloned());
    }
    entries
}

/// The sets of a twin that are listed as its owners. A table may leave values out, and its lookups are
/// checked anyway.
fn owners(sets: &[Set], twin: &Twin) -> Twin {
    let mut listed: Vec<usize> = twin
        .sets
        .iter()
        .copied()
        .filter(|it| sets[*it].form != Written::Keys && !sets[*it].path.contains('*'))
        .collect();
    listed.order_by_key(|it| (matches!(sets[*it].place, Place::Document(_)), sets[*it].form, Reverse(sets[*it].uses)));
    // Another spelling of the values is another vocabulary, with a projection between the two.
    let lead = listed.first().map(|it| &sets[*it].values);
    listed.retain(|it| lead.is_some_and(|lead| sets[*it].values.keys().any(|value| lead.contains_key(value))));
    // One of each language and of each list of values goes first.
    let mut seen = BTreeSet::new();
    let (mut first, rest): (Vec<usize>, Vec<usize>) =
        listed.iter().partition(|it| seen.insert((sets[**it].language, sets[**it].values.len())));
    first.extend(rest);
    first.truncate(MAX_OWNERS);
    first.order_by(Ord::cmp);
    Twin::of(sets, first)
}
