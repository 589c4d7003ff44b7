//! How to start a coding agent's program, and what its lines of JSON mean. Each program is a file of data.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::Deserialize;
use serde_json::Value;

use crate::agent::{Envelope, FailureCause, TurnResult, Usage};
use crate::domain::cut;
use crate::tail::Tail;
use crate::{Error, Result, well_formed};

const BUILT_IN: [(&str, &str); 2] =
    [("claude", include_str!("presets/claude.json")), ("codex", include_str!("presets/codex.json"))];
/// The rest of a longer line is passed over.
const MAX_LINE_BYTES: usize = 32 << 20;
/// Of a program's own message, in a summary.
const QUOTED_BYTES: usize = 500;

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
    rules: Vec<Rule>,
}

/// A path is a JSON Pointer, in which `*` stands for each element or field.
type Paths = Vec<String>;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Rule {
    /// The value that each path must have, or a list of those that it may have. What is absent is null.
    when: BTreeMap<String, Value>,
    /// Phrases in lower case, one of which the text at each path must hold.
    contains: BTreeMap<String, Vec<String>>,
    say: Paths,
    report: Paths,
    cost_usd: Paths,
    input_tokens: Paths,
    output_tokens: Paths,
    denied: Paths,
    /// It shows that a tool has worked. If any rule has this, a run that shows none has done nothing.
    acts: bool,
    fails: bool,
    /// These four explain a failure, and make none, since a program gets over many an error.
    why: Paths,
    cause: Option<FailureCause>,
    retry_at_seconds: Paths,
    retry_after_ms: Option<i64>,
}

fn select<'v>(value: &'v Value, path: &str) -> Vec<&'v Value> {
    let Some((before, after)) = path.split_once("/*") else { return value.pointer(path).into_iter().collect() };
    let all = value.pointer(before).unwrap_or(&Value::Null);
    let each = all.as_array().into_iter().flatten().chain(all.as_object().into_iter().flat_map(|it| it.values()));
    each.flat_map(|inner| select(inner, after)).collect()
}

impl Rule {
    fn fits(&self, line: &Value) -> bool {
        let at = |path: &str| line.pointer(path).unwrap_or(&Value::Null);
        let is = |(path, wanted): (&String, &Value)| {
            wanted.as_array().map_or(wanted == at(path), |it| it.contains(at(path)))
        };
        let holds = |(path, phrases): (&String, &Vec<String>)| {
            at(path).as_str().map(str::to_lowercase).is_some_and(|text| phrases.iter().any(|it| text.contains(it)))
        };
        self.when.iter().all(is) && self.contains.iter().all(holds)
    }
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

/// What a program's output has shown. Where several lines say a thing, the last has the word.
pub(super) struct Reading {
    pub report: Option<Value>,
    pub usage: Usage,
    pub has_failed: bool,
    denied: BTreeSet<String>,
    is_idle: bool,
    why: Option<String>,
    cause: Option<FailureCause>,
    retry_at_seconds: Option<f64>,
    retry_after_ms: Option<i64>,
}

impl Default for Reading {
    fn default() -> Self {
        let (report, has_failed, denied, is_idle, why, cause, retry_at_seconds, retry_after_ms) = Default::default();
        Self { report, usage: Usage::new(), has_failed, denied, is_idle, why, cause, retry_at_seconds, retry_after_ms }
    }
}

impl Reading {
    fn take(&mut self, rule: &Rule, line: &Value, output: &Tail) {
        let all = |paths: &Paths| paths.iter().flat_map(|path| select(line, path)).collect::<Vec<_>>();
        let texts = |paths| all(paths).into_iter().filter_map(Value::as_str).filter(|it| !it.is_empty());
        let sum = |paths| all(paths).into_iter().filter_map(Value::as_f64).reduce(|sum, next| sum + next);
        texts(&rule.say).for_each(|text| output.echo(format!("{}\n", text.trim_end()).as_bytes()));
        if let Some(report) = all(&rule.report).first() {
            let decoded = report.as_str().map_or(Some(Value::clone(report)), |text| text.parse().ok());
            self.report = decoded.filter(Value::is_object);
        }
        let Usage { cost_usd, input_tokens, output_tokens } = &mut self.usage;
        *cost_usd = sum(&rule.cost_usd).or(*cost_usd);
        *input_tokens = sum(&rule.input_tokens).map(|it| it as i64).or(*input_tokens);
        *output_tokens = sum(&rule.output_tokens).map(|it| it as i64).or(*output_tokens);
        self.denied.extend(texts(&rule.denied).map(|text| cut(text, 100)));
        (self.is_idle, self.has_failed) = (self.is_idle && !rule.acts, self.has_failed || rule.fails);
        self.why = texts(&rule.why).next().map(|text| cut(text, QUOTED_BYTES)).or(self.why.take());
        self.cause = rule.cause.or(self.cause);
        self.retry_at_seconds = sum(&rule.retry_at_seconds).or(self.retry_at_seconds);
        self.retry_after_ms = rule.retry_after_ms.or(self.retry_after_ms);
    }

    pub fn denial(&self) -> Option<String> {
        let tools = self.denied.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
        (!tools.is_empty()).then(|| format!("the host was denied {}", cut(&tools, QUOTED_BYTES)))
    }

    /// For a program that leaves no trace of a tool that its sandbox has denied.
    pub fn idleness(&self) -> Option<TurnResult> {
        self.is_idle.then(|| {
            TurnResult::failure(FailureCause::ToolsDenied, "the host reported work, but no tool of its had run")
        })
    }

    /// `ending` is the summary if the program gave no reason.
    pub fn failure(self, ending: String) -> TurnResult {
        let cause = self.cause.unwrap_or(FailureCause::HostError);
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64();
        let named =
            self.retry_at_seconds.filter(|at| (now..now + 1e8).contains(at)).map(|at| ((at - now) * 1e3) as i64);
        let retry_after_ms = named.or(self.retry_after_ms).filter(|_| cause == FailureCause::RateLimited);
        TurnResult { retry_after_ms, ..TurnResult::failure(cause, self.why.unwrap_or(ending)) }
    }
}

/// Takes a program's standard output as it comes.
pub(super) struct Reader<'a> {
    rules: &'a [Rule],
    output: &'a Tail,
    /// With the line so far.
    state: Mutex<(Reading, Vec<u8>)>,
}

impl<'a> Reader<'a> {
    pub fn new(Preset { rules, .. }: &'a Preset, output: &'a Tail) -> Self {
        let reading = Reading { is_idle: rules.iter().any(|rule| rule.acts), ..Reading::default() };
        Self { rules, output, state: Mutex::new((reading, Vec::new())) }
    }

    pub fn read(&self, bytes: &[u8]) {
        let (reading, line) = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            line.extend(part.iter().take(MAX_LINE_BYTES - line.len()));
            if part.ends_with(b"\n") {
                self.take(reading, &std::mem::take(line));
            }
        }
    }

    fn take(&self, reading: &mut Reading, line: &[u8]) {
        match well_formed(line).parse::<Value>() {
            Ok(value) if value.is_object() => {
                self.rules
                    .iter()
                    .filter(|rule| rule.fits(&value))
                    .for_each(|rule| reading.take(rule, &value, self.output));
            }
            _ if line.trim_ascii().is_empty() => {}
            _ => self.output.echo(line),
        }
    }

    pub fn end(self) -> Reading {
        self.read(b"\n");
        self.state.into_inner().unwrap_or_else(PoisonError::into_inner).0
    }
}
