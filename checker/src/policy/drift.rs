//! The twins that agreed at the base, and that a change has parted.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use vocable_analysis::inventory::{Inventory, Set, Written};
use vocable_ir::Word;

use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::rules::new_drift::{self, Lag};

/// A set at the base, and as it is now.
#[derive(Clone, Copy)]
struct Followed<'i> {
    then: &'i Set,
    now: &'i Set,
}

pub(super) fn findings(
    then: &Inventory,
    now: &Inventory,
    evidence: &Evidence,
    touched: &BTreeSet<String>,
) -> Vec<Finding> {
    let [before, after] = [then, now].map(|it| {
        let mut named = FxHashMap::<(&str, bool), Vec<&Set>>::default();
        it.sets.iter().filter(|it| it.is_defined()).for_each(|set| named.entry(key(set)).or_default().push(set));
        named
    });
    let follow = |position: &usize| {
        let then = Some(&then.sets[*position]).filter(|it| it.is_defined())?;
        let namesakes = || after.get(&key(then)).into_iter().flatten().copied();
        let is_new = |it: &&Set| {
            it.language == then.language && before.get(&key(it)).into_iter().flatten().all(|own| own.path != it.path)
        };
        let is_renamed = |it: &&Set| {
            let kept = then.values.keys().filter(|value| it.values.contains_key(*value)).count();
            it.path == then.path
                && it.form == then.form
                && it.source.is_none()
                && kept * 2 > it.values.len()
                && is_new(it)
        };
        // One that has left its file is taken to be the one of its name that is new somewhere else.
        let own = namesakes().find(|it| it.path == then.path).or_else(|| namesakes().find(is_new));
        Some(Followed { then, now: own.or_else(|| now.sets.iter().find(is_renamed))? })
    };
    // A list that names each member of an enum has to follow it too.
    let mut groups: Vec<(String, Vec<usize>)> =
        then.twins.iter().map(|it| (it.name(&then.sets).snake(), it.sets.clone())).collect();
    for (position, set) in then.sets.iter().enumerate().filter(|it| it.1.is_alias && it.1.values.len() > 2) {
        groups.extend(set.source.map(|it| (then.sets[it].names[0].snake(), vec![it, position])));
    }
    let mut findings = Vec::new();
    for (name, group) in groups {
        let all: Vec<Followed> = group.iter().filter_map(follow).collect();
        // A table's annotation says which keys it needs, and a type that no column has any more holds nothing back.
        for copy in all.iter().filter(|it| !it.now.fits_its_type && (it.now.has_columns || !it.then.has_columns)) {
            let leads = all.iter().filter(|it| is_copy(copy.then, it.then) && !has_own_twin(copy, it, &all));
            // Where both are owners, `owner-mismatch` says the same.
            let mut leads =
                leads.filter(|it| !(it.then.is_partial || evidence.has_owner(it.now) && evidence.has_owner(copy.now)));
            let lag =
                leads.find_map(|it| lag(&name, *copy, *it)).filter(|it| !is_migrated_by_code(it, evidence, touched));
            findings.extend(lag.map(|it| new_drift::finding(evidence, it)));
        }
    }
    findings
}

fn key(set: &Set) -> (&str, bool) {
    (&set.symbol, set.respells.is_some())
}

fn agree(one: &Set, other: &Set) -> bool {
    one.values.len() == other.values.len() && one.values.keys().all(|it| other.values.contains_key(it))
}

/// Two types of one language that have the same values and different names are as likely two things.
fn is_copy(copy: &Set, original: &Set) -> bool {
    let is_namesake = copy.names.iter().any(|it| original.names.contains(it));
    agree(copy, original)
        && (copy.runtime() != original.runtime() || is_namesake || !copy.is_typed() || !original.is_typed())
        && (copy.form != Written::Keys || original.form != Written::Keys)
}

/// Whether the change adds the values in a migration that is code of no known form, such as one for Knex.
fn is_migrated_by_code(Lag { copy, lacks, .. }: &Lag, evidence: &Evidence, touched: &BTreeSet<String>) -> bool {
    let sources = &evidence.program.sources;
    let code = touched.iter().filter(|it| copy.is_document() && it.starts_with(&format!("{}/", copy.path)));
    let mut texts = code.filter(|it| !it.ends_with(".sql")).filter_map(|it| sources.files.text(it.as_ref()).ok());
    !lacks.is_empty() && texts.any(|text| lacks.iter().all(|it| text.contains(&format!("'{it}'"))))
}

/// Whether `copy` is another thing than `changed`: one of the two has a namesake in the other's language.
fn has_own_twin(copy: &Followed, changed: &Followed, all: &[Followed]) -> bool {
    let is_namesake = |set: &Set| set.names[0] == copy.then.names[0];
    let is_its = |it: &Followed| {
        !std::ptr::eq(it.now, copy.now)
            && it.now.runtime() == changed.now.runtime()
            && is_namesake(it.then)
            && agree(it.now, copy.now)
    };
    let is_the_others = |it: &Followed| {
        copy.now.form == Written::Type
            && it.then.is_typed()
            && it.now.runtime() == copy.now.runtime()
            && it.then.names[0] == changed.then.names[0]
            && !copy.then.names[0].is_akin(&changed.then.names[0])
    };
    // `crawlStatus` is no copy of a `taggingStatus` that has a copy of its own name.
    let [own, theirs] = [copy, changed].map(|it| field(it.then));
    let is_paired = all.iter().filter(|it| field(it.then) == theirs).count() > 1;
    own.zip(theirs).is_some_and(|it| it.0 != it.1) && is_paired
        || !is_namesake(changed.then)
            && copy.now.runtime() != changed.now.runtime()
            && all.iter().any(|it| is_its(it) || is_the_others(it))
}

/// The field whose type a set is, in any case.
fn field(set: &Set) -> Option<String> {
    set.symbol
        .rsplit_once('.')
        .filter(|it| set.is_typed() && it.1.starts_with(char::is_lowercase))
        .map(|it| vocable_ir::folded(it.1))
}

fn lag<'i>(name: &str, copy: Followed<'i>, changed: Followed<'i>) -> Option<Lag<'i>> {
    let only =
        |one: &Set, other: &Set| Vec::from_iter(one.values.keys().copied().filter(|it| !other.values.contains_key(it)));
    let (mut lacks, mut keeps): (Vec<Word>, Vec<Word>) =
        (only(changed.now, changed.then), only(changed.then, changed.now));
    lacks.retain(|it| !copy.now.values.contains_key(it) && changed.now.catch_all != Some(*it));
    // A list or a table may give up a value that its type keeps. A database and its labels keep one for old rows.
    let is_kept = copy.now.is_translation || copy.now.is_history;
    keeps.retain(|it| copy.now.values.contains_key(it) && changed.now.is_typed() && !is_kept);
    (!lacks.is_empty() || !keeps.is_empty()).then(|| Lag {
        name: name.to_owned(),
        copy: copy.now,
        changed: changed.now,
        lacks,
        keeps,
    })
}
