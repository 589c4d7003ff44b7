//! What comes before the work, and after it.

use std::path::PathBuf;

use lsp_server::{ErrorCode, Message, Request};
use serde_json::{Value, json};

use super::client::{self, Client};
use super::transport::{answer, refuse};
use crate::project;

fn requests(messages: impl Iterator<Item = Message>) -> impl Iterator<Item = Request> {
    let before_exit = messages.take_while(|it| !matches!(it, Message::Notification(it) if it.method == "exit"));
    before_exit.filter_map(|it| if let Message::Request(request) = it { Some(request) } else { None })
}

/// Answers `initialize`, and moves to the editor's folder, so that all goes as if `vocable` were run there.
pub(super) fn begin(messages: impl Iterator<Item = Message>) -> Option<Client> {
    for Request { id, method, mut params } in requests(messages) {
        if method != "initialize" {
            refuse(id, ErrorCode::ServerNotInitialized, "`initialize` comes first");
            continue;
        }
        let uri = params["workspaceFolders"][0]["uri"].as_str().or(params["rootUri"].as_str());
        match uri.and_then(client::path).map(enter).transpose() {
            Ok(folder) => {
                let about = json!({ "name": "vocable", "version": env!("CARGO_PKG_VERSION") });
                answer(id, json!({ "capabilities": capabilities(), "serverInfo": about }));
                return Some(Client::new(params.get_mut("capabilities").map(Value::take).unwrap_or_default(), folder));
            }
            Err(cause) => refuse(id, ErrorCode::RequestFailed, cause),
        }
    }
    None
}

fn enter(folder: PathBuf) -> Result<(PathBuf, PathBuf), String> {
    let real = project::resolve(&folder).map_err(|it| it.told())?;
    std::env::set_current_dir(&folder).map(|()| (folder, real)).map_err(|it| it.to_string())
}

fn capabilities() -> Value {
    const WHOLE_TEXT: u8 = 1;
    json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
        "completionProvider": { "triggerCharacters": ["\"", "'"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": { "prepareProvider": true },
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "documentLinkProvider": {},
    })
}

/// Refuses what is asked between `shutdown` and `exit`.
pub(super) fn end(messages: impl Iterator<Item = Message>) {
    requests(messages).for_each(|it| refuse(it.id, ErrorCode::InvalidRequest, "the server has shut down"));
}
