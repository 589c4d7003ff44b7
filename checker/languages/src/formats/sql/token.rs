//! Tokens, and sqlparser's grammar for a run of them.

use std::ops::Range;

use sqlparser::ast::{Expr, ObjectName, Value};
use sqlparser::dialect::{Dialect, GenericDialect, MySqlDialect, PostgreSqlDialect, SQLiteDialect};
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Location, Token, Tokenizer};

/// A chain of operators nests as deep as it is long. Strings, numbers and commas are not counted.
const MAX_TOKENS: usize = 2_000;
/// The keywords that a table or a column is apt to be named after.
const RESERVED: &str =
    "user order group table check constraint column primary unique foreign like key index exclude default";

/// The tokens of `text` without blanks and comments, each with its bytes. Also where it could not go on.
pub(super) fn tokens(text: &str, dialect: &dyn Dialect) -> (Vec<(Token, Range<usize>)>, Option<usize>) {
    let mut all = Vec::new();
    let outcome = Tokenizer::new(dialect, text).tokenize_with_location_into_buf(&mut all);
    let (mut letters, mut here, mut offset) = (text.chars(), (1, 1), 0);
    let mut reach = |to: Location| {
        while here < (to.line, to.column)
            && let Some(letter) = letters.next()
        {
            here = if letter == '\n' { (here.0 + 1, 1) } else { (here.0, here.1 + 1) };
            offset += letter.len_utf8();
        }
        offset
    };
    let placed = all.into_iter().map(|it| (it.token, reach(it.span.start)..reach(it.span.end)));
    let kept: Vec<_> = placed.filter(|it| !matches!(it.0, Token::Whitespace(_))).collect();
    let stop = outcome.is_err().then(|| kept.last().map_or(0, |it| it.1.end));
    (kept, stop)
}

/// What `read` makes of all of `tokens`, in the first dialect in which it can.
pub(super) fn parse<T>(tokens: &[Token], read: impl Fn(&mut Parser) -> Result<T, ParserError>) -> Option<T> {
    let is_counted = |it: &&Token| !matches!(it, Token::SingleQuotedString(_) | Token::Number(..) | Token::Comma);
    (tokens.iter().filter(is_counted).count() <= MAX_TOKENS).then_some(())?;
    let dialects: [&dyn Dialect; 4] = [&PostgreSqlDialect {}, &SQLiteDialect {}, &MySqlDialect {}, &GenericDialect];
    dialects.into_iter().find_map(|dialect| {
        let mut parser = Parser::new(dialect).with_tokens(tokens.to_vec());
        read(&mut parser).ok().filter(|_| parser.peek_token().token == Token::EOF)
    })
}

pub(super) fn is(token: &Token, keyword: &str) -> bool {
    matches!(token, Token::Word(it) if it.quote_style.is_none() && it.value.eq_ignore_ascii_case(keyword))
}

pub(super) fn is_any(token: &Token, keywords: &str) -> bool {
    keywords.split(' ').any(|it| is(token, it))
}

/// Takes the keywords in `phrase` off the front, if they are all there.
pub(super) fn eat(tokens: &mut &[Token], phrase: &str) -> bool {
    let count = phrase.split(' ').count();
    let is_there = tokens.len() >= count && phrase.split(' ').zip(*tokens).all(|(keyword, token)| is(token, keyword));
    *tokens = &tokens[if is_there { count } else { 0 }..];
    is_there
}

/// Takes a dotted name off the front. It leaves out a default schema.
pub(super) fn name(tokens: &mut &[Token]) -> Option<String> {
    let mut parts = Vec::new();
    loop {
        let (first, rest) = tokens.split_first()?;
        match first {
            Token::Word(it) => parts.push(it.value.as_str()),
            // SQLite takes a string for a name.
            Token::SingleQuotedString(text) | Token::DoubleQuotedString(text) => parts.push(text),
            _ => return None,
        }
        *tokens = rest.strip_prefix(&[Token::Period]).unwrap_or(rest);
        if tokens.len() == rest.len() {
            return Some(dotted(&parts));
        }
    }
}

fn dotted(parts: &[&str]) -> String {
    parts[usize::from(matches!(parts, ["public" | "main", _]))..].join(".")
}

pub(super) fn object_name(name: &ObjectName) -> String {
    dotted(&name.0.iter().filter_map(|it| it.as_ident()).map(|it| it.value.as_str()).collect::<Vec<_>>())
}

/// A name without its schema or table.
pub(super) fn last(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Each token, with how many brackets are open after it.
pub(super) fn depths(tokens: &[Token]) -> impl Iterator<Item = (usize, &Token)> {
    tokens.iter().scan(0usize, |depth, token| {
        *depth += usize::from(matches!(token, Token::LParen | Token::LBracket));
        *depth = depth.saturating_sub(usize::from(matches!(token, Token::RParen | Token::RBracket)));
        Some((*depth, token))
    })
}

/// The parts between the commas that are in no brackets.
pub(super) fn listed(tokens: &[Token]) -> Vec<&[Token]> {
    let commas = depths(tokens).enumerate().filter(|(_, it)| *it == (0, &Token::Comma)).map(|(at, _)| at);
    let ends = commas.chain([tokens.len()]);
    ends.scan(0, |start, end| Some(&tokens[std::mem::replace(start, end + 1)..end]))
        .filter(|it| !it.is_empty())
        .collect()
}

/// Takes a pair of parentheses off the front, and gives what is in them.
pub(super) fn enclosed<'t>(tokens: &mut &'t [Token]) -> Option<&'t [Token]> {
    let end = depths(tokens).position(|(depth, _)| depth == 0).filter(|_| tokens[0] == Token::LParen)?;
    let inner = &tokens[1..end];
    *tokens = &tokens[end + 1..];
    Some(inner)
}

/// An expression without its casts and parentheses.
pub(super) fn bare(mut expr: &Expr) -> &Expr {
    while let Expr::Nested(inner)
    | Expr::Cast { expr: inner, .. }
    | Expr::Collate { expr: inner, .. }
    | Expr::Prefixed { value: inner, .. } = expr
    {
        expr = inner;
    }
    expr
}

pub(super) fn text_of(expr: &Expr) -> Option<String> {
    match bare(expr) {
        Expr::Value(it) if !matches!(it.value, Value::Placeholder(_)) => it.value.clone().into_string(),
        // MySQL's `_utf8mb4'paid'` is read so in the other dialects.
        Expr::TypedString(it) => it.value.value.clone().into_string(),
        _ => None,
    }
}

/// A string as SQL spells it.
pub fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// A dotted name as SQL spells it.
pub fn identifier(name: &str) -> String {
    let part = |part: &str| {
        let is_plain = part.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9' | b'_'))
            && !RESERVED.split(' ').any(|it| it == part);
        if is_plain { part.to_owned() } else { format!("\"{}\"", part.replace('"', "\"\"")) }
    };
    name.split('.').map(part).collect::<Vec<_>>().join(".")
}
