//! Reads by key, and whether a key is a slot.

use super::{Atom, Context, Holder, Placement, Selector, Step, Tracer, Values, Voucher};
use crate::program::{At, Signature};
use crate::slots::{Carried, FieldSlot};
use vocable_ir::*;

/// Whether `node` is a call such as `row.get("kind", "a")`.
fn has_default(module: &Module, node: NodeId) -> bool {
    let Kind::Call(call) = module.kind(node) else { return false };
    call.model.is_some_and(|(_, it)| matches!(module.kind(it), Kind::Logic { .. }))
}

impl<'p> Tracer<'p> {
    pub(super) fn read(&mut self, at: At, context: Context) -> Values {
        let module = self.program.module(at.unit);
        let Kind::Read { target, key, access, missing } = *module.kind(at.node) else { return Values::default() };
        let guarded = module.kind(key).literal().and_then(|key| module.flow.fact(at.node, key));
        if let Some(def) = guarded.filter(|def| self.is_current(at, *def, context)) {
            let values = self.def(at, module.node(at.node).function, def, context);
            // What passed the guard may have been the default of a lookup, and the key is then missing.
            let is_read = |def: &Def| matches!(*def, Def::Guarded { subject, .. } if !has_default(module, subject));
            let may_miss =
                has_default(module, module.modelling(at.node).unwrap_or(at.node)) && !is_read(module.flow.def(def));
            return missing.filter(|_| may_miss).map_or(values.clone(), |it| values.with(Atom::absent(it)));
        }
        if let Some(slot) = self.returned_slot(at) {
            return self.slot_values(slot, at);
        }
        let (target, keys) = (at.to(target), self.keys(at.to(key), context));
        let is_called = module.call_of(at.node).is_some();
        let mut values = Values::default();
        let mut names = Vec::new();
        for name in keys.words.iter().copied() {
            match (!is_called).then(|| self.slot_read(Holder::Value { access: at, target }, name, context)).flatten() {
                Some(read) => values.merge(read),
                None => names.push(name),
            }
        }
        if names.is_empty() && !keys.is_open && !keys.has_others {
            return values;
        }
        // A test is judged on the holder's declared class, where the trace of the holder stops.
        let is_typed = is_called || self.trusting;
        let containers = self
            .aside(|tracer| if is_typed { tracer.receivers(target, context) } else { tracer.eval(target, context) });
        // Turns `Missing` into what the read gives for a missing key. That is spelt, as `None`, only if a miss is
        // certain or likely. Otherwise it is vacant, so that `f"{table.get(key)}"` does not give `"None"`.
        let absent = |found: Values, is_likely: bool| {
            let spelling =
                missing.map(|spelling| if is_likely || found.len() == 1 { spelling } else { Word::default() });
            found.flat_map(|atom| {
                if atom == Atom::Missing {
                    spelling.map(Atom::absent).into_iter().collect()
                } else {
                    Values::from(atom)
                }
            })
        };
        values.merge(containers.flat_map(|container| {
            if names.iter().all(|name| name.parse::<isize>().is_ok()) && self.stands_for_list(container, target) {
                return absent(Values::from(container).with(Atom::Missing), false);
            }
            let mut found = Values::default();
            for name in &names {
                found.merge(absent(self.member(container, *name, access, at), false));
            }
            let is_sequence = self.shape(container) == Some(Shape::Sequence);
            if keys.is_open || keys.has_numbers {
                found.merge(absent(
                    self.any_member(container, keys.is_unknown, at).with(Atom::Missing),
                    keys.is_unknown && !is_sequence,
                ));
            } else if keys.has_others {
                found.add(Atom::VACANT);
            }
            found
        }));
        match names[..] {
            [name] if !keys.is_open && !is_called && values.is_open() => {
                let values = if self.holds_options(&containers) { self.chosen(at, name, values) } else { values };
                self.validated_field(target, name, values)
            }
            _ => values,
        }
    }

    /// Whether `atom`, read from a slot at `at`, stands for a list of such values. Then `row.tags[0]` is the same atom.
    /// Only a declared type tells that from `row.kind[0]`, which is a letter.
    pub(super) fn stands_for_list(&self, atom: Atom, at: At) -> bool {
        matches!(atom, Atom::Vouched { .. } | Atom::Unlisted(_) | Atom::Member { by: Some(_), .. })
            && self.typing().is_collection(at)
    }

    /// What `container[key]` can give when the key is not known.
    fn any_member(&mut self, container: Atom, is_untraced: bool, at: At) -> Values {
        match container {
            Atom::Object { at, context } => self.part(at, context, Selector::Values),
            Atom::Table(entry) => self.slot_values(entry, at),
            Atom::Class { at: class, .. } if self.enum_form(class).is_some() => {
                let owned = self.slots.owned_by(class).map(|vocabulary| Voucher { vocabulary, decoded: is_untraced });
                self.all_members(class, owned)
            }
            Atom::Absent(_) | Atom::Vacant { .. } | Atom::Unlisted(_) => Atom::VACANT.into(),
            _ => self.lost(container, Reason::DynamicKey, at),
        }
    }

    /// What spreading `source` gives for `name`, with [`Atom::Missing`] if it may give nothing.
    pub fn entry(&mut self, source: At, name: Word, context: Context) -> Values {
        let is_literal = matches!(self.program.kind(self.source(source)), Kind::Object(_));
        let slot =
            (!is_literal).then(|| self.slot_read(Holder::Value { access: source, target: source }, name, context));
        match slot.flatten() {
            Some(values) => values.with(Atom::Missing),
            // It may have more than its type says, but only what is seen to be there counts.
            None if !is_literal && self.typing().lacks(source, name) => {
                let values = self.spread(source, context, Selector::Key(name));
                values.filter(|atom| self.stop(atom).is_none_or(|it| it.0 == Reason::ExternalInput)).with(Atom::Missing)
            }
            None => {
                let values = self.spread(source, context, Selector::Key(name));
                self.validated_field(source, name, values)
            }
        }
    }

    /// What reading `name` gives if it is a slot in `holder`: its vocabulary's values. Data that this function visibly
    /// took from outside, as with `json.loads`, gives an unknown instead.
    fn slot_read(&mut self, holder: Holder, name: Word, context: Context) -> Option<Values> {
        let Holder::Value { access, target } = holder else { return None };
        let Placement { slots, literals, tags, .. } = self.place(holder, name, context, true);
        let mut values = self.slot_values(slots.first()?.carried, access);
        values.merge(tags);
        for at in literals {
            let own = self.written_part(at, Context::ANY, Selector::Key(name));
            values.merge(own.filter(|atom| atom != Atom::Missing));
        }
        if self.program.enclosing(target).takes_input || self.starts_at_a_global(target) {
            let containers = self.aside(|tracer| tracer.eval(target, Context::SEALED));
            if !containers.is_empty() && containers.iter().all(|atom| self.is_namespace(atom)) {
                return None;
            }
            let outside = self.input_among(&containers, target);
            if !outside.is_empty() && outside.len() == containers.len() {
                return Some(outside);
            }
            let copies = containers
                .filter(|atom| matches!(atom, Atom::Object { at, .. } if self.program.enclosing(at).takes_input));
            let copied = self.aside(|tracer| copies.flat_map(|copy| tracer.field_of(copy, name, access)));
            values.merge(outside);
            values.merge(self.input_among(&copied, target));
        }
        values.merge(self.input_to_callback(target));
        Some(values)
    }

    /// An unknown if `at` comes from a callback's parameter that a library fills with outside data, as `row` does in
    /// `response.json().then((row) => row.kind)`.
    fn input_to_callback(&mut self, at: At) -> Values {
        let (program, root) = (self.program, self.source(at));
        let function = program.enclosing(root);
        let (position, call) = match (program.kind(root), program.module(at.unit).call_of(function.node)) {
            (Kind::Read { target, .. }, Some(_)) => return self.input_to_callback(at.to(*target)),
            (Kind::Parameter(position), Some(call)) if program.enclosing(at.to(call)).takes_input => {
                (*position as usize, at.to(call))
            }
            _ => return Values::default(),
        };
        let supplies = Signature::of(function, false).supplies(self.program.arguments(call), position);
        let given = self.aside(|tracer| tracer.supplied(&supplies, Word::default(), call, Context::SEALED));
        self.input_among(&given, call)
    }

    /// An unknown for each of `containers` that the function around `at` itself took from outside the program.
    pub fn input_among(&self, containers: &Values, at: At) -> Values {
        let function = self.program.node(at).function;
        let is_here = |other: At| other.unit == at.unit && self.program.node(other).function == function;
        let stops = containers.iter().filter_map(|atom| self.stop(atom));
        stops
            .filter(|(reason, at)| *reason == Reason::ExternalInput && is_here(*at))
            .map(|(reason, at)| Atom::Unknown { reason, at })
            .collect()
    }

    /// Whether its keys define names rather than carry data.
    fn is_namespace(&self, atom: Atom) -> bool {
        match atom {
            Atom::Module(_) => true,
            Atom::Class { at, .. } => self.enum_form(at).is_some(),
            Atom::Object { at, .. } => matches!(self.program.kind(at), Kind::Object(object) if object.defines),
            _ => false,
        }
    }

    fn starts_at_a_global(&self, at: At) -> bool {
        let at = self.source(at);
        match *self.program.kind(at) {
            Kind::Variable(id) => self.program.module(at.unit).variable(id).global,
            Kind::Read { target, .. } => self.starts_at_a_global(at.to(target)),
            Kind::Import { .. } | Kind::Object(_) => true,
            _ => false,
        }
    }

    /// Everything that a read of a slot at `at` can give.
    pub fn slot_values(&mut self, slot: Carried, at: At) -> Values {
        if slot.is_table {
            return Values::from(Atom::Table(slot.entry())).with(Atom::VACANT);
        }
        let by = Voucher { vocabulary: slot.vocabulary, decoded: false };
        let values = match slot.members {
            Some(class) => self.all_members(class, Some(by)),
            None => {
                let spellings = self.slots.registry[slot.vocabulary].values.iter().flat_map(|value| value.spellings());
                spellings.map(|text| Atom::Vouched { text: word(text), by }).collect()
            }
        };
        // A test is still judged by the vocabulary, or a misspelt comparison with a tolerant slot would pass.
        let kept = slot.unknown.filter(|_| !self.trusting).map(Atom::kept_by);
        let values = kept.into_iter().fold(values, Values::with);
        self.through(values, at, Step::Read).with(Atom::Unlisted(slot.vocabulary)).with(Atom::VACANT)
    }

    /// The slot that `at` reads from a function's result, if any. With a slot at the path `status` of what `load`
    /// returns, that is `load()["status"]`, or `row["status"]` after `row = load()`.
    pub(super) fn returned_slot(&self, at: At) -> Option<Carried> {
        let (mut at, mut path) = (at, Vec::new());
        loop {
            let (whole, key) = match self.program.kind(at) {
                Kind::Read { target, key, .. } => (*target, self.program.literal(at.to(*key))?),
                Kind::View { of, part: Part::Nth(position) } => (*of, word(&position.to_string())),
                Kind::Call(call) => match call.model {
                    Some((Trigger::Method, model)) => {
                        at.node = model;
                        continue;
                    }
                    _ => {
                        return self
                            .program
                            .definitions(at.to(call.callee), crate::program::Space::Values)
                            .into_iter()
                            .chain(self.typing().methods(at))
                            .into_iter()
                            .find_map(|it| self.slots.of_path(it, &path));
                    }
                },
                _ => return None,
            };
            path.insert(0, key);
            if !self.slots.ends_a_path(&path) {
                return None;
            }
            at = self.source(at.to(whole));
        }
    }

    /// Whether the other fields of `holder` have the values that a slot's `when` asks for.
    pub(super) fn has_siblings(&mut self, holder: Holder, slot: &FieldSlot, context: Context, certain: bool) -> bool {
        slot.when.iter().all(|(sibling, listed)| {
            let values = self.sibling(holder, word(sibling), context);
            let values = self.wire(&values).filter(|atom| !atom.is_absent() && atom != Atom::Missing);
            let is_listed = |atom: Atom| atom.text().is_some_and(|text| listed.iter().any(|it| text == *it));
            values.iter().any(is_listed) && (!certain || values.iter().all(is_listed))
        })
    }

    /// The expression that a literal gives `name`.
    pub fn written_sibling(&self, literal: At, name: Word) -> Option<At> {
        let is_named = |key: NodeId| self.program.literal(literal.to(key)) == Some(name);
        let value = match self.program.kind(literal) {
            Kind::Object(object) => object.entries.iter().rfind(|entry| entry.key().is_some_and(is_named))?.value(),
            Kind::Class(class) => {
                class.fields.iter().filter(|field| field.name == name).find_map(|field| field.value)?
            }
            _ => self.program.arguments(literal).find(|argument| argument.keyword == Some(name))?.value,
        };
        Some(literal.to(value))
    }

    /// What another field of `holder` can be, for a slot's `when`.
    fn sibling(&mut self, holder: Holder, name: Word, context: Context) -> Values {
        let (containers, at) = match holder {
            Holder::Literal(at) => match (self.written_sibling(at, name), self.program.kind(at)) {
                (Some(value), _) => return self.eval(value, context),
                (None, Kind::Call(call)) => (self.eval(at.to(call.callee), context), at),
                (None, _) => (self.eval(at, context), at),
            },
            Holder::Value { access, target } => {
                let module = self.program.module(access.unit);
                if let Some(def) = module.flow.fact(access.node, name) {
                    return self.def(access, module.node(access.node).function, def, context);
                }
                (self.receivers(target, context), access)
            }
        };
        // A container that has been out of sight is taken to keep this field, so the unknown for that is dropped.
        containers.flat_map(|atom| self.field_of(atom, name, at).filter(|it| atom.is_open() || !it.is_open()))
    }

    /// A field as the registry means it: a key or an attribute, whichever `holder` has.
    pub fn field_of(&mut self, holder: Atom, name: Word, at: At) -> Values {
        let is_keyed = matches!(holder, Atom::Object { .. }) || name.parse::<usize>().is_ok();
        self.member(holder, name, if is_keyed { Access::Item } else { Access::Attribute }, at)
    }
}
