//! The tools. None changes a todo that is there, decides a gate, or stores a command.

use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::desk::Desk;
use crate::agent::{AddTodo, HostResultKind, OpenGate, Priority, Scope, ScopeGranularity, ScopeKind, TurnResult};
use crate::cli::by_hand::new_id;
use crate::cli::session::Reply;
use crate::cli::todo;
use crate::{Error, Result, read_result, result_schema};

const PAGE: usize = 50;
const LINE_CHARACTERS: usize = 300;

pub(super) type Answerer = fn(&mut Desk, JsonObject) -> Result<Reply>;

fn tool(name: &'static str, about: &'static str, mut fields: Value, required: &[&str], only_reads: bool) -> Tool {
    fields["goal"] = json!({ "type": "string", "description": "Needed only if several goals have work left." });
    let schema = json!({ "type": "object", "properties": fields, "required": required, "additionalProperties": false });
    let traits = ToolAnnotations::new().read_only(only_reads).destructive(false).open_world(false);
    Tool::new(name, about, schema.as_object().cloned().unwrap_or_default()).with_annotations(traits)
}

pub(super) fn all() -> [(Tool, Answerer); 6] {
    let text = |about: &str| json!({ "type": "string", "description": about });
    let mut report = result_schema()["properties"].take();
    report["todos"]["items"]["required"] = json!(["text"]);
    report["turn"] = text("The turn's id. Needed only if this server was started again since `begin_turn`.");
    let addition = json!({
        "text": text("What is to be done, for an agent who knows nothing of this session."),
        "note": text("More for that agent to know."),
        "priority": { "type": "string", "enum": Priority::ALL, "description": "The lower goes first. The default is p1." },
        "waits_on": { "type": "array", "items": text("The id of a todo that must be done first.") },
    });
    let listing = json!({
        "all": { "type": "boolean", "description": "Done and dropped ones too." },
        "page": { "type": "integer", "minimum": 1 },
    });
    let question =
        json!({ "question": text("What a person must decide."), "summary": text("What you have done so far.") });
    let begins = "Takes the next todo that you may work on, and gives its instructions. If there is none, it says why. \
        Called again in a turn, it gives the same todo.";
    let finishes =
        "Reports on your turn and ends it. The project's validator runs first, and if it fails, the todo is not done.";
    let asks = "Asks a person at a gate. In a turn, it ends the turn, and the todo waits for the answer, which its next turn \
        is told. Outside one, it blocks nothing, and all later turns are told the answer.";
    let adds = "Adds a todo now. For work that you find in a turn, prefer `todos` in `finish_turn`.";
    let reports =
        "Gives the state of a goal, or of all, as JSON: what runs, what waits on whom, the last turns and the cost.";
    [
        (tool("begin_turn", begins, json!({}), &[], false), begin_turn),
        (tool("finish_turn", finishes, report, &["kind", "summary"], false), finish_turn),
        (tool("ask", asks, question, &["question"], false), ask),
        (tool("add_todo", adds, addition, &["text"], false), add_todo),
        (tool("list_todos", "Lists the todos that are left.", listing, &[], true), list_todos),
        (tool("status", reports, json!({}), &[], true), status),
    ]
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the arguments are malformed: {cause}"))
}

fn take<T: DeserializeOwned>(arguments: &mut JsonObject, name: &str) -> Result<Option<T>> {
    Option::deserialize(arguments.remove(name).unwrap_or_default())
        .map_err(|cause| malformed(format!("in `{name}`, {cause}")))
}

/// Takes the goal, and refuses any argument but those named.
fn goal(arguments: &mut JsonObject, others: &[&str]) -> Result<Option<String>> {
    let goal = take(arguments, "goal")?;
    arguments.retain(|_, value| !value.is_null());
    match arguments.keys().find(|name| !others.contains(&name.as_str())) {
        Some(name) => Err(malformed(format!("there is no `{name:.80}`"))),
        None => Ok(goal),
    }
}

fn begin_turn(desk: &mut Desk, mut arguments: JsonObject) -> Result<Reply> {
    desk.begin(goal(&mut arguments, &[])?)
}

fn finish_turn(desk: &mut Desk, mut arguments: JsonObject) -> Result<Reply> {
    let goal = goal(&mut arguments, &["turn", "kind", "summary", "question", "todos"])?;
    let turn = take(&mut arguments, "turn")?;
    desk.finish(goal, turn, read_result(arguments.into()).map_err(malformed)?)
}

fn ask(desk: &mut Desk, mut arguments: JsonObject) -> Result<Reply> {
    let goal = goal(&mut arguments, &["question", "summary"])?;
    let question: String = take(&mut arguments, "question")?.ok_or_else(|| malformed("`question` is missing"))?;
    let is_own = goal.is_none() || goal == desk.goal(None).ok();
    if is_own && desk.open_turn()?.is_some() {
        let mut result = TurnResult::new(HostResultKind::Blocked).with_question(question);
        result.summary = take(&mut arguments, "summary")?;
        return desk.finish(goal, None, result);
    }
    // A scope of its own, so that it takes the place of no gate that a person has decided.
    let (goal, scope) =
        (desk.goal(goal)?, Scope::new(ScopeKind::Direction, ScopeGranularity::Action, new_id("question-")));
    desk.session.apply(&goal, OpenGate::new(scope, question), "gate", |gate| {
        format!("Opened {}, for a person to answer.", gate.id)
    })
}

fn add_todo(desk: &mut Desk, mut arguments: JsonObject) -> Result<Reply> {
    let goal = desk.goal(goal(&mut arguments, &["text", "note", "priority", "waits_on"])?)?;
    desk.session.apply(&goal, AddTodo::from_json(&arguments.into()).map_err(malformed)?, "todo", todo::line)
}

fn list_todos(desk: &mut Desk, mut arguments: JsonObject) -> Result<Reply> {
    let goal = desk.goal(goal(&mut arguments, &["all", "page"])?)?;
    let (all, page) = (take(&mut arguments, "all")? == Some(true), take::<usize>(&mut arguments, "page")?.unwrap_or(1));
    let todos = if all { desk.session.runtime()?.all_todos(&goal) } else { desk.session.runtime()?.todos(&goal) }?;
    let (pages, shown) =
        (todos.len().div_ceil(PAGE), todos.chunks(PAGE).nth(page.saturating_sub(1)).unwrap_or_default());
    let mut reply = Reply::list("todos", shown, |it| todo::line(it).chars().take(LINE_CHARACTERS).collect());
    reply.lines.extend((pages > 1).then(|| format!("That is page {page} of {pages}.")));
    Ok(reply)
}

fn status(desk: &mut Desk, mut arguments: JsonObject) -> Result<Reply> {
    let report = desk.session.runtime()?.status(goal(&mut arguments, &[])?.as_deref())?;
    Ok(Reply::new(Value::Null, [json!(report).to_string()]))
}
