//! What only a look at several goals, or over time, shows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::agent::{FindingKind, StatusFinding};
use crate::domain::attention::command;

const DAY_MS: i64 = 24 * 60 * 60 * 1000;
const STALE_MS: i64 = 7 * DAY_MS;
const NAMED_GOALS: usize = 5;

pub(super) struct Sighting {
    pub goal: String,
    pub view: Option<PathBuf>,
    /// Those whose turns hold a lease.
    pub agents: Vec<String>,
    /// How long it has had no commit, if it should be moving.
    pub idle_ms: Option<i64>,
}

/// Each key that several goals have, with those goals.
fn shared<'a, K: Ord, I: IntoIterator<Item = K>>(
    sightings: &'a [Sighting],
    keys: impl Fn(&'a Sighting) -> I,
) -> impl Iterator<Item = (K, Vec<&'a str>)> {
    let mut goals: BTreeMap<K, BTreeSet<&str>> = BTreeMap::new();
    for sighting in sightings {
        keys(sighting).into_iter().for_each(|key| _ = goals.entry(key).or_default().insert(&sighting.goal));
    }
    goals.into_iter().filter(|(_, goals)| goals.len() > 1).map(|(key, goals)| (key, goals.into_iter().collect()))
}

fn finding(kind: FindingKind, goals: &[&str], detail: String, action: String) -> StatusFinding {
    StatusFinding::new(kind, goals.iter().take(NAMED_GOALS).map(|it| (*it).to_owned()).collect(), detail, action)
}

pub(super) fn among(sightings: &[Sighting]) -> Vec<StatusFinding> {
    // `docs/../GOAL.md` and a link are the same file as `GOAL.md`.
    let file = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
    let views = shared(sightings, |it| it.view.as_ref().map(file)).map(|(_, goals)| {
        let detail = format!("{} goals have one file as their view, and only one can write it", goals.len());
        finding(FindingKind::SharedView, &goals, detail, command("goal update", goals[1], "--view FILE"))
    });
    let agents = shared(sightings, |it| &it.agents).map(|(agent, goals)| {
        let detail = format!("`{agent}` has live turns in {} goals, whose edits may meet", goals.len());
        finding(FindingKind::AgentInSeveralGoals, &goals, detail, command("turn list", goals[1], ""))
    });
    let mut stale: Vec<_> =
        sightings.iter().filter_map(|it| Some((it.idle_ms.filter(|ms| *ms >= STALE_MS)?, &*it.goal))).collect();
    stale.sort_by_key(|(idle_ms, _)| -idle_ms);
    let stale = stale.into_iter().map(|(idle_ms, goal)| {
        let detail = format!("work is left, and nothing has happened for {} days", idle_ms / DAY_MS);
        finding(FindingKind::StaleGoal, &[goal], detail, command("goal pause", goal, " # or start its loop"))
    });
    views.chain(agents).chain(stale).collect()
}
