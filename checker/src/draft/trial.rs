//! Tries a draft against the code, and drops the guesses that it does not bear out. A slot that lets in strings of
//! some other vocabulary, or what cannot be traced, would be a run of false alarms on the first day.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use vocable_semantics::{Rule, Vocabulary};

use super::slots::{MAX_PLACES, Reach, Slot, is_misspelling, is_under};
use super::yaml::Draft;
use crate::debt::Findings;
use crate::evidence::Evidence;
use crate::finding::{Finding, Spot};
use crate::rules;
use vocable_analysis::Analysis;
use vocable_analysis::program::Extent;
use vocable_analysis::sites::Stop;
use vocable_ir::{Inserted, Order, Reason, Word};

/// A vocabulary is left inferred unless it has so many sound sites for each that is unknown or undecided.
const SOUND_FOR_EACH: f64 = 20.0;
/// One that is stored is worth more. It needs only so many, and may have a few such sites in any case.
const SOUND_FOR_EACH_IF_STORED: f64 = 8.0;
const FEW: f64 = 2.0;
/// An undecided place that fails the check is seldom a slot, so it counts as so many.
const FALSE_ALARM: f64 = 10.0;

/// For each file in which a field has sites, whether they are all sound.
type Files<'p> = BTreeMap<&'p str, bool>;

impl Draft {
    /// Narrows the slots, and tells which vocabularies are noisy even so.
    pub(super) fn narrow(&mut self, evidence: &Evidence) {
        let Analysis { registry, owners, sites, program, .. } = &**evidence;
        let path = |unit| &*program.sources.file(unit).path;
        let failing: Vec<Spot> = rules::undecided_site::check(evidence).into_iter().map(|it| it.spot).collect();
        for (entry, vocabulary) in self.entries.iter_mut().zip(&registry.vocabularies) {
            let mut read = owners.iter().filter(|it| it.vocabulary == vocabulary.id).map(|it| it.members.is_ok());
            entry.owners.retain(|_| read.next() == Some(true));
            let judged = judge(evidence, vocabulary);
            let ways = |extent: &Extent| sites.fields.get(extent).into_iter().flatten();
            let mut fields: FxHashMap<&str, Files> = FxHashMap::default();
            for (extent, standing) in &judged {
                for (field, unit) in ways(extent) {
                    *fields.entry(field.as_str()).or_default().entry(path(*unit)).or_insert(true) &=
                        *standing == Standing::Sound;
                }
            }
            let tried = std::mem::take(&mut entry.slots);
            let used = tried.iter().zip(&vocabulary.slots).filter(|(_, slot)| sites.used.contains(&slot.at));
            // One more class with a slot of a common name makes more places undecided.
            let is_doubted = |slot: &Slot| {
                matches!(slot.reach, Reach::Of(_)) && sites.undecided.iter().any(|it| it.name == slot.field)
            };
            let used = used.map(|it| it.0).filter(|it| !is_doubted(it));
            entry.slots = used.filter_map(|slot| slot.borne_out(fields.get(slot.field)?)).collect();
            let remains = |extent: &Extent| {
                let has = |slots: &[Slot]| {
                    ways(extent).any(|(field, unit)| slots.iter().any(|it| it.covers(field, path(*unit))))
                };
                has(&entry.slots) || !has(&tried)
            };
            // What annotations let in cannot be narrowed.
            let count = |standing| judged.iter().filter(|(at, it)| *it == standing && remains(at)).count();
            let (sound, unknown, foreign) =
                (count(Standing::Sound), count(Standing::Unknown), count(Standing::Foreign));
            // A place that may be a slot of several counts in part for each.
            let undecided = sites.undecided.iter().filter(|it| it.vocabularies.contains(&vocabulary.id));
            let weight = |extent: Extent| match failing.contains(&evidence.spot(extent)) {
                true => FALSE_ALARM,
                false => f64::from(entry.stored.is_none()),
            };
            let open =
                undecided.map(|it| weight(it.extent) / it.vocabularies.len() as f64).sum::<f64>() + unknown as f64;
            // Input that goes unchecked into a database is a true finding.
            let most = match entry.stored {
                Some(_) => FEW.max(sound as f64 / SOUND_FOR_EACH_IF_STORED),
                None => sound as f64 / SOUND_FOR_EACH - count(Standing::Input) as f64,
            };
            // A foreign string is mostly another set's. Inference reports one that is certain to be wrong.
            let is_mixed = if entry.stored.is_some() { foreign > 2 && foreign * 5 > sound } else { foreign > 0 };
            entry.is_noisy = is_mixed || open > most;
            // The database's side may be sound where the other is not.
            let is_strained = entry.is_noisy || open > FEW.max(sound as f64 / SOUND_FOR_EACH);
            if let Some((values, owners)) =
                entry.stored.clone().filter(|it| is_strained && it.1.len() < entry.owners.len())
            {
                (entry.values, entry.owners, entry.is_noisy) = (values, owners, false);
                entry.drift.clear();
            }
        }
    }

    /// Takes the counts for the floors, and tells which vocabularies are written elsewhere.
    pub(super) fn measure(&mut self, evidence: &Evidence) {
        let findings = Findings::of(evidence).open;
        for (entry, vocabulary) in self.entries.iter_mut().zip(&evidence.registry.vocabularies) {
            let mut used = vocabulary.slots.iter().map(|slot| evidence.sites.used.contains(&slot.at));
            entry.slots.retain(|_| used.next() == Some(true));
            let is_dead =
                |it: &&Finding| it.rule == Rule::DeadValue && it.vocabulary.as_ref() == Some(&vocabulary.name);
            // Such a finding points to any input or unknown that may write the value.
            let dead: Vec<&Finding> = findings.iter().filter(is_dead).collect();
            let is_given = |it: &Finding| it.value.as_deref().is_some_and(|it| entry.given.contains(&it));
            entry.is_external =
                dead.len() * 3 > entry.values.len() || dead.iter().any(|it| !it.trace.is_empty() || is_given(it));
            entry.producers = evidence.producers(vocabulary.id).count();
        }
        self.files = evidence.files();
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Sound,
    /// It writes input from outside the program.
    Input,
    Unknown,
    /// It has a string that is neither a value nor a misspelling of one.
    Foreign,
}

fn judge(evidence: &Evidence, vocabulary: &Vocabulary) -> Vec<(Extent, Standing)> {
    let values = || vocabulary.values.iter().map(|it| it.text.as_str());
    let standing = |text: &Word| {
        if vocabulary.value(text).is_some() || is_misspelling(text, values()) {
            Standing::Sound
        } else {
            Standing::Foreign
        }
    };
    let producers = evidence.producers(vocabulary.id).map(|site| {
        let texts = site.values.iter().map(|it| &it.text).chain(site.forwards.iter().flat_map(|it| &it.texts));
        let stop = |it: &Stop| if it.reason == Reason::ExternalInput { Standing::Input } else { Standing::Unknown };
        let least = site.unknown.iter().map(stop).min().unwrap_or(Standing::Sound);
        let is_mixed = site.forwards.iter().any(|it| it.by.vocabulary != vocabulary.id);
        (site.extent, texts.map(standing).fold(if is_mixed { Standing::Foreign } else { least }, Standing::max))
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

    /// As much of the slot as has only sound sites. What it leaves out is still checked by inference.
    fn borne_out(&self, files: &Files) -> Option<Slot> {
        let unsound: Vec<&str> = files.iter().filter(|it| !it.1).map(|it| *it.0).collect();
        let is_clean = |place: &str| !unsound.iter().any(|path| is_under(path, place));
        let roots: Vec<&str> = match &self.reach {
            Reach::Everywhere | Reach::Of(_) if unsound.is_empty() => return Some(self.clone()),
            Reach::Of(_) => return None,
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
