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

use rustc_hash::FxHashSet;
use vocable_semantics::{Rule, Vocabulary};

use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::finding::suggestion;
use vocable_analysis::owners::Spelt;
use vocable_analysis::program::Extent;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let (sites, mut findings) = (&evidence.sites.interpreters, Vec::new());
    let possible = sites.iter().flat_map(|site| &site.names).filter(|named| !named.is_impossible);
    let wanted: FxHashSet<Extent> = possible.map(|named| named.origin).collect();
    for site in sites {
        let vocabulary = &evidence.registry[site.vocabulary];
        for named in site.names.iter().filter(|named| named.is_impossible) {
            let text = named.text.as_str();
            let is_wanted_elsewhere = || {
                let mut kin = evidence.registry.vocabularies.iter().filter(|it| it.decode(text).is_some());
                !named.is_bare
                    || wanted.contains(&named.origin)
                    || kin.any(|it| evidence.are_related(it.id, vocabulary.id))
            };
            if named.is_listed && !named.is_misnamed && is_wanted_elsewhere() {
                continue;
            }
            let extent = if site.extent.contains(named.origin) { named.origin } else { site.extent };
            let mut found = finding(evidence, vocabulary, extent, text).way(&evidence.program, &site.way);
            if named.is_misnamed {
                found.message = format!(
                    "this column stores `{}` by its members' names, so {text:?} never matches it",
                    vocabulary.name
                );
                found.help = super::unregistered_value::BY_NAME.to_owned();
            }
            findings.push(found.note(evidence.spot(named.origin), "the string is here"));
        }
    }
    findings.extend(evidence.registry.vocabularies.iter().flat_map(|vocabulary| stray_keys(evidence, vocabulary)));
    findings
}

/// The keys of listed tables that are no values, where no lookup has been seen that would judge them.
fn stray_keys(evidence: &Evidence, vocabulary: &Vocabulary) -> Vec<Finding> {
    let (program, mut inquiry, mut findings) = (&evidence.program, evidence.inquiry(), Vec::new());
    for (at, _) in vocabulary.interpreters.iter().flat_map(|it| program.symbol(&it.site).unwrap_or_default()) {
        for key in inquiry.keys(at) {
            let Spelt { text, origin: Some(origin), .. } = key else { continue };
            let origin = program.extent(origin);
            let is_judged =
                evidence.sites.interpreters.iter().flat_map(|site| &site.names).any(|named| named.origin == origin);
            if vocabulary.decode(&text).is_none()
                && !is_judged
                && !text.is_empty()
                && program.extent(at).contains(origin)
            {
                findings.push(finding(evidence, vocabulary, origin, &text));
            }
        }
    }
    findings
}

fn finding(evidence: &Evidence, vocabulary: &Vocabulary, extent: Extent, text: &str) -> Finding {
    let message = format!("`{}` has no value {text:?}, so this never matches it", vocabulary.name);
    let help =
        suggestion(vocabulary, text).unwrap_or("remove it, or register it as `legacy` if old data holds it".to_owned());
    evidence.in_code(Rule::UnregisteredComparison, extent, message).about(vocabulary).value(text).help(help)
}
