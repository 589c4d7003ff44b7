//! The type of each kind of node.

use super::annotation::is_local;
use super::ty::Key;
use super::{Env, Loss, Question, Ty, TypeId, Types, Typing};
use crate::program::{At, Export, dotted};
use crate::sources::UnitId;
use vocable_ir::*;

impl Typing<'_> {
    /// The type of the expression at `at`.
    pub fn of(&mut self, at: At, env: Env) -> Types {
        let env = if self.program.node(at).function == FunctionId::TOP { Env::EMPTY } else { env };
        let ty = match self.program.kind(at) {
            Kind::Absent(_) | Kind::Throw => return Types::default(),
            Kind::Text(text) => Ty::Text(*text),
            Kind::Scalar(_) | Kind::Not(_) | Kind::Test { .. } | Kind::Type(_) => Ty::Plain,
            Kind::Compute { operation: Operation::Altered { .. }, .. } => return Types::default(),
            Kind::Compute { operation: Operation::Trim { start: false, end: false }, operands } => {
                return self.of(at.to(operands[0]), env);
            }
            Kind::Compute { .. }
            | Kind::Opaque { result: Opacity::NoText | Opacity::Unknown(Reason::ComputedString), .. } => Ty::Plain,
            Kind::Opaque { result: Opacity::Unknown(Reason::ExternalInput), .. } => Ty::Input { is_response: false },
            Kind::Opaque { .. } => Ty::Unknown { at, loss: Loss::Unsupported },
            Kind::Function(_) => Ty::Function { at, env, is_bound: false },
            Kind::Class(_) => Ty::Class(self.intern(Ty::Instance { class: at, env: Env::EMPTY })),
            Kind::ThisModule => Ty::Module(self.program.target(at.unit)),
            _ => return self.ask(Question::Of(at, env), &|this| this.compound(at, env)),
        };
        self.one(ty)
    }

    fn any_of(&mut self, at: At, nodes: &[NodeId], env: Env) -> Types {
        nodes.iter().map(|node| self.of(at.to(*node), env)).collect()
    }

    fn compound(&mut self, at: At, env: Env) -> Types {
        let (program, module) = (self.program, self.program.module(at.unit));
        match module.kind(at.node) {
            Kind::Variable(id) => self.read_variable(at, *id, env),
            Kind::Parameter(position) => self.parameter(at, *position as usize, env),
            Kind::Import { module, name } => self.import(at, *module, *name),
            Kind::Starred { module, name, prior } => {
                let mut exports = program.starred(at.unit, &[*module], *name);
                exports.retain(|it| !matches!(it, Export::Outside(_)));
                self.exported(at, &exports, *name).some().unwrap_or_else(|| self.of(at.to(*prior), env))
            }
            Kind::Piece(rank) => program.defined_by(at.unit, *rank).into_iter().map(|it| self.of(it, env)).collect(),
            Kind::Read { target, key, access, .. } => self.read(at, at.to(*target), at.to(*key), *access, env),
            Kind::View { of, part } => {
                let holders = self.of(at.to(*of), env);
                self.element(&holders, *part, at)
            }
            Kind::Object(object) => self.object(at, object, env),
            Kind::Super(receiver) => self.of(at.to(*receiver), env),
            Kind::ClassOf(value) => {
                let instance = self.intern(Ty::Of(at.to(*value), env));
                self.one(Ty::Class(instance))
            }
            // A variable that the call left open would be taken for one that nothing is known of yet.
            Kind::Call(_) => {
                let results = self.call(at, env);
                self.each(&results, &mut |this, arm| match this.ty(arm) {
                    Ty::Variable(_) => this.bound_of(arm).unwrap_or_else(|| this.unknown(at, Loss::Member)),
                    _ => arm.into(),
                })
            }
            Kind::Overloaded(it) => self.overloaded(at, it, env),
            // What a request holds is input, whatever else is known of the request.
            Kind::Either(choices)
                if let [first, _] = choices[..]
                    && let Kind::Opaque { result: Opacity::Unknown(Reason::ExternalInput), .. } =
                        module.kind(first) =>
            {
                self.of(at.to(first), env)
            }
            Kind::Either(choices) => self.any_of(at, choices, env),
            Kind::Logic { operator: Logic::And, right, .. } => self.of(at.to(*right), env),
            Kind::Logic { left, right, .. } => {
                let left = self.of(at.to(*left), env);
                // An empty fallback, as in `rows or []`, adds nothing to the other side.
                let is_empty = matches!(module.kind(*right), Kind::Object(it) if it.entries.is_empty());
                if is_empty && !left.is_empty() { left } else { left.with(self.of(at.to(*right), env)) }
            }
            Kind::Typed { value, annotation } => self.declared(at, Some(*annotation), env).unwrap_or_else(|| {
                let own = self.of(at.to(*value), env);
                if matches!(module.kind(*value), Kind::Opaque { .. }) {
                    self.annotation(at.to(*annotation), env)
                } else {
                    own
                }
            }),
            Kind::Assign { variable, value } => {
                let is_parameter = matches!(module.kind(*value), Kind::Parameter(_));
                let bound = is_parameter.then(|| self.lookup(Key::Node(at.to(*value)), env)).flatten();
                let annotation =
                    module.variable(*variable).annotation.filter(|_| !(self.is_exact && program.rebinds_parameter(at)));
                let declared = bound.or_else(|| self.declared(at, annotation, env));
                declared.unwrap_or_else(|| self.of(at.to(*value), env))
            }
            Kind::Await(value) | Kind::Store { value, .. } => self.of(at.to(*value), env),
            Kind::Block(items) => self.any_of(at, &items[items.len().saturating_sub(1)..], env),
            Kind::Branch { arms, .. } => arms.iter().map(|arm| self.of(at.to(arm.then), env)).collect(),
            Kind::Validate { schema, .. } if module.kind(*schema).literal().is_none() => {
                let validators = self.of(at.to(*schema), env);
                self.allowed(&validators)
            }
            Kind::Validate { .. } => TypeId::PLAIN.into(),
            _ => self.unknown(at, Loss::Unsupported),
        }
    }

    /// `{ ...order, note: x }` has the type of `order`, and `note` is checked as a write.
    fn object(&mut self, at: At, object: &Object, env: Env) -> Types {
        let originals = match object.entries.first() {
            Some(Entry::Spread(original)) if object.validates.is_none() => self.of(at.to(*original), env),
            _ => return self.one(Ty::Literal { at, env }),
        };
        // A copy with fields that its original lacks is a record of its own.
        let keys: Vec<Word> = object.entries.iter().filter_map(|it| self.program.literal(at.to(it.key()?))).collect();
        self.each(&originals, &mut |this, arm| match this.ty(arm) {
            Ty::Instance { class, .. } if this.program.class(class).is_some_and(|it| it.form == Form::Structural) => {
                // A key of its own may have another type than the original's.
                let has_all = keys.iter().all(|key| !this.is_exact && this.find(arm, *key).is_some());
                if has_all { arm.into() } else { this.one(Ty::Literal { at, env }) }
            }
            Ty::Fields { .. } | Ty::Table(_) | Ty::Guess => arm.into(),
            _ => this.one(Ty::Literal { at, env }),
        })
    }

    fn overloaded(&mut self, at: At, operator: &Overloaded, env: Env) -> Types {
        let operands = self.any_of(at, &operator.operands, env);
        let shape = |ty: Ty| match ty {
            Ty::Literal { at, .. } if let Kind::Object(object) = self.program.kind(at) => Some(object.shape),
            Ty::List(_) | Ty::Tuple(_) => Some(Shape::Sequence),
            Ty::Table(_) | Ty::Fields { .. } => Some(Shape::Mapping),
            _ => None,
        };
        let is_list = self.has(&operands, |it| shape(it) == Some(Shape::Sequence));
        let is_mapping = self.has(&operands, |it| {
            shape(it).is_some_and(|it| it != Shape::Sequence) || matches!(it, Ty::Instance { .. })
        });
        match operator.mapping.filter(|_| is_mapping) {
            _ if is_list => {
                let is_copy = operator.operands[0] == operator.operands[1];
                let others = operands.filter(|it| is_copy && shape(self.ty(it)) != Some(Shape::Sequence));
                self.of(at.to(operator.sequence), env).with(others.filter(|it| it != TypeId::GUESS))
            }
            Some(_) if operator.operands[0] == operator.operands[1] => operands,
            Some(mapping) if !self.has(&operands, |it| matches!(it, Ty::Library { .. })) => {
                self.of(at.to(mapping), env)
            }
            // A slice or a union of queries is a query.
            _ => self.each(&operands, &mut |this, arm| match this.ty(arm) {
                Ty::Text(_) | Ty::Field { .. } => TypeId::PLAIN.into(),
                _ => arm.into(),
            }),
        }
    }

    fn read(&mut self, at: At, target: At, key: At, access: Access, env: Env) -> Types {
        let (module, name) = (self.program.module(at.unit), self.program.literal(key));
        if let (Kind::Super(_), Some(name)) = (self.program.kind(target), name) {
            return self.of_super(target, name, at, env);
        }
        let holders = self.receiver(at, target, env);
        let found = match name {
            Some(name) => self.member(&holders, name, access, at, env),
            None => {
                let keys = self.of(key, env);
                self.indexed(&holders, &keys, access, at, env)
            }
        };
        match name.and_then(|name| module.flow.fact(at.node, name)).map(|def| module.flow.def(def)) {
            Some(&Def::Guarded { test, outcome, subject, .. }) => {
                self.narrowed(found, at.to(subject), at.to(test), outcome, env)
            }
            _ => found,
        }
    }

    /// The type of `target` at the read or store `access`, without the arms that a test of their tag has ruled out.
    pub fn receiver(&mut self, access: At, target: At, env: Env) -> Types {
        let (program, types) = (self.program, self.of(target, env));
        let flow = &program.module(access.unit).flow;
        if types.len() < 2 || !flow.has_facts(access.node) {
            return types;
        }
        let allows = |class: At, field: &Field| {
            let tags = field.annotation.zip(flow.fact(access.node, field.name)).map(|(annotation, def)| {
                let tag =
                    |it: At| if let Kind::Type(Type::Literal(text)) = program.kind(it) { Some(*text) } else { None };
                (program.meanings(class.to(annotation)).into_iter().map(tag).collect::<Option<Vec<Word>>>(), def)
            });
            let Some((Some(tags), def)) = tags else { return true };
            tags.into_iter().any(|tag| may_equal(program.module(access.unit), def, tag, 16))
        };
        let kept = types.filter(|arm| match self.ty(arm) {
            Ty::Instance { class, .. } => {
                program.class(class).is_none_or(|it| it.fields.iter().all(|it| allows(class, it)))
            }
            _ => true,
        });
        kept.some().unwrap_or(types)
    }

    /// A member of the bases of the class that `at` is written in.
    fn of_super(&mut self, receiver: At, name: Word, at: At, env: Env) -> Types {
        let (receivers, own) = (self.of(receiver, env), self.program.enclosing(at).owner.map(|it| at.to(it)));
        self.each(&receivers, &mut |this, receiver| {
            let instance = if let Ty::Class(of) = this.ty(receiver) { of } else { receiver };
            let lineage = this.lineage(instance);
            let is_own = |it: &TypeId| matches!(this.ty(*it), Ty::Instance { class, .. } if Some(class) == own);
            let bases: Types = lineage.iter().skip_while(|it| !is_own(it)).skip(1).map(Types::from).collect();
            let found = this.inherited_member(&bases, receiver, instance, name);
            found.unwrap_or_else(|| this.one(Ty::Foreign { at, env }))
        })
    }

    fn read_variable(&mut self, at: At, id: VariableId, env: Env) -> Types {
        let (module, variable) = (self.program.module(at.unit), self.program.module(at.unit).variable(id));
        match module.flow.def_of(at.node) {
            Some(def) => self.def(at, def, env),
            None if variable.assignments.is_empty() => self.unassigned(at, id),
            None => self.any_of(at, &variable.assignments, env),
        }
    }

    fn def(&mut self, at: At, def: DefId, env: Env) -> Types {
        let flow = &self.program.module(at.unit).flow;
        let question = Question::Def(at.to(NodeId(0)), def, env);
        match *flow.def(def) {
            Def::Assigned(node) => self.of(at.to(node), env),
            Def::Unassigned(variable) => self.unassigned(at, variable),
            Def::Unguarded => self.unknown(at, Loss::Unsupported),
            Def::Stale(prior)
            | Def::Survived { prior, .. }
            | Def::Guarded { prior, outcome: Outcome::Returned, .. } => {
                self.ask(question, &|this| this.def(at, prior, env))
            }
            Def::Merged(ref parts) | Def::Looped(ref parts) => {
                self.ask(question, &|this| flow.merged(parts).into_iter().map(|it| this.def(at, it, env)).collect())
            }
            Def::Guarded { prior, subject, test, outcome } => self.ask(question, &|this| {
                let types = this.def(at, prior, env);
                this.narrowed(types, at.to(subject), at.to(test), outcome, env)
            }),
        }
    }

    /// What `subject` is, given how a test of its class came out.
    fn narrowed(&mut self, types: Types, subject: At, test: At, outcome: Outcome, env: Env) -> Types {
        let program = self.program;
        let written = match program.kind(test) {
            Kind::Call(call) => call.model.map_or(test, |(_, model)| test.to(model)),
            _ => test,
        };
        let wanted = match *program.kind(written) {
            Kind::Test { test: Test::IsInstance, against: Some(class), .. } if subject != test => {
                let classes = self.of(test.to(class), env);
                self.instances(&classes)
            }
            Kind::Test { test: Test::IsText, .. } if outcome == Outcome::True => return TypeId::PLAIN.into(),
            Kind::Call(ref call)
                if outcome == Outcome::True && call.arguments.first().is_some_and(|it| it.value == subject.node) =>
            {
                let callees = self.of(test.to(call.callee), env);
                self.each(&callees, &mut |this, callee| this.predicate(callee))
            }
            _ => return types,
        };
        let mut is_one =
            |arm: TypeId| self.lineage(arm).iter().any(|it| wanted.iter().any(|one| self.is_same_class(it, one)));
        let kept = types.filter(|arm| is_one(arm) == (outcome == Outcome::True));
        match outcome {
            Outcome::True
                if self.has(&wanted, |it| !matches!(it, Ty::Instance { .. })) && !self.has(&types, Ty::is_lost) =>
            {
                types
            }
            Outcome::True if kept.is_empty() || self.has(&types, Ty::is_lost) => {
                kept.with(wanted).some().unwrap_or(types)
            }
            _ => kept,
        }
    }

    /// The type that a function tests its argument for.
    fn predicate(&mut self, callee: TypeId) -> Types {
        let Ty::Function { at, env, .. } = self.ty(callee) else { return Types::default() };
        match self.program.function(at).and_then(|it| it.annotation).map(|it| self.program.kind(at.to(it))) {
            Some(Kind::Type(Type::Predicate(narrowed))) => {
                self.annotation(at.to(*narrowed), env).filter(|it| !self.ty(it).is_lost())
            }
            _ => Types::default(),
        }
    }

    fn unassigned(&mut self, at: At, id: VariableId) -> Types {
        let (program, module) = (self.program, self.program.module(at.unit));
        let variable = module.variable(id);
        if let Some(capture) = variable.global.then(|| program.capture(at.unit, variable.name)).flatten() {
            return self.of(capture, Env::EMPTY);
        }
        if variable.declared {
            let is_fixed = program.language(at.unit).traits().has_fixed_items;
            return if is_fixed { self.any_of(at, &variable.assignments, Env::EMPTY) } else { Types::default() };
        }
        let mut exports = program.starred(at.unit, &module.stars, variable.name);
        exports.retain(|it| !matches!(it, Export::Outside(_)));
        self.exported(at, &exports, variable.name)
            .some()
            .unwrap_or_else(|| self.one(Ty::Named { name: variable.name, at }))
    }

    fn import(&mut self, at: At, specifier: Word, name: Option<Word>) -> Types {
        let targets = self.program.resolve(at.unit, specifier);
        if targets.is_empty() {
            let outside = Ty::Named { name: dotted(specifier, name), at };
            return if is_local(&specifier) { self.unknown(at, Loss::Import) } else { self.one(outside) };
        }
        let whole = word(WHOLE_MODULE);
        let one = |target| match (name, self.program.top_of(target)) {
            (Some(name), _) => self.module_member(at, target, name),
            (None, Some(unit)) if self.program.module(unit).exports.contains_key(&whole) => {
                self.module_member(at, target, whole)
            }
            (None, _) => self.one(Ty::Module(target)),
        };
        targets.into_iter().map(one).collect()
    }

    pub(super) fn module_member(&mut self, at: At, target: Target, name: Word) -> Types {
        match &self.program.exports(at.unit, target, name)[..] {
            [] if name == DEFAULT_EXPORT => self.one(Ty::Module(target)),
            [] => self.unknown(at, Loss::Import),
            exports => self.exported(at, exports, name),
        }
    }

    fn exported(&mut self, at: At, exports: &[Export], name: Word) -> Types {
        let has_own = exports.iter().any(|it| !matches!(it, Export::Outside(_)));
        let one = |export: &Export| match *export {
            Export::Variable(unit, variable) => self.final_type(unit, variable),
            Export::MemberOf(unit, variable) => {
                let whole = self.final_type(unit, variable);
                self.member(&whole, name, Access::Attribute, at, Env::EMPTY)
            }
            Export::Module(target) => self.one(Ty::Module(target)),
            Export::Outside(_) if has_own => Types::default(),
            Export::Outside(module) => self.one(Ty::Named { name: dotted(module, Some(name)), at }),
        };
        exports.iter().map(one).collect()
    }

    fn final_type(&mut self, unit: UnitId, variable: VariableId) -> Types {
        let module = self.program.module(unit);
        let at = At { unit, node: module.function(FunctionId::TOP).node };
        let found = module.flow.exported(variable).map(|def| self.def(at, def, Env::EMPTY));
        found.unwrap_or_else(|| self.unknown(at, Loss::Import))
    }
}

/// Whether a path can be `text`, given the tests for equality that `def` stands for.
fn may_equal(module: &Module, def: DefId, text: Word, nesting: usize) -> bool {
    let inner = |def: DefId| nesting == 0 || may_equal(module, def, text, nesting - 1);
    match *module.flow.def(def) {
        Def::Guarded { prior, test, outcome, .. } => match *module.kind(test) {
            Kind::Test { test: Test::Equals | Test::Coerced, against: Some(other), .. }
                if let Kind::Text(own) = module.kind(other) =>
            {
                (*own == text) == (outcome == Outcome::True) && inner(prior)
            }
            _ => inner(prior),
        },
        Def::Stale(prior) | Def::Survived { prior, .. } => inner(prior),
        Def::Merged(ref parts) => {
            parts.len() > 8 || parts.iter().any(|part| nesting < 4 || may_equal(module, *part, text, nesting / 2))
        }
        _ => true,
    }
}
