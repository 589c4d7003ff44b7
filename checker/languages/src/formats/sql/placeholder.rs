//! A query's tokens, with the many spellings of a bound parameter made into one.

use sqlparser::dialect::GenericDialect;
use sqlparser::tokenizer::Token;
use vocable_ir::Operand;

use super::token::tokens;

/// With a position after it, the name that stands where code splices a value in.
pub(super) const SPLICE: &str = "__spliced_";

pub(super) fn joined(parts: &[Option<&str>]) -> String {
    let part =
        |(position, part): (usize, &Option<&str>)| part.map_or_else(|| format!("{SPLICE}{position}"), str::to_owned);
    parts.iter().enumerate().map(part).collect()
}

/// A parameter becomes `$0` for a position, `$+0` for a rank, or `$:name`.
pub(super) fn normalised(text: &str) -> Option<Vec<Token>> {
    let (all, None) = tokens(text, &GenericDialect) else { return None };
    let mut all: Vec<Token> = all.into_iter().map(|it| it.0).collect();
    // A query builder adds the parameter itself.
    all.extend(matches!(all.last(), Some(Token::Eq | Token::Neq)).then(|| Token::Placeholder(format!("${SPLICE}"))));
    let (mut rest, mut found, mut count) = (&all[..], Vec::new(), 0usize);
    let mut next = || format!("${}", (count += 1, count - 1).1);
    while let Some(first) = rest.first() {
        // A driver puts a list in parentheses of its own.
        let is_list = found.last().is_some_and(|it| super::token::is(it, "IN"));
        let (name, length) = match rest {
            [Token::Mod, Token::Word(it), ..] if it.value == "s" => (next(), 2),
            [Token::Mod, Token::LParen, Token::Word(it), Token::RParen, Token::Word(_), ..] => {
                (format!("$:{}", it.value), 5)
            }
            [Token::Colon, Token::Word(it), ..] => (format!("$:{}", it.value), 2),
            // TypeORM spreads a list so.
            [Token::Colon, Token::Period, Token::Period, Token::Period, Token::Word(it), ..] => {
                (format!("$:{}", it.value), 5)
            }
            [Token::Word(it), ..] if it.quote_style.is_none() && it.value.starts_with('@') => {
                (format!("$:{}", &it.value[1..]), 1)
            }
            [Token::Question, ..] => (next(), 1),
            [Token::Placeholder(it), ..] => match (&it[1..], it[1..].parse::<usize>()) {
                ("", _) => (next(), 1),
                (name, _) if name.starts_with(SPLICE) => (next().replace('$', "$+"), 1),
                (_, Ok(number)) => (format!("${}", number.saturating_sub(1)), 1),
                (name, _) => (format!("$:{name}"), 1),
            },
            [Token::Word(it), ..] if it.value.starts_with(SPLICE) && is_list => {
                found.extend([Token::LParen, first.clone(), Token::RParen]);
                rest = &rest[1..];
                continue;
            }
            _ => {
                found.push(first.clone());
                rest = &rest[1..];
                continue;
            }
        };

        found.extend(
            is_list
                .then_some(Token::LParen)
                .into_iter()
                .chain([Token::Placeholder(name)])
                .chain(is_list.then_some(Token::RParen)),
        );
        rest = &rest[length..];
    }
    Some(found)
}

pub(super) fn parameter(placeholder: &str) -> Operand {
    match placeholder.split_at_checked(2) {
        Some(("$:", name)) => Operand::Keyword(name.to_owned()),
        Some(("$+", rank)) => rank.parse().map_or(Operand::Computed, Operand::Counted),
        _ => placeholder[1..].parse().map_or(Operand::Computed, Operand::Position),
    }
}

/// What a name or a string stands for, if code splices any of it in.
pub(super) fn spliced(text: &str) -> Option<Operand> {
    let position = text.strip_prefix(SPLICE).and_then(|it| it.parse().ok());
    text.contains(SPLICE).then(|| position.map_or(Operand::Computed, Operand::Spliced))
}
