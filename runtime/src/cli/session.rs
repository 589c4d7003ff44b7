//! What every command shares: the store, the operation's id, and the two forms of a reply.

use std::io::Write;

use crate::agent::{CreateGoal, ErrorCode, Goal};
use crate::{Applied, Error, OperationId, Request, Result, Runtime};
use clap::Args;
use serde::Serialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::text::{printable, quoted};

const PROGRAM: &str = "vocable-runtime";

#[derive(Args)]
#[command(next_help_heading = "Common options")]
pub struct Options {
    /// sqlite:PATH, file:FOLDER or postgres://… [default: one in git's folder, or else in .vocable]
    #[arg(long, global = true, value_name = "URL", env = "VOCABLE_STORE", hide_env_values = true)]
    store: Option<String>,
    /// Print compact JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Name the change, so that running it again is a replay
    #[arg(long, global = true, value_name = "ID")]
    pub op: Option<String>,
    /// Commit nothing
    #[arg(long, global = true)]
    pub dry_run: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Done = 0,
    Refused = 1,
    CouldNotRun = 2,
}

pub struct Reply {
    /// Null for a command that has printed all that it has.
    pub json: Value,
    pub lines: Vec<String>,
    pub exit: Exit,
    /// Whether the text is an error, and so for standard error.
    pub is_error: bool,
}

impl Reply {
    pub fn new(json: impl Serialize, lines: impl IntoIterator<Item = String>) -> Self {
        Self { json: json!(json), lines: lines.into_iter().collect(), exit: Exit::Done, is_error: false }
    }

    /// `{name: items}`, or a line for each.
    pub fn list<T: Serialize>(name: &str, items: &[T], line: impl Fn(&T) -> String) -> Self {
        let none = items.is_empty().then(|| format!("No {name}."));
        Self::new(json!({ name: items }), items.iter().map(line).chain(none))
    }

    pub fn refused_if(self, is_refused: bool) -> Self {
        Self { exit: if is_refused { Exit::Refused } else { self.exit }, ..self }
    }
}

pub struct Session {
    pub options: Options,
    /// The id of the last change that was sent.
    pub operation: Option<OperationId>,
    runtime: Option<Runtime>,
    /// Whether the default store has had its chance to move.
    has_written: bool,
    /// What was last said of that.
    told: String,
}

/// Opens a store that may be new. A dry run gets a stand-in for one that does not exist yet.
pub fn open_or_create(url: &str, is_dry: bool) -> Result<(Runtime, Option<TempDir>)> {
    match Runtime::open_existing(url) {
        Err(missing) if missing.code() == ErrorCode::StoreMissing && is_dry => {
            let folder = tempfile::tempdir().map_err(|_| missing)?;
            Ok((Runtime::open(&format!("file:{}", folder.path().display()))?, Some(folder)))
        }
        Err(missing) if missing.code() == ErrorCode::StoreMissing => Ok((Runtime::open(url)?, None)),
        found => Ok((found?, None)),
    }
}

/// Standard error is free for a notice even under `--json`.
fn tell(notice: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(notice));
}

fn dry_if<T>(is_dry: bool, runtime: &mut Runtime, work: impl FnOnce(&mut Runtime) -> T) -> T {
    if is_dry { runtime.dry_run(work) } else { work(runtime) }
}

impl Session {
    pub fn new(options: Options) -> Self {
        Self { options, operation: None, runtime: None, has_written: false, told: String::new() }
    }

    fn url(&self) -> &str {
        self.options.store.as_deref().unwrap_or(Runtime::DEFAULT_URL)
    }

    pub fn runtime(&mut self) -> Result<&mut Runtime> {
        let runtime = match self.runtime.take() {
            Some(runtime) => runtime,
            None => Runtime::open_existing(self.url())?.with_notices(tell),
        };
        Ok(self.runtime.insert(runtime))
    }

    /// Gives the default store a chance to move to git's folder.
    pub fn relocate(&mut self) -> Result<()> {
        if !self.options.dry_run
            && let Some(news) = self.runtime()?.relocate()?.filter(|news| *news != self.told)
        {
            tell(&news);
            self.told = news;
        }
        self.has_written |= !self.options.dry_run;
        Ok(())
    }

    /// Runs `work` for real, or as a dry run.
    pub fn change<T, E: From<Error>>(&mut self, work: impl FnOnce(&mut Runtime) -> Result<T, E>) -> Result<T, E> {
        if !self.has_written {
            self.relocate()?;
        }
        dry_if(self.options.dry_run, self.runtime()?, work)
    }

    /// Creates the store too, if there is none.
    pub fn create_goal(&mut self, goal: &str, settings: CreateGoal) -> Result<Applied<Goal>> {
        if self.runtime.is_none() {
            match open_or_create(self.url(), self.options.dry_run)? {
                (mut stand_in, Some(_folder)) => return stand_in.dry_run(|it| it.create_goal(goal, settings)),
                (runtime, None) => self.runtime = Some(runtime.with_notices(tell)),
            }
        }
        self.change(|runtime| runtime.create_goal(goal, settings))
    }

    /// The id for a change, which the advice after an ambiguous one repeats.
    pub fn new_operation(&mut self) -> OperationId {
        self.operation.insert(self.options.op.clone().map_or_else(OperationId::random, OperationId::from)).clone()
    }

    /// Sends a request, and replies with its result under `name`.
    pub fn apply<R: Request>(
        &mut self,
        goal: &str,
        request: R,
        name: &str,
        line: impl FnOnce(&R::Output) -> String,
    ) -> Result<Reply> {
        let id = self.new_operation();
        let applied = self.change(|runtime| runtime.apply(goal, id, request))?;
        Ok(self.applied(name, &applied, line(&applied.result)))
    }

    pub fn applied(&self, name: &str, applied: &Applied<impl Serialize>, line: String) -> Reply {
        self.marked(Reply::new(json!({ name: applied.result }), [line]), applied.replayed)
    }

    /// Says, of a reply to a change, whether it was a replay or a dry run.
    pub fn marked(&self, mut reply: Reply, replayed: bool) -> Reply {
        reply.json["replayed"] = replayed.into();
        if self.options.dry_run {
            reply.json["dry_run"] = true.into();
        }
        reply.lines.extend(replayed.then(|| "That was done before, and nothing has changed now.".to_owned()));
        reply.lines.extend((self.options.dry_run && !replayed).then(|| "Dry run: nothing was committed.".to_owned()));
        reply
    }

    /// A command about one goal, for a person to paste.
    pub fn command(&self, verb: &str, goal: &str, rest: &str) -> String {
        self.with_store(format!("{PROGRAM} {verb} {} {rest}", quoted(goal)).trim_end())
    }

    /// Adds `--store` to a command that needs it. A server's URL may hold a password, and is left out.
    pub fn with_store(&self, command: &str) -> String {
        let store = match &self.options.store {
            Some(url) if std::env::var("VOCABLE_STORE").as_ref() == Ok(url) => return command.to_owned(),
            Some(url) if url.starts_with("sqlite:") || url.starts_with("file:") => quoted(url),
            Some(_) => "URL".into(),
            None => return command.to_owned(),
        };
        command.replacen(PROGRAM, &format!("{PROGRAM} --store {store}"), 1)
    }

    /// A reader that has gone away changes nothing about what was done, so it is no error.
    pub fn print(&self, reply: &Reply) {
        let text = || reply.lines.iter().map(|line| printable(line) + "\n").collect::<String>();
        let _ = match (self.options.json, reply.is_error) {
            (true, _) if reply.json.is_null() => Ok(()),
            (true, _) => std::io::stdout().write_all(format!("{}\n", reply.json).as_bytes()),
            (false, true) => std::io::stderr().write_all(text().as_bytes()),
            (false, false) => std::io::stdout().write_all(text().as_bytes()),
        };
    }

    /// Progress, for a person who is watching.
    pub fn note(&self, line: String) {
        self.print(&Reply { is_error: true, ..Reply::new(Value::Null, [line]) });
    }
}
