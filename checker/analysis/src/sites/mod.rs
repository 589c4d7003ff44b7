//! Finds the places that write a slot or act on its value, and asks the tracer about each.

mod appended;
mod bound;
mod calls;
mod copiers;
mod copies;
mod expected;
mod fallback;
mod forms;
mod interpreter;
pub(crate) mod operators;
mod producer;
mod queries;
mod query;
mod reads;
mod translated;
mod undecided;
mod writes;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use vocable_semantics::{Location, VocabularyId};

pub(crate) use fallback::has_fallback;
pub use interpreter::Interpreter;
pub(crate) use interpreter::{Choice, choice, named_from, names_from};
pub use producer::{Producer, Standing, Stop, Written};
pub use undecided::{Loss, Undecided};

pub use crate::trace::Step;

use crate::parallel;
use crate::program::{At, Extent, Program};
use crate::slots::Slots;
use crate::sources::UnitId;
use crate::trace::{Origins, Tracer, Trail, Waypoint};
use vocable_ir::{Order, Word};

/// One step of how a value came to a site.
#[derive(Clone, Copy)]
pub struct Note {
    pub extent: Extent,
    pub step: Step,
}

#[derive(Default)]
pub struct Sites {
    /// In order of place.
    pub producers: Vec<Producer>,
    pub interpreters: Vec<Interpreter>,
    /// The registry's slots that some code reads or writes.
    pub used: BTreeSet<Location>,
    pub undecided: Vec<Undecided>,
    /// The names and paths that are made of a slot's value, as `f"{order.status}_count"` is.
    pub names: Vec<(VocabularyId, Extent)>,
    /// The tests of a value's first or last letters, as in `order.status.startswith("refund")`, with those letters.
    pub affixes: Vec<(VocabularyId, Extent, Word)>,
    /// The fields that led to each site, with the units that access them.
    pub fields: BTreeMap<Extent, Vec<(Word, UnitId)>>,
}

/// One file's share of the search.
#[derive(Default)]
struct Share<'p> {
    fields: Vec<(UnitId, Word)>,
    parameters: Vec<At>,
    results: Vec<&'p (At, Vec<Word>)>,
    copiers: Vec<UnitId>,
    annotated: Vec<UnitId>,
    queries: Vec<UnitId>,
    translators: Vec<UnitId>,
    function_types: Vec<At>,
    library: Vec<&'p crate::slots::LibrarySlot>,
}

struct Search<'p> {
    program: &'p Program,
    slots: &'p Slots,
    /// The only files whose sites are wanted, if not all are.
    tops: Option<&'p [UnitId]>,
    /// Proves what sites write.
    tracer: Tracer<'p>,
    /// Judges tests and tables.
    judge: Tracer<'p>,
    found: Sites,
}

/// Given the `tops` of some files, it only looks for theirs, and may miss some.
pub(crate) fn find(slots: &Slots, origins: &Origins, tops: Option<&[UnitId]>) -> Sites {
    merge(&slots.program, search(slots, tops, &|| Tracer::new(slots, origins), &|search| search.found))
}

/// Searches as [`find`] does, and gives what each tracer was asked about the wanted nodes.
pub(crate) fn journals(slots: &Slots, origins: &Origins, is_wanted: &(dyn Fn(At) -> bool + Sync)) -> [String; 2] {
    let read = |search: Search| [search.tracer, search.judge].map(|it| it.journal(is_wanted));
    let all = search(slots, None, &|| Tracer::new(slots, origins).with_journal(), &read);
    [0, 1].map(|role| all.iter().map(|it| it[role].as_str()).collect())
}

/// Searches each file with tracers of its own, and gives what `finish` makes of each search, in order.
fn search<'p, T: Send>(
    slots: &'p Slots,
    tops: Option<&'p [UnitId]>,
    tracer: &(dyn Fn() -> Tracer<'p> + Sync),
    finish: &(dyn Fn(Search<'p>) -> T + Sync),
) -> Vec<T> {
    let words = slots.column_words().concat();
    let one = |share: &Share| {
        let (program, found) = (&*slots.program, Sites::default());
        let mut search = Search { program, slots, tops, tracer: tracer(), judge: tracer().trusting(), found };
        search.run(share, &words);
        finish(search)
    };
    parallel::map(&shares(slots, tops, tracer(), &words), one)
}

/// `words` are those by which a query may name a slot's column or its table.
fn shares<'p>(slots: &'p Slots, tops: Option<&[UnitId]>, mut tracer: Tracer, words: &[Word]) -> Vec<Share<'p>> {
    let program = &slots.program;
    let mut shares: BTreeMap<UnitId, Share> = BTreeMap::new();
    for (name, units) in slots.audiences(|class| tracer.is_closed_to_mappings(class)) {
        units
            .into_iter()
            .for_each(|unit| shares.entry(program.sources.top(unit)).or_default().fields.push((unit, name)));
    }
    slots.parameters.keys().for_each(|at| shares.entry(program.sources.top(at.unit)).or_default().parameters.push(*at));
    slots
        .results
        .keys()
        .for_each(|result| shares.entry(program.sources.top(result.0.unit)).or_default().results.push(result));
    for unit in copiers::audience(slots, &mut tracer) {
        shares.entry(program.sources.top(unit)).or_default().copiers.push(unit);
    }
    for unit in slots.containers.iter().flat_map(|top| program.sources.with_pieces(*top)) {
        shares.entry(program.sources.top(unit)).or_default().annotated.push(unit);
    }
    for unit in queries::audience(slots, tops, words) {
        shares.entry(program.sources.top(unit)).or_default().queries.push(unit);
    }
    for unit in translated::audience(program, tracer.origins) {
        shares.entry(program.sources.top(unit)).or_default().translators.push(unit);
    }
    for at in &slots.function_types {
        shares.entry(program.sources.top(at.unit)).or_default().function_types.push(*at);
    }
    let library = slots.library.iter().map(|slot| Share { library: vec![slot], ..Share::default() });
    let all = shares.into_iter().map(|(top, share)| (Some(top), share)).chain(library.map(|it| (None, it)));
    let wanted = |(top, share): (Option<UnitId>, Share<'p>)| match tops {
        Some(tops) if top.is_none_or(|it| !tops.contains(&it)) => share.called_from(program, tops),
        _ => Some(share),
    };
    all.filter_map(wanted).collect()
}

impl Share<'_> {
    /// What is left of another file's share: the slots of the functions that the files with these tops name.
    fn called_from(mut self, program: &Program, tops: &[UnitId]) -> Option<Self> {
        let units = || tops.iter().flat_map(|it| program.sources.with_pieces(*it));
        let is_named = |dotted: &str| dotted.split('.').any(|name| units().any(|it| program.sources.holds(it, name)));
        self.parameters.retain(|it| is_named(&program.enclosing(*it).symbol));
        self.results.retain(|it| program.function(it.0).is_some_and(|it| is_named(&it.symbol)));
        self.library.retain(|it| is_named(&it.function));
        let Self { parameters, results, library, .. } = self;
        (parameters.len() + results.len() + library.len() > 0).then(|| Self {
            parameters,
            results,
            library,
            ..Self::default()
        })
    }
}

impl Search<'_> {
    fn run(&mut self, share: &Share, words: &[Word]) {
        for &(unit, name) in &share.fields {
            let before = (self.found.producers.len(), self.found.interpreters.len());
            self.field_writes(unit, name);
            self.writes_by_name(unit, name);
            self.field_reads(unit, name);
            let Sites { producers, interpreters, fields, .. } = &mut self.found;
            let extents = producers[before.0..].iter().map(|it| it.extent);
            for extent in extents.chain(interpreters[before.1..].iter().map(|it| it.extent)) {
                fields.entry(extent).or_default().push((name, unit));
            }
        }
        for &at in &share.parameters {
            self.parameter_writes(at);
            self.parameter_reads(at);
        }
        for result in &share.results {
            self.result_writes(result);
            self.result_reads(result);
        }
        share.annotated.iter().for_each(|unit| self.typed_elements(*unit));
        share.queries.iter().for_each(|unit| self.queries(*unit, words));
        share.translators.iter().for_each(|unit| self.translated_owners(*unit));
        share.copiers.iter().for_each(|unit| self.copies(*unit));
        share.function_types.iter().for_each(|at| self.typed_calls(*at));
        share.library.iter().for_each(|slot| self.library_calls(slot));
    }
}

/// Makes one site of each place, however many ways it was found.
fn merge(program: &Program, shares: Vec<Sites>) -> Sites {
    let mut all = Sites::default();
    let (mut producers, mut interpreters) = (IndexMap::<_, Producer>::new(), IndexMap::<_, Interpreter>::new());
    let mut undecided = IndexMap::<_, Undecided>::new();
    let is_written_by_hand = |extent: Extent| !program.sources.file(extent.unit).is_generated;
    for mut share in shares {
        share.producers.retain(|site| is_written_by_hand(site.extent));
        share.interpreters.retain(|site| is_written_by_hand(site.extent));
        for site in share.producers {
            producers
                .entry((site.extent, site.vocabulary))
                .or_insert_with(|| Producer { is_copy: true, ..Producer::new(site.vocabulary, site.extent) })
                .absorb(site);
        }
        for site in share.interpreters {
            match interpreters.get_mut(&(site.extent, site.vocabulary)) {
                Some(known) => known.absorb(site),
                None => drop(interpreters.insert((site.extent, site.vocabulary), site)),
            }
        }
        all.used.extend(share.used);
        all.affixes.extend(share.affixes.into_iter().filter(|it| is_written_by_hand(it.1)));
        all.names.extend(share.names.into_iter().filter(|it| is_written_by_hand(it.1)));
        share.fields.into_iter().for_each(|(extent, fields)| all.fields.entry(extent).or_default().extend(fields));
        for place in share.undecided.into_iter().filter(|it| is_written_by_hand(it.extent)) {
            match undecided.get_mut(&(place.extent, place.name)) {
                Some(known) => known.absorb(place),
                None => drop(undecided.insert((place.extent, place.name), place)),
            }
        }
    }
    let place = |extent: Extent, vocabulary: VocabularyId| (program.sources.top(extent.unit), extent.span, vocabulary);
    (all.producers, all.interpreters) = (producers.into_values().collect(), interpreters.into_values().collect());
    without_repeats(&mut all.producers);
    all.undecided = undecided.into_values().collect();
    all.undecided.order_by_key(|it| place(it.extent, it.vocabularies[0]));
    all.producers.order_by_key(|it| place(it.extent, it.vocabulary));
    all.interpreters.order_by_key(|it| place(it.extent, it.vocabulary));
    all
}

/// Takes from each copy of a mapping what the mapping's own entries write as sites, so that it is reported once.
fn without_repeats(producers: &mut Vec<Producer>) {
    let direct = producers.iter().filter(|it| !it.is_copy);
    let starts = |it: &Producer| {
        Vec::from_iter(it.values.iter().map(|it| it.origin).chain(it.unknown.iter().map(|it| it.extent)))
    };
    let known: rustc_hash::FxHashSet<_> =
        direct.flat_map(|site| starts(site).into_iter().map(|it| (site.vocabulary, it))).collect();
    producers.retain_mut(|site| {
        let is_new = |extent: Extent| !site.is_copy || !known.contains(&(site.vocabulary, extent));
        site.values.retain(|it| is_new(it.origin));
        site.unknown.retain(|it| is_new(it.extent));
        !site.is_copy || site.standing() != Standing::Resolved || !site.values.is_empty()
    });
}

pub(crate) fn notes(tracer: &Tracer, trail: Trail) -> Vec<Note> {
    tracer
        .waypoints(trail)
        .into_iter()
        .map(|Waypoint { at, step }| Note { extent: tracer.program.extent(at), step })
        .collect()
}
