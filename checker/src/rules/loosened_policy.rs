//! With `--base`: the change makes the check weaker. That is any change to the registry, the baseline
//! or the suppressions that is not known to be safe, and code that stays but is no longer checked.
//!
//! A check that its author can turn green by editing the settings protects nothing.
//!
//! ```yaml
//! scan:
//!   exclude: [api/orders.py]  # the base scanned it
//! ```
//!
//! Undo it and mend the code, or ask a maintainer, whose word lets CI pass `--approve`. This rule
//! cannot be configured, suppressed or baselined.

use vocable_semantics::Rule;

use crate::finding::{Finding, Spot};

/// One way in which the check has become weaker.
pub struct Loosening {
    pub spot: Spot,
    pub symbol: Option<String>,
    pub vocabulary: Option<String>,
    pub message: String,
}

/// For a change to the settings or the code.
pub fn of_change(loosening: Loosening) -> Finding {
    finding(loosening).help("undo it, or ask a maintainer to approve the change")
}

/// For a finding that is newly accepted.
pub fn of_debt(loosening: Loosening) -> Finding {
    finding(loosening).help("mend the finding, or ask a maintainer to approve the change")
}

fn finding(Loosening { spot, symbol, vocabulary, message }: Loosening) -> Finding {
    Finding { symbol, vocabulary, ..Finding::new(Rule::LoosenedPolicy, spot, message) }
}

pub fn of_deletion(registry: &str) -> Finding {
    let message = "the registry is deleted, so nothing is proved any more".to_owned();
    of_change(Loosening { spot: Spot::file(registry), symbol: None, vocabulary: None, message })
}
