//! Nothing writes a value that is neither `legacy` nor `external`. Defining, comparing or passing
//! on a value is not writing it.
//!
//! The branches that handle a dead value never run, often because its producer now spells it
//! another way. This is only a warning where the value may still get in: through a decoder of
//! untraced input, or at a site that is unknown. A vocabulary with no producer site is skipped.
//!
//! ```python
//! order.status = "paid"
//! if order.status == "refunded":  # nothing writes "refunded"
//!     ...
//! ```
//!
//! Retire the value, mark it `legacy` or `external`, or list the slot that it is written through.

use vocable_semantics::{Level, Rule};

use super::{Evidence, Finding};
use crate::sites::Producer;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut findings = Vec::new();
    for vocabulary in &evidence.registry.vocabularies {
        let own = vocabulary.values.iter().filter(|value| value.home == vocabulary.id);
        for value in own.filter(|value| value.legacy.is_none() && value.external.is_none()) {
            let sites: Vec<&Producer> =
                evidence.sites.producers.iter().filter(|site| evidence.holds(site.vocabulary, value)).collect();
            if !evidence.is_traced(vocabulary.id)
                || sites.iter().flat_map(|site| &site.values).any(|written| written.text == value.text.as_str())
            {
                continue;
            }
            let decodes = |site: &&&Producer| {
                site.forwards.iter().any(|it| it.by.decoded && it.texts.iter().any(|text| *text == value.text.as_str()))
            };
            let opening = (sites.iter().find(decodes).map(|site| (site, "untraced input is decoded into a slot here")))
                .or_else(|| {
                    sites.iter().find(|site| !site.unknown.is_empty()).map(|site| (site, "what this writes is unknown"))
                });
            let message = format!("nothing in the scan writes {:?} of `{}`", value.text, vocabulary.name);
            let finding =
                evidence.in_registry(Rule::DeadValue, &value.at, message).about(vocabulary).value(&value.text);
            findings.push(match opening {
                Some((site, note)) => {
                    let finding = Finding { level: Level::Warning, ..finding }.note(evidence.spot(site.extent), note);
                    finding.help("mark it `external` if it comes from outside, or else retire it")
                }
                None => finding
                    .help("retire it, mark it `legacy` or `external`, or list the slot that it is written through"),
            });
        }
    }
    findings
}
