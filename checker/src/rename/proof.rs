//! Checks the project as a rename would leave it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use vocable_analysis::owners::Spelt;
use vocable_analysis::{Analysis, Session};
use vocable_ir::Inserted;
use vocable_semantics::{Registry, Rule};

use super::value::Change;
use crate::edit::Revision;
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::rules;

/// By file, symbol and vocabulary's position: the strings that its sites can write, with `None` for an unknown.
type Writes<'e> = BTreeMap<(&'e str, &'e str, usize), BTreeSet<Option<&'e str>>>;

fn refuse<T>(cause: String) -> Result<T, Failure> {
    Err(Failure::Unsafe { cause })
}

/// Gives the project as it would be.
pub(super) fn of_value(
    session: &mut Session,
    change: &Change,
    revision: &Revision,
    registry: &Arc<Registry>,
) -> Result<Evidence, Failure> {
    let (then, old, new) = (change.evidence, change.old, change.new);
    for (was, is) in then.registry.vocabularies.iter().zip(&registry.vocabularies) {
        let is_kin = then.holds(was.id, change.value);
        let expected = was.values.iter().map(|it| if is_kin && it.text == old { new } else { &it.text });
        if expected.ne(is.values.iter().map(|it| it.text.as_str())) {
            return refuse(format!("a YAML alias gives `{}` its values, so write them out first", was.name));
        }
    }
    let now = analysed(session, then, revision, registry)?;
    for (was, is) in then.owners.iter().zip(&now.owners) {
        let is_stray =
            |it: &&Spelt| !was.has(&it.text) && !it.is_misspelt && registry[is.vocabulary].decode(&it.text).is_none();
        // A database's rows are the steps' to change.
        let mut members =
            is.members.iter().flatten().filter(|_| is.declared.as_ref().is_none_or(|it| it.migration.is_none()));
        if let Some(stray) = members.find(is_stray) {
            let (own, other) = (&change.vocabulary.name, &registry[is.vocabulary].name);
            let advice = match then.holds(was.vocabulary, change.value) {
                true => String::new(),
                false => {
                    format!(". It owns `{other}`, so make one of `{own}` and `{other}` a `subset` of the other first")
                }
            };
            return refuse(format!(
                "`{}` in {} would come to have {:?}{advice}",
                is.name,
                is.path,
                stray.text.as_str()
            ));
        }
    }
    let (before, after) = (writes(then), writes(&now));
    for (place @ (path, symbol, position), was) in &before {
        let (vocabulary, none) = (&then.registry.vocabularies[*position], BTreeSet::new());
        let is = after.get(place).unwrap_or(&none);
        // What is left of the old spelling, and what passes the new one on, is the check's to report.
        let may_differ = |text: &&Option<&str>| was.contains(&Some(old)) && [Some(old), Some(new)].contains(text);
        if let Some(text) = was.symmetric_difference(is).find(|it| !may_differ(it)) {
            let verb = if was.contains(text) { "no longer write" } else { "come to write" };
            let text = text.map_or("an unknown".to_owned(), |it| format!("{it:?}"));
            return refuse(format!("`{symbol}` in {path} would {verb} {text} into `{}`", vocabulary.name));
        }
    }
    drop(after);
    Ok(now)
}

pub(super) fn of_vocabulary(
    session: &mut Session,
    then: &Evidence,
    revision: &Revision,
    registry: &Arc<Registry>,
) -> Result<(), Failure> {
    let now = analysed(session, then, revision, registry)?;
    let after = writes(&now);
    match writes(then).into_iter().find(|(place, was)| after.get(place) != Some(was)) {
        Some(((path, symbol, _), _)) => refuse(format!("the check of `{symbol}` in {path} would change")),
        None => Ok(()),
    }
}

/// The revision, with the same tests among its code. It must still parse, and its names must still resolve.
fn analysed(
    session: &mut Session,
    then: &Evidence,
    revision: &Revision,
    registry: &Arc<Registry>,
) -> Result<Evidence, Failure> {
    let checked = then.program.sources.scanned().filter(|it| !it.is_test).map(|it| it.id).collect();
    let program = session.read_with_tests(revision.files(), registry, checked);
    let now = Evidence::new(Analysis::of(program, registry.clone()), Vec::new());
    revision.still_parses(&then.program, &now.program)?;
    for rule in [Rule::StaleEntry, Rule::MissingMember] {
        let (before, after) = (rules::only(rule, then), rules::only(rule, &now));
        let is_new = |it: &&_| {
            after.len() > before.len()
                && !before.iter().any(|own| crate::debt::Debt::of(own) == crate::debt::Debt::of(it))
        };
        if let Some(found) = after.iter().find(is_new) {
            return refuse(format!("at {}:{}, {}", found.spot.path, found.spot.line, found.message));
        }
    }
    Ok(now)
}

fn writes(evidence: &Evidence) -> Writes<'_> {
    let mut all = Writes::new();
    for site in &evidence.sites.producers {
        let position =
            evidence.registry.vocabularies.iter().position(|it| it.id == site.vocabulary).unwrap_or_default();
        let place = (&*evidence.program.sources.file(site.extent.unit).path, evidence.symbol(site.extent), position);
        // A slot may pass on an alias, even past a test that took its value out.
        let is_alias = |text: &str| evidence.registry[site.vocabulary].decode(text).is_some_and(|it| it.text != text);
        let forwarded = site.forwards.iter().flat_map(|it| &it.texts).filter(|it| !is_alias(it));
        let texts = site.values.iter().map(|it| &it.text).chain(forwarded);
        let own: BTreeSet<_> = texts.map(|it| Some(it.as_str())).chain(site.unknown.iter().map(|_| None)).inserted();
        all.entry(place).or_default().extend(own);
    }
    all
}
