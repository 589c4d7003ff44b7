//! The editor: what it can do, what it has open, and what it calls each file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use percent_encoding::{percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use crate::report::IN_PATH;

#[derive(Clone, Default)]
pub(super) struct Client {
    capabilities: Value,
    /// Its folder as it names that, and where that really is.
    folder: Option<(PathBuf, PathBuf)>,
    /// By where each really is.
    pub open: BTreeMap<PathBuf, Open>,
}

#[derive(Clone)]
pub(super) struct Open {
    pub uri: String,
    pub version: i64,
}

impl Client {
    pub fn new(capabilities: Value, folder: Option<(PathBuf, PathBuf)>) -> Self {
        Self { capabilities, folder, open: BTreeMap::new() }
    }

    /// Whether a `WorkspaceEdit` may name versions.
    pub fn takes_versions(&self) -> bool {
        self.capabilities["workspace"]["workspaceEdit"]["documentChanges"] == true
    }

    pub fn creates_files(&self) -> bool {
        let operations = self.capabilities["workspace"]["workspaceEdit"]["resourceOperations"].as_array();
        self.takes_versions() && operations.is_some_and(|it| it.contains(&"create".into()))
    }

    /// An editor takes two paths to one file for two files, so this goes through the links that its own paths do.
    pub fn uri(&self, real: &Path) -> String {
        let inside = |(named, own): &(PathBuf, PathBuf)| Some(named.join(real.strip_prefix(own).ok()?));
        let unopened = || uri(self.folder.as_ref().and_then(inside).as_deref().unwrap_or(real));
        self.open.get(real).map_or_else(unopened, |it| it.uri.clone())
    }
}

fn uri(file: &Path) -> String {
    let path = file.to_string_lossy();
    if !cfg!(windows) {
        return format!("file://{}", utf8_percent_encode(&path, IN_PATH));
    }
    let path = path.replace('\\', "/");
    let start = if path.starts_with("//") { "file:" } else { "file:///" };
    format!("{start}{}", utf8_percent_encode(&path, IN_PATH)).replacen("%3A", ":", 1)
}

/// `None` for what is no file, such as a buffer that has never been saved.
pub(super) fn path(uri: &str) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
    let path = match rest.split_once('/')? {
        ("" | "localhost", path) if cfg!(windows) => path.to_owned(),
        ("" | "localhost", path) => format!("/{path}"),
        (host, path) => cfg!(windows).then(|| format!("//{host}/{path}"))?,
    };
    Some(path.into())
}
