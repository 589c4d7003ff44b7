//! Reads the command line, and runs a command once or starts what goes on running.

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::commands::{Check, Command, Options};
use crate::failure::{COULD_NOT_CHECK, Failure};
use crate::progress::Progress;
use crate::report::Format;
use crate::{live, mcp, output, server, watch};

/// Checks code against the closed sets of strings in a YAML registry.
///
/// Exits with 0 if the check is clean, 1 if it found errors, and 2 if it could not check.
#[derive(Parser)]
#[command(
    name = "vocable",
    version,
    after_help = "New here? Run `vocable`, then `vocable inventory`, then `vocable init`."
)]
struct Cli {
    #[command(subcommand)]
    task: Option<Task>,
    #[command(flatten)]
    check: Check,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Task {
    #[command(flatten)]
    Once(Command),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Server,
    /// Serve a coding agent, by the Model Context Protocol on standard input and output
    Mcp,
    /// Print a script that completes this command in a shell
    Completions { shell: Shell },
}

pub fn run() -> ExitCode {
    let Cli { task, check, options } = Cli::parse();
    let refuse = |message| Cli::command().error(clap::error::ErrorKind::ArgumentConflict, message).exit();
    if task.is_some() && check != Check::default() {
        refuse("the flags of `check` go after it, and with no other command");
    }
    let task = task.unwrap_or(Task::Once(Command::Check(check)));
    match (&task, options.format) {
        (Task::Once(Command::Check(_)), _) | (_, Format::Text) => {}
        (Task::Server | Task::Mcp, _) => refuse("this command speaks its own protocol, and takes no `--format`"),
        (Task::Once(Command::Debug(_)), Format::Json) => refuse("this command prints only text"),
        (_, Format::Json) => {}
        _ => refuse("this command prints only `--format text` or `--format json`"),
    }
    let is_clean = match task {
        Task::Once(Command::Check(check)) if check.watch => watch::run(&check, &options).map(|()| true),
        Task::Once(command) => once(command, &options),
        Task::Server => server::run(&options),
        Task::Mcp => mcp::run(&options).map(|()| true),
        Task::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "vocable", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|_| true)
        }
    };
    is_clean.map(|it| ExitCode::from(u8::from(!it))).unwrap_or_else(|failure| {
        output::complain(&failure, options.format);
        ExitCode::from(COULD_NOT_CHECK)
    })
}

fn once(command: Command, options: &Options) -> Result<bool, Failure> {
    // The process is about to end, and freeing every node first would take a while.
    let mut session = ManuallyDrop::new(options.session());
    let progress = Progress::show(session.run());
    let (text, is_clean) = live::threads()?.install(|| command.run(options, &mut session))?;
    drop(progress);
    // A reader that has seen enough changes nothing about the result.
    output::print(&text).map(|_| is_clean)
}
