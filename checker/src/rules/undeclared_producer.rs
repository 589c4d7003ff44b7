//! A symbol that is not among a vocabulary's `producers` has a site that chooses a value. Passing
//! on what was read from a slot or a decoder is allowed anywhere.
//!
//! The list says who decides. Code that only displays or routes a value should not start changing it.
//!
//! ```python
//! def render(order):  # producers: [orders.py::*]
//!     order.status = "paid"
//! ```
//!
//! Move the decision to a listed producer, or add the symbol to the list.

use vocable_semantics::{Rule, Vocabulary};

use crate::evidence::Evidence;
use crate::finding::Finding;
use vocable_analysis::sites::Written;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut findings = Vec::new();
    for vocabulary in &evidence.registry.vocabularies {
        let Some(allowed) = &vocabulary.producers else { continue };
        for site in &evidence.sites.producers {
            let Some(written) =
                site.values.iter().find(|written| is_chosen(vocabulary, &evidence.registry[site.vocabulary], written))
            else {
                continue;
            };
            let (path, symbol) = (&evidence.program.sources.file(site.extent.unit).path, evidence.symbol(site.extent));
            if !allowed.iter().any(|pattern| pattern.matches(path, symbol)) {
                let message =
                    format!("`{symbol}` chooses a value of `{}`, but is not one of its producers", vocabulary.name);
                let finding = evidence.written(Rule::UndeclaredProducer, site, written, message).about(vocabulary);
                let entry = if symbol == "<module>" { "*" } else { symbol };
                findings.push(
                    Finding { value: None, ..finding }
                        .help(format!("leave the choice to a producer, or add `{path}::{entry}` to `producers`")),
                );
            }
        }
    }
    findings
}

/// A write into a union or subset counts for the vocabulary that lists the value.
fn is_chosen(vocabulary: &Vocabulary, slot: &Vocabulary, written: &Written) -> bool {
    slot.id == vocabulary.id || slot.value(&written.text).is_some_and(|value| value.home == vocabulary.id)
}
