//! What a question may spend, and on what.
//!
//! In a large program nearly everything depends on everything else. Work inside a function is free, and each step out
//! of it costs hops: entering a call, going back to a caller, or searching other units. A step that cannot be paid for
//! gives an unknown, so the bound can make an answer vaguer but never makes it miss a value.

use rustc_hash::FxHashSet;

use super::{Atom, Tracer, Values};
use crate::program::At;
use crate::solver;
use vocable_ir::Reason;

/// For a side question, which only says where to look: which container, key, receiver or callee.
const ASIDE_HOPS: usize = 100;
const GLANCE_HOPS: usize = 6;
/// For following a mapping to the places that give it a type.
const AHEAD_HOPS: usize = 1_000;
/// A search is charged by the size of the code, since it may have to parse it.
pub(super) const BYTES_PER_HOP: usize = 500;
/// Each object or function in a set may have to be looked into.
const OBJECTS_PER_HOP: usize = 64;
/// In a larger set, each string keeps only the first place that it came from.
const MAX_ORIGINS: usize = 128;
/// A set that would be larger is unknown instead.
const MAX_ATOMS: usize = 20_000;

impl Tracer<'_> {
    /// Pays for a step, if there is enough left.
    pub(super) fn afford(&mut self, hops: usize) -> bool {
        self.solver.afford(hops)
    }

    /// `values`, or an unknown in place of what there is too much of.
    pub(super) fn bounded(&mut self, mut values: Values, at: At) -> Values {
        if values.len() > MAX_ORIGINS {
            let mut seen = FxHashSet::default();
            values = values.filter(|atom| match atom {
                Atom::Text { text, origin } => seen.insert((text, self.origins.is_owned(origin))),
                _ => true,
            });
        }
        let has_parts = |atom: Atom| matches!(atom, Atom::Object { .. } | Atom::Function(_) | Atom::Instance { .. });
        if values.len() > MAX_ATOMS {
            return Values::unknown(Reason::Limit, at);
        }
        if values.len() < OBJECTS_PER_HOP
            || self.afford(values.iter().filter(|atom| has_parts(*atom)).count() / OBJECTS_PER_HOP)
        {
            return values;
        }
        values.filter(|atom| !has_parts(atom)).with(Atom::Unknown { reason: Reason::Limit, at })
    }

    /// Asks a side question, with at most `ASIDE_HOPS` of the hops that are left.
    pub fn aside<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        solver::capped(self, ASIDE_HOPS, ask)
    }

    pub fn ahead<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        solver::capped(self, AHEAD_HOPS, ask)
    }

    /// Asks with enough to see what one function does.
    pub(super) fn glance<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        solver::capped(self, GLANCE_HOPS, ask)
    }

    /// Asks for an answer that many others will share, with half of a reserve of hops that the solver keeps apart. So a
    /// constant table is read in full even from a side question that has few hops left.
    pub(super) fn afresh<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        solver::afresh(self, ask)
    }

    /// Asks on one budget, which is a full one unless another question is open.
    pub fn as_one<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> T {
        solver::as_one(self, ask)
    }
}
