//! Keeps values and paths from acting on whatever shows a report: a terminal, or the log of a CI job.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// GitHub's runner obeys a line that starts with `::`. It obeys `##[` anywhere in a line, as Azure's does `##vso[`.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"^\s*::|##(?:vso)?\[").expect("the pattern is valid"));

/// Whether a terminal obeys it, or it ends a line or reorders one.
fn is_active(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text`, which is one line or part of one, with nothing in it that would be obeyed.
pub(super) fn printable(text: &str) -> String {
    let escape = |it: char| if is_active(it) { it.escape_default().to_string() } else { it.to_string() };
    disarm(&text.chars().map(escape).collect::<String>()).into_owned()
}

fn disarm(text: &str) -> Cow<'_, str> {
    COMMAND.replace_all(text, |it: &Captures| {
        let (start, last) = it[0].split_at(it[0].len() - 1);
        format!("{start}\\{last}")
    })
}

/// Likewise for a line of code, in which every byte keeps its offset.
pub(super) fn excerpt(line: &str) -> String {
    let mask = |it: char| if is_active(it) && !it.is_ascii() { "?".repeat(it.len_utf8()) } else { it.to_string() };
    // The renderer shows the controls of ASCII as pictures.
    line.chars().map(mask).collect::<String>().replace("##[", "#?[").replace("##vso[", "#?vso[")
}

/// The same JSON, in which those are written as escapes. They can only stand inside a string.
pub(super) fn json(text: &str) -> String {
    let escape = |it: char| if is_active(it) && it != '\n' { format!("\\u{:04x}", it as u32) } else { it.to_string() };
    let text = if text.contains(|it| is_active(it) && it != '\n') {
        text.chars().map(escape).collect()
    } else {
        text.to_owned()
    };
    text.replace("##[", "##\\u005b").replace("##vso[", "##vso\\u005b")
}
