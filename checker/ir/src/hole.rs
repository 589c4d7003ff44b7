//! Stand-ins for text that is not read.

use indexmap::IndexMap;

use crate::*;

fn words_of(parts: &[Span], source: &str) -> IndexMap<Word, Span> {
    let mut words = IndexMap::new();
    for part in parts {
        for (offset, text) in words_in(&source[part.range()]) {
            let start = part.start + offset as u32;
            words.entry(word(text)).or_insert(Span { start, end: start + text.len() as u32 });
        }
    }
    words
}

/// Whether the word that follows `before` is a field's, as in `pair.0` and `pair.1.0`, and unlike in `1.0` and `1..0`.
fn is_field(before: &str) -> bool {
    let Some(holder) = before.trim_end().strip_suffix('.').filter(|it| !it.ends_with('.')) else { return false };
    let rest = holder.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_');
    !holder[rest.len()..].starts_with(|it: char| it.is_ascii_digit()) || rest.ends_with('.') && !rest.ends_with("..")
}

impl Hole {
    /// Whether `name` is a number that never stands here as a field of a tuple.
    pub fn has_as_mere_number(&self, name: Word, source: &str) -> bool {
        let names_field = |part: &Span| {
            let mut places = words_in(&source[part.range()]).filter(|(_, text)| *text == name.as_str());
            places.any(|(offset, _)| is_field(&source[..part.start as usize + offset]))
        };
        name.parse::<usize>().is_ok() && !self.parts.iter().any(names_field)
    }
}

impl Builder {
    /// It may do anything to whatever it names.
    pub fn hole(&mut self, at: Span, parts: Vec<Span>, cause: &'static str, source: &str) -> NodeId {
        let words = words_of(&parts, source);
        let named: Vec<NodeId> = words.keys().map(|name| self.name(at, name)).collect();
        let node = self.opaque(at, Opacity::Escape(Reason::Unparsed), &named);
        let mut effects = vec![node];
        for (name, before) in words.keys().zip(named) {
            let (variable, value) = (self.reference(name), self.either(at, &[before, node]));
            effects.push(self.assign(at, variable, value));
        }
        if words.contains_key(&word("yield")) {
            effects.push(self.yield_value(at, node));
        }
        if words.contains_key(&word("return")) {
            let (when, then) = (Some(self.no_text(at, &[])), self.add(at, Kind::Return(node)));
            effects.push(self.branch(at, vec![Arm { when, then }]));
        }
        self.module.holes.push(Hole { parts, words, cause, node });
        self.block(at, effects)
    }

    /// One that can assign no variable. It gets hold of `others` too, and each word in it may also stand
    /// for the key that `alias` gives.
    pub fn inert_hole(
        &mut self,
        at: Span,
        parts: Vec<Span>,
        cause: &'static str,
        source: &str,
        others: &[NodeId],
        alias: fn(&str) -> String,
    ) -> NodeId {
        let mut words = words_of(&parts, source);
        let named: Vec<NodeId> = words.keys().map(|name| self.name(at, name)).chain(others.iter().copied()).collect();
        let node = self.opaque(at, Opacity::Escape(Reason::Unparsed), &named);
        words.extend(words.iter().map(|(name, span)| (word(&alias(name)), *span)).collect::<Vec<_>>());
        self.module.holes.push(Hole { parts, words, cause, node });
        node
    }
}
