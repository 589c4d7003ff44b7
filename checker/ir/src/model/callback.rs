//! Library calls that call what they are given.

use super::*;

impl Builder {
    pub(super) fn invocation(&mut self, meaning: Meaning, operands: &Operands) -> Option<NodeId> {
        let Operands { span, values, keywords, spreads, .. } = *operands;
        let given = |passing| move |value: &NodeId| Argument { passing, value: *value };
        let named = keywords.iter().map(|(name, value)| given(Passing::Keyword(*name))(value));
        let mut arguments: Vec<Argument> = named.chain(spreads.iter().map(given(Passing::Keywords))).collect();
        let (callee, positional) = match (meaning, values) {
            (Meaning::Bind, [callee, _]) => return Some(self.either(span, &[*callee])),
            (Meaning::Invoke(skipped), [callee, rest @ ..]) => (*callee, rest.get(skipped..)?),
            (Meaning::Schedule(position), _) => (*values.get(position)?, &values[position + 1..]),
            (Meaning::Partial, [callee, rest @ ..]) => (*callee, rest),
            (Meaning::Spawn(first), _) if spreads.is_empty() => {
                let given_as =
                    |name, position: usize| self.keyword(operands, name).or(values.get(first + position).copied());
                let (args, kwargs) = (given_as("args", 1), given_as("kwargs", 2));
                arguments = args
                    .iter()
                    .map(given(Passing::Elements))
                    .chain(kwargs.iter().map(given(Passing::Keywords)))
                    .collect();
                (given_as("target", 0)?, &[][..])
            }
            _ => return None,
        };
        arguments.splice(..0, positional.iter().map(given(Passing::Position)));
        let call = self.add(span, Kind::Call(Box::new(Call { callee, arguments, constructs: false, model: None })));
        Some(match meaning {
            Meaning::Invoke(_) => call,
            Meaning::Partial => self.opaque(span, Opacity::Escape(Reason::ExternalCode), &[&[call], values].concat()),
            _ => self.opaque(span, Opacity::Escape(Reason::ExternalCode), &[call]),
        })
    }

    /// A method of an optional value that takes a callback.
    pub(super) fn optional(&mut self, span: Span, meaning: Meaning, value: NodeId, callback: NodeId) -> NodeId {
        let argument = match meaning {
            // The receiver may be an `Option` or an iterator, so the callback may get the value or an element of it.
            Meaning::Pipe { .. } => {
                let element = self.view(span, value, Part::Pairs);
                self.either(span, &[value, element])
            }
            _ => self.unknown(span, Reason::ExternalCode, &[]),
        };
        let call = self.plain_call(span, callback, &[argument]);
        match meaning {
            Meaning::Pipe { is_test: true } => self.no_text(span, &[call]),
            Meaning::Pipe { .. } => self.or_nothing(span, call),
            Meaning::OrElse => self.either(span, &[value, call]),
            _ => {
                let kept = self.or_nothing(span, value);
                self.block(span, vec![call, kept])
            }
        }
    }

    /// The values of the keywords escape, except `choices`, which the library only reads.
    pub(super) fn configure(&mut self, operands: &Operands) -> NodeId {
        let choices = self.keyword(operands, "choices");
        let options = operands.keywords.iter().map(|(_, value)| *value);
        let kept: Vec<NodeId> = options.filter(|value| Some(*value) != choices).collect();
        self.opaque(operands.span, Opacity::Escape(Reason::ExternalCode), &kept)
    }

    /// `result`, after any `key` function has been called with `element`.
    pub(super) fn ranked(&mut self, operands: &Operands, element: NodeId, result: NodeId) -> NodeId {
        let Some(key) = self.keyword(operands, "key") else { return result };
        let call = self.plain_call(operands.span, key, &[element]);
        self.block(operands.span, vec![call, result])
    }

    pub(super) fn each(&mut self, span: Span, result: Callback, of: NodeId, callback: NodeId, indexed: bool) -> NodeId {
        // A table's `forEach` hands over values and keys, where a loop would get pairs.
        let element = self.view(span, of, if indexed { Part::Values } else { Part::Elements });
        let call = |this: &mut Self, element| match indexed {
            true => {
                let key = this.view(span, of, Part::Keys);
                this.plain_call(span, callback, &[element, key, of])
            }
            false => this.plain_call(span, callback, &[element]),
        };
        let each = match result {
            Callback::SomeElements | Callback::OneElement => self.provided(span, element, call),
            _ => call(self, element),
        };
        match result {
            Callback::Results | Callback::SomeElements => self.object(span, Shape::Sequence, vec![Entry::Many(each)]),
            Callback::FlatResults => self.flattened(span, &[each]),
            Callback::OneElement => self.or_nothing(span, each),
            Callback::NoText => self.no_text(span, &[each]),
        }
    }

    /// Every result so far is kept in a hidden list, and the callback gets any of them.
    pub(super) fn reduction(&mut self, span: Span, of: NodeId, callback: NodeId, initial: Option<NodeId>) -> NodeId {
        let (element, mut steps) = (self.view(span, of, Part::Values), Vec::new());
        let results = self.object(span, Shape::Sequence, vec![Entry::Many(initial.unwrap_or(element))]);
        let results = self.hold(results, &mut steps);
        let [before, target, after] = [(); 3].map(|()| self.add(span, Kind::Variable(results)));
        let (before, key) = (self.view(span, before, Part::Elements), self.view(span, of, Part::Keys));
        let value = self.plain_call(span, callback, &[before, element, key, of]);
        steps.push(self.add(span, Kind::Store { target, key: None, value, access: Access::Item }));
        steps.push(self.view(span, after, Part::Elements));
        self.block(span, steps)
    }

    /// `element`, where `condition` holds of it.
    fn provided(&mut self, span: Span, element: NodeId, condition: impl FnOnce(&mut Self, NodeId) -> NodeId) -> NodeId {
        let mut steps = Vec::new();
        let variable = self.hold(element, &mut steps);
        let tested = self.add(span, Kind::Variable(variable));
        let (when, then) = (Some(condition(self, tested)), self.add(span, Kind::Variable(variable)));
        steps.push(self.branch(span, vec![Arm { when, then }]));
        self.block(span, steps)
    }

    /// Any element of `of` that `other` has, or else any that it lacks.
    pub fn compared(&mut self, span: Span, of: NodeId, other: NodeId, has: bool) -> NodeId {
        let element = self.view(span, of, Part::Elements);
        self.provided(span, element, |this, element| {
            let test = this.test(span, Test::Within, element, Some(other));
            if has { test } else { this.add(span, Kind::Not(test)) }
        })
    }
}
