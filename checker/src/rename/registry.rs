//! Renames a value or a vocabulary wherever the registry's own files name it.

use vocable_semantics::{Outline, Registry, VocabularyId};

use super::value::{Change, Fate};
use crate::edit::Revision;
use crate::edit::yaml::{Yaml, rewrite};
use crate::failure::Failure;
use crate::files::as_typed;
use crate::project::Project;

/// The entries of the map under `key`, by name.
fn section<'o>(holder: &'o Outline, key: &str) -> impl Iterator<Item = (&'o str, &'o Outline)> + use<'o> {
    holder.get(key).into_iter().flat_map(Outline::entries).filter_map(|(name, it)| Some((name.text()?, it)))
}

fn list<'o>(holder: &'o Outline, key: &str) -> &'o [Outline] {
    holder.get(key).map_or(&[], Outline::items)
}

fn keys<'o>(holder: &'o Outline, key: &str) -> impl Iterator<Item = &'o Outline> + use<'o> {
    holder.get(key).into_iter().flat_map(Outline::entries).map(|it| &it.0)
}

fn replaced(file: &Yaml, nodes: Vec<&Outline>, old: &str, new: &str) -> Option<Yaml> {
    file.spliced(nodes.into_iter().filter(|it| it.text() == Some(old)).map(|it| file.replacing(it, new)).collect())
}

pub(super) fn rename_value(
    revision: &mut Revision,
    change: &Change,
    fate: Fate,
    committed: Option<&Project>,
) -> Result<(), Failure> {
    let (registry, name, old, new) =
        (&*change.evidence.registry, change.vocabulary.name.as_str(), change.old, change.new);
    rewrite(revision, registry, |mut file| {
        let (own, aliases) = (["vocabularies", name], ["vocabularies", name, "values", old, "aliases"]);
        let is_home = file.at(&own).is_some();
        if is_home && change.value.aliases.iter().any(|it| it == new) {
            let restored = committed.filter(|_| fate == Fate::Forgotten).and_then(|it| as_committed(&file, change, it));
            file = restored.or_else(|| file.without_item(&aliases, new))?;
        } else if is_home && change.vocabulary.retired.iter().any(|it| it == new) {
            file = file.without_item(&["vocabularies", name, "retired"], new)?;
        }
        let file = replaced(&file, with_values(&file.root, change), old, new)?;
        match fate {
            Fate::Retired if is_home => file.with_item(&own, "retired", old, "values"),
            Fate::Alias if is_home => file.with_alias(name, new, old),
            _ => Some(file),
        }
    })
}

/// An alias may have turned a list of values into a map. If nothing else has changed there since the last commit, the
/// values get back the form that they had.
fn as_committed(file: &Yaml, change: &Change, committed: &Project) -> Option<Yaml> {
    let (name, keys) = (&change.vocabulary.name, ["vocabularies", change.vocabulary.name.as_str(), "values"]);
    let home = as_typed(&committed.registry.vocabulary(name)?.at.file);
    let then = Yaml::of(&committed.files.text(&home).ok()?)?;
    let renamed = replaced(&then, with_values(&then.root, change), change.new, change.old)?
        .with_alias(name, change.old, change.new)?;
    let [was, became, is] = [&then, &renamed, file].map(|it| it.lines_of(&keys));
    let (range, was) = (is?, then.text[was?].to_owned());
    (renamed.text[became?] == file.text[range.clone()]).then(|| file.spliced(vec![(range, was)]))?
}

/// The scalars that are values of the vocabulary, or of a union or subset that has the renamed one.
fn with_values<'o>(root: &'o Outline, change: &Change) -> Vec<&'o Outline> {
    let (registry, mut found) = (&change.evidence.registry, Vec::new());
    let has_it = |id: VocabularyId| change.evidence.holds(id, change.value);
    let is_kin = |name: Option<&str>| name.and_then(|it| registry.vocabulary(it)).is_some_and(|it| has_it(it.id));
    let names = |holder: &Outline, key: &str| is_kin(holder.get(key).and_then(Outline::text));
    let is_slot = |field: &str| {
        change.evidence.slots.fields(vocable_ir::word(field)).iter().any(|it| has_it(it.carried.vocabulary))
    };
    for (name, own) in section(root, "vocabularies") {
        if name == change.vocabulary.name {
            found.extend(list(own, "values").iter().chain(keys(own, "values")));
        }
        found.extend(own.get("subset").filter(|it| names(it, "of")).into_iter().flat_map(|it| list(it, "without")));
        found
            .extend(list(own, "interpreters").iter().filter(|_| is_kin(Some(name))).flat_map(|it| list(it, "ignores")));
        let siblings = list(own, "slots").iter().flat_map(|it| section(it, "when"));
        found.extend(siblings.filter(|it| is_slot(it.0)).flat_map(|it| it.1.items()));
    }
    for (_, projection) in section(root, "projections") {
        if names(projection, "from") {
            found.extend(keys(projection, "map").chain(list(projection, "rejects")));
        }
        found.extend(section(projection, "map").filter(|_| names(projection, "to")).map(|it| it.1));
    }
    for (_, table) in section(root, "tables") {
        for row in list(table, "rows") {
            let is_input = |input: &str| table.get("inputs").is_some_and(|it| names(it, input));
            found.extend(section(row, "when").filter(|it| is_input(it.0)).flat_map(|it| it.1.items()));
            found.extend(row.get("then").filter(|_| names(table, "output")));
        }
    }
    found
}

pub(super) fn rename_vocabulary(
    revision: &mut Revision,
    registry: &Registry,
    old: &str,
    new: &str,
) -> Result<(), Failure> {
    rewrite(revision, registry, |file| replaced(&file, with_vocabularies(&file.root), old, new))
}

/// The scalars that name a vocabulary.
fn with_vocabularies(root: &Outline) -> Vec<&Outline> {
    let mut found = Vec::from_iter(keys(root, "vocabularies"));
    for (_, own) in section(root, "vocabularies") {
        found.extend(list(own, "union").iter().chain(own.get("subset").and_then(|it| it.get("of"))));
    }
    found.extend(section(root, "projections").flat_map(|(_, it)| [it.get("from"), it.get("to")]).flatten());
    for (_, table) in section(root, "tables") {
        found.extend(section(table, "inputs").map(|it| it.1).chain(table.get("output")));
    }
    for (_, field) in section(root, "records").flat_map(|it| section(it.1, "fields")) {
        found.extend(std::iter::successors(Some(field), |it| {
            ["type", "list", "map"].iter().find_map(|key| it.get(key))
        }));
    }
    found.extend(
        list(root, "generate")
            .iter()
            .flat_map(|it| list(it, "only").iter().chain(section(it, "columns").map(|it| it.1))),
    );
    found.extend(root.get("floors").into_iter().flat_map(|it| keys(it, "producers")));
    found.extend(list(root, "models").iter().filter_map(|it| it.get("vocabulary")));
    found
}
