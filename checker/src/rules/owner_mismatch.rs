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
//! Change the owner or the registry, so that they list the same values. For a database, the help
//! gives the statement that a new migration needs.

use vocable_analysis::owners::{Owner, Spelt};
use vocable_semantics::Rule;

use crate::evidence::Evidence;
use crate::finding::{Finding, Spot, suggestion};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    // For a generated one, `stale-binding` says it all.
    evidence.owners.iter().filter(|owner| owner.entry.is_some()).flat_map(|it| compare(evidence, it)).collect()
}

/// What to write so that a database has a value too.
fn addition(owner: &Owner, value: &str) -> Option<String> {
    let stored = owner.stored.iter().find(|it| it.1 == value).map_or(value, |it| it.0.as_str());
    Some(owner.declared.as_ref()?.migration.as_ref()?.adding(stored))
}

fn compare(evidence: &Evidence, owner: &Owner) -> Vec<Finding> {
    let in_document = owner.declared.as_ref().map(|it| Spot::in_document(&it.place));
    let name = in_document.or_else(|| owner.definitions.first().map(|it| evidence.spot(it.1)));
    let (Ok(members), Some(name)) = (&owner.members, name) else { return Vec::new() };
    let (vocabulary, mut findings) = (&evidence.registry[owner.vocabulary], Vec::new());
    // A database's type often has the vocabulary's own name.
    let is_namesake = owner.name == vocabulary.name.as_str();
    let symbol = if is_namesake { format!("{}::{}", owner.path, owner.name) } else { owner.name.clone() };
    let finding = |spot: Spot, text: &str, message| {
        let finding = Finding::new(Rule::OwnerMismatch, spot, message).about(vocabulary).value(text);
        Finding { symbol: Some(owner.name.clone()), ..finding }
    };
    let at_member = |member: &Spelt, message| {
        let origin = member.origin.map(|origin| evidence.program.extent(origin));
        let is_inside =
            |origin: &_| owner.definitions.iter().any(|(at, _)| evidence.program.extent(*at).contains(*origin));
        let spot = member.mark.as_ref().map(Spot::in_document).or(origin.filter(is_inside).map(|it| evidence.spot(it)));
        let finding = finding(spot.unwrap_or(name.clone()), &member.text, message);
        origin.into_iter().fold(finding, |finding, it| finding.note(evidence.spot(it), "comes from here"))
    };
    for member in members.iter().filter(|member| vocabulary.decode(&member.text).is_none()) {
        let text = member.text.as_str();
        let lagging = evidence.owners.iter().filter(|it| it.vocabulary == owner.vocabulary && !it.has(text));
        // The newcomer's spelling in the database follows from this owner, which the database's own does not have.
        let migration = lagging.into_iter().find_map(|it| addition(it, text));
        let help = match (vocabulary.retired.iter().any(|retired| retired == text), migration) {
            (true, _) => "the value is retired, so remove it from the owner".to_owned(),
            (false, Some(migration)) => format!("register it, and {migration}"),
            (false, None) => {
                suggestion(vocabulary, text).unwrap_or("add it to the registry, or remove it from the owner".to_owned())
            }
        };
        findings
            .push(at_member(member, format!("`{symbol}` has {text:?}, which `{}` lacks", vocabulary.name)).help(help));
    }
    for value in vocabulary.values.iter().filter(|value| !owner.has(&value.text)) {
        let stored = owner.stored.iter().find(|it| it.1 == value.text.as_str()).map(|it| it.0.as_str());
        let found = match members.iter().find(|it| it.text == value.text.as_str()).zip(stored) {
            Some((member, stored)) => at_member(
                member,
                format!("`{symbol}` has {:?}, but the code stores that value as {stored:?}", value.text),
            ),
            None => finding(
                name.clone(),
                &value.text,
                format!("`{symbol}` lacks {:?}, which `{}` has", value.text, vocabulary.name),
            ),
        };
        let help =
            addition(owner, &value.text).unwrap_or("add it to the owner, or retire it in the registry".to_owned());
        findings.push(found.note(evidence.entry(&value.at), "registered here").help(help));
    }
    findings
}
