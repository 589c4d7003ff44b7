//! Code takes a member from an owner that does not have it.
//!
//! Python raises there, and only once that line runs. JavaScript gives `undefined`, which matches nothing.
//!
//! ```python
//! if order.status == Status.CANCELLED:  # now called CANCELED
//!     ...
//! ```
//!
//! Use the member that replaced it.

use vocable_ir::folded;
use vocable_semantics::Rule;

use crate::evidence::Evidence;
use crate::finding::{Finding, suggestion};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut findings = Vec::new();
    for owner in evidence.owners.iter().filter(|it| it.members.is_ok()) {
        let vocabulary = &evidence.registry[owner.vocabulary];
        let known = || {
            vocabulary.values.iter().flat_map(|it| it.spellings()).chain(vocabulary.retired.iter().map(String::as_str))
        };
        let spelling = |name: &str| known().find(|it| folded(it) == folded(name));
        // A name in lower case may be a library's, as `choices` and `length` are.
        let is_like_one = |name: &str| name.starts_with(char::is_uppercase) || spelling(name).is_some();
        for (name, extent) in evidence.missing_members(owner, is_like_one) {
            let help = match spelling(&name).map(|it| (it, vocabulary.decode(it))) {
                Some((old, Some(value))) if value.text != old => {
                    Some(format!("{old:?} is now {:?}, so use that member", value.text))
                }
                Some((old, None)) => Some(format!("{old:?} is retired, so use the member that replaced it")),
                _ => suggestion(vocabulary, &name.to_lowercase()),
            };
            let finding =
                evidence.in_code(Rule::MissingMember, extent, format!("`{}` has no member `{name}`", owner.name));
            let finding = finding.about(vocabulary).value(spelling(&name).unwrap_or(&name));
            let finding = finding.note(evidence.spot(owner.definitions[0].1), "it is defined here");
            findings.push(finding.help(help.unwrap_or("use a member that it has".to_owned())));
        }
    }
    findings
}
