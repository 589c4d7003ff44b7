//! Follows a value forward, to everything that it reaches.

mod calls;
mod containers;
mod holders;
mod names;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::question::{Answer, Question};
use super::uses::Uses;
use super::{Context, Depth, Following, Tracer, Usage, Use};
use crate::program::At;
use vocable_ir::*;

/// How many containers deep a value is followed.
const MAX_WRAPS: usize = 3;
const STATES_PER_HOP: usize = 8;
/// A container that holds the value and reaches more nodes than this has escaped.
const MAX_WRAPPED_STATES: usize = 1_500;
/// A slot's value or a base class seldom comes back out of a container, and is followed less far.
const MAX_WRAPPED_VALUE_STATES: usize = 120;

/// One container around the followed value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wrap {
    shape: Shape,
    /// `None` if the value may be anywhere in it.
    key: Option<Word>,
}

/// A node that holds the followed value, perhaps inside containers. Following `x`, the node `{"a": [x]}` has two wraps:
/// a mapping with the key `a`, and then a sequence.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    at: At,
    context: Context,
    /// The containers around it, outermost first.
    wraps: [Option<Wrap>; MAX_WRAPS],
    /// It is a method that has been given its receiver.
    bound: bool,
    /// It was read from a receiver that is not known, so a call counts only if its arguments fit.
    guessed: bool,
}

impl State {
    fn outer(self) -> Option<Wrap> {
        self.wraps[0]
    }

    fn unwrapped(mut self) -> State {
        self.wraps[0] = None;
        self.wraps.rotate_left(1);
        self
    }

    fn moved(self, at: At, context: Context) -> State {
        State { at, context, ..self }
    }
}

struct Walk<'t, 'p> {
    tracer: &'t mut Tracer<'p>,
    following: Following,
    origin: At,
    states: IndexSet<State, FxBuildHasher>,
    /// How many states there are at each [`Depth`].
    counts: [usize; 3],
    found: Uses,
    /// Once a mutable container has escaped it may hold anything, so finding more of its changes would not help.
    ends_at_escape: bool,
    /// States at this depth or more are no longer followed.
    given_up: Option<Depth>,
}

impl<'p> Tracer<'p> {
    /// Where the value of the expression at `at` goes.
    pub fn uses(&mut self, at: At, context: Context, following: Following) -> Uses {
        self.found(Question::Uses(at, context, following), at, &|tracer| tracer.walk(at, &[], context, following))
    }

    /// The uses of what is at `path` inside the value of `at`. A step of `None` is any key.
    pub fn uses_of_part(&mut self, at: At, path: &[Option<Word>], context: Context, following: Following) -> Uses {
        let walk = |tracer: &mut Self| Answer { uses: tracer.walk(at, path, context, following), ..Answer::default() };
        let question = Question::Uses(at, context, following);
        self.as_one(|tracer| tracer.noting(question, at, |tracer| tracer.noting_round(walk))).uses
    }

    /// The expressions that are seen to get the value at `at`: itself, or if `may_be_wrapped` also inside a container.
    pub fn reached(&mut self, at: At, may_be_wrapped: bool) -> Vec<At> {
        let states = |tracer: &mut Self| tracer.walked(at, &[], Context::LIVE, Following::Value).states;
        self.as_one(|tracer| tracer.aside(states))
            .iter()
            .filter(|it| may_be_wrapped || it.outer().is_none())
            .map(|it| it.at)
            .collect()
    }

    fn walk(&mut self, at: At, path: &[Option<Word>], context: Context, following: Following) -> Uses {
        self.walked(at, path, context, following).found
    }

    fn walked(&mut self, at: At, path: &[Option<Word>], context: Context, following: Following) -> Walk<'_, 'p> {
        let is_readonly =
            matches!(self.program.kind(at), Kind::Object(object) if object.mutability != Mutability::Mutable);
        let ends_at_escape = following == Following::Container && !is_readonly;
        let (states, found) = Default::default();
        let mut walk =
            Walk { tracer: self, following, origin: at, states, counts: [0; 3], found, ends_at_escape, given_up: None };
        let wraps = std::array::from_fn(|depth| path.get(depth).map(|key| Wrap { shape: Shape::Record, key: *key }));
        if path.len() <= MAX_WRAPS {
            walk.reach(State { at, context, wraps, bound: false, guessed: false });
        }
        let mut done = 0;
        while let Some(state) = walk.states.get_index(done).copied().filter(|_| walk.given_up != Some(Depth::Itself)) {
            if done % STATES_PER_HOP == 0 && !walk.tracer.afford(1) {
                walk.found.escape(Reason::Limit, at);
                break;
            }
            done += 1;
            if !walk.is_given_up(state) {
                walk.visit(state);
            }
        }
        walk
    }
}

impl Walk<'_, '_> {
    /// Whether this is a *search*: it looks for some uses, and ignores where the value gets out of sight. The other
    /// walks back a proof, and must account for everywhere that the value goes.
    fn is_search(&self) -> bool {
        !matches!(self.following, Following::Container | Following::Callable)
    }

    fn is_function(&self, state: State) -> bool {
        state.outer().is_none() && self.tracer.program.function(self.origin).is_some()
    }

    /// Queues `state` to be visited, unless it has been.
    fn reach(&mut self, state: State) {
        if self.is_given_up(state) || !self.has_field(state) || !self.states.insert(state) {
            return;
        }
        let is_seldom_back = matches!(self.following, Following::Value | Following::Heirs | Following::Field(_));
        let limit = if is_seldom_back { MAX_WRAPPED_VALUE_STATES } else { MAX_WRAPPED_STATES };
        let depth = self.depth(state);
        self.counts[depth as usize] += 1;
        if depth != Depth::Itself && self.counts[depth as usize] > limit {
            self.escape(state, state.at, Reason::Limit);
            self.give_up(depth);
        }
    }

    /// Notes a use, if the node is the value itself and not a container around it.
    fn record(&mut self, state: State, user: At, usage: Usage) {
        if state.outer().is_none() {
            self.found.add(Use { context: state.context, ..Use::plain(user, state.at.node, usage) });
        }
    }

    fn escape(&mut self, state: State, at: At, cause: Reason) {
        let reason = match (cause, self.following) {
            (Reason::Limit, Following::Heirs) if state.outer().is_none() => cause,
            (Reason::Limit, Following::Field(_)) if state.wraps[1].is_none() => cause,
            (_, Following::Heirs | Following::Key | Following::Value | Following::Query | Following::Field(_)) => {
                return;
            }
            // A library only reads a filter.
            (Reason::ExternalCode, _) if self.is_in_filter(state) => return,
            (Reason::Unparsed | Reason::Limit, _) => cause,
            (_, Following::Container) => Reason::EscapedContainer,
            (_, Following::Callable) => Reason::EscapedFunction,
        };
        let depth = self.depth(state);
        self.found.add(Use { depth, ..Use::plain(at, at.node, Usage::Escape(reason)) });
        if self.ends_at_escape {
            self.give_up(depth);
        }
    }

    fn depth(&self, state: State) -> Depth {
        match state.wraps.iter().flatten().last() {
            _ if matches!(self.following, Following::Field(_)) && state.wraps[1].is_none() => Depth::Itself,
            Some(Wrap { key: Some(key), .. })
                if self.following == Following::Container && self.tracer.slots.may_be_slot(*key) =>
            {
                Depth::InSlot
            }
            Some(_) => Depth::Inside,
            None => Depth::Itself,
        }
    }

    fn give_up(&mut self, depth: Depth) {
        self.given_up = Some(self.given_up.map_or(depth, |known| known.min(depth)));
    }

    fn is_given_up(&self, state: State) -> bool {
        self.given_up.is_some_and(|depth| depth <= self.depth(state))
    }

    fn visit(&mut self, state: State) {
        if matches!(self.following, Following::Field(_)) && state.outer().is_some() && self.held(state) {
            return;
        }
        let module = self.tracer.program.module(state.at.unit);
        match module.kind(state.at.node) {
            Kind::Assign { variable, .. } => self.assigned(state, *variable),
            Kind::Object(_) => self.methods_of(state),
            _ => {}
        }
        let own_model = module.modelling(state.at.node);
        for user in module.users(state.at.node).iter().map(|user| state.at.to(*user)) {
            if module.modelling(user.node) != own_model {
                let context = self.side_context(state);
                if !self.tracer.aside(|tracer| tracer.runs(user, context)) {
                    continue;
                }
            }
            self.step(state, user);
        }
    }

    /// The context for side questions about the code around the value, such as what a call's callee is. A search seals
    /// it, since callers are not worth finding for that.
    fn side_context(&mut self, state: State) -> Context {
        if self.is_search() { self.tracer.sealed(state.context) } else { state.context }
    }

    /// Takes the value from its node to `user`, which has that node as an operand. Each kind of node is named here, so
    /// that a new one cannot lose a value unnoticed.
    #[deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]
    fn step(&mut self, state: State, user: At) {
        let (kind, node) = (self.tracer.program.kind(user), state.at.node);
        let onward = state.moved(user, state.context);
        if kind.has_key(node) {
            self.record(state, user, Usage::Key);
        }
        match kind {
            Kind::Assign { .. } | Kind::Either(_) | Kind::Await(_) | Kind::Typed { .. } | Kind::Starred { .. } => {
                self.reach(onward)
            }
            Kind::Logic { operator: Logic::And, left, .. } if *left == node && !self.is_search() => {}
            Kind::Logic { .. } => self.reach(onward),
            Kind::Block(items) if items.last() == Some(&node) => self.reach(onward),
            Kind::Branch { arms, .. } if arms.iter().any(|arm| arm.then == node) => self.reach(onward),
            Kind::Overloaded(it)
                if it.in_place
                    && it.operands[0] == node
                    && (state.outer().is_some() || self.following == Following::Container) =>
            {
                self.reach(onward)
            }
            // In `a.concat(b)`, a list `b` gives only its elements, which the `sequence` node follows. This keeps the
            // next arm from passing the list on whole.
            Kind::Overloaded(it)
                if it.operands.contains(&node) && state.outer().is_some_and(|outer| outer.shape == Shape::Sequence) => {
            }
            Kind::Overloaded(it) if [Some(it.otherwise), Some(it.sequence), it.mapping].contains(&Some(node)) => {
                self.reach(onward)
            }
            Kind::Compute { operation, operands }
                if self.is_search()
                    && keeps_text(self.tracer.program.module(user.unit), *operation, operands) == Some(node) =>
            {
                self.reach(onward)
            }
            Kind::Compute { operation: Operation::Add | Operation::Interpolate, .. }
                if self.following == Following::Value =>
            {
                self.record(state, user, Usage::Spliced)
            }
            Kind::Compute { .. } if self.following == Following::Query => self.reach(onward),
            Kind::Opaque { result: Opacity::Unknown(_), .. } | Kind::Read { .. }
                if self.following == Following::Query && state.outer().is_none() =>
            {
                self.record(state, user, Usage::Handed)
            }
            Kind::Opaque { result: Opacity::Escape(reason), .. } => self.escape(state, user, *reason),
            Kind::Validate { value, .. } if *value == node && self.is_search() => self.reach(onward),
            Kind::Validate { value, schema } if *value == node && !self.tracer.is_validator(user.to(*schema)) => {
                self.escape(state, user, Reason::ExternalCode)
            }
            // A library that only looks at a container may still call a function.
            Kind::Opaque { result: Opacity::Unknown(_), .. } | Kind::Compute { .. } if self.is_function(state) => {
                self.escape(state, user, Reason::ExternalCode);
            }
            Kind::Test { test: Test::Within, subject, .. }
                if self.following == Following::Value && *subject != node =>
            {
                self.part_of(state, Part::Elements)
                    .into_iter()
                    .for_each(|element| self.record(element, user, Usage::Tested));
            }
            Kind::Test { .. } if self.following == Following::Value => self.record(state, user, Usage::Tested),
            Kind::Read { target, .. } if *target == node => self.read(state, user),
            Kind::View { part, .. } => self.view(state, user, *part),
            Kind::Store { .. } | Kind::Merge { .. } | Kind::Disturb(_) => self.change(state, user),
            Kind::Object(object) => self.wrap_in(state, user, state.context, object.shape, &object.entries),
            Kind::Class(class) => self.class(state, user, class),
            Kind::Function(function) => self.default(state, *function),
            Kind::Call(call) => self.call(state, user, call),
            Kind::Captures { .. } => {
                self.tracer
                    .program
                    .captured(user, node)
                    .into_iter()
                    .for_each(|read| self.reach(state.moved(read, Context::ANY)));
            }
            Kind::Return(_) => self.returned(state, user),
            // In any way that is not handled above, these only look at the value, and give something else.
            Kind::Opaque { result: Opacity::NoText | Opacity::Unknown(_), .. }
            | Kind::Compute { .. }
            | Kind::Not(_)
            | Kind::Test { .. }
            | Kind::Read { .. }
            | Kind::Validate { .. } => {}
            // Each meaning of the operator is a node of its own, which has the operands too.
            Kind::Overloaded(_) => {}
            // These take an instance. One is never followed: its fields are found by their names.
            Kind::Super(_) | Kind::ClassOf(_) => {}
            // The value is a statement's or a condition's, and is dropped.
            Kind::Block(_) | Kind::Branch { .. } | Kind::Loop(_) | Kind::Breakable { .. } | Kind::Try(_) => {}
            // These have no operand.
            Kind::Text(_)
            | Kind::Absent(_)
            | Kind::Scalar(_)
            | Kind::Variable(_)
            | Kind::Parameter(_)
            | Kind::Import { .. }
            | Kind::ThisModule
            | Kind::Piece(_)
            | Kind::Type(_)
            | Kind::Break(_)
            | Kind::Continue(_)
            | Kind::Throw => {}
        }
    }
}

/// The operand that the result of an operation may well equal.
fn keeps_text(module: &Module, operation: Operation, operands: &[NodeId]) -> Option<NodeId> {
    match operation {
        Operation::Show | Operation::Lower | Operation::Upper | Operation::Trim { .. } | Operation::Replace { .. } => {
            operands.first().copied()
        }
        Operation::Interpolate => {
            let mut parts = operands.iter().filter(|it| !matches!(module.kind(**it), Kind::Text(it) if it.is_empty()));
            parts.next().copied().filter(|_| parts.next().is_none())
        }
        _ => None,
    }
}
