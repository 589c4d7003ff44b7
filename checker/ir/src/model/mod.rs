//! What library calls mean, spelt out in the IR's own primitives.
//!
//! A language's library table gives a call a [`Meaning`]. The operands are the receiver, if the
//! call is a method's, and then the positional arguments.

mod callback;
mod collection;
mod state;
mod text;

use super::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    /// Returns the operand at this position.
    Same(usize),
    /// Returns the operand at this position, or nothing.
    Maybe(usize),
    /// Returns the first operand or nothing, and may call the second with anything: Rust's `map_err`.
    Beside,
    /// Returns the first operand, or the result of calling the second with anything: `unwrap_or_else`.
    OrElse,
    /// Calls the second operand with the first or its elements, as `Option::map` does. Returns that result or nothing,
    /// or with `is_test` a boolean.
    Pipe {
        is_test: bool,
    },
    /// Returns an element of the first operand, or nothing.
    Any,
    /// May do anything to its arguments, and returns nothing.
    Discard,
    /// Returns the empty string.
    Blank,
    /// Returns the first operand, which can no longer change.
    Freeze,
    /// Returns one of the operands, or an element of the only one: `min(a, b)` and `min(items)`.
    Choose,
    /// Returns an element of the first operand, or the second operand: `next(items, default)`.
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
    /// Stores the third operand at the path that the second spells, as a list of keys or with dots.
    SetPath,
    SetDefault(Access),
    /// Defines a key by a descriptor that has a `value` or a `get`: `Object.defineProperty`.
    Describe,
    /// Adds the operands from this position on as elements at the end.
    Add(usize),
    /// Adds the operands from this position on as elements, and may move or drop others.
    Insert(usize),
    Extend,
    /// Copies the other operands' entries and the keywords into the first, and returns it.
    Merge(Access),
    /// Returns a copy of the first operand with the keywords as new attributes: `dataclasses.replace`. It is modelled
    /// as stores into the original.
    Evolve,
    Disturb,
    /// A sequence of the first operand's elements.
    Collect(Mutability),
    /// A sequence of the first operand's elements, which are its keys too: `new Set(items)`.
    Distinct,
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
    /// Calls the second operand with each element of the first, its key and the container: `items.map(f)`.
    Each(Callback),
    /// Calls the second operand with each element of the first alone, as a Rust iterator's `map` does.
    Walk(Callback),
    /// Calls the first operand with each element of the second.
    Apply(Callback),
    /// Calls the second operand with the first and any others with an error, and returns their results: a promise's
    /// `then`.
    Then,
    /// Calls the second operand with its last result, or at first the third, and each element of the first.
    Reduce,
    /// Calls the first operand with the others, skipping this many: `f.call(receiver, a)` skips one.
    Invoke(usize),
    /// Calls the operand at this position with those after it, and returns something else: `pool.submit(f, a)`.
    Schedule(usize),
    /// Calls its `target`, or the operand at this position, with its `args` and `kwargs`.
    Spawn(usize),
    /// `functools.partial`: calls the first operand with the others. It also escapes, since more may be passed later.
    Partial,
    /// Returns the first operand, for `f.bind(receiver)` with no other argument. The receiver is taken to be the one
    /// that `f` would have had.
    Bind,
    /// A sequence of the operands.
    Tuple,
    /// A sequence of the strings that a type allows.
    Literals,
    /// A sequence of the first operand's elements that the second has (`true`) or lacks (`false`).
    Compare(bool),
    /// Tests the second operand against the first: `items.includes(x)`.
    Holds(Test),
    /// Gives the position of the second operand in the first: `items.indexOf(x)`.
    Locates,
    /// Tests the first operand against the second: `isinstance(x, Order)`.
    Is(Test),
    /// A field's default: the first operand, or a `default` or `default_factory` keyword.
    FieldDefault,
    /// Returns what the first operand, if it is a validator, makes of the second. With `wraps`, that
    /// is the `data` of a record.
    Validate {
        wraps: bool,
    },
    /// Returns what the decoder of this vocabulary makes of the operand at this position.
    Decode(Word, usize),
    /// Returns one of its results, as SQL's `CASE` does: each operand or the end of each pair, or a keyword's value.
    Choice,
    /// A record whose `current` starts as the first operand.
    Cell,
    /// A cell whose `value` starts as the first operand, or is what that returns.
    Reactive {
        is_computed: bool,
    },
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
    /// May do anything, but its keywords are options rather than fields: `parser.add_argument(…, action="store")`.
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
            (Meaning::Maybe(position), _) => self.or_nothing(span, *values.get(position)?),
            (Meaning::Any, [of, ..]) => {
                let element = self.view(span, *of, Part::Elements);
                self.or_nothing(span, element)
            }
            (Meaning::Discard, _) => {
                let steps = [
                    Kind::Opaque { result: Opacity::Escape(Reason::ExternalCode), operands: everything.into() },
                    Kind::Absent(absent),
                ];
                let steps = steps.map(|kind| self.add(span, kind));
                self.block(span, steps.to_vec())
            }
            (Meaning::Blank, _) => self.text(span, ""),
            (Meaning::Beside | Meaning::OrElse | Meaning::Pipe { .. }, [value, callback]) => {
                self.optional(span, meaning, *value, *callback)
            }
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
            (Meaning::Validate { wraps }, [schema, value]) => self.validation(span, *schema, *value, wraps),
            (Meaning::Decode(vocabulary, position), _) => {
                let (schema, value) = (self.text(span, &vocabulary), *values.get(position)?);
                self.add(span, Kind::Validate { schema, value })
            }
            (Meaning::Choice, _) => {
                let last = |it: &NodeId| self.items_of(*it).and_then(|pair| pair.last().copied()).unwrap_or(*it);
                let defaults = ["else_", "default"].into_iter().filter_map(|name| self.keyword(operands, name));
                let results: Vec<NodeId> = values.iter().map(last).chain(defaults).collect();
                self.either(span, &results)
            }
            (Meaning::Reactive { is_computed }, [] | [_]) => {
                let value = match operands.values.first().copied() {
                    Some(accessors) if is_computed && matches!(self.kind(accessors), Kind::Object(_)) => return None,
                    Some(getter) if is_computed => self.plain_call(span, getter, &[]),
                    given => given.unwrap_or_else(|| self.add(span, Kind::Absent(absent))),
                };
                let entries = [(UNWRAPS, self.add(span, Kind::Scalar(None))), ("value", value)];
                let entries = entries.map(|(key, value)| Entry::Pair { key: self.text(span, key), value });
                self.object(span, Shape::Record, entries.into())
            }
            (Meaning::Cell, [value]) => {
                let key = self.text(span, "current");
                self.object(span, Shape::Record, vec![Entry::Pair { key, value: *value }])
            }
            (Meaning::Text(_) | Meaning::Split | Meaning::Join(_), _) => self.text_model(meaning, operands)?,
            (Meaning::Get(access), [target, key, default @ ..]) if default.len() <= 1 => {
                let (target, key) = (*target, *key);
                let read = self.add(span, Kind::Read { target, key, access, missing: Some(absent) });
                match default.first().copied().or(self.keyword(operands, "default")) {
                    // In `aliases.get(name, name)`, the default is narrowed to the names that `aliases` lacks.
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
            (Meaning::Locates, [against, subject]) => {
                let test = self.test(span, Test::Within, *subject, Some(*against));
                self.no_text(span, &[test])
            }
            (Meaning::Locates, _) => self.no_text(span, values),
            (Meaning::Is(test), [subject]) => self.test(span, test, *subject, None),
            (Meaning::Invoke(_) | Meaning::Schedule(_) | Meaning::Spawn(_) | Meaning::Partial | Meaning::Bind, _) => {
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
            (Meaning::Reduce, [of, callback, initial @ ..]) => {
                self.reduction(span, *of, *callback, initial.first().copied())
            }
            (Meaning::Each(result), [of, callback]) => self.each(span, result, *of, *callback, true),
            (Meaning::Apply(result), [callback, of]) | (Meaning::Walk(result), [of, callback]) => {
                self.each(span, result, *of, *callback, false)
            }
            _ => self.mutation(meaning, operands).or_else(|| self.collection(meaning, operands))?,
        })
    }

    fn validation(&mut self, span: Span, schema: NodeId, value: NodeId, wraps: bool) -> NodeId {
        let (given, of) = (value, self.annotation(span, Type::OfValue(schema)));
        let value = self.add(span, Kind::Validate { schema, value: given });
        let annotation = self.annotation(span, Type::Named(of));
        let data = self.add(span, Kind::Typed { value, annotation });
        if !wraps {
            return data;
        }
        let (key, rest) = (self.text(span, "data"), self.unknown(span, Reason::ExternalCode, &[]));
        let value = self.object(span, Shape::Record, vec![Entry::Spread(rest), Entry::Pair { key, value: data }]);
        self.adjust(value, |object| (object.defines, object.mutability) = (true, Mutability::Readonly));
        let field =
            Field { key, name: word("data"), value: None, annotation: Some(annotation), place: Place::Instance };
        let annotation = self.structural(span, "", Vec::new(), vec![field]);
        self.add(span, Kind::Typed { value, annotation })
    }

    fn keyword(&self, operands: &Operands, name: &str) -> Option<NodeId> {
        let is_named = |key: NodeId| matches!(self.kind(key), Kind::Text(text) if *text == name);
        operands.keywords.iter().find(|(key, _)| is_named(*key)).map(|(_, value)| *value)
    }

    fn or_nothing(&mut self, span: Span, value: NodeId) -> NodeId {
        let nothing = self.add(span, Kind::Absent(Word::default()));
        self.either(span, &[value, nothing])
    }
}

impl Meaning {
    /// Whether a spread argument may stand at `position`, as one operand for all its elements.
    fn takes_any_number(self, position: usize) -> bool {
        match self {
            Meaning::Add(from) | Meaning::Insert(from) => position >= from,
            Meaning::Merge(_) | Meaning::Concat | Meaning::Chain => position >= 1,
            Meaning::Inspect | Meaning::Render | Meaning::Input | Meaning::Exit | Meaning::Choice => true,
            _ => false,
        }
    }

    /// The same, for a container whose keys are reached in this way.
    pub fn keyed_by(self, access: Access) -> Self {
        match self {
            Meaning::Set(Access::Item) => Meaning::Set(access),
            Meaning::SetDefault(_) => Meaning::SetDefault(access),
            Meaning::Merge(Access::Item) => Meaning::Merge(access),
            other => other,
        }
    }

    /// Whether the call changes its first operand.
    pub fn mutates(self) -> bool {
        use Meaning::*;
        matches!(self, Take | Set(_) | SetDefault(_) | Add(_) | Insert(_) | Extend | Merge(_) | Disturb)
    }
}
