//! Why a command could not do its job.

use std::path::PathBuf;

use vocable_semantics::Invalid;

/// The exit status of every failure. Findings exit with 1.
pub const COULD_NOT_CHECK: u8 = 2;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("no `semantics.yaml` or `semantics/registry.yaml` in `{}` or any folder above it", .folder.display())]
    NoRegistry { folder: PathBuf },
    #[error("cannot use `{}` as the root: {cause}", .root.display())]
    Root { root: PathBuf, cause: std::io::Error },
    #[error(transparent)]
    Registry(#[from] Invalid),
    #[error("the registry has no vocabulary `{name}`")]
    NoVocabulary { name: String, nearest: Option<String> },
    #[error("`{vocabulary}` has no value {value:?}")]
    NoValue { vocabulary: String, value: String, nearest: Option<String> },
    #[error("there is no rule or vocabulary `{name}`")]
    NoRule { name: String, nearest: &'static str },
    #[error("cannot read the baseline `{}`: {cause}", .file.display())]
    Baseline { file: PathBuf, cause: String },
    #[error("`{}` exists already, and `init` never replaces a file", .file.display())]
    Exists { file: PathBuf },
    #[error("there is no Python, TypeScript or Rust in `{}`", .root.display())]
    NoCode { root: PathBuf },
    #[error("cannot write `{path}`: {cause}")]
    Write { path: String, cause: std::io::Error },
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot write the report: {0}")]
    Output(#[from] std::io::Error),
}

impl Failure {
    pub fn remedy(&self) -> Option<String> {
        match self {
            Failure::NoRegistry { .. } => {
                Some("draft one with `vocable init`, or name one with `--registry`".to_owned())
            }
            Failure::NoVocabulary { nearest, .. } | Failure::NoValue { nearest, .. } => {
                nearest.as_ref().map(|near| format!("did you mean `{near}`?"))
            }
            Failure::NoRule { nearest, .. } => Some(format!("did you mean `{nearest}`?")),
            Failure::Baseline { .. } => Some("correct the file, or restore it from version control".to_owned()),
            Failure::Exists { .. } => {
                Some("move it away to draft anew, or run `vocable inventory` to see what it lacks".to_owned())
            }
            Failure::NoCode { .. } => Some("run it at the root of a project, or name one with `--root`".to_owned()),
            _ => None,
        }
    }
}
