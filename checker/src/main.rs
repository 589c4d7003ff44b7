//! `vocable`: proves which values code can write into the slots that a registry names.
//!
//! This crate supplies files to a session, and judges the analysis that comes back:
//!
//! ```text
//! files → edit → finding → evidence → rules → debt → rename → policy → verdict → fix, draft → report → commands
//! ```
//!
//! It must not know the tracer's contexts, atoms or budgets. It never runs or imports the code that it reads, and
//! prints the same report on every run.

mod bindings;
mod commands;
mod debt;
mod draft;
mod edit;
mod evidence;
mod failure;
mod files;
mod finding;
mod fix;
mod git;
mod inferred;
mod policy;
mod progress;
mod project;
mod rename;
mod replace;
mod report;
mod rules;
#[cfg(test)]
mod tests;
mod verdict;

use std::io::{ErrorKind, Write};
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use vocable_analysis::Session;
use vocable_languages::READERS;

use crate::commands::{Check, Cli, Command, Options};
use crate::failure::{COULD_NOT_CHECK, Failure};
use crate::progress::Progress;
use crate::report::Format;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[expect(unsafe_code, reason = "the parser's allocator is global")]
fn main() -> ExitCode {
    // SAFETY: this is the first thing that the only thread does.
    unsafe { vocable_languages::parse_with_mimalloc() };
    let Cli { command, check, options } = Cli::parse();
    let refuse = |message| Cli::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit();
    if command.is_some() && check != Check::default() {
        refuse("the flags of `check` go after it, and with no other command");
    }
    let command = command.unwrap_or(Command::Check(check));
    if !matches!(command, Command::Check(_)) && !matches!(options.format, Format::Text | Format::Json) {
        refuse("this command prints only `--format text` or `--format json`");
    }
    if matches!(command, Command::Debug(_)) && !matches!(options.format, Format::Text) {
        refuse("this command prints only text");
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
    // The process is about to end, and freeing every node first would take a while.
    let mut session = ManuallyDrop::new(Session::new(READERS, options.pace(), options.tables()));
    let threads = rayon::ThreadPoolBuilder::new().stack_size(vocable_ir::stack::THREAD_BYTES).build()?;
    let progress = Progress::show(session.progress());
    let (text, is_clean) = threads.install(|| command.run(options, &mut session))?;
    drop(progress);
    // Stripped on its way out, the text would take a system call for each line.
    let is_plain = anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never;
    let (bytes, mut output): (Vec<u8>, Box<dyn Write>) = match is_plain {
        true => (anstream::adapter::strip_bytes(text.as_bytes()).into_vec(), Box::new(std::io::stdout())),
        false => (text.into_bytes(), Box::new(anstream::stdout())),
    };
    match output.write_all(&bytes).and_then(|()| output.flush()) {
        // A reader that has seen enough changes nothing about the result.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(!is_clean))),
    }
}
