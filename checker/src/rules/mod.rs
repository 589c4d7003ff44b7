//! The rules. Each is one file, whose opening comment is its page in the manual.

mod bare_literal;
mod breaking_change;
mod coverage_floor;
mod dead_value;
mod debt;
mod finding;
mod legacy_value;
mod loosened_policy;
mod mixed_vocabulary;
mod owner_mismatch;
mod projection_mismatch;
mod quoter;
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
use vocable_semantics::{Level, Registry, Rule, Vocabulary, VocabularyId};

pub use finding::{Finding, Severity, Spot, some_of};
pub use quoter::Quoter;
pub use unknown_value::remedy;

use self::suppression::Suppressed;
use crate::baseline::Baseline;
use crate::bindings::Binding;
use crate::policy::Comparison;
use crate::program::Program;
use crate::sites::{Producer, Sites};
use crate::slots::Slots;
use crate::trace::Tracer;

/// A rule's module, with its name and its source.
macro_rules! rules {
    ($($module:ident),*) => {
        [$(($module::check as fn(&Evidence) -> Vec<Finding>, stringify!($module), include_str!(concat!(stringify!($module), ".rs")))),*]
    };
}

type Module = (fn(&Evidence) -> Vec<Finding>, &'static str, &'static str);

const RULES: &[Module] = &rules![
    owner_mismatch,
    second_owner,
    unregistered_value,
    legacy_value,
    dead_value,
    undeclared_producer,
    mixed_vocabulary,
    unknown_value,
    unregistered_comparison,
    unhandled_value,
    projection_mismatch,
    bare_literal,
    stale_entry,
    stale_binding,
    unparsed_code,
    coverage_floor,
    retired_field
];

/// A rule's page in the manual, as Markdown.
pub fn page(rule: Rule) -> String {
    let source = match rule {
        Rule::LoosenedPolicy => include_str!("loosened_policy.rs"),
        Rule::BreakingChange => include_str!("breaking_change.rs"),
        _ => RULES.iter().find(|(_, module, _)| module.replace('_', "-") == rule.name()).map_or("", |(.., it)| it),
    };
    let comment = source.lines().map_while(|line| line.strip_prefix("//!"));
    comment.map(|line| line.strip_prefix(' ').unwrap_or(line).to_owned() + "\n").collect()
}

/// What the rules judge.
pub struct Evidence<'p> {
    pub registry: &'p Registry,
    pub program: &'p Program<'p>,
    pub slots: &'p Slots<'p>,
    pub sites: &'p Sites<'p>,
    pub bindings: &'p [Binding<'p>],
    quoter: Quoter,
}

impl<'p> Evidence<'p> {
    pub fn gather<T>(
        registry: &Registry,
        program: &Program,
        bindings: &[Binding],
        judge: impl FnOnce(&Evidence) -> T,
    ) -> T {
        let slots = Slots::new(registry, program);
        let sites = crate::sites::find(program, &slots);
        judge(&Evidence { registry, program, slots: &slots, sites: &sites, bindings, quoter: Quoter::default() })
    }

    fn tracer(&self) -> Tracer<'p> {
        Tracer::new(self.program, self.slots).trusting()
    }

    /// Whether two vocabularies have a value in common through a union or a subset.
    fn are_related(&self, one: VocabularyId, other: VocabularyId) -> bool {
        one == other || self.registry[one].values.iter().any(|value| self.holds(other, value))
    }

    pub fn holds(&self, vocabulary: VocabularyId, value: &vocable_semantics::Value) -> bool {
        self.registry[vocabulary].value(&value.text).is_some_and(|own| own.home == value.home)
    }

    /// False for a built-in vocabulary.
    pub fn is_own(&self, vocabulary: &Vocabulary) -> bool {
        self.registry.files.iter().any(|file| **file == *vocabulary.at.file)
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
    pub suppressed: Vec<Suppressed>,
    pub baselined: usize,
    pub policy: Policy,
}

/// What the check's settings were compared with.
pub enum Policy {
    NotCompared,
    Compared {
        commit: String,
    },
    /// The base had no valid settings, and a maintainer approved the change.
    Waived {
        cause: String,
    },
}

impl Verdict {
    pub fn accept(&mut self, evidence: &Evidence, baseline: &Baseline) {
        self.baselined = debt::apply(evidence, baseline, &mut self.findings);
        order(evidence.registry, &mut self.findings);
    }

    /// What `comparison` finds. Add it after [`Self::accept`], which must not see it.
    pub fn compare(&self, comparison: &Comparison, baseline: &Baseline, is_approved: bool) -> Vec<Finding> {
        let findings =
            [loosened_policy::check(comparison, self, baseline), breaking_change::check(comparison)].concat();
        let approved =
            |finding| Finding { severity: Severity::Note, help: "`--approve` lets it pass".to_owned(), ..finding };
        findings.into_iter().map(|finding| if is_approved { approved(finding) } else { finding }).collect()
    }

    pub fn add(&mut self, registry: &Registry, findings: Vec<Finding>) {
        self.findings.extend(findings);
        order(registry, &mut self.findings);
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn is_clean(&self) -> bool {
        self.count(Severity::Error) == 0
    }
}

pub fn apply(evidence: &Evidence) -> Verdict {
    let mut findings: Vec<Finding> = RULES.par_iter().flat_map(|(check, ..)| check(evidence)).collect();
    order(evidence.registry, &mut findings);
    let suppressed = suppression::apply(evidence, &mut findings);
    order(evidence.registry, &mut findings);
    Verdict { findings, suppressed, baselined: 0, policy: Policy::NotCompared }
}

/// Gives each finding its configured level, and puts them in order of place, each once.
fn order(registry: &Registry, findings: &mut Vec<Finding>) {
    findings.retain(|finding| registry.level(finding.rule) != Level::Off);
    let softened = findings.iter_mut().filter(|finding| registry.level(finding.rule) == Level::Warning);
    softened.for_each(|finding| finding.severity = Severity::Warning);
    findings.sort_by(|one, other| one.identity().cmp(&other.identity()));
    findings.dedup_by(|one, other| one.identity() == other.identity());
}
