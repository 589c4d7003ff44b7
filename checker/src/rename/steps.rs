//! What stored data needs after a value is renamed.

use vocable_analysis::spellings::Member;
use vocable_languages::updating;

use super::value::Change;

pub(super) fn for_data(change: &Change, members: &[(Member, String)]) -> Vec<String> {
    let (evidence, old, new, mut steps) = (change.evidence, change.old, change.new, Vec::new());
    // A column may hold the member's name, which has changed too, or a spelling that the code still gives it.
    let respelt = |stored: &str| match members.iter().find(|it| it.0.name == stored) {
        _ if stored == old => Some(new.to_owned()),
        member => member.map(|it| it.1.clone()).filter(|it| it != stored),
    };
    let mut migrated = Vec::new();
    for owner in evidence.owners.iter().filter(|it| evidence.holds(it.vocabulary, change.value)) {
        let Some((declared, migration)) = owner.declared.as_ref().and_then(|it| Some((it, it.migration.as_ref()?)))
        else {
            continue;
        };
        let stored = owner.stored.iter().find(|it| it.1 == old).map_or(old, |it| it.0.as_str());
        migrated.extend(declared.columns.iter().map(|it| (it.table.to_lowercase(), it.name.to_lowercase())));
        let step = respelt(stored).filter(|_| owner.has(old)).map(|new| migration.renaming(stored, &new));
        steps.extend(step.map(|it| format!("For `{}::{}`, {it}.", owner.path, owner.name)));
    }
    for column in change.kin().flat_map(|it| evidence.columns(it.id)) {
        let stored = column.stored.iter().find(|it| it.1 == old).map_or(old, |it| it.0.as_str());
        let key = (column.table.to_lowercase(), column.name.to_lowercase());
        if let Some(new) = respelt(stored).filter(|_| !migrated.contains(&key)) {
            steps.push(format!("Add a migration with `{}`", updating(&column.table, &column.name, stored, &new)));
            migrated.push(key);
        }
    }
    if change.keeps_alias {
        steps.push(format!(
            "Rewrite whatever else holds {old:?}. Once nothing does, move it from `aliases` to `retired`, which a maintainer has to approve."
        ));
    }
    steps
}
