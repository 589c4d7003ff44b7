//! Keeps each answer within its budget.

use crate::failure::Failure;

/// About 2,000 tokens.
const MAX_BYTES: usize = 8_000;
/// For the line that says how to go on.
const RESERVE: usize = 100;

/// Whole lines, where those fit.
fn pages(mut text: &str) -> Vec<&str> {
    let mut pages = Vec::new();
    while text.len() > MAX_BYTES - RESERVE {
        let most = text.floor_char_boundary(MAX_BYTES - RESERVE);
        let (page, rest) = text.split_at(text[..most].rfind('\n').map_or(most, |it| it + 1));
        pages.push(page);
        text = rest;
    }
    pages.push(text);
    pages
}

/// `number` counts from 1.
pub(super) fn of(text: &str, number: usize) -> Result<String, Failure> {
    let pages = pages(text);
    let (all, next) = (pages.len(), number.saturating_add(1));
    let missing = || Failure::Arguments(format!("there is no page {number}, since the answer has {all}"));
    let page = number.checked_sub(1).and_then(|it| pages.get(it)).ok_or_else(missing)?;
    Ok(match number < all {
        true => format!("{page}[Page {number} of {all}. Call again with \"page\": {next} for more.]"),
        false => (*page).to_owned(),
    })
}

pub(super) fn first(text: &str) -> &str {
    pages(text)[0]
}
