//! Compares generated files with the disk, and writes them.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use vocable_generator::NOTICE;
use vocable_semantics::{Invalid, Problem, Target};

use crate::failure::Failure;
use crate::project::Project;

pub struct Binding<'r> {
    pub target: &'r Target,
    text: String,
    /// Where it goes, past any symbolic links.
    file: PathBuf,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Current,
    Missing,
    Stale,
    /// Some other file has its path.
    Foreign,
}

impl State {
    /// What is wrong with the file, as the end of a sentence.
    pub fn complaint(self) -> Option<&'static str> {
        match self {
            State::Current => None,
            State::Missing => Some("is missing"),
            State::Stale => Some("differs from what the registry generates"),
            State::Foreign => Some("exists, and Vocable did not generate it"),
        }
    }
}

/// Every target of the registry, with how it stands on disk.
pub fn survey(project: &Project) -> Result<Vec<Binding<'_>>, Invalid> {
    let (mut bindings, mut problems) = (Vec::<Binding>::new(), Vec::new());
    for (target, text) in vocable_generator::files(&project.registry)? {
        let found = resolve(&project.root.join(&target.path)).and_then(|file| Ok((state(&file, &text)?, file)));
        let (cause, help) = match found {
            Ok((_, file)) if !file.starts_with(&project.root) => {
                ("a link leads it outside the root".to_owned(), "choose a path inside the root")
            }
            Ok((_, file)) if bindings.iter().any(|it| it.file.starts_with(&file) || file.starts_with(&it.file)) => {
                ("another target is in its way".to_owned(), "give each target a file of its own")
            }
            Ok((state, file)) => {
                bindings.push(Binding { target, text, file, state });
                continue;
            }
            Err(error) => (error.to_string(), "choose another path"),
        };
        problems.push(Problem::new(&target.at, format!("cannot generate `{}`: {cause}", target.path), help));
    }
    if problems.is_empty() { Ok(bindings) } else { Err(Invalid::new(problems)) }
}

/// Follows the links in as much of `path` as exists.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    match (path.symlink_metadata(), path.parent().zip(path.file_name())) {
        (Err(error), Some((folder, name))) if error.kind() == ErrorKind::NotFound => Ok(resolve(folder)?.join(name)),
        _ => path.canonicalize(),
    }
}

fn state(file: &Path, text: &str) -> io::Result<State> {
    let bytes = match std::fs::read(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(State::Missing),
        other => other?,
    };
    // git may have checked it out with CRLF.
    let found = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
    let is_ours = found.is_empty() || found.lines().take(5).any(|line| line.contains(NOTICE));
    Ok(match found == text {
        true => State::Current,
        false if is_ours => State::Stale,
        false => State::Foreign,
    })
}

/// Writes those that are missing or stale. No file is replaced until all have been written beside it.
pub fn write(bindings: &[Binding]) -> Result<(), Failure> {
    let foreign = bindings.iter().filter(|it| it.state == State::Foreign).map(|it| {
        let message = format!("`{}` exists, and Vocable did not generate it", it.target.path);
        Problem::new(&it.target.at, message, "move it away, or choose another path")
    });
    if let problems @ [_, ..] = &foreign.collect::<Vec<_>>()[..] {
        return Err(Invalid::new(problems.to_vec()).into());
    }
    let failed = |binding: &Binding, cause| Failure::Write { path: binding.target.path.clone(), cause };
    let due = || bindings.iter().filter(|binding| binding.state != State::Current);
    let drafts: Vec<NamedTempFile> = due()
        .map(|it| crate::disk::draft(&it.file, &it.text).map_err(|cause| failed(it, cause)))
        .collect::<Result<_, _>>()?;
    due()
        .zip(drafts)
        .try_for_each(|(it, draft)| draft.persist(&it.file).map(drop).map_err(|error| failed(it, error.error)))
}
