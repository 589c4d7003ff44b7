//! The writes into a slot that is a parameter: of a function, of a function's type, or of a library's function.

use super::Search;
use crate::program::{At, Given, Signature, Supply};
use crate::slots::{Carried, LibrarySlot};
use crate::trace::{Atom, Context, Lost, Usage, Use, Values};
use crate::types::{Env, Loss, Ty};
use vocable_ir::*;
use vocable_semantics::nearest;

impl Search<'_> {
    /// The sites among one call's arguments for the parameter at `position`.
    pub(super) fn arguments(&mut self, carried: Carried, call: Use, signature: &Signature, position: usize) {
        let (site, context) = (call.user, self.tracer.rooted(call.context, Context::LIVE));
        for supply in signature.supplies(self.program.arguments(site), position) {
            match supply {
                Supply::Argument(node) => self.write(carried, site.to(node), context),
                Supply::Element(node, _) | Supply::Entry(node) => {
                    let values = self.tracer.supplied(&[supply], signature.parameters[position].0, site, context);
                    self.produce(carried, site.to(node), &values.filter(|atom| atom != Atom::VACANT));
                }
                Supply::Receiver | Supply::Nothing => {}
            }
        }
    }

    /// The sites among the results of the functions that a call is given, as in `setPhase(() => "live")`.
    fn lazy_arguments(&mut self, carried: Carried, call: Use) {
        for argument in self.program.arguments(call.user).collect::<Vec<_>>() {
            for atom in self.tracer.eval(call.user.to(argument.value), call.context).iter() {
                let Atom::Function(closure) = atom else { continue };
                self.tracer.returns(closure.at).into_iter().for_each(|(_, it)| self.write(carried, it, Context::ANY));
            }
        }
    }

    pub(super) fn parameter_writes(&mut self, at: At) {
        let (slot, function) = (&self.slots.parameters[&at], self.program.enclosing(at));
        let Kind::Parameter(position) = *self.program.kind(at) else { return };
        let (carried, parameter) = (slot.carried, &function.parameters[position as usize]);
        self.found.used.extend(slot.entry.clone());
        if parameter.binding.gathers() {
            return self.write(carried, at, Context::LIVE);
        }
        parameter.default.into_iter().for_each(|default| self.write(carried, at.to(default), Context::LIVE));
        let callers = self.tracer.callers(at.to(function.node));
        let is_called = callers.iter().any(|it| it.escape().is_none());
        for caller in callers.iter() {
            match caller.usage {
                Usage::Callee { bound } => {
                    let before = self.found.producers.len();
                    self.arguments(carried, caller, &Signature::of(function, bound), position as usize);
                    if parameter.is_lazy {
                        self.lazy_arguments(carried, caller);
                    }
                    if let Some(receiver) = self.library_receiver(caller) {
                        let lost = self.lost_type(receiver);
                        self.keep_likely(before, parameter.name, carried, lost);
                    } else if let Some(at) = self.library_result(caller.user) {
                        self.keep_likely(before, parameter.name, carried, Some(Lost { loss: Loss::Library, at }));
                    }
                }
                Usage::Escape(Reason::Unparsed) => {
                    self.produce(carried, caller.user, &Values::unknown(Reason::Unparsed, caller.user))
                }
                Usage::Escape(Reason::Limit) if !self.is_called_through_types(at, position as usize) => {
                    self.produce(carried, caller.user, &Values::unknown(Reason::Limit, caller.user))
                }
                Usage::Escape(Reason::EscapedFunction) => {
                    if self.is_filled(at, caller.user, is_called) {
                        let input = Values::unknown(Reason::ExternalInput, caller.user);
                        let values = self.tracer.chosen(at, parameter.name, input);
                        self.produce(carried, at, &values)
                    }
                    self.handed_along(carried, caller.user, at);
                }
                _ => {}
            }
        }
    }

    /// The strings that a library gets together with a function, and may pass to its slot `parameter`, as in
    /// `queue.enqueue(move, order, "paid")`. One counts by its keyword, by its place after the function, or by being
    /// near a value.
    fn handed_along(&mut self, carried: Carried, escape: At, parameter: At) {
        let (program, function) = (self.program, self.program.enclosing(parameter));
        let Kind::Parameter(position) = *program.kind(parameter) else { return };
        let (name, is_bound) = (function.parameters[position as usize].name, function.owner.is_some());
        let place = Signature::of(function, is_bound).positions().position(|it| it == position as usize);
        for call in self.calls_with(escape, function) {
            let arguments: Vec<_> = program.arguments(call).collect();
            let is_function =
                |it: &Given| words_in(program.text(call.to(it.value))).last().is_some_and(|it| function.name == it.1);
            let first = arguments.iter().position(is_function).map_or(0, |it| it + 1);
            for (index, argument) in arguments.iter().enumerate().skip(first) {
                let is_placed =
                    argument.keyword == Some(name) || argument.keyword.is_none() && Some(index - first) == place;
                let value = call.to(argument.value);
                let parts = match program.kind(value) {
                    Kind::Object(object) => object.entries.iter().map(|it| call.to(it.value())).collect(),
                    _ => vec![value],
                };
                for part in parts {
                    let values = || self.slots.registry[carried.vocabulary].values.iter().map(|it| it.text.as_str());
                    let is_likely = |atom: Atom| {
                        atom.text().is_some_and(|it| is_placed && part == value || nearest(&it, values()).is_some())
                    };
                    let given = self.tracer.aside(|tracer| tracer.eval(part, Context::LIVE)).filter(is_likely);
                    self.undecided_write(name, Lost { loss: Loss::Library, at: call }, &[carried], part, &given);
                }
            }
        }
    }

    /// The call at `escape`. If that is a decorator or a method of the function, the calls of the function's methods.
    fn calls_with(&self, escape: At, function: &Function) -> Vec<At> {
        let program = self.program;
        match program.kind(escape) {
            Kind::Call(call) if matches!(call.model, Some((Trigger::Unscanned, _))) => {
                let units = program.peers_mentioning(escape.unit, &function.name, Mention::Anyhow).into_iter();
                let nodes = units.flat_map(|unit| program.module(unit).ids().map(move |node| At { unit, node }));
                nodes.filter(|it| program.receiver(*it).is_some_and(|own| function.name == program.text(own))).collect()
            }
            Kind::Call(_) => vec![escape],
            _ => Vec::new(),
        }
    }

    /// Whether the function is handed only to places whose type makes each call of it a site.
    fn is_called_through_types(&mut self, parameter: At, position: usize) -> bool {
        self.tracer.handed_slot(parameter, position).is_some()
    }

    /// Whether the library that gets a function at `escape` may call it with what it has not checked, as a router does.
    fn is_filled(&mut self, parameter: At, escape: At, is_called: bool) -> bool {
        let Kind::Call(call) = self.program.kind(escape) else { return false };
        if self.tracer.call_means(escape, Sense::Fills) {
            return true;
        }
        let is_decorator = matches!(call.model, Some((Trigger::Unscanned, _)));
        let callees = self.tracer.typing().callees(escape, Env::EMPTY).types;
        let is_library = self
            .tracer
            .typing()
            .has(&callees, |it| matches!(it, Ty::Named { .. } | Ty::Foreign { .. } | Ty::Library { .. }));
        // A compiler checks what a library passes, but no further than the parameter's annotation says.
        let is_unchecked = !self.slots.parameters[&parameter].is_annotated
            || is_library && !self.program.language(parameter.unit).traits().checks_callbacks;
        !is_called && (is_decorator || is_unchecked) && !self.tracer.call_means(escape, Sense::Validates)
    }

    /// The receiver of a call that names a method of the language's own types, such as `get`, if it is not known to be
    /// one of the program's.
    fn library_receiver(&mut self, call: Use) -> Option<At> {
        let is_built_in =
            matches!(self.program.kind(call.user), Kind::Call(it) if matches!(it.model, Some((Trigger::Method, _))));
        let receiver = self.program.receiver(call.user).filter(|_| is_built_in)?;
        let receivers = self.tracer.likely_receivers(receiver, call.context);
        let is_ours = |it: Atom| match it {
            Atom::Instance { .. } | Atom::Class { .. } | Atom::Super { .. } | Atom::Member { .. } | Atom::Module(_) => {
                true
            }
            _ => self.tracer.shape(it) == Some(Shape::Record),
        };
        (!receivers.iter().any(is_ours) && self.tracer.typing().methods(call.user).is_empty()).then_some(receiver)
    }

    /// Where a library with no model gave what `call` calls, so that only its name ties it to a method of the program's.
    fn library_result(&self, call: At) -> Option<At> {
        let mut typing = self.tracer.typing();
        let callees = typing.callees(call, Env::EMPTY).types;
        let given = callees.iter().map(|it| if let Ty::Foreign { at, .. } = typing.ty(it) { Some(at) } else { None });
        given.collect::<Option<Vec<At>>>()?.first().copied()
    }

    /// Of the producers from the position `first` on, keeps those that write a value of the vocabulary or a near miss
    /// of one. The rest are undecided, if the receiver's type was `lost`, and are otherwise calls of a library's.
    fn keep_likely(&mut self, first: usize, name: Word, carried: Carried, lost: Option<Lost>) {
        for site in self.found.producers.split_off(first) {
            let values = || self.slots.registry[site.vocabulary].values.iter().map(|it| it.text.as_str());
            let mut texts = site.values.iter().map(|it| &it.text).chain(site.forwards.iter().flat_map(|it| &it.texts));
            match (texts.any(|text| nearest(text, values()).is_some()), lost) {
                (true, _) => self.found.producers.push(site),
                (false, Some(lost)) => self.demote(site, name, lost, &[carried]),
                (false, None) => {}
            }
        }
    }

    /// The calls of what is declared to be a function of this type: `report("started")`, given
    /// `report: Callable[[State], None]`.
    pub(super) fn typed_calls(&mut self, written: At) {
        let program = self.program;
        let (parameters, signature) = match (program.kind(written), program.function(written)) {
            (Kind::Type(Type::Function(it)), _) => {
                (&it.parameters, Signature::of_fields(it.parameters.iter().map(|it| (it.name, it.binding)).collect()))
            }
            (_, Some(method)) => (&method.parameters, Signature::of(method, true)),
            _ => return,
        };
        for call in program.calls_by_type(written) {
            let methods = self.tracer.typing().methods(call);
            for (position, parameter) in parameters.iter().enumerate().filter(|_| methods.contains(&written)) {
                if let Some(carried) = self.slots.of_parameter(written.to(parameter.node)) {
                    self.arguments(
                        carried,
                        Use::plain(call, call.node, Usage::Callee { bound: false }),
                        &signature,
                        position,
                    );
                }
            }
        }
    }

    /// The calls of a library's function, wherever its import goes. A model may name its parameters. If none does,
    /// the slot is the keyword of that name, or else the first argument.
    pub(super) fn library_calls(&mut self, LibrarySlot { package, function, parameter, slot }: &LibrarySlot) {
        let program = self.program;
        // It may come from a module inside the package.
        let is_wanted = |name: &Word| {
            let between = name.strip_prefix(package).and_then(|it| it.strip_suffix(function));
            between.is_some_and(|it| it.starts_with(['.', '/']) && it.ends_with('.'))
        };
        let last = function.rsplit('.').next().unwrap_or_default();
        for unit in program.mentioning(last, Mention::Anyhow) {
            let module = program.module(unit);
            let names_it = |node: &NodeId| match module.kind(*node) {
                Kind::Import { name, .. } => name.is_none_or(|it| it == last || it == DEFAULT_EXPORT),
                Kind::Read { key, .. } => module.kind(*key).literal().is_some_and(|it| it == last),
                _ => false,
            };
            for at in module.ids().filter(names_it).map(|node| At { unit, node }) {
                let values = self.tracer.aside(|tracer| tracer.eval(at, Context::SEALED));
                let external = |atom| if let Atom::External { name, .. } = atom { Some(name) } else { None };
                let Some(wanted) = values.iter().filter_map(external).find(is_wanted) else { continue };
                let names = program
                    .models(unit)
                    .parameters(&wanted)
                    .filter(|it| it.contains(parameter))
                    .unwrap_or(vec![*parameter]);
                let signature =
                    Signature::of_fields(names.into_iter().map(|it| (it, Binding::PositionOrKeyword)).collect());
                for call in self.tracer.uses(at, Context::ANY, crate::trace::Following::Callable).iter() {
                    if let (Usage::Callee { .. }, Some(position)) = (call.usage, signature.named(*parameter)) {
                        self.found.used.extend(slot.entry.clone());
                        match program.arguments(call.user).find(|it| it.keyword == Some(*parameter)) {
                            Some(named) => self.write(slot.carried, call.user.to(named.value), Context::LIVE),
                            None => self.arguments(slot.carried, call, &signature, position),
                        }
                    }
                }
            }
        }
    }
}
