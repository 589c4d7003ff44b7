//! A vocabulary has `literals: forbid`, and code writes or tests for one of its values as a string
//! of its own.
//!
//! A member can be found, renamed and type-checked by an editor. A string cannot.
//!
//! ```typescript
//! order.status = "paid"; // Status.Paid
//! ```
//!
//! Use the owner's member.

use vocable_semantics::{Rule, VocabularyId};

use crate::evidence::Evidence;
use crate::finding::Finding;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let written = evidence.sites.producers.iter().flat_map(|site| {
        site.values
            .iter()
            .filter(|it| it.is_bare)
            .map(|it| (site.vocabulary, site.extent, it.text, it.origin, "written here"))
    });
    // A table's keys are checked as a whole, and in TypeScript are usually spelt as names.
    let tests = evidence.sites.interpreters.iter().filter(|site| !site.is_lookup);
    let tested = tests.flat_map(|site| {
        site.names
            .iter()
            .filter(|it| it.is_bare)
            .map(|it| (site.vocabulary, site.extent, it.text, it.origin, "tested here"))
    });
    let mut findings = Vec::new();
    for (slot, site, text, origin, note) in written.chain(tested) {
        let Some(value) = evidence.registry[slot].value(&text) else { continue };
        let Some(strict) =
            [slot, value.home].into_iter().find(|it: &VocabularyId| evidence.registry[*it].forbids_literals)
        else {
            continue;
        };
        let vocabulary = &evidence.registry[strict];
        let language = |unit| evidence.program.language(unit).name();
        let mut owners = evidence.owners.iter().filter(|owner| owner.vocabulary == strict);
        let owner =
            owners.find(|owner| owner.definitions.iter().any(|(at, _)| language(at.unit) == language(origin.unit)));
        let message = format!("{:?} is a bare string, where `{}` asks for a member", value.text, vocabulary.name);
        let mut finding = evidence.in_code(Rule::BareLiteral, origin, message).about(vocabulary).value(&text);
        if !site.contains(origin) {
            finding = finding.note(evidence.spot(site), note);
        }
        findings.push(finding.help(
            owner.map_or("list an owner in this language, and use its member".to_owned(), |it| {
                format!("use the member of `{}::{}`", it.path, it.name)
            }),
        ));
    }
    findings
}
