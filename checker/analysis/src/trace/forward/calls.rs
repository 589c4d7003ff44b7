//! The value is called, passed or returned.

use super::{State, Walk};
use crate::program::At;
use crate::trace::call::Effort;
use crate::trace::context::Frame;
use crate::trace::value::Closure;
use crate::trace::{Atom, Context, Following, Signature, Supply, Usage};
use vocable_ir::*;

impl Walk<'_, '_> {
    pub(super) fn call(&mut self, state: State, site: At, call: &Call) {
        let node = state.at.node;
        if call.model.is_some_and(|(_, model)| model == node) {
            self.reach(state.moved(site, state.context));
        }
        if call.callee == node && self.following == Following::Callable {
            let function = self.tracer.program.function(self.origin).filter(|_| state.guessed);
            if function.is_none_or(|it| Signature::of(it, state.bound).fits(it, self.tracer.program.arguments(site))) {
                self.record(state, site, Usage::Callee { bound: state.bound });
            }
        }
        let Some(argument) = call.arguments.iter().find(|argument| argument.value == node) else { return };
        // Spreading a container hands over its entries, and not the container.
        if state.outer().is_none() && matches!(argument.passing, Passing::Elements | Passing::Keywords) {
            return;
        }
        let effort = if self.is_search() { Effort::Quick } else { Effort::Full };
        let context = self.side_context(state);
        let dispatch = self.tracer.aside(|tracer| tracer.dispatch(site, context, effort));
        let is_unused = dispatch.modelled && self.tracer.program.module(site.unit).users(node) == [site.node];
        if self.following == Following::Query && !dispatch.callees.iter().any(|it| matches!(it, Atom::Function(_))) {
            self.record(state, site, Usage::Handed);
        }
        if dispatch.keeps || is_unused && self.is_function(state) {
            self.escape(state, site, Reason::ExternalCode);
        }
        for callee in dispatch.callees.iter() {
            match callee {
                Atom::Function(closure) => self.pass(state, site, closure),
                Atom::Class { at: class, .. } if self.tracer.enum_form(class).is_some() => {
                    if self.is_search() {
                        self.reach(state.moved(site, state.context));
                    }
                }
                Atom::Class { .. } => {
                    self.tracer.classes_of(callee).into_iter().for_each(|class| self.construct(state, site, class))
                }
                Atom::Absent(_) | Atom::Vacant { .. } | Atom::Module(_) => {}
                _ => self.escape(state, site, Reason::ExternalCode),
            }
        }
    }

    fn construct(&mut self, state: State, site: At, class: At) {
        if let Some(signature) = self.tracer.record_signature(class) {
            for (position, (name, _)) in signature.parameters.iter().enumerate() {
                for given in self.supplied(state, site, &signature, position) {
                    self.attribute(given, class, *name, None);
                }
            }
            // A tuple's fields can also be taken by position.
            if self.tracer.program.class(class).is_some_and(|it| it.form == Form::Record { indexable: true }) {
                self.wrap(state, site, state.context, super::Wrap { shape: Shape::Sequence, key: None });
            }
            return;
        }
        // Calling a `TypedDict` makes a mapping of the keywords.
        let keyword =
            self.tracer.program.arguments(site).find(|it| it.value == state.at.node).and_then(|it| it.keyword);
        if keyword.is_some() && self.tracer.program.class(class).is_some_and(|it| it.form == Form::Structural) {
            if self.is_worth_entering(site, Shape::Mapping) {
                self.wrap(state, site, state.context, super::Wrap { shape: Shape::Mapping, key: keyword });
            }
            return;
        }
        let constructors = self.tracer.constructors(class, Atom::Instance { class, made: Some((site, state.context)) });
        if constructors.is_empty() {
            self.escape(state, site, Reason::ExternalCode);
        }
        for constructor in constructors.iter() {
            match constructor {
                Atom::Function(closure) => self.pass(state, site, closure),
                _ => self.escape(state, site, Reason::ExternalCode),
            }
        }
    }

    /// `state` as the parameter at `position` would hold it: unchanged for a plain argument, and with one wrap fewer
    /// for `*items` or `**options`. Empty if the value goes to another parameter.
    fn supplied(&self, state: State, site: At, signature: &Signature, position: usize) -> Vec<State> {
        let (node, name) = (state.at.node, signature.parameters[position].0);
        let given = |supply| match supply {
            Supply::Argument(own) if own == node => Some(state),
            Supply::Element(own, place) if own == node => self.part_of(state, place.map_or(Part::Elements, Part::Nth)),
            Supply::Entry(own) if own == node => {
                state.outer()?.key.is_none_or(|key| key == name).then(|| state.unwrapped())
            }
            _ => None,
        };
        signature.supplies(self.tracer.program.arguments(site), position).into_iter().filter_map(given).collect()
    }

    fn pass(&mut self, state: State, site: At, closure: Closure) {
        let Some(function) = self.tracer.program.function(closure.at) else { return };
        if !self.tracer.afford(1) {
            return self.escape(state, site, Reason::Limit);
        }
        let signature = Signature::of(function, closure.receiver.is_some());
        let frame = self.tracer.enter(site, state.context, closure);
        for (position, parameter) in function.parameters.iter().enumerate() {
            let at = closure.at.to(parameter.node);
            if parameter.binding.gathers() {
                let shape = if parameter.binding == Binding::OtherKeywords { Shape::Mapping } else { Shape::Sequence };
                let (mut entries, leads) = signature.gathering(self.tracer.program.arguments(site), position);
                entries.splice(..0, leads.then_some(Entry::Item(site.node)));
                self.wrap_in(state, at, frame, shape, &entries);
            } else if self.following != Following::Value || self.tracer.slots.of_parameter(at).is_none() {
                self.supplied(state, site, &signature, position)
                    .into_iter()
                    .for_each(|given| self.reach(given.moved(at, frame)));
            }
        }
    }

    /// The value is a record, and one of its methods is called.
    pub(super) fn receive(&mut self, state: State, call: At) {
        for callee in self.tracer.dispatch(call, state.context, Effort::Quick).callees.iter() {
            if let Atom::Function(closure) = callee
                && let Some(this) = self.this_of(closure.at)
            {
                let frame = self.tracer.enter(call, state.context, closure);
                self.reach(state.moved(this, frame));
            }
        }
    }

    /// An object's own methods and getters see it as their receiver, however they come to run.
    pub(super) fn methods_of(&mut self, state: State) {
        let module = self.tracer.program.module(state.at.unit);
        if matches!(module.kind(state.at.node), Kind::Object(object) if object.shape == Shape::Record) {
            for method in module.functions.iter().filter(|function| function.owner == Some(state.at.node)) {
                self.this_of(state.at.to(method.node))
                    .into_iter()
                    .for_each(|this| self.reach(state.moved(this, Context::ANY)));
            }
        }
    }

    fn this_of(&self, function: At) -> Option<At> {
        let first = self.tracer.program.function(function)?.parameters.first()?;
        self.tracer.takes_this(function).then(|| function.to(first.node))
    }

    /// The value is a parameter's default.
    pub(super) fn default(&mut self, state: State, function: FunctionId) {
        let function = self.tracer.program.module(state.at.unit).function(function);
        for parameter in
            function.parameters.iter().filter(|it| it.default == Some(state.at.node) && function.missing.is_none())
        {
            self.reach(state.moved(state.at.to(parameter.node), Context::ANY));
        }
    }

    pub(super) fn returned(&mut self, state: State, exit: At) {
        let function = exit.to(self.tracer.program.enclosing(exit).node);
        if self.following == Following::Value && self.tracer.slots.of_result(function).is_some() {
            return;
        }
        let getter = self.tracer.program.function(function).filter(|it| it.role == Role::Getter);
        if let Some((class, name)) = getter.and_then(|it| Some((exit.to(it.owner?), it.name)))
            && self.following == Following::Value
            && self.tracer.program.class(class).is_some()
        {
            return self.attribute(state, class, name, None);
        }
        match self.tracer.frame(state.context) {
            Frame::Call { site, caller, callee } if callee.at == function => self.reach(state.moved(site, caller)),
            Frame::Root(Context::LIVE) => {}
            Frame::Root(Context::SEALED) => self.escape(state, exit, Reason::Limit),
            _ => {
                let callers = if self.is_search() {
                    self.tracer.aside(|tracer| tracer.callers(function))
                } else {
                    self.tracer.callers(function)
                };
                for caller in callers.iter() {
                    match caller.usage {
                        Usage::Callee { .. } => self.reach(state.moved(caller.user, caller.context)),
                        Usage::Escape(reason) => self.escape(state, caller.user, reason),
                        _ => {}
                    }
                }
            }
        }
    }

    /// The activations of the nested function `inner` that see the variables of `context`, an activation of `outer`. A
    /// decorator's wrapper is one function for all that it decorates, so without this each decorated function would get
    /// the arguments of the others. `near` is any node of their unit.
    pub(super) fn activations(
        &mut self,
        near: At,
        inner: FunctionId,
        outer: FunctionId,
        context: Context,
    ) -> Vec<Context> {
        if inner == outer {
            return vec![context];
        }
        if inner == FunctionId::TOP || matches!(self.tracer.frame(context), Frame::Root(_)) {
            return vec![Context::ANY];
        }
        let function = self.tracer.program.module(near.unit).function(inner);
        let (at, mut frames) = (near.to(function.node), Vec::new());
        let receiver = self.tracer.intern(Atom::Unknown { reason: Reason::DynamicAttribute, at });
        for captured in self.activations(near, function.parent, outer, context) {
            let (before, is_framed) = (frames.len(), !matches!(self.tracer.frame(captured), Frame::Root(_)));
            let any = if is_framed { self.tracer.within(at, captured) } else { Context::ANY };
            for found in self.tracer.aside(|tracer| tracer.uses(at, captured, Following::Callable)).iter() {
                frames.push(match found.usage {
                    Usage::Callee { bound } if function.owner.is_none() => self.tracer.enter(
                        found.user,
                        found.context,
                        Closure { at, captured, receiver: bound.then_some(receiver) },
                    ),
                    _ => any,
                });
            }
            frames.extend((frames.len() == before).then_some(any));
        }
        frames
    }
}
