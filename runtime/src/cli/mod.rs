//! The `vocable-runtime` command: the library for shells, and through `serve` for other languages. It holds no rule,
//! and supplies no default that could make a replay look like new work.

mod by_hand;
mod events;
mod failure;
mod gate;
mod goal;
mod graph;
mod history;
mod host;
mod lease;
mod line;
mod log;
mod mcp;
mod quota;
mod record;
mod repair;
mod repeat;
mod serve;
mod session;
mod status;
mod text;
mod todo;
mod turn;
mod values;

use std::process::ExitCode;

use crate::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use clap_complete::Shell;
use serde_json::json;

use crate::cli::session::{Options, Reply, Session};

const HELP: &str = "\
Keeps an agent's goals and todos, and settles each of its turns once.
Usage: vocable-runtime [--store URL] [--json] COMMAND [--op ID] [--dry-run]
{subcommands}
Exits with 0 if done or replayed, 1 if refused or failed, 2 if it could not run.

  vocable-runtime goal create docs --validate 'make test'
  vocable-runtime todo add docs 'Document the importer'
  vocable-runtime loop docs --agent ada --preset claude";

#[derive(Parser)]
#[command(name = "vocable-runtime", version, help_template = HELP, disable_help_subcommand = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Create, change, pause and list goals
    #[command(subcommand)]
    Goal(goal::Command),
    /// Add, import, change, close, reopen and list todos
    #[command(subcommand)]
    Todo(todo::Command),
    /// Run turns until the goal is finished or needs a person
    Loop(repeat::Arguments),
    /// Run, begin, finish or cancel a turn, or show its record
    #[command(subcommand)]
    Turn(turn::Command),
    /// Show what needs a person, what is running and what is blocked
    Status(status::Arguments),
    /// Ask a person for a decision, or give it
    #[command(subcommand)]
    Gate(gate::Command),
    /// List and make repairs
    #[command(subcommand)]
    Repair(repair::Command),
    /// Say whether an agent should run, and on which todo
    ShouldRun(turn::Question),
    /// Hold a todo outside a turn
    #[command(subcommand)]
    Lease(lease::Command),
    /// Show the quota, void a spend, or reset the failures
    #[command(subcommand)]
    Quota(quota::Command),
    /// Tell what has happened in a goal
    History(history::Arguments),
    /// Follow a goal's events from a cursor, or hand each to a hook
    Events(events::Arguments),
    /// Verify whole logs
    Audit(log::Audit),
    /// Back up, restore or migrate a goal
    Copy(log::Copy),
    /// Offer turns and todos to an interactive agent, over MCP
    Mcp(mcp::Arguments),
    /// Speak JSON-RPC on standard input and output
    Serve,
    /// Print a script that completes this command in a shell
    Completions { shell: Shell },
}

impl Command {
    fn run(self, session: &mut Session) -> Result<Reply> {
        match self {
            Self::Goal(command) => command.run(session),
            Self::Todo(command) => command.run(session),
            Self::Loop(arguments) => arguments.run(session),
            Self::Turn(command) => command.run(session),
            Self::Status(arguments) => arguments.run(session),
            Self::Gate(command) => command.run(session),
            Self::Repair(command) => command.run(session),
            Self::ShouldRun(question) => question.run(session),
            Self::Lease(command) => command.run(session),
            Self::Quota(command) => command.run(session),
            Self::History(arguments) => arguments.run(session),
            Self::Audit(arguments) => arguments.run(session),
            Self::Copy(arguments) => arguments.run(session),
            Self::Events(arguments) => arguments.run(session),
            Self::Mcp(arguments) => arguments.run(session),
            Self::Serve => Ok(serve::run(session)),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "vocable-runtime", &mut script);
                let script = String::from_utf8_lossy(&script);
                Ok(Reply::new(json!({ "script": script }), script.lines().map(str::to_owned)))
            }
        }
    }
}

/// Runs the command on this process's arguments. It may exit the process, and takes over its signals.
pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let Cli { command, options } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let mut session = Session::new(options);
    let reply = command.run(&mut session).unwrap_or_else(|error| failure::reply(&session, error, &matches));
    session.print(&reply);
    ExitCode::from(reply.exit as u8)
}
