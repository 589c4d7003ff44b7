//! The strings that are certain to be wrong where they stand.

use super::sets::Home;
use super::survey::{Closed, Misfit};
use super::{Name, Place, Set};
use crate::program::{Extent, Program};
use crate::sites::Note;
use vocable_ir::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Misuse {
    Written,
    Tested,
    /// A constant table is read under it, and has no such key.
    Key,
    /// It is a value, and a table that has no fallback lacks it.
    Unhandled,
}

pub struct Stray {
    pub what: Misuse,
    pub text: Word,
    /// The write, the test or the lookup.
    pub at: Extent,
    /// Where the string is spelt, or the table that lacks it.
    pub origin: Extent,
    pub way: Vec<Note>,
    pub vocabulary: Inferred,
    /// The place has no type that lists its values, and is tied to them by its name or by what flows to it.
    pub is_by_evidence: bool,
    /// The position of that set, if the inventory has it.
    pub(super) set: Option<usize>,
}

/// A closed set, as a finding shows it.
#[derive(Clone)]
pub struct Inferred {
    pub name: String,
    /// What the code calls it, or the function that spells it in place.
    pub symbol: String,
    pub is_inline: bool,
    pub place: Place,
    pub values: Vec<Word>,
}

impl Inferred {
    pub(super) fn of(set: &Set) -> Self {
        let (name, values) = (set.names[0].snake(), set.values.keys().copied().collect());
        Self { name, symbol: set.symbol.clone(), is_inline: false, place: set.place.clone(), values }
    }

    /// One that is no set of the inventory's, such as a parameter's own union.
    pub(super) fn in_place(program: &Program, closed: &Closed) -> Self {
        let listing = closed.listings[0];
        let (extent, values) = (program.extent(listing), closed.values.keys().copied().collect());
        let own =
            closed.field.and_then(|it| Some((it.field, program.extent(it.class?)))).filter(|it| it.1.contains(extent));
        let (module, around) = (program.module(listing.unit), program.symbol_at(extent));
        let is_named = module.definitions.iter().any(|it| {
            it.name == around
                && program.function(listing.to(it.value)).is_none()
                && program.node(listing).function == FunctionId::TOP
        });
        let symbol = own.map_or(around.to_owned(), |(field, _)| format!("{around}.{field}"));
        Self {
            name: Name::of(&symbol).snake(),
            symbol,
            is_inline: !is_named && own.is_none(),
            place: Place::Code(extent),
            values,
        }
    }
}

pub(super) fn of_misfits(program: &Program, sets: &[Set], misfits: Vec<Misfit>) -> Vec<Stray> {
    let home = Home::of(sets);
    let stray = |Misfit { what, text, at, origin, way, closed }: Misfit| {
        let set = home.of_whole(sets, &closed);
        let vocabulary = set.map_or_else(|| Inferred::in_place(program, &closed), |it| Inferred::of(&sets[it]));
        let (at, origin) = (program.extent(at), program.extent(origin));
        let at = if what != Misuse::Unhandled && at.contains(origin) { origin } else { at };
        Stray { what, text, at, origin, way, vocabulary, is_by_evidence: false, set }
    };
    misfits.into_iter().map(stray).collect()
}

/// Keeps one for each place that spells a string, however many it goes to, and one for each value that a table lacks.
pub(super) fn order(program: &Program, strays: &mut Vec<Stray>) {
    let place = |it: Extent| (program.sources.top(it.unit), it.span);
    strays.order_by_key(|it| (place(it.origin), it.text.as_str(), it.is_by_evidence, it.way.len(), place(it.at)));
    strays.dedup_by_key(|it| (it.origin, it.text));
    strays.order_by_key(|it| place(it.at));
}
