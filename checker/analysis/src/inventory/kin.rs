//! Which sets a field or a variable carries, where its own type does not say.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::sets::Home;
use super::survey::Carrier;
use super::{Name, Seen, Set, Sighting, Written};
use crate::program::{At, Program};
use vocable_ir::{Inserted, Word, folded};

/// Two records are one, whatever their names, if they share so many fields: nearly all of the smaller's, and half of the larger's.
const MIN_SHARED_FIELDS: usize = 5;

/// What ties a place to a set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tie {
    /// It has all the set's values but one, in place of which it has another.
    Company,
    /// It has a name that few things have, and so has the set or a field that carries it.
    Name,
    /// It is a field of a record that carries the set there, or in another language.
    Record,
    /// All that flows to it has the set's type.
    Flow,
}

pub(super) struct Kin<'i> {
    program: &'i Program,
    sets: &'i [Set],
    /// By a field's name: each class that is seen to carry a set there, with the set.
    fields: FxHashMap<Name, BTreeSet<(At, usize)>>,
    /// By a set's names, and those of the fields that carry it.
    named: FxHashMap<&'i Name, BTreeSet<usize>>,
    /// By value.
    holders: FxHashMap<Word, Vec<usize>>,
}

impl<'i> Kin<'i> {
    pub fn new(program: &'i Program, sets: &'i [Set], home: &Home, sightings: &[Sighting]) -> Self {
        let (fields, named, holders) = Default::default();
        let mut kin = Self { program, sets, fields, named, holders };
        for sighting in sightings.iter().filter(|it| matches!(it.how, Seen::Declared | Seen::Written)) {
            let set = home.of_all(sighting.texts.iter().map(|it| it.1));
            // A field that is given an enum's members may be given much else, unless it is named for the enum.
            let name = Name::of(&sighting.field);
            let is_named = |set: &Set| set.form == Written::Type && set.names[0].last() == name.last();
            let set = set.filter(|it| sighting.how == Seen::Declared || is_named(&sets[*it]));
            kin.fields.entry(name).or_default().extend(sighting.class.zip(set));
        }
        let is_whole = |set: &Set| {
            set.form != Written::Keys && set.source.is_none() && !set.is_conventional && set.values.len() > 1
        };
        for (position, set) in sets.iter().enumerate().filter(|it| is_whole(it.1)) {
            set.names
                .iter()
                .chain(&set.fields)
                .for_each(|name| _ = kin.named.entry(name).or_default().insert(position));
            set.values.keys().for_each(|text| kin.holders.entry(*text).or_default().push(position));
        }
        kin
    }

    /// The sets with the strongest tie to a value that was read from these fields, or goes by these names.
    pub fn of(&self, carriers: &[Carrier], names: &[Name]) -> Option<(Tie, Vec<usize>)> {
        let by_record: BTreeSet<usize> = carriers.iter().flat_map(|it| self.of_field(*it)).inserted();
        if !by_record.is_empty() {
            return Some((Tie::Record, by_record.into_iter().collect()));
        }
        let names = names.iter().cloned().chain(carriers.iter().map(|it| Name::of(&it.field)));
        let by_name: BTreeSet<usize> =
            names.filter(|it| !it.is_common()).filter_map(|it| self.named.get(&it)).flatten().copied().inserted();
        (!by_name.is_empty()).then(|| (Tie::Name, by_name.into_iter().collect()))
    }

    /// The sets that have any of these strings.
    pub fn holding<'w>(&self, texts: impl Iterator<Item = &'w Word>) -> BTreeSet<usize> {
        texts.filter_map(|it| self.holders.get(it)).flatten().copied().inserted()
    }

    /// The sets that some strings would be, were it not for one. It takes a like name too, or many strings.
    pub fn of_company(&self, texts: &[Word], names: &[Name]) -> Option<(Tie, Vec<usize>)> {
        let fits = |position: &usize| {
            let set = &self.sets[*position];
            let shared = texts.iter().filter(|it| set.values.contains_key(*it)).count();
            let is_akin = || names.iter().any(|name| set.names.iter().any(|it| it.is_akin(name)));
            set.values.len() == texts.len() && shared + 1 == texts.len() && (shared > 4 || shared > 2 && is_akin())
        };
        let sets: Vec<usize> =
            (texts.len() > 3).then(|| self.holding(texts.iter()))?.into_iter().filter(fits).collect();
        (!sets.is_empty()).then_some((Tie::Company, sets))
    }

    fn of_field(&self, Carrier { field, class }: Carrier) -> Vec<usize> {
        let Some(class) = class else { return Vec::new() };
        let known = self.fields.get(&Name::of(&field)).into_iter().flatten();
        let in_code = known.filter(|(other, _)| is_counterpart(self.program, class, *other)).map(|it| it.1);
        let whole = Name::of(&format!("{}.{field}", record_name(self.program, class)));
        let in_documents = self.named.get(&whole).into_iter().flatten().copied().filter(|it| {
            !record_name(self.program, class).is_empty()
                && !record_name(self.program, class).ends_with("Props")
                && self.sets[*it].form == Written::Field
                && self.sets[*it].is_document()
        });
        in_code.chain(in_documents).collect()
    }
}

/// What code calls a class or an object type. It is empty for one that is written in place.
pub(super) fn record_name(program: &Program, class: At) -> &'static str {
    let own = program.class(class).map(|it| it.name.as_str()).filter(|it| !it.is_empty());
    let is_whole = || {
        let (module, span) = (program.module(class.unit), program.node(class).span);
        let is_around = |id| {
            id != class.node
                && matches!(module.kind(id), vocable_ir::Kind::Class(_) | vocable_ir::Kind::Function(_))
                && module.node(id).span.contains(span)
        };
        !module.ids().skip(class.node.index()).any(is_around)
    };
    own.unwrap_or_else(|| if is_whole() { program.symbol_at(program.extent(class)) } else { "" })
}

/// Whether two classes are one record: the same class, or its like on the other side of an API.
pub(super) fn is_counterpart(program: &Program, one: At, other: At) -> bool {
    if program.language(one.unit).name() == program.language(other.unit).name() {
        return program.ancestry(one).contains(&other);
    }
    let [own, theirs] = [one, other].map(|it| Name::of(record_name(program, it)).of_record());
    if own == theirs && !own.is_common() {
        return true;
    }
    let [own, theirs] = [one, other].map(|class| -> BTreeSet<String> {
        let fields = program.ancestry(class).into_iter().filter_map(|it| program.class(it)).flat_map(|it| &it.fields);
        let names = fields.filter(|it| it.annotation.is_some()).map(|it| -> Word { it.name });
        names.map(|it| folded(&it)).inserted()
    });
    let shared = own.intersection(&theirs).count();
    shared >= MIN_SHARED_FIELDS
        && shared * 5 >= own.len().min(theirs.len()) * 4
        && shared * 2 >= own.len().max(theirs.len())
}
