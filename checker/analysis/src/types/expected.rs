//! The type of the place that a value goes to: `Order` for the literal in `order: Order = {…}`.

use vocable_semantics::Term;

use super::ty::Purpose;
use super::{Env, Loss, Question, Ty, TypeId, Types, Typing};
use crate::program::{At, Given};
use vocable_ir::*;

impl Typing<'_> {
    /// It has no arm if the value goes to no place that has a type, as far as its own unit shows. It has a lost one
    /// if the value is handed to code whose type is lost.
    pub fn expected(&mut self, at: At, env: Env) -> Types {
        self.ask(Question::Expected(at, env), &|this| {
            let module = this.program.module(at.unit);
            module.users(at.node).iter().map(|user| this.expected_by(at.to(*user), at.node, env)).collect()
        })
    }

    /// What is expected of a part of a value, given what is expected of the whole.
    pub fn expected_part(&mut self, whole: &Types, name: Option<Word>, at: At, env: Env) -> Types {
        let is_option = |this: &mut Self, name: Word| {
            whole.iter().any(|it| matches!(this.ty(it), Ty::Instance { .. }) && this.find(it, name).is_some())
        };
        self.each(&self.with_fields(whole), &mut |this, holder| match (this.ty(holder), name) {
            // A filter has a row's fields, and beside them options such as `OR`, which the row need not know.
            (Ty::Fields { .. }, Some(name)) if is_option(this, name) => this
                .member_of(holder, name, Access::Property, at, env)
                .filter(|it| !matches!(this.ty(it), Ty::Unknown { at: own, loss: Loss::Member } if own == at)),
            // A literal has whatever it is given.
            (Ty::Literal { .. } | Ty::Guess | Ty::Input { .. } | Ty::Text(_), _) => Types::default(),
            // A setter takes a record or a function, and a record is not the function.
            (Ty::Modelled(it), _) if this.is_exact && matches!(it.term.0, Term::Function(_)) => Types::default(),
            (Ty::Function { .. }, _) if this.is_exact => Types::default(),
            (Ty::List(_) | Ty::Tuple(_), Some(name)) if name.parse::<i64>().is_err() => Types::default(),
            (_, Some(name)) => this.member_of(holder, name, Access::Property, at, env),
            (_, None) => this.element(&holder.into(), Part::Values, at),
        })
    }

    /// The arms that are meant for a list: of `Filter | Filter[]`, the second.
    pub fn for_list(&self, expected: &Types) -> Types {
        let takes_list = self.has(expected, |it| matches!(it, Ty::List(_)));
        let is_record = |it: &Class| it.form == Form::Structural && it.bases.is_empty() && it.interfaces.is_empty();
        expected.filter(|it| match self.ty(it) {
            Ty::Instance { class, .. } => !(takes_list && self.program.class(class).is_some_and(is_record)),
            Ty::Fields { .. } => !takes_list,
            _ => true,
        })
    }

    pub fn expected_by(&mut self, user: At, node: NodeId, env: Env) -> Types {
        let (program, module) = (self.program, self.program.module(user.unit));
        let applies = |this: &mut Self, call: NodeId| this.callees(user.to(call), env).is_modelled;
        if module
            .modelling(user.node)
            .filter(|call| module.modelling(node) != Some(*call))
            .is_some_and(|it| !applies(self, it))
        {
            return Types::default();
        }
        match module.kind(user.node) {
            Kind::Typed { annotation, .. } => {
                self.declared(user, Some(*annotation), env).unwrap_or_else(|| self.expected(user, env))
            }
            Kind::Return(_) => self.expected_result(user, env),
            Kind::Assign { variable, .. } => {
                self.declared(user, module.variable(*variable).annotation, env).unwrap_or_else(|| {
                    let reads = module.flow.def_of(user.node).map(|def| module.flow.reads(def)).unwrap_or_default();
                    reads.into_iter().map(|read| self.expected(user.to(read), env)).collect()
                })
            }
            Kind::Store { target, key, value, .. } if *value == node => {
                let (holders, name) =
                    (self.holders(user.to(*target), env), key.and_then(|it| module.kind(it).literal()));
                let declared = name.map(|it| self.declared_entry(&holders, it)).unwrap_or_default();
                self.expected_part(&holders, name, user, env).with(declared)
            }
            Kind::Merge { target, source, .. } if *source == node => {
                // What is merged into anything at all may be merged into the slot's holder.
                let holders = self.holders(user.to(*target), env);
                self.each(&holders, &mut |this, arm| match this.ty(arm) {
                    Ty::Unknown { at, loss: Loss::Any } => this.unknown(at, Loss::Member),
                    Ty::Foreign { at, .. } if !this.is_constructed(at) => this.unknown(at, Loss::Library),
                    Ty::Variable(_) => this.bound_of(arm).unwrap_or_else(|| this.unknown(user, Loss::Member)),
                    _ => arm.into(),
                })
            }
            Kind::Captures { .. } => {
                program.captured(user, node).into_iter().map(|it| self.expected(it, Env::EMPTY)).collect()
            }
            Kind::Validate { value, .. } if *value == node => self.expected(user, env),
            Kind::Object(object) => {
                let Some(position) = object.entries.iter().position(|it| it.value() == node) else {
                    return Types::default();
                };
                let whole = self.wanted(user, env);
                // A mapping that is made into a list gives it its keys.
                let is_mapping = self.is_exact && object.shape != Shape::Sequence;
                let whole = whole.filter(|it| !is_mapping || !matches!(self.ty(it), Ty::List(_) | Ty::Tuple(_)));
                // The type was worked out from literals, perhaps from this one.
                if self.is_exact && self.has(&whole, |it| matches!(it, Ty::Literal { .. })) {
                    return TypeId::PLAIN.into();
                }
                match object.entries[position] {
                    Entry::Spread(_) | Entry::Elements(_) => whole,
                    Entry::Item(_) => {
                        let whole = self.for_list(&whole).filter(|it| !matches!(self.ty(it), Ty::Literal { .. }));
                        self.element(&whole, Part::Nth(position as u32), user)
                    }
                    entry => {
                        let whole = self.tagged(whole, user, object, node);
                        self.expected_part(&whole, entry.key().and_then(|it| module.kind(it).literal()), user, env)
                    }
                }
            }
            Kind::Class(class) => {
                let named = class.fields.iter().find(|it| it.value == Some(node)).map(|it| it.name);
                let annotations = named.map(|name| program.annotations(user, name)).unwrap_or_default();
                annotations.into_iter().map(|it| self.annotation(it, Env::EMPTY)).collect()
            }
            Kind::Function(id) => {
                let parameter = module.function(*id).parameters.iter().find(|it| it.default == Some(node));
                self.declared(user, parameter.and_then(|it| it.annotation), env).unwrap_or_default()
            }
            Kind::Call(call) if call.model.is_some_and(|(_, model)| model == node) => self.expected(user, env),
            Kind::Call(_) => {
                let Some(argument) = program.arguments(user).find(|it| it.value == node) else {
                    return Types::default();
                };
                let callees = self.callees(user, env);
                let is_data = callees.is_modelled && program.function(user.to(node)).is_none();
                let receivers = program.receiver(user).map(|it| self.of(it, env)).unwrap_or_default();
                let is_data = is_data && !receivers.iter().any(|it| self.has_unknown_base(it, true));
                // `response.json()` is input, and says nothing of what a library's `json(body)` takes.
                let is_reader = match module.kind(user.node) {
                    Kind::Call(it) if let Some((Trigger::Method, model)) = it.model => matches!(
                        module.kind(model),
                        Kind::Opaque { result: Opacity::Unknown(Reason::ExternalInput), .. }
                    ),
                    _ => false,
                };
                let is_kept = |ty: Ty| {
                    !is_data || !ty.is_lost() || is_reader && matches!(ty, Ty::Foreign { .. } | Ty::Named { .. })
                };
                let callees = callees.types.filter(|it| is_kept(self.ty(it)));
                self.each(&callees, &mut |this, callee| this.expected_argument(callee, user, argument, env))
            }
            Kind::View { part: Part::Elements | Part::Values, .. } if module.modelling(user.node).is_some() => {
                let elements = self
                    .expected(user, env)
                    .filter(|it| matches!(self.ty(it), Ty::Instance { .. } | Ty::Fields { .. }));
                let element = elements.some().map(|it| self.join(it));
                element.map(|it| self.one(Ty::List(it))).unwrap_or_default()
            }
            Kind::Block(items) if items.last() == Some(&node) => self.expected(user, env),
            Kind::Branch { arms, .. } if arms.iter().any(|arm| arm.then == node) => self.expected(user, env),
            Kind::Overloaded(it) if it.sequence == node || it.mapping == Some(node) => self.expected(user, env),
            Kind::Logic { operator: Logic::And, left, .. } if *left == node => Types::default(),
            Kind::Either(_) | Kind::Logic { .. } | Kind::Await(_) => self.expected(user, env),
            _ => Types::default(),
        }
    }

    /// The arms of `whole` that a literal's tags select, for the sake of its entry `part`. In
    /// `{ kind: "legacy", request }`, the request is not meant for an arm whose `kind` is `"canonical"`.
    fn tagged(&self, mut whole: Types, literal: At, object: &Object, part: NodeId) -> Types {
        if whole.len() < 2 || self.is_exact {
            return whole;
        }
        let program = self.program;
        // A spread or a computed key may replace any tag before it.
        let named = |it: &Entry| Some((program.literal(literal.to(it.key()?))?, it.value()));
        for (name, value) in object.entries.iter().rev().map_while(named).filter(|it| it.1 != part) {
            let Kind::Text(tag) = *program.kind(literal.to(value)) else { continue };
            let allows = |arm: TypeId| {
                let Ty::Instance { class, .. } = self.ty(arm) else { return None };
                let listed = program.meanings(*program.annotations(class, name).first()?).into_iter();
                let own = |it| if let Kind::Type(Type::Literal(own)) = *program.kind(it) { Some(own) } else { None };
                Some(listed.map(own).collect::<Option<Vec<Word>>>()?.contains(&tag))
            };
            // A misspelt tag selects none, and then they all count.
            if whole.iter().any(|it| allows(it) == Some(true)) {
                whole = whole.filter(|it| allows(it) != Some(false));
            }
        }
        whole
    }

    /// The type that a literal has to have: what is expected of it, or for a copy that of its original.
    pub fn wanted(&mut self, literal: At, env: Env) -> Types {
        let expected = self.expected(literal, env);
        let is_declared = |it: Ty| matches!(it, Ty::Instance { .. } | Ty::Fields { .. } | Ty::Table(_));
        match self.program.kind(literal) {
            Kind::Object(object)
                if let Some(Entry::Spread(original)) = object.entries.first()
                    && !self.has(&expected, is_declared)
                    && !self.is_exact =>
            {
                let originals = self.of(literal.to(*original), env);
                let lost = originals.filter(|it| matches!(self.ty(it), Ty::Foreign { .. } | Ty::Library { .. }));
                originals.filter(|it| is_declared(self.ty(it))).some().unwrap_or(expected.with(lost))
            }
            _ => expected,
        }
    }

    /// The type of what a store goes into. A literal has the one that it is later given.
    pub fn holders(&mut self, target: At, env: Env) -> Types {
        let types = self.of(target, env);
        self.each(&types, &mut |this, arm| match this.ty(arm) {
            Ty::Literal { at, env } => this.wanted(at, env).filter(|it| !this.ty(it).is_lost()).with(arm),
            _ => arm.into(),
        })
    }

    /// The record type, or the list, that a literal's entry keeps: `Order` in `{ current: null as Order | null }`.
    fn declared_entry(&mut self, holders: &Types, name: Word) -> Types {
        let literals = holders.filter(|it| matches!(self.ty(it), Ty::Literal { .. }));
        let entries = self.each(&literals, &mut |this, it| this.find(it, name).unwrap_or_default());
        entries.filter(|it| match self.ty(it) {
            Ty::Instance { class, .. } => self.program.class(class).is_some_and(|it| it.form == Form::Structural),
            Ty::Field { .. } => self.is_exact,
            ty => matches!(ty, Ty::List(_)),
        })
    }

    fn expected_result(&mut self, exit: At, env: Env) -> Types {
        let (module, function) = (self.program.module(exit.unit), self.program.enclosing(exit));
        self.declared(exit, function.annotation, env).unwrap_or_else(|| {
            let places = self.expected(exit.to(function.node), env);
            // A library's type with arguments may make them the type of the result.
            let is_applied = |it: TypeId| match self.ty(it) {
                Ty::Library { arguments, .. } => !self.items(arguments).is_empty() && !self.is_modelled(it),
                _ => false,
            };
            if places.iter().any(is_applied) {
                return self.one(Ty::Foreign { at: exit.to(function.node), env });
            }
            let (places, call) = (self.functions(&places), module.call_of(function.node));
            let places = places.filter(|it| {
                matches!(self.ty(it), Ty::Function { at, .. } if at != exit.to(function.node))
                    || self.callable(it).is_some()
            });
            let declared = self.result(&places, exit).filter(|it| !self.ty(it).is_lost());
            declared.with(call.map(|call| self.expected(exit.to(call), env)).unwrap_or_default())
        })
    }

    fn expected_argument(&mut self, callee: TypeId, call: At, argument: Given, env: Env) -> Types {
        match self.ty(callee) {
            Ty::Function { .. } | Ty::Modelled(_) => {
                let types = self.taking(callee, call, argument, env);
                // What a function takes as anything, it is not known to keep.
                types.filter(|it| self.is_exact && types.len() > 1 || !matches!(self.ty(it), Ty::Unknown { .. }))
            }
            Ty::Class(_) => {
                let instances = self.invoke(callee, call, env);
                self.each(&instances, &mut |this, instance| match (this.constructor(instance), argument.keyword) {
                    (Some(constructors), _) => {
                        this.each(&constructors, &mut |this, it| this.expected_argument(it, call, argument, env))
                    }
                    _ if !matches!(this.ty(instance), Ty::Instance { .. }) => Types::default(),
                    // `Status("open")`.
                    (None, None) if this.is_exact && this.is_member(instance) => instance.into(),
                    (None, Some(name)) => this.find(instance, name).unwrap_or_default(),
                    (None, None) => this.expected_field(instance, call, argument),
                })
            }
            Ty::Named { .. } | Ty::Foreign { .. } | Ty::Library { .. } => self.one(Ty::Foreign { at: call, env }),
            // To call what may be anything is not to hand a value to a parameter that takes anything.
            Ty::Unknown { at, loss: Loss::Any } => self.unknown(at, Loss::Member),
            Ty::Unknown { .. } | Ty::Limit | Ty::Plain => callee.into(),
            _ => Types::default(),
        }
    }

    /// What a class with no constructor of its own takes by position, or from a `**mapping`.
    fn expected_field(&mut self, instance: TypeId, call: At, argument: Given) -> Types {
        let Ty::Instance { class, .. } = self.ty(instance) else { return Types::default() };
        let Some(written) = self.program.class(class) else { return Types::default() };
        if written.form == Form::Structural || argument.passing == Passing::Keywords {
            return self.one(Ty::Fields { of: instance, purpose: Purpose::Writes });
        }
        let place = self.program.arguments(call).position(|it| it.value == argument.value);
        let field = place.and_then(|place| written.fields.iter().filter(|it| it.place == Place::Positional).nth(place));
        field.and_then(|it| self.find(instance, it.name)).unwrap_or_default()
    }
}
