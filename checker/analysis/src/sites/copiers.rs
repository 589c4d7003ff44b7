//! Which units may fill a class's slot without naming the field.
//!
//! Such a unit need not name the class either: `load().model_copy(update=patch)` gets it from a function's result. So
//! units are chosen by the forms of copy that can reach the class.

use heck::ToLowerCamelCase;

use crate::program::{At, Program};
use crate::slots::{ROW_KEYS, Slots};
use crate::sources::UnitId;
use crate::trace::Tracer;
use vocable_ir::*;

/// What can fill a class besides the code that names it. Each takes in those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exposure {
    /// Setting attributes in bulk: `setattr(order, key, value)`, or `replace(order, **patch)`.
    Attributes,
    /// Any call with a spread, a library's writers, and stores into the rows that it hands out: `self.model(**row)`,
    /// `query.update(patch)`, or `row[key] = value`.
    Calls,
    /// Any mapping, and any store under a computed key. No word tells of those.
    Mappings,
}

pub(super) fn audience(slots: &Slots, tracer: &mut Tracer) -> Vec<UnitId> {
    let (program, mut units) = (&*slots.program, Vec::new());
    let mut classes: Vec<At> = slots.fields.values().flatten().flat_map(|it| it.of.iter().flatten().copied()).collect();
    classes.sort();
    classes.dedup();
    for language in program.sources.readers.languages {
        let own = Vec::from_iter(classes.iter().filter(|it| program.language(it.unit).name() == language.name()));
        let Some(peer) = own.first().map(|it| it.unit) else { continue };
        let is_keyed = |class: &&At| program.class(**class).is_none_or(|it| it.form == Form::Structural);
        let exposure = if language.traits().has_keyed_fields || own.iter().any(is_keyed) {
            Exposure::Mappings
        } else if own.iter().all(|it| tracer.is_closed_to_mappings(**it)) {
            Exposure::Attributes
        } else {
            Exposure::Calls
        };
        units.extend(copying(program, peer, exposure));
        for class in own.into_iter().filter(|_| exposure < Exposure::Mappings) {
            tracer.family(*class).into_iter().for_each(|heir| units.extend(naming(program, heir)));
        }
    }
    units.sort();
    units.dedup();
    units
}

/// The units that may name a class. A framework fills a parameter or a form's model by that alone.
fn naming(program: &Program, class: At) -> Vec<UnitId> {
    let name = program.symbol_at(program.extent(class)).split('.').next().unwrap_or_default();
    let names = program.other_names(class.unit, word(name)).into_iter();
    let mut units = Vec::from_iter(names.flat_map(|it| program.peers_mentioning(class.unit, &it, Mention::Anyhow)));
    // A database's client may have each model under a name of its own: `db.orderItem`.
    if program.table_of(class).is_some() {
        let delegates = program.peers_mentioning(class.unit, &name.to_lower_camel_case(), Mention::Dotted);
        units.extend(delegates.into_iter().filter(|it| ROW_KEYS.iter().any(|key| program.sources.holds(*it, key))));
    }
    units
}

/// The units in the language of `peer` that may have such a copy.
fn copying(program: &Program, peer: UnitId, exposure: Exposure) -> Vec<UnitId> {
    let (models, mut units) = (program.models(peer), program.bulk_setters(peer));
    let holding = |word: &str| program.peers_mentioning(peer, word, Mention::Anyhow);
    let spreads = |unit: &UnitId| program.sources.unit(*unit).texts().any(|it| it.contains("**"));
    match exposure {
        Exposure::Attributes => {
            let words = models.library.words(|it| it == Sense::Call(Meaning::Evolve));
            units.extend(words.into_iter().flat_map(holding).filter(spreads));
        }
        Exposure::Calls => {
            units.extend(program.peers(peer).filter(spreads).chain(program.keyed_setters(peer)));
            units.extend(models.writers.iter().flat_map(|it| holding(it)));
        }
        Exposure::Mappings => units.extend(program.peers(peer)),
    }
    program.with_tops(units)
}
