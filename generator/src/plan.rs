//! What one target holds: the items that it asks for, and all that they need.

use std::collections::{BTreeSet, HashSet};

use vocable_semantics::{
    Composition, Outcome, Projection, Record, Registry, Row, Shape, Table, Target, Vocabulary, VocabularyId,
};

use crate::names::Reader;

/// Each list is in the registry's order.
pub(crate) struct Plan<'r> {
    pub registry: &'r Registry,
    pub vocabularies: Vec<&'r Vocabulary>,
    pub projections: Vec<&'r Projection>,
    pub tables: Vec<&'r Table>,
    pub records: Vec<&'r Record>,
    /// The identifiers of the vocabularies and records.
    pub types: HashSet<String>,
    pub options: Options,
}

/// What a target asks for beyond the plain bindings. Each is described on [`Target`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    pub tolerant: bool,
    pub django: bool,
    pub sqlalchemy: bool,
    pub pydantic: bool,
    pub zod: bool,
}

impl From<&Target> for Options {
    fn from(&Target { tolerant, django, sqlalchemy, pydantic, zod, .. }: &Target) -> Self {
        Self { tolerant, django, sqlalchemy, pydantic, zod }
    }
}

/// The vocabularies that a union or subset is made from.
pub(crate) fn parts(vocabulary: &Vocabulary) -> &[VocabularyId] {
    match &vocabulary.composition {
        Composition::Union(arms) => arms,
        Composition::Subset(whole) => std::slice::from_ref(whole),
        _ => &[],
    }
}

/// Whether its bindings offer labels. A value with none of its own then gets one from its text.
pub(crate) fn is_labelled(vocabulary: &Vocabulary) -> bool {
    vocabulary.values.iter().any(|value| value.label.is_some())
}

pub(crate) fn aliases(vocabulary: &Vocabulary) -> impl Iterator<Item = &str> {
    vocabulary.values.iter().flat_map(|value| &value.aliases).map(String::as_str)
}

pub(crate) fn shapes(record: &Record) -> impl Iterator<Item = &Shape> {
    record.fields.iter().flat_map(|field| field.shape.layers())
}

/// The positions of the inputs of which a row matches only some values, with those values.
pub(crate) fn tested<'r>(table: &'r Table, row: &'r Row) -> impl Iterator<Item = (usize, &'r [String])> {
    let values = row.when.iter().map(Vec::as_slice).enumerate();
    values.filter(|(input, values)| values.len() < table.inputs[*input].values.len())
}

/// `waiting`, and all that `next` leads to from there.
fn closure<T: Ord + Copy>(mut waiting: Vec<T>, next: impl Fn(T) -> Vec<T>) -> BTreeSet<T> {
    let mut found = BTreeSet::new();
    while let Some(item) = waiting.pop() {
        if found.insert(item) {
            waiting.extend(next(item));
        }
    }
    found
}

impl<'r> Plan<'r> {
    pub fn new(registry: &'r Registry, only: Option<&[String]>, options: Options) -> Self {
        let only: Option<HashSet<&String>> = only.map(|only| only.iter().collect());
        let is_wanted = |name: &String| only.as_ref().is_none_or(|only| only.contains(name));
        let projections: Vec<&Projection> = registry.projections.iter().filter(|it| is_wanted(&it.name)).collect();
        let tables: Vec<&Table> = registry.tables.iter().filter(|it| is_wanted(&it.name)).collect();
        let wanted = (0..registry.records.len()).filter(|it| is_wanted(&registry.records[*it].name)).collect();
        let record = |shape: &Shape| if let Shape::Record(position) = shape { Some(*position) } else { None };
        let records = closure(wanted, |it| shapes(&registry.records[it]).filter_map(record).collect());
        let records: Vec<&Record> = records.into_iter().map(|it| &registry.records[it]).collect();

        let vocabulary = |shape: &Shape| if let Shape::Vocabulary(id) = shape { Some(*id) } else { None };
        let needed = (registry.vocabularies.iter().filter(|it| is_wanted(&it.name)).map(|it| it.id))
            .chain(projections.iter().flat_map(|it| [it.from, it.to]))
            .chain(
                tables.iter().flat_map(|it| it.inputs.iter().filter_map(|input| input.vocabulary).chain([it.output])),
            )
            .chain(records.iter().flat_map(|it| shapes(it)).filter_map(vocabulary));
        let vocabularies = closure(needed.collect(), |id| parts(&registry[id]).to_vec());
        let vocabularies: Vec<&Vocabulary> = vocabularies.into_iter().map(|id| &registry[id]).collect();
        let names = vocabularies.iter().map(|it| &it.name).chain(records.iter().map(|it| &it.name));
        let types = names.map(|name| crate::names::of_type(name)).collect();
        Self { registry, vocabularies, projections, tables, records, types, options }
    }

    /// How many values, records and fields it spells out, at most.
    pub fn size(&self) -> usize {
        let rows = self.tables.iter().flat_map(|table| {
            table.rows.iter().map(|row| {
                let projected = if let Outcome::Project { input, .. } = row.outcome { Some(input) } else { None };
                let others = tested(table, row).filter(|(input, _)| Some(*input) != projected);
                // A row that projects may be spelt again for each value.
                projected.map_or(1, |input| row.when[input].len()) * (1 + others.map(|(_, it)| it.len()).sum::<usize>())
            })
        });
        (self.vocabularies.iter().map(|it| it.values.len()))
            .chain(self.projections.iter().map(|it| it.map.len()))
            .chain(self.records.iter().map(|it| 1 + shapes(it).count()))
            .chain(rows)
            .fold(0, usize::saturating_add)
    }

    pub fn has(&self, is_it: impl Fn(&Shape) -> bool) -> bool {
        self.records.iter().flat_map(|record| shapes(record)).any(is_it)
    }

    pub fn readers(&self) -> &'static [Reader] {
        Reader::all(self.options.tolerant)
    }

    pub fn has_functions(&self) -> bool {
        !self.projections.is_empty() || !self.tables.is_empty()
    }
}
