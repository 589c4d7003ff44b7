//! Why a command could not do its job.

use std::path::PathBuf;

use vocable_semantics::Invalid;

/// The exit status of every failure. Findings exit with 1.
pub const COULD_NOT_CHECK: u8 = 2;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("no `semantics.yaml` or `semantics/registry.yaml` in `{}` or any folder above it", .folder.display())]
    NoRegistry { folder: PathBuf },
    #[error("`{}` is a baseline, and has no registry beside it", .file.display())]
    LoneBaseline { file: PathBuf },
    #[error("no closed set is called `{symbol}`")]
    NoSet { symbol: String, nearest: Option<String> },
    #[error("`{symbol}` may be any of {}", .choices.join(", "))]
    SeveralSets { symbol: String, choices: Vec<String> },
    #[error("`{symbol}` is an owner of `{vocabulary}` already")]
    Registered { symbol: String, vocabulary: String },
    #[error("`{symbol}` cannot be an owner, since it does not list all its values")]
    NoOwner { symbol: String },
    #[error("cannot find where to put a vocabulary in `{}`", .file.display())]
    NoPlace { file: PathBuf, entry: String },
    #[error("`{symbol}` appears to be the vocabulary `{vocabulary}`")]
    TwinRegistered { symbol: String, vocabulary: String },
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
    #[error("cannot compare with `{reference}`: {cause}")]
    Base { reference: String, cause: NoBase },
    #[error("`{}` exists already, and `init` never replaces a file", .file.display())]
    Exists { file: PathBuf },
    #[error("there is no Python, TypeScript or Rust in `{}`", .root.display())]
    NoCode { root: PathBuf },
    #[error("`{}` is not in the scan", .file.display())]
    NotScanned { file: PathBuf },
    #[error("`{}` has no line {line}", .file.display())]
    NoLine { file: PathBuf, line: usize },
    #[error("cannot write `{path}`: {cause}")]
    Write { path: String, cause: std::io::Error },
    #[error("`{vocabulary}` is built in, and cannot be renamed")]
    BuiltIn { vocabulary: String },
    #[error("cannot rename it to {name:?}: {cause}")]
    BadName { name: String, cause: String },
    #[error("cannot edit `{path}`, where a YAML alias or merge stands for what has to change")]
    NoEdit { path: String },
    #[error("nothing was written, since {cause}")]
    Unsafe { cause: String },
    #[error("`{path}` has changed since it was read, so nothing was written")]
    Changed { path: String },
    #[error("cannot watch the files: {0}")]
    Watch(#[from] notify::Error),
    #[error("cannot serve the client: {0}")]
    Protocol(String),
    #[error("{0}")]
    Arguments(String),
    #[error("Vocable has a bug, and could not finish: {0}")]
    Crashed(String),
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("cannot write the report: {0}")]
    Output(#[from] std::io::Error),
}

/// Why there is nothing to compare a change with.
#[derive(Debug, thiserror::Error)]
pub enum NoBase {
    #[error("the root is not in a git repository")]
    NoRepository,
    #[error("{0}")]
    Unreadable(std::io::Error),
    #[error("this {} has no such commit", if *.is_shallow { "clone is shallow, and" } else { "repository" })]
    NoCommit { is_shallow: bool },
    #[error("this clone is shallow, and its history ends before the merge base")]
    Shallow,
    #[error("it has no history in common with `HEAD`")]
    Unrelated,
    #[error("the merge base, {commit:.12}, has no registry for this root")]
    NoRegistry { commit: String },
    #[error("the settings at the merge base, {commit:.12}, are invalid: {cause}")]
    Invalid { commit: String, cause: String },
}

impl NoBase {
    /// Whether no fetch could help, so that the change can only go in on a maintainer's word.
    pub fn needs_approval(&self) -> bool {
        matches!(self, NoBase::NoRegistry { .. } | NoBase::Invalid { .. })
    }

    fn remedy(&self) -> &'static str {
        match self {
            NoBase::NoRepository => "run the check in a clone, or without `--base`",
            NoBase::Unreadable(_) => "`--base` needs git, and the base's objects",
            NoBase::NoCommit { is_shallow: false } => {
                "check the name, and run `git fetch`. In CI a branch is usually there only as `origin/NAME`"
            }
            NoBase::NoCommit { is_shallow: true } | NoBase::Shallow => {
                "fetch the base branch with `git fetch --unshallow`. In CI, set `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab"
            }
            NoBase::Unrelated => "name the branch that this change will be merged into",
            NoBase::NoRegistry { .. } => {
                "if this change adds or moves the registry, a maintainer can pass `--approve`. Otherwise rebase it"
            }
            NoBase::Invalid { .. } => {
                "if this change mends them, a maintainer can pass `--approve`. Otherwise rebase it"
            }
        }
    }
}

impl Failure {
    pub fn remedy(&self) -> Option<String> {
        match self {
            Failure::NoRegistry { .. } => {
                Some("draft one with `vocable init`, or name one with `--registry`".to_owned())
            }
            Failure::LoneBaseline { .. } => Some("restore the registry, or delete the baseline too".to_owned()),
            Failure::NoSet { nearest: None, .. } => Some("`vocable inventory --all` lists the sets".to_owned()),
            Failure::SeveralSets { .. } => Some("name one of those in full".to_owned()),
            Failure::NoPlace { entry, .. } => Some(format!("put this under `vocabularies` yourself:\n{entry}")),
            Failure::TwinRegistered { vocabulary, .. } => Some(format!("list it under the `owners` of `{vocabulary}`")),
            Failure::NoVocabulary { nearest, .. }
            | Failure::NoValue { nearest, .. }
            | Failure::NoSet { nearest, .. } => nearest.as_ref().map(|near| format!("did you mean `{near}`?")),
            Failure::NoRule { nearest, .. } => Some(format!("did you mean `{nearest}`?")),
            Failure::Baseline { .. } => Some("correct the file, or restore it from version control".to_owned()),
            Failure::Base { cause, .. } => Some(cause.remedy().to_owned()),
            Failure::Exists { .. } => {
                Some("move it away to draft anew, or run `vocable inventory` to see what it lacks".to_owned())
            }
            Failure::NotScanned { .. } => {
                Some("name a file of code that `scan` covers, and git does not ignore".to_owned())
            }
            Failure::NoCode { .. } => Some("run it at the root of a project, or name one with `--root`".to_owned()),
            Failure::NoEdit { .. } => Some("write that part out in full, and run the command again".to_owned()),
            Failure::Unsafe { .. } => Some("change that place by hand first, or choose another name".to_owned()),
            Failure::Changed { .. } => Some("run the command again".to_owned()),
            Failure::Watch(notify::Error { kind: notify::ErrorKind::MaxFilesWatch, .. }) => {
                Some("raise `fs.inotify.max_user_watches`, or have git ignore the folders that hold no code".to_owned())
            }
            _ => None,
        }
    }

    /// In plain words, with the remedy.
    pub fn told(&self) -> String {
        self.remedy().map_or(self.to_string(), |remedy| format!("{self}\nhelp: {remedy}"))
    }
}
