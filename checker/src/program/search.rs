//! Which sources are worth parsing for a name, and what it would cost.

use std::sync::Arc;

use super::Program;
use crate::ir::Word;
use crate::languages::Intent;
use crate::sources::{FileId, Mention};

impl Program<'_> {
    /// The sources that may hold `text`, test code included.
    pub fn holding(&self, text: &str, mention: Mention) -> Vec<FileId> {
        self.with_wholes(self.sources.mentioning(text, mention))
    }

    /// Adds the file of each piece, which has the piece's code if the two could not be told apart.
    pub(super) fn with_wholes(&self, mut sources: Vec<FileId>) -> Vec<FileId> {
        sources.sort();
        let mut all: Vec<FileId> = Vec::with_capacity(2 * sources.len());
        for source in sources.into_iter().flat_map(|source| [self.sources.whole(source), source]) {
            all.extend((all.last() < Some(&source)).then_some(source));
        }
        all
    }

    /// The files that may hold `text`, without test code. They are not lowered yet.
    pub fn mentioning(&self, text: &str, mention: Mention) -> Vec<FileId> {
        let mut files = self.holding(text, mention);
        files.retain(|file| !self.sources.get(*file).is_test);
        files
    }

    /// Those of [`Self::mentioning`] that are in the language of `peer`.
    pub fn peers_mentioning(&self, peer: FileId, text: &str, mention: Mention) -> Vec<FileId> {
        let mut files = self.mentioning(text, mention);
        files.retain(|file| self.language(*file).name() == self.language(peer).name());
        files
    }

    /// The files in the language of `peer` that may read or assign an attribute called `name`.
    pub fn reaching(&self, peer: FileId, name: Word, intent: Intent) -> Arc<[FileId]> {
        let sources = self.sources;
        self.reaching.get((self.language(peer).name(), name, intent), || {
            let find = |mention| sources.mentioning(&name, mention);
            self.reaching_by(peer, intent, find, |file, word| sources.holds(file, word)).into()
        })
    }

    /// How many bytes the files of [`Self::reaching`] have when the search is not exhaustive.
    pub fn reach(&self, peer: FileId, name: Word, intent: Intent) -> usize {
        let index = &self.sources.index;
        self.reaches.get((self.language(peer).name(), name, intent), || {
            let find = |mention| index.find(&name, mention).unwrap_or_default();
            self.sources.bytes(&self.reaching_by(peer, intent, find, |file, word| index.holds(file, word)))
        })
    }

    /// Likewise for the other files that may import `name` from `file`.
    pub fn demand(&self, file: FileId, name: Word) -> usize {
        self.demands.get((file, name), || {
            let naming = |text: &str| self.sources.index.find(text, Mention::Anyhow).unwrap_or_default();
            let spellings = self.resolver(file).spellings(file);
            let importing = self.with_wholes(spellings.iter().flat_map(|spelling| naming(spelling)).collect());
            let mut files = naming(&name);
            files.retain(|other| {
                let whole = self.sources.whole(*other);
                whole != file && !self.sources.get(whole).is_test && importing.binary_search(&whole).is_ok()
            });
            self.sources.bytes(&files)
        })
    }

    fn reaching_by(
        &self,
        peer: FileId,
        intent: Intent,
        find: impl Fn(Mention) -> Vec<FileId>,
        holds: impl Fn(FileId, &str) -> bool,
    ) -> Vec<FileId> {
        let (language, mut found) = (self.language(peer), Vec::new());
        let is_peer = |file: FileId| !self.sources.get(file).is_test && self.language(file).name() == language.name();
        for (mention, words) in language.ways_to_reach(intent) {
            let has = |file: FileId, word: &str| holds(file, word) || holds(self.sources.whole(file), word);
            found.extend(
                find(*mention).into_iter().filter(|it| is_peer(*it) && words.iter().all(|word| has(*it, word))),
            );
        }
        self.with_wholes(found)
    }
}
