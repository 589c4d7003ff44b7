//! Whether code still works where a value has two spellings.

use vocable_ir::*;
use vocable_semantics::VocabularyId;

use crate::analysis::Analysis;
use crate::owners::Owner;
use crate::program::{At, Extent, Program, Space};
use crate::sources::UnitId;

impl Program {
    /// Whether the code that tests for an old spelling at `test` is ready for the `new` one as well: the same decision
    /// names that too, or only translates the old one into it.
    pub fn also_handles(&self, test: Extent, new: &str) -> bool {
        let module = self.module(test.unit);
        let at = |node| At { unit: test.unit, node };
        let is_query =
            |it: &NodeId| matches!(module.kind(*it), Kind::Text(_)) && module.node(*it).span.contains(test.span);
        if module.ids().filter(is_query).any(|it| self.text(at(it)).contains(&format!("'{new}'"))) {
            return true;
        }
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
        // A query goes on in the methods that are called on it, and filters are joined by operators.
        let extends = |it: &NodeId| match module.kind(*it) {
            Kind::Call(call) => module.node(call.callee).span.contains(test.span),
            Kind::Compute { .. } | Kind::Overloaded(_) => self.text(at(*it)).contains(") | "),
            _ => false,
        };
        let is_around = |it: &NodeId| {
            module.node(*it).span.contains(test.span) && module.node(*it).function == module.node(own).function
        };
        if module.ids().filter(is_around).filter(extends).any(spells) {
            return true;
        }
        // A variable may keep the answer for a later condition.
        let kept = module
            .users(condition)
            .iter()
            .find_map(|it| if let Kind::Assign { variable, .. } = *module.kind(*it) { Some(variable) } else { None });
        let reads = module.ids().filter(|it| matches!(*module.kind(*it), Kind::Variable(id) if Some(id) == kept));
        if reads.filter_map(|it| std::iter::successors(Some(it), outer).last()).any(spells) {
            return true;
        }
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
        let is_kept =
            |result: &str| name.strip_prefix(result).is_some_and(|it| it.is_empty() || it.starts_with(['.', '[']));
        then.is_some_and(spells) && (keeps_others || arms(branch).iter().any(|it| is_kept(self.text(at(it.then)))))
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
        self.is_coercing(at.unit, self.text(at))
    }

    fn is_coercing(&self, unit: UnitId, code: &str) -> bool {
        self.language(unit).conventions().coercions.iter().any(|it| code.contains(it))
    }

    /// Whether a model changes what one field is given before it validates that: in its declaration, or by a decorator.
    fn coerces(&self, class: At, field: &str) -> bool {
        let (declarations, rest) = self.text(class).split_once('@').unwrap_or((self.text(class), ""));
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
