//! A generated file is missing, or differs from what the registry generates. Line ends do not count.
//!
//! The code would be built against other values than those that were checked.
//!
//! ```yaml
//! values: [pending, paid, refunded]  # bindings.py has no REFUNDED
//! ```
//!
//! Run `vocable generate`.

use vocable_semantics::Rule;

use crate::bindings::State;
use crate::evidence::Evidence;
use crate::finding::{Finding, Spot};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let stale = evidence.bindings.iter().filter_map(|binding| {
        let (path, entry) = (&binding.target.path, evidence.entry(&binding.target.at));
        let spot = if binding.state == State::Missing { entry.clone() } else { Spot::file(path) };
        let help = if binding.state == State::Foreign {
            "move it away, and run `vocable generate`"
        } else {
            "run `vocable generate`"
        };
        let finding = Finding::new(Rule::StaleBinding, spot, format!("`{path}` {}", binding.state.complaint()?));
        Some(finding.note(entry, "the target is here").help(help))
    });
    stale.collect()
}
