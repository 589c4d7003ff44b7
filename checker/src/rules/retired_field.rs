//! Code reads or writes a field that is listed in `retired_fields`. Comments, local variables and
//! test code do not count.
//!
//! A field that was removed on purpose comes back from an old example or a stale branch.
//!
//! ```typescript
//! const state = order.legacy_state;
//! ```
//!
//! Use the field that replaced it.

use vocable_analysis::queries::FieldUse;
use vocable_ir::word;
use vocable_semantics::Rule;

use crate::evidence::Evidence;
use crate::finding::Finding;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let (mut inquiry, mut findings) = (evidence.inquiry(), Vec::new());
    for field in &evidence.registry.retired_fields {
        for (usage, extent) in inquiry.field_uses(word(&field.name)) {
            let verb = match usage {
                FieldUse::Read => "reads",
                FieldUse::Write => "writes",
                FieldUse::Declaration => "declares",
                FieldUse::Search => "looks for",
            };
            let message = format!("this {verb} the retired field `{}`", field.name);
            let finding = evidence.in_code(Rule::RetiredField, extent, message).value(&field.name);
            findings
                .push(finding.note(evidence.entry(&field.at), "retired here").help("use the field that replaced it"));
        }
    }
    // An augmented assignment both reads and writes.
    findings.dedup_by(|one, other| one.spot == other.spot);
    findings
}
