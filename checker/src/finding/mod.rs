//! The one form that every rule reports in.

mod quoter;
mod spot;

use vocable_analysis::program::Program;
use vocable_analysis::sites::{Note, Step};
use vocable_ir::Order;
use vocable_semantics::{Level, Registry, Rule, Vocabulary, nearest};

pub use quoter::Quoter;
pub use spot::Spot;

use crate::edit::Edit;

/// A way with more steps shows its first and last.
const MAX_NOTES: usize = 6;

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
    /// That vocabulary is no entry of the registry's.
    pub is_inferred: bool,
    pub value: Option<String>,
    pub spot: Spot,
    pub symbol: Option<String>,
    pub message: String,
    /// What to say under the marked text.
    pub label: String,
    pub help: String,
    /// How the value got there, from where it starts.
    pub trace: Vec<(Spot, String)>,
    pub fix: Option<Fix>,
}

/// Edits that mend a finding and are safe to make unasked.
#[derive(Clone)]
pub struct Fix {
    pub message: String,
    pub edits: Vec<Edit>,
    /// The line and column at which each edit starts and ends.
    pub places: Vec<[(usize, usize); 2]>,
    /// It drops what accepts a finding that is gone. Another fix may bring that finding back, and so goes first.
    pub is_tidying: bool,
}

impl Fix {
    pub fn new(message: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { message: message.into(), edits, places: Vec::new(), is_tidying: false }
    }

    pub fn tidying(message: &str, edits: Vec<Edit>) -> Self {
        Self { is_tidying: true, ..Self::new(message, edits) }
    }
}

impl Finding {
    pub fn new(rule: Rule, spot: Spot, message: String) -> Self {
        let (vocabulary, value, symbol, label, help, trace, fix) = Default::default();
        Self {
            rule,
            severity: Severity::Error,
            vocabulary,
            is_inferred: false,
            value,
            spot,
            symbol,
            message,
            label,
            help,
            trace,
            fix,
        }
    }

    fn identity(&self) -> impl Ord {
        (&self.spot.path, self.spot.line, self.spot.column, self.rule, &self.vocabulary, &self.value, &self.message)
    }

    pub fn about(self, vocabulary: &Vocabulary) -> Self {
        Self { vocabulary: Some(vocabulary.name.clone()), ..self }
    }

    pub fn value(self, value: &str) -> Self {
        Self { value: Some(value.to_owned()), ..self }
    }

    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    /// Adds a step, unless its place is already shown.
    pub fn note(mut self, spot: Spot, note: impl Into<String>) -> Self {
        let starts_there =
            |other: &Spot| (&other.path, other.line, other.column) == (&spot.path, spot.line, spot.column);
        if self.spot != spot && !self.trace.iter().any(|(known, _)| starts_there(known)) {
            self.trace.push((spot, note.into()));
        }
        self
    }

    pub fn way(self, program: &Program, way: &[Note]) -> Self {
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
            finding.note(Spot::in_code(program.sources.file(note.extent.unit), note.extent.span), words)
        })
    }
}

/// Gives each finding its configured level, and puts them in order of place, each once.
pub fn order(registry: &Registry, findings: &mut Vec<Finding>) {
    findings.retain(|finding| registry.level(finding.rule) != Level::Off);
    let softened = findings.iter_mut().filter(|finding| registry.level(finding.rule) == Level::Warning);
    softened.for_each(|finding| finding.severity = Severity::Warning);
    findings.order_by(|one, other| one.identity().cmp(&other.identity()));
    findings.dedup_by(|one, other| one.identity() == other.identity());
}

/// "did you mean …?" with the value that `text` is nearest to.
pub fn suggestion(vocabulary: &Vocabulary, text: &str) -> Option<String> {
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
