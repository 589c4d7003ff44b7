//! The command that `turn run` and `loop` wrap, and what Ctrl-C and Ctrl-Z do to it.

use std::ffi::OsString;
use std::io::{Write, stderr};
use std::process::Command;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crate::agent::TurnResult;
use crate::{Error, HostCommand, Preset, Result, Template, Work, Worktrees};
use clap::Args;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTSTP};
use signal_hook::flag;

use crate::cli::session::Session;
use crate::cli::text::printable;
use crate::cli::values::{dollars, duration};

#[derive(Args)]
pub struct Host {
    /// A shell command that must pass before the host's work counts
    #[arg(long, value_name = "COMMAND")]
    validate: Option<OsString>,
    /// How long the host may take, and then the validator [default: the goal's, which is 1h]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Give the host instructions in place of JSON, from this file or the built-in ones. It must then give a result
    #[arg(long, value_name = "TEMPLATE", value_parser = template)]
    prompt: Option<Option<Template>>,
    /// `claude`, `codex` or a file: prompt that coding agent, and read its errors and its cost
    #[arg(long, value_name = "NAME", value_parser = preset)]
    preset: Option<Preset>,
    /// Dollars for a million tokens in and out, for a host that gives no cost
    #[arg(long, value_name = "IN,OUT", value_parser = prices)]
    price: Option<(f64, f64)>,
    /// Work in a git checkout for each todo, and merge it into the current branch once it is validated and done
    #[arg(long)]
    worktree: bool,
    #[arg(skip)]
    worktrees: Option<Worktrees>,
    /// The command. With no prompt it reads the envelope as JSON, and completes the todo by exiting with 0
    #[arg(last = true, required_unless_present = "preset")]
    host: Vec<OsString>,
}

/// What has a gap is the template itself, and anything else is its file.
pub fn template(given: &str) -> Result<Template, String> {
    let text = if given.contains("{{") { Ok(given.to_owned()) } else { std::fs::read_to_string(given) };
    Template::parse(&text.map_err(|cause| cause.to_string())?).map_err(|why| why.message().to_owned())
}

fn preset(given: &str) -> Result<Preset, String> {
    Preset::named(given).map(Ok).unwrap_or_else(|| {
        let unread = |cause| format!("it is none of {}, and as a file: {cause}", Preset::names().join(", "));
        Preset::parse(&std::fs::read_to_string(given).map_err(unread)?).map_err(|why| why.message().to_owned())
    })
}

fn prices(given: &str) -> Result<(f64, f64), &'static str> {
    let (input, output) = given.split_once(',').ok_or("give two prices, such as 1.25,10")?;
    Ok((dollars(input)?, dollars(output)?))
}

pub fn validated(command: HostCommand, script: Option<&OsString>) -> HostCommand {
    let Some(script) = script else { return command };
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(script);
    command.with_validator(shell)
}

/// A host has its own process group, so a terminal's signals reach only this process. At any other
/// time they may simply end it, as any crash may.
#[derive(Default)]
struct Signals {
    is_fatal: Arc<AtomicBool>,
    has_come: Arc<AtomicBool>,
    which: Arc<AtomicUsize>,
    suspends: Arc<AtomicBool>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals::default();
    for signal in [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|signal| !is_ignored(*signal)) {
        flag::register_conditional_default(signal, signals.is_fatal.clone())
            .and_then(|_| flag::register_usize(signal, signals.which.clone(), signal as usize))
            .and_then(|_| flag::register(signal, signals.has_come.clone()))
            .expect("these signals may be caught");
    }
    if !is_ignored(SIGTSTP) {
        flag::register_conditional_default(SIGTSTP, signals.is_fatal.clone())
            .and_then(|_| flag::register(SIGTSTP, signals.suspends.clone()))
            .expect("this signal may be caught");
    }
    signals
});

/// As SIGHUP is under `nohup`.
#[expect(unsafe_code, reason = "no safe crate reads a signal's action")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

impl Host {
    /// Refuses what would fail in every turn, before any has begun.
    pub fn prepare(&mut self, session: &mut Session, goal: &str) -> Result<()> {
        if self.host.is_empty() {
            self.host = self.preset.iter().flat_map(Preset::command).map(OsString::from).collect();
        } else if self.preset.is_some() && self.host[0].as_encoded_bytes().starts_with(b"-") {
            let whole = self.preset.as_ref().map(|it| it.command().join(" ")).unwrap_or_default();
            return Err(Error::invalid(format!(
                "after `--`, give the whole command, such as `{whole}` with your flags"
            )));
        }
        self.check_ceiling(session, goal)?;
        if self.worktree {
            if self.worktrees.insert(Worktrees::here()?).has_local_changes() {
                session.note(
                    "The turns start from your last commit, and will not see what you have not committed.".to_owned(),
                );
            }
            // The host runs in another folder.
            if self.host[0].as_encoded_bytes().contains(&b'/') {
                self.host[0] = std::path::absolute(&self.host[0]).map_or(self.host[0].clone(), OsString::from);
            }
        }
        Ok(())
    }

    pub fn check_ceiling(&self, session: &mut Session, goal: &str) -> Result<()> {
        let is_unpriced = self.price.is_none() && self.preset.as_ref().is_some_and(|it| !it.gives_cost());
        match is_unpriced && session.runtime()?.quota(goal)?.max_cost_usd.is_some() {
            true => {
                Err(Error::invalid("the goal has a ceiling on cost, and this agent gives none: add `--price IN,OUT`"))
            }
            false => Ok(()),
        }
    }

    /// A signal ends the host and then this process, with no result journalled, so the turn resumes.
    pub fn run(&self, work: &Work, is_watched: bool) -> TurnResult {
        if is_watched {
            let (todo, attempt) = (&work.envelope.todo, work.envelope.attempt);
            let again = if attempt > 1 { format!(" again (attempt {attempt})") } else { String::new() };
            _ = writeln!(stderr(), "Working on {}{again}: {}", todo.id, printable(&todo.text));
            if let Some(folder) = work.envelope.checkout.as_ref().filter(|_| !self.worktree) {
                _ = writeln!(stderr(), "Without --worktree, the earlier work in {} is not merged.", printable(folder));
            }
        }
        SIGNALS.suspends.store(false, SeqCst);
        SIGNALS.is_fatal.store(false, SeqCst);
        let result =
            self.command().with_stop(SIGNALS.has_come.clone()).with_suspend(SIGNALS.suspends.clone()).run(work);
        SIGNALS.is_fatal.store(true, SeqCst);
        if SIGNALS.has_come.load(SeqCst) {
            _ = writeln!(stderr(), "Interrupted. The same command resumes this turn.");
            let signal = SIGNALS.which.load(SeqCst) as i32;
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
        result
    }

    fn command(&self) -> HostCommand {
        let mut host = Command::new(&self.host[0]);
        host.args(&self.host[1..]);
        let mut command = validated(HostCommand::new(host), self.validate.as_ref());
        if let Some(own) = &self.prompt {
            command = command.with_prompt(own.clone().unwrap_or_default());
        }
        if let Some(preset) = &self.preset {
            command = command.with_preset(preset.clone());
        }
        if let Some((input, output)) = self.price {
            command = command.with_prices(input, output);
        }
        if let Some(worktrees) = &self.worktrees {
            command = command.with_worktrees(worktrees.clone());
        }
        command
    }
}
