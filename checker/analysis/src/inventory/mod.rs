//! The closed sets that the code defines, with no registry to say where they are, and which of them
//! appear to be one vocabulary.

mod documents;
mod name;
mod sets;
mod sightings;
mod twins;

pub use name::{Name, folded};
pub use sets::{Place, Set, Written};
pub use sightings::{Seen, Sighting};
pub use twins::Twin;

use vocable_ir::{Order, Unreadable};

use crate::analysis::Analysis;
use crate::sources::UnitId;

pub struct Inventory {
    /// Those in code come first, in order of place.
    pub sets: Vec<Set>,
    /// Those that differ come first.
    pub twins: Vec<Twin>,
    /// The positions of a set that the code narrows on purpose, and of the wider one.
    pub subsets: Vec<(usize, usize)>,
    /// Where fields are seen with strings.
    pub sightings: Vec<Sighting>,
    /// The documents, and the sets in them, that could not be read.
    pub unreadable: Vec<Unreadable>,
}

impl Inventory {
    /// Fields that are only seen with literals tell nothing of twins, and are left out unless `is_thorough`.
    pub fn of(analysis: &Analysis, is_thorough: bool) -> Self {
        let program = &analysis.program;
        let is_current = |file: &vocable_ir::File| file.is_checked() && !program.sources.documents.is_history(file);
        let files = program.sources.scanned().filter(|it| is_current(it));
        let units: Vec<UnitId> =
            files.flat_map(|it| program.sources.with_pieces(program.sources.top_of(it.id))).collect();
        let (found, mut sightings) = sets::find(analysis, &units);
        let members = (!is_thorough).then(|| found.iter().flat_map(|set| set.origins()).collect());
        sightings.extend(sightings::find(analysis, &units, members.as_ref()));
        sightings.order_by_key(|it| it.at.unit);
        let (mut sets, mut pairs) = (sets::settle(found, &sightings), Vec::new());
        let unreadable = documents::add(program, &mut sets, &sightings, &mut pairs);
        documents::add_translations(analysis, &units, &mut sets, &mut pairs);
        let (twins, subsets) = twins::find(&sets, &pairs);
        Self { sets, twins, subsets, sightings, unreadable }.without_lone_tables()
    }

    /// Most mappings hold settings. One is a set only if its keys are some other set's values.
    fn without_lone_tables(mut self) -> Self {
        let mut keeps: Vec<bool> = self.sets.iter().map(|set| set.form != Written::Keys).collect();
        let related = self
            .subsets
            .iter()
            .flat_map(|(part, whole)| [*part, *whole])
            .chain(self.sets.iter().flat_map(|it| it.source.into_iter().chain(it.respells)));
        related
            .chain(self.twins.iter().flat_map(|it| it.sets.iter().copied()))
            .for_each(|position| keeps[position] = true);
        let moved: Vec<usize> =
            keeps.iter().scan(0, |kept, keeps| Some(std::mem::replace(kept, *kept + usize::from(*keeps)))).collect();
        let positions = self
            .twins
            .iter_mut()
            .flat_map(|it| &mut it.sets)
            .chain(self.subsets.iter_mut().flat_map(|(part, whole)| [part, whole]));
        positions
            .chain(self.sets.iter_mut().flat_map(|it| it.source.iter_mut().chain(&mut it.respells)))
            .for_each(|it| *it = moved[*it]);
        self.sets = self.sets.into_iter().zip(keeps).filter_map(|(set, keeps)| keeps.then_some(set)).collect();
        self
    }
}
