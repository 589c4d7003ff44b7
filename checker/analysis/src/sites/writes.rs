//! The forms of a write into a slot.

use super::{Interpreter, Producer, Search, operators};
use crate::program::At;
use crate::slots::{Carried, FieldSlot};
use crate::sources::UnitId;
use crate::trace::{Atom, Context, Holder, Placement, Selector, Values};
use crate::types::Loss;
use vocable_ir::*;

impl<'p> Search<'p> {
    pub(super) fn produce(&mut self, carried: Carried, at: At, values: &Values) {
        self.found.producers.extend(Producer::writing(&mut self.tracer, carried, at, values));
    }

    pub(super) fn write(&mut self, carried: Carried, value: At, context: Context) {
        if self.tops.is_none_or(|it| it.contains(&self.program.sources.top(value.unit))) {
            let values = self.written(carried, value, context);
            self.produce(carried, value, &values);
        }
    }

    /// What `value` can hold. Where the trace stops at something that is declared to be a record, that is no string.
    fn written(&mut self, carried: Carried, value: At, context: Context) -> Values {
        let values = self.tracer.eval(value, context);
        let is_other = values.is_open() && !carried.is_table && self.tracer.typing().is_no_text(value);
        values.filter(|atom| !is_other || !atom.is_open())
    }

    pub(super) fn mark_used(&mut self, name: Word, matched: &[&'p FieldSlot], at: At) {
        let path = &self.program.sources.file(at.unit).path;
        // A plain `field: status` counts as used even where a more specific slot, such as one with `of`, wins.
        let hidden = self.slots.fields(name).iter().filter(|it| {
            it.of.is_none() && it.when.is_empty() && it.within.as_ref().is_none_or(|globs| globs.matches(path))
        });
        self.found.used.extend(matched.iter().copied().chain(hidden).filter_map(|slot| slot.entry.clone()));
    }

    pub(super) fn field_writes(&mut self, unit: UnitId, name: Word) {
        for access in self.tracer.accesses_in(&[unit], name).iter().chain(self.tracer.computed_keys(unit, name)) {
            if let Some((reason, at)) = access.escape() {
                self.hole(name, reason, at);
                continue;
            }
            let Some((holder, value)) = self.tracer.written_field(access) else { continue };
            if self.program.module(access.user.unit).hole_at(self.program.node(access.operand()).span).is_some()
                || self.tracer.defines(holder)
            {
                continue;
            }
            let context = self.tracer.rooted(access.context, Context::LIVE);
            if !self.tracer.runs(access.user, context) {
                continue;
            }
            for context in self.tracer.assume(access.operand(), name, context) {
                self.field_write(name, holder, access.operand(), value, context);
            }
        }
    }

    /// What goes under a `key` that may be other names too. A value that does not fit the slot may be meant for one of
    /// those, so it gives an unknown. So does a bare string, if `doubts_strings`.
    pub(super) fn unpaired(&self, carried: Carried, key: At, values: &Values, doubts_strings: bool) -> Values {
        let listed = &self.slots.registry[carried.vocabulary];
        values.flat_map(|atom| match atom {
            Atom::Vouched { by, .. } if by.vocabulary != listed.id => Values::unknown(Reason::DynamicKey, key),
            Atom::Unlisted(other) if other != listed.id => Values::default(),
            Atom::Text { text, .. } if doubts_strings && listed.value(&text).is_none() => {
                Values::unknown(Reason::DynamicKey, key)
            }
            _ => atom.into(),
        })
    }

    /// Makes a site of unknown value for code that has the word `name` and could not be followed, for each slot that
    /// may apply in its file. A macro may make a field of a number, which matters only if the compiler would let it
    /// write any string there.
    fn hole(&mut self, name: Word, reason: Reason, at: At) {
        let program = self.program;
        let is_number = program
            .module(at.unit)
            .holes
            .iter()
            .any(|hole| hole.node == at.node && hole.has_as_mere_number(name, &program.sources.file(at.unit).text));
        let is_safe = |slot: &FieldSlot| is_number && slot.carried.enforced_members(program).is_some();
        for slot in self.slots.fields(name).iter().filter(|slot| slot.may_be_in(program, at.unit) && !is_safe(slot)) {
            let site = Producer::writing(&mut self.tracer, slot.carried, at, &Values::unknown(reason, at));
            self.found.producers.extend(site.map(|site| Producer { is_hole: true, ..site }));
            self.found.used.extend(slot.entry.clone());
        }
    }

    fn field_write(&mut self, name: Word, holder: Holder, key: At, value: Option<At>, context: Context) {
        let at = holder.at();
        let Placement { slots, doubt, tags, is_test, .. } = self.tracer.place(holder, name, context, false);
        if slots.is_empty() && (doubt.is_none() || self.tracer.has_namesake(at))
            || matches!(self.program.kind(at), Kind::Call(_)) && !self.tracer.is_field_keyword(at, name, context)
        {
            return;
        }
        if let (Some((lost, possible)), Some(value)) = (doubt, value) {
            // A helper that is given several types may be given each with values of its own.
            let calls = if lost.loss == Loss::Mixed && context == Context::LIVE {
                self.tracer.calls_apart(at, context)
            } else {
                Vec::new()
            };
            if calls.is_empty() {
                self.mark_used(name, &possible, at);
                let possible = Vec::from_iter(possible.iter().map(|it| it.carried));
                let values = self.written(possible[0], value, context);
                let filters = operators::filters(&self.tracer, &values);
                let test = Interpreter::of_pattern(&mut self.tracer, possible[0], value, &filters);
                test.into_iter().for_each(|site| self.demote_test(site, name, lost, &possible));
                let values = operators::written(&mut self.tracer, &values);
                self.undecided_write(name, lost, &possible, value, &values);
            }
            for call in calls {
                let call = if call == Context::LIVE { Context::ANY } else { call };
                self.field_write(name, holder, key, Some(value), call);
            }
            return;
        }
        self.mark_used(name, &slots, at);
        for slot in slots {
            let carried = slot.carried;
            match self.program.kind(at) {
                Kind::Class(_) => self.class_field(carried, at, name, value),
                Kind::Object(_) => self.overwrites(carried, at, name),
                _ => {}
            }
            let is_method = |value: &At| {
                matches!(self.program.kind(at), Kind::Class(_)) && self.tracer.method_under(*value).is_some()
            };
            let Some(value) = value.filter(|value| !is_method(value)) else { continue };
            let mut contexts = vec![context];
            for (sibling, listed) in &slot.when {
                let Some(sibling) = self.tracer.written_sibling(at, word(sibling)) else { continue };
                let runs =
                    contexts.into_iter().flat_map(|context| listed.iter().map(move |text| (word(text), context)));
                contexts = runs.flat_map(|(text, context)| self.tracer.assume(sibling, text, context)).collect();
            }
            for context in contexts {
                let given = self.written(carried, value, context).flat_map(|atom| {
                    // It picks another arm of a union.
                    let is_tag = atom.text().is_some_and(|text| tags.iter().any(|it| it.text() == Some(text)));
                    if is_tag { Values::default() } else { atom.into() }
                });
                let filters = if is_test { given.clone() } else { operators::filters(&self.tracer, &given) };
                self.found.interpreters.extend(Interpreter::of_pattern(&mut self.tracer, carried, value, &filters));
                if is_test {
                    continue;
                }
                let given = operators::written(&mut self.tracer, &given);
                let is_paired = self.program.literal(key).is_some() || self.tracer.is_paired(key, context);
                let given = if is_paired { given } else { self.unpaired(carried, key, &given, false) };
                let values = self.tracer.constructed_with(at, name, given, context);
                self.produce(carried, value, &values);
            }
        }
    }

    /// The writes to a class's field besides its default: what its getter returns, and what calls of a record's
    /// generated constructor pass for it.
    fn class_field(&mut self, carried: Carried, class: At, name: Word, value: Option<At>) {
        if let Some(getter) =
            value.filter(|value| self.program.function(*value).is_some_and(|it| it.role == Role::Getter))
        {
            self.tracer.returns(getter).into_iter().for_each(|(_, value)| self.write(carried, value, Context::LIVE));
        }
        if value.is_some() || !self.program.class(class).is_some_and(|it| matches!(it.form, Form::Record { .. })) {
            return;
        }
        for heir in self.tracer.family(class) {
            let (signature, calls) = match self.tracer.record_signature(heir) {
                Some(own) => {
                    (Some(own), self.tracer.constructions(heir).iter().filter(|it| it.escape().is_none()).collect())
                }
                None => (self.tracer.record_signature(class), self.tracer.calls_of_base_constructor(heir)),
            };
            if let Some((position, signature)) = signature.and_then(|it| Some((it.named(name)?, it))) {
                calls.into_iter().for_each(|call| self.arguments(carried, call, &signature, position));
            }
        }
    }

    /// The writes that may replace the slot `name` in a literal without naming it: a later `**other`, a
    /// `row.update(other)` or a `row[key] = value`. A spread or merge counts only if it brings in outside data.
    fn overwrites(&mut self, carried: Carried, literal: At, name: Word) {
        let (program, module) = (self.program, self.program.module(literal.unit));
        let Kind::Object(object) = module.kind(literal.node) else { return };
        let is_ours = |entry: &&Entry| entry.key().is_some_and(|key| module.kind(key).literal() == Some(name));
        let later = object.entries.iter().rev().take_while(|entry| !is_ours(entry));
        let mut sources: Vec<At> =
            later.filter(|it| matches!(it, Entry::Spread(_))).map(|it| literal.to(it.value())).collect();
        for change in self.tracer.changes(literal, Context::SEALED).targets() {
            let at = change.user;
            match *program.kind(at) {
                Kind::Merge { source, .. } => sources.push(at.to(source)),
                Kind::Store { key: Some(key), value, .. } if program.literal(at.to(key)).is_none() => {
                    let context = self.tracer.rooted(change.context, Context::LIVE);
                    // A store whose keys are known is found from the key.
                    if self.tracer.aside(|tracer| tracer.eval(at.to(key), context)).is_open() {
                        let values = self.under_any_key(name, at.to(key), at.to(value), context);
                        self.produce(carried, at.to(value), &values);
                    }
                }
                _ => {}
            }
        }
        for source in sources.into_iter().filter(|source| program.enclosing(*source).takes_input) {
            let containers = self.tracer.eval(source, Context::SEALED);
            let outside = self.tracer.input_among(&containers, source);
            self.produce(carried, source, &outside);
        }
    }

    /// What a store whose key may be anything writes under `name`.
    pub(super) fn under_any_key(&mut self, name: Word, key: At, value: At, context: Context) -> Values {
        let mut all = Values::default();
        for context in self.tracer.aside(|tracer| tracer.assume(key, name, context)) {
            // A string may be meant for some other key, so it makes the site unknown and is not reported as a value.
            let values = self.tracer.aside(|tracer| tracer.eval(value, context));
            let is_doubtful =
                |atom: Atom| atom.is_open() || matches!(atom, Atom::Text { .. } | Atom::Member { by: None, .. });
            let mut kept = values.filter(|atom| !is_doubtful(atom) && !matches!(atom, Atom::Object { .. }));
            if values.iter().any(is_doubtful) {
                kept.add(Atom::Unknown { reason: Reason::DynamicKey, at: key });
            }
            all.merge(kept);
        }
        all
    }

    pub(super) fn result_writes(&mut self, result: &(At, Vec<Word>)) {
        let ((function, path), slot) = (result, &self.slots.results[result]);
        let (carried, before) = (slot.carried, self.found.producers.len());
        for (_, value) in self.tracer.returns(*function) {
            // The implicit return at the end of a function has no text to report a site at.
            if self.program.node(value).span.range().is_empty() {
                continue;
            }
            let mut values = self.tracer.eval(value, Context::LIVE);
            let mut direct = Values::default();
            for (depth, key) in path.iter().enumerate() {
                if depth + 1 == path.len() {
                    direct = values.iter().map(|holder| self.entries_written(carried, holder, *key)).collect();
                }
                values = values.flat_map(|holder| self.tracer.field_of(holder, *key, value));
            }
            let rest = values.filter(|atom| {
                !direct.contains(atom)
                    && (path.is_empty() || !matches!(atom, Atom::Absent(_) | Atom::Vacant { .. } | Atom::Missing))
            });
            self.produce(carried, value, &rest);
        }
        if path.is_empty() || self.found.producers.len() > before {
            self.found.used.extend(slot.entry.clone());
        }
    }

    /// Makes a site of each value that is written under `key` in `holder`, and gives those values.
    fn entries_written(&mut self, carried: Carried, holder: Atom, key: Word) -> Values {
        let Atom::Object { at, context } = holder else { return Values::default() };
        let mut written: Vec<(At, Context)> = Vec::new();
        if let Kind::Object(object) = self.program.kind(at) {
            let place =
                key.parse::<usize>().ok().filter(|_| object.entries.iter().all(|it| matches!(it, Entry::Item(_))));
            let item = place.and_then(|place| object.entries.get(place)).map(|entry| at.to(entry.value()));
            written.extend(item.or_else(|| self.tracer.written_sibling(at, key)).map(|value| (value, context)));
        }
        for change in self.tracer.changes(at, context).targets() {
            if let Kind::Store { key: Some(own), value, .. } = *self.program.kind(change.user)
                && self.program.literal(change.user.to(own)) == Some(key)
            {
                written.push((change.user.to(value), change.context));
            }
        }
        let kept = self.tracer.part(at, context, Selector::Key(key));
        let mut all = Values::default();
        for (value, context) in written {
            let values = self.tracer.eval(value, context).filter(|atom| kept.contains(atom) || atom.is_open());
            self.produce(carried, value, &values);
            all.merge(values);
        }
        all
    }
}
