//! With `--base`: a value is gone and is neither `retired` nor an alias, a retired value has come back,
//! or a value or alias of a `persisted` vocabulary can no longer be read.
//!
//! Stored rows, other services and open branches still hold the value with its old meaning.
//!
//! ```yaml
//! values: [pending, paid]  # the base also had canceled
//! ```
//!
//! Retire the value, or make it an alias of the one that replaces it. If it is stored, keep it as
//! `legacy` until the data is migrated. Only `--approve` lets a finding of this rule pass.

use vocable_semantics::Rule;

use super::Finding;
use crate::policy::{Break, Cause, Comparison};

pub(super) fn check(comparison: &Comparison) -> Vec<Finding> {
    let finding = |Break { vocabulary, value, cause, at }| {
        let (message, help) = match cause {
            Cause::Vanished => (
                format!("`{vocabulary}` has lost {value:?}"),
                "list it under `retired`, or as an alias of the value that replaces it",
            ),
            Cause::Returned => {
                (format!("`{vocabulary}` had retired {value:?}"), "choose a spelling that was never used")
            }
            Cause::Unreadable => (
                format!("`{vocabulary}` is persisted, and can no longer read {value:?}"),
                "keep it as `legacy` or as an alias. Once the data is migrated, ask a maintainer to approve the change",
            ),
        };
        let finding = comparison.now.in_registry(Rule::BreakingChange, at, message).value(value).help(help);
        Finding { vocabulary: Some(vocabulary.to_owned()), ..finding }
    };
    comparison.breaks().into_iter().map(finding).collect()
}
