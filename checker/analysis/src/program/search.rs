//! Which sources are worth parsing for a name, and what it would cost.

use std::sync::Arc;

use super::Program;
use crate::sources::UnitId;
use vocable_ir::Intent;
use vocable_ir::Mention;
use vocable_ir::Word;

impl Program {
    /// The sources that may hold `text`, test code included.
    pub fn holding(&self, text: &str, mention: Mention) -> Vec<UnitId> {
        self.with_wholes(self.sources.mentioning(text, mention))
    }

    /// Adds the file of each piece, which has the piece's code if the two could not be told apart.
    pub(super) fn with_wholes(&self, mut sources: Vec<UnitId>) -> Vec<UnitId> {
        sources.sort();
        let mut all: Vec<UnitId> = Vec::with_capacity(2 * sources.len());
        for source in sources.into_iter().flat_map(|source| [self.sources.top(source), source]) {
            all.extend((all.last() < Some(&source)).then_some(source));
        }
        all
    }

    /// The files that may hold `text`, without test code. They are not lowered yet.
    pub fn mentioning(&self, text: &str, mention: Mention) -> Vec<UnitId> {
        let mut units = self.holding(text, mention);
        units.retain(|unit| !self.sources.file(*unit).is_test);
        units
    }

    /// Those of [`Self::mentioning`] that are in the language of `peer`.
    pub fn peers_mentioning(&self, peer: UnitId, text: &str, mention: Mention) -> Vec<UnitId> {
        let mut units = self.mentioning(text, mention);
        units.retain(|unit| self.language(*unit).name() == self.language(peer).name());
        units
    }

    /// The files in the language of `peer` that may read or assign an attribute called `name`.
    pub fn reaching(&self, peer: UnitId, name: Word, intent: Intent) -> Arc<[UnitId]> {
        let sources = &self.sources;
        self.reaching.get((self.language(peer).name(), name, intent), || {
            let find = |mention| sources.mentioning(&name, mention);
            self.reaching_by(peer, intent, find, |unit, word| sources.holds(unit, word)).into()
        })
    }

    /// How many bytes the files of [`Self::reaching`] have when the search is not exhaustive.
    pub fn reach(&self, peer: UnitId, name: Word, intent: Intent) -> usize {
        let index = &self.sources.index;
        self.reaches.get((self.language(peer).name(), name, intent), || {
            let find = |mention| index.find(&name, mention).unwrap_or_default();
            self.sources.bytes(&self.reaching_by(peer, intent, find, |unit, word| index.holds(unit, word)))
        })
    }

    /// Likewise for the other files that may import `name` from `file`.
    pub fn demand(&self, unit: UnitId, name: Word) -> usize {
        self.demands.get((unit, name), || {
            let naming = |text: &str| self.sources.index.find(text, Mention::Anyhow).unwrap_or_default();
            let spellings = self.resolver(unit).spellings(self.sources.file(unit).id);
            let importing = self.with_wholes(spellings.iter().flat_map(|spelling| naming(spelling)).collect());
            let mut units = naming(&name);
            units.retain(|other| {
                let whole = self.sources.top(*other);
                whole != unit && !self.sources.file(whole).is_test && importing.binary_search(&whole).is_ok()
            });
            self.sources.bytes(&units)
        })
    }

    fn reaching_by(
        &self,
        peer: UnitId,
        intent: Intent,
        find: impl Fn(Mention) -> Vec<UnitId>,
        holds: impl Fn(UnitId, &str) -> bool,
    ) -> Vec<UnitId> {
        let (language, mut found) = (self.language(peer), Vec::new());
        let is_peer = |unit: UnitId| !self.sources.file(unit).is_test && self.language(unit).name() == language.name();
        for (mention, words) in language.ways_to_reach(intent) {
            let has = |unit: UnitId, word: &str| holds(unit, word) || holds(self.sources.top(unit), word);
            found.extend(
                find(*mention).into_iter().filter(|it| is_peer(*it) && words.iter().all(|word| has(*it, word))),
            );
        }
        self.with_wholes(found)
    }
}
