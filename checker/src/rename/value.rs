//! Renames one value.

use vocable_analysis::Session;
use vocable_analysis::spellings::{Member, Spelling, Standing};
use vocable_semantics::{Registry, Value, Vocabulary};

use super::{Plan, Renaming, code, names, proof, registry, reloaded, steps, with_tests};
use crate::debt::{self, Baseline, Debt};
use crate::edit::Revision;
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::finding::Spot;
use crate::project::Project;

/// What becomes of the old spelling.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Retired,
    Alias,
    /// The rename takes back an earlier one, whose spelling nothing can have come to hold.
    Forgotten,
}

pub(super) struct Change<'e> {
    pub evidence: &'e Evidence,
    /// The one that lists the value.
    pub vocabulary: &'e Vocabulary,
    pub value: &'e Value,
    pub old: &'e str,
    pub new: &'e str,
    pub keeps_alias: bool,
}

impl Change<'_> {
    /// The vocabulary, and each union and subset that has the value from it.
    pub fn kin(&self) -> impl Iterator<Item = &Vocabulary> {
        self.evidence.registry.vocabularies.iter().filter(|it| self.evidence.holds(it.id, self.value))
    }

    fn is_about(&self, debt: &Debt) -> bool {
        debt.value.as_deref() == Some(self.old) && self.kin().any(|it| debt.vocabulary.as_ref() == Some(&it.name))
    }
}

/// `committed` gives the project at the last commit, if there is one.
pub fn of_value(
    session: &mut Session,
    project: &Project,
    value: &Value,
    new: &str,
    committed: impl FnOnce() -> Option<Project>,
) -> Result<Renaming, Failure> {
    let (vocabulary, old) = (&project.registry[value.home], value.text.as_str());
    let is_known = vocabulary.decode(new).is_some() || vocabulary.retired.iter().any(|it| it == new);
    let committed = is_known.then(committed).flatten();
    let fate = fate(&project.registry, value, new, committed.as_ref().map(|it| &*it.registry))?;
    let evidence = evidence_for(session, project, old, new);
    let change = Change { evidence: &evidence, vocabulary, value, old, new, keeps_alias: fate == Fate::Alias };
    let plan = plan(&change)?;

    let mut revision = Revision::of(project.files.clone());
    revision.apply(&plan.edits)?;
    registry::rename_value(&mut revision, &change, fate, committed.as_ref())?;
    let baseline = Baseline::beside(&*project.files, &project.registry.at.file)?;
    let renamed =
        |it: &Debt| Debt { value: change.is_about(it).then(|| new.to_owned()).or(it.value.clone()), ..it.clone() };
    baseline.mapped(renamed).put(&baseline, &mut revision)?;
    let after = reloaded(&mut revision, &project.registry)?;
    let renamed = proof::of_value(session, &change, &revision, &after)?;
    Ok(Renaming { fate: Some(fate), steps: steps::for_data(&change, &renamed), ..plan.finish(revision, after) })
}

fn evidence_for(session: &mut Session, project: &Project, old: &str, new: &str) -> Evidence {
    let spellings = Vec::from_iter(names::respellings(old, new).map(|it| it.0));
    let words = Vec::from_iter(spellings.iter().map(String::as_str));
    with_tests(session, &project.files, &project.registry, &words).inferring()
}

/// The places that spell a value or name its member, as far as the code shows that they mean it.
pub fn references(session: &mut Session, project: &Project, value: &Value) -> Vec<Spot> {
    let evidence = evidence_for(session, project, &value.text, &value.text);
    let spellings = evidence.spellings(&project.registry[value.home], &value.text, evidence.inventory.as_deref());
    let named = members(&evidence, value, &spellings).into_iter().flat_map(|it| it.spellings);
    let all = spellings.iter().cloned().chain(named);
    let ours = all.filter(|it| matches!(it.standing, Standing::Certain | Standing::Likely | Standing::Shared(_)));
    ours.map(|it| Spot::in_document(&it.mark)).collect()
}

/// The members that stand for a value which has these spellings.
fn members(evidence: &Evidence, value: &Value, spellings: &[Spelling]) -> Vec<Member> {
    let generated = evidence.owners.iter().filter(|it| it.entry.is_none() && evidence.holds(it.vocabulary, value));
    let generated = generated.flat_map(|it| it.members.iter().flatten()).filter(|it| it.text == value.text.as_str());
    let literals = spellings.iter().filter(|it| matches!(it.standing, Standing::Certain | Standing::Likely));
    let origins = literals.filter_map(|it| it.at).chain(generated.filter_map(|it| it.origin));
    let mut members: Vec<Member> = Vec::new();
    for member in origins.filter_map(|it| evidence.member_with(it)) {
        if !members.iter().any(|it| super::overlap(&it.spellings[0].mark, &member.spellings[0].mark)) {
            members.push(member);
        }
    }
    members
}

fn fate(registry: &Registry, value: &Value, new: &str, committed: Option<&Registry>) -> Result<Fate, Failure> {
    let home = &registry[value.home];
    let kin = || registry.vocabularies.iter().filter(|it| it.value(&value.text).is_some_and(|it| it.home == home.id));
    let refuse = |cause: String| Err(Failure::BadName { name: new.to_owned(), cause });
    if new.trim().is_empty()
        || new.trim() != new
        || new.contains(|it: char| it.is_control() || "\"'`\\{}$%".contains(it))
    {
        return refuse(
            "it is empty, ends in a space, or has a sign that each language would have to escape".to_owned(),
        );
    }
    let is_own_alias = value.aliases.iter().any(|it| it == new);
    if let Some(other) = kin().find(|it| it.decode(new).is_some() && !is_own_alias) {
        return refuse(format!("`{}` has it already", other.name));
    }
    let (is_retired, is_stored) = (home.retired.iter().any(|it| it == new), kin().any(|it| it.persisted));
    let committed = committed.and_then(|it| it.vocabulary(&home.name));
    let is_taken_back = committed.map_or(!is_stored && is_retired, |it| it.decode(&value.text).is_none());
    match () {
        () if is_retired
            && (committed.is_some_and(|it| it.retired.iter().any(|it| it == new))
                || home.retired.last().is_some_and(|it| it != new)) =>
        {
            refuse(format!("`{}` has retired it, and a retired value is never reused", home.name))
        }
        () if (is_retired || is_own_alias) && is_taken_back => Ok(Fate::Forgotten),
        () if is_stored => Ok(Fate::Alias),
        () => Ok(Fate::Retired),
    }
}

fn plan(change: &Change) -> Result<Plan, Failure> {
    let (evidence, mut plan) = (change.evidence, Plan::default());
    let (program, files) = (&evidence.program, &*evidence.program.sources.files);
    let spellings = evidence.spellings(change.vocabulary, change.old, evidence.inventory.as_deref());
    let renamed = |member: Member| plan.member(change, &member).map(|name| (member, name));
    let members =
        members(evidence, change.value, &spellings).into_iter().map(renamed).collect::<Result<Vec<_>, _>>()?;
    for spelling in &spellings {
        let mark = &spelling.mark;
        // The string may follow from the member's name, as in Rust or after Python's `auto()`.
        let is_member =
            members.iter().any(|(member, _)| member.derived.as_ref().is_some_and(|it| super::overlap(it, mark)));
        match (&spelling.standing, code::respelling(spelling, change.old, change.new)) {
            _ if is_member => {}
            (Standing::Foreign, _) => plan.foreign.push(mark.clone()),
            (Standing::Shared(other), _) => {
                plan.leave(mark, format!("it also serves something else, at {}", other.shown()))
            }
            (Standing::Doubtful, _) => plan.leave(mark, "nothing shows what it belongs to"),
            (_, Err(reason)) => plan.leave(mark, reason),
            (standing, Ok(edit)) => {
                let is_inferred = matches!(standing, Standing::Likely) && !plan.changes(mark);
                plan.inferred.extend(is_inferred.then(|| mark.clone()));
                plan.take(files, mark, code::as_pattern(mark, change).unwrap_or(edit));
            }
        }
    }
    let is_translated = |at| evidence.sites.interpreters.iter().any(|it| it.extent == at);
    for (_, name) in evidence.sites.names.iter().filter(|it| evidence.holds(it.0, change.value) && !is_translated(it.1))
    {
        plan.leave(&program.mark(*name), "it makes a name or a path of the value");
    }
    for (_, test, affix) in evidence.sites.affixes.iter().filter(|it| evidence.holds(it.0, change.value)) {
        let [old, new] =
            [change.old, change.new].map(|it| (it.starts_with(affix.as_str()), it.ends_with(affix.as_str())));
        if old != new {
            plan.leave(&program.mark(*test), "it tests a part of the value");
        }
    }
    plan.edits.extend(debt::renaming_value(evidence, change.new, |it| change.is_about(it)));
    plan.leftovers(change, &members);
    Ok(plan)
}
