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
use crate::ir::{Kind, NodeId, Test, word};
use crate::program::At;
use crate::sources::Mention;
use crate::trace::{Holder, Usage};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let (program, mut tracer, mut findings) = (evidence.program, evidence.tracer(), Vec::new());
    for field in &evidence.registry.retired_fields {
        let name = word(&field.name);
        let files = program.mentioning(&name, Mention::Anyhow);
        let mut report = |verb: &str, at: At| {
            let finding = evidence.in_code(
                Rule::RetiredField,
                program.extent(at),
                format!("this {verb} the retired field `{name}`"),
            );
            findings.push(
                finding
                    .value(&name)
                    .note(evidence.entry(&field.at), "retired here")
                    .help("use the field that replaced it"),
            );
        };
        for access in tracer.accesses_in(&files, name).iter().filter(|it| it.usage == Usage::Key) {
            let (at, context) = (access.user, access.context);
            let verb = match (program.kind(at), tracer.written_field(access)) {
                (Kind::Read { .. }, _) => "reads",
                (Kind::Call(_), _) if !tracer.is_field_keyword(at, name, context) => continue,
                (Kind::Class(_), Some((Holder::Literal(_), None))) => "declares",
                (_, Some((holder, _))) if !evidence.slots.defines(holder) => "writes",
                _ => continue,
            };
            if tracer.runs(at, context) && tracer.may_be(access.operand(), context, name) {
                report(verb, access.operand());
            }
        }
        for file in files {
            let module = program.module(file);
            let is_sought = |node: &&NodeId| {
                module.users(**node).iter().any(|user| matches!(module.kind(*user), Kind::Test { test: Test::Within | Test::HasKey, subject, .. } if subject == *node))
            };
            module
                .spelling(name)
                .iter()
                .filter(is_sought)
                .for_each(|node| report("looks for", At { file, node: *node }));
        }
    }
    // An augmented assignment both reads and writes.
    findings.dedup_by(|one, other| one.spot == other.spot);
    findings
}
