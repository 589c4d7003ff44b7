//! The one form that every rule reports in.

use std::ops::Range;
use std::path::Path;

use vocable_semantics::{Location, Rule, Vocabulary, nearest};

use super::Evidence;
use crate::program::Extent;
use crate::sites::{Note, Producer, Written};
use crate::trace::Step;

/// A way with more steps shows its first and last.
const MAX_NOTES: usize = 6;

/// A place, with all that is needed to show it.
#[derive(Clone, PartialEq)]
pub struct Spot {
    pub path: String,
    pub line: usize,
    pub column: usize,
    /// The text of the line and the bytes of it that are meant, if the file could be read.
    pub excerpt: Option<(String, Range<usize>)>,
}

impl Spot {
    /// The path of `file` from the root, if it is inside it.
    pub fn path_of(file: &Path, root: Option<&Path>) -> String {
        let folder = file.parent().and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
        let inside =
            root.zip(folder).and_then(|(root, folder)| Some(folder.strip_prefix(root).ok()?.join(file.file_name()?)));
        inside.as_deref().unwrap_or(file).display().to_string()
    }

    /// The column after the marked text, if any is marked.
    pub fn end_column(&self) -> Option<usize> {
        let (line, bytes) = self.excerpt.as_ref().filter(|(_, bytes)| !bytes.is_empty())?;
        Some(self.column + line.get(bytes.clone())?.chars().count())
    }

    pub fn file(path: &str) -> Self {
        Self { path: path.to_owned(), line: 1, column: 1, excerpt: None }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Severity {
    Error,
    Warning,
    /// What a maintainer has approved.
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        }
    }
}

#[derive(Clone)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    pub vocabulary: Option<String>,
    pub value: Option<String>,
    pub spot: Spot,
    pub symbol: Option<String>,
    pub message: String,
    /// What to say under the marked text.
    pub label: String,
    pub help: String,
    /// How the value got there, from where it starts.
    pub trace: Vec<(Spot, String)>,
}

impl Finding {
    pub(super) fn new(rule: Rule, spot: Spot, message: String) -> Self {
        let (vocabulary, value, symbol, label, help, trace) = Default::default();
        Self { rule, severity: Severity::Error, vocabulary, value, spot, symbol, message, label, help, trace }
    }

    pub(super) fn identity(&self) -> impl Ord {
        (&self.spot.path, self.spot.line, self.spot.column, self.rule, &self.vocabulary, &self.value, &self.message)
    }

    pub(super) fn about(self, vocabulary: &Vocabulary) -> Self {
        Self { vocabulary: Some(vocabulary.name.clone()), ..self }
    }

    pub(super) fn value(self, value: &str) -> Self {
        Self { value: Some(value.to_owned()), ..self }
    }

    pub(super) fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub(super) fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Adds a step, unless its place is already shown.
    pub(super) fn note(mut self, spot: Spot, note: impl Into<String>) -> Self {
        let starts_there =
            |other: &Spot| (&other.path, other.line, other.column) == (&spot.path, spot.line, spot.column);
        if self.spot != spot && !self.trace.iter().any(|(known, _)| starts_there(known)) {
            self.trace.push((spot, note.into()));
        }
        self
    }

    pub(super) fn way(self, evidence: &Evidence, way: &[Note]) -> Self {
        let is_shown =
            |(position, _): &(usize, &Note)| *position < MAX_NOTES / 2 || way.len() - position <= MAX_NOTES / 2;
        way.iter().enumerate().filter(is_shown).fold(self, |finding, (_, note)| {
            let words = match note.step {
                Step::Read => "read from a slot here",
                Step::Decoded => "decoded here",
                Step::Passed => "passed here",
                Step::Returned => "returned here",
                Step::Stored => "stored here",
            };
            finding.note(evidence.spot(note.extent), words)
        })
    }
}

impl Evidence<'_> {
    pub fn spot(&self, extent: Extent) -> Spot {
        let source = self.program.sources.get(extent.file);
        let ((line, column), Range { start, end }) = (source.position(extent.span), extent.span.range());
        // A minified line can be the whole file.
        let near = source.text.floor_char_boundary(start.saturating_sub(2_000))
            ..source.text.floor_char_boundary(start + 2_000);
        let from =
            source.text[near.start..start].rfind('\n').map(|at| near.start + at + 1).or((near.start == 0).then_some(0));
        let excerpt = from.map(|from| {
            let text = source.text[from..near.end].lines().next().unwrap_or_default();
            (text.to_owned(), (start - from).min(text.len())..(end - from).min(text.len()))
        });
        Spot { path: source.path.to_string(), line, column, excerpt }
    }

    pub fn symbol(&self, extent: Extent) -> &'static str {
        self.program.module(extent.file).symbol_at(extent.span)
    }

    pub fn entry(&self, at: &Location) -> Spot {
        self.quoter.spot(at, Some(&self.program.sources.root))
    }

    pub(super) fn in_code(&self, rule: Rule, extent: Extent, message: String) -> Finding {
        Finding { symbol: Some(self.symbol(extent).to_owned()), ..Finding::new(rule, self.spot(extent), message) }
    }

    pub(super) fn in_registry(&self, rule: Rule, at: &Location, message: String) -> Finding {
        Finding::new(rule, self.entry(at), message)
    }

    /// A finding about one value that a site can write, with the way that the value came.
    pub(super) fn written(&self, rule: Rule, site: &Producer, written: &Written, message: String) -> Finding {
        let text = written.text.as_str();
        let label = if site.extent == written.origin { String::new() } else { format!("can be {text:?}") };
        let finding =
            self.in_code(rule, site.extent, message).about(&self.registry[site.vocabulary]).value(text).label(label);
        finding.note(self.spot(written.origin), "comes from here").way(self, &written.way)
    }
}

/// "did you mean …?" with the value that `text` is nearest to.
pub(super) fn suggestion(vocabulary: &Vocabulary, text: &str) -> Option<String> {
    let values = vocabulary.values.iter().filter(|value| value.legacy.is_none());
    nearest(text, values.map(|value| value.text.as_str())).map(|near| format!("did you mean {near:?}?"))
}

/// Some strings in quotes, with a count of the rest.
pub fn some_of(texts: &[&str]) -> String {
    let shown: Vec<String> = texts.iter().take(4).map(|text| format!("{text:?}")).collect();
    match texts.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
