//! The solver against a naive fixed point, on random systems of equations over sets of bits.

use fastrand::Rng;

use super::*;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Bits {
    set: u64,
    is_unknown: bool,
}

impl Answer for Bits {
    fn covers(&self, other: &Self) -> bool {
        other.set & !self.set == 0 && self.is_unknown >= other.is_unknown
    }

    fn merge(&mut self, other: Self) {
        self.set |= other.set;
        self.is_unknown |= other.is_unknown;
    }

    fn bulk(&self) -> usize {
        0
    }
}

/// An answer is the union of its terms.
#[derive(Clone, Copy, Debug)]
enum Term {
    Constant(u64),
    /// Another answer, as a guard would narrow it.
    Masked(usize, u64),
    /// Another answer with each bit moved up, so that a cycle through it grows for many rounds.
    Shifted(usize),
    /// The second answer, which is only asked for if the first is not empty, as a call's result depends on its callee.
    Gated(usize, usize),
    /// Another answer, which costs this many hops.
    Costly(usize, usize),
    /// Another answer, which is asked for with this many hops at most.
    Capped(usize, usize),
    Afresh(usize),
}

const UNKNOWN: Bits = Bits { set: 0, is_unknown: true };

struct System {
    equations: Vec<Vec<Term>>,
    solver: Solver<usize, Bits>,
    computed: usize,
}

impl Asker for System {
    type Question = usize;
    type Answer = Bits;
    type Place = ();

    fn solver(&mut self) -> &mut Solver<usize, Bits> {
        &mut self.solver
    }

    fn runs_away(&self, answer: &Bits) -> bool {
        answer.set.count_ones() > 40
    }

    fn give_up(&self, answer: &mut Bits, (): ()) {
        answer.is_unknown = true;
    }
}

impl System {
    fn new(equations: Vec<Vec<Term>>) -> Self {
        Self { equations, solver: Solver::default(), computed: 0 }
    }

    fn ask(&mut self, question: usize) -> Bits {
        solve(self, question, (), &|system| {
            system.computed += 1;
            let mut answer = Bits::default();
            system.equations[question].clone().into_iter().for_each(|term| answer.merge(system.term(term)));
            answer
        })
    }

    fn term(&mut self, term: Term) -> Bits {
        let map = |bits: Bits, change: &dyn Fn(u64) -> u64| Bits { set: change(bits.set), ..bits };
        match term {
            Term::Constant(set) => Bits { set, is_unknown: false },
            Term::Masked(other, mask) => map(self.ask(other), &|set| set & mask),
            Term::Shifted(other) => map(self.ask(other), &|set| set << 1),
            Term::Gated(gate, _) if self.ask(gate) == Bits::default() => Bits::default(),
            // What passes a gate that may be shut is not certain either.
            Term::Gated(gate, other) => Bits { is_unknown: self.ask(gate).is_unknown, set: 0 }.with(self.ask(other)),
            Term::Costly(_, hops) if !self.solver.afford(hops) => UNKNOWN,
            Term::Costly(other, _) => self.ask(other),
            Term::Capped(other, cap) => capped(self, cap, |system| system.ask(other)),
            Term::Afresh(other) => afresh(self, |system| system.ask(other)),
        }
    }

    /// Works out every answer from all the others, until none changes.
    fn naive(&self) -> Vec<u64> {
        let mut sets = vec![0; self.equations.len()];
        loop {
            let term = |term: &Term| match *term {
                Term::Constant(set) => set,
                Term::Masked(other, mask) => sets[other] & mask,
                Term::Shifted(other) => sets[other] << 1,
                Term::Gated(gate, _) if sets[gate] == 0 => 0,
                Term::Gated(_, other) | Term::Costly(other, _) | Term::Capped(other, _) | Term::Afresh(other) => {
                    sets[other]
                }
            };
            let next: Vec<u64> =
                self.equations.iter().map(|terms| terms.iter().map(term).fold(0, |all, it| all | it)).collect();
            if next == sets {
                return sets;
            }
            sets = next;
        }
    }
}

impl Bits {
    fn with(mut self, other: Self) -> Self {
        self.merge(other);
        self
    }
}

/// A system of the first `kinds` kinds of term.
fn random(chance: &mut Rng, kinds: u8) -> System {
    let size = chance.usize(1..16);
    let term = |chance: &mut Rng| match (chance.u8(..kinds), chance.usize(..size)) {
        (0, _) => Term::Constant(1 << chance.u8(..8)),
        (1, other) => Term::Masked(other, u64::MAX),
        (2, other) => Term::Masked(other, chance.u64(..)),
        (3, other) => Term::Gated(chance.usize(..size), other),
        (4, other) => Term::Shifted(other),
        (5, other) => Term::Costly(other, [1, 10, 6_000][chance.usize(..3)]),
        (6, other) => Term::Capped(other, chance.usize(..30)),
        (_, other) => Term::Afresh(other),
    };
    System::new((0..size).map(|_| (0..chance.usize(..5)).map(|_| term(chance)).collect()).collect())
}

/// Asks each question of 3,000 systems in a random order, and gives the share of the answers that are known.
fn share_known(kinds: u8) -> f64 {
    let (mut known, mut all) = (0, 0);
    for seed in 0..3_000 {
        let mut chance = Rng::with_seed(seed);
        let mut system = random(&mut chance, kinds);
        let mut truths: Vec<(usize, u64)> = system.naive().into_iter().enumerate().collect();
        chance.shuffle(&mut truths);
        for (question, truth) in truths {
            let answer = system.ask(question);
            assert!(answer.is_unknown || answer.set == truth, "seed {seed}, question {question}: {answer:?}");
            (known, all) = (known + u32::from(!answer.is_unknown), all + 1);
        }
    }
    f64::from(known) / f64::from(all)
}

#[test]
fn cycles_that_settle_give_the_least_fixed_point() {
    assert_eq!(share_known(4), 1.0);
}

#[test]
fn a_cycle_that_goes_on_growing_is_unknown_and_never_too_small() {
    assert!((0.5..0.99).contains(&share_known(5)));
}

#[test]
fn an_answer_past_its_budget_is_unknown_and_never_too_small() {
    assert!((0.5..0.99).contains(&share_known(8)));
}

#[test]
fn a_question_that_many_others_ask_is_worked_out_once() {
    let layers = (1..40).map(|next| vec![Term::Masked(next, u64::MAX); 2]);
    let mut system = System::new(layers.chain([vec![Term::Constant(1)]]).collect());
    assert_eq!((system.ask(0).set, system.computed), (1, 40));
}

#[test]
fn a_starved_answer_is_asked_again_with_more_hops() {
    let mut system = System::new(vec![vec![Term::Capped(1, 5)], vec![Term::Costly(2, 50)], vec![Term::Constant(1)]]);
    assert_eq!(system.ask(0), UNKNOWN);
    assert_eq!(system.ask(1), Bits { set: 1, is_unknown: false });
}

#[test]
fn the_reserve_pays_where_a_cap_would_not() {
    let equations = [Term::Capped(1, 5), Term::Afresh(2), Term::Costly(3, 50), Term::Constant(1)];
    assert_eq!(System::new(equations.map(|term| vec![term]).into()).ask(0), Bits { set: 1, is_unknown: false });
}

#[test]
fn a_chain_past_the_limit_of_depth_is_unknown() {
    let chain = |length| {
        let links = (1..length).map(|next| vec![Term::Masked(next, u64::MAX)]);
        System::new(links.chain([vec![Term::Constant(1)]]).collect()).ask(0)
    };
    assert_eq!([chain(9_000).is_unknown, chain(11_000).is_unknown], [false, true]);
}
