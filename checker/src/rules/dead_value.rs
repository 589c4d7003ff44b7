//! Nothing writes a value that is neither `legacy` nor `external`. Defining, comparing or passing
//! on a value is not writing it.
//!
//! The branches that handle a dead value never run, often because its producer now spells it
//! another way. This is only a warning where the value may still get in: through a decoder of
//! untraced input, at a site that is unknown, or where the only write is an owner's own default. A
//! vocabulary with no producer site is skipped.
//!
//! ```python
//! order.status = "paid"
//! if order.status == "refunded":  # nothing writes "refunded"
//!     ...
//! ```
//!
//! Retire the value, mark it `legacy` or `external`, or list the slot that it is written through.

use std::cell::LazyCell;

use vocable_semantics::{Rule, VocabularyId};

use crate::evidence::Evidence;
use crate::finding::{Finding, Severity};
use vocable_analysis::program::Extent;
use vocable_analysis::sites::Producer;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut findings = Vec::new();
    for vocabulary in &evidence.registry.vocabularies {
        let whole = LazyCell::new(|| decoded_whole(evidence, vocabulary.id));
        let own = vocabulary.values.iter().filter(|value| value.home == vocabulary.id);
        for value in own.filter(|value| value.legacy.is_none() && value.external.is_none()) {
            let sites: Vec<&Producer> =
                evidence.sites.producers.iter().filter(|site| evidence.holds(site.vocabulary, value)).collect();
            let mut undecided =
                evidence.sites.undecided.iter().filter(|it| it.is_write && it.vocabularies.contains(&vocabulary.id));
            let owners = evidence.owners.iter().filter(|it| it.vocabulary == vocabulary.id);
            if !evidence.is_traced(vocabulary.id)
                || owners.flat_map(|it| it.defaults()).any(|it| it.0 == value.text.as_str())
                || undecided.any(|it| {
                    it.texts.iter().any(|(text, origin)| *text == value.text.as_str() && *origin == it.extent)
                })
                || sites.iter().flat_map(|site| &site.values).any(|written| written.text == value.text.as_str())
            {
                continue;
            }
            let decodes = |site: &&&Producer| {
                site.forwards.iter().any(|it| it.by.decoded && it.texts.iter().any(|text| *text == value.text.as_str()))
            };
            let decoded = sites.iter().find(decodes).map(|site| site.extent).or_else(|| *whole);
            let unknown = || sites.iter().find(|site| !site.unknown.is_empty());
            let default = || sites.first().filter(|_| sites.iter().all(|site| is_in_owner(evidence, site)));
            let opening = (decoded.map(|extent| (extent, "untraced input is decoded into a slot here")))
                .or_else(|| unknown().map(|site| (site.extent, "what this writes is unknown")))
                .or_else(|| default().map(|site| (site.extent, "no write is seen but the owner's own default")));
            let message = format!("nothing in the scan writes {:?} of `{}`", value.text, vocabulary.name);
            let finding =
                evidence.in_registry(Rule::DeadValue, &value.at, message).about(vocabulary).value(&value.text);
            findings.push(match opening {
                Some((extent, note)) => {
                    let finding = Finding { severity: Severity::Warning, ..finding }.note(evidence.spot(extent), note);
                    finding.help("mark it `external` if it comes from outside, or else retire it")
                }
                None => finding
                    .help("retire it, mark it `legacy` or `external`, or list the slot that it is written through"),
            });
        }
    }
    findings
}

fn is_in_owner(evidence: &Evidence, site: &Producer) -> bool {
    let mut definitions = evidence.owners.iter().flat_map(|owner| &owner.definitions);
    definitions.any(|(at, _)| evidence.program.extent(*at).contains(site.extent))
}

/// A place where untraced input becomes an object that has a slot of the vocabulary.
fn decoded_whole(evidence: &Evidence, vocabulary: VocabularyId) -> Option<Extent> {
    let slots = evidence.slots.fields.values().flatten();
    let mut classes = slots
        .filter(|it| evidence.are_related(it.carried.vocabulary, vocabulary))
        .flat_map(|it| it.of.iter().flatten());
    let mut inquiry = evidence.inquiry();
    classes.find_map(|class| inquiry.decoding(*class))
}
