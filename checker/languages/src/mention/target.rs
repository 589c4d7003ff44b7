//! Tells from the text alone whether `x.name` could be the target of an assignment.
//!
//! It may say so of one that is not, and never denies one that is.

use vocable_ir::is_word_byte;

use super::Lexicon;

/// Past this many bytes of what could be a list of targets, it is taken to be one.
const MAX_SCAN: usize = 2_000;

/// `line` is the text of the line up to the name, and `rest` all that follows the name.
pub(super) fn may_be_assigned(line: &[u8], rest: &[u8], lexicon: Lexicon) -> bool {
    let has_word = |word: &[u8]| memchr::memchr_iter(word[0], line).any(|at| line[at..].starts_with(word));
    // A loop's targets come before its `in` or `of`.
    let is_loops = (has_word(b"for ") || has_word(b"for(")) && !has_word(b" in ") && !has_word(b" of ");
    if is_loops || has_word(b"as ") {
        return true;
    }
    let (mut last, mut is_alone, mut in_comment) = (b'.', true, false);
    for (at, byte) in rest.iter().copied().enumerate().take(MAX_SCAN) {
        let next = rest.get(at + 1).copied().unwrap_or_default();
        match byte {
            b'\n' if matches!(last, b',' | b'(' | b'[' | b'{' | b'\\') => in_comment = false,
            b'\n' => match rest[at..].trim_ascii_start().first() {
                Some(b')' | b']' | b'}' | b'=') => in_comment = false,
                _ => return false,
            },
            _ if in_comment => {}
            b'#' if lexicon.has_hash_comments => in_comment = true,
            b'/' if matches!(next, b'/' | b'*') && !rest[at..].starts_with(b"//=") => return true,
            b' ' | b'\t' => {}
            b'=' if matches!(next, b'=' | b'>') || last == b'!' && rest[at - 1] == b'!' => return false,
            b'=' if !is_alone && is_word_byte(rest[at - 1]) && is_argument(line, &rest[..at]) => {
                return false;
            }
            b'=' => return true,
            b'(' | b'.' | b'[' if is_alone => return false,
            // These may be the start of `+=` and its kin, or of `++`.
            b'+' | b'-' if is_alone && next == byte => return true,
            b'+' | b'-' | b'*' | b'/' | b'%' | b'|' | b'&' | b'^' | b'?' | b'<' | b'>' | b'@' | b'!' if is_alone => {
                last = byte
            }
            b';' | b'+' | b'-' | b'/' | b'%' | b'&' | b'^' | b'?' => return false,
            _ => (last, is_alone) = (byte, false),
        }
    }
    rest.len() > MAX_SCAN
}

/// Whether a `name=` that follows `between` is a keyword of the call that the target stands in.
fn is_argument(line: &[u8], between: &[u8]) -> bool {
    let has_closed = between.contains(&b')') && !between.contains(&b'(');
    !has_closed && (line.contains(&b'(') || between.contains(&b'\n'))
}
