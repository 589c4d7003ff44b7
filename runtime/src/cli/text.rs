//! Spells values for a person.

use std::borrow::Cow;

/// One line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.chars().map(|it| if it.is_control() { it.escape_default().to_string() } else { it.to_string() }).collect()
}

/// Keeps the indentation of a line that [`printable`] is to show.
pub fn untabbed(line: &str) -> String {
    line.replace('\t', "    ")
}

/// A line that a command has printed, set off from ours.
pub fn barred(line: &str) -> String {
    format!("  | {}", untabbed(line))
}

/// As one word of a shell's.
pub fn quoted(word: &str) -> Cow<'_, str> {
    shlex::try_quote(word).unwrap_or_default()
}

pub fn count(number: impl TryInto<i64>, noun: &str) -> String {
    match number.try_into().unwrap_or(i64::MAX) {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// In UTC, to the second.
pub fn time(milliseconds: i64) -> String {
    jiff::Timestamp::from_second(milliseconds.div_euclid(1000))
        .map_or_else(|_| milliseconds.to_string(), |it| it.to_string())
}

pub fn duration(milliseconds: i64) -> String {
    format!("{:#}", jiff::SignedDuration::from_millis(milliseconds))
}

/// To the cent, or finer if it is less than one.
pub fn dollars(amount: f64) -> String {
    if amount > 0.0 && amount < 0.01 { format!("${amount:.4}") } else { format!("${amount:.2}") }
}

/// What a goal's hosts have cost, with its ceiling. `None` if there is neither.
pub fn cost(spent: Option<f64>, ceiling: Option<f64>) -> Option<String> {
    match ceiling {
        Some(most) => Some(format!("{} of {}", dollars(spent.unwrap_or(0.0)), dollars(most))),
        None => spent.map(dollars),
    }
}

/// A line for each field that has a value.
pub fn fields<const N: usize>(fields: [(&str, Option<String>); N]) -> Vec<String> {
    let field = |(name, value): (&str, Option<String>)| {
        let names = std::iter::once(name).chain(std::iter::repeat(""));
        names
            .zip(value.unwrap_or_default().lines())
            .map(|(name, line)| format!("  {name:<14}{line}"))
            .collect::<Vec<_>>()
    };
    fields.into_iter().flat_map(field).collect()
}
