//! What one producer site can write.

use rustc_hash::FxHashSet;
use vocable_semantics::VocabularyId;

use super::{Note, notes};
use crate::program::{At, Extent};
use crate::slots::Carried;
use crate::trace::{Atom, Depth, InColumn, Selector, Tracer, Trail, Values, Voucher};
use vocable_ir::{Part, Reason, Shape, Word};

/// How many lists deep a slot's elements are looked for.
const MAX_NESTING: usize = 3;

pub struct Producer {
    pub vocabulary: VocabularyId,
    pub extent: Extent,
    pub values: Vec<Written>,
    /// The text of each of `values` and whether it is bare, to keep out repeats.
    pub(super) known: FxHashSet<(Word, bool)>,
    /// Each place that spells one of `values`, which has only the first for each.
    pub origins: Vec<(Word, Extent)>,
    pub forwards: Vec<Forward>,
    pub unknown: Vec<Stop>,
    /// It stands for code that names a slot's field and did not parse.
    pub is_hole: bool,
    /// It copies a whole mapping, whose entries may be sites of their own.
    pub(super) is_copy: bool,
}

pub struct Written {
    pub text: Word,
    pub origin: Extent,
    /// It is spelt on its own, as `"live"`, and not taken from an owner, as `Phase.LIVE` is.
    pub is_bare: bool,
    /// It is a value, and the column needs its member's name instead.
    pub is_misnamed: bool,
    pub way: Vec<Note>,
}

/// Values that the site passes on from a slot or a decoder, as `new.phase = old.phase` does.
pub struct Forward {
    pub by: Voucher,
    /// The values that guards have left of the vocabulary.
    pub texts: Vec<Word>,
    pub way: Vec<Note>,
}

/// A place where the trace stopped, so that the site may write anything.
pub struct Stop {
    pub reason: Reason,
    pub extent: Extent,
    pub way: Vec<Note>,
}

/// How far a site was proved.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Resolved,
    Forwarded,
    Unknown,
}

impl Producer {
    pub(super) fn new(vocabulary: VocabularyId, extent: Extent) -> Self {
        let (values, known, origins, forwards, unknown) = Default::default();
        Self { vocabulary, extent, values, known, origins, forwards, unknown, is_hole: false, is_copy: false }
    }

    /// The site at `at` that writes `values`. There is none if they are all objects or numbers.
    pub(super) fn writing(tracer: &mut Tracer, carried: Carried, at: At, values: &Values) -> Option<Self> {
        let mut site = Self::new(carried.vocabulary, tracer.program.extent(at));
        let values = tracer.as_one(|tracer| elements(tracer, values, at, carried.is_table, MAX_NESTING));

        // In Rust, a slot whose type is an enum holds one of its members, even where the trace stopped.
        let values = match carried.enforced_members(tracer.program).filter(|_| values.is_open()) {
            Some(class) => {
                let any = tracer.all_members(class, Some(Voucher { vocabulary: carried.vocabulary, decoded: true }));
                [values.filter(|atom| !atom.is_open()), any].into_iter().collect()
            }
            None => values,
        };
        let values = values
            .flat_map(|it| if let InColumn::Name(member) = tracer.in_column(carried, it) { member } else { it }.into());
        let values = tracer.wire(&values);
        for (atom, trail) in values.trailed() {
            site.add(tracer, carried, atom, trail, at);
        }
        let is_absence = |atom: Atom| atom.is_absent() || atom.text().is_some();
        let has_text = !site.values.is_empty() || !site.forwards.is_empty() || !site.unknown.is_empty();
        (has_text || !values.is_empty() && values.iter().all(is_absence)).then_some(site)
    }

    fn add(&mut self, tracer: &mut Tracer, carried: Carried, atom: Atom, trail: Trail, at: At) {
        let (program, way) = (tracer.program, notes(tracer, trail));
        match atom {
            Atom::Text { text, origin } if !text.is_empty() => {
                self.origins.push((text, program.extent(origin)));
                self.add_value(Written {
                    text,
                    origin: program.extent(origin),
                    is_bare: !tracer.origins.is_owned(origin),
                    is_misnamed: matches!(tracer.in_column(carried, atom), InColumn::Misnamed),
                    way,
                });
            }
            Atom::Vouched { text, by } => self.add_forward(Forward { by, texts: vec![text], way }),
            Atom::Unlisted(vocabulary) => {
                self.add_forward(Forward { by: Voucher { vocabulary, decoded: false }, texts: Vec::new(), way })
            }
            Atom::Instance { class, .. } if tracer.may_extend_text(class) => {
                self.add_stop(Stop { reason: Reason::ExternalCode, extent: program.extent(at), way });
            }
            _ => tracer
                .stop(atom)
                .into_iter()
                .for_each(|(reason, at)| self.add_stop(Stop { reason, extent: program.extent(at), way: way.clone() })),
        }
    }

    fn add_value(&mut self, written: Written) {
        if self.known.insert((written.text, written.is_bare)) {
            self.values.push(written);
        }
    }

    fn add_forward(&mut self, forward: Forward) {
        match self.forwards.iter_mut().find(|known| known.by == forward.by) {
            Some(known) => known.texts.extend(forward.texts),
            None => self.forwards.push(forward),
        }
    }

    fn add_stop(&mut self, stop: Stop) {
        if !self.unknown.iter().any(|known| (known.reason, known.extent) == (stop.reason, stop.extent)) {
            self.unknown.push(stop);
        }
    }

    pub(super) fn absorb(&mut self, other: Producer) {
        self.origins.extend(other.origins);
        other.values.into_iter().for_each(|written| self.add_value(written));
        other.forwards.into_iter().for_each(|forward| self.add_forward(forward));
        other.unknown.into_iter().for_each(|stop| self.add_stop(stop));
        self.is_hole |= other.is_hole;
        self.is_copy &= other.is_copy;
    }

    pub fn standing(&self) -> Standing {
        match (self.unknown.is_empty(), self.forwards.is_empty()) {
            (false, _) => Standing::Unknown,
            (true, false) => Standing::Forwarded,
            (true, true) => Standing::Resolved,
        }
    }

    /// Each value once, by the first way that it came.
    pub fn distinct(&self) -> impl Iterator<Item = &Written> {
        let mut seen = FxHashSet::default();
        self.values.iter().filter(move |written| seen.insert(written.text))
    }
}

/// `values` with each list replaced by its elements, and for a table each mapping by its values.
fn elements(tracer: &mut Tracer, values: &Values, site: At, is_table: bool, nesting: usize) -> Values {
    values.flat_map(|atom| match atom {
        Atom::Object { at, .. } if nesting == 0 && tracer.shape(atom) == Some(Shape::Sequence) => {
            Values::unknown(Reason::Limit, at)
        }
        Atom::Table(_) if is_table => tracer.view(&atom.into(), Part::Values, site),
        Atom::Object { at, context } if is_table || tracer.shape(atom) == Some(Shape::Sequence) => {
            // In `send({"tags": items})` the list escapes only under a slot's key, so that unknown is dropped. Other
            // code can reach it only by reading the slot, and a store through such a read is a site of its own.
            let changes = tracer.changes(at, context);
            let is_rows = |atom| {
                changes.iter().any(|it| {
                    it.depth == Depth::InSlot
                        && it.escape().is_some_and(|(reason, at)| atom == Atom::Unknown { reason, at })
                })
            };
            let inner = tracer.part(at, context, Selector::Values).filter(|atom| !is_rows(atom));
            elements(tracer, &inner, site, false, nesting - 1)
        }
        other => other.into(),
    })
}
