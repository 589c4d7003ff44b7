//! Strings that code puts together from literal text and other values.

use super::{At, Program, Space};
use vocable_ir::*;

#[derive(Clone, Copy)]
pub(crate) enum Part {
    Text(Word),
    Value(At),
}

fn joined(kind: &Kind) -> Option<&[NodeId]> {
    match kind {
        Kind::Compute { operation: Operation::Add | Operation::Interpolate, operands } => Some(operands),
        _ => None,
    }
}

impl Program {
    /// The whole template or sum that `at` is a part of, or else `at`.
    pub(crate) fn whole_string(&self, at: At) -> At {
        let module = self.module(at.unit);
        let outer = |node: &NodeId| module.users(*node).iter().copied().find(|it| joined(module.kind(*it)).is_some());
        at.to(std::iter::successors(Some(at.node), outer).last().unwrap_or(at.node))
    }

    /// The parts of a string, in order, without the empty ones.
    pub(crate) fn parts(&self, whole: At) -> Vec<Part> {
        let (mut waiting, mut parts) = (vec![whole], Vec::new());
        while let Some(at) = waiting.pop() {
            match self.kind(at) {
                Kind::Text(text) => parts.extend((!text.is_empty()).then_some(Part::Text(*text))),
                kind if let Some(operands) = joined(kind) => waiting.extend(operands.iter().rev().map(|it| at.to(*it))),
                _ => parts.push(Part::Value(at)),
            }
        }
        parts
    }

    /// Whether the value at `at` becomes a part of a name or a path, as in `f"{kind}_count"`, and not of a sentence.
    pub(crate) fn is_name_with(&self, at: At) -> bool {
        let parts = self.parts(self.whole_string(at));
        let mut texts =
            parts.iter().filter_map(|it| if let Part::Text(text) = it { Some(text) } else { None }).peekable();
        texts.peek().is_some() && texts.all(|it| !it.contains(char::is_whitespace))
    }

    /// The one string that a name is defined as.
    pub(crate) fn constant_text(&self, name: At) -> Option<Word> {
        match self.definitions(name, Space::Values)[..] {
            [only] if let Kind::Text(text) = self.kind(only) => Some(*text),
            _ => None,
        }
    }
}
