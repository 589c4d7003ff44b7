//! Finds what an expression can hold, by working backward from it.
//!
//! The invariant: every value that the expression can have at run time is stood for by some
//! [`Atom`] of the answer. What is not understood, or is past a bound, is [`Atom::Unknown`], so an
//! empty answer means that the code cannot be reached.
//!
//! Going backward needs to know what else happens to a list, a function or a key, and that is found
//! by going forward from it, in [`forward`]. The two directions call each other through one solver.
//!
//! `docs/tracer.md` follows a small program through all this.

mod accesses;

mod assumption;
mod attribute;
mod budget;
mod call;
mod class;
mod context;
mod describe;
mod enums;
mod expression;
mod field;
mod forward;
mod freshness;
mod guard;
mod instance;
mod journal;
mod object;
mod options;
mod origins;
mod parameter;
mod place;
mod question;
mod reflection;
mod set;
mod text;
mod typed;
mod uses;
mod validator;
mod value;
mod variable;
mod write;

use std::cell::{RefCell, RefMut};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use context::Context;
pub use enums::InColumn;
pub use object::Selector;
pub use origins::Origins;
pub use place::{Holder, Lost, Placement};
pub use uses::{Depth, Following, Usage, Use};
pub use value::{Atom, Step, Trail, Values, Voucher, Waypoint};

use crate::program::{Program, Signature, Supply};
use crate::slots::Slots;
use crate::solver::Solver;
use crate::sources::UnitId;
use crate::types::Typing;

/// Answers depend on nothing but the questions that this tracer was asked before, so one tracer
/// for each fixed share of the work gives the same report on every run.
pub struct Tracer<'p> {
    pub program: &'p Program,
    pub slots: &'p Slots,
    pub origins: &'p Origins,
    /// Takes a guard on a field to outlast a call: in `if row.kind == "a": log(row); use(row.kind)`, the last read is
    /// still `"a"`. That is right for judging a test or a table, where doubt would raise a false alarm, and wrong for
    /// proving what a site writes.
    trusting: bool,
    solver: Solver<question::Question, question::Answer>,
    /// It never asks the tracer anything, so no two borrows of it meet.
    typing: RefCell<Typing<'p>>,
    /// Whether each unit may hand a slot's name or value to a library.
    handing: FxHashMap<UnitId, bool>,
    journal: Option<Box<journal::Journal>>,
    /// A [`Context`] is a position in this.
    frames: IndexSet<context::Frame, FxBuildHasher>,
    /// The atoms that an `AtomId` names. An atom or a frame holds another atom by its id, so that both stay `Copy`.
    atoms: IndexSet<Atom, FxBuildHasher>,
    /// Each waypoint, with the trail that led to it. A [`Trail`] is a position in this.
    trails: Vec<(Waypoint, value::Trail)>,
}

impl<'p> Tracer<'p> {
    pub fn new(slots: &'p Slots, origins: &'p Origins) -> Self {
        slots.program.run.proceed();
        let (program, (solver, handing, journal, atoms, trails)) = (&*slots.program, Default::default());
        let typing = RefCell::new(Typing::new(program));
        Self {
            program,
            slots,
            origins,
            trusting: false,
            solver,
            typing,
            handing,
            journal,
            frames: context::roots(),
            atoms,
            trails,
        }
    }

    pub fn typing(&self) -> RefMut<'_, Typing<'p>> {
        self.typing.borrow_mut()
    }

    pub fn trusting(self) -> Self {
        Self { trusting: true, ..self }
    }
}
