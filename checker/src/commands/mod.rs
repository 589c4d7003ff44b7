//! One file a command. Each gives the text to print, and whether all is well.

mod add;
mod check;
mod debug;
mod diff;
mod explain;
mod generate;
mod init;
mod inventory;
pub mod rename;
mod sites;

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, Subcommand};
use vocable_analysis::Session;
use vocable_analysis::sources::Tables;
use vocable_ir::{Files, Pace};
use vocable_languages::READERS;
use vocable_semantics::{Registry, Value, Vocabulary, nearest};

pub use check::{Check, Round};

use crate::bindings::Binding;
use crate::debt::baseline;
use crate::draft::Draft;
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::files::{Disk, Mount};
use crate::policy::Base;
use crate::project::{self, Project};
use crate::report::Format;

#[derive(Subcommand)]
pub enum Command {
    /// Apply the rules (the default). With no registry, check the closed sets that the code defines
    Check(Check),
    /// List the closed sets in the code, with those that have drifted apart first. Needs no registry
    Inventory {
        /// Also list the twins that agree, and the sets that have none
        #[arg(long)]
        all: bool,
    },
    /// Draft a registry from the code, and a baseline of what is wrong today
    Init,
    /// Register the set that a symbol defines, with its twins and slots
    Add {
        /// A path and a name, as in `api/models.py::OrderStatus`, or the name alone if only one set has it
        symbol: String,
    },
    /// Rename a vocabulary or one of its values, in the registry and in the code
    Rename {
        #[arg(value_name = "VOCABULARY[.VALUE]")]
        subject: String,
        new: String,
        /// Write nothing, and print the changes as a patch
        #[arg(long)]
        diff: bool,
    },
    /// Show a rule's page, or who defines, writes and reads a vocabulary or value
    Explain {
        #[arg(value_name = "RULE|VOCABULARY[.VALUE]")]
        topic: String,
    },
    /// List the places that write a slot, and those that act on its value
    Sites {
        /// List only this vocabulary's sites
        vocabulary: Option<String>,
    },
    /// List the registry's changes, what each one breaks, and the code that it touches
    Diff {
        /// Compare with the merge base of this branch or commit
        #[arg(long, value_name = "REF")]
        base: String,
    },
    /// Write the registry's bindings
    Generate {
        /// Write nothing, and exit with 1 if any binding is missing or stale
        #[arg(long)]
        check: bool,
    },
    /// Print the registry's JSON Schema, for editors
    Schema,
    /// Look inside the checker. What this prints may change in any release
    #[command(subcommand, hide = true)]
    Debug(debug::Debug),
}

#[derive(Args, Clone)]
pub struct Options {
    /// The folder that the registry's paths start from [default: the registry's]
    #[arg(long, global = true, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// The registry [default: the nearest semantics.yaml or semantics/registry.yaml]
    #[arg(long, global = true, value_name = "FILE")]
    pub registry: Option<PathBuf>,
    /// How to print the report. All but text and json are for `check` alone
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Search every file for everything. Short of a limit the report must be the same, only slower.
    #[arg(long, global = true, hide = true)]
    parse_all: bool,
    /// Know only each language's own library. What a model would have settled must then be undecided or unknown.
    #[arg(long, global = true, hide = true)]
    no_models: bool,
    #[arg(skip = Arc::new(|root| Arc::new(Disk::new(root)) as Arc<dyn Files>) as Mount)]
    pub mount: Mount,
}

pub type Outcome = Result<(String, bool), Failure>;

impl Command {
    pub fn run(self, options: &Options, session: &mut Session) -> Outcome {
        match self {
            Command::Check(check) => check.run(options, session),
            Command::Inventory { all } => inventory::run(options, session, all),
            Command::Init => init::run(options, session),
            Command::Add { symbol } => add::run(options, session, &symbol),
            Command::Rename { subject, new, diff } => rename::run(options, session, &subject, &new, diff),
            Command::Explain { topic } => explain::run(options, session, &topic),
            Command::Sites { vocabulary } => sites::run(options, session, vocabulary.as_deref()),
            Command::Diff { base } => diff::run(options, session, &base),
            Command::Debug(debug) => debug.run(options, session),
            Command::Generate { check } => generate::run(options, check),
            Command::Schema => Ok((format!("{:#}\n", vocable_semantics::schema()), true)),
        }
    }
}

impl Options {
    pub fn session(&self) -> Session {
        let pace = if self.parse_all { Pace::Exhaustive } else { Pace::Quick };
        Session::new(READERS, pace, if self.no_models { Tables::Standard } else { Tables::All })
    }

    /// The root that a check would have, whatever state the registry is in.
    pub fn root(&self) -> Result<PathBuf, Failure> {
        match project::locate(self.root.as_deref(), self.registry.as_deref()) {
            Err(Failure::NoRegistry { folder }) => Ok(folder),
            found => project::resolve(&found?.1),
        }
    }

    pub fn project(&self) -> Result<Project, Failure> {
        Project::open(self.root.as_deref(), self.registry.as_deref(), &self.mount)
    }

    fn base(&self, reference: &str, project: &Project) -> Result<Base, Failure> {
        Base::read(reference, project, self.registry.is_some())
    }

    /// For a command that can do without a registry.
    pub fn project_or_draft(&self) -> Result<Project, Failure> {
        match self.project() {
            Err(Failure::NoRegistry { folder }) => {
                let files = (self.mount)(folder);
                // A baseline shows that there was one, and that more is expected than this run could check.
                let folders = Registry::candidates(files.root()).map(|it| it.with_file_name(baseline::FILE_NAME));
                if let Some(file) = folders.into_iter().find(|it| files.exists(it)) {
                    return Err(Failure::LoneBaseline { file });
                }
                let mut draft = Draft::of(&files)?;
                draft.proves_nothing = true;
                Ok(Project { registry: draft.registry(&files)?, files, is_registered: false })
            }
            found => found,
        }
    }
}

fn gather(session: &mut Session, project: &Project, bindings: Vec<Binding>) -> Evidence {
    Evidence::new(session.analyse(project.files.clone(), project.registry.clone()), bindings)
}

fn vocabulary<'r>(registry: &'r Registry, name: &str) -> Result<&'r Vocabulary, Failure> {
    registry.vocabulary(name).ok_or_else(|| {
        let nearest = nearest(name, registry.vocabularies.iter().map(|it| it.name.as_str()));
        Failure::NoVocabulary { nearest: nearest.map(str::to_owned), name: name.to_owned() }
    })
}

/// What `VOCABULARY[.VALUE]` names. An alias stands for its value.
pub fn subject<'r>(registry: &'r Registry, written: &str) -> Result<(&'r Vocabulary, Option<&'r Value>), Failure> {
    let Some((name, text)) = written.split_once('.').filter(|_| registry.vocabulary(written).is_none()) else {
        return Ok((vocabulary(registry, written)?, None));
    };
    let vocabulary = vocabulary(registry, name)?;
    let value = vocabulary.decode(text).ok_or_else(|| {
        let nearest = nearest(text, vocabulary.values.iter().map(|it| it.text.as_str())).map(str::to_owned);
        Failure::NoValue { vocabulary: name.to_owned(), value: text.to_owned(), nearest }
    })?;
    Ok((vocabulary, Some(value)))
}
