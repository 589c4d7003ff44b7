//! The edit that respells one string, key or name, in the syntax that it stands in.

use vocable_analysis::spellings::{Form, Spelling};
use vocable_ir::Mark;

use super::names::{is_identifier, respellings, whole};
use super::value::Change;
use crate::edit::Edit;
use crate::edit::yaml::scalar;

const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(super) fn source(mark: &Mark) -> &str {
    &mark.document.text[mark.span.range()]
}

/// An arm of Rust's `match` is how an enum is parsed by hand, so it goes on taking an alias: `"settled" | "paid" =>`.
pub(super) fn as_pattern(mark: &Mark, change: &Change) -> Option<Edit> {
    let (own, after, new) = (source(mark), &mark.document.text[mark.span.range().end..], format!("\"{}\"", change.new));
    let is_arm = after.trim_start().starts_with("=>") || after.starts_with(" | ");
    match after.strip_prefix(" | ").is_some_and(|it| it.starts_with(&new)) {
        _ if !mark.document.path.ends_with(".rs") || !is_arm || own != format!("\"{}\"", change.old) => None,
        true if !change.keeps_alias => Some(Edit::within(mark, 0..own.len() + " | ".len(), "")),
        false if change.keeps_alias => Some(Edit::within(mark, 0..own.len(), format!("{new} | {own}"))),
        _ => None,
    }
}

/// The edit, or why there can be none.
pub(super) fn respelling(
    Spelling { mark, form, at, .. }: &Spelling,
    old: &str,
    new: &str,
) -> Result<Edit, &'static str> {
    let (own, text, span) = (source(mark), &mark.document.text, mark.span.range());
    let found = Vec::from_iter(whole(own, old));
    let range = match (&found[..], form) {
        (_, Form::Computed) => return Err("the string is computed or escaped here"),
        ([only], _) => only.clone(),
        // A path such as `paid::Status::paid` ends in the name.
        ([.., last], Form::Name) => last.clone(),
        // A database or a document may spell it in its own way: `'PAID'`, or protobuf's `STATUS_PAID`.
        ([], _) if at.is_none() => {
            let inner = own.trim_end_matches(QUOTES);
            let found = respellings(old, new)
                .find(|it| inner.ends_with(&it.0) && is_identifier(inner.trim_start_matches(QUOTES)));
            let (old, new) = found.ok_or("the string is computed or escaped here")?;
            return Ok(Edit::within(mark, inner.len() - old.len()..inner.len(), new));
        }
        ([], _) => return Err("the string is computed or escaped here"),
        _ => return Err("the string has it more than once"),
    };
    let (before, after) = (&text[..span.start + range.start], &text[span.start + range.end..]);
    let is_bare = range.len() == own.len() && !before.ends_with(QUOTES) && !after.starts_with(QUOTES);
    let is_yaml = [".yaml", ".yml"].iter().any(|it| mark.document.path.ends_with(it));
    // One part of a dotted key, inside its quotes.
    let is_part =
        before.ends_with(['.', '_', '-']) && *form == Form::Key || after.starts_with(['.', '_', '-']) && at.is_none();
    let key = if is_identifier(new) { new.to_owned() } else { format!("\"{new}\"") };
    // `{ paid: settled }` is what `{ settled }` became, if this takes a rename back.
    let rest = after
        .strip_prefix(": ")
        .and_then(|it| it.strip_prefix(new))
        .filter(|it| it.trim_start().starts_with([',', '}', '=']));
    if *form == Form::Key
        && is_bare
        && at.is_some()
        && rest.is_some_and(|it| !it.trim_start().starts_with("=>") && !it.trim_start().starts_with("=="))
    {
        return Ok(Edit::within(mark, 0..own.len() + ": ".len(), ""));
    }
    let written = match form {
        _ if is_bare && is_yaml && !is_part => scalar(new),
        Form::Shorthand => format!("{key}: {old}"),
        _ if is_identifier(new) => new.to_owned(),
        Form::Name => return Err("a name cannot be spelt so"),
        _ if !is_bare || is_part => new.to_owned(),
        Form::Key => key,
        Form::Attribute if before.ends_with("?.") => format!("[{key}]"),
        Form::Attribute if before.ends_with('.') => {
            let path = mark.document.path.to_string();
            return Ok(Edit { path, range: span.start - 1..span.end, text: format!("[{key}]") });
        }
        // One of a pattern's alternatives, or a bare word in a schema.
        Form::Text if before.ends_with(['(', '|', '^']) && !new.contains(|it: char| "|()[]*+?.^".contains(it)) => {
            new.to_owned()
        }
        _ => return Err("a name cannot be spelt so"),
    };
    Ok(Edit::within(mark, range, written))
}
