//! Some files as they would be after edits, and the way to save them all or none.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use vocable_analysis::program::Program;
use vocable_ir::{Files, Order, decode};

use super::Edit;
use crate::failure::Failure;
use crate::files::Overlay;
use crate::replace;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone)]
pub struct Revision {
    saved: Arc<dyn Files>,
    /// By where each file really is, since links can give one several paths.
    changed: BTreeMap<PathBuf, Rewritten>,
}

#[derive(Clone)]
pub struct Rewritten {
    /// From the root.
    pub path: String,
    /// `None` if the file is new.
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
}

impl Revision {
    pub fn of(saved: Arc<dyn Files>) -> Self {
        Self { saved, changed: BTreeMap::new() }
    }

    /// The project as it would be.
    pub fn files(&self) -> Arc<dyn Files> {
        let overlay = Overlay::new(self.saved.clone());
        Arc::new(self.changed.iter().fold(overlay, |all, (file, it)| all.with(file, it.after.clone())))
    }

    pub fn rewritten(&self) -> impl Iterator<Item = &Rewritten> {
        self.changed.values().filter(|it| it.before.as_ref() != Some(&it.after))
    }

    /// Makes edits whose ranges are in [`Self::files`]. Two that are equal count as one.
    pub fn apply(&mut self, edits: &[Edit]) -> Result<(), Failure> {
        let mut by_file = BTreeMap::<PathBuf, Vec<&Edit>>::new();
        for edit in edits {
            let file = self.saved.resolve(edit.path.as_ref()).map_err(unwritten(&edit.path))?;
            by_file.entry(file).or_default().push(edit);
        }
        for (file, mut edits) in by_file {
            edits.order_by_key(|it| (it.range.start, it.range.end));
            edits.dedup_by_key(|it| (it.range.clone(), &it.text));
            let path = &edits[0].path;
            let known = self.changed.remove(&file).map_or_else(|| self.opened(path), Ok)?;
            let after = edited(&known.after, &edits).map_err(unwritten(path))?;
            self.changed.insert(file, Rewritten { after, ..known });
        }
        Ok(())
    }

    /// Gives a file another text, and leaves the bytes of the lines that stay the same.
    pub fn set(&mut self, path: &str, text: &str) -> Result<(), Failure> {
        let edits = Edit::between(path, &self.files().text(path.as_ref()).unwrap_or_default(), text);
        self.apply(&edits)
    }

    /// The file as it is saved, which must be what the analysis read.
    fn opened(&self, path: &str) -> Result<Rewritten, Failure> {
        let before = self.saved_bytes(path.as_ref()).map_err(unwritten(path))?;
        if before.as_ref().and_then(|it| decode(it).ok()) != self.saved.text(path.as_ref()).ok() {
            return Err(Failure::Changed { path: path.to_owned() });
        }
        Ok(Rewritten { path: path.to_owned(), after: before.clone().unwrap_or_default(), before })
    }

    fn saved_bytes(&self, file: &Path) -> io::Result<Option<Vec<u8>>> {
        match self.saved.bytes(file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            bytes => bytes.map(Some),
        }
    }

    /// Refuses it if one of its files has more code that does not parse than it had.
    pub fn still_parses(&self, before: &Program, after: &Program) -> Result<(), Failure> {
        let holes = |program: &Program, path: &str| -> usize {
            program.units_of(path, None).into_iter().map(|it| program.module(it).holes.len()).sum()
        };
        match self.rewritten().find(|it| holes(after, &it.path) > holes(before, &it.path)) {
            Some(broken) => Err(Failure::Unsafe { cause: format!("{} would no longer parse", broken.path) }),
            None => Ok(()),
        }
    }

    /// Saves every file, or else leaves them all as they were.
    pub fn save(&self) -> Result<(), Failure> {
        let due = Vec::from_iter(self.changed.iter().filter(|(_, it)| it.before.as_ref() != Some(&it.after)));
        let drafts = due.iter().map(|(file, it)| replace::draft(file, &it.after).map_err(unwritten(&it.path)));
        let drafts = drafts.collect::<Result<Vec<_>, _>>()?;
        for (file, it) in &due {
            if self.saved_bytes(file).map_err(unwritten(&it.path))? != it.before {
                return Err(Failure::Changed { path: it.path.clone() });
            }
        }
        for (done, (draft, (file, it))) in drafts.into_iter().zip(&due).enumerate() {
            if let Err(failure) = draft.persist(file) {
                for (file, it) in &due[..done] {
                    replace::restore(file, it.before.as_deref()).map_err(unwritten(&it.path))?;
                }
                return Err(unwritten(&it.path)(failure.error));
            }
        }
        Ok(())
    }
}

fn unwritten(path: &str) -> impl Fn(io::Error) -> Failure {
    move |cause| Failure::Write { path: path.to_owned(), cause }
}

/// `bytes` after edits that are in order, in its own encoding and with its own line ends.
fn edited(bytes: &[u8], edits: &[&Edit]) -> io::Result<Vec<u8>> {
    let (mark, body) = bytes.split_at(if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 });
    let encoding = if mark.is_empty() { vocable_ir::encoding(bytes)? } else { encoding_rs::UTF_8 };
    let text = encoding.decode_without_bom_handling(body).0;
    if *encoding.encode(&text).0 != *body {
        return Err(io::Error::other(format!("it is not valid {}, so other bytes would change too", encoding.name())));
    }
    let line_end = text.find(['\r', '\n']).map_or("\n", |at| match &text[at..] {
        rest if rest.starts_with("\r\n") => "\r\n",
        rest => &rest[..1],
    });
    // Where each `\r\n` stands once it is `\n`. Each of those before an offset moves it by one.
    let pairs = Vec::from_iter(text.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before));
    let saved = |offset: usize| offset + pairs.partition_point(|at| *at < offset);
    let (mut result, mut done) = (String::new(), 0);
    for Edit { range, text: new, .. } in edits {
        result += text.get(done..saved(range.start)).ok_or_else(|| io::Error::other("two of its edits overlap"))?;
        result += &new.replace('\n', line_end);
        done = saved(range.end);
    }
    result += &text[done..];
    match encoding.encode(&result) {
        (_, _, true) => Err(io::Error::other(format!("the new text cannot be written in {}", encoding.name()))),
        (encoded, ..) => Ok([mark, &encoded].concat()),
    }
}
