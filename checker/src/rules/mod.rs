//! The rules. Each is one file, whose opening comment is its page in the manual.

mod bare_literal;
pub mod breaking_change;
mod coverage_floor;
mod dead_value;

mod legacy_value;
pub mod loosened_policy;
mod missing_member;
mod mixed_vocabulary;
pub mod new_drift;
mod owner_mismatch;
mod projection_mismatch;

mod retired_field;
mod second_owner;
mod stale_binding;
mod stale_entry;
mod stale_spelling;

pub mod undecided_site;
mod undeclared_producer;
mod unhandled_value;
mod unknown_value;
mod unparsed_code;
mod unread_alias;
mod unregistered_comparison;
mod unregistered_value;

use vocable_analysis::parallel;
use vocable_semantics::Rule;

pub use unknown_value::remedy;

use crate::evidence::Evidence;
use crate::finding::{self, Finding};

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
    undecided_site,
    unregistered_comparison,
    unhandled_value,
    stale_spelling,
    unread_alias,
    missing_member,
    projection_mismatch,
    bare_literal,
    stale_entry,
    stale_binding,
    unparsed_code,
    coverage_floor,
    retired_field
];

fn module(rule: Rule) -> Option<&'static Module> {
    RULES.iter().find(|(_, module, _)| module.replace('_', "-") == rule.name())
}

/// What one rule finds, whatever its level.
pub fn only(rule: Rule, evidence: &Evidence) -> Vec<Finding> {
    module(rule).map(|(check, ..)| check(evidence)).unwrap_or_default()
}

/// A rule's page in the manual, as Markdown.
pub fn page(rule: Rule) -> String {
    let source = match rule {
        Rule::NewDrift => include_str!("new_drift.rs"),
        Rule::LoosenedPolicy => include_str!("loosened_policy.rs"),
        Rule::BreakingChange => include_str!("breaking_change.rs"),
        _ => module(rule).map_or("", |(.., it)| it),
    };
    let comment = source.lines().map_while(|line| line.strip_prefix("//!"));
    comment.map(|line| line.strip_prefix(' ').unwrap_or(line).to_owned() + "\n").collect()
}

/// What the rules find in one revision, in order of place. The three that compare revisions are applied by policy.
pub fn apply(evidence: &Evidence) -> Vec<Finding> {
    apply_only(evidence, RULES)
}

/// What the rules find that judge each site by itself, and so stay true where other sites have not been looked for.
pub fn apply_to_sites(evidence: &Evidence) -> Vec<Finding> {
    const OF_SITES: [Rule; 11] = [
        Rule::OwnerMismatch,
        Rule::UnregisteredValue,
        Rule::LegacyValue,
        Rule::UndeclaredProducer,
        Rule::MixedVocabulary,
        Rule::UnknownValue,
        Rule::UndecidedSite,
        Rule::UnregisteredComparison,
        Rule::UnhandledValue,
        Rule::BareLiteral,
        Rule::UnparsedCode,
    ];
    apply_only(evidence, &Vec::from_iter(OF_SITES.into_iter().filter_map(module).copied()))
}

fn apply_only(evidence: &Evidence, rules: &[Module]) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        parallel::map(rules, |(check, ..)| check(evidence)).into_iter().flatten().collect();
    findings.extend(crate::inferred::check(evidence));
    findings.retain(|it| !is_past(evidence, it));
    finding::order(&evidence.registry, &mut findings);
    findings
}

/// Whether a finding is about an old spelling in a migration, which is right to have it.
fn is_past(evidence: &Evidence, finding: &Finding) -> bool {
    let (sources, vocabulary) = (&evidence.program.sources, finding.vocabulary.as_ref());
    let is_old = |(vocabulary, text): (&vocable_semantics::Vocabulary, &String)| {
        vocabulary.retired.contains(text) || vocabulary.decode(text).is_some_and(|it| it.text != *text)
    };
    vocabulary.and_then(|it| evidence.registry.vocabulary(it)).zip(finding.value.as_ref()).is_some_and(is_old)
        && finding.rule != Rule::OwnerMismatch
        && sources.find(&finding.spot.path).is_some_and(|it| sources.documents.is_history(it))
}
