//! Whether code still works where a value has two spellings.

use vocable_ir::*;
use vocable_semantics::VocabularyId;

use crate::analysis::Analysis;
use crate::owners::Owner;
use crate::program::{At, Extent, Program, Space};

impl Program {
    /// Whether the code that tests for an old spelling at `test` is ready for the `new` one as well: the same decision
    /// names that too, or only translates the old one into it.
    pub fn also_handles(&self, test: Extent, new: &str) -> bool {
        let module = self.module(test.unit);
        let at = |node| At { unit: test.unit, node };
        let Some(own) = module
            .within(test.span)
            .filter(|it| module.node(*it).span == test.span)
            .max_by_key(|it| (matches!(module.kind(*it), Kind::Test { .. } | Kind::Read { .. }), *it))
        else {
            return false;
        };
        let spells = |node: NodeId| {
            module.within(module.node(node).span).any(|it| match *module.kind(it) {
                Kind::Text(text) => {
                    text == new || !self.text(at(it)).ends_with(['"', '\'']) && folded(&text) == folded(new)
                }
                Kind::Variable(_) | Kind::Read { .. } => self.constant_text(at(it)).is_some_and(|it| it == new),
                _ => false,
            })
        };
        // Out to the whole condition, or to the whole query that has the filter.
        let outer = |node: &NodeId| {
            module.users(*node).iter().copied().rfind(|it| match module.kind(*it) {
                Kind::Logic { operator: Logic::And, right, .. } if right == node => {
                    !matches!(module.kind(*node), Kind::Call(_) | Kind::Object(_))
                }
                Kind::Logic { operator: Logic::And, right, .. } => !matches!(module.kind(*right), Kind::Call(_)),
                Kind::Logic { .. } | Kind::Not(_) | Kind::Typed { .. } | Kind::Overloaded(_) | Kind::Test { .. } => {
                    true
                }
                Kind::Call(_) | Kind::Read { .. } | Kind::Object(_) => !matches!(module.kind(own), Kind::Test { .. }),
                _ => false,
            })
        };
        let condition = std::iter::successors(Some(own), outer).last().unwrap_or(own);
        let decides = |it: &NodeId| matches!(module.kind(*it), Kind::Branch { arms, .. } if arms.iter().any(|it| it.when == Some(condition)));
        let Some(branch) = module.users(condition).iter().copied().find(decides) else { return spells(condition) };
        let arms = |node: NodeId| if let Kind::Branch { arms, .. } = module.kind(node) { &arms[..] } else { &[] };
        // `a ? x : b ? y : z` is one decision, and so are two `if`s in a row.
        let neighbours = module.users(branch).iter().flat_map(|it| match module.kind(*it) {
            Kind::Block(items) => {
                let position = items.iter().position(|it| *it == branch).unwrap_or_default();
                items[position.saturating_sub(1)..items.len().min(position + 2)].to_vec()
            }
            _ => vec![*it],
        });
        let chain = std::iter::successors(Some(branch), |it| arms(*it).last().map(|it| it.then));
        if neighbours.chain(chain).flat_map(arms).filter_map(|it| it.when).any(spells) {
            return true;
        }
        let Kind::Test { subject, .. } = *module.kind(own) else { return false };
        let (name, function) = (self.text(at(subject)), module.node(own).function);
        let then = arms(branch).iter().find(|it| it.when == Some(condition)).map(|it| it.then);
        let keeps_others =
            module.ids().filter(|it| module.node(*it).function == function).any(|it| match *module.kind(it) {
                Kind::Return(value) => self.text(at(value)) == name,
                Kind::Assign { .. } | Kind::Store { .. } => {
                    then.is_some_and(|own| module.node(own).span.contains(module.node(it).span))
                        && self.text(at(it)).starts_with(name)
                }
                _ => false,
            });
        then.is_some_and(spells) && (keeps_others || arms(branch).iter().any(|it| self.text(at(it.then)) == name))
    }

    /// The test that a string is compared by, if it stands in one.
    pub fn test_with(&self, at: At) -> Option<Extent> {
        let mut users = self.module(at.unit).users(at.node).iter().map(|it| at.to(*it));
        users.find(|it| matches!(self.kind(*it), Kind::Test { .. })).map(|it| self.extent(it))
    }

    /// Whether the key at `key` has `text` for its entry, as in `{"cancelled": "canceled"}`.
    pub fn maps_to(&self, key: Extent, text: &str) -> bool {
        let module = self.module(key.unit);
        let entries =
            module.ids().filter_map(|it| if let Kind::Object(it) = module.kind(it) { Some(&it.entries) } else { None });
        entries.flatten().filter(|it| it.key().is_some_and(|it| module.node(it).span == key.span)).any(|it| {
            let value = At { unit: key.unit, node: it.value() };
            self.literal(value).or_else(|| self.constant_text(value)).is_some_and(|it| it == text)
        })
    }

    fn has_coercion(&self, at: At) -> bool {
        self.language(at.unit).conventions().coercions.iter().any(|it| self.text(at).contains(it))
    }
}

impl Analysis {
    /// Where an owner is a schema or gives one its values, if that refuses `text`, which the owner lacks.
    pub fn refusing(&self, owner: &Owner, text: &str) -> Option<Extent> {
        let program = &*self.program;
        owner.definitions.iter().find_map(|(at, name)| {
            let (module, span) = (program.module(at.unit), program.node(*at).span);
            if let Some((_, also)) =
                module.strict.iter().find(|it| span.contains(it.0) && program.enum_form(*at).is_some())
            {
                return also.iter().all(|it| *it != text).then_some(*name);
            }
            let around = module.definitions.iter().filter(|it| it.encloses.is_some_and(|it| it.contains(span)));
            let mut wholes = around.flat_map(|it| program.definitions(at.to(it.value), Space::Values));
            let is_lenient = program.has_coercion(*at) || wholes.clone().any(|it| program.has_coercion(it));
            let has_hook =
                program.enum_form(*at).is_some_and(|it| !program.members(*at, word(it.missing_hook), false).is_empty());
            match wholes.any(|it| matches!(program.kind(it), Kind::Object(it) if it.validates.is_some())) {
                _ if is_lenient || has_hook => None,
                true => Some(*name),
                false => self.validated_field(owner.vocabulary, *at),
            }
        })
    }

    /// A model's field that validates what it is given by the type at `definition`.
    fn validated_field(&self, vocabulary: VocabularyId, definition: At) -> Option<Extent> {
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
            (validates && !program.has_coercion(class)).then(|| program.extent(annotation))
        });
        validated.min()
    }
}
