//! Makes one result of how a command ended, the file that it wrote, and what a preset has read of its output.

use std::io;
use std::path::Path;

use serde_json::Value;

use super::reading::Reading;
use crate::agent::{FailureCause, HostResultKind, TurnResult, Usage};
use crate::operation::check_size;
use crate::supervisor::Ending;
use crate::{Work, files, well_formed};

pub(super) struct Said {
    /// Its result, or why that is no JSON.
    report: Option<Result<Value, String>>,
    reading: Reading,
}

/// A result as a model writes it, which gives null or no text for what it has nothing to say of.
pub fn read_result(mut report: Value) -> Result<TurnResult, String> {
    fn tidy(record: &mut Value) {
        record.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, it| !it.is_null() && it != ""));
    }
    tidy(&mut report);
    report.get_mut("todos").and_then(Value::as_array_mut).into_iter().flatten().for_each(tidy);
    TurnResult::from_json(&report).map_err(|cause| cause.to_string())
}

fn written(path: &Path) -> io::Result<Option<Result<Value, String>>> {
    if let Err(why) = check_size(path.metadata().map_or(0, |file| file.len())) {
        return Ok(Some(Err(why.message().to_owned())));
    }
    let bytes = files::read(path)?.unwrap_or_default();
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_end();
    Ok((!json.is_empty()).then(|| serde_json::from_str(&well_formed(json)).map_err(|cause| cause.to_string())))
}

impl Said {
    pub fn of(result_file: &Path, reading: Option<Reading>) -> io::Result<Self> {
        let mut reading = reading.unwrap_or_default();
        Ok(Self { report: reading.report.take().map(Ok).or(written(result_file)?), reading })
    }

    /// It counts even if the rest of the result does not. What the agent's program says goes before its model's word.
    pub fn usage(&self, prices: Option<[f64; 2]>) -> Usage {
        let field = |name| self.report.as_ref()?.as_ref().ok()?.get(name);
        let read = &self.reading.usage;
        let input_tokens = read.input_tokens.or_else(|| field("input_tokens")?.as_i64());
        let output_tokens = read.output_tokens.or_else(|| field("output_tokens")?.as_i64());
        let priced = prices.filter(|_| input_tokens.or(output_tokens).is_some()).map(|[input, output]| {
            (input_tokens.unwrap_or(0) as f64 * input + output_tokens.unwrap_or(0) as f64 * output) / 1e6
        });
        Usage {
            cost_usd: read.cost_usd.or_else(|| field("cost_usd")?.as_f64()).or(priced),
            input_tokens,
            output_tokens,
        }
    }

    /// A host that fails cannot report success, and its file may be half written.
    pub fn result(self, work: &Work, ending: Ending, needs_result: bool) -> TurnResult {
        let Self { report, reading } = self;
        let has_failed = ending != Ending::Exit(0) || reading.has_failed;
        let denial = reading.denial().map(|why| TurnResult::failure(FailureCause::ToolsDenied, why));
        match report.map(|report| report.and_then(read_result)) {
            Some(Ok(result)) if !result.claims_progress() => result,
            _ if matches!(ending, Ending::Stopped(_)) => {
                TurnResult::failure(FailureCause::TimedOut, format!("the host {ending}"))
            }
            _ if has_failed => reading.failure(format!("the host {ending}")),
            Some(Ok(result)) => match denial.or_else(|| reading.idleness()) {
                Some(denial) => work.overrule(result, denial),
                None => result,
            },
            Some(Err(why)) => {
                TurnResult::failure(FailureCause::ResultRejected, format!("the host's result is not valid: {why}"))
            }
            None if needs_result => {
                denial.unwrap_or_else(|| TurnResult::failure(FailureCause::NoResult, "the host gave no result"))
            }
            None => TurnResult::new(HostResultKind::Completed),
        }
    }
}
