//! A site passes on a value of another vocabulary, and some of those do not fit in its slot's.
//! Guards count, so a value that was narrowed to the shared ones fits.
//!
//! Two sets that share a few strings are easily taken for one.
//!
//! ```python
//! order.status = payment["error_code"]
//! ```
//!
//! Translate through a projection, or make the slot's vocabulary a union of the two.

use vocable_semantics::Rule;

use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::finding::some_of;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut findings = Vec::new();
    for site in &evidence.sites.producers {
        for forward in &site.forwards {
            let (slot, source) = (&evidence.registry[site.vocabulary], &evidence.registry[forward.by.vocabulary]);
            let passed = source
                .values
                .iter()
                .map(|value| value.text.as_str())
                .filter(|text| forward.texts.iter().any(|it| it == text));
            let misfits: Vec<&str> = passed.filter(|text| slot.value(text).is_none()).collect();
            if !misfits.is_empty() {
                let message = format!("a value of `{}` is written into a slot of `{}`", source.name, slot.name);
                let finding = evidence.in_code(Rule::MixedVocabulary, site.extent, message).about(slot);
                let finding =
                    finding.label(format!("can be {}", some_of(&misfits))).way(&evidence.program, &forward.way);
                findings.push(finding.help("translate the value, or rule out those that do not fit"));
            }
        }
    }
    findings
}
