//! A database's tables and types, and the sets that they come to.

use std::sync::Arc;

use indexmap::IndexMap;
use vocable_ir::{Declared, Mark, Member, Schema, word};

use super::allowed::Allowed;
use super::migration::Target;
use super::table::{Column, Fate, Holds, Table, VALUE};
use super::token::{last, literal};

/// How many domains deep a column's type is followed.
const MAX_NESTING: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Postgres,
    Sqlite,
    MySql,
}

impl Engine {
    /// By the words that only its schemas have.
    pub(super) fn of<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let texts: Vec<String> = texts.map(str::to_ascii_lowercase).collect();
        let has = |words: &[&str]| texts.iter().any(|text| words.iter().any(|it| text.contains(it)));
        match () {
            () if has(&["auto_increment", "engine=", "engine =", "character set utf8", " modify column "]) => {
                Self::MySql
            }
            () if has(&[
                "autoincrement",
                "pragma ",
                "datetime('now'",
                "without rowid",
                "create table [",
                "create table `",
            ]) =>
            {
                Self::Sqlite
            }
            () => Self::Postgres,
        }
    }
}

/// Names are compared in lower case.
pub struct Catalogue {
    pub engine: Engine,
    pub(super) tables: IndexMap<String, Table>,
    /// An enum or a domain is kept as a table with the one column [`VALUE`].
    pub(super) types: IndexMap<String, Table>,
    /// The functions whose bodies may alter a set, each with the words of its body.
    pub(super) functions: IndexMap<String, String>,
    /// The statements that could not be read, each with its words in lower case.
    unread: Vec<(Vec<String>, Mark)>,
    /// Counts the changes to any set.
    pub changes: usize,
    pub is_alembic: bool,
}

impl Catalogue {
    pub fn new(engine: Engine) -> Self {
        let (tables, types, functions) = Default::default();
        Self { engine, tables, types, functions, unread: Vec::new(), changes: 0, is_alembic: false }
    }

    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.tables.values().map(|it| it.name.as_str())
    }

    pub fn has_type(&self, name: &str) -> bool {
        find(&self.types, name).is_some()
    }

    /// Gives an enum other values, or with `None` ones that are not known.
    pub fn relist(&mut self, name: &str, texts: Option<Vec<String>>, at: &Mark) {
        let listed = self.types.entry(name.to_lowercase()).or_insert_with(|| Table::new(name, true)).column(VALUE, at);
        listed.doubt = texts.is_none().then(|| at.clone());
        listed.holds = Holds::Listed(texts.iter().flatten().map(|it| spelt(it, at)).collect());
    }

    /// `None` unless the history shows all of them.
    pub fn column_names(&self, table: &str) -> Option<impl Iterator<Item = &str>> {
        let table = self.tables.get(&table.to_lowercase()).filter(|it| it.is_whole)?;
        Some(table.columns.iter().map(|it| it.name.as_str()))
    }

    /// Makes unreadable each type that `text` names, and each column that it names with its table.
    pub fn doubt(&mut self, text: &str, at: &Mark) {
        let words: Vec<String> = vocable_ir::words_in(text).map(|(_, it)| it.to_lowercase()).collect();
        let is_named = |name: &str| words.contains(&last(name).to_lowercase());
        self.types.values_mut().filter(|it| is_named(&it.name)).for_each(|it| it.doubt(&|_| true, at));
        self.tables.values_mut().filter(|it| is_named(&it.name)).for_each(|it| it.doubt(&is_named, at));
        self.unread.push((words, at.clone()));
    }

    /// For a history whose tool sets defaults in ways that are not followed.
    pub fn forget_defaults(&mut self) {
        self.tables.values_mut().flat_map(|it| &mut it.columns).for_each(|it| it.default = None);
    }

    /// Makes every type unreadable, for a statement that alters one and does not show which.
    pub fn doubt_types(&mut self, at: &Mark) {
        self.types.values_mut().for_each(|it| it.doubt(&|_| true, at));
    }

    fn type_of(&self, column: &Column) -> Option<&Table> {
        let Holds::Type(name) = &column.holds else { return None };
        find(&self.types, name)
    }

    /// The strings that a column can hold, or `None` if nothing lists them.
    fn members(&self, table: &Table, column: &Column, nesting: usize) -> Result<Option<Vec<Member>>, String> {
        let dropping =
            table.limits(&column.name).find_map(|it| if let Fate::Doubted(at) = &it.0.fate { Some(at) } else { None });
        if let Some(at) = column.doubt.as_ref().or(dropping) {
            return Err(format!("a statement that may change it cannot be read, at {}", at.shown()));
        }
        let mut members = match (&column.holds, self.type_of(column).filter(|_| nesting < MAX_NESTING)) {
            (Holds::Listed(members), _) => Some(members.clone()),
            (_, Some(named)) => self.members(named, &named.columns[0], nesting + 1)?,
            _ => None,
        };
        let limits = || table.limits(&column.name);
        for (check, allowed) in limits().filter(|_| members.is_none()).collect::<Vec<_>>() {
            if let Allowed::Only(texts) = allowed {
                members = Some(texts.iter().map(|it| spelt(it, &check.place)).collect());
            }
        }
        for (_, allowed) in limits() {
            let (Allowed::Only(texts) | Allowed::AllBut(texts)) = allowed;
            let is_kept =
                |it: &Member| texts.iter().any(|text| it.text == *text) == matches!(allowed, Allowed::Only(_));
            members.iter_mut().for_each(|members| members.retain(is_kept));
        }
        Ok(members)
    }

    /// `is_type` says that `table` is an enum or a domain.
    fn declared(&self, table: &Table, column: &Column, is_type: bool) -> Declared {
        let name = if is_type { table.name.clone() } else { format!("{}.{}", table.name, column.name) };
        let members = self.members(table, column, 0).and_then(|it| {
            it.ok_or_else(|| format!("no enum or `CHECK` lists its values, at {}", column.place.shown()))
        });
        let holds_it = |own: &Column| match is_type {
            true => self.type_of(own).is_some_and(|it| std::ptr::eq(it, table)),
            false => std::ptr::eq(own, column),
        };
        let holder = |table: &Table| {
            let held = table.columns.iter().enumerate().filter(|(_, it)| holds_it(it));
            let column = |(position, it): (usize, &Column)| vocable_ir::Column {
                table: word(last(&table.name)),
                name: word(&it.name),
                position: table.is_whole.then_some(position),
                default: it.default.clone(),
            };
            held.map(column).collect::<Vec<_>>()
        };
        let listing = table.limits(&column.name).filter(|it| matches!(it.1, Allowed::Only(_))).last();
        let place = listing.map_or(&column.place, |(check, _)| &check.place);
        let columns: Vec<vocable_ir::Column> = self.tables.values().flat_map(holder).collect();
        let target = members.as_ref().ok().map(|members| self.target(table, column, is_type, members, &columns));
        let migration = target.map(|it| Arc::new(it) as _);
        let place = within(if is_type { last(&table.name) } else { &column.name }, place);
        Declared { is_field: !is_type, columns, migration, ..Declared::named(&name, place, members) }
    }

    fn target(
        &self,
        table: &Table,
        column: &Column,
        is_type: bool,
        members: &[Member],
        columns: &[vocable_ir::Column],
    ) -> Target {
        let listing = table.limits(&column.name).filter(|it| matches!(it.1, Allowed::Only(_))).last();
        if let (None, Some(named)) = (listing, self.type_of(column).filter(|it| self.type_of(&it.columns[0]).is_none()))
        {
            return self.target(named, &named.columns[0], true, members, columns);
        }
        Target {
            engine: self.engine,
            is_alembic: self.is_alembic,
            name: self.engine.quoted(&table.name),
            own: if is_type { VALUE.to_owned() } else { self.engine.quoted(&column.name) },
            is_type,
            check: listing.map(|it| self.engine.quoted(&it.0.name)),
            values: members.iter().map(|it| it.text.to_string()).collect(),
            columns: columns.to_vec(),
        }
    }
}

/// By its full name, or else by a name that only one schema has.
pub(super) fn position(all: &IndexMap<String, Table>, name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    all.get_index_of(&name).or_else(|| {
        let mut found = all.keys().enumerate().filter(|(_, key)| last(key) == name || **key == last(&name));
        found.next().filter(|_| found.next().is_none()).map(|(position, _)| position)
    })
}

fn find<'c>(all: &'c IndexMap<String, Table>, name: &str) -> Option<&'c Table> {
    position(all, name).map(|it| &all[it])
}

/// The first place in a statement that has `name` as a word, or else all of it.
fn within(name: &str, statement: &Mark) -> Mark {
    let start = statement.span.range().start;
    let found = vocable_ir::words_in(&statement.document.text[statement.span.range()]).find(|(_, it)| *it == name);
    found.map_or(statement.clone(), |(at, _)| statement.document.mark(start + at..start + at + name.len()))
}

/// A value, at the string that spells it: in its statement, or else anywhere in the file.
pub(super) fn spelt(text: &str, statement: &Mark) -> Member {
    let whole = &statement.document.text;
    let place = [statement.span.range(), 0..whole.len()].into_iter().find_map(|range| {
        let found =
            |quoted: String| Some(range.start + whole[range.clone()].find(&quoted)?).map(|at| at..at + quoted.len());
        found(literal(text)).or_else(|| found(format!("\"{text}\"")))
    });
    Member::new(text, place.map_or(statement.clone(), |it| statement.document.mark(it)))
}

impl Schema for Catalogue {
    fn sets(&self) -> Vec<Declared> {
        let types = self.types.values().map(|it| self.declared(it, &it.columns[0], true));
        let columns = self.tables.values().flat_map(|table| {
            let is_listed =
                |it: &&Column| matches!(it.holds, Holds::Listed(_)) || table.limits(&it.name).next().is_some();
            table.columns.iter().filter(is_listed).map(|column| self.declared(table, column, false))
        });
        types.chain(columns).collect()
    }

    fn find(&self, selector: &str) -> Option<Declared> {
        let column = selector.rsplit_once('.').and_then(|(table, name)| {
            let table = find(&self.tables, table)?;
            Some(self.declared(table, table.columns.iter().find(|it| it.name.eq_ignore_ascii_case(name))?, false))
        });
        let is_column = selector.rsplit_once('.').is_some_and(|(table, _)| find(&self.tables, table).is_some());
        let named = find(&self.types, selector).filter(|_| !is_column);
        column.or_else(|| named.map(|it| self.declared(it, &it.columns[0], true))).or_else(|| {
            let is_named = |words: &[String]| selector.split('.').all(|it| words.contains(&it.to_lowercase()));
            let (_, at) = self.unread.iter().rfind(|it| is_named(&it.0))?;
            let cause = format!("a statement that may define it cannot be read, at {}", at.shown());
            Some(Declared::named(selector, at.clone(), Err(cause)))
        })
    }
}
