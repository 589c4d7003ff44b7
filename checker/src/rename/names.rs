//! The same words in another case: `ON_HOLD` for `PAUSED`, when `paused` becomes `on_hold`.

use std::ops::Range;

use heck::{ToKebabCase, ToLowerCamelCase, ToShoutyKebabCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

type Case = fn(&str) -> String;

const CASES: [Case; 7] = [
    str::to_owned,
    |it| it.to_shouty_snake_case(),
    |it| it.to_upper_camel_case(),
    |it| it.to_snake_case(),
    |it| it.to_lower_camel_case(),
    |it| it.to_kebab_case(),
    |it| it.to_shouty_kebab_case(),
];

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|it: char| it.is_alphabetic() || it == '_')
        && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

/// Each way to write `old`, with `new` written likewise.
pub(super) fn respellings<'t>(old: &'t str, new: &'t str) -> impl Iterator<Item = (String, String)> + 't {
    CASES.iter().map(move |case| (case(old), case(new))).filter(|it| !it.0.is_empty() && !it.1.is_empty())
}

/// What a member that is called `name` after `old` should be called. Where one word fits several cases, the one that
/// most of its `siblings` have is taken. Each of those is a name and a value.
pub(super) fn of_member(name: &str, old: &str, new: &str, siblings: &[(&str, &str)]) -> Option<String> {
    let fitting = CASES.iter().filter(|case| case(old) == name && is_identifier(&case(new)));
    Some(fitting.rev().max_by_key(|case| siblings.iter().filter(|it| case(it.1) == it.0).count())?(new))
}

/// Where `text` has `wanted` with no letter, digit or `_` on either side.
pub(super) fn whole<'t>(text: &'t str, wanted: &'t str) -> impl Iterator<Item = Range<usize>> + 't {
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let all = text.match_indices(wanted).map(|(at, it)| at..at + it.len());
    all.filter(move |it| !text[..it.start].ends_with(is_word) && !text[it.end..].starts_with(is_word))
}
