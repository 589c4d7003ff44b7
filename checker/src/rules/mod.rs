//! The rules. Each is one file, whose opening comment is its page in the manual.

mod bare_literal;
mod coverage_floor;
mod dead_value;
mod finding;
mod legacy_value;
mod mixed_vocabulary;
mod owner_mismatch;
mod projection_mismatch;
mod retired_field;
mod second_owner;
mod stale_binding;
mod stale_entry;
mod suppression;
mod undeclared_producer;
mod unhandled_value;
mod unknown_value;
mod unparsed_code;
mod unregistered_comparison;
mod unregistered_value;

use rayon::prelude::*;
use vocable_semantics::{Level, Registry, VocabularyId};

pub use finding::{Finding, Spot};

use crate::bindings::Binding;
use crate::program::Program;
use crate::sites::{Producer, Sites};
use crate::slots::Slots;
use crate::trace::Tracer;

const RULES: [fn(&Evidence) -> Vec<Finding>; 17] = [
    owner_mismatch::check,
    second_owner::check,
    unregistered_value::check,
    legacy_value::check,
    dead_value::check,
    undeclared_producer::check,
    mixed_vocabulary::check,
    unknown_value::check,
    unregistered_comparison::check,
    unhandled_value::check,
    projection_mismatch::check,
    bare_literal::check,
    stale_entry::check,
    stale_binding::check,
    unparsed_code::check,
    coverage_floor::check,
    retired_field::check,
];

/// What the rules judge.
pub struct Evidence<'p> {
    pub registry: &'p Registry,
    pub program: &'p Program<'p>,
    pub slots: &'p Slots<'p>,
    pub sites: &'p Sites<'p>,
    pub bindings: &'p [Binding<'p>],
}

impl<'p> Evidence<'p> {
    fn tracer(&self) -> Tracer<'p> {
        Tracer::new(self.program, self.slots).trusting()
    }

    /// Whether two vocabularies have a value in common through a union or a subset.
    fn are_related(&self, one: VocabularyId, other: VocabularyId) -> bool {
        one == other || self.registry[one].values.iter().any(|value| self.holds(other, value))
    }

    fn holds(&self, vocabulary: VocabularyId, value: &vocable_semantics::Value) -> bool {
        self.registry[vocabulary].value(&value.text).is_some_and(|own| own.home == value.home)
    }

    pub fn producers(&self, vocabulary: VocabularyId) -> impl Iterator<Item = &'p Producer> {
        self.sites.producers.iter().filter(move |site| site.vocabulary == vocabulary)
    }

    /// Whether any site writes into the vocabulary, or into a union or subset that stands for its values.
    pub fn is_traced(&self, vocabulary: VocabularyId) -> bool {
        let stands_for =
            |site: &Producer| self.registry[site.vocabulary].values.iter().any(|value| value.home == vocabulary);
        self.sites.producers.iter().any(|site| site.vocabulary == vocabulary || stands_for(site))
    }

    /// How many files of each language were scanned, apart from generated ones.
    pub fn files(&self) -> Vec<(&'static str, usize)> {
        let count = |name| {
            self.program.sources.wholes().filter(|file| !file.is_generated && file.language.name() == name).count()
        };
        crate::languages::LANGUAGES.iter().map(|language| (language.name(), count(language.name()))).collect()
    }
}

pub struct Verdict {
    /// In order of place.
    pub findings: Vec<Finding>,
    pub suppressed: usize,
}

impl Verdict {
    pub fn errors(&self) -> usize {
        self.findings.iter().filter(|finding| finding.level == Level::Error).count()
    }
}

pub fn apply(evidence: &Evidence) -> Verdict {
    let order = |findings: &mut Vec<Finding>| {
        findings
            .iter_mut()
            .for_each(|finding| finding.level = finding.level.min(evidence.registry.level(finding.rule)));
        findings.retain(|finding| finding.level != Level::Off);
        findings.sort_by(|one, other| one.identity().cmp(&other.identity()));
        findings.dedup_by(|one, other| one.identity() == other.identity());
    };
    let mut findings: Vec<Finding> = RULES.par_iter().flat_map(|check| check(evidence)).collect();
    order(&mut findings);
    let suppressed = suppression::apply(evidence, &mut findings);
    order(&mut findings);
    Verdict { findings, suppressed }
}
