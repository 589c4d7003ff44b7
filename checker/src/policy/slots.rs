//! The parameters, results and fields that are still there, and have stopped being slots.

use std::collections::BTreeSet;

use vocable_semantics::Vocabulary;

use super::moves::{Place, checked, last};
use super::{Comparison, Loosening};
use crate::evidence::Evidence;
use vocable_analysis::program::{At, Extent};
use vocable_analysis::slots::Carried;
use vocable_ir::{Binding, NodeId, Word};
use vocable_ir::{Inserted, words_in};

/// A parameter, result or field.
struct Member<'p> {
    kind: &'static str,
    name: Word,
    vocabularies: Vec<&'p Vocabulary>,
    extent: Extent,
    /// For a result, its function.
    function: Option<At>,
    /// It has no annotation, or one that allows any string, such as `str`.
    is_open: bool,
}

impl<'p> Comparison<'p> {
    /// A place in each function and class of the base that declares a slot.
    pub(super) fn slot_extents(&self) -> impl Iterator<Item = Extent> {
        let slots = &self.then.slots;
        let classes = slots.fields.values().flatten().flat_map(|slot| slot.of.iter().flatten());
        let all = slots.parameters.keys().chain(slots.results.keys().map(|(function, _)| function)).chain(classes);
        all.filter(|at| self.then.program.sources.file(at.unit).is_checked()).map(|at| self.then.program.extent(*at))
    }

    pub(super) fn lost_slots(&self) -> Vec<Loosening> {
        let place = |extent: Extent| (&*self.then.program.sources.file(extent.unit).path, self.then.symbol(extent));
        let mut found = Vec::new();
        for (path, name) in self.slot_extents().map(place).inserted::<BTreeSet<_>>() {
            let Some((new_path, new_name)) = self.checked_successor(path, name) else { continue };
            let (old, new) = (members(self.then, path, name), members(self.now, &new_path, &new_name));
            for member in &old {
                for vocabulary in &member.vocabularies {
                    let Some(lost) = self.lapsed(member, vocabulary, &old, &new) else { continue };
                    // A function that now returns no string at all has not lost a slot.
                    let is_open = lost.is_open && last(name) == last(&new_name);
                    if lost.function.is_some_and(|function| !is_open && !self.now.returns_text(function)) {
                        continue;
                    }
                    let what = if lost.name.is_empty() { String::new() } else { format!(" `{}`", lost.name) };
                    let message =
                        format!("the {}{what} of `{new_name}` is no longer a slot of `{}`", lost.kind, vocabulary.name);
                    found.push(self.in_code(lost.extent, Some(&vocabulary.name), message));
                }
            }
        }
        found
    }

    /// Whether a function's parameter is deleted, or is still a slot.
    pub(super) fn keeps_parameter(
        &self,
        vocabulary: &Vocabulary,
        old: (&str, &str),
        new: (&str, &str),
        name: &str,
    ) -> bool {
        // A class stands for its constructor.
        let all = |evidence: &'p Evidence, (path, name): (&str, &str)| {
            let classes = evidence.program.symbol_in(path, name).unwrap_or_default().into_iter();
            let meanings = classes.flat_map(|(at, _)| evidence.program.meanings(at));
            let constructor = meanings.filter_map(|at| evidence.program.class(at)).map(|it| it.constructor).next();
            members(evidence, path, &constructor.map_or(name.to_owned(), |it| format!("{name}.{it}")))
        };
        let (old, new) = (all(self.then, old), all(self.now, new));
        let mut named = old.iter().filter(|it| it.kind == "parameter" && it.name == name).peekable();
        let was_stale = named.peek().is_none() && !old.is_empty();
        was_stale || !old.is_empty() && named.all(|member| self.lapsed(member, vocabulary, &old, &new).is_none())
    }

    /// What `member` has become among `new`, if that is no slot of the vocabulary.
    fn lapsed<'m>(
        &self,
        member: &Member,
        vocabulary: &Vocabulary,
        old: &[Member],
        new: &'m [Member<'p>],
    ) -> Option<&'m Member<'p>> {
        let is_namesake = |it: &&Member| (it.kind, it.name) == (member.kind, member.name);
        let is_slot = |it: &Member| it.vocabularies.iter().any(|own| self.fits(own, &vocabulary.name));
        let was_slot = |it: &Member| it.vocabularies.iter().any(|own| own.id == vocabulary.id);
        // Nameless functions and types share one symbol, so several members can have one name. They are compared by
        // count.
        let (slots, others): (Vec<_>, Vec<_>) = old.iter().filter(is_namesake).partition(|it| was_slot(it));
        let (kept, lost): (Vec<_>, Vec<_>) = new.iter().filter(is_namesake).partition(|it| is_slot(it));
        lost.get(others.len()).copied().filter(|_| kept.len() < slots.len())
    }

    pub(super) fn checked_successor(&self, path: &str, name: &str) -> Option<Place> {
        self.moves.symbol(path, name).filter(|(path, _)| checked(&self.now.program.sources, path).is_some())
    }
}

/// What the functions and classes that go by a symbol declare.
fn members<'p>(evidence: &'p Evidence, path: &str, symbol: &str) -> Vec<Member<'p>> {
    let (program, slots, mut found) = (&evidence.program, &evidence.slots, Vec::new());
    for unit in program.units_of(path, Some(symbol)) {
        let open_types = program.language(unit).conventions().open_types;
        let (module, at) = (program.module(unit), |node| At { unit, node });
        let is_ours = |node: NodeId| module.symbol_at(module.node(node).span) == symbol;
        let mut add = |kind, name, node, annotation: Option<NodeId>, carried: Vec<Carried>, function| {
            let written = annotation.map(|it| &program.sources.file(unit).text[module.node(it).span.range()]);
            let is_open = written.is_none_or(|text| words_in(text).any(|(_, it)| open_types.contains(&it)));
            let vocabularies = carried.into_iter().map(|it| &evidence.registry[it.vocabulary]).collect();
            found.push(Member { kind, name, vocabularies, extent: program.extent(at(node)), function, is_open });
        };
        for function in module.functions.iter().filter(|it| is_ours(it.node)) {
            for it in function.parameters.iter().filter(|it| it.binding != Binding::Receiver) {
                add(
                    "parameter",
                    it.name,
                    it.node,
                    it.annotation,
                    Vec::from_iter(slots.of_parameter(at(it.node))),
                    None,
                );
            }
            let (place, carried) = (function.annotation.unwrap_or(function.node), slots.of_result(at(function.node)));
            add(
                "result",
                Word::default(),
                place,
                function.annotation,
                Vec::from_iter(carried),
                Some(at(function.node)),
            );
        }
        for (node, class) in
            module.ids().filter_map(|node| Some((node, program.class(at(node))?))).filter(|it| is_ours(it.0))
        {
            let ancestry = program.ancestry(at(node));
            for field in &class.fields {
                let fitting = slots.fields(field.name).iter().filter(|slot| {
                    slot.of.as_ref().is_none_or(|of| of.iter().any(|it| *it == at(node) || ancestry.contains(it)))
                        && slot.within.as_ref().is_none_or(|globs| globs.matches(path))
                });
                let best = fitting.clone().next().map(|slot| slot.rank());
                let carried = fitting.filter(|slot| Some(slot.rank()) == best).map(|slot| slot.carried);
                // A property's accessors are slots of their own.
                let accessors = module.functions.iter().filter(|it| it.owner == Some(node) && it.name == field.name);
                let carried = carried.chain(accessors.filter_map(|it| slots.of_result(at(it.node)))).collect();
                add("field", field.name, field.key, field.annotation, carried, None);
            }
        }
    }
    found
}
