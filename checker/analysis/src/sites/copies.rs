//! The writes that fill a class's slot without naming the field: `Order(**row)`, `Object.assign(order, patch)`, a loop
//! of `setattr`, or a cast of parsed JSON.

use super::Search;
use crate::program::At;
use crate::slots::{Carried, ROW_KEYS};
use crate::sources::UnitId;
use crate::trace::{Atom, Context, Holder, Lost, Values};
use crate::types::{Env, Purpose, Ty, TypeId, Types};
use vocable_ir::*;

/// One slot of a class.
#[derive(Clone, Copy)]
pub(super) struct Filled {
    pub class: At,
    pub name: Word,
    pub carried: Carried,
}

/// Whether an entry may have any key.
fn is_blind(module: &Module, entry: &Entry) -> bool {
    matches!(entry, Entry::Spread(_)) || entry.key().is_some_and(|it| module.kind(it).literal().is_none())
}

/// Whether a value comes from elsewhere, and is not spelt in place.
fn is_computed(kind: &Kind) -> bool {
    matches!(kind, Kind::Variable(_) | Kind::Read { .. } | Kind::Call(_) | Kind::Await(_))
}

impl Search<'_> {
    pub(super) fn copies(&mut self, unit: UnitId) {
        let (module, before) = (self.program.module(unit), self.found.producers.len());
        for at in module.ids().map(|node| At { unit, node }) {
            match module.kind(at.node) {
                Kind::Call(call) if !call.arguments.is_empty() => self.copied_arguments(at),
                Kind::Merge { target, source, access }
                    if *access != Access::Item || self.has_fields(at.to(*target)) =>
                {
                    self.merged(at, at.to(*target), at.to(*source))
                }
                Kind::Store { target, key: Some(key), value, .. } if module.kind(*key).literal().is_none() => {
                    self.stored(at, [target, key, value].map(|it| at.to(*it)))
                }
                Kind::Object(object) if !object.defines && object.entries.iter().any(|it| is_blind(module, it)) => {
                    self.spread(at, object);
                    self.copied_options(at, object);
                }
                Kind::Object(object) if !object.defines => self.copied_options(at, object),
                Kind::Function(_) => self.filled_records(at),
                Kind::Class(class) if !class.bases.is_empty() => self.form(at),
                _ => {}
            }
            if self.program.enclosing(at).takes_input {
                self.cast(at);
            }
        }
        self.found.producers[before..].iter_mut().for_each(|site| site.is_copy = true);
    }

    fn has_fields(&mut self, at: At) -> bool {
        !self.tracer.typing().classes_of(at).is_empty()
    }

    /// The slots of the classes among `types`.
    pub(super) fn slots_of(&mut self, types: &Types, at: At) -> Vec<Filled> {
        let classes = self.tracer.typing().classes(types);
        let mut found: Vec<Filled> = Vec::new();
        for (class, name) in
            classes.into_iter().flat_map(|class| self.slots.fields.keys().map(move |name| (class, *name)))
        {
            if self
                .slots
                .fields(name)
                .iter()
                .flat_map(|it| it.of.iter().flatten())
                .any(|it| self.program.ancestry(class).contains(it))
                && !found.iter().any(|it| it.name == name)
            {
                found.extend(self.tracer.typed_slot_of(class, name, at).map(|carried| Filled { class, name, carried }));
            }
        }
        found
    }

    /// Makes a site of `source` for what it has under the slot's name, unless that only comes from the same slot.
    fn copy(&mut self, slot: Filled, source: At, is_validated: bool) {
        let own = self.tracer.place(Holder::Value { access: source, target: source }, slot.name, Context::LIVE, true);
        if own.slots.first().is_some_and(|it| it.carried.vocabulary == slot.carried.vocabulary)
            && !self.program.enclosing(source).takes_input
        {
            return;
        }
        let values =
            self.tracer.entry(source, slot.name, Context::LIVE).filter(|it| it != Atom::Missing && !it.is_absent());
        let user = self.program.module(source.unit).users(source.node).last().map(|it| source.to(*it));
        // Handing the mapping over is the write itself.
        let values = values
            .filter(|it| !matches!(it, Atom::Unknown { reason: Reason::EscapedContainer, at } if Some(at) == user));

        // A model that validates a string parses it.
        let is_text = is_validated && self.tracer.typing().of(source, Env::EMPTY) == TypeId::PLAIN.into();
        let values = if is_text { Values::unknown(Reason::ExternalInput, source) } else { values };
        let values =
            if is_validated { self.tracer.validated_by(slot.class, slot.name, values, source) } else { values };
        self.fill(slot, source, &values);
    }

    pub(super) fn fill(&mut self, slot: Filled, at: At, values: &Values) {
        let before = self.found.producers.len();
        self.produce(slot.carried, at, values);
        for site in &self.found.producers[before..] {
            self.found.fields.entry(site.extent).or_default().push((slot.name, at.unit));
            let listed =
                self.slots.fields(slot.name).iter().filter(|it| it.of.iter().flatten().any(|it| *it == slot.class));
            self.found.used.extend(listed.filter_map(|it| it.entry.clone()));
        }
    }

    /// `Order(**row)`, and `update(Order).values(patch)`.
    fn copied_arguments(&mut self, call: At) {
        let program = self.program;
        for argument in program.arguments(call) {
            let (source, is_spread) = (call.to(argument.value), argument.passing == Passing::Keywords);
            if !(is_spread || is_computed(program.kind(source)) && self.tracer.typing().calls_a_model(call)) {
                continue;
            }
            let types = self.tracer.types(call, Context::LIVE, &|typing, env| match is_spread {
                true => typing.keywords(call, None, env),
                false => typing.expected_by(call, source.node, env),
            });
            let lists = types.filter(|it| matches!(self.tracer.typing().ty(it), Ty::List(_)));
            let is_outside = self.program.enclosing(source).takes_input || !self.tracer.typing().is_collection(source);
            let rows = self.tracer.typing().element(&lists.filter(|_| is_outside), Part::Elements, call);
            for arm in types.with(rows).iter() {
                let Ty::Fields { purpose: purpose @ (Purpose::Writes | Purpose::Validated), .. } =
                    self.tracer.typing().ty(arm)
                else {
                    continue;
                };
                for slot in self.slots_of(&arm.into(), call) {
                    let callee = if let Kind::Call(it) = program.kind(call) { call.to(it.callee) } else { call };
                    let constructs = self.tracer.typing().classes_of(callee).contains(&slot.class);
                    if program.arguments(call).all(|it| it.keyword != Some(slot.name)) {
                        self.copy(slot, source, constructs || purpose == Purpose::Validated);
                    }
                }
            }
        }
    }

    /// `prisma.order.update({ data: patch })`.
    fn copied_options(&mut self, options: At, object: &Object) {
        let program = self.program;
        let is_row = |it: &&Entry| {
            it.key().and_then(|key| program.literal(options.to(key))).is_some_and(|it| ROW_KEYS.contains(&it.as_str()))
        };
        let sources = object.entries.iter().filter(is_row).map(|it| options.to(it.value()));
        for source in sources.filter(|it| is_computed(program.kind(*it))) {
            let mut typing = self.tracer.typing();
            let types = typing.expected(source, Env::EMPTY);
            let rows = types.filter(|it| matches!(typing.ty(it), Ty::Fields { purpose: Purpose::Writes, .. }));
            let is_one = !rows.is_empty() && !typing.is_collection(source);
            drop(typing);
            for slot in if is_one { self.slots_of(&rows, options) } else { Vec::new() } {
                self.copy(slot, source, false);
            }
        }
    }

    /// The slots that a store or a merge may fill, and where its target's type was lost if it was.
    fn holders(&mut self, at: At, target: At) -> (Vec<Filled>, Option<Lost>) {
        let types = self.tracer.types(at, Context::LIVE, &|typing, env| typing.holders(target, env));
        let is_keyed = matches!(
            self.program.kind(at),
            Kind::Store { access: Access::Item, .. } | Kind::Merge { access: Access::Item, .. }
        );
        let has_keys = |ty: Ty| match ty {
            Ty::Instance { class, .. } => self.program.class(class).is_some_and(|it| it.form == Form::Structural),
            _ => matches!(ty, Ty::Fields { .. }),
        };
        let types = types.filter(|arm| !is_keyed || has_keys(self.tracer.typing().ty(arm)));
        let lost = types.iter().find_map(|arm| Lost::of(self.tracer.typing().ty(arm), target));
        let slots = self.slots_of(&types, at);
        let lost = lost.filter(|_| slots.is_empty());
        if (!slots.is_empty() || lost.is_some()) && self.tracer.runs(at, Context::LIVE) {
            (slots, lost)
        } else {
            Default::default()
        }
    }

    fn merged(&mut self, at: At, target: At, source: At) {
        let (slots, lost) = self.holders(at, target);
        slots.into_iter().for_each(|slot| self.copy(slot, source, false));
        lost.into_iter().for_each(|lost| self.copied_blindly(source, lost));
    }

    fn stored(&mut self, at: At, [target, key, value]: [At; 3]) {
        let (slots, lost) = self.holders(at, target);
        slots.into_iter().for_each(|slot| self.keyed(slot, key, value));
        if let Some((lost, mapping)) = lost.zip(self.tracer.mapping_of_pair(key, value)) {
            self.copied_blindly(mapping, lost);
        }
    }

    /// What is seen to be under a slot's name in a mapping that fills the attributes of an object of unknown type.
    fn copied_blindly(&mut self, source: At, lost: Lost) {
        if !self.program.language(source.unit).traits().has_open_modules {
            return;
        }
        for (name, slots) in &self.slots.fields {
            let possible = slots.iter().filter(|it| it.of.is_some() && it.may_be_in(self.program, source.unit));
            let possible: Vec<Carried> = possible.map(|it| it.carried).collect();
            if !possible.is_empty() && slots.iter().all(|it| it.of.is_some()) {
                let values = self.tracer.ahead(|tracer| tracer.entry(source, *name, Context::LIVE));
                self.undecided_write(*name, lost, &possible, source, &values.filter(|it| it.text().is_some()));
            }
        }
    }

    /// A value under a key that is computed.
    fn keyed(&mut self, slot: Filled, key: At, value: At) {
        // Whatever fills it in, `f"{kind}_title"` is not `status`.
        if let Kind::Compute { operation: Operation::Interpolate, operands } =
            self.program.kind(self.tracer.source(key))
            && operands.iter().any(
                |it| matches!(self.program.kind(key.to(*it)), Kind::Text(text) if !slot.name.contains(text.as_str())),
            )
        {
            return;
        }
        let contexts = self.tracer.aside(|tracer| tracer.assume(key, slot.name, Context::LIVE));
        let values = match self.tracer.mapping_of_pair(key, value) {
            _ if contexts.is_empty() => return,
            Some(mapping) => return self.copy(slot, mapping, false),
            None if self.tracer.aside(|tracer| tracer.eval(key, Context::LIVE)).is_open() => {
                self.under_any_key(slot.name, key, value, Context::LIVE)
            }
            None => contexts.iter().map(|context| self.tracer.eval(value, *context)).collect(),
        };
        let is_paired = contexts.iter().all(|it| self.tracer.is_paired(key, *it));
        let values = if is_paired { values } else { self.unpaired(slot.carried, key, &values, true) };
        self.fill(slot, value, &values);
    }

    /// The records that a framework makes of a request, for a function's parameters. Only a validator narrows them.
    fn filled_records(&mut self, function: At) {
        let (program, module) = (self.program, self.program.module(function.unit));
        let is_decorator = |user: &&NodeId| match module.kind(**user) {
            Kind::Call(it) => matches!(it.model, Some((Trigger::Unscanned, _))),
            _ => false,
        };
        let Some(decorator) = module.users(function.node).iter().find(is_decorator).map(|it| function.to(*it)) else {
            return;
        };
        let validates = self.tracer.call_means(decorator, Sense::Validates);
        if !validates && !self.tracer.call_means(decorator, Sense::Fills) {
            return;
        }
        for parameter in program.function(function).into_iter().flat_map(|it| &it.parameters) {
            let at = function.to(parameter.node);
            let Some((class, _)) = self.tracer.typing().sole_class(at) else { continue };
            // A model that a dependency supplies is the program's own.
            let written = parameter.annotation.map(|it| program.text(at.to(it)));
            let is_body = parameter.default.is_none()
                && written.is_some_and(|it| program.class(class).is_some_and(|own| own.name == it));
            // Where a compiler drops the annotations, a class is no more than a record's type.
            let is_record = program.class(class).is_some_and(|it| it.form == Form::Structural)
                || program.language(at.unit).traits().checks_callbacks;
            let is_made = is_record || validates && is_body && self.tracer.is_validating(class);
            let types = self.tracer.typing().instance(class).into();
            for slot in self.slots_of(&types, at).into_iter().filter(|_| is_made) {
                let input = Values::unknown(Reason::ExternalInput, at);
                let is_checked = validates || program.is_shielded(class, slot.name);
                let annotation = program.annotations(class, slot.name).into_iter().find(|_| is_checked);
                if annotation.is_none_or(|it| self.tracer.narrowed_to(it, input.clone(), at).is_open()) {
                    self.fill(slot, at, &input);
                }
            }
        }
    }

    /// `{ ...order, ...patch }`, or `{ ...order, [key]: value }`.
    fn spread(&mut self, literal: At, object: &Object) {
        let types = self.tracer.typing().wanted(literal, Env::EMPTY);
        let is_nominal = |class: At| self.program.class(class).is_some_and(|it| it.form != Form::Structural);
        let is_keyed =
            |ty: Ty| !matches!(ty, Ty::Instance { class, .. } if object.shape == Shape::Mapping && is_nominal(class));
        let is_written = |ty: Ty| is_keyed(ty) && !ty.is_filter();
        let types = types.filter(|arm| is_written(self.tracer.typing().ty(arm)));
        for slot in self.slots_of(&types, literal) {
            let is_ours = |entry: &&Entry| {
                entry.key().is_some_and(|key| self.program.literal(literal.to(key)) == Some(slot.name))
            };
            let later: Vec<&Entry> = object.entries.iter().rev().take_while(|entry| !is_ours(entry)).collect();
            for entry in later.into_iter().filter(|it| is_blind(self.program.module(literal.unit), it)) {
                match entry.key() {
                    Some(key) => self.keyed(slot, literal.to(key), literal.to(entry.value())),
                    None => self.copy(slot, literal.to(entry.value()), false),
                }
            }
        }
    }

    /// Data from outside that is given a type with no check: `JSON.parse(text) as Order`. The answer to the program's
    /// own request is taken at its word where a function only returns it.
    fn cast(&mut self, at: At) {
        let program = self.program;
        let values = match program.kind(at) {
            Kind::Typed { value, .. } | Kind::Return(value) | Kind::Store { value, .. } => vec![*value],
            Kind::Assign { value, variable } if program.module(at.unit).variable(*variable).annotation.is_some() => {
                vec![*value]
            }
            Kind::Call(call) => {
                call.arguments.iter().filter(|it| it.passing != Passing::Keywords).map(|it| it.value).collect()
            }
            _ => return,
        };
        let is_validated = |value: NodeId| matches!(program.kind(at.to(value)), Kind::Validate { .. });
        let is_checked = matches!(program.kind(at), Kind::Typed { value, .. } if is_validated(*value));
        for value in values.into_iter().filter(|_| !is_checked && !program.language(at.unit).traits().enforces_types) {
            let mut typing = self.tracer.typing();
            let own = typing.of(at.to(value), Env::EMPTY);
            if !typing.has(&own, |it| matches!(it, Ty::Input { is_response: false })) {
                continue;
            }
            let mut types = typing.expected_by(at, value, Env::EMPTY);
            let lists = types.filter(|it| matches!(typing.ty(it), Ty::List(_) | Ty::Table(_)));
            types = types.with(typing.element(&lists, Part::Values, at));
            let is_record = |class: At| program.class(class).is_some_and(|it| it.form == Form::Structural);
            let types = types.filter(|it| matches!(typing.ty(it), Ty::Instance { class, .. } if is_record(class)));
            drop(typing);
            for slot in self.slots_of(&types, at) {
                let source = self.tracer.source(at.to(value));
                self.fill(slot, source, &Values::unknown(Reason::ExternalInput, source));
            }
        }
    }
}
