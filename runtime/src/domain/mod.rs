//! The rules, as pure functions from a state, a command and a time to changes and a result.
//!
//! Nothing here does I/O, reads a clock or draws a random number.

pub(crate) mod attention;
pub(crate) mod by_hand;
pub(crate) mod envelope;
pub(crate) mod frontier;
pub(crate) mod gate;
pub(crate) mod goal;
pub(crate) mod lease;
pub(crate) mod monitor;
mod offspring;
pub(crate) mod outlook;
pub(crate) mod quota;
pub(crate) mod recovery;
pub(crate) mod repair;
pub(crate) mod result;
pub(crate) mod run;
mod setback;
mod settle;
pub(crate) mod state;
pub(crate) mod stop;
pub(crate) mod stored;
pub(crate) mod story;
pub(crate) mod survey;
pub(crate) mod todo;
pub(crate) mod turn;
pub(crate) mod view;

use std::ops::Deref;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::state::State;
use self::stored::{Anchor, Change, Counters, number};
use crate::agent::{CommandKind, Event, EventKind, Todo};
use crate::store::StoreId;
use crate::{Error, Result};

/// A change that [`Runtime::apply`](crate::Runtime::apply) takes. Only this crate's records are one.
pub trait Request: Rule<Self::Output> {
    /// What its receipt holds.
    type Output: Serialize + DeserializeOwned;
}

/// The private half of [`Request`].
pub trait Rule<T>: Serialize + DeserializeOwned {
    const COMMAND: CommandKind;

    /// Applies defaults and admission rules, so it must not run for a replay.
    fn decide(&self, draft: &mut Draft) -> Result<T>;

    fn need(&self) -> Option<Need<'_>> {
        None
    }

    /// Updates the part of a replayed result that speaks of the present.
    fn review(_result: &mut T, _state: &State, _now: i64) {}
}

/// What a rule must be told, since it is not in the state.
pub enum Need<'r> {
    /// Where this path leads.
    View(&'r str),
    /// How this todo was closed.
    Closing(&'r str),
}

/// The answer to a [`Need`].
pub(crate) enum Found {
    /// An absolute path.
    View(String, Anchor),
    /// The todo's last form, and the todos that waited on it until then.
    Closing(Box<Todo>, Vec<String>),
}

/// Makes a record a request, decided by a function.
macro_rules! request {
    ($record:ident -> $output:ty = $decide:path $(, reviewed by $review:path)? $(; needing $need:path)?) => {
        impl $crate::Request for $record {
            type Output = $output;
        }

        impl $crate::domain::Rule<$output> for $record {
            const COMMAND: $crate::agent::CommandKind = $crate::agent::CommandKind::$record;

            fn decide(&self, draft: &mut $crate::domain::Draft) -> $crate::Result<$output> {
                $decide(draft, self)
            }

            $(fn need(&self) -> Option<$crate::domain::Need<'_>> {
                $need(self)
            })?

            $(fn review(result: &mut $output, current: &$crate::domain::State, now: i64) {
                $review(result, current, now);
            })?
        }
    };
}
use request;

/// A state with a command's changes on top. They are made in place, so that a command costs what it
/// changes, and are undone unless the draft is kept.
pub struct Draft<'s> {
    state: &'s mut State,
    undo: Vec<Change>,
    pub(crate) now: i64,
    pub(crate) store: &'s StoreId,
    pub(crate) changes: Vec<Change>,
    pub(crate) events: Vec<Event>,
    pub(crate) fate: Fate,
    pub(crate) found: Option<&'s Found>,
    /// The position of the one change to the counters.
    counted: Option<usize>,
}

/// What becomes of a draft whose command succeeds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    Commit,
    /// It ends a turn, so its receipt is filed under the turn's own id.
    Settle,
    /// There was nothing to do, and the id stays unused.
    Discard,
}

impl<'s> Draft<'s> {
    pub(crate) fn new(state: &'s mut State, store: &'s StoreId, now: i64) -> Self {
        let (undo, changes, events) = Default::default();
        Self { state, undo, now, store, changes, events, fate: Fate::Commit, found: None, counted: None }
    }

    /// Leaves the changes in the state, once they are committed.
    pub(crate) fn keep(mut self) {
        self.undo.clear();
    }

    fn change(&mut self, change: Change) {
        self.undo.push(self.state.apply(change.clone()));
        self.changes.push(change);
    }

    fn event(&mut self, kind: EventKind, subject: &str) {
        self.events.push(Event::new(kind, subject));
    }

    /// Raises a counter, and gives its new value.
    fn next(&mut self, counter: fn(&mut Counters) -> &mut i64) -> i64 {
        self.count(counter, 1)
    }

    fn count(&mut self, counter: fn(&mut Counters) -> &mut i64, step: i64) -> i64 {
        let mut counters = self.counters;
        *counter(&mut counters) += step;
        self.change(Change::Counters(counters));
        let position = *self.counted.get_or_insert(self.changes.len() - 1);
        if position + 1 < self.changes.len() {
            self.changes.swap_remove(position);
        }
        *counter(&mut counters)
    }
}

impl Deref for Draft<'_> {
    type Target = State;

    fn deref(&self) -> &State {
        self.state
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        self.undo.drain(..).rev().for_each(|change| drop(self.state.apply(change)));
    }
}

/// A patch keeps what it leaves out.
fn patch<T: Clone>(field: &mut T, given: &Option<T>) {
    given.iter().for_each(|value| field.clone_from(value));
}

/// One refusal that names all that is wrong.
fn all(checks: impl IntoIterator<Item = Result<()>>) -> Result<()> {
    checks.into_iter().filter_map(Result::err).reduce(Error::and).map_or(Ok(()), Err)
}

pub(crate) fn check_name(what: &str, name: &str, limit: usize) -> Result<()> {
    match (1..=limit).contains(&name.len()) && !name.contains(char::is_control) {
        true => Ok(()),
        false => Err(Error::invalid(format!("{what} must have 1 to {limit} bytes, and no control character"))),
    }
}

pub(crate) fn check_agent(name: &str) -> Result<()> {
    check_name("an agent's name", name, 200)
}

fn check_text(field: &str, text: &str) -> Result<()> {
    if text.trim().is_empty() { Err(Error::invalid(format!("`{field}` is blank"))) } else { Ok(()) }
}

/// The first `bytes` of a text, with a mark if it had more.
pub(crate) fn cut(text: &str, bytes: usize) -> String {
    let end = text.floor_char_boundary(bytes);
    if end < text.len() { format!("{}…", &text[..end]) } else { text.to_owned() }
}

/// The upper limit keeps every sum of times within 53 bits.
pub(crate) fn check_amount(field: &str, amount: i64, least: i64) -> Result<()> {
    const MOST: i64 = 1_000_000_000_000;
    match (least..=MOST).contains(&amount) {
        true => Ok(()),
        false => Err(Error::invalid(format!("`{field}` is {amount}, and must be from {least} to {MOST}"))),
    }
}
