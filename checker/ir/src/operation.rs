//! The operations on strings that the tracer works out.

/// The spelling of a scalar that stands for a pattern which matches nothing but white space.
pub const BLANKS: &str = r"/\s+/";

/// A pure function from strings to strings. The subject is the first operand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    /// `+`, which adds numbers and joins anything else.
    Add,
    /// A template's parts, joined.
    Interpolate,
    /// The language's conversion to a string.
    Show,
    Lower,
    Upper,
    Capitalize,
    Trim {
        start: bool,
        end: bool,
    },
    Replace {
        all: bool,
    },
    RemovePrefix,
    RemoveSuffix,
    Slice,
    /// The piece at this position after a split, or with `onward` any from there on.
    Piece {
        position: u8,
        onward: bool,
    },
    /// A split and then a join. The joiner comes before the separator.
    Rejoin,
    /// Fills a template's fields by name. The operands after it are names and values in turn, and each value is
    /// converted as [`Self::Interpolate`] does it. Only the language can read the template.
    FillByName,
    /// Likewise, but the operands are the values in order, converted as [`Self::Show`] does it.
    FillInOrder,
    /// What code that was lent the operand may have left in its place. Unless it is `deep`, that leaves
    /// a container alone.
    Altered {
        deep: bool,
    },
}

impl Operation {
    /// The results in the forms on which all languages agree, and `None` in any other.
    pub fn apply(self, operands: &[&str]) -> Option<Vec<String>> {
        let one = match (self, operands) {
            (Self::Add | Self::Interpolate, _) | (Self::Show, [_]) => operands.concat(),
            (Self::Lower, [text]) if text.is_ascii() => text.to_lowercase(),
            (Self::Upper, [text]) => text.to_uppercase(),
            (Self::Capitalize, [text]) if text.is_ascii() => {
                let (head, tail) = text.split_at(text.len().min(1));
                head.to_uppercase() + &tail.to_lowercase()
            }
            (Self::Trim { start, end }, [text, characters @ ..]) if characters.len() <= 1 => {
                let is_cut = |it: char| characters.first().map_or(it.is_whitespace(), |all| all.contains(it));
                let text = if start { text.trim_start_matches(is_cut) } else { text };
                if end { text.trim_end_matches(is_cut) } else { text }.to_owned()
            }
            (Self::Replace { .. }, [text, BLANKS, _]) | (Self::Rejoin, [text, _, BLANKS]) => {
                Some(*text).filter(|text| text.bytes().all(|byte| byte.is_ascii_graphic()))?.to_owned()
            }
            (Self::Rejoin, [text, joiner, separator @ ..]) => split(text, separator)?.join(joiner),
            (Self::Replace { all }, [text, from, to]) => text.replacen(from, to, if all { usize::MAX } else { 1 }),
            (Self::RemovePrefix, [text, prefix]) => text.strip_prefix(prefix).unwrap_or(text).to_owned(),
            (Self::RemoveSuffix, [text, suffix]) => text.strip_suffix(suffix).unwrap_or(text).to_owned(),
            (Self::Slice, [text, bounds @ ..]) if text.is_ascii() && bounds.len() <= 2 => {
                let bound = |position: usize, default: usize| match bounds.get(position).filter(|it| !it.is_empty()) {
                    None => Some(default),
                    Some(bound) => bound.parse::<isize>().ok().map(|offset| match usize::try_from(offset) {
                        Ok(offset) => offset.min(text.len()),
                        Err(_) => text.len().saturating_add_signed(offset),
                    }),
                };
                text.get(bound(0, 0)?..bound(1, text.len())?).unwrap_or_default().to_owned()
            }
            (Self::Piece { position, onward }, [text, separator @ ..]) => {
                let later = split(text, separator)?.into_iter().skip(position.into());
                return Some(later.take(if onward { usize::MAX } else { 1 }).map(str::to_owned).collect());
            }
            _ => return None,
        };
        Some(vec![one])
    }

    /// The position of the operand that a split is made at.
    pub fn separator(self) -> Option<usize> {
        match self {
            Self::Piece { .. } => Some(1),
            Self::Rejoin => Some(2),
            _ => None,
        }
    }
}

fn split<'t>(text: &'t str, separator: &[&str]) -> Option<Vec<&'t str>> {
    match separator {
        [separator] if !matches!(*separator, "" | BLANKS) => Some(text.split(separator).collect()),
        [] => Some(text.split_whitespace().collect()),
        _ => None,
    }
}
