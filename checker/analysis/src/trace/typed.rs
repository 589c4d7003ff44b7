//! Types, with the tracer's help: a parameter that has no annotation has the types that its callers pass.

use super::context::Frame;
use super::question::Question;
use super::{Atom, Context, Tracer, Values};
use crate::program::At;
use crate::slots::Carried;
use crate::solver;
use crate::types::{Env, Loss, Ty, TypeId, Types, Typing};
use vocable_ir::*;

/// For finding a parameter's callers, and theirs.
const CALLER_HOPS: usize = 2_000;
/// How often the types of one parameter may lead to another's.
const MAX_ROUNDS: usize = 3;

/// A question about types, to be asked again once more parameters are known.
pub type Asking<'a, 'p> = &'a dyn Fn(&mut Typing<'p>, Env) -> Types;

impl<'p> Tracer<'p> {
    /// The answer to a question about the code at `near`, in `context`.
    pub fn types(&mut self, near: At, context: Context, ask: Asking<'_, 'p>) -> Types {
        // Inside one call, the receiver is that call's.
        let first = self.program.enclosing(near).parameters.first().map(|it| near.to(it.node));
        let is_bound = matches!(self.frame(context), Frame::Call { callee, .. } if callee.receiver.is_some());
        self.types_with(first.filter(|_| is_bound && !self.is_sealed(context)), near, context, ask)
    }

    /// Likewise, but `parameter` has the types that its callers pass, whatever it is declared to have.
    pub(super) fn types_with(
        &mut self,
        parameter: Option<At>,
        near: At,
        context: Context,
        ask: Asking<'_, 'p>,
    ) -> Types {
        let (mut env, mut bound, mut done) = (Env::EMPTY, Vec::from_iter(parameter), 0);
        for _ in 0..=MAX_ROUNDS {
            for at in bound[done..].iter().copied() {
                let [from, to] = [near, at].map(|it| self.program.node(it).function);
                let own = if at.unit == near.unit {
                    self.crossed(context, at.unit, from, to)
                } else {
                    self.loosened(context)
                };
                let given = self.given(at, own);
                env = self.typing().bind(at, given, env);
            }
            let types = ask(&mut self.typing(), env);
            done = bound.len();
            for arm in types.iter().filter(|_| context != Context::SEALED) {
                if let Ty::Unknown { at, loss: Loss::Parameter } = self.typing().ty(arm) {
                    bound.extend((!bound.contains(&at)).then_some(at));
                }
            }
            if done == bound.len() {
                return types;
            }
        }
        TypeId::LIMIT.into()
    }

    fn given(&mut self, at: At, context: Context) -> Types {
        let Kind::Parameter(position) = *self.program.kind(at) else { return Types::default() };
        let (position, function) = (position as usize, at.to(self.program.enclosing(at).node));
        let context = if matches!(self.frame(context), Frame::Root(Context::LIVE)) { Context::ANY } else { context };
        let answer = |tracer: &mut Self| {
            let (invocations, unknown) = tracer.invocations(function, at, context);
            let mut found = Types::default();
            for call in invocations {
                found = found.with(tracer.types(call.site, call.context, &|typing, env| {
                    typing.supplied(at, position, call.site, call.bound, &mut |typing, value| typing.of(value, env))
                }));
            }
            let mut typing = tracer.typing();
            found.with(match unknown.iter().next() {
                None => Types::default(),
                Some(Atom::Unknown { reason: Reason::Limit, .. }) => TypeId::LIMIT.into(),
                Some(_) => {
                    typing.handed(at, position, Env::EMPTY).unwrap_or_else(|| typing.unknown(at, Loss::Parameter))
                }
            })
        };
        solver::capped(self, CALLER_HOPS, |tracer| tracer.typed(Question::Given(at, context), at, &answer))
    }

    /// What `at` can hold, where its type stands in for a value that cannot be traced.
    pub fn receivers(&mut self, at: At, context: Context) -> Values {
        let values = self.eval(at, context);
        match values.is_open().then(|| self.by_type(at)).flatten() {
            Some(typed) => [typed, values.filter(|atom| !atom.is_open())].into_iter().collect(),
            None => values,
        }
    }

    /// Any instance of the classes that `at` is known to be one of.
    fn by_type(&self, at: At) -> Option<Values> {
        let mut typing = self.typing();
        let types = typing.of(at, Env::EMPTY);
        let instance = |arm| match typing.ty(arm) {
            Ty::Instance { class, .. } if self.enum_form(class).is_none() => {
                (self.program.class(class)?.form != Form::Structural).then_some(Atom::Instance { class, made: None })
            }
            _ => None,
        };
        types.iter().map(instance).collect::<Option<Values>>().filter(|all| !all.is_empty())
    }

    /// [`Self::receivers`], which asks callers only if it has to.
    pub fn likely_receivers(&mut self, at: At, context: Context) -> Values {
        let sealed = self.sealed(context);
        let receivers = self.aside(|tracer| tracer.receivers(at, sealed));
        if !receivers.iter().any(|atom| matches!(atom, Atom::Unknown { .. })) {
            return receivers;
        }
        let types = self.typing().of(at, Env::EMPTY);
        let is_other = |ty: Ty| !matches!(ty, Ty::List(_) | Ty::Tuple(_) | Ty::Text(_) | Ty::Field { .. });
        if !types.is_empty() && !self.typing().has(&types, is_other) {
            return Values::default();
        }
        self.aside(|tracer| tracer.receivers(at, context))
    }

    /// The slot that the value at `at` comes from, where only its type tells: `session.scalar(select(Order.status))`.
    pub fn typed_slot(&mut self, at: At) -> Option<Carried> {
        let may_hand_on = || self.slots.fields.keys().any(|name| self.slots.may_hand_on(at.unit, *name));
        if !*self.handing.entry(at.unit).or_insert_with(may_hand_on) {
            return None;
        }
        let types = self.typing().of(at, Env::EMPTY);
        self.slot_of_types(&types, at)
    }

    /// The strings that a compiler allows the value at `at` to be, if they are a closed set.
    pub fn declared_strings(&mut self, at: At) -> Option<Values> {
        let program = self.program;
        program.language(at.unit).traits().checks_callbacks.then_some(())?;
        let (types, mut all) = (self.typing().of(at, Env::EMPTY), Values::default());
        for arm in types.iter() {
            let mut typing = self.typing();
            let annotations = match typing.ty(arm) {
                Ty::Text(text) => {
                    all.add(Atom::Text { text, origin: at });
                    continue;
                }
                Ty::Field { .. } if let Some(name) = typing.mark(arm) => vec![name],
                Ty::Field { holder, name, .. } => {
                    let classes = typing.classes(&holder.into());
                    classes.into_iter().flat_map(|class| program.annotations(class, name)).collect()
                }
                _ => Vec::new(),
            };
            drop(typing);
            annotations.first()?;
            annotations.into_iter().for_each(|it| all.merge(self.allowed_by(it)));
        }
        Some(self.wire(&all)).filter(|it| !it.is_empty() && !it.is_open())
    }

    /// Whether the slot that is read at `at` can be told without asking who calls the function.
    pub fn is_slot_by_name(&self, at: At) -> bool {
        let Kind::Read { key, .. } = *self.program.kind(at) else { return true };
        let slots = self.program.literal(at.to(key)).map(|name| self.slots.fields(name)).unwrap_or_default();
        slots.iter().all(|slot| slot.of.is_none())
    }

    /// The slot that all of `types` are a field's type of.
    pub fn slot_of_types(&self, types: &Types, at: At) -> Option<Carried> {
        let carried = |arm| {
            let Ty::Field { holder, name, .. } = self.typing().ty(arm) else { return None };
            (!name.is_empty()).then(|| self.slot_in(holder, name, at))?
        };
        let all = types.iter().map(carried).collect::<Option<Vec<Carried>>>()?;
        all.first().copied().filter(|first| all.iter().all(|it| it == first))
    }

    /// The slot that a callback's parameter is by the type of the place that the callback is handed to.
    pub fn handed_slot(&mut self, parameter: At, position: usize) -> Option<Carried> {
        let declared = self.slots.has_function_types().then(|| self.typing().counterparts(parameter, position))?;
        let all = declared.into_iter().map(|it| self.slots.of_parameter(it?)).collect::<Option<Vec<Carried>>>()?;
        all.first().copied().filter(|first| all.iter().all(|it| it == first))
    }

    /// Whether a table says this of a library's function that the call at `at` runs.
    pub fn call_means(&self, at: At, sense: Sense) -> bool {
        matches!(self.program.kind(at), Kind::Call(call) if self.typing().means(at.to(call.callee), sense))
    }
}
