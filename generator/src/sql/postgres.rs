//! PostgreSQL: an enum type for each vocabulary, and a `CHECK` for each listed column.

use vocable_semantics::{Location, Problem, Vocabulary};

use super::{Check, MAX_NAME_BYTES, identifier, parts, plain_literal, spellings, unprintable, unstorable};
use crate::plan::Plan;
use crate::text::{is_unsafe, joined, put};

pub(super) fn blocks(plan: &Plan, checks: &[Check], problems: &mut Vec<Problem>) -> Vec<String> {
    let help = "leave the vocabulary out with `only`, and check a text column with `columns`";
    for vocabulary in &plan.vocabularies {
        problems.extend(unprintable(&vocabulary.name, &vocabulary.at).into_iter().chain(unstorable(vocabulary)));
        problems.extend(too_long(&vocabulary.name, "the name of a type", &vocabulary.at, help));
        for value in &vocabulary.values {
            problems.extend(value.spellings().filter_map(|it| too_long(it, "a label of an enum", &value.at, help)));
        }
    }
    for Check { column, .. } in checks {
        let help = "write the name as the database has it";
        problems.extend(parts(column).filter_map(|it| too_long(it, "a name", &column.at, help)));
    }
    plan.vocabularies.iter().map(|it| enum_type(it)).chain(checks.iter().map(constraint)).collect()
}

fn too_long(text: &str, what: &str, at: &Location, help: &str) -> Option<Problem> {
    let message = format!("`{text}` is past PostgreSQL's limit of {MAX_NAME_BYTES} bytes in {what}");
    (text.len() > MAX_NAME_BYTES).then(|| Problem::new(at, message, help))
}

/// It means the same whatever `standard_conforming_strings` is set to.
fn literal(text: &str) -> String {
    if !text.contains(|it| it == '\\' || is_unsafe(it)) {
        return plain_literal(text);
    }
    let escaped = text.chars().map(|character| match character {
        '\\' => "\\\\".to_owned(),
        _ if is_unsafe(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("E{}", plain_literal(&escaped.collect::<String>()))
}

/// Makes the type, or adds what an older one lacks. The type is made with all its labels, since one that is
/// added later cannot be used in the same transaction.
fn enum_type(vocabulary: &Vocabulary) -> String {
    let (name, labels) = (identifier(&vocabulary.name), Vec::from_iter(spellings(vocabulary).map(literal)));
    let create = format!("CREATE TYPE {name} AS ENUM ({});", labels.join(", "));
    // The body ends at the first repeat of its tag, even within a string.
    let longest = create.split('$').skip(1).map(|rest| rest.len() - rest.trim_start_matches('_').len()).max();
    let tag = format!("${}$", "_".repeat(longest.map_or(0, |it| it + 1)));
    let mut out = format!("DO {tag} BEGIN\n  {create}\nEXCEPTION WHEN duplicate_object THEN NULL;\nEND {tag};\n");
    labels.iter().for_each(|label| put!(out, "ALTER TYPE {name} ADD VALUE IF NOT EXISTS {label};"));
    out
}

/// The cast lets it hold a column of an enum type to a subset, and one of `citext` to the exact case.
fn constraint(Check { column, vocabulary, name }: &Check) -> String {
    let table = joined(column.schema.iter().chain([&column.table]).map(|it| identifier(it)), ".");
    let (name, column) = (identifier(name), identifier(&column.name));
    let allowed = joined(spellings(vocabulary).map(literal), ", ");
    format!(
        "ALTER TABLE {table}\n  DROP CONSTRAINT IF EXISTS {name},\n  \
         ADD CONSTRAINT {name} CHECK ({column}::text IN ({allowed}));\n"
    )
}
