//! Code tests a slot for a string that it cannot hold, or looks it up in a table that has such a
//! key. It can hold the vocabulary's values and aliases, and any fallback that the code gives it.
//!
//! That branch or entry is never taken. A collection that also serves another vocabulary may hold
//! that one's values.
//!
//! ```python
//! if order.status == "payed":
//!     ship(order)
//! ```
//!
//! Correct the string or delete the branch. If old data holds the string, register it as `legacy`.

use vocable_semantics::Rule;

use super::finding::suggestion;
use super::{Evidence, Finding};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let (sites, mut findings) = (&evidence.sites.interpreters, Vec::new());
    for site in sites {
        let vocabulary = &evidence.registry[site.vocabulary];
        for named in site.names.iter().filter(|named| named.is_impossible) {
            let text = named.text.as_str();
            let is_wanted_elsewhere = || {
                let mut uses = sites.iter().flat_map(|other| &other.names).filter(|other| other.origin == named.origin);
                let mut kin = evidence.registry.vocabularies.iter().filter(|it| it.decode(text).is_some());
                !named.is_bare
                    || uses.any(|other| !other.is_impossible)
                    || kin.any(|it| evidence.are_related(it.id, vocabulary.id))
            };
            if named.is_listed && is_wanted_elsewhere() {
                continue;
            }
            let message = format!("`{}` has no value {text:?}, so this never matches it", vocabulary.name);
            let is_inline = site.extent.contains(named.origin);
            let finding = evidence.in_code(
                Rule::UnregisteredComparison,
                if is_inline { named.origin } else { site.extent },
                message,
            );
            let finding = finding
                .about(vocabulary)
                .value(text)
                .way(evidence, &site.way)
                .note(evidence.spot(named.origin), "the string is here");
            findings.push(
                finding.help(
                    suggestion(vocabulary, text)
                        .unwrap_or("remove it, or register it as `legacy` if old data holds it".to_owned()),
                ),
            );
        }
    }
    findings
}
