//! The string or the word at a cursor, in text that need not parse.

use std::ops::Range;

const QUOTES: [char; 3] = ['"', '\'', '`'];

#[derive(Clone)]
pub struct Token {
    /// Without any quotes. It is empty where nothing has been typed yet.
    pub range: Range<usize>,
    pub quote: Option<char>,
    /// False for a string whose closing quote has not been typed.
    pub is_closed: bool,
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The line around a byte, without its end.
pub fn line_at(text: &str, offset: usize) -> Range<usize> {
    text[..offset].rfind('\n').map_or(0, |it| it + 1)..text[offset..].find('\n').map_or(text.len(), |it| offset + it)
}

impl Token {
    /// In `"state = 'paid'"` it is the inner string.
    pub fn at(text: &str, offset: usize) -> Self {
        let line = line_at(text, offset);
        let (before, after) = (&text[line.start..offset], &text[offset..line.end]);
        let word_end = offset + after.len() - after.trim_start_matches(is_in_word).len();
        let opened =
            |quote: char| before.rfind(quote).filter(|_| before.matches(quote).count() % 2 == 1).zip(Some(quote));
        // Neither an apostrophe in a finished string nor Rust's `&'a str` opens one.
        let innermost =
            QUOTES.into_iter().filter_map(opened).filter(|(at, _)| !before[at + 1..].contains(QUOTES)).max();
        match innermost {
            Some((at, quote)) => {
                let end = after.find(quote).filter(|_| after.matches(quote).count() % 2 == 1);
                let range = line.start + at + 1..end.map_or(word_end, |it| offset + it);
                Self { range, quote: Some(quote), is_closed: end.is_some() }
            }
            None => {
                let start = line.start + before.trim_end_matches(is_in_word).len();
                Self { range: start..word_end, quote: None, is_closed: true }
            }
        }
    }

    /// What to put in its place so that it is the string `value`.
    pub fn spelling(&self, value: &str) -> String {
        let quote = self.quote.unwrap_or('"');
        let escaped = value.replace('\\', "\\\\").replace(quote, &format!("\\{quote}")).replace('\n', "\\n");
        match (self.quote, self.is_closed) {
            (None, _) => format!("{quote}{escaped}{quote}"),
            (_, false) => format!("{escaped}{quote}"),
            (_, true) => escaped,
        }
    }

    /// `text` with the string `value` in its place. First as it is, and then with each ending that the line may lack,
    /// as `if (order.status === "` lacks `) {}`.
    pub fn replaced(&self, text: &str, value: &str) -> Vec<String> {
        let line = line_at(text, self.range.start);
        let own =
            [&text[line.start..self.range.start], &self.spelling(value), &text[self.range.end..line.end]].concat();
        let mut closers = String::new();
        for letter in own.chars() {
            match letter {
                '(' => closers.insert(0, ')'),
                '[' => closers.insert(0, ']'),
                '{' => closers.insert(0, '}'),
                _ if closers.starts_with(letter) => drop(closers.remove(0)),
                _ => {}
            }
        }
        let endings = ["", " {}", ": pass", " pass", " => {}", ": 0,", ",", ";", " />"];
        let endings = [String::new()].into_iter().chain(endings.map(|it| format!("{closers}{it}")));
        let mut texts =
            Vec::from_iter(endings.map(|end| [&text[..line.start], &own, &end, &text[line.end..]].concat()));
        texts.dedup();
        texts
    }

    /// The tokens of a line that are strings.
    pub fn strings_on(text: &str, offset: usize) -> Vec<Self> {
        let line = line_at(text, offset);
        let all = text[line.clone()].match_indices(QUOTES).map(|(at, _)| Self::at(text, line.start + at + 1));
        let mut strings = Vec::from_iter(all.filter(|it| it.quote.is_some()));
        strings.dedup_by_key(|it| it.range.start);
        strings
    }
}
