//! Finds the places that write a slot or act on its value, and asks the tracer about each.

mod fallback;
mod interpreter;
mod producer;
mod reads;
mod writes;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rayon::prelude::*;
use vocable_semantics::{Location, VocabularyId};

pub use fallback::has_fallback;
pub use interpreter::{Interpreter, names_from};
pub use producer::{Producer, Standing, Written};

use crate::ir::Word;
use crate::program::{At, Extent, Program};
use crate::slots::Slots;
use crate::sources::FileId;
use crate::trace::{Hop, Step, Tracer, Trail};

/// One step of how a value came to a site.
#[derive(Clone, Copy)]
pub struct Note {
    pub extent: Extent,
    pub step: Step,
}

#[derive(Default)]
pub struct Sites<'p> {
    /// In order of place.
    pub producers: Vec<Producer>,
    pub interpreters: Vec<Interpreter>,
    /// The registry's slots that some code reads or writes.
    pub used: BTreeSet<&'p Location>,
    /// What would be a site if its receiver were known to be of a slot's class.
    pub untyped_writes: BTreeSet<(VocabularyId, Extent)>,
    /// The fields that led to each site, with the files that access them.
    pub fields: BTreeMap<Extent, Vec<(Word, FileId)>>,
}

/// One file's share of the search.
#[derive(Default)]
struct Share<'p> {
    fields: Vec<(FileId, Word)>,
    parameters: Vec<At>,
    results: Vec<&'p (At, Vec<Word>)>,
}

struct Search<'p> {
    program: &'p Program<'p>,
    slots: &'p Slots<'p>,
    /// Proves what sites write.
    tracer: Tracer<'p>,
    /// Judges tests and tables.
    judge: Tracer<'p>,
    found: Sites<'p>,
}

pub fn find<'p>(program: &'p Program<'p>, slots: &'p Slots<'p>) -> Sites<'p> {
    let mut shares: BTreeMap<FileId, Share> = BTreeMap::new();
    for (name, files) in slots.audiences() {
        files
            .into_iter()
            .for_each(|file| shares.entry(program.sources.whole(file)).or_default().fields.push((file, name)));
    }
    slots
        .parameters
        .keys()
        .for_each(|at| shares.entry(program.sources.whole(at.file)).or_default().parameters.push(*at));
    slots
        .results
        .keys()
        .for_each(|result| shares.entry(program.sources.whole(result.0.file)).or_default().results.push(result));
    let shares: Vec<(FileId, Share)> = shares.into_iter().collect();
    let found: Vec<Sites> = (shares.into_par_iter().with_max_len(1))
        .map(|(_, share)| {
            let (tracer, judge) = (Tracer::new(program, slots), Tracer::new(program, slots).trusting());
            let mut search = Search { program, slots, tracer, judge, found: Sites::default() };
            for (file, name) in share.fields {
                let before = (search.found.producers.len(), search.found.interpreters.len());
                search.field_writes(file, name);
                search.field_reads(file, name);
                let Sites { producers, interpreters, fields, .. } = &mut search.found;
                let extents = producers[before.0..].iter().map(|it| it.extent);
                for extent in extents.chain(interpreters[before.1..].iter().map(|it| it.extent)) {
                    fields.entry(extent).or_default().push((name, file));
                }
            }
            for at in share.parameters {
                search.parameter_writes(at);
                search.parameter_reads(at);
            }
            for result in share.results {
                search.result_writes(result);
                search.result_reads(result);
            }
            search.found
        })
        .collect();
    merge(program, found)
}

/// Makes one site of each place, however many ways it was found.
fn merge<'p>(program: &Program, shares: Vec<Sites<'p>>) -> Sites<'p> {
    let mut all = Sites::default();
    let (mut producers, mut interpreters) = (IndexMap::<_, Producer>::new(), IndexMap::<_, Interpreter>::new());
    let is_written_by_hand = |extent: Extent| !program.sources.get(extent.file).is_generated;
    for mut share in shares {
        share.producers.retain(|site| is_written_by_hand(site.extent));
        share.interpreters.retain(|site| is_written_by_hand(site.extent));
        for site in share.producers {
            producers
                .entry((site.extent, site.vocabulary))
                .or_insert_with(|| Producer::new(site.vocabulary, site.extent))
                .absorb(site);
        }
        for site in share.interpreters {
            match interpreters.get_mut(&(site.extent, site.vocabulary)) {
                Some(known) => known.absorb(site),
                None => drop(interpreters.insert((site.extent, site.vocabulary), site)),
            }
        }
        all.used.extend(share.used);
        share.fields.into_iter().for_each(|(extent, fields)| all.fields.entry(extent).or_default().extend(fields));
        all.untyped_writes.extend(share.untyped_writes);
    }
    let place =
        |(extent, vocabulary): &(Extent, VocabularyId)| (program.sources.whole(extent.file), extent.span, *vocabulary);
    producers.sort_by_cached_key(|key, _| place(key));
    interpreters.sort_by_cached_key(|key, _| place(key));
    Sites { producers: producers.into_values().collect(), interpreters: interpreters.into_values().collect(), ..all }
}

fn notes(tracer: &Tracer, trail: Trail) -> Vec<Note> {
    tracer.hops(trail).into_iter().map(|Hop { at, step }| Note { extent: tracer.program.extent(at), step }).collect()
}
