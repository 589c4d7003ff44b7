//! `serve`: JSON-RPC 2.0, a message a line. It answers in order, and ends with its input.

mod attempts;
mod methods;
mod worker;

use std::io::{self, BufRead, Write};

use crate::agent::{AttemptMethod, ErrorCode, Failure};
use crate::well_formed;
use serde_json::{Value, json};

use self::attempts::Attempts;
use crate::cli::line::{self, Line};
use crate::cli::session::{Reply, Session};

/// An error, with JSON-RPC's code for it.
struct Fault(i32, Failure);

impl Fault {
    const UNPARSED: i32 = -32700;
    const BAD_REQUEST: i32 = -32600;
    const NO_METHOD: i32 = -32601;
    const BAD_PARAMS: i32 = -32602;

    fn invalid(code: i32, message: impl ToString) -> Self {
        Self(code, Failure::new(ErrorCode::InvalidRequest, message.to_string(), "mend the request"))
    }

    /// Names all of these parameters that were left out.
    fn require<const N: usize>(given: [(&str, Option<String>); N]) -> Result<[String; N], Self> {
        let missing: Vec<&str> = given.iter().filter(|(_, value)| value.is_none()).map(|(name, _)| *name).collect();
        match missing.is_empty() {
            true => Ok(given.map(|(_, value)| value.unwrap_or_default())),
            false => Err(Self::invalid(Self::BAD_PARAMS, format!("the parameters lack `{}`", missing.join("` and `")))),
        }
    }
}

/// With the exit status that the command would have.
impl From<crate::Error> for Fault {
    fn from(error: crate::Error) -> Self {
        Self(if error.outcome().is_none() { 1 } else { 2 }, error.into())
    }
}

struct Server<'a> {
    session: &'a mut Session,
    attempts: Attempts,
}

pub fn run(session: &mut Session) -> Reply {
    let mut server = Server { session, attempts: Attempts::default() };
    // Either stream fails only when the client has gone.
    let _ = server.serve(&mut io::stdin().lock(), &mut io::stdout().lock());
    Reply::new(Value::Null, [])
}

fn response(id: &Value, answer: Result<Value, Fault>) -> Value {
    match answer {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
        Err(Fault(code, data)) => {
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": data.message, "data": data } })
        }
    }
}

fn refusal(code: i32, message: impl ToString) -> Option<Value> {
    Some(response(&Value::Null, Err(Fault::invalid(code, message))))
}

impl Server<'_> {
    fn serve(&mut self, input: &mut impl BufRead, output: &mut impl Write) -> io::Result<()> {
        loop {
            let reply = match line::next(input)? {
                None => return Ok(()),
                Some(Line::Whole(line)) => self.line(&line),
                Some(Line::TooLong) => {
                    refusal(Fault::BAD_REQUEST, format!("the line is past the limit of {} MiB", line::MAX_BYTES >> 20))
                }
            };
            if let Some(reply) = reply {
                output.write_all(format!("{reply}\n").as_bytes())?;
                output.flush()?;
            }
        }
    }

    fn line(&mut self, line: &[u8]) -> Option<Value> {
        // A host's work must not be lost to a broken character. In any other request it could change a name.
        let report = |cause| {
            let is_step = |it: &Value| it["method"].as_str().is_some_and(|it| it.parse::<AttemptMethod>().is_ok());
            serde_json::from_str(&well_formed(line)).ok().filter(is_step).ok_or(cause)
        };
        match serde_json::from_slice(line).or_else(report) {
            Ok(Value::Array(batch)) if !batch.is_empty() => {
                let replies: Vec<Value> = batch.iter().filter_map(|request| self.request(request)).collect();
                (!replies.is_empty()).then(|| replies.into())
            }
            Ok(request) => self.request(&request),
            Err(_) if line.trim_ascii().is_empty() => None,
            Err(cause) => refusal(Fault::UNPARSED, format!("the line is not JSON: {cause}")),
        }
    }

    /// A request with no id is a notification, and gets no reply.
    fn request(&mut self, request: &Value) -> Option<Value> {
        let id = Some(&request["id"]).filter(|id| id.is_string() || id.is_number() || id.is_null());
        let (Some(id), Some(method), Some("2.0")) = (id, request["method"].as_str(), request["jsonrpc"].as_str())
        else {
            let shape = r#"a request is an object with "jsonrpc": "2.0", a "method" and an "id""#;
            return Some(response(id.unwrap_or(&Value::Null), Err(Fault::invalid(Fault::BAD_REQUEST, shape))));
        };
        let answer = self.call(method, request.get("params").unwrap_or(&json!({})));
        request.get("id").map(|_| response(id, answer))
    }
}
