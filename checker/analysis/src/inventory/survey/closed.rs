//! The strings that a type allows, if it lists them.

use indexmap::IndexMap;

use super::{Carrier, Walk, texts};
use crate::program::At;
use crate::types::{Env, Purpose, Ty, TypeId, Types};
use vocable_ir::*;

#[derive(Clone, Default)]
pub(crate) struct Closed {
    /// Each with the place that lists it.
    pub values: IndexMap<Word, At>,
    /// What else may stand there: a fallback that the code gives, or the name of an enum's member.
    pub others: Vec<Word>,
    /// The annotations and enums that list them.
    pub listings: Vec<At>,
    /// The field that has the type.
    pub field: Option<Carrier>,
    /// It is the type of a pattern, which tests a value and writes none.
    pub is_pattern: bool,
}

impl Closed {
    pub fn allows(&self, text: Word) -> bool {
        text.is_empty() || self.values.contains_key(&text) || self.others.contains(&text)
    }

    pub fn first(&self) -> Option<At> {
        self.values.values().next().copied()
    }

    pub(super) fn absorb(&mut self, other: Closed) {
        other.values.into_iter().for_each(|(text, origin)| _ = self.values.entry(text).or_insert(origin));
        self.others.extend(other.others);
        self.listings.extend(other.listings);
        self.field = self.field.or(other.field);
    }
}

impl Walk<'_> {
    /// What a place of these types takes. One that is only seen to hold some string, as `useState("a")` is, takes any.
    pub(super) fn taken(&mut self, types: &Types) -> Option<Closed> {
        self.listed_by(types, true)
    }

    /// What a value of these types can be.
    pub(super) fn held(&mut self, types: &Types) -> Option<Closed> {
        self.listed_by(types, false)
    }

    fn listed_by(&mut self, types: &Types, is_place: bool) -> Option<Closed> {
        let mut closed = Closed::default();
        let is_closed = types.iter().all(|arm| self.add_arm(arm, is_place, &mut closed));
        (is_closed && !closed.values.is_empty()).then_some(closed)
    }

    /// What the expression at `at` can be. A test of a union's tag does not count, since an arm that it has ruled out
    /// is still one of the set.
    pub(super) fn declared(&mut self, at: At) -> Option<Closed> {
        let source = self.tracer.source(at);
        let own = self.typing.of(at, Env::EMPTY);
        let mut closed = self.held(&own)?;
        if let Kind::Read { target, key, access, .. } = *self.program.kind(source)
            && let Some(name) = self.program.literal(at.to(key))
        {
            let whole = self.typing.of(at.to(target), Env::EMPTY);
            let whole = self.typing.member(&whole, name, access, source, Env::EMPTY);
            self.held(&whole).into_iter().for_each(|it| closed.absorb(it));
        }
        Some(closed)
    }

    /// The elements of those of `types` that are lists.
    pub(super) fn elements(&mut self, types: &Types, at: At) -> Types {
        let lists = types.filter(|it| matches!(self.typing.ty(it), Ty::List(_)));
        if lists.len() < types.len() { Types::default() } else { self.typing.element(&lists, Part::Elements, at) }
    }

    /// False if the arm allows a string that nothing lists.
    fn add_arm(&mut self, arm: TypeId, is_place: bool, closed: &mut Closed) -> bool {
        let program = self.program;
        if let Some(listing) = self.typing.mark(arm) {
            return self.add_listing(listing, closed);
        }
        match self.typing.ty(arm) {
            Ty::Field { holder, name, of } => {
                let class = self.typing.classes(&holder.into()).first().copied();
                closed.field.get_or_insert(Carrier { field: name, class });
                self.typing.force(of).iter().all(|it| self.add_arm(it, is_place, closed))
            }
            // `Order.status` in a query.
            Ty::Class(of) => self
                .typing
                .force(of)
                .iter()
                .all(|it| matches!(self.typing.ty(it), Ty::Field { .. }) && self.add_arm(it, is_place, closed)),
            Ty::Fields { of, purpose: Purpose::Tests } => {
                closed.is_pattern = true;
                self.typing.force(of).iter().all(|it| self.add_arm(it, false, closed))
            }
            Ty::Instance { class, .. } if let Some(form) = program.enum_form(class) => {
                let is_lenient = |it: &At| !program.members(*it, word(form.missing_hook), false).is_empty();
                closed.others.extend(program.enum_members(class).map(|it| it.name));
                // A compiler that enforces its types lets no string near one.
                !form.is_tag && !program.ancestry(class).iter().any(is_lenient) && self.add_listing(class, closed)
            }
            // `string & {}` is a record with no field, and takes any string.
            Ty::Instance { class, .. } => program
                .class(class)
                .is_some_and(|it| it.form != Form::Plain && it.fields.iter().any(|it| it.place != Place::Omitted)),
            Ty::Text(text) => {
                closed.others.push(text);
                !is_place
            }
            Ty::Function { .. } | Ty::Modelled(_) | Ty::List(_) | Ty::Tuple(_) | Ty::Table(_) | Ty::Fields { .. } => {
                true
            }
            // The entry of a literal has the type of what it starts with, where a compiler holds it to that.
            Ty::Guess => closed.listings.first().is_some_and(|it| program.language(it.unit).traits().checks_callbacks),
            _ => false,
        }
    }

    fn add_listing(&mut self, listing: At, closed: &mut Closed) -> bool {
        let listed = self.allowed.get(listing, || {
            // With a tracer of its own, the answer is the same whichever file asks first.
            let mut tracer = self.analysis.tracer().trusting();
            let values = tracer.allowed_by(listing);
            let values = tracer.wire(&values);
            (!values.is_open() && !values.is_empty()).then(|| texts(&values).into())
        });
        listed.iter().flat_map(|it| &**it).for_each(|(text, origin)| _ = closed.values.entry(*text).or_insert(*origin));
        closed.listings.push(listing);
        listed.is_some()
    }
}
