//! The todos that a result adds together, which may wait on each other by name.

use super::state::State;
use super::{Draft, all, number, todo};
use crate::agent::{AddTodo, HostResultKind, NewTodo, Refusal, Todo, TurnResult};
use crate::{Error, Result};

const MAX_TODOS: usize = 200;

fn position(list: &[NewTodo], name: &str) -> Option<usize> {
    list.iter().position(|it| it.name.as_deref() == Some(name))
}

/// The positions of the list, each after those that it waits on. What is on a cycle, or behind one, is left out.
fn in_order(list: &[NewTodo]) -> Vec<usize> {
    let waits: Vec<Vec<usize>> =
        list.iter().map(|it| it.waits_on.iter().flatten().filter_map(|name| position(list, name)).collect()).collect();
    let (mut order, mut is_placed) = (Vec::new(), vec![false; list.len()]);
    while let Some(next) = (0..list.len()).find(|it| !is_placed[*it] && waits[*it].iter().all(|on| is_placed[*on])) {
        is_placed[next] = true;
        order.push(next);
    }
    order
}

fn addition(new: &NewTodo, waits_on: Vec<String>) -> AddTodo {
    let NewTodo { text, priority, role, agent, requires, note, .. } = new.clone();
    AddTodo { priority, role, agent, requires, note, ..AddTodo::new(text).with_waits_on(waits_on) }
}

pub(super) fn admit(state: &State, result: &TurnResult) -> Result<()> {
    let list = result.todos.as_deref().unwrap_or_default();
    if list.len() > MAX_TODOS {
        return Err(Error::invalid(format!("a result adds at most {MAX_TODOS} todos")));
    }
    all(list.iter().enumerate().map(|(own, new)| match new.name.as_deref() {
        Some(name) if position(list, name) != Some(own) => Err(Error::invalid(format!("two todos are named {name:?}"))),
        Some(name) if (1..=state.counters.todo).contains(&number(name, 't')) => {
            Err(Error::invalid(format!("the name {name:?} is the id of a todo")))
        }
        _ => {
            let ids = new.waits_on.iter().flatten().filter(|name| position(list, name).is_none());
            todo::admit(state, &addition(new, ids.cloned().collect()))
        }
    }))?;
    match in_order(list).len() == list.len() {
        true => Ok(()),
        false => Err(Error::refusal(Refusal::DependencyCycle, "the new todos wait on each other in a circle")),
    }
}

/// Gives their ids, in the list's order. The todo that a turn has planned anew waits on all of them. A wait that
/// would close a circle is left out, since nothing may refuse a writeback.
pub(super) fn add(draft: &mut Draft, own: i64, result: &TurnResult) -> Vec<String> {
    let list = result.todos.as_deref().unwrap_or_default();
    let mut ids = vec![String::new(); list.len()];
    for next in in_order(list) {
        let id_of = |name: &String| position(list, name).map_or(name, |it| &ids[it]).clone();
        let waits_on = list[next].waits_on.iter().flatten().map(id_of).collect();
        ids[next] = todo::create(draft, addition(&list[next], waits_on), None).id;
    }
    if let Some(planned) = draft.todos[&own].replans.as_ref().map(|id| number(id, 't')) {
        make_wait(draft, planned, ids.iter());
    }
    let is_first = |new: &NewTodo| new.first == Some(true) && result.kind != HostResultKind::Completed;
    make_wait(draft, own, list.iter().zip(&ids).filter(|(new, _)| is_first(new)).map(|(_, id)| id));
    ids
}

fn make_wait<'a>(draft: &mut Draft, own: i64, ids: impl Iterator<Item = &'a String>) {
    let Some(todo) = draft.todos.get(&own).map(|todo| Todo::clone(todo)) else { return };
    let sound: Vec<String> = ids.filter(|id| todo::refuse_cycle(draft, &todo.id, vec![id]).is_ok()).cloned().collect();
    if !sound.is_empty() {
        let waits_on = Some(todo.waits_on.into_iter().flatten().chain(sound).collect());
        todo::save(draft, Todo { waits_on, ..todo });
    }
}
