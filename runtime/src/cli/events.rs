//! `events`: each event at least once and in order, for a reader or a hook.

use std::ffi::OsString;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::agent::{EventKind, ToldEvent};
use crate::{Error, Result};
use clap::Args;
use serde_json::{Value, json};

use crate::cli::session::{Reply, Session};
use crate::cli::text::{printable, time};
use crate::cli::values::one_of;

const POLL: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

#[derive(Args)]
#[command(
    after_help = "Example: vocable-runtime events docs --follow --kind gate_opened,todo_held --cursor-file seen \\\n  \
    -- sh -c 'notify-send \"$VOCABLE_EVENT_TEXT\"'"
)]
pub struct Arguments {
    goal: String,
    /// The cursor of the last event that was handled, or `now` [default: the start]
    #[arg(long, value_name = "CURSOR")]
    after: Option<String>,
    /// Save the cursor here after each event, and go on from it if it is there
    #[arg(long, value_name = "FILE")]
    cursor_file: Option<PathBuf>,
    /// Stay up for new events, and try a hook that fails again
    #[arg(long)]
    follow: bool,
    /// Only these kinds
    #[arg(long, value_name = "KINDS", value_delimiter = ',', value_parser = one_of!(EventKind), hide_possible_values = true)]
    kind: Vec<EventKind>,
    /// It gets each event as JSON on standard input, and has handled it by exiting with 0
    #[arg(last = true)]
    hook: Vec<OsString>,
}

impl Arguments {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let mut cursor = match self.saved()?.or(self.after.clone()) {
            Some(now) if now == "now" => session.runtime()?.revision(&self.goal)?.0.to_string(),
            given => given.unwrap_or("0".to_owned()),
        };
        let (mut seen, mut pause) = (None, POLL);
        loop {
            let batch = session.runtime().and_then(|runtime| {
                let revision = Some(runtime.revision(&self.goal)?);
                Ok((revision, if revision == seen { Vec::new() } else { runtime.events(&self.goal, &cursor)? }))
            });
            let why = match batch {
                Ok((revision, events)) if events.is_empty() => {
                    // So that `now` means the same after a restart.
                    seen.is_none().then(|| self.save(session, &cursor)).transpose()?;
                    if !self.follow {
                        return Ok(Reply::new(Value::Null, []));
                    }
                    seen = revision;
                    None
                }
                Ok((_, events)) => match self.deliver(session, &events, &mut cursor)? {
                    Ok(()) => continue,
                    Err(gone) if self.hook.is_empty() && gone.kind() == io::ErrorKind::BrokenPipe => {
                        return Ok(Reply::new(Value::Null, []));
                    }
                    Err(why) if self.follow => Some(why.to_string()),
                    Err(why) => {
                        let line = format!("error: {why}, so the cursor stays at {cursor}");
                        let json = json!({ "stopped": why.to_string(), "cursor": cursor });
                        return Ok(Reply { is_error: true, ..Reply::new(json, [line]).refused_if(true) });
                    }
                },
                Err(fault) if self.follow && fault.may_pass() => Some(fault.message().to_owned()),
                Err(fault) => return Err(fault),
            };
            pause = if why.is_some() { LONGEST_PAUSE.min(pause * 2) } else { POLL };
            why.into_iter().for_each(|why| session.note(format!("Trying again: {why}.")));
            std::thread::sleep(pause);
        }
    }

    /// Moves the cursor past each event that was handled. The inner error is the hook's, or the reader's.
    fn deliver(&self, session: &Session, events: &[ToldEvent], cursor: &mut String) -> Result<io::Result<()>> {
        for event in events {
            if self.kind.is_empty() || self.kind.contains(&event.kind) {
                let is_printed = self.hook.is_empty() || session.options.dry_run;
                if let Err(why) = if is_printed { print(event, session.options.json) } else { self.call(event) } {
                    return self.save(session, cursor).map(|()| Err(why));
                }
                self.save(session, &event.cursor)?;
            }
            cursor.clone_from(&event.cursor);
        }
        self.save(session, cursor).map(Ok)
    }

    fn call(&self, event: &ToldEvent) -> io::Result<()> {
        let mut input = tempfile::tempfile()?;
        writeln!(input, "{}", json!(event)).and_then(|()| input.rewind())?;
        // A variable cannot be as long as a gate's question can.
        let text: String = printable(&sentence(event)).chars().take(4000).collect();
        let status =
            Command::new(&self.hook[0]).args(&self.hook[1..]).env("VOCABLE_EVENT_TEXT", text).stdin(input).status();
        match status.map_err(|cause| io::Error::other(format!("cannot run {:?}: {cause}", self.hook[0])))? {
            status if status.success() => Ok(()),
            status => Err(io::Error::other(format!("the hook ended with {status} at the event {}", event.cursor))),
        }
    }

    /// The file names its goal, since another's cursor would skip events.
    fn saved(&self) -> Result<Option<String>> {
        let Some(path) = self.cursor_file.as_ref().filter(|path| path.exists()) else { return Ok(None) };
        let text = std::fs::read_to_string(path).map_err(|cause| Error::local_file(path.display(), cause))?;
        match text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).split_once(' ') {
            Some((cursor, goal)) if goal == self.goal => Ok(Some(cursor.to_owned())),
            None if text.trim().is_empty() => Ok(None),
            _ => Err(Error::invalid(format!("{}:1 is not a cursor of the goal `{}`", path.display(), self.goal))),
        }
    }

    fn save(&self, session: &Session, cursor: &str) -> Result<()> {
        let Some(path) = self.cursor_file.as_ref().filter(|_| !session.options.dry_run) else { return Ok(()) };
        let write = || {
            let mut draft =
                tempfile::NamedTempFile::new_in(std::path::absolute(path)?.parent().unwrap_or(Path::new("/")))?;
            writeln!(draft, "{cursor} {}", self.goal)?;
            draft.as_file().sync_all()?;
            Ok(draft.persist(path).map(drop)?)
        };
        write().map_err(|cause| Error::local_file(path.display(), cause))
    }
}

fn sentence(event: &ToldEvent) -> String {
    event.text.clone().unwrap_or_else(|| event.subject.clone())
}

fn print(event: &ToldEvent, is_json: bool) -> io::Result<()> {
    let text = || {
        printable(&format!("{:<7} {} {:<17} {}", event.cursor, time(event.at), event.kind.as_str(), sentence(event)))
    };
    writeln!(io::stdout(), "{}", if is_json { json!(event).to_string() } else { text() })
}
