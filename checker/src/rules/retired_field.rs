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

use vocable_semantics::Rule;

use super::{Evidence, Finding};
use crate::ir::{Kind, word};
use crate::sources::Mention;
use crate::trace::{Holder, Usage};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let (program, mut tracer, mut findings) = (evidence.program, evidence.tracer(), Vec::new());
    for field in &evidence.registry.retired_fields {
        let name = word(&field.name);
        for access in tracer
            .accesses_in(&program.mentioning(&name, Mention::Anyhow), name)
            .iter()
            .filter(|it| it.usage == Usage::Key)
        {
            let (at, context) = (access.user, access.context);
            let verb = match (program.kind(at), tracer.written_field(access)) {
                (Kind::Read { .. }, _) => "reads",
                (Kind::Call(_), _) if !tracer.is_field_keyword(at, name, context) => continue,
                (Kind::Class(_), Some((Holder::Literal(_), None))) => "declares",
                (_, Some((holder, _))) if !evidence.slots.defines(holder) => "writes",
                _ => continue,
            };
            if tracer.runs(at, context) && tracer.may_be(access.operand(), context, name) {
                let message = format!("this {verb} the retired field `{name}`");
                let finding =
                    evidence.in_code(Rule::RetiredField, program.extent(access.operand()), message).value(&name);
                findings.push(
                    finding.note(evidence.entry(&field.at), "retired here").help("use the field that replaced it"),
                );
            }
        }
    }
    // An augmented assignment both reads and writes.
    findings.dedup_by(|one, other| one.spot == other.spot);
    findings
}
