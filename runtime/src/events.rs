//! What a goal's commits did: by commit, or by event from a cursor.

use crate::agent::{HistoryEntry, ToldEvent};
use crate::domain::story::Tale;
use crate::log::{self, Story, Tip};
use crate::store::Revision;
use crate::{Error, Result, Runtime};

/// One call stops at the end of the page of commits in which it has this many events.
const BATCH: usize = 1000;

/// `12.3` is the third event of commit 12, and `12` is all of that commit.
fn position(cursor: &str) -> Option<(i64, usize)> {
    match cursor.split_once('.') {
        Some((revision, event)) => {
            Some((revision.parse::<u32>().ok().filter(|it| *it > 0)?.into(), event.parse().ok()?))
        }
        None => Some((cursor.parse::<u32>().ok()?.into(), usize::MAX)),
    }
}

impl Runtime {
    /// `None` if the log is shorter.
    fn tip_at(&mut self, goal: &str, revision: Revision) -> Result<Option<Tip>> {
        match revision.0 > 0 {
            true => Ok(self.goals.store.scan(goal, revision, 1)?.first().map(Tip::of)),
            false => Ok(Some(Tip::default())),
        }
    }

    /// What each commit after `after` did.
    pub fn history(&mut self, goal: &str, after: Revision) -> Result<Vec<HistoryEntry>> {
        self.revision(goal)?;
        let mut entries = Vec::new();
        let Some(mut tip) = self.tip_at(goal, after)? else { return Ok(entries) };
        tip.walk(&mut *self.goals.store, goal, usize::MAX, |_, commit| {
            let Story { at, command, events } = log::part(goal, &commit)?;
            entries.push(HistoryEntry::new(commit.revision.0, commit.operation.as_str(), command, at, events));
            Ok(())
        })?;
        Ok(entries)
    }

    /// The next events after a cursor, in order, or none if there are none yet. `0` comes before the first. To handle
    /// each at least once, save its cursor after you have handled it.
    pub fn events(&mut self, goal: &str, cursor: &str) -> Result<Vec<ToldEvent>> {
        let bad = || Error::invalid(format!("{cursor:.80?} is not a cursor, such as `0` or `12.3`"));
        let (after, last) = (position(cursor).ok_or_else(bad)?, self.revision(goal)?.0);
        if after.0 > last {
            return Err(Error::invalid(format!("the cursor {cursor} is past the goal's last commit, which is {last}")));
        }
        let start = Revision(after.0 - 1);
        let (mut tip, mut events) = (self.tip_at(goal, start)?.ok_or_else(|| log::lost(goal, start))?, Vec::new());
        loop {
            let is_all = tip.walk(&mut *self.goals.store, goal, 1, |_, commit| {
                let (tale, revision) = (log::part::<Tale>(goal, &commit)?, commit.revision.0);
                for (index, event) in (1..).zip(&tale.events).filter(|(index, _)| (revision, *index) > after) {
                    let plain =
                        ToldEvent::new(goal, format!("{revision}.{index}"), tale.at, event.kind, &event.subject);
                    events.push(ToldEvent { text: tale.sentence(event), ..plain });
                }
                Ok(())
            })?;
            if is_all || events.len() >= BATCH {
                return Ok(events);
            }
        }
    }
}
