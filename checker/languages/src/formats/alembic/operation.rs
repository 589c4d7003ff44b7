//! What Alembic's operations and SQLAlchemy's types do to the schema.

use std::rc::Rc;

use vocable_ir::{Mark, words_in};

use super::statement::Run;
use super::value::{Arguments, Enum, UNKNOWN, Value};
use crate::formats::sql::{Engine, identifier, literal};

fn listed(members: &Option<Vec<String>>) -> String {
    members.as_ref().map_or(UNKNOWN.to_owned(), |all| all.iter().map(|it| literal(it)).collect::<Vec<_>>().join(", "))
}

fn enumeration<'t>(arguments: &Arguments<'t>) -> Value<'t> {
    let given = arguments.keyword("name").and_then(Value::known);
    let (name, members) = match &arguments.listed[..] {
        // A column keeps each member by its name, unless it is told otherwise.
        [Value::Class(name, members)] => {
            let is_by_value = arguments.keyword("values_callable").is_some();
            let stored =
                members.iter().map(|(name, value)| if is_by_value { value.known() } else { Some((*name).to_owned()) });
            (Some(name.to_lowercase()), stored.collect())
        }
        // The application's own class is what it is today, and not what it was then.
        [Value::Name(class)] => (class.rsplit('.').next().map(str::to_lowercase), None),
        texts => (None, texts.iter().map(Value::known).collect()),
    };
    let is_native = arguments.keyword("native_enum").and_then(Value::truth) != Some(false);
    let is_enforced = is_native || arguments.keyword("create_constraint").is_some_and(|it| it.truth() != Some(false));
    Value::Enum(Rc::new(Enum { name: given.or(name), members, is_native, is_enforced }))
}

fn check(name: Option<&str>, sql: &str) -> String {
    format!("{}CHECK ({sql})", name.map(|it| format!("CONSTRAINT {} ", identifier(it))).unwrap_or_default())
}

impl<'t> Run<'t, '_> {
    fn sql(&mut self, text: &str, at: &Mark) {
        let (upper, before) = (text.to_uppercase(), self.catalogue.changes);
        let has = |keywords: &[&str]| words_in(&upper).any(|(_, it)| keywords.contains(&it));
        if !text.contains(UNKNOWN) {
            self.catalogue.run(text, &|_| at.clone());
            if self.is_conditional && self.catalogue.changes != before {
                self.catalogue.doubt(text, at);
            }
        } else if upper.replace('"', "").contains(&format!("ALTER TYPE {}", UNKNOWN.to_uppercase())) {
            self.catalogue.doubt_types(at);
        } else if has(&["ALTER", "CREATE", "DROP"]) && has(&["TYPE", "TABLE"]) && !has(&["DEFAULT"]) || has(&["CHECK"])
        {
            // So that what it makes is there to be doubted.
            self.catalogue.run(text, &|_| at.clone());
            self.catalogue.doubt(text, at);
        }
    }

    pub fn attribute(&self, holder: &Value<'t>, name: &str) -> Value<'t> {
        match holder {
            Value::Name(module) => Value::Name(format!("{module}.{name}").into()),
            Value::Database if name == "name" => Value::text(match self.catalogue.engine {
                Engine::Postgres => "postgresql",
                Engine::Sqlite => "sqlite",
                Engine::MySql => "mysql",
            }),
            Value::Database | Value::Other => holder.clone(),
            Value::Enum(it) if name == "name" => it.name.as_deref().map_or(Value::None, Value::text),
            Value::Enum(it) if let ("enums", Some(all)) = (name, &it.members) => {
                Value::list(all.iter().map(|it| Value::text(it)).collect())
            }
            Value::Column(own, _) if name == "name" => Value::text(own),
            _ => holder.get(name).unwrap_or(Value::derived([holder])),
        }
    }

    /// A call of something that is imported.
    pub fn library(&mut self, name: &str, arguments: &Arguments<'t>, at: &Mark) -> Value<'t> {
        let (first, own) = (arguments.listed.first(), name.rsplit('.').next().unwrap_or(name));
        if let Some(operation) = name.strip_prefix("alembic.op.").or(name.strip_prefix("alembic.context.")) {
            return self.operation(operation, None, arguments, at);
        }
        if !name.starts_with("sqlalchemy") && !name.starts_with("sqlmodel") {
            // A helper from another file may do anything to what it is given the name of.
            let is_silent = !name.contains('.')
                || words_in(name).any(|(_, it)| matches!(it, "logging" | "logger" | "warnings" | "TableReference"));
            let names = arguments
                .all()
                .map(|it| if let Value::Enum(it) = it { it.name.clone().unwrap_or_default() } else { it.shown() });
            if !is_silent {
                self.catalogue.doubt(&names.collect::<Vec<_>>().join(" "), at);
            }
            return Value::derived(arguments.all());
        }
        match own {
            "Enum" | "ENUM" => enumeration(arguments),
            "text" | "DDL" | "ARRAY" | "conv" => first.cloned().unwrap_or(Value::Unknown),
            "Column" | "column" => Value::Column(
                arguments.get(0, "name").map_or(UNKNOWN.to_owned(), Value::shown).into(),
                arguments.all().cloned().collect(),
            ),
            "CheckConstraint" => {
                let sql = arguments.get(0, "sqltext").map_or(UNKNOWN.to_owned(), Value::shown);
                Value::Check(arguments.get(1, "name").and_then(Value::known).map(Rc::from), sql.into())
            }
            "inspect" | "from_engine" | "Session" => Value::Database,
            _ => Value::Other,
        }
    }

    pub fn method(&mut self, receiver: &Value<'t>, name: &str, arguments: &Arguments<'t>, at: &Mark) -> Value<'t> {
        let table = || arguments.all().find_map(Value::known);
        match (receiver, name) {
            (Value::Batch(table), _) => return self.operation(name, Some(table), arguments, at),
            (Value::Enum(it), "create") => _ = self.type_of(it, at),
            (Value::Enum(it), "drop") => {
                it.name.iter().for_each(|it| self.sql(&format!("DROP TYPE {}", identifier(it)), at))
            }
            (Value::Other, "with_variant") if let Some(variant @ Value::Enum(_)) = arguments.listed.first() => {
                return variant.clone();
            }
            (Value::Column(name, _), "in_") => {
                let items = arguments.listed.first().and_then(Value::items);
                let members = items.and_then(|all| all.iter().map(Value::known).collect());
                return Value::text(&format!("{} IN ({})", identifier(name), listed(&members)));
            }
            (Value::Enum(_) | Value::Other, _) => return receiver.clone(),
            (_, "execute" | "exec_driver_sql") => {
                self.operation("execute", None, arguments, at);
            }
            (Value::Database, "has_table") if let Some(table) = table() => {
                return Value::Bool(self.catalogue.table_names().any(|it| it.eq_ignore_ascii_case(&table)));
            }
            (Value::Database, "get_table_names") => {
                return Value::list(self.catalogue.table_names().map(Value::text).collect());
            }
            (Value::Database, "get_columns")
                if let Some(table) = table()
                    && let Some(names) = self.catalogue.column_names(&table) =>
            {
                let column = |name| {
                    Value::Map(
                        [(Value::text("name"), Value::text(name)), (Value::text("type"), Value::Inspected)].into(),
                    )
                };
                return Value::list(names.map(column).collect());
            }
            (
                Value::Database,
                "begin" | "begin_nested" | "connect" | "connection" | "execution_options" | "get_bind",
            ) => return Value::Database,
            _ => return Value::derived(arguments.all().chain([receiver])),
        }
        Value::Inspected
    }

    /// How a column of this enum is declared. In PostgreSQL that makes the type, unless it is there.
    fn type_of(&mut self, listing: &Enum, at: &Mark) -> String {
        match &listing.name {
            Some(name) if listing.is_native && self.catalogue.engine == Engine::Postgres => {
                if !self.catalogue.has_type(name) && listing.members.as_ref().is_none_or(|it| !it.is_empty()) {
                    self.sql(&format!("CREATE TYPE {} AS ENUM ({})", identifier(name), listed(&listing.members)), at);
                }
                format!("\"{name}\"")
            }
            _ if !listing.is_enforced => "VARCHAR".to_owned(),
            _ => format!("ENUM({})", listed(&listing.members)),
        }
    }

    /// The SQL of a column's type and checks.
    fn definition(&mut self, parts: &[Value], at: &Mark) -> String {
        let listing = parts.iter().find_map(|it| if let Value::Enum(it) = it { Some(it) } else { None });
        let checks = parts
            .iter()
            .filter_map(|it| if let Value::Check(name, sql) = it { Some(check(name.as_deref(), sql)) } else { None });
        checks.fold(listing.map_or("TEXT".to_owned(), |it| self.type_of(it, at)), |all, check| format!("{all} {check}"))
    }

    fn add(&mut self, table: &str, item: &Value, at: &Mark) {
        let clause = match item {
            Value::Column(name, parts) => format!("COLUMN {} {}", identifier(name), self.definition(parts, at)),
            Value::Check(name, sql) => check(name.as_deref(), sql),
            _ => return,
        };
        self.sql(&format!("ALTER TABLE {table} ADD {clause}"), at);
    }

    /// In a `batch`, an operation has no argument for its table.
    fn operation(&mut self, name: &str, batch: Option<&str>, arguments: &Arguments<'t>, at: &Mark) -> Value<'t> {
        let named = |position: usize, name: &str| {
            identifier(&arguments.get(position, name).map_or(UNKNOWN.to_owned(), Value::shown))
        };
        let schema = arguments.keyword("schema").map(|it| identifier(&it.shown()) + ".").unwrap_or_default();
        let table =
            |position: usize| batch.map_or_else(|| schema.clone() + &named(position, "table_name"), str::to_owned);
        let next = usize::from(batch.is_none());
        let sql = match name {
            "get_bind" | "get_context" => return Value::Database,
            "is_offline_mode" => return Value::Bool(false),
            "f" | "inline_literal" => return arguments.listed.first().cloned().unwrap_or(Value::Unknown),
            "batch_alter_table" => {
                let added = arguments.keyword("table_args").and_then(Value::items).unwrap_or_default();
                added.iter().for_each(|item| self.add(&table(0), item, at));
                return Value::Batch(table(0).into());
            }
            "execute" if let Some(Value::Text(sql)) = arguments.all().next() => sql.to_string(),
            "create_table" if !self.catalogue.table_names().any(|it| identifier(it) == table(0)) => {
                // With no list of columns, the table counts as having others too.
                let is_whole = !arguments.listed.iter().any(|it| matches!(it, Value::Unknown | Value::Inspected));
                self.sql(&format!("CREATE TABLE {} {}", table(0), if is_whole { "()" } else { "" }), at);
                let (checks, columns): (Vec<_>, Vec<_>) =
                    arguments.listed.iter().partition(|it| matches!(it, Value::Check(..)));
                columns.into_iter().chain(checks).for_each(|item| self.add(&table(0), item, at));
                return Value::Other;
            }
            "add_column" => {
                self.add(&table(0), arguments.get(next, "column").unwrap_or(&Value::Unknown), at);
                return Value::None;
            }
            "alter_column" => {
                let (table, column) = (table(0), named(next, "column_name"));
                if let Some(given) = arguments.keyword("type_") {
                    let written = self.definition(std::slice::from_ref(given), at);
                    self.sql(&format!("ALTER TABLE {table} ALTER COLUMN {column} TYPE {written}"), at);
                }
                let Some(new) = arguments.keyword("new_column_name") else { return Value::None };
                format!("ALTER TABLE {table} RENAME COLUMN {column} TO {}", identifier(&new.shown()))
            }
            "drop_table" => format!("DROP TABLE {}", table(0)),
            "rename_table" => {
                format!("ALTER TABLE {schema}{} RENAME TO {}", named(0, "old_table_name"), named(1, "new_table_name"))
            }
            "drop_column" => format!("ALTER TABLE {} DROP COLUMN {}", table(0), named(next, "column_name")),
            "drop_constraint" => format!("ALTER TABLE {} DROP CONSTRAINT {}", table(1), named(0, "constraint_name")),
            "create_check_constraint" => {
                let sql = arguments.get(next + 1, "condition").map_or(UNKNOWN.to_owned(), Value::shown);
                // Any other expression of SQLAlchemy's may be about any column that it names.
                let sql = if sql == UNKNOWN { format!("{sql} {}", &at.document.text[at.span.range()]) } else { sql };
                let name = arguments.get(0, "constraint_name").and_then(Value::known);
                format!("ALTER TABLE {} ADD {}", table(1), check(name.as_deref(), &sql))
            }
            // The operation of `alembic-postgresql-enum`.
            "sync_enum_values" => {
                let values = arguments.get(2, "new_values").and_then(Value::items);
                let members = values.and_then(|all| all.iter().map(Value::known).collect::<Option<Vec<_>>>());
                self.catalogue.relist(
                    &arguments.get(1, "enum_name").map(Value::shown).unwrap_or_default(),
                    members,
                    at,
                );
                return Value::None;
            }
            _ => return Value::Other,
        };
        self.sql(&sql, at);
        Value::None
    }
}
