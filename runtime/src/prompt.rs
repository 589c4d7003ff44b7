//! An envelope as instructions that a coding agent can read, with how to report.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::agent::{Envelope, FailureCause, FinishedTodo, Gate, HostResultKind, RecoveryHint, TurnResult};
use crate::{Error, Result};

const DEFAULT: &str = "\
You are the agent {{agent}}, and this is one turn of work on the goal \"{{goal}}\".

{{objective}}

# Your todo is {{todo}}

{{text}}

{{note}}

{{context}}

{{report}}
";

const PARTS: [&str; 8] = ["goal", "objective", "agent", "todo", "text", "note", "context", "report"];

/// What an agent may report, and when.
const KINDS: [(HostResultKind, &str); 4] = [
    (HostResultKind::Completed, "the todo is done in full"),
    (HostResultKind::Progressed, "it needs another turn, which will be told your summary"),
    (HostResultKind::Blocked, "you cannot or will not go on without a person. To ask one something, give a `question`"),
    (HostResultKind::NeedsReplan, "it cannot be done as it is written"),
];

/// How an agent is to give its result.
#[non_exhaustive]
pub enum Reporting {
    /// As JSON in this file.
    File(PathBuf),
    /// As its last answer, which its program holds to [`result_schema`].
    Answer,
    /// With this command line, and then its kind and summary.
    Command(String),
    /// With the tool of this name.
    Tool(&'static str),
}

/// A prompt with gaps such as `{{text}}`.
#[derive(Clone)]
pub struct Template(Vec<(String, Option<&'static str>)>);

impl Default for Template {
    fn default() -> Self {
        Self::parse(DEFAULT).expect("it has only known gaps")
    }
}

/// The JSON Schema of what a model may report. Strict decoders want every field to be required.
pub fn result_schema() -> Value {
    let object = |fields: Value| {
        let names: Vec<&String> = fields.as_object().into_iter().flat_map(|it| it.keys()).collect();
        json!({ "type": "object", "properties": fields, "required": names, "additionalProperties": false })
    };
    let text = |about: &str| json!({ "type": "string", "description": about });
    let maybe = |about: &str| json!({ "type": ["string", "null"], "description": about });
    let todo = object(json!({
        "text": text("What is to be done, for an agent who knows nothing of this turn."),
        "name": maybe("What the other new todos call it in `waits_on`."),
        "waits_on": { "type": "array", "items": text("The id of a todo, or the name of a new one.") },
        "first": { "type": "boolean", "description": "Whether your own todo must wait for it." },
    }));
    object(json!({
        "kind": { "type": "string", "enum": KINDS.map(|(kind, _)| kind) },
        "summary": text("What you did or found, for whoever comes next."),
        "question": maybe("Only with `blocked`: what a person must decide."),
        "todos": { "type": "array", "items": todo, "description": "Further work that you have found. Often none." },
    }))
}

impl Template {
    /// If it leaves out `{{context}}` or `{{report}}`, they come at its end.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (mut pieces, mut rest) = (Vec::new(), &*text);
        let is_name =
            |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_.-".contains(it));
        while let Some((before, after)) = rest.split_once("{{") {
            // Braces around anything but a name are text, as in JSON.
            let Some((name, after)) = after.split_once("}}").filter(|(name, _)| is_name(name.trim())) else {
                pieces.push((format!("{before}{{"), None));
                rest = &rest[before.len() + 1..];
                continue;
            };
            let part = PARTS.into_iter().find(|part| *part == name.trim()).ok_or_else(|| {
                let line = text[..text.len() - after.len()].matches('\n').count() + 1;
                Error::invalid(format!("line {line} has `{{{{{name}}}}}`, which is none of {}", PARTS.join(", ")))
            })?;
            pieces.push((before.to_owned(), Some(part)));
            rest = after;
        }
        pieces.push((rest.to_owned(), None));
        let has = |pieces: &[(String, Option<&str>)], part| pieces.iter().any(|(_, own)| *own == Some(part));
        if !has(&pieces, "text") {
            return Err(Error::invalid("it has no `{{text}}`, so the agent would not learn its todo"));
        }
        for part in ["context", "report"] {
            if !has(&pieces, part) {
                pieces.push(("\n\n".to_owned(), Some(part)));
            }
        }
        Ok(Self(pieces))
    }

    /// `validators` are the commands that must pass.
    pub fn render(&self, envelope: &Envelope, validators: &[String], has_worktree: bool, how: &Reporting) -> String {
        let mut prompt = String::new();
        for (text, part) in &self.0 {
            // A part that is empty leaves no run of blank lines.
            prompt += if prompt.ends_with("\n\n") { text.trim_start_matches('\n') } else { text };
            prompt += &match *part {
                Some("goal") => envelope.goal.clone(),
                Some("objective") => envelope.objective.clone().unwrap_or_default(),
                Some("agent") => envelope.agent.clone(),
                Some("todo") => envelope.todo.id.clone(),
                Some("text") => envelope.todo.text.clone(),
                Some("note") => envelope.todo.note.clone().unwrap_or_default(),
                Some("context") => context(envelope),
                Some(_) => report(envelope, validators, has_worktree, how),
                None => String::new(),
            };
        }
        prompt.trim_end().to_owned() + "\n"
    }
}

/// Others' words, set off so that none of their lines reads as one of the prompt's headings.
fn quoted(text: &str) -> String {
    text.trim().lines().map(|line| format!("> {line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n")
}

fn with_quote(lead: String, said: Option<&String>) -> String {
    said.map_or(lead.clone(), |said| format!("{lead}\n{}", quoted(said)))
}

fn answer(gate: &Gate) -> String {
    with_quote(format!("Asked:\n{}\n\nA person has {} it.", quoted(&gate.question), gate.status), gate.answer.as_ref())
}

fn forerunner(todo: &FinishedTodo) -> String {
    with_quote(format!("{}: {}", todo.id, todo.text.lines().next().unwrap_or_default()), todo.summary.as_ref())
}

/// An agent can do nothing about its own program's key or limits.
fn is_its_concern(hint: &&RecoveryHint) -> bool {
    use FailureCause::*;
    !matches!(hint.cause, HostError | HostUnusable | Unauthorized | RateLimited)
}

fn repair(hint: &RecoveryHint) -> String {
    let said = with_quote(format!("`{}`. {}", hint.cause, hint.advice), hint.detail.as_ref());
    let reported = hint
        .reported
        .clone()
        .map(|it| json!(TurnResult { cost_usd: None, input_tokens: None, output_tokens: None, ..it }).to_string());
    match reported {
        Some(it) => {
            format!("{said}\n\nThat turn's report did not count, so repeat what still holds of it:\n{}", quoted(&it))
        }
        None => said,
    }
}

fn context(it: &Envelope) -> String {
    let planning = it.replanning.iter().map(|todo| {
        let task = format!(
            "Do not do the work of {0}. Put a plan for it in your summary, and its separate steps in `todos`. {0} will \
             wait for those, and is then told your plan. Its last turn said:",
            todo.id
        );
        with_quote(task, todo.last_progress.as_ref().or(Some(&"Nothing.".to_owned())))
    });
    let sections: [(&str, Vec<String>); 7] = [
        ("This todo is to make a plan", planning.collect()),
        ("What people have decided", it.answers.iter().flatten().map(answer).collect()),
        ("The todos that this one waited on, which are done", it.waited_on.iter().flatten().map(forerunner).collect()),
        ("The plan for this todo", it.plan.iter().map(|it| quoted(it)).collect()),
        ("What this todo's monitor printed", it.signal.iter().map(|it| quoted(it)).collect()),
        ("What the last turn on this todo said", it.todo.last_progress.iter().map(|it| quoted(it)).collect()),
        (
            "Why earlier tries failed, the latest first",
            it.repair_hints.iter().flatten().filter(is_its_concern).map(repair).collect(),
        ),
    ];
    let sections = sections.into_iter().filter(|(_, parts)| !parts.is_empty());
    sections.map(|(title, parts)| format!("# {title}\n\n{}", parts.join("\n\n"))).collect::<Vec<_>>().join("\n\n")
}

fn report(envelope: &Envelope, validators: &[String], has_worktree: bool, how: &Reporting) -> String {
    let mut lines = vec!["# How to report\n\nDo this todo and no other.".to_owned()];
    lines.extend(envelope.checkout.as_ref().map(|folder| match has_worktree {
        true => "You are in a git checkout of your own. Leave your changes in it, on its branch: they are committed and \
            merged for you, but for those that git ignores."
            .to_owned(),
        false => format!("Earlier turns have left work in the checkout {folder}, which will not be merged. Take what you need from it."),
    }));
    lines.extend(validators.iter().map(|it| format!("This is run for you afterwards, and must pass:\n{}", quoted(it))));
    lines.push(match how {
        Reporting::File(path) => format!(
            "When you stop, write one JSON object with `kind` and `summary` to the file {}, whose path is also in \
             $VOCABLE_RESULT. Without that file, your turn has failed.",
            path.display()
        ),
        Reporting::Answer => "Your last answer is your report, as JSON in the given schema. Without it, your turn has \
             failed. So it has if a tool is denied to you: if you need that tool, report `blocked` and name it."
            .to_owned(),
        Reporting::Command(command) => format!(
            "When you stop, run this. To give more than a summary, pass `--result -` in place of the last three words, \
             with one JSON object on standard input.\n\n    {command} KIND --summary TEXT"
        ),
        Reporting::Tool(name) => format!("When you stop, call the tool `{name}`. Until then, nothing counts."),
    });
    let kinds = KINDS.map(|(kind, when)| format!("- `{kind}` if {when}."));
    lines.push(format!(
        "The `summary` says what you did or found, for whoever comes next. The `kind` is:\n{}",
        kinds.join("\n")
    ));
    lines.push(
        "If you find further work, list it in `todos`. Each has a `text`, and may have `waits_on`, with the ids of todos \
         or the `name` of another in the list. Give it `\"first\": true` if your own todo must wait for it."
            .to_owned(),
    );
    lines.join("\n\n")
}
