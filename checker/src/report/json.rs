//! The JSON reports. Their fields are a public contract.

use serde_json::{Value, json};
use vocable_semantics::Rule;

use super::coverage::Coverage;
use super::listing::Listing;
use crate::bindings::{Binding, State};
use crate::finding::{Finding, Spot};
use crate::verdict::{Policy, Verdict};

pub(super) const SCHEMA_VERSION: u32 = 1;

pub(super) fn print(report: &Value) -> String {
    super::escape::json(&format!("{report:#}\n"))
}

/// `diff` is what `--fix --diff` would change.
pub fn check(verdict: &Verdict, coverage: &Coverage, diff: Option<String>) -> String {
    let findings: Vec<Value> = verdict.findings.iter().map(finding).collect();
    let base = if let Policy::Compared { commit } = &verdict.policy { Some(commit) } else { None };
    print(&json!({
        "schema_version": SCHEMA_VERSION,
        "ok": verdict.is_clean(),
        "base": base,
        "findings": findings,
        "fixed": verdict.fixed.iter().map(finding).collect::<Value>(),
        "diff": diff,
        "coverage": coverage,
    }))
}

pub fn rule(rule: Rule, page: &str) -> String {
    print(&json!({ "schema_version": SCHEMA_VERSION, "rule": rule.name(), "page": page }))
}

pub fn sites(listing: &Listing) -> String {
    let report = json!({ "schema_version": SCHEMA_VERSION, "sites": listing.sites, "undecided": listing.undecided, "unreadable": listing.unreadable });
    print(&report)
}

pub fn bindings(bindings: &[Binding], were_written: bool) -> String {
    let state = |binding: &Binding| match binding.state {
        State::Current => "current",
        _ if were_written => "written",
        State::Missing => "missing",
        State::Stale => "stale",
        State::Foreign => "foreign",
    };
    let files: Vec<Value> = bindings.iter().map(|it| json!({ "path": it.target.path, "state": state(it) })).collect();
    print(&json!({ "schema_version": SCHEMA_VERSION, "files": files }))
}

pub(super) fn finding(finding: &Finding) -> Value {
    let step = |(spot, note): &(Spot, String)| json!({ "path": spot.path, "line": spot.line, "column": spot.column, "note": note });
    json!({
        "rule": finding.rule.name(),
        "severity": finding.severity.name(),
        "vocabulary": finding.vocabulary,
        "inferred": finding.is_inferred,
        "value": finding.value,
        "path": finding.spot.path,
        "line": finding.spot.line,
        "column": finding.spot.column,
        "symbol": finding.symbol,
        "message": finding.message,
        "help": finding.help,
        "fix": finding.fix.as_ref().map(super::fixes::json),
        "trace": finding.trace.iter().map(step).collect::<Vec<_>>(),
    })
}
