//! What bindings define for a vocabulary besides its type: parsers, columns, and the types of tolerant readers.

use rustc_hash::FxHashMap;
use vocable_generator::names::{self, Reader};
use vocable_ir::{Kind, Type, Word, word};
use vocable_semantics::{Language, Registry, Target, Vocabulary};

use super::{Carried, Slots};
use crate::program::{At, Program, Space};

#[derive(Default)]
pub(super) struct Generated {
    /// The functions that decode a vocabulary, with what each gives.
    parsers: FxHashMap<At, Carried>,
    /// The types and schemas that allow an unknown value too.
    pub tolerant: FxHashMap<At, Carried>,
    /// The names by which code makes a slot without naming the vocabulary's own type, such as `PhaseField`.
    pub names: Vec<Word>,
}

/// A vocabulary, in one file that is generated for it.
pub(super) struct Binding<'r> {
    pub vocabulary: &'r Vocabulary,
    pub path: &'r str,
    /// `None` for what a macro expands to.
    target: Option<&'r Target>,
}

pub(super) fn vocabularies<'r>(program: &'r Program, registry: &'r Registry) -> Vec<Binding<'r>> {
    let mut all = Vec::new();
    for target in registry.targets.iter().filter(|target| program.sources.find(&target.path).is_some()) {
        let own = vocable_generator::vocabularies(registry, target).into_iter();
        all.extend(own.map(|vocabulary| Binding { vocabulary, path: &target.path, target: Some(target) }));
    }
    if let Some(path) = program.sources.expansion.map(|file| &*program.sources.set.get(file).path) {
        all.extend(registry.vocabularies.iter().map(|vocabulary| Binding { vocabulary, path, target: None }));
    }
    all
}

impl Slots {
    pub(super) fn find_generated(&mut self) {
        let (program, registry) = (self.program.clone(), self.registry.clone());
        for Binding { vocabulary, path, target } in vocabularies(&program, &registry) {
            let find = |name: &str| program.symbol_in(path, name).into_iter().flatten().map(|(at, _)| at);
            let (name, tolerant) = (&vocabulary.name, Reader::Tolerant.name(&vocabulary.name));
            let language = target.map_or(Language::Rust, |it| it.language);
            let members = find(&names::of_type(name)).find(|at| program.class(*at).is_some());
            let strict = Carried::new(vocabulary.id, members);
            let generated = &mut self.generated;
            if let Some(target) = target {
                generated.parsers.extend(find(&names::of_parser(name, language)).map(|at| (at, strict)));
                for own in Reader::all(target.tolerant).iter().map(|it| it.name(name)) {
                    generated.names.extend(target.django.then(|| word(&names::of_django_field(&own))));
                    generated.names.extend(target.sqlalchemy.then(|| word(&names::of_sqlalchemy_type(&own))));
                }
            }
            let is_tolerant = target.map_or(program.sources.expands_tolerantly, |it| it.tolerant);
            if !is_tolerant {
                continue;
            }
            let mut types = vec![names::of_type(&tolerant)];
            if language != Language::Rust {
                types.insert(0, names::of_unknown(name));
            }
            let carried = Carried { unknown: find(&types[0]).next(), ..strict };
            types.extend(target.filter(|it| it.zod).map(|_| names::of_schema(&tolerant)));
            for at in types.iter().flat_map(|it| find(it)) {
                let definitions = program.definitions(at, Space::Types).into_iter().chain([at]);
                generated.tolerant.extend(definitions.map(|it| (it, carried)));
            }
            generated.names.extend(types.iter().map(|it| word(it)));
            let parser = match language {
                Language::Rust => format!("{}.new", names::of_type(&tolerant)),
                _ => names::of_parser(&tolerant, language),
            };
            generated.parsers.extend(find(&parser).map(|at| (at, carried)));
        }
    }

    /// What a generated parser gives.
    pub fn parsed_by(&self, function: At) -> Option<Carried> {
        self.generated.parsers.get(&function).copied()
    }

    /// Whether a model's field has a generated class, such as `PhaseField()` or `mapped_column(PhaseType())`. Those read
    /// a stored alias as its value, and their filters find it.
    pub fn reads_aliases(&self, model: At, field: Word) -> bool {
        let program = &*self.program;
        let is_generated =
            |class: &At| program.class(*class).is_some() && program.sources.file(class.unit).is_generated;
        // The front end annotates such a field with an attribute of its class.
        program.annotations(model, field).into_iter().any(|at| {
            let Kind::Type(Type::Named(held)) = *program.kind(at) else { return false };
            let Kind::Read { target, .. } = *program.kind(at.to(held)) else { return false };
            program.definitions(at.to(target), Space::Values).iter().any(is_generated)
        })
    }

    /// What a generated type carries, if it allows an unknown value.
    pub(crate) fn tolerated_by(&self, definition: At) -> Option<Carried> {
        self.generated.tolerant.get(&definition).copied()
    }
}
