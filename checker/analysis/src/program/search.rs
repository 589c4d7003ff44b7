//! Which units are worth parsing for a name, and what it would cost.

use std::sync::Arc;

use super::{At, Program};
use crate::sources::UnitId;

use vocable_ir::*;

impl Program {
    /// The units that may hold `text`, test code included.
    pub fn holding(&self, text: &str, mention: Mention) -> Vec<UnitId> {
        self.with_tops(self.sources.mentioning(text, mention))
    }

    /// Adds the top of each piece's file. If the guess at the pieces was wrong, the top has their code.
    pub(crate) fn with_tops(&self, mut units: Vec<UnitId>) -> Vec<UnitId> {
        units.sort();
        let mut all: Vec<UnitId> = Vec::with_capacity(2 * units.len());
        for unit in units.into_iter().flat_map(|unit| [self.sources.top(unit), unit]) {
            all.extend((all.last() < Some(&unit)).then_some(unit));
        }
        all
    }

    /// The units that may hold `text`, without test code. They are not lowered yet.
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

    /// All units in the language of `peer`, without test code.
    pub(crate) fn peers(&self, peer: UnitId) -> impl Iterator<Item = UnitId> {
        let language = self.language(peer).name();
        let files = self.sources.scanned().filter(move |it| !it.is_test && it.language.name() == language);
        files.flat_map(|it| self.sources.with_pieces(self.sources.top_of(it.id)))
    }

    /// Those of [`Self::peers`] that may set attributes which they do not name, as `setattr` and `__dict__` can.
    pub(crate) fn bulk_setters(&self, peer: UnitId) -> Vec<UnitId> {
        let sets_attributes = |sense| match sense {
            Sense::Call(Meaning::Set(access) | Meaning::Merge(access)) => access != Access::Item,
            _ => false,
        };
        let mut words = self.models(peer).library.words(sets_attributes);
        words.extend(self.language(peer).traits().attribute_mappings);
        words.into_iter().flat_map(|it| self.peers_mentioning(peer, it, Mention::Anyhow)).collect()
    }

    /// Those of [`Self::peers`] that may store under a key, as `row[key] = value` does.
    pub(crate) fn keyed_setters(&self, peer: UnitId) -> impl Iterator<Item = UnitId> {
        self.peers(peer).filter(|it| self.sources.unit(*it).texts().any(may_store_by_key))
    }

    /// The files of tests that some file which is none imports.
    pub(crate) fn imported_tests(&self) -> Vec<FileId> {
        let (sources, mut found) = (&self.sources, Vec::new());
        // The import has to spell the word that gives the file or its folder a test's name.
        let is_mark = |word: &&str| ["test", "spec", "mock", "bench"].iter().any(|it| word.contains(it));
        let paths = sources.scanned().filter(|it| it.is_test).flat_map(|it| words_in(&it.path).map(|(_, word)| word));
        let marks: std::collections::BTreeSet<&str> = paths.filter(is_mark).inserted();
        for (mark, unit) in marks
            .into_iter()
            .flat_map(|mark| sources.index.find(mark, Mention::Anyhow).into_iter().flatten().map(move |it| (mark, it)))
        {
            let file = sources.file(unit);
            let imports = |line: &str| {
                line.contains(mark)
                    && words_in(line).any(|(_, it)| it == "from" || file.language.traits().import_words.contains(&it))
            };
            if file.is_test || !sources.unit(unit).ranges().flat_map(|it| file.text[it].lines()).any(imports) {
                continue;
            }
            let lowered = self.module(unit);
            let named =
                |node: &Node| if let Kind::Import { module, name } = node.kind { Some((module, name)) } else { None };
            for (module, name) in
                lowered.nodes.iter().filter_map(named).chain(lowered.stars.iter().map(|it| (*it, None)))
            {
                for target in self.resolve(unit, module) {
                    let inner = name.and_then(|name| self.resolver(unit).submodule(target, &name));
                    let files = [Some(target), inner]
                        .into_iter()
                        .flatten()
                        .filter_map(|it| self.top_of(it))
                        .map(|it| sources.file(it));
                    found.extend(files.filter(|it| it.is_test).map(|it| it.id));
                }
            }
        }
        found
    }

    /// The calls that may be of something that is declared with the function type at `written`: all in its own file,
    /// and elsewhere those by the name of the field that has the type, or in a unit that has the name of its alias.
    pub(crate) fn calls_by_type(&self, written: At) -> Vec<At> {
        let (module, span) = (self.module(written.unit), self.node(written).span);
        let is_around = |node: NodeId| module.node(node).span.contains(span);
        let classes = module.ids().filter_map(|node| self.class(written.to(node)));
        let mut fields = classes.flat_map(|it| &it.fields).filter(|it| it.annotation.is_some_and(is_around));
        let field = fields.next().map(|it| it.name);
        let alias = module.definitions.iter().find(|it| it.value == written.node);
        let alias = alias.and_then(|it| it.name.split('.').next()).map(word);
        let top = self.sources.top(written.unit);
        let naming = field.or(alias).into_iter().flat_map(|it| self.peers_mentioning(top, &it, Mention::Anyhow));
        let mut units = self.with_tops(naming.chain(self.sources.with_pieces(top)).collect());
        units.retain(|it| !self.sources.file(*it).is_test);
        let is_wanted = |at: &At| {
            let Kind::Call(call) = self.kind(*at) else { return false };
            let name = match *self.kind(at.to(call.callee)) {
                Kind::Variable(id) => Some(self.module(at.unit).variable(id).name),
                Kind::Read { key, .. } => self.literal(at.to(key)),
                _ => None,
            };
            !call.arguments.is_empty() && (field.is_none() || name == field || self.sources.top(at.unit) == top)
        };
        units
            .into_iter()
            .flat_map(|unit| self.module(unit).ids().map(move |node| At { unit, node }))
            .filter(is_wanted)
            .collect()
    }

    /// The units in the language of `peer` that may read or assign an attribute called `name`.
    pub fn reaching(&self, peer: UnitId, name: Word, intent: Intent) -> Arc<[UnitId]> {
        let sources = &self.sources;
        self.reaching.get((self.language(peer).name(), name, intent), || {
            let find = |mention| sources.mentioning(&name, mention);
            self.reaching_by(peer, intent, find, |unit, word| sources.holds(unit, word)).into()
        })
    }

    /// How many bytes the units of [`Self::reaching`] have when the search is not exhaustive.
    pub fn reach(&self, peer: UnitId, name: Word, intent: Intent) -> usize {
        let index = &self.sources.index;
        self.reaches.get((self.language(peer).name(), name, intent), || {
            let find = |mention| index.find(&name, mention).unwrap_or_default();
            self.sources.bytes(&self.reaching_by(peer, intent, find, |unit, word| index.holds(unit, word)))
        })
    }

    /// Likewise for the units of other files that may import `name` from the module `unit`.
    pub fn demand(&self, unit: UnitId, name: Word) -> usize {
        self.demands.get((unit, name), || {
            let naming = |text: &str| self.sources.index.find(text, Mention::Anyhow).unwrap_or_default();
            let spellings = self.resolver(unit).spellings(self.sources.file(unit).id);
            let importing = self.with_tops(spellings.iter().flat_map(|spelling| naming(spelling)).collect());
            let mut units = naming(&name);
            units.retain(|other| {
                let top = self.sources.top(*other);
                top != unit && !self.sources.file(top).is_test && importing.binary_search(&top).is_ok()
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
        self.with_tops(found)
    }
}

/// Whether `text` has `] =`, or one of its kin such as `] ??=`.
fn may_store_by_key(text: &str) -> bool {
    text.split(']').skip(1).any(|rest| {
        let rest = rest.trim_start().trim_start_matches(['!', '?', '|', '&', '+', ' ']);
        rest.starts_with('=') && !rest.starts_with("==")
    })
}
