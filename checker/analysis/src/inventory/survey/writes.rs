//! The places that are given a value: fields, arguments, results, variables and the items of lists.

use rustc_hash::FxHashSet;

use super::waivers::is_cast;
use super::{Closed, Misfit, Seen, Sighting, Walk, texts};
use crate::inventory::{Misuse, Name};
use crate::program::At;
use crate::sites::{notes, operators};
use crate::trace::{Atom, Context, Selector, Step, Values};
use crate::types::{Env, Ty, Types};
use vocable_ir::*;

/// How many wrong strings can come to one place, before the trace is likelier to be wrong than the code.
const MAX_STRAYS: usize = 2;

/// One value that a node gives to a place, with the name of the field if that is one.
type Given = (NodeId, Option<Word>);

fn is_own_name(variable: &str) -> bool {
    variable.starts_with(char::is_alphabetic) && !variable.to_lowercase().ends_with("props")
}

impl Walk<'_> {
    pub(super) fn writes(&mut self, at: At) {
        let (program, module) = (self.program, self.program.module(at.unit));
        let name = |key: NodeId| module.kind(key).literal();
        let given: Vec<Given> = match module.kind(at.node) {
            Kind::Object(object) if !object.defines => {
                let items = object.entries.iter().filter(|it| !matches!(it, Entry::Spread(_) | Entry::Elements(_)));
                items.map(|it| (it.value(), it.key().and_then(name))).collect()
            }
            Kind::Call(call) => {
                let options = program.language(at.unit).conventions().field_options;
                let has_fields = !matches!(call.model, Some((Trigger::Method | Trigger::Unscanned, _)));
                let field = |it: &Argument| match it.passing {
                    Passing::Keyword(key) if has_fields => name(key).filter(|it| !options.contains(&it.as_str())),
                    _ => None,
                };
                let whole =
                    call.arguments.iter().filter(|it| !matches!(it.passing, Passing::Elements | Passing::Keywords));
                whole.map(|it| (it.value, field(it))).collect()
            }
            Kind::Class(class) if !matches!(class.form, Form::Enum(_)) => {
                class.fields.iter().filter_map(|it| Some((it.value?, Some(it.name)))).collect()
            }
            Kind::Function(id) => {
                module.function(*id).parameters.iter().filter_map(|it| Some((it.default?, None))).collect()
            }
            Kind::Store { key, value, .. } => vec![(*value, key.and_then(name))],
            Kind::Assign { .. } if self.is_unbound(at) => return,
            Kind::Assign { variable, value } if module.variable(*variable).annotation.is_some() => vec![(*value, None)],
            // Code casts a value to ask whether it fits, as in `ALL.includes(text as Status)`. So only a place that the
            // value is then given to counts.
            Kind::Typed { value, .. } if is_cast(program, at) && name(*value).is_none() => return,
            Kind::Typed { value, .. } | Kind::Return(value) => vec![(*value, None)],
            // The default in `const { size = "small" } = props`. One for another object's field is only a fallback.
            Kind::Logic { operator: Logic::Default(_), left, right } if module.modelling(at.node).is_none() => {
                if let Kind::Text(text) = *module.kind(*right)
                    && let Kind::Read { target, .. } = *module.kind(*left)
                    && !matches!(*module.kind(target), Kind::Variable(id) if is_own_name(&module.variable(id).name))
                    && let Some(closed) = self.declared(at.to(*left))
                {
                    self.misfits(Misuse::Written, at.to(*right), &[(text, at.to(*right))], &closed);
                }
                return;
            }
            _ => return,
        };
        for (position, (value, field)) in given.into_iter().enumerate() {
            let mut choices = Vec::new();
            self.choices(at.to(value), 6, &mut choices);
            if choices.is_empty() {
                continue;
            }
            let expected = self.expected(at, value);
            let closed = self.taken(&expected).filter(|_| !self.is_unbound(at));
            let (listing, lists) = (closed.as_ref().and_then(Closed::first), self.elements(&expected, at));
            if let Some(closed) = closed.or_else(|| self.taken(&lists)) {
                let is_pattern = closed.is_pattern || self.is_filter(at);
                choices
                    .iter()
                    .for_each(|it| self.write(*it, &Closed { is_pattern, ..closed.clone() }, listing.is_none()));
            } else if let ([only], None) = (&choices[..], field) {
                self.argument(at, position, *only);
            }
            field.into_iter().for_each(|field| self.sight(at, field, at.to(value), listing));
        }
    }

    /// The expressions that a value is one of, as far as they may be strings or hold some.
    fn choices(&self, at: At, nesting: usize, found: &mut Vec<At>) {
        let inner: Vec<NodeId> = match self.program.kind(at) {
            Kind::Logic { operator: Logic::And, right, .. } => vec![*right],
            Kind::Logic { left, right, .. } => vec![*left, *right],
            Kind::Branch { arms, .. } => arms.iter().map(|it| it.then).collect(),
            Kind::Either(choices) => choices.to_vec(),
            Kind::Block(items) => items.last().copied().into_iter().collect(),
            _ if self.is_waved_through(at) => return,
            Kind::Await(value) | Kind::Typed { value, .. } => vec![*value],
            Kind::Object(_) if operators::is_operator(self.program, at) => return found.push(at),
            Kind::Text(_) | Kind::Variable(_) | Kind::Read { .. } | Kind::Call(_) | Kind::View { .. } => {
                return found.push(at);
            }
            _ => return,
        };
        inner.into_iter().filter(|_| nesting > 0).for_each(|it| self.choices(at.to(it), nesting - 1, found));
    }

    /// The type of the place itself. Where its value goes on to is for that place to say, since a test may come between.
    fn expected(&mut self, user: At, value: NodeId) -> Types {
        let module = self.program.module(user.unit);
        let annotation = match *module.kind(user.node) {
            Kind::Typed { annotation, .. } => Some(annotation),
            Kind::Assign { variable, .. } => module.variable(variable).annotation,
            _ => None,
        };
        match annotation {
            Some(annotation) => self.typing.annotation(user.to(annotation), Env::EMPTY),
            None => self.typing.expected_by(user, value, Env::EMPTY),
        }
    }

    fn is_filter(&mut self, at: At) -> bool {
        let wanted = matches!(self.program.kind(at), Kind::Object(_)).then(|| self.typing.wanted(at, Env::EMPTY));
        wanted.is_some_and(|it| self.typing.has(&it, Ty::is_filter))
    }

    fn write(&mut self, at: At, closed: &Closed, is_list: bool) {
        let (program, what) = (self.program, if closed.is_pattern { Misuse::Tested } else { Misuse::Written });
        match *program.kind(at) {
            Kind::Text(_) if is_list => return,
            Kind::Text(text) => return self.misfits(what, at, &[(text, at)], closed),
            Kind::Object(_) => {
                let values = self.tracer.eval(at, Context::SEALED);
                let (tested, written) =
                    (operators::tested(&mut self.tracer, &values), operators::written(&mut self.tracer, &values));
                for (what, values) in [(Misuse::Tested, tested), (Misuse::Written, written)] {
                    let mut own = texts(&values);
                    own.retain(|it| program.extent(at).contains(program.extent(it.1)));
                    self.misfits(what, at, &own, closed);
                }
                return;
            }
            _ => {}
        }
        // What has a closed type was checked where it got it, and tests may have narrowed it since.
        let types = self.typing.of(at, Env::EMPTY);
        let types = if is_list && self.typing.has(&types, |it| matches!(it, Ty::List(_))) {
            self.elements(&types, at)
        } else {
            types
        };
        if self.held(&types).is_some_and(|it| it.others.iter().all(|it| closed.allows(*it))) {
            return;
        }
        let mut values = self.tracer.ahead(|it| it.eval(at, Context::LIVE));
        if is_list {
            values = values.flat_map(|atom| match atom {
                Atom::Object { at, context } => self.tracer.aside(|it| it.written_part(at, context, Selector::Values)),
                _ => Values::default(),
            });
        }
        let values = self.tracer.wire(&values);
        let is_stray = |atom: Atom| matches!(atom, Atom::Text { text, .. } if !closed.allows(text));
        let distinct = |values: &Values| texts(values).iter().map(|it| it.0).collect::<FxHashSet<_>>().len();
        // So many are the sign of a helper or a component that several fields share.
        let strays = distinct(&values.filter(is_stray));
        if strays > MAX_STRAYS || strays > 1 && strays * 2 > distinct(&values) {
            return;
        }
        for (atom, trail) in values.trailed().filter(|it| is_stray(it.0)) {
            let Atom::Text { text, origin } = atom else { continue };
            // A string that is put together has each combination of its parts, and some never occur.
            if program.literal(origin).is_none() && matches!(program.kind(origin), Kind::Compute { .. }) {
                continue;
            }
            let mut way = self.tracer.waypoints(trail).into_iter();
            if self.is_of_another_set(origin, text)
                || way.any(|it| it.step == Step::Stored && self.is_blind_store(it.at))
            {
                continue;
            }
            let (way, closed) = (notes(&self.tracer, trail), closed.clone());
            self.found.misfits.push(Misfit { what, text, at, origin, way, closed });
        }
    }

    /// Whether a string is right where it is spelt. Casts and tests of a tag, which the tracer may not see, then keep it
    /// from the places of other sets.
    fn is_of_another_set(&mut self, origin: At, text: Word) -> bool {
        if self.program.enum_of(origin).is_some() || matches!(self.program.kind(origin), Kind::Type(_)) {
            return true;
        }
        self.program.module(origin.unit).users(origin.node).iter().any(|user| {
            let expected = self.expected(origin.to(*user), origin.node);
            self.taken(&expected).is_some_and(|it| it.allows(text))
        })
    }

    /// The tracer takes a store into an object of no known type for one into any object that has such a field, and a
    /// merge for a store under any key.
    fn is_blind_store(&mut self, stored: At) -> bool {
        let module = self.program.module(stored.unit);
        module.users(stored.node).iter().copied().chain([stored.node]).any(|node| match *module.kind(node) {
            Kind::Store { target, key: Some(_), .. } => {
                let holders = self.typing.of(stored.to(target), Env::EMPTY);
                self.typing.has(&holders, Ty::is_lost)
            }
            Kind::Merge { .. } => true,
            _ => false,
        })
    }

    fn argument(&mut self, call: At, position: usize, value: At) {
        let program = self.program;
        let (Kind::Call(written), Kind::Text(text)) = (program.kind(call), program.kind(value)) else { return };
        let name = words_in(program.text(call.to(written.callee))).last().filter(|_| written.model.is_none());
        if let Some((_, name)) = name.filter(|_| !text.contains(char::is_whitespace)) {
            self.found.arguments.entry((word(name), position)).or_default().push((*text, value));
        }
    }

    fn sight(&mut self, at: At, field: Word, value: At, listing: Option<At>) {
        let (program, source) = (self.program, self.tracer.source(value));
        // A column's default is in a call.
        let is_constant =
            self.is_constant(value) || program.class(at).is_some() && matches!(program.kind(source), Kind::Call(_));
        let name = (!is_constant && listing.is_none() && !matches!(program.kind(source), Kind::Read { .. }))
            .then(|| Name::of(&field));
        let name = name.filter(|it| self.listed.contains(it));
        if program.language(at.unit).conventions().names_member(&field) || !is_constant && name.is_none() {
            return;
        }
        let types = match *program.kind(at) {
            Kind::Class(_) => self.typing.instance(at).into(),
            Kind::Store { target, .. } => self.typing.holders(at.to(target), Env::EMPTY),
            Kind::Call(_) => self.typing.keywords(at, Some(field), Env::EMPTY),
            _ => self.typing.wanted(at, Env::EMPTY),
        };
        let class = self.only_class(&types);
        // What a row is given is worth a search of the callers.
        let context = match name {
            Some(_) if class.is_some_and(|it| program.is_row(it)) => Context::LIVE,
            Some(name) if name.word_count() < 2 || name.is_common() => return,
            _ => Context::SEALED,
        };
        let values = self.tracer.aside(|tracer| {
            let values = tracer.eval(value, context);
            tracer.wire(&values)
        });
        let is_read = |trail| self.tracer.waypoints(trail).iter().any(|it| it.step == Step::Stored);
        let texts = texts(&values.trailed().filter(|it| is_constant || !is_read(it.1)).map(|it| it.0).collect());
        if texts.is_empty() {
            return;
        }
        let how = if program.literal(value).is_some() { Seen::Spelt } else { Seen::Written };
        self.found.sightings.push(Sighting { field, at, class, texts, how, listing });
    }
}
