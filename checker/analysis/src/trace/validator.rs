//! Validators: schemas and models that let through only what a type allows.

use super::{Atom, Context, Selector, Tracer, Values};
use crate::program::At;
use crate::slots::Carried;
use crate::types::{Env, Purpose, Ty};
use vocable_ir::*;

impl Tracer<'_> {
    pub(super) fn validated_type(&self, atom: Atom) -> Option<At> {
        let Atom::Object { at, .. } = atom else { return None };
        if let Kind::Object(object) = self.program.kind(at) { object.validates.map(|it| at.to(it)) } else { None }
    }

    /// Whether `at` is known to be a validator, which copies what it is given.
    pub(super) fn is_validator(&mut self, at: At) -> bool {
        let values = self.aside(|tracer| tracer.eval(at, Context::SEALED));
        !values.is_empty() && values.iter().all(|it| self.validated_type(it).is_some())
    }

    pub(super) fn validate(&mut self, at: At, schema: At, value: At, context: Context) -> Values {
        if let Some(name) = self.program.literal(schema) {
            let (vocabulary, inputs) = (self.slots.registry.vocabulary(&name), self.eval(value, context));
            return vocabulary.map(|it| self.parse(Carried::new(it.id, None), &inputs, at)).unwrap_or_default();
        }
        let unknown = Atom::Unknown { reason: Reason::ExternalCode, at };
        let wants_own = matches!(self.program.kind(value), Kind::Either(choices) if choices.is_empty());
        self.eval(schema, context).flat_map(|validator| {
            let own = match validator {
                Atom::Object { at, context } if self.validated_type(validator).is_some() => {
                    self.part(at, context, Selector::Key(word(IMPLIED))).filter(|atom| atom != Atom::Missing)
                }
                _ => Values::default(),
            };
            if wants_own {
                return own;
            }
            if let Some(tolerant) = self.validated_type(validator).and_then(|it| self.slots.tolerated_by(it)) {
                let inputs = self.eval(value, context);
                return self.parse(tolerant, &inputs, at).with(Atom::VACANT);
            }
            let Some(allowed) = self.validated_type(validator).and_then(|it| self.strings_of(it)) else {
                return self.lost(validator, Reason::ExternalCode, at);
            };
            // With a fallback, as in zod's `.catch(…)`, an input that does not fit can come out as any allowed value.
            let fits = |input: Atom| input.text().is_some() && allowed.iter().any(|it| it.text() == input.text());
            let inputs = self.eval(value, context);
            let inputs = self.wire(&inputs).iter().map(|input| if fits(input) { input } else { unknown }).collect();
            [self.among(inputs, &allowed, Some(at)).with(Atom::VACANT), own].into_iter().collect()
        })
    }

    /// Finds a call that builds `class` from a whole value that cannot be traced, as `Order(**payload)` does.
    pub fn decoding(&mut self, class: At) -> Option<At> {
        let program = self.program;
        let name = program.module(class.unit).symbol_at(program.node(class).span).rsplit('.').next()?;
        let units = program.peers_mentioning(class.unit, name, Mention::Anyhow);
        let mut nodes =
            units.into_iter().flat_map(|unit| program.module(unit).ids().map(move |node| At { unit, node }));
        nodes.find(|at| {
            let Kind::Call(call) = program.kind(*at) else { return false };
            let Some(first) = call.arguments.first() else { return false };
            let takes_whole =
                first.passing == Passing::Keywords || first.passing == Passing::Position && call.model.is_some();
            let names_it = || program.text(at.to(call.callee)).contains(name);
            takes_whole
                && names_it()
                && { self.typing().classes_of(*at).contains(&class) }
                && self.eval(at.to(first.value), Context::SEALED).is_open()
        })
    }

    /// The strings that a type allows, if it allows nothing else but absence.
    fn strings_of(&mut self, written: At) -> Option<Values> {
        let is_list = |it: &At| matches!(self.program.kind(*it), Kind::Type(Type::Collection(_)));
        let is_single = !self.program.meanings(written).iter().any(is_list);
        is_single.then(|| self.allowed_by(written)).filter(|allowed| !allowed.is_open() && !allowed.is_empty())
    }

    /// What the field `name` holds after the constructor `call` gave it `given`. A class that validates, as a pydantic
    /// model does, narrows an unknown to the strings that the field's type allows.
    pub fn constructed_with(&mut self, call: At, name: Word, given: Values, context: Context) -> Values {
        let (program, is_open) = (self.program, given.is_open());
        match program.kind(call) {
            Kind::Call(written)
                if is_open
                    && let Some(Atom::Class { at: class, .. }) = self.eval(call.to(written.callee), context).only() =>
            {
                self.validated_by(class, name, given, call)
            }
            _ => given,
        }
    }

    /// Likewise for what a read of the field from `holder` gives.
    pub(super) fn validated_field(&mut self, holder: At, name: Word, values: Values) -> Values {
        let program = self.program;
        let Some((class, is_validated)) = values.is_open().then(|| self.typing().sole_class(holder)).flatten() else {
            return values;
        };
        let has_it = |it: &At| program.class(*it).is_some_and(|it| it.fields.iter().any(|it| it.name == name));
        let is_schema = program
            .ancestry(class)
            .into_iter()
            .find(has_it)
            .is_some_and(|it| program.module(it.unit).schemas.contains(&it.node));
        // A cast gives input a schema's type too, and checks nothing.
        let is_cast = |atom| matches!(self.stop(atom), Some((Reason::ExternalInput, _)));
        match program.annotations(class, name)[..] {
            [annotation] if is_validated || is_schema && !values.iter().any(is_cast) => {
                self.narrowed_to(annotation, values, holder)
            }
            _ => self.validated_by(class, name, values, holder),
        }
    }

    /// Whether a class refuses a value that a field's type does not allow.
    pub fn is_validating(&mut self, class: At) -> bool {
        self.foreign_bases(class).iter().any(|it| matches!(it, Some(Base::Validating | Base::Settings)))
    }

    /// Whether `at` goes to be validated as a generated record, as in `TypeAdapter(Post).validate_python(at)`.
    fn is_adapted(&mut self, class: At, at: At) -> bool {
        let mut typing = self.typing();
        let expected = self.program.sources.file(class.unit).is_generated.then(|| typing.expected(at, Env::EMPTY));
        expected.is_some_and(|it| typing.has(&it, |ty| matches!(ty, Ty::Fields { purpose: Purpose::Validated, .. })))
    }

    pub fn validated_by(&mut self, class: At, name: Word, values: Values, at: At) -> Values {
        let program = self.program;
        if let [annotation] = program.annotations(class, name)[..]
            && (self.is_validating(class) || self.is_adapted(class, at))
            && !self.lineage(class).iter().any(|it| program.class(*it).is_some_and(|it| it.intercepts))
        {
            return self.narrowed_to(annotation, values, at);
        }
        values
    }

    /// `values`, with each unknown replaced by the strings that a checked annotation allows.
    pub fn narrowed_to(&mut self, annotation: At, values: Values, at: At) -> Values {
        let admitted = match (self.strings_of(annotation), self.slots.carried_within(annotation)) {
            (Some(allowed), _) => self.among(values.filter(Atom::is_open), &allowed, Some(at)),
            // It is tolerant, or a map or a list of values.
            (None, Some(slot))
                if values.is_open()
                    && (slot.unknown.is_some() || slot.is_table || !self.allowed_by(annotation).is_open()) =>
            {
                self.slot_values(slot, at)
            }
            (None, _) => return values,
        };
        [values.filter(|atom| !atom.is_open()), admitted].into_iter().collect()
    }
}
