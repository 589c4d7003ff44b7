//! Registers a value that every owner of a vocabulary has gained.

use vocable_semantics::{Composition, Vocabulary};

use crate::edit::Edit;
use crate::evidence::Evidence;
use crate::files::{Overlay, load_registry};
use crate::finding::{Finding, Fix, some_of};

/// Each vocabulary that has gained some, with those values and the one fix for them all.
pub(super) struct Gained<'e>(Vec<(&'e str, Vec<&'e str>, Fix)>);

impl<'e> Gained<'e> {
    pub fn of(evidence: &'e Evidence) -> Self {
        let listed = evidence.registry.vocabularies.iter().filter(|it| it.composition == Composition::Listed);
        let gain = |it: &'e Vocabulary| {
            let values = gained(evidence, it);
            Some((it.name.as_str(), values.clone(), registering(evidence, it, &values)?))
        };
        Self(listed.filter_map(gain).collect())
    }

    pub fn fix(&self, finding: &Finding) -> Option<Fix> {
        let (vocabulary, value) = finding.vocabulary.as_deref().zip(finding.value.as_deref())?;
        self.0
            .iter()
            .find(|it| it.0 == vocabulary && it.1.contains(&value) && !finding.is_inferred)
            .map(|it| it.2.clone())
    }
}

fn gained<'e>(evidence: &'e Evidence, vocabulary: &Vocabulary) -> Vec<&'e str> {
    // A generated owner follows the registry.
    let owners = || evidence.owners.iter().filter(|it| it.vocabulary == vocabulary.id && it.entry.is_some());
    let first = owners().next().into_iter().flat_map(|it| it.members.iter().flatten()).map(|it| it.text.as_str());
    let is_new = |text: &&str| vocabulary.decode(text).is_none() && vocabulary.retired.iter().all(|it| it != text);
    let all: indexmap::IndexSet<&str> = first.filter(is_new).filter(|text| owners().all(|it| it.has(text))).collect();
    all.into_iter().collect()
}

/// `None` if the registry would be invalid, as when a projection needs an answer for the value.
fn registering(evidence: &Evidence, vocabulary: &Vocabulary, values: &[&str]) -> Option<Fix> {
    let path = evidence.quoter.path(&vocabulary.at.file);
    let before = values.first().and_then(|_| super::registry_file(evidence, &path))?;
    let (text, keys) = (before.text.clone(), ["vocabularies", vocabulary.name.as_str()]);
    let after = values.iter().try_fold(before, |file, it| file.with_item(&keys, "values", it, ""))?;
    let files = Overlay::new(evidence.program.sources.files.clone()).with(&path, after.text.clone());
    let amended = load_registry(&files, &evidence.registry.at.file).ok()?;
    // A YAML anchor may give the list to another vocabulary too.
    let is_only_change = amended.changes_since(&evidence.registry).len() == values.len();
    let message = format!("register {} in `{}`", some_of(values), vocabulary.name);
    (is_only_change && vocable_generator::files(&amended).is_ok())
        .then(|| Fix::new(message, Edit::between(&path, &text, &after.text)))
}
