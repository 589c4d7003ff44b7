//! Checks the written model and resolves its names.

mod projection;
mod record;
mod slot;
mod table;
mod target;
mod values;

use std::path::PathBuf;

use indexmap::{IndexMap, IndexSet};

use crate::cover::Search;
use crate::decode::{Form, List, Map, Text, entries, items};
use crate::lookup::Lookup;
use crate::pattern::{Globs, Symbol, SymbolPattern};
use crate::problem::{Location, Problems};
use crate::registry::{Floor, Interpreter, Projection, Registry, RetiredField, Scan, Vocabulary, VocabularyId};
use crate::rule::Rule;
use crate::settings::Tree;
use crate::written;

const LANGUAGES: [&str; 3] = ["python", "typescript", "rust"];

/// Entries of one section, gathered from all files.
type Named<'a, T> = IndexMap<&'a str, (&'a Text, &'a T)>;

/// What tables and records can refer to.
struct Known<'a> {
    written: &'a Named<'a, written::Vocabulary>,
    vocabularies: &'a [Vocabulary],
    projections: IndexMap<&'a str, &'a Projection>,
    /// No entry was dropped for being malformed.
    was_read_whole: bool,
}

impl Known<'_> {
    fn vocabulary(&self, name: &Text, problems: &mut Problems) -> Option<&Vocabulary> {
        Some(&self.vocabularies[find(name, self.written, problems)?.0 as usize])
    }
}

/// The result is only meaningful if no problem was added.
pub(crate) fn registry(
    at: Location,
    paths: Vec<PathBuf>,
    files: &[written::File],
    problems: &mut Problems,
) -> Registry {
    let was_read_whole = problems.count() == 0;
    let written = gather(files.iter().map(|file| &file.vocabularies), "the vocabulary", problems);
    let sets = values::resolve(&written, problems);
    let vocabularies: Vec<Vocabulary> = (written.values().zip(sets).zip(0..))
        .map(|(((name, written), set), id)| vocabulary(VocabularyId(id), name, written, set, problems))
        .collect();

    let projections: Vec<Projection> = gather(files.iter().map(|file| &file.projections), "the projection", problems)
        .values()
        .filter_map(|(name, projection)| projection::resolve(name, projection, &written, &vocabularies, problems))
        .collect();

    let by_name = projections.iter().map(|it| (it.name.as_str(), it)).collect();
    let known = Known { written: &written, vocabularies: &vocabularies, projections: by_name, was_read_whole };
    let search = &mut Search::new();
    let named_tables = gather(files.iter().map(|file| &file.tables), "the table", problems);
    let tables = named_tables
        .values()
        .filter_map(|(name, table)| table::resolve(name, table, &known, search, problems))
        .collect();
    let named_records = gather(files.iter().map(|file| &file.records), "the record", problems);
    let records = record::resolve(&named_records, &known, problems);
    let named_projections =
        files.iter().flat_map(|file| entries(&file.projections)).map(|(name, _)| name.value.as_str());
    let names = written.keys().chain(named_tables.keys()).chain(named_records.keys()).copied().chain(named_projections);
    let targets = target::resolve(files, &names.collect::<IndexSet<_>>(), &known, problems);

    let floors = || files.iter().filter_map(|file| file.floors.as_ref());
    let mut file_floors = Vec::new();
    for (name, least) in gather(floors().map(|f| &f.files), "the floor", problems).into_values() {
        problems.position(name, "language", &LANGUAGES);
        file_floors.push(Floor { of: name.value.clone(), least: *least, at: name.at.clone() });
    }
    let producer_floors = gather(floors().map(|f| &f.producers), "the floor", problems)
        .into_values()
        .filter_map(|(name, least)| {
            Some(Floor { of: find(name, &written, problems)?, least: *least, at: name.at.clone() })
        })
        .collect();

    let levels = gather(files.iter().map(|file| &file.rules), "the rule", problems)
        .into_values()
        .filter_map(|(name, level)| Some((rule(name, problems)?, *level)))
        .collect();
    let retired_fields = (files.iter().flat_map(|file| items(&file.retired_fields)))
        .map(|name| RetiredField { name: name.value.clone(), at: name.at.clone() })
        .collect();
    let scan = scan(files, problems);
    let names: Vec<&str> = written.keys().copied().collect();
    let models = files.iter().flat_map(|file| items(&file.models));
    let models = models.flat_map(|row| crate::model::listed(row, &names, problems)).collect();
    Registry {
        settings: Tree::new(&at),
        at,
        files: paths,
        scan,
        infers: files.iter().any(|file| file.infer == Some(true)),
        vocabularies,
        projections,
        tables,
        records,
        targets,
        file_floors,
        producer_floors,
        retired_fields,
        models,
        levels,
    }
}

fn gather<'a, T>(
    sections: impl Iterator<Item = &'a Option<Map<T>>>,
    what: &str,
    problems: &mut Problems,
) -> Named<'a, T> {
    let mut named = Named::new();
    for (name, entry) in sections.flat_map(entries) {
        match named.get(name.value.as_str()) {
            Some((first, _)) => {
                problems.duplicate(&name.at, &format!("{what} `{}`", name.value), &first.at);
            }
            None => drop(named.insert(&name.value, (name, entry))),
        }
    }
    named
}

fn find(name: &Text, written: &Named<written::Vocabulary>, problems: &mut Problems) -> Option<VocabularyId> {
    let index = written.get_index_of(name.value.as_str());
    let index = index.or_else(|| problems.missing(name, "vocabulary", written.keys().copied()));
    index.map(|index| VocabularyId(index as u32))
}

fn rule(name: &Text, problems: &mut Problems) -> Option<Rule> {
    let known: Vec<&str> = Rule::ALL.iter().map(|rule| rule.name()).collect();
    let rule = Rule::ALL[problems.position(name, "rule", &known)?];
    if rule.guards_policy() {
        problems.advise(&name.at, format!("`{rule}` cannot be configured"), "only `--approve` lets its findings pass");
    }
    Some(rule)
}

fn scan(files: &[written::File], problems: &mut Problems) -> Scan {
    let scans = || files.iter().filter_map(|file| file.scan.as_ref());
    let mut globs = |list: fn(&written::Scan) -> &Option<List<Text>>| {
        (scans().any(|scan| list(scan).is_some()))
            .then(|| Globs::parse(scans().flat_map(|scan| items(list(scan))), problems))
    };
    Scan {
        include: globs(|scan| &scan.include),
        exclude: globs(|scan| &scan.exclude).unwrap_or_default(),
        tests: globs(|scan| &scan.tests),
        entrypoints: scans().flat_map(|scan| patterns(items(&scan.entrypoints), problems)).collect(),
    }
}

fn patterns(list: &[Text], problems: &mut Problems) -> Vec<SymbolPattern> {
    list.iter().filter_map(|text| SymbolPattern::parse(text, problems)).collect()
}

fn symbols(list: &Option<List<Text>>, problems: &mut Problems) -> Vec<Symbol> {
    items(list).iter().filter_map(|text| Symbol::parse(text, problems)).collect()
}

fn text(text: &Option<Text>) -> Option<String> {
    text.as_ref().map(|text| text.value.clone())
}

fn texts(list: &[Text]) -> Vec<String> {
    list.iter().map(|text| text.value.clone()).collect()
}

fn vocabulary(
    id: VocabularyId,
    name: &Text,
    written: &written::Vocabulary,
    set: values::Set,
    problems: &mut Problems,
) -> Vocabulary {
    let mut vocabulary = Vocabulary {
        id,
        name: name.value.clone(),
        at: name.at.clone(),
        doc: text(&written.doc),
        composition: set.composition,
        lookup: Lookup::new(&set.values, |value| &value.text),
        values: set.values,
        retired: set.retired,
        persisted: written.persisted.unwrap_or(false),
        owners: items(&written.owners).iter().filter_map(|text| Symbol::parse_in_each(text, problems)).collect(),
        slots: items(&written.slots).iter().filter_map(|s| slot::resolve(s, problems)).collect(),
        producers: written.producers.as_ref().map(|list| patterns(&list.0, problems)),
        interpreters: Vec::new(),
        forbids_literals: written.literals == Some(written::Literals::Forbid),
    };
    for entry in items(&written.interpreters) {
        let (site, ignores) = match &entry.value {
            Form::Short(site) => (Some(site), &[][..]),
            Form::Long(long) => (long.site.as_ref(), items(&long.ignores)),
        };
        ignores.iter().for_each(|ignored| values::require(ignored, &vocabulary, problems));
        match site {
            Some(site) => (vocabulary.interpreters).extend(
                Symbol::parse_in_each(site, problems).map(|site| Interpreter { site, ignores: texts(ignores) }),
            ),
            None => problems.add(&entry.at, "this interpreter has no `site`"),
        }
    }
    vocabulary
}
