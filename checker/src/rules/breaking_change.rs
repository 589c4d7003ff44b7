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

use vocable_semantics::{Location, Rule};

use crate::evidence::Evidence;
use crate::finding::Finding;

pub struct Break<'p> {
    pub vocabulary: &'p str,
    pub value: &'p str,
    pub cause: Cause,
    /// In the work tree's registry.
    pub at: &'p Location,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// It is neither retired nor an alias.
    Vanished,
    /// It was retired.
    Returned,
    /// It is stored, and no decoder takes it.
    Unreadable,
}

pub fn finding(evidence: &Evidence, Break { vocabulary, value, cause, at }: Break) -> Finding {
    let (message, help) = match cause {
        Cause::Vanished => (
            format!("`{vocabulary}` has lost {value:?}"),
            "list it under `retired`, or as an alias of the value that replaces it",
        ),
        Cause::Returned => (format!("`{vocabulary}` had retired {value:?}"), "choose a spelling that was never used"),
        Cause::Unreadable => (
            format!("`{vocabulary}` is persisted, and can no longer read {value:?}"),
            "keep it as `legacy` or as an alias. Once the data is migrated, ask a maintainer to approve the change",
        ),
    };
    let finding = evidence.in_registry(Rule::BreakingChange, at, message).value(value).help(help);
    Finding { vocabulary: Some(vocabulary.to_owned()), ..finding }
}
