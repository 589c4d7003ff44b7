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
                Some("write one that starts with `version: 1`, or name one with `--registry`".to_owned())
            }
            Failure::NoVocabulary { nearest, .. } => nearest.as_ref().map(|near| format!("did you mean `{near}`?")),
            _ => None,
        }
    }
}
