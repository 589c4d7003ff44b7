//! A goal's settings, and its moves between stores.

use super::stored::{Change, Charter};
use super::{Draft, all, check_amount, lease, patch, request};
use crate::agent::{CreateGoal, EventKind, Goal, GoalStatus, HandoffMode, Refusal, UpdateGoal};
use crate::digest::derived_id;
use crate::store::StoreId;
use crate::{Error, Result};

request!(UpdateGoal -> Goal = update; located by locate);

pub(crate) fn create(draft: &mut Draft, id: &str, settings: &CreateGoal) -> Result<Goal> {
    let goal = Goal {
        id: id.to_owned(),
        status: GoalStatus::Active,
        objective: settings.objective.clone(),
        handoff_mode: settings.handoff_mode.unwrap_or(HandoffMode::HardLease),
        slots: settings.slots,
        window_ms: settings.window_ms.unwrap_or(24 * 60 * 60 * 1000),
        lease_ms: settings.lease_ms.unwrap_or(60 * 1000),
        turn_budget: settings.turn_budget.unwrap_or(20),
        max_retries: settings.max_retries.unwrap_or(3),
        self_repair_allowed: settings.self_repair_allowed.unwrap_or(true),
        view: settings.view.clone(),
    };
    admit(&goal)?;
    let origin = derived_id(&[&draft.store.0, id, &draft.now.to_string()]);
    draft.change(Change::Charter(Some(Box::new(Charter { goal: goal.clone(), origin, moved_to: None }))));
    draft.event(EventKind::GoalCreated, id);
    Ok(goal)
}

fn admit(goal: &Goal) -> Result<()> {
    all([
        check_amount("slots", goal.slots.unwrap_or(0), 0),
        check_amount("window_ms", goal.window_ms, 1),
        check_amount("lease_ms", goal.lease_ms, 1),
        check_amount("turn_budget", goal.turn_budget, 1),
        check_amount("max_retries", goal.max_retries, 0),
    ])
}

fn amend(draft: &mut Draft, edit: impl FnOnce(&mut Charter)) {
    let mut charter = draft.charter().clone();
    edit(&mut charter);
    draft.event(EventKind::GoalUpdated, &charter.goal.id);
    draft.change(Change::Charter(Some(Box::new(charter))));
}

/// Moves the goal to `to`, if it is at `from`.
pub(super) fn shift(draft: &mut Draft, from: GoalStatus, to: GoalStatus) {
    if draft.goal().status == from {
        amend(draft, |charter| charter.goal.status = to);
    }
}

fn locate(given: UpdateGoal, absolute: fn(&str) -> Result<String>) -> Result<UpdateGoal> {
    let view = given.view.as_ref().map(|view| view.as_deref().map(absolute).transpose()).transpose()?;
    Ok(UpdateGoal { view, ..given })
}

fn update(draft: &mut Draft, given: &UpdateGoal) -> Result<Goal> {
    amend(draft, |Charter { goal, .. }| {
        patch(&mut goal.status, &given.status);
        patch(&mut goal.objective, &given.objective);
        patch(&mut goal.slots, &given.slots);
        patch(&mut goal.window_ms, &given.window_ms);
        patch(&mut goal.lease_ms, &given.lease_ms);
        patch(&mut goal.turn_budget, &given.turn_budget);
        patch(&mut goal.max_retries, &given.max_retries);
        patch(&mut goal.self_repair_allowed, &given.self_repair_allowed);
        patch(&mut goal.view, &given.view);
    });
    match draft.goal().status {
        GoalStatus::Migrated => Err(Error::invalid("only a migration makes a goal `migrated`")),
        GoalStatus::Done if !draft.todos.is_empty() => Err(Error::invalid("a goal with todos left cannot be `done`")),
        _ => admit(draft.goal()).map(|()| draft.goal().clone()),
    }
}

pub(crate) fn migrated(id: &str) -> Error {
    Error::refusal(Refusal::GoalMigrated, format!("the goal `{id}` has moved to another store"))
}

/// Gives the status that it had, for the copy to take.
pub(crate) fn seal(draft: &mut Draft, destination: &StoreId) -> GoalStatus {
    let status = draft.goal().status;
    amend(draft, |charter| {
        (charter.goal.status, charter.moved_to) = (GoalStatus::Migrated, Some(destination.0.clone()))
    });
    status
}

/// The first commit of a copy.
pub(crate) fn receive(draft: &mut Draft, status: GoalStatus) {
    amend(draft, |charter| (charter.goal.status, charter.moved_to) = (status, None));
    for todo in draft.claims.keys().copied().collect::<Vec<_>>() {
        lease::revoke(draft, todo);
    }
}
