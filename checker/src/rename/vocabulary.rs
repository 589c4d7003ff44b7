//! Renames a vocabulary. Its values stay, so in the code only the names of its bindings change.

use vocable_analysis::Session;
use vocable_semantics::{Language, Vocabulary};

use super::{Plan, Renaming, names, proof, registry, reloaded, with_tests};
use crate::debt::{Baseline, Debt};
use crate::edit::Revision;
use crate::failure::Failure;
use crate::project::Project;

pub fn of_vocabulary(
    session: &mut Session,
    project: &Project,
    vocabulary: &Vocabulary,
    new: &str,
) -> Result<Renaming, Failure> {
    let old = vocabulary.name.as_str();
    if project.registry.names().any(|it| it == new) {
        return Err(Failure::BadName { name: new.to_owned(), cause: "the registry has that name already".to_owned() });
    }
    let mut revision = Revision::of(project.files.clone());
    registry::rename_vocabulary(&mut revision, &project.registry, old, new)?;
    let renamed = |it: &Debt| {
        let vocabulary = it.vocabulary.as_deref().map(|it| if it == old { new } else { it }.to_owned());
        Debt { vocabulary, ..it.clone() }
    };
    let baseline = Baseline::beside(&*project.files, &project.registry.at.file)?;
    baseline.mapped(renamed).put(&baseline, &mut revision)?;
    let after = reloaded(&mut revision, &project.registry)?;
    if after.vocabulary(new).is_none() {
        return Err(Failure::NoEdit { path: vocabulary.at.file.display().to_string() });
    }

    let spellings = Vec::from_iter(names::respellings(old, new).map(|it| it.0));
    let evidence =
        with_tests(session, &project.files, &project.registry, &Vec::from_iter(spellings.iter().map(String::as_str)));
    let mut plan = Plan::default();
    plan.generated_names(&evidence, &after, old, new)?;
    plan.macros(&evidence, old, new);
    revision.apply(&plan.edits)?;
    proof::of_vocabulary(session, &evidence, &revision, &after)?;
    let is_stored = after.targets.iter().any(|it| it.language == Language::Sql);
    let steps = Vec::from_iter(is_stored.then(|| {
        format!(
            "The generated SQL names its types and checks after `{new}`. Rename them in a database that has `{old}`."
        )
    }));
    Ok(Renaming { steps, ..plan.finish(revision, after) })
}
