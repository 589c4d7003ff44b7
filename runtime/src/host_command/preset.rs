//! How to start a coding agent's program, and what its lines of JSON mean. Each program is a file of data.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::agent::{Envelope, FailureCause};
use crate::{Error, Result};

const BUILT_IN: [(&str, &str); 2] =
    [("claude", include_str!("presets/claude.json")), ("codex", include_str!("presets/codex.json"))];

/// The arguments for a coding agent's program, and the rules that read its output.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    command: Vec<String>,
    #[serde(default)]
    arguments: Vec<String>,
    /// More arguments, for a goal with a ceiling on cost.
    #[serde(default)]
    budget: Vec<String>,
    /// More arguments for each validator, which let the agent run it too.
    #[serde(default)]
    validator: Vec<String>,
    pub(super) rules: Vec<Rule>,
}

/// A path is a JSON Pointer, in which `*` stands for each element or field.
pub(super) type Paths = Vec<String>;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Rule {
    /// The value that each path must have, or a list of those that it may have. What is absent is null.
    pub when: BTreeMap<String, Value>,
    /// Phrases in lower case, one of which the text at each path must hold.
    pub contains: BTreeMap<String, Vec<String>>,
    pub say: Paths,
    pub report: Paths,
    pub cost_usd: Paths,
    pub input_tokens: Paths,
    pub output_tokens: Paths,
    pub denied: Paths,
    /// It shows that a tool has worked. If any rule has this, a run that shows none has done nothing.
    pub acts: bool,
    pub fails: bool,
    /// These four explain a failure, and make none, since a program gets over many an error.
    pub why: Paths,
    pub cause: Option<FailureCause>,
    pub retry_at_seconds: Paths,
    pub retry_after_ms: Option<i64>,
}

impl Preset {
    /// The names of those that are built in.
    pub fn names() -> [&'static str; 2] {
        BUILT_IN.map(|(name, _)| name)
    }

    pub fn named(name: &str) -> Option<Self> {
        BUILT_IN.iter().find(|(own, _)| *own == name).and_then(|(_, text)| Self::parse(text).ok())
    }

    /// From the text of a preset's file.
    pub fn parse(text: &str) -> Result<Self> {
        let preset = serde_json::from_str::<Self>(text.trim_start_matches('\u{feff}'));
        let preset = preset.map_err(|cause| Error::invalid(cause.to_string()))?;
        let paths = preset.rules.iter().flat_map(|it| {
            let lists = [&it.say, &it.report, &it.cost_usd, &it.input_tokens, &it.output_tokens, &it.denied, &it.why];
            lists.into_iter().flatten().chain(&it.retry_at_seconds).chain(it.when.keys()).chain(it.contains.keys())
        });
        let stray = paths.into_iter().find(|path| !path.is_empty() && !path.starts_with('/')).cloned();
        match stray {
            Some(path) => Err(Error::invalid(format!("the path {path:?} must start with `/`"))),
            None if preset.command.is_empty() => Err(Error::invalid("`command` is empty")),
            None => Ok(preset),
        }
    }

    /// The program and its first arguments, for a user who gives none.
    pub fn command(&self) -> &[String] {
        &self.command
    }

    /// Whether the program says what a run has cost.
    pub fn gives_cost(&self) -> bool {
        self.rules.iter().any(|rule| !rule.cost_usd.is_empty())
    }

    pub(super) fn arguments(
        &self,
        envelope: &Envelope,
        validators: &[String],
        schema: &str,
        schema_file: &Path,
    ) -> Vec<OsString> {
        let quota = &envelope.state.quota;
        let left = quota.max_cost_usd.map(|most| (most - quota.cost_usd.unwrap_or(0.0)).max(0.01));
        let fill = |word: &String| match word.as_str() {
            "{schema}" => schema.into(),
            "{schema_file}" => schema_file.into(),
            "{budget_usd}" => format!("{:.2}", left.unwrap_or_default()).into(),
            _ => word.into(),
        };
        let allowed = validators
            .iter()
            .flat_map(|it| self.validator.iter().map(move |word| word.replace("{command}", it).into()));
        allowed.chain(self.arguments.iter().chain(self.budget.iter().filter(|_| left.is_some())).map(fill)).collect()
    }
}
