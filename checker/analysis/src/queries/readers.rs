//! Whether the schemas that validate stored data can read an alias.

use vocable_ir::*;
use vocable_semantics::VocabularyId;

use crate::analysis::Analysis;
use crate::owners::Owner;
use crate::program::{At, Extent, Program, Space};
use crate::sources::UnitId;

impl Program {
    fn has_coercion(&self, at: At) -> bool {
        self.is_coercing(at.unit, self.text(at))
    }

    fn is_coercing(&self, unit: UnitId, code: &str) -> bool {
        self.language(unit).conventions().coercions.iter().any(|it| code.contains(it))
    }

    /// Whether a model changes what one field is given before it validates that: in its declaration, or by a decorator.
    fn coerces(&self, class: At, field: &str) -> bool {
        let declarations = self.text(class);
        let rest = declarations.split_once('@').map_or("", |it| it.1);
        let own = declarations.split_once(&format!(" {field}:")).map_or("", |it| it.1);
        let indent = declarations
            .lines()
            .find(|it| it.trim_start().starts_with(&format!("{field}:")))
            .map_or(0, |it| it.len() - it.trim_start().len());
        let is_continued = |line: &&str| line.len() - line.trim_start().len() > indent;
        let is_about = |it: &&str| {
            it.contains('*') || words_in(it).any(|it| [field, "model_validator", "root_validator"].contains(&it.1))
        };
        let decorators = rest.split('@').filter_map(|it| it.split("def ").next()).filter(is_about);
        let declaration = own.lines().take(1).chain(own.lines().skip(1).take_while(is_continued));
        declaration.chain(decorators).any(|it| self.is_coercing(class.unit, it))
    }

    /// The definitions that put a step before an owner, as `z.preprocess(decode, Status)` does, each with its unit.
    fn wrappers(&self, owner: &str) -> Vec<(Word, UnitId)> {
        let name = owner.rsplit('.').next().unwrap_or(owner);
        let mut units = self.mentioning(name, Mention::Anyhow);
        units.retain(|it| self.sources.file(*it).is_checked() && self.is_coercing(*it, &self.sources.file(*it).text));
        let in_unit = |unit: UnitId| {
            self.module(unit).definitions.iter().filter_map(move |it| {
                let code = &self.sources.file(unit).text[it.encloses?.range()];
                (self.is_coercing(unit, code) && words_in(code).any(|it| it.1 == name)).then_some((it.name, unit))
            })
        };
        units.into_iter().flat_map(in_unit).collect()
    }
}

impl Analysis {
    /// Where an owner is a schema or gives one its values, if that cannot read `alias` as `value`.
    pub fn refusing(&self, owner: &Owner, alias: &str, value: &str) -> Option<Extent> {
        let program = &*self.program;
        let wrappers = program.wrappers(&owner.name);
        owner.definitions.iter().find_map(|(at, name)| {
            let (module, span) = (program.module(at.unit), program.node(*at).span);
            let mut readers =
                module.strict.iter().filter(|it| span.contains(it.0) && program.enum_form(*at).is_some()).peekable();
            if readers.peek().is_some() {
                return readers.any(|own| own.1.iter().all(|it| it.0 != alias || it.1 != value)).then_some(*name);
            }
            let around = module.definitions.iter().filter(|it| it.encloses.is_some_and(|it| it.contains(span)));
            let mut wholes = around.flat_map(|it| program.definitions(at.to(it.value), Space::Values));
            let is_lenient = program.has_coercion(*at) || wholes.clone().any(|it| program.has_coercion(it));
            let has_hook =
                program.enum_form(*at).is_some_and(|it| !program.members(*at, word(it.missing_hook), false).is_empty());
            let is_schema = |it: At| program.module(it.unit).strict.iter().any(|own| own.0 == program.node(it).span);
            match wholes.any(is_schema) {
                _ if is_lenient || has_hook => None,
                true => wrappers.iter().all(|it| !program.sources.file(it.1).text.contains(alias)).then_some(*name),
                false => self.validated_field(owner.vocabulary, *at, &Vec::from_iter(wrappers.iter().map(|it| it.0))),
            }
        })
    }

    /// A model's field that validates what it is given by the type at `definition`, and not by one of its `wrappers`.
    fn validated_field(&self, vocabulary: VocabularyId, definition: At, wrappers: &[Word]) -> Option<Extent> {
        let (program, tracer) = (&*self.program, self.tracer());
        let slots = self.slots.fields.iter().flat_map(|(name, slots)| slots.iter().map(move |it| (*name, it)));
        let own = slots.filter(|it| it.1.carried.vocabulary == vocabulary);
        let fields = own.flat_map(|(name, slot)| slot.of.iter().flatten().map(move |it| (name, *it)));
        let validated = fields.filter_map(|(name, class)| {
            let listed = program.extent(definition);
            let lists = |it: At| listed.contains(program.extent(it));
            let annotation = program
                .annotations(class, name)
                .into_iter()
                .find(|it| lists(*it) || program.meanings(*it).into_iter().any(lists))?;
            let validates = !tracer.typing().implied(class, "model_validate").is_empty();
            let is_wrapped = words_in(program.text(annotation)).any(|it| wrappers.contains(&word(it.1)));
            (validates && !is_wrapped && !program.coerces(class, &name)).then(|| program.extent(annotation))
        });
        validated.min()
    }
}
