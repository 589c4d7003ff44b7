//! What the code on one side of a comparison does, in its sites and outside them.

use std::collections::BTreeSet;

use vocable_semantics::Vocabulary;

use super::moves::last;
use crate::evidence::Evidence;
use vocable_analysis::Analysis;
use vocable_analysis::program::{At, Extent};
use vocable_analysis::queries::FieldAccess;
use vocable_ir::{Inserted, words_in};
use vocable_ir::{Kind, Role, Word};

/// The base or the work tree, with the vocabularies there that stand for one of the base's.
pub(super) struct Side<'a> {
    pub evidence: &'a Evidence,
    pub is_wanted: Box<dyn Fn(&Vocabulary) -> bool + 'a>,
}

/// One read or write of a field.
pub(super) struct Access<'p> {
    pub extent: Extent,
    pub is_site: bool,
    /// The words of its receiver.
    pub receiver: Vec<&'p str>,
    /// Nothing says what its receiver is.
    pub is_untyped: bool,
    /// The strings that it writes. `None` stands for anything that was not traced.
    pub texts: Vec<Option<Word>>,
}

pub(super) struct Call<'p> {
    /// The words of what is called.
    pub callee: Vec<&'p str>,
    pub arguments: Vec<Extent>,
    pub has_site: bool,
    /// The strings among its arguments that reach no site.
    pub loose_texts: Vec<Extent>,
}

impl<'a> Side<'a> {
    /// The producer sites in the file at `path`, and the places there that their values come from.
    fn checked(&self, path: &str) -> Vec<Extent> {
        let Analysis { registry, program, sites, .. } = &**self.evidence;
        let own = sites.producers.iter().filter(|it| (self.is_wanted)(&registry[it.vocabulary]));
        let all = own.flat_map(|site| site.values.iter().map(|it| it.origin).chain([site.extent]));
        all.filter(|it| *program.sources.file(it.unit).path == *path).collect()
    }

    /// The nodes that the code of a symbol spells out, without those of a library's models.
    fn nodes(&self, (path, symbol): (&str, &str), is_kind: fn(&Kind) -> bool) -> Vec<At> {
        let (program, mut found) = (&self.evidence.program, Vec::new());
        for unit in program.units_of(path, Some(symbol)) {
            let module = program.module(unit);
            let nodes = module.ids().filter(|node| is_kind(module.kind(*node)) && module.modelling(*node).is_none());
            found.extend(
                nodes.filter(|node| module.symbol_at(module.node(*node).span) == symbol).map(|node| At { unit, node }),
            );
        }
        found
    }

    /// The strings of a symbol that are no key, and reach no site.
    pub fn loose_texts(&self, place: (&str, &str)) -> Vec<(Word, Extent)> {
        let (program, checked) = (&self.evidence.program, self.checked(place.0));
        let is_loose = |at: &At| {
            let module = program.module(at.unit);
            !module.users(at.node).iter().any(|user| module.kind(*user).has_key(at.node))
                && !checked.iter().any(|it| it.contains(program.extent(*at)))
        };
        let texts = self.nodes(place, |kind| matches!(kind, Kind::Text(_))).into_iter().filter(is_loose);
        texts.filter_map(|at| Some((program.kind(at).literal()?, program.extent(at)))).collect()
    }

    /// The names by which the functions that have a slot among their parameters are called.
    pub fn callees(&self) -> BTreeSet<&'static str> {
        let Analysis { registry, slots, .. } = &**self.evidence;
        let own = slots.parameters.iter().filter(|(_, slot)| (self.is_wanted)(&registry[slot.carried.vocabulary]));
        own.filter(|(at, _)| is_of_function(self.evidence, **at)).map(|(at, _)| callee(self.evidence, *at)).inserted()
    }

    pub fn calls(&self, place: (&str, &str)) -> Vec<Call<'a>> {
        let (program, checked, texts) = (&self.evidence.program, self.checked(place.0), self.loose_texts(place));
        let call = |at: At| {
            let Kind::Call(call) = program.kind(at) else { return None };
            let arguments: Vec<Extent> = call.arguments.iter().map(|it| program.extent(at.to(it.value))).collect();
            let texts_in = |argument: Extent| texts.iter().map(|it| it.1).filter(move |it| argument.contains(*it));
            Some(Call {
                callee: self.words(program.extent(at.to(call.callee))),
                has_site: arguments.iter().any(|argument| checked.iter().any(|it| argument.contains(*it))),
                loose_texts: arguments.iter().copied().flat_map(texts_in).collect(),
                arguments,
            })
        };
        self.nodes(place, |kind| matches!(kind, Kind::Call(_))).into_iter().filter_map(call).collect()
    }

    fn words(&self, extent: Extent) -> Vec<&'a str> {
        words_in(&self.evidence.program.sources.file(extent.unit).text[extent.span.range()]).map(|it| it.1).collect()
    }

    /// The reads and writes of a field in a file, or in one symbol of it.
    pub fn accesses(&self, path: &str, symbol: Option<&str>, field: Word) -> Vec<Access<'a>> {
        let all = self.evidence.field_accesses(path, symbol, field);
        let checked = if all.is_empty() { Vec::new() } else { self.checked(path) };
        let access = |FieldAccess { extent, vocabularies, receiver, value, is_untyped, texts }| {
            let is_site = vocabularies.iter().any(|it| (self.is_wanted)(&self.evidence.registry[*it]));
            // An access that is no site is left out if its value reaches a slot anyway, since it is checked there.
            let is_handed_on = value.is_some_and(|value| checked.iter().any(|it| value.contains(*it)));
            let receiver = receiver.map(|it| self.words(it)).unwrap_or_default();
            (is_site || !is_handed_on).then_some(Access { extent, is_site, receiver, is_untyped, texts })
        };
        all.into_iter().filter_map(access).collect()
    }
}

/// The name by which the function around `at` is called. A constructor goes by its class.
pub(super) fn callee(evidence: &Evidence, at: At) -> &'static str {
    let function = evidence.program.module(at.unit).function(evidence.program.node(at).function);
    let symbol = evidence.symbol(evidence.program.extent(at));
    let class = symbol.rsplit_once('.').filter(|_| function.role == Role::Constructor);
    last(class.map_or(symbol, |it| it.0))
}

/// False for a parameter of a function's type.
pub(super) fn is_of_function(evidence: &Evidence, parameter: At) -> bool {
    matches!(evidence.program.kind(parameter), Kind::Parameter(_))
}
