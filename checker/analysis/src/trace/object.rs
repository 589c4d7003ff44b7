//! The contents of lists, mappings and records: what was written in them, and what was stored since.

use std::borrow::Cow;

use super::question::Question;
use super::uses::Uses;
use super::{Atom, Context, Following, Step, Tracer, Use, Values};
use crate::program::At;
use vocable_ir::*;

/// Which part of a container is asked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Selector {
    Key(Word),
    Values,
    Keys,
}

/// The entries that an object starts with: those of a literal, or those that one call gives `*args` or `**kwargs`.
pub(super) struct Layout<'p> {
    /// The literal or the call. The entries are nodes of its unit.
    pub at: At,
    pub context: Context,
    pub entries: Cow<'p, [Entry]>,
    /// The receiver, when a method takes it as the first of its `*args`.
    pub leading: Option<Values>,
}

impl<'p> Tracer<'p> {
    pub fn shape(&self, atom: Atom) -> Option<Shape> {
        let Atom::Object { at, .. } = atom else { return None };
        Some(match self.program.kind(at) {
            Kind::Object(object) => object.shape,
            Kind::Parameter(position)
                if self.program.enclosing(at).parameters[*position as usize].binding == Binding::OtherKeywords =>
            {
                Shape::Mapping
            }
            _ => Shape::Sequence,
        })
    }

    fn mutability(&self, at: At) -> Mutability {
        if let Kind::Object(object) = self.program.kind(at) { object.mutability } else { Mutability::Mutable }
    }

    /// What is done to an object after it is made.
    pub fn changes(&mut self, at: At, context: Context) -> Uses {
        match self.mutability(at) {
            Mutability::Frozen => Uses::default(),
            _ if self.is_sealed(context) => self.glance(|tracer| tracer.uses(at, context, Following::Container)),
            _ if self.program.node(at).function == FunctionId::TOP => {
                self.afresh(|tracer| tracer.uses(at, context, Following::Container))
            }
            _ => self.aside(|tracer| tracer.uses(at, context, Following::Container)),
        }
    }

    /// Where the object gets out of sight, unless it is trusted to come back unchanged.
    fn escape(&self, at: At, changes: &Uses) -> Option<(Reason, At)> {
        let is_trusted = self.mutability(at) == Mutability::Readonly;
        let counts =
            |change: &Use| change.escape().is_some_and(|(reason, _)| !is_trusted || reason == Reason::Unparsed);
        changes.iter().filter(counts).min_by_key(|change| change.depth)?.escape()
    }

    pub(super) fn may_lose_entries(&mut self, at: At, context: Context) -> bool {
        let changes = self.changes(at, context);
        let is_sequence = self.shape(Atom::Object { at, context }) == Some(Shape::Sequence);
        self.escape(at, &changes).is_some()
            || changes.targets().any(|change| match self.program.kind(change.user) {
                Kind::Disturb(_) => true,
                Kind::Store { key: Some(_), .. } => is_sequence,
                _ => false,
            })
    }

    /// Whether a change may move or drop entries, as setting a sequence's length does.
    fn disturbs(&self, change: At, is_sequence: bool) -> bool {
        match self.program.kind(change) {
            Kind::Store { access: Access::Attribute, .. } => is_sequence,
            kind => matches!(kind, Kind::Disturb(_)),
        }
    }

    /// That part of an object, with [`Atom::Missing`] if it may not be there.
    pub fn part(&mut self, at: At, context: Context, selector: Selector) -> Values {
        let is_set = matches!(self.program.kind(at), Kind::Object(object) if object.is_set);
        let selector = if is_set && selector == Selector::Keys { Selector::Values } else { selector };
        self.values(Question::Part(at, context, selector), at, &|tracer| {
            let is_sequence = tracer.shape(Atom::Object { at, context }) == Some(Shape::Sequence);
            let changes = tracer.changes(at, context);
            let is_disturbed = changes.targets().any(|change| tracer.disturbs(change.user, is_sequence));
            let (layouts, mut values) = match tracer.program.kind(at) {
                Kind::Object(object) => {
                    let layout = Layout { at, context, entries: Cow::Borrowed(&object.entries), leading: None };
                    (vec![layout], Values::default())
                }
                _ => tracer.gathered(at, context),
            };
            for layout in &layouts {
                values.merge(match selector {
                    _ if !is_sequence => tracer.keyed(layout, selector),
                    Selector::Keys => Atom::Scalar(None).into(),
                    Selector::Key(key) if key.parse::<isize>().is_err() => {
                        Values::unknown(Reason::DynamicAttribute, at)
                    }
                    Selector::Key(key) => tracer.placed(layout, key.parse().ok().filter(|_| !is_disturbed)),
                    Selector::Values => tracer.placed(layout, None),
                });
            }
            // What was stored at one position may have moved to any other.
            let stored =
                if is_sequence && is_disturbed && selector != Selector::Keys { Selector::Values } else { selector };
            for change in changes.targets() {
                values.merge(tracer.changed(change.user, change.context, stored, is_sequence));
                let moves_the_end = matches!(selector, Selector::Key(key) if key.starts_with('-')) && is_sequence;
                if moves_the_end && !matches!(tracer.program.kind(change.user), Kind::Read { .. } | Kind::View { .. }) {
                    values.merge(tracer.part(at, context, Selector::Values));
                }
            }
            if is_disturbed && matches!(selector, Selector::Key(_)) {
                values.add(Atom::Missing);
            }
            if let Some((reason, at)) = tracer.escape(at, &changes) {
                values.add(Atom::Unknown { reason, at });
            }
            values
        })
    }

    /// The element at `position`, which counts from the end if it is negative, or else all elements.
    fn placed(&mut self, layout: &Layout, position: Option<isize>) -> Values {
        let mut entries: Vec<Option<Entry>> =
            layout.leading.iter().map(|_| None).chain(layout.entries.iter().copied().map(Some)).collect();
        let mut wanted = position.map(|position| if position < 0 { !position } else { position });
        if position.is_some_and(|position| position < 0) {
            entries.reverse();
        }
        let mut values = Values::default();
        for entry in entries {
            let is_one = matches!(entry, None | Some(Entry::Item(_)));
            if is_one && wanted.is_some_and(|left| left > 0) {
                wanted = wanted.map(|left| left - 1);
                continue;
            }
            values.merge(match entry {
                None => layout.leading.clone().unwrap_or_default(),
                Some(Entry::Elements(source)) => {
                    let sources = self.eval(layout.at.to(source), layout.context);
                    self.view(&sources, Part::Elements, layout.at.to(source))
                }
                Some(other) => self.eval(layout.at.to(other.value()), layout.context),
            });
            if is_one && wanted.is_some() {
                return values;
            }
            wanted = None;
        }
        if position.is_some() { values.with(Atom::Missing) } else { values }
    }

    /// Later entries replace earlier ones, so the search runs backward and stops at a certain hit.
    fn keyed(&mut self, layout: &Layout, selector: Selector) -> Values {
        let mut values = Values::default();
        let mut entries: Vec<Entry> = layout.entries.to_vec();
        if let Selector::Key(_) = selector {
            entries.reverse();
        }
        for entry in entries {
            let (found, is_certain) = match (entry, selector) {
                (Entry::Pair { key, .. }, Selector::Keys) => (self.eval(layout.at.to(key), layout.context), false),
                (Entry::Pair { key, .. }, Selector::Key(wanted))
                    if !self.may_be(layout.at.to(key), layout.context, wanted) =>
                {
                    continue;
                }
                (Entry::Pair { key, value }, Selector::Key(wanted)) if self.is_repeated(layout.at.to(key)) => {
                    let turns = self.assume(layout.at.to(key), wanted, layout.context);
                    (turns.into_iter().map(|turn| self.eval(layout.at.to(value), turn)).collect(), false)
                }
                (Entry::Pair { key, value }, _) => (
                    self.eval(layout.at.to(value), layout.context),
                    selector != Selector::Values && self.is_fixed(layout.at.to(key), layout.context),
                ),
                (Entry::Spread(source), _) => {
                    let found = self.spread(layout.at.to(source), layout.context, selector);
                    (found.filter(|atom| atom != Atom::Missing), !found.contains(Atom::Missing) && !found.is_empty())
                }
                (other, _) => (self.eval(layout.at.to(other.value()), layout.context), false),
            };
            values.merge(found);
            if is_certain && matches!(selector, Selector::Key(_)) {
                return values;
            }
        }
        if let Selector::Key(_) = selector { values.with(Atom::Missing) } else { values }
    }

    /// Whether the entry is made exactly once, and always with the same key.
    fn is_fixed(&mut self, key: At, context: Context) -> bool {
        let sealed = self.sealed(context);
        let is_member = |tracer: &mut Self| {
            tracer
                .eval(key, sealed)
                .only()
                .is_some_and(|only| tracer.is_textual(only) || tracer.trusting && matches!(only, Atom::Member { .. }))
        };
        !self.is_repeated(key) && (self.program.literal(key).is_some() || self.aside(is_member))
    }

    /// That part of what `{**source}` copies, with [`Atom::Missing`] if it may not be there.
    pub(super) fn spread(&mut self, source: At, context: Context, selector: Selector) -> Values {
        self.eval(source, context).flat_map(|atom| match atom {
            Atom::Object { at, context } if self.shape(atom) != Some(Shape::Sequence) => {
                let part = self.part(at, context, selector);
                if part.is_open() { part.with(Atom::Missing) } else { part }
            }
            Atom::Table(entry) if selector != Selector::Keys => self.slot_values(entry, source).with(Atom::Missing),
            Atom::Object { .. } | Atom::Absent(_) | Atom::Vacant { .. } | Atom::Scalar(_) | Atom::Text { .. } => {
                Atom::Missing.into()
            }
            _ => self.lost(atom, Reason::DynamicAttribute, source).with(Atom::Missing),
        })
    }

    /// What a store or a merge at `change` adds to that part of its target.
    fn changed(&mut self, change: At, context: Context, selector: Selector, is_sequence: bool) -> Values {
        let added = match (self.program.kind(change), selector) {
            (Kind::Store { .. } | Kind::Merge { .. }, Selector::Keys) if is_sequence => return Values::default(),
            (Kind::Store { key: Some(key), .. }, Selector::Keys) => self.eval(change.to(*key), context),
            (Kind::Store { key: Some(key), .. }, Selector::Key(wanted))
                if !self.may_be(change.to(*key), context, wanted) =>
            {
                let is_from_end = self
                    .eval(change.to(*key), context)
                    .iter()
                    .any(|it| matches!(it, Atom::Scalar(Some(n)) if n.starts_with('-')));
                if !is_sequence || !is_from_end {
                    return Values::default();
                }
                self.eval(change, context)
            }
            (Kind::Store { key: Some(key), value, .. }, Selector::Key(wanted)) if !is_sequence => {
                let turns = self.assume(change.to(*key), wanted, context);
                turns.into_iter().map(|turn| self.if_reached(change, change.to(*value), turn)).collect()
            }
            (Kind::Store { value, .. }, _) => self.if_reached(change, change.to(*value), context),
            (Kind::Merge { source, .. }, _) => {
                let sources = self.eval(change.to(*source), context);
                match is_sequence {
                    true => self.view(&sources, Part::Elements, change),
                    false if sources.iter().any(|atom| self.shape(atom) == Some(Shape::Sequence)) => {
                        Values::unknown(Reason::DynamicKey, change)
                    }
                    false => self.spread(change.to(*source), context, selector).filter(|atom| atom != Atom::Missing),
                }
            }
            _ => return Values::default(),
        };
        self.through(added, change, Step::Stored)
    }

    /// Whether the key at `at` can be `wanted`. Callers outside `context` are not searched, so a key that comes from
    /// one can be anything.
    pub fn may_be(&mut self, at: At, context: Context, wanted: Word) -> bool {
        if let Some(literal) = self.program.kind(at).literal() {
            return literal == wanted;
        }
        let sealed = self.sealed(context);
        self.keys(at, sealed).include(wanted)
    }

    /// The keys that the expression at `at` can be.
    pub(super) fn keys(&mut self, at: At, context: Context) -> Keys {
        let values = self.aside(|tracer| tracer.eval(at, context));
        let mut keys = Keys::default();
        for atom in self.wire(&values).iter() {
            match atom {
                Atom::Text { text, .. } | Atom::Vouched { text, .. } => drop(keys.words.insert(text)),
                Atom::Scalar(Some(text)) if text.parse::<isize>().is_ok() => drop(keys.words.insert(text)),
                Atom::Vacant { .. } => keys.has_others = true,
                Atom::Absent(spelling) => drop(keys.words.insert(spelling)),
                Atom::Unlisted(_) => (keys.is_open, keys.has_others) = (true, true),
                _ if atom.is_open() => (keys.is_open, keys.is_unknown) = (true, true),
                _ => (keys.has_numbers, keys.has_others) = (true, true),
            }
        }
        keys
    }

    /// Any one of that part of each of `containers`.
    pub fn view(&mut self, containers: &Values, part: Part, at: At) -> Values {
        let found = containers.flat_map(|container| match (container, self.shape(container), part) {
            (Atom::Object { at, context }, Some(shape), _) => match (shape, part) {
                (Shape::Sequence, Part::Nth(position)) => {
                    self.part(at, context, Selector::Key(word(&position.to_string())))
                }
                (Shape::Sequence, Part::Elements | Part::Pairs) | (_, Part::Values) => {
                    self.part(at, context, Selector::Values)
                }
                (_, Part::Pairs) => Values::default(),
                (Shape::Table, Part::Elements | Part::Nth(_)) => Atom::Pair { at, context }.into(),
                (Shape::Record, Part::Elements | Part::Nth(_)) => Values::unknown(Reason::Unsupported, at),
                _ => self.part(at, context, Selector::Keys),
            },
            (Atom::Pair { at, context }, _, _) => {
                let selectors = [(Part::Nth(1), Selector::Keys), (Part::Nth(0), Selector::Values)];
                selectors
                    .into_iter()
                    .filter(|(other, _)| *other != part)
                    .map(|(_, it)| self.part(at, context, it))
                    .collect()
            }
            (Atom::Absent(_) | Atom::Vacant { .. }, ..) | (_, _, Part::Pairs) => Values::default(),
            (Atom::Table(entry), _, Part::Values) => self.slot_values(entry, at),
            (Atom::Table(_), ..) => Values::unknown(Reason::DynamicKey, at),
            // A slot's list is represented by the values of its elements, so an element is the same atom.
            (
                Atom::Vouched { .. } | Atom::Unlisted(_) | Atom::Member { by: Some(_), .. },
                _,
                Part::Elements | Part::Values,
            ) => container.into(),
            (Atom::Class { at: class, .. }, _, Part::Elements | Part::Values | Part::Nth(_))
                if self.enum_form(class).is_some() =>
            {
                self.all_members(class, None)
            }
            (Atom::Instance { .. }, _, Part::Nth(position)) => {
                self.member(container, word(&position.to_string()), Access::Item, at)
            }
            _ => self.lost(container, Reason::Unsupported, at),
        });
        found.flat_map(|atom| if atom == Atom::Missing { Atom::VACANT } else { atom }.into())
    }
}

#[derive(Default)]
pub(super) struct Keys {
    pub words: indexmap::IndexSet<Word>,
    /// It may be any key: it is unknown, or is a slot's [`Atom::Unlisted`].
    pub is_open: bool,
    /// It is unknown, so a lookup is likely to miss. An unlisted value does not set this.
    pub is_unknown: bool,
    /// It may be a key that has no spelling: a computed number, a boolean or a tuple.
    pub has_numbers: bool,
    /// It may be something that `words` does not list.
    pub has_others: bool,
}

impl Keys {
    pub fn include(&self, key: Word) -> bool {
        self.is_open || self.words.contains(&key) || self.has_numbers && key.parse::<f64>().is_ok()
    }
}
