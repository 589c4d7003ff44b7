//! How the usual tools lay out their migrations.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use vocable_ir::{Document, Order};

use crate::path::split_path;

/// How dbmate, goose, sql-migrate, node-pg-migrate, tern and MyBatis start the part that takes a migration back.
static DOWN: LazyLock<Regex> = LazyLock::new(|| {
    let marks = r"migrate:down|\+goose down|\+migrate down|down migration\s*$|create above / drop below|//\s*@undo";
    Regex::new(&format!(r"(?im-u)^[ \t]*--[ -]*(?:{marks})")).expect("the pattern is valid")
});
/// Flyway fills in a schema's name.
static SCHEMA: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?-u)"?\$\{[\w:.]+\}"?\."#).expect("the pattern is valid"));

/// The numbers that a name starts with: `[1, 2]` for Flyway's `V1.2__orders.sql`.
fn version(name: &str) -> Option<Vec<u128>> {
    let digits = name.strip_prefix(['V', 'v']).unwrap_or(name);
    let end = digits.find(|it: char| !it.is_ascii_digit() && !"._-".contains(it)).unwrap_or(digits.len());
    let numbers = digits[..end].split("__").next()?.split(['.', '_', '-']).map_while(|it| it.parse().ok());
    Some(numbers.collect::<Vec<_>>()).filter(|it| !it.is_empty())
}

/// Whether a file takes a migration back.
pub(super) fn is_undoing(path: &str) -> bool {
    let name = split_path(path).1;
    let is_flyway = name.strip_prefix('U').is_some_and(|it| version(it).is_some() && it.contains("__"));
    is_flyway
        || ["down.sql", "undo.sql", "rollback.sql"]
            .iter()
            .any(|end| name == *end || name.strip_suffix(end).is_some_and(|it| it.ends_with(['.', '_', '-'])))
}

/// The folder of the history that a file is part of, if it is a migration.
pub(super) fn folder(path: &str) -> Option<&str> {
    let (mut folder, name) = split_path(path);
    let is_numbered = version(name).is_some() || name.starts_with("R__");
    // Flyway searches every folder below its own.
    let is_flyway = name.starts_with(['V', 'R']) && name.contains("__");
    if let Some((at, own)) = folder.rmatch_indices("migration/").next().filter(|_| is_flyway) {
        return Some(&folder[..at + own.len() - 1]);
    }
    // Prisma and Diesel give each migration a folder, and others let them be grouped by year or release.
    let is_alone = matches!(name, "migration.sql" | "up.sql");
    while let (outer, own) = split_path(folder)
        && !outer.is_empty()
        && (is_numbered || is_alone)
        && (version(own).is_some() || is_alone && folder == split_path(path).0)
    {
        folder = outer;
    }
    (!folder.is_empty() && (is_numbered || is_alone || split_path(folder).1.contains("migration"))).then_some(folder)
}

/// What has no version, such as Flyway's repeatable migrations, comes last.
pub(super) fn in_order(documents: &[Document]) -> Vec<&Document> {
    let mut ordered = Vec::from_iter(documents);
    ordered.order_by_key(|it| {
        let (folder, name) = split_path(&it.path);
        let version = version(name).or_else(|| version(split_path(folder).1));
        (version.is_none(), version)
    });
    ordered
}

/// What a file runs when it is applied, with each byte in its place.
pub(super) fn forward(text: &str) -> Cow<'_, str> {
    let end = DOWN.find(text).map_or(text.len(), |it| it.start());
    SCHEMA.replace_all(&text[..end], |it: &Captures| " ".repeat(it[0].len()))
}
