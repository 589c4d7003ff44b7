//! Reads a program's lines of JSON by its preset's rules.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::Value;

use super::preset::{Paths, Preset, Rule};
use crate::agent::{FailureCause, TurnResult, Usage};
use crate::domain::cut;
use crate::tail::Tail;
use crate::well_formed;

/// The rest of a longer line is passed over.
const MAX_LINE_BYTES: usize = 32 << 20;
/// Of a program's own message, in a summary.
const QUOTED_BYTES: usize = 500;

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
