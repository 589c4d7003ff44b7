//! Which strings in the code are members of an owner.

use rustc_hash::FxHashMap;
use vocable_semantics::{Registry, VocabularyId};

use super::{Atom, Values};
use crate::program::At;

/// For each place where an owner spells a string, the vocabularies whose owners include that string.
#[derive(Default)]
pub struct Origins(FxHashMap<At, Vec<VocabularyId>>);

impl Origins {
    pub fn add(&mut self, origin: At, vocabulary: VocabularyId) {
        self.0.entry(origin).or_default().push(vocabulary);
    }

    pub fn is_owned(&self, origin: At) -> bool {
        self.0.contains_key(&origin)
    }

    pub fn all(&self) -> impl Iterator<Item = At> {
        self.0.keys().copied()
    }

    /// The smallest vocabulary whose owners spell all of these strings.
    pub(crate) fn owner_within(&self, values: &Values, registry: &Registry) -> Option<VocabularyId> {
        let mut lists = values.iter().filter_map(|atom| match atom {
            Atom::Text { text, origin } if !text.is_empty() => Some(self.0.get(&origin).map_or(&[][..], Vec::as_slice)),
            _ => None,
        });
        let mut shared = lists.next()?.to_vec();
        lists.for_each(|list| shared.retain(|vocabulary| list.contains(vocabulary)));
        shared.into_iter().min_by_key(|vocabulary| registry[*vocabulary].values.len())
    }
}
