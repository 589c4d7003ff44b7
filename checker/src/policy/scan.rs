//! Whether less code is checked, or a floor on the number of files or sites is lowered.

use std::collections::{BTreeMap, BTreeSet};

use vocable_semantics::{Globs, Registry};

use super::likeness::Print;
use super::moves::{checked, is_code, last, print, stem};
use super::{Comparison, Loosening, sites};

use crate::finding::Spot;

use vocable_ir::{Inserted, words_in};

/// Whether `globs` are sure to cover every path that another glob does, as it is written.
pub(super) fn covers(globs: &Globs, glob: &str) -> bool {
    let plain = glob.trim_start_matches("./");
    let folder = |special: usize| plain[..special].rfind('/').map_or("", |end| &plain[..=end]);
    globs.written().iter().any(|it| it == glob) || globs.matches(plain.find(['*', '?', '[', '{']).map_or(plain, folder))
}

impl<'p> Comparison<'p> {
    /// Why a change to `scan.include`, `scan.exclude` or `scan.tests` is not safe. With no `glob`, the
    /// whole list was added or removed.
    pub(super) fn in_scan(&self, list: &str, glob: Option<&str>, is_added: bool) -> Option<String> {
        let globs = |registry: &'p Registry| match list {
            "include" => registry.scan.include.as_ref(),
            "tests" => registry.scan.tests.as_ref(),
            _ => Some(&registry.scan.exclude),
        };
        let (old, new) = (globs(&self.then.registry), globs(&self.now.registry));
        let is_safe = match (list, glob) {
            ("include", None) => !is_added,
            (_, None) => new.is_some_and(|it| it.written().is_empty()),
            ("include", Some(glob)) => {
                let scanned = self.then.program.sources.scanned().map(|file| &*file.path);
                let mut paths = scanned.filter(|path| self.moves.file(path) == Some(path)).chain(self.new_code());
                is_added
                    || new.is_some_and(|it| covers(it, glob))
                    || !paths.any(|path| old.is_some_and(|it| it.matches_by(glob, path)))
            }
            (_, Some(glob)) => {
                let is_replaced = |old: &&String| new.is_some_and(|it| !it.written().contains(old));
                let follows = |old: &Globs| old.written().iter().filter(is_replaced).any(|it| self.follows(it, glob));
                let is_hidden =
                    |path: &str| new.is_some_and(|it| it.matches_by(glob, path)) && self.is_of_concern(path);
                !is_added || old.is_some_and(|old| covers(old, glob) || follows(old) && !self.new_code().any(is_hidden))
            }
        };
        let reason =
            if list == "tests" { "more code may count as tests, which hold no site" } else { "less code is scanned" };
        (!is_safe).then(|| reason.to_owned())
    }

    /// The files of code that are new since the base, and not merely moved, whether or not they are in the scan.
    fn new_code(&self) -> impl Iterator<Item = &str> {
        let [old, new] = [self.then, self.now].map(|it| &it.program.sources.files);
        let code = self.base.touched.iter().map(String::as_str).filter(|path| is_code(path));
        code.filter(move |path| new.exists(path) && !old.exists(self.moves.origin(path)))
    }

    fn is_of_concern(&self, path: &str) -> bool {
        self.now.program.sources.files.text(path.as_ref()).map_or(true, |text| self.concerns(&text))
    }

    /// Whether the glob `new` is `old` after a file or folder in it has moved, as `api/**` becomes `server/**`.
    pub(super) fn follows(&self, old: &str, new: &str) -> bool {
        let (old, new) = (old.trim_start_matches("./"), new.trim_start_matches("./"));
        self.moves.moved().any(|pair| {
            let folders = |&(from, to): &(&'p str, &'p str)| {
                let ((from, one), (to, other)) = from.rsplit_once('/').zip(to.rsplit_once('/'))?;
                (one == other).then_some((from, to))
            };
            std::iter::successors(Some(pair), folders).any(|(from, to)| {
                let rest = old.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with('/'));
                rest.is_some_and(|rest| new.strip_prefix(to) == Some(rest))
            })
        })
    }

    pub(super) fn lowered_file_floor(&self, language: &str) -> Option<String> {
        let floor = |it: &Registry| it.file_floors.iter().find(|it| it.of == language).map_or(0, |it| it.least);
        let files = self.then.program.sources.scanned().filter(|it| !it.is_generated && it.language.name() == language);
        let deleted = files.filter(|file| self.moves.file(&file.path).is_none()).count();
        lowered(floor(&self.then.registry), floor(&self.now.registry), deleted, "files")
    }

    pub(super) fn lowered_producer_floor(&self, name: &str) -> Option<String> {
        let floor =
            |it: &Registry| it.producer_floors.iter().find(|floor| it[floor.of].name == name).map_or(0, |it| it.least);
        let deleted = self.then.registry.vocabulary(name).map_or(0, |it| self.deleted_sites(it));
        lowered(floor(&self.then.registry), floor(&self.now.registry), deleted, "sites")
    }

    /// The code that was checked at the base, or that checked code has come to use, and is not checked now.
    pub(super) fn unscanned_code(&self) -> Vec<Loosening> {
        let (old, new) = (&self.then.program.sources, &self.now.program.sources);
        let mut left: BTreeMap<&str, Vec<(&str, &str)>> = BTreeMap::new();
        for file in old.scanned().filter(|file| file.is_checked()) {
            let Some(path) = self.moves.file(&file.path).filter(|path| checked(new, path).is_none()) else { continue };
            if *path != *file.path && !self.concerns(&file.text) && !self.is_of_concern(path) {
                continue;
            }
            let is_current = |it: &crate::bindings::Binding| it.target.path == path && it.state.complaint().is_none();
            let how = match new.find(path) {
                Some(_) if self.now.bindings.iter().any(is_current) => continue,
                Some(file) if file.is_test => "now counts as a test",
                Some(_) => "now counts as generated",
                None => "has left the scan",
            };
            left.entry(how).or_default().push((&file.path, path));
        }
        let loosening =
            |path: &str, message| Loosening { spot: Spot::file(path), symbol: None, vocabulary: None, message };
        let files = left.iter().flat_map(|(how, files)| {
            // A folder that is left out would bury every other finding.
            let shown = if files.len() > MAX_FILES { 1 } else { files.len() };
            files[..shown].iter().map(move |(old, new)| {
                let moved = if old == new { String::new() } else { format!(", which was `{old}`,") };
                let others =
                    if files.len() > shown { format!(", like {} other files", files.len() - 1) } else { String::new() };
                loosening(new, format!("`{new}`{moved} {how}{others}"))
            })
        });
        let gone: BTreeSet<&str> = left.values().flatten().map(|(_, new)| *new).inserted();
        let symbols = self.symbols_moved_out(&gone).into_iter();
        let symbols = symbols
            .map(|(symbol, path)| loosening(path, format!("`{symbol}` has moved to `{path}`, which is not checked")));
        files.chain(symbols).chain(self.imported_tests(&gone)).collect()
    }

    /// The symbols with a site, slot or owner whose code has come to stand in a file that is not checked.
    fn symbols_moved_out(&self, reported: &BTreeSet<&str>) -> Vec<(String, &'p str)> {
        let (then, old, new) = (self.then, &self.then.program.sources, &self.now.program.sources);
        let changed = old.scanned().filter(|file| !self.moves.is_untouched(&file.path));
        let stems: BTreeSet<&str> = changed.map(|file| stem(&file.path)).inserted();
        let is_outside = |path: &&str| {
            let is_generated = new.find(path).is_some_and(|it| it.is_generated);
            (is_code(path) || stems.contains(stem(path)))
                && checked(new, path).is_none()
                && !is_generated
                && !reported.contains(path)
        };
        let outside = self.base.touched.iter().map(String::as_str).filter(is_outside);
        let outside: Vec<(&str, Print)> =
            outside.map(|path| (path, print(new, path).beyond(&print(old, self.moves.origin(path))))).collect();
        let owners = then.owners.iter().flat_map(|owner| &owner.definitions).map(|(_, extent)| *extent);
        let extents = sites(then).map(|site| site.extent).chain(owners).chain(self.slot_extents());
        let symbols: BTreeSet<(&str, &str)> = (extents.filter(|_| !outside.is_empty()))
            .map(|extent| (&*old.file(extent.unit).path, extent))
            .filter(|(path, _)| !self.moves.is_untouched(path))
            .map(|(path, extent)| (path, then.symbol(extent)))
            .inserted();
        let destination = |(path, name): (&str, &str)| {
            let was = Print::of(then.program.text_of(path, name)?);
            let kept = self.moves.symbol(path, name).and_then(|(path, name)| self.now.program.text_of(&path, &name));
            if kept.is_some_and(|text| was.share_in(&Print::of(text)) >= 0.5) {
                return None;
            }
            // A test often repeats the steps of the code that it tests, so a scanned file must also have the symbol's
            // name.
            let names_it = |path: &str| {
                new.find(path).is_none()
                    || new.files.text(path.as_ref()).is_ok_and(|text| words_in(&text).any(|(_, it)| it == last(name)))
            };
            let (found, _) = outside.iter().find(|(path, added)| was.share_in(added) >= 0.6 && names_it(path))?;
            Some((format!("{path}::{name}"), *found))
        };
        symbols.into_iter().filter_map(destination).collect()
    }
}

/// If more files than this left the scan in one way, only the first is named.
const MAX_FILES: usize = 10;

fn lowered(old: usize, new: usize, deleted: usize, things: &str) -> Option<String> {
    (old.saturating_sub(new) > deleted).then(|| match deleted {
        0 => format!("no {things} were deleted to account for it"),
        _ => format!("the deleted {things} account for only {deleted} of that"),
    })
}
