//! One file a command. Each gives the text to print, and whether all is well.

mod check;
mod diff;
mod explain;
mod generate;
mod init;
mod inventory;
mod sites;

use std::path::PathBuf;

use clap::{Args, CommandFactory, Subcommand};
use clap_complete::Shell;
use vocable_semantics::{Registry, Vocabulary, nearest};

pub use check::Check;

use crate::bindings::Binding;
use crate::failure::Failure;
use crate::policy::{Base, Comparison};
use crate::program::Program;
use crate::progress::Progress;
use crate::project::Project;
use crate::report::Format;
use crate::rules::Evidence;
use crate::sources::Sources;

#[derive(Subcommand)]
pub enum Command {
    /// Apply the rules (the default)
    Check(Check),
    /// List the closed sets in the code, with those that have drifted apart first. Needs no registry
    Inventory {
        /// Also list the twins that agree, and the sets that have none
        #[arg(long)]
        all: bool,
    },
    /// Draft a registry from the code, and a baseline of what is wrong today
    Init,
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
    /// Print a script that completes this command in a shell
    Completions { shell: Shell },
}

#[derive(Args)]
pub struct Options {
    /// The folder that the registry's paths start from [default: the registry's]
    #[arg(long, global = true, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// The registry [default: the nearest semantics.yaml or semantics/registry.yaml]
    #[arg(long, global = true, value_name = "FILE")]
    registry: Option<PathBuf>,
    /// How to print the report. All but text and json are for `check` alone
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Search every file for everything. Short of a limit the report must be the same, only slower.
    #[arg(long, global = true, hide = true)]
    parse_all: bool,
}

type Outcome = Result<(String, bool), Failure>;

impl Command {
    pub fn run(self, options: &Options) -> Outcome {
        match self {
            Command::Check(check) => check.run(options),
            Command::Inventory { all } => inventory::run(options, all),
            Command::Init => init::run(options),
            Command::Explain { topic } => explain::run(options, &topic),
            Command::Sites { vocabulary } => sites::run(options, vocabulary.as_deref()),
            Command::Diff { base } => diff::run(options, &base),
            Command::Generate { check } => generate::run(options, check),
            Command::Schema => Ok((format!("{:#}\n", vocable_semantics::schema()), true)),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Cli::command(), "vocable", &mut script);
                Ok((String::from_utf8_lossy(&script).into_owned(), true))
            }
        }
    }
}

impl Options {
    fn project(&self) -> Result<Project, Failure> {
        Project::open(self.root.as_deref(), self.registry.as_deref())
    }

    fn base(&self, reference: &str, project: &Project) -> Result<Base, Failure> {
        Base::read(reference, project, self.registry.is_some())
    }

    /// Runs `work` on the code that the project's registry scans.
    fn read<T: Send>(&self, project: &Project, work: impl FnOnce(&Program) -> T + Send) -> Result<T, Failure> {
        on_all_cores(|progress| self.program(project, progress, work))
    }

    fn program<T>(&self, project: &Project, progress: &Progress, work: impl FnOnce(&Program) -> T) -> T {
        let sources = Sources::read(project, self.parse_all);
        let program = Program::new(&sources, progress);
        let result = work(&program);
        // The process is about to end, and freeing every node first would take a while.
        std::mem::forget(program);
        result
    }

    fn compare<T: Send>(
        &self,
        base: &Base,
        project: &Project,
        bindings: &[Binding],
        judge: impl FnOnce(&Comparison) -> T + Send,
    ) -> Result<T, Failure> {
        on_all_cores(|progress| {
            self.program(&base.project, progress, |old| {
                self.program(project, progress, |new| {
                    Evidence::gather(&project.registry, new, bindings, |now| Comparison::draw(base, old, now, judge))
                })
            })
        })
    }

    fn trace<T: Send>(
        &self,
        project: &Project,
        bindings: &[Binding],
        judge: impl FnOnce(&Evidence) -> T + Send,
    ) -> Result<T, Failure> {
        self.read(project, |program| Evidence::gather(&project.registry, program, bindings, judge))
    }
}

fn on_all_cores<T: Send>(work: impl FnOnce(&Progress) -> T + Send) -> Result<T, Failure> {
    let threads = rayon::ThreadPoolBuilder::new().stack_size(crate::stack::THREAD_BYTES).build()?;
    let progress = Progress::default();
    Ok(progress.during(|| threads.install(|| work(&progress))))
}

fn vocabulary<'r>(registry: &'r Registry, name: &str) -> Result<&'r Vocabulary, Failure> {
    registry.vocabulary(name).ok_or_else(|| {
        let nearest = nearest(name, registry.vocabularies.iter().map(|it| it.name.as_str()));
        Failure::NoVocabulary { nearest: nearest.map(str::to_owned), name: name.to_owned() }
    })
}
