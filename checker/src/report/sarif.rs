//! SARIF 2.1.0, for code scanning. A finding's trace is its code flow.

use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use vocable_ir::Order;
use vocable_semantics::Rule;

use super::coverage::Coverage;
use super::escape::printable;
use super::fixes::{self, Placed};
use super::json;
use super::text::summary;
use crate::finding::{Finding, Spot};
use crate::rules;
use crate::verdict::Verdict;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
pub const IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-').remove(b'~');

/// `prefix` leads from the top of the repository to the root.
pub(super) fn check(verdict: &Verdict, coverage: &Coverage, prefix: &str) -> String {
    let mut rules: Vec<Rule> = verdict.findings.iter().map(|finding| finding.rule).collect();
    rules.order_by(Ord::cmp);
    rules.dedup();
    let results: Value = verdict.findings.iter().map(|finding| result(finding, &rules, prefix)).collect();
    let notes: Value =
        summary(verdict, coverage).lines().map(|line| json!({ "level": "note", "message": message(line) })).collect();
    let driver = json!({ "name": "Vocable", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules.iter().map(rule).collect::<Value>() });
    let run = json!({
        "tool": { "driver": driver },
        "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notes }],
        "columnKind": "unicodeCodePoints",
        "results": results,
    });
    json::print(&json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

fn rule(rule: &Rule) -> Value {
    let page = rules::page(*rule).replace('{', "{{").replace('}', "}}");
    let what = page.split("\n\n").next().unwrap_or_default().replace('\n', " ");
    let first = what.split_inclusive(". ").next().unwrap_or_default().trim_end();
    json!({
        "id": rule.name(),
        "shortDescription": { "text": first },
        "fullDescription": { "text": what },
        "help": { "text": page, "markdown": page },
    })
}

fn result(finding: &Finding, rules: &[Rule], prefix: &str) -> Value {
    let mut place = location(&finding.spot, prefix);
    if let Some(symbol) = &finding.symbol {
        place["logicalLocations"] = json!([{ "fullyQualifiedName": symbol }]);
    }
    let mut result = json!({
        "ruleId": finding.rule.name(),
        "ruleIndex": rules.iter().position(|rule| *rule == finding.rule),
        "level": finding.severity.name(),
        "message": message(&format!("{}. Help: {}", finding.message, finding.help)),
        "locations": [place],
        "properties": { "vocabulary": finding.vocabulary, "value": finding.value },
    });
    if !finding.trace.is_empty() {
        let last = (&finding.spot, if finding.label.is_empty() { &finding.message } else { &finding.label });
        let steps = finding.trace.iter().map(|(spot, note)| (spot, note)).chain([last]).map(|(spot, note)| {
            let mut place = location(spot, prefix);
            place["message"] = message(note);
            json!({ "location": place })
        });
        result["codeFlows"] = json!([{ "threadFlows": [{ "locations": steps.collect::<Value>() }] }]);
    }
    if let Some(fix) = &finding.fix {
        let mut files = IndexMap::<&str, Vec<Value>>::new();
        for Placed { path, start, end, text } in fixes::placed(fix) {
            let region = json!({ "startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1 });
            files
                .entry(path)
                .or_default()
                .push(json!({ "deletedRegion": region, "insertedContent": { "text": text } }));
        }
        let change =
            |(path, replacements)| json!({ "artifactLocation": artifact(path, prefix), "replacements": replacements });
        let changes: Value = files.into_iter().map(change).collect();
        result["fixes"] = json!([{ "description": message(&fix.message), "artifactChanges": changes }]);
    }
    result
}

fn artifact(path: &str, prefix: &str) -> Value {
    let path = super::from_top(prefix, path);
    let uri = utf8_percent_encode(&path, IN_PATH).to_string();
    match path.starts_with('/') {
        true => json!({ "uri": format!("file://{uri}") }),
        false => json!({ "uri": uri, "uriBaseId": "%SRCROOT%" }),
    }
}

fn location(spot: &Spot, prefix: &str) -> Value {
    let mut region = json!({ "startLine": spot.line, "startColumn": spot.column });
    if let Some(end) = spot.end_column() {
        region["endColumn"] = json!(end);
    }
    json!({ "physicalLocation": { "artifactLocation": artifact(&spot.path, prefix), "region": region } })
}

/// Even in plain text, `{0}` is a placeholder and `[text](place)` is a link.
fn message(text: &str) -> Value {
    json!({ "text": printable(text).replace('{', "{{").replace('}', "}}").replace("](", "]\\(") })
}
