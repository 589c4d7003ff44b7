//! Library calls that make and change containers.

use super::*;

impl Builder {
    /// `of[a:b]`: some of the elements if `of` is a sequence, and `otherwise` if it is not.
    pub fn slice(&mut self, span: Span, of: NodeId, otherwise: NodeId) -> NodeId {
        let element = self.view(span, of, Part::Elements);
        let sequence = self.object(span, Shape::Sequence, vec![Entry::Many(element)]);
        let it = Overloaded { operands: [of; 2], otherwise, sequence, mapping: None, in_place: false };
        self.add(span, Kind::Overloaded(Box::new(it)))
    }

    /// The elements of a sequence that is written out in full.
    pub fn items_of(&self, node: NodeId) -> Option<Vec<NodeId>> {
        let Kind::Object(object) = self.kind(node) else { return None };
        let item = |entry: &Entry| matches!(entry, Entry::Item(_)).then(|| entry.value());
        (object.shape == Shape::Sequence).then(|| object.entries.iter().map(item).collect())?
    }

    /// A sequence of `parts`, with those that are themselves sequences taken apart.
    pub(super) fn flattened(&mut self, span: Span, parts: &[NodeId]) -> NodeId {
        let mut entries = Vec::new();
        for part in parts {
            let sequence = self.view(span, *part, Part::Pairs);
            let it =
                Overloaded { operands: [*part; 2], otherwise: *part, sequence, mapping: Some(*part), in_place: false };
            entries.push(Entry::Many(self.add(span, Kind::Overloaded(Box::new(it)))));
        }
        self.object(span, Shape::Sequence, entries)
    }

    pub(super) fn mutation(&mut self, meaning: Meaning, operands: &Operands) -> Option<NodeId> {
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
            (Meaning::SetPath, [path, value]) => {
                let mut keys = match *self.kind(*path) {
                    Kind::Text(dotted) => dotted.split('.').map(|key| self.text(self.span(*path), key)).collect(),
                    _ => self.items_of(*path).unwrap_or_else(|| vec![*path]),
                };
                let (key, access, missing) = (keys.pop(), Access::Property, Some(absent));
                let holder = keys
                    .into_iter()
                    .fold(target, |target, key| self.add(span, Kind::Read { target, key, access, missing }));
                steps.push(self.add(span, Kind::Store { target: holder, key, value: *value, access }));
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
            (Meaning::SetDefault(access), [key, value]) => {
                let stored = self.add(span, store(Some(*key), *value, access));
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
                // `splice` returns some of the list's elements, so the list itself stands for the result.
                target
            }
            (Meaning::Extend, [source]) => {
                let element = self.view(self.span(*source), *source, Part::Elements);
                steps.push(self.add(span, store(None, element, Access::Item)));
                target
            }
            (Meaning::Merge(access), _) => {
                for source in rest.iter().chain(spreads) {
                    let source = self.pairs_as_mapping(*source);
                    steps.push(self.add(span, Kind::Merge { target, source, access }));
                }
                for (name, value) in keywords {
                    steps.push(self.add(span, store(Some(*name), *value, access)));
                }
                target
            }
            (Meaning::Evolve, []) => {
                for source in spreads {
                    steps.push(self.add(span, Kind::Merge { target, source: *source, access: Access::Attribute }));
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

    /// The mapping whose entries the call `node` lists: `table` for `table.items()`.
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

    pub(super) fn collection(&mut self, meaning: Meaning, operands: &Operands) -> Option<NodeId> {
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
            (Meaning::Distinct, [] | [_]) => {
                let set = self.object(span, Shape::Sequence, values.iter().copied().map(Entry::Elements).collect());
                self.adjust(set, |object| object.is_set = true);
                set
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
                let it = Overloaded { operands: [*first; 2], otherwise, sequence, mapping: None, in_place: false };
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
                let it = Overloaded { operands: [*of; 2], otherwise, sequence, mapping, in_place: false };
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
