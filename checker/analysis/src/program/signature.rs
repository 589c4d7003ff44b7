//! Which argument of a call goes to which parameter.

use super::{At, Program};
use vocable_ir::*;

/// The parameters of a function or a record, as one call sees them.
pub struct Signature {
    pub parameters: Vec<(Word, Binding)>,
    /// The receiver fills the first parameter, as it does Python's `self`, so the arguments start at the second.
    shifted: bool,
}

/// An argument, with its keyword spelt out.
#[derive(Clone, Copy)]
pub struct Given {
    pub passing: Passing,
    pub keyword: Option<Word>,
    pub value: NodeId,
}

/// One thing that a parameter may get.
#[derive(Clone, Copy, PartialEq)]
pub enum Supply {
    Receiver,
    Argument(NodeId),
    /// An element of `*items`, at this position if that is known.
    Element(NodeId, Option<u32>),
    /// The entry of `**options` that has the parameter's name.
    Entry(NodeId),
    /// The call may leave it out.
    Nothing,
}

fn is_positional(binding: Binding) -> bool {
    matches!(binding, Binding::Position | Binding::PositionOrKeyword)
}

impl Signature {
    pub fn of(function: &Function, bound: bool) -> Self {
        let parameters: Vec<(Word, Binding)> = function.parameters.iter().map(|it| (it.name, it.binding)).collect();
        let shifted = bound && parameters.first().is_none_or(|(_, first)| *first != Binding::Receiver);
        Self { parameters, shifted }
    }

    pub fn of_fields(parameters: Vec<(Word, Binding)>) -> Self {
        Self { parameters, shifted: false }
    }

    /// The position of the parameter that takes this keyword.
    pub fn named(&self, keyword: Word) -> Option<usize> {
        let takes = |(name, binding): &(Word, Binding)| {
            *name == keyword && matches!(binding, Binding::PositionOrKeyword | Binding::Keyword)
        };
        self.parameters.iter().position(takes)
    }

    /// The parameters that take the arguments that are given by position, in order.
    pub fn positions(&self) -> impl Iterator<Item = usize> {
        (0..self.parameters.len()).filter(|it| is_positional(self.parameters[*it].1)).skip(usize::from(self.shifted))
    }

    fn positions_before(&self, position: usize) -> usize {
        self.parameters[..position].iter().filter(|(_, binding)| is_positional(*binding)).count()
    }

    fn has(&self, binding: Binding) -> bool {
        self.parameters.iter().any(|(_, own)| *own == binding)
    }

    /// What the parameter at `position` may get from `arguments`. For one such as `*args`, see `gathering`.
    pub fn supplies(&self, arguments: impl Iterator<Item = Given>, position: usize) -> Vec<Supply> {
        let (name, binding) = self.parameters[position];
        let place = is_positional(binding).then(|| self.positions_before(position));
        if binding == Binding::Receiver || self.shifted && place == Some(0) {
            return vec![Supply::Receiver];
        }
        let takes_keyword = self.named(name) == Some(position);
        let (mut left, mut supplies) = (place.map(|place| place - usize::from(self.shifted)), Vec::new());
        for Given { passing, keyword, value } in arguments {
            match (passing, left) {
                (Passing::Position, Some(0)) if supplies.is_empty() => return vec![Supply::Argument(value)],
                (Passing::Position, Some(count)) => {
                    supplies.extend((!supplies.is_empty()).then_some(Supply::Argument(value)));
                    left = count.checked_sub(1);
                }
                (Passing::Elements, Some(count)) => {
                    supplies.push(Supply::Element(value, supplies.is_empty().then_some(count as u32)));
                }
                (Passing::Keyword(_), _) if takes_keyword && keyword == Some(name) => {
                    return vec![Supply::Argument(value)];
                }
                (Passing::Keywords, _) if takes_keyword => supplies.push(Supply::Entry(value)),
                _ => {}
            }
        }
        supplies.push(Supply::Nothing);
        supplies
    }

    /// The arguments that go into `*args` or `**kwargs` at `position`, and whether the receiver comes before them.
    pub fn gathering(&self, arguments: impl Iterator<Item = Given>, position: usize) -> (Vec<Entry>, bool) {
        let binding = self.parameters[position].1;
        let taken = if binding == Binding::OtherPositions { self.positions_before(position) } else { 0 };
        let mut skipped = taken.saturating_sub(usize::from(self.shifted));
        let mut entries = Vec::new();
        for Given { passing, keyword, value } in arguments {
            entries.push(match (passing, binding == Binding::OtherKeywords) {
                (Passing::Position, false) if skipped > 0 && entries.is_empty() => {
                    skipped -= 1;
                    continue;
                }
                (Passing::Position, false) => Entry::Item(value),
                (Passing::Elements, false) => Entry::Elements(value),
                (Passing::Keyword(key), true) if keyword.and_then(|it| self.named(it)).is_none() => {
                    Entry::Pair { key, value }
                }
                (Passing::Keywords, true) => Entry::Spread(value),
                _ => continue,
            });
        }
        (entries, self.shifted && taken == 0 && binding != Binding::OtherKeywords)
    }

    /// Whether a call with these arguments could be meant for `function`.
    pub fn fits(&self, function: &Function, arguments: impl Iterator<Item = Given> + Clone) -> bool {
        let positions =
            arguments.clone().filter(|it| it.passing == Passing::Position).count() + usize::from(self.shifted);
        // A language that lets an argument be left out, as JavaScript does, also allows one too many.
        let takes_more = function.missing.is_some() || self.has(Binding::OtherPositions);
        let is_supplied = |(position, parameter): (usize, &Parameter)| {
            parameter.default.is_some()
                || parameter.binding.gathers()
                || self.supplies(arguments.clone(), position) != [Supply::Nothing]
        };
        (takes_more || positions <= self.positions_before(self.parameters.len()))
            && (self.has(Binding::OtherKeywords)
                || arguments.clone().filter_map(|it| it.keyword).all(|it| self.named(it).is_some()))
            && (function.missing.is_some() || function.parameters.iter().enumerate().all(is_supplied))
    }
}

impl Program {
    /// The arguments at `site`. A read that runs a getter has none, and a store gives a setter its value.
    pub(crate) fn arguments(&self, site: At) -> impl Iterator<Item = Given> + Clone + use<'_> {
        let module = self.module(site.unit);
        let arguments = if let Kind::Call(call) = module.kind(site.node) { &call.arguments[..] } else { &[] };
        let stored = match *module.kind(site.node) {
            Kind::Store { value, .. } => Some(Argument { passing: Passing::Position, value }),
            _ => None,
        };
        arguments.iter().copied().chain(stored).map(|Argument { passing, value }| {
            let keyword = if let Passing::Keyword(name) = passing { module.kind(name).literal() } else { None };
            Given { passing, keyword, value }
        })
    }
}
