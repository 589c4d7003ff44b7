//! Remembers answers, and solves questions that depend on themselves.
//!
//! A question that is met again while it is open gets its answer so far. The earliest question of
//! such a cycle is asked again until no answer in the cycle grows, as in Tarjan's algorithm for
//! strongly connected components.

use rustc_hash::FxHashMap;
use vocable_ir::stack::with_room;

use super::budget::{Budget, as_one};
use super::{Answer, Asker, Solver};

/// How many questions may be open at once.
const MAX_DEPTH: usize = 10_000;
const MAX_KEPT: usize = 100_000;
const MAX_ROUNDS: usize = 12;
/// Until this round an answer replaces the one before, which may have rested on too little.
const SETTLING_ROUNDS: usize = 3;

#[derive(Clone, Copy)]
enum Status {
    /// With the hops that it started with, if they were too few.
    Done { starved: Option<usize> },
    /// Being answered, or answered from something that is. It holds the earliest such question.
    Pending(usize),
    /// From an earlier round of a cycle.
    Outdated,
}

/// What is known of the cycle, if any, that the current question is in.
#[derive(Clone, Copy, Default)]
struct Cycle {
    /// The earliest pending question that the current one has rested on.
    earliest: Option<usize>,
    /// Some answer in it has changed in this round.
    grew: bool,
    /// It is not worth another round.
    runs_away: bool,
    round: usize,
}

pub(super) struct Memo<Q, A> {
    answers: FxHashMap<Q, (A, Status)>,
    /// The questions that are pending, in the order they were asked.
    pending: Vec<Q>,
    cycle: Cycle,
    depth: usize,
    /// How many more answers the large ones count as.
    bulk: usize,
}

impl<Q, A> Default for Memo<Q, A> {
    fn default() -> Self {
        Self { answers: FxHashMap::default(), pending: Vec::new(), cycle: Cycle::default(), depth: 0, bulk: 0 }
    }
}

impl<Q, A> Memo<Q, A> {
    /// Between questions, answers can be dropped at no cost but time.
    pub fn trim(&mut self) {
        if self.answers.len() + self.bulk > MAX_KEPT {
            (self.answers, self.bulk) = Default::default();
        }
    }

    fn rest_on(&mut self, position: usize) {
        self.cycle.earliest = Some(self.cycle.earliest.map_or(position, |known| known.min(position)));
    }
}

type Compute<'c, S> = &'c dyn Fn(&mut S) -> <S as Asker>::Answer;

/// The answer to `question`, which `compute` works out unless it is known.
pub fn solve<S: Asker>(asker: &mut S, question: S::Question, place: S::Place, compute: Compute<S>) -> S::Answer {
    as_one(asker, |asker| {
        let Solver { memo, budget: Budget { left, refusals, questions_left, .. }, .. } = asker.solver();
        let mut answer = match memo.answers.get(&question) {
            // It is asked again only with much more to spend, so that it is not asked at every step.
            Some((_, Status::Done { starved: Some(had) })) if *left > 2 * had + 8 => S::Answer::default(),
            Some((answer, Status::Done { starved })) => {
                *refusals += usize::from(starved.is_some());
                return answer.clone();
            }
            Some((answer, Status::Pending(position))) => {
                let (answer, position) = (answer.clone(), *position);
                memo.rest_on(position);
                return answer;
            }
            Some((answer, Status::Outdated)) => answer.clone(),
            None => S::Answer::default(),
        };
        *questions_left = questions_left.saturating_sub(1);
        if memo.depth >= MAX_DEPTH || *questions_left == 0 {
            *refusals += 1;
            asker.give_up(&mut answer, place);
            return answer;
        }
        work_out(asker, question, place, answer, compute)
    })
}

/// Goes on from `answer`, which is what earlier rounds of an outer cycle gave.
fn work_out<S: Asker>(
    asker: &mut S,
    question: S::Question,
    place: S::Place,
    mut answer: S::Answer,
    compute: Compute<S>,
) -> S::Answer {
    let Solver { memo, budget, .. } = asker.solver();
    let (position, outer, hops, refusals) = (memo.pending.len(), memo.cycle, budget.left, budget.refusals);
    memo.pending.push(question);
    memo.depth += 1;
    for round in 0.. {
        let memo = &mut asker.solver().memo;
        memo.answers.insert(question, (answer.clone(), Status::Pending(position)));
        memo.cycle = Cycle { round: round.max(outer.round), ..Cycle::default() };
        let fresh = with_room(|| compute(asker));
        take_round(asker, place, &mut answer, fresh);
        let memo = &mut asker.solver().memo;
        let Cycle { earliest, grew, runs_away, .. } = memo.cycle;
        // Only the question at the head of a cycle repeats it.
        if earliest < Some(position) || !grew || runs_away || round == MAX_ROUNDS {
            break;
        }
        for inner in memo.pending.drain(position + 1..) {
            memo.answers.entry(inner).and_modify(|(_, status)| *status = Status::Outdated);
        }
    }

    let Solver { memo, budget, .. } = asker.solver();
    let own = std::mem::replace(&mut memo.cycle, outer);
    memo.depth -= 1;
    if let Some(earliest) = own.earliest.filter(|earliest| *earliest < position) {
        memo.rest_on(earliest);
        memo.cycle.grew |= own.grew;
        memo.cycle.runs_away |= own.runs_away;
        memo.answers.insert(question, (answer.clone(), Status::Pending(earliest)));
        return answer;
    }
    // The cycle ends here. If it was still growing, none of its answers is complete.
    let done = Status::Done { starved: (budget.refusals != refusals).then_some(hops) };
    let inner = memo.pending.split_off(position + 1);
    memo.pending.pop();
    for inner in inner {
        let Some((mut answer, _)) = asker.solver().memo.answers.remove(&inner) else { continue };
        if own.grew {
            asker.give_up(&mut answer, place);
        }
        asker.solver().memo.answers.insert(inner, (answer, done));
    }
    if own.grew {
        asker.give_up(&mut answer, place);
    }
    asker.solver().memo.answers.insert(question, (answer.clone(), done));
    answer
}

/// Takes what one round gave into `answer`, and notes whether the cycle needs another.
fn take_round<S: Asker>(asker: &mut S, place: S::Place, answer: &mut S::Answer, mut fresh: S::Answer) {
    let Solver { memo, budget, .. } = asker.solver();
    memo.bulk += fresh.bulk();
    budget.questions_left = budget.questions_left.saturating_sub(fresh.bulk());
    if memo.cycle.earliest.is_none() {
        (*answer, memo.cycle.grew) = (fresh, false);
        return;
    }
    if asker.runs_away(&fresh) {
        asker.give_up(&mut fresh, place);
        asker.solver().memo.cycle.runs_away = true;
    }
    let cycle = &mut asker.solver().memo.cycle;
    cycle.grew |= cycle.runs_away || !answer.covers(&fresh);
    if cycle.round >= SETTLING_ROUNDS {
        answer.merge(fresh);
    } else {
        cycle.grew |= !fresh.covers(answer);
        *answer = fresh;
    }
}
