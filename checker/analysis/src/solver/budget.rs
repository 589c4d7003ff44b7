//! Bounds how far one question may reach. Its unit is the *hop*, and the asker says what costs one.

use super::{Asker, Solver};

/// For a question that is asked while no other is open.
const HOPS: usize = 20_000;
/// Even work that costs no hop has an end.
const MAX_QUESTIONS: usize = 60_000;

pub(super) struct Budget {
    pub questions_left: usize,
    pub left: usize,
    /// What is left for answers that do not depend on who asks.
    reserve: usize,
    /// Counts the steps that were refused, so that an answer can tell whether more hops would help.
    pub refusals: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { questions_left: MAX_QUESTIONS, left: HOPS, reserve: HOPS, refusals: 0 }
    }
}

impl<Q, A> Solver<Q, A> {
    /// Whether no question is open.
    pub fn is_idle(&self) -> bool {
        self.open == 0
    }

    pub fn hops_left(&self) -> usize {
        if self.is_idle() { HOPS } else { self.budget.left }
    }

    /// Pays for a step, if there is enough left. If not, the asker must give up on that step.
    pub fn afford(&mut self, hops: usize) -> bool {
        if self.is_idle() {
            return true;
        }
        let left = self.budget.left.checked_sub(hops);
        self.budget.left = left.unwrap_or(self.budget.left);
        self.budget.refusals += usize::from(left.is_none());
        left.is_some()
    }

    fn begin(&mut self) {
        if self.is_idle() {
            self.budget = Budget::default();
            self.memo.trim();
        }
        self.open += 1;
    }
}

/// Asks on one budget, which is a full one unless another question is open.
pub fn as_one<S: Asker, T>(asker: &mut S, ask: impl FnOnce(&mut S) -> T) -> T {
    asker.solver().begin();
    let answer = ask(asker);
    asker.solver().open -= 1;
    answer
}

/// Asks with no more than `cap` of the hops that are left.
pub fn capped<S: Asker, T>(asker: &mut S, cap: usize, ask: impl FnOnce(&mut S) -> T) -> T {
    asker.solver().begin();
    let Budget { left, refusals, .. } = asker.solver().budget;
    let share = left.min(cap);
    asker.solver().budget.left = share;
    let answer = ask(asker);
    let solver = asker.solver();
    solver.budget.left += left - share;
    // It had all that it would ever get, so the outer question gains nothing by being asked again with more.
    if share == cap {
        solver.budget.refusals = refusals;
    }
    solver.open -= 1;
    answer
}

/// Asks with half of the reserve, however little the open question has left.
pub fn afresh<S: Asker, T>(asker: &mut S, ask: impl FnOnce(&mut S) -> T) -> T {
    asker.solver().begin();
    let budget = &mut asker.solver().budget;
    let (left, share) = (budget.left, budget.reserve / 2);
    (budget.left, budget.reserve) = (share, budget.reserve - share);
    let answer = ask(asker);
    let solver = asker.solver();
    solver.budget.reserve += std::mem::replace(&mut solver.budget.left, left);
    solver.open -= 1;
    answer
}
