//! Finds the definitions of closed sets.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Name;
use super::survey::{Closed, Reading, Seen, Sighting, texts};
use crate::analysis::Analysis;
use crate::parallel;
use crate::program::{At, Extent, Program, Space};
use crate::sources::UnitId;
use crate::trace::{Tracer, Values};
use vocable_ir::*;

/// A longer string, or one with more words, is prose.
const MAX_VALUE_BYTES: usize = 80;
const MAX_VALUE_WORDS: usize = 3;
/// How many object types deep a field is looked for.
const MAX_NESTING: usize = 3;
const MAX_NAMESAKES: usize = 4;
const SIZES: [&str; 9] = ["xs", "sm", "md", "base", "lg", "xl", "2xl", "small", "large"];

pub struct Set {
    pub path: String,
    pub language: &'static str,
    /// The language whose code it runs with: TypeScript, for a Vue component.
    runtime: &'static str,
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
    /// Its name tells what each module has one of, as `EXPORTS` does.
    pub is_conventional: bool,
    /// It is this other set, in the spelling that a database keeps.
    pub respells: Option<usize>,
    /// It has those values of another set that a file translates.
    pub is_translation: bool,
    /// The node that defines it, if that is an enum or a type.
    pub(super) definition: Option<At>,
    /// Its own text spells its values.
    spells: bool,
}

#[derive(Clone)]
pub enum Place {
    Code(Extent),
    Document(Mark),
}

impl Set {
    pub(super) fn new(
        path: String,
        (language, runtime): (&'static str, &'static str),
        symbol: String,
        place: Place,
        form: Written,
        values: IndexMap<Word, Option<At>>,
    ) -> Self {
        let (names, fields, uses, source, respells, definition) = Default::default();
        let (is_alias, is_partial, is_conventional, is_translation, spells) = Default::default();
        let (is_open, is_styling, has_columns, extends, is_lone) = Default::default();
        Self {
            path,
            is_lone,
            extends,
            language,
            runtime,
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
        if self.language == "prisma" { self.language } else { self.runtime }
    }

    /// False if it only stands for what some code writes or tests.
    pub fn is_defined(&self) -> bool {
        !matches!(self.form, Written::Writes | Written::Tests)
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

struct Search<'p> {
    tracer: Tracer<'p>,
    sets: Vec<Set>,
    sightings: Vec<Sighting>,
}

/// The sets that `units` define, in order.
pub(super) fn find(analysis: &Analysis, units: &[UnitId]) -> (Vec<Set>, Vec<Sighting>) {
    let (program, sources) = (&analysis.program, &analysis.program.sources);
    let shares = parallel::map(&sources.by_file(units), |pieces| {
        let mut search = Search { tracer: analysis.tracer().trusting(), sets: Vec::new(), sightings: Vec::new() };
        for unit in pieces.iter().copied().filter(|it| !sources.unit(*it).is_function()) {
            let module = program.module(unit);
            let outermost = module.definitions.iter().filter(|it| module.node(it.value).function == FunctionId::TOP);
            outermost.for_each(|definition| search.definition(unit, definition));
        }
        search.sets.order_by_key(|set| if let Place::Code(it) = set.place { it.span } else { Span::default() });
        (search.sets, search.sightings)
    });
    let (sets, sightings): (Vec<_>, Vec<_>) = shares.into_iter().unzip();
    (sets.into_iter().flatten().collect(), sightings.into_iter().flatten().collect())
}

impl Search<'_> {
    fn definition(&mut self, unit: UnitId, definition: &Definition) {
        let (program, at) = (self.tracer.program, At { unit, node: definition.value });
        let (symbol, place) = (definition.name.as_str(), Extent { unit, span: definition.name_span });
        let own = symbol.rsplit('.').next().unwrap_or_default();
        let mut inner = at;
        while let Some(next) = match program.kind(inner) {
            Kind::Typed { value, .. } | Kind::Assign { value, .. } => Some(*value),
            Kind::Block(items) => items.last().copied(),
            // A decorator, or a call such as `frozenset`.
            Kind::Call(call) if call.model.is_some_and(|(trigger, _)| trigger != Trigger::Method) => {
                call.arguments.first().map(|it| it.value)
            }
            _ => None,
        } {
            inner.node = next;
        }
        let conventions = program.language(unit).conventions();
        let is_constant = conventions.names_constant(own) || !symbol.contains('.') && !own.starts_with("__");
        let form = match program.kind(inner) {
            Kind::Class(class) => match class.form {
                Form::Enum(form) => form.is_spelt.then_some(Written::Type),
                _ => {
                    let is_member = |it: &Field| conventions.names_member(&it.name);
                    let lists = class.bases.is_empty()
                        && class.fields.iter().filter(|it| !it.name.starts_with('_')).all(is_member);
                    self.fields(symbol, place, vec![inner], MAX_NESTING);
                    (lists && class.form == Form::Plain).then_some(Written::Type)
                }
            },
            Kind::Type(_) | Kind::Object(_)
                if let [written] = program.definitions(at, Space::Types)[..]
                    && matches!(program.kind(written), Kind::Type(_) | Kind::Class(_)) =>
            {
                if program.extent(at).contains(program.extent(written)) {
                    self.fields(symbol, place, program.meanings(written), MAX_NESTING);
                }
                program.class(written).is_none().then_some(Written::Type)
            }
            Kind::Object(object) if object.defines => Some(Written::Type),
            Kind::Object(_) | Kind::Overloaded(_) | Kind::Variable(_) | Kind::Call(_) if is_constant => (inner != at
                || matches!(program.kind(at), Kind::Object(_) | Kind::Overloaded(_)))
            .then_some(Written::Constant),
            _ => None,
        };
        let Some(mut form) = form else { return };
        let mut readings = self.tracer.readings(at);
        if let (Kind::Object(object), [values, keys]) = (program.kind(inner), &readings[..])
            && object.shape != Shape::Sequence
        {
            // A mapping defines members if each value spells its key, or if its keys are spelt as constants.
            let (keys, values) = (texts(keys), texts(values));
            let spells =
                |(key, _): &(Word, At)| values.iter().any(|(text, _)| super::folded(text) == super::folded(key));
            let is_member = |key: &str| key.starts_with(char::is_uppercase) && !key.contains(['-', ' ']);
            let are_members = keys.iter().all(|(key, _)| is_member(key)) && values.len() == keys.len();
            // These only label another set's values: `{ [Role.SIGNER]: "Signer" }`, `{ daily: "Daily" }`.
            let is_borrowed = |origin: At| !program.extent(at).contains(program.extent(origin));
            let is_capitalised = |key: &str| {
                values.iter().any(|(text, _)| {
                    *text != key && text.to_lowercase() == key && text.bytes().any(|it| it.is_ascii_lowercase())
                })
            };
            let are_labels = keys.iter().any(|(key, origin)| is_borrowed(*origin) || is_capitalised(key));
            if are_labels || !(are_members || keys.iter().filter(|it| spells(it)).count() * 4 > keys.len() * 3) {
                form = Written::Keys;
                readings.remove(0);
            }
        }
        let is_menu = form == Written::Constant
            && readings.len() > 1
            && matches!(program.kind(inner), Kind::Object(it) if it.shape == Shape::Sequence);

        if let Some(values) = readings.first() {
            let added = self.add(symbol.to_owned(), place, form, values, &[program.extent(at)]);
            if let Some(set) = added {
                set.is_partial = is_menu;
                set.definition = (form == Written::Type).then_some(inner);
            }
        }
    }

    /// The fields of one object type, or those that all arms of a union have.
    fn fields(&mut self, holder: &str, at: Extent, arms: Vec<At>, nesting: usize) {
        let program = self.tracer.program;
        let Some((first, class)) = arms.first().and_then(|first| Some((*first, program.class(*first)?))) else {
            return;
        };
        let mut seen = IndexSet::new();
        for field in class.fields.iter().filter(|it| it.annotation.is_some() && seen.insert(it.name)) {
            let each: Vec<Vec<At>> = arms.iter().map(|arm| program.annotations(*arm, field.name)).collect();
            if each.iter().any(Vec::is_empty) || field.name.contains(['.', '*']) || nesting == 0 {
                continue;
            }
            let (annotations, symbol) = (each.concat(), format!("{holder}.{}", field.name));
            let values: Vec<Values> =
                annotations.iter().flat_map(|it| self.tracer.readings(*it).into_iter().take(1)).collect();
            let is_discriminant = values.iter().all(|it| it.len() == 1);
            let values: Values = values.into_iter().collect();
            let extents: Vec<Extent> = annotations.iter().map(|it| program.extent(*it)).collect();
            let place = if arms.len() == 1 { program.extent(first.to(field.key)) } else { at };
            let is_inline =
                texts(&values).iter().any(|(_, origin)| extents.iter().any(|it| it.contains(program.extent(*origin))));
            if let [only] = annotations[..] {
                let inner = program.meanings(only);
                if inner.iter().all(|it| extents[0].contains(program.extent(*it))) {
                    self.fields(&symbol, place, inner, nesting - 1);
                }
                let (field, texts) = (field.name, texts(&values));
                let listing = texts.first().map(|it| it.1).filter(|_| !values.is_open());
                self.sightings.extend((!texts.is_empty()).then_some(Sighting {
                    field,
                    at: only,
                    class: Some(first),
                    texts,
                    how: Seen::Declared,
                    listing,
                }));
            }
            // A name for one string is no set of its own.
            if (is_inline || values.len() == 1) && (arms.len() == 1 || is_discriminant) {
                let added = self.add(symbol, place, Written::Field, &values, &extents);
                // The tags of a union go by its name, as the variants of a Rust enum do.
                added.filter(|_| arms.len() > 1).into_iter().for_each(|set| set.names.push(Name::of(holder)));
            }
        }
    }

    fn add(
        &mut self,
        symbol: String,
        place: Extent,
        form: Written,
        values: &Values,
        extents: &[Extent],
    ) -> Option<&mut Set> {
        let program = self.tracer.program;
        let listed: IndexMap<Word, At> = texts(values).into_iter().collect();
        let is_prose = |text: &Word| text.len() > MAX_VALUE_BYTES || text.split_whitespace().count() > MAX_VALUE_WORDS;
        let is_known = self.sets.iter().any(|it| it.symbol == symbol);
        // Codes such as "M" and "F" are values, and a table of other characters is data.
        let is_alphabet = listed.keys().all(|it| it.chars().count() == 1) && listed.keys().any(|it| !it.is_ascii());
        let is_string = |at: At| program.language(at.unit).conventions().open_types.contains(&program.text(at));
        let is_unread = values
            .iter()
            .any(|it| self.tracer.stop(it).is_some_and(|(_, at)| !is_string(at) || form == Written::Constant));
        let least = if form == Written::Field && !values.is_open() { 1 } else { 2 };
        if is_unread || listed.len() < least || listed.keys().any(is_prose) || is_alphabet || is_known {
            return None;
        }
        let spells = listed.values().all(|origin| extents.iter().any(|it| it.contains(program.extent(*origin))));
        let is_scale = listed.keys().filter(|it| SIZES.contains(&it.as_str())).count() * 2 > listed.len();
        let listed = listed.into_iter().map(|(text, origin)| (text, Some(origin))).collect();
        let mut set = Set { spells, is_open: values.is_open(), ..Set::in_code(program, symbol, place, form, listed) };
        set.is_styling = is_scale || set.names[0].is_of_looks();
        self.sets.push(set);
        self.sets.last_mut()
    }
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
