//! Chooses the parser: oxc for code that it can read, and tree-sitter for the rest and as the reference.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use vocable_ir::Pace;

use super::{BLOCKS, mend, quick};
use crate::syntax::{Grammar, Tree};

static TYPESCRIPT: LazyLock<Grammar> =
    LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), BLOCKS));
static TSX: LazyLock<Grammar> = LazyLock::new(|| Grammar::new(tree_sitter_typescript::LANGUAGE_TSX.into(), BLOCKS));

#[derive(Clone, Copy)]
pub(super) enum Flavour {
    /// `<T>x` is a cast.
    Plain,
    /// Likewise, and `const a: T` needs no value.
    Declarations,
    Jsx,
}

impl Flavour {
    /// JavaScript may hold JSX under any name.
    pub fn of(path: &str) -> Self {
        match path.rsplit_once('.') {
            _ if !path.ends_with("ts") => Self::Jsx,
            Some((stem, _)) if stem.ends_with(".d") => Self::Declarations,
            _ => Self::Plain,
        }
    }

    fn grammar(self) -> &'static Grammar {
        match self {
            Self::Plain | Self::Declarations => &TYPESCRIPT,
            Self::Jsx => &TSX,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Parser {
    tries_oxc: bool,
}

impl Parser {
    pub fn new(pace: Pace) -> Self {
        Self { tries_oxc: pace == Pace::Quick }
    }

    /// Parses `ranges` of `source` as one text.
    pub fn parse<'t>(self, flavour: Flavour, source: &'t str, ranges: &[Range<usize>]) -> Tree<'t> {
        let start = ranges.first().map_or(0, |first| first.start);
        let quick = self.tries_oxc.then(|| quick::parse(source, start, &joined(source, ranges), flavour));
        quick.flatten().unwrap_or_else(|| Tree::parse(flavour.grammar(), source, ranges, &mend::MENDS))
    }

    /// Parses `range` of `source` as if it stood between two other texts.
    pub fn parse_between<'t>(
        self,
        flavour: Flavour,
        source: &'t str,
        range: Range<usize>,
        around: [&str; 2],
    ) -> Tree<'t> {
        let [before, after] = around;
        let start = range.start.checked_sub(before.len()).filter(|_| self.tries_oxc);
        start
            .and_then(|start| quick::parse(source, start, &[before, &source[range.clone()], after].concat(), flavour))
            .unwrap_or_else(|| Tree::parse_between(flavour.grammar(), source, range, around, &mend::MENDS))
    }
}

/// The text from the first range to the last, with line breaks for what lies between them.
fn joined<'t>(source: &'t str, ranges: &[Range<usize>]) -> Cow<'t, str> {
    let (first, last) = match ranges {
        [] => return "".into(),
        [only] => return source[only.clone()].into(),
        [first, .., last] => (first, last),
    };
    let mut text = String::with_capacity(last.end - first.start);
    for range in ranges {
        text += &"\n".repeat(range.start - first.start - text.len());
        text += &source[range.clone()];
    }
    text.into()
}
