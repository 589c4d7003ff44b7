//! The code that is still there, and has stopped being a slot.

use std::collections::{BTreeMap, BTreeSet};

use vocable_semantics::Vocabulary;

use super::moves::{Place, checked};
use super::{Comparison, Loosening, sites};
use crate::ir::{Binding, Kind, NodeId, Word};
use crate::program::{At, Extent};
use crate::rules::Evidence;
use crate::sources::words_in;
use crate::trace::{Holder, Tracer};

/// The types that take any string. A member that has another name and none of these is a new one.
const OPEN_TYPES: [&str; 7] = ["str", "string", "String", "Any", "any", "unknown", "object"];

/// A parameter, result or field.
struct Member<'p> {
    kind: &'static str,
    name: Word,
    position: usize,
    vocabularies: Vec<&'p Vocabulary>,
    extent: Extent,
    is_open: bool,
}

/// A symbol that has fewer sites of a vocabulary than it had.
pub(super) struct Poorer<'p> {
    pub vocabulary: &'p Vocabulary,
    pub old: (&'p str, &'p str),
    pub new: Place,
    /// The fields that its sites were found by.
    fields: BTreeSet<Word>,
}

impl<'p> Comparison<'p> {
    /// A place in each function and class of the base that declares a slot.
    pub(super) fn slot_extents(&self) -> impl Iterator<Item = Extent> {
        let slots = self.then.slots;
        let classes = slots.fields.values().flatten().flat_map(|slot| slot.of.iter().flatten());
        let all = slots.parameters.keys().chain(slots.results.keys().map(|(function, _)| function)).chain(classes);
        all.filter(|at| self.then.program.sources.get(at.file).is_checked()).map(|at| self.then.program.extent(*at))
    }

    pub(super) fn lost_slots(&self) -> Vec<Loosening> {
        let place = |extent: Extent| (&*self.then.program.sources.get(extent.file).path, self.then.symbol(extent));
        let mut found = Vec::new();
        for (path, name) in self.slot_extents().map(place).collect::<BTreeSet<_>>() {
            let Some((new_path, new_name)) = self.checked_successor(path, name) else { continue };
            let (old, new) = (members(self.then, path, name), members(self.now, &new_path, &new_name));
            for member in &old {
                for vocabulary in &member.vocabularies {
                    let Some(lost) = self.lapsed(member, vocabulary, &old, &new) else { continue };
                    let what = if lost.name.is_empty() { String::new() } else { format!(" `{}`", lost.name) };
                    let message =
                        format!("the {}{what} of `{new_name}` is no longer a slot of `{}`", lost.kind, vocabulary.name);
                    found.push(self.in_code(lost.extent, Some(&vocabulary.name), message));
                }
            }
        }
        found
    }

    /// Whether a function's parameter is deleted, or is still a slot under this name or another.
    pub(super) fn keeps_parameter(
        &self,
        vocabulary: &Vocabulary,
        old: (&str, &str),
        new: (&str, &str),
        name: &str,
    ) -> bool {
        // A class stands for its constructor.
        let all = |evidence: &Evidence<'p>, (path, name): (&str, &str)| {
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
        if !new.iter().any(|it| is_namesake(&it)) {
            let is_renamed = |it: &&Member| {
                (it.kind, it.position) == (member.kind, member.position)
                    && old.iter().all(|known| (known.kind, known.name) != (it.kind, it.name))
            };
            return new.iter().find(is_renamed).filter(|it| it.is_open && !is_slot(it));
        }
        // Nameless functions and types share their symbol, so namesakes are counted.
        let (slots, others): (Vec<_>, Vec<_>) = old.iter().filter(is_namesake).partition(|it| was_slot(it));
        let (kept, lost): (Vec<_>, Vec<_>) = new.iter().filter(is_namesake).partition(|it| is_slot(it));
        lost.get(others.len()).copied().filter(|_| kept.len() < slots.len())
    }

    fn checked_successor(&self, path: &str, name: &str) -> Option<Place> {
        self.moves.symbol(path, name).filter(|(path, _)| checked(self.now.program.sources, path).is_some())
    }

    pub(super) fn poorer_symbols(&self) -> Vec<Poorer<'p>> {
        let mut old: BTreeMap<_, (&Vocabulary, usize, BTreeSet<Word>)> = BTreeMap::new();
        for site in sites(self.then) {
            let place = (site.path, self.then.symbol(site.extent));
            let (_, count, fields) = old.entry((place, site.vocabulary.id, site.is_producer)).or_insert((
                site.vocabulary,
                0,
                BTreeSet::new(),
            ));
            *count += 1;
            fields.extend(self.then.sites.fields.get(&site.extent).into_iter().flatten().map(|(field, _)| *field));
        }
        let mut new: BTreeMap<_, Vec<&Vocabulary>> = BTreeMap::new();
        sites(self.now).for_each(|site| {
            new.entry((site.path, self.now.symbol(site.extent), site.is_producer)).or_default().push(site.vocabulary)
        });
        let poorer = old.into_iter().filter_map(|((old, _, is_producer), (vocabulary, count, fields))| {
            let (path, name) = self.checked_successor(old.0, old.1)?;
            let kept = new
                .get(&(&*path, &*name, is_producer))
                .into_iter()
                .flatten()
                .filter(|it| self.fits(it, &vocabulary.name));
            (kept.count() < count).then_some(Poorer { vocabulary, old, new: (path, name), fields })
        });
        poorer.collect()
    }

    /// The reads and writes of a field that were a slot's, and now go through a receiver of another
    /// type or none, or belong to another vocabulary.
    pub(super) fn lost_accesses(&self) -> Vec<Loosening> {
        let mut found = Vec::new();
        for Poorer { vocabulary, old, new, fields } in self.poorer_symbols() {
            for field in fields {
                let (claimed, loose) = accesses(self.then, old, field, |it| it.id == vocabulary.id);
                let (kept, lost) = accesses(self.now, (&new.0, &new.1), field, |it| self.fits(it, &vocabulary.name));
                if let Some(extent) = lost.get(loose.len()).filter(|_| kept < claimed) {
                    let message =
                        format!("`{field}` in `{}` is no longer known to be a slot of `{}`", new.1, vocabulary.name);
                    found.push(self.in_code(*extent, Some(&vocabulary.name), message));
                }
            }
        }
        found
    }
}

/// What the functions and classes that go by a symbol declare.
fn members<'p>(evidence: &Evidence<'p>, path: &str, symbol: &str) -> Vec<Member<'p>> {
    let (program, slots, mut found) = (evidence.program, evidence.slots, Vec::new());
    for file in program.sources_of(path, Some(symbol)) {
        let (module, at) = (program.module(file), |node| At { file, node });
        let is_ours = |node: NodeId| module.symbol_at(module.node(node).span) == symbol;
        let mut add = |kind, name, position, node, annotation: Option<NodeId>, carried: Vec<crate::slots::Carried>| {
            let written = annotation.map(|it| &program.sources.get(file).text[module.node(it).span.range()]);
            let is_open = written.is_none_or(|text| words_in(text).any(|(_, it)| OPEN_TYPES.contains(&it)));
            let vocabularies = carried.into_iter().map(|it| &evidence.registry[it.vocabulary]).collect();
            found.push(Member { kind, name, position, vocabularies, extent: program.extent(at(node)), is_open });
        };
        for function in module.functions.iter().filter(|it| is_ours(it.node)) {
            for (position, it) in function.parameters.iter().filter(|it| it.binding != Binding::Receiver).enumerate() {
                add(
                    "parameter",
                    it.name,
                    position,
                    it.node,
                    it.annotation,
                    Vec::from_iter(slots.of_parameter(at(it.node))),
                );
            }
            let place = function.annotation.unwrap_or(function.node);
            add(
                "result",
                Word::default(),
                0,
                place,
                function.annotation,
                Vec::from_iter(slots.of_result(at(function.node))),
            );
        }
        for (node, class) in
            module.ids().filter_map(|node| Some((node, program.class(at(node))?))).filter(|it| is_ours(it.0))
        {
            let ancestry = program.ancestry(at(node));
            for (position, field) in class.fields.iter().enumerate() {
                let fitting = slots.fields(field.name).iter().filter(|slot| {
                    slot.of.as_ref().is_none_or(|of| of.iter().any(|it| *it == at(node) || ancestry.contains(it)))
                        && slot.within.is_none_or(|globs| globs.matches(path))
                });
                let best = fitting.clone().next().map(|slot| slot.rank());
                let carried = fitting.filter(|slot| Some(slot.rank()) == best).map(|slot| slot.carried).collect();
                add("field", field.name, position, field.key, field.annotation, carried);
            }
        }
    }
    found
}

/// How many reads and writes of a field in a symbol are of a slot that `is_wanted`, and the others.
fn accesses(
    evidence: &Evidence,
    (path, symbol): (&str, &str),
    field: Word,
    is_wanted: impl Fn(&Vocabulary) -> bool,
) -> (usize, Vec<Extent>) {
    let (program, mut tracer) = (evidence.program, Tracer::new(evidence.program, evidence.slots));
    let (mut claimed, mut loose) = (0, Vec::new());
    for access in tracer.accesses_in(&program.sources_of(path, Some(symbol)), field).iter() {
        let (at, extent) = (access.user, program.extent(access.operand()));
        let (holder, value) = match (tracer.written_field(access), program.kind(at)) {
            _ if evidence.symbol(extent) != symbol || *program.sources.get(at.file).path != *path => continue,
            (Some(_), Kind::Call(_)) if !tracer.is_field_keyword(at, field, access.context) => continue,
            (Some(written), _) => written,
            (None, Kind::Read { target, .. }) => (Holder::Value { access: at, target: at.to(*target) }, None),
            _ => continue,
        };
        let slots = tracer.slots_at(holder, field, access.context, false);
        // What a mapping hands on to a slot is checked there.
        let is_traced_on = |value: Extent| {
            let sites = evidence.sites.producers.iter().filter(|it| is_wanted(&evidence.registry[it.vocabulary]));
            sites.flat_map(|site| &site.values).any(|written| value.contains(written.origin))
        };
        match slots.iter().any(|slot| is_wanted(&evidence.registry[slot.carried.vocabulary])) {
            true => claimed += 1,
            false if value.is_some_and(|value| is_traced_on(program.extent(value))) => {}
            false => loose.push(extent),
        }
    }
    (claimed, loose)
}
