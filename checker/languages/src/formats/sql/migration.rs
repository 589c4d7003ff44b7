//! The statements that a new migration needs to change one set.

use vocable_ir::{Column, Migration};

use super::catalogue::Engine;
use super::token::{identifier, literal};

/// A set, with its names as SQL spells them.
pub(super) struct Target {
    pub engine: Engine,
    /// The migrations are Alembic's, and so may run on any engine.
    pub is_alembic: bool,
    /// The table or the type.
    pub name: String,
    /// The column, or `VALUE` in a type.
    pub own: String,
    pub is_type: bool,
    /// The constraint that lists the values, unless a type does.
    pub check: Option<String>,
    pub values: Vec<String>,
    pub columns: Vec<Column>,
}

impl Engine {
    pub(super) fn quoted(self, name: &str) -> String {
        if self == Self::MySql { identifier(name).replace('"', "`") } else { identifier(name) }
    }
}

impl Target {
    fn listed<'v>(values: impl Iterator<Item = &'v str>) -> String {
        Vec::from_iter(values.map(literal)).join(", ")
    }

    fn with(&self, value: &str) -> String {
        Self::listed(self.values.iter().map(String::as_str).chain([value]))
    }

    /// The statements that take away the list of values, and that give it back as `values`.
    fn relisting(&self, check: &str, values: &str) -> [String; 2] {
        let alter = format!("ALTER {} {}", if self.is_type { "DOMAIN" } else { "TABLE" }, self.name);
        [
            format!("{alter} DROP CONSTRAINT {check};"),
            format!("{alter} ADD CONSTRAINT {check} CHECK ({} IN ({values}));", self.own),
        ]
    }

    fn retyping(&self, values: &str) -> String {
        format!("ALTER TABLE {} MODIFY {} ENUM({values}) …;", self.name, self.own)
    }

    /// What moves the rows and the defaults to a new spelling.
    fn updates(&self, old: &str, new: &str) -> Vec<String> {
        let statements = |it: &Column| {
            let [table, column] = [it.table, it.name].map(|it| self.engine.quoted(&it));
            let (is_default, old, new) =
                (it.default.as_ref().is_some_and(|it| it.text == old), literal(old), literal(new));
            let default = format!("ALTER TABLE {table} ALTER COLUMN {column} SET DEFAULT {new};");
            let update = format!("UPDATE {table} SET {column} = {new} WHERE {column} = {old};");
            [update].into_iter().chain(is_default.then_some(default))
        };
        self.columns.iter().flat_map(statements).collect()
    }

    fn wrapped(&self, statements: &[String]) -> String {
        let call = |it: &String| format!("op.execute({:?})", it.trim_end_matches(';'));
        if self.is_alembic { Vec::from_iter(statements.iter().map(call)).join("; ") } else { statements.join(" ") }
    }
}

impl Migration for Target {
    fn adding(&self, value: &str) -> String {
        let Self { name, own, .. } = self;
        let statements = match &self.check {
            None if self.is_type => vec![format!("ALTER TYPE {name} ADD VALUE {};", literal(value))],
            _ if self.engine == Engine::Sqlite => {
                return format!(
                    "add a migration that rebuilds `{name}` with `CHECK ({own} IN ({}))`",
                    self.with(value)
                );
            }
            None => vec![self.retyping(&self.with(value))],
            Some(check) => self.relisting(check, &self.with(value)).into(),
        };
        format!("add a migration with `{}`", self.wrapped(&statements))
    }

    fn renaming(&self, old: &str, new: &str) -> String {
        let (Self { name, own, .. }, updates) = (self, self.updates(old, new));
        let kept = self.values.iter().filter(|it| *it != new).map(|it| if it == old { new } else { it });
        let (renamed, from, to) = (Self::listed(kept), literal(old), literal(new));
        let statements = match &self.check {
            None if self.is_type => {
                let own = self.wrapped(&[format!("ALTER TYPE {name} RENAME VALUE {from} TO {to};")]);
                let elsewhere =
                    format!(". On a database that has no enum types, such as SQLite, use `{}`", self.wrapped(&updates));
                let has_others = self.is_alembic && !updates.is_empty();
                return format!("add a migration with `{own}`{}", if has_others { &elsewhere } else { "" });
            }
            _ if self.engine == Engine::Sqlite => {
                let is_default = self.columns.iter().flat_map(|it| &it.default).any(|it| it.text == old);
                let default = if is_default { format!("DEFAULT {to} ") } else { String::new() };
                return format!(
                    "add a migration that rebuilds `{name}` with `{default}CHECK ({own} IN ({renamed}))`, and copies that \
                     column as `CASE {own} WHEN {from} THEN {to} ELSE {own} END`"
                );
            }
            None => [vec![self.retyping(&self.with(new))], updates, vec![self.retyping(&renamed)]].concat(),
            Some(check) => {
                let [dropping, adding] = self.relisting(check, &renamed);
                [vec![dropping], updates, vec![adding]].concat()
            }
        };
        format!("add a migration with `{}`", self.wrapped(&statements))
    }
}

/// The statement for a column that no migration in sight limits.
pub fn updating(table: &str, column: &str, old: &str, new: &str) -> String {
    // A column such as `group` has a keyword's name.
    let [table, column] = [table, column].map(|it| format!("\"{}\"", it.replace('"', "\"\"")));
    format!("UPDATE {table} SET {column} = {} WHERE {column} = {};", literal(new), literal(old))
}
