//! `vocable`: proves which values code can write into the slots that a registry names.
//!
//! This crate supplies files to a session, and judges the analysis that comes back:
//!
//! ```text
//! files → edit → finding → evidence → rules → debt → rename → policy → verdict → fix, draft → report → commands
//!     → live → watch, server, mcp → cli
//! ```
//!
//! It must not know the tracer's contexts, atoms or budgets. It never runs or imports the code that it reads, and
//! prints the same report on every run.

mod bindings;
mod cli;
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
mod live;
mod mcp;
mod output;
mod policy;
mod progress;
mod project;
mod rename;
mod replace;
mod report;
mod rules;
mod server;
#[cfg(test)]
mod tests;
mod verdict;
mod watch;

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[expect(unsafe_code, reason = "the parser's allocator is global")]
fn main() -> ExitCode {
    // SAFETY: this is the first thing that the only thread does.
    unsafe { vocable_languages::parse_with_mimalloc() };
    cli::run()
}
