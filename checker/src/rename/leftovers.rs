//! Searches the text of every file for what no reader has accounted for: seed data, code outside the scan, and
//! languages that Vocable does not read.

use std::sync::Arc;

use vocable_analysis::locales::language_tag;
use vocable_analysis::sources::is_migration;
use vocable_analysis::spellings::Member;
use vocable_ir::{Document, Files, MAX_PARSED_BYTES, Order, Selection};
use vocable_languages::LANGUAGES;

use super::names::whole;
use super::value::Change;
use super::{Plan, members};
use crate::debt::baseline;

/// What a tool writes for itself: the packages that it has chosen, or the schema after each migration.
const RECORDS: [&str; 5] = [baseline::FILE_NAME, "-lock.json", "-lock.yaml", ".lock", "_snapshot.json"];

/// All but what a package manager has installed.
struct Own;

impl Selection for Own {
    fn excludes(&self, path: &str) -> bool {
        let installed = || LANGUAGES.iter().flat_map(|it| it.conventions().installed);
        path.split('/').any(|part| installed().any(|it| *it == part))
    }

    fn wants(&self, path: &str) -> bool {
        !RECORDS.iter().any(|it| path.ends_with(it))
    }

    fn key(&self) -> String {
        "own".to_owned()
    }
}

pub(super) fn is_prose(path: &str) -> bool {
    [".md", ".mdx", ".rst", ".adoc"].iter().any(|it| path.ends_with(it))
}

/// The files of text that hold one of `words`, apart from migrations, which are right to keep an old spelling.
pub(super) fn holding(files: &dyn Files, words: &[&str]) -> Vec<Document> {
    let mut listed = files.list(Arc::new(Own)).files;
    listed.order_by(|one, other| one.path.cmp(&other.path));
    let open = |path: &str| {
        let bytes = files.bytes(path.as_ref()).ok().filter(|it| it.len() <= MAX_PARSED_BYTES && !it.contains(&0))?;
        let text = vocable_ir::decode(&bytes).ok().filter(|text| words.iter().any(|it| text.contains(it)))?;
        (!is_migration(path, &text)).then(|| Document { path: path.into(), text })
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
                let (head, tail) = (&text[..at.start], &text[at.end..]);
                // A pattern's alternative, or the field of a format that a table may fill.
                let is_in_pattern =
                    matches!((before, after), (Some('(' | '|' | '^'), Some('|' | '$')) | (Some('|'), Some(')' | '/')))
                        || head.ends_with("(/") && after == Some('/')
                        || head.ends_with("%(") && after == Some(')')
                        || before == Some('{')
                            && after == Some('}')
                            && tail.lines().next().is_some_and(|it| it.contains(".format"));
                before == after && before.is_some_and(|it| ['"', '\''].contains(&it))
                    || is_data && is_alone
                    || is_in_pattern
            };
            let quoted = whole(text, change.old).filter(is_value).map(|it| document.mark(it));
            // A template may have the enum under a name of its own.
            let is_template = code.is_none() && [".html", ".htm"].iter().any(|it| path.ends_with(it));
            let named = renamed.iter().filter(|it| it.0.name != it.1).flat_map(|(member, _)| {
                let read = whole(text, &member.name).filter(|it| is_template && text[..it.start].ends_with('.'));
                members::references(&document, member).into_iter().chain(read.map(|it| document.mark(it)))
            });
            let reason = match code {
                _ if is_prose(path) => "it is in prose",
                Some(_) => "it is in text that is not read as code",
                None => "its file is not read as code",
            };
            for mark in quoted.chain(named) {
                if !self.covers(&mark) {
                    self.leave(&mark, reason);
                }
            }
        }
    }
}
