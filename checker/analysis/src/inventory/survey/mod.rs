//! Goes through all code once, to see what it does with the strings that it spells.
//!
//! The check of a registered vocabulary starts from a slot, and must find all that reaches it. This starts from each
//! write, test and lookup, asks what the place is declared to allow, and passes over whatever it cannot tell.

mod carriers;
mod closed;
mod lookups;
mod readings;
mod waivers;
mod writes;

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use closed::Closed;

use super::Name;
use crate::analysis::Analysis;
use crate::parallel;
use crate::program::{At, Cache, Program};
use crate::sites::Note;
use crate::sources::UnitId;
use crate::trace::{Atom, Tracer, Values};
use crate::types::Typing;
use vocable_ir::*;

/// With more strings outside one type than this, the type is likelier to be misread than the code to be wrong.
const MAX_STRAYS_OF_A_SET: usize = 5;

/// Where a field is visibly given, tested for or declared with some strings.
pub struct Sighting {
    pub field: Word,
    pub at: At,
    /// The class that the field belongs to, where names and annotations tell.
    pub class: Option<At>,
    /// Each string, with the place that spells it.
    pub texts: Vec<(Word, At)>,
    pub how: Seen,
    /// Where the field's own type lists the first string that it allows, if it lists them.
    pub listing: Option<At>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Seen {
    Written,
    /// Written as a string in place, which may be what defines a set.
    Spelt,
    Tested,
    Declared,
}

/// A field that a value was read from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Carrier {
    pub field: Word,
    pub class: Option<At>,
}

/// All the strings that one function tells a value apart by, or the keys of a table that it looks the value up in.
pub(crate) struct Reading {
    /// The value, where it is first tested.
    pub subject: At,
    pub table: Option<At>,
    /// Nothing provides for a key that the table lacks, or shows that none can come.
    pub needs_all: bool,
    pub texts: Vec<(Word, At)>,
    pub carriers: Vec<Carrier>,
    /// What the value and the variables that it came through are called.
    pub names: Vec<Name>,
    /// What the value can be, if each of its sources has a type that says.
    pub closed: Option<Closed>,
}

/// A string where a type does not allow it.
pub(super) struct Misfit {
    pub what: super::Misuse,
    pub text: Word,
    pub at: At,
    pub origin: At,
    pub way: Vec<Note>,
    pub closed: Closed,
}

#[derive(Default)]
pub(super) struct Survey {
    pub sightings: Vec<Sighting>,
    pub readings: Vec<Reading>,
    pub misfits: Vec<Misfit>,
    /// By a function's name and a position: the strings that are passed there, where no type lists any.
    pub arguments: IndexMap<(Word, usize), Vec<(Word, At)>>,
    /// How often each string is spelt other than as a key, or as what a value is tested for.
    pub spelt: FxHashMap<Word, usize>,
    pub tested: FxHashSet<Word>,
    /// The strings that some type lists.
    pub typed: FxHashSet<Word>,
    /// The keys that code reads by name.
    pub read: FxHashSet<Word>,
}

/// Strings, each with the place that lists it.
type Listed = Arc<[(Word, At)]>;

struct Walk<'p> {
    program: &'p Program,
    tracer: Tracer<'p>,
    typing: Typing<'p>,
    /// The fields that some type lists the values of.
    listed: &'p FxHashSet<Name>,
    analysis: &'p Analysis,
    /// By annotation or enum, for all files: the strings that it lists, if it is closed.
    allowed: &'p Cache<At, Option<Listed>>,
    /// By function and the text of the value: a position among the readings.
    subjects: FxHashMap<(UnitId, FunctionId, &'p str), usize>,
    tested: FxHashSet<At>,
    found: Survey,
}

pub(super) fn texts(values: &Values) -> Vec<(Word, At)> {
    let text = |atom| match atom {
        Atom::Text { text, origin } if !text.is_empty() => Some((text, origin)),
        _ => None,
    };
    values.iter().filter_map(text).collect()
}

impl Survey {
    pub fn of(analysis: &Analysis, units: &[UnitId], listed: &FxHashSet<Name>) -> Self {
        let (program, allowed) = (&*analysis.program, &Cache::new());
        let share = |pieces: &&[UnitId]| {
            let (subjects, tested, found) = Default::default();
            let (tracer, typing) = (analysis.tracer().trusting(), Typing::exact(program));
            let mut walk = Walk { program, tracer, typing, listed, analysis, allowed, subjects, tested, found };
            let nodes =
                || pieces.iter().flat_map(|&unit| program.module(unit).ids().map(move |node| At { unit, node }));
            for at in nodes() {
                walk.reading(at);
                walk.writes(at);
            }
            nodes().for_each(|at| walk.count(at));
            walk.found
        };
        let mut all = Self::default();
        for share in parallel::map(&program.sources.by_file(units), share) {
            all.sightings.extend(share.sightings);
            all.readings.extend(share.readings);
            all.misfits.extend(share.misfits);
            share.arguments.into_iter().for_each(|(key, texts)| all.arguments.entry(key).or_default().extend(texts));
            share.spelt.into_iter().for_each(|(text, count)| *all.spelt.entry(text).or_default() += count);
            all.tested.extend(share.tested);
            all.read.extend(share.read);
            all.typed.extend(share.typed);
        }
        all
    }

    /// Takes the misfits that are certain. `typed` are the strings that some type lists.
    pub fn take_misfits(&mut self, program: &Program, typed: &FxHashSet<Word>) -> Vec<Misfit> {
        let mut misfits = std::mem::take(&mut self.misfits);
        misfits.retain(|it| !it.is_excused(program, typed));
        let mut strays = FxHashMap::<Option<At>, FxHashSet<Word>>::default();
        for it in misfits.iter().filter(|it| it.what != super::Misuse::Unhandled) {
            strays.entry(it.closed.first()).or_default().insert(it.text);
        }
        misfits.retain(|it| strays.get(&it.closed.first()).is_none_or(|it| it.len() <= MAX_STRAYS_OF_A_SET));
        misfits
    }
}

impl Walk<'_> {
    fn count(&mut self, at: At) {
        let module = self.program.module(at.unit);
        let (Kind::Text(text) | Kind::Type(Type::Literal(text))) = *module.kind(at.node) else { return };
        self.found.typed.extend(matches!(module.kind(at.node), Kind::Type(_)).then_some(text));
        match module.users(at.node).iter().map(|it| module.kind(*it)).find(|it| it.has_key(at.node)) {
            _ if self.tested.contains(&at) => _ = self.found.tested.insert(text),
            Some(Kind::Read { .. }) => _ = self.found.read.insert(text),
            Some(_) => {}
            None => *self.found.spelt.entry(text).or_default() += 1,
        }
    }

    /// Whether `at` is spelt as a constant is, or a choice of them.
    fn is_constant(&self, at: At) -> bool {
        is_constant(self.program, self.tracer.source(at), 4)
    }
}

fn is_constant(program: &Program, at: At, nesting: usize) -> bool {
    let inner = |node: NodeId| nesting > 0 && is_constant(program, at.to(node), nesting - 1);
    match program.kind(at) {
        Kind::Variable(id) => {
            program.language(at.unit).conventions().names_constant(&program.module(at.unit).variable(*id).name)
        }
        Kind::Text(_) | Kind::Import { .. } => true,
        Kind::Read { target, .. } | Kind::Typed { value: target, .. } => inner(*target),
        Kind::Logic { right, .. } => inner(*right),
        Kind::Branch { arms, .. } => arms.iter().any(|arm| inner(arm.then)),
        Kind::Either(items) | Kind::Block(items) => items.last().copied().is_some_and(inner),
        Kind::Object(object) if object.shape == Shape::Sequence => object.entries.iter().any(|it| inner(it.value())),
        _ => false,
    }
}
