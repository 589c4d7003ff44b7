//! The values that old code or old data still has, and the registry has lost or given a new meaning.

use vocable_semantics::Vocabulary;

use super::Comparison;
use crate::rules::breaking_change::{Break, Cause};

impl<'p> Comparison<'p> {
    pub(super) fn breaks(&self) -> Vec<Break<'p>> {
        let own = self.then.registry.vocabularies.iter().filter(|it| self.then.is_own(it));
        own.flat_map(|old| self.breaks_of(old)).collect()
    }

    fn breaks_of(&self, old: &'p Vocabulary) -> Vec<Break<'p>> {
        let (registry, mut found) = (&self.now.registry, Vec::new());
        let new = registry.vocabulary(&old.name);
        if new.is_none() && self.went_with_its_code(old) {
            return found;
        }
        let mut add = |value, cause, at| found.push(Break { vocabulary: &old.name, value, cause, at });
        let at = new.map_or(&registry.at, |it| &it.at);
        for value in &old.values {
            for text in value.spellings().filter(|text| new.is_none_or(|new| new.decode(text).is_none())) {
                let is_retired = new.is_some_and(|new| new.retired.iter().any(|it| it == text));
                if old.persisted {
                    add(text, Cause::Unreadable, at);
                } else if text == value.text && value.home == old.id && !is_retired {
                    add(text, Cause::Vanished, at);
                }
            }
        }
        for text in &old.retired {
            let Some(value) = new.and_then(|new| new.decode(text)) else { continue };
            // For a union or subset, it is reported once, in the vocabulary that retired it.
            let home = self.then.registry.vocabulary(&registry[value.home].name).filter(|home| home.id != old.id);
            if home.is_none_or(|home| !home.retired.contains(text)) {
                add(text, Cause::Returned, &value.at);
            }
        }
        found
    }
}
