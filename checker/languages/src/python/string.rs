//! String literals: prefixes, escapes, adjacent literals and f-strings.

use super::Lowering;
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::{NodeId, Operation, Reason};

impl Lowering {
    pub(super) fn string(&mut self, node: Syntax) -> NodeId {
        let span = node.span();
        let strings: Vec<Syntax> = match node.kind() {
            "concatenated_string" => node.children().collect(),
            _ => vec![node],
        };
        let (mut parts, mut text, mut is_text) = (Vec::new(), String::new(), true);
        for string in strings {
            let prefix = string.first().map_or("", Syntax::text);
            let has = |letter: char| prefix.contains([letter, letter.to_ascii_uppercase()]);
            is_text &= !has('b') && !has('t');
            for piece in string.children() {
                let part = match piece.kind() {
                    "string_content" if unescape(piece.text(), has('r'), has('f'), &mut text).is_some() => continue,
                    "string_start" => continue,
                    // The grammar takes the backslashes at the end of a raw string for part of its quotes.
                    "string_end" => {
                        text += piece.text().trim_end_matches(['"', '\'']);
                        continue;
                    }
                    "interpolation" => self.interpolation(piece),
                    _ => self.ir.unknown(piece.span(), Reason::Unsupported, &[]),
                };
                if !text.is_empty() {
                    parts.push(self.ir.text(span, &std::mem::take(&mut text)));
                }
                parts.push(part);
            }
        }
        if !is_text {
            return self.ir.no_text(span, &parts);
        }
        if parts.is_empty() {
            return self.ir.text(span, &text);
        }
        parts.push(self.ir.text(span, &text));
        self.ir.compute(span, Operation::Interpolate, &parts)
    }

    fn interpolation(&mut self, node: Syntax) -> NodeId {
        let value = self.operand(node, "expression");
        let specifier = node.field("format_specifier");
        let mut operands = vec![value];
        for nested in specifier.into_iter().flat_map(Syntax::children) {
            operands.push(self.interpolation(nested));
        }
        match node.field_text("type_conversion") {
            "" if specifier.is_none() && !node.has("=") => value,
            "!s" if specifier.is_none() && !node.has("=") => self.ir.compute(node.span(), Operation::Show, &[value]),
            _ => self.ir.unknown(node.span(), Reason::ComputedString, &operands),
        }
    }
}

/// Appends the string that `content` spells, or gives `None` for a character by its Unicode name.
pub(crate) fn unescape(content: &str, raw: bool, formatted: bool, text: &mut String) -> Option<()> {
    let mut rest = content;
    while let Some(at) = rest.find(['\\', '{', '}']) {
        text.push_str(&rest[..at]);
        let special = rest.as_bytes()[at] as char;
        rest = &rest[at + 1..];
        match special {
            '\\' if !raw => rest = escape(rest, text)?,
            _ => {
                text.push(special);
                rest = rest.strip_prefix(special).filter(|_| formatted && special != '\\').unwrap_or(rest);
            }
        }
    }
    text.push_str(rest);
    Some(())
}

/// Appends what the escape at the start of `rest` means, and returns the text after it.
fn escape<'a>(rest: &'a str, text: &mut String) -> Option<&'a str> {
    let (digits, radix) = match rest.bytes().next() {
        Some(b'N') => return None,
        Some(b'x') => (1..3, 16),
        Some(b'u') => (1..5, 16),
        Some(b'U') => (1..9, 16),
        Some(b'0'..=b'7') => (0..rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count(), 8),
        Some(b'\n') => return Some(&rest[1..]),
        other => {
            let known = other.and_then(|letter| b"\\'\"abfnrtv".iter().position(|it| *it == letter));
            text.push(known.map_or('\\', |position| b"\\'\"\x07\x08\x0c\n\r\t\x0b"[position] as char));
            return Some(&rest[usize::from(known.is_some())..]);
        }
    };
    text.push(char::from_u32(u32::from_str_radix(rest.get(digits.clone())?, radix).ok()?)?);
    Some(&rest[digits.end..])
}
