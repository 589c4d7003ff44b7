//! The spellings of one string, with those that each one meets.

use std::sync::Arc;

use indexmap::IndexMap;
use vocable_ir::{Mark, Span};

use super::{Form, Spelling, Standing};
use crate::program::At;

/// What shows that a spelling is the vocabulary's, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Tie {
    None,
    /// The strings beside it.
    Company,
    /// It is in a copy of the vocabulary, which has its name and which the registry does not list.
    Twin,
    Site,
    /// It is in an owner, or is a key that takes its type from one.
    Owner,
}

struct Node {
    mark: Mark,
    at: Option<At>,
    form: Form,
    tie: Tie,
    /// Where it is used for something else.
    other: Option<Mark>,
    /// It is likely a field that only has the value's name.
    is_idle: bool,
    neighbours: Vec<usize>,
}

/// A stretch of text is one node, however many nodes of the IR it gives.
#[derive(Default)]
pub(super) struct Web(IndexMap<(Arc<str>, Span), Node>);

impl Web {
    pub fn node(&mut self, mark: Mark, at: Option<At>, form: Form) -> usize {
        let entry = self.0.entry((mark.document.path.clone(), mark.span));
        let position = entry.index();
        let (tie, other, neighbours) = (Tie::None, None, Vec::new());
        entry.or_insert(Node { mark, at, form, tie, other, is_idle: false, neighbours });
        position
    }

    pub fn mark(&self, node: usize) -> Mark {
        self.0[node].mark.clone()
    }

    pub fn tie(&self, node: usize) -> Tie {
        self.0[node].tie
    }

    pub fn claim(&mut self, node: usize, tie: Tie) {
        if tie > self.0[node].tie {
            self.0[node].tie = tie;
        }
    }

    pub fn disown(&mut self, node: usize, place: Mark) {
        self.0[node].other.get_or_insert(place);
    }

    /// Takes a node for something else's, unless it meets the vocabulary's.
    pub fn dismiss(&mut self, node: usize) {
        self.0[node].is_idle = true;
    }

    pub fn join(&mut self, one: usize, other: usize) {
        self.0[one].neighbours.push(other);
        self.0[other].neighbours.push(one);
    }

    /// For each node, the seed that reaches it by way of nodes that `passes` on what reaches them.
    fn spread(&self, is_seed: impl Fn(&Node) -> bool, passes: impl Fn(usize) -> bool) -> Vec<Option<usize>> {
        let mut reached = Vec::from_iter(self.0.values().enumerate().map(|(at, it)| is_seed(it).then_some(at)));
        let mut waiting = Vec::from_iter(reached.iter().flatten().copied());
        while let Some(node) = waiting.pop() {
            for next in self.0[node].neighbours.iter().filter(|_| passes(node)) {
                if reached[*next].is_none() {
                    reached[*next] = reached[node];
                    waiting.push(*next);
                }
            }
        }
        reached
    }

    pub fn settle(self) -> Vec<Spelling> {
        // A definition has to change, so whatever else uses it cannot hold back all that meets it.
        let is_definition = |node: usize| matches!(self.0[node].tie, Tie::Owner | Tie::Twin);
        let foreign = self.spread(|it| it.other.is_some(), |it| self.0[it].tie < Tie::Twin);
        let is_free = |node: usize| foreign[node].is_none() || is_definition(node);
        let certain = self.spread(|it| it.tie >= Tie::Site, is_free);
        let likely = self.spread(|it| it.tie > Tie::None, is_free);
        let standing = |(position, node): (usize, &Node)| {
            let other = foreign[position].filter(|_| !is_definition(position)).and_then(|it| self.0[it].other.clone());
            match (other, certain[position], likely[position]) {
                (None, Some(_), _) => Standing::Certain,
                (None, None, Some(_)) => Standing::Likely,
                (Some(other), _, Some(_)) if node.tie > Tie::None || node.other.is_none() => Standing::Shared(other),
                (None, None, None) if !node.is_idle => Standing::Doubtful,
                _ => Standing::Foreign,
            }
        };
        let spelling = |it: (usize, &Node)| Spelling {
            mark: it.1.mark.clone(),
            at: it.1.at,
            form: it.1.form,
            standing: standing(it),
        };
        self.0.values().enumerate().map(spelling).collect()
    }
}
