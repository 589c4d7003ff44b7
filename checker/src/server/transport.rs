//! Reads and writes the protocol's messages.
//!
//! `lsp-server` stops at the first message that it cannot read, loses its id, and allocates whatever length a header
//! claims. So the frames are read here.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Deserialize;
use serde_json::{Value, json};

/// Twice the largest file, since JSON has to escape some of it.
const MAX_MESSAGE_BYTES: u64 = 128 << 20;
const MAX_HEADER_BYTES: u64 = 4 << 10;
const LENGTH: &str = "content-length:";

/// Hands on each message of standard input until that ends, and answers those that are malformed.
pub(super) fn listen(mut take: impl FnMut(Message)) {
    let mut input = io::stdin().lock();
    while let Ok(Some(frame)) = frame(&mut input) {
        let json = frame.and_then(|it| serde_json::from_slice::<Value>(&it).map_err(|it| it.to_string()));
        let (id, code, message) = match json {
            Ok(json) => match message(&json) {
                Ok(message) => {
                    take(message);
                    continue;
                }
                Err(error) => (json["id"].clone(), ErrorCode::InvalidRequest, format!("this is no request: {error}")),
            },
            Err(cause) => (Value::Null, ErrorCode::ParseError, format!("cannot read the message: {cause}")),
        };
        let id = Some(id).filter(|it| it.is_string() || it.is_number());
        let text =
            json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": message } }).to_string();
        let mut output = io::stdout().lock();
        let _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len()).and_then(|()| output.flush());
    }
}

fn message(json: &Value) -> serde_json::Result<Message> {
    match (json.get("id"), json.get("result").or(json.get("error"))) {
        (None, _) => Notification::deserialize(json).map(Message::from),
        (_, None) => Request::deserialize(json).map(Message::from),
        // The server asks the client nothing whose answer matters.
        _ => Ok(Response::new_ok(0.into(), ()).into()),
    }
}

/// The next body, or why there is none. `None` at the end of the input.
fn frame(input: &mut impl BufRead) -> io::Result<Option<Result<Vec<u8>, String>>> {
    let (mut length, mut has_header) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.take(MAX_HEADER_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match line.trim() {
            "" if has_header => break,
            "" => {}
            // The body of a frame that had no length runs on into the next header.
            own => (length, has_header) = (own.rsplit_once(LENGTH).map_or(length, |it| it.1.trim().parse().ok()), true),
        }
    }
    let mut body = Vec::new();
    Ok(Some(match length {
        None => Err("it has no `Content-Length`".to_owned()),
        Some(length) if length > MAX_MESSAGE_BYTES => {
            Err(format!("it is past the limit of {} MiB", MAX_MESSAGE_BYTES >> 20))
        }
        Some(length) => input.take(length).read_to_end(&mut body).map(|_| Ok(body))?,
    }))
}

/// A client that has gone also ends the input, so a failure needs no handling here.
fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

pub(super) fn notify(method: &str, params: Value) {
    send(Notification::new(method.to_owned(), params));
}

pub(super) fn answer(id: RequestId, result: Value) {
    send(Response::new_ok(id, result));
}

pub(super) fn refuse(id: RequestId, code: ErrorCode, message: impl Into<String>) {
    send(Response::new_err(id, code as i32, message.into()));
}

/// The protocol's `MessageType`.
#[derive(Clone, Copy)]
pub(super) enum Tone {
    Error = 1,
    Warning,
    Info,
}

pub(super) fn show(tone: Tone, message: &str) {
    notify("window/showMessage", json!({ "type": tone as u8, "message": message }));
}

pub(super) fn log(tone: Tone, message: &str) {
    notify("window/logMessage", json!({ "type": tone as u8, "message": message }));
}
