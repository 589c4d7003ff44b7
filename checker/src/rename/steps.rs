//! What stored data needs after a value is renamed.

use vocable_ir::Word;
use vocable_languages::updating;

use super::value::Change;
use crate::evidence::Evidence;

/// What a database keeps for a value, which may be its member's name.
fn kept<'t>(stored: &'t [(Word, Word)], value: &'t str) -> &'t str {
    stored.iter().find(|it| it.1 == value).map_or(value, |it| it.0.as_str())
}

/// `renamed` is the project as the change leaves it.
pub(super) fn for_data(change: &Change, renamed: &Evidence) -> Vec<String> {
    let (evidence, mut steps, mut migrated) = (change.evidence, Vec::new(), Vec::new());
    let owners = evidence.owners.iter().zip(&renamed.owners);
    for (owner, after) in owners.filter(|it| evidence.holds(it.0.vocabulary, change.value)) {
        let Some((declared, migration)) = owner.declared.as_ref().and_then(|it| Some((it, it.migration.as_ref()?)))
        else {
            continue;
        };
        let (old, new) = (kept(&owner.stored, change.old), kept(&after.stored, change.new));
        migrated.extend(declared.columns.iter().map(|it| (it.table.to_lowercase(), it.name.to_lowercase())));
        if owner.has(change.old) && old != new {
            steps.push(format!("For `{}::{}`, {}.", owner.path, owner.name, migration.renaming(old, new)));
        }
    }
    for (column, after) in change.kin().flat_map(|it| evidence.columns(it.id).into_iter().zip(renamed.columns(it.id))) {
        let (old, new) = (kept(&column.stored, change.old), kept(&after.stored, change.new));
        let (key, name) = ((column.table.to_lowercase(), column.name.to_lowercase()), &column.name);
        if let Some(limit) = column.width.filter(|it| *it < new.chars().count()) {
            steps.push(format!("Widen `{}.{name}`, which holds {limit} characters at most.", column.table));
        }
        if old != new && !migrated.contains(&key) {
            let typed = ". If the column has an enum type in the database, rename the value in that type instead.";
            let ending = if column.lists.is_some() { typed } else { "" };
            steps.push(format!("Add a migration with `{}`{ending}", updating(&column.table, name, old, new)));
            migrated.push(key);
        }
    }
    if change.keeps_alias {
        steps.push(format!(
            "Rewrite whatever else holds {:?}. Once nothing does, move it from `aliases` to `retired`, which a maintainer has to approve.",
            change.old
        ));
    }
    steps
}
