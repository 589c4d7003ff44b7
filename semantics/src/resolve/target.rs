//! Resolves the list of files to generate.

use std::collections::HashMap;

use indexmap::IndexSet;

use super::{Known, texts};
use crate::decode::{Located, Text, entries, items};
use crate::limit;
use crate::pattern::inside_root;
use crate::problem::{Location, Problems};
use crate::target::{CheckedColumn, Dialect, Language, Target};
use crate::written;

/// `names` are those that `only` may list.
pub(super) fn resolve(
    files: &[written::File],
    names: &IndexSet<&str>,
    known: &Known,
    problems: &mut Problems,
) -> Vec<Target> {
    let (mut targets, mut paths) = (Vec::new(), HashMap::new());
    for Located { value: target, at } in files.iter().flat_map(|file| items(&file.generate)) {
        problems.spend(limit::TARGETS, 1, at);
        for name in items(&target.only).iter().filter(|name| !names.contains(name.value.as_str())) {
            problems.missing::<()>(name, "name", names.iter().copied());
        }
        let (Some(language), Some(written)) = (target.language, &target.path) else {
            problems.add(at, "a target needs a `language` and a `path`");
            continue;
        };
        refuse_misfits(target, language, at, problems);
        let Some(path) = inside_root(&written.value, &written.at, problems) else { continue };
        if path.is_empty() || written.value.ends_with('/') {
            problems.add(&written.at, format!("`{}` is a folder, where a file is needed", written.value));
        }
        // Some file systems take two cases of a name for one file.
        if let Some(first) = paths.insert(path.to_lowercase(), &written.at) {
            problems.duplicate(&written.at, &format!("the path `{path}`"), first);
        }
        let only = target.only.as_ref().map(|only| texts(&only.0));
        let dialect = target.dialect.unwrap_or_default();
        let columns = entries(&target.columns).iter().filter_map(|it| column(it, dialect, known, problems)).collect();
        let is_on = |option: Option<bool>| option == Some(true);
        targets.push(Target {
            at: written.at.clone(),
            language,
            path,
            only,
            schemars: is_on(target.schemars),
            tolerant: is_on(target.tolerant),
            django: is_on(target.django),
            sqlalchemy: is_on(target.sqlalchemy),
            pydantic: is_on(target.pydantic),
            zod: is_on(target.zod),
            dialect,
            columns,
        });
    }
    targets
}

/// Reports each option that would have no effect on this target.
fn refuse_misfits(target: &written::Target, language: Language, at: &Location, problems: &mut Problems) {
    use Language::{Python, Rust, Sql, TypeScript};
    let options = [
        ("schemars", target.schemars.is_some(), &[Rust][..], "a Rust"),
        ("tolerant", target.tolerant.is_some(), &[Rust, Python, TypeScript], "a Rust, Python or TypeScript"),
        ("django", target.django.is_some(), &[Python], "a Python"),
        ("sqlalchemy", target.sqlalchemy.is_some(), &[Python], "a Python"),
        ("pydantic", target.pydantic.is_some(), &[Python], "a Python"),
        ("zod", target.zod.is_some(), &[TypeScript], "a TypeScript"),
        ("dialect", target.dialect.is_some(), &[Sql], "an SQL"),
        ("columns", target.columns.is_some(), &[Sql], "an SQL"),
    ];
    for (option, is_given, languages, which) in options {
        if is_given && !languages.contains(&language) {
            problems.add(at, format!("only {which} target can have `{option}`"));
        }
    }
    let is_sqlite = language == Sql && target.dialect == Some(Dialect::Sqlite);
    if is_sqlite && (entries(&target.columns).is_empty() || target.only.is_some()) {
        let message = "SQLite has no enum types, so its target needs `columns` and cannot have `only`";
        problems.advise(at, message, "write `columns: { orders.status: order_status }`");
    }
}

fn column(
    (key, vocabulary): &(Text, Text),
    dialect: Dialect,
    known: &Known,
    problems: &mut Problems,
) -> Option<CheckedColumn> {
    let vocabulary = known.vocabulary(vocabulary, problems)?;
    problems.take(vocabulary.values.iter().flat_map(|it| it.spellings()).map(str::len), &key.at)?;
    let parts: Vec<&str> = key.value.split('.').collect();
    let (schema, table, name) = match parts[..] {
        [table, name] if !parts.contains(&"") => (None, table, name),
        [schema, table, name] if !parts.contains(&"") && dialect == Dialect::Postgres => (Some(schema), table, name),
        _ => {
            let help = "write `table.column`, or in PostgreSQL `schema.table.column`";
            problems.advise(&key.at, format!("`{}` does not name a column", key.value), help);
            return None;
        }
    };
    let (schema, table, name) = (schema.map(str::to_owned), table.to_owned(), name.to_owned());
    Some(CheckedColumn { at: key.at.clone(), schema, table, name, vocabulary: vocabulary.id })
}
