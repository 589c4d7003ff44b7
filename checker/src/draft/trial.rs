//! Tries a draft against the code, and drops the guesses that it does not bear out. A slot that lets
//! in strings of some other vocabulary would be a run of false alarms on the first day.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use vocable_semantics::{Rule, Vocabulary};

use super::slots::{MAX_PLACES, Reach, Slot, is_misspelling, is_under};
use super::yaml::{Draft, Entry};
use crate::debt::Findings;
use crate::evidence::Evidence;
use crate::finding::Finding;
use vocable_analysis::Analysis;
use vocable_analysis::program::Extent;
use vocable_ir::{Inserted, Order, Word};

/// A longer draft would not be read.
const MAX_VOCABULARIES: usize = 20;

/// For each file in which a field has sites, the worst of them.
type Files<'p> = BTreeMap<&'p str, Standing>;

impl Draft {
    /// Narrows the slots, and keeps the vocabularies that are then most worth checking.
    pub(super) fn narrow(&mut self, evidence: &Evidence) {
        let Analysis { registry, owners, sites, program, .. } = &**evidence;
        for (entry, vocabulary) in self.entries.iter_mut().zip(&registry.vocabularies) {
            let mut read = owners.iter().filter(|it| it.vocabulary == vocabulary.id).map(|it| it.members.is_ok());
            entry.owners.retain(|_| read.next() == Some(true));
            let judged = judge(evidence, vocabulary);
            let ways = |extent: &Extent| sites.fields.get(extent).into_iter().flatten();
            let path = |unit| &*program.sources.file(unit).path;
            let mut fields: FxHashMap<&str, Files> = FxHashMap::default();
            for (extent, standing) in &judged {
                for (field, unit) in ways(extent) {
                    let worst = fields.entry(field.as_str()).or_default().entry(path(*unit)).or_insert(*standing);
                    *worst = (*worst).max(*standing);
                }
            }
            let tried = std::mem::take(&mut entry.slots);
            let used = tried.iter().zip(&vocabulary.slots).filter(|(_, slot)| sites.used.contains(&slot.at));
            entry.slots = used.filter_map(|(slot, _)| slot.borne_out(fields.get(slot.field)?)).collect();
            let remains = |extent: &Extent| {
                let has = |slots: &[Slot]| {
                    ways(extent).any(|(field, unit)| slots.iter().any(|it| it.covers(field, path(*unit))))
                };
                has(&entry.slots) || !has(&tried)
            };
            let count = |standing| judged.iter().filter(|(at, it)| *it == standing && remains(at)).count();
            let (sound, unknown, foreign) =
                (count(Standing::Sound), count(Standing::Unknown), count(Standing::Foreign) + count(Standing::Alien));
            // What annotations let in cannot be narrowed.
            let is_noisy = foreign > 2 && foreign * 5 > sound;
            let undecided = sites.undecided.iter().filter(|it| it.vocabularies.contains(&vocabulary.id)).count();
            entry.worth = if is_noisy { 0 } else { entry.worth(sound.saturating_sub(unknown + undecided)) };
        }
        self.entries.retain(|entry| !entry.owners.is_empty() && entry.worth > 0);
        self.entries.order_by_key(|entry| Reverse(entry.worth));
        let mut kept: Vec<Entry> = Vec::new();
        for entry in self.entries.drain(..) {
            if kept.len() < MAX_VOCABULARIES && !kept.iter().any(|it| it.is_variant_of(&entry)) {
                kept.push(entry);
            }
        }
        self.entries = kept;
    }

    /// Takes the counts for the floors, and tells which vocabularies are mostly written elsewhere.
    pub(super) fn measure(&mut self, evidence: &Evidence) {
        let findings = Findings::of(evidence).open;
        for (entry, vocabulary) in self.entries.iter_mut().zip(&evidence.registry.vocabularies) {
            let mut used = vocabulary.slots.iter().map(|slot| evidence.sites.used.contains(&slot.at));
            entry.slots.retain(|_| used.next() == Some(true));
            let is_dead =
                |it: &&Finding| it.rule == Rule::DeadValue && it.vocabulary.as_ref() == Some(&vocabulary.name);
            entry.is_external = findings.iter().filter(is_dead).count() * 3 > entry.values.len();
            entry.producers = evidence.producers(vocabulary.id).count();
        }
        self.files = evidence.files();
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Sound,
    Unknown,
    /// It has a string that is neither a value nor a misspelling of one.
    Foreign,
    /// That string also has punctuation that no value has, as a flag or a sentence does.
    Alien,
}

fn judge(evidence: &Evidence, vocabulary: &Vocabulary) -> Vec<(Extent, Standing)> {
    let values = || vocabulary.values.iter().map(|it| it.text.as_str());
    let is_strange = |mark: char| !mark.is_alphanumeric() && mark != '_' && !values().any(|it| it.contains(mark));
    let standing = |text: &Word| match vocabulary.value(text).is_some() || is_misspelling(text, values()) {
        true => Standing::Sound,
        false if text.contains(is_strange) => Standing::Alien,
        false => Standing::Foreign,
    };
    let producers = evidence.producers(vocabulary.id).map(|site| {
        let texts = site.values.iter().map(|it| &it.text).chain(site.forwards.iter().flat_map(|it| &it.texts));
        let least = if site.unknown.is_empty() { Standing::Sound } else { Standing::Unknown };
        (site.extent, texts.map(standing).fold(least, Standing::max))
    });
    let interpreters = evidence.sites.interpreters.iter().filter(|it| it.vocabulary == vocabulary.id).map(|site| {
        let texts = site.names.iter().filter(|it| it.is_impossible).map(|it| &it.text);
        (site.extent, texts.map(standing).fold(Standing::Sound, Standing::max))
    });
    producers.chain(interpreters).collect()
}

impl Slot {
    fn covers(&self, field: &str, path: &str) -> bool {
        self.field == field
            && !matches!(&self.reach, Reach::In(places) if !places.iter().any(|place| is_under(path, place)))
    }

    /// As much of the slot as holds no foreign string. A rare name stands through a few, which are findings.
    fn borne_out(&self, files: &Files) -> Option<Slot> {
        let foreign: Vec<&str> =
            files.iter().filter(|(_, it)| **it >= Standing::Foreign).map(|(path, _)| *path).collect();
        let is_clean = |place: &str| !foreign.iter().any(|path| is_under(path, place));
        let roots: Vec<&str> = match &self.reach {
            Reach::Everywhere
                if foreign.len() * 10 <= files.len() && !files.values().any(|it| *it == Standing::Alien) =>
            {
                return Some(self.clone());
            }
            Reach::Of(_) => return foreign.is_empty().then(|| self.clone()),
            Reach::Everywhere => vec![""],
            Reach::In(places) => places.iter().map(String::as_str).collect(),
        };
        // Each file stands for the widest clean folder that it is in.
        let mut places: BTreeMap<&str, usize> = BTreeMap::new();
        for path in files.keys() {
            let around = path.match_indices('/').map(|(end, _)| &path[..end]).chain([*path]);
            let mut within = around.filter(|place| roots.iter().any(|root| root.is_empty() || is_under(place, root)));
            within.find(|place| is_clean(place)).into_iter().for_each(|place| *places.entry(place).or_default() += 1);
        }
        let mut places = Vec::from_iter(places);
        places.order_by_key(|(_, files)| Reverse(*files));
        let places: BTreeSet<&str> = places.into_iter().take(MAX_PLACES).map(|(place, _)| place).inserted();
        let reach = Reach::In(places.iter().map(|place| (*place).to_owned()).collect());
        (!places.is_empty()).then_some(Slot { field: self.field, reach })
    }
}

impl Entry {
    /// Whether the two have nearly the same values, so that the second would teach a reader nothing.
    fn is_variant_of(&self, other: &Entry) -> bool {
        let shared = self.values.iter().filter(|it| other.values.contains(it)).count();
        shared > 4 && shared * 10 >= self.values.len().max(other.values.len()) * 8
    }
}
