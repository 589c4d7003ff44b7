//! The input of `json!`.

use super::Lowering;
use super::macros::reread;
use crate::lower::Lower;
use crate::syntax::Syntax;
use vocable_ir::*;

impl Lowering {
    /// One value. `None` if it cannot be read.
    pub(super) fn json(&mut self, tokens: &[Syntax]) -> Option<NodeId> {
        let (first, last) = (tokens.first()?, tokens.last()?);
        if let [only] = tokens {
            let inner: Vec<Syntax> = only.tokens().collect();
            let items = inner.get(1..inner.len().saturating_sub(1)).unwrap_or_default();
            let items = items.split(|token| token.text() == ",").filter(|item| !item.is_empty());
            match only.text().as_bytes() {
                b"null" => return Some(self.nothing(only.span())),
                [b'[', ..] => {
                    let entries = items.map(|item| self.json(item).map(Entry::Item)).collect::<Option<_>>()?;
                    return Some(self.ir.object(only.span(), Shape::Sequence, entries));
                }
                [b'{', ..] => {
                    let entries = items.map(|item| self.json_entry(item)).collect::<Option<_>>()?;
                    return Some(self.ir.object(only.span(), Shape::Table, entries));
                }
                _ => {}
            }
        }
        reread(first.source(), first.span().range().start..last.span().range().end, |list| {
            Some(self.expression(list.first()?))
        })
    }

    fn json_entry(&mut self, tokens: &[Syntax]) -> Option<Entry> {
        let colon = tokens.iter().position(|token| token.text() == ":")?;
        Some(Entry::Pair { key: self.json(&tokens[..colon])?, value: self.json(&tokens[colon + 1..])? })
    }
}
