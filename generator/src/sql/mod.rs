//! SQL that holds a database to the registry. A file can be applied again whenever the registry changes.
//!
//! A database must still take every row that it took before, so it allows aliases and legacy values. The checker
//! keeps code from writing those.

mod postgres;
mod sqlite;

use std::collections::HashMap;

use vocable_semantics::{CheckedColumn, Dialect, Location, Problem, Target, Vocabulary};

use crate::NOTICE;
use crate::plan::Plan;
use crate::text::is_unsafe;

/// PostgreSQL silently cuts a longer name short, and refuses a longer label in an enum.
const MAX_NAME_BYTES: usize = 63;

/// One column's constraint.
struct Check<'r> {
    column: &'r CheckedColumn,
    vocabulary: &'r Vocabulary,
    name: String,
}

pub(crate) fn file(plan: &Plan, target: &Target) -> Result<String, Vec<Problem>> {
    let (mut problems, mut checks, mut names) = (Vec::new(), Vec::new(), HashMap::new());
    for column in &target.columns {
        let (vocabulary, name) = (&plan.registry[column.vocabulary], constraint_name(column));
        problems.extend(parts(column).filter_map(|part| unprintable(part, &column.at)));
        problems.extend(unstorable(vocabulary));
        // SQLite takes two cases of a name for one, and its triggers share one namespace.
        if let Some(first) =
            names.insert(name.to_ascii_lowercase(), column).filter(|_| target.dialect == Dialect::Sqlite)
        {
            let message =
                format!("the checks of this column and of line {} would both be called `{name}`", first.at.line);
            problems.push(Problem::new(&column.at, message, "list one of the two"));
        }
        checks.push(Check { column, vocabulary, name });
    }
    let blocks = match target.dialect {
        Dialect::Sqlite => checks.iter().map(sqlite::triggers).collect(),
        _ => postgres::blocks(plan, &checks, &mut problems),
    };
    let body: String = blocks.iter().map(|block| format!("\n{block}")).collect();
    if problems.is_empty() { Ok(format!("-- {NOTICE}\n{body}")) } else { Err(problems) }
}

/// The schema if it has one, the table, and the column.
fn parts(column: &CheckedColumn) -> impl Iterator<Item = &str> {
    column.schema.iter().chain([&column.table, &column.name]).map(String::as_str)
}

/// Each value, followed by its aliases.
fn spellings(vocabulary: &Vocabulary) -> impl Iterator<Item = &str> {
    vocabulary.values.iter().flat_map(|value| value.spellings())
}

/// `orders_status_values`. It does not end in `_check`, so that it never replaces a constraint that the database named.
fn constraint_name(column: &CheckedColumn) -> String {
    let name = format!("{}_{}_values", column.table, column.name);
    if name.len() <= MAX_NAME_BYTES {
        return name;
    }
    // FNV-1a, which unlike the standard library's hash stays the same from one release to the next.
    let hash = name.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let ending = format!("_{hash:08x}");
    format!("{}{ending}", &name[..name.floor_char_boundary(MAX_NAME_BYTES - ending.len())])
}

/// An identifier. It is always quoted, so it may be a keyword and its case counts.
fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// A string literal for text that is all printable, and that has no backslash if it is for PostgreSQL.
fn plain_literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// An identifier has no escapes, so it cannot hold what a file may not.
fn unprintable(name: &str, at: &Location) -> Option<Problem> {
    let message = format!("the name `{}` has a character that cannot be printed", name.escape_default());
    name.contains(is_unsafe).then(|| Problem::new(at, message, "rename it"))
}

fn unstorable(vocabulary: &Vocabulary) -> impl Iterator<Item = Problem> {
    let values = vocabulary.values.iter().filter(|value| value.spellings().any(|it| it.contains('\0')));
    values.map(|value| Problem::new(&value.at, "SQL cannot hold the character U+0000 in text", "change the value"))
}
