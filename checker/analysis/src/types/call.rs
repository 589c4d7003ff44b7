//! Calls: what is called, what it takes and what it gives.

use vocable_semantics::{Callable, Term};

use super::ty::{Frame, Instantiated, Purpose};
use super::{Env, Loss, Ty, TypeId, Types, Typing};
use crate::program::{At, Given, Signature, Supply};
use vocable_ir::*;

/// What one call may run.
#[derive(Default)]
pub struct Callees {
    /// Functions, classes and a table's functions, each of which takes the call's arguments. Or what is not known.
    pub types: Types,
    /// The call's model may apply.
    pub is_modelled: bool,
}

/// A function's parameters and result, whether the code or a table declares them.
pub(super) struct Shape {
    pub signature: Signature,
    /// By position. `None` where there is no annotation.
    pub parameters: Vec<Option<TypeId>>,
}

fn takes(callable: &Callable, arguments: impl Iterator<Item = Given> + Clone) -> bool {
    let has =
        |stars| callable.parameters.iter().any(|it| it.stars == stars && it.term != Term::Name("none".into(), vec![]));
    let positions = arguments.clone().filter(|it| it.keyword.is_none() && it.passing != Passing::Keywords).count();
    (has(1) || positions <= callable.parameters.iter().take_while(|it| it.stars == 0).count())
        && (has(2)
            || arguments.filter_map(|it| it.keyword).all(|name| callable.parameters.iter().any(|it| name == it.name)))
}

fn takes_pattern(callable: &Callable) -> bool {
    let is_pattern = |term: &Term| matches!(term, Term::Name(name, _) if name == "lookups");
    callable.parameters.iter().any(|it| matches!(&it.term, Term::Union(arms) if arms.iter().any(is_pattern)))
}

impl<'p> Typing<'p> {
    pub fn callees(&mut self, at: At, env: Env) -> Callees {
        let (program, mut found) = (self.program, Callees::default());
        let Kind::Call(call) = program.kind(at) else { return found };
        let (callee, trigger) = (at.to(call.callee), call.model.map(|(trigger, _)| trigger));
        let method = match *program.kind(callee) {
            Kind::Read { target, key, access, .. }
                if access != Access::Item && !matches!(program.kind(at.to(target)), Kind::Super(_)) =>
            {
                program.literal(at.to(key)).map(|name| (at.to(target), name))
            }
            _ => None,
        };
        let takes_record = program.arguments(at).any(
            |it| matches!(program.kind(at.to(it.value)), Kind::Object(it) if it.shape != vocable_ir::Shape::Sequence),
        );
        let written = match method {
            None => self.of(callee, env),
            Some((target, name)) => {
                let receivers = self.receiver(callee, target, env);
                let receivers = self.bare(&receivers);
                let receivers = self.having(&receivers, name);
                let methods = self.each(&receivers, &mut |this, receiver| {
                    let own = this.method(at, receiver, name, env);
                    found.is_modelled |= own.is_none() && trigger == Some(Trigger::Method);
                    match (own, this.ty(receiver)) {
                        (Some(own), _) => own,
                        (None, Ty::Guess) => receiver.into(),
                        // The `get` of a class that no table knows may be a mapping's, or may be anything else.
                        (None, _)
                            if trigger == Some(Trigger::Method) && this.has_unknown_base(receiver, takes_record) =>
                        {
                            this.one(Ty::Foreign { at: callee, env })
                        }
                        (None, ty) if trigger == Some(Trigger::Method) && !ty.is_lost() => Types::default(),
                        // A method that the class's table leaves out may give back what it is handed.
                        (None, Ty::Library { .. }) if !call.arguments.is_empty() && this.is_modelled(receiver) => {
                            this.one(Ty::Foreign { at: callee, env })
                        }
                        (None, _) => this.member_of(receiver, name, Access::Attribute, callee, env),
                    }
                });
                let is_lost = methods.clone().some().is_none() && !found.is_modelled && !receivers.is_empty();
                if is_lost { self.unknown(callee, Loss::Member) } else { methods }
            }
        };
        let is_applied = !program.module(at.unit).generics(at.node).is_empty();
        let has_value = call.model.is_some_and(|(_, model)| !self.is_opaque(at.to(model)));
        let written = self.each(&written, &mut |this, arm| match this.ty(arm) {
            Ty::Named { name, .. } => {
                let is_its = trigger == Some(Trigger::Function(name));
                let listed = this.library_callee(arm, name, at);
                // `filter(orders, { status: "paid" })` has a pattern where the model wants a function.
                let is_matched = |it: &Types| {
                    takes_record && it.iter().filter_map(|it| this.callable(it)).any(|it| takes_pattern(it.1))
                };
                let listed = listed.filter(|it| is_applied || !is_its || !has_value || is_matched(it));
                found.is_modelled |= is_its && listed.is_none();
                listed.unwrap_or_else(|| if is_its { Types::default() } else { arm.into() })
            }
            _ => arm.into(),
        });
        found.types = self.chosen(&written, at);
        found
    }

    /// The functions in the scan, and the types of functions, that a call may run.
    pub fn methods(&mut self, call: At) -> Vec<At> {
        let callees = self.callees(call, Env::EMPTY).types;
        callees
            .iter()
            .filter_map(|it| if let Ty::Function { at, .. } = self.ty(it) { Some(at) } else { None })
            .collect()
    }

    /// Whether a call may run a function that a table says takes fields. Its name rules most calls out, with no look at
    /// the files that it imports.
    pub fn calls_a_model(&mut self, call: At) -> bool {
        let module = self.program.module(call.unit);
        let Kind::Call(written) = module.kind(call.node) else { return false };
        let name = match *module.kind(written.callee) {
            Kind::Read { key, .. } => module.kind(key).literal(),
            Kind::Variable(id) => Some(module.variable(id)).filter(|it| it.global).map(|it| it.name),
            _ => None,
        };
        if name.is_some_and(|it| !self.models(call).writers.contains(&word(it.trim_end_matches("()")))) {
            return false;
        }
        let callees = self.callees(call, Env::EMPTY).types;
        self.has(&callees, |it| matches!(it, Ty::Modelled(_)))
    }

    /// Whether `at` makes an instance of a library's own class, as `new Headers()` and `requests.Response()` do.
    pub fn is_constructed(&mut self, at: At) -> bool {
        let Kind::Call(call) = self.program.kind(at) else { return false };
        let (callees, conventions) =
            (self.of(at.to(call.callee), Env::EMPTY), self.program.language(at.unit).conventions());
        let is_class =
            |name: Word| call.constructs || name.rsplit('.').next().is_some_and(|it| conventions.names_constant(it));
        self.has(&callees, |it| matches!(it, Ty::Named { name, .. } if is_class(name)))
    }

    /// Whether a model says nothing of its result but that it is not followed.
    fn is_opaque(&self, model: At) -> bool {
        match self.program.kind(model) {
            Kind::Block(items) => items.last().is_some_and(|last| self.is_opaque(model.to(*last))),
            kind => matches!(kind, Kind::Opaque { .. }),
        }
    }

    /// The method that a type declares, or that a table gives any receiver.
    fn method(&mut self, call: At, receiver: TypeId, name: Word, env: Env) -> Option<Types> {
        let is_data = match self.ty(receiver) {
            Ty::Module(target) => return Some(self.module_member(call, target, name)),
            Ty::Literal { at, .. } => {
                let is_record = |it: &Object| it.shape == vocable_ir::Shape::Record && it.validates.is_none();
                !matches!(self.program.kind(at), Kind::Object(it) if is_record(it))
            }
            Ty::Variable(_) => return self.bound_of(receiver)?.iter().find_map(|it| self.find(it, name)),
            _ => false,
        };
        if let Some(own) = (!is_data).then(|| self.find(receiver, name)).flatten() {
            return Some(own);
        }
        // One that is told by its first argument applies if that fits. Any other needs a receiver that is known.
        let listed = self.any_values(receiver, name, call)?;
        let listed = self.chosen(&listed, call);
        let is_known = !self.ty(receiver).is_lost() && receiver != TypeId::GUESS;
        listed.filter(|it| self.is_told_by_argument(it, call, env).unwrap_or(is_known)).some()
    }

    /// Whether the first argument is what a table's function asks for, if it asks for a class or an instance of one.
    fn is_told_by_argument(&mut self, callee: TypeId, call: At, env: Env) -> Option<bool> {
        let (it, callable) = self.callable(callee)?;
        let Term::Name(wanted, given) = &callable.parameters.first()?.term else { return None };
        given.first()?;
        let first = self.program.arguments(call).next().filter(|it| it.passing == Passing::Position);
        let actual = first.map(|it| self.of(call.to(it.value), env)).unwrap_or_default();
        let (actual, class) = (self.each(&actual, &mut Self::lineage), self.models(call).class_in(it.row, wanted));
        Some(self.has(&actual, |ty| match (ty, class) {
            (Ty::Library { class: own, .. }, Some(class)) => own == class.name,
            _ => matches!(ty, Ty::Class(_)) && matches!(wanted.as_str(), "type" | "each"),
        }))
    }

    /// What a table says that calling a library's name takes and gives.
    fn library_callee(&mut self, callee: TypeId, name: Word, call: At) -> Option<Types> {
        let Ty::Named { at, .. } = self.ty(callee) else { return None };
        if self.models(at).class(&name).is_none() {
            return self.library_value(name, at);
        }
        let given = self.program.module(call.unit).generics(call.node).iter();
        let given = given.map(|it| self.later(call.to(*it), Env::EMPTY)).collect();
        let instances = self.library_type(name, given, at);
        let constructor = instances.iter().next().and_then(|it| self.library_constructor(it, it));
        constructor.or_else(|| self.library_value(name, at)).or_else(|| {
            let instance = self.join(instances);
            Some(self.one(Ty::Class(instance)))
        })
    }

    pub(super) fn callable(&self, id: TypeId) -> Option<(Instantiated<'p>, &'p Callable)> {
        let Ty::Modelled(it) = self.ty(id) else { return None };
        if let Term::Function(callable) = it.term.0 { Some((it, callable)) } else { None }
    }

    /// The functions that some values are, or run when they are called.
    pub(super) fn functions(&mut self, types: &Types) -> Types {
        self.each(types, &mut |this, arm| match this.ty(arm) {
            Ty::Instance { class: at, .. } | Ty::Library { at, .. } => {
                let own = this.find(arm, word(this.program.language(at.unit).traits().caller));
                let lineage = this.lineage(arm);
                let inherited =
                    lineage.filter(|it| this.callable(it).is_some() || matches!(this.ty(it), Ty::Function { .. }));
                own.or(inherited.some())
                    .unwrap_or_else(|| if lineage.contains(TypeId::PLAIN) { TypeId::PLAIN } else { arm }.into())
            }
            Ty::Variable(_) => this.bound_of(arm).unwrap_or(arm.into()),
            _ => arm.into(),
        })
    }

    /// Of the functions that a table offers, keeps the first that takes the call's arguments.
    fn chosen(&mut self, types: &Types, call: At) -> Types {
        let (functions, arguments) = (self.functions(types), self.program.arguments(call));
        let offered = || functions.iter().filter_map(|it| Some((it, self.callable(it)?)));
        let best = |row: usize| {
            let mut own = offered().filter(|(_, (it, _))| it.row == row);
            let first = own.find(|(_, (_, callable))| takes(callable, arguments.clone()));
            first.or(offered().filter(|(_, (it, _))| it.row == row).last()).map(|(_, (it, _))| it.term)
        };
        functions.filter(|arm| self.callable(arm).is_none_or(|(it, _)| best(it.row) == Some(it.term)))
    }

    pub(super) fn call(&mut self, at: At, env: Env) -> Types {
        let program = self.program;
        let Kind::Call(call) = program.kind(at) else { return Types::default() };
        // A decorator leaves the type of what it is given.
        if let (Some((Trigger::Unscanned, model)), [only]) = (call.model, &call.arguments[..])
            && matches!(program.kind(at.to(model)), Kind::Either(_))
        {
            return self.of(at.to(only.value), env);
        }
        let Callees { types, is_modelled } = self.callees(at, env);
        let model = call.model.map(|(_, model)| at.to(model)).filter(|_| is_modelled);
        let has_callback = call.arguments.iter().any(|it| matches!(program.kind(at.to(it.value)), Kind::Function(_)));
        let is_declared = self.has(
            &types,
            |it| matches!(it, Ty::Function { at, .. } if program.function(at).is_none_or(|it| it.annotation.is_some())),
        );
        let mut found = self.each(&types, &mut |this, callee| match (this.ty(callee), model) {
            (Ty::Guess, _) if is_declared => Types::default(),
            (ty, Some(model))
                if ty.is_lost() && (has_callback || matches!(program.kind(model), Kind::Compute { .. })) =>
            {
                Types::default()
            }
            (Ty::Unknown { .. } | Ty::Limit | Ty::Variable(_), Some(model)) if !this.is_opaque(model) => {
                Types::default()
            }
            _ => this.invoke(callee, at, env),
        });
        if let Some(model) = model {
            let own = self.of(model, env);
            let is_in_model = |at: At| at.unit == model.unit && program.module(at.unit).modelling(at.node).is_some();
            let is_known = |ty: Ty| !matches!(ty, Ty::Unknown { at, .. } if is_in_model(at));
            found =
                if found.clone().some().is_some() { found.with(own.filter(|it| is_known(self.ty(it)))) } else { own };
        }
        found
    }

    /// The environment inside `callee` when the call at `at` runs it.
    pub(super) fn enter(&mut self, callee: TypeId, call: At, caller: Env) -> Env {
        let outer = match self.ty(callee) {
            Ty::Function { env, .. } => env,
            Ty::Modelled(it) => it.env,
            _ => Env::EMPTY,
        };
        self.push(Frame::Call { callee, call, caller, outer })
    }

    pub(super) fn invoke(&mut self, callee: TypeId, at: At, env: Env) -> Types {
        match self.ty(callee) {
            Ty::Function { .. } | Ty::Modelled(_) => {
                let inner = self.enter(callee, at, env);
                self.returned(callee, inner, at)
            }
            Ty::Class(instance) => {
                let instances = self.force(instance);
                self.each(&instances, &mut |this, arm| match this.ty(arm) {
                    Ty::Instance { class, env: Env::EMPTY } if this.learns_from_arguments(class) => {
                        let callee = this.intern(Ty::Class(arm));
                        let env = this.enter(callee, at, env);
                        this.one(Ty::Instance { class, env })
                    }
                    _ => arm.into(),
                })
            }
            Ty::Named { .. } | Ty::Foreign { .. } | Ty::Library { .. } => self.one(Ty::Foreign { at, env }),
            Ty::Plain | Ty::Guess | Ty::Limit | Ty::Unknown { .. } | Ty::Input { .. } => callee.into(),
            Ty::Text(_) | Ty::Field { .. } => TypeId::PLAIN.into(),
            _ => self.unknown(at, Loss::Member),
        }
    }

    /// What calling some functions gives, whatever they are passed.
    pub(super) fn result(&mut self, callees: &Types, at: At) -> Types {
        let functions = self.functions(callees);
        self.each(&functions, &mut |this, callee| match this.ty(callee) {
            Ty::Function { env, .. } | Ty::Modelled(Instantiated { env, .. }) => this.returned(callee, env, at),
            Ty::Class(instance) => this.force(instance),
            Ty::Named { .. } => this.instances(&callee.into()).with(callee),
            ty if ty.is_lost() || matches!(ty, Ty::Plain | Ty::Guess | Ty::Input { .. }) => callee.into(),
            _ => Types::default(),
        })
    }

    fn returned(&mut self, callee: TypeId, env: Env, at: At) -> Types {
        let program = self.program;
        let function = match self.ty(callee) {
            Ty::Function { at, .. } => at,
            _ => {
                let Some((it, callable)) = self.callable(callee) else { return Types::default() };
                return self.evaluated(Instantiated { env, at, ..it.to(&callable.result) });
            }
        };
        let (module, kind) = (program.module(function.unit), program.kind(function));
        let id = match kind {
            Kind::Function(id) => *id,
            Kind::Type(Type::Function(it)) if let Some(result) = it.result => {
                return self.annotation(function.to(result), env);
            }
            _ => return self.unknown(function, Loss::Any),
        };
        if let Some(declared) = self.declared(function, module.function(id).annotation, env) {
            return declared;
        }
        if !self.solver.afford(1) {
            return TypeId::LIMIT.into();
        }
        let values = module
            .flow
            .returns(id)
            .iter()
            .filter_map(|it| if let Kind::Return(value) = module.kind(*it) { Some(*value) } else { None });
        let found: Types = values.map(|value| self.of(function.to(value), env)).collect();
        // A method that only raises, or returns nothing, is there for subclasses to replace.
        let is_abstract = found.is_empty() && module.function(id).owner.is_some();
        if is_abstract { self.unknown(function, Loss::Member) } else { found }
    }

    /// Whether a class's constructor can say more of an instance's type than the class does.
    fn learns_from_arguments(&mut self, class: At) -> bool {
        let is_open = |at: At| {
            self.program.function(at).is_some_and(|it| it.parameters.iter().skip(1).any(|it| it.annotation.is_none()))
        };
        let name = self.program.class(class).map(|it| it.constructor).unwrap_or_default();
        let mut own = self.program.ancestry(class).into_iter().flat_map(|it| self.program.members(it, name, false));

        own.next().is_some_and(|(_, it)| is_open(it)) || !self.variables_of(class, 1).is_empty()
    }

    /// What calling a class runs: its own constructor, or a library's. `None` if its fields are its parameters.
    pub(super) fn constructor(&mut self, instance: TypeId) -> Option<Types> {
        for base in self.lineage(instance).iter() {
            let found = match self.ty(base) {
                Ty::Instance { class, env } => {
                    let written = self.program.class(class)?;
                    let own = self.class_member(class, env, instance, written.constructor);
                    if own.is_none() && matches!(written.form, Form::Record { .. }) {
                        return None;
                    }
                    own
                }
                Ty::Library { .. } if base != instance => self.library_constructor(base, instance),
                _ => None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// The parameters of a function, with their annotations read in `env`.
    pub(super) fn shape(&mut self, callee: TypeId, env: Env) -> Option<Shape> {
        if let Some((it, callable)) = self.callable(callee) {
            let mut is_keyword = false;
            let binding = |it: &vocable_semantics::Parameter| {
                let binding = match (it.stars, is_keyword) {
                    (0, false) => Binding::PositionOrKeyword,
                    (0, true) => Binding::Keyword,
                    (1, _) => Binding::OtherPositions,
                    _ => Binding::OtherKeywords,
                };
                is_keyword |= it.stars > 0;
                (word(&it.name), binding)
            };
            let signature = Signature::of_fields(callable.parameters.iter().map(binding).collect());
            let parameters =
                callable.parameters.iter().map(|own| Some(self.termed(Instantiated { env, ..it.to(&own.term) })));
            return Some(Shape { signature, parameters: parameters.collect() });
        }
        let Ty::Function { at, is_bound, .. } = self.ty(callee) else { return None };
        let (signature, written) = match self.program.kind(at) {
            Kind::Type(Type::Function(it)) => {
                (Signature::of_fields(it.parameters.iter().map(|it| (it.name, it.binding)).collect()), &it.parameters)
            }
            _ => self.program.function(at).map(|it| (Signature::of(it, is_bound), &it.parameters))?,
        };
        let parameters = written.iter().map(|it| Some(self.later(at.to(it.annotation?), env))).collect();
        Some(Shape { signature, parameters })
    }

    /// The types of what a function takes by position, as a tuple.
    pub(super) fn parameters(&mut self, function: TypeId) -> Types {
        let functions = self.functions(&function.into());
        self.each(&functions, &mut |this, function| {
            let (Ty::Function { at, env, .. } | Ty::Modelled(Instantiated { at, env, .. })) = this.ty(function) else {
                return if this.ty(function).is_lost() || function == TypeId::PLAIN {
                    TypeId::PLAIN.into()
                } else {
                    Types::default()
                };
            };
            let Some(Shape { signature, parameters }) = this.shape(function, env) else { return Types::default() };
            let unknown = this.intern(Ty::Unknown { at, loss: Loss::Any });
            let items = this.list(signature.positions().map(|it| parameters[it].unwrap_or(unknown)).collect());
            this.one(Ty::Tuple(items))
        })
    }

    /// The type of the parameter that takes `argument`.
    pub(super) fn taking(&mut self, callee: TypeId, call: At, argument: Given, env: Env) -> Types {
        let inner = self.enter(callee, call, env);
        let Some(Shape { signature, parameters }) = self.shape(callee, inner) else { return Types::default() };
        let arguments = self.program.arguments(call);
        let position = (0..parameters.len()).find(|position| match signature.parameters[*position].1 {
            binding if binding.gathers() => {
                signature.gathering(arguments.clone(), *position).0.iter().any(|it| it.value() == argument.value)
            }
            _ => signature.supplies(arguments.clone(), *position).contains(&Supply::Argument(argument.value)),
        });
        let Some(position) = position else { return Types::default() };
        let types = parameters[position].map(|it| self.force(it)).unwrap_or_default();
        match (signature.parameters[position].1, argument.keyword) {
            (Binding::OtherKeywords, Some(name)) => {
                let holders = types.filter(|it| matches!(self.ty(it), Ty::Fields { purpose: Purpose::Writes, .. }));
                self.member(&holders, name, Access::Item, call, env)
            }
            _ => types,
        }
    }

    /// What the keyword `name` of a call is a field of: a type's fields, or what is not known. With no name, it is
    /// about the entries of a `**mapping`.
    pub fn keywords(&mut self, call: At, name: Option<Word>, env: Env) -> Types {
        let callees = self.callees(call, env).types;
        self.each(&callees, &mut |this, callee| this.keywords_of(callee, call, name, env))
    }

    fn keywords_of(&mut self, callee: TypeId, call: At, name: Option<Word>, env: Env) -> Types {
        match self.ty(callee) {
            Ty::Class(instance) => {
                let instances = self.force(instance);
                self.each(&instances, &mut |this, instance| {
                    let instances = this.bound_of(instance).unwrap_or(instance.into());
                    let of = this.join(instances);
                    match this.constructor(of).and_then(|it| it.iter().next()).filter(|it| this.callable(*it).is_some())
                    {
                        Some(listed) => this.keywords_of(listed, call, name, env),
                        None if matches!(this.ty(of), Ty::Library { .. }) => TypeId::PLAIN.into(),
                        None => this.one(Ty::Fields { of, purpose: Purpose::Writes }),
                    }
                })
            }
            Ty::Modelled(_) => {
                let inner = self.enter(callee, call, env);
                let Some(Shape { signature, parameters }) = self.shape(callee, inner) else { return Types::default() };
                let rest = signature.parameters.iter().position(|(_, it)| *it == Binding::OtherKeywords);
                let rest = rest.filter(|_| name.is_none_or(|name| signature.named(name).is_none()));
                let types = rest.and_then(|it| parameters[it]).map(|it| self.force(it)).unwrap_or_default();
                types.filter(|it| matches!(self.ty(it), Ty::Fields { .. }))
            }
            Ty::Named { .. } | Ty::Foreign { .. } | Ty::Library { .. } => self.one(Ty::Foreign { at: call, env }),
            Ty::Unknown { .. } | Ty::Limit => callee.into(),
            _ => Types::default(),
        }
    }

    /// A row of the query that the lookup at `at` is for.
    pub(super) fn row(&mut self, at: At, env: Env) -> Types {
        let (program, module) = (self.program, self.program.module(at.unit));
        let mut waiting = Vec::from_iter(module.modelling(at.node));
        let (mut found, mut done) = (Types::default(), 0);
        // A condition such as `Q(status=…)` is for the query that it ends up in.
        while let Some(node) = waiting.get(done).copied().filter(|_| done < MAX_CLIMB) {
            done += 1;
            let is_condition = |it: &Call| matches!(it.model, Some((Trigger::Function(_), _)));
            if let Kind::Call(call) = module.kind(node) {
                let holders = self.keywords(at.to(node), None, env);
                let rows = self.each(&holders, &mut |this, it| match this.ty(it) {
                    Ty::Fields { of, .. } => this.force(of),
                    _ if done == 1 && !is_condition(call) => it.into(),
                    _ => Types::default(),
                });
                let queries = program.receiver(at.to(node)).map(|it| self.of(it, env)).unwrap_or_default();
                let queries = queries.filter(|it| {
                    !matches!(self.ty(it), Ty::Named { .. } | Ty::Plain | Ty::Literal { .. } | Ty::List(_))
                });
                // `Account.invoices.any(…)` is about the rows that the relation leads to.
                let related = self.each(&queries, &mut |this, it| {
                    if let Ty::Class(of) = this.ty(it) { this.force(of) } else { Types::default() }
                });
                let lists = related.filter(|it| matches!(self.ty(it), Ty::List(_)));
                let rows = rows.with(related.filter(|it| !lists.contains(it)));
                let queries = queries.with(lists);
                match rows.some().or_else(|| self.element(&queries, Part::Elements, at).some()) {
                    Some(rows) => {
                        found = found.with(rows);
                        continue;
                    }
                    None if done == 1 && !is_condition(call) => return TypeId::PLAIN.into(),
                    None => {}
                }
            }
            let reads = module.flow.def_of(node).filter(|_| matches!(module.kind(node), Kind::Assign { .. }));
            let users = module.users(node).iter().copied().filter(|it| match module.kind(*it) {
                Kind::Block(items) => items.last() == Some(&node) && reads.is_none(),
                Kind::Call(call) => call.callee != node,
                kind => !matches!(kind, Kind::Branch { .. } | Kind::Return(_) | Kind::Read { .. }),
            });
            for next in users.chain(reads.into_iter().flat_map(|def| module.flow.reads(def))) {
                waiting.extend((!waiting.contains(&next)).then_some(next));
            }
        }
        let rows = self.each(&found, &mut |this, it| match this.ty(it) {
            Ty::Field { holder: of, .. } | Ty::Fields { of, .. } => this.force(of),
            _ => it.into(),
        });
        rows.some().unwrap_or_else(|| self.unknown(at, Loss::Unsupported))
    }
}

/// How many nodes a query's condition is followed through.
const MAX_CLIMB: usize = 200;
