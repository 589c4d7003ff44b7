//! One table's columns and checks, and the clauses that change them.

use sqlparser::ast::{
    ArrayElemTypeDef, CheckConstraint, ColumnOption, DataType, EnumMember, Expr, Ident, TableConstraint,
};
use sqlparser::tokenizer::Token;
use vocable_ir::{Mark, Member};

use super::allowed::Allowed;
use super::catalogue::{Engine, spelt};
use super::token::{eat, is, is_any, last, name, object_name, parse, text_of};

/// What a domain's checks call its one column.
pub(super) const VALUE: &str = "VALUE";
/// PostgreSQL cuts a longer name short.
const MAX_NAME_BYTES: usize = 63;
/// A constraint with one of these in its name is no check.
const KEYS: [&str; 10] = ["fk", "fkey", "ibfk", "pk", "pkey", "key", "uq", "uk", "uniq", "unique"];

#[derive(Clone)]
pub(super) struct Table {
    pub name: String,
    pub columns: Vec<Column>,
    pub checks: Vec<Check>,
    /// The history shows how it was made, and so all of its columns.
    pub is_whole: bool,
}

#[derive(Clone)]
pub(super) struct Column {
    pub name: String,
    pub place: Mark,
    pub holds: Holds,
    pub default: Option<Member>,
    /// A statement that may have changed it, and could not be read.
    pub doubt: Option<Mark>,
}

#[derive(Clone)]
pub(super) enum Holds {
    Anything,
    /// A type of the database's own, or an array of it.
    Type(String),
    Listed(Vec<Member>),
}

#[derive(Clone)]
pub(super) struct Check {
    pub name: String,
    pub place: Mark,
    /// Each column that it names, with what it lets that hold.
    pub limits: Vec<(String, Allowed)>,
    pub fate: Fate,
}

/// A migration may drop a constraint by a name that the history never showed, or by one that it looks up.
#[derive(Clone)]
pub(super) enum Fate {
    Kept,
    /// This statement dropped some constraint of the table. It was this one if the same file adds another list.
    Unsure(Mark),
    /// This statement dropped some constraint, and named the column. Until another list comes, the set is not known.
    Doubted(Mark),
}

/// The default's string. That of a list, such as `'{a,b}'`, is left out.
fn default(expr: &Expr, at: &Mark) -> Option<Member> {
    let text = text_of(expr).filter(|it| !it.is_empty() && !it.contains(['{', '[', ',']))?;
    Some(spelt(&text, at))
}

impl Holds {
    pub fn of(written: &DataType, at: &Mark) -> Self {
        match written {
            DataType::Custom(name, _) => Self::Type(object_name(name)),
            DataType::Enum(members, _) => {
                let text = |(EnumMember::Name(text) | EnumMember::NamedValue(text, _)): &EnumMember| spelt(text, at);
                Self::Listed(members.iter().map(text).collect())
            }
            DataType::Set(texts) => Self::Listed(texts.iter().map(|it| spelt(it, at)).collect()),
            DataType::Array(ArrayElemTypeDef::SquareBracket(inner, _) | ArrayElemTypeDef::Qualified(inner, _)) => {
                Self::of(inner, at)
            }
            _ => Self::Anything,
        }
    }
}

impl Table {
    pub fn new(name: &str, is_whole: bool) -> Self {
        Self { name: name.to_owned(), columns: Vec::new(), checks: Vec::new(), is_whole }
    }

    /// The checks that rule some string out of a column.
    pub fn limits<'t>(&'t self, column: &'t str) -> impl Iterator<Item = (&'t Check, &'t Allowed)> {
        let all = self.checks.iter().flat_map(|check| check.limits.iter().map(move |it| (check, it)));
        let own = all.filter(move |(_, (name, _))| name.eq_ignore_ascii_case(column)).map(|(check, it)| (check, &it.1));
        own.filter(|(_, it)| !matches!(it, Allowed::AllBut(none) if none.is_empty()))
    }

    fn has(&self, column: &str) -> bool {
        self.columns.iter().any(|it| it.name.eq_ignore_ascii_case(column))
    }

    /// It adds the column if the history has not shown it.
    pub fn column(&mut self, name: &str, at: &Mark) -> &mut Column {
        let position = self.columns.iter().position(|it| it.name.eq_ignore_ascii_case(name)).unwrap_or_else(|| {
            let (name, place) = (name.to_owned(), at.clone());
            self.columns.push(Column { name, place, holds: Holds::Anything, default: None, doubt: None });
            self.columns.len() - 1
        });
        &mut self.columns[position]
    }

    /// Makes unreadable each column that is named, or that a named check is about.
    pub fn doubt(&mut self, is_named: &dyn Fn(&str) -> bool, at: &Mark) {
        let checks = self.checks.iter().filter(|it| is_named(&it.name));
        let checked: Vec<&String> = checks.flat_map(|it| &it.limits).map(|it| &it.0).collect();
        for column in self.columns.iter_mut().filter(|it| is_named(&it.name) || checked.contains(&&it.name)) {
            column.doubt.get_or_insert_with(|| at.clone());
        }
    }

    fn doubt_by(&mut self, clause: &[Token], at: &Mark) {
        self.doubt(
            &|name| clause.iter().any(|it| matches!(it, Token::Word(it) if it.value.eq_ignore_ascii_case(name))),
            at,
        );
    }

    /// Whether one item of `CREATE TABLE (…)` is a constraint, and no column.
    pub fn is_constraint(clause: &[Token]) -> bool {
        // PostgreSQL lets a column be called `key` or `index`.
        let is_index = is_any(&clause[0], "KEY INDEX FULLTEXT SPATIAL EXCLUDE")
            && clause.contains(&Token::LParen)
            && parse(clause, |it| it.parse_column_def())
                .is_none_or(|it| matches!(it.data_type, DataType::Custom(_, given) if !given.is_empty()));
        is_index || is_any(&clause[0], "CONSTRAINT CHECK PRIMARY UNIQUE FOREIGN")
    }

    /// Adds a column or a constraint, unless it has one of that name.
    pub fn add(&mut self, clause: &[Token], engine: Engine, at: &Mark) {
        let is_new = |it: &String| !self.has(it);
        match clause {
            [] => {}
            _ if Self::is_constraint(clause) => {
                let clause = clause.iter().rposition(|it| *it == Token::RParen).map_or(clause, |end| &clause[..=end]);
                match parse(clause, |it| it.parse_optional_table_constraint()) {
                    Some(Some(TableConstraint::Check(check))) => self.add_check(None, &check, engine, at),
                    None if clause.iter().any(|it| is(it, "CHECK")) => self.doubt_by(clause, at),
                    _ => {}
                }
            }
            _ if name(&mut &*clause).as_ref().is_some_and(is_new) => self.define(clause, engine, at),
            _ => {}
        }
    }

    /// Gives a column the type and the checks that a clause spells.
    fn define(&mut self, clause: &[Token], engine: Engine, at: &Mark) {
        // MySQL may say where the column goes.
        let clause = match clause {
            [rest @ .., first] if is(first, "FIRST") && rest.len() > 1 => rest,
            [rest @ .., after, _] if is(after, "AFTER") && rest.len() > 1 => rest,
            _ => clause,
        };
        let Some(definition) = parse(clause, |it| it.parse_column_def()) else {
            name(&mut &*clause).into_iter().for_each(|name| self.column(&name, at).doubt = Some(at.clone()));
            return;
        };
        let column = self.column(&definition.name.value, at);
        (column.holds, column.place) = (Holds::of(&definition.data_type, at), at.clone());
        column.default = definition.options.iter().find_map(|it| match &it.option {
            ColumnOption::Default(expr) => default(expr, at),
            _ => None,
        });
        // MySQL restates all the values, whatever came before.
        column.doubt.take_if(|_| matches!(column.holds, Holds::Listed(_)));
        for option in &definition.options {
            if let ColumnOption::Check(check) = &option.option {
                self.add_check(option.name.as_ref(), check, engine, at);
            }
        }
    }

    pub fn add_check(&mut self, given: Option<&Ident>, check: &CheckConstraint, engine: Engine, at: &Mark) {
        let mut names: Vec<String> = Vec::new();
        _ = sqlparser::ast::visit_expressions(&check.expr, |expr| {
            let name = match expr {
                Expr::Identifier(name) => Some(name),
                Expr::CompoundIdentifier(parts) => parts.last(),
                _ => None,
            };
            let name = name.map(|it| &it.value).filter(|it| self.has(it) || !self.is_whole);
            let name = name.map(|it| self.column(it, at).name.clone());
            names.extend(name.filter(|it| !names.contains(it)));
            std::ops::ControlFlow::<()>::Continue(())
        });
        let limits: Vec<_> = names.iter().map(|it| (it.clone(), Allowed::by(&check.expr, it, true))).collect();
        let lists = |limits: &[(String, Allowed)], column: &String| {
            limits.iter().any(|it| it.0 == *column && matches!(it.1, Allowed::Only(_)))
        };
        self.checks.retain(|old| {
            let is_gone = match &old.fate {
                Fate::Kept => false,
                Fate::Unsure(by) => by.document.path == at.document.path,
                Fate::Doubted(_) => true,
            };
            !(is_gone && names.iter().any(|it| lists(&limits, it) && lists(&old.limits, it)))
        });
        let name = given.or(check.name.as_ref()).map_or_else(|| self.check_name(&names, engine), |it| it.value.clone());
        if check.enforced != Some(false) && !self.checks.iter().any(|it| it.name == name && engine != Engine::Sqlite) {
            self.checks.push(Check { name, place: at.clone(), limits, fate: Fate::Kept });
        }
    }

    /// The name that the database gives a check that has none.
    fn check_name(&self, columns: &[String], engine: Engine) -> String {
        let name = |number: usize| {
            if engine == Engine::MySql {
                return format!("{}_chk_{}", last(&self.name), number + 1);
            }
            let label = if number == 0 { "_check".to_owned() } else { format!("_check{number}") };
            let mut table = last(&self.name).to_owned();
            let mut column = if let [only] = columns
                && only != VALUE
            {
                format!("_{only}")
            } else {
                String::new()
            };
            while table.len() + column.len() + label.len() > MAX_NAME_BYTES {
                if table.len() >= column.len() { &mut table } else { &mut column }.pop();
            }
            table + &column + &label
        };
        let is_free = |name: &String| !self.checks.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        (0..).map(name).find(is_free).unwrap_or_default()
    }

    /// One action of `ALTER TABLE`, apart from renaming the table.
    pub fn alter(&mut self, action: &[Token], engine: Engine, at: &Mark) {
        if self.try_to_alter(action, engine, at).is_none() {
            self.doubt_by(action, at);
        }
    }

    fn try_to_alter(&mut self, mut rest: &[Token], engine: Engine, at: &Mark) -> Option<()> {
        let rest = &mut rest;
        let column = |rest: &mut &[Token]| (eat(rest, "COLUMN"), eat(rest, "IF EXISTS"), name(rest)).2;
        if eat(rest, "ADD") {
            _ = (eat(rest, "COLUMN"), eat(rest, "IF NOT EXISTS"));
            let clauses = super::token::enclosed(rest).map_or(vec![*rest], super::token::listed);
            clauses.into_iter().for_each(|clause| self.add(clause, engine, at));
        } else if eat(rest, "DROP CONSTRAINT") || eat(rest, "DROP CHECK") {
            let is_certain = !eat(rest, "IF EXISTS");
            self.drop_check(&name(rest)?, is_certain, at);
        } else if eat(rest, "RENAME CONSTRAINT") {
            let (old, _, new) = (name(rest)?, eat(rest, "TO"), name(rest)?);
            self.checks.iter_mut().filter(|it| it.name.eq_ignore_ascii_case(&old)).for_each(|it| it.name = new.clone());
        } else if rest.len() > 2
            && is_any(&rest[1], "INDEX KEY PRIMARY FOREIGN PARTITION")
            && is_any(&rest[0], "DROP RENAME")
        {
        } else if eat(rest, "DROP") {
            self.drop_column(&column(rest)?);
        } else if eat(rest, "RENAME") {
            let (old, _, new) = (column(rest)?, eat(rest, "TO"), name(rest)?);
            self.rename_column(&old, &new);
        } else if eat(rest, "MODIFY") {
            eat(rest, "COLUMN");
            self.define(rest, engine, at);
        } else if eat(rest, "CHANGE") {
            let (old, new) = (column(rest)?, name(&mut &**rest)?);
            self.rename_column(&old, &new);
            self.define(rest, engine, at);
        } else if eat(rest, "ALTER") {
            let own = column(rest)?;
            if eat(rest, "TYPE") || eat(rest, "SET DATA TYPE") {
                let end = rest.iter().position(|it| is_any(it, "USING COLLATE")).unwrap_or(rest.len());
                let (holds, column) =
                    (Holds::of(&parse(&rest[..end], |it| it.parse_data_type())?, at), self.column(&own, at));
                (column.holds, column.place) = (holds, at.clone());
            } else if eat(rest, "SET DEFAULT") || eat(rest, "DROP DEFAULT") {
                self.column(&own, at).default = parse(rest, |it| it.parse_expr()).and_then(|it| default(&it, at));
            } else {
                is_any(rest.first()?, "SET DROP ADD RESET RESTART DEFERRABLE NOT").then_some(())?;
            }
        } else {
            let others =
                "ENABLE DISABLE FORCE NO OWNER SET RESET REPLICA CLUSTER VALIDATE ATTACH DETACH ENGINE CONVERT";
            is_any(rest.first()?, others).then_some(())?;
        }
        Some(())
    }

    fn drop_check(&mut self, name: &str, is_certain: bool, at: &Mark) {
        let before = self.checks.len();
        self.checks.retain(|it| !it.name.eq_ignore_ascii_case(name));
        // A naming convention may have given one of its checks a name that the history does not show.
        let name = name.to_lowercase();
        let has = |parts: &[&str]| name.split('_').any(|it| parts.contains(&it));
        if self.checks.len() == before && is_certain && !has(&KEYS) {
            self.lose_check(
                &|own| has(&["ck", "chk", "check"]) && own.len() > 2 && name.contains(&own.to_lowercase()),
                at,
            );
        }
    }

    /// A statement drops one of its constraints, and does not show which.
    pub fn lose_check(&mut self, is_named: &dyn Fn(&str) -> bool, at: &Mark) {
        for check in self.checks.iter_mut().filter(|it| !matches!(it.fate, Fate::Doubted(_))) {
            let is_likely = is_named(&check.name) || check.limits.iter().any(|it| is_named(&it.0));
            check.fate = if is_likely { Fate::Doubted } else { Fate::Unsure }(at.clone());
        }
    }

    pub fn drop_column(&mut self, name: &str) {
        self.columns.retain(|it| !it.name.eq_ignore_ascii_case(name));
        self.checks.retain(|check| !check.limits.iter().any(|it| it.0.eq_ignore_ascii_case(name)));
    }

    fn rename_column(&mut self, old: &str, new: &str) {
        let checked = self.checks.iter_mut().flat_map(|it| &mut it.limits).map(|it| &mut it.0);
        let names = self.columns.iter_mut().map(|it| &mut it.name).chain(checked);
        names.filter(|it| it.eq_ignore_ascii_case(old)).for_each(|it| new.clone_into(it));
    }
}
