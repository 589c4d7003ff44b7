//! The vocabularies and values of the base that go by another name now.

use vocable_semantics::{Composition, Registry, Vocabulary};

/// A value, by its vocabulary's name and its two spellings.
pub struct Respelt<'p> {
    pub vocabulary: &'p str,
    pub old: &'p str,
    pub new: &'p str,
}

/// Each vocabulary that is gone, with the new one that has most of its values and, if either has any, one of its owners
/// or slots. Whatever else differs between the two is then judged as any change is.
pub(super) fn of_vocabularies(then: &Registry, now: &Registry) -> Vec<(String, String)> {
    let only_in = |one: &'_ Registry, other: &Registry| -> Vec<usize> {
        (0..one.vocabularies.len()).filter(|it| other.names().all(|name| name != one.vocabularies[*it].name)).collect()
    };
    let (mut come, mut found) = (only_in(now, then), Vec::new());
    for old in only_in(then, now).into_iter().map(|it| &then.vocabularies[it]) {
        let likeness = |it: &usize| {
            let new = &now.vocabularies[*it];
            let values =
                old.values.iter().filter(|it| new.decode(&it.text).is_some() || new.retired.contains(&it.text)).count();
            let owners = old.owners.iter().filter(|it| new.owners.iter().any(|own| own.to_string() == it.to_string()));
            let fields = fields(old).filter(|it| fields(new).any(|own| own == *it));
            (values * 2 > old.values.len()).then(|| (owners.count() + fields.count(), values))
        };
        // Of two that tie, the earlier wins.
        if let Some(best) = come.iter().copied().rev().filter(|it| likeness(it).is_some()).max_by_key(likeness) {
            come.retain(|it| *it != best);
            found.push((old.name.clone(), now.vocabularies[best].name.clone()));
        }
    }
    found
}

fn fields(vocabulary: &Vocabulary) -> impl Iterator<Item = &String> {
    vocabulary.slots.iter().flat_map(|it| match &it.carrier {
        vocable_semantics::Carrier::Field { names, .. } => &names[..],
        _ => &[],
    })
}

/// A value is renamed if a new one has it as an alias, or if it is retired and a new one has taken its place in the list.
pub(super) fn of_values<'p>(then: &'p Registry, now: &'p Registry) -> Vec<Respelt<'p>> {
    let mut found = Vec::new();
    for old in then.vocabularies.iter().filter(|it| it.composition == Composition::Listed) {
        let Some(new) = now.vocabulary(&old.name) else { continue };
        let only = |one: &'p Vocabulary, other: &Vocabulary| -> Vec<(usize, &'p str)> {
            one.values.iter().map(|it| it.text.as_str()).enumerate().filter(|it| other.value(it.1).is_none()).collect()
        };
        let (lost, mut gained) = (only(old, new), only(new, old));
        let is_alone = lost.len() == 1 && gained.len() == 1;
        for (position, text) in lost {
            let is_successor = |it: &(usize, &str)| match new.decode(text) {
                Some(value) => value.text == it.1,
                None => new.retired.iter().any(|it| it == text) && (is_alone || it.0 == position),
            };
            let successor = gained.iter().position(is_successor).map(|it| gained.remove(it).1);
            found.extend(successor.map(|it| Respelt { vocabulary: &old.name, old: text, new: it }));
        }
    }
    found
}

impl super::Comparison<'_> {
    /// What a string of the base is spelt as now, in a vocabulary or in one that it takes its values from.
    pub(super) fn respelt<'t>(&'t self, vocabulary: &str, text: &'t str) -> &'t str {
        let home = self.then.registry.vocabulary(vocabulary).and_then(|it| it.value(text));
        let home = home.map(|it| self.then.registry[it.home].name.as_str());
        self.respellings.iter().find(|it| Some(it.vocabulary) == home && it.old == text).map_or(text, |it| it.new)
    }
}
