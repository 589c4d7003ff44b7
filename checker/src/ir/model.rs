//! What library calls mean, spelt out in the IR's own primitives.
//!
//! A language's library table gives a call a [`Meaning`]. The operands are the receiver, if the
//! call is a method's, and then the positional arguments.

use super::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// Returns the operand at this position.
    Same(usize),
    /// Returns the first operand, which can no longer change.
    Freeze,
    /// Returns one of the operands, or with only one of them one of its elements.
    Choose,
    /// Returns an element of the first operand, or the second operand.
    Element,
    Text(Operation),
    Split,
    /// Joins a list. The separator is the operand at this position.
    Join(usize),
    /// Reads a key, with an optional default.
    Get(Access),
    /// Reads a key or else any element, and removes it.
    Take,
    Set(Access),
    SetDefault,
    /// Defines a key by a descriptor that has a `value` or a `get`.
    Describe,
    /// Adds the operands from this position on as elements at the end.
    Add(usize),
    /// Adds the operands from this position on as elements, and may move or drop others.
    Insert(usize),
    Extend,
    /// Copies the other operands' entries and the keywords into the first, and returns it.
    Merge,
    /// Returns a copy of the first operand with the keywords as new attributes.
    Evolve,
    Disturb,
    /// A sequence of the first operand's elements.
    Collect(Mutability),
    /// A sequence of some of the first operand's elements.
    Select,
    /// A sequence of all operands' elements.
    Chain,
    /// A sequence of the operands, with those that are sequences taken apart.
    Concat,
    /// A mapping of the operands' entries or pairs, and the keywords.
    Mapping(Shape),
    /// A mapping that calls the first operand for a key that it lacks.
    Defaulting,
    /// A mapping from each element of the first operand to the second.
    FromKeys,
    /// A copy of either a sequence or a mapping.
    Copy,
    /// A sequence of that part of the first operand.
    List(Part),
    Entries,
    Enumerate,
    Zip,
    /// Calls the second operand with each element of the first.
    Each(Callback),
    /// Calls the first operand with each element of the second.
    Apply(Callback),
    /// Calls the other operands with the first, and returns what they do.
    Then,
    /// Calls the first operand with the others, skipping this many.
    Invoke(usize),
    /// Calls the operand at this position with those after it, and returns something else.
    Schedule(usize),
    /// Calls its `target` with its `args` and `kwargs`.
    Spawn,
    /// Gives the first operand the others, and makes a function that can give it more.
    Partial,
    /// Returns the first operand, if it is only given the receiver that it would have had.
    Bind,
    /// A sequence of the operands.
    Tuple,
    /// A sequence of the strings that a type allows.
    Literals,
    /// A sequence of the first operand's elements that the second has (`true`) or lacks (`false`).
    Compare(bool),
    /// Tests the second operand against the first.
    Holds(Test),
    /// Tests the first operand against the second.
    Is(Test),
    /// A field's default: the first operand, or a `default` or `default_factory` keyword.
    FieldDefault,
    ClassOf,
    ThisModule,
    /// Imports the module that the first operand spells.
    Import,
    /// Only looks at its arguments, and returns no string.
    Inspect,
    /// Only looks at its arguments, and returns any string.
    Render,
    /// Returns data from outside the program.
    Input,
    /// May do anything, but its keywords are options rather than fields.
    Configure,
    Exit,
}

/// What a call that takes a callback returns.
#[derive(Clone, Copy, PartialEq)]
pub enum Callback {
    Results,
    FlatResults,
    SomeElements,
    OneElement,
    NoText,
}

/// How many pieces of a split keep their position.
const PLACED_PIECES: usize = 4;

struct Operands<'a> {
    span: Span,
    values: &'a [NodeId],
    keywords: &'a [(NodeId, NodeId)],
    /// `**mapping` arguments.
    spreads: &'a [NodeId],
    absent: Word,
}

impl Builder {
    /// A call, with a model if the library knows the callee's name and these arguments fit.
    pub fn call(
        &mut self,
        span: Span,
        callee: NodeId,
        arguments: Vec<Argument>,
        known: Option<(Trigger, Meaning)>,
        absent: Word,
    ) -> NodeId {
        let first = self.next_id();
        let model = known.and_then(|(trigger, meaning)| {
            let (mut values, mut keywords, mut spreads) = (Vec::new(), Vec::new(), Vec::new());
            match (trigger, self.kind(callee)) {
                (Trigger::Method, Kind::Read { target, .. }) => values.push(*target),
                (Trigger::Method, _) => return None,
                _ => {}
            }
            for Argument { passing, value } in arguments.iter().copied() {
                match passing {
                    Passing::Position => values.push(value),
                    Passing::Keyword(name) => keywords.push((name, value)),
                    Passing::Keywords => spreads.push(value),
                    Passing::Elements if meaning.takes_any_number(values.len()) => {
                        values.push(self.view(self.span(value), value, Part::Elements));
                    }
                    Passing::Elements => return None,
                }
            }
            let operands = Operands { span, values: &values, keywords: &keywords, spreads: &spreads, absent };
            Some((trigger, self.model(meaning, &operands)?))
        });
        self.modelled_call(span, first, Call { callee, arguments, constructs: false, model })
    }

    fn model(&mut self, meaning: Meaning, operands: &Operands) -> Option<NodeId> {
        let Operands { span, values, keywords, absent, .. } = *operands;
        let everything: Vec<NodeId> =
            (values.iter().chain(operands.spreads).copied()).chain(keywords.iter().map(|(_, value)| *value)).collect();
        Some(match (meaning, values) {
            (Meaning::Inspect, _) => self.no_text(span, &everything),
            (Meaning::Render, _) => self.unknown(span, Reason::ComputedString, &everything),
            (Meaning::Input, _) => self.unknown(span, Reason::ExternalInput, &everything),
            (Meaning::Configure, _) => self.configure(operands),
            (Meaning::Exit, _) => self.add(span, Kind::Throw),
            (Meaning::ThisModule, []) => self.add(span, Kind::ThisModule),
            (Meaning::ClassOf, [value]) => self.add(span, Kind::ClassOf(*value)),
            (Meaning::Import, [name]) => {
                let Kind::Text(module) = *self.kind(*name) else { return None };
                self.add(span, Kind::Import { module, name: None })
            }
            (Meaning::Same(position), _) => self.either(span, &[*values.get(position)?]),
            (Meaning::Freeze, [value]) => {
                self.adjust(*value, |object| object.mutability = Mutability::Frozen);
                self.either(span, &[*value])
            }
            (Meaning::Choose | Meaning::Element, [of, rest @ ..]) => {
                let from_elements = meaning == Meaning::Element || rest.is_empty();
                let first = if from_elements { self.view(span, *of, Part::Elements) } else { *of };
                let choices = [&[first], rest, self.keyword(operands, "default").as_slice()].concat();
                let chosen = self.either(span, &choices);
                self.ranked(operands, chosen, chosen)
            }
            (Meaning::FieldDefault, _) => {
                let given = self.keyword(operands, "default").or(values.first().copied());
                let made = self.keyword(operands, "default_factory");
                let made = made.map(|factory| self.plain_call(span, factory, &[]));
                self.either(span, &[given.as_slice(), made.as_slice()].concat())
            }
            (Meaning::Text(_) | Meaning::Split | Meaning::Join(_), _) => self.text_model(meaning, operands)?,
            (Meaning::Get(access), [target, key, default @ ..]) if default.len() <= 1 => {
                let (target, key) = (*target, *key);
                let read = self.add(span, Kind::Read { target, key, access, missing: Some(absent) });
                match default.first().copied().or(self.keyword(operands, "default")) {
                    // `aliases.get(name, name)` never gives back an alias.
                    Some(default)
                        if let (Kind::Variable(one), Kind::Variable(other)) = (self.kind(key), self.kind(default))
                            && one == other =>
                    {
                        let (variable, lacks) = (*one, self.test(span, Test::Within, key, Some(target)));
                        let (when, then) = (
                            Some(self.add(span, Kind::Not(lacks))),
                            self.add(self.span(default), Kind::Variable(variable)),
                        );
                        let unchanged = self.branch(span, vec![Arm { when, then }]);
                        self.logic(span, Logic::Default(absent), read, unchanged)
                    }
                    Some(default) => self.logic(span, Logic::Default(absent), read, default),
                    None => read,
                }
            }
            (Meaning::Holds(test), [against, subject]) | (Meaning::Is(test), [subject, against]) => {
                self.test(span, test, *subject, Some(*against))
            }
            (Meaning::Is(test), [subject]) => self.test(span, test, *subject, None),
            (Meaning::Invoke(_) | Meaning::Schedule(_) | Meaning::Spawn | Meaning::Partial | Meaning::Bind, _) => {
                self.invocation(meaning, operands)?
            }
            (Meaning::Tuple, _) => self.tuple(span, values.iter().copied().map(Entry::Item).collect()),
            (Meaning::Literals, [name]) => {
                let literals = self.annotation(span, Type::Named(*name));
                self.tuple(span, vec![Entry::Many(literals)])
            }
            (Meaning::Then, [value, first, rest @ ..]) => {
                let mut results = vec![self.plain_call(span, *first, &[*value])];
                for handler in rest {
                    let error = self.unknown(span, Reason::ExternalCode, &[]);
                    results.push(self.plain_call(span, *handler, &[error]));
                }
                self.either(span, &results)
            }
            (Meaning::Each(result), [of, callback]) => self.each(span, result, *of, *callback, true),
            (Meaning::Apply(result), [callback, of]) => self.each(span, result, *of, *callback, false),
            _ => self.mutation(meaning, operands).or_else(|| self.collection(meaning, operands))?,
        })
    }

    fn keyword(&self, operands: &Operands, name: &str) -> Option<NodeId> {
        let is_named = |key: NodeId| matches!(self.kind(key), Kind::Text(text) if *text == name);
        operands.keywords.iter().find(|(key, _)| is_named(*key)).map(|(_, value)| *value)
    }

    fn invocation(&mut self, meaning: Meaning, operands: &Operands) -> Option<NodeId> {
        let Operands { span, values, keywords, spreads, .. } = *operands;
        let given = |passing| move |value: &NodeId| Argument { passing, value: *value };
        let named = keywords.iter().map(|(name, value)| given(Passing::Keyword(*name))(value));
        let mut arguments: Vec<Argument> = named.chain(spreads.iter().map(given(Passing::Keywords))).collect();
        let (callee, positional) = match (meaning, values) {
            (Meaning::Bind, [callee, _]) => return Some(self.either(span, &[*callee])),
            (Meaning::Invoke(skipped), [callee, rest @ ..]) => (*callee, rest.get(skipped..)?),
            (Meaning::Schedule(position), _) => (*values.get(position)?, &values[position + 1..]),
            (Meaning::Partial, [callee, rest @ ..]) => (*callee, rest),
            (Meaning::Spawn, []) if spreads.is_empty() => {
                let [args, kwargs] = ["args", "kwargs"].map(|name| self.keyword(operands, name));
                arguments = args
                    .iter()
                    .map(given(Passing::Elements))
                    .chain(kwargs.iter().map(given(Passing::Keywords)))
                    .collect();
                (self.keyword(operands, "target")?, values)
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

    /// Strings and lists of them are options that the library reads. Callbacks escape.
    fn configure(&mut self, operands: &Operands) -> NodeId {
        let choices = self.keyword(operands, "choices");
        let options = operands.keywords.iter().map(|(_, value)| *value);
        let kept: Vec<NodeId> = options.filter(|value| Some(*value) != choices).collect();
        self.opaque(operands.span, Opacity::Escape(Reason::ExternalCode), &kept)
    }

    /// `result`, after any `key` function has been called with `element`.
    fn ranked(&mut self, operands: &Operands, element: NodeId, result: NodeId) -> NodeId {
        let Some(key) = self.keyword(operands, "key") else { return result };
        let call = self.plain_call(operands.span, key, &[element]);
        self.block(operands.span, vec![call, result])
    }

    fn each(&mut self, span: Span, result: Callback, of: NodeId, callback: NodeId, indexed: bool) -> NodeId {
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

    fn or_nothing(&mut self, span: Span, value: NodeId) -> NodeId {
        let nothing = self.add(span, Kind::Absent(Word::default()));
        self.either(span, &[value, nothing])
    }

    /// A sequence of `parts`, with those that are themselves sequences taken apart.
    fn flattened(&mut self, span: Span, parts: &[NodeId]) -> NodeId {
        let mut entries = Vec::new();
        for part in parts {
            let sequence = self.view(span, *part, Part::Pairs);
            let it = Overloaded { operands: [*part; 2], otherwise: *part, sequence, mapping: Some(*part) };
            entries.push(Entry::Many(self.add(span, Kind::Overloaded(Box::new(it)))));
        }
        self.object(span, Shape::Sequence, entries)
    }

    fn text_model(&mut self, meaning: Meaning, operands: &Operands) -> Option<NodeId> {
        let Operands { span, values, keywords, spreads, .. } = *operands;
        if !spreads.is_empty() {
            return None;
        }
        Some(match (meaning, values) {
            (Meaning::Text(Operation::Braces), [template, rest @ ..]) => {
                let mut parts = vec![*template];
                for (value, position) in rest.iter().zip(0..) {
                    parts.extend([self.position(span, position), *value]);
                }
                for (name, value) in keywords {
                    parts.extend([*name, *value]);
                }
                self.compute(span, Operation::Braces, &parts)
            }
            _ if !keywords.is_empty() => return None,
            (Meaning::Text(Operation::Slice), [of, ..]) => {
                let otherwise = self.compute(span, Operation::Slice, values);
                self.slice(span, *of, otherwise)
            }
            (Meaning::Text(operation), [_, ..]) => self.compute(span, operation, values),
            (Meaning::Split, [_, ..]) => {
                let piece = |position| {
                    let onward = position == PLACED_PIECES;
                    let piece = self.compute(span, Operation::Piece { position, onward }, values);
                    if onward { Entry::Many(piece) } else { Entry::Item(piece) }
                };
                let pieces = (0..=PLACED_PIECES).map(piece).collect();
                self.object(span, Shape::Sequence, pieces)
            }
            (Meaning::Join(separator), [_, _]) => {
                let (separator, list) = (values[separator], values[1 - separator]);
                match self.items_of(list).filter(|items| !items.is_empty()) {
                    Some(mut items) => {
                        // An absent item is joined as nothing, where it does not raise.
                        for item in &mut items {
                            let empty = self.text(span, "");
                            *item = self.logic(span, Logic::Nullish, *item, empty);
                        }
                        let parts: Vec<NodeId> = items.iter().flat_map(|item| [separator, *item]).collect();
                        self.compute(span, Operation::Add, &parts[1..])
                    }
                    None => match self.split_operands(list).as_deref() {
                        Some([text, rest @ ..]) => {
                            self.compute(span, Operation::Rejoin, &[&[*text, separator], rest].concat())
                        }
                        _ => self.unknown(span, Reason::ComputedString, values),
                    },
                }
            }
            _ => return None,
        })
    }

    /// The string and the separator, if `node` is a call that splits one.
    fn split_operands(&self, node: NodeId) -> Option<Vec<NodeId>> {
        let Kind::Call(call) = self.kind(node) else { return None };
        let Kind::Object(pieces) = self.kind(call.model?.1) else { return None };
        match self.kind(pieces.entries.first()?.value()) {
            Kind::Compute { operation: Operation::Piece { .. }, operands } => Some(operands.to_vec()),
            _ => None,
        }
    }

    /// Part of a sequence, or `otherwise` if `of` is none.
    pub fn slice(&mut self, span: Span, of: NodeId, otherwise: NodeId) -> NodeId {
        let element = self.view(span, of, Part::Elements);
        let sequence = self.object(span, Shape::Sequence, vec![Entry::Many(element)]);
        let it = Overloaded { operands: [of; 2], otherwise, sequence, mapping: None };
        self.add(span, Kind::Overloaded(Box::new(it)))
    }

    /// The elements of a sequence that is written out in full.
    pub fn items_of(&self, node: NodeId) -> Option<Vec<NodeId>> {
        let Kind::Object(object) = self.kind(node) else { return None };
        let item = |entry: &Entry| matches!(entry, Entry::Item(_)).then(|| entry.value());
        (object.shape == Shape::Sequence).then(|| object.entries.iter().map(item).collect())?
    }

    fn mutation(&mut self, meaning: Meaning, operands: &Operands) -> Option<NodeId> {
        let Operands { span, values, keywords, spreads, absent } = *operands;
        let (target, rest) = values.split_first().map(|(target, rest)| (*target, rest))?;
        let store = |key, value, access| Kind::Store { target, key, value, access };
        let mut steps = Vec::new();
        let result = match (meaning, rest) {
            (Meaning::Take, [] | [_] | [_, _]) => {
                steps.push(self.add(span, Kind::Disturb(target)));
                let taken = match rest.first() {
                    Some(key) => self.item(span, target, *key, Some(absent)),
                    None => {
                        let element = self.view(span, target, Part::Values);
                        self.or_nothing(span, element)
                    }
                };
                match rest.get(1) {
                    Some(default) => self.logic(span, Logic::Default(absent), taken, *default),
                    None => taken,
                }
            }
            (Meaning::Set(access), [key, value]) => {
                steps.push(self.add(span, store(Some(*key), *value, access)));
                target
            }
            (Meaning::Describe, [key, descriptor]) => {
                let [given, getter] = ["value", "get"].map(|name| {
                    let name = self.text(span, name);
                    self.item(span, *descriptor, name, None)
                });
                let got = self.plain_call(span, getter, &[]);
                let value = self.either(self.span(*descriptor), &[given, got]);
                steps.push(self.add(span, store(Some(*key), value, Access::Property)));
                target
            }
            (Meaning::SetDefault, [key, value]) => {
                let stored = self.add(span, store(Some(*key), *value, Access::Item));
                let read = self.item(span, target, *key, Some(absent));
                self.either(span, &[stored, read])
            }
            (Meaning::Add(from) | Meaning::Insert(from), _) => {
                for value in values.get(from..).unwrap_or_default() {
                    steps.push(self.add(span, store(None, *value, Access::Item)));
                }
                if meaning == Meaning::Insert(from) {
                    steps.push(self.add(span, Kind::Disturb(target)));
                }
                // Those that return a list return some of this one's elements.
                target
            }
            (Meaning::Extend, [source]) => {
                let element = self.view(self.span(*source), *source, Part::Elements);
                steps.push(self.add(span, store(None, element, Access::Item)));
                target
            }
            (Meaning::Merge, _) => {
                for source in rest.iter().chain(spreads) {
                    let source = self.pairs_as_mapping(*source);
                    steps.push(self.add(span, Kind::Merge { target, source }));
                }
                for (name, value) in keywords {
                    steps.push(self.add(span, store(Some(*name), *value, Access::Item)));
                }
                target
            }
            (Meaning::Evolve, []) => {
                for source in spreads {
                    steps.push(self.add(span, Kind::Merge { target, source: *source }));
                }
                for (name, value) in keywords {
                    steps.push(self.add(span, store(Some(*name), *value, Access::Attribute)));
                }
                target
            }
            (Meaning::Disturb, _) => {
                steps.push(self.add(span, Kind::Disturb(target)));
                let element = self.view(span, target, Part::Values);
                if let [comparator] = rest {
                    steps.push(self.plain_call(span, *comparator, &[element, element]));
                }
                self.ranked(operands, element, target)
            }
            _ => return None,
        };
        steps.push(result);
        Some(self.block(span, steps))
    }

    /// Any one of a mapping's keys, paired with its value.
    pub fn entry_of(&mut self, span: Span, mapping: NodeId) -> NodeId {
        let key = self.view(span, mapping, Part::Keys);
        let value = self.item(span, mapping, key, None);
        self.tuple(span, vec![Entry::Item(key), Entry::Item(value)])
    }

    /// The mapping whose entries the call `node` lists.
    pub fn mapping_of_entries(&self, node: NodeId) -> Option<NodeId> {
        let Kind::Call(call) = self.kind(node) else { return None };
        let Kind::Object(list) = self.kind(call.model?.1) else { return None };
        let [Entry::Many(entry)] = list.entries[..] else { return None };
        match *self.kind(*self.items_of(entry)?.first()?) {
            Kind::View { of, part: Part::Keys } => Some(of),
            _ => None,
        }
    }

    /// The entries of a list of pairs that is written out in full.
    fn literal_pairs(&self, node: NodeId) -> Option<Vec<Entry>> {
        let pair = |item: NodeId| match self.items_of(item)?[..] {
            [key, value] => Some(Entry::Pair { key, value }),
            _ => None,
        };
        self.items_of(node).filter(|items| !items.is_empty())?.into_iter().map(pair).collect()
    }

    fn pairs_as_mapping(&mut self, source: NodeId) -> NodeId {
        match self.literal_pairs(source) {
            Some(entries) => self.object(self.span(source), Shape::Mapping, entries),
            None => source,
        }
    }

    /// The entries that a mapping takes from `source`, which is a mapping or a list of pairs.
    fn entries_from(&mut self, source: NodeId) -> Vec<Entry> {
        self.literal_pairs(source).unwrap_or_else(|| {
            let span = self.span(source);
            let pair = self.view(span, source, Part::Pairs);
            let [key, value] = [0, 1].map(|position| self.view(span, pair, Part::Nth(position)));
            vec![Entry::Spread(source), Entry::Pair { key, value }]
        })
    }

    fn collection(&mut self, meaning: Meaning, operands: &Operands) -> Option<NodeId> {
        let Operands { span, values, keywords, spreads, absent } = *operands;
        let many = |builder: &mut Self, element| builder.object(span, Shape::Sequence, vec![Entry::Many(element)]);
        let pairs = |builder: &mut Self, parts: &[NodeId]| {
            let pair = builder.tuple(span, parts.iter().copied().map(Entry::Item).collect());
            many(builder, pair)
        };
        Some(match (meaning, values) {
            (Meaning::Collect(mutability), [] | [_]) => {
                let entries = values.iter().copied().map(Entry::Elements).collect();
                let sequence = self.object(span, Shape::Sequence, entries);
                self.adjust(sequence, |object| object.mutability = mutability);
                let element = self.view(span, sequence, Part::Elements);
                self.ranked(operands, element, sequence)
            }
            (Meaning::Collect(_), [of, callback]) => self.each(span, Callback::Results, *of, *callback, true),
            (Meaning::Select, [of, ..]) => {
                let element = self.view(span, *of, Part::Elements);
                let selected = many(self, element);
                self.ranked(operands, element, selected)
            }
            (Meaning::Compare(has), [of, other]) => {
                let element = self.compared(span, *of, *other, has);
                many(self, element)
            }
            (Meaning::Chain, _) => {
                self.object(span, Shape::Sequence, values.iter().copied().map(Entry::Elements).collect())
            }
            (Meaning::Concat, [first, ..]) => {
                let (sequence, otherwise) = (self.flattened(span, values), self.compute(span, Operation::Add, values));
                let it = Overloaded { operands: [*first; 2], otherwise, sequence, mapping: None };
                self.add(span, Kind::Overloaded(Box::new(it)))
            }
            (Meaning::Mapping(_) | Meaning::Defaulting, _) => {
                let (shape, sources) = match meaning {
                    Meaning::Mapping(shape) => (shape, values),
                    _ => (Shape::Mapping, values.get(1..).unwrap_or_default()),
                };
                let mut entries: Vec<Entry> = sources.iter().flat_map(|it| self.entries_from(*it)).collect();
                entries.extend(keywords.iter().map(|(key, value)| Entry::Pair { key: *key, value: *value }));
                entries.extend(spreads.iter().copied().map(Entry::Spread));
                if let (Meaning::Defaulting, Some(factory)) = (meaning, values.first()) {
                    let key = self.unknown(span, Reason::DynamicKey, &[]);
                    entries.insert(0, Entry::Pair { key, value: self.plain_call(span, *factory, &[]) });
                }
                let mapping = self.object(span, shape, entries);
                self.adjust(mapping, |object| object.total = meaning == Meaning::Defaulting);
                mapping
            }
            (Meaning::FromKeys, [keys, value @ ..]) => {
                let key = self.view(span, *keys, Part::Elements);
                let value = value.first().copied().unwrap_or_else(|| self.add(span, Kind::Absent(absent)));
                self.object(span, Shape::Mapping, vec![Entry::Pair { key, value }])
            }
            (Meaning::Copy, [of, ..]) => {
                let sequence = self.object(span, Shape::Sequence, vec![Entry::Elements(*of)]);
                let mapping = Some(self.object(span, Shape::Mapping, vec![Entry::Spread(*of)]));
                let otherwise = self.either(span, &[*of]);
                let it = Overloaded { operands: [*of; 2], otherwise, sequence, mapping };
                self.add(span, Kind::Overloaded(Box::new(it)))
            }
            (Meaning::List(part), [of]) => {
                let element = self.view(span, *of, part);
                many(self, element)
            }
            (Meaning::Entries, [of]) => {
                let entry = self.entry_of(span, *of);
                many(self, entry)
            }
            (Meaning::Enumerate, [of, ..]) => {
                let parts = [self.add(span, Kind::Scalar(None)), self.view(span, *of, Part::Elements)];
                pairs(self, &parts)
            }
            (Meaning::Zip, _) => {
                let parts: Vec<NodeId> = values.iter().map(|of| self.view(span, *of, Part::Elements)).collect();
                pairs(self, &parts)
            }
            _ => return None,
        })
    }
}

impl Meaning {
    /// Whether a spread argument may stand at `position`, as one operand for all its elements.
    fn takes_any_number(self, position: usize) -> bool {
        match self {
            Meaning::Add(from) | Meaning::Insert(from) => position >= from,
            Meaning::Merge | Meaning::Concat | Meaning::Chain => position >= 1,
            Meaning::Inspect | Meaning::Render | Meaning::Input | Meaning::Exit => true,
            _ => false,
        }
    }

    /// Whether the call changes its first operand.
    pub fn mutates(self) -> bool {
        use Meaning::*;
        matches!(self, Take | Set(_) | SetDefault | Add(_) | Insert(_) | Extend | Merge | Disturb)
    }
}
