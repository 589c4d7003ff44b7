//! Comments that accept a finding in place: `vocable: ignore[rule] reason`.

use std::sync::LazyLock;

use regex::Regex;
use vocable_semantics::{Level, Rule, nearest};

use super::{Evidence, Finding};
use crate::program::Extent;
use crate::sources::{Mention, Source};

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)(?:#|//|/\*+)\s*vocable:\s*ignore\b(?:\[([^\]]*)\])?(.*)").expect("the pattern is valid")
});

/// Removes the findings that comments accept, adds one for each comment that accepts none, and
/// gives the number removed.
pub(super) fn apply(evidence: &Evidence, findings: &mut Vec<Finding>) -> usize {
    let (program, mut suppressed, mut stale) = (evidence.program, 0, Vec::new());
    for file in program.holding("vocable", Mention::Anyhow) {
        let source = program.sources.get(file);
        if !DIRECTIVE.is_match(&source.text) {
            continue;
        }
        for span in program.module(file).directives.iter().copied() {
            let Some(parts) = DIRECTIVE.captures(&source.text[span.range()]) else { continue };
            let (extent, has_reason) = (Extent { file, span }, parts[2].chars().any(char::is_alphanumeric));
            let line = governed_line(source, extent);
            for name in parts.get(1).map_or("", |names| names.as_str()).split(',').map(str::trim) {
                let is_governed =
                    |rule: Rule, it: &Finding| it.rule == rule && it.spot.path == *source.path && it.spot.line == line;
                let (message, help) = match Rule::named(name) {
                    None if name.is_empty() => {
                        ("this suppression names no rule".to_owned(), "write `vocable: ignore[rule] reason`".to_owned())
                    }
                    None => {
                        let near = nearest(name, Rule::ALL.iter().map(|rule| rule.name()));
                        (
                            format!("there is no rule `{name}`"),
                            near.map_or("see the manual for the rules".to_owned(), |it| {
                                format!("did you mean `{it}`?")
                            }),
                        )
                    }
                    Some(_) if !has_reason => (
                        "this suppression gives no reason".to_owned(),
                        "say after the `]` why the finding is acceptable".to_owned(),
                    ),
                    Some(rule) if evidence.registry.level(rule) == Level::Off => continue,
                    Some(rule) => match findings.iter().position(|it| is_governed(rule, it)) {
                        Some(position) => {
                            findings.remove(position);
                            suppressed += 1;
                            continue;
                        }
                        None => (
                            format!("there is no `{name}` finding on line {line} to suppress"),
                            "delete the comment, or move it to the finding's line".to_owned(),
                        ),
                    },
                };
                stale.push(evidence.in_code(Rule::StaleEntry, extent, message).help(help));
            }
        }
    }
    findings.append(&mut stale);
    suppressed
}

/// The comment's own line if code comes before it, and otherwise the next line of code.
fn governed_line(source: &Source, comment: Extent) -> usize {
    let (line, _) = source.position(comment.span);
    let (before, after) = (&source.text[..comment.span.range().start], &source.text[comment.span.range().end..]);
    // In JSX a comment stands in braces.
    let is_blank = |text: &str| text.trim_matches(|it: char| it.is_whitespace() || it == '{' || it == '}').is_empty();
    let mut following = after.lines();
    if !is_blank(before.rsplit('\n').next().unwrap_or_default()) || !following.next().is_none_or(is_blank) {
        return line;
    }
    let is_comment =
        |text: &&str| ["# ", "//", "/*", "{/*"].iter().any(|opening| text.trim_start().starts_with(opening));
    line + source.text[comment.span.range()].lines().count() + following.take_while(is_comment).count()
}
