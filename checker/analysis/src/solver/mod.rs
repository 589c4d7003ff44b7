//! Answers questions that depend on each other, or on themselves, within a budget.
//!
//! It must not know what the questions are about. An [`Asker`] works out one answer from others, and calls
//! [`solve`] for each of those. The solver remembers answers, repeats a cycle until it settles, and makes the asker
//! give up where that would cost too much.

mod budget;
mod memo;
#[cfg(test)]
mod tests;

use std::hash::Hash;

pub use budget::{afresh, as_one, capped};
pub use memo::solve;

/// A set that may grow while a cycle is repeated. The default is the empty one.
pub trait Answer: Clone + Default {
    /// Whether `other` says nothing that this does not.
    fn covers(&self, other: &Self) -> bool;

    fn merge(&mut self, other: Self);

    /// How many more answers it counts as, for its size.
    fn bulk(&self) -> usize;
}

pub trait Asker {
    type Question: Copy + Eq + Hash;
    type Answer: Answer;
    /// Where to say that a question was given up.
    type Place: Copy;

    fn solver(&mut self) -> &mut Solver<Self::Question, Self::Answer>;

    /// Whether a cycle with this answer would go on growing, as `text += "x"` does in a loop.
    fn runs_away(&self, answer: &Self::Answer) -> bool;

    /// Makes `answer` stand for anything at all.
    fn give_up(&self, answer: &mut Self::Answer, place: Self::Place);
}

pub struct Solver<Q, A> {
    memo: memo::Memo<Q, A>,
    budget: budget::Budget,
    /// How many calls of [`as_one`] are under way.
    open: usize,
}

impl<Q, A> Default for Solver<Q, A> {
    fn default() -> Self {
        Self { memo: memo::Memo::default(), budget: budget::Budget::default(), open: 0 }
    }
}
