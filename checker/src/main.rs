//! `vocable`: proves which values code can write into the slots that a registry names.
//!
//! It never runs or imports the code that it reads, and prints the same report on every run.

mod allocator;
mod bindings;
mod failure;
mod ir;
mod languages;
mod program;
mod progress;
mod project;
mod report;
mod rules;
mod sites;
mod slots;
mod sources;
mod trace;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand};
use vocable_semantics::nearest;

use crate::bindings::{Binding, State};
use crate::failure::{COULD_NOT_CHECK, Failure};
use crate::program::Program;
use crate::progress::Progress;
use crate::project::Project;
use crate::report::Format;
use crate::rules::Evidence;
use crate::slots::Slots;
use crate::sources::Sources;

/// Enough for the deepest syntax and the longest trace that the limits allow. Only what is used
/// takes memory.
const STACK_BYTES: usize = 512 << 20;

/// Checks code against the closed sets of strings in a YAML registry.
///
/// Exits with 0 if the check is clean, 1 if it found errors, and 2 if it could not check.
#[derive(Parser)]
#[command(name = "vocable", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Apply the rules (the default)
    Check,
    /// List the places that write a slot, and those that act on its value
    Sites {
        /// List only this vocabulary's sites
        vocabulary: Option<String>,
    },
    /// Write the registry's bindings
    Generate {
        /// Write nothing, and exit with 1 if any binding is missing or stale
        #[arg(long)]
        check: bool,
    },
    /// Print the registry's JSON Schema, for editors
    Schema,
}

#[derive(Args)]
struct Options {
    /// The folder that the registry's paths start from [default: the registry's]
    #[arg(long, global = true, value_name = "FOLDER")]
    root: Option<PathBuf>,
    /// The registry [default: the nearest semantics.yaml or semantics/registry.yaml]
    #[arg(long, global = true, value_name = "FILE")]
    registry: Option<PathBuf>,
    /// How to print the report
    #[arg(long, global = true, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Search every file for everything. Short of a limit the report must be the same, only slower.
    #[arg(long, global = true, hide = true)]
    parse_all: bool,
}

fn main() -> ExitCode {
    // SAFETY: this is the first thing that the only thread does.
    unsafe { allocator::share_with_parser() };
    let Cli { command, options } = Cli::parse();
    run(command.unwrap_or(Command::Check), &options).unwrap_or_else(|failure| {
        let _ = anstream::stderr().write_all(report::failure(&failure).as_bytes());
        ExitCode::from(COULD_NOT_CHECK)
    })
}

fn run(command: Command, options: &Options) -> Result<ExitCode, Failure> {
    let open = || Project::open(options.root.as_deref(), options.registry.as_deref());
    let (text, is_clean) = match command {
        Command::Schema => (format!("{:#}\n", vocable_semantics::schema()), true),
        Command::Check => {
            let project = open()?;
            trace(&project, &bindings::survey(&project)?, options, |evidence| {
                let verdict = rules::apply(evidence);
                (report::check(evidence, &verdict, options.format), verdict.errors() == 0)
            })?
        }
        Command::Generate { check } => {
            let project = open()?;
            let bindings = bindings::survey(&project)?;
            if !check {
                bindings::write(&bindings)?;
            }
            (
                report::bindings(&bindings, !check, options.format),
                !check || bindings.iter().all(|it| it.state == State::Current),
            )
        }
        Command::Sites { vocabulary } => {
            let project = open()?;
            let find = |name: String| {
                project.registry.vocabulary(&name).map(|it| it.id).ok_or_else(|| {
                    let nearest = nearest(&name, project.registry.vocabularies.iter().map(|it| it.name.as_str()));
                    Failure::NoVocabulary { nearest: nearest.map(str::to_owned), name }
                })
            };
            let only = vocabulary.map(find).transpose()?;
            trace(&project, &[], options, |evidence| (report::sites(evidence, only, options.format), true))?
        }
    };
    let mut output = anstream::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        // A reader that has seen enough changes nothing about the result.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(!is_clean))),
    }
}

fn trace<T: Send>(
    project: &Project,
    bindings: &[Binding],
    options: &Options,
    judge: impl FnOnce(&Evidence) -> T + Send,
) -> Result<T, Failure> {
    let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?;
    let progress = Progress::default();
    Ok(progress.during(|| {
        threads.install(|| {
            let sources = Sources::read(&project.root, &project.registry, options.parse_all);
            let program = Program::new(&sources, &progress);
            let slots = Slots::new(&project.registry, &program);
            let sites = sites::find(&program, &slots);
            let result = judge(&Evidence {
                registry: &project.registry,
                program: &program,
                slots: &slots,
                sites: &sites,
                bindings,
            });
            // The process is about to end, and freeing every node first would take a while.
            std::mem::forget(program);
            result
        })
    }))
}
