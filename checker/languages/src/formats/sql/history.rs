//! How the usual tools lay out their migrations.

use vocable_ir::{Document, Order};

use crate::path::split_path;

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
    // Prisma and Diesel give each migration a folder, and Flyway lets them be grouped by year or release.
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

/// A file without the part that takes it back, as dbmate, goose and sql-migrate mark that.
pub(super) fn forward(text: &str) -> &str {
    let ends = ["-- migrate:down", "-- +goose Down", "-- +migrate Down"].into_iter().filter_map(|it| text.find(it));
    &text[..ends.min().unwrap_or(text.len())]
}
