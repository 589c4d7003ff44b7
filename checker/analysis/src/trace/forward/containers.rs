//! The value goes into containers, and comes out of them.

use super::{MAX_WRAPS, State, Walk, Wrap};
use crate::program::At;
use crate::trace::call::Effort;
use crate::trace::{Atom, Context, Following, Usage};
use crate::types::{Env, Ty};
use vocable_ir::*;

impl Walk<'_, '_> {
    /// Goes on at `container`, into which the node of `state` has been put.
    pub(super) fn wrap(&mut self, state: State, container: At, context: Context, wrap: Wrap) {
        if state.wraps[MAX_WRAPS - 1].is_some() {
            // Filters nest deeply, and no code reaches that far back into one.
            if !self.is_in_filter(state) {
                self.escape(state, container, Reason::Limit);
            }
            return;
        }
        let mut wrapped = state.moved(container, context);
        wrapped.wraps.rotate_right(1);
        wrapped.wraps[0] = Some(wrap);
        self.reach(wrapped);
    }

    /// Whether a container is followed, and one of those around it is a query's filter.
    pub(super) fn is_in_filter(&mut self, state: State) -> bool {
        if self.following != Following::Container || state.outer().is_none() {
            return false;
        }
        let mut typing = self.tracer.typing();
        let mut expected = typing.expected(state.at, Env::EMPTY);
        state.wraps.iter().flatten().any(|wrap| {
            let is_filter = typing.has(&expected, Ty::is_filter);
            expected = typing.expected_part(&expected, wrap.key, state.at, Env::EMPTY);
            is_filter
        })
    }

    /// Whether to follow the value into this container. A search enters only sequences, `**kwargs`, a record that is
    /// passed to a call or holds a slot's value or a query, and for a key a top-level constant. Rows of data go
    /// everywhere, and would cost more than they tell.
    pub(super) fn is_worth_entering(&self, container: At, shape: Shape) -> bool {
        let module = self.tracer.program.module(container.unit);
        !self.is_search()
            || matches!(self.following, Following::Field(_))
            || shape == Shape::Sequence
            || matches!(module.kind(container.node), Kind::Parameter(_))
            || self.following == Following::Key && module.node(container.node).function == FunctionId::TOP
            || shape == Shape::Record
                && (matches!(self.following, Following::Value | Following::Query)
                    || module.users(container.node).iter().any(|user| matches!(module.kind(*user), Kind::Call(_))))
    }

    /// Goes on at `container`, for each of its `entries` that holds the value.
    pub(super) fn wrap_in(&mut self, state: State, container: At, context: Context, shape: Shape, entries: &[Entry]) {
        if !self.is_worth_entering(container, shape) {
            return;
        }
        let program = self.tracer.program;
        // Any sequence but a tuple may be reordered later.
        let is_fixed = !matches!(program.kind(container), Kind::Object(it) if it.mutability != Mutability::Frozen)
            || self.is_search();
        for (position, entry) in entries.iter().enumerate() {
            if entry.key() == Some(state.at.node) && !self.is_search() {
                self.escape(state, container, Reason::DynamicKey);
            }
            let key = match *entry {
                _ if entry.value() != state.at.node => continue,
                Entry::Pair { key, .. } => program.literal(state.at.to(key)),
                Entry::Item(_) if is_fixed && entries[..position].iter().all(|it| matches!(it, Entry::Item(_))) => {
                    Some(word(&position.to_string()))
                }
                Entry::Item(_) | Entry::Many(_) => None,
                Entry::Elements(_) => {
                    if let Some(element) = self.part_of(state, Part::Elements) {
                        self.wrap(element, container, context, Wrap { shape, key: None });
                    }
                    continue;
                }
                Entry::Spread(_) => {
                    if let Some(outer) = state.outer().filter(|outer| outer.shape != Shape::Sequence) {
                        self.wrap(state.unwrapped(), container, context, Wrap { shape, ..outer });
                    }
                    continue;
                }
            };
            // A value that goes under a slot's key stops here: each read of that slot is followed on its own.
            if self.following != Following::Value || key.is_none_or(|key| !self.tracer.slots.is_plain_field(key)) {
                self.wrap(state, container, context, Wrap { shape, key });
            }
        }
    }

    /// `state` after that part is taken from its node, as a loop over `[x]` gets `x` back. `None` if the value is not
    /// in that part.
    pub(super) fn part_of(&self, mut state: State, part: Part) -> Option<State> {
        let Some(Wrap { shape, key }) = state.outer() else {
            // A slot's list and its elements are followed as one value.
            return (self.following == Following::Value && matches!(part, Part::Elements | Part::Values))
                .then_some(state);
        };
        match (shape, part) {
            (Shape::Sequence | Shape::Record, Part::Nth(position)) => {
                key.is_none_or(|key| key == position.to_string()).then(|| state.unwrapped())
            }
            (Shape::Sequence, Part::Elements | Part::Pairs) | (_, Part::Values) => Some(state.unwrapped()),
            // It may be a set, whose keys are its elements.
            (Shape::Sequence, Part::Keys) if !self.is_search() => Some(state.unwrapped()),
            (Shape::Table, Part::Elements | Part::Nth(_)) => {
                state.wraps[0] = Some(Wrap { shape: Shape::Sequence, key: Some(word("1")) });
                Some(state)
            }
            _ => None,
        }
    }

    pub(super) fn view(&mut self, state: State, user: At, part: Part) {
        if let Some(inner) = self.part_of(state, part) {
            self.reach(inner.moved(user, state.context));
        }
    }

    /// The node of `state` is the target of the read `user`, as `x` is in `x.name` and `x[key]`.
    pub(super) fn read(&mut self, state: State, user: At) {
        let program = self.tracer.program;
        let Kind::Read { key, access, .. } = *program.kind(user) else { return };
        let name = program.literal(user.to(key)).filter(|name| access != Access::Item && name.parse::<i64>().is_err());
        let own_shape = || self.tracer.shape(Atom::Object { at: self.origin, context: state.context });
        let shape = state
            .outer()
            .map(|outer| outer.shape)
            .or_else(|| own_shape().filter(|_| self.following == Following::Container));
        let call = program.module(user.unit).call_of(user.node).map(|call| user.to(call));
        let is_class = !matches!(program.kind(self.origin), Kind::Function(_));
        match (name, shape, call) {
            (Some(name), None, _) if self.is_search() && name == MEMBER_VALUE => {
                self.reach(state.moved(user, state.context))
            }
            // A slot's list and its elements are followed as one value.
            (None, None, _) if self.following == Following::Value && self.tracer.typing().is_collection(state.at) => {
                self.reach(state.moved(user, state.context))
            }
            _ if self.is_search() => {}
            (Some(_), Some(Shape::Record), Some(call)) => self.receive(state, call),
            (Some(_), Some(Shape::Record), None) | (None, ..) => {}
            (Some(_), None, _) if is_class => {}
            (Some(_), _, Some(call)) if !self.tracer.dispatch(call, state.context, Effort::Quick).modelled => {
                self.escape(state, call, Reason::ExternalCode);
            }
            (Some(name), _, None) if program.models(user.unit).library.method(&name).is_some_and(Meaning::mutates) => {
                self.escape(state, user, Reason::ExternalCode)
            }
            _ => {}
        }
        let Some(outer) = state.outer().filter(|outer| name.is_none() || outer.shape == Shape::Record) else { return };
        let is_from_end =
            outer.shape == Shape::Sequence && program.literal(user.to(key)).is_none_or(|key| key.starts_with('-'));
        if is_from_end || outer.key.is_none_or(|wanted| self.tracer.may_be(user.to(key), state.context, wanted)) {
            self.reach(state.unwrapped().moved(user, state.context));
        }
    }

    /// The node of `state` is an operand of a store, a merge or a removal: its target, its key, or what it stores.
    pub(super) fn change(&mut self, state: State, user: At) {
        let (program, node) = (self.tracer.program, state.at.node);
        let (target, source, key) = match *program.kind(user) {
            Kind::Store { target, value, key, .. } => (target, Some(value), key),
            Kind::Merge { target, source, .. } => (target, Some(source), None),
            Kind::Disturb(target) => (target, None, None),
            _ => return,
        };
        if target == node {
            self.record(state, user, Usage::Target);
        }
        if key == Some(node) {
            self.escape(state, user, Reason::DynamicKey);
        }
        if source != Some(node) {
            return;
        }
        let (state, key) = match (program.kind(user), state.outer()) {
            (Kind::Merge { .. }, None) => return,
            (Kind::Merge { .. }, Some(outer)) => {
                (state.unwrapped(), outer.key.filter(|_| outer.shape != Shape::Sequence))
            }
            _ => {
                self.reach(state.moved(user, state.context));
                (state, key.and_then(|key| program.literal(user.to(key))))
            }
        };
        let is_item = matches!(program.kind(user), Kind::Store { access: Access::Item, .. } | Kind::Merge { .. });
        if self.following == Following::Value && key.is_some_and(|key| is_item || self.tracer.slots.may_be_slot(key)) {
            return;
        }
        let context = self.side_context(state);
        for holder in self.tracer.aside(|tracer| tracer.eval(user.to(target), context)).iter() {
            match (holder, self.tracer.shape(holder), key) {
                (Atom::Object { at, context: made }, Some(shape), _) if self.is_worth_entering(at, shape) => {
                    let made = match made {
                        _ if context == state.context => made,
                        _ if made == context => state.context,
                        _ => self.tracer.rooted(made, Context::ANY),
                    };
                    self.wrap(state, at, made, Wrap { shape, key: key.filter(|_| shape != Shape::Sequence) });
                }
                (Atom::Instance { class, .. } | Atom::Class { at: class, .. }, _, Some(name)) => {
                    // A function that is stored in a class is a method of its instances.
                    if matches!(holder, Atom::Class { .. })
                        && self.is_function(state)
                        && !program.language(user.unit).traits().has_distant_methods
                    {
                        self.attribute(State { bound: true, ..state }, class, name, None);
                    }
                    self.attribute(state, class, name, None)
                }
                (Atom::Absent(_) | Atom::Vacant { .. } | Atom::Scalar(_) | Atom::Text { .. }, ..) => {}
                _ => {
                    let mut stored = state;
                    stored.wraps[0] = state.outer().or(Some(Wrap { shape: Shape::Mapping, key }));
                    self.escape(stored, user, Reason::ExternalCode)
                }
            }
        }
    }
}
