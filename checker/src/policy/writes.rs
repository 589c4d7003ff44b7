//! The writes and reads that are still there, and have stopped being sites though their slot may remain.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use vocable_semantics::{Vocabulary, nearest};

use super::moves::Place;
use super::side::{Access, Side};
use super::{Comparison, Loosening, Site, sites};
use vocable_analysis::program::Extent;
use vocable_ir::Word;

/// A symbol of the base that has sites of a vocabulary, and may have lost some.
pub(super) struct Holding<'p> {
    pub vocabulary: &'p Vocabulary,
    pub old: (&'p str, &'p str),
    /// `None` if it is deleted or is no longer checked.
    pub new: Option<Place>,
    pub lost: Lost,
    /// The fields that its sites were found by.
    fields: BTreeSet<Word>,
    written: BTreeSet<&'static str>,
}

/// How many of a symbol's sites are gone.
#[derive(Default)]
pub(super) struct Lost {
    producers: usize,
    interpreters: usize,
}

impl Lost {
    pub fn any(&self) -> bool {
        self.producers + self.interpreters > 0
    }

    fn like(&mut self, site: &Site) -> &mut usize {
        if site.is_producer { &mut self.producers } else { &mut self.interpreters }
    }
}

impl<'p> Comparison<'p> {
    pub(super) fn holdings(&self) -> &[Holding<'p>] {
        self.holdings.get_or_init(|| self.find_holdings())
    }

    fn find_holdings(&self) -> Vec<Holding<'p>> {
        let mut all = BTreeMap::new();
        for site in sites(self.then) {
            let (old, vocabulary) = ((site.path, self.then.symbol(site.extent)), site.vocabulary);
            let holding = all.entry((old, vocabulary.id)).or_insert_with(|| {
                let (lost, fields, written) = Default::default();
                Holding { vocabulary, old, new: self.checked_successor(old.0, old.1), lost, fields, written }
            });
            *holding.lost.like(&site) += 1;
            holding.fields.extend(self.then.sites.fields.get(&site.extent).into_iter().flatten().map(|it| it.0));
            holding.written.extend(site.texts.iter().filter(|_| site.is_producer).map(|it| it.as_str()));
        }
        let mut kept: FxHashMap<_, Vec<_>> = FxHashMap::default();
        sites(self.now).for_each(|site| kept.entry((site.path, self.now.symbol(site.extent))).or_default().push(site));
        let mut all: Vec<Holding> = all.into_values().collect();
        for Holding { vocabulary, new, lost, .. } in &mut all {
            let own = new.iter().filter_map(|(path, name)| kept.get(&(path.as_str(), name.as_str()))).flatten();
            for site in own.filter(|site| self.fits(site.vocabulary, &vocabulary.name)) {
                let count = lost.like(site);
                *count = count.saturating_sub(1);
            }
        }
        all.retain(|it| it.lost.any() || !self.moves.is_untouched(it.old.0));
        all
    }

    /// How many producer sites of a vocabulary are gone, with no unchecked string in their place.
    pub(super) fn deleted_sites(&self, vocabulary: &Vocabulary) -> usize {
        let [then, now] = self.sides(vocabulary);
        let deleted = |it: &Holding| match &it.new {
            Some((path, name)) => it
                .lost
                .producers
                .saturating_sub(now.loose_texts((path, name)).len().saturating_sub(then.loose_texts(it.old).len())),
            None if self.moves.symbol(it.old.0, it.old.1).is_none() => it.lost.producers,
            None => 0,
        };
        self.holdings()
            .iter()
            .filter(|it| it.vocabulary.id == vocabulary.id && it.lost.producers > 0)
            .map(deleted)
            .sum()
    }

    pub(super) fn lost_writes(&self) -> Vec<Loosening> {
        let (mut found, mut strays) = (Vec::new(), FxHashMap::default());
        for holding in self.holdings() {
            let (vocabulary, sides) = (holding.vocabulary, self.sides(holding.vocabulary));
            let through_field = holding.fields.iter().find_map(|field| {
                let old = sides[0].accesses(holding.old.0, Some(holding.old.1), *field);
                let strays =
                    strays.entry((vocabulary.id, *field)).or_insert_with(|| self.new_strays(vocabulary, *field));
                let extent =
                    self.lapsed_access(holding, &old, *field).or_else(|| self.moved_write(holding, &old, strays))?;
                Some((extent, format!("`{field}` in `{}` is no longer known to be a slot of", self.now.symbol(extent))))
            });
            let lost = through_field.or_else(|| self.lapsed_call(holding)).or_else(|| self.near_miss(holding));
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
        let (path, name) = holding.new.as_ref().filter(|_| holding.lost.any())?;
        let new = self.sides(holding.vocabulary)[1].accesses(path, Some(name), field);
        let is_lost = |it: &&Access| !it.is_site;
        let sites = |all: &[Access]| all.iter().filter(|it| it.is_site).count();
        let lost = new.iter().filter(is_lost).nth(old.iter().filter(is_lost).count())?;
        (sites(&new) < sites(old)).then_some(lost.extent)
    }

    /// One of `strays` whose receiver is spelt like that of a site in `old`. It must be in the same symbol, unless that
    /// symbol has lost a producer site, which may have moved anywhere.
    fn moved_write(&self, holding: &Holding, old: &[Access], strays: &[Access]) -> Option<Extent> {
        let is_near = |extent: Extent| {
            let place = (&*self.now.program.sources.file(extent.unit).path, self.now.symbol(extent));
            holding.lost.producers > 0 || holding.new.as_ref().is_some_and(|(path, name)| place == (path, name))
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
                .scanned()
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
        let (path, name) = holding.new.as_ref().filter(|_| holding.lost.producers > 0)?;
        let [then, now] = self.sides(holding.vocabulary);
        let (callees, kept) = (then.callees(), now.callees());
        let calls = [then.calls(holding.old), now.calls((path, name))];
        callees.into_iter().find_map(|callee| {
            let [(sites, loose), (left, lost)] = calls.each_ref().map(|calls| {
                let own = calls.iter().filter(|call| call.callee.contains(&callee));
                let unchecked = own.clone().flat_map(|call| match (kept.contains(callee), call.has_site) {
                    (false, _) => &call.loose_texts[..],
                    (true, false) => &call.arguments,
                    (true, true) => &[],
                });
                (own.filter(|call| call.has_site).count(), unchecked.copied().collect::<Vec<_>>())
            });
            let extent = lost.get(loose.len()).filter(|_| left < sites)?;
            Some((*extent, format!("this call of `{callee}` is no longer known to write a slot of")))
        })
    }

    /// An unchecked string that is almost what a site wrote, in a symbol that has lost one.
    fn near_miss(&self, holding: &Holding) -> Option<(Extent, String)> {
        let (path, name) = holding.new.as_ref().filter(|_| holding.lost.producers > 0)?;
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
