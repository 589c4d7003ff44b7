//! A goal's settings, and its moves between stores.

use super::stored::{Anchor, Change, Charter};
use super::{Draft, Found, Need, all, check_amount, check_text, lease, patch, request, run};
use crate::agent::{CreateGoal, EventKind, Goal, GoalStatus, HandoffMode, Refusal, UpdateGoal};
use crate::digest::derived_id;
use crate::store::StoreId;
use crate::{Error, Result};

request!(UpdateGoal -> Goal = update; needing need);

impl Goal {
    /// How long a host may work.
    pub fn timeout(&self) -> i64 {
        self.timeout_ms.unwrap_or(60 * 60 * 1000)
    }
}

/// The view that the request names.
fn found_view(draft: &Draft) -> (Option<String>, Option<Anchor>) {
    match draft.found {
        Some(Found::View(path, anchor)) => (Some(path.clone()), Some(anchor.clone())),
        _ => (None, None),
    }
}

pub(crate) fn create(draft: &mut Draft, id: &str, settings: &CreateGoal) -> Result<Goal> {
    let (view, anchor) = found_view(draft);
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
        max_failures: settings.max_failures,
        timeout_ms: settings.timeout_ms,
        view,
        max_cost_usd: settings.max_cost_usd,
        validator: settings.validator.clone(),
    };
    admit(&goal)?;
    let origin = derived_id(&[&draft.store.0, id, &draft.now.to_string()]);
    draft.change(Change::Charter(Some(Box::new(Charter { goal: goal.clone(), origin, moved_to: None, anchor }))));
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
        check_amount("max_failures", goal.max_failures.unwrap_or(1), 1),
        check_amount("timeout_ms", goal.timeout(), 1),
        run::check_cost("max_cost_usd", goal.max_cost_usd),
        goal.validator.as_deref().map_or(Ok(()), |command| check_text("validator", command)),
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

fn need(given: &UpdateGoal) -> Option<Need<'_>> {
    given.view.as_ref()?.as_deref().map(Need::View)
}

fn update(draft: &mut Draft, given: &UpdateGoal) -> Result<Goal> {
    let view = given.view.is_some().then(|| found_view(draft));
    amend(draft, |Charter { goal, anchor, .. }| {
        patch(&mut goal.status, &given.status);
        patch(&mut goal.objective, &given.objective);
        patch(&mut goal.slots, &given.slots);
        patch(&mut goal.window_ms, &given.window_ms);
        patch(&mut goal.lease_ms, &given.lease_ms);
        patch(&mut goal.turn_budget, &given.turn_budget);
        patch(&mut goal.max_retries, &given.max_retries);
        patch(&mut goal.self_repair_allowed, &given.self_repair_allowed);
        patch(&mut goal.max_failures, &given.max_failures);
        patch(&mut goal.max_cost_usd, &given.max_cost_usd);
        patch(&mut goal.validator, &given.validator);
        goal.timeout_ms = given.timeout_ms.or(goal.timeout_ms);
        if let Some(view) = view {
            (goal.view, *anchor) = view;
        }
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

/// The last commit of a copy. The view stays with its project, wherever the copy is.
pub(crate) fn receive(draft: &mut Draft, status: GoalStatus) {
    let (view, anchor) = found_view(draft);
    amend(draft, |it| (it.goal.status, it.moved_to, it.goal.view, it.anchor) = (status, None, view, anchor));
    for todo in draft.claims.keys().copied().collect::<Vec<_>>() {
        lease::revoke(draft, todo);
    }
}
