//! The text of string and character literals.

use crate::syntax::Syntax;

/// `None` for anything else, such as a string of bytes.
pub(super) fn literal(node: Syntax) -> Option<String> {
    let text = node.text();
    match node.kind() {
        "raw_string_literal" => {
            let quoted = text.strip_prefix('r')?.trim_matches('#');
            Some(quoted.get(1..quoted.len().checked_sub(1)?)?.to_owned())
        }
        "string_literal" | "char_literal" if text.starts_with(['"', '\'']) => unescape(text.get(1..text.len() - 1)?),
        _ => None,
    }
}

fn unescape(mut rest: &str) -> Option<String> {
    let mut text = String::new();
    while let Some((before, after)) = rest.split_once('\\') {
        text += before;
        let mut letters = after.chars();
        let (letter, following) = (letters.next()?, letters.as_str());
        let coded = |digits: &str| char::from_u32(u32::from_str_radix(&digits.replace('_', ""), 16).ok()?);
        let (meant, next) = match letter {
            '\n' => (None, following.trim_start()),
            'x' => (Some(coded(following.get(..2)?)?), &following[2..]),
            'u' => following
                .strip_prefix('{')?
                .split_once('}')
                .and_then(|(digits, next)| Some((Some(coded(digits)?), next)))?,
            'n' => (Some('\n'), following),
            'r' => (Some('\r'), following),
            't' => (Some('\t'), following),
            '0' => (Some('\0'), following),
            other => (Some(other), following),
        };
        text.extend(meant);
        rest = next;
    }
    Some(text + rest)
}
