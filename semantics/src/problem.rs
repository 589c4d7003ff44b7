//! What is wrong with a registry, and where.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::decode::Text;

/// A place in a registry file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Location {
    /// The file, spelt as it was given to the loader or joined from an `include`.
    pub file: Arc<Path>,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// How many characters of that line the item covers.
    pub width: usize,
}

impl Location {
    pub(crate) fn start_of(file: &Path) -> Self {
        Self { file: file.into(), line: 1, column: 1, width: 0 }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.display(), self.line, self.column)
    }
}

/// One reason why a registry is refused.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Problem {
    pub at: Location,
    pub message: String,
    pub help: Option<String>,
}

impl Problem {
    /// For a tool that finds more to refuse than the loader does.
    pub fn new(at: &Location, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { at: at.clone(), message: message.into(), help: Some(help.into()) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.at, self.message)?;
        self.help.iter().try_for_each(|help| write!(f, " ({help})"))
    }
}

/// A refused registry, with all its problems in the order of the text.
#[derive(Debug, thiserror::Error)]
#[error("{}", .problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
#[non_exhaustive]
pub struct Invalid {
    pub problems: Vec<Problem>,
}

impl Invalid {
    /// Sorts the problems, and drops repeats.
    pub fn new(mut problems: Vec<Problem>) -> Self {
        problems.sort();
        problems.dedup();
        Self { problems }
    }
}

/// The candidate that `word` is most likely a misspelling of, if any is close.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let allowed = (length + 1).div_ceil(3).min(length.saturating_sub(1));
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

#[derive(Default)]
pub(crate) struct Problems(Vec<Problem>);

impl Problems {
    pub fn add(&mut self, at: &Location, message: impl Into<String>) {
        self.0.push(Problem { at: at.clone(), message: message.into(), help: None });
    }

    pub fn advise(&mut self, at: &Location, message: impl Into<String>, help: impl Into<String>) {
        self.0.push(Problem::new(at, message, help));
    }

    /// Reports a `name` that is not among `known`, with the nearest one or a short list.
    pub fn unknown(&mut self, at: &Location, message: String, name: &str, known: &[&str]) {
        match nearest(name, known.iter().copied()) {
            Some(near) => self.advise(at, message, format!("did you mean `{near}`?")),
            None if (1..=12).contains(&known.len()) => {
                self.advise(at, message, format!("expected one of `{}`", known.join("`, `")));
            }
            None => self.add(at, message),
        }
    }

    pub fn duplicate(&mut self, at: &Location, what: &str, first: &Location) {
        self.advise(at, format!("{what} appears twice"), format!("the first is at {first}"));
    }

    /// The position of `name` among `known`. If it has none, that is reported.
    pub fn position(&mut self, name: &Text, what: &str, known: &[&str]) -> Option<usize> {
        let position = known.iter().position(|it| *it == name.value);
        if position.is_none() {
            self.unknown(&name.at, format!("unknown {what} `{}`", name.value), &name.value, known);
        }
        position
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn finish<T>(self, value: T) -> Result<T, Invalid> {
        if self.0.is_empty() { Ok(value) } else { Err(Invalid::new(self.0)) }
    }
}
