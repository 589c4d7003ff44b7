//! Runs a migration's statements against a catalogue.

use std::ops::Range;

use sqlparser::ast::{AlterTypeAddValuePosition, AlterTypeOperation, Statement, TableConstraint};
use sqlparser::dialect::{Dialect, GenericDialect, MySqlDialect, SQLiteDialect};
use sqlparser::tokenizer::Token;
use vocable_ir::{Mark, ascii_words_in};

use super::catalogue::{Catalogue, Engine, position, spelt};
use super::table::{Holds, Table, VALUE};
use super::token::{eat, enclosed, is, is_any, last, listed, name, parse, tokens};

/// The statements that change no table's or type's definition start with one of these.
const HARMLESS: &str = "SELECT INSERT UPDATE DELETE WITH REPLACE MERGE TRUNCATE COPY PRAGMA SET RESET COMMENT GRANT \
    REVOKE BEGIN START COMMIT END SAVEPOINT RELEASE ROLLBACK VACUUM ANALYZE REINDEX REFRESH CLUSTER LOCK UNLOCK USE \
    NOTIFY CALL CREATE ALTER DROP";

fn has(text: &str, keywords: &str) -> bool {
    ascii_words_in(text).any(|(_, word)| keywords.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
}

/// Whether some text may hold a statement that changes a set.
fn may_alter(text: &str) -> bool {
    has(text, "ALTER CREATE DROP") && has(text, "TYPE DOMAIN CHECK CONSTRAINT ENUM RENAME COLUMN")
}

/// Where a statement about a table or a type starts.
fn definition(statement: &[Token]) -> Option<usize> {
    statement.windows(2).position(|it| is_any(&it[0], "CREATE ALTER DROP") && is_any(&it[1], "TABLE TYPE DOMAIN"))
}

impl Catalogue {
    /// `place` gives the mark of some bytes of `script`.
    pub fn run(&mut self, script: &str, place: &dyn Fn(Range<usize>) -> Mark) {
        let dialect: &dyn Dialect = match self.engine {
            Engine::Postgres => &GenericDialect,
            Engine::Sqlite if !script.contains("$$") => &SQLiteDialect {},
            Engine::Sqlite => &GenericDialect,
            Engine::MySql => &MySqlDialect {},
        };
        let (mut all, stop) = tokens(script, dialect);
        // A line that starts with a backslash is for psql.
        let mut command_end = 0;
        all.retain(|(token, bytes)| {
            if *token == Token::Backslash {
                command_end = script[bytes.start..].find('\n').map_or(script.len(), |end| bytes.start + end);
            }
            bytes.start >= command_end
        });
        let mut statements: Vec<_> = all.split(|it| it.0 == Token::SemiColon).collect();
        let unfinished = stop.map(|stop| statements.pop().and_then(|it| it.first()).map_or(stop, |it| it.1.start));
        for statement in statements {
            let Some(bytes) = statement.first().zip(statement.last()).map(|(first, last)| first.1.start..last.1.end)
            else {
                continue;
            };
            let own: Vec<Token> = statement.iter().map(|it| it.0.clone()).collect();
            self.statement(&own, &script[bytes.clone()], &place(bytes));
        }
        unfinished.into_iter().for_each(|start| self.doubt(&script[start..], &place(start..script.len())));
    }

    fn statement(&mut self, statement: &[Token], text: &str, at: &Mark) {
        let body =
            statement.iter().find_map(|it| if let Token::DollarQuotedString(it) = it { Some(&it.value) } else { None });
        match (statement, body) {
            ([first, ..], Some(body)) if is(first, "DO") => self.block(body, at),
            ([first, ..], Some(body)) if is(first, "CREATE") => {
                let mut rest = statement
                    .iter()
                    .position(|it| is_any(it, "FUNCTION PROCEDURE"))
                    .map_or(&[][..], |it| &statement[it + 1..]);
                let function = name(&mut rest).filter(|_| may_alter(body));
                self.functions.extend(function.map(|it| (last(&it).to_lowercase(), body.clone())));
            }
            _ if self.apply(statement, at).is_some() => {}
            _ => {
                let is_call = is_any(&statement[0], "SELECT CALL PERFORM");
                let called = self.functions.iter().filter(|(name, _)| is_call && has(text, name));
                let bodies: String = called.map(|(_, body)| format!(" {body}")).collect();
                let edits_catalogue = is_any(&statement[0], "INSERT UPDATE DELETE")
                    && statement.iter().take(4).any(|it| is_any(it, "pg_enum sqlite_master sqlite_schema"));
                // MySQL keeps a statement in a variable, to run it on a condition.
                let is_prepared = is(&statement[0], "SET") && may_alter(text) && has(text, "ENUM CHECK");
                if !is_any(&statement[0], HARMLESS)
                    || is_prepared
                    || definition(statement).is_some()
                    || edits_catalogue
                    || !bodies.is_empty()
                {
                    self.doubt(&(text.to_owned() + &bodies), at);
                }
            }
        }
    }

    /// The body of a `DO`. Its conditions are taken to keep a statement from running twice.
    fn block(&mut self, body: &str, at: &Mark) {
        let (all, stop) = tokens(body, &GenericDialect);
        let all: Vec<Token> = all.into_iter().map(|it| it.0).collect();
        let is_dynamic = all.iter().any(|it| is(it, "EXECUTE")) && may_alter(body);
        // The usual way to drop a check that the database has named is to look its name up.
        let executed = all.split(|it| *it == Token::SemiColon).filter(|it| it.iter().any(|it| is(it, "EXECUTE")));
        let only_drops = executed
            .map(|it| it.iter().map(|it| format!("{it} ")).collect::<String>())
            .all(|it| it.to_uppercase().contains("DROP CONSTRAINT") && !has(&it, "ADD TYPE RENAME COLUMN"));
        for table in self.tables.values_mut().filter(|it| is_dynamic && only_drops && has(body, last(&it.name))) {
            table.lose_check(&|name| has(body, name), at);
        }
        let mut is_read = stop.is_none() && (!is_dynamic || only_drops);
        for statement in all.split(|it| *it == Token::SemiColon) {
            is_read &= definition(statement).is_none_or(|start| self.apply(&statement[start..], at).is_some());
        }
        if !is_read {
            self.doubt(body, at);
        }
    }

    /// `None` for a statement that is about no table or type, or cannot be read.
    fn apply(&mut self, statement: &[Token], at: &Mark) -> Option<()> {
        let rest = &mut &*statement;
        // With a semicolon left out, two statements come as one.
        definition(&statement[1..]).is_none().then_some(())?;
        if eat(rest, "CREATE") {
            _ = (eat(rest, "OR REPLACE"), eat(rest, "UNLOGGED"));
            if eat(rest, "TABLE") { self.create_table(rest, at) } else { self.create_type(statement, at) }
        } else if eat(rest, "ALTER TABLE") {
            _ = (eat(rest, "IF EXISTS"), eat(rest, "ONLY"));
            self.alter_table(&name(rest)?, rest, at)
        } else if eat(rest, "ALTER TYPE") || eat(rest, "ALTER DOMAIN") {
            self.alter_type(&name(rest)?, rest, statement, at)
        } else if eat(rest, "RENAME TABLE") {
            listed(rest).into_iter().try_for_each(|mut pair| {
                let (old, _, new) = (name(&mut pair)?, eat(&mut pair, "TO"), name(&mut pair)?);
                rename(&mut self.tables, &old, &new);
                Some(())
            })
        } else if eat(rest, "DROP")
            && let [kind, names @ ..] = *rest
            && is_any(kind, "TABLE TYPE DOMAIN")
        {
            let mut names = names;
            eat(&mut names, "IF EXISTS");
            listed(names).into_iter().try_for_each(|mut it| {
                self.drop(&name(&mut it)?.to_lowercase(), is(kind, "TABLE"));
                Some(())
            })
        } else {
            None
        }
    }

    fn drop(&mut self, name: &str, is_table: bool) {
        let dropped = if is_table { &mut self.tables } else { &mut self.types }.shift_remove(name);
        self.changes += usize::from(dropped.is_some());
        // It can only have gone with the columns that had it.
        for table in self.tables.values_mut().filter(|_| !is_table) {
            let typed = table
                .columns
                .iter()
                .filter(|it| matches!(&it.holds, Holds::Type(own) if own.eq_ignore_ascii_case(name)));
            typed.map(|it| it.name.clone()).collect::<Vec<_>>().iter().for_each(|it| table.drop_column(it));
        }
    }

    fn create_table(&mut self, rest: &mut &[Token], at: &Mark) -> Option<()> {
        eat(rest, "IF NOT EXISTS");
        let own = name(rest)?;
        if self.tables.contains_key(&own.to_lowercase()) {
            return Some(());
        }
        let is_copy = eat(rest, "LIKE") || eat(rest, "PARTITION OF");
        let copied = |name: String| position(&self.tables, &name).map(|it| self.tables[it].clone());
        let mut table = is_copy.then(|| copied(name(rest)?)).flatten().unwrap_or(Table::new("", false));
        let clauses = enclosed(rest).map(listed);
        table.is_whole |= clauses.is_some() && !is_copy;
        table.name.clone_from(&own);
        let mut clauses = clauses.unwrap_or_default();
        let parents = eat(rest, "INHERITS").then(|| enclosed(rest)).flatten().map(listed).unwrap_or_default();
        let likes = clauses
            .extract_if(.., |it| is(&it[0], "LIKE"))
            .map(|it| (&it[1..], it.iter().any(|it| is_any(it, "ALL CONSTRAINTS"))));
        for (mut source, has_checks) in parents.into_iter().map(|it| (it, true)).chain(likes).collect::<Vec<_>>() {
            let source = copied(name(&mut source)?).unwrap_or(Table::new("", false));
            table.is_whole &= source.is_whole;
            table.columns.extend(source.columns);
            table.checks.extend(source.checks.into_iter().filter(|_| has_checks));
        }
        // A constraint may stand before the column that it is about.
        let (constraints, columns): (Vec<_>, Vec<_>) = clauses.into_iter().partition(|it| Table::is_constraint(it));
        columns.into_iter().chain(constraints).for_each(|clause| table.add(clause, self.engine, at));
        self.changes += 1;
        self.tables.insert(own.to_lowercase(), table);
        Some(())
    }

    fn alter_table(&mut self, own: &str, rest: &mut &[Token], at: &Mark) -> Option<()> {
        self.changes += 1;
        if eat(rest, "RENAME TO") || eat(rest, "RENAME AS") {
            rename(&mut self.tables, own, &name(rest)?);
            return Some(());
        }
        let known = position(&self.tables, own)
            .unwrap_or_else(|| self.tables.insert_full(own.to_lowercase(), Table::new(own, false)).0);
        listed(rest).into_iter().for_each(|action| self.tables[known].alter(action, self.engine, at));
        Some(())
    }

    fn create_type(&mut self, statement: &[Token], at: &Mark) -> Option<()> {
        let rest = &mut statement.get(2..).filter(|_| is_any(&statement[1], "TYPE DOMAIN"))?;
        let mut made = Table::new(&name(rest)?, true);
        made.column(VALUE, at);
        match parse(statement, |it| it.parse_statement()) {
            Some(Statement::CreateDomain(domain)) => {
                made.columns[0].holds = Holds::of(&domain.data_type, at);
                for constraint in &domain.constraints {
                    if let TableConstraint::Check(check) = constraint {
                        made.add_check(None, check, self.engine, at);
                    }
                }
            }
            Some(Statement::CreateType {
                representation: Some(sqlparser::ast::UserDefinedTypeRepresentation::Enum { labels }),
                ..
            }) if labels.iter().all(|it| it.quote_style == Some('\'')) => {
                made.columns[0].holds = Holds::Listed(labels.iter().map(|it| spelt(&it.value, at)).collect());
            }
            _ if is(&statement[1], "TYPE") && !rest.iter().any(|it| is(it, "ENUM")) => return Some(()),
            _ => made.doubt(&|_| true, at),
        }
        self.changes += 1;
        self.types.entry(made.name.to_lowercase()).or_insert(made);
        Some(())
    }

    fn alter_type(&mut self, own: &str, rest: &mut &[Token], statement: &[Token], at: &Mark) -> Option<()> {
        self.changes += 1;
        if eat(rest, "OWNER TO") || eat(rest, "SET") || eat(rest, "DROP DEFAULT") || eat(rest, "DROP NOT NULL") {
            return Some(());
        }
        let Some(known) = position(&self.types, own) else {
            // What made it is not in the history, so its other values are not known.
            let mut unseen = Table::new(own, false);
            unseen.column(VALUE, at).doubt = Some(at.clone());
            self.types.extend(eat(rest, "ADD").then(|| (own.to_lowercase(), unseen)));
            return Some(());
        };
        let is_typed = |holds: &Holds| matches!(holds, Holds::Type(it) if last(it).eq_ignore_ascii_case(last(own)));
        if eat(rest, "RENAME TO") {
            let new = rename(&mut self.types, own, &name(rest)?)?;
            let columns = self.tables.values_mut().chain(self.types.values_mut()).flat_map(|it| &mut it.columns);
            columns.filter(|it| is_typed(&it.holds)).for_each(|it| it.holds = Holds::Type(new.clone()));
            return Some(());
        }
        let Holds::Listed(members) = &mut self.types[known].columns[0].holds else {
            self.types[known].alter(rest, self.engine, at);
            return Some(());
        };
        let Statement::AlterType(altered) = parse(statement, |it| it.parse_statement())? else { return None };
        let place = |text: &str| members.iter().position(|it| it.text == text);
        match altered.operation {
            AlterTypeOperation::AddValue(added) if added.value.quote_style == Some('\'') => {
                let before = match &added.position {
                    Some(AlterTypeAddValuePosition::Before(other)) => place(&other.value),
                    Some(AlterTypeAddValuePosition::After(other)) => place(&other.value).map(|it| it + 1),
                    None => None,
                };
                if place(&added.value.value).is_none() {
                    members.insert(before.unwrap_or(members.len()), spelt(&added.value.value, at));
                }
            }
            AlterTypeOperation::RenameValue(renamed)
                if [&renamed.from, &renamed.to].iter().all(|it| it.quote_style == Some('\'')) =>
            {
                let (old, new) = (renamed.from.value, renamed.to.value);
                place(&old).filter(|_| place(&new).is_none()).into_iter().for_each(|it| members[it] = spelt(&new, at));
                // A default or a check on such a column refers to the member, and not to its spelling.
                for Table { columns, checks, .. } in self.tables.values_mut() {
                    let defaults = columns.iter_mut().filter(|it| is_typed(&it.holds)).flat_map(|it| &mut it.default);
                    defaults.filter(|it| it.text == old.as_str()).for_each(|it| *it = spelt(&new, at));
                    let limits = checks.iter_mut().flat_map(|it| &mut it.limits);
                    let own =
                        limits.filter(|(name, _)| columns.iter().any(|it| it.name == *name && is_typed(&it.holds)));
                    own.flat_map(|it| it.1.texts_mut()).filter(|it| **it == old).for_each(|it| it.clone_from(&new));
                }
            }
            _ => return None,
        }
        Some(())
    }
}

/// Gives the new name, in the old one's schema.
fn rename(all: &mut indexmap::IndexMap<String, Table>, old: &str, new: &str) -> Option<String> {
    let (_, mut table) = all.shift_remove_index(position(all, old)?)?;
    table.name = table.name.rsplit_once('.').map_or(new.to_owned(), |(schema, _)| format!("{schema}.{}", last(new)));
    let name = table.name.clone();
    all.insert(name.to_lowercase(), table);
    Some(name)
}
