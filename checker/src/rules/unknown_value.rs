//! The tracer cannot tell what a site writes. The finding shows where the trace stopped, and why.
//!
//! Such a site can write any string, so the check cannot pass in silence.
//!
//! ```python
//! order.status = os.environ["STATUS"]
//! ```
//!
//! Pass the value through a decoder, such as `Status(raw)` or a membership test against an owner.

use vocable_semantics::{Rule, Vocabulary};

use crate::evidence::Evidence;
use crate::finding::Finding;
use vocable_ir::Reason;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut findings = Vec::new();
    // A hole is `unparsed-code`'s to report.
    for site in evidence.sites.producers.iter().filter(|site| !site.is_hole) {
        let (Some(stop), vocabulary) = (site.unknown.first(), &evidence.registry[site.vocabulary]) else { continue };
        let message = format!("cannot tell what this writes into `{}` ({})", vocabulary.name, stop.reason.name());
        let help = remedy(evidence, vocabulary, stop.reason);
        let label = if stop.extent == site.extent { stop.reason.meaning() } else { "can be any string" };
        let finding = evidence.in_code(Rule::UnknownValue, site.extent, message).about(vocabulary).label(label);
        findings.push(
            finding
                .note(evidence.spot(stop.extent), stop.reason.meaning())
                .way(&evidence.program, &stop.way)
                .help(help),
        );
    }
    findings
}

/// What would settle a site whose trace stopped for this reason.
pub fn remedy(evidence: &Evidence, vocabulary: &Vocabulary, reason: Reason) -> String {
    let owner = evidence.owners.iter().find(|it| it.vocabulary == vocabulary.id && it.members.is_ok());
    let owner = owner.map_or("an owner".to_owned(), |it| format!("an owner such as `{}`", it.name));
    match reason {
        Reason::NoCaller | Reason::Entrypoint | Reason::EscapedFunction => {
            format!(
                "check the value against {owner}, or make the parameter a slot by annotating it with an owner's type"
            )
        }
        Reason::EscapedContainer => format!("make the container immutable, or check the value against {owner}"),
        Reason::Borrowed => format!("assign a new value in place of lending this one, or check it against {owner}"),
        Reason::DynamicAttribute => {
            format!("list the field that is read as a slot too, or check the value against {owner}")
        }
        Reason::ComputedString => format!("choose among whole values, or check the result against {owner}"),
        Reason::ExternalCode => {
            format!("say under `models` what the library's function gives, or check the value against {owner}")
        }
        Reason::DynamicKey => format!("write the field under its own name, or check the value against {owner}"),
        Reason::Limit => {
            format!(
                "make a field or a parameter on the way a slot, so that the trace ends there, or check the value against {owner}"
            )
        }
        Reason::Unsupported => format!("write that step another way, or check the value against {owner}"),
        Reason::Unparsed => "correct the syntax, or write that statement another way".to_owned(),
        _ => format!("check the value against {owner} first, with a decoder or a membership test"),
    }
}
