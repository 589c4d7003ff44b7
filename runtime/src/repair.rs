//! Finds and makes repairs, with the parts that need I/O: the view, and turns with effects.

use std::path::Path;
use std::time::Duration;

use crate::agent::{CommandKind, ErrorCode, GoalStatus, RepairDeltaContract, RepairHint, TurnResult};
use crate::domain::check_name;
use crate::domain::repair::{self, Finding};
use crate::domain::state::State;
use crate::domain::turn::Mode;
use crate::operation::Operation;
use crate::view::View;
use crate::{Applied, Error, OperationId, Result, Runtime, Work};

/// What needs repair, the view included.
pub(crate) fn hints(state: &State, now: i64, home: Option<&Path>) -> Vec<RepairHint> {
    let view = View::stale(state, home).map(|_| Finding::StaleView);
    // The view goes last, since the other repairs change it.
    let findings = repair::findings(state, now).chain(view);
    findings.filter(|_| state.goal().status != GoalStatus::Migrated).map(|finding| finding.hint(state)).collect()
}

impl Runtime {
    /// What needs repair now.
    pub fn hints(&mut self, goal: &str) -> Result<Vec<RepairHint>> {
        self.goals.read(goal, |state, now| hints(state, now, self.home.as_deref()))
    }

    /// Makes the repair that a hint's id names, once, if its trigger still holds. A failure is counted
    /// against it, and after three it is no longer allowed.
    pub fn repair(&mut self, goal: &str, hint: &str) -> Result<Applied<RepairDeltaContract>> {
        self.mend(goal, hint, false)
    }

    /// Makes a repair on a person's word, even if it is not allowed.
    pub fn force_repair(&mut self, goal: &str, hint: &str) -> Result<Applied<RepairDeltaContract>> {
        self.mend(goal, hint, true)
    }

    fn mend(&mut self, goal: &str, hint: &str, is_forced: bool) -> Result<Applied<RepairDeltaContract>> {
        check_name("a hint's id", hint, 200)?;
        let mended = match repair::turn_of(hint) {
            Some(key) => self.mend_turn(goal, hint, key, is_forced),
            None => self.mend_state(goal, hint, is_forced),
        };
        if let Err(error) = &mended
            && matches!(
                error.code(),
                ErrorCode::LocalFileError | ErrorCode::ProviderMissing | ErrorCode::EffectInterrupted
            )
        {
            let operation = Operation::new(goal, OperationId::random(), CommandKind::NoteRepairFailure, hint);
            self.goals.operate(&operation, |draft| repair::note_failure(draft, hint, error.message()))?;
        }
        mended
    }

    fn mend_state(&mut self, goal: &str, hint: &str, is_forced: bool) -> Result<Applied<RepairDeltaContract>> {
        // The file is written first. A crash before the receipt then leaves nothing to repair.
        let view = self.goals.read(goal, |state, now| match repair::admit(state, now, hint, is_forced) {
            Ok(Some(Finding::StaleView)) if state.goal().status != GoalStatus::Migrated => {
                View::stale(state, self.home.as_deref())
            }
            _ => None,
        })?;
        let is_stale = view.is_some();
        view.into_iter()
            .filter(|_| !self.goals.is_dry)
            .try_for_each(|view| view.write().map_err(|cause| Error::local_file("the goal's view", cause)))?;
        let operation =
            Operation::new(goal, OperationId::reserved(&format!("repair/{hint}")), CommandKind::Repair, hint);
        self.goals.operate(&operation, |draft| repair::apply(draft, hint, is_forced, is_stale))
    }

    /// The receipt is the turn's own settlement, so a repair and a retry cannot both settle it.
    fn mend_turn(
        &mut self,
        goal: &str,
        hint: &str,
        key: &str,
        is_forced: bool,
    ) -> Result<Applied<RepairDeltaContract>> {
        let names = |state: &State| (state.turns[key].agent.clone(), state.turns[key].id.clone());
        let found = self
            .goals
            .read(goal, |state, now| repair::admit(state, now, hint, is_forced).map(|it| it.map(|_| names(state))))??;
        let settled = match found {
            Some((agent, turn)) => {
                let attempt = self.attempt(key.to_owned(), &agent, &turn, Mode::Repair);
                let outcome = if self.goals.is_dry {
                    self.rehearse(goal, &attempt)
                } else {
                    // An attempt that hangs keeps its lock, and is fenced out all the same.
                    let lock = self.lock(&attempt, Duration::ZERO)?;
                    self.drive(goal, attempt, lock, None::<fn(&Work) -> TurnResult>)
                };
                match outcome {
                    Err(taken) if taken.code() == ErrorCode::TurnInProgress => None,
                    outcome => outcome?.outcome().settled(),
                }
            }
            None => self.settlement(goal, key)?.map(|result| Applied { result, replayed: true }),
        };
        let repaired =
            settled.and_then(|it| Some(Applied { result: it.result.repair_delta_contract?, replayed: it.replayed }));
        Ok(repaired.unwrap_or(Applied { result: repair::no_delta(), replayed: false }))
    }
}
