//! Environments, and what a call's arguments make of a type variable.

use vocable_semantics::Term;

use super::call::Shape;
use super::ty::{Frame, Instantiated, Key};
use super::{Env, Loss, Question, Ty, TypeId, Types, Typing};
use crate::program::{At, Signature, Space, Supply};
use vocable_ir::*;

/// A call that rests on more calls than this binds nothing, so that a chain in a loop comes to an end.
const MAX_CALLS: usize = 12;
/// How deep a type is searched for a variable.
const MAX_NESTING: usize = 6;

impl<'p> Typing<'p> {
    pub(super) fn push(&mut self, frame: Frame) -> Env {
        let env = Env(self.frames.insert_full(frame).0 as u32);
        match frame {
            Frame::Call { outer, .. } if self.weigh(env, MAX_CALLS).is_none() => outer,
            _ => env,
        }
    }

    /// What is left of `limit` after counting the calls that `env` rests on.
    fn weigh(&self, env: Env, limit: usize) -> Option<usize> {
        match self.frames[env.index()] {
            Frame::Empty => Some(limit),
            Frame::Bound { outer, .. } => self.weigh(outer, limit),
            Frame::Call { caller, outer, .. } => self.weigh(outer, self.weigh(caller, limit.checked_sub(1)?)?),
        }
    }

    pub(super) fn bound(&mut self, key: Key, to: TypeId, outer: Env) -> Env {
        self.push(Frame::Bound { key, to, outer })
    }

    /// `env`, with these types for a parameter that has no annotation.
    pub fn bind(&mut self, parameter: At, types: Types, env: Env) -> Env {
        let to = self.join(types);
        self.bound(Key::Node(parameter), to, env)
    }

    pub(super) fn frames_of(&self, env: Env) -> impl Iterator<Item = (Env, Frame)> + '_ {
        std::iter::successors(Some((env, self.frames[env.index()])), |(_, frame)| match *frame {
            Frame::Empty => None,
            Frame::Bound { outer, .. } | Frame::Call { outer, .. } => Some((outer, self.frames[outer.index()])),
        })
    }

    pub(super) fn lookup(&mut self, key: Key, env: Env) -> Option<Types> {
        let bound =
            |(_, frame)| if let Frame::Bound { key: own, to, .. } = frame { (own == key).then_some(to) } else { None };
        let to = self.frames_of(env).find_map(bound)?;
        Some(self.force(to))
    }

    /// What a type variable stands for: what it is bound to, or else what the outermost call that says makes of it.
    pub(super) fn variable(&mut self, key: Key, env: Env) -> Types {
        if let Some(bound) = self.lookup(key, env) {
            return bound;
        }
        let calls: Vec<Env> =
            self.frames_of(env).filter(|(_, it)| matches!(it, Frame::Call { .. })).map(|it| it.0).collect();
        let infer = |env: Env| self.ask(Question::Inferred(env, key), &|this| this.inferred(env, key)).some();
        calls.into_iter().rev().find_map(infer).unwrap_or_else(|| self.one(Ty::Variable(key)))
    }

    /// The type that an unbound variable must extend.
    pub fn bound_of(&mut self, variable: TypeId) -> Option<Types> {
        let Ty::Variable(Key::Node(at)) = self.ty(variable) else { return None };
        let Kind::Type(Type::Variable(bound)) = *self.program.kind(at) else { return None };
        self.declared(at, bound, Env::EMPTY)?.filter(|it| !matches!(self.ty(it), Ty::Variable(_))).some()
    }

    /// Likewise, or else an unknown.
    pub fn bounds(&mut self, variable: TypeId, at: At) -> Types {
        let at = if let Ty::Variable(Key::Node(own)) = self.ty(variable) { own } else { at };
        self.bound_of(variable).unwrap_or_else(|| self.unknown(at, Loss::Any))
    }

    /// The type parameters of a class, function or alias that is given `count` arguments. Where it lists none, they
    /// are the variables that its bases or its meaning name, as in `class Page(Generic[T])`.
    pub(super) fn variables_of(&self, definition: At, count: usize) -> Vec<At> {
        let (program, module) = (self.program, self.program.module(definition.unit));
        let is_named = matches!(program.kind(definition), Kind::Type(Type::Named(_)));
        let listed = if is_named { &[] } else { module.generics(definition.node) };
        if count == 0 || !listed.is_empty() || !program.language(definition.unit).traits().has_open_modules {
            return listed.iter().map(|it| definition.to(*it)).collect();
        }
        let names: Vec<NodeId> = match program.class(definition) {
            Some(class) => class.interfaces.iter().rev().flat_map(|it| module.generics(*it)).copied().collect(),
            None => module.within(program.node(definition).span).collect(),
        };
        let mut found = Vec::new();
        for name in names.into_iter().filter(|it| matches!(module.kind(*it), Kind::Type(Type::Named(_)))) {
            for it in program.definitions(definition.to(name), Space::Types) {
                found.extend(
                    (matches!(program.kind(it), Kind::Type(Type::Variable(_))) && !found.contains(&it)).then_some(it),
                );
            }
        }
        found
    }

    /// The class `Page[Order]`, given `Page` and `Order`.
    pub(super) fn with_argument(&mut self, class: TypeId, given: TypeId) -> Types {
        let instance = match self.ty(class) {
            Ty::Named { name, at } if self.models(at).library.means(&name, Sense::Generic(Generic::Collection)) => {
                self.one(Ty::List(given))
            }
            Ty::Named { name, at } => self.library_type(name, vec![given], at),
            Ty::Class(instance) if let Ty::Instance { class, env } = self.ty(instance) => {
                let variable = self.variables_of(class, 1).first().copied();
                let env = variable.map_or(env, |it| self.bound(Key::Node(it), given, env));
                self.one(Ty::Instance { class, env })
            }
            _ => return class.into(),
        };
        let instance = self.join(instance);
        self.one(Ty::Class(instance))
    }

    /// What the call that `env` stands for says of a variable: by its type arguments, by its arguments, or by what is
    /// expected of its result.
    fn inferred(&mut self, env: Env, key: Key) -> Types {
        let Frame::Call { callee, call, caller, outer } = self.frames[env.index()] else { return Types::default() };
        let (program, given) = (self.program, self.program.module(call.unit).generics(call.node));
        let listed: Vec<Key> = match self.ty(callee) {
            Ty::Function { at, .. } => {
                program.module(at.unit).generics(at.node).iter().map(|it| Key::Node(at.to(*it))).collect()
            }
            Ty::Class(instance) if let Ty::Instance { class, .. } = self.ty(instance) => {
                self.variables_of(class, 1).into_iter().map(Key::Node).collect()
            }
            _ => self
                .callable(callee)
                .into_iter()
                .flat_map(|it| &it.1.variables)
                .map(|it| Key::Letter(word(it)))
                .collect(),
        };
        let position = listed.iter().position(|it| *it == key);
        if let Some(argument) = position.and_then(|it| given.get(it)) {
            return self.annotation(call.to(*argument), caller);
        }
        // Only a variable that is declared at the top of a module can be a function's without being listed.
        if position.is_none() && !matches!(key, Key::Node(at) if program.language(at.unit).traits().has_open_modules) {
            return Types::default();
        }
        let Some(shape) = self.patterns(callee, outer) else { return Types::default() };
        let found = self.by_arguments(callee, &shape, call, caller, key);
        let by_result = |this: &mut Self| {
            let (result, expected) = (this.result_pattern(callee, outer)?, this.expected(call, caller));
            let found = this.unify(result, &expected.filter(|it| !this.ty(it).is_lost()), key, call, MAX_NESTING);
            // A variable of the call around this one may itself be waiting for this one's result.
            found.filter(|it| !matches!(this.ty(it), Ty::Variable(_))).some().or(found.some())
        };
        let is_vague = found.iter().all(|it| matches!(self.ty(it), Ty::Literal { .. } | Ty::Guess));
        is_vague.then(|| by_result(self)).flatten().unwrap_or(found)
    }

    /// The parameters of a callee, with its own variables unbound.
    fn patterns(&mut self, callee: TypeId, env: Env) -> Option<Shape> {
        let Ty::Class(instance) = self.ty(callee) else { return self.shape(callee, env) };
        if let Some(constructor) = self.constructor(instance).and_then(|it| it.iter().next()) {
            return self.shape(constructor, env);
        }
        let Ty::Instance { class, .. } = self.ty(instance) else { return None };
        let fields = self.program.class(class)?.fields.iter().filter(|it| it.annotation.is_some());
        let signature = Signature::of_fields(fields.clone().map(|it| (it.name, Binding::PositionOrKeyword)).collect());
        Some(Shape {
            signature,
            parameters: fields.map(|it| Some(self.later(class.to(it.annotation?), env))).collect(),
        })
    }

    fn result_pattern(&mut self, callee: TypeId, env: Env) -> Option<TypeId> {
        match self.ty(callee) {
            Ty::Function { at, .. } => Some(self.later(at.to(self.program.function(at)?.annotation?), env)),
            _ => {
                self.callable(callee).map(|(it, callable)| self.termed(Instantiated { env, ..it.to(&callable.result) }))
            }
        }
    }

    fn by_arguments(&mut self, callee: TypeId, shape: &Shape, call: At, caller: Env, key: Key) -> Types {
        let (arguments, mut found) = (self.program.arguments(call), Types::default());
        for (position, pattern) in shape.parameters.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?))) {
            let values: Vec<NodeId> = match shape.signature.parameters[position].1.gathers() {
                true => {
                    shape.signature.gathering(arguments.clone(), position).0.into_iter().map(Entry::value).collect()
                }
                false => (shape.signature.supplies(arguments.clone(), position).into_iter())
                    .filter_map(|it| if let Supply::Argument(value) = it { Some(value) } else { None })
                    .collect(),
            };
            if !self.may_have(pattern, key, MAX_NESTING) {
                continue;
            }
            // `*each<R>` makes `R` a tuple, with an instance of each class that is given.
            if self
                .callable(callee)
                .is_some_and(|it| matches!(&it.1.parameters[position].term, Term::Name(name, _) if name == "each"))
            {
                let item = |value: NodeId| {
                    let classes = self.of(call.to(value), caller);
                    let instances = self.instances(&classes);
                    self.join(instances)
                };
                let items = values.into_iter().map(item).collect();
                let items = self.list(items);
                return self.one(Ty::Tuple(items));
            }
            for value in values {
                let mut actual = self.of(call.to(value), caller);
                if arguments.clone().any(|it| it.value == value && it.passing == Passing::Elements) {
                    actual = self.element(&actual, Part::Elements, call);
                }
                found = found.with(self.unify(pattern, &actual, key, call, MAX_NESTING));
            }
            // The first argument that says settles it, so that a callback's parameters do not wait on its own result.
            if found.iter().any(|it| !matches!(self.ty(it), Ty::Literal { .. } | Ty::Guess)) {
                break;
            }
        }
        // A literal beside a declared type, as a default is, only has to fit that type.
        let has_class = !self.is_exact && self.has(&found, |it| matches!(it, Ty::Instance { .. }));
        found.filter(|it| match self.ty(it) {
            Ty::Variable(own) => own != key,
            Ty::Literal { .. } => !has_class,
            _ => true,
        })
    }

    /// False if a variable is nowhere in a pattern.
    fn may_have(&mut self, pattern: TypeId, key: Key, nesting: usize) -> bool {
        let Some(nesting) = nesting.checked_sub(1) else { return false };
        let parts: Vec<TypeId> = match (self.ty(pattern), key) {
            (Ty::Variable(own), _) => return own == key,
            (Ty::Termed(it) | Ty::Modelled(it), Key::Letter(name)) if it.term.0.has(&name) => return true,
            (Ty::Termed(_) | Ty::Written(..) | Ty::Union(_), _) => {
                return self.force(pattern).iter().any(|arm| self.may_have(arm, key, nesting + 1));
            }
            (Ty::Class(part) | Ty::List(part) | Ty::Table(part) | Ty::Fields { of: part, .. }, _) => vec![part],
            (Ty::Tuple(parts) | Ty::Library { arguments: parts, .. }, _) => self.items(parts),
            (Ty::Instance { class, env }, _) if self.program.class(class).is_some_and(|it| it.name.is_empty()) => {
                let written = self
                    .program
                    .class(class)
                    .into_iter()
                    .flat_map(|it| it.fields.iter().filter_map(|it| it.annotation).chain(it.bases.iter().copied()));
                written.map(|it| self.later(class.to(it), env)).collect()
            }
            (Ty::Instance { env, .. } | Ty::Modelled(Instantiated { env, .. }), _) => {
                self.arguments_of(env).into_iter().map(|it| it.1).collect()
            }
            (Ty::Function { at, env, .. }, _) if let Kind::Type(Type::Function(it)) = self.program.kind(at) => {
                let written = it.parameters.iter().filter_map(|it| it.annotation).chain(it.result);
                written.map(|it| self.later(at.to(it), env)).collect()
            }
            _ => return false,
        };
        parts.into_iter().any(|part| self.may_have(part, key, nesting))
    }

    fn arguments_of(&self, env: Env) -> Vec<(Key, TypeId)> {
        let bound = |(_, frame)| match frame {
            Frame::Bound { key: key @ (Key::Node(_) | Key::Letter(_)), to, .. } => Some((key, to)),
            _ => None,
        };
        self.frames_of(env).filter_map(bound).collect()
    }

    /// What the variable must be for `actual` to fit `pattern`.
    fn unify(&mut self, pattern: TypeId, actual: &Types, key: Key, at: At, nesting: usize) -> Types {
        let Some(nesting) = nesting.checked_sub(1).filter(|_| !actual.is_empty()) else { return Types::default() };
        if !self.may_have(pattern, key, MAX_NESTING) {
            return Types::default();
        }
        let arms = self.force(pattern);
        // In `T | (() -> T)`, the variable alone takes only what no other arm does.
        let is_bare = self.has(&arms, |it| matches!(it, Ty::Variable(own) if own == key));
        let shaped = arms.filter(|it| !matches!(self.ty(it), Ty::Variable(_)));
        self.each(actual, &mut |this, actual| {
            let found = shaped.iter().find_map(|arm| this.unify_arm(arm, actual, key, at, nesting).some());
            found.unwrap_or_else(|| if is_bare || actual == TypeId::GUESS { actual.into() } else { Types::default() })
        })
    }

    fn unify_arm(&mut self, pattern: TypeId, actual: TypeId, key: Key, at: At, nesting: usize) -> Types {
        let (ty, whole) = (self.ty(actual), Types::from(actual));
        if !self.may_have(pattern, key, MAX_NESTING) {
            return Types::default();
        }
        let pairs: Vec<(TypeId, Types)> = match self.ty(pattern) {
            Ty::Class(part) if matches!(ty, Ty::Class(_) | Ty::Named { .. }) => vec![(part, self.instances(&whole))],
            _ if ty.is_lost() && !matches!(ty, Ty::Variable(_)) || matches!(ty, Ty::Input { .. }) => return whole,
            Ty::List(_) if matches!(ty, Ty::Function { .. } | Ty::Text(_)) => return Types::default(),
            Ty::List(part) => vec![(part, self.element(&whole, Part::Elements, at))],
            Ty::Table(part) => vec![(part, self.element(&whole, Part::Values, at))],
            Ty::Fields { of, .. } if let Ty::Fields { of: own, .. } = ty => vec![(of, self.force(own))],
            Ty::Tuple(parts) => self
                .items(parts)
                .into_iter()
                .zip(0..)
                .map(|(it, n)| (it, self.element(&whole, Part::Nth(n), at)))
                .collect(),
            Ty::Instance { .. } | Ty::Library { .. } => return self.unify_class(pattern, actual, key, at, nesting),
            Ty::Modelled(it) if let Term::Record(fields) = it.term.0 => {
                let wanted: Vec<_> = fields.iter().map(|(name, term)| (word(name), self.termed(it.to(term)))).collect();
                return self.unify_fields(wanted, actual, key, at, nesting);
            }
            Ty::Function { .. } | Ty::Modelled(_) => return self.unify_functions(pattern, actual, key, at, nesting),
            _ => return Types::default(),
        };
        pairs.into_iter().map(|(part, actual)| self.unify(part, &actual, key, at, nesting)).collect()
    }

    /// Takes the first field that says.
    fn unify_fields(&mut self, wanted: Vec<(Word, TypeId)>, actual: TypeId, key: Key, at: At, nesting: usize) -> Types {
        let mut found = Types::default();
        for (name, part) in wanted {
            let given = self.may_have(part, key, MAX_NESTING).then(|| match self.ty(actual) {
                Ty::Module(target) => Some(self.module_member(at, target, name)),
                _ => self.find(actual, name),
            });
            // A literal that came first is a better guess than what is lost.
            let (given, has_guess) = (given.flatten(), !found.is_empty());
            found = found.with(
                given
                    .map(|it| self.unify(part, &it.filter(|it| it != TypeId::GUESS), key, at, nesting))
                    .unwrap_or_default(),
            );
            found = found.filter(|it| !has_guess || !self.ty(it).is_lost());
            if found.iter().any(|it| !matches!(self.ty(it), Ty::Literal { .. } | Ty::Guess)) {
                break;
            }
        }
        found
    }

    fn unify_class(&mut self, pattern: TypeId, actual: TypeId, key: Key, at: At, nesting: usize) -> Types {
        // A validator is a library's schema of what it allows.
        if let (Ty::Library { arguments, .. }, Ty::Literal { at: own, .. }) = (self.ty(pattern), self.ty(actual))
            && let (Some(part), Kind::Object(object)) = (self.items(arguments).first(), self.program.kind(own))
            && object.validates.is_some()
        {
            let allowed = self.allowed(&actual.into());
            return self.unify(*part, &allowed, key, at, nesting);
        }
        let same = self.lineage(actual).iter().find(|it| self.is_same_class(*it, pattern));
        let pairs: Vec<(TypeId, Types)> = match (self.ty(pattern), same.map(|it| self.ty(it))) {
            (Ty::Library { arguments, .. }, Some(Ty::Library { arguments: own, .. })) => self
                .items(arguments)
                .into_iter()
                .zip(self.items(own))
                .map(|(part, own)| (part, self.force(own)))
                .collect(),
            (Ty::Instance { env, .. }, Some(Ty::Instance { env: own, .. })) => self
                .arguments_of(env)
                .into_iter()
                .map(|(variable, part)| (part, self.variable(variable, own)))
                .collect(),
            // Any other value has to fit by its shape.
            _ => {
                let mut found = Types::default();
                for base in self.lineage(pattern).iter() {
                    let own = match self.ty(base) {
                        Ty::Instance { class, env }
                            if let Some(it) = self.program.class(class).filter(|it| it.form == Form::Structural) =>
                        {
                            let wanted = it
                                .fields
                                .iter()
                                .filter_map(|it| Some((it.name, self.later(class.to(it.annotation?), env))))
                                .collect();
                            self.unify_fields(wanted, actual, key, at, nesting)
                        }
                        Ty::Instance { .. } | Ty::Library { .. } => continue,
                        _ => self.unify(base, &actual.into(), key, at, nesting + 1),
                    };
                    found = found.with(own);
                }
                return found;
            }
        };
        pairs.into_iter().map(|(part, actual)| self.unify(part, &actual, key, at, nesting)).collect()
    }

    /// Goes by the parameters that `actual` annotates, and failing that by its result.
    fn unify_functions(&mut self, pattern: TypeId, actual: TypeId, key: Key, at: At, nesting: usize) -> Types {
        let env_of = |ty: Ty| {
            if let Ty::Function { env, .. } | Ty::Modelled(Instantiated { env, .. }) = ty { Some(env) } else { None }
        };
        let (Some(env), functions) = (env_of(self.ty(pattern)), self.functions(&actual.into())) else {
            return Types::default();
        };
        let Some(wanted) = self.shape(pattern, env) else { return Types::default() };
        let result = match self.ty(pattern) {
            Ty::Function { at, .. } if let Kind::Type(Type::Function(it)) = self.program.kind(at) => {
                it.result.map(|it| self.later(at.to(it), env))
            }
            _ => self.result_pattern(pattern, env),
        };
        self.each(&functions, &mut |this, function| {
            let Some(own) = env_of(this.ty(function)).and_then(|env| this.shape(function, env)) else {
                return Types::default();
            };
            let mut found = Types::default();
            for (one, other) in wanted.signature.positions().zip(own.signature.positions()) {
                if let (Some(part), Some(given)) = (wanted.parameters[one], own.parameters[other]) {
                    let given = this.force(given).filter(|it| !this.ty(it).is_lost());
                    found = found.with(this.unify(part, &given, key, at, nesting));
                }
            }
            match result.filter(|it| found.is_empty() && this.may_have(*it, key, MAX_NESTING)) {
                Some(result) => {
                    let given = this.result(&function.into(), at);
                    this.unify(result, &given, key, at, nesting)
                }
                None => found,
            }
        })
    }
}
