//! Tokens, and the insides of strings.

use super::{Parser, Read};
use vocable_ir::Span;

pub(super) const NEWLINE: &str = "newline";
pub(super) const END: &str = "end";

#[derive(Clone, Copy, Default)]
pub(super) struct Token {
    /// For a keyword or an operator, its text.
    pub kind: &'static str,
    pub span: Span,
}

/// The one of these strings that `$text` is, or with `..` the first that it starts with.
macro_rules! among {
    ($text:expr; $($known:literal)*) => {
        match $text { $(text if text == $known.as_bytes() => Some($known),)* _ => None }
    };
    ($text:expr, ..; $($known:literal)*) => {
        match $text { $(text if text.starts_with($known.as_bytes()) => Some($known),)* _ => None }
    };
}

fn keyword(word: &[u8]) -> Option<&'static str> {
    among!(word; "False" "None" "True" "and" "as" "assert" "async" "await" "break" "class" "continue" "def" "del" "elif"
        "else" "except" "finally" "for" "from" "global" "if" "import" "in" "is" "lambda" "nonlocal" "not" "or" "pass"
        "raise" "return" "try" "while" "with" "yield")
}

fn operator(rest: &[u8]) -> Option<&'static str> {
    among!(rest, ..; "(" ")" "," "[" "]" "{" "}" "..." "." ":=" ":" "==" "=" "->" "!=" "!" ";" "~" "**=" "//=" ">>=" "<<="
        "**" "//" ">>" "<<" "<=" ">=" "+=" "-=" "*=" "/=" "%=" "&=" "|=" "^=" "@=" "+" "-" "*" "/" "%" "&" "|" "^" "@" "<" ">")
}

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_'
}

impl Parser<'_> {
    fn run(&self, at: usize, belongs: impl Fn(&u8) -> bool) -> usize {
        at + self.text[at..].iter().take_while(|byte| belongs(byte)).count()
    }

    /// The end of the spaces and the comment at `at`.
    fn skip(&mut self, at: usize) -> usize {
        let start = self.run(at, |byte| *byte == b' ');
        if self.text.get(start) != Some(&b'#') {
            return start;
        }
        let end = memchr::memchr(b'\n', &self.text[start..]).map_or(self.text.len(), |length| start + length);
        self.tree.comments.push(Span::from(start..end));
        end
    }

    /// Goes to the first token of the next statement, from the start of a line.
    pub(super) fn start_line(&mut self, mut line: usize) -> Read {
        loop {
            let at = self.skip(line);
            match self.text.get(at) {
                Some(b'\n') => line = at + 1,
                Some(_) => {
                    self.indent = at - line;
                    return self.advance(at);
                }
                None => {
                    self.token = Token { kind: END, span: Span::from(at..at) };
                    return Some(());
                }
            }
        }
    }

    pub(super) fn end_line(&mut self) -> Read {
        self.is(NEWLINE).then(|| self.start_line(self.token.span.range().end))?
    }

    /// Makes the first token from `at` on the next one.
    pub(super) fn advance(&mut self, mut at: usize) -> Read {
        let (kind, end) = loop {
            at = self.skip(at);
            match self.text[at..] {
                [] => break (NEWLINE, at),
                [b'\n', ..] if self.brackets == 0 => break (NEWLINE, at + 1),
                [b'\n', ..] => at += 1,
                [b'\\', b'\n', ..] => {
                    self.tree.comments.push(Span::from(at..at + 2));
                    at += 2;
                }
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => break self.number(at)?,
                [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'"' | b'\'', ..] => break self.word(at)?,
                ref rest => {
                    let kind = operator(rest)?;
                    self.brackets += usize::from(matches!(rest[0], b'(' | b'[' | b'{'));
                    self.brackets = self.brackets.checked_sub(usize::from(matches!(rest[0], b')' | b']' | b'}')))?;
                    break (kind, at + kind.len());
                }
            }
        };
        self.token = Token { kind, span: Span::from(at..end) };
        Some(())
    }

    /// A name, a keyword, or a string's prefix and quotes.
    fn word(&self, at: usize) -> Option<(&'static str, usize)> {
        let end = self.run(at, is_letter);
        let (word, rest) = (&self.text[at..end], &self.text[end..]);
        let Some(quote @ (b'"' | b'\'')) = rest.first() else {
            return Some((keyword(word).unwrap_or("identifier"), end));
        };
        let is_prefix = word.len() <= 2 && word.iter().all(|letter| b"rbfuRBFU".contains(letter));
        is_prefix.then_some(("string_start", end + if rest.starts_with(&[*quote; 3]) { 3 } else { 1 }))
    }

    fn number(&self, at: usize) -> Option<(&'static str, usize)> {
        let digits = |at| self.run(at, |byte| byte.is_ascii_digit() || *byte == b'_');
        if let [b'0', b'x' | b'o' | b'b', ..] = self.text[at..] {
            return Some(("integer", self.run(at + 2, u8::is_ascii_hexdigit)));
        }
        let whole = digits(at);
        let mut end = if self.text.get(whole) == Some(&b'.') { digits(whole + 1) } else { whole };
        if let [b'e' | b'E', b'+' | b'-' | b'0'..=b'9', ..] = self.text[end..] {
            end = digits(end + 2);
        }
        (!self.text.get(end).is_some_and(is_letter)).then_some((if end == whole { "integer" } else { "float" }, end))
    }

    pub(super) fn string(&mut self) -> Read {
        let text = self.text;
        let opening = &text[self.token.span.range()];
        let (prefix, quotes) = opening.split_at(opening.iter().take_while(|it| is_letter(it)).count());
        let is_formatted = prefix.iter().any(|letter| letter.eq_ignore_ascii_case(&b'f'));
        self.tree.leaf("string_start", true, self.token.span);
        let mut start = self.token.span.range().end;
        let mut at = start;
        loop {
            let is_closed = match text[at..] {
                [b'\\', b'N', ..] if is_formatted => return None,
                [b'\\', b'{' | b'}', ..] => false,
                [b'\\', _, ..] | [b'{', b'{', ..] | [b'}', b'}', ..] => {
                    at += 2;
                    continue;
                }
                [b'}', ..] if is_formatted => return None,
                [b'\n', ..] if quotes.len() == 1 => return None,
                [first, ..] => first == quotes[0] && text[at..].starts_with(quotes),
                [] => return None,
            };
            if !is_closed && (text[at] != b'{' || !is_formatted) {
                at += 1;
                continue;
            }
            if start < at {
                self.tree.leaf("string_content", true, Span::from(start..at));
            }
            if is_closed {
                self.token.span = Span::from(at..at + quotes.len());
                return self.take_as("string_end", true);
            }
            self.node("interpolation", |this| this.interpolation(at))?;
            (start, at) = (self.token.span.range().end, self.token.span.range().end);
        }
    }

    /// It stops on the closing brace, since what follows that is no token.
    fn interpolation(&mut self, at: usize) -> Read {
        self.tree.leaf("{", false, Span::from(at..at + 1));
        self.brackets += 1;
        self.advance(at + 1)?;
        self.field("expression", Self::disjunction_or_conditional)?;
        if self.is("!") {
            self.token.span.end += u32::from(self.text.get(self.token.span.range().end)?.is_ascii_lowercase());
            self.field("type_conversion", |this| this.take_as("type_conversion", true))?;
        }
        if self.is(":") {
            let end = self.run(self.token.span.range().end, |byte| !b"{}\n\"'".contains(byte));
            self.token.span.end = self.text[end..].starts_with(b"}").then_some(end as u32)?;
            self.field("format_specifier", |this| this.take_as("format_specifier", true))?;
        }
        self.is("}").then(|| self.tree.leaf("}", false, self.token.span))
    }
}
