//! The record of each turn, from its settlement or else its journal, and the outputs that are kept beside the log.

use crate::agent::{Effect, HostRun, Refusal, Settlement, TurnRecord};
use crate::domain::state::State;
use crate::domain::stored::Step;
use crate::domain::{run, turn};
use crate::hosting::{charge_id, output_names};
use crate::log::{self, Receipt, Story};
use crate::store::Commit;
use crate::turn::settlement_id;
use crate::{Error, Result, Runtime};

fn record(agent: &str, turn: &str, todo: &str, runs: Vec<HostRun>, effects: &[Effect]) -> TurnRecord {
    let merged = effects.iter().find(|it| it.is_merge()).and_then(|it| it.output.as_ref()?["commit"].as_str());
    let (started_at, merged) = (runs.first().map(|run| run.started_at), merged.map(str::to_owned));
    TurnRecord { started_at, merged, usage: run::total(&runs), ..TurnRecord::new(agent, turn, todo, runs) }
}

fn unsettled(state: &State, key: &str) -> Option<TurnRecord> {
    let it = state.turns.get(key)?;
    let plain = record(&it.agent, &it.id, &format!("t{}", it.todo), it.runs.clone(), &it.effects);
    Some(TurnRecord {
        summary: it.result.as_ref().and_then(|it| it.summary.clone()),
        validation: it.validation,
        ..plain
    })
}

fn settled(goal: &str, commit: &Commit) -> Result<TurnRecord> {
    let Step::Settled(settlement) = log::part::<Receipt<Step>>(goal, commit)?.result else {
        return Err(log::damaged(goal, commit.revision, "is filed as a settlement, and is none"));
    };
    let Settlement { agent, turn, todo, result_kind, summary, validation, repair_hint, added, runs, .. } = *settlement;
    let plain = record(&agent, &turn, &todo, runs.unwrap_or_default(), &settlement.external_effects);
    let (ended_at, result_kind) = (Some(log::part::<Story>(goal, commit)?.at), Some(result_kind));
    Ok(TurnRecord { ended_at, result_kind, summary, validation, repair_hint, added, ..plain })
}

impl Runtime {
    /// The last turns to settle, at most `limit`, and after them those that have not. They are without their outputs.
    pub fn turn_records(&mut self, goal: &str, todo: Option<&str>, limit: usize) -> Result<Vec<TurnRecord>> {
        let (tip, mut records) = (self.revision(goal)?, Vec::new());
        let is_wanted = |record: &TurnRecord| todo.is_none_or(|todo| todo == record.todo);
        let prefix = settlement_id("");
        log::walk_back(&mut *self.goals.store, goal, tip, |commit| {
            if records.len() < limit && commit.operation.as_str().starts_with(prefix.as_str()) {
                records.extend(Some(settled(goal, commit)?).filter(is_wanted));
            }
            Ok(records.len() < limit)
        })?;
        records.reverse();
        records.iter_mut().try_for_each(|record| self.add_late_costs(goal, record))?;
        let mut live: Vec<_> =
            self.goals.peek(goal, |it| it.turns.keys().filter_map(|key| unsettled(it, key)).collect());
        live.sort_by_key(|record| record.started_at);
        records.extend(live.into_iter().filter(is_wanted));
        Ok(records)
    }

    /// With the end of what each run printed, unless that was pruned.
    pub fn turn_record(&mut self, goal: &str, agent: &str, turn: &str) -> Result<TurnRecord> {
        let key = self.goals.read(goal, |state, _| turn::key(state, agent, turn))?;
        let missing = || Error::refusal(Refusal::TurnMissing, format!("`{agent}` has had no turn `{turn}`"));
        let mut record = match log::receipt(&mut *self.goals.store, goal, &settlement_id(&key))? {
            Some(commit) => settled(goal, &commit)?,
            None => self.goals.peek(goal, |state| unsettled(state, &key)).ok_or_else(missing)?,
        };
        self.add_late_costs(goal, &mut record)?;
        for run in &mut record.runs {
            let [host, validator] = output_names((&key, run.attempt)).map(|name| self.goals.store.output(goal, &name));
            (run.output, run.validator_output) = (host?, validator?);
        }
        Ok(record)
    }

    /// A host that was cancelled or had lost its lease may have ended after its turn did.
    fn add_late_costs(&mut self, goal: &str, record: &mut TurnRecord) -> Result<()> {
        let key = self.goals.peek(goal, |state| turn::key(state, &record.agent, &record.turn));
        for run in record.runs.iter_mut().filter(|run| run.usage.is_none()) {
            if let Some(commit) = log::receipt(&mut *self.goals.store, goal, &charge_id((&key, run.attempt)))? {
                run.usage = Some(log::part::<Receipt<_>>(goal, &commit)?.result);
                run.ended_at.get_or_insert(log::part::<Story>(goal, &commit)?.at);
            }
        }
        record.usage = run::total(&record.runs);
        Ok(())
    }

    /// Deletes the outputs that were kept up to a time, and says how many. The rest of each record stays.
    pub fn prune_outputs(&mut self, goal: &str, until: i64) -> Result<usize> {
        self.revision(goal)?;
        self.goals.store.prune_outputs(goal, until, self.goals.is_dry)
    }
}
