//! What one file shows of the inferred sets, for an editor that cannot wait for the whole inventory.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use vocable_ir::{FileId, Mark, Word};

use super::kin::{Kin, record_name};
use super::sets::{self, Home};
use super::strays::{self, Inferred};
use super::survey::{Carrier, Misfit, Survey};
use super::{Inventory, Name, Place, Seen, Set, definitions, is_current, registry};
use crate::analysis::Analysis;
use crate::program::{At, Program};
use crate::sources::UnitId;

/// An inferred set, in a form that outlasts its revision.
#[derive(Clone)]
pub struct Offered {
    /// What the code calls it.
    pub symbol: String,
    pub place: Mark,
    /// Each with the place that spells it, or else the set's own.
    pub values: Vec<(Word, Mark)>,
    /// No type ties the place to it, but only a name or a record.
    pub is_guess: bool,
}

impl Offered {
    pub fn of(program: &Program, set: &Set) -> Self {
        let place = mark(program, &set.place);
        let spelt = |at: &Option<At>| at.map_or(place.clone(), |it| program.mark(program.extent(it)));
        let values = set.values.iter().map(|(text, at)| (*text, spelt(at))).collect();
        Self { symbol: set.symbol.clone(), place, values, is_guess: true }
    }
}

fn mark(program: &Program, place: &Place) -> Mark {
    match place {
        Place::Code(extent) => program.mark(*extent),
        Place::Document(mark) => mark.clone(),
    }
}

fn survey(program: &Arc<Program>, file: FileId) -> (Analysis, Survey) {
    let analysis = Analysis::of(program.clone(), registry(""));
    let units = Vec::from_iter(program.sources.with_pieces(program.sources.top_of(file)));
    let survey = Survey::of(&analysis, &units, &FxHashSet::default());
    (analysis, survey)
}

/// The sets of the files that list what the misfits' places allow.
fn sets_for(analysis: &Analysis, misfits: &[Misfit]) -> Vec<Set> {
    let sources = &analysis.program.sources;
    let tops = misfits.iter().flat_map(|it| it.closed.values.values()).map(|it| sources.top(it.unit));
    let tops = std::collections::BTreeSet::from_iter(tops);
    let units: Vec<UnitId> = tops.into_iter().flat_map(|it| sources.with_pieces(it)).collect();
    sets::settle(definitions::find(analysis, &units).0, &[], &[])
}

impl Inventory {
    /// One that has only the strays of `file` that a type rules out. `whole` may be of an earlier revision.
    pub fn of_file(program: &Arc<Program>, file: FileId, whole: &Inventory) -> Self {
        if !is_current(program, program.sources.file(program.sources.top_of(file))) {
            return Self::default();
        }
        let (analysis, mut survey) = survey(program, file);
        let misfits = survey.take_misfits(program, &whole.typed);
        let mut strays = strays::of_misfits(program, &sets_for(&analysis, &misfits), misfits);
        strays::order(program, &mut strays);
        Self { strays, ..Self::default() }
    }

    /// The sets that are expected where `file` has `probe`, a string that no set has. Only `whole`, which may be of an
    /// earlier revision, can tell that of a place with no type.
    pub fn offers(
        program: &Arc<Program>,
        file: FileId,
        probe: Word,
        whole: Option<(&Program, &Inventory)>,
    ) -> Vec<Offered> {
        let (analysis, mut survey) = survey(program, file);
        survey.misfits.retain(|it| it.text == probe);
        let Some(Misfit { closed, .. }) = survey.misfits.first() else {
            return whole.map(|(earlier, it)| it.guesses(earlier, program, &survey, probe)).unwrap_or_default();
        };
        let sets = sets_for(&analysis, &survey.misfits[..1]);
        let named = Home::of(&sets).of_whole(&sets, closed);
        let named = named.map_or_else(|| Inferred::in_place(program, closed), |it| Inferred::of(&sets[it]));
        let values = closed.values.iter().map(|(text, at)| (*text, program.mark(program.extent(*at)))).collect();
        vec![Offered { symbol: named.symbol, place: mark(program, &named.place), values, is_guess: false }]
    }

    /// `own` is this inventory's program, and `survey` is of `later`.
    fn guesses(&self, own: &Program, later: &Program, survey: &Survey, probe: Word) -> Vec<Offered> {
        let has_it = |texts: &[(Word, At)]| texts.iter().any(|it| it.0 == probe);
        let readings = || survey.readings.iter().filter(|it| has_it(&it.texts));
        let sighted = survey.sightings.iter().filter(|it| has_it(&it.texts));
        let carriers = sighted.map(|it| Carrier { field: it.field, class: it.class });
        let is_same = |one: At, other: At| {
            own.sources.file(one.unit).id == later.sources.file(other.unit).id
                && record_name(own, one) == record_name(later, other)
        };
        let as_it_was = |Carrier { field, class }: Carrier| {
            let mut known = self.sightings.iter().filter(|it| it.field == field).filter_map(|it| it.class);
            Carrier { field, class: class.and_then(|class| known.find(|it| is_same(*it, class))) }
        };
        let carriers = Vec::from_iter(carriers.chain(readings().flat_map(|it| it.carriers.clone())).map(as_it_was));
        let names: Vec<Name> = readings().flat_map(|it| it.names.clone()).collect();
        if carriers.is_empty() && names.is_empty() {
            return Vec::new();
        }
        let tied = Kin::new(own, &self.sets, &Home::of(&self.sets), &self.sightings).of(&carriers, &names);
        let sets = tied.into_iter().flat_map(|it| it.1).map(|it| &self.sets[it]);
        sets.filter(|it| it.counts()).map(|it| Offered::of(own, it)).collect()
    }

    /// The positions of the set that `offered` stands for, and of its twins.
    fn with_twins(&self, offered: &Offered) -> Vec<usize> {
        let own =
            self.sets.iter().position(|it| it.symbol == offered.symbol && *it.path == *offered.place.document.path);
        let twins = self.twins.iter().filter(|it| own.is_some_and(|own| it.sets.contains(&own)));
        let all: indexmap::IndexSet<usize> = own.into_iter().chain(twins.flat_map(|it| it.sets.clone())).collect();
        all.into_iter().filter(|it| self.sets[*it].is_defined()).collect()
    }

    /// Where the twins of a set spell one of its values.
    pub fn twins_spelling(&self, program: &Program, offered: &Offered, text: Word) -> Vec<Mark> {
        let twins = self.with_twins(offered).into_iter().skip(1).map(|it| Offered::of(program, &self.sets[it]));
        twins.flat_map(|it| it.values).filter(|it| it.0 == text).map(|it| it.1).collect()
    }

    /// Where a field that carries a set, or a twin of it, is given that value or tested for it.
    pub fn uses(&self, program: &Program, offered: &Offered, text: Word) -> Vec<Mark> {
        let (sets, home) = (self.with_twins(offered), Home::of(&self.sets));
        let is_ours = |at: At| home.of_all([at].into_iter()).is_some_and(|it| sets.contains(&it));
        let mut found = Vec::new();
        for sighting in self.sightings.iter().filter(|it| it.how != Seen::Declared) {
            for (_, origin) in sighting.texts.iter().filter(|it| it.0 == text) {
                match is_ours(*origin) {
                    true => found.push(sighting.at),
                    false => found.extend(sighting.listing.is_some_and(is_ours).then_some(*origin)),
                }
            }
        }
        found.into_iter().map(|it| program.mark(program.extent(it))).collect()
    }
}
