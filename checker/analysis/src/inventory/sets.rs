//! A closed set, and how it stands to the others.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Name;
use super::survey::{Closed, Reading, Seen, Sighting};
use crate::program::{At, Extent, Program};
use vocable_ir::*;

const MAX_NAMESAKES: usize = 4;

pub struct Set {
    pub path: String,
    pub language: &'static str,
    /// The language whose code it runs with: TypeScript, for a Vue component.
    pub(super) client: &'static str,
    /// Dotted, as a registry would name it.
    pub symbol: String,
    pub place: Place,
    pub form: Written,
    /// Each with the code that spells it.
    pub values: IndexMap<Word, Option<At>>,
    /// Its own first, then those of its aliases.
    pub names: Vec<Name>,
    /// The fields that are seen to carry it.
    pub fields: BTreeSet<Name>,
    /// How often a field is seen to carry it.
    pub uses: usize,
    /// The set that it takes all its values from.
    pub source: Option<usize>,
    /// It takes some of its values from other sets, and so differs from them on purpose.
    pub extends: bool,
    /// It has all the values of that set, so it is only another name.
    pub is_alias: bool,
    /// It may leave values out: it is a menu, or a table in which no lookup needs them all.
    pub is_partial: bool,
    /// Its type takes any other string too, as `"a" | "b" | string` does.
    pub is_open: bool,
    /// It says how a component looks.
    pub is_styling: bool,
    /// It is a mapping or a field that is no set, since no other set bears on it.
    pub is_lone: bool,
    /// A database holds columns to it.
    pub has_columns: bool,
    /// A database's migrations define it.
    pub is_history: bool,
    /// Its name tells what each module has one of, as `EXPORTS` does.
    pub is_conventional: bool,
    /// It is this other set, in the spelling that a database keeps.
    pub respells: Option<usize>,
    /// It has those values of another set that a file translates.
    pub is_translation: bool,
    /// It is a table that has just the keys that its annotation asks for.
    pub fits_its_type: bool,
    /// The value that stands for all that a reader does not know, as protobuf's `UNSPECIFIED` and a variant under
    /// `#[serde(other)]` do.
    pub catch_all: Option<Word>,
    /// Other files cannot name it.
    pub(super) is_private: bool,
    /// The node that defines it, if that is an enum or a type.
    pub(super) definition: Option<At>,
    /// Its own text spells its values.
    pub(super) spells: bool,
}

#[derive(Clone)]
pub enum Place {
    Code(Extent),
    Document(Mark),
}

impl Set {
    pub(super) fn new(
        path: String,
        (language, client): (&'static str, &'static str),
        symbol: String,
        place: Place,
        form: Written,
        values: IndexMap<Word, Option<At>>,
    ) -> Self {
        let (names, fields, uses, source, respells, definition) = Default::default();
        let (is_alias, is_partial, is_conventional, is_translation, spells) = Default::default();
        let (is_open, is_styling, has_columns, extends, is_lone) = Default::default();
        let (fits_its_type, is_private, is_history) = Default::default();
        Self {
            catch_all: values
                .keys()
                .copied()
                .rfind(|it| ["UNSPECIFIED", "UNRECOGNIZED"].iter().any(|end| it.to_uppercase().ends_with(end))),
            fits_its_type,
            is_private,
            is_history,
            path,
            is_lone,
            extends,
            language,
            client,
            is_open,
            is_styling,
            has_columns,
            symbol,
            place,
            form,
            values,
            names,
            fields,
            uses,
            source,
            is_alias,
            is_partial,
            is_conventional,
            respells,
            is_translation,
            definition,
            spells,
        }
    }

    pub(super) fn in_code(
        program: &Program,
        symbol: String,
        place: Extent,
        form: Written,
        values: IndexMap<Word, Option<At>>,
    ) -> Self {
        let file = program.sources.file(place.unit);
        let languages = (file.language.dialect(&file.path), file.language.name());
        let mut set = Self::new(file.path.to_string(), languages, symbol.clone(), Place::Code(place), form, values);
        set.name_after(&symbol);
        set
    }

    /// A schema of Prisma's describes a database, though the code that it gives is TypeScript.
    pub fn runtime(&self) -> &'static str {
        if self.language == "prisma" { self.language } else { self.client }
    }

    /// False if it only stands for what some code writes or tests.
    pub fn is_defined(&self) -> bool {
        !matches!(self.form, Written::Writes | Written::Tests)
    }

    /// Whether a report counts it as a closed set.
    pub fn counts(&self) -> bool {
        self.is_defined() && !self.is_lone
    }

    /// As a registry names an owner: `api/models.py::OrderStatus`.
    pub fn qualified(&self) -> String {
        format!("{}::{}", self.path, self.symbol)
    }

    pub fn is_typed(&self) -> bool {
        matches!(self.form, Written::Type | Written::Field)
    }

    pub fn is_document(&self) -> bool {
        matches!(self.place, Place::Document(_))
    }

    pub(super) fn name_after(&mut self, dotted: &str) {
        let own = Name::of(dotted.rsplit('.').next().unwrap_or_default());
        self.fields.extend((self.form == Written::Field).then(|| own.clone()));
        self.names.push(if self.form == Written::Field || own.is_common() { Name::of(dotted) } else { own });
    }

    /// The code that spells its values.
    pub fn origins(&self) -> impl Iterator<Item = At> {
        self.values.values().flatten().copied()
    }
}

/// Which set each string in the code is first a value of.
#[derive(Default)]
pub(super) struct Home(FxHashMap<At, usize>);

impl Home {
    pub fn of(sets: &[Set]) -> Self {
        let own = sets.iter().enumerate().filter(|(_, it)| it.source.is_none());
        Self(own.flat_map(|(position, it)| it.origins().map(move |it| (it, position))).collect())
    }

    /// The set that has just the values of a type.
    pub fn of_whole(&self, sets: &[Set], closed: &Closed) -> Option<usize> {
        self.of_all(closed.values.values().copied()).filter(|it| sets[*it].values.len() == closed.values.len())
    }

    /// The one set that all of `origins` are in.
    pub fn of_all(&self, mut origins: impl Iterator<Item = At>) -> Option<usize> {
        let first = *self.0.get(&origins.next()?)?;
        origins.all(|origin| self.0.get(&origin) == Some(&first)).then_some(first)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Written {
    /// An enum or a type.
    Type,
    Constant,
    Field,
    /// The keys of a lookup table.
    Keys,
    /// The strings that code gives a field or a parameter.
    Writes,
    /// The strings that code tells a value apart by.
    Tests,
}

/// Tells which sets take their values from others, and which fields carry each.
pub(super) fn settle(mut sets: Vec<Set>, sightings: &[Sighting], readings: &[Reading]) -> Vec<Set> {
    let needed: FxHashSet<At> =
        readings.iter().filter(|it| it.needs_all).flat_map(|it| it.texts.iter().map(|it| it.1)).collect();
    for set in sets.iter_mut().filter(|it| it.form == Written::Keys) {
        set.is_partial = !set.values.values().flatten().any(|it| needed.contains(it));
    }
    let mut order: Vec<usize> = (0..sets.len()).collect();
    let is_borrowing = |set: &Set| matches!(set.place, Place::Code(own) if set.origins().any(|it| it.unit != own.unit));
    order.order_by_key(|it| {
        (!sets[*it].spells, is_borrowing(&sets[*it]), std::cmp::Reverse(sets[*it].values.len()), sets[*it].form)
    });
    let mut home = Home::default();
    for position in order {
        let source = home.of_all(sets[position].origins());
        sets[position].origins().for_each(|origin| _ = home.0.entry(origin).or_insert(position));
        sets[position].source = source;
        sets[position].extends = source.is_none() && sets[position].origins().any(|it| home.0[&it] != position);
        if let Some(source) = source.filter(|it| sets[*it].values.len() == sets[position].values.len()) {
            sets[position].is_alias = true;
            let names = if sets[position].form == Written::Keys { Vec::new() } else { sets[position].names.clone() };
            sets[source].names.extend(names);
        }
    }
    // A name that many modules give to lists of their own says nothing of the values.
    let mut namesakes: FxHashMap<(Name, &str), BTreeSet<Vec<&str>>> = FxHashMap::default();
    for set in sets.iter().filter(|it| it.form == Written::Constant || it.form == Written::Keys) {
        let values = set.values.keys().map(Word::as_str).collect();
        namesakes.entry((set.names[0].clone(), set.language)).or_default().insert(values);
    }
    for set in sets.iter_mut().filter(|it| it.form == Written::Constant || it.form == Written::Keys) {
        set.is_conventional = namesakes[&(set.names[0].clone(), set.language)].len() > MAX_NAMESAKES;
    }
    for sighting in sightings.iter().filter(|it| it.how != Seen::Spelt) {
        if let Some(position) = home.of_all(sighting.texts.iter().map(|(_, origin)| *origin)) {
            sets[position].fields.insert(Name::of(&sighting.field));
            sets[position].uses += 1;
        }
    }
    sets
}
