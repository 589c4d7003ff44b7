//! Renames the member that stands for a value, as `Status.PAID` does for `"paid"`.

use vocable_analysis::spellings::{Member, Standing};
use vocable_generator::names::as_serde_spells;
use vocable_ir::{Document, Mark};

use super::code::{respelling, source};
use super::names::{self, whole};
use super::value::Change;
use super::{Plan, overlap};
use crate::edit::Edit;
use crate::failure::Failure;

impl Plan {
    /// Gives what the member is then called.
    pub(super) fn member(&mut self, change: &Change, member: &Member) -> Result<String, Failure> {
        let (old, files) = (member.name.as_str(), &*change.evidence.program.sources.files);
        let siblings = Vec::from_iter(member.all.iter().filter_map(|it| Some((it.0.as_str(), it.1?.as_str()))));
        let definition = &member.spellings[0].mark;
        let is_generated =
            |it: &Mark| change.evidence.program.sources.find(&it.document.path).is_some_and(|it| it.is_generated);
        // A generated member keeps the `name` that the registry gives it.
        let is_fixed = is_generated(definition) && change.value.name.is_some();
        let new =
            names::of_member(old, change.old, change.new, &siblings).filter(|_| !is_fixed).unwrap_or(old.to_owned());
        if new != old && member.all.iter().any(|it| it.0 == new) {
            let cause = format!("`{}` has a member `{new}` already, at {}", member.holder, definition.shown());
            return Err(Failure::Unsafe { cause });
        }
        if !is_generated(definition) {
            member.attributes.iter().for_each(|it| self.attributes(change, it, &new));
        }
        for spelling in member.spellings.iter().filter(|it| new != old && !is_generated(&it.mark)) {
            match (&spelling.standing, respelling(spelling, old, &new)) {
                (Standing::Certain, Ok(edit)) => self.take(files, &spelling.mark, edit),
                (Standing::Certain, Err(reason)) => self.leave(&spelling.mark, reason),
                (Standing::Foreign, _) => self.foreign.push(spelling.mark.clone()),
                // The string's own spellings are judged apart.
                _ if old == change.old && !is_qualified(&spelling.mark, member) => {}
                _ => self.leave(&spelling.mark, format!("it may name `{}.{old}`, which is now `{new}`", member.holder)),
            }
        }
        if new != old {
            self.unparsed_references(change, member, &new);
        }
        Ok(new)
    }

    /// `Status::Paid` where no node stands for it: in a comment, a macro, or a test that the compiler leaves out.
    fn unparsed_references(&mut self, change: &Change, member: &Member, new: &str) {
        let sources = &change.evidence.program.sources;
        for file in sources.scanned().filter(|it| !it.is_generated && !sources.documents.is_history(it)) {
            let document = Document { path: file.path.clone(), text: file.text.clone() };
            let is_foreign =
                |it: &&_| matches!(*it, vocable_analysis::spellings::Spelling { standing: Standing::Foreign, .. });
            let has_namesake = member.spellings.iter().filter(is_foreign).any(|it| it.mark.document.path == file.path);
            for mark in references(&document, member) {
                match member.spellings.iter().any(|it| overlap(&it.mark, &mark)) {
                    true => {}
                    false if has_namesake => {
                        self.leave(&mark, format!("it may name what is now `{}.{new}`", member.holder))
                    }
                    false => self.take(&*sources.files, &mark, Edit::within(&mark, 0..member.name.len(), new)),
                }
            }
        }
    }

    /// A Rust variant takes its string from its attributes, or else from its name and the enum's `rename_all`.
    fn attributes(&mut self, change: &Change, between: &Mark, name: &str) {
        let (files, text, end) =
            (&*change.evidence.program.sources.files, &between.document.text, between.span.range().end);
        let Some(keyword) = whole(&text[..end], "enum").last().filter(|_| between.document.path.ends_with(".rs"))
        else {
            return;
        };
        let heading = text[..keyword.start].rsplit(['}', ';']).next().unwrap_or_default();
        let (own, old, new) = (source(between), format!("\"{}\"", change.old), format!("\"{}\"", change.new));
        let alias = format!("#[serde(alias = {new})]");
        let taken_back = own.find(&alias).map(|at| at..own.len() - own[at + alias.len()..].trim_start().len());
        taken_back.into_iter().for_each(|it| self.take(files, between, Edit::within(between, it, "")));
        for (at, _) in own.match_indices(&old) {
            self.take(files, between, Edit::within(between, at..at + old.len(), &new));
        }
        let serde = heading.split("#[serde").skip(1).find_map(|it| it.split(']').next()?.split_once("rename_all"));
        let rule = serde.and_then(|it| it.1.split('"').nth(1)).unwrap_or_default();
        let is_misspelt = ["Serialize", "Deserialize"].iter().any(|it| whole(heading, it).next().is_some())
            && !own.contains(&old)
            && as_serde_spells(name, rule) != change.new;
        let needs_alias = heading.contains("Deserialize") && change.keeps_alias;
        let gap = own
            .rsplit_once('\n')
            .filter(|it| it.1.trim().is_empty())
            .map_or(" ".to_owned(), |it| format!("\n{}", it.1));
        let added = [(is_misspelt, format!("rename = {new}")), (needs_alias, format!("alias = {old}"))];
        let added: String = added.iter().filter(|it| it.0).map(|it| format!("#[serde({})]{gap}", it.1)).collect();
        if !added.is_empty() {
            self.take(files, between, Edit::within(between, own.len()..own.len(), added));
        }
    }
}

/// Where a file has a member's name right after its holder's.
pub(super) fn references(document: &Document, member: &Member) -> Vec<Mark> {
    whole(&document.text, &member.name).map(|it| document.mark(it)).filter(|it| is_qualified(it, member)).collect()
}

fn is_qualified(name: &Mark, member: &Member) -> bool {
    let before = &name.document.text[..name.span.range().start];
    let outer = before.strip_suffix('.').or(before.strip_suffix("::")).and_then(|it| it.strip_suffix(member.holder));
    outer.is_some_and(|it| !it.ends_with(|it: char| it.is_alphanumeric() || it == '_'))
}
