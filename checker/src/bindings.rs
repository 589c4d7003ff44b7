//! Compares a project's generated files with what they should be, and writes them.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use vocable_generator::NOTICE;
use vocable_ir::Files;
use vocable_semantics::{Invalid, Problem, Registry, Target};

use crate::edit::Revision;
use crate::failure::Failure;

pub struct Binding {
    pub target: Target,
    pub text: String,
    /// Where it goes, past any symbolic links.
    pub file: PathBuf,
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

/// Every target of the registry, with how it stands.
pub fn survey(files: &dyn Files, registry: &Registry) -> Result<Vec<Binding>, Invalid> {
    let (mut bindings, mut problems) = (Vec::<Binding>::new(), Vec::new());
    for (target, text) in vocable_generator::files(registry)? {
        let found = files.resolve(target.path.as_ref()).and_then(|file| Ok((state(files, &file, &text)?, file)));
        let (cause, help) = match found {
            Ok((_, file)) if !file.starts_with(files.root()) => {
                ("a link leads it outside the root".to_owned(), "choose a path inside the root")
            }
            Ok((_, file)) if bindings.iter().any(|it| it.file.starts_with(&file) || file.starts_with(&it.file)) => {
                ("another target is in its way".to_owned(), "give each target a file of its own")
            }
            Ok((state, file)) => {
                bindings.push(Binding { target: target.clone(), text, file, state });
                continue;
            }
            Err(error) => (error.to_string(), "choose another path"),
        };
        problems.push(Problem::new(&target.at, format!("cannot generate `{}`: {cause}", target.path), help));
    }
    if problems.is_empty() { Ok(bindings) } else { Err(Invalid::new(problems)) }
}

fn state(files: &dyn Files, file: &Path, text: &str) -> io::Result<State> {
    let bytes = match files.bytes(file) {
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

/// Puts those that are missing or stale into `revision`.
pub fn update(revision: &mut Revision, bindings: &[Binding]) -> Result<(), Failure> {
    let foreign = bindings.iter().filter(|it| it.state == State::Foreign).map(|it| {
        let message = format!("`{}` exists, and Vocable did not generate it", it.target.path);
        Problem::new(&it.target.at, message, "move it away, or choose another path")
    });
    if let problems @ [_, ..] = &foreign.collect::<Vec<_>>()[..] {
        return Err(Invalid::new(problems.to_vec()).into());
    }
    bindings.iter().filter(|it| it.state != State::Current).try_for_each(|it| revision.set(&it.target.path, &it.text))
}
