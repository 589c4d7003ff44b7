//! Finds what an expression can hold, by working backward from it.
//!
//! The invariant: every value that the expression can have at run time is stood for by some
//! [`Atom`] of the answer. What is not understood, or is past a bound, is [`Atom::Unknown`], so an
//! empty answer means that the code cannot be reached.
//!
//! Going backward needs to know what else happens to a list, a function or a key, and that is found
//! by going forward from it, in [`forward`]. The two directions call each other through one memo.

mod accesses;
mod arguments;
mod assumption;
mod attribute;
mod budget;
mod call;
mod class;
mod context;
mod enums;
mod expression;
mod field;
mod forward;
mod freshness;
mod guard;
mod instance;
mod memo;
mod object;
mod parameter;
mod set;
mod text;
mod uses;
mod validator;
mod value;
mod variable;
mod write;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

pub use arguments::{Signature, Supply};
pub use context::Context;
pub use field::Holder;
pub use object::Selector;
pub use uses::{Depth, Following, Usage, Use};
pub use value::{Atom, Hop, Step, Trail, Values, Voucher};

use crate::program::Program;
use crate::slots::Slots;

/// Answers depend on nothing but the questions that this tracer was asked before, so one tracer
/// for each fixed share of the work gives the same report on every run.
pub struct Tracer<'p> {
    pub program: &'p Program<'p>,
    pub slots: &'p Slots<'p>,
    /// Takes a guard on a field to outlast a call. That is right for judging a test or a table,
    /// where doubt would raise a false alarm, and wrong for proving what a site writes.
    trusting: bool,
    memo: memo::Memo,
    budget: budget::Budget,
    /// How many questions are open.
    open: usize,
    frames: IndexSet<context::Frame, FxBuildHasher>,
    /// Atoms that stand inside other atoms or in frames.
    atoms: IndexSet<Atom, FxBuildHasher>,
    trails: Vec<(Hop, value::Trail)>,
}

impl<'p> Tracer<'p> {
    pub fn new(program: &'p Program<'p>, slots: &'p Slots<'p>) -> Self {
        let (memo, budget, open, atoms, trails) = Default::default();
        Self { program, slots, trusting: false, memo, budget, open, frames: context::roots(), atoms, trails }
    }

    pub fn trusting(self) -> Self {
        Self { trusting: true, ..self }
    }
}
