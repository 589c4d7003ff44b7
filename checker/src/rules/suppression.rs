//! Comments that accept a finding in place: `vocable: ignore[rule] reason`.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use regex::Regex;
use vocable_semantics::{Level, Rule, nearest};

use super::{Evidence, Finding};
use crate::program::Extent;
use crate::sources::Mention;

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:#|//|/\*+)\s*vocable:\s*ignore\b(?:\[([^\]]*)\])?(.*)").expect("the pattern is valid")
});

struct Suppression {
    /// What to report if it accepts nothing, but for the words.
    stale: Finding,
    lines: RangeInclusive<usize>,
    rules: String,
    has_reason: bool,
}

impl Suppression {
    fn parse(text: &str, comment: Range<usize>, stale: impl FnOnce() -> Finding) -> Option<Self> {
        let parts = DIRECTIVE.captures(&text[comment.clone()])?;
        let (stale, rules) = (stale(), parts.get(1).map_or("", |names| names.as_str()).to_owned());
        let lines = governed_lines(text, comment, stale.spot.line);
        Some(Self { stale, lines, rules, has_reason: parts[2].chars().any(char::is_alphanumeric) })
    }

    /// Removes one finding of the rule, or says what is wrong and what to do.
    fn accept(&self, name: &str, evidence: &Evidence, findings: &mut Vec<Finding>) -> Result<(), (String, String)> {
        let Some(rule) = Rule::named(name) else {
            let near = nearest(name, Rule::ALL.iter().map(|rule| rule.name()));
            let help =
                near.map_or("write `vocable: ignore[rule] reason`".to_owned(), |it| format!("did you mean `{it}`?"));
            return Err((
                if name.is_empty() {
                    "this suppression names no rule".to_owned()
                } else {
                    format!("there is no rule `{name}`")
                },
                help,
            ));
        };
        if !self.has_reason {
            return Err((
                "this suppression gives no reason".into(),
                "say after the `]` why the finding is acceptable".into(),
            ));
        }
        let is_governed = |it: &Finding| {
            it.rule == rule && it.spot.path == self.stale.spot.path && self.lines.contains(&it.spot.line)
        };
        match findings.iter().position(is_governed) {
            Some(position) => drop(findings.remove(position)),
            None if evidence.registry.level(rule) == Level::Off => {}
            None => {
                let message = format!("there is no `{name}` finding on line {} to suppress", self.lines.end());
                return Err((message, "delete the comment, or move it to the finding's line".into()));
            }
        }
        Ok(())
    }
}

/// Removes the findings that comments accept, adds one for each comment that accepts none, and
/// gives the number removed.
pub(super) fn apply(evidence: &Evidence, findings: &mut Vec<Finding>) -> usize {
    let (before, mut stale) = (findings.len(), Vec::new());
    for suppression in in_code(evidence).into_iter().chain(in_registry(evidence)) {
        for name in suppression.rules.split(',').map(str::trim) {
            if let Err((message, help)) = suppression.accept(name, evidence, findings) {
                stale.push(Finding { message, help, ..suppression.stale.clone() });
            }
        }
    }
    let suppressed = before - findings.len();
    findings.append(&mut stale);
    suppressed
}

fn in_code(evidence: &Evidence) -> Vec<Suppression> {
    let (program, mut found) = (evidence.program, Vec::new());
    for file in program.holding("vocable", Mention::Anyhow) {
        let text = &program.sources.get(file).text;
        for span in DIRECTIVE.is_match(text).then(|| &program.module(file).directives).into_iter().flatten() {
            let stale = || evidence.in_code(Rule::StaleEntry, Extent { file, span: *span }, String::new());
            found.extend(Suppression::parse(text, span.range(), stale));
        }
    }
    found
}

fn in_registry(evidence: &Evidence) -> Vec<Suppression> {
    let registry = evidence.registry;
    let mut found = Vec::new();
    for file in &registry.files {
        let text = std::fs::read_to_string(file).unwrap_or_default();
        for comment in DIRECTIVE.find_iter(&text) {
            let (before, mut at) = (text[..comment.start()].trim_start_matches('\u{feff}'), registry.at.clone());
            at.file = file.as_path().into();
            at.line = before.split('\n').count();
            at.column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
            at.width = comment.as_str().trim_end().chars().count();
            found.extend(Suppression::parse(&text, comment.range(), || {
                evidence.in_registry(Rule::StaleEntry, &at, String::new())
            }));
        }
    }
    found
}

/// The comment's own line if code comes before it. Otherwise the next line of code, and past any
/// decorators what they decorate.
fn governed_lines(text: &str, comment: Range<usize>, line: usize) -> RangeInclusive<usize> {
    // In JSX a comment stands in braces.
    let is_blank = |text: &str| text.trim_matches(|it: char| it.is_whitespace() || it == '{' || it == '}').is_empty();
    let (before, mut following) = (text[..comment.start].rsplit('\n').next(), text[comment.end..].lines());
    if !before.is_none_or(is_blank) || !following.next().is_none_or(is_blank) {
        return line..=line;
    }
    let is_preamble =
        |text: &&str| ["# ", "//", "/*", "{/*", "@"].iter().any(|opening| text.trim_start().starts_with(opening));
    let first = line + text[comment].lines().count();
    first..=first + following.take_while(is_preamble).count()
}
