//! Compares the work tree with a merge base. It takes nothing for safe that it cannot show to be.

mod base;
mod breaks;
mod debt;
mod drift;
mod entries;
mod impact;
mod imports;
mod likeness;
mod moves;
mod renames;
mod scan;
mod settings;
mod side;
mod slots;
mod writes;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use vocable_analysis::program::Extent;
use vocable_analysis::{Analysis, Session};
use vocable_ir::{Inserted, Word, words_in};
use vocable_semantics::{Change, Vocabulary};

pub use base::Base;
pub use impact::{Impact, Kind};
pub use moves::Moves;

use self::renames::Respelt;
use self::settings::describe;
use self::writes::Holding;
use crate::debt::{Baseline, Debt, Findings};
use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::rules::breaking_change;
use crate::rules::loosened_policy::{self, Loosening};

/// The base, analysed.
pub struct Earlier {
    pub base: Base,
    then: Evidence,
    changes: Vec<Change>,
    renames: Vec<(String, String)>,
    /// Today's code under the base's registry, if that is another.
    unamended: Option<Evidence>,
}

impl Earlier {
    /// `session` is the one that gave `now`, so that only the files that differ are parsed again.
    pub fn analyse(mut base: Base, session: &mut Session, now: &Evidence) -> Self {
        let mut renames = renames::of_vocabularies(&base.project.registry, &now.registry);
        renames.retain(|(old, new)| base.rename(session, old, new).is_some());
        let (files, registry) = (base.project.files.clone(), &base.project.registry);
        let then = Evidence::new(session.analyse(files, registry.clone()), Vec::new());
        let then = if now.inventory.is_some() { then.with_inventory() } else { then.inferring() };
        let changes = now.registry.changes_since(registry);
        let unamended = || Evidence::new(Analysis::of(now.program.clone(), registry.clone()), Vec::new());
        Self { unamended: (!changes.is_empty()).then(unamended), base, then, changes, renames }
    }
}

pub struct Comparison<'p> {
    pub base: &'p Base,
    then: &'p Evidence,
    pub now: &'p Evidence,
    /// Today's code under the base's registry.
    unamended: &'p Evidence,
    pub changes: &'p [Change],
    /// The vocabularies that are renamed. All else here sees the base with their new names.
    pub renames: &'p [(String, String)],
    respellings: Vec<Respelt<'p>>,
    pub moves: Moves<'p>,
    /// The words by which code can come to a site or an owner of the base.
    words: BTreeSet<&'p str>,
    holdings: OnceCell<Vec<Holding<'p>>>,
    /// What the rules found at the base.
    found: OnceCell<Findings>,
}

/// A site of either role.
struct Site<'p> {
    vocabulary: &'p Vocabulary,
    extent: Extent,
    path: &'p str,
    is_producer: bool,
    /// What it writes or names.
    texts: Vec<Word>,
}

impl<'p> Comparison<'p> {
    pub fn new(Earlier { base, then, changes, renames, unamended }: &'p Earlier, now: &'p Evidence) -> Self {
        let (moves, unamended) =
            (Moves::new(&then.program, &now.program, &base.touched), unamended.as_ref().unwrap_or(now));
        let (holdings, found) = Default::default();
        let respellings = renames::of_values(&then.registry, &now.registry);
        Self { base, then, now, unamended, changes, renames, respellings, moves, words: words(then), holdings, found }
    }

    /// What needs a maintainer's approval. `found` and `baseline` are the work tree's.
    pub fn findings(&self, found: &Findings, baseline: &Baseline) -> Vec<Finding> {
        if !self.base.project.is_registered {
            return self.base.deleted.iter().map(|it| loosened_policy::of_deletion(it)).collect();
        }
        let loosened = self.loosenings().into_iter().map(loosened_policy::of_change);
        let grown = self.new_debt(found, baseline).into_iter().map(loosened_policy::of_debt);
        let broken = self.breaks().into_iter().map(|it| breaking_change::finding(self.now, it));
        loosened.chain(grown).chain(broken).collect()
    }

    /// The twins that the change has parted, where vocabularies are inferred.
    pub fn new_drift(&self) -> Vec<Finding> {
        let both = self.then.inventory.as_deref().zip(self.now.inventory.as_deref());
        both.map(|(then, now)| drift::findings(then, now, self.now, &self.base.touched)).unwrap_or_default()
    }

    /// With no registry there is no baseline, so the base stands for one. Takes out the findings that it had too, even
    /// if they have moved, and gives their number.
    pub fn drop_old(&self, findings: &mut Vec<Finding>) -> usize {
        let mut old: Vec<&Finding> = self.found.get_or_init(|| Findings::of(self.then)).open.iter().collect();
        let before = findings.len();
        for is_in_place in [true, false] {
            findings.retain(|new| {
                let is_same = |it: &&Finding| {
                    (it.rule, &it.value) == (new.rule, &new.value) && (!is_in_place || Debt::of(it) == Debt::of(new))
                };
                old.iter().position(is_same).map(|it| old.remove(it)).is_none()
            });
        }
        before - findings.len()
    }

    /// Whether a file with this text may have to do with a vocabulary.
    fn concerns(&self, text: &str) -> bool {
        words_in(text).any(|(_, word)| self.words.contains(word))
    }

    /// All but those of the debt. Where one explains another, only the first is given.
    fn loosenings(&self) -> Vec<Loosening> {
        let mut found = self.loosened_settings();
        found.extend(self.unscanned_code());
        for more in [Self::lost_slots, Self::lost_writes, Self::untraced_vocabularies] {
            let mut more = more(self);
            more.retain(|it| found.iter().all(|known| known.vocabulary != it.vocabulary));
            found.append(&mut more);
        }
        found
    }

    fn untraced_vocabularies(&self) -> Vec<Loosening> {
        let is_untraced = |new: &&Vocabulary| {
            let old = self.then.registry.vocabulary(&new.name);
            old.is_some_and(|old| self.then.is_traced(old.id) && !self.lost_only_debt(old))
                && !self.now.is_traced(new.id)
                && self.now.is_own(new)
        };
        let loosening = |it: &Vocabulary| Loosening {
            spot: self.now.entry(&it.at),
            symbol: None,
            vocabulary: Some(it.name.clone()),
            message: format!(
                "`{}` has lost its last producer site, so nothing is proved about what is written",
                it.name
            ),
        };
        self.now.registry.vocabularies.iter().filter(is_untraced).map(loosening).collect()
    }

    /// Whether each of a vocabulary's producer sites is deleted, and had a finding that was only accepted.
    fn lost_only_debt(&self, old: &Vocabulary) -> bool {
        let found = self.found.get_or_init(|| Findings::of(self.then));
        let findings = || found.suppressed.iter().flat_map(|it| &it.finding).chain(&found.open);
        let sites = Vec::from_iter(self.then.producers(old.id).map(|it| self.then.spot(it.extent)));
        !sites.is_empty()
            && sites.iter().all(|site| findings().any(|it| it.spot == *site))
            && self.deleted_sites(old) == sites.len()
    }

    /// Whether a slot of `new` takes nothing that one of the base's `old` would refuse.
    fn fits(&self, new: &Vocabulary, old: &str) -> bool {
        let old = self.now.registry.vocabulary(old);
        old.is_some_and(|old| old.id == new.id || new.values.iter().all(|value| self.now.holds(old.id, value)))
    }

    fn in_code(&self, extent: Extent, vocabulary: Option<&str>, message: String) -> Loosening {
        let (spot, symbol) = (self.now.spot(extent), Some(self.now.symbol(extent).to_owned()));
        Loosening { spot, symbol, vocabulary: vocabulary.map(str::to_owned), message }
    }
}

fn sites<'p>(evidence: &'p Evidence) -> Box<dyn Iterator<Item = Site<'p>> + 'p> {
    let (registry, sources) = (&evidence.registry, &evidence.program.sources);
    let site = move |vocabulary, extent: Extent, is_producer, texts| Site {
        vocabulary: &registry[vocabulary],
        extent,
        path: &sources.file(extent.unit).path,
        is_producer,
        texts,
    };
    let (producers, interpreters) = (evidence.sites.producers.iter(), evidence.sites.interpreters.iter());
    let producers =
        producers.map(move |it| site(it.vocabulary, it.extent, true, it.distinct().map(|it| it.text).collect()));
    Box::new(producers.chain(
        interpreters.map(move |it| site(it.vocabulary, it.extent, false, it.names.iter().map(|it| it.text).collect())),
    ))
}

fn words(evidence: &Evidence) -> BTreeSet<&str> {
    let Analysis { registry, program, slots, owners, sites: found, .. } = &**evidence;
    let values = registry.vocabularies.iter().filter(|it| evidence.is_own(it)).flat_map(|it| &it.values);
    let texts = values.map(|it| it.text.as_str()).chain(slots.fields.keys().map(|it| it.as_str()));
    let ways = found.producers.iter().flat_map(|it| &it.values).flat_map(|it| &it.way).map(|it| it.extent);
    let owners = owners.iter().flat_map(|it| &it.definitions).map(|it| it.1);
    let results = slots.results.keys().map(|it| program.extent(it.0));
    let symbols =
        sites(evidence).map(|it| it.extent).chain(ways).chain(owners).chain(results).map(|it| evidence.symbol(it));
    let callees =
        slots.parameters.keys().filter(|at| side::is_of_function(evidence, **at)).map(|at| side::callee(evidence, *at));
    let names = symbols.filter(|it| *it != moves::MODULE).map(moves::last).chain(callees);
    texts.chain(names).flat_map(|text| words_in(text).map(|it| it.1)).inserted()
}

fn key(change: &Change) -> Vec<&str> {
    change.key.iter().map(String::as_str).collect()
}
