//! What an editor may ask about a place in a file.

mod changes;
mod values;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::client::{self, Client};
use super::diagnostics::{self, Whole};
use super::places::{Places, Position};
use super::registry::Outlined;
use crate::failure::Failure;
use crate::files::as_typed;
use crate::finding::Quoter;
use crate::live::{Cursor, State};
use crate::project::{self, Project};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    /// The editor fits the answer to what has been typed since, so an edit does not outdate it.
    AtOnce,
    Slow,
    /// It needs a check of the whole project as it is now.
    AfterCheck,
}

#[derive(Deserialize)]
#[serde(tag = "method", content = "params")]
pub(super) enum Asked {
    #[serde(rename = "textDocument/completion")]
    Completion(At),
    #[serde(rename = "textDocument/hover")]
    Hover(At),
    #[serde(rename = "textDocument/definition")]
    Definition(At),
    #[serde(rename = "textDocument/prepareRename")]
    PrepareRename(At),
    #[serde(rename = "textDocument/references")]
    References {
        #[serde(flatten)]
        at: At,
        context: Referring,
    },
    #[serde(rename = "textDocument/rename", rename_all = "camelCase")]
    Rename {
        #[serde(flatten)]
        at: At,
        new_name: String,
    },
    #[serde(rename = "textDocument/codeAction", rename_all = "camelCase")]
    Actions { text_document: Document, range: Range, context: Acting },
    #[serde(rename = "textDocument/documentLink", rename_all = "camelCase")]
    Links { text_document: Document },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct At {
    text_document: Document,
    position: Position,
}

#[derive(Deserialize)]
pub(super) struct Document {
    uri: String,
}

#[derive(Deserialize)]
pub(super) struct Range {
    start: Position,
    end: Position,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Referring {
    include_declaration: bool,
}

#[derive(Deserialize)]
pub(super) struct Acting {
    only: Option<Vec<String>>,
}

/// The file that a request is about, in the project as it was when the request came.
struct Scene<'s> {
    state: &'s mut State,
    /// `None` if its registry has not been valid since the server started.
    project: Option<Project>,
    whole: Option<&'s Whole>,
    places: Places,
    /// From the root.
    path: String,
    text: Arc<str>,
    is_registry: bool,
}

impl Asked {
    /// `None` if there is no such method.
    pub fn parse(method: &str, params: Value) -> Option<serde_json::Result<Self>> {
        let parsed = Self::deserialize(serde_json::json!({ "method": method, "params": params }));
        (!parsed.as_ref().is_err_and(|it| it.to_string().starts_with("unknown variant"))).then_some(parsed)
    }

    pub fn pace(&self) -> Pace {
        match self {
            Asked::References { .. } | Asked::Rename { .. } => Pace::Slow,
            Asked::Actions { context, .. } if context.wants_fixes() => Pace::AfterCheck,
            _ => Pace::AtOnce,
        }
    }

    fn document(&self) -> &Document {
        match self {
            Asked::Completion(at) | Asked::Hover(at) | Asked::Definition(at) | Asked::PrepareRename(at) => {
                &at.text_document
            }
            Asked::References { at, .. } | Asked::Rename { at, .. } => &at.text_document,
            Asked::Actions { text_document, .. } | Asked::Links { text_document } => text_document,
        }
    }

    pub fn answer(self, state: &mut State, client: Client, whole: Option<&Whole>) -> Result<Value, Failure> {
        let Some(mut scene) = Scene::of(self.document(), state, client, whole) else { return Ok(Value::Null) };
        let text = scene.text.clone();
        let offset = |at: At| at.position.offset(&text);
        let answer = match self {
            Asked::Completion(at) => scene.completion(offset(at)),
            Asked::Hover(at) => scene.hover(offset(at)),
            Asked::Definition(at) => scene.definition(offset(at)),
            Asked::PrepareRename(at) => scene.prepare_rename(offset(at))?,
            Asked::References { at, context } => scene.references(offset(at), context.include_declaration),
            Asked::Rename { at, new_name } => scene.rename(offset(at), &new_name)?,
            Asked::Actions { range, context, .. } => context.wants_fixes().then(|| scene.fixes(&range)).flatten(),
            Asked::Links { .. } => scene.links(),
        };
        Ok(answer.unwrap_or_default())
    }
}

impl Acting {
    fn wants_fixes(&self) -> bool {
        self.only.as_ref().is_none_or(|kinds| kinds.iter().any(|it| it.is_empty() || it == "quickfix"))
    }
}

impl<'s> Scene<'s> {
    /// `None` if the file or the project cannot be read. The check of the whole tells of that.
    fn of(document: &Document, state: &'s mut State, client: Client, whole: Option<&'s Whole>) -> Option<Self> {
        let files = (state.options.mount)(state.options.root().ok()?);
        let (file, project) =
            (files.resolve(&client::path(&document.uri)?).ok()?, diagnostics::open(&state.options, whole).ok()?.0);
        let mut registries = project.iter().flat_map(|it| &it.registry.files).chain(&state.options.registry);
        let is_registry =
            project::is_registry(&file) || registries.any(|it| files.resolve(&as_typed(it)).is_ok_and(|it| it == file));
        let (path, text) = (Quoter::of(files.clone()).path(&file), files.text(&file).ok()?);
        Some(Self { state, project, whole, places: Places { files, client }, path, text, is_registry })
    }

    fn cursor(&mut self) -> Option<Cursor<'_>> {
        let whole = self.whole.map(|it| &it.round.evidence);
        Some(Cursor { session: &mut self.state.session, project: self.project.as_ref()?, path: &self.path, whole })
    }

    /// The file as a registry, if it is one and is YAML.
    fn outlined(&self) -> Option<Outlined> {
        self.is_registry.then(|| Outlined::of(&self.text))?
    }
}
