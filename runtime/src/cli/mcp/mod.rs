//! `mcp`, which speaks the Model Context Protocol on standard input and output.
//!
//! The protocol runs on a thread of its own. The calls are answered in order on the main one, which also renews the
//! lease of the agent's turn, so that a session which ends soon frees its todo.

mod desk;
mod tools;

use std::ffi::OsString;
use std::io;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};

use clap::Args;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::de::IgnoredAny;
use serde_json::Value;
use tokio::io::{AsyncWriteExt, DuplexStream};
use tokio::runtime::{Builder, Handle};
use tokio::sync::oneshot;

use self::desk::Desk;
use crate::cli::line::{self, Line};
use crate::cli::session::{Reply, Session};
use crate::cli::text::{printable, untabbed};
use crate::{Error, Result};

const INSTRUCTIONS: &str = "\
Vocable keeps this project's goals and todos, which several agents and people share. To work on a goal, call \
`begin_turn`, do the one todo that it gives, and call `finish_turn`. Repeat until it says that the goal is finished or \
needs a person. Only a person can decide a gate or lift a hold, so tell the user of those, and do not work around them.";

#[derive(Args)]
pub struct Arguments {
    /// The agent's name [default: its program's]
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// A shell command that must pass before a turn's work counts, besides the goal's
    #[arg(long, value_name = "COMMAND")]
    validate: Option<OsString>,
}

struct Call {
    tool: tools::Answerer,
    arguments: JsonObject,
    client: Option<String>,
    reply: oneshot::Sender<Result<Reply>>,
}

struct Server(Sender<Call>);

impl Arguments {
    pub fn run(self, session: &mut Session) -> Result<Reply> {
        let (sender, calls) = mpsc::channel();
        let protocol = std::thread::spawn(|| speak(Server(sender)));
        let mut desk = Desk::new(session, self.agent, self.validate);
        loop {
            match calls.recv_timeout(desk.keep_alive()) {
                Ok(call) => {
                    desk.client = call.client;
                    let _ = call.reply.send((call.tool)(&mut desk, call.arguments));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        let spoken = protocol.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        spoken
            .map(|()| Reply::new(Value::Null, []))
            .map_err(|cause| Error::invalid(format!("the client broke off: {cause}")))
    }
}

fn speak(server: Server) -> io::Result<()> {
    Builder::new_current_thread().enable_time().build()?.block_on(async {
        let ((relayed, input), handle) = (tokio::io::duplex(1 << 16), Handle::current());
        std::thread::spawn(move || relay(relayed, &handle));
        match server.serve((input, tokio::io::stdout())).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            running => running.map_err(io::Error::other)?.waiting().await.map(drop).map_err(io::Error::other),
        }
    })
}

/// The SDK answers JSON that is no request with an error, and drops any other line in silence. So that gets `{}`.
fn relay(mut to: DuplexStream, handle: &Handle) -> io::Result<()> {
    while let Some(line) = line::next(&mut io::stdin().lock())? {
        let message = match &line {
            Line::Whole(blank) if blank.trim_ascii().is_empty() => continue,
            Line::Whole(json) if serde_json::from_slice::<IgnoredAny>(json).is_ok() => json.trim_ascii(),
            _ => b"{}",
        };
        handle.block_on(to.write_all(&[message, b"\n"].concat()))?;
    }
    Ok(())
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let own = Implementation::new("vocable-runtime", env!("CARGO_PKG_VERSION"));
        let config = ServerConfig::new(ServerCapabilities::builder().enable_tools().build());
        config.with_instructions(INSTRUCTIONS).with_server_info(own)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some((_, tool)) = tools::all().into_iter().find(|(tool, _)| tool.name == request.name) else {
            return Err(ErrorData::invalid_params(format!("there is no tool `{}`", request.name), None));
        };
        let ((reply, answer), client) = (oneshot::channel(), context.client_info().map(|it| it.name));
        let _ = self.0.send(Call { tool, arguments: request.arguments.unwrap_or_default(), client, reply });
        Ok(match answer.await.map_err(|cause| ErrorData::internal_error(cause.to_string(), None))? {
            Ok(Reply { lines, .. }) => {
                let lines: Vec<String> = lines.iter().map(|line| printable(&untabbed(line))).collect();
                CallToolResult::success(vec![ContentBlock::text(lines.join("\n"))])
            }
            Err(error) => CallToolResult::error(vec![ContentBlock::text(format!("error[{}]: {error}", error.code()))]),
        }
        .into())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::all().map(|(tool, _)| tool).into()))
    }
}
