//! Drafts a first registry from the code, for `vocable init`.

mod scan;
mod slots;
mod yaml;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use vocable_semantics::{Registry, Rule};

pub use yaml::Draft;

use self::yaml::Entry;
use crate::failure::Failure;
use crate::inventory::{Inventory, Set, Twin, Written};
use crate::program::Program;
use crate::rules::{self, Evidence};

/// A longer draft would not be read.
const MAX_VOCABULARIES: usize = 25;
/// How many of the likeliest are traced, to choose those from.
const MAX_TRIED: usize = 60;
const MAX_OWNERS: usize = 8;

impl Draft {
    /// One that only says what to scan.
    pub fn of(root: &Path) -> Result<Self, Failure> {
        Ok(Self { exclude: scan::strays(root, &Self::default().registry()?.scan), ..Self::default() })
    }

    /// The registry that the draft's text gives.
    pub fn registry(&self) -> Result<Registry, Failure> {
        let file = crate::disk::draft(&std::env::temp_dir().join("semantics.yaml"), &self.text());
        let file = file.map_err(|cause| Failure::Write { path: std::env::temp_dir().display().to_string(), cause })?;
        Ok(Registry::load(file.path())?)
    }

    /// Adds the vocabularies that are most worth checking.
    pub fn fill(&mut self, program: &Program, inventory: &Inventory) -> Result<(), Failure> {
        self.entries = candidates(program, inventory);
        let registry = self.registry()?;
        Evidence::gather(&registry, program, &[], |evidence| self.keep_best(evidence));
        Ok(())
    }

    /// Drops what a trial of the draft shows to be of no use.
    fn keep_best(&mut self, evidence: &Evidence) {
        let Evidence { registry, slots, sites, .. } = evidence;
        let findings = rules::apply(evidence).findings;
        for (entry, vocabulary) in self.entries.iter_mut().zip(&registry.vocabularies) {
            let mut used = vocabulary.slots.iter().map(|slot| sites.used.contains(&slot.at));
            entry.slots.retain(|_| used.next() == Some(true));
            let mut read = slots.owners.iter().filter(|it| it.vocabulary == vocabulary.id).map(|it| it.members.is_ok());
            entry.owners.retain(|_| read.next() == Some(true));
            let of_rule = |rule| {
                findings.iter().filter(|it| it.rule == rule && it.vocabulary.as_ref() == Some(&vocabulary.name)).count()
            };
            let (dead, unknown) = (of_rule(Rule::DeadValue), of_rule(Rule::UnknownValue));
            entry.is_external = dead * 3 > entry.values.len();
            entry.producers = evidence.producers(vocabulary.id).count();
            let interpreters = sites.interpreters.iter().filter(|it| it.vocabulary == vocabulary.id).count();
            entry.worth = worth(entry, entry.producers.saturating_sub(unknown) + interpreters / 2);
        }
        self.entries.retain(|entry| !entry.owners.is_empty() && entry.worth > 0);
        self.entries.sort_by_key(|entry| Reverse(entry.worth));
        self.entries.truncate(MAX_VOCABULARIES);
        self.files = evidence.files();
    }
}

/// What checking a vocabulary is likely to catch, given how many places use it.
fn worth(entry: &Entry, uses: usize) -> usize {
    uses.min(20)
        + 2 * (entry.owners.len().min(3).saturating_sub(1))
        + 4 * (entry.languages - 1)
        + 8 * usize::from(!entry.drift.is_empty())
}

fn candidates(program: &Program, inventory: &Inventory) -> Vec<Entry> {
    let Inventory { sets, twins, subsets, sightings } = inventory;
    let taken: BTreeSet<usize> =
        twins.iter().flat_map(|it| it.sets.iter().copied()).chain(subsets.iter().map(|it| it.0)).collect();
    let is_single = |it: &usize| !taken.contains(it) && sets[*it].source.is_none() && sets[*it].form != Written::Keys;
    let singles: Vec<Twin> = (0..sets.len()).filter(is_single).map(|it| Twin::of(sets, vec![it])).collect();
    let index = slots::Index::new(program, sightings);
    let mut entries: Vec<Entry> = Vec::new();
    for twin in twins.iter().chain(&singles) {
        let owners = owners(sets, twin);
        if owners.sets.is_empty() {
            continue;
        }
        let (slots, seen) = index.slots(sets, &owners);
        // A type makes slots under any of its names, so its aliases are owners too.
        let is_type = |set: &&Set| {
            set.is_alias
                && set.form == Written::Type
                && set.source.is_some_and(|it| owners.sets.contains(&it) && sets[it].form == Written::Constant)
        };
        let symbols = owners.sets.iter().map(|it| &sets[*it]).chain(sets.iter().filter(is_type).take(1));
        let mut entry = Entry {
            name: twin.name(sets).snake(),
            values: owners.values.iter().map(|it| it.as_str()).collect(),
            drift: owners.differences.iter().map(|it| it.as_str()).collect(),
            owners: symbols.map(|set| format!("{}::{}", set.path, set.symbol)).collect(),
            languages: owners.languages(sets),
            slots,
            ..Entry::default()
        };
        let is_typed = owners.sets.iter().any(|it| sets[*it].form != Written::Constant);
        entry.worth =
            worth(&entry, seen + usize::from(is_typed) + owners.sets.iter().map(|it| sets[*it].uses).sum::<usize>());
        entries.push(entry);
    }
    entries.sort_by_key(|entry| Reverse(entry.worth));
    entries.truncate(MAX_TRIED);
    let (mut names, mut claimed) = (BTreeSet::new(), Vec::new());
    for entry in &mut entries {
        let base = if entry.name.starts_with(|it: char| it.is_ascii_alphabetic()) {
            entry.name.clone()
        } else {
            format!("set_{}", entry.name)
        };
        let mut numbered = std::iter::once(base.clone()).chain((2..).map(|number| format!("{base}_{number}")));
        entry.name = numbered.find(|name| names.insert(name.clone())).unwrap_or_default();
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
    listed.sort_by_key(|it| (sets[*it].form, Reverse(sets[*it].uses)));
    // One of each language and of each list of values goes first.
    let mut seen = BTreeSet::new();
    let (mut first, rest): (Vec<usize>, Vec<usize>) =
        listed.iter().partition(|it| seen.insert((sets[**it].language, sets[**it].values.len())));
    first.extend(rest);
    first.truncate(MAX_OWNERS);
    first.sort_unstable();
    Twin::of(sets, first)
}
