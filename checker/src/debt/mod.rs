//! The findings that are accepted for now: by a comment in place, or by an entry of the baseline.

mod accept;
pub mod baseline;
mod comment;
mod suppression;

pub use accept::accept;
pub use baseline::{Baseline, Debt};
pub use suppression::{Suppressed, accept_drift, renaming_value};

use crate::evidence::Evidence;
use crate::finding::{self, Finding};
use crate::rules;

/// What the rules find in one revision, before any baseline has accepted some of it.
pub struct Findings {
    /// Those that no comment accepts, in order of place.
    pub open: Vec<Finding>,
    pub suppressed: Vec<Suppressed>,
}

impl Findings {
    pub fn of(evidence: &Evidence) -> Self {
        Self::among(evidence, rules::apply(evidence))
    }

    pub fn among(evidence: &Evidence, mut open: Vec<Finding>) -> Self {
        let suppressed = suppression::apply(evidence, &mut open);
        finding::order(&evidence.registry, &mut open);
        Self { open, suppressed }
    }
}
