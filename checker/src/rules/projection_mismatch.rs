//! A hand-written mapping differs from the projection that it owns. The owner is a table, or a
//! function of the source value. For a rejected value it must have no entry, raise or give nothing.
//!
//! Two services that translate one value differently disagree about the same event.
//!
//! ```typescript
//! const BADGES = { paid: "grey" }; // map: { paid: green }
//! ```
//!
//! Change the mapping or the projection, so that they agree.

use vocable_semantics::{Projection, Rule, Symbol};

use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::finding::some_of;
use vocable_analysis::program::{Extent, Space};
use vocable_analysis::queries::{Inquiry, Unmapped};
use vocable_ir::{Order, word};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut inquiry = evidence.inquiry();
    let owners = evidence.registry.projections.iter().flat_map(|it| it.owners.iter().map(move |owner| (it, owner)));
    owners
        .flat_map(|(projection, owner)| compare(evidence, &mut inquiry, projection, owner).unwrap_or_default())
        .collect()
}

/// The differences, or why the owner cannot be read.
pub(super) fn compare(
    evidence: &Evidence,
    inquiry: &mut Inquiry,
    projection: &Projection,
    owner: &Symbol,
) -> Result<Vec<Finding>, String> {
    let (program, from) = (&evidence.program, &evidence.registry[projection.from]);
    let (at, span) = *program.symbol(owner)?.last().ok_or_else(String::new)?;
    let at =
        program.definitions(at, Space::Values).into_iter().find(|at| program.function(*at).is_some()).unwrap_or(at);
    let name = Extent { unit: at.unit, span };
    let keys = if program.function(at).is_some() { Vec::new() } else { inquiry.keys(at) };
    let extra = keys.iter().map(|key| key.text).filter(|key| from.decode(key).is_none());
    let expected = projection.map.iter().map(|(source, result)| (word(source), result.as_deref()));
    let mut findings = Vec::new();
    for (source, result) in expected.chain(extra.map(|key| (key, None))) {
        let found = inquiry.mapped(at, from.id, source).map_err(|unmapped| match unmapped {
            Unmapped::NoMapping => format!("`{}` is neither a table nor a function", owner.name),
            Unmapped::Unknown(reason) => {
                format!("cannot tell what `{}` gives for {:?} ({})", owner.name, source.as_str(), reason.name())
            }
        })?;
        let mut texts: Vec<&str> = found.iter().map(|it| it.text.as_str()).filter(|text| !text.is_empty()).collect();
        texts.order_by(Ord::cmp);
        texts.dedup();
        if texts == result.as_slice() {
            continue;
        }
        let gives = if texts.is_empty() { "nothing".to_owned() } else { some_of(&texts) };
        let wants = match result {
            Some(result) => format!("gives {result:?}"),
            None if from.value(&source).is_some() => "rejects it".to_owned(),
            None => "has no such source value".to_owned(),
        };
        let message =
            format!("`{}` maps {:?} to {gives}, but `{}` {wants}", owner.name, source.as_str(), projection.name);
        let wrong = found.iter().filter(|it| Some(it.text.as_str()) != result).find_map(|it| it.origin);
        let place = wrong
            .map(|origin| program.extent(origin))
            .filter(|origin| program.extent(at).contains(*origin))
            .unwrap_or(name);
        let finding = evidence.in_code(Rule::ProjectionMismatch, place, message).about(from).value(&source);
        findings.push(
            finding
                .note(evidence.entry(&projection.at), "the projection is here")
                .help("change one of them, so that they agree"),
        );
    }
    Ok(findings)
}
