//! The type of a parameter: by its annotation, by the call that is being read, or by where its function stands.

use super::call::Shape;
use super::ty::{Frame, Instantiated, Key};
use super::{Env, Loss, Ty, TypeId, Types, Typing};
use crate::program::{At, Signature, Supply};
use vocable_ir::*;

impl Typing<'_> {
    pub(super) fn parameter(&mut self, at: At, position: usize, env: Env) -> Types {
        let function = self.program.enclosing(at);
        let parameter = &function.parameters[position];
        if let Some(known) = self.lookup(Key::Node(at), env).or_else(|| self.declared(at, parameter.annotation, env)) {
            return known;
        }
        if parameter.binding.gathers() {
            let rest = self.intern(Ty::Unknown { at, loss: Loss::Any });
            return self.one(if parameter.binding == Binding::OtherKeywords {
                Ty::Table(rest)
            } else {
                Ty::List(rest)
            });
        }
        let found = self.own_receiver(at, position, env).or_else(|| self.passed(at, position, env)).or_else(|| {
            let module = self.program.module(at.unit);
            let is_argument = module
                .users(function.node)
                .iter()
                .any(|it| matches!(module.kind(*it), Kind::Call(it) if it.model.is_none()));
            let is_in_place = function.name.is_empty()
                || is_argument && function.owner.is_none()
                || function.owner.is_some_and(|it| self.program.class(at.to(it)).is_none());
            if is_in_place { self.given_in_place(at, position, env) } else { self.overridden(at, position) }
        });
        found.unwrap_or_else(|| self.unknown(at, Loss::Parameter))
    }

    /// What a method takes as its receiver.
    fn own_receiver(&mut self, at: At, position: usize, env: Env) -> Option<Types> {
        let (program, function) = (self.program, self.program.enclosing(at));
        let owner = at.to(function.owner.filter(|_| position == 0 && function.role != Role::Static)?);
        if program.class(owner).is_none() {
            return Some(self.declared_or_own(owner, env));
        }
        if function.role == Role::Plain && !program.language(at.unit).names_receiver(&function.parameters[0].name) {
            return None;
        }
        let own = self.intern(Ty::Instance { class: owner, env: Env::EMPTY });
        let given = self.lookup(Key::Own, env).unwrap_or_default();
        let given =
            self.each(&given, &mut |this, it| if let Ty::Class(of) = this.ty(it) { this.force(of) } else { it.into() });
        let heirs = given.filter(|it| self.lineage(it).iter().any(|base| self.is_same_class(base, own)));
        let instances = heirs.some().unwrap_or(own.into());
        let instance = self.join(instances.clone());
        Some(if function.role == Role::OfClass { self.one(Ty::Class(instance)) } else { instances })
    }

    /// The type that is expected of a literal, or else its own.
    fn declared_or_own(&mut self, literal: At, env: Env) -> Types {
        let expected = self.expected(literal, env).filter(|it| matches!(self.ty(it), Ty::Instance { .. }));
        expected.some().unwrap_or_else(|| self.of(literal, env))
    }

    /// What the call that `env` is about passes for a parameter.
    fn passed(&mut self, at: At, position: usize, env: Env) -> Option<Types> {
        let function = self.program.enclosing(at);
        let calls: Vec<Frame> = self.frames_of(env).map(|(_, frame)| frame).collect();
        let (is_bound, call, caller) = calls.into_iter().find_map(|frame| {
            let Frame::Call { callee, call, caller, .. } = frame else { return None };
            let callee = match self.ty(callee) {
                Ty::Class(instance) if function.role == Role::Constructor => {
                    self.constructor(instance)?.iter().next()?
                }
                _ => callee,
            };
            let Ty::Function { at: own, is_bound, .. } = self.ty(callee) else { return None };
            (own == at.to(function.node)).then_some((is_bound, call, caller))
        })?;
        Some(self.supplied(at, position, call, is_bound, &mut |this, value| this.of(value, caller)))
    }

    /// What one call gives the parameter at `at`. `type_of` types an argument.
    pub fn supplied(
        &mut self,
        at: At,
        position: usize,
        call: At,
        is_bound: bool,
        type_of: &mut dyn FnMut(&mut Self, At) -> Types,
    ) -> Types {
        let function = self.program.enclosing(at);
        let parameter = &function.parameters[position];
        let supplies = Signature::of(function, is_bound).supplies(self.program.arguments(call), position);
        let one = |supply| match supply {
            Supply::Argument(value) => type_of(self, call.to(value)),
            Supply::Element(items, place) => {
                let items = type_of(self, call.to(items));
                self.element(&items, place.map_or(Part::Elements, Part::Nth), call)
            }
            Supply::Entry(options) => {
                let options = type_of(self, call.to(options));
                self.member(&options, parameter.name, Access::Item, call, Env::EMPTY)
            }
            Supply::Receiver => match self.program.receiver(call) {
                Some(receiver) => type_of(self, receiver),
                None => self.unknown(at, Loss::Unsupported),
            },
            Supply::Nothing => parameter.default.map(|it| self.of(at.to(it), Env::EMPTY)).unwrap_or_default(),
        };
        supplies.into_iter().map(one).collect()
    }

    /// What a callback is given by the model that calls it, or by the type of the place that it is written in.
    fn given_in_place(&mut self, at: At, position: usize, env: Env) -> Option<Types> {
        let (module, function) = (self.program.module(at.unit), self.program.enclosing(at));
        // One that is given a name may be called by that name too, unless the name has a type.
        let is_named = module.users(function.node).iter().any(|it| matches!(module.kind(*it), Kind::Assign { .. }));
        let declared = (!is_named).then(|| self.handed(at, position, env)).flatten();
        let modelled = module
            .call_of(function.node)
            .filter(|call| module.modelling(*call).is_none_or(|it| self.callees(at.to(it), env).is_modelled));
        match modelled {
            Some(call) if declared.as_ref().is_none_or(|it| self.has(it, Ty::is_lost)) => {
                Some(self.supplied(at, position, at.to(call), false, &mut |this, value| this.of(value, env)))
            }
            _ => declared,
        }
    }

    /// What a function is given by the places that it is handed to, as far as their types say.
    pub fn handed(&mut self, at: At, position: usize, env: Env) -> Option<Types> {
        let function = at.to(self.program.enclosing(at).node);
        let expected = self.expected(function, env);
        let expected = self.functions(&expected);
        let has_function = self.has(&expected, |it| matches!(it, Ty::Function { .. } | Ty::Modelled(_)));
        let found = self.each(&expected, &mut |this, arm| match this.ty(arm) {
            Ty::Function { .. } | Ty::Modelled(_) => this.counterpart(at, position, arm, false),
            Ty::Foreign { .. } | Ty::Plain if !has_function => arm.into(),
            Ty::Library { .. } if !has_function => this.one(Ty::Foreign { at: function, env }),
            _ => Types::default(),
        });
        found.filter(|it| !matches!(self.ty(it), Ty::Unknown { loss: Loss::Any, .. })).some()
    }

    /// The parameters that stand for the one at `at`, in the types of the places that its function is handed to. `None`
    /// stands for a place that has no such type.
    pub fn counterparts(&mut self, at: At, position: usize) -> Vec<Option<At>> {
        let function = self.program.enclosing(at);
        let place = Signature::of(function, false).positions().position(|it| it == position);
        let expected = self.expected(at.to(function.node), Env::EMPTY);
        let counterpart = |arm: TypeId| match self.ty(arm) {
            Ty::Function { at, .. } if let Kind::Type(Type::Function(it)) = self.program.kind(at) => {
                Some(at.to(it.parameters.get(place?)?.node))
            }
            _ => None,
        };
        expected.iter().map(counterpart).collect()
    }

    /// The annotation of the parameter of `declared` that stands where the one at `at` does, or has its name.
    fn counterpart(&mut self, at: At, position: usize, declared: TypeId, is_bound: bool) -> Types {
        let (Ty::Function { env, .. } | Ty::Modelled(Instantiated { env, .. })) = self.ty(declared) else {
            return Types::default();
        };
        let Some(Shape { signature, parameters }) = self.shape(declared, env) else { return Types::default() };
        let function = self.program.enclosing(at);
        let by_name = signature
            .named(function.parameters[position].name)
            .filter(|_| !function.parameters[position].name.is_empty());
        let place = Signature::of(function, is_bound).positions().position(|it| it == position);
        let found = by_name.or_else(|| signature.positions().nth(place?)).and_then(|it| parameters[it]);
        found.map(|it| self.force(it)).unwrap_or_default()
    }

    /// What the method that this one replaces declares for the parameter.
    fn overridden(&mut self, at: At, position: usize) -> Option<Types> {
        let function = self.program.enclosing(at);
        let class = at.to(function.owner.filter(|_| function.role == Role::Plain)?);
        let instance = self.intern(Ty::Instance { class, env: Env::EMPTY });
        let bases = self.lineage(instance).filter(|it| it != instance);
        let methods = self.inherited_member(&bases, instance, instance, function.name)?;
        let found = self.each(&methods, &mut |this, method| this.counterpart(at, position, method, true));
        found.filter(|it| !matches!(self.ty(it), Ty::Unknown { loss: Loss::Any, .. })).some()
    }
}
