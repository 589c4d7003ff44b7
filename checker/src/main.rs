//! `vocable`: proves which values code can write into the slots that a registry names.
//!
//! It never runs or imports the code that it reads, and prints the same report on every run.

mod allocator;
mod baseline;
mod bindings;
mod commands;
mod disk;
mod draft;
mod failure;
mod git;
mod inventory;
mod ir;
mod languages;
mod policy;
mod program;
mod progress;
mod project;
mod report;
mod rules;
mod sites;
mod slots;
mod sources;
mod stack;
mod trace;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::commands::{Check, Command, Options};
use crate::failure::{COULD_NOT_CHECK, Failure};
use crate::report::Format;

/// Checks code against the closed sets of strings in a YAML registry.
///
/// Exits with 0 if the check is clean, 1 if it found errors, and 2 if it could not check.
#[derive(Parser)]
#[command(name = "vocable", version, after_help = "New here? Run `vocable inventory`, then `vocable init`.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: Check,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    // SAFETY: this is the first thing that the only thread does.
    unsafe { allocator::share_with_parser() };
    let Cli { command, check, options } = Cli::parse();
    let refuse = |message| Cli::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit();
    if command.is_some() && check != Check::default() {
        refuse("the flags of `check` go after it, and with no other command");
    }
    let command = command.unwrap_or(Command::Check(check));
    if !matches!(command, Command::Check(_)) && !matches!(options.format, Format::Text | Format::Json) {
        refuse("this command prints only `--format text` or `--format json`");
    }
    run(command, &options).unwrap_or_else(|failure| {
        if let Format::Github = options.format {
            let _ = anstream::stdout().write_all(report::annotations(&failure).as_bytes());
        }
        let _ = anstream::stderr().write_all(report::failure(&failure).as_bytes());
        ExitCode::from(COULD_NOT_CHECK)
    })
}

fn run(command: Command, options: &Options) -> Result<ExitCode, Failure> {
    let (text, is_clean) = command.run(options)?;
    let mut output = anstream::stdout().lock();
    match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
        // A reader that has seen enough changes nothing about the result.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(!is_clean))),
    }
}
