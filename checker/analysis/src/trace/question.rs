//! The questions whose answers are remembered, and how the tracer puts them to the solver.

use vocable_ir::{DefId, Intent, Kind, Reason, Word};

use super::uses::{Following, Uses};
use super::{Atom, Context, Selector, Tracer, Values};
use crate::program::{At, Program};
use crate::solver::{self, Asker, Solver};

use crate::types::{TypeId, Types};

/// A large answer counts as several, among those that are kept and against the budget.
const ATOMS_PER_ANSWER: usize = 64;
/// A cycle that has computed more strings than this is taken to go on making new ones.
const MAX_GROWING: usize = 256;

/// Those up to `Patches` are answered with values, `Given` with types, and the rest with uses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question {
    /// What an expression can hold.
    Node(At, Context),
    /// What a variable holds after a merge, a loop's head or a guard. The `At` is the node of the function that the
    /// definition is in, and is there because a `DefId` alone does not say which unit.
    Def(At, DefId, Context),
    /// What the object that a literal made can hold under a key, or as its keys or values.
    Part(At, Context, Selector),
    /// What an instance or a class can hold under a name.
    Attribute(Atom, Word),
    /// A class and all that it extends.
    Lineage(At),
    /// A class and all that extend it.
    Family(At),
    /// What other modules assign to a variable of this one.
    Patches(At, Word),
    /// The types of what a parameter's callers pass.
    Given(At, Context),
    /// Where the value of an expression goes.
    Uses(At, Context, Following),
    /// The calls of a function.
    Callers(At),
    /// The reads of an attribute's name, or the stores to it, in all code of one language.
    Accesses(&'static str, Word, Intent),
    /// The writes into a class's instances that name no attribute, as `setattr(order, name, value)` does.
    Reflections(At),
}

#[derive(Clone, Default)]
pub struct Answer {
    pub(super) values: Values,
    pub(super) uses: Uses,
    pub(super) types: Types,
}

impl solver::Answer for Answer {
    fn covers(&self, other: &Self) -> bool {
        self.values.covers(&other.values) && self.uses.covers(&other.uses) && self.types.covers(&other.types)
    }

    fn merge(&mut self, other: Self) {
        self.values.merge(other.values);
        self.uses.merge(&other.uses);
        self.types.merge(other.types);
    }

    fn bulk(&self) -> usize {
        self.values.len() / ATOMS_PER_ANSWER
    }
}

fn is_computed(program: &Program, atom: Atom) -> bool {
    matches!(atom, Atom::Text { origin, .. } if matches!(program.kind(origin), Kind::Compute { .. }))
}

impl Asker for Tracer<'_> {
    type Question = Question;
    type Answer = Answer;
    type Place = At;

    fn solver(&mut self) -> &mut Solver<Question, Answer> {
        &mut self.solver
    }

    fn runs_away(&self, Answer { values, .. }: &Answer) -> bool {
        values.len() > MAX_GROWING && values.iter().filter(|it| is_computed(self.program, *it)).count() > MAX_GROWING
    }

    fn give_up(&self, answer: &mut Answer, at: At) {
        // Strings that were still growing would only be noise beside the unknown.
        answer.values = answer.values.filter(|atom| !is_computed(self.program, atom));
        answer.values.add(Atom::Unknown { reason: Reason::Limit, at });
        answer.uses.escape(Reason::Limit, at);
        answer.types.add(TypeId::LIMIT);
    }
}

impl Tracer<'_> {
    /// Asks a question about values. If it meets a limit, that is reported at `at`.
    pub(super) fn values(&mut self, question: Question, at: At, answer: &dyn Fn(&mut Self) -> Values) -> Values {
        let compute = |tracer: &mut Self| {
            let values = answer(tracer);
            Answer { values: tracer.bounded(values, at), ..Answer::default() }
        };
        self.ask(question, at, &compute).values
    }

    /// Asks a question about uses. If it meets a limit, that is reported at `at`.
    pub(super) fn found(&mut self, question: Question, at: At, answer: &dyn Fn(&mut Self) -> Uses) -> Uses {
        self.ask(question, at, &|tracer| Answer { uses: answer(tracer), ..Answer::default() }).uses
    }

    /// Asks a question about types.
    pub(super) fn typed(&mut self, question: Question, at: At, answer: &dyn Fn(&mut Self) -> Types) -> Types {
        self.ask(question, at, &|tracer| Answer { types: answer(tracer), ..Answer::default() }).types
    }

    fn ask(&mut self, question: Question, at: At, compute: &dyn Fn(&mut Self) -> Answer) -> Answer {
        if self.journal.is_none() {
            return solver::solve(self, question, at, compute);
        }
        self.noting(question, at, |tracer| solver::solve(tracer, question, at, &|it| it.noting_round(compute)))
    }
}
