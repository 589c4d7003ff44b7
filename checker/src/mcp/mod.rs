//! `vocable mcp`, which speaks the Model Context Protocol. It writes nothing, and reads nothing outside the root.

mod check;
mod named;
mod page;
mod tools;
mod values;

use std::path::PathBuf;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};
use vocable_analysis::Session;

use crate::commands::Options;
use crate::debt::baseline;
use crate::failure::Failure;
use crate::files::{Confined, Disk, as_typed};
use crate::live::{Lane, State};
use crate::project;

/// No tool takes more than a few paths.
const MAX_MESSAGE_BYTES: usize = 1 << 20;

const INSTRUCTIONS: &str = "\
Vocable knows this project's closed sets of strings, such as statuses, kinds and roles, in all its languages. Call \
`values` before you write or compare such a string, and do not guess one. Call `check` on the files that you have \
changed before you finish. Paths start from the project's root.";

struct Server {
    options: Options,
    session: Session,
    folder: PathBuf,
    lane: Lane,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let (mut options, root) = (options.clone(), options.root()?);
    // Whoever starts the server may name a registry that is elsewhere.
    let named = options.registry.iter().flat_map(|it| [it.clone(), it.with_file_name(baseline::FILE_NAME)]);
    let named = named.filter_map(|it| vocable_ir::Files::resolve(&Disk::new(root.clone()), &as_typed(&it)).ok());
    let within: Arc<[PathBuf]> = named.chain([root.clone()]).collect();
    // Each call gets the disk as it is then.
    options.mount = Arc::new(move |root| Arc::new(Confined::new(root, within.clone())));
    let server =
        Server { session: options.session(), options, folder: project::resolve(".".as_ref())?, lane: Lane::new()? };

    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    let served = runtime.block_on(async {
        let (lines, input) = tokio::io::duplex(MAX_MESSAGE_BYTES);
        tokio::spawn(pass_on(lines));
        match server.serve((input, tokio::io::stdout())).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|it| it.to_string()),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.to_string()),
        }
    });
    // A read of standard input cannot be cancelled.
    runtime.shutdown_background();
    served.map_err(Failure::Protocol)
}

/// Copies standard input. The SDK passes over a line that is no JSON, and its sender would wait for ever. So such a line
/// becomes an empty object, which the SDK answers with an error.
async fn pass_on(mut lines: DuplexStream) -> std::io::Result<()> {
    let (mut input, mut is_in_long_line) = (BufReader::new(tokio::io::stdin()), false);
    loop {
        let mut line = Vec::new();
        if (&mut input).take(MAX_MESSAGE_BYTES as u64).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        let is_rest = std::mem::replace(&mut is_in_long_line, !line.ends_with(b"\n"));
        match serde_json::from_slice::<serde::de::IgnoredAny>(&line) {
            _ if is_rest || line.trim_ascii().is_empty() => {}
            Ok(_) => lines.write_all(&[line.trim_ascii(), b"\n"].concat()).await?,
            Err(_) => lines.write_all(b"{}\n").await?,
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("vocable", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools::all()))
    }

    async fn call_tool(
        &self,
        CallToolRequestParams { name, arguments, .. }: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params(format!("there is no tool `{name}`"), None);
        let (call, (sender, answer)) = (tools::named(&name).ok_or_else(unknown)?, tokio::sync::oneshot::channel());
        let state = State { options: self.options.clone(), session: self.session.fork(), folder: self.folder.clone() };
        let work = move |state: &mut State| call(state, arguments.unwrap_or_default());
        let run = self.lane.start(state, work, |outcome| drop(sender.send(outcome)));
        let outcome = context.ct.run_until_cancelled(answer).await.and_then(Result::ok).flatten();
        run.stop();
        Ok(match outcome.ok_or_else(|| ErrorData::internal_error("the call was cancelled", None))? {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(failure) => CallToolResult::error(vec![ContentBlock::text(page::first(&failure.told()))]),
        }
        .into())
    }
}
