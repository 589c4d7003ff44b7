//! Parameters, bound from one call or from all of a function's callers.

use std::borrow::Cow;

use super::context::Frame;
use super::object::Layout;
use super::question::Question;
use super::uses::Uses;
use super::{Atom, Context, Following, Signature, Step, Supply, Tracer, Usage, Values};
use crate::program::At;
use vocable_ir::*;

/// One call of a function.
#[derive(Clone, Copy)]
pub struct Invocation {
    pub site: At,
    pub context: Context,
    pub bound: bool,
    /// `None` if the call is not `bound`, or if its receiver is not known.
    receiver: Option<Atom>,
}

impl<'p> Tracer<'p> {
    pub(super) fn parameter(&mut self, at: At, position: usize, context: Context) -> Values {
        let function = self.program.enclosing(at);
        let (parameter, home) = (&function.parameters[position], at.to(function.node));
        if parameter.binding.gathers() {
            return Atom::Object { at, context }.into();
        }
        let is_framed = matches!(self.frame(context), Frame::Call { .. });
        if let Some(slot) = self.slots.of_parameter(at) {
            let values = self.slot_values(slot, at);
            let is_open = !is_framed && self.is_entrypoint(home);
            return if is_open { values.with(Atom::Unknown { reason: Reason::Entrypoint, at }) } else { values };
        }
        let receivers = if position == 0 && !is_framed { self.own_receivers(home) } else { None };
        let is_conventional = self.program.language(at.unit).names_receiver(&parameter.name);
        if let Some(receivers) = receivers.as_ref().filter(|_| is_conventional || function.role != Role::Plain) {
            return receivers.clone();
        }
        let (invocations, mut values) = self.invocations(home, at, context);
        if !values.is_empty() {
            values = self.unseen_arguments(at, position, values);
        }
        values.merge(receivers.unwrap_or_default());
        for invocation in invocations {
            let supplies =
                Signature::of(function, invocation.bound).supplies(self.program.arguments(invocation.site), position);
            let supplied = self.supplied(&supplies, parameter.name, invocation.site, invocation.context);
            // `thing.save(**row)` on an unknown `thing` fits every method called `save`, and may not call this one. If
            // `row` is partly unknown as well, that unknown is kept and its strings are not reported.
            let is_doubtful = supplied.is_open()
                && supplies.iter().any(|it| matches!(it, Supply::Entry(_)))
                && self.has_untyped_receiver(invocation);
            let is_strings = |atom: Atom| atom.text().is_some() || self.shape(atom) == Some(Shape::Sequence);
            values.merge(supplied.filter(|atom| atom != Atom::Missing && !(is_doubtful && is_strings(atom))));
            if supplies == [Supply::Receiver] {
                let own = || self.own_receivers(home).unwrap_or(Values::unknown(Reason::DynamicAttribute, at));
                values.merge(invocation.receiver.map_or_else(own, Values::from));
            } else if supplied.contains(Atom::Missing) {
                values.merge(match (function.missing, parameter.default) {
                    (Some(spelling), _) => Atom::Absent(spelling).into(),
                    (None, Some(default)) => self.eval(at.to(default), self.loosened(context)),
                    (None, None) => Values::default(),
                });
            }
        }
        values
    }

    /// What stands for `unknown`, the arguments of the calls that are not seen, if something has checked them.
    fn unseen_arguments(&mut self, at: At, position: usize, unknown: Values) -> Values {
        let annotation = self.program.enclosing(at).parameters[position].annotation;
        let is_checked = |atom| match atom {
            Atom::Unknown { reason: Reason::EscapedFunction, at } => self.call_means(at, Sense::Validates),
            _ => false,
        };
        match annotation {
            Some(annotation) if unknown.iter().all(is_checked) => self.narrowed_to(at.to(annotation), unknown, at),
            _ if let Some(slot) = self.handed_slot(at, position) => self.slot_values(slot, at),
            _ if unknown.iter().any(|it| matches!(it, Atom::Unknown { reason: Reason::EscapedFunction, .. })) => {
                self.chosen(at, self.program.enclosing(at).parameters[position].name, unknown)
            }
            _ => unknown,
        }
    }

    fn has_untyped_receiver(&mut self, Invocation { site, context, .. }: Invocation) -> bool {
        let Some(receiver) = self.program.receiver(site) else { return false };
        self.likely_receivers(receiver, context).iter().all(|atom| matches!(atom, Atom::Unknown { .. }))
    }

    /// What the arguments among `supplies` hold, with [`Atom::Missing`] if there may be none.
    pub fn supplied(&mut self, supplies: &[Supply], name: Word, site: At, context: Context) -> Values {
        let (mut values, mut is_certain) = (Values::default(), false);
        for supply in supplies {
            let (node, found) = match *supply {
                Supply::Argument(node) => (node, self.eval(site.to(node), context)),
                Supply::Element(node, position) => {
                    let sequences = self.eval(site.to(node), context);
                    let found = self.view(&sequences, position.map_or(Part::Elements, Part::Nth), site.to(node));
                    is_certain |= position.is_some() && !found.is_open() && !found.iter().any(Atom::is_absent);
                    (node, found)
                }
                Supply::Entry(node) => {
                    let found = self.entry(site.to(node), name, context);
                    is_certain |= !found.contains(Atom::Missing);
                    (node, found.filter(|atom| atom != Atom::Missing))
                }
                Supply::Nothing if !is_certain => return values.with(Atom::Missing),
                Supply::Nothing | Supply::Receiver => continue,
            };
            values.merge(self.through(found, site.to(node), Step::Passed));
        }
        values
    }

    /// What a method takes as its receiver when nothing is known of the call.
    fn own_receivers(&mut self, method: At) -> Option<Values> {
        let function = self.program.function(method)?;
        let owner = method.to(function.owner?);
        Some(match (self.program.class(owner), function.role) {
            // A method of an object literal. A copy such as `{ ...original }` has it too, so its callers' receivers
            // count.
            (None, _) => {
                let mut receivers = Values::from(Atom::Object { at: owner, context: Context::ANY });
                for caller in self.aside(|tracer| tracer.callers(method)).iter() {
                    if let Some(receiver) = self.program.receiver(caller.user) {
                        let found = self.aside(|tracer| tracer.eval(receiver, caller.context));
                        receivers.merge(found.filter(|atom| matches!(atom, Atom::Object { .. })));
                    }
                }
                receivers
            }
            (_, Role::Static) => return None,
            (_, Role::OfClass) => Atom::Class { at: owner, exact: false }.into(),
            _ if self.enum_form(owner).is_some() => {
                self.family(owner).into_iter().map(|class| self.all_members(class, None)).collect()
            }
            _ => Atom::Instance { class: owner, made: None }.into(),
        })
    }

    fn is_entrypoint(&self, at: At) -> bool {
        let path = &self.program.sources.file(at.unit).path;
        let function = self.program.function(at).filter(|function| function.parent == FunctionId::TOP);
        function.is_some_and(|function| {
            self.slots.registry.scan.entrypoints.iter().any(|it| it.matches(path, &function.symbol))
        })
    }

    /// The calls that can have started this activation of `function`, and an unknown at `at` if
    /// there may be others.
    pub fn invocations(&mut self, function: At, at: At, context: Context) -> (Vec<Invocation>, Values) {
        let root = match self.frame(context) {
            Frame::Call { site, caller, callee } if callee.at == function => {
                let receiver = callee.receiver.map(|receiver| self.atom(receiver));
                let is_deferred =
                    self.program.function(function).is_some_and(|it| it.deferred) && !self.is_sealed(caller);
                let context = if is_deferred { self.rooted(caller, Context::ANY) } else { caller };
                return (vec![Invocation { site, context, bound: receiver.is_some(), receiver }], Values::default());
            }
            _ if self.is_sealed(context) => return (Vec::new(), Values::unknown(Reason::NoCaller, at)),
            Frame::Root(Context::LIVE) if self.program.function(function).is_some_and(|it| !it.deferred) => {
                Context::LIVE
            }
            _ => Context::ANY,
        };
        let is_free = |it: &Function| it.owner.is_none_or(|owner| self.program.class(function.to(owner)).is_none());
        let callers = match self.frame(context) {
            Frame::Within { callee, .. }
                if callee.at == function && self.program.function(function).is_some_and(is_free) =>
            {
                self.uses(function, callee.captured, Following::Callable)
            }
            _ => self.callers(function),
        };
        if !self.afford(callers.iter().count()) {
            return (Vec::new(), Values::unknown(Reason::Limit, at));
        }
        let (invocations, mut unknown) = self.calls_among(&callers, root, at);
        if self.is_entrypoint(function) {
            unknown = Values::unknown(Reason::Entrypoint, at);
        }
        (invocations, unknown)
    }

    pub(super) fn calls_among(&mut self, uses: &Uses, root: Context, at: At) -> (Vec<Invocation>, Values) {
        let (mut invocations, mut unknown) = (Vec::new(), Values::default());
        for found in uses.iter() {
            match found.usage {
                Usage::Callee { bound } => {
                    let context = self.rooted(found.context, root);
                    invocations.push(Invocation { site: found.user, context, bound, receiver: None });
                }
                Usage::Escape(reason) if unknown.is_empty() => unknown.add(Atom::Unknown { reason, at: found.user }),
                _ => {}
            }
        }
        if invocations.is_empty() && unknown.is_empty() {
            unknown.add(Atom::Unknown { reason: Reason::NoCaller, at });
        }
        (invocations, unknown)
    }

    /// Every call of a function, and every place where it gets out of sight.
    pub fn callers(&mut self, at: At) -> Uses {
        self.found(Question::Callers(at), at, &|tracer| {
            let mut callers = tracer.uses(at, Context::ANY, Following::Callable);
            let constructor = tracer.program.function(at).filter(|function| function.role == Role::Constructor);
            let Some((name, owner)) = constructor.and_then(|it| Some((it.name, at.to(it.owner?)))) else {
                return callers;
            };
            if !tracer.has_whole_family(owner) {
                callers.escape(Reason::Limit, owner);
            }
            for class in tracer.family(owner) {
                if tracer.definers(class, name, None).contains(&owner) {
                    callers.merge(&tracer.constructions(class));
                }
            }
            callers
        })
    }

    /// The entries of a parameter such as `*args` or `**kwargs`: one layout for each call, and an unknown if there may
    /// be other calls.
    pub(super) fn gathered(&mut self, at: At, context: Context) -> (Vec<Layout<'p>>, Values) {
        let function = self.program.enclosing(at);
        let Kind::Parameter(position) = *self.program.kind(at) else { return Default::default() };
        let (invocations, unknown) = self.invocations(at.to(function.node), at, context);
        let layout = |Invocation { site, context, bound, receiver }| {
            let (entries, leads) =
                Signature::of(function, bound).gathering(self.program.arguments(site), position as usize);
            let leading =
                leads.then(|| receiver.unwrap_or(Atom::Unknown { reason: Reason::DynamicAttribute, at }).into());
            Layout { at: site, context, entries: Cow::Owned(entries), leading }
        };
        (invocations.into_iter().map(layout).collect(), unknown)
    }
}
