//! A record of the questions that a tracer was asked, for `vocable debug trace`. Keeping one changes no answer.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Tracer;
use super::question::{Answer, Question};
use crate::program::At;

/// A deeper question is indented no further.
const MAX_INDENT: usize = 40;

/// One asking of a question.
struct Entry {
    question: Question,
    at: At,
    hops: usize,
    /// How often it was worked out: never if it was known, and more than once in a cycle.
    rounds: usize,
    /// What it asked in its last round.
    inner: Vec<usize>,
    /// The entry that worked the answer out, which is this one unless it was known.
    source: usize,
    answer: Answer,
}

#[derive(Default)]
pub(super) struct Journal {
    entries: Vec<Entry>,
    /// Those that were asked with no other open.
    outermost: Vec<usize>,
    open: Vec<usize>,
    /// For each question, the entry that last worked it out.
    sources: FxHashMap<Question, usize>,
}

impl Tracer<'_> {
    pub fn with_journal(self) -> Self {
        Self { journal: Some(Box::default()), ..self }
    }

    /// Notes that `ask` answers `question`.
    pub(super) fn noting(&mut self, question: Question, at: At, ask: impl FnOnce(&mut Self) -> Answer) -> Answer {
        let hops = self.solver.hops_left();
        let Some(journal) = &mut self.journal else { return ask(self) };
        let (position, (rounds, inner, answer)) = (journal.entries.len(), Default::default());
        let source = journal.sources.get(&question).copied().unwrap_or(position);
        journal.entries.push(Entry { question, at, hops, rounds, inner, source, answer });
        journal.open.last().map_or(&mut journal.outermost, |outer| &mut journal.entries[*outer].inner).push(position);
        journal.open.push(position);
        let answer = ask(self);
        if let Some(journal) = &mut self.journal {
            journal.open.pop();
            journal.entries[position].answer = answer.clone();
        }
        answer
    }

    /// Notes that `compute` works the open question out.
    pub(super) fn noting_round(&mut self, compute: impl FnOnce(&mut Self) -> Answer) -> Answer {
        if let Some(journal) = &mut self.journal
            && let Some(&position) = journal.open.last()
        {
            let entry = &mut journal.entries[position];
            (entry.rounds, entry.inner, entry.source) = (entry.rounds + 1, Vec::new(), position);
            journal.sources.insert(entry.question, position);
        }
        compute(self)
    }

    /// The outermost questions about the wanted nodes. Below each, indented, are those that it led to.
    pub fn journal(&self, is_wanted: &dyn Fn(At) -> bool) -> String {
        let Some(Journal { entries, outermost, .. }) = self.journal.as_deref() else { return String::new() };
        let wanted = outermost.iter().filter(|it| is_wanted(entries[**it].at));
        let mut waiting: Vec<(usize, usize)> = wanted.rev().map(|position| (*position, 0)).collect();
        let (mut text, mut shown) = (String::new(), FxHashSet::default());
        while let Some((position, depth)) = waiting.pop() {
            let (entry, source) = (&entries[position], &entries[entries[position].source]);
            let is_new = shown.insert(entry.source);
            let remark = match source.rounds {
                _ if !is_new && depth == 0 => continue,
                _ if !is_new => "as above".to_owned(),
                0 => "given up".to_owned(),
                1 => format!("may spend {}", source.hops),
                rounds => format!("may spend {}, took {rounds} rounds", source.hops),
            };
            let (question, answer) = (self.describe(entry.question, entry.at), self.describe_answer(&entry.answer));
            text += &format!("{}{question} = {answer}  ({remark})\n", "  ".repeat(depth.min(MAX_INDENT)));
            waiting.extend(source.inner.iter().rev().filter(|_| is_new).map(|inner| (*inner, depth + 1)));
        }
        text
    }
}
