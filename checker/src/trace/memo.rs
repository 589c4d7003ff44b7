//! Remembers answers, and solves questions that depend on themselves.
//!
//! A question that is met again while it is open gets its answer so far. The earliest question of
//! such a cycle is asked again until no answer in the cycle grows, as in Tarjan's algorithm for
//! strongly connected components.

use rustc_hash::FxHashMap;

use super::budget::Budget;
use super::uses::{Following, Uses};
use super::{Atom, Context, Selector, Tracer, Values};
use crate::ir::{DefId, Kind, Reason, Word};
use crate::languages::Intent;
use crate::program::{At, Program};
use crate::stack::with_room;

/// How many questions may be open at once.
const MAX_DEPTH: usize = 10_000;
const MAX_KEPT: usize = 100_000;
/// A large answer counts as several, among those that are kept and against the budget.
const ATOMS_PER_ANSWER: usize = 64;
const MAX_ROUNDS: usize = 12;
/// A cycle that has computed more strings than this is taken to go on making new ones.
const MAX_GROWING: usize = 256;
/// Until this round an answer replaces the one before, which may have rested on too little.
const SETTLING_ROUNDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    Node(At, Context),
    /// The node is only where to report a bound, and tells the file.
    Def(At, DefId, Context),
    Part(At, Context, Selector),
    Attribute(Atom, Word),
    Lineage(At),
    Family(At),
    Patches(At, Word),
    Uses(At, Context, Following),
    Callers(At),
    Accesses(&'static str, Word, Intent),
    Reflections(At),
}

#[derive(Clone, Default)]
struct Answer {
    values: Values,
    uses: Uses,
    /// The hops that it started with, if they were too few.
    starved: Option<usize>,
}

enum Status {
    Done,
    /// Being answered, or answered from something that is. It holds the earliest such question.
    Pending(usize),
    /// From an earlier round of a cycle.
    Outdated,
}

#[derive(Default)]
pub(super) struct Memo {
    answers: FxHashMap<Question, (Answer, Status)>,
    /// The questions that are pending, in the order they were asked.
    pending: Vec<Question>,
    /// The earliest pending question that the current one has rested on.
    earliest: Option<usize>,
    grew: bool,
    /// The cycle is not worth another round.
    runs_away: bool,
    round: usize,
    depth: usize,
    /// How many more answers the large ones count as.
    bulk: usize,
}

impl Memo {
    /// Between questions, answers can be dropped at no cost but time.
    pub fn trim(&mut self) {
        if self.answers.len() + self.bulk > MAX_KEPT {
            (self.answers, self.bulk) = Default::default();
        }
    }

    fn rest_on(&mut self, position: Option<usize>) {
        self.earliest = self.earliest.into_iter().chain(position).min();
    }
}

fn is_computed(program: &Program, atom: Atom) -> bool {
    matches!(atom, Atom::Text { origin, .. } if matches!(program.kind(origin), Kind::Compute { .. }))
}

impl Answer {
    fn is_runaway(&self, program: &Program) -> bool {
        self.values.len() > MAX_GROWING
            && self.values.iter().filter(|it| is_computed(program, *it)).count() > MAX_GROWING
    }

    fn give_up(&mut self, program: &Program, at: At) {
        // Strings that were still growing would only be noise beside the unknown.
        self.values = self.values.filter(|atom| !is_computed(program, atom));
        self.values.add(Atom::Unknown { reason: Reason::Limit, at });
        self.uses.escape(Reason::Limit, at);
    }
}

impl Tracer<'_> {
    pub(super) fn values(&mut self, question: Question, at: At, answer: impl Fn(&mut Self) -> Values) -> Values {
        let compute = |tracer: &mut Self| {
            let values = answer(tracer);
            Answer { values: tracer.bounded(values, at), ..Answer::default() }
        };
        self.as_one(|tracer| tracer.solve(question, at, &compute)).values
    }

    pub(super) fn found(&mut self, question: Question, at: At, answer: impl Fn(&mut Self) -> Uses) -> Uses {
        self.as_one(|tracer| tracer.solve(question, at, &|tracer| Answer { uses: answer(tracer), ..Answer::default() }))
            .uses
    }

    fn solve(&mut self, question: Question, at: At, compute: &dyn Fn(&mut Self) -> Answer) -> Answer {
        let (memo, Budget { left, refusals, questions_left, .. }) = (&mut self.memo, &mut self.budget);
        let (hops, refused) = (*left, *refusals);
        let mut answer = match memo.answers.get(&question) {
            Some((Answer { starved: Some(had), .. }, Status::Done)) if hops > 2 * had + 8 => Answer::default(),
            Some((answer, Status::Done)) => {
                *refusals += usize::from(answer.starved.is_some());
                return answer.clone();
            }
            Some((answer, Status::Pending(position))) => {
                let (answer, position) = (answer.clone(), *position);
                memo.rest_on(Some(position));
                return answer;
            }
            Some((answer, Status::Outdated)) => answer.clone(),
            None => Answer::default(),
        };
        *questions_left = questions_left.saturating_sub(1);
        if memo.depth >= MAX_DEPTH || *questions_left == 0 {
            *refusals += 1;
            answer.give_up(self.program, at);
            return answer;
        }
        let (position, outer) = (memo.pending.len(), (memo.earliest, memo.grew, memo.round, memo.runs_away));
        memo.runs_away = false;
        memo.pending.push(question);
        memo.depth += 1;
        for round in 0.. {
            self.memo.answers.insert(question, (answer.clone(), Status::Pending(position)));
            (self.memo.earliest, self.memo.grew, self.memo.round) = (None, false, round.max(outer.2));
            let mut fresh = with_room(|| compute(self));
            let (memo, bulk) = (&mut self.memo, fresh.values.len() / ATOMS_PER_ANSWER);
            memo.bulk += bulk;
            self.budget.questions_left = self.budget.questions_left.saturating_sub(bulk);
            if memo.earliest.is_none() {
                (answer, memo.grew) = (fresh, false);
                break;
            }
            if fresh.is_runaway(self.program) {
                fresh.give_up(self.program, at);
                memo.runs_away = true;
            }
            memo.grew |= memo.runs_away || !answer.values.covers(&fresh.values) || !answer.uses.covers(&fresh.uses);
            if round.max(outer.2) >= SETTLING_ROUNDS {
                answer.values.merge(fresh.values);
                answer.uses.merge(&fresh.uses);
            } else {
                memo.grew |= !fresh.values.covers(&answer.values) || !fresh.uses.covers(&answer.uses);
                std::mem::swap(&mut answer, &mut fresh);
            }
            if memo.earliest < Some(position) || !memo.grew || memo.runs_away || round == MAX_ROUNDS {
                break;
            }
            for inner in memo.pending.drain(position + 1..) {
                memo.answers.entry(inner).and_modify(|(_, status)| *status = Status::Outdated);
            }
        }
        let memo = &mut self.memo;
        let (earliest, grew) = (memo.earliest.filter(|earliest| *earliest < position), memo.grew);
        let runs_away = memo.runs_away;
        (memo.earliest, memo.grew, memo.round, memo.runs_away) = outer;
        memo.depth -= 1;
        if let Some(earliest) = earliest {
            memo.rest_on(Some(earliest));
            memo.grew |= grew;
            memo.runs_away |= runs_away;
            memo.answers.insert(question, (answer.clone(), Status::Pending(earliest)));
            return answer;
        }
        if grew {
            answer.give_up(self.program, at);
        }
        let starved = (self.budget.refusals != refused).then_some(hops);
        answer.starved = starved;
        for inner in memo.pending.drain(position..).skip(1) {
            memo.answers.entry(inner).and_modify(|(answer, status)| {
                (*status, answer.starved) = (Status::Done, starved);
                if grew {
                    answer.give_up(self.program, at);
                }
            });
        }
        memo.answers.insert(question, (answer.clone(), Status::Done));
        answer
    }
}
