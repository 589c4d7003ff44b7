//! The tests and lookups that tell strings apart.

use super::{Closed, Misfit, Reading, Seen, Sighting, Walk, texts};
use crate::inventory::Misuse;
use crate::program::At;
use crate::sites::{Choice, choice, has_fallback};
use crate::trace::{Atom, Context, Selector, Usage, Use};
use crate::types::{Env, Ty};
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

    fn choice(&mut self, user: At, operand: At, usage: Usage) -> Option<Choice> {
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

    fn add_reading(&mut self, subject: At, table: Option<At>, needs_all: bool, texts: Vec<(Word, At)>) {
        let sources = self.sources(subject);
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

    /// `CODES["EXPIRED"]`, where a constant lists its keys.
    fn entry_of_constant(&mut self, at: At, target: At, key: At, text: Word) {
        let program = self.program;
        if !program.text(key).starts_with(['"', '\'']) || !super::is_constant(program, target, 2) {
            return;
        }
        let Some(Atom::Object { at: table, context }) = self.tracer.aside(|it| it.eval(target, Context::SEALED)).only()
        else {
            return;
        };
        let is_listed =
            |it: &Object| it.shape != Shape::Sequence && !it.total && it.validates.is_none() && it.entries.len() > 1;
        if !matches!(program.kind(table), Kind::Object(it) if is_listed(it)) || has_fallback(program, at) {
            return;
        }
        let keys = self.tracer.ahead(|it| it.written_part(table, context, Selector::Keys));
        if !keys.is_open() {
            let closed =
                Closed { values: texts(&keys).into_iter().collect(), listings: vec![table], ..Closed::default() };
            self.misfits(Misuse::Key, at, &[(text, key)], &closed);
        }
    }

    /// The keys of a table that is declared to be a `Record<Status, …>`.
    fn typed_keys(&mut self, at: At, object: &Object) {
        let Some((keys, _)) = self.tracer.declared_keys(at) else { return };
        let keys = self.tracer.wire(&keys);
        let module = self.program.module(at.unit);
        let spelt =
            |key: NodeId| if let Kind::Text(text) = *module.kind(key) { Some((text, at.to(key))) } else { None };
        let own: Vec<(Word, At)> = object.entries.iter().filter_map(|it| spelt(it.key()?)).collect();
        let values: indexmap::IndexMap<Word, At> = texts(&keys).into_iter().collect();
        if !keys.is_open() && own.iter().any(|it| values.contains_key(&it.0)) {
            let listings = values.values().take(1).copied().collect();
            self.misfits(Misuse::Tested, at, &own, &Closed { values, listings, ..Closed::default() });
        }
    }

    fn lookup(&mut self, at: At, target: At, key: At) {
        let program = self.program;
        let is_literal = matches!(program.kind(self.tracer.source(target)), Kind::Object(it) if it.entries.len() > 1);
        if !is_literal && !self.is_constant(target) {
            return;
        }
        let Some(Choice { strings, table: Some(table), .. }) = self.choice(at, key, Usage::Key) else { return };
        let (keys, declared) = (texts(&strings), self.tracer.declared_keys(table));
        // A compiler holds a `Record<Status, …>` to its keys.
        let is_kept_whole = declared.as_ref().is_some_and(|(keys, is_partial)| {
            *is_partial || !keys.is_open() && !keys.is_empty() && program.language(at.unit).traits().checks_callbacks
        });
        if strings.is_open() || keys.len() < 2 || is_kept_whole {
            return;
        }
        let types = self.typing.of(key, Env::EMPTY);
        // An enum's own method is called on the members that it suits.
        let is_own = program.enclosing(key).owner.is_some()
            && matches!(program.kind(self.tracer.source(key)), Kind::Parameter(0));
        let is_picked = is_own || matches!(program.kind(key), Kind::Typed { .. });
        let (closed, is_bare) = (self.held(&types), !has_fallback(program, at) && !self.is_tested(key));
        let needs_all = is_bare
            && closed.is_none()
            && !self.typing.has(&types, |it| matches!(it, Ty::Foreign { .. } | Ty::Library { .. }));
        if let Some(closed) = closed.filter(|_| !is_picked && is_bare) {
            let is_field = self.typing.has(&types, |it| matches!(it, Ty::Field { name, .. } if !name.is_empty()));
            let lacks: Vec<Word> =
                closed.values.keys().copied().filter(|text| keys.iter().all(|it| it.0 != *text)).collect();
            // A table of the lesser part of a set is for values that its callers have picked out.
            if !lacks.is_empty() && lacks.len() * 2 <= closed.values.len() {
                let values = self.tracer.ahead(|it| it.eval(key, Context::LIVE));
                let values = self.tracer.wire(&values);
                let can_come =
                    |text: &Word| values.iter().any(|it| it.text() == Some(*text)) || is_field && values.is_open();
                for text in lacks.into_iter().filter(can_come) {
                    let (what, closed) = (Misuse::Unhandled, closed.clone());
                    self.found.misfits.push(Misfit { what, text, at, origin: table, way: Vec::new(), closed });
                }
            }
        }
        self.add_reading(key, Some(table), needs_all, keys);
    }

    /// Whether a condition before it names the value at `at`, and so may keep some of its strings away.
    fn is_tested(&self, at: At) -> bool {
        let (program, module) = (self.program, self.program.module(at.unit));
        let outer = |it: &FunctionId| Some(module.function(*it).parent).filter(|it| *it != FunctionId::TOP);
        let around = std::iter::successors(Some(module.node(at.node).function), outer).last();
        let first = around.map_or(NodeId(0), |it| module.function(it).first);
        let names =
            [program.text(at), program.text(self.tracer.source(at))].map(|it| words_in(it).last().map(|it| it.1));
        let names_it = |node: NodeId| words_in(program.text(at.to(node))).any(|it| names.contains(&Some(it.1)));
        module.ids().take(at.node.index()).skip(first.index()).any(|node| match module.kind(node) {
            Kind::Test { test, subject, .. } => *test != Test::IsAbsent && names_it(*subject),
            Kind::Call(_) => {
                let is_condition = |user: &NodeId| match module.kind(*user) {
                    Kind::Branch { arms, .. } => arms.iter().any(|it| it.when == Some(node)),
                    kind => matches!(kind, Kind::Not(_) | Kind::Logic { operator: Logic::And, .. }),
                };
                module.users(node).iter().any(is_condition) && names_it(node)
            }
            _ => false,
        })
    }
}
