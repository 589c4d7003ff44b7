//! String and template literals.

use super::Lowering;
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::{Kind, NodeId, Operation, Reason, Span};

/// The string that a quoted literal spells.
pub(super) fn unquote(literal: Syntax) -> String {
    unescape(inside(literal.text()))
}

/// A name may have escapes too: `st\u0061tus`.
pub(super) fn identifier(name: Syntax<'_>) -> std::borrow::Cow<'_, str> {
    if name.text().contains('\\') { unescape(name.text()).into() } else { name.text().into() }
}

pub(super) fn inside(quoted: &str) -> &str {
    quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default()
}

fn unescape(mut rest: &str) -> String {
    if !rest.contains('\\') {
        return rest.to_owned();
    }
    // Escapes spell UTF-16 units, and two of them can make one character.
    let mut units: Vec<u16> = Vec::new();
    while let Some((before, after)) = rest.split_once('\\') {
        units.extend(before.encode_utf16());
        let Some(letter) = after.chars().next() else { break };
        let octal = after.bytes().take(if letter < '4' { 3 } else { 2 }).take_while(|byte| matches!(byte, b'0'..=b'7'));
        let (digits, end, radix) = match letter {
            'x' => (after.get(1..3), 3, 16),
            'u' if after.starts_with("u{") => {
                after.find('}').map_or((None, 1, 16), |end| (after.get(2..end), end + 1, 16))
            }
            'u' => (after.get(1..5), 5, 16),
            '0'..='7' => {
                let end = octal.count();
                (after.get(..end), end, 8)
            }
            _ => (None, 0, 0),
        };
        if let Some(code) = digits.and_then(|digits| u32::from_str_radix(digits, radix).ok()) {
            match char::from_u32(code) {
                Some(character) => units.extend(character.encode_utf16(&mut [0; 2]).iter()),
                None => units.push(code as u16),
            }
            rest = &after[end..];
            continue;
        }
        if !matches!(letter, '\n' | '\u{2028}' | '\u{2029}') {
            let control = "bfnrtv".find(letter).map(|position| b"\x08\x0c\n\r\t\x0b"[position] as char);
            units.extend(control.unwrap_or(letter).encode_utf16(&mut [0; 2]).iter());
        }
        rest = &after[letter.len_utf8()..];
    }
    units.extend(rest.encode_utf16());
    String::from_utf16_lossy(&units)
}

impl Lowering {
    /// What a tag is given: the template's own text, and then each value. The first keeps the whole as its operand,
    /// where a query's reader finds it.
    pub(super) fn tagged(&mut self, node: Syntax) -> Vec<NodeId> {
        let whole = self.template(node);
        let values = match self.ir.kind(whole) {
            Kind::Compute { operands, .. } => operands.iter().copied().skip(1).step_by(2).collect(),
            _ => Vec::new(),
        };
        [vec![self.ir.unknown(node.span(), Reason::Unsupported, &[whole])], values].concat()
    }

    pub(super) fn template(&mut self, node: Syntax) -> NodeId {
        let (span, mut parts) = (node.span(), Vec::new());
        let mut from = span.start + 1;
        let literal = |start, end| unescape(node.source().get(Span { start, end }.range()).unwrap_or_default());
        for substitution in node.children().filter(|child| child.kind() == "template_substitution") {
            parts.push(self.ir.text(span, &literal(from, substitution.span().start)));
            parts.push(self.or_unknown(substitution, substitution.first()));
            from = substitution.span().end;
        }
        let last = self.ir.text(span, &literal(from, span.end.saturating_sub(1)));
        if parts.is_empty() {
            return last;
        }
        parts.push(last);
        self.ir.compute(span, Operation::Interpolate, &parts)
    }
}
