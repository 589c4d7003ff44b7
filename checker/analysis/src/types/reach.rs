//! Whether what a library with no model gives can be an instance of one of the program's classes.
//!
//! A library cannot make one from nothing. It must have been handed an instance, the class, or something that leads
//! to either: by the call that gave the value, by a call that gave its receiver, or by another call on that receiver.

use rustc_hash::FxHashSet;

use super::ty::Instantiated;
use super::{Env, Loss, MAX_HOPS, Question, Ty, TypeId, Types, Typing};
use crate::program::At;
use crate::solver;
use vocable_ir::*;

/// Past this many types, it is taken that one of them leads to the class.
const MAX_TYPES: usize = 10_000;
/// How many classes' fields are looked through.
const MAX_DEPTH: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    Never,
    Maybe,
    /// It was handed something whose type is lost in this way.
    Through(TypeId),
}

struct Search<'c> {
    classes: &'c [At],
    seen: FxHashSet<TypeId>,
    waiting: Vec<(TypeId, usize)>,
}

impl Search<'_> {
    fn add(&mut self, types: &Types, depth: usize) {
        self.waiting.extend(types.iter().filter(|it| self.seen.insert(*it)).map(|it| (it, depth)));
    }
}

impl Typing<'_> {
    /// Whether a value of the type `start` can lead to one of `classes`.
    pub fn reach(&mut self, start: &Types, classes: &[At]) -> Reach {
        solver::capped(self, MAX_HOPS, |this| this.search(start, classes))
    }

    fn search(&mut self, start: &Types, classes: &[At]) -> Reach {
        let (mut search, mut found) =
            (Search { classes, seen: FxHashSet::default(), waiting: Vec::new() }, Reach::Never);
        search.add(start, 0);
        while let Some((id, depth)) = search.waiting.pop() {
            let parts = match self.ty(id) {
                _ if search.seen.len() > MAX_TYPES || self.solver.hops_left() == 0 => return Reach::Maybe,
                // A field that may be anything is no sign of the class.
                Ty::Unknown { .. } | Ty::Limit | Ty::Variable(_) => {
                    found = if depth == 0 && found == Reach::Never { Reach::Through(id) } else { found };
                    continue;
                }
                Ty::Instance { class, .. } if self.is_related(id, class, &search) => return Reach::Maybe,
                Ty::Instance { .. } if depth < MAX_DEPTH => {
                    let fields = self.fields(id);
                    search.add(&fields, depth + 1);
                    continue;
                }
                Ty::Foreign { at, env } => self.ask(Question::Operands(at, env), &|this| this.operands(at, env)),
                Ty::Module(target) if let Some(unit) = self.program.top_of(target) => {
                    let module = self.program.module(unit);
                    let (at, mut names) =
                        (At { unit, node: NodeId(0) }, Vec::from_iter(module.exports.keys().copied()));
                    names.order_by_key(|it| it.as_str());
                    let exported: Types = names.into_iter().map(|name| self.module_member(at, target, name)).collect();
                    exported.filter(|it| !matches!(self.ty(it), Ty::Unknown { .. }))
                }
                Ty::Class(part) | Ty::List(part) | Ty::Table(part) | Ty::Fields { of: part, .. } => self.force(part),
                Ty::Tuple(parts) | Ty::Library { arguments: parts, .. } => {
                    self.items(parts).into_iter().map(|it| self.force(it)).collect()
                }
                Ty::Literal { at, .. } => match self.program.kind(at) {
                    Kind::Object(object) if object.validates.is_some() => self.allowed(&id.into()),
                    _ => self
                        .element(&id.into(), Part::Values, at)
                        .filter(|it| !matches!(self.ty(it), Ty::Unknown { .. } | Ty::Variable(_))),
                },
                Ty::Function { at, env, .. } | Ty::Modelled(Instantiated { at, env, .. }) => {
                    let taken = self.shape(id, env).into_iter().flat_map(|it| it.parameters).flatten();
                    let taken: Types = taken.map(|it| self.force(it)).collect();
                    self.result(&id.into(), at).with(taken).filter(|it| !self.ty(it).is_lost())
                }
                _ => continue,
            };
            search.add(&parts, depth);
        }
        found
    }

    /// Whether an instance may be of one of the classes, or is a row of the same database as theirs.
    fn is_related(&mut self, instance: TypeId, class: At, search: &Search) -> bool {
        let (program, lineage) = (self.program, self.lineage(instance));
        let is_stored =
            |class: At| program.class(class).is_some_and(|it| it.form == Form::Plain && !it.bases.is_empty());
        let base = |this: &mut Self, lineage: &Types| {
            let is_row = |class: Word| class.ends_with("Model") && !class.ends_with("BaseModel");
            lineage.iter().find(|it| matches!(this.ty(*it), Ty::Library { class, .. } if is_row(class)))
        };
        let (own, library) = (self.classes(&lineage), base(self, &lineage));
        search.classes.iter().any(|wanted| {
            own.contains(wanted)
                || program.ancestry(*wanted).contains(&class)
                || library.is_some() && is_stored(*wanted) && {
                    let other = self.intern(Ty::Instance { class: *wanted, env: Env::EMPTY });
                    self.lineage(other).iter().any(|it| library.is_some_and(|own| self.is_same_class(it, own)))
                }
        })
    }

    /// The types of an instance's attributes, apart from its methods.
    fn fields(&mut self, instance: TypeId) -> Types {
        let (program, lineage) = (self.program, self.lineage(instance));
        let mut found = lineage.filter(|it| !matches!(self.ty(it), Ty::Instance { .. }));
        for class in self.classes(&lineage) {
            let is_data = |it: &&Field| it.value.is_none_or(|value| program.function(class.to(value)).is_none());
            for field in program.class(class).into_iter().flat_map(|it| &it.fields).filter(is_data) {
                found = found.with(self.find(instance, field.name).unwrap_or_default());
            }
        }
        found
    }

    /// The types of all that the library was handed on the way to the value at `at`.
    fn operands(&mut self, at: At, env: Env) -> Types {
        let (program, module) = (self.program, self.program.module(at.unit));
        match module.kind(at.node) {
            Kind::Call(call) => {
                let receiver = program.receiver(at);
                let calls = receiver.map(|it| self.calls_on(it, env)).unwrap_or_default();
                let handed: Types = calls.into_iter().chain([at]).map(|call| self.handed_to(call, env)).collect();
                handed.with(self.of(receiver.unwrap_or(at.to(call.callee)), env))
            }
            Kind::Read { target, .. } => {
                let calls = self.calls_on(at.to(*target), env);
                calls
                    .into_iter()
                    .map(|call| self.handed_to(call, env))
                    .collect::<Types>()
                    .with(self.of(at.to(*target), env))
            }
            Kind::Function(_) => self.expected(at, env),
            _ => Types::default(),
        }
    }

    fn handed_to(&mut self, call: At, env: Env) -> Types {
        if let Kind::Store { value, .. } = self.program.kind(call) {
            return self.of(call.to(*value), env);
        }
        let given: Types = self.program.arguments(call).map(|it| self.of(call.to(it.value), env)).collect();
        let written = self.program.module(call.unit).generics(call.node).iter();
        // `column<unknown>()` hands nothing over.
        let written: Types = written.map(|it| self.annotation(call.to(*it), env)).collect();
        written.filter(|it| !matches!(self.ty(it), Ty::Unknown { loss: Loss::Any, .. })).with(given)
    }

    /// The calls in the same file of any method of `receiver`, and the stores into it,
    /// if that is a library's object with a name.
    fn calls_on(&mut self, receiver: At, env: Env) -> Vec<At> {
        let (program, sources) = (self.program, &self.program.sources);
        let text = |at: At| program.text(at);
        let types = self.of(receiver, env);
        if !matches!(program.kind(receiver), Kind::Variable(_) | Kind::Read { .. })
            || self.has(&types, |it| matches!(it, Ty::Instance { .. } | Ty::Class(_)))
        {
            return Vec::new();
        }
        let last = words_in(text(receiver)).last().map_or("", |(_, last)| last);
        let units = sources.with_pieces(sources.top(receiver.unit)).filter(|it| sources.index.holds(*it, last));
        let all = units.flat_map(|unit| program.module(unit).ids().map(move |node| At { unit, node }));
        let holder = |at: At| match *program.kind(at) {
            Kind::Store { target, .. } => Some(at.to(target)),
            _ => program.receiver(at),
        };
        all.filter(|it| holder(*it).is_some_and(|own| text(own) == text(receiver))).collect()
    }
}
