//! Puts the registry's text into source code as text.

use vocable_semantics::{Record, Value};

use crate::names::{Reader, of_type};

/// Appends one formatted line.
macro_rules! put {
    ($out:expr) => { $out.push('\n') };
    ($out:expr, $($format:tt)*) => {{ $out.push_str(&format!($($format)*)); $out.push('\n') }};
}
pub(crate) use put;

/// Whether it could end a line, or change how the code around it is shown.
pub(crate) fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// A string literal, for both Python and TypeScript.
pub(crate) fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        _ if is_unsafe(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// The lines of a doc comment, with a space for anything that is not printable.
pub(crate) fn prose(text: &str) -> Vec<String> {
    let printable =
        |line: &str| line.replace(|it: char| is_unsafe(it) || it.is_whitespace(), " ").trim_end().to_owned();
    text.trim().lines().map(printable).collect()
}

/// All that the registry says about a value.
pub(crate) fn about(value: &Value) -> Option<String> {
    let legacy = value.legacy.as_ref().map(|reason| format!("Legacy, so read but never written: {reason}"));
    let paragraphs: Vec<&str> = [&value.doc, &legacy].into_iter().flatten().map(|it| it.trim()).collect();
    (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"))
}

/// What the type of a record says of itself.
pub(crate) fn about_record(record: &Record, reader: Reader) -> Option<String> {
    match reader {
        Reader::Strict => record.doc.clone(),
        Reader::Tolerant => {
            Some(format!("`{}`, with the values and fields that only a newer writer knows.", of_type(&record.name)))
        }
    }
}

/// What people are shown for a value. With no `label`, `on_hold` is `On hold`.
pub(crate) fn label(value: &Value) -> String {
    if let Some(label) = &value.label {
        return label.trim().to_owned();
    }
    let spaced = value.text.replace(['_', '-'], " ");
    let mut letters = spaced.trim().chars();
    letters.next().map_or(value.text.clone(), |first| first.to_uppercase().chain(letters).collect())
}

pub(crate) fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}
