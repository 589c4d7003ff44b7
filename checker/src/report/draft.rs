//! What `vocable init` found, and what to do next.

use std::collections::BTreeMap;

use serde_json::json;

use super::coverage::Coverage;
use super::escape::printable;
use super::json::SCHEMA_VERSION;
use super::text::{count, traced};
use crate::debt::baseline::FILE_NAME;
use crate::draft::Draft;
use crate::verdict::Verdict;
use vocable_analysis::inventory::Inventory;

pub(super) fn json(draft: &Draft, verdict: &Verdict, coverage: &Coverage) -> String {
    let names: Vec<&str> = draft.entries.iter().map(|it| it.name.as_str()).collect();
    let report = json!({ "schema_version": SCHEMA_VERSION, "vocabularies": names, "baselined": verdict.findings.len(), "coverage": coverage });
    super::json::print(&report)
}

pub(super) fn text(inventory: &Inventory, draft: &Draft, verdict: &Verdict, coverage: &Coverage) -> String {
    let mut lines = vec![format!(
        "Wrote semantics.yaml, with {} from {}: those that are stored or cross a language.",
        count(draft.entries.len(), "vocabulary", "vocabularies"),
        count(inventory.defined(), "closed set", "closed sets"),
    )];
    let drifting: Vec<&str> =
        draft.entries.iter().filter(|it| !it.drift.is_empty()).map(|it| it.name.as_str()).collect();
    lines.extend((!drifting.is_empty()).then(|| format!("Owners disagree in: {}.", drifting.join(", "))));
    lines.extend(traced(coverage));
    let mut rules: BTreeMap<&str, usize> = BTreeMap::new();
    verdict.findings.iter().for_each(|finding| *rules.entry(finding.rule.name()).or_default() += 1);
    let rules: Vec<String> = rules.iter().map(|(rule, count)| format!("{count} {rule}")).collect();
    lines.push(match rules.is_empty() {
        true => format!("Wrote {FILE_NAME}, which is empty: nothing is wrong today."),
        false => format!("Wrote {FILE_NAME}, which accepts what is wrong today: {}.", rules.join(", ")),
    });
    lines.extend([String::new(), "Next:".to_owned()]);
    let steps = [
        (!rules.is_empty(), "vocable --no-baseline    shows those findings"),
        (true, "vocable                  passes now, and fails on a new one: run it in CI"),
        (true, "vocable add SYMBOL       registers one more of the sets that `vocable inventory --all` lists"),
    ];
    lines.extend(steps.iter().filter(|(applies, _)| *applies).map(|(_, step)| format!("  {step}")));
    lines.iter().map(|line| printable(line) + "\n").collect()
}
