//! Sets of abstract values.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashSet};
use vocable_semantics::VocabularyId;

use super::{Context, Tracer};
use crate::program::At;
use crate::slots::Carried;
use vocable_ir::Target;
use vocable_ir::{Reason, Word, id};

/// One unknown already says "anything". A few more give the reader other places to look.
const MAX_UNKNOWNS: usize = 6;

/// Most sets are no larger, and are quicker without an index.
const MAX_UNINDEXED: usize = 12;

id!(AtomId);

/// One thing that an expression may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    /// A string that the code spells or computes.
    Text {
        text: Word,
        origin: At,
    },
    /// A value of a vocabulary that the code only passes on. Reading a slot gives one of these for each of its values.
    Vouched {
        text: Word,
        by: Voucher,
    },
    /// Any string that a slot holds although its vocabulary lacks it. Such a string is reported where it is written.
    /// Reading a slot gives this too, so that no branch or table entry that it could select is ruled out.
    Unlisted(VocabularyId),
    /// A mapping that was read from a slot, with what each of its entries holds.
    Table(Carried),
    /// `None`, `null` or `undefined`, with the spelling that it has when it is put into a string.
    Absent(Word),
    /// An absence that code is not expected to print, such as that of an empty slot: `f"{x}"` stays vacant, and does
    /// not become `"None"`. `not` is a spelling that a guard has ruled out, as `x !== null` does.
    Vacant {
        not: Option<Word>,
    },
    /// A number, a boolean, or anything else that is no string and has no parts worth following. It has its spelling
    /// where that is known.
    Scalar(Option<Word>),
    /// An enum's member. With `by`, it is passed on as a [`Atom::Vouched`] string is.
    Member {
        class: At,
        name: Word,
        by: Option<Voucher>,
    },
    /// The list, mapping or record that the literal at `at` made in `context`. `at` can also be a parameter that
    /// gathers arguments, such as `*args`.
    Object {
        at: At,
        context: Context,
    },
    /// A `[key, value]` pair of the [`vocable_ir::Shape::Table`] made at `at`, as `for (const pair of map)` gets it.
    Pair {
        at: At,
        context: Context,
    },
    Function(Closure),
    /// The class at `at`. Unless it is `exact`, it may also be any subclass, as `cls` in a class method may.
    Class {
        at: At,
        exact: bool,
    },
    /// `made` is the call that constructed it. Without that, it is any instance of `class` or of a subclass.
    Instance {
        class: At,
        made: Option<(At, Context)>,
    },
    /// `super()` in a method of the class `after`.
    Super {
        after: At,
        receiver: AtomId,
    },
    Module(Target),
    /// Something outside the scan, by its dotted name.
    External {
        name: Word,
        at: At,
    },
    /// Any value at all: the trace stopped at `at`, for `reason`.
    Unknown {
        reason: Reason,
        at: At,
    },
    /// In the answer to a lookup: the key may not be there.
    Missing,
}

impl Atom {
    pub const VACANT: Atom = Atom::Vacant { not: None };

    pub fn absent(spelling: Word) -> Atom {
        if spelling.is_empty() { Atom::VACANT } else { Atom::Absent(spelling) }
    }

    /// Any string that a tolerant reader kept, and gave the generated type at `at`.
    pub fn kept_by(at: At) -> Atom {
        Atom::Unknown { reason: Reason::ExternalInput, at }
    }

    pub fn is_absent(self) -> bool {
        matches!(self, Atom::Absent(_) | Atom::Vacant { .. })
    }

    /// Whether it could be any value at all.
    pub fn is_open(self) -> bool {
        matches!(self, Atom::Unknown { .. } | Atom::External { .. })
    }

    pub fn text(self) -> Option<Word> {
        match self {
            Atom::Text { text, .. } | Atom::Vouched { text, .. } => Some(text),
            _ => None,
        }
    }
}

/// Why a value is taken to be in a vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Voucher {
    pub vocabulary: VocabularyId,
    /// A decoder let it in from untraced input. Otherwise it was read from a slot.
    pub decoded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Closure {
    /// The `Function` node.
    pub at: At,
    /// The activation that created it, in which it reads the variables of the functions around it.
    pub captured: Context,
    pub receiver: Option<AtomId>,
}

/// One place on the way that a value came, which a finding shows as "passed here" or the like.
#[derive(Clone, Copy, PartialEq)]
pub struct Waypoint {
    pub at: At,
    pub step: Step,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Read,
    Decoded,
    Passed,
    Returned,
    Stored,
}

/// The latest waypoint of a value's way, as a position in the tracer's list.
#[derive(Clone, Copy, Default)]
pub struct Trail(Option<u32>);

/// A set of atoms, in the order of insertion. Each keeps the trail with which it was first added.
#[derive(Clone, Default)]
pub struct Values(Option<Rc<Set>>);

#[derive(Clone, Default)]
struct Set {
    atoms: Vec<(Atom, Trail)>,
    /// Made at the first lookup, if there are too many atoms to look through. Most large sets are only passed on.
    index: OnceCell<Rc<FxHashSet<Atom>>>,
    unknowns: usize,
}

impl Set {
    fn indexed(&self) -> Rc<FxHashSet<Atom>> {
        let mut index = FxHashSet::with_capacity_and_hasher(2 * self.atoms.len(), FxBuildHasher);
        index.extend(self.atoms.iter().map(|(atom, _)| *atom));
        Rc::new(index)
    }
}

impl Values {
    pub fn unknown(reason: Reason, at: At) -> Self {
        Atom::Unknown { reason, at }.into()
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |set| set.atoms.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = Atom> + use<> {
        self.trailed().map(|(atom, _)| atom)
    }

    pub fn trailed(&self) -> impl Iterator<Item = (Atom, Trail)> + use<> {
        let (set, len) = (self.0.clone(), self.len());
        (0..len).filter_map(move |index| set.as_ref()?.atoms.get(index).copied())
    }

    pub fn contains(&self, atom: Atom) -> bool {
        self.0.as_ref().is_some_and(|set| match set.atoms.len() <= MAX_UNINDEXED {
            true => set.atoms.iter().any(|(known, _)| *known == atom),
            false => set.index.get_or_init(|| set.indexed()).contains(&atom),
        })
    }

    pub fn is_open(&self) -> bool {
        self.atoms().iter().any(|(atom, _)| atom.is_open())
    }

    pub fn only(&self) -> Option<Atom> {
        if let [(only, _)] = self.atoms() { Some(*only) } else { None }
    }

    fn atoms(&self) -> &[(Atom, Trail)] {
        self.0.as_ref().map_or(&[], |set| &set.atoms)
    }

    pub fn add(&mut self, atom: Atom) {
        self.add_trailed(atom, Trail::default());
    }

    pub fn add_trailed(&mut self, atom: Atom, trail: Trail) {
        if self.contains(atom) {
            return;
        }
        let set = Rc::make_mut(self.0.get_or_insert_default());
        if let Atom::Unknown { .. } = atom {
            if set.unknowns == MAX_UNKNOWNS {
                return;
            }
            set.unknowns += 1;
        }
        set.atoms.push((atom, trail));
        if let Some(index) = set.index.get_mut() {
            Rc::make_mut(index).insert(atom);
        }
    }

    #[inline(never)]
    pub fn merge(&mut self, other: Values) {
        match (&self.0, &other.0) {
            (None, _) => *self = other,
            (Some(mine), Some(theirs)) if Rc::ptr_eq(mine, theirs) => {}
            _ => other.trailed().for_each(|(atom, trail)| self.add_trailed(atom, trail)),
        }
    }

    #[inline(never)]
    pub fn with(mut self, atom: Atom) -> Self {
        self.add(atom);
        self
    }

    pub fn filter(&self, mut keep: impl FnMut(Atom) -> bool) -> Self {
        self.filter_by(&mut keep)
    }

    /// This is compiled once, where a generic body would be for each of a hundred callers.
    #[inline(never)]
    fn filter_by(&self, keep: &mut dyn FnMut(Atom) -> bool) -> Self {
        let Some(dropped) = self.iter().position(|atom| !keep(atom)) else { return self.clone() };
        let mut atoms = self.atoms()[..dropped].to_vec();
        atoms.extend(self.atoms()[dropped + 1..].iter().filter(|(atom, _)| keep(*atom)));
        Self::of(atoms)
    }

    /// `atoms` are a part of some set.
    fn of(atoms: Vec<(Atom, Trail)>) -> Self {
        let unknowns = atoms.iter().filter(|(atom, _)| matches!(atom, Atom::Unknown { .. })).count();
        Self((!atoms.is_empty()).then(|| Rc::new(Set { atoms, index: OnceCell::new(), unknowns })))
    }

    /// Replaces each atom with a set. A replacement that has no trail of its own inherits the atom's.
    pub fn flat_map(&self, mut replace: impl FnMut(Atom) -> Values) -> Self {
        self.flat_map_by(&mut replace)
    }

    #[inline(never)]
    fn flat_map_by(&self, replace: &mut dyn FnMut(Atom) -> Values) -> Self {
        // Mostly each atom stands for itself. No new set is made until one does not.
        let mut changed: Option<Values> = None;
        for (position, (atom, inherited)) in self.atoms().iter().copied().enumerate() {
            let replacement = replace(atom);
            if changed.is_none() && matches!(replacement.atoms(), [(only, Trail(None))] if *only == atom) {
                continue;
            }
            let values = changed.get_or_insert_with(|| Self::of(self.atoms()[..position].to_vec()));
            if inherited.0.is_none() {
                values.merge(replacement);
                continue;
            }
            for (atom, trail) in replacement.trailed() {
                values.add_trailed(atom, Trail(trail.0.or(inherited.0)));
            }
        }
        changed.unwrap_or_else(|| self.clone())
    }

    /// Whether `other` says nothing that this does not.
    pub(super) fn covers(&self, other: &Values) -> bool {
        let has_unknown = self.0.as_ref().is_some_and(|set| set.unknowns > 0);
        other.iter().all(|atom| self.contains(atom) || has_unknown && matches!(atom, Atom::Unknown { .. }))
    }
}

impl From<Atom> for Values {
    fn from(atom: Atom) -> Self {
        Values::default().with(atom)
    }
}

impl FromIterator<Atom> for Values {
    fn from_iter<T: IntoIterator<Item = Atom>>(atoms: T) -> Self {
        atoms.into_iter().fold(Values::default(), Values::with)
    }
}

impl FromIterator<Values> for Values {
    fn from_iter<T: IntoIterator<Item = Values>>(sets: T) -> Self {
        let mut all = Values::default();
        sets.into_iter().for_each(|set| all.merge(set));
        all
    }
}

impl Tracer<'_> {
    pub(super) fn intern(&mut self, atom: Atom) -> AtomId {
        AtomId(self.atoms.insert_full(atom).0 as u32)
    }

    pub(super) fn atom(&self, id: AtomId) -> Atom {
        self.atoms[id.index()]
    }

    /// `values`, noting that they came through `at`.
    pub(super) fn through(&mut self, mut values: Values, at: At, step: Step) -> Values {
        let mut latest: Option<(Option<u32>, Trail)> = None;
        for (atom, trail) in values.0.iter_mut().flat_map(|set| &mut Rc::make_mut(set).atoms) {
            let before = *trail;
            let is_shown =
                matches!(atom, Atom::Text { .. } | Atom::Vouched { .. } | Atom::Member { .. }) || atom.is_open();
            if is_shown && latest.is_none_or(|(shared, _)| shared != before.0) {
                self.trails.push((Waypoint { at, step }, before));
                latest = Some((before.0, Trail(Some(self.trails.len() as u32 - 1))));
            }
            *trail = latest.filter(|_| is_shown).map(|(_, trail)| trail).unwrap_or_default();
        }
        values
    }

    /// Earliest first.
    pub fn waypoints(&self, trail: Trail) -> Vec<Waypoint> {
        let steps = std::iter::successors(trail.0, |index| self.trails[*index as usize].1.0);
        let mut way: Vec<Waypoint> = steps.map(|index| self.trails[index as usize].0).collect();
        way.reverse();
        way
    }

    /// Why and where the trace stopped, if `atom` could be anything.
    pub fn stop(&self, atom: Atom) -> Option<(Reason, At)> {
        match atom {
            Atom::Unknown { reason, at } => Some((reason, at)),
            Atom::External { name, at } => match self.program.models(at.unit).library.is_input(&name) {
                true => Some((Reason::ExternalInput, at)),
                false => Some((Reason::ExternalCode, at)),
            },
            _ => None,
        }
    }

    /// The result of an operation on `atom` that the tracer cannot follow: an unknown for `reason` at `at`. If the
    /// trace had already stopped at `atom`, that earlier reason and place are kept.
    pub(super) fn lost(&self, atom: Atom, reason: Reason, at: At) -> Values {
        let (reason, at) = self.stop(atom).unwrap_or((reason, at));
        Values::unknown(reason, at)
    }
}
