//! A statement that names a slot's field or a retired field did not parse, or a file in the scan
//! could not be read.
//!
//! It may hold a site that nothing has checked. The damage is confined to the statement, and one
//! that names no such field is not reported.
//!
//! ```python
//! order = {"status": "paid",, }
//! ```
//!
//! Correct the syntax. If it is valid, write the statement another way, or exclude the file.

use vocable_semantics::Rule;

use crate::evidence::Evidence;
use crate::finding::{Finding, Spot};
use vocable_analysis::program::{At, Extent};
use vocable_ir::Mention;
use vocable_ir::{Word, word};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let (program, mut findings) = (&evidence.program, Vec::new());
    for file in &program.sources.unreadable {
        let finding = Finding::new(
            Rule::UnparsedCode,
            Spot::file(&file.path),
            format!("cannot read `{}`: {}", file.path, file.cause),
        );
        findings.push(finding.help("make it readable, or list it under `scan.exclude`"));
    }
    let mut holes: Vec<Extent> =
        evidence.sites.producers.iter().filter(|site| site.is_hole).map(|site| site.extent).collect();
    let retired = || evidence.registry.retired_fields.iter().map(|field| word(&field.name));
    for name in retired() {
        for unit in program.mentioning(&name, Mention::Anyhow) {
            let naming = program.module(unit).holes.iter().filter(|hole| hole.words.contains_key(&name));
            holes.extend(naming.map(|hole| program.extent(At { unit, node: hole.node })));
        }
    }
    for extent in holes {
        let module = program.module(extent.unit);
        for hole in module.holes.iter().filter(|hole| module.node(hole.node).span == extent.span) {
            let is_field = |name: &Word| evidence.slots.fields.contains_key(name) || retired().any(|it| it == *name);
            let Some((name, span)) = hole.words.iter().find(|(name, _)| is_field(name)) else { continue };
            let finding = evidence.in_code(
                Rule::UnparsedCode,
                extent,
                format!("code that names `{name}` was not checked: {}", hole.cause),
            );
            let finding = finding.note(evidence.spot(Extent { span: *span, ..extent }), "the field is named here");
            findings.push(finding.help("correct the syntax or, if it is valid, write the statement another way"));
        }
    }
    findings
}
