//! The sets in documents, and which of the code's sets each is known to be a copy of.

use super::sets::{Home, Place};
use super::{Name, Seen, Set, Sighting, Written};
use crate::analysis::Analysis;
use crate::locales::Key;
use crate::program::{At, Program};
use crate::sources::UnitId;
use crate::trace::Context;
use vocable_ir::*;

/// The positions of two sets that are one vocabulary, whatever their names and values.
pub(super) type Pair = (usize, usize);

fn set(
    path: String,
    format: &'static str,
    symbol: String,
    place: Mark,
    form: Written,
    values: impl Iterator<Item = Word>,
) -> Set {
    let values = values.filter(|it| !it.is_empty()).map(|it| (it, None)).collect();
    Set::new(path, (format, format), symbol, Place::Document(place), form, values)
}

/// Adds the sets of the scan's documents, and gives those that could not be read.
pub(super) fn add(
    program: &Program,
    sets: &mut Vec<Set>,
    sightings: &[Sighting],
    pairs: &mut Vec<Pair>,
) -> Vec<Unreadable> {
    let (mut survey, home) = (program.sources.documents.survey(), Home::of(sets));
    let known: rustc_hash::FxHashSet<Word> = sets.iter().flat_map(|it| it.values.keys().copied()).collect();
    for (path, format, declared) in survey.sets {
        let readings = match &declared.readings {
            Ok(readings) => readings,
            Err(cause) => {
                let symbol = format!("{path}::{}", declared.selector);
                survey
                    .unreadable
                    .extend((!cause.starts_with("no ")).then(|| Unreadable { path: symbol, cause: cause.clone() }));
                continue;
            }
        };
        let closest = readings.iter().rev().max_by_key(|all| all.iter().filter(|it| known.contains(&it.text)).count());
        let Some(members) = closest.filter(|it| it.len() > 1) else { continue };
        let form = if declared.is_field { Written::Field } else { Written::Type };
        let mut own = set(
            path,
            format,
            declared.selector.clone(),
            declared.place.clone(),
            form,
            members.iter().map(|it| it.text),
        );
        own.name_after(&declared.name);
        // SQLAlchemy calls the type for `OrderStatus` `orderstatus`.
        let is_joined = |it: &&Name| it.word_count() > 1 && Name::of(&it.snake().replace('_', "")) == own.names[0];
        if let Some(name) = sets.iter().flat_map(|it| it.names.first()).find(is_joined) {
            own.names[0] = name.clone();
        }
        own.is_history = declared.migration.is_some();
        own.has_columns = !declared.columns.is_empty();
        own.fields.extend(declared.columns.iter().map(|it| Name::of(&it.name)));
        let position = sets.len();
        sets.push(own);
        let field = declared.columns.iter().find_map(|column| {
            let mut fields = sightings.iter().filter(|it| is_field_for(program, it, column));
            fields.find_map(|it| Some((it, home.of_all(it.texts.iter().map(|it| it.1))?)))
        });
        let stored = match field {
            Some((field, source)) => Stored::by_field(program, field, source),
            None if declared.migration.is_some() => Stored::by_name(program, sets, position),
            None => None,
        };
        pairs.extend(stored.and_then(|it| it.pair(program, sets, position)));
    }
    survey.unreadable
}

fn is_field_for(program: &Program, field: &Sighting, column: &Column) -> bool {
    field.how == Seen::Declared
        && field.class.is_some_and(|class| {
            folded(&program.column_of(class, field.field)) == folded(&column.name)
                && program.is_row_of(class, &column.table) == Some(true)
                && (program.table_of(class).is_some() || program.mapped_to(&column.table).is_empty())
        })
}

/// A set of the code's that a database holds.
struct Stored {
    source: usize,
    /// What to call it, and where that is.
    symbol: String,
    at: At,
    /// Its values as the database keeps them.
    values: Vec<Word>,
}

fn as_stored(values: impl Iterator<Item = Word>, spellings: &[(Word, Word)]) -> Vec<Word> {
    values.map(|value| spellings.iter().find(|it| it.1 == value).map_or(value, |it| it.0)).collect()
}

impl Stored {
    /// That of a model's field for the column.
    fn by_field(program: &Program, field: &Sighting, source: usize) -> Option<Self> {
        let is_by_name = matches!(program.kind(field.at), Kind::Type(Type::Spelt(_, By::Name)));
        let spellings: Vec<_> =
            program.meanings(field.at).into_iter().flat_map(|it| program.stored_spellings(it, is_by_name)).collect();
        let symbol = format!("{}.{}", program.symbol_at(program.extent(field.class?)), field.field);
        Some(Self { source, symbol, at: field.at, values: as_stored(field.texts.iter().map(|it| it.0), &spellings) })
    }

    /// An enum that has the name of the database's, and whose own values fit less well than some other spelling.
    fn by_name(program: &Program, sets: &[Set], column: usize) -> Option<Self> {
        let shared = |values: &[Word]| values.iter().filter(|it| sets[column].values.contains_key(*it)).count();
        let is_namesake = |set: &Set| {
            set.names.iter().any(|own| {
                sets[column].names.iter().any(|it| it.snake().replace('_', "") == own.snake().replace('_', ""))
            })
        };
        sets.iter().enumerate().filter(|(_, it)| is_namesake(it)).find_map(|(source, set)| {
            let (at, own) = (set.definition?, Vec::from_iter(set.values.keys().copied()));
            let spelt = [false, true].map(|it| as_stored(own.iter().copied(), &program.stored_spellings(at, it)));
            let values = spelt.into_iter().find(|it| shared(it) > shared(&own))?;
            Some(Self { source, symbol: set.symbol.clone(), at, values })
        })
    }

    /// Pairs it with the database's set. If that has another spelling, it adds a set in that spelling to pair it with.
    fn pair(self, program: &Program, sets: &mut Vec<Set>, column: usize) -> Option<Pair> {
        let shares = |text: &Word| sets[column].values.keys().any(|it| folded(it) == folded(text));
        self.values.iter().any(shares).then_some(())?;
        if self.values.iter().all(|it| sets[self.source].values.contains_key(it)) {
            return (sets[self.source].values.len() == self.values.len()).then_some((self.source, column));
        }
        let values = self.values.into_iter().map(|it| (it, None)).collect();
        let mut own = Set::in_code(program, self.symbol, program.extent(self.at), Written::Field, values);
        (own.respells, sets[column].respells) = (Some(self.source), Some(self.source));
        sets.push(own);
        Some((column, sets.len() - 1))
    }
}

/// Adds a set for each table of translations in which code looks up the values of one of `sets`.
pub(super) fn add_translations(analysis: &Analysis, units: &[UnitId], sets: &mut Vec<Set>, pairs: &mut Vec<Pair>) {
    let (program, home, mut tracer) = (&*analysis.program, Home::of(sets), analysis.tracer().trusting());
    let may_build = |unit: &UnitId| {
        let unit = program.sources.unit(*unit);
        unit.ranges().any(|it| {
            ["t(`", "t(f\"", "t(f'", "_(`", "_(f\"", ".' +", ".\" +"]
                .iter()
                .any(|sign| unit.file.text[it.clone()].contains(sign))
        })
    };
    let units = program.with_tops(units.iter().copied().filter(may_build).collect());
    program.load(&units);
    let nodes = units.into_iter().flat_map(|unit| program.module(unit).ids().map(move |node| At { unit, node }));
    let wholes =
        nodes.filter(|at| matches!(program.kind(*at), Kind::Compute { .. }) && program.whole_string(*at) == *at);
    for key in wholes.filter_map(|it| Key::of(program, it)).filter(|it| !it.has_fallback) {
        let values = tracer
            .declared_strings(key.value)
            .unwrap_or_else(|| tracer.aside(|it| it.eval(key.value, Context::SEALED)));
        let texts = super::survey::texts(&tracer.wire(&values));
        let name = Name::of(&key.prefix);
        let by_name =
            || sets.iter().position(|it| it.form == Written::Type && it.names.contains(&name) && !name.is_common());
        let Some(source) = home.of_all(texts.iter().map(|it| it.1)).or_else(by_name) else { continue };
        // A value that the function names for itself may never come to the key.
        let (module, around) = (program.module(key.at.unit), program.node(key.at).function);
        let is_named = |value: Word| {
            module.spelling(value).iter().any(|it| around != FunctionId::TOP && module.node(*it).function == around)
        };
        let can_come = |value: &Word| (texts.is_empty() || texts.iter().any(|it| it.0 == *value)) && !is_named(*value);
        let all: Vec<Word> = sets[source].values.keys().copied().collect();
        let mut files =
            key.translations(program, &Vec::from_iter(all.iter().copied().filter(can_come).map(|it| (it, it))));
        files.order_by_key(|it| !it.place.document.path.contains("/en"));
        for file in files {
            let path = file.place.document.path.to_string();
            if !sets.iter().any(|it| it.path == path && it.symbol == file.table) {
                let values = all.iter().copied().filter(|value| file.lacks.iter().all(|it| it.0 != *value));
                let mut own = set(path, "translations", file.table.clone(), file.place.clone(), Written::Keys, values);
                own.name_after(&file.table);
                own.is_translation = true;
                pairs.push((source, sets.len()));
                sets.push(own);
            }
        }
    }
}
