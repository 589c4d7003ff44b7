//! Finds the definitions that each owner's symbol names.

use vocable_generator::names;
use vocable_ir::Declared;
use vocable_semantics::{Location, VocabularyId};

use super::{Slots, generated};
use crate::program::{At, Extent, Space};

/// An owner whose values have not been read.
pub(crate) struct OwnerSymbol {
    pub vocabulary: VocabularyId,
    pub path: String,
    pub name: String,
    pub entry: Option<Location>,
    /// Or why there are none.
    pub definitions: Result<Vec<(At, Extent)>, String>,
    /// The set, if it is in a document and so has no definition in code.
    pub declared: Option<Declared>,
}

impl Slots {
    pub(super) fn find_owners(&mut self) {
        let (program, registry) = (&*self.program, &*self.registry);
        let listed = registry.vocabularies.iter().flat_map(|it| it.owners.iter().map(|own| (it.id, own)));
        let listed = listed.flat_map(|(id, own)| {
            program.each_of(own).into_iter().map(move |it| (id, it.path, it.name, Some(&own.at)))
        });
        let generated = generated::vocabularies(program, registry);
        let all: Vec<_> = listed
            .chain(
                generated
                    .iter()
                    .map(|it| (it.vocabulary.id, it.path.to_owned(), names::of_type(&it.vocabulary.name), None)),
            )
            .collect();
        let files = all.iter().filter_map(|(_, path, ..)| program.sources.find(path));
        program.load(&files.map(|file| program.sources.top_of(file.id)).collect::<Vec<_>>());
        for (vocabulary, path, name, entry) in all {
            let with_extent = |(at, span): (At, _)| (at, Extent { unit: at.unit, span });
            let (definitions, declared) = match program.declared(&path, &name) {
                Some(found) => (found.clone().map(|_| Vec::new()), found.ok()),
                None => {
                    (program.symbol_in(&path, &name).map(|it| Vec::from_iter(it.into_iter().map(with_extent))), None)
                }
            };
            for (at, _) in definitions.iter().flatten() {
                for definition in program.definitions(*at, Space::Types).into_iter().chain([*at]) {
                    self.owned.entry(definition).or_insert(vocabulary);
                }
            }
            self.owners.push(OwnerSymbol { vocabulary, path, name, entry: entry.cloned(), definitions, declared });
        }
    }
}
