//! `history`

use std::collections::HashMap;

use crate::agent::{EventKind, HistoryEntry, ToldEvent};
use crate::store::Revision;
use crate::{Result, Runtime};
use clap::Args;
use serde_json::Value;

use crate::cli::session::{Reply, Session};
use crate::cli::text::time;

/// Commits in JSON, and lines in text.
const RECENT: i64 = 20;

#[derive(Args)]
pub struct Arguments {
    goal: String,
    /// All since this revision, in place of the last 20
    #[arg(long, value_name = "REVISION")]
    after: Option<u32>,
    /// All of it
    #[arg(long, conflicts_with = "after")]
    all: bool,
}

/// The id of an operation that its sender has named, and not left to chance or to the runtime.
fn name(entry: &HistoryEntry) -> Option<&str> {
    let id = entry.operation.as_str();
    let is_random = matches!(id.len(), 32 | 36) && id.chars().all(|it| it.is_ascii_hexdigit() || it == '-');
    (!is_random && !id.starts_with("vocable/")).then_some(id)
}

fn revision(event: &ToldEvent) -> i64 {
    event.cursor.split('.').next().and_then(|it| it.parse().ok()).unwrap_or_default()
}

/// A line for each thing that happened after a revision.
fn story(runtime: &mut Runtime, goal: &str, after: i64) -> Result<Vec<String>> {
    let (commits, mut events, mut cursor) = (runtime.history(goal, Revision(after))?, Vec::new(), after.to_string());
    let names: HashMap<i64, &str> = commits.iter().filter_map(|it| Some((it.revision, name(it)?))).collect();
    while let batch = runtime.events(goal, &cursor)?
        && let Some(last) = batch.last()
    {
        cursor.clone_from(&last.cursor);
        events.extend(batch.into_iter().filter(|event| event.text.is_some()));
    }
    // A turn's end comes before what it brought about.
    events.sort_by_cached_key(|event| (revision(event), event.kind != EventKind::TurnSettled));
    let line = |event: &ToldEvent| {
        let named = names.get(&revision(event)).map(|name| format!(" [{name}]")).unwrap_or_default();
        format!("{:>4} {} {}{named}", revision(event), time(event.at), event.text.as_deref().unwrap_or_default())
    };
    Ok(events.iter().map(line).collect())
}

impl Arguments {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let (is_json, more) = (session.options.json, session.command("history", &self.goal, "--all"));
        let (runtime, asked) = (session.runtime()?, self.after.map(i64::from).or(self.all.then_some(0)));
        let Revision(total) = runtime.revision(&self.goal)?;
        let mut after = asked.unwrap_or(total - RECENT).clamp(0, total);
        if is_json {
            let mut reply = Reply::list("commits", &runtime.history(&self.goal, Revision(after))?, |_| String::new());
            reply.json["total"] = total.into();
            if asked.is_none() && after > 0 {
                reply.json["more"] = more.into();
            }
            return Ok(reply);
        }
        let mut lines = story(runtime, &self.goal, after)?;
        if asked.is_none() {
            // A long turn's commits are all renewals, which tell nothing.
            while after > 0 && lines.len() < RECENT as usize {
                after = (total - 4 * (total - after)).max(0);
                lines = story(runtime, &self.goal, after)?;
            }
            let earlier = lines.drain(..lines.len().saturating_sub(RECENT as usize)).count();
            lines.extend((after > 0 || earlier > 0).then(|| format!("That is the latest. For all: {more}")));
        }
        lines.extend(lines.is_empty().then(|| "Nothing has happened since.".to_owned()));
        Ok(Reply::new(Value::Null, lines))
    }
}
