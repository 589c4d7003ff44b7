//! Todos, and what they wait on.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::state::State;
use super::stored::Change;
use super::{
    Draft, Found, Need, all, check_agent, check_text, gate, goal, lease, monitor, number, patch, quota, recovery,
    repair, request,
};
use crate::agent::{
    AddTodo, CompleteTodo, Continuation, CorrectSummary, DropTodo, ErrorCode, EventKind, GoalStatus, Obstacle, Priority,
};
use crate::agent::{Refusal, ReopenTodo, Todo, TodoRole, TodoStatus, UpdateTodo, obstacle_to_status};
use crate::{Error, Result};

request!(AddTodo -> Todo = add);
request!(UpdateTodo -> Todo = update);
request!(CompleteTodo -> Todo = complete);
request!(DropTodo -> Todo = drop);
request!(ReopenTodo -> Todo = reopen; needing closing);
request!(CorrectSummary -> Todo = correct; needing corrected);

impl Todo {
    pub(crate) fn number(&self) -> i64 {
        number(&self.id, 't')
    }

    pub(crate) fn is_due(&self, now: i64) -> bool {
        self.not_before.is_none_or(|time| time <= now)
    }

    /// Time passes without a commit.
    pub(crate) fn status_at(&self, now: i64) -> TodoStatus {
        if self.obstacle == Some(Obstacle::Time) && self.is_due(now) { TodoStatus::Open } else { self.status }
    }

    pub(crate) fn as_at(&self, now: i64) -> Todo {
        let status = self.status_at(now);
        Todo { status, obstacle: self.obstacle.filter(|_| status != TodoStatus::Open), ..self.clone() }
    }

    /// Without what a host's summary put into it, which may hold a credential or a path.
    pub(super) fn discreet(self) -> Todo {
        let (text, is_hosts) =
            (self.discreet_text().into_owned(), self.hold.is_some() && self.hold == self.last_progress);
        let hold = is_hosts.then(|| "its host said why, which `todo show` gives".to_owned()).or(self.hold);
        Todo { hold, text, ..self }
    }

    /// A hold that was the old summary could no longer be told from a person's, so it loses those words.
    fn summed_up(self, summary: &str) -> Todo {
        let hold = if self.hold.is_some() && self.hold == self.last_progress {
            Some("its host blocked it".to_owned())
        } else {
            self.hold
        };
        Todo { hold, last_progress: Some(summary.to_owned()), ..self }
    }

    pub(super) fn discreet_text(&self) -> Cow<'_, str> {
        self.replans.as_ref().map_or(Cow::from(&self.text), |id| format!("Plan {id} anew").into())
    }
}

pub(crate) fn find<'s>(state: &'s State, id: &str) -> Result<&'s Todo> {
    let own = number(id, 't');
    state.todos.get(&own).map(|todo| &**todo).ok_or_else(|| match own {
        _ if state.dropped.contains(&own) => Error::refusal(Refusal::TodoClosed, format!("{id} was dropped")),
        _ if (1..=state.counters.todo).contains(&own) => Error::refusal(Refusal::TodoClosed, format!("{id} is done")),
        _ => Error::refusal(Refusal::TodoMissing, format!("there is no todo {id:?}")),
    })
}

pub(crate) fn is_closed(state: &State, id: &str) -> bool {
    find(state, id).is_err_and(|error| error.code() == ErrorCode::TodoClosed)
}

fn obstacle(state: &State, todo: &Todo, now: i64) -> Option<Obstacle> {
    let waits = todo.waits_on.iter().flatten();
    let waits =
        waits.map(|id| if state.dropped.contains(&number(id, 't')) { Obstacle::DroppedTodo } else { Obstacle::Todo });
    let own = [
        (todo.hold.is_some(), Obstacle::Hold),
        (todo.evidence.is_some(), Obstacle::Evidence),
        (todo.monitor.is_some(), Obstacle::Monitor),
        (!todo.is_due(now), Obstacle::Time),
    ];
    let scopes = todo.requires.iter().flatten().filter_map(|scope| gate::obstacle(state, todo, scope));
    waits.chain(scopes).chain(own.into_iter().filter_map(|(holds, it)| holds.then_some(it))).min()
}

/// Every obstacle, in words.
pub(super) fn conditions(state: &State, todo: &Todo, now: i64) -> Vec<String> {
    let waits = todo.waits_on.iter().flatten().map(|id| match state.dropped.contains(&number(id, 't')) {
        true => format!("{id} (dropped)"),
        false => id.clone(),
    });
    let waits = Some(waits.collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty());
    let scopes = todo.requires.iter().flatten().filter(|scope| gate::obstacle(state, todo, scope).is_some());
    let scopes = scopes.map(|scope| match gate::ruling(state, todo, scope) {
        Some(gate) => format!("requires {} {:?} ({} is {})", scope.kind, scope.key, gate.id, gate.status),
        None => format!("requires {} {:?} (no gate yet)", scope.kind, scope.key),
    });
    (todo.hold.iter().map(|hold| format!("on hold: {hold}")))
        .chain(scopes)
        .chain(waits.map(|ids| format!("waits on {ids}")))
        .chain(todo.evidence.iter().map(|evidence| format!("waits for evidence: {evidence}")))
        .chain(todo.monitor.iter().map(|_| "waits for its monitor".to_owned()))
        .chain((!todo.is_due(now)).then(|| "waits for its time".to_owned()))
        .collect()
}

/// Brings what follows from the rest of the state up to date.
fn derived(state: &State, mut todo: Todo, now: i64) -> Todo {
    let mut seen = BTreeSet::new();
    let is_pending = |own| state.todos.contains_key(&own) || state.dropped.contains(&own);
    let waits = todo.waits_on.take().into_iter().flatten().filter(|id| seen.insert(id.clone()));
    let (pending, done): (Vec<_>, Vec<_>) = waits.partition(|id| is_pending(number(id, 't')));
    let earlier = todo.waited_on.take().into_iter().flatten().filter(|id| !seen.contains(id));
    todo.waited_on = Some(earlier.chain(done).collect()).filter(|ids: &Vec<_>| !ids.is_empty());
    todo.waits_on = Some(pending).filter(|ids| !ids.is_empty());
    todo.requires.take_if(|scopes| scopes.is_empty());
    todo.obstacle = obstacle(state, &todo, now);
    todo.status = todo.obstacle.map_or(TodoStatus::Open, obstacle_to_status);
    todo
}

/// Every live todo is stored through here, and only if it differs.
pub(super) fn save(draft: &mut Draft, todo: Todo) -> Todo {
    let todo = derived(draft, todo, draft.now);
    let was_held = draft.todos.get(&todo.number()).is_some_and(|old| old.hold.is_some());
    match draft.todos.get(&todo.number()) {
        Some(old) if **old == todo => return todo,
        Some(_) => draft.event(EventKind::TodoUpdated, &todo.id),
        None => draft.event(EventKind::TodoAdded, &todo.id),
    }
    if todo.hold.is_some() && !was_held {
        draft.event(EventKind::TodoHeld, &todo.id);
    }
    draft.change(Change::Todo(todo.number(), Some(Box::new(todo.clone()))));
    todo
}

pub(super) fn refresh(draft: &mut Draft, todos: Vec<i64>) {
    for own in todos {
        save(draft, Todo::clone(&draft.todos[&own]));
    }
}

fn admit_waits<'a>(state: &State, ids: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let is_done = |own| (1..=state.counters.todo).contains(&own) && !state.dropped.contains(&own);
    all(ids.into_iter().filter(|id| !is_done(number(id, 't'))).map(|id| find(state, id).map(|_| ())))
}

pub(super) fn admit(state: &State, given: &AddTodo) -> Result<()> {
    let agent = given.agent.as_deref().map_or(Ok(()), check_agent);
    let waits = admit_waits(state, given.waits_on.iter().flatten());
    all([check_text("text", &given.text), agent, waits, monitor::admit(&given.monitor)])
}

/// Cannot fail, since a turn's writeback comes after its effects.
pub(super) fn create(draft: &mut Draft, given: AddTodo, replans: Option<String>) -> Todo {
    let AddTodo { text, role, priority, agent, waits_on, not_before, evidence, requires, hold, note, monitor } = given;
    let id = format!("t{}", draft.next(|it| &mut it.todo));
    let plain = Todo::new(id, text, TodoStatus::Open, role.unwrap_or(TodoRole::Agent), Priority::P1, draft.now);
    let todo = Todo { agent, waits_on, not_before, evidence, requires, hold, note, monitor, replans, ..plain };
    let todo = derived(draft, todo, draft.now);
    let priority = priority.unwrap_or(if todo.status == TodoStatus::Blocked { Priority::P0 } else { Priority::P1 });
    goal::shift(draft, GoalStatus::Done, GoalStatus::Active);
    save(draft, Todo { priority, ..todo })
}

pub(crate) fn add(draft: &mut Draft, given: &AddTodo) -> Result<Todo> {
    admit(draft, given)?;
    Ok(create(draft, given.clone(), None))
}

/// Makes `todo` wait on a new one that asks for it to be planned anew.
pub(super) fn request_replan(draft: &mut Draft, mut todo: Todo, why: &str) {
    let request =
        AddTodo::new(format!("Plan {} anew: {why}", todo.id)).with_priority(Priority::P0).with_note(&todo.text);
    let replan = create(draft, request, Some(todo.id.clone()));
    todo.waits_on.get_or_insert_default().push(replan.id);
    save(draft, Todo { turns: None, ..todo });
}

fn update(draft: &mut Draft, given: &UpdateTodo) -> Result<Todo> {
    let mut todo = find(draft, &given.todo)?.clone();
    given.key.iter().try_for_each(|key| lease::fence(draft, &todo, key).map(|_| ()))?;
    let is_new = |id: &&String| !todo.waits_on.iter().flatten().any(|old| old == *id);
    let added: Vec<&String> = given.waits_on.iter().flatten().flatten().filter(is_new).collect();
    let waits = all([admit_waits(draft, added.iter().copied()), refuse_cycle(draft, &todo.id, added)]);
    patch(&mut todo.text, &given.text);
    patch(&mut todo.role, &given.role);
    patch(&mut todo.priority, &given.priority);
    patch(&mut todo.agent, &given.agent);
    patch(&mut todo.waits_on, &given.waits_on);
    patch(&mut todo.not_before, &given.not_before);
    patch(&mut todo.evidence, &given.evidence);
    patch(&mut todo.requires, &given.requires);
    patch(&mut todo.hold, &given.hold);
    patch(&mut todo.note, &given.note);
    patch(&mut todo.monitor, &given.monitor);
    let agent = todo.agent.as_deref().map_or(Ok(()), check_agent);
    all([waits, check_text("text", &todo.text), agent, monitor::admit(&todo.monitor)])?;
    if given.monitor.is_some() {
        recovery::amend(draft, todo.number(), |past| past.poll = None);
    }
    // Whoever lifts a hold gives the todo its retries and its replans back.
    if given.hold == Some(None) {
        (todo.failures, todo.replanned) = (None, None);
    }
    Ok(save(draft, todo))
}

pub(super) fn refuse_cycle<'s>(state: &'s State, id: &str, added: Vec<&'s String>) -> Result<()> {
    let (mut waiting, mut seen): (Vec<_>, _) =
        (added.into_iter().map(|first| (first, first)).collect(), BTreeSet::new());
    while let Some((first, next)) = waiting.pop() {
        if next == id {
            return Err(Error::refusal(
                Refusal::DependencyCycle,
                format!("{id} would wait on itself, through {first}"),
            ));
        }
        let onward =
            state.todos.get(&number(next, 't')).filter(|_| seen.insert(next)).and_then(|it| it.waits_on.as_ref());
        waiting.extend(onward.into_iter().flatten().map(|next| (first, next)));
    }
    Ok(())
}

pub(super) fn admit_continuation(
    state: &State,
    named: Option<Continuation>,
    successor: &Option<AddTodo>,
) -> Result<()> {
    if named.is_some_and(|it| (it == Continuation::Successor) != successor.is_some()) {
        return Err(Error::invalid("a `successor` goes with the continuation `successor`, and with no other"));
    }
    successor.iter().try_for_each(|successor| admit(state, successor))
}

fn complete(draft: &mut Draft, given: &CompleteTodo) -> Result<Todo> {
    let todo = find(draft, &given.todo)?.clone();
    let lease = lease::admit_closing(draft, &todo, given.key.as_deref())?;
    admit_continuation(draft, given.continuation, &given.successor)?;
    // With no lease it is a person's word, which nothing stops.
    if let Some(lease) = lease {
        lease::admit_work(draft, &todo)?;
        if todo.role == TodoRole::Agent {
            quota::spend(draft, &lease.owner, &format!("lease-{}", i64::from(lease.epoch)));
        }
    }
    let todo = if let Some(summary) = &given.summary { todo.summed_up(summary) } else { todo };
    Ok(finish(draft, todo, given.continuation, given.successor.clone()))
}

pub(super) fn finish(draft: &mut Draft, todo: Todo, named: Option<Continuation>, successor: Option<AddTodo>) -> Todo {
    remove(draft, &todo, EventKind::TodoCompleted);
    draft.next(|it| &mut it.done);
    if let Some(planned) = &todo.replans {
        recovery::amend(draft, number(planned, 't'), |past| past.planned_by = Some(todo.id.clone()));
    }
    let successor = successor.map(|successor| create(draft, successor, None).id);
    let continuation = named.unwrap_or(match successor {
        Some(_) => Continuation::Successor,
        None if draft.todos.is_empty() => Continuation::NoFollowup,
        None => Continuation::ActiveGoal,
    });
    if continuation == Continuation::NoFollowup && draft.todos.is_empty() {
        goal::shift(draft, GoalStatus::Active, GoalStatus::Done);
    }
    close(draft, Todo { status: TodoStatus::Done, continuation: Some(continuation), successor, ..todo })
}

fn drop(draft: &mut Draft, given: &DropTodo) -> Result<Todo> {
    let todo = find(draft, &given.todo)?.clone();
    lease::admit_closing(draft, &todo, given.key.as_deref())?;
    // Dropping a request to replan withdraws it, and strands nothing.
    if todo.replans.is_none() {
        draft.change(Change::Dropped(todo.number(), true));
    }
    remove(draft, &todo, EventKind::TodoDropped);
    Ok(close(draft, Todo { status: TodoStatus::Dropped, ..todo }))
}

fn closing(given: &ReopenTodo) -> Option<Need<'_>> {
    Some(Need::Closing(&given.todo))
}

fn reopen(draft: &mut Draft, given: &ReopenTodo) -> Result<Todo> {
    let (closed, dependents) = match (find(draft, &given.todo), draft.found) {
        (Ok(live), _) => return Err(Error::invalid(format!("{} is {}, and not closed", live.id, live.status))),
        (Err(_), Some(Found::Closing(closed, dependents))) => (Todo::clone(closed), dependents),
        (Err(missing), _) => return Err(missing),
    };
    let (id, own) = (closed.id.clone(), closed.number());
    refuse_cycle(draft, &id, closed.waits_on.iter().flatten().collect())?;
    match closed.status {
        TodoStatus::Done => _ = draft.count(|it| &mut it.done, -1),
        _ => draft.change(Change::Dropped(own, false)),
    }
    goal::shift(draft, GoalStatus::Done, GoalStatus::Active);
    gate::forget_todo(draft, &id);
    let fresh = Todo { continuation: None, successor: None, turns: None, replanned: None, failures: None, ..closed };
    let todo = derived(draft, Todo { reopened: Some(fresh.reopened.unwrap_or(0) + 1), ..fresh }, draft.now);
    draft.change(Change::Todo(own, Some(Box::new(todo.clone()))));
    draft.event(EventKind::TodoReopened, &id);
    for dependent in dependents.iter().filter_map(|it| find(draft, it).ok().cloned()).collect::<Vec<_>>() {
        if refuse_cycle(draft, &dependent.id, vec![&id]).is_ok() {
            let waits_on = Some(dependent.waits_on.into_iter().flatten().chain([id.clone()]).collect());
            save(draft, Todo { waits_on, ..dependent });
        }
    }
    refresh(draft, draft.dependents(own));
    Ok(todo)
}

fn corrected(given: &CorrectSummary) -> Option<Need<'_>> {
    Some(Need::Closing(&given.todo))
}

fn correct(draft: &mut Draft, given: &CorrectSummary) -> Result<Todo> {
    check_text("summary", &given.summary)?;
    let done = match (find(draft, &given.todo), draft.found) {
        (Ok(live), _) => return Err(Error::invalid(format!("{} is {}, and not done", live.id, live.status))),
        (Err(_), Some(Found::Closing(closed, _))) if closed.status == TodoStatus::Done => Todo::clone(closed),
        (Err(other), _) => return Err(other),
    };
    draft.event(EventKind::SummaryCorrected, &done.id);
    Ok(close(draft, done.summed_up(&given.summary)))
}

fn remove(draft: &mut Draft, todo: &Todo, event: EventKind) {
    draft.change(Change::Todo(todo.number(), None));
    draft.event(event, &todo.id);
    lease::end(draft, todo.number());
    repair::forget_todo(draft, &todo.id);
    recovery::forget(draft, todo.number());
    refresh(draft, draft.dependents(todo.number()));
}

/// Leaves the todo's last form in the log, for those who list closed todos.
fn close(draft: &mut Draft, todo: Todo) -> Todo {
    let todo = Todo { obstacle: None, ..todo };
    draft.change(Change::Closed(Box::new(todo.clone())));
    todo
}
