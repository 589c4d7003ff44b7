//! What is wrong with a registry, and where.

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::decode::Text;
use crate::limit::{self, Limit};

/// A message that quotes more of the registry than this is cut short.
const MAX_MESSAGE_BYTES: usize = 4000;
/// How many pairs of letters may be compared in the search for nearest names.
const MAX_HINT_WORK: usize = 1 << 28;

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

    pub(crate) fn start_of_built_in(name: &str) -> Self {
        Self::start_of(Path::new(&format!("<{name}>")))
    }

    /// Whether it is in a registry that the user cannot edit.
    #[doc(hidden)]
    pub fn is_built_in(&self) -> bool {
        self.file.to_str().is_some_and(|file| file.starts_with('<') && file.ends_with('>'))
    }

    /// The character that follows `start`, with which the file begins.
    pub(crate) fn after(file: &Path, start: &str) -> Self {
        let lines = start.trim_start_matches('\u{feff}').split('\n');
        let column = lines.clone().next_back().map_or(0, |line| line.chars().count()) + 1;
        Self { file: file.into(), line: lines.count(), column, width: 1 }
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
    #[doc(hidden)]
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
    #[doc(hidden)]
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

/// The problems so far, and how much of each limit is used.
#[derive(Default)]
pub(crate) struct Problems {
    found: Vec<Problem>,
    spent: HashMap<Limit, usize>,
    hint_work: usize,
    /// A limit was passed. What is left undone after that would look like more problems.
    is_stopped: bool,
}

impl Problems {
    fn push(&mut self, at: &Location, mut message: String, help: Option<String>) {
        if self.spend(limit::PROBLEMS, 1, at).is_none() {
            return;
        }
        if message.len() > MAX_MESSAGE_BYTES {
            message = format!("{}…", &message[..message.floor_char_boundary(MAX_MESSAGE_BYTES)]);
        }
        self.found.push(Problem { at: at.clone(), message, help });
    }

    pub fn add(&mut self, at: &Location, message: impl Into<String>) {
        self.push(at, message.into(), None);
    }

    pub fn advise(&mut self, at: &Location, message: impl Into<String>, help: impl Into<String>) {
        self.push(at, message.into(), Some(help.into()));
    }

    /// `None` if `amount` is past the limit, or some limit was passed before. The work must then be skipped.
    pub fn within(&mut self, limit: Limit, amount: usize, at: &Location) -> Option<()> {
        if amount > limit.most && !std::mem::replace(&mut self.is_stopped, true) {
            let message = format!("this is past the limit of {} {}", limit.most, limit.of);
            self.found.push(Problem { at: at.clone(), message, help: None });
        }
        (!self.is_stopped).then_some(())
    }

    /// Likewise for `amount` and all that was spent before.
    pub fn spend(&mut self, limit: Limit, amount: usize, at: &Location) -> Option<()> {
        let spent = self.spent.entry(limit).or_default();
        *spent = spent.saturating_add(amount);
        let spent = *spent;
        self.within(limit, spent, at)
    }

    /// Allows for copies of values, each with so many bytes.
    pub fn take(&mut self, sizes: impl Iterator<Item = usize>, at: &Location) -> Option<()> {
        self.spend(limit::COPIES, 0, at)?;
        let (count, bytes) = sizes.fold((0, 0), |(count, bytes), size| (count + 1, bytes + size));
        self.spend(limit::COPIES, count, at)?;
        self.spend(limit::EXPANDED_BYTES, bytes, at)
    }

    /// Reports a `name` that is not among `known`, with the nearest one or a short list.
    pub fn unknown(&mut self, at: &Location, message: String, name: &str, known: &mut dyn Iterator<Item = &str>) {
        let count = known.size_hint().0;
        self.hint_work = self.hint_work.saturating_add(count.saturating_mul(name.len().max(16).pow(2)));
        if self.hint_work > MAX_HINT_WORK {
            return self.add(at, message);
        }
        let known: Vec<&str> = known.collect();
        match nearest(name, known.iter().copied()) {
            Some(near) => self.advise(at, message, format!("did you mean `{near}`?")),
            None if (1..=12).contains(&count) => {
                self.advise(at, message, format!("expected one of `{}`", known.join("`, `")));
            }
            None => self.add(at, message),
        }
    }

    pub fn duplicate(&mut self, at: &Location, what: &str, first: &Location) {
        let (at, first) = if at.is_built_in() { (first, at) } else { (at, first) };
        self.advise(at, format!("{what} appears twice"), format!("the first is at {first}"));
    }

    /// Reports that `name` is no `what`, and gives `None`.
    pub fn missing<'a, T>(&mut self, name: &Text, what: &str, mut known: impl Iterator<Item = &'a str>) -> Option<T> {
        self.unknown(&name.at, format!("unknown {what} `{}`", name.value), &name.value, &mut known);
        None
    }

    /// The position of `name` in a short list. If it has none, that is reported.
    pub fn position(&mut self, name: &Text, what: &str, known: &[&str]) -> Option<usize> {
        known.iter().position(|it| *it == name.value).or_else(|| self.missing(name, what, known.iter().copied()))
    }

    pub fn count(&self) -> usize {
        self.found.len()
    }

    pub fn finish<T>(self, value: T) -> Result<T, Invalid> {
        if self.found.is_empty() { Ok(value) } else { Err(Invalid::new(self.found)) }
    }
}
