//! Which sets of values belong at one place of a file.
//!
//! To learn what may be written there, it puts in a string that no set has, and sees which sets object.

use std::sync::Arc;

use vocable_analysis::inventory::Inventory;
use vocable_analysis::program::Program;
use vocable_analysis::{Analysis, Session};
use vocable_ir::{FileId, Files, Mention, Span, word};

use super::{Offer, Token};
use crate::evidence::Evidence;
use crate::files::Overlay;
use crate::project::Project;

const PROBE: &str = "vocableprobe";
/// A function's result may become a value in the files that call it. With more of them, it is no set's own.
const MAX_CALLING_FILES: usize = 12;

pub struct Cursor<'c> {
    pub session: &'c mut Session,
    pub project: &'c Project,
    /// From the root.
    pub path: &'c str,
    /// The latest check of all of the project. It may be of an earlier state.
    pub whole: Option<&'c Evidence>,
}

impl Cursor<'_> {
    /// The string that a token is or names, with the sets that it is meant to be a value of.
    pub fn meant(&mut self, token: &Token) -> Option<(String, Vec<Offer>)> {
        let (text, offset) = (self.project.files.text(self.path.as_ref()).ok()?, token.range.start as u32);
        let is_current = |it: &&Evidence| {
            let sources = &it.program.sources;
            sources.find(self.path).is_none_or(|it| !it.is_test)
                && sources.files.text(self.path.as_ref()).is_ok_and(|it| it == text)
        };
        let found = match self.whole.filter(is_current) {
            Some(whole) => registered(whole, self.path, offset),
            None => {
                let program = self.read(self.project.files.clone());
                let files = Vec::from_iter(program.sources.find(self.path).map(|it| it.id));
                registered(&self.of_files(&program, &files), self.path, offset)
            }
        };
        found.or_else(|| {
            let offers = self.expected(token.quote.map(|_| token)?);
            (!offers.is_empty()).then(|| (text[token.range.clone()].to_owned(), offers))
        })
    }

    /// The sets whose values may take a token's place.
    pub fn expected(&mut self, token: &Token) -> Vec<Offer> {
        let Some((program, file, offset)) = self.probed(token) else { return Vec::new() };
        let own = self.of_files(&program, &[file]);
        let in_callers =
            || registered(&self.of_files(&program, &callers(&program, self.path, offset)?), self.path, offset);
        registered(&own, self.path, offset).or_else(in_callers).map(|it| it.1).unwrap_or_else(|| {
            let whole = self.whole.and_then(|it| Some((&*it.program, it.inventory.as_deref()?)));
            Inventory::offers(&program, file, word(PROBE), whole)
                .into_iter()
                .map(|it| Offer::inferred(&own, it))
                .collect()
        })
    }

    /// The check passes over a test's sites, but whoever writes one wants its values too.
    fn read(&mut self, files: Arc<dyn Files>) -> Arc<Program> {
        let program = self.session.read(files.clone(), &self.project.registry);
        let test = program.sources.find(self.path).filter(|it| it.is_test).map(|it| it.id);
        test.map_or(program, |it| self.session.read_with_tests(files, &self.project.registry, vec![it]))
    }

    fn of_files(&self, program: &Arc<Program>, files: &[FileId]) -> Evidence {
        Evidence::new(Analysis::of_files(program.clone(), self.project.registry.clone(), files), Vec::new())
    }

    /// The program with the probe in a token's place, the file, and a byte of the probe.
    fn probed(&mut self, token: &Token) -> Option<(Arc<Program>, FileId, u32)> {
        let (text, offset) = (self.project.files.text(self.path.as_ref()).ok()?, token.range.start as u32 + 1);
        let encoding = vocable_ir::encoding(text.as_bytes()).ok()?;
        for text in token.replaced(&text, PROBE) {
            let files = Overlay::new(self.project.files.clone()).with(self.path, encoding.encode(&text).0);
            let program = self.read(Arc::new(files));
            let file = program.sources.find(self.path).filter(|it| it.is_checked())?.id;
            let units = program.units_of(self.path, None);
            if units.into_iter().all(|it| program.module(it).hole_naming(word(PROBE)).is_none()) {
                return Some((program, file, offset));
            }
        }
        None
    }
}

fn registered(evidence: &Evidence, path: &str, offset: u32) -> Option<(String, Vec<Offer>)> {
    let all = evidence.meant_at(path, offset);
    let text = all.first()?.text;
    let offers = all.iter().filter(|it| it.text == text);
    Some((text.to_string(), offers.map(|it| Offer::registered(evidence, &evidence.registry[it.vocabulary])).collect()))
}

/// The files that name the function or the constant around a byte of one file, if they are few.
fn callers(program: &Program, path: &str, offset: u32) -> Option<Vec<FileId>> {
    let span = Span { start: offset, end: offset };
    let holds_it = |unit: &_| program.sources.unit(*unit).ranges().any(|it| it.contains(&(offset as usize)));
    let unit = program.units_of(path, None).into_iter().find(holds_it)?;
    let name = program.module(unit).symbol_at(span).rsplit('.').next().filter(|it| !it.starts_with('<'))?;
    let mut files =
        Vec::from_iter(program.mentioning(name, Mention::Anyhow).into_iter().map(|it| program.sources.file(it).id));
    files.dedup();
    (2..=MAX_CALLING_FILES).contains(&files.len()).then_some(files)
}
