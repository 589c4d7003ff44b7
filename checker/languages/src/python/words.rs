//! How words stand in Python's text.

use vocable_ir::{Mention, Mentions};

use crate::mention::{Lexicon, has_obscure_escape, line_of, occurrences};

const LEXICON: Lexicon = Lexicon { has_hash_comments: true, has_numbered_fields: false };

pub(super) fn mentions(text: &str, note: &mut dyn FnMut(&str, Mentions)) {
    for it in occurrences(text) {
        let mut mentions = it.mentions(LEXICON);
        if it.after == Some(b'=') {
            let follows_comment = || line_of(it.earlier.trim_ascii_end()).contains(&b'#');
            mentions = mentions.with(Mention::Keyword, matches!(it.before, Some(b'(' | b',')) || follows_comment());
        }
        // A query's keyword or key can name fields, as `order__status__in` does.
        let is_lookup = it.after == Some(b'=') || it.word.ends_with("__in") || it.word.ends_with("__exact");
        if is_lookup && it.word.as_bytes().windows(2).any(|pair| pair == b"__") {
            it.word.split("__").for_each(|field| note(field, Mentions::ANYHOW.with(Mention::Member, true)));
        }
        note(it.word, mentions);
    }
}

pub(super) fn may_hide_words(text: &str) -> bool {
    const BY_NAME: &[u8] = br"\N{LATIN";
    has_obscure_escape(text, |escape| escape.get(..BY_NAME.len()).is_some_and(|it| it.eq_ignore_ascii_case(BY_NAME)))
}
