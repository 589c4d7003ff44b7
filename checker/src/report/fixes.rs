//! A finding's fix, for people and for other programs.

use serde_json::{Value, json};

use super::escape::printable;
use super::text::count;
use crate::finding::{Finding, Fix};

/// One edit, by lines and columns that count from 1. Its end is the first character that stays.
pub(super) struct Placed<'f> {
    pub path: &'f str,
    pub start: (usize, usize),
    pub end: (usize, usize),
    pub text: &'f str,
}

pub(super) fn placed(fix: &Fix) -> impl Iterator<Item = Placed<'_>> {
    fix.edits.iter().zip(&fix.places).map(|(it, [start, end])| Placed {
        path: &it.path,
        start: *start,
        end: *end,
        text: &it.text,
    })
}

pub(super) fn json(fix: &Fix) -> Value {
    let edit = |Placed { path, start, end, text }| json!({ "path": path, "line": start.0, "column": start.1, "end_line": end.0, "end_column": end.1, "text": text });
    json!({ "message": fix.message, "edits": placed(fix).map(edit).collect::<Value>() })
}

/// A line for each fix, however many findings it mends.
pub(super) fn lines(verb: &str, fixed: &[Finding]) -> String {
    let line = |it: &Finding| {
        let fix = it.fix.as_ref()?;
        Some(format!("  {}:{}: {}", fix.edits.last()?.path, fix.places.last()?[0].0, fix.message))
    };
    let lines: indexmap::IndexSet<String> = fixed.iter().filter_map(line).collect();
    let head = (!lines.is_empty()).then(|| format!("{verb} {}:", count(fixed.len(), "finding", "findings")));
    head.into_iter().chain(lines).map(|it| printable(&it) + "\n").collect()
}
