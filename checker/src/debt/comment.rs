//! Finds and reads the comments that accept findings: `vocable: ignore[rule] reason`.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;
use vocable_analysis::program::Extent;
use vocable_ir::{Document, Mark, Mention};
use vocable_languages::LANGUAGES;
use vocable_semantics::Rule;

use crate::edit::Edit;
use crate::evidence::Evidence;
use crate::files::as_typed;
use crate::finding::{Finding, Spot};

/// What opens a comment in a registry or a document.
const OTHER_COMMENTS: [&str; 2] = ["#", "--"];

static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let openings = LANGUAGES.iter().flat_map(|it| it.conventions().comments).chain(&OTHER_COMMENTS);
    // The star of `/*` may be repeated, as in `/**`.
    let openings: Vec<String> = openings.map(|it| regex::escape(it).replace(r"\*", r"\*+")).collect();
    let pattern = format!(r#"(?:{})\s*vocable:\s*ignore\b(?:\[((?:"[^"\n]*"|[^\]])*)\])?(.*)"#, openings.join("|"));
    Regex::new(&pattern).expect("the pattern is valid")
});

static CLAUSE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"(?:"[^"]*"|[^,])+"#).expect("the pattern is valid"));

pub(super) struct Comment {
    /// From what opens the directive to the comment's end.
    mark: Mark,
    /// What to report if it accepts nothing, but for the words.
    pub stale: Finding,
    pub lines: RangeInclusive<usize>,
    pub clauses: Vec<Clause>,
    pub has_reason: bool,
}

/// One of the things between the brackets.
pub(super) struct Clause {
    pub rule: String,
    pub takes: Takes,
    /// Within the comment.
    range: Range<usize>,
}

/// From the narrowest to the one that guesses most, which is the order in which they take findings.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Takes {
    /// `rule=paid`
    Value(String),
    /// `rule=*`
    All,
    One,
}

impl Clause {
    fn parse(text: &str, start: usize) -> Self {
        let (own, start) = (text.trim(), start + text.len() - text.trim_start().len());
        let (rule, takes) = match own.split_once('=').map(|(rule, it)| (rule.trim(), it.trim())) {
            None => (own, Takes::One),
            Some((rule, "*")) => (rule, Takes::All),
            Some((rule, value)) => (rule, Takes::Value(value.trim_matches('"').to_owned())),
        };
        Self { rule: rule.to_owned(), takes, range: start..start + own.len() }
    }

    pub fn covers(&self, finding: &Finding) -> bool {
        finding.rule.name() == self.rule
            && !matches!(&self.takes, Takes::Value(it) if finding.value.as_ref() != Some(it))
    }
}

/// The clause that accepts the findings of a rule about one value.
pub(super) fn naming(rule: &str, value: &str) -> String {
    let is_plain = value != "*" && !value.contains([',', ']', ' ']);
    if is_plain { format!("{rule}={value}") } else { format!("{rule}=\"{value}\"") }
}

impl Comment {
    fn parse(mark: Mark, stale: impl FnOnce(&Mark) -> Finding) -> Option<Self> {
        let (text, whole) = (&mark.document.text, mark.span.range());
        let parts = DIRECTIVE.captures(&text[whole.clone()])?;
        let (stale, start) = (stale(&mark), parts.get(0)?.start());
        let listed = parts.get(1).into_iter().flat_map(|all| {
            CLAUSE.find_iter(all.as_str()).map(move |it| Clause::parse(it.as_str(), all.start() + it.start() - start))
        });
        let mut clauses = Vec::from_iter(listed);
        clauses.extend(clauses.is_empty().then(|| Clause::parse("", 0)));
        let (lines, has_reason) =
            (governed_lines(text, whole.clone(), stale.spot.line), parts[2].contains(char::is_alphanumeric));
        Some(Self { mark: mark.document.mark(whole.start + start..whole.end), stale, lines, clauses, has_reason })
    }

    pub fn governs(&self, spot: &Spot) -> bool {
        spot.path == self.stale.spot.path && self.lines.contains(&spot.line)
    }

    pub fn rewriting(&self, clause: &Clause, value: &str) -> Edit {
        Edit::within(&self.mark, clause.range.clone(), naming(&clause.rule, value))
    }

    /// The edit that leaves only the clauses at `kept`. With none it deletes the comment, and a line that it had to itself.
    pub fn keeping(&self, kept: &[usize]) -> Option<Edit> {
        let (text, Range { start, end }) = (&self.mark.document.text, self.mark.span.range());
        if !kept.is_empty() {
            let written = Vec::from_iter(kept.iter().map(|it| &text[start..][self.clauses[*it].range.clone()]));
            let all = self.clauses.first()?.range.start..self.clauses.last()?.range.end;
            return Some(Edit::within(&self.mark, all, written.join(", ")));
        }
        let own = &text[start..end];
        // Another tool's comment may follow, as in `# vocable: ignore[…] reason  # noqa`.
        let other = own.find(']').and_then(|at| Some(at + own[at..].find("  #").or(own[at..].find(" # noqa"))?));
        if let Some(at) = other.filter(|_| own.starts_with('#')) {
            return Some(Edit::within(&self.mark, 0..own.len() - own[at..].trim_start().len(), ""));
        }
        // It is only the end of a longer comment.
        if own.ends_with("*/") != own.starts_with("/*") {
            return None;
        }
        let is_in_braces = text[..start].ends_with('{') && text[end..].starts_with('}');
        let (start, end) = if is_in_braces { (start - 1, end + 1) } else { (start, end) };
        let (start, rest) =
            (text[..start].trim_end_matches([' ', '\t']).len(), text[end..].trim_start_matches([' ', '\t']));
        let starts_line = start == 0 || text[..start].ends_with('\n');
        let range = match rest.strip_prefix('\n') {
            Some(next) if starts_line => start..text.len() - next.len(),
            _ if starts_line => self.mark.span.range().start..text.len() - rest.len(),
            _ => start..end,
        };
        Some(Edit { path: self.mark.document.path.to_string(), range, text: String::new() })
    }
}

/// Those in the code, in the documents that a finding can point into, and in the registry.
pub(super) fn all(evidence: &Evidence) -> Vec<Comment> {
    let owned = evidence.owners.iter().flat_map(|owner| {
        let members = owner.members.iter().flatten().filter_map(|it| it.mark.as_ref());
        members.chain(owner.declared.iter().map(|it| &it.place))
    });
    let translated = evidence.sites.interpreters.iter().flat_map(|it| &it.untranslated).map(|it| &it.place);
    let documents: IndexMap<&str, &Document> =
        owned.chain(translated).map(|it| (&*it.document.path, &it.document)).collect();
    let mut found = in_code(evidence);
    for document in documents.into_values().filter(|it| evidence.program.sources.find(&it.path).is_none()) {
        found.extend(in_document(document, Some("")));
    }
    for file in &evidence.registry.files {
        let text = evidence.program.sources.files.text(&as_typed(file)).unwrap_or_default();
        found.extend(in_document(&Document { path: evidence.quoter.path(file).into(), text }, None));
    }
    found
}

pub(super) fn in_code(evidence: &Evidence) -> Vec<Comment> {
    let (program, mut found) = (&evidence.program, Vec::new());
    for unit in program.holding("vocable", Mention::Anyhow) {
        let text = &program.sources.file(unit).text;
        for span in DIRECTIVE.is_match(text).then(|| &program.module(unit).directives).into_iter().flatten() {
            let extent = Extent { unit, span: *span };
            found.extend(Comment::parse(program.mark(extent), |_| {
                evidence.in_code(Rule::StaleEntry, extent, String::new())
            }));
        }
    }
    found
}

pub(super) fn in_document(document: &Document, symbol: Option<&str>) -> Vec<Comment> {
    let stale = |mark: &Mark| Finding {
        symbol: symbol.map(str::to_owned),
        ..Finding::new(Rule::StaleEntry, Spot::in_document(mark), String::new())
    };
    DIRECTIVE.find_iter(&document.text).filter_map(|it| Comment::parse(document.mark(it.range()), stale)).collect()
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
