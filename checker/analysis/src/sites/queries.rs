//! The writes and tests in the queries that code has as strings.

use heck::ToLowerCamelCase;

use super::query::{Query, is_tagged};
use super::{Interpreter, Producer, Search};
use crate::program::{At, Extent};
use crate::slots::{Carried, Slots, Verdict};
use crate::sources::{Sources, UnitId};
use crate::trace::{Atom, Context, Lost, Selector, Values};
use crate::types::Loss;
use vocable_ir::*;

/// A unit that has a query holds all the words of one of these, each before the blank or bracket that it has here.
const SIGNS: [&[&str]; 21] = [
    &["SELECT"],
    &["UPDATE"],
    &["INSERT"],
    &["WHERE"],
    &["INTO"],
    &["AND"],
    &["SET"],
    &["select ", "from"],
    &["update ", "set"],
    &["insert ", "into "],
    &["replace ", "into "],
    &["merge ", "into "],
    &["Insert ", "into "],
    &["where"],
    &["andWhere"],
    &["orWhere"],
    &["sql"],
    &["text(", "filter("],
    &["CheckConstraint"],
    &["Update ", "Set"],
    &["Where"],
];

fn holds(sources: &Sources, unit: UnitId, sign: &str) -> bool {
    let (own, text) = (sign.trim_end_matches([' ', '(']), &sources.file(unit).text);
    let is_followed =
        |rest: &str| if sign.ends_with('(') { rest.starts_with('(') } else { rest.starts_with(char::is_whitespace) };
    sources.index.holds(unit, own)
        && (own == sign || sources.unit(unit).ranges().any(|it| text[it].split(own).skip(1).any(is_followed)))
}

/// The units that may have a query about a slot's column. A migration's are history.
pub(super) fn audience(slots: &Slots, tops: Option<&[UnitId]>, words: &[Word]) -> Vec<UnitId> {
    let (program, sources) = (&slots.program, &slots.program.sources);
    let spellings = words.iter().flat_map(|it| [it.to_string(), it.to_uppercase()]);
    let mut units: Vec<UnitId> =
        spellings.flat_map(|it| sources.index.find(&it, Mention::Anyhow).unwrap_or_default()).collect();
    units.retain(|unit| tops.is_none_or(|it| it.contains(&sources.top(*unit))));
    units.sort();
    units.dedup();
    units.retain(|unit| {
        let (has, file) = (|sign: &&str| holds(sources, *unit, sign), sources.file(*unit));
        file.is_checked() && SIGNS.iter().any(|all| all.iter().all(has)) && !sources.documents.is_history(file)
    });
    program.with_tops(units)
}

impl Search<'_> {
    pub(super) fn queries(&mut self, unit: UnitId, words: &[Word]) {
        let (program, module) = (self.program, self.program.module(unit));
        let is_about_one = |text: &str| {
            (text.contains([' ', '\n']) || ["='", "=?", "=:", "=%s", "=$"].iter().any(|it| text.contains(it)))
                && words_in(text).any(|(_, it)| words.iter().any(|own| own.eq_ignore_ascii_case(it)))
        };
        let mut strings: Vec<At> = (module.ids())
            .filter(|it| match module.kind(*it) {
                Kind::Text(text) => is_about_one(text),
                kind => matches!(kind, Kind::Compute { .. }) && is_tagged(module, *it),
            })
            .map(|node| program.whole_string(At { unit, node }))
            .collect();
        strings.sort();
        strings.dedup();
        // A docstring is a statement, whose value nothing uses.
        strings.retain(|at| module.users(at.node).iter().any(|it| !matches!(module.kind(*it), Kind::Block(_))));
        let mut queries = Vec::from_iter(strings.into_iter().map(|at| Query::of(program, at, words)));
        // In `UPDATE orders SET {", ".join(assignments)}`, each of those is read on its own.
        let mut assignments = Vec::new();
        for query in &mut queries {
            let spliced = query.spliced_assignments(program);
            if let Some(((position, _), pieces)) = spliced.zip(spliced.and_then(|it| self.assignments_in(it.1))) {
                query.texts[position] = Some(word("_ = 0"));
                assignments.extend(pieces);
            }
        }
        for query in queries {
            let (at, mut texts) = (query.at, Vec::from_iter(query.texts.iter().map(|it| it.map(|it| it.as_str()))));
            let assignment =
                texts.first().copied().flatten().filter(|_| assignments.contains(&at)).map(|it| format!("SET {it}"));
            assignment.iter().for_each(|it| texts[0] = Some(it));
            let others = if self.is_appended(at) { self.strings_beside(at) } else { Vec::new() };
            for touch in stack::with_room(|| program.sources.readers.queries.touches(&texts, &others)) {
                self.touch(&query, touch, words);
            }
        }
    }

    /// What some mappings of columns, or lists of them, give one column.
    fn of_rows(&mut self, rows: &Values, name: Word, query: At, nesting: usize) -> Values {
        rows.flat_map(|row| match (row, self.tracer.shape(row)) {
            (Atom::Object { at, context }, Some(Shape::Sequence)) if nesting > 0 => {
                let rows = self.tracer.written_part(at, context, Selector::Values);
                self.of_rows(&rows, name, query, nesting - 1)
            }
            (Atom::Object { at, context }, Some(Shape::Record | Shape::Mapping | Shape::Table)) => {
                let keys = [name, word(&name.to_lower_camel_case())].map(Selector::Key);
                keys.into_iter().map(|key| self.tracer.written_part(at, context, key)).collect()
            }
            _ => Values::unknown(Reason::DynamicKey, query),
        })
    }

    fn touch(&mut self, query: &Query, Touch { tables, column, is_write, operands }: Touch, words: &[Word]) {
        let known = || tables.iter().flat_map(|it| self.slots.columns_in(it));
        let columns: Vec<(Word, bool)> = match &column {
            Named::Name(name) => {
                Vec::from_iter(words.iter().any(|it| it.eq_ignore_ascii_case(name)).then(|| (word(name), true)))
            }
            Named::Position(at) => {
                known().filter(|it| it.1.is_none_or(|it| it == *at)).map(|it| (it.0, it.1.is_some())).collect()
            }
            Named::Any => known().map(|it| (it.0, false)).collect(),
        };
        for (name, is_certain) in columns {
            let (possible, is_decided) = match self.slots.of_column(&tables, &name, query.at.unit) {
                Verdict::Slot(carried, entries) => {
                    self.found.used.extend(entries);
                    (vec![carried], true)
                }
                Verdict::Undecided(possible) => (possible, false),
                Verdict::Other => continue,
            };
            let mut given: Vec<_> =
                operands.iter().flat_map(|it| self.operand(query, it, possible[0], is_write)).collect();
            match &column {
                _ if is_certain => {}
                Named::Any => given.iter_mut().for_each(|it| {
                    it.2 = self.of_rows(&it.2, name, query.at, 1).filter(|it| it != Atom::Missing && !it.is_absent())
                }),
                _ => given = vec![(query.at, None, Values::unknown(Reason::DynamicKey, query.at))],
            }
            given.retain(|it| !it.2.is_empty());
            for (at, literal, values) in given {
                let lost = (!is_decided).then_some(Lost { loss: Loss::Unsupported, at: query.at });
                self.column_site(name, &possible, lost, is_write, (at, literal), &values);
            }
        }
    }

    /// Each place that gives an operand, with what it can be. A literal has a place of its own in the string.
    fn operand(
        &mut self,
        query: &Query,
        operand: &Operand,
        carried: Carried,
        is_write: bool,
    ) -> Vec<(At, Option<Extent>, Values)> {
        let (program, at) = (self.program, query.at);
        let found = match operand {
            // `%` and `format` fill these in.
            Operand::Text { text, .. } if text.contains(['%', '{']) => Vec::new(),
            Operand::Text { text, rank, count } => {
                let (whole, quoted) = (program.extent(at), format!("'{text}'"));
                let starts = Vec::from_iter(program.text(at).match_indices(&quoted).map(|it| it.0));
                let start =
                    starts.get(*rank).filter(|_| starts.len() == *count).map(|it| whole.span.range().start + it);
                let span = start.map_or(whole.span, |it| Span::from(it..it + quoted.len()));
                return vec![(at, Some(Extent { span, ..whole }), Atom::Text { text: word(text), origin: at }.into())];
            }
            Operand::Spliced(position) if let Some(value) = query.values[*position] => {
                vec![(value, self.tracer.eval(value, Context::LIVE))]
            }
            Operand::Spliced(_) if !is_write && query.has_one_list() => {
                let bindings =
                    if self.is_appended(at) { Vec::from_iter(self.bound_beside(at)) } else { self.bindings(at) };
                bindings.iter().flat_map(|it| self.all_bound(it)).collect()
            }
            Operand::Column(tables, name) => match self.slots.of_column(tables, name, at.unit) {
                Verdict::Slot(other, _) if other.vocabulary == carried.vocabulary => return Vec::new(),
                Verdict::Slot(other, _) => vec![(at, self.tracer.slot_values(other, at))],
                _ => Vec::new(),
            },
            Operand::Position(_) | Operand::Counted(_) | Operand::Keyword(_) => self.parameter(query, operand),
            Operand::Spliced(_) | Operand::Computed => Vec::new(),
        };
        let found = if found.is_empty() { vec![(at, Values::unknown(Reason::Unsupported, at))] } else { found };
        found.into_iter().map(|(at, values)| (at, None, values)).collect()
    }

    /// What a parameter is given where the query is run, or else beside its clause.
    fn parameter(&mut self, query: &Query, parameter: &Operand) -> Vec<(At, Values)> {
        let (at, is_numbered) = (query.at, Query::is_numbered(self.program.text(query.at)));
        let is_placed = match parameter {
            Operand::Position(position) => is_numbered || *position < query.counted && !self.is_appended(at),
            _ => matches!(parameter, Operand::Keyword(_)),
        };
        let bindings = if is_placed { self.bindings(at) } else { Vec::new() };
        let found = Vec::from_iter(bindings.iter().filter_map(|it| self.bound_to(it, parameter)));
        let is_beside =
            found.is_empty() && !matches!(parameter, Operand::Keyword(_)) && !(is_numbered && self.is_appended(at));
        let beside = is_beside.then(|| self.bound_beside(at)).flatten();
        found.into_iter().chain(beside.and_then(|it| self.bound_to(&it, parameter))).collect()
    }

    fn column_site(
        &mut self,
        name: Word,
        slots: &[Carried],
        lost: Option<Lost>,
        is_write: bool,
        (at, literal): (At, Option<Extent>),
        values: &Values,
    ) {
        // The database gets a string as it is, with no library to turn a value into the spelling that it keeps.
        let (stored, carried) = (self.slots.stored(slots[0]), Carried { is_by_name: false, ..slots[0] });
        let (origins, mut misspelt) = (self.tracer.origins, Vec::new());
        let values = values.flat_map(|atom| match atom {
            Atom::Text { text, origin } if let Some(it) = stored.iter().find(|it| it.0 == text) => {
                Atom::Text { text: it.1, origin }.into()
            }
            Atom::Text { text, origin } if !origins.is_owned(origin) && stored.iter().any(|it| it.1 == text) => {
                misspelt.push(text);
                atom.into()
            }
            _ => atom.into(),
        });
        let carried = Carried { members: carried.members.filter(|_| literal.is_none()), ..carried };
        if is_write && let Some(mut site) = Producer::writing(&mut self.tracer, carried, at, &values) {
            site.extent = literal.unwrap_or(site.extent);
            site.origins.iter_mut().for_each(|it| it.1 = literal.unwrap_or(it.1));
            for written in &mut site.values {
                (written.origin, written.is_misnamed) =
                    (literal.unwrap_or(written.origin), misspelt.contains(&written.text));
            }
            match lost {
                Some(lost) => self.demote(site, name, lost, slots),
                None => self.found.producers.push(site),
            }
        } else if !is_write && let Some(mut site) = Interpreter::of_pattern(&mut self.tracer, carried, at, &values) {
            site.extent = literal.unwrap_or(site.extent);
            for named in &mut site.names {
                (named.origin, named.is_misnamed) = (literal.unwrap_or(named.origin), misspelt.contains(&named.text));
                named.is_impossible |= named.is_misnamed;
            }
            match lost {
                Some(lost) => self.demote_test(site, name, lost, slots),
                None => self.found.interpreters.push(site),
            }
        }
    }
}
