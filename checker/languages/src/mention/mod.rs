//! Tells from the text alone how each word stands, in the languages that write attributes, strings and
//! assignments much as C does.

mod target;

use std::sync::LazyLock;

use regex::bytes::Regex;
use vocable_ir::{Mention, Mentions, ascii_words_in, is_word_byte, words_in};

/// One word, with the text around it.
pub(crate) struct Occurrence<'t> {
    pub earlier: &'t [u8],
    pub word: &'t str,
    rest: &'t [u8],
    /// The nearest byte before it that is neither white space nor a backslash.
    pub before: Option<u8>,
    /// The nearest byte after it that is no space.
    pub after: Option<u8>,
}

/// Where those languages differ.
#[derive(Clone, Copy)]
pub(crate) struct Lexicon {
    /// A `#` starts a comment. Otherwise it may be part of a target, as in `this.#status`.
    pub has_hash_comments: bool,
    /// A field's name may be a number, as in `pair.0`. Otherwise digits after a dot are a fraction.
    pub has_numbered_fields: bool,
}

pub(crate) fn occurrences(text: &str) -> impl Iterator<Item = Occurrence<'_>> {
    ascii_words_in(text).map(|(start, word)| {
        let (earlier, rest) = (&text.as_bytes()[..start], &text.as_bytes()[start + word.len()..]);
        let before = earlier.iter().copied().rfind(|byte| !byte.is_ascii_whitespace() && *byte != b'\\');
        Occurrence { earlier, word, rest, before, after: rest.iter().copied().find(|byte| *byte != b' ') }
    })
}

impl Occurrence<'_> {
    /// All but [`Mention::Keyword`], which few languages have.
    #[inline(always)]
    pub fn mentions(&self, lexicon: Lexicon) -> Mentions {
        let is_dotted =
            self.before == Some(b'.') && (lexicon.has_numbered_fields || !self.word.as_bytes()[0].is_ascii_digit());
        let is_assigned = is_dotted
            && !matches!(self.rest.first(), Some(b'(' | b'.' | b'['))
            && target::may_be_assigned(line_of(self.earlier), self.rest, lexicon);
        let is_renamed =
            matches!(self.after, Some(b'a' | b'\t' | b'\n')) && self.rest.trim_ascii_start().starts_with(b"as ");
        let is_quoted = matches!(self.after, Some(b'"' | b'\'' | b'`'));
        (Mentions::ANYHOW.with(Mention::Dotted, is_dotted).with(Mention::Assigned, is_assigned))
            .with(Mention::Quoted, is_quoted)
            .with(Mention::Renamed, is_renamed)
            .with(Mention::Member, is_dotted || !self.is_variable())
            .with(Mention::Attribute, is_dotted || is_quoted && !self.is_item_key())
    }

    #[inline(always)]
    fn is_item_key(&self) -> bool {
        match (self.earlier, self.rest) {
            ([.., b'"' | b'\''], [b'"' | b'\'', b':', ..]) => true,
            ([.., last, b'[', b'"' | b'\''], [b'"' | b'\'', b']', ..]) => last.is_ascii_alphanumeric() || *last == b']',
            ([earlier @ .., b'"' | b'\''], [b'"' | b'\'', ..]) => earlier.ends_with(b".get("),
            _ => false,
        }
    }

    /// Whether the signs beside it show that it is no field's name, given that no dot comes before it.
    #[inline(always)]
    fn is_variable(&self) -> bool {
        let earlier = self.earlier.strip_suffix(b" ").unwrap_or(self.earlier);
        match (earlier.last(), self.after) {
            (Some(b'"' | b'\'' | b'`' | b'#' | b'.'), _) | (_, Some(b'"' | b'\'' | b'`')) => false,
            _ if matches!(earlier, [.., b'$', b'{'] | [.., b' ' | b'(', b'c', b'o', b'n', b's', b't']) => true,
            (_, Some(b'=' | b'!')) => matches!(self.rest.trim_ascii_start(), [_, b'=', ..]),
            (Some(b'('), _) | (_, Some(b'.' | b'[' | b']' | b'&' | b'|' | b'a'..=b'z')) | (Some(b','), Some(b')')) => {
                true
            }
            (Some(b','), Some(b':')) => {
                [&b": unknown"[..], b": string,", b": string)"].iter().any(|it| self.rest.starts_with(it))
            }
            (Some(b'=' | b'[' | b'!' | b'&' | b'|' | b'+' | b':'), after) => after != Some(b':'),
            _ => earlier.ends_with(b" return"),
        }
    }
}

/// The end of the last line.
pub(crate) fn line_of(text: &[u8]) -> &[u8] {
    let near = &text[text.len().saturating_sub(200)..];
    &near[memchr::memrchr(b'\n', near).map_or(0, |at| at + 1)..]
}

/// Each `new` in `name as new`.
pub(crate) fn renamed_by_as<'t>(text: &'t str, name: &str) -> Vec<&'t str> {
    let new_name = |at: usize| {
        let mut following = words_in(&text[at..]).map(|(_, word)| word);
        (following.next()? == name && following.next()? == "as").then(|| following.next())?
    };
    memchr::memmem::find_iter(text.as_bytes(), name).filter_map(new_name).collect()
}

/// Whether a backslash joins the halves of a word across lines, or starts an escape that spells a letter, a digit
/// or an underscore by its code. `spells_by_name` is given the text from any other backslash on.
pub(crate) fn has_obscure_escape(text: &str, spells_by_name: fn(&[u8]) -> bool) -> bool {
    static BY_CODE: LazyLock<Regex> = LazyLock::new(|| {
        let code = "(3[0-9]|[46][1-9a-f]|[57][0-9a]|5f)";
        let pattern = format!(r"(?i-u)^\\((x|u00|u\{{0*|u000000){code}|0?[67][0-7]|1[0-7][0-7])");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    let bytes = text.as_bytes();
    memchr::memchr_iter(b'\\', bytes).any(|at| match &bytes[at + 1..] {
        [b'\n', next, ..] => is_word_byte(*next) && at > 0 && is_word_byte(bytes[at - 1]),
        [b'n' | b'"' | b'\\', ..] => false,
        _ => BY_CODE.is_match(&bytes[at..]) || spells_by_name(&bytes[at..]),
    })
}
