//! An owner has a value that the registry lacks, or lacks one that the registry has.
//!
//! Each language's definition of a set is a copy, and a value added to one copy is rejected or
//! ignored by the code that uses another. An owner may also list the vocabulary's aliases.
//!
//! ```python
//! class Status(StrEnum):  # the registry lists pending and paid
//!     PENDING = "pending"
//!     REFUNDED = "refunded"
//! ```
//!
//! Change the owner or the registry, so that they list the same values.

use vocable_semantics::Rule;

use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::finding::suggestion;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut findings = Vec::new();
    // For a generated one, `stale-binding` says it all.
    for owner in evidence.owners.iter().filter(|owner| owner.entry.is_some()) {
        let (Ok(members), Some((_, name))) = (&owner.members, owner.definitions.first()) else { continue };
        let (vocabulary, symbol) = (&evidence.registry[owner.vocabulary], &owner.name);
        let finding = |extent, text: &str, message| {
            let finding = evidence.in_code(Rule::OwnerMismatch, extent, message).about(vocabulary).value(text);
            Finding { symbol: Some(symbol.clone()), ..finding }
        };
        for member in members.iter().filter(|member| vocabulary.decode(&member.text).is_none()) {
            let text = member.text.as_str();
            let origin = member.origin.map_or(*name, |origin| evidence.program.extent(origin));
            let is_inside = owner.definitions.iter().any(|(at, _)| evidence.program.extent(*at).contains(origin));
            let help = match vocabulary.retired.iter().any(|retired| retired == text) {
                true => "the value is retired, so remove it from the owner".to_owned(),
                false => suggestion(vocabulary, text)
                    .unwrap_or("add it to the registry, or remove it from the owner".to_owned()),
            };
            let message = format!("`{symbol}` has {text:?}, which `{}` lacks", vocabulary.name);
            findings.push(
                finding(if is_inside { origin } else { *name }, text, message)
                    .note(evidence.spot(origin), "comes from here")
                    .help(help),
            );
        }
        for value in
            vocabulary.values.iter().filter(|value| members.iter().all(|member| member.text != value.text.as_str()))
        {
            let message = format!("`{symbol}` lacks {:?}, which `{}` has", value.text, vocabulary.name);
            let finding = finding(*name, &value.text, message).note(evidence.entry(&value.at), "registered here");
            findings.push(finding.help("add it to the owner, or retire it in the registry"));
        }
    }
    findings
}
