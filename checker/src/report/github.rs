//! Workflow commands, which GitHub Actions shows beside the lines of a pull request.

use super::coverage::Coverage;
use super::escape::printable;
use super::text::summary;
use crate::failure::Failure;
use crate::finding::{Finding, Quoter, Severity, Spot};

use crate::verdict::Verdict;

/// `prefix` leads from the top of the repository to the root.
pub(super) fn check(verdict: &Verdict, coverage: &Coverage, prefix: &str) -> String {
    let finding = |finding: &Finding| {
        let place = |spot: &Spot| format!("{}:{}:{}", super::from_top(prefix, &spot.path), spot.line, spot.column);
        // The log shows only the message, so that has the place too.
        let lines = [format!("{}: {}", place(&finding.spot), finding.message)]
            .into_iter()
            .chain(finding.trace.iter().map(|(spot, note)| format!("{}: {note}", place(spot))))
            .chain([format!("help: {}", finding.help)]);
        command(finding.severity, finding.rule.name(), Some((prefix, &finding.spot)), lines)
    };
    verdict.findings.iter().map(finding).chain([summary(verdict, coverage)]).collect()
}

pub fn failure(failure: &Failure) -> String {
    let help = |help: Option<String>| help.map(|help| format!("help: {help}"));
    let Failure::Registry(invalid) = failure else {
        return command(
            Severity::Error,
            "could not check",
            None,
            [failure.to_string()].into_iter().chain(help(failure.remedy())),
        );
    };
    let quoter = Quoter::on_disk();
    let problem = |problem: &vocable_semantics::Problem| {
        let mut spot = quoter.spot(&problem.at);
        spot.path = quoter.path_from_top(&problem.at.file);
        let lines = [problem.message.clone()].into_iter().chain(help(problem.help.clone()));
        command(Severity::Error, "invalid registry", Some(("", &spot)), lines)
    };
    invalid.problems.iter().map(problem).collect()
}

fn command(
    severity: Severity,
    title: &str,
    place: Option<(&str, &Spot)>,
    lines: impl Iterator<Item = String>,
) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = place.map(|(prefix, spot)| {
        let end = spot.end_column().map(|end| format!("endColumn={},", end - 1)).unwrap_or_default();
        let (file, Spot { line, column, .. }) = (property(&super::from_top(prefix, &spot.path)), spot);
        format!("file={file},line={line},endLine={line},col={column},{end}")
    });
    let name = if severity == Severity::Note { "notice" } else { severity.name() };
    let message: Vec<String> = lines.map(|line| data(&line)).collect();
    format!("::{name} {}title=vocable ({title})::{}\n", place.unwrap_or_default(), message.join("%0A"))
}
