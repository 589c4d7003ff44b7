//! A goal's view as a file: where it is now that its project may have moved, and how it is written.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::domain::state::State;
use crate::domain::stored::{Anchor, AnchorKind};
use crate::domain::{Found, view};
use crate::{Error, Result, files, project};

/// Ties a path to the innermost project around it. `home` is the store's project.
pub(crate) fn anchored(path: &Path, home: Option<&Path>) -> Result<Found> {
    let tie = || {
        let (path, current) = (std::path::absolute(path).ok()?, project::current());
        let projects = [(current.as_deref(), AnchorKind::Project), (home, AnchorKind::Store)];
        let around = projects.into_iter().filter_map(|(it, kind)| Some((it.filter(|it| path.starts_with(it))?, kind)));
        let fixed = || Some((path.ancestors().skip(1).find(|it| it.is_dir())?, AnchorKind::Fixed));
        let (folder, kind) = around.max_by_key(|(folder, _)| folder.as_os_str().len()).or_else(fixed)?;
        Some(Found::View(path.to_str()?.to_owned(), Anchor { folder: folder.to_str()?.to_owned(), kind }))
    };
    tie().ok_or_else(|| Error::invalid(format!("the view's path {path:?} is not usable")))
}

/// The folder that must exist, and the view's path within it.
fn place(state: &State, home: Option<&Path>) -> Option<(PathBuf, PathBuf)> {
    let path = Path::new(state.goal().view.as_ref()?);
    let Some(Anchor { folder, kind }) = &state.charter().anchor else { return unanchored(path, &view::notice(state)) };
    let (folder, within) = (Path::new(folder), path.strip_prefix(folder).ok()?);
    let moved = match kind {
        AnchorKind::Store if home.is_some() => home.map(Path::to_owned),
        AnchorKind::Store | AnchorKind::Project if !folder.is_dir() => project::current(),
        _ => None,
    };
    Some((moved.unwrap_or_else(|| folder.to_owned()), within.to_owned()))
}

/// Format 1 kept the whole path alone. If its folder is gone, the view is looked for in this project under each end
/// of the path: `/old/app/docs/GOAL.md` may be `docs/GOAL.md` here.
fn unanchored(path: &Path, notice: &str) -> Option<(PathBuf, PathBuf)> {
    let project = project::current().unwrap_or_default();
    let mut ends = path.ancestors().skip(1).filter_map(|start| path.strip_prefix(start).ok());
    let is_view = |end: &&Path| std::fs::read_to_string(project.join(end)).is_ok_and(|text| text.contains(notice));
    let moved = || (!files::folder(path).is_dir()).then(|| ends.find(is_view))?;
    match path.strip_prefix(&project).ok().or_else(moved) {
        Some(within) => Some((project, within.to_owned())),
        None => Some((files::folder(path).to_owned(), path.file_name()?.into())),
    }
}

pub(crate) fn path(state: &State, home: Option<&Path>) -> Option<PathBuf> {
    place(state, home).map(|(folder, within)| folder.join(within))
}

/// A goal's view, as it should be.
pub(crate) struct View {
    folder: PathBuf,
    path: PathBuf,
    text: String,
    /// Why the file that is there may not be replaced.
    hindrance: Option<io::Error>,
}

impl View {
    /// `None` unless the goal has a view that is missing or behind.
    pub fn stale(state: &State, home: Option<&Path>) -> Option<Self> {
        let (folder, within) = place(state, home)?;
        let (path, text) = (folder.join(within), view::render(state));
        let hindrance = match files::read(&path).map(Option::unwrap_or_default) {
            // git may have checked it out with CRLF.
            Ok(found) => match String::from_utf8_lossy(&found) {
                found if found.lines().eq(text.lines()) => return None,
                found if found.is_empty() || found.contains(&view::notice(state)) => None,
                _ => Some(io::Error::other("it exists, and is not this goal's view")),
            },
            Err(cause) => Some(cause),
        };
        Some(Self { folder, path, text, hindrance })
    }

    /// It is not synced, since one that a crash leaves empty or behind is only written again.
    pub fn write(self) -> io::Result<()> {
        if let Some(hindrance) = self.hindrance {
            return Err(hindrance);
        } else if !self.folder.is_dir() {
            return Err(io::Error::other("its folder is gone, so name its new place with `--view`"));
        }
        std::fs::create_dir_all(files::folder(&self.path))?;
        let mut draft = files::draft(&self.path, files::USUAL)?;
        draft.write_all(self.text.as_bytes())?;
        Ok(draft.persist(&self.path).map(drop)?)
    }
}
