//! Renames and fixes. The server writes nothing: the editor makes each edit, and can undo it.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Range, Scene};
use crate::commands::rename::carry_out;
use crate::edit::{Edit, Rewritten};
use crate::failure::Failure;
use crate::finding::Finding;
use crate::output::plain;
use crate::rename::Renaming;
use crate::server::diagnostics::diagnostic;
use crate::server::places::range;
use crate::server::transport::{Tone, log, show};

impl Scene<'_> {
    /// What `vocable rename` would be given for the cursor, and the bytes that stand for it.
    fn subject(&mut self, offset: usize) -> Result<Option<(String, String, std::ops::Range<usize>)>, Failure> {
        let Some(pointed) = self.pointed(offset) else { return Ok(None) };
        let fits = |it: &&crate::live::Offer| pointed.text.as_ref().is_none_or(|text| it.choice(text).is_some());
        let offer = pointed.offers.iter().find(fits).unwrap_or(&pointed.offers[0]);
        // The language's own server may know a way.
        if offer.inferred.is_some() {
            return Ok(None);
        }
        let subject = pointed.text.as_ref().map_or(offer.name.clone(), |text| format!("{}.{text}", offer.name));
        self.project.iter().try_for_each(|it| crate::commands::subject(&it.registry, &subject).map(drop))?;
        Ok(Some((subject, pointed.text.unwrap_or(offer.name.clone()), pointed.range)))
    }

    pub(super) fn prepare_rename(&mut self, offset: usize) -> Result<Option<Value>, Failure> {
        let subject = self.subject(offset)?;
        Ok(subject.map(|(_, old, bytes)| json!({ "range": range(&self.text, bytes), "placeholder": old })))
    }

    pub(super) fn rename(&mut self, offset: usize, new: &str) -> Result<Option<Value>, Failure> {
        let Some((subject, old, bytes)) = self.subject(offset)? else { return Ok(None) };
        // Whoever types `SETTLED` over `Status.PAID` names the member.
        let is_member =
            old == old.to_lowercase() && self.text[bytes] == old.to_uppercase() && new == new.to_uppercase();
        let new = &if is_member { new.to_lowercase() } else { new.to_owned() };
        let take = |renaming: &Renaming| {
            let edits = Vec::from_iter(renaming.revision.rewritten().flat_map(edits));
            let cause = |path| format!("this editor cannot create `{path}`. Run `vocable generate` first");
            let edit = self.places.workspace_edit(&edits).map_err(|path| Failure::Unsafe { cause: cause(path) })?;
            Ok((edit, renaming.left.len() + renaming.steps.len()))
        };
        let ((edit, to_do), report) =
            carry_out(&self.state.options, &mut self.state.session, &subject, new, true, take)?;
        let report = plain(&report);
        log(Tone::Info, &report);
        if to_do > 0 {
            let done = report.lines().next().unwrap_or_default();
            show(Tone::Warning, &format!("{done} The server's log lists what is left for you to do ({to_do})."));
        }
        Ok(Some(edit))
    }

    pub(super) fn fixes(&self, wanted: &Range) -> Option<Value> {
        let (file, mut actions) = (self.places.file(&self.path), indexmap::IndexMap::<_, Value>::new());
        for finding @ Finding { spot, fix, .. } in &self.whole?.round.verdict.findings {
            let Some(fix) = fix.as_ref().filter(|_| self.places.file(&spot.path) == file) else { continue };
            let diagnostic = diagnostic(&self.places, finding);
            // An editor asks about the cursor, and people expect the fixes of its line.
            let own = Range::deserialize(&diagnostic["range"]).ok()?;
            let is_there = own.start.line <= wanted.end.line && wanted.start.line <= own.end.line;
            let Some(edit) = self.places.workspace_edit(&fix.edits).ok().filter(|_| is_there) else { continue };
            let mut title = fix.message.clone();
            title.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            let action =
                json!({ "title": title, "kind": "quickfix", "isPreferred": true, "edit": edit, "diagnostics": [] });
            actions.entry(edit.to_string()).or_insert(action)["diagnostics"].as_array_mut()?.push(diagnostic);
        }
        Some(actions.into_values().collect())
    }
}

fn edits(file: &Rewritten) -> Vec<Edit> {
    let [before, after] =
        [file.before.as_deref().unwrap_or_default(), &file.after].map(|it| vocable_ir::decode(it).unwrap_or_default());
    Edit::between(&file.path, &before, &after)
}
