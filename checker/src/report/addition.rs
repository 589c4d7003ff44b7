//! What `vocable add` wrote, and what the check makes of it.

use serde_json::json;

use super::coverage::Coverage;
use super::escape::printable;
use super::json::SCHEMA_VERSION;
use super::text::count;
use crate::draft::Entry;
use crate::evidence::Evidence;
use crate::finding::Severity;
use crate::verdict::Verdict;

pub(super) fn json(entry: &Entry, verdict: &Verdict, coverage: &Coverage) -> String {
    let errors = verdict.count(Severity::Error);
    let report = json!({ "schema_version": SCHEMA_VERSION, "vocabulary": entry.name, "owners": entry.owners, "errors": errors, "coverage": coverage });
    super::json::print(&report)
}

pub(super) fn text(entry: &Entry, evidence: &Evidence, verdict: &Verdict) -> String {
    let file = evidence.quoter.path(&evidence.registry.at.file);
    let sites = evidence.registry.vocabulary(&entry.name).map_or(0, |it| evidence.producers(it.id).count());
    let outcome = match verdict.count(Severity::Error) {
        0 => "The check passes.".to_owned(),
        errors => format!(
            "The check now has {}: `vocable` lists, and `vocable --update-baseline --approve` accepts, what is wrong.",
            count(errors, "error", "errors")
        ),
    };
    let sites = count(sites, "producer site", "producer sites");
    let text = format!("Added to {file}:\n\n{}\n\nIt has {sites}. {outcome}", entry.text());
    text.lines().map(|line| printable(line) + "\n").collect()
}
