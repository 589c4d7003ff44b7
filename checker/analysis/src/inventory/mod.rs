//! The closed sets that the code defines, with no registry to say where they are: which of them appear to be one
//! vocabulary, and where code gives one a string that it lacks.

mod columns;
mod definitions;
mod documents;
mod focus;
mod harm;
mod kin;
mod kinship;
mod name;
mod sets;
mod strays;
mod survey;
mod twins;
mod usage;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use focus::Offered;
pub use harm::Harm;
pub use name::Name;
pub use sets::{Place, Set, Written};
pub use strays::{Misuse, Stray};
pub use survey::{Seen, Sighting};
pub use twins::Twin;

use rustc_hash::FxHashSet;
use vocable_ir::{Inserted, Order, Unreadable, Word};
use vocable_semantics::Registry;

use self::survey::Survey;
use crate::analysis::Analysis;
use crate::program::Program;
use crate::sources::UnitId;

#[derive(Default)]
pub struct Inventory {
    /// Those that code defines come first, in order of place.
    pub sets: Vec<Set>,
    /// The most harmful come first, and those that agree last.
    pub twins: Vec<Twin>,
    /// The positions of a set that the code narrows on purpose, and of the wider one.
    pub subsets: Vec<(usize, usize)>,
    /// Where fields are seen with strings.
    pub sightings: Vec<Sighting>,
    /// The tests and tables of values whose types list no strings.
    pub(crate) readings: Vec<survey::Reading>,
    /// In order of place.
    pub strays: Vec<Stray>,
    /// The documents, and the sets in them, that could not be read.
    pub unreadable: Vec<Unreadable>,
    /// The strings that some type lists.
    typed: FxHashSet<Word>,
}

impl Inventory {
    pub fn of(program: &Arc<Program>) -> Self {
        let analysis = Analysis::of(program.clone(), registry(""));
        let files = program.sources.scanned().filter(|it| is_current(program, it));
        let units: Vec<UnitId> =
            files.flat_map(|it| program.sources.with_pieces(program.sources.top_of(it.id))).collect();
        let (found, mut sightings) = definitions::find(&analysis, &units);
        let listed = sightings.iter().map(|it| Name::of(&it.field)).collect();
        let mut survey = Survey::of(&analysis, &units, &listed);
        sightings.append(&mut survey.sightings);
        sightings.order_by_key(|it| it.at.unit);
        let (mut sets, mut pairs) = (sets::settle(found, &sightings, &survey.readings), Vec::new());
        let unreadable = documents::add(program, &mut sets, &sightings, &mut pairs);
        documents::add_translations(&analysis, &units, &mut sets, &mut pairs);

        let (mut twins, subsets) = twins::find(&sets, &pairs);
        let typed = std::mem::take(&mut survey.typed);
        let mut strays = strays::of_misfits(program, &sets, survey.take_misfits(program, &typed));
        strays.extend(
            columns::strays(program, &sets)
                .into_iter()
                .filter(|it| is_current(program, program.sources.file(it.at.unit))),
        );
        usage::compare(program, &survey, &sightings, &mut sets, &mut twins, &mut strays);
        strays::order(program, &mut strays);
        harm::rank(program, &sets, &sightings, &mut twins);
        Self { sets, twins, subsets, sightings, readings: survey.readings, strays, unreadable, typed }
            .with_lone_ones_marked()
    }

    /// How many sets have a definition. The others stand for uses.
    pub fn defined(&self) -> usize {
        self.sets.iter().filter(|it| it.counts()).count()
    }

    /// The positions of the sets that a database keeps: those of its columns, and those of its models' fields.
    pub fn stored(&self, program: &Program) -> BTreeSet<usize> {
        let home = sets::Home::of(&self.sets);
        let is_row = |class| program.is_row(class);
        let fields = self.sightings.iter().filter(|it| it.how == Seen::Declared && it.class.is_some_and(is_row));
        let columns = self.sets.iter().enumerate().filter(|it| it.1.has_columns).map(|it| it.0);
        fields.filter_map(|it| home.of_all(it.texts.iter().map(|it| it.1))).chain(columns).inserted()
    }

    /// Most mappings hold settings. One is a set only if its keys are some other set's values. Likewise a field that
    /// has one value is a set only if it has drifted.
    fn with_lone_ones_marked(mut self) -> Self {
        let is_tag = |it: &usize| self.sets[*it].values.len() == 1;
        self.twins.retain(|it| !it.differences.is_empty() || !it.sets.iter().all(is_tag));
        self.subsets.retain(|it| !is_tag(&it.0));
        let sources =
            self.sets.iter().filter(|it| it.values.len() > 1).flat_map(|it| it.source.into_iter().chain(it.respells));
        let subsets = self.subsets.iter().flat_map(|(part, whole)| [*part, *whole]);
        let related: FxHashSet<usize> =
            sources.chain(subsets).chain(self.twins.iter().flat_map(|it| it.sets.iter().copied())).collect();
        for (position, set) in self.sets.iter_mut().enumerate() {
            set.is_lone = (set.form == Written::Keys || set.values.len() == 1) && !related.contains(&position);
        }
        self
    }
}

fn is_current(program: &Program, file: &vocable_ir::File) -> bool {
    file.is_checked() && !program.sources.documents.is_history(file) && !is_aside(&file.path)
}

/// Whether a file makes up data, as mocks and examples do, or is about values that are gone, as a migration is.
fn is_aside(path: &str) -> bool {
    const MARKS: [&str; 15] = [
        "__mocks__",
        "e2e",
        "example",
        "examples",
        "fixtures",
        "migration",
        "migrations",
        "mock",
        "mocks",
        "stories",
        "test",
        "test-utils",
        "test_utils",
        "testing",
        "tests",
    ];
    let is_suffix = |it: &str| it.ends_with("test") || it.ends_with("spec");
    let name = path.rsplit('/').next().unwrap_or(path);
    path.split(['/', '.']).any(|it| MARKS.contains(&it))
        || name.split('.').skip(1).any(is_suffix)
        || name.split(['.', '_', '-']).any(|it| it == "backfill")
}

/// A registry with these lines under `vocabularies`. Where they make none, it has no vocabulary.
fn registry(vocabularies: &str) -> Arc<Registry> {
    let of = |text: &str| Registry::of_text("<inferred>.yaml".as_ref(), text);
    let listed = of(&format!("version: 1\nvocabularies: {{{vocabularies}}}\n"));
    Arc::new(listed.or_else(|_| of("version: 1\n")).expect("that is a valid registry"))
}
