//! SQL that is no whole statement, since code splices clauses into it or adds it to another. Each clause is read on its
//! own.

use sqlparser::ast::Visit;
use sqlparser::tokenizer::Token;
use vocable_ir::Named;

use super::placeholder::{SPLICE, normalised};
use super::query::{Reader, Scope, is_statement};
use super::token::{depths, eat, enclosed, is, is_any, last, listed, name, parse};

const CONDITIONS: &str = "WHERE AND OR ON HAVING WHEN";
/// How many tokens of a condition are tried.
const MAX_CONDITION: usize = 64;

/// What follows each of some keywords.
fn after<'t>(tokens: &'t [Token], keywords: &'t str) -> impl Iterator<Item = &'t [Token]> {
    tokens.iter().enumerate().filter(|(_, it)| is_any(it, keywords)).map(|(at, _)| &tokens[at + 1..])
}

/// Up to the next clause.
fn clause(rest: &[Token]) -> &[Token] {
    let is_end = |it: &Token| is_any(it, "WHERE RETURNING ORDER GROUP LIMIT HAVING JOIN ON AND OR UNION FROM");
    &rest[..rest.iter().position(is_end).unwrap_or(rest.len())]
}

fn is_spliced(token: &Token) -> bool {
    matches!(token, Token::Word(it) if it.value.starts_with(SPLICE))
}

/// The tables that a statement names. The first is the one that it writes.
fn tables(tokens: &[Token]) -> Scope {
    let aliased = |mut rest: &[Token]| {
        let own = name(&mut rest).map_or(SPLICE.to_owned(), |it| last(&it).to_owned());
        eat(&mut rest, "AS");
        [(own.clone(), own.clone()), (name(&mut rest).unwrap_or_default(), own)]
    };
    let named = after(tokens, "FROM JOIN INTO UPDATE")
        .filter(|rest| rest.first().is_none_or(|it| !is(it, "SET") && *it != Token::LParen));
    named.flat_map(aliased).collect()
}

impl Reader {
    /// A clause such as `AND status = 'paid'`, which is about the tables of the first statement among `others`.
    pub(super) fn fragment(&mut self, tokens: &[Token], others: &[String]) {
        // A sentence starts with one capital.
        let is_sql = |text: &&String| {
            let first = text.split_whitespace().next().unwrap_or_default();
            is_statement(&Token::make_word(first, None))
                && (first == first.to_uppercase() || first == first.to_lowercase())
        };
        let whole = others.iter().find(is_sql).and_then(|it| normalised(it)).unwrap_or_default();
        // It is no part of a subquery.
        let outer =
            Vec::from_iter(depths(&whole).filter(|it| it.0 == 0 || *it.1 == Token::LParen).map(|it| it.1.clone()));
        let own = tables(&outer);
        let updated = Vec::from_iter(own.first().filter(|_| is(&outer[0], "UPDATE")).map(|it| it.1.clone()));
        self.scopes.push(own);
        let own = &tokens[tokens.iter().take_while(|it| is_spliced(it)).count()..];
        match own {
            [first, rest @ ..] if is(first, "SET") || *first == Token::Comma && !updated.is_empty() => {
                self.assignments(&updated, clause(rest));
                self.conditions(rest);
            }
            _ if let Some(whole) = parse(tokens, |it| it.parse_expr()) => _ = whole.visit(self),
            [first, ..] if is_any(first, CONDITIONS) || is_any(first, "JOIN LEFT INNER") => self.conditions(own),
            _ => {}
        }
        self.scopes.pop();
    }

    /// A statement that does not parse.
    pub(super) fn broken(&mut self, tokens: &[Token]) {
        let own = tables(tokens);
        let written = Vec::from_iter(own.first().map(|it| it.1.clone()));
        self.scopes.push(own);
        after(tokens, "SET").for_each(|rest| self.assignments(&written, clause(rest)));
        after(tokens, "INTO").filter(|_| !is(&tokens[0], "SELECT")).for_each(|rest| self.inserted(&written, rest));
        self.conditions(tokens);
        self.scopes.pop();
    }

    fn inserted(&mut self, tables: &[String], mut rest: &[Token]) {
        let columns = name(&mut rest).and_then(|_| enclosed(&mut rest)).map(listed).unwrap_or_default();
        if columns.is_empty() && rest.first().is_none_or(is_spliced) {
            return self.assignments(tables, &rest[..rest.len().min(1)]);
        }
        let values = eat(&mut rest, "VALUES").then(|| enclosed(&mut rest)).flatten().map(listed);
        let values = values.filter(|it| it.len() == columns.len() && rest.first() != Some(&Token::Comma));
        for (position, mut column) in columns.into_iter().enumerate() {
            let value = values.as_ref().and_then(|it| parse(it[position], |it| it.parse_expr()));
            name(&mut column).into_iter().for_each(|it| self.write(tables, Named::Name(it), value.as_ref()));
        }
    }

    fn assignments(&mut self, tables: &[String], tokens: &[Token]) {
        // Other code adds them.
        if tokens.is_empty() {
            self.write(tables, Named::Any, None);
        }
        for clause in listed(tokens) {
            let assignment = |tokens: &[Token]| parse(tokens, |it| it.parse_assignment());
            // What is spliced in after a whole assignment is the statement's next clause.
            let whole = clause.split_last().filter(|it| is_spliced(it.0)).and_then(|it| assignment(it.1));
            match (whole.or_else(|| assignment(clause)), clause) {
                (Some(assignment), _) => self.assign(tables, &[assignment]),
                (_, [only]) if is_spliced(only) || matches!(only, Token::Placeholder(_)) => {
                    self.write(tables, Named::Any, parse(clause, |it| it.parse_expr()).as_ref());
                }
                _ if let Some(column) = name(&mut &*clause) => {
                    self.write(tables, Named::Name(last(&column).to_owned()), None);
                }
                _ => {}
            }
        }
    }

    fn conditions(&mut self, tokens: &[Token]) {
        for rest in after(tokens, CONDITIONS) {
            let rest = clause(&rest[rest.iter().take_while(|it| **it == Token::LParen).count()..]);
            let mut longest_first = (3..=rest.len().min(MAX_CONDITION)).rev();
            _ = longest_first.find_map(|end| parse(&rest[..end], |it| it.parse_expr())).map(|it| it.visit(self));
        }
    }
}
