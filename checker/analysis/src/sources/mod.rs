//! The scanned files of one revision: their text, their units, and which words each unit holds.

mod documents;
mod index;
mod models;
mod scan;
mod segment;
mod shelf;

use std::sync::{Arc, OnceLock};

use vocable_ir::{
    File, FileId, FileSet, Files, Language, Listed, Mention, Module, Pace, Readers, Unit, Unreadable, id,
};
use vocable_semantics::Registry;

pub use documents::{Documents, HISTORY, Survey, is_migration};
pub(crate) use models::{Catalogue, LibraryClass, listed as listed_models};
pub use models::{Models, Tables};
pub use scan::paths;
pub(crate) use shelf::Shelf;

use self::index::Index;
use self::shelf::Content;
use crate::parallel;

id! {
    /// A piece, or the top of a file, in one revision. Units are numbered in order of path, and a file's pieces
    /// follow its top, so sorting by this gives the same order in every run. To know a file again after an edit,
    /// use its [`FileId`].
    UnitId
}

type Scanned = (File, Arc<Content>);

/// Searches go through thousands of units, and this fits a cache.
#[derive(Clone, Copy)]
struct Address {
    /// Its file's position in the set.
    file: u32,
    top: UnitId,
    bytes: u32,
}

pub struct Sources {
    /// What they were read from, which also has the files outside the scan.
    pub files: Arc<dyn Files>,
    pub readers: &'static Readers,
    pub documents: Documents,
    pub unreadable: Vec<Unreadable>,
    /// The paths of the files of code that are in no language of ours, in order.
    pub unread: Vec<String>,
    /// Why git could not say which of the ignored files are tracked.
    pub git_failure: Option<String>,
    /// In order of path, but for the expansion.
    pub(crate) set: Arc<FileSet>,
    /// What a macro makes of the registry, if some code asks for that. It is the last file.
    pub(crate) expansion: Option<FileId>,
    /// Whether that has the tolerant types too.
    pub(crate) expands_tolerantly: bool,
    pub(crate) index: Index,
    pub(crate) pace: Pace,
    pub(crate) catalogue: Arc<Catalogue>,
    /// By position in the set.
    contents: Vec<(Arc<Content>, UnitId)>,
    addresses: Vec<Address>,
}

impl Sources {
    pub(crate) fn read(
        files: Arc<dyn Files>,
        registry: &Registry,
        readers: &'static Readers,
        pace: Pace,
        catalogue: Arc<Catalogue>,
        checked: &[FileId],
        shelf: &mut Shelf,
    ) -> Self {
        let generated = Vec::from_iter(registry.targets.iter().map(|it| it.path.as_str()));
        let found = scan::find(&*files, readers, &registry.scan, &generated);
        let listed: Vec<_> = found.files.into_iter().map(|(it, language)| (shelf.id(&it.path), it, language)).collect();
        let read_one = |&(id, Listed { ref path, ref real }, language): &(FileId, Listed, &'static dyn Language)| {
            let text = files
                .text(real.as_deref().unwrap_or(path.as_ref()))
                .map_err(|it| Unreadable { path: path.clone(), cause: it.to_string() })?;
            let content = shelf.content(id, text, language);
            let mut file = content.file.clone();
            file.is_generated = generated.contains(&path.as_str());
            file.is_test = !file.is_generated
                && !checked.contains(&id)
                && registry.scan.tests.as_ref().map_or_else(|| language.is_test(path), |tests| tests.matches(path));
            Ok((file, content))
        };
        let results: Vec<Result<_, Unreadable>> = parallel::map(&listed, read_one);
        let (mut read, mut unreadable) = (Vec::new(), found.unreadable);
        for result in results {
            result.map_or_else(|failure| unreadable.push(failure), |it| read.push(it));
        }
        let expanded = expand(read.iter().map(|(file, _)| file), registry, shelf);
        let expanded = expanded.map_err(|failure| unreadable.push(failure)).ok().flatten();
        let expands_tolerantly = expanded.as_ref().is_some_and(|it| it.1);
        let expanded = expanded.map(|it| it.0);
        let expansion = expanded.as_ref().map(|(file, _)| file.id);
        let (scanned, contents): (Vec<File>, Vec<Arc<Content>>) = read.into_iter().chain(expanded).unzip();
        shelf.keep(&contents);

        let (index, mut addresses, mut tops) = (Index::new(&contents), Vec::new(), Vec::new());
        for (file, position) in scanned.iter().zip(0..) {
            let (top, bytes) = (UnitId(addresses.len() as u32), |it: Unit| it.ranges().map(|it| it.len() as u32).sum());
            addresses.extend(file.units().map(|unit| Address { file: position, top, bytes: bytes(unit) }));
            tops.push(top);
        }
        let root_name = files.root().file_name().map(|name| name.to_string_lossy().into_owned());
        let set = Arc::new(FileSet::new(root_name, scanned, found.links, found.manifests));
        let (contents, git_failure) = (contents.into_iter().zip(tops).collect(), found.git_failure);
        Self {
            documents: Documents::new(files.clone(), readers, registry),
            files,
            readers,
            unreadable,
            unread: found.unread,
            git_failure,
            set,
            expansion,
            expands_tolerantly,
            index,
            pace,
            catalogue,
            contents,
            addresses,
        }
    }

    /// The files, in order.
    pub fn scanned(&self) -> impl Iterator<Item = &File> {
        self.set.all().iter()
    }

    /// The other paths that lead to those files.
    pub fn links(&self) -> impl Iterator<Item = &str> {
        self.set.paths().filter(|path| self.find(path).is_some_and(|it| *it.path != **path))
    }

    /// The file at `path`, which may go through a link.
    pub fn find(&self, path: &str) -> Option<&File> {
        self.set.find(path).map(|id| self.set.get(id))
    }

    /// The file that `unit` is part of.
    pub fn file(&self, unit: UnitId) -> &File {
        &self.set.all()[self.addresses[unit.index()].file as usize]
    }

    pub fn unit(&self, unit: UnitId) -> Unit<'_> {
        Unit { file: self.file(unit), rank: (unit.index() - self.top(unit).index()).checked_sub(1) }
    }

    pub fn units(&self) -> impl Iterator<Item = UnitId> + use<> {
        (0..self.addresses.len() as u32).map(UnitId)
    }

    /// The units of the files whose path starts with `prefix`.
    pub(crate) fn under(&self, prefix: &str) -> impl Iterator<Item = UnitId> {
        let real = &self.set.all()[..self.set.all().len() - usize::from(self.expansion.is_some())];
        let later = &real[real.partition_point(|file| *file.path < *prefix)..];
        let within = later.iter().take_while(move |file| file.path.starts_with(prefix));
        within.flat_map(|file| self.with_pieces(self.top_of(file.id)))
    }

    /// The top of the file that `unit` is part of.
    pub fn top(&self, unit: UnitId) -> UnitId {
        self.addresses[unit.index()].top
    }

    pub fn top_of(&self, file: FileId) -> UnitId {
        self.contents[self.set.position(file)].1
    }

    pub(crate) fn piece(&self, top: UnitId, rank: u32) -> UnitId {
        UnitId(top.0 + 1 + rank)
    }

    /// `unit` and, if it is a top, its file's pieces.
    pub fn with_pieces(&self, unit: UnitId) -> impl Iterator<Item = UnitId> + use<> {
        (unit.0..=unit.0 + self.unit(unit).gaps().len() as u32).map(UnitId)
    }

    /// Splits `units` wherever the file changes.
    pub(crate) fn by_file<'u>(&self, units: &'u [UnitId]) -> Vec<&'u [UnitId]> {
        units.chunk_by(|one, other| self.top(*one) == self.top(*other)).collect()
    }

    fn content(&self, unit: UnitId) -> &Content {
        &self.contents[self.addresses[unit.index()].file as usize].0
    }

    /// Where the unit's module is kept, for this revision and all that have the same file.
    pub(crate) fn kept_module(&self, unit: UnitId) -> &OnceLock<Arc<Module>> {
        &self.content(unit).modules[unit.index() - self.top(unit).index()]
    }

    pub(crate) fn may_have_star(&self, unit: UnitId) -> bool {
        let Content { file, may_have_star, .. } = self.content(unit);
        self.top(unit) == unit
            && (self.pace == Pace::Exhaustive || *may_have_star.get_or_init(|| file.language.may_have_star(&file.text)))
    }

    /// Whether `unit` may hold this ASCII word outside a string.
    pub fn holds(&self, unit: UnitId, word: &str) -> bool {
        self.pace == Pace::Exhaustive || self.index.holds(unit, word)
    }

    pub(crate) fn bytes(&self, units: &[UnitId]) -> usize {
        units.iter().map(|unit| self.addresses[unit.index()].bytes as usize).sum()
    }

    /// Every unit that may hold `text` in that way, test code included, in order.
    pub(crate) fn mentioning(&self, text: &str, mention: Mention) -> Vec<UnitId> {
        let found = (self.pace == Pace::Quick).then(|| self.index.find(text, mention)).flatten();
        found.unwrap_or_else(|| self.units().collect())
    }
}

/// What a macro makes of the registry, if one of `files` that is no test has such a macro, and whether it is tolerant.
fn expand<'f>(
    files: impl Iterator<Item = &'f File>,
    registry: &Registry,
    shelf: &mut Shelf,
) -> Result<Option<(Scanned, bool)>, Unreadable> {
    let all =
        Vec::from_iter(files.filter(|it| !it.is_test).filter_map(|it| Some((it, it.language.expansion(&it.text)?))));
    let Some((asking, expansion)) = all.first() else { return Ok(None) };
    // The word may be there for another reason, in a project whose names leave no room for the tolerant types.
    let may_be_tolerant = all.iter().any(|(file, _)| file.text.contains("tolerant"));
    let tolerant = may_be_tolerant.then(|| vocable_generator::expansion(registry, true).ok()).flatten();
    let is_tolerant = tolerant.is_some();
    let text = tolerant.map_or_else(|| vocable_generator::expansion(registry, false), Ok).map_err(|invalid| {
        let problem = invalid.problems.first().map_or("", |it| &it.message);
        let cause = format!("`{}` cannot expand the whole registry: {problem}", expansion.name);
        Unreadable { path: asking.path.to_string(), cause }
    })?;
    let id = shelf.id(expansion.path);
    let content = shelf.content(id, text.into(), asking.language);
    let mut file = content.file.clone();
    file.is_generated = true;
    Ok(Some(((file, content), is_tolerant)))
}
