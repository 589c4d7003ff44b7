//! The types that a library's table gives.

use vocable_semantics::Term;

use super::ty::{Instantiated, Key, Purpose, Same};
use super::{Env, Loss, Ty, TypeId, Types, Typing};
use crate::program::At;
use crate::sources::{LibraryClass, Models};
use vocable_ir::*;

impl<'p> Typing<'p> {
    pub(super) fn models(&self, at: At) -> &'p Models {
        self.program.models(at.unit)
    }

    /// A term, for whoever asks for it later.
    pub(super) fn termed(&mut self, it: Instantiated<'p>) -> TypeId {
        self.intern(Ty::Termed(it))
    }

    pub(super) fn evaluated(&mut self, it: Instantiated<'p>) -> Types {
        let id = self.termed(it);
        self.force(id)
    }

    pub(super) fn term(&mut self, it: Instantiated<'p>) -> Types {
        match it.term.0 {
            Term::Variable(name) if name == "Self" => self.lookup(Key::Own, it.env).unwrap_or(TypeId::PLAIN.into()),
            Term::Variable(name) => self.variable(Key::Letter(word(name)), it.env),
            Term::Union(arms) => arms.iter().map(|arm| self.evaluated(it.to(arm))).collect(),
            Term::Tuple(items) => {
                let items = items.iter().map(|item| self.termed(it.to(item))).collect();
                let items = self.list(items);
                self.one(Ty::Tuple(items))
            }
            Term::Record(_) | Term::Function(_) => self.one(Ty::Modelled(it)),
            Term::Member(whole, key) => {
                let holders = self.evaluated(it.to(whole));
                let keys = match &**key {
                    Term::Name(name, _) => self.one(Ty::Text(word(name))),
                    variable => self.evaluated(it.to(variable)),
                };
                self.indexed(&holders, &keys, Access::Property, it.at, Env::EMPTY)
            }
            Term::Name(name, given) => self.named_term(it, name, given),
        }
    }

    fn named_term(&mut self, it: Instantiated<'p>, name: &str, given: &'p [Term]) -> Types {
        let last = given.last().map_or(TypeId::PLAIN, |last| self.termed(it.to(last)));
        let fields = |purpose| Ty::Fields { of: last, purpose };
        let ty = match name {
            "none" => return Types::default(),
            "plain" | "own" => Ty::Plain,
            "any" => Ty::Unknown { at: it.at, loss: Loss::Any },
            "input" | "response" => Ty::Input { is_response: name == "response" },
            "list" => Ty::List(last),
            "map" => Ty::Table(last),
            "type" => Ty::Class(last),
            "fields" => fields(Purpose::Writes),
            "validated" => {
                let wholes = self.force(last);
                return self.each(&wholes, &mut |this, whole| match this.ty(whole) {
                    Ty::List(of) => {
                        let rows = this.intern(Ty::Fields { of, purpose: Purpose::Validated });
                        this.one(Ty::List(rows))
                    }
                    _ => this.one(Ty::Fields { of: whole, purpose: Purpose::Validated }),
                });
            }
            "mapped" if let [record, _] = given => {
                let arguments = vec![self.termed(it.to(record)), last];
                Ty::Library { class: word(MAPPED), arguments: self.list(arguments), at: it.at }
            }
            "lookups" => fields(Purpose::Tests),
            "given" if let [first, _] = given => {
                let types = self.evaluated(it.to(first));
                let known =
                    types.filter(|arm| !matches!(self.ty(arm), Ty::Variable(_) | Ty::Unknown { loss: Loss::Any, .. }));
                return known.some().unwrap_or_else(|| self.force(last));
            }
            "known" => return self.force(last).filter(|arm| !self.ty(arm).is_lost()),
            "each" => return self.force(last),
            "unwrapped" => {
                let operand = self.force(last);
                return self.each(&operand, &mut |this, arm| {
                    let is_cell = matches!(this.ty(arm), Ty::Literal { .. } | Ty::Library { .. })
                        && this.find(arm, word(UNWRAPS)).is_some();
                    match is_cell {
                        true => this.find(arm, word("value")).unwrap_or_else(|| this.unknown(it.at, Loss::Member)),
                        false => arm.into(),
                    }
                });
            }
            "element" | "result" | "results" | "parameters" | "allowed" => {
                let operand = self.force(last);
                return match name {
                    "element" => self.element(&operand, Part::Values, it.at),
                    "result" => self.result(&operand, it.at),
                    "results" => self.results(&operand, it.at),
                    "allowed" => self.allowed(&operand),
                    _ => self.each(&operand, &mut |this, function| this.parameters(function)),
                };
            }
            _ => return self.class_term(it, name, given),
        };
        self.one(ty)
    }

    /// What some reducers keep: a function's result, or for a record of them a record of their results.
    fn results(&mut self, reducers: &Types, at: At) -> Types {
        self.each(reducers, &mut |this, arm| match this.ty(arm) {
            Ty::Literal { .. } => {
                let arguments = this.list(vec![arm]);
                this.one(Ty::Library { class: word(RESULTS), arguments, at })
            }
            _ => this.result(&arm.into(), at),
        })
    }

    /// An instance of a library's class, or of the one in the scan that a symbol names.
    fn class_term(&mut self, it: Instantiated<'p>, name: &str, given: &'p [Term]) -> Types {
        if let Some((path, symbol)) =
            name.split_once("::").filter(|(path, _)| self.program.sources.find(path).is_some())
        {
            let found = self.program.symbol_in(path, symbol).unwrap_or_default();
            return found.into_iter().map(|(at, _)| self.annotation(at, Env::EMPTY)).collect();
        }
        // A variable is settled now, so that `query = query.filter(…)` in a loop gives the same type each time.
        let argument = |term: &'p Term| match term {
            Term::Variable(_) | Term::Member(..) => {
                let types = self.evaluated(it.to(term));
                self.join(types)
            }
            _ => self.termed(it.to(term)),
        };
        let arguments = given.iter().map(argument).collect();
        let (class, arguments) = (self.models(it.at).class_in(it.row, name), self.list(arguments));
        self.one(Ty::Library { class: class.map_or(word(name), |it| it.name), arguments, at: it.at })
    }

    /// What a library's name means as a type.
    pub(super) fn library_type(&mut self, name: Word, given: Vec<TypeId>, at: At) -> Types {
        let (class, arguments) = (self.models(at).class(&name), self.list(given));
        let instance = self.intern(Ty::Library { class: class.map_or(name, |it| it.name), arguments, at });
        // A class that adds nothing to a list, a variable or a plain value is only another name for it.
        let is_alias = |class: &&LibraryClass| match class.extends[..] {
            [only] if class.members.is_empty() => match &self.models(at).row(only).extends {
                Some(Term::Name(name, _)) => {
                    matches!(
                        name.as_str(),
                        "plain" | "list" | "map" | "result" | "parameters" | "fields" | "lookups" | "unwrapped"
                    )
                }
                term => matches!(term, Some(Term::Variable(_) | Term::Member(..))),
            },
            _ => false,
        };
        if class.filter(is_alias).is_some() { self.library_bases(instance, instance) } else { instance.into() }
    }

    /// The environment in which the rows about a library's instance are read. `receiver` is `Self` there.
    fn library_env(&mut self, instance: TypeId, receiver: TypeId) -> Option<(&'p LibraryClass, Env, At)> {
        let Ty::Library { class, arguments, at } = self.ty(instance) else { return None };
        let class = self.models(at).class_by_key(class)?;
        let (mut env, given) = (self.bound(Key::Own, receiver, Env::EMPTY), self.items(arguments));
        for (position, variable) in class.variables.iter().enumerate() {
            let to = given.get(position).copied().unwrap_or_else(|| self.intern(Ty::Unknown { at, loss: Loss::Any }));
            env = self.bound(Key::Letter(*variable), to, env);
        }
        Some((class, env, at))
    }

    /// What else a library's instance is.
    pub(super) fn library_bases(&mut self, instance: TypeId, receiver: TypeId) -> Types {
        let Some((class, env, at)) = self.library_env(instance, receiver) else { return Types::default() };
        let rows = class.extends.iter().filter_map(|row| Some((*row, self.models(at).row(*row).extends.as_ref()?)));
        let rows: Vec<_> = rows.collect();
        rows.into_iter().map(|(row, term)| self.evaluated(Instantiated { term: Same(term), row, env, at })).collect()
    }

    /// The type that its own rows give a member of a library's instance.
    pub(super) fn library_member(&mut self, instance: TypeId, receiver: TypeId, name: Word) -> Option<Types> {
        if let Ty::Library { class, arguments, at } = self.ty(instance)
            && class == RESULTS
        {
            let reducers = self.find(self.items(arguments)[0], name)?;
            return Some(self.results(&reducers, at));
        }
        if let Ty::Library { class, arguments, at } = self.ty(instance)
            && class == MAPPED
            && let [record, each] = self.items(arguments)[..]
            && let Ty::Termed(each) = self.ty(each)
        {
            let records = self.force(record);
            let member = self.member(&records, name, Access::Property, at, Env::EMPTY);
            let member = self.join(member);
            let env = self.bound(Key::Letter(word("V")), member, each.env);
            return Some(self.evaluated(Instantiated { env, ..each }));
        }
        let (class, env, at) = self.library_env(instance, receiver)?;
        self.listed(class.members.get(&name)?, env, at)
    }

    /// The constructor that a library's class gives `receiver`, which may be a subclass in the scan.
    pub(super) fn library_constructor(&mut self, instance: TypeId, receiver: TypeId) -> Option<Types> {
        let (class, env, at) = self.library_env(instance, receiver)?;
        // A class that is called as it is has yet to learn its arguments.
        let env = if instance == receiver { self.bound(Key::Own, receiver, Env::EMPTY) } else { env };
        self.listed(&[class.constructor?], env, at)
    }

    /// The member that the tables give any value, or with `of` any list or mapping.
    pub(super) fn built_in_member(&mut self, of: &str, receiver: TypeId, name: Word, at: At) -> Option<Types> {
        let rows = self.models(at).class_by_key(word(of))?.members.get(&name)?;
        let env = self.bound(Key::Own, receiver, Env::EMPTY);
        self.listed(rows, env, at)
    }

    fn listed(&mut self, rows: &[usize], env: Env, at: At) -> Option<Types> {
        let (row, term) = rows.iter().find_map(|row| Some((*row, self.models(at).row(*row).term.as_ref()?)))?;
        Some(self.evaluated(Instantiated { term: Same(term), row, env, at }))
    }

    /// The type that a table gives the value of this dotted name.
    pub(super) fn library_value(&mut self, name: Word, at: At) -> Option<Types> {
        let (row, term) = self.models(at).term(&name)?;
        Some(self.evaluated(Instantiated { term: Same(term), row, env: Env::EMPTY, at }))
    }

    /// Whether a table says this of what `callee` is: a library's function or method, or a call of one.
    pub fn means(&mut self, callee: At, sense: Sense) -> bool {
        let (program, models) = (self.program, self.models(callee));
        if let Kind::Call(inner) = program.kind(callee) {
            return self.means(callee.to(inner.callee), sense);
        }
        let types = self.of(callee, Env::EMPTY);
        if self.has(&types, |it| matches!(it, Ty::Named { name, .. } if models.library.means(&name, sense))) {
            return true;
        }
        let Kind::Read { target, key, .. } = *program.kind(callee) else { return false };
        let (name, receivers) =
            (program.literal(callee.to(key)).unwrap_or_default(), self.of(callee.to(target), Env::EMPTY));
        let classes = self.each(&receivers, &mut Self::lineage);
        self.has(&classes, |it| {
            let Ty::Library { class, .. } = it else { return false };
            let rows = models.class_by_key(class).and_then(|it| it.members.get(&name));
            rows.into_iter().flatten().any(|row| models.sense(*row) == Some(sense))
        })
    }
}

/// The class of a record that has the results of another's functions.
const RESULTS: &str = "<results>";
/// The class of `mapped<R, T>`: for each member `V` of the record `R`, it has one of the type `T`.
pub(super) const MAPPED: &str = "<mapped>";
