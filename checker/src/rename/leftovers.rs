//! Searches the text of every file for what no reader has accounted for: seed data, code outside the scan, and
//! languages that Vocable does not read.

use std::sync::Arc;

use vocable_analysis::locales::language_tag;
use vocable_analysis::sources::HISTORY;
use vocable_analysis::spellings::Member;
use vocable_ir::{Document, Files, MAX_PARSED_BYTES, Order, Selection};
use vocable_languages::LANGUAGES;

use super::names::whole;
use super::value::Change;
use super::{Plan, members};
use crate::debt::baseline;

/// All but what a package manager has installed, and migrations, which are right to keep an old spelling.
struct Current;

impl Selection for Current {
    fn excludes(&self, path: &str) -> bool {
        let installed = || LANGUAGES.iter().flat_map(|it| it.conventions().installed);
        path.split('/').any(|part| installed().chain(&HISTORY).any(|it| *it == part))
    }

    fn wants(&self, path: &str) -> bool {
        !path.ends_with(baseline::FILE_NAME)
    }
}

/// The files of text that hold one of `words`.
pub(super) fn holding(files: &dyn Files, words: &[&str]) -> Vec<Document> {
    let mut listed = files.list(Arc::new(Current)).files;
    listed.order_by(|one, other| one.path.cmp(&other.path));
    let open = |path: &str| {
        let bytes = files.bytes(path.as_ref()).ok().filter(|it| it.len() <= MAX_PARSED_BYTES && !it.contains(&0))?;
        let text = vocable_ir::decode(&bytes).ok().filter(|text| words.iter().any(|it| text.contains(it)))?;
        Some(Document { path: path.into(), text })
    };
    listed.iter().filter_map(|it| open(&it.path)).collect()
}

impl Plan {
    pub(super) fn leftovers(&mut self, change: &Change, renamed: &[(Member, String)]) {
        let (evidence, sources) = (change.evidence, &change.evidence.program.sources);
        let words = Vec::from_iter(renamed.iter().map(|it| it.0.name.as_str()).chain([change.old]));
        for document in holding(&*sources.files, &words) {
            let (path, text, code) = (&*document.path, &document.text, sources.find(&document.path));
            if evidence.registry.files.iter().any(|it| evidence.quoter.path(it) == path)
                || evidence.registry.targets.iter().any(|it| it.path == path)
                || code.is_some_and(|it| *it.path != *path || sources.documents.is_history(it))
                || language_tag(path).is_some()
            {
                continue;
            }
            let is_data = [".yaml", ".yml", ".csv", ".env", ".toml", ".ini"].iter().any(|it| path.ends_with(it));
            let is_value = |at: &std::ops::Range<usize>| {
                let (before, after) = (text[..at.start].chars().next_back(), text[at.end..].chars().next());
                let is_alone = text[..at.start].trim_end_matches(' ').ends_with([':', '-', '=', ',', '[', '\n'])
                    && after.is_none_or(|it| [',', ']', '\n'].contains(&it));
                before == after && before.is_some_and(|it| ['"', '\''].contains(&it)) || is_data && is_alone
            };
            let quoted = whole(text, change.old).filter(is_value).map(|it| document.mark(it));
            let named =
                renamed.iter().filter(|it| it.0.name != it.1).flat_map(|it| members::references(&document, &it.0));
            for mark in quoted.chain(named) {
                if !self.covers(&mark) {
                    self.leave(
                        &mark,
                        if code.is_some() {
                            "it is in text that is not read as code"
                        } else {
                            "its file is not read as code"
                        },
                    );
                }
            }
        }
    }
}
