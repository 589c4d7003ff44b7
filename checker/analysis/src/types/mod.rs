//! The types of expressions. They say what a receiver is, and never decide what a string can be.
//!
//! The invariant: where a type is lost, the answer has a [`Ty::Unknown`] or a [`Ty::Foreign`] that says where. An
//! answer with neither is complete, as far as annotations can be trusted.
//!
//! This part finds no callers. A parameter that nothing here can type is unknown, and the tracer may then
//! [bind](Typing::bind) it to what its callers pass, and ask again.

mod annotation;
mod call;
mod class;
mod closed;
mod describe;
mod expected;
mod expression;
mod generics;
mod member;
mod parameter;
mod reach;
mod term;
mod ty;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use vocable_ir::{DefId, Word};

pub use reach::Reach;
pub use ty::{Env, Loss, Purpose, Ty, TypeId, Types};
use ty::{Frame, Key, List};

use crate::program::{At, Program};
use crate::solver::{self, Asker, Solver};

/// How many functions one question may look into.
const MAX_HOPS: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question {
    Of(At, Env),
    /// What a variable has after a merge, a loop's head or a guard.
    Def(At, DefId, Env),
    /// What a type that was put off comes to.
    Force(TypeId),
    /// What a type declares under a name.
    Member(TypeId, Word),
    /// What a literal has under a key, or under any.
    Entry(At, Env, Option<Word>),
    /// All that a library was handed on the way to one of its values.
    Operands(At, Env),
    /// A class and all that it extends.
    Lineage(TypeId),
    /// The type of the place that a value goes to.
    Expected(At, Env),
    /// What one call makes of a type variable.
    Inferred(Env, Key),
}

/// As with a tracer, an answer depends only on the questions that this one was asked before.
pub struct Typing<'p> {
    program: &'p Program,
    solver: Solver<Question, Types>,
    types: IndexSet<Ty<'p>, FxBuildHasher>,
    lists: IndexSet<Box<[TypeId]>, FxBuildHasher>,
    frames: IndexSet<Frame, FxBuildHasher>,
    /// Each closed set of strings keeps [a note of its annotation](Self::mark), named or not, and a place that takes
    /// anything says so. Inference needs both, to tell what a place allows.
    is_exact: bool,
}

impl Asker for Typing<'_> {
    type Question = Question;
    type Answer = Types;
    type Place = Option<At>;

    fn solver(&mut self) -> &mut Solver<Question, Types> {
        &mut self.solver
    }

    fn runs_away(&self, answer: &Types) -> bool {
        answer.len() > Types::MANY
    }

    fn give_up(&self, answer: &mut Types, _: Option<At>) {
        answer.add(TypeId::LIMIT);
    }
}

impl<'p> Typing<'p> {
    pub fn new(program: &'p Program) -> Self {
        let (types, frames) = (Ty::CONSTANTS.into_iter().collect(), [Frame::Empty].into_iter().collect());
        Self { program, solver: Solver::default(), types, lists: IndexSet::default(), frames, is_exact: false }
    }

    pub fn exact(program: &'p Program) -> Self {
        Self { is_exact: true, ..Self::new(program) }
    }

    fn ask(&mut self, question: Question, answer: &dyn Fn(&mut Self) -> Types) -> Types {
        match self.solver.is_idle() {
            true => solver::capped(self, MAX_HOPS, |this| solver::solve(this, question, None, answer)),
            false => solver::solve(self, question, None, answer),
        }
    }

    pub fn ty(&self, id: TypeId) -> Ty<'p> {
        self.types[id.index()]
    }

    fn intern(&mut self, ty: Ty<'p>) -> TypeId {
        TypeId(self.types.insert_full(ty).0 as u32)
    }

    fn one(&mut self, ty: Ty<'p>) -> Types {
        self.intern(ty).into()
    }

    pub fn unknown(&mut self, at: At, loss: Loss) -> Types {
        self.one(Ty::Unknown { at, loss })
    }

    fn list(&mut self, items: Vec<TypeId>) -> List {
        List(self.lists.insert_full(items.into()).0 as u32)
    }

    fn items(&self, list: List) -> Vec<TypeId> {
        self.lists[list.index()].to_vec()
    }

    /// One id for all of `types`.
    fn join(&mut self, types: Types) -> TypeId {
        let mut arms: Vec<TypeId> = types.iter().collect();
        arms.sort_unstable();
        if let [only] = arms[..] {
            return only;
        }
        let arms = self.list(arms);
        self.intern(Ty::Union(arms))
    }

    /// The arms of a type, none of which is a union or has been put off.
    pub fn force(&mut self, id: TypeId) -> Types {
        match self.ty(id) {
            Ty::Union(arms) => self.items(arms).into_iter().map(|arm| self.force(arm)).collect(),
            Ty::Of(at, env) => self.of(at, env),
            Ty::Written(at, env) => self.annotation(at, env),
            Ty::Termed(term) => self.ask(Question::Force(id), &|this| this.term(term)),
            _ => id.into(),
        }
    }

    /// Replaces each arm with some others.
    fn each(&mut self, types: &Types, replace: &mut dyn FnMut(&mut Self, TypeId) -> Types) -> Types {
        types.iter().map(|arm| replace(self, arm)).collect()
    }

    /// `types`, with the type of each field in place of the note that it was read from that field.
    pub fn bare(&mut self, types: &Types) -> Types {
        self.each(types, &mut |this, arm| {
            let Ty::Field { of, .. } = this.ty(arm) else { return arm.into() };
            let inner = this.force(of);
            this.bare(&inner)
        })
    }

    pub fn has(&self, types: &Types, test: impl Fn(Ty<'p>) -> bool) -> bool {
        types.iter().any(|arm| test(self.ty(arm)))
    }

    /// Whether an expression is a list or a set, and nothing else.
    pub fn is_collection(&mut self, at: At) -> bool {
        let types = self.of(at, Env::EMPTY);
        let is_list = |ty| matches!(ty, Ty::List(_));
        self.has(&types, is_list) && !self.has(&types, |ty| !matches!(ty, Ty::List(_) | Ty::Guess | Ty::Literal { .. }))
    }

    /// Any instance of a class.
    pub fn instance(&mut self, class: At) -> TypeId {
        self.intern(Ty::Instance { class, env: Env::EMPTY })
    }

    /// The type that the tables give a member of `class`. It may be one that no code spells, such as `describes()`.
    pub fn implied(&mut self, class: At, member: &str) -> Types {
        let instance = self.instance(class);
        self.find(instance, vocable_ir::word(member)).unwrap_or_default()
    }

    /// What the `deref` of an instance gives.
    pub fn dereferenced(&mut self, instance: TypeId, at: At) -> Types {
        let methods = self.find(instance, vocable_ir::word("deref()")).unwrap_or_default();
        self.result(&methods, at)
    }

    pub fn is_field(&self, types: &Types, name: Word) -> bool {
        self.has(types, |it| matches!(it, Ty::Field { name: own, .. } if own == name))
    }

    /// [`Self::classes`] of an expression.
    pub fn classes_of(&mut self, at: At) -> Vec<At> {
        let types = self.of(at, Env::EMPTY);
        self.classes(&types)
    }

    /// The one class whose fields an expression has, if it can be nothing else, and whether they have been validated.
    pub fn sole_class(&mut self, at: At) -> Option<(At, bool)> {
        let types = self.of(at, Env::EMPTY);
        let is_one = types.len() == 1 && self.has(&types, |it| matches!(it, Ty::Instance { .. } | Ty::Fields { .. }));
        let is_validated = self.has(&types, |it| matches!(it, Ty::Fields { purpose: Purpose::Validated, .. }));
        if let (true, [only]) = (is_one, &self.classes(&types)[..]) { Some((*only, is_validated)) } else { None }
    }

    /// The one class of an expression that has a field's type, as `phase` has in the pattern `Known(phase)`.
    pub fn sole_class_of_field(&mut self, at: At) -> Option<At> {
        let types = self.of(at, Env::EMPTY);
        let [arm] = Vec::from_iter(types.iter())[..] else { return None };
        let Ty::Field { of, .. } = self.ty(arm) else { return None };
        let [held] = Vec::from_iter(self.force(of).iter())[..] else { return None };
        if let Ty::Instance { class, .. } = self.ty(held) { Some(class) } else { None }
    }

    /// Whether an instance has a field of this name, or may have through a base that is not known.
    pub fn may_have_field(&mut self, class: At, name: Word) -> bool {
        let instance = self.instance(class);
        let lineage = self.lineage(instance);
        self.has(&lineage, |it| !matches!(it, Ty::Instance { .. })) || self.find(instance, name).is_some()
    }

    /// Whether an expression is known to be neither a string nor a list of strings.
    pub fn is_no_text(&mut self, at: At) -> bool {
        let types = self.of(at, Env::EMPTY);
        let types = self.each(&types, &mut |this, arm| {
            if let Ty::List(element) = this.ty(arm) { this.force(element) } else { arm.into() }
        });
        let is_record = |arm: TypeId| match self.ty(arm) {
            Ty::Instance { class, .. } => self
                .program
                .class(class)
                .is_some_and(|it| it.form == vocable_ir::Form::Structural && !it.fields.is_empty()),
            ty => matches!(ty, Ty::Function { .. } | Ty::Fields { .. }),
        };
        !types.is_empty() && types.iter().all(is_record)
    }

    /// Whether an expression is declared to be something that has no field called `name`.
    pub fn lacks(&mut self, at: At, name: Word) -> bool {
        let types = self.of(at, Env::EMPTY);
        let types = self.each(&types, &mut |this, arm| {
            if let Ty::Fields { of, .. } = this.ty(arm) { this.force(of) } else { arm.into() }
        });
        let lineage = self.each(&types, &mut Self::lineage);
        let is_open = |ty: Ty| ty.is_lost() || matches!(ty, Ty::Table(_) | Ty::Literal { .. });
        !types.is_empty()
            && !self.has(&lineage, is_open)
            && types
                .iter()
                .all(|arm| matches!(self.ty(arm), Ty::Instance { .. } | Ty::Plain) && self.find(arm, name).is_none())
    }

    /// The classes in the scan whose fields a value of these types has.
    pub fn classes(&mut self, types: &Types) -> Vec<At> {
        let mut found = Vec::new();
        // A loop may make a type of itself.
        let (mut waiting, mut seen) = (Vec::from_iter(types.iter()), Vec::new());
        waiting.reverse();
        while let Some(arm) = waiting.pop() {
            match self.ty(arm) {
                Ty::Instance { class, .. } => found.push(class),
                Ty::Fields { of, .. } | Ty::Class(of) if !seen.contains(&of) => {
                    seen.push(of);
                    waiting.extend(Vec::from_iter(self.force(of).iter()).into_iter().rev());
                }
                _ => {}
            }
        }
        found
    }
}
