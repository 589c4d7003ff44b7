//! GitLab's code quality report, which a merge request shows.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::escape::printable;
use super::json;
use crate::finding::{Finding, Severity};
use crate::verdict::Verdict;

/// `prefix` leads from the top of the repository to the root.
pub(super) fn check(verdict: &Verdict, prefix: &str) -> String {
    let mut seen = FxHashMap::default();
    let issue = |finding: &Finding| {
        let path = super::from_top(prefix, &finding.spot.path);
        json!({
            "description": printable(&format!("{}. Help: {}", finding.message, finding.help)),
            "check_name": finding.rule.name(),
            "fingerprint": fingerprint(finding, &path, &mut seen),
            "severity": match finding.severity {
                Severity::Error => "major",
                Severity::Warning => "minor",
                Severity::Note => "info",
            },
            "location": { "path": path, "lines": { "begin": finding.spot.line } },
        })
    };
    json::print(&verdict.findings.iter().map(issue).collect::<Value>())
}

/// GitLab calls a finding new if the target branch lacks its fingerprint, so that has no line in it, and no message,
/// which may name one. It also shows equal fingerprints as one finding, so those that are alike are numbered.
fn fingerprint(finding: &Finding, path: &str, seen: &mut FxHashMap<String, usize>) -> String {
    let identity = json!([path, finding.symbol, finding.rule.name(), finding.vocabulary, finding.value]).to_string();
    let number = seen.entry(identity.clone()).or_default();
    *number += 1;
    base16ct::lower::encode_string(&Sha256::digest(format!("{identity}{number}")))
}
