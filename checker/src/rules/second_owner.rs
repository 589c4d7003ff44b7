//! An owner's name is defined again, as a set that has at least half of its values and owns no
//! vocabulary. Test code counts.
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

use super::{Evidence, Finding};
use crate::ir::Kind;
use crate::program::{At, Extent};
use crate::slots::{Owner, closest_reading};
use crate::sources::Mention;
use crate::trace::{Atom, Tracer};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut tracer = evidence.tracer();
    evidence.slots.owners.iter().flat_map(|owner| copies(evidence, &mut tracer, owner)).collect()
}

fn copies(evidence: &Evidence, tracer: &mut Tracer, owner: &Owner) -> Vec<Finding> {
    let (program, vocabulary) = (evidence.program, &evidence.registry[owner.vocabulary]);
    let Some((original, original_name)) = owner.definitions.first() else { return Vec::new() };
    // A nested class is known by its own name, and a field only by its class's too.
    let last = owner.name.rsplit('.').next().unwrap_or_default();
    let name = if program.class(*original).is_some() { last } else { &owner.name };
    let files = program.holding(last, Mention::Anyhow);
    program.load(&files);
    let mut findings = Vec::new();
    for file in files {
        for definition in &program.module(file).definitions {
            let (at, place) = (At { file, node: definition.value }, Extent { file, span: definition.name_span });
            let is_named =
                definition.name.strip_suffix(name).is_some_and(|outer| outer.is_empty() || outer.ends_with('.'));
            let is_owner = |other: &Owner| {
                other.name == definition.name.as_str() && other.definitions.iter().any(|(at, _)| at.file == file)
            };
            let is_one_string = matches!(program.kind(at), Kind::Text(_)) && vocabulary.values.len() > 1;
            if !is_named || is_one_string || evidence.slots.owners.iter().any(is_owner) {
                continue;
            }
            let copied = closest_reading(tracer, at, vocabulary).iter().filter_map(|atom| match atom {
                Atom::Text { text, origin } if !evidence.slots.is_owned(origin) => {
                    vocabulary.value(&text).map(|value| &value.text)
                }
                _ => None,
            });
            let count = copied.collect::<BTreeSet<_>>().len();
            if count > 0 && count * 2 >= vocabulary.values.len() {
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
