//! SQLite has no enum types, and adds a `CHECK` to a table only by building it again. Triggers do that job here.

use super::{Check, identifier, plain_literal, spellings};
use crate::text::{is_unsafe, joined, put};

/// SQLite's strings have no escapes, so `a`, a line feed and `b` are `'a' || char(10) || 'b'`.
fn literal(text: &str) -> String {
    let characters = Vec::from_iter(text.chars());
    let runs = characters.chunk_by(|one, next| !is_unsafe(*one) && !is_unsafe(*next)).map(|run| match run {
        [only] if is_unsafe(*only) => format!("char({})", u32::from(*only)),
        _ => plain_literal(&String::from_iter(run)),
    });
    joined(runs, " || ")
}

pub(super) fn triggers(Check { column, vocabulary, name }: &Check) -> String {
    let (table, column) = (identifier(&column.table), identifier(&column.name));
    let (allowed, mut out) = (joined(spellings(vocabulary).map(literal), ", "), String::new());
    put!(out, "-- This fails now if there is no such column. A trigger would fail only when it runs.");
    put!(out, "SELECT {table}.{column} FROM {table} LIMIT 0;");
    for (ending, event) in [("insert", "INSERT".to_owned()), ("update", format!("UPDATE OF {column}"))] {
        let trigger = identifier(&format!("{name}_{ending}"));
        put!(out, "DROP TRIGGER IF EXISTS {trigger};\nCREATE TRIGGER {trigger} BEFORE {event} ON {table}");
        put!(out, "  WHEN NEW.{column} COLLATE BINARY NOT IN ({allowed})");
        put!(out, "  BEGIN SELECT RAISE(ABORT, {}); END;", plain_literal(&format!("CHECK constraint failed: {name}")));
    }
    out
}
