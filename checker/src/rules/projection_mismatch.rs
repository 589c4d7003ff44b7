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

use super::finding::some_of;
use super::{Evidence, Finding};
use crate::ir::{Binding, Role, word};
use crate::program::{At, Extent, Space};
use crate::trace::{Atom, Context, Selector, Tracer, Values, Voucher};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut tracer = evidence.tracer();
    let owners = evidence.registry.projections.iter().flat_map(|it| it.owners.iter().map(move |owner| (it, owner)));
    owners
        .flat_map(|(projection, owner)| compare(evidence, &mut tracer, projection, owner).unwrap_or_default())
        .collect()
}

/// The differences, or why the owner cannot be read.
pub(super) fn compare(
    evidence: &Evidence,
    tracer: &mut Tracer,
    projection: &Projection,
    owner: &Symbol,
) -> Result<Vec<Finding>, String> {
    let (program, from) = (evidence.program, &evidence.registry[projection.from]);
    let (at, span) = *program.symbol(owner)?.last().ok_or_else(String::new)?;
    let at =
        program.definitions(at, Space::Values).into_iter().find(|at| program.function(*at).is_some()).unwrap_or(at);
    let name = Extent { file: at.file, span };
    let keys = if program.function(at).is_some() { None } else { tracer.readings(at).pop() };
    let extra = keys.iter().flat_map(Values::iter).filter_map(Atom::text).filter(|key| from.decode(key).is_none());
    let expected = projection.map.iter().map(|(source, result)| (word(source), result.as_deref()));
    let mut findings = Vec::new();
    for (source, result) in expected.chain(extra.map(|key| (key, None))) {
        let input = Atom::Vouched { text: source, by: Voucher { vocabulary: from.id, decoded: false } };
        let found =
            results(tracer, at, input).ok_or_else(|| format!("`{}` is neither a table nor a function", owner.name))?;
        if let Some((reason, _)) = found.iter().find_map(|atom| tracer.stop(atom)) {
            return Err(format!(
                "cannot tell what `{}` gives for {:?} ({})",
                owner.name,
                source.as_str(),
                reason.name()
            ));
        }
        let mut texts: Vec<&str> =
            found.iter().filter_map(Atom::text).map(|text| text.as_str()).filter(|text| !text.is_empty()).collect();
        texts.sort_unstable();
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
        let wrong = found.iter().find_map(|atom| match atom {
            Atom::Text { text, origin } if Some(text.as_str()) != result => Some(program.extent(origin)),
            _ => None,
        });
        let place = wrong.filter(|origin| program.extent(at).contains(*origin)).unwrap_or(name);
        let finding = evidence.in_code(Rule::ProjectionMismatch, place, message).about(from).value(&source);
        findings.push(
            finding
                .note(evidence.entry(&projection.at), "the projection is here")
                .help("change one of them, so that they agree"),
        );
    }
    Ok(findings)
}

fn results(tracer: &mut Tracer, owner: At, input: Atom) -> Option<Values> {
    let found: Values = match tracer.program.function(owner) {
        Some(function) => {
            // The input is the parameter that is a slot, or else the first argument, or else an enum's member.
            let takes_receiver = function.owner.is_some() && function.role != Role::Static;
            let mut arguments = function.parameters.iter().filter(|it| it.binding != Binding::Receiver).peekable();
            let has_own = function.parameters.first().is_some_and(|first| first.binding == Binding::Receiver);
            let receiver = arguments.next_if(|_| takes_receiver && !has_own);
            let parameter =
                arguments.min_by_key(|it| tracer.slots.of_parameter(owner.to(it.node)).is_none()).or(receiver)?;
            let context = tracer.pin(owner.to(parameter.node), input, Context::LIVE);
            tracer.returns(owner).into_iter().map(|(exit, value)| tracer.if_reached(exit, value, context)).collect()
        }
        None => {
            let Atom::Object { at, context } = tracer.eval(owner, Context::ANY).only()? else { return None };
            tracer.written_part(at, context, Selector::Key(input.text()?))
        }
    };
    Some(tracer.wire(&found))
}
