//! One line a finding, as editors and `grep` expect.

use super::coverage::Coverage;
use super::escape::printable;
use super::text::summary;
use crate::finding::Finding;
use crate::verdict::Verdict;

pub(super) fn check(verdict: &Verdict, coverage: &Coverage) -> String {
    let line = |Finding { spot, severity, rule, message, .. }: &Finding| {
        printable(&format!("{}:{}:{}: {}[{rule}] {message}", spot.path, spot.line, spot.column, severity.name())) + "\n"
    };
    verdict.findings.iter().map(line).chain([summary(verdict, coverage)]).collect()
}
