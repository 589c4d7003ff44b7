//! Compares the work tree with a merge base. It takes nothing for safe that it cannot show to be.

mod base;
mod breaks;
mod debt;
mod entries;
mod impact;
mod likeness;
mod moves;
mod scan;
mod settings;
mod slots;

use vocable_semantics::{Change, Vocabulary};

pub use base::Base;
pub use breaks::{Break, Cause};
pub use debt::Growth;
pub use impact::Impact;
pub use settings::describe;

use self::moves::Moves;
use crate::ir::Word;
use crate::program::{Extent, Program};
use crate::rules::{Evidence, Spot};

pub struct Comparison<'p> {
    pub base: &'p Base,
    then: &'p Evidence<'p>,
    pub now: &'p Evidence<'p>,
    /// Today's code under the base's registry.
    unamended: &'p Evidence<'p>,
    pub changes: &'p [Change],
    moves: Moves<'p>,
}

/// One way in which the check has become weaker.
pub struct Loosening {
    pub spot: Spot,
    pub symbol: Option<String>,
    pub vocabulary: Option<String>,
    pub message: String,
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

impl Comparison<'_> {
    /// `program` is the code of `base`.
    pub fn draw<T>(base: &Base, program: &Program, now: &Evidence, judge: impl FnOnce(&Comparison) -> T) -> T {
        let (registry, moves) = (&base.project.registry, Moves::new(program, now.program, &base.touched));
        let changes = &now.registry.changes_since(registry);
        Evidence::gather(registry, program, &[], |then| match changes.is_empty() {
            true => judge(&Comparison { base, then, now, unamended: now, changes, moves }),
            false => Evidence::gather(registry, now.program, &[], |unamended| {
                judge(&Comparison { base, then, now, unamended, changes, moves })
            }),
        })
    }

    /// All but those of the debt. Where one explains another, only the first is given.
    pub fn loosenings(&self) -> Vec<Loosening> {
        let mut found = self.loosened_settings();
        found.extend(self.unscanned_code());
        for more in [Self::lost_slots, Self::lost_accesses, Self::untraced_vocabularies] {
            let mut more = more(self);
            more.retain(|it| found.iter().all(|known| known.vocabulary != it.vocabulary));
            found.append(&mut more);
        }
        found
    }

    fn untraced_vocabularies(&self) -> Vec<Loosening> {
        let is_untraced = |new: &&Vocabulary| {
            let old = self.then.registry.vocabulary(&new.name);
            old.is_some_and(|old| self.then.is_traced(old.id)) && !self.now.is_traced(new.id) && self.now.is_own(new)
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

fn sites<'p>(evidence: &Evidence<'p>) -> impl Iterator<Item = Site<'p>> + use<'p> {
    let (registry, sources) = (evidence.registry, evidence.program.sources);
    let site = move |vocabulary, extent: Extent, is_producer, texts| Site {
        vocabulary: &registry[vocabulary],
        extent,
        path: &sources.get(extent.file).path,
        is_producer,
        texts,
    };
    let (producers, interpreters) = (evidence.sites.producers.iter(), evidence.sites.interpreters.iter());
    let producers =
        producers.map(move |it| site(it.vocabulary, it.extent, true, it.distinct().map(|it| it.text).collect()));
    producers.chain(
        interpreters.map(move |it| site(it.vocabulary, it.extent, false, it.names.iter().map(|it| it.text).collect())),
    )
}

fn key(change: &Change) -> Vec<&str> {
    change.key.iter().map(String::as_str).collect()
}
