//! Finds each owner in the code, and reads its values.

use vocable_generator::names;
use vocable_semantics::{Location, Vocabulary, VocabularyId};

use super::Slots;
use crate::ir::{Kind, Word};
use crate::program::{At, Extent, Space};
use crate::sources::EXPANSION;
use crate::trace::{Atom, Tracer, Values};

pub struct Owner<'p> {
    pub vocabulary: VocabularyId,
    pub path: &'p str,
    pub name: String,
    /// `None` if it is generated.
    pub entry: Option<&'p Location>,
    /// Each node that the symbol names, with the place of its name. A language may give one name
    /// to both a value and a type.
    pub definitions: Vec<(At, Extent)>,
    /// Its values, or why they cannot be read.
    pub members: Result<Vec<Member>, String>,
}

pub struct Member {
    pub text: Word,
    pub origin: Option<At>,
}

/// The reading of a definition that has most of a vocabulary's values.
pub fn closest_reading(tracer: &mut Tracer, at: At, vocabulary: &Vocabulary) -> Values {
    let shared =
        |values: &Values| values.iter().filter_map(Atom::text).filter(|text| vocabulary.decode(text).is_some()).count();
    tracer.readings(at).into_iter().rev().max_by_key(shared).unwrap_or_default()
}

impl Slots<'_> {
    pub(super) fn find_owners(&mut self) {
        let program = self.program;
        let registry = self.registry;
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
        let expanded = registry.vocabularies.iter().filter(|_| program.sources.find(EXPANSION).is_some());
        let generated =
            generated.map(|(target, it)| (target.path.as_str(), it)).chain(expanded.map(|it| (EXPANSION, it)));
        let all: Vec<_> =
            listed.chain(generated.map(|(path, it)| (it.id, path, names::of_type(&it.name), None))).collect();
        program.load(&all.iter().filter_map(|(_, path, ..)| program.sources.find(path)).collect::<Vec<_>>());
        for (vocabulary, path, name, entry) in all {
            let (definitions, members) = match program.symbol_in(path, &name) {
                Ok(found) => {
                    (found.into_iter().map(|(at, span)| (at, Extent { file: at.file, span })).collect(), Ok(Vec::new()))
                }
                Err(cause) => (Vec::new(), Err(cause)),
            };
            for (at, _) in &definitions {
                for definition in program.definitions(*at, Space::Types).into_iter().chain([*at]) {
                    self.owned.entry(definition).or_insert(vocabulary);
                }
            }
            self.owners.push(Owner { vocabulary, path, name, entry, definitions, members });
        }
    }

    pub(super) fn read_owners(&mut self) {
        let mut tracer = Tracer::new(self.program, self);
        let read: Vec<_> =
            self.owners.iter().map(|owner| owner.members.is_ok().then(|| self.read(&mut tracer, owner))).collect();
        for (owner, members) in self.owners.iter_mut().zip(read) {
            members.into_iter().for_each(|members| owner.members = members);
            for origin in owner.members.iter().flatten().filter_map(|member| member.origin) {
                self.origins.entry(origin).or_default().push(owner.vocabulary);
            }
        }
    }

    fn read(&self, tracer: &mut Tracer, owner: &Owner) -> Result<Vec<Member>, String> {
        let mut readings: Vec<(At, Values)> = owner
            .definitions
            .iter()
            .map(|(at, _)| (*at, closest_reading(tracer, *at, &self.registry[owner.vocabulary])))
            .collect();
        // A field's type lists its values, and its default is only one of them.
        if readings.iter().any(|(at, values)| {
            matches!(self.program.kind(*at), Kind::Type(_)) && !values.is_empty() && !values.is_open()
        }) {
            readings.retain(|(_, values)| !values.is_open());
        }
        let values: Values = readings.into_iter().map(|(_, values)| values).collect();
        if let Some((reason, at)) = values.iter().find_map(|atom| tracer.stop(atom)) {
            let source = self.program.sources.get(at.file);
            let (line, _) = source.position(self.program.node(at).span);
            return Err(format!("{}, at {}:{line}", reason.meaning(), source.path));
        }
        let member = |atom: Atom| {
            let origin = if let Atom::Text { origin, .. } = atom { Some(origin) } else { None };
            Some(Member { text: atom.text().filter(|text| !text.is_empty())?, origin })
        };
        let members: Vec<Member> = values.iter().filter_map(member).collect();
        if members.is_empty() { Err("it holds no strings".to_owned()) } else { Ok(members) }
    }
}
