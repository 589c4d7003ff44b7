//! Says in a sentence what an event of a commit did. It reads that commit alone, so any part of a log can be told.

use serde::Deserialize;
use serde_json::Value;

use super::cut;
use super::stored::{Change, Step};
use crate::agent::{CommandKind, Event, EventKind, Gate, Todo, TodoStatus};

/// Of any one text that a sentence quotes. A gate's question is never cut.
const QUOTED_BYTES: usize = 120;

/// A commit's body.
#[derive(Deserialize)]
pub(crate) struct Tale {
    pub at: i64,
    pub events: Vec<Event>,
    command: CommandKind,
    changes: Vec<Change>,
    result: Value,
}

fn quoted(text: &str) -> String {
    cut(text.trim().lines().next().unwrap_or_default(), QUOTED_BYTES)
}

fn after_colon(text: Option<&String>) -> String {
    text.map_or(String::new(), |text| format!(": {}", quoted(text)))
}

impl Tale {
    fn last<'a, T>(&'a self, part: impl Fn(&'a Change) -> Option<T>) -> Option<T> {
        self.changes.iter().rev().find_map(part)
    }

    fn todo(&self, id: &str) -> Option<&Todo> {
        self.last(|change| match change {
            Change::Todo(_, Some(todo)) | Change::Closed(todo) if todo.id == id => Some(&**todo),
            _ => None,
        })
    }

    fn gate(&self, id: &str) -> Option<&Gate> {
        self.last(|it| {
            if let Change::Gate(_, Some(asked)) = it { Some(&asked.gate) } else { None }.filter(|it| it.id == id)
        })
    }

    fn step(&self) -> Option<Step> {
        Step::deserialize(&self.result).ok()
    }

    fn has(&self, kind: EventKind) -> bool {
        self.events.iter().any(|event| event.kind == kind)
    }

    /// `None` for bookkeeping, such as a renewal.
    pub fn sentence(&self, Event { kind, subject: id }: &Event) -> Option<String> {
        let turn = self.last(|it| if let Change::Turn(_, turn) = it { turn.as_deref() } else { None });
        Some(match kind {
            EventKind::GoalCreated => format!("The goal {id} was created"),
            EventKind::GoalUpdated => {
                let goal = &self.last(|it| if let Change::Charter(it) = it { it.as_ref() } else { None })?.goal;
                match self.command {
                    CommandKind::UpdateGoal => format!("The goal was changed, and is {}", goal.status),
                    CommandKind::ReceiveGoal => "The goal was copied to this store".to_owned(),
                    _ => format!("The goal is {}", goal.status),
                }
            }
            EventKind::CapabilitiesDeclared => format!("{id} declared its capabilities"),
            EventKind::TodoAdded => format!("{id} was added: {}", quoted(&self.todo(id)?.text)),
            EventKind::TodoUpdated => match self.todo(id)? {
                _ if self.has(EventKind::TodoHeld) => return None,
                todo if self.command == CommandKind::UpdateTodo => format!("{id} was changed, and is {}", todo.status),
                todo if todo.status == TodoStatus::Open && self.has(EventKind::GateClosed) => format!("{id} is open"),
                _ => return None,
            },
            EventKind::TodoHeld => format!("{id} is on hold{}", after_colon(self.todo(id)?.hold.as_ref())),
            EventKind::TodoCompleted => format!("{id} is done: {}", quoted(&self.todo(id)?.text)),
            EventKind::TodoDropped => format!("{id} was dropped: {}", quoted(&self.todo(id)?.text)),
            EventKind::TodoReopened => format!("{id} was reopened"),
            EventKind::SummaryCorrected => {
                format!("The summary of {id} was corrected{}", after_colon(self.todo(id)?.last_progress.as_ref()))
            }
            EventKind::MonitorFired => format!("The monitor of {id} fired"),
            EventKind::GateOpened => {
                self.gate(id).map(|it| format!("{id} asks, for {}: {}", it.coverage(), it.question))?
            }
            EventKind::GateClosed => {
                self.gate(id).map(|it| format!("{id} was {}{}", it.status, after_colon(it.answer.as_ref())))?
            }
            EventKind::LeaseGranted => self.grant(id)?,
            EventKind::LeaseReleased if self.command == CommandKind::ReleaseLease => format!("{id} was let go"),
            EventKind::SpendVoided => format!("The spend {id} was voided"),
            EventKind::FailuresReset => "The goal's failures were reset".to_owned(),
            EventKind::ResultKept => format!("The result for t{} is kept until its way is clear", turn?.todo),
            EventKind::EffectUpdated => {
                let effect = turn?.effects.iter().find(|it| it.key == *id)?;
                format!("The effect of `{}` for t{} is {}", effect.provider, turn?.todo, effect.status)
            }
            EventKind::TurnCancelled => format!("The turn of {} on t{} was cancelled", turn?.agent, turn?.todo),
            EventKind::TurnSettled => {
                let Step::Settled(it) = self.step()? else { return None };
                let cause = it.repair_hint.map(|hint| hint.cause.to_string());
                let validation = it.validation.filter(|_| cause.is_none()).map(|it| format!("validation {it}"));
                let cost = it.usage.and_then(|usage| usage.cost_usd).map(|cost| format!("${cost:.2}"));
                let facts: Vec<String> = [cause, validation, cost].into_iter().flatten().collect();
                let facts = if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) };
                let said = after_colon(it.summary.as_ref());
                format!("{} ended its turn on {} as {}{facts}{said}", it.agent, it.todo, it.result_kind)
            }
            EventKind::RepairFailed => format!("The repair {id} failed"),
            EventKind::LeaseRenewed
            | EventKind::LeaseReleased
            | EventKind::SlotReserved
            | EventKind::SlotSpent
            | EventKind::SlotReleased
            | EventKind::RunCharged
            | EventKind::ResultJournalled
            | EventKind::EffectPrepared
            | EventKind::ViewWritten => return None,
        })
    }

    fn grant(&self, todo: &str) -> Option<String> {
        match (self.command, self.step()) {
            (CommandKind::BeginTurn, Some(Step::Work(_, it, _))) => {
                let verb = if it.attempt > 1 { "resumed" } else { "began" };
                Some(format!("{} {verb} the turn {} on {todo}: {}", it.agent, it.turn, quoted(&it.todo.text)))
            }
            (CommandKind::BeginTurn | CommandKind::FinishTurn, _) => None,
            _ => self
                .last(|it| if let Change::Claim(_, it) = it { it.as_ref() } else { None })
                .map(|it| format!("{} holds {todo}", it.owner)),
        }
    }
}
