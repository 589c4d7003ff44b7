//! Finds the definitions that each owner's symbol names.

use vocable_generator::names;
use vocable_semantics::{Location, VocabularyId};

use super::Slots;
use crate::program::{At, Extent, Space};

/// An owner whose values have not been read.
pub(crate) struct OwnerSymbol {
    pub vocabulary: VocabularyId,
    pub path: String,
    pub name: String,
    pub entry: Option<Location>,
    /// Or why there are none.
    pub definitions: Result<Vec<(At, Extent)>, String>,
}

impl Slots {
    pub(super) fn find_owners(&mut self) {
        let (program, registry) = (&*self.program, &*self.registry);
        let listed = registry
            .vocabularies
            .iter()
            .flat_map(|it| it.owners.iter().map(|own| (it.id, own.path.as_str(), own.name.clone(), Some(&own.at))));
        let targets = registry.targets.iter().filter(|target| program.sources.find(&target.path).is_some());
        let generated = targets.flat_map(|target| {
            vocable_generator::vocabularies(registry, target).into_iter().map(move |it| (target, it))
        });
        for (target, vocabulary) in generated.clone() {
            let parsers = program
                .symbol_in(&target.path, &names::of_parser(&vocabulary.name, target.language))
                .unwrap_or_default();
            self.parsers.extend(parsers.into_iter().map(|(at, _)| (at, vocabulary.id)));
        }
        let expansion = program.sources.expansion.map(|file| &*program.sources.set.get(file).path);
        let expanded = expansion.into_iter().flat_map(|path| registry.vocabularies.iter().map(move |it| (path, it)));
        let generated = generated.map(|(target, it)| (target.path.as_str(), it)).chain(expanded);
        let all: Vec<_> =
            listed.chain(generated.map(|(path, it)| (it.id, path, names::of_type(&it.name), None))).collect();
        let files = all.iter().filter_map(|(_, path, ..)| program.sources.find(path));
        program.load(&files.map(|file| program.sources.top_of(file.id)).collect::<Vec<_>>());
        for (vocabulary, path, name, entry) in all {
            let with_extent = |(at, span): (At, _)| (at, Extent { unit: at.unit, span });
            let definitions = program.symbol_in(path, &name).map(|it| Vec::from_iter(it.into_iter().map(with_extent)));
            for (at, _) in definitions.iter().flatten() {
                for definition in program.definitions(*at, Space::Types).into_iter().chain([*at]) {
                    self.owned.entry(definition).or_insert(vocabulary);
                }
            }
            let (path, entry) = (path.to_owned(), entry.cloned());
            self.owners.push(OwnerSymbol { vocabulary, path, name, entry, definitions });
        }
    }
}
