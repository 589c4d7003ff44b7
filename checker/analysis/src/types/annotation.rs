//! The type that an annotation stands for.

use super::ty::Key;
use super::{Env, Loss, Question, Ty, TypeId, Types, Typing};
use crate::program::{At, Found, Space};
use vocable_ir::*;

impl Typing<'_> {
    pub fn annotation(&mut self, at: At, env: Env) -> Types {
        match self.program.kind(at) {
            Kind::Type(Type::Absent) => Types::default(),
            Kind::Type(Type::Other | Type::Predicate(_)) => TypeId::PLAIN.into(),
            Kind::Type(Type::Literal(_) | Type::Keys(_)) if !self.is_exact => TypeId::PLAIN.into(),
            _ => {
                let id = self.intern(Ty::Written(at, env));
                self.ask(Question::Force(id), &|this| this.written(at, env))
            }
        }
    }

    /// The type that an annotation gives, unless there is none or it allows anything.
    pub(super) fn declared(&mut self, at: At, annotation: Option<NodeId>, env: Env) -> Option<Types> {
        let types = self.annotation(at.to(annotation?), env);
        (!self.has(&types, |it| matches!(it, Ty::Unknown { loss: Loss::Any, .. }))).then_some(types)
    }

    /// An annotation, for whoever asks for it later.
    pub(super) fn later(&mut self, at: At, env: Env) -> TypeId {
        self.intern(Ty::Written(at, env))
    }

    fn written(&mut self, at: At, env: Env) -> Types {
        if self.is_exact && self.lists_strings(at, env) {
            return self.among(at);
        }
        let written = match self.program.kind(at) {
            Kind::Type(written) => written,
            Kind::Class(class) if class.form == Form::Structural && class.name.is_empty() => {
                return self.one(Ty::Instance { class: at, env });
            }
            _ => return self.named(at, at, &[], env),
        };
        let ty = match written {
            Type::Named(name) => {
                let given = self.program.module(at.unit).generics(at.node).iter();
                let given: Vec<TypeId> = given.map(|it| self.later(at.to(*it), env)).collect();
                let types = self.named(at, at.to(*name), &given, env);
                return self.marked(types, at);
            }
            Type::Union(arms) => return arms.iter().map(|arm| self.annotation(at.to(*arm), env)).collect(),
            Type::Filter(of, ..) | Type::Spelt(of, By::Name) => return self.annotation(at.to(*of), env),
            Type::Spelt(of, By::Value) => {
                let types = self.annotation(at.to(*of), env);
                let is_string = |this: &Self, arm| match this.ty(arm) {
                    Ty::Instance { .. } if this.is_member(arm) => !this.is_exact,
                    Ty::Instance { class, .. } => {
                        this.program.class(class).is_some_and(|it| it.form == Form::Structural)
                    }
                    _ => false,
                };
                return self
                    .each(&types, &mut |this, arm| if is_string(this, arm) { TypeId::PLAIN } else { arm }.into());
            }
            Type::Variable(_) => return self.variable(Key::Node(at), env),
            Type::Own => return self.own(at, env),
            Type::OfValue(value) => return self.of(at.to(*value), env),
            Type::Row { .. } => return self.row(at, env),
            Type::Anywhere(name) => {
                let classes = self.program.anywhere(at, *name);
                let found: Types = classes.iter().map(|class| self.applied(*class, &[], env)).collect();
                return found.some().unwrap_or_else(|| self.unknown(at, Loss::Import));
            }
            Type::Member(of, name) => {
                let holders = self.annotation(at.to(*of), env);
                return match name {
                    Some(name) => self.member(&holders, *name, Access::Property, at, env),
                    None => self.element(&holders, Part::Values, at),
                };
            }
            Type::Index(of, key) => {
                let (holders, keys) = (self.annotation(at.to(*of), env), self.annotation(at.to(*key), env));
                return self.indexed(&holders, &keys, Access::Property, at, env);
            }
            Type::Result(of, method) => {
                let holders = self.of(at.to(*of), env);
                let methods = self.member(&holders, *method, Access::Attribute, at, env);
                return self.result(&methods, at);
            }
            Type::Library(name, given) => {
                let given = given.iter().map(|it| self.later(at.to(*it), env)).collect();
                return self.library_type(*name, given, at);
            }
            Type::Collection(element) => Ty::List(self.later(at.to(*element), env)),
            Type::Table { values, .. } => Ty::Table(self.later(at.to(*values), env)),
            Type::Class(of) => Ty::Class(self.later(at.to(*of), env)),
            Type::Tuple(items) => {
                let items = items.iter().map(|it| self.later(at.to(*it), env)).collect();
                Ty::Tuple(self.list(items))
            }
            Type::Function(_) => Ty::Function { at, env, is_bound: false },
            Type::Any => Ty::Unknown { at, loss: Loss::Any },
            Type::Absent | Type::Literal(_) | Type::Other | Type::Predicate(_) | Type::Keys(_) => Ty::Plain,
        };
        self.one(ty)
    }

    /// Whether it is an enum's member.
    pub(super) fn is_member(&self, id: TypeId) -> bool {
        matches!(self.ty(id), Ty::Instance { class, .. } if self.program.enum_form(class).is_some())
    }

    /// What `name` means as a type, with these arguments.
    fn named(&mut self, at: At, name: At, given: &[TypeId], env: Env) -> Types {
        let program = self.program;
        if let Kind::Type(Type::OfValue(_)) = program.kind(name) {
            let validators = self.annotation(name, env);
            return self.allowed(&validators);
        }
        let found = program.lookup(name, Space::Annotations);
        let one = |found: &Found| match *found {
            Found::Node(definition) => self.applied(definition, given, env),
            Found::Module(_) => Types::default(),
            Found::Outside(outside) if is_local(&outside) => self.unknown(at, Loss::Import),
            // A name that nothing imports is a global, or a class that a string names.
            Found::Outside(outside) => {
                let is_bare = !outside.contains(['.', '/']) && program.models(at.unit).class(&outside).is_none();
                let is_global = |it: &&At| {
                    program.language(at.unit).traits().has_open_modules || program.module(it.unit).exports.is_empty()
                };
                let classes = if is_bare { program.anywhere(at, outside) } else { [].into() };
                let found: Types = classes.iter().filter(is_global).map(|it| self.applied(*it, given, env)).collect();
                // A compiler's own types, such as the browser's, hold nothing of the program's.
                let is_built_in = is_bare && given.is_empty() && program.language(at.unit).traits().checks_callbacks;
                found.some().unwrap_or_else(|| {
                    // They may have any field, though, and so may a name that is not declared at all.
                    if is_built_in && !self.is_exact {
                        TypeId::PLAIN.into()
                    } else {
                        self.library_type(outside, given.to_vec(), at)
                    }
                })
            }
        };
        if found.is_empty() { self.unknown(at, Loss::Import) } else { found.iter().map(one).collect() }
    }

    /// What a class, an alias or some other value means as a type.
    fn applied(&mut self, definition: At, given: &[TypeId], env: Env) -> Types {
        let program = self.program;
        match program.kind(definition) {
            Kind::Type(Type::Variable(_)) => self.annotation(definition, env),
            Kind::Type(_) | Kind::Class(_) => {
                let (mut inner, variables) = (Env::EMPTY, self.variables_of(definition, given.len()));
                for (variable, to) in variables.into_iter().zip(given) {
                    inner = self.bound(Key::Node(variable), *to, inner);
                }
                match program.class(definition) {
                    Some(_) => self.one(Ty::Instance { class: definition, env: inner }),
                    None => self.annotation(definition, inner),
                }
            }
            Kind::Object(_) | Kind::Text(_) if self.is_exact => self.among(definition),
            Kind::Object(_) | Kind::Text(_) | Kind::Scalar(_) | Kind::Absent(_) => TypeId::PLAIN.into(),
            _ => {
                let classes = self.of(definition, Env::EMPTY);
                self.instances(&classes)
            }
        }
    }

    /// The types of the instances of some classes.
    pub fn instances(&mut self, classes: &Types) -> Types {
        self.each(classes, &mut |this, arm| match this.ty(arm) {
            Ty::Class(instance) => this.force(instance),
            Ty::Named { name, at } => this.library_type(name, Vec::new(), at),
            Ty::Literal { at, .. } => {
                let listed = this.element(&arm.into(), Part::Elements, at);
                let classes = listed.filter(|it| !matches!(this.ty(it), Ty::Literal { .. }));
                this.instances(&classes)
            }
            Ty::Function { .. } | Ty::Modelled(_) | Ty::Module(_) => TypeId::PLAIN.into(),
            _ => arm.into(),
        })
    }

    /// The types that some validators let through.
    pub(super) fn allowed(&mut self, validators: &Types) -> Types {
        self.each(validators, &mut |this, arm| match this.ty(arm) {
            Ty::Literal { at, env } if let Kind::Object(object) = this.program.kind(at) => match object.validates {
                Some(allowed) => this.annotation(at.to(allowed), env),
                None => this.unknown(at, Loss::Unsupported),
            },
            Ty::Library { arguments, at, .. } => match this.items(arguments).first() {
                Some(allowed) => this.force(*allowed),
                None => this.unknown(at, Loss::Any),
            },
            Ty::Instance { class, .. } => this.unknown(class, Loss::Unsupported),
            Ty::Function { .. } => TypeId::PLAIN.into(),
            _ => arm.into(),
        })
    }

    /// The receiver, or else any instance of the class that `at` is written in.
    fn own(&mut self, at: At, env: Env) -> Types {
        if let Some(receiver) = self.lookup(Key::Own, env) {
            return self.each(&receiver, &mut |this, arm| match this.ty(arm) {
                Ty::Class(instance) => this.force(instance),
                _ => arm.into(),
            });
        }
        let (module, span) = (self.program.module(at.unit), self.program.node(at).span);
        let is_around =
            |id: &NodeId| matches!(module.kind(*id), Kind::Class(_)) && module.node(*id).span.contains(span);
        match module.ids().skip(at.node.index()).find(is_around) {
            Some(class) => self.one(Ty::Instance { class: at.to(class), env: Env::EMPTY }),
            None => self.unknown(at, Loss::Unsupported),
        }
    }
}

/// Whether a specifier is spelt as a path or an alias is, and not as a package's name.
pub(super) fn is_local(specifier: &str) -> bool {
    specifier.starts_with(['.', '~', '$', '#']) || specifier.starts_with("@/")
}
