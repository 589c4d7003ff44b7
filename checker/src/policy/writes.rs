//! The writes and reads that are still there, and have stopped being sites though their slot may remain.

use std::collections::{BTreeMap, BTreeSet};

use vocable_semantics::{Vocabulary, nearest};

use super::moves::{Place, last};
use super::{Comparison, Loosening, sites};
use crate::ir::{Kind, Word};
use crate::program::{At, Extent};
use crate::rules::Evidence;
use crate::sources::words_in;
use crate::trace::{Atom, Context, Holder, Tracer};

/// A symbol of the base that has sites of a vocabulary, and may have lost some.
pub(super) struct Holding<'p> {
    pub vocabulary: &'p Vocabulary,
    pub old: (&'p str, &'p str),
    /// `None` if it is deleted or is no longer checked.
    pub new: Option<Place>,
    /// How many of its producers and interpreters are gone.
    pub lost: [usize; 2],
    /// The fields that its sites were found by.
    fields: BTreeSet<Word>,
    written: BTreeSet<&'static str>,
}

/// One side of the comparison, with the vocabularies there that stand for one of the base's.
struct Side<'a> {
    evidence: &'a Evidence<'a>,
    is_wanted: Box<dyn Fn(&Vocabulary) -> bool + 'a>,
}

/// One read or write of a field.
struct Access<'p> {
    extent: Extent,
    is_site: bool,
    /// The words of its receiver.
    receiver: Vec<&'p str>,
    /// Nothing says what its receiver is.
    is_untyped: bool,
    /// The strings that it writes. `None` stands for anything that was not traced.
    texts: Vec<Option<Word>>,
}

impl<'p> Comparison<'p> {
    pub(super) fn holdings(&self) -> Vec<Holding<'p>> {
        let mut all = BTreeMap::new();
        for site in sites(self.then) {
            let (old, vocabulary) = ((site.path, self.then.symbol(site.extent)), site.vocabulary);
            let holding = all.entry((old, vocabulary.id)).or_insert_with(|| {
                let (lost, fields, written) = Default::default();
                Holding { vocabulary, old, new: self.checked_successor(old.0, old.1), lost, fields, written }
            });
            holding.lost[usize::from(!site.is_producer)] += 1;
            holding.fields.extend(self.then.sites.fields.get(&site.extent).into_iter().flatten().map(|it| it.0));
            holding.written.extend(site.texts.iter().filter(|_| site.is_producer).map(|it| it.as_str()));
        }
        let mut kept: BTreeMap<_, Vec<_>> = BTreeMap::new();
        sites(self.now).for_each(|site| kept.entry((site.path, self.now.symbol(site.extent))).or_default().push(site));
        let mut all: Vec<Holding> = all.into_values().collect();
        for Holding { vocabulary, new, lost, .. } in &mut all {
            let own = new.iter().filter_map(|(path, name)| kept.get(&(path, name))).flatten();
            for site in own.filter(|site| self.fits(site.vocabulary, &vocabulary.name)) {
                let count = &mut lost[usize::from(!site.is_producer)];
                *count = count.saturating_sub(1);
            }
        }
        all.retain(|it| it.lost != [0, 0] || !self.moves.is_untouched(it.old.0));
        all
    }

    /// How many producer sites of a vocabulary are gone, with no unchecked string in their place.
    pub(super) fn deleted_sites(&self, vocabulary: &Vocabulary) -> usize {
        let [then, now] = self.sides(vocabulary);
        let deleted = |it: &Holding| match &it.new {
            Some((path, name)) => it.lost[0]
                .saturating_sub(now.loose_texts((path, name)).len().saturating_sub(then.loose_texts(it.old).len())),
            None if self.moves.symbol(it.old.0, it.old.1).is_none() => it.lost[0],
            None => 0,
        };
        self.holdings().iter().filter(|it| it.vocabulary.id == vocabulary.id && it.lost[0] > 0).map(deleted).sum()
    }

    pub(super) fn lost_writes(&self) -> Vec<Loosening> {
        let (mut found, mut strays) = (Vec::new(), BTreeMap::new());
        for holding in self.holdings() {
            let (vocabulary, sides) = (holding.vocabulary, self.sides(holding.vocabulary));
            let through_field = holding.fields.iter().find_map(|field| {
                let old = sides[0].accesses(holding.old.0, Some(holding.old.1), *field);
                let strays =
                    strays.entry((vocabulary.id, *field)).or_insert_with(|| self.new_strays(vocabulary, *field));
                let extent =
                    self.lapsed_access(&holding, &old, *field).or_else(|| self.moved_write(&holding, &old, strays))?;
                Some((extent, format!("`{field}` in `{}` is no longer known to be a slot of", self.now.symbol(extent))))
            });
            let lost = through_field.or_else(|| self.lapsed_call(&holding)).or_else(|| self.near_miss(&holding));
            found.extend(lost.map(|(extent, what)| {
                self.in_code(extent, Some(&vocabulary.name), format!("{what} `{}`", vocabulary.name))
            }));
        }
        found
    }

    fn sides<'a>(&'a self, vocabulary: &'a Vocabulary) -> [Side<'a>; 2] {
        [
            Side { evidence: self.then, is_wanted: Box::new(|it| it.id == vocabulary.id) },
            Side { evidence: self.now, is_wanted: Box::new(|it| self.fits(it, &vocabulary.name)) },
        ]
    }

    /// An access that now goes through a receiver of another type or none, or belongs to another vocabulary.
    fn lapsed_access(&self, holding: &Holding, old: &[Access], field: Word) -> Option<Extent> {
        let (path, name) = holding.new.as_ref().filter(|_| holding.lost != [0, 0])?;
        let new = self.sides(holding.vocabulary)[1].accesses(path, Some(name), field);
        // A refactoring can lose the tracer a receiver whose type is still written down.
        let classes = self.then.slots.fields(field).iter().flat_map(|slot| slot.of.iter().flatten());
        let classes: BTreeSet<&str> =
            classes.filter_map(|at| Some(self.then.program.class(*at)?.name.as_str())).collect();
        let mentions =
            |text: Option<&str>| words_in(text.unwrap_or_default()).filter(|it| classes.contains(it.1)).count();
        let had = mentions(self.then.program.text_of(holding.old.0, holding.old.1));
        let keeps_types = had > 0 && mentions(self.now.program.text_of(path, name)) >= had;
        let is_allowed = |text: &Option<Word>| text.is_some_and(|text| self.allows(holding.vocabulary, &text));
        let is_lost = |it: &&Access| !(it.is_site || keeps_types && it.is_untyped && it.texts.iter().all(is_allowed));
        let sites = |all: &[Access]| all.iter().filter(|it| it.is_site).count();
        let lost = new.iter().filter(is_lost).nth(old.iter().filter(is_lost).count())?;
        (sites(&new) < sites(old)).then_some(lost.extent)
    }

    /// A stray write to what was a site's receiver: in the same symbol, or anywhere if that has lost a site.
    fn moved_write(&self, holding: &Holding, old: &[Access], strays: &[Access]) -> Option<Extent> {
        let is_near = |extent: Extent| {
            let place = (&*self.now.program.sources.get(extent.file).path, self.now.symbol(extent));
            holding.lost[0] > 0 || holding.new.as_ref().is_some_and(|(path, name)| place == (path, name))
        };
        let was_site = |stray: &Access| {
            let mut sites = old.iter().filter(|it| it.is_site && !it.receiver.is_empty());
            sites.any(|site| site.receiver.iter().all(|word| stray.receiver.contains(word)))
        };
        strays.iter().find(|it| is_near(it.extent) && was_site(it)).map(|it| it.extent)
    }

    /// The new writes, through a receiver of unknown type, of a string that the vocabulary lacks.
    fn new_strays<'a>(&'a self, vocabulary: &'a Vocabulary, field: Word) -> Vec<Access<'a>> {
        let [mut old, mut new] = self.sides(vocabulary).map(|side| {
            let files = side
                .evidence
                .program
                .sources
                .wholes()
                .filter(|it| it.is_checked() && !self.moves.is_untouched(&it.path));
            let all = files.flat_map(|file| side.accesses(&file.path, None, field));
            let is_stray = |it: &Access| it.texts.iter().flatten().any(|text| !self.allows(vocabulary, text));
            all.filter(|it| !it.is_site && it.is_untyped && is_stray(it)).collect::<Vec<_>>()
        });
        new.retain(|stray| old.iter().position(|it| it.texts == stray.texts).map(|it| old.swap_remove(it)).is_none());
        new
    }

    fn allows(&self, old: &Vocabulary, text: &str) -> bool {
        self.now.registry.vocabulary(&old.name).unwrap_or(old).value(text).is_some()
    }

    /// A call that is no longer known to reach its slot, or that passes a string to whatever took the slot's place.
    fn lapsed_call(&self, holding: &Holding) -> Option<(Extent, String)> {
        let (path, name) = holding.new.as_ref().filter(|_| holding.lost[0] > 0)?;
        let [then, now] = self.sides(holding.vocabulary);
        let (callees, kept) = (then.callees(), now.callees());
        callees.into_iter().find_map(|callee| {
            let only_texts = !kept.contains(callee);
            let (sites, loose) = then.arguments(holding.old, callee, only_texts);
            let (left, lost) = now.arguments((path, name), callee, only_texts);
            let extent = lost.get(loose.len()).filter(|_| left < sites)?;
            Some((*extent, format!("this call of `{callee}` is no longer known to write a slot of")))
        })
    }

    /// An unchecked string that is almost what a site wrote, in a symbol that has lost one.
    fn near_miss(&self, holding: &Holding) -> Option<(Extent, String)> {
        let (path, name) = holding.new.as_ref().filter(|_| holding.lost[0] > 0)?;
        let [then, now] = self.sides(holding.vocabulary);
        let known: Vec<Word> = then.loose_texts(holding.old).into_iter().map(|it| it.0).collect();
        let new = now.loose_texts((path, name)).into_iter();
        new.filter(|(text, _)| !known.contains(text) && !self.allows(holding.vocabulary, text)).find_map(
            |(text, extent)| {
                let value = nearest(&text, holding.written.iter().copied())?;
                let is_misspelt = strsim::osa_distance(&text.to_lowercase(), &value.to_lowercase()) == 1;
                is_misspelt.then(|| {
                    (extent, format!("{:?} has replaced {value:?}, and is no longer checked against", text.as_str()))
                })
            },
        )
    }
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
    fn loose_texts(&self, place: (&str, &str)) -> Vec<(Word, Extent)> {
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
    fn callees(&self) -> BTreeSet<&'static str> {
        let Evidence { registry, slots, .. } = self.evidence;
        let own = slots.parameters.iter().filter(|(_, slot)| (self.is_wanted)(&registry[slot.carried.vocabulary]));
        own.map(|(at, _)| callee(self.evidence, *at)).collect()
    }

    /// How many calls of `callee` in a symbol hold a site, and the arguments of the others.
    fn arguments(&self, place: (&str, &str), callee: &str, only_texts: bool) -> (usize, Vec<Extent>) {
        let (program, checked) = (self.evidence.program, self.checked(place.0));
        let (texts, mut sites, mut loose) = (self.loose_texts(place), 0, Vec::new());
        for at in self.nodes(place, |kind| matches!(kind, Kind::Call(_))) {
            let Kind::Call(call) = program.kind(at) else { continue };
            if !self.words(at.to(call.callee)).contains(&callee) {
                continue;
            }
            let arguments = call.arguments.iter().map(|it| program.extent(at.to(it.value)));
            let has_site = arguments.clone().any(|argument| checked.iter().any(|it| argument.contains(*it)));
            sites += usize::from(has_site);
            match only_texts {
                true => loose.extend(
                    arguments.flat_map(|argument| texts.iter().map(|it| it.1).filter(move |it| argument.contains(*it))),
                ),
                false => loose.extend(arguments.filter(|_| !has_site)),
            }
        }
        (sites, loose)
    }

    fn words(&self, at: At) -> Vec<&'a str> {
        let program = self.evidence.program;
        words_in(&program.sources.get(at.file).text[program.node(at).span.range()]).map(|it| it.1).collect()
    }

    /// The reads and writes of a field in a file, or in one symbol of it.
    fn accesses(&self, path: &str, symbol: Option<&str>, field: Word) -> Vec<Access<'a>> {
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
            let is_untyped = matched.is_empty()
                && target.is_some_and(|it| {
                    tracer.likely_receivers(it, Context::LIVE).is_open() && program.declared(it).is_empty()
                });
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
    let class = symbol.rsplit_once('.').filter(|_| function.role == crate::ir::Role::Constructor);
    last(class.map_or(symbol, |it| it.0))
}
