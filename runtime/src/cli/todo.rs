//! `todo`

use crate::Result;
use crate::agent::{AddTodo, CompleteTodo, Continuation, CorrectSummary, DropTodo, Monitor, Poll, Priority, Scope};
use crate::agent::{ReopenTodo, Todo, TodoRole, TodoStatus, UpdateTodo};
use clap::{Args, Subcommand};
use serde_json::json;

use crate::cli::record;
use crate::cli::session::{Reply, Session};
use crate::cli::text::{self, count, fields};
use crate::cli::values::{milliseconds, one_of, patch, scope, spelt, time};

const CLEARABLE: [&str; 8] = ["agent", "waits-on", "not-before", "evidence", "monitor", "requires", "hold", "note"];

#[derive(Subcommand)]
pub enum Command {
    /// Add a todo
    #[command(after_help = "Example: vocable-runtime todo add docs 'Publish it' --waits-on t1 --requires publish:site")]
    Add {
        goal: String,
        text: String,
        #[command(flatten)]
        details: Details,
    },
    /// Add a todo for each open item of a Markdown list that has not been imported before
    #[command(after_help = "Ticked and struck-out items are left out. A file with no list is read by lines.")]
    Import {
        goal: String,
        /// A file in UTF-8
        #[arg(value_name = "FILE", value_parser = read_plan)]
        plan: Plan,
    },
    /// Change a todo
    Update {
        goal: String,
        todo: String,
        /// Its new text
        #[arg(long)]
        text: Option<String>,
        #[command(flatten)]
        details: Details,
        /// Remove the value of one of the flags above
        #[arg(long, value_name = "FLAG", value_delimiter = ',', value_parser = CLEARABLE, hide_possible_values = true)]
        clear: Vec<String>,
        /// Refuse the change unless this lease is still held
        #[arg(long)]
        key: Option<String>,
    },
    /// Mark a todo as done
    Complete {
        goal: String,
        todo: String,
        /// Add this todo in the same commit
        #[arg(long, value_name = "TEXT")]
        successor: Option<String>,
        /// What was done. The todos that wait on it are told
        #[arg(long, value_name = "TEXT")]
        summary: Option<String>,
        /// What follows it
        #[arg(long, value_name = "KIND", value_parser = one_of!(Continuation))]
        continuation: Option<Continuation>,
        /// The key of its lease, if it has one
        #[arg(long)]
        key: Option<String>,
    },
    /// Give a todo up
    Drop {
        goal: String,
        todo: String,
        /// The key of its lease, if it has one
        #[arg(long)]
        key: Option<String>,
    },
    /// Take back a completion or a drop. What waited on it, and is not done, waits again
    Reopen { goal: String, todo: String },
    /// Replace a completed todo's summary, without reopening it or spending
    Correct { goal: String, todo: String, summary: String },
    /// Run the monitors that are due, as a loop does
    Poll { goal: String },
    /// Show all of one todo
    Show { goal: String, todo: String },
    /// List the todos that are left
    List {
        goal: String,
        /// Done and dropped ones too
        #[arg(long)]
        all: bool,
    },
}

#[derive(Args)]
pub struct Details {
    /// p0 goes first, and p4 last [default: p1]
    #[arg(long, value_name = "P", value_parser = one_of!(Priority), hide_possible_values = true)]
    priority: Option<Priority>,
    /// Whose work it is
    #[arg(long, value_parser = one_of!(TodoRole))]
    role: Option<TodoRole>,
    /// The only agent that may take it
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Todos that must be done first
    #[arg(long, value_name = "TODOS", value_delimiter = ',')]
    waits_on: Option<Vec<String>>,
    /// A time such as 2030-01-31T09:00Z
    #[arg(long, value_name = "TIME", value_parser = time)]
    not_before: Option<i64>,
    /// What it waits for from outside
    #[arg(long, value_name = "TEXT")]
    evidence: Option<String>,
    /// A shell command that a loop polls. The todo waits until it exits with 0
    #[arg(long, value_name = "COMMAND")]
    monitor: Option<String>,
    /// How often the monitor is polled [default: 1m]
    #[arg(long, value_name = "TIME", value_parser = milliseconds, requires = "monitor")]
    every: Option<i64>,
    /// A decision that it needs, as KIND:KEY
    #[arg(long, value_name = "SCOPE", value_parser = scope)]
    requires: Option<Vec<Scope>>,
    /// Block it, for this reason
    #[arg(long, value_name = "TEXT")]
    hold: Option<String>,
    /// More for its host to know
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
}

impl Details {
    fn monitor(&self) -> Option<Monitor> {
        let mut monitor = Monitor::new(self.monitor.as_ref()?);
        monitor.every_ms = self.every;
        Some(monitor)
    }

    fn addition(self, text: String) -> AddTodo {
        let mut it = AddTodo::new(text);
        it.monitor = self.monitor();
        (it.priority, it.role, it.agent, it.note) = (self.priority, self.role, self.agent, self.note);
        (it.waits_on, it.not_before, it.evidence) = (self.waits_on, self.not_before, self.evidence);
        (it.requires, it.hold) = (self.requires, self.hold);
        it
    }

    fn update(self, todo: String, cleared: &[String]) -> UpdateTodo {
        let mut it = UpdateTodo::new(todo);
        it.monitor = patch("monitor", self.monitor(), cleared);
        (it.priority, it.role) = (self.priority, self.role);
        it.agent = patch("agent", self.agent, cleared);
        it.waits_on = patch("waits-on", self.waits_on, cleared);
        it.not_before = patch("not-before", self.not_before, cleared);
        it.evidence = patch("evidence", self.evidence, cleared);
        it.requires = patch("requires", self.requires, cleared);
        it.hold = patch("hold", self.hold, cleared);
        it.note = patch("note", self.note, cleared);
        it
    }
}

impl Command {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        match self {
            Self::Add { goal, text, details } => session.apply(&goal, details.addition(text), "todo", line),
            Self::Import { goal, plan } => import(session, &goal, &plan),
            Self::Reopen { goal, todo } => session.apply(&goal, ReopenTodo::new(todo), "todo", line),
            Self::Update { goal, todo, text, details, clear, key } => {
                let mut request = details.update(todo, &clear);
                (request.text, request.key) = (text, key);
                session.apply(&goal, request, "todo", line)
            }
            Self::Complete { goal, todo, successor, summary, continuation, key } => {
                let mut request = CompleteTodo::new(todo);
                request.summary = summary;
                (request.successor, request.continuation, request.key) =
                    (successor.map(AddTodo::new), continuation, key);
                session.apply(&goal, request, "todo", line)
            }
            Self::Drop { goal, todo, key } => {
                let mut request = DropTodo::new(todo);
                request.key = key;
                session.apply(&goal, request, "todo", line)
            }
            Self::Correct { goal, todo, summary } => {
                let line = |todo: &Todo| format!("Corrected the summary of {}.", todo.id);
                session.apply(&goal, CorrectSummary::new(todo, summary), "todo", line)
            }
            Self::Poll { goal } => {
                let polls = session.change(|runtime| runtime.poll_monitors(&goal))?;
                let none = polls.is_empty().then(|| "No monitor is due.".to_owned());
                Ok(Reply::new(json!({ "polls": polls }), polls.iter().map(polled).chain(none)))
            }
            Self::Show { goal, todo } => show(session, &goal, &todo),
            Self::List { goal, all: true } => Ok(Reply::list("todos", &session.runtime()?.all_todos(&goal)?, line)),
            Self::List { goal, all: false } => Ok(Reply::list("todos", &session.runtime()?.todos(&goal)?, line)),
        }
    }
}

pub fn polled(poll: &Poll) -> String {
    format!("Polled the monitor of {}: {}", poll.todo, poll.outcome)
}

pub fn line(todo: &Todo) -> String {
    let notes = [
        (todo.role == TodoRole::User).then(|| "a person's".to_owned()),
        todo.agent.as_ref().map(|agent| format!("for {agent}")),
        todo.hold.as_ref().map(|hold| format!("on hold: {hold}")),
        scopes(todo).map(|scopes| format!("requires {scopes}")),
        todo.waits_on.as_ref().map(|ids| format!("waits on {}", ids.join(", "))),
        todo.evidence.as_ref().map(|evidence| format!("waits for evidence: {evidence}")),
        todo.monitor.as_ref().map(|_| "waits for its monitor".to_owned()),
        todo.not_before.map(|time| format!("not before {}", text::time(time))),
        todo.successor.as_ref().map(|successor| format!("followed by {successor}")),
    ];
    let notes: String = notes.into_iter().flatten().map(|note| format!(" ({note})")).collect();
    format!("{:<5} {} {:<8} {}{notes}", todo.id, todo.priority, todo.status.as_str(), todo.text)
}

fn scopes(todo: &Todo) -> Option<String> {
    Some(todo.requires.as_ref()?.iter().map(spelt).collect::<Vec<_>>().join(", "))
}

fn show(session: &mut Session, goal: &str, id: &str) -> Result<Reply> {
    let runtime = session.runtime()?;
    let todo = runtime.find_todo(goal, id)?;
    let printed = if todo.monitor.is_some() { runtime.monitor_output(goal, id)? } else { None };
    let failed = if todo.last_failure.is_some() { runtime.turn_records(goal, Some(id), 1)? } else { Vec::new() };
    let failed = failed.into_iter().find(|record| record.repair_hint.is_some());
    let last_words = failed.as_ref().and_then(|it| record::last_words(runtime, goal, &it.agent, &it.turn));
    let hint = failed.as_ref().and_then(|it| it.repair_hint.as_ref());
    let details = fields([
        ("created", Some(text::time(todo.created_at))),
        ("note", todo.note.clone()),
        ("waited on", todo.waited_on.as_ref().map(|ids| ids.join(", "))),
        ("monitor", todo.monitor.as_ref().map(|it| it.command.clone())),
        ("it printed", printed),
        ("turns", todo.turns.map(|turns| turns.to_string())),
        (if todo.status == TodoStatus::Done { "summary" } else { "last progress" }, todo.last_progress.clone()),
        ("failures", todo.failures.map(|failures| format!("{failures} in a row"))),
        ("last failure", todo.last_failure.clone()),
        ("last words", last_words),
        ("cause", hint.map(|hint| format!("{}. {}", hint.cause, hint.advice))),
        ("record", failed.as_ref().map(|it| record::command(session, goal, &it.agent, &it.turn))),
    ]);
    Ok(Reply::new(json!({ "todo": todo }), [line(&todo)].into_iter().chain(details)))
}

#[derive(Clone)]
pub struct Plan {
    /// Without its folder, which differs between checkouts.
    file: String,
    text: String,
}

fn read_plan(path: &str) -> Result<Plan, String> {
    let text = std::fs::read_to_string(path).map_err(|cause| cause.to_string())?;
    match text.lines().position(|line| line.contains('\0')) {
        Some(index) => Err(format!("line {} has a NUL byte; save the file as UTF-8", index + 1)),
        None => Ok(Plan { file: path.rsplit('/').next().unwrap_or(path).to_owned(), text }),
    }
}

fn import(session: &mut Session, goal: &str, Plan { file, text }: &Plan) -> Result<Reply> {
    let name = session.options.op.clone().unwrap_or("import".to_owned());
    let imported = session.change(|runtime| runtime.import_todos(goal, &name, file, text))?;
    let mut lines: Vec<String> =
        imported.todos.iter().filter(|(_, is_new)| *is_new).map(|(todo, _)| line(todo)).collect();
    let (new, old, finished) = (lines.len(), imported.todos.len() - lines.len(), imported.finished);
    let had = if old > 0 { format!(", and had {old} already") } else { String::new() };
    lines.push(format!("Added {}{had}.", count(new, "todo")));
    lines.extend(
        (finished > 0)
            .then(|| format!("Left out {} ticked, struck out, or under one that is.", count(finished, "item"))),
    );
    let todos: Vec<&Todo> = imported.todos.iter().map(|(todo, _)| todo).collect();
    Ok(session.marked(Reply::new(json!({ "todos": todos, "added": new }), lines), new == 0 && old > 0))
}
