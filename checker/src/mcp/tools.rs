//! The tools, and what each takes. An agent reads the doc comments here.

use rmcp::handler::server::common::schema_for_type;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use vocable_ir::Files;

use super::check::Check;
use super::page;
use super::values::Values;
use crate::commands::Command;
use crate::failure::Failure;
use crate::files::relative;
use crate::live::State;
use crate::output::plain;

pub(super) trait Call: DeserializeOwned + JsonSchema + 'static {
    const NAME: &str;

    /// All of the answer, however long.
    fn answer(self, state: &mut State) -> Result<String, Failure>;
}

/// Explains a registered vocabulary or value: what it means, and which code defines, writes and reads it. Also explains
/// a rule that `check` has named.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Explain {
    /// `order_status`, `order_status.paid`, or a rule such as `unknown-value`.
    topic: String,
}

/// Lists how the registry differs from a commit's, what each change breaks, and the code that it touches. Call it after
/// you have edited the registry. For what one value touches today, call `explain`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Impact {
    /// The branch or commit to compare with. The default is `HEAD`.
    base: Option<String>,
}

/// Shows the patch that would rename a value or a vocabulary in the registry and in all languages, and what would be
/// left to do. It changes nothing: run `vocable rename SUBJECT NEW` to make the change.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rename {
    /// `order_status.paid`, or `order_status`.
    subject: String,
    /// The new spelling or name.
    new: String,
}

fn run(command: Command, state: &mut State) -> Result<String, Failure> {
    Ok(command.run(&state.options, &mut state.session)?.0)
}

impl Call for Explain {
    const NAME: &str = "explain";

    fn answer(self, state: &mut State) -> Result<String, Failure> {
        run(Command::Explain { topic: self.topic }, state)
    }
}

impl Call for Impact {
    const NAME: &str = "impact";

    fn answer(self, state: &mut State) -> Result<String, Failure> {
        run(Command::Diff { base: self.base.unwrap_or("HEAD".to_owned()) }, state)
    }
}

impl Call for Rename {
    const NAME: &str = "rename";

    fn answer(self, state: &mut State) -> Result<String, Failure> {
        // The account comes before the patch, which may take many pages.
        let patch = |it: &crate::rename::Renaming| Ok(crate::report::patch(&it.revision));
        let (patch, report) = crate::commands::rename::carry_out(
            &state.options,
            &mut state.session,
            &self.subject,
            &self.new,
            false,
            patch,
        )?;
        Ok(format!("{report}\n{patch}"))
    }
}

type Answerer = fn(&mut State, JsonObject) -> Result<String, Failure>;

fn tools() -> [(Tool, Answerer); 5] {
    [tool::<Values>(), tool::<Check>(), tool::<Explain>(), tool::<Impact>(), tool::<Rename>()]
}

fn tool<C: Call>() -> (Tool, Answerer) {
    let mut schema = JsonObject::clone(&schema_for_type::<C>());
    let description =
        schema.remove("description").and_then(|it| Some(it.as_str()?.replace('\n', " "))).unwrap_or_default();
    schema["properties"]["page"] =
        json!({ "type": "integer", "minimum": 1, "description": "Which page of a long answer." });
    let answer = |state: &mut State, mut arguments: JsonObject| {
        let malformed = |error| Failure::Arguments(format!("the arguments are malformed: {error}"));
        let number = Option::<usize>::deserialize(arguments.remove("page").unwrap_or_default()).map_err(malformed)?;
        let call = C::deserialize(Value::Object(arguments)).map_err(malformed)?;
        page::of(&plain(&call.answer(state)?), number.unwrap_or(1))
    };
    let hints = ToolAnnotations::new().read_only(true).idempotent(true).open_world(false);
    (Tool::new(C::NAME, description, schema).with_annotations(hints), answer)
}

pub(super) fn all() -> Vec<Tool> {
    tools().into_iter().map(|it| it.0).collect()
}

pub(super) fn named(name: &str) -> Option<Answerer> {
    tools().into_iter().find(|it| it.0.name == name).map(|it| it.1)
}

/// The path from the root of a file or a folder that an agent names.
pub(super) fn inside(files: &dyn Files, path: &str) -> Result<String, Failure> {
    match files.resolve(path.as_ref()) {
        Ok(real) if real.starts_with(files.root()) && files.exists(&real) => Ok(relative(files.root(), &real)),
        _ => Err(Failure::Arguments(format!("there is no `{path}` in the root, `{}`", files.root().display()))),
    }
}
