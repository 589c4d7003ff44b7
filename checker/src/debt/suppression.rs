//! Comments that accept a finding in place: `vocable: ignore[rule] reason`.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;
use vocable_semantics::{Level, Rule, nearest};

use super::Debt;
use crate::evidence::Evidence;
use crate::files::as_typed;
use crate::finding::{Finding, Spot};
use vocable_analysis::program::Extent;
use vocable_ir::{Document, Mention};
use vocable_languages::LANGUAGES;

/// What opens a comment in a registry or a document.
const OTHER_COMMENTS: [&str; 2] = ["#", "--"];

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let openings = LANGUAGES.iter().flat_map(|it| it.conventions().comments).chain(&OTHER_COMMENTS);
    // The star of `/*` may be repeated, as in `/**`.
    let openings: Vec<String> = openings.map(|it| regex::escape(it).replace(r"\*", r"\*+")).collect();
    let pattern = format!(r"(?:{})\s*vocable:\s*ignore\b(?:\[([^\]]*)\])?(.*)", openings.join("|"));
    Regex::new(&pattern).expect("the pattern is valid")
});

/// One rule that a comment names with a reason.
pub struct Suppressed {
    pub rule: Rule,
    /// Only its place and symbol say anything.
    pub comment: Finding,
    /// What it accepts, if anything.
    pub finding: Option<Finding>,
}

impl Suppressed {
    pub fn debt(&self) -> Debt {
        self.finding.as_ref().map_or_else(|| Debt::of(&Finding { rule: self.rule, ..self.comment.clone() }), Debt::of)
    }
}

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

    fn names(&self) -> impl Iterator<Item = &str> {
        self.rules.split(',').map(str::trim)
    }

    /// Takes one finding of the rule if there is any, or says what is wrong and what to do.
    fn accept(&self, name: &str, findings: &mut Vec<Finding>) -> Result<Suppressed, (String, String)> {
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
        if rule.guards_policy() {
            return Err((format!("`{rule}` cannot be suppressed"), "only `--approve` lets its findings pass".into()));
        }
        if !self.has_reason {
            return Err((
                "this suppression gives no reason".into(),
                "say after the `]` why the finding is acceptable".into(),
            ));
        }
        let is_governed = |it: &Finding| {
            it.rule == rule && it.spot.path == self.stale.spot.path && self.lines.contains(&it.spot.line)
        };
        let finding = findings.iter().position(is_governed).map(|position| findings.remove(position));
        Ok(Suppressed { rule, comment: self.stale.clone(), finding })
    }
}

/// Takes out the findings that comments accept, and adds one for each comment that accepts none.
pub(super) fn apply(evidence: &Evidence, findings: &mut Vec<Finding>) -> Vec<Suppressed> {
    let (mut all, mut stale) = (Vec::new(), Vec::new());
    for suppression in in_code(evidence).into_iter().chain(in_documents(evidence)).chain(in_registry(evidence)) {
        // Only a comparison can tell whether it accepts any `new-drift`, and after the merge it does no harm.
        for name in suppression.names().filter(|it| !suppression.has_reason || *it != Rule::NewDrift.name()) {
            let complaint = suppression.accept(name, findings).map_or_else(Some, |suppressed| {
                let is_idle = suppressed.finding.is_none() && evidence.registry.level(suppressed.rule) != Level::Off;
                all.push(suppressed);
                let message = format!("there is no `{name}` finding on line {} to suppress", suppression.lines.end());
                is_idle.then(|| (message, "delete the comment, or move it to the finding's line".to_owned()))
            });
            stale.extend(complaint.map(|(message, help)| Finding { message, help, ..suppression.stale.clone() }));
        }
    }
    findings.append(&mut stale);
    all
}

/// Takes out each `new-drift` that has a comment at either of its twins, and gives their number.
pub fn accept_drift(evidence: &Evidence, findings: &mut Vec<Finding>) -> usize {
    let is_accepted = |spot: &Spot| {
        let text = evidence.program.sources.files.text(spot.path.as_ref()).unwrap_or_default();
        let parse = |comment: regex::Match| {
            let line = text[..comment.start()].split('\n').count();
            let place = || Finding::new(Rule::NewDrift, Spot { line, ..Spot::file(&spot.path) }, String::new());
            Suppression::parse(&text, comment.range(), place)
        };
        let mut comments = DIRECTIVE.find_iter(&text).filter_map(parse);
        comments.any(|it| {
            it.has_reason && it.lines.contains(&spot.line) && it.names().any(|it| it == Rule::NewDrift.name())
        })
    };
    let before = findings.len();
    findings.retain(|it| !is_accepted(&it.spot) && !it.trace.iter().any(|it| is_accepted(&it.0)));
    before - findings.len()
}

fn in_code(evidence: &Evidence) -> Vec<Suppression> {
    let (program, mut found) = (&evidence.program, Vec::new());
    for unit in program.holding("vocable", Mention::Anyhow) {
        let text = &program.sources.file(unit).text;
        for span in DIRECTIVE.is_match(text).then(|| &program.module(unit).directives).into_iter().flatten() {
            let stale = || evidence.in_code(Rule::StaleEntry, Extent { unit, span: *span }, String::new());
            found.extend(Suppression::parse(text, span.range(), stale));
        }
    }
    found
}

/// Those in the documents that a finding can point into.
fn in_documents(evidence: &Evidence) -> Vec<Suppression> {
    let owned = evidence.owners.iter().flat_map(|owner| {
        owner
            .members
            .iter()
            .flatten()
            .filter_map(|it| it.mark.as_ref())
            .chain(owner.declared.iter().map(|it| &it.place))
    });
    let translated = evidence.sites.interpreters.iter().flat_map(|it| &it.untranslated).map(|it| &it.place);
    let documents: IndexMap<&str, &Document> =
        owned.chain(translated).map(|it| (&*it.document.path, &it.document)).collect();
    let mut found = Vec::new();
    for document in documents.into_values().filter(|it| evidence.program.sources.find(&it.path).is_none()) {
        for comment in DIRECTIVE.find_iter(&document.text) {
            let stale = || evidence.in_document(Rule::StaleEntry, &document.mark(comment.range()), "", String::new());
            found.extend(Suppression::parse(&document.text, comment.range(), stale));
        }
    }
    found
}

fn in_registry(evidence: &Evidence) -> Vec<Suppression> {
    let registry = &evidence.registry;
    let mut found = Vec::new();
    for file in &registry.files {
        let text = evidence.program.sources.files.text(&as_typed(file)).unwrap_or_default();
        for comment in DIRECTIVE.find_iter(&text) {
            let (before, mut at) = (&text[..comment.start()], registry.at.clone());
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
    let openings = || LANGUAGES.iter().flat_map(|it| it.conventions().preambles);
    let is_preamble = |text: &&str| openings().any(|opening| text.trim_start().starts_with(opening));
    let first = line + text[comment].lines().count();
    first..=first + following.take_while(is_preamble).count()
}
