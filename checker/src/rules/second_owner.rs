//! An owner's name is defined again, as a set that owns no vocabulary and has half of its values, or two of them,
//! or one of them and a field of the same name as a slot. Test code counts. A name that sets of all kinds have, such as
//! `Status`, needs half of the values of either set.
//!
//! Nothing checks such a copy, so it drifts. A definition that takes its values from the owner is
//! no copy.
//!
//! ```python
//! # fixtures.py, while models.py::STATUSES is the owner
//! STATUSES = ("pending", "paid")
//! ```
//!
//! Import the owner, or list the copy under `owners` so that it is checked too.

use std::collections::BTreeSet;

use vocable_semantics::Rule;

use crate::evidence::Evidence;
use crate::finding::Finding;
use vocable_analysis::inventory::Name;
use vocable_analysis::owners::Owner;
use vocable_analysis::program::{At, Extent};
use vocable_analysis::queries::Inquiry;
use vocable_ir::Mention;
use vocable_ir::{Inserted, Kind};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut inquiry = evidence.inquiry();
    evidence.owners.iter().flat_map(|owner| copies(evidence, &mut inquiry, owner)).collect()
}

fn copies(evidence: &Evidence, inquiry: &mut Inquiry, owner: &Owner) -> Vec<Finding> {
    let (program, vocabulary) = (&evidence.program, &evidence.registry[owner.vocabulary]);
    let Some((original, original_name)) = owner.definitions.first() else { return Vec::new() };
    // A nested class is known by its own name, and a field only by its class's too.
    let last = owner.name.rsplit('.').next().unwrap_or_default();
    let name = if program.class(*original).is_some() { last } else { &owner.name };
    let units = program.holding(last, Mention::Anyhow);
    program.load(&units);
    let mut findings = Vec::new();
    for unit in units {
        for definition in &program.module(unit).definitions {
            let (at, place) = (At { unit, node: definition.value }, Extent { unit, span: definition.name_span });
            let is_named =
                definition.name.strip_suffix(name).is_some_and(|outer| outer.is_empty() || outer.ends_with('.'));
            let is_owner = |other: &Owner| {
                other.name == definition.name.as_str() && other.definitions.iter().any(|(at, _)| at.unit == unit)
            };
            let is_one_string = matches!(program.kind(at), Kind::Text(_)) && vocabulary.values.len() > 1;
            if !is_named || is_one_string || evidence.owners.iter().any(is_owner) {
                continue;
            }
            let mut copied = inquiry.members(at, vocabulary);
            copied.retain(|it| it.origin.is_some_and(|origin| !evidence.is_owned(origin)));
            let count = copied
                .iter()
                .filter_map(|it| vocabulary.value(&it.text))
                .map(|it| it.text.as_str())
                .inserted::<BTreeSet<_>>()
                .len();
            let is_telling = !Name::of(name).is_common() || count * 2 >= copied.len();
            let is_stale = is_telling && (count > 1 || count == 1 && evidence.shares_a_field(at, last, vocabulary.id));
            if count > 0 && count * 2 >= vocabulary.values.len() || is_stale {
                let finding = evidence.in_code(
                    Rule::SecondOwner,
                    place,
                    format!("`{last}` is a second definition of `{}`", vocabulary.name),
                );
                let finding =
                    finding.about(vocabulary).label(format!("has {count} of its {} values", vocabulary.values.len()));
                let finding = finding.note(evidence.spot(*original_name), "this is the owner");
                findings.push(finding.help("import the owner, or list this one under `owners` too"));
            }
        }
    }
    findings
}
