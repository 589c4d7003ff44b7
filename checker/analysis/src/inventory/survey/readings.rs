//! The tests that tell strings apart.

use super::{Closed, Misfit, Reading, Seen, Sighting, Walk, texts};
use crate::inventory::Misuse;
use crate::program::At;
use crate::sites::{Choice, choice};
use crate::trace::{Context, Usage, Use};
use crate::types::Env;
use vocable_ir::*;

impl Walk<'_> {
    pub(super) fn reading(&mut self, at: At) {
        match *self.program.kind(at) {
            Kind::Test { test: Test::Equals | Test::Coerced | Test::Identical, subject, against: Some(against) } => {
                let is_first = matches!(self.program.kind(at.to(subject)), Kind::Text(_));
                let (subject, against) = if is_first { (against, subject) } else { (subject, against) };
                self.test(at, at.to(subject), at.to(against));
            }
            Kind::Test { test: Test::Within, subject, against: Some(against) } => {
                match *self.program.kind(at.to(subject)) {
                    Kind::Text(text) => {
                        let lists = self.typing.of(at.to(against), Env::EMPTY);
                        let elements = self.elements(&lists, at);
                        if let Some(closed) = self.held(&elements) {
                            self.misfits(Misuse::Tested, at, &[(text, at.to(subject))], &closed);
                        }
                    }
                    _ => self.test(at, at.to(subject), at.to(against)),
                }
            }
            Kind::Read { target, key, access: Access::Item | Access::Property, .. } => {
                match *self.program.kind(at.to(key)) {
                    Kind::Text(text) => self.entry_of_constant(at, at.to(target), at.to(key), text),
                    Kind::Variable(_) | Kind::Read { .. } | Kind::Typed { .. } | Kind::Logic { .. } | Kind::Call(_) => {
                        self.lookup(at, at.to(target), at.to(key))
                    }
                    _ => {}
                }
            }
            Kind::Object(ref object) if !object.defines && object.shape != Shape::Sequence => {
                self.typed_keys(at, object)
            }
            _ => {}
        }
    }

    pub(super) fn misfits(&mut self, what: Misuse, at: At, texts: &[(Word, At)], closed: &Closed) {
        for (text, origin) in texts.iter().copied().filter(|it| !closed.allows(it.0)) {
            self.found.misfits.push(Misfit { what, text, at, origin, way: Vec::new(), closed: closed.clone() });
        }
    }

    pub(super) fn choice(&mut self, user: At, operand: At, usage: Usage) -> Option<Choice> {
        let found = Use { context: Context::SEALED, ..Use::plain(user, operand.node, usage) };
        self.tracer.aside(|tracer| choice(tracer, found))
    }

    fn test(&mut self, at: At, subject: At, against: At) {
        let program = self.program;
        let is_wrapped = |it: At| matches!(program.kind(it), Kind::Call(call) if call.model.is_some());
        if !self.is_constant(against) && !is_wrapped(self.tracer.source(against))
            || self.is_waved_through(against)
            || self.is_waved_through(subject)
        {
            return;
        }
        let all = self.choice(at, subject, Usage::Tested).map(|it| texts(&it.strings)).unwrap_or_default();
        // A list that stands elsewhere may serve other values too, and a member is of its own set.
        let is_here = |origin: At| origin.unit == at.unit && program.node(origin).function == program.node(at).function;
        let own: Vec<(Word, At)> = all.iter().copied().filter(|it| is_here(it.1)).collect();
        if all.is_empty() {
            return;
        }
        self.tested.extend(own.iter().map(|it| it.1));
        let closed = self.declared(subject).or_else(|| self.asserted(at, subject));
        if let Some((field, holder)) = self.read_by(subject, 4) {
            let (class, listing) = (self.class_of(holder), closed.as_ref().and_then(Closed::first));
            self.found.sightings.push(Sighting { field, at, class, texts: all.clone(), how: Seen::Tested, listing });
        }
        match closed {
            Some(closed) => {
                let is_single = all.len() == 1 && matches!(program.kind(all[0].1), Kind::Text(_));
                let inline: Vec<_> =
                    own.into_iter().filter(|it| program.extent(against).contains(program.extent(it.1))).collect();
                self.misfits(Misuse::Tested, at, if is_single { &all } else { &inline }, &closed)
            }
            None if own.is_empty() => {}
            None => {
                let (key, next) = (
                    (at.unit, program.node(at).function, program.text(self.tracer.source(subject))),
                    self.found.readings.len(),
                );
                match *self.subjects.entry(key).or_insert(next) {
                    known if known < next => self.found.readings[known].texts.extend(own),
                    _ => self.add_reading(subject, None, false, own),
                }
            }
        }
    }

    pub(super) fn add_reading(&mut self, subject: At, table: Option<At>, needs_all: bool, texts: Vec<(Word, At)>) {
        let mut sources = self.sources(subject);
        // A value whose own type lists some strings is not of another set that has its name.
        let types = self.typing.of(subject, Env::EMPTY);
        if types.iter().any(|it| self.typing.mark(it).is_some()) {
            sources.names.clear();
            sources.carriers.clear();
        }
        let closed = sources.closed();
        self.found.readings.push(Reading {
            subject,
            table,
            needs_all,
            texts,
            carriers: sources.carriers,
            names: sources.names,
            closed,
        });
    }

    /// The type that a test vouches for: `Period`, in `(it): it is Period => it === "7d" || it === "30d"`.
    fn asserted(&mut self, test: At, subject: At) -> Option<Closed> {
        let (program, module) = (self.program, self.program.module(test.unit));
        let Kind::Type(Type::Predicate(asserted)) = *module.kind(program.enclosing(test).annotation?) else {
            return None;
        };
        let passes = |node: &NodeId| {
            module.users(*node).iter().copied().find(|user| match module.kind(*user) {
                Kind::Call(call) => call.model.is_some_and(|it| it.1 == *node),
                Kind::Block(items) => items.last() == Some(node),
                kind => matches!(kind, Kind::Return(_) | Kind::Logic { operator: Logic::Or, .. } | Kind::Either(_)),
            })
        };
        let is_returned =
            std::iter::successors(Some(test.node), passes).any(|it| matches!(module.kind(it), Kind::Return(_)));
        (is_returned && matches!(program.kind(self.tracer.source(subject)), Kind::Parameter(_))).then_some(())?;
        let types = self.typing.annotation(test.to(asserted), Env::EMPTY);
        self.taken(&types)
    }

    /// The field that `at` visibly reads, and what it reads it from.
    fn read_by(&self, at: At, nesting: usize) -> Option<(Word, At)> {
        let at = self.tracer.source(at);
        let inner = match self.program.kind(at) {
            Kind::Read { target, key, .. } => return Some((self.program.literal(at.to(*key))?, at.to(*target))),
            Kind::Call(call) => call.model?.1,
            Kind::Logic { left, .. } => *left,
            Kind::Compute { operands, .. } => *operands.first()?,
            _ => return None,
        };
        self.read_by(at.to(inner), nesting.checked_sub(1)?)
    }
}
