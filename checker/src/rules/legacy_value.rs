//! A site can write a value that is marked `legacy`.
//!
//! A legacy value is kept so that old data can be read. While code still writes it, that data never
//! runs out. Passing on what was read from a slot does not count.
//!
//! ```python
//! order.status = "on_hold"  # on_hold: { legacy: Rows from before 2.0 hold it. }
//! ```
//!
//! Write the value that replaced it, or remove the mark.

use vocable_semantics::Rule;

use crate::evidence::Evidence;
use crate::finding::Finding;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut findings = Vec::new();
    for site in &evidence.sites.producers {
        let vocabulary = &evidence.registry[site.vocabulary];
        for written in site.distinct() {
            let Some(value) = vocabulary.value(&written.text).filter(|value| value.legacy.is_some()) else { continue };
            let message = format!("{:?} is a legacy value of `{}`, and may only be read", value.text, vocabulary.name);
            let finding = evidence
                .written(Rule::LegacyValue, site, written, message)
                .note(evidence.entry(&value.at), "marked here");
            findings.push(finding.help("write the value that replaced it"));
        }
    }
    findings
}
