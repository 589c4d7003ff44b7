//! Calls: who is called, and what comes back.

use super::{Atom, Context, Signature, Step, Supply, Tracer, Values};
use crate::program::At;
use crate::slots::Carried;
use vocable_ir::*;

/// What one call may run. A call such as `row.get(key)` carries a *model*: nodes that spell out what it does if the
/// callee is the library's.
#[derive(Default)]
pub struct Dispatch {
    /// What may be called, apart from the library code that the model stands for.
    pub callees: Values,
    /// The callee may be the library's, so the model applies.
    pub modelled: bool,
    /// The library may also hold on to the arguments.
    pub keeps: bool,
    /// The receiver is not known, and was taken to be the library's.
    guessed: bool,
}

/// How hard to look for the receiver of a method that has the name of a library's.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Does not search the callers for it. Nearly every `get` is a mapping's, and callers are costly to find.
    Quick,
    Full,
}

impl Tracer<'_> {
    pub fn dispatch(&mut self, at: At, context: Context, effort: Effort) -> Dispatch {
        let Kind::Call(call) = self.program.kind(at) else { return Dispatch::default() };
        let callee = at.to(call.callee);
        let trigger = call.model.map(|(trigger, _)| trigger);
        if let (Some(Trigger::Method), Kind::Read { target, key, .. }) = (trigger, self.program.kind(callee)) {
            let name = self.program.literal(at.to(*key)).unwrap_or_default();
            return self.method(callee, at.to(*target), name, context, effort);
        }
        let all = self.eval(callee, context);
        let callees = all.filter(|atom| match (trigger, atom) {
            (Some(Trigger::Function(known)), Atom::External { name, .. }) => name != known,
            (Some(Trigger::Unscanned), _) => !atom.is_open(),
            _ => true,
        });
        let modelled = callees.len() < all.len();
        let keeps = modelled && trigger == Some(Trigger::Unscanned) && !self.call_means(at, Sense::Wraps);
        Dispatch { callees, modelled, keeps, guessed: false }
    }

    fn method(&mut self, read: At, target: At, name: Word, context: Context, effort: Effort) -> Dispatch {
        let sealed = self.sealed(context);
        let mut receivers = self.aside(|tracer| tracer.receivers(target, sealed));
        let mut dispatch = Dispatch { guessed: receivers.is_open(), ..Dispatch::default() };
        if effort == Effort::Full && dispatch.guessed || receivers.iter().any(|atom| self.has_own_methods(atom)) {
            (receivers, dispatch.guessed) = (self.aside(|tracer| tracer.receivers(target, context)), false);
        }
        // What stands beside the variants of a Rust enum for a value that is left out is no string either.
        let is_variant = |atom: Atom| match atom {
            Atom::Member { class, .. } => self.program.enum_form(class).is_some_and(|it| it.is_tag),
            _ => false,
        };
        if receivers.iter().any(is_variant) && !receivers.iter().any(|it| it.text().is_some()) {
            receivers = receivers.filter(|it| !matches!(it, Atom::Unlisted(_) | Atom::Vacant { .. }));
        }
        for receiver in receivers.iter() {
            if self.has_own_methods(receiver) {
                let found = self.member(receiver, name, Access::Attribute, read);
                let own = found.filter(|atom| atom != Atom::Missing && !atom.is_open());
                dispatch.modelled |= own.len() < found.len();
                dispatch.callees.merge(own);
                continue;
            }
            dispatch.modelled = true;
            // `requests.get` only shares its name with a mapping's `get`, so it stays an external callee too.
            if matches!((receiver, self.stop(receiver)), (Atom::External { .. }, Some((Reason::ExternalCode, _)))) {
                dispatch.callees.add(receiver);
            }
        }
        dispatch
    }

    fn has_own_methods(&self, atom: Atom) -> bool {
        matches!(
            atom,
            Atom::Instance { .. } | Atom::Class { .. } | Atom::Member { .. } | Atom::Module(_) | Atom::Super { .. }
        ) || self.shape(atom) == Some(Shape::Record)
    }

    /// False if `at` is part of a model that does not apply, as the store for `x.append(y)` is when `x` is of a scanned
    /// class with its own `append`.
    pub fn runs(&mut self, at: At, context: Context) -> bool {
        let call = self.program.module(at.unit).modelling(at.node);
        call.is_none_or(|call| self.dispatch(at.to(call), context, Effort::Quick).modelled)
    }

    pub(super) fn call(&mut self, at: At, context: Context) -> Values {
        let dispatch = self.dispatch(at, context, Effort::Quick);
        let values = self.results(at, &dispatch, context);
        if !dispatch.guessed || !values.is_open() || self.is_sealed(context) {
            return values;
        }
        let dispatch = self.dispatch(at, context, Effort::Full);
        self.results(at, &dispatch, context)
    }

    fn results(&mut self, at: At, dispatch: &Dispatch, context: Context) -> Values {
        let mut values: Values = dispatch.callees.iter().map(|callee| self.invoke(callee, at, context)).collect();
        if let Kind::Call(call) = self.program.kind(at)
            && let Some((_, model)) = call.model.filter(|_| dispatch.modelled)
        {
            values.merge(self.eval(at.to(model), context));
        }
        values
    }

    /// The result of calling `callee` at `site`.
    pub fn invoke(&mut self, callee: Atom, site: At, context: Context) -> Values {
        let constructs = matches!(self.program.kind(site), Kind::Call(call) if call.constructs);
        match callee {
            Atom::Function(closure) if !constructs => {
                if let Some(parsed) = self.slots.parsed_by(closure.at) {
                    let inputs = self.decoder_input(site, context);
                    return self.parse(parsed, &inputs, site);
                }
                if let Some(slot) = self.slots.of_result(closure.at) {
                    return self.slot_values(slot, site);
                }
                if !self.afford(1) {
                    return Values::unknown(Reason::Limit, site);
                }
                let frame = self.enter(site, context, closure);
                let mut values = Values::default();
                for (exit, value) in self.returns(closure.at) {
                    let returned = self.if_reached(exit, value, frame);
                    values.merge(self.through(returned, value, Step::Returned));
                }
                match self.program.function(closure.at).is_some_and(|function| function.caches) {
                    true => values.flat_map(|atom| match atom {
                        Atom::Object { at, .. } => Atom::Object { at, context: Context::ANY }.into(),
                        other => other.into(),
                    }),
                    false => values,
                }
            }
            Atom::Class { at: class, .. } if self.enum_form(class).is_some() => {
                let inputs = self.decoder_input(site, context);
                match self.slots.owned_by(class).filter(|_| self.program.sources.file(class.unit).is_generated) {
                    Some(vocabulary) => self.parse(Carried::new(vocabulary, Some(class)), &inputs, site),
                    None => self.decode(class, &inputs, site),
                }
            }
            Atom::Class { at: class, exact }
                if self.program.class(class).is_some_and(|it| it.form != Form::Structural) =>
            {
                Atom::Instance { class, made: exact.then_some((site, context)) }.into()
            }
            // The call raises, or after `?.` is skipped.
            Atom::Absent(_) | Atom::Vacant { .. } => Atom::VACANT.into(),
            Atom::Module(_) => Values::default(),
            Atom::External { .. } => {
                Values::unknown(self.stop(callee).map_or(Reason::ExternalCode, |(reason, _)| reason), site)
            }
            _ => self.lost(callee, Reason::Unsupported, site),
        }
    }

    /// What a call gives an enum or a generated parser. Both take it first, or as `value`.
    fn decoder_input(&mut self, site: At, context: Context) -> Values {
        let name = word(MEMBER_VALUE);
        let supplies =
            Signature::of_fields(vec![(name, Binding::PositionOrKeyword)]).supplies(self.program.arguments(site), 0);
        match supplies[..] {
            [Supply::Argument(node)] => self.eval(site.to(node), context),
            _ => self.supplied(&supplies, name, site, context).flat_map(|atom| match atom {
                Atom::Missing => Values::unknown(Reason::Unsupported, site),
                other => other.into(),
            }),
        }
    }

    /// Each `Return` of a function that can be reached, with its value.
    pub fn returns(&self, function: At) -> Vec<(At, At)> {
        let module = self.program.module(function.unit);
        let Kind::Function(id) = *module.kind(function.node) else { return Vec::new() };
        let with_value = |exit: &NodeId| match *module.kind(*exit) {
            Kind::Return(value) => Some((function.to(*exit), function.to(value))),
            _ => None,
        };
        module.flow.returns(id).iter().filter_map(with_value).collect()
    }

    /// Whether everything that the call can run always raises.
    pub(super) fn never_returns(&mut self, call: At, context: Context) -> bool {
        let sealed = self.sealed(context);
        let callees = self.aside(|tracer| tracer.dispatch(call, sealed, Effort::Quick)).callees;
        let raises = |atom| match atom {
            Atom::Function(closure) => {
                self.returns(closure.at).is_empty() && self.program.function(closure.at).is_some_and(|it| !it.deferred)
            }
            _ => false,
        };
        !callees.is_empty() && callees.iter().all(raises)
    }
}
