//! Compares a set with its uses where no type does: the strings that are written to its field, the arms of a
//! `switch`, a table's keys and a call's arguments.
//!
//! A use that has a string which the set lacks is a twin of the set. It is a stray too if nothing else in the code
//! knows that string.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::harm::Harm;
use super::kin::{Kin, Tie, is_counterpart, record_name};
use super::sets::Home;
use super::strays::Inferred;
use super::survey::{Carrier, Reading, Survey};
use super::{Misuse, Name, Place, Seen, Set, Sighting, Stray, Twin, Written};
use crate::program::{At, Extent, Program};
use vocable_ir::*;

/// The methods by which a Rust enum is read from a string.
const PARSERS: [&str; 3] = ["from_str", "try_from", "parse"];

/// A name that goes with more other sets than this, as `block_id` does with each form's own, ties a place to none.
const MAX_UNRELATED: usize = 2;

/// Some strings that code uses in one way.
struct Use {
    form: Written,
    symbol: String,
    /// Each with every place that spells it.
    texts: IndexMap<Word, Vec<At>>,
    is_table: bool,
    /// They go into a database's row.
    is_stored: bool,
}

/// A use, and a set that it does not keep to.
struct Departure {
    uses: Use,
    /// A set of the inventory's, or else one to add.
    set: Result<usize, Set>,
    strays: Vec<Word>,
}

/// The sets that a use is tied to.
struct Tied {
    tie: Tie,
    sets: Vec<usize>,
    /// What the value is called there.
    names: Vec<Name>,
    /// What may come to the use, besides their values.
    others: Vec<Word>,
    /// The strings of other uses that are the same one.
    company: IndexSet<Word>,
}

/// By a field and a language: all the strings that it is given.
type Company = FxHashMap<(Word, &'static str), IndexSet<Word>>;

struct Comparison<'i> {
    program: &'i Program,
    survey: &'i Survey,
    sets: &'i [Set],
    kin: Kin<'i>,
    home: Home,
    /// The values of all sets but tables.
    listed: FxHashSet<Word>,
    departures: Vec<Departure>,
    strays: Vec<Stray>,
}

impl Use {
    fn new(form: Written, symbol: String, all: impl IntoIterator<Item = (Word, At)>) -> Self {
        let mut texts = IndexMap::<Word, Vec<At>>::new();
        all.into_iter().for_each(|(text, origin)| texts.entry(text).or_default().push(origin));
        Self { form, symbol, texts, is_table: false, is_stored: false }
    }

    /// As a set, which stands where the first of `strays` does.
    fn set(&self, program: &Program, strays: &[Word]) -> Set {
        let first = strays.first().and_then(|it| self.texts.get(it)).unwrap_or(&self.texts[0])[0];
        let values = self.texts.iter().map(|(text, all)| (*text, Some(all[0]))).collect();
        Set::in_code(program, self.symbol.clone(), program.extent(first), self.form, values)
    }
}

pub(super) fn compare(
    program: &Program,
    survey: &Survey,
    sightings: &[Sighting],
    sets: &mut Vec<Set>,
    twins: &mut Vec<Twin>,
    strays: &mut Vec<Stray>,
) {
    let listed = sets.iter().filter(|it| it.form != Written::Keys).flat_map(|it| it.values.keys().copied()).collect();
    let home = Home::of(sets);
    let kin = Kin::new(program, sets, &home, sightings);
    let mut all = Comparison { program, survey, sets, kin, home, listed, departures: Vec::new(), strays: Vec::new() };
    let written = writes(program, sightings);
    let mut company = Company::default();
    for it in sightings.iter().filter(|it| it.how != Seen::Declared) {
        company
            .entry((it.field, program.language(it.at.unit).name()))
            .or_default()
            .extend(it.texts.iter().map(|it| it.0));
    }
    written.iter().for_each(|(carrier, texts)| all.written(*carrier, texts, &company));
    survey.readings.iter().for_each(|it| all.read(it, &written));
    all.passed();
    let Comparison { departures, strays: mut found, .. } = all;

    for stray in strays.iter().filter(|it| it.what == Misuse::Written) {
        add_stray(program, stray, sets, twins);
    }
    strays.append(&mut found);
    departures.into_iter().for_each(|it| add(program, it, sets, twins));
}

/// The strings that each field is given where its own type lists none: by class, or where that is not known by file.
fn writes(program: &Program, sightings: &[Sighting]) -> Vec<(Carrier, Vec<(Word, At)>)> {
    let mut groups = IndexMap::<_, (Carrier, Vec<(Word, At)>)>::new();
    for it in sightings.iter().filter(|it| matches!(it.how, Seen::Written | Seen::Spelt) && it.listing.is_none()) {
        let holder = it.class.ok_or(program.sources.top(it.at.unit));
        let group =
            groups.entry((it.field, holder)).or_insert((Carrier { field: it.field, class: it.class }, Vec::new()));
        // A sentinel such as `Unset.UNSET` is a value of no field.
        let is_sentinel = |origin: At| program.enum_of(origin).is_some_and(|it| program.enum_members(it).count() == 1);
        group.1.extend(it.texts.iter().filter(|it| !is_sentinel(it.1)));
    }
    groups.into_values().filter(|it| !it.1.is_empty()).collect()
}

fn symbol_of(program: &Program, Carrier { field, class }: Carrier) -> String {
    let holder = class.map(|it| record_name(program, it)).filter(|it| !it.is_empty());
    holder.map_or(field.to_string(), |it| format!("{it}.{field}"))
}

impl Comparison<'_> {
    fn written(&mut self, carrier: Carrier, texts: &[(Word, At)], all: &Company) {
        let uses = Use {
            is_stored: carrier.class.is_some_and(|it| self.program.is_row(it)),
            ..Use::new(Written::Writes, symbol_of(self.program, carrier), texts.iter().copied())
        };
        let (Some((tie, sets)), Some(first)) = (self.kin.of(&[carrier], &[]), texts.first()) else { return };
        let name = Name::of(&carrier.field);
        // Two records that are not one may each have a `sort_dir` of their own, and so may two files.
        let file = self.program.sources.file(first.1.unit);
        let is_of_other_record = |it: &usize| {
            let set = &self.sets[*it];
            set.form == Written::Field
                && (carrier.class.is_some() || set.runtime() == file.language.name() && *set.path != *file.path)
                || set.is_private && *set.path != *file.path
        };
        let company = all.get(&(carrier.field, file.language.name()));
        let is_stranger = |it: &usize| {
            company.into_iter().flatten().filter(|text| self.sets[*it].values.contains_key(*text)).count() < 2
        };
        // A header, such as `Content-Type`, is no field.
        if tie == Tie::Name
            && (carrier.field.contains('-') || sets.iter().all(|it| is_of_other_record(it) || is_stranger(it)))
        {
            return;
        }
        // A field that is called as its set is stands for it in all the code of one language.
        let is_namesake = name.is_distinct()
            && sets.iter().any(|it| self.sets[*it].form == Written::Type && self.sets[*it].names[0] == name);
        let company = company.filter(|_| is_namesake);
        self.judge(
            uses,
            Tied { tie, sets, names: vec![name], others: Vec::new(), company: company.cloned().unwrap_or_default() },
        );
    }

    fn read(&mut self, reading: &Reading, written: &[(Carrier, Vec<(Word, At)>)]) {
        let program = self.program;
        let symbol = program.symbol_at(program.extent(reading.table.unwrap_or(reading.subject)));
        let uses = Use {
            is_table: reading.table.is_some(),
            ..Use::new(Written::Tests, symbol.to_owned(), reading.texts.iter().copied())
        };
        if let Some(set) = self.parsed_by(symbol, reading.subject) {
            return self.parser(uses, set);
        }
        let others = reading.closed.iter().flat_map(|it| it.values.keys().chain(&it.others)).copied().collect();
        let by_flow = reading.closed.as_ref().and_then(|it| self.home.of_all(it.values.values().copied()));
        let by_company = || self.kin.of_company(&Vec::from_iter(uses.texts.keys().copied()), &reading.names);
        let shares = |(_, sets): &(Tie, Vec<usize>)| {
            sets.iter().any(|it| uses.texts.keys().any(|text| self.sets[*it].values.contains_key(text)))
        };
        let by_kin = || self.kin.of(&reading.carriers, &reading.names).filter(shares);
        match by_flow.map(|it| (Tie::Flow, vec![it])).or_else(by_kin).or_else(by_company) {
            Some((tie, sets)) => {
                self.judge(uses, Tied { tie, sets, names: reading.names.clone(), others, company: IndexSet::new() })
            }
            None => self.against_writes(uses, reading, written),
        }
    }

    fn judge(&mut self, uses: Use, Tied { tie, sets, names, others, mut company }: Tied) {
        let all = self.sets;
        let shared = |texts: &mut dyn Iterator<Item = &Word>, set: usize| {
            texts.filter(|it| all[set].values.contains_key(*it)).count()
        };
        let language = self.program.language(uses.texts[0][0].unit).name();
        let fit = |it: &usize| (shared(&mut uses.texts.keys(), *it), !all[*it].is_open, all[*it].runtime() != language);
        let best = sets.iter().copied().rev().max_by_key(fit);
        let is_known = |text: &Word| others.contains(text) || sets.iter().any(|it| all[*it].values.contains_key(text));
        let strays: Vec<Word> = uses.texts.keys().copied().filter(|it| !is_known(it)).collect();
        // A mapping such as `{ a: "a", b: "c" }` is a set of its values, and its keys are no use of that set.
        let is_itself = |it: &usize| uses.is_table && all[*it].symbol == uses.symbol;
        let Some(best) = best.filter(|it| !strays.is_empty() && !is_itself(it)) else { return };
        let (set, hits) = (&all[best], shared(&mut uses.texts.keys(), best));

        company.extend(uses.texts.keys());
        let (fitting, foreign) = (shared(&mut company.iter(), best), company.iter().filter(|it| !is_known(it)).count());
        let unrelated = sets.iter().filter(|it| shared(&mut set.values.keys(), **it) == 0).count();
        let is_sure = match tie {
            Tie::Name if unrelated > MAX_UNRELATED => false,
            // Much else is called `size` or `plan`, and a list is seldom all that a field is given.
            Tie::Name
                if uses.form == Written::Writes && (set.form == Written::Constant || names[0].word_count() < 2) =>
            {
                false
            }
            Tie::Company | Tie::Name => {
                fitting > 1
                    && foreign < fitting + usize::from(company.len() > uses.texts.len()) * 3
                    && (set.form != Written::Constant || hits > 2 && hits + 2 >= set.values.len())
            }
            Tie::Record | Tie::Flow => hits > 0 && strays.len() <= hits + 1,
        };
        // Code that handles all the values and more, or many others, serves other values too.
        let is_sure =
            is_sure && (uses.form == Written::Writes || hits < set.values.len() && strays.len() * 2 <= hits + 1);
        // Another spelling of a value may well be a third party's, and prose is no value.
        let is_word = |text: &&Word| !text.contains(' ') && set.values.keys().all(|it| folded(it) != folded(text));
        strays
            .iter()
            .filter(is_word)
            .filter(|_| is_sure && !set.is_open)
            .for_each(|text| self.report(&uses, *text, best));

        // A name is enough only across an API, where nothing else could show the tie.
        let is_its = |name: &Name| {
            name.word_count() > 1
                && (set.names.contains(name) || set.form == Written::Field && set.fields.contains(name))
        };
        let is_tied = tie > Tie::Name
            || tie == Tie::Name && set.is_typed() && set.runtime() != language && names.iter().any(is_its);
        // A function that knows more strings than it is given is ready for other callers, unless it misses some too.
        let misses = set.values.len() > hits && hits * 2 >= set.values.len();
        let differs = match uses.form {
            // An open type expects other strings, but not in place of its own.
            Written::Writes => !set.is_open || hits * 2 <= set.values.len(),
            _ => misses && !set.is_open,
        };
        // Within one language, `<Badge plan="pro">` beside `Plan.Pro = "Pro"` is a label.
        let is_label = !uses.is_stored
            && uses.form == Written::Writes
            && set.runtime() == language
            && !strays.iter().any(|it| is_word(&it));
        if is_tied && !is_label && hits > 0 && strays.len() <= hits + 1 && differs {
            self.departures.push(Departure { uses, set: Ok(best), strays });
        }
    }

    /// Makes a stray of a string that nothing else in the code knows.
    fn report(&mut self, uses: &Use, text: Word, set: usize) {
        let places = &uses.texts[&text];
        // Code can make `"-name"` of `"name"`.
        let bare = word(text.trim_matches(|it: char| !it.is_alphanumeric()));
        let spelt = [text, bare].iter().filter_map(|it| self.survey.spelt.get(it).copied()).max().unwrap_or_default();
        let (what, is_alone) = match uses.form {
            Written::Writes => (Misuse::Written, spelt <= places.len() && !self.survey.tested.contains(&text)),
            _ => (Misuse::Tested, spelt == 0 && !(uses.is_table && self.survey.read.contains(&text))),
        };
        let own =
            places.iter().filter(|it| is_alone && !self.listed.contains(&text) && self.program.enum_of(**it).is_none());
        for at in own.map(|it| self.program.extent(*it)) {
            let (vocabulary, way) = (Inferred::of(&self.sets[set]), Vec::new());
            self.strays.push(Stray {
                what,
                text,
                at,
                origin: at,
                way,
                vocabulary,
                is_by_evidence: true,
                set: Some(set),
            });
        }
    }

    /// A reader of a field that no set stands for, beside what the same record is given in another language.
    fn against_writes(&mut self, uses: Use, reading: &Reading, written: &[(Carrier, Vec<(Word, At)>)]) {
        let program = self.program;
        let is_same = |own: &Carrier, other: &Carrier| {
            // Only what a row is given has been followed to the callers.
            own.class.zip(other.class.filter(|it| program.is_row(*it))).is_some_and(|(one, two)| {
                program.language(one.unit).name() != program.language(two.unit).name()
                    && folded(&own.field) == folded(&other.field)
                    && is_counterpart(program, one, two)
            })
        };
        if uses.texts.len() < 2 || reading.carriers.iter().all(|it| it.class.is_none()) {
            return;
        }
        let sources: Vec<_> =
            written.iter().filter(|it| reading.carriers.iter().any(|own| is_same(own, &it.0))).collect();
        let Some((carrier, _)) = sources.first() else { return };
        let writes =
            Use::new(Written::Writes, symbol_of(program, *carrier), sources.iter().flat_map(|it| it.1.iter().copied()));
        let strays: Vec<Word> = uses.texts.keys().copied().filter(|it| !writes.texts.contains_key(it)).collect();
        let missed: Vec<Word> = writes.texts.keys().copied().filter(|it| !uses.texts.contains_key(it)).collect();
        let is_stale = |own: &[Word], all: &Use| own.len() > 1 && own.len() * 2 >= all.texts.len();
        let is_word = |it: &Word| it.starts_with(char::is_alphabetic) && !it.contains(' ');
        if strays.iter().chain(&missed).all(is_word)
            && is_stale(&strays, &uses)
            && is_stale(&missed, &writes)
            && writes.texts.len() <= uses.texts.len() * 2
        {
            self.departures.push(Departure { uses, set: Err(writes.set(program, &missed)), strays });
        }
    }

    /// The enum that a method such as `Mode.from_str` makes.
    fn parsed_by(&self, symbol: &str, at: At) -> Option<usize> {
        let (holder, _) = symbol.rsplit_once('.').filter(|it| PARSERS.contains(&it.1))?;
        let file = self.program.sources.file(at.unit);
        file.language.traits().enforces_types.then_some(())?;
        self.sets.iter().position(|it| it.symbol == holder && *it.path == *file.path)
    }

    /// A parser may take further strings. It has drifted if it spells the enum's own values in another way.
    fn parser(&mut self, uses: Use, set: usize) {
        let own = &self.sets[set].values;
        let is_respelt = |text: &Word| own.keys().any(|it| folded(it) == folded(text) && !uses.texts.contains_key(it));
        let strays: Vec<Word> = uses.texts.keys().copied().filter(is_respelt).collect();
        if strays.len() * 2 > own.len() {
            self.departures.push(Departure { uses, set: Ok(set), strays });
        }
    }

    /// The strings that a function is called with, beside a set of a like name that has most of them.
    fn passed(&mut self) {
        for ((function, _), texts) in self.survey.arguments.iter().filter(|it| it.1.len() > 2) {
            let (uses, name) =
                (Use::new(Written::Writes, function.to_string(), texts.iter().copied()), Name::of(function));
            let mut sets = self.kin.holding(uses.texts.keys());
            sets.retain(|it| self.sets[*it].names[0].last() == name.last() && !name.last().is_common());
            // One component's prop is not what every function of a like name takes.
            let language = self.program.language(texts[0].1.unit).name();
            sets.retain(|it| self.sets[*it].form != Written::Field || self.sets[*it].runtime() != language);
            let is_known = |text: &&Word| sets.iter().any(|it| self.sets[*it].values.contains_key(*text));
            let strays: Vec<Word> = uses.texts.keys().filter(|it| !is_known(it)).copied().collect();
            let shared = |set: &usize| uses.texts.keys().filter(|it| self.sets[*set].values.contains_key(*it)).count();
            let best = sets.iter().copied().max_by_key(shared).filter(|it| {
                shared(it) > 1
                    && !strays.is_empty()
                    && strays.len() * 2 <= shared(it)
                    && shared(it) * 2 > self.sets[*it].values.len()
            });
            self.departures.extend(best.map(|it| Departure { uses, set: Ok(it), strays }));
        }
    }
}

/// The twin in which uses are listed beside a set.
fn twin_for(set: usize, sets: &[Set], twins: &mut Vec<Twin>) -> usize {
    let has_uses = |it: &Twin| it.sets[0] == set && it.sets.iter().any(|it| !sets[*it].is_defined());
    twins.iter().position(has_uses).unwrap_or_else(|| {
        twins.push(Twin::of(sets, vec![set]));
        twins.len() - 1
    })
}

/// Lists `uses` beside a set, unless the twins of that set show the difference already.
fn list(
    set: usize,
    uses: Set,
    differences: &[Word],
    harm: Option<(Word, Extent, bool)>,
    sets: &mut Vec<Set>,
    twins: &mut Vec<Twin>,
) {
    let strays = Vec::from_iter(differences.iter().filter(|it| !sets[set].values.contains_key(*it)));
    let known =
        twins.iter_mut().find(|it| it.sets.contains(&set) && strays.iter().all(|own| it.differences.contains(own)));
    let twin = match known {
        Some(twin) if uses.form == Written::Tests && !twin.sets.iter().any(|it| sets[*it].form == Written::Writes) => {
            return;
        }
        Some(twin) => twin,
        None => {
            let position = twin_for(set, sets, twins);
            let twin = &mut twins[position];
            twin.values.extend(differences);
            twin.differences.extend(differences);
            twin.differences.order_by_key(|it| it.as_str());
            twin.differences.dedup();
            let write = |set: &Set| match set.place {
                Place::Code(at) if set.form == Written::Writes => Some(at),
                _ => None,
            };
            let is_there = |it: &usize| write(&uses).is_some() && write(&sets[*it]) == write(&uses);
            match twin.sets.iter().copied().find(is_there) {
                Some(same) => sets[same].values.extend(uses.values),
                None => {
                    twin.sets.push(sets.len());
                    sets.push(uses);
                }
            }
            twin
        }
    };
    let reader = |is_set: bool| if is_set { set } else { twin.sets[twin.sets.len() - 1] };
    twin.harm = twin.harm.or(harm.map(|(value, writer, is_set)| Harm { value, writer, reader: reader(is_set) }));
}

fn add(program: &Program, Departure { uses, set, strays }: Departure, sets: &mut Vec<Set>, twins: &mut Vec<Twin>) {
    let set = set.unwrap_or_else(|own| {
        sets.push(own);
        sets.len() - 1
    });
    let missed = sets[set].values.iter().filter(|it| uses.form == Written::Tests && !uses.texts.contains_key(it.0));
    let missed: Vec<(Word, Option<At>)> = missed.map(|(text, origin)| (*text, *origin)).collect();
    let harm = match (uses.form, sets[set].form) {
        (Written::Writes, _) => Some((strays[0], program.extent(uses.texts[&strays[0]][0]), true)),
        (_, Written::Writes) => missed.iter().find_map(|it| Some((it.0, program.extent(it.1?), false))),
        _ => None,
    };
    let differences: Vec<Word> = strays.iter().copied().chain(missed.iter().map(|it| it.0)).collect();
    list(set, uses.set(program, &strays), &differences, harm, sets, twins);
}

/// A write that is certain to be wrong is the plainest kind of drift.
fn add_stray(program: &Program, stray: &Stray, sets: &mut Vec<Set>, twins: &mut Vec<Twin>) {
    let Inferred { symbol, place, values, .. } = &stray.vocabulary;
    let is_it = |it: &Set| matches!((&it.place, place), (Place::Code(one), Place::Code(other)) if one == other);
    let set = match (stray.set.or_else(|| sets.iter().position(is_it)), place) {
        (Some(set), _) => set,
        (None, Place::Code(extent)) => {
            let values = values.iter().map(|it| (*it, None)).collect();
            sets.push(Set::in_code(program, symbol.clone(), *extent, Written::Field, values));
            sets.len() - 1
        }
        (None, Place::Document(_)) => return,
    };
    let (symbol, values) = (program.symbol_at(stray.at).to_owned(), [(stray.text, None)].into());
    let uses = Set::in_code(program, symbol, stray.at, Written::Writes, values);
    list(set, uses, &[stray.text], Some((stray.text, stray.at, true)), sets, twins);
}
