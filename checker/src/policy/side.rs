//! What the code on one side of a comparison does, in its sites and outside them.

use std::collections::BTreeSet;

use vocable_semantics::Vocabulary;

use super::moves::last;
use crate::ir::{Kind, Role, Word};
use crate::program::{At, Extent};
use crate::rules::Evidence;
use crate::sources::words_in;
use crate::trace::{Atom, Context, Holder, Tracer};

/// The base or the work tree, with the vocabularies there that stand for one of the base's.
pub(super) struct Side<'a> {
    pub evidence: &'a Evidence<'a>,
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
        let Evidence { registry, program, sites, .. } = self.evidence;
        let own = sites.producers.iter().filter(|it| (self.is_wanted)(&registry[it.vocabulary]));
        let all = own.flat_map(|site| site.values.iter().map(|it| it.origin).chain([site.extent]));
        all.filter(|it| *program.sources.get(it.file).path == *path).collect()
    }

    /// The nodes that the code of a symbol spells out, without those of a library's models.
    fn nodes(&self, (path, symbol): (&str, &str), is_kind: fn(&Kind) -> bool) -> Vec<At> {
        let (program, mut found) = (self.evidence.program, Vec::new());
        for file in program.sources_of(path, Some(symbol)) {
            let module = program.module(file);
            let nodes = module.ids().filter(|node| is_kind(module.kind(*node)) && module.modelling(*node).is_none());
            found.extend(
                nodes.filter(|node| module.symbol_at(module.node(*node).span) == symbol).map(|node| At { file, node }),
            );
        }
        found
    }

    /// The strings of a symbol that are no key, and reach no site.
    pub fn loose_texts(&self, place: (&str, &str)) -> Vec<(Word, Extent)> {
        let (program, checked) = (self.evidence.program, self.checked(place.0));
        let is_loose = |at: &At| {
            let module = program.module(at.file);
            !module.users(at.node).iter().any(|user| module.kind(*user).has_key(at.node))
                && !checked.iter().any(|it| it.contains(program.extent(*at)))
        };
        let texts = self.nodes(place, |kind| matches!(kind, Kind::Text(_))).into_iter().filter(is_loose);
        texts.filter_map(|at| Some((program.kind(at).literal()?, program.extent(at)))).collect()
    }

    /// What the functions that have a slot among their parameters are called by.
    pub fn callees(&self) -> BTreeSet<&'static str> {
        let Evidence { registry, slots, .. } = self.evidence;
        let own = slots.parameters.iter().filter(|(_, slot)| (self.is_wanted)(&registry[slot.carried.vocabulary]));
        own.map(|(at, _)| callee(self.evidence, *at)).collect()
    }

    pub fn calls(&self, place: (&str, &str)) -> Vec<Call<'a>> {
        let (program, checked, texts) = (self.evidence.program, self.checked(place.0), self.loose_texts(place));
        let call = |at: At| {
            let Kind::Call(call) = program.kind(at) else { return None };
            let arguments: Vec<Extent> = call.arguments.iter().map(|it| program.extent(at.to(it.value))).collect();
            let texts_in = |argument: Extent| texts.iter().map(|it| it.1).filter(move |it| argument.contains(*it));
            Some(Call {
                callee: self.words(at.to(call.callee)),
                has_site: arguments.iter().any(|argument| checked.iter().any(|it| argument.contains(*it))),
                loose_texts: arguments.iter().copied().flat_map(texts_in).collect(),
                arguments,
            })
        };
        self.nodes(place, |kind| matches!(kind, Kind::Call(_))).into_iter().filter_map(call).collect()
    }

    fn words(&self, at: At) -> Vec<&'a str> {
        let program = self.evidence.program;
        words_in(&program.sources.get(at.file).text[program.node(at).span.range()]).map(|it| it.1).collect()
    }

    /// The reads and writes of a field in a file, or in one symbol of it.
    pub fn accesses(&self, path: &str, symbol: Option<&str>, field: Word) -> Vec<Access<'a>> {
        let Evidence { registry, program, slots, .. } = *self.evidence;
        let mut files = program.sources_of(path, symbol);
        files.retain(|file| program.sources.holds(*file, &field));
        let (mut tracer, mut found) = (Tracer::new(program, slots), Vec::new());
        let checked = if files.is_empty() { Vec::new() } else { self.checked(path) };
        for access in tracer.accesses_in(&files, field).iter() {
            let (at, extent) = (access.user, program.extent(access.operand()));
            let is_ours = *program.sources.get(at.file).path == *path
                && symbol.is_none_or(|it| self.evidence.symbol(extent) == it);
            let (holder, value) = match (tracer.written_field(access), program.kind(at)) {
                _ if !is_ours => continue,
                (Some(_), Kind::Call(_)) if !tracer.is_field_keyword(at, field, access.context) => continue,
                (Some(written), _) => written,
                (None, Kind::Read { target, .. }) => (Holder::Value { access: at, target: at.to(*target) }, None),
                _ => continue,
            };
            let matched = tracer.slots_at(holder, field, access.context, false);
            let is_site = matched.iter().any(|slot| (self.is_wanted)(&registry[slot.carried.vocabulary]));
            // What a mapping hands on to a slot is checked there.
            if !is_site && value.is_some_and(|value| checked.iter().any(|it| program.extent(value).contains(*it))) {
                continue;
            }
            let target = if let Holder::Value { target, .. } = holder { Some(target) } else { None };
            let is_untyped = matched.is_empty() && target.is_some_and(|it| tracer.is_untyped(it));
            let values =
                value.filter(|_| is_untyped).map(|value| tracer.eval(value, Context::LIVE)).unwrap_or_default();
            let texts = values.iter().map(|atom| match atom {
                Atom::Text { text, .. } | Atom::Vouched { text, .. } => Some(text),
                _ => None,
            });
            let receiver = target.map(|it| self.words(it)).unwrap_or_default();
            found.push(Access { extent, is_site, receiver, is_untyped, texts: texts.collect() });
        }
        found
    }
}

/// The name by which the function around `at` is called. A constructor goes by its class.
pub(super) fn callee(evidence: &Evidence, at: At) -> &'static str {
    let function = evidence.program.module(at.file).function(evidence.program.node(at).function);
    let symbol = evidence.symbol(evidence.program.extent(at));
    let class = symbol.rsplit_once('.').filter(|_| function.role == Role::Constructor);
    last(class.map_or(symbol, |it| it.0))
}
