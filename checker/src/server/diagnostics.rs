//! Checks the project for an editor, and keeps track of what the editor has been shown.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};
use vocable_semantics::Problem;

use super::client::{Client, Open};
use super::places::Places;
use super::transport::notify;
use crate::commands::{Check, Options, Round};
use crate::failure::Failure;
use crate::finding::{Finding, Quoter, Severity, Spot};
use crate::live::{self, State};
use crate::project::Project;

/// A check of all of a project.
pub(super) struct Whole {
    pub project: Project,
    pub round: Round,
}

/// By where each file really is.
pub(super) type Diagnostics = BTreeMap<PathBuf, Vec<Value>>;

/// The project, and what is wrong with its registry. While that is being edited, the one that was last valid serves.
pub(super) fn open(options: &Options, earlier: Option<&Whole>) -> Result<(Option<Project>, Vec<Problem>), Failure> {
    match options.project_or_draft() {
        Err(Failure::Registry(invalid)) => {
            let now = |it: &Whole| Project {
                files: (options.mount)(it.project.files.root().to_owned()),
                ..it.project.clone()
            };
            Ok((earlier.map(now), invalid.problems))
        }
        opened => Ok((Some(opened?), Vec::new())),
    }
}

pub(super) fn check(
    State { options, session, .. }: &mut State,
    client: Client,
    earlier: Option<&Whole>,
) -> Result<(Option<Arc<Whole>>, Diagnostics), Failure> {
    let (project, mut problems) = open(options, earlier)?;
    let round = match project.as_ref().map(|it| Check::default().round(options, session, it)).transpose() {
        // A target that cannot be generated is found only here.
        Err(Failure::Registry(invalid)) => {
            problems.extend(invalid.problems);
            None
        }
        round => round?,
    };
    let whole = project.zip(round).map(|(project, round)| Arc::new(Whole { project, round }));
    let places = Places { files: (options.mount)(options.root()?), client };
    let findings = whole.as_ref().map_or(&[][..], |it| &it.round.verdict.findings);
    let diagnostics = by_file(&places, findings, &problems);
    Ok((whole, diagnostics))
}

/// What can be said at once of a file that has been edited.
pub(super) fn preview(
    State { options, session, .. }: &mut State,
    client: Client,
    file: &Path,
    earlier: Option<&Whole>,
) -> Result<Vec<Value>, Failure> {
    let (project, problems) = open(options, earlier)?;
    let files = project.as_ref().map_or_else(|| options.root().map(&*options.mount), |it| Ok(it.files.clone()))?;
    let path = Quoter::of(files.clone()).path(file);
    let findings = project.map(|it| live::preview(session, &it, &path, earlier.map(|it| &it.round))).transpose()?;
    Ok(by_file(&Places { files, client }, &findings.unwrap_or_default(), &problems).remove(file).unwrap_or_default())
}

fn by_file(places: &Places, findings: &[Finding], problems: &[Problem]) -> Diagnostics {
    let (mut all, quoter) = (Diagnostics::new(), Quoter::of(places.files.clone()));
    for Problem { at, message, help, .. } in problems {
        let spot = quoter.spot(at);
        let message = help.as_ref().map_or(message.clone(), |help| format!("{message}\nhelp: {help}"));
        let range = places.range(&spot);
        let diagnostic = json!({ "range": range, "severity": 1, "source": "vocable", "code": "invalid-registry", "message": message });
        all.entry(places.file(&spot.path)).or_default().push(diagnostic);
    }
    // The findings in a file that has such a problem are about lines that it no longer has.
    let invalid = Vec::from_iter(all.keys().cloned());
    for finding in findings {
        let file = places.file(&finding.spot.path);
        if !invalid.contains(&file) {
            all.entry(file).or_default().push(diagnostic(places, finding));
        }
    }
    all
}

pub(super) fn diagnostic(places: &Places, finding: &Finding) -> Value {
    let related = |(spot, note): &(Spot, String)| json!({ "location": places.location(spot), "message": note });
    let label = if finding.label.is_empty() { String::new() } else { format!(" ({})", finding.label) };
    json!({
        "range": places.range(&finding.spot),
        "severity": match finding.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Note => 3,
        },
        "source": "vocable",
        "code": finding.rule.name(),
        "message": format!("{}{label}\nhelp: {}", finding.message, finding.help),
        "relatedInformation": Value::from_iter(finding.trace.iter().map(related)),
    })
}

/// What the editor shows, for each file that has any.
#[derive(Default)]
pub(super) struct Shown(Diagnostics);

impl Shown {
    pub fn replace(&mut self, client: &Client, file: &Path, diagnostics: Vec<Value>) {
        let mut params = json!({ "uri": client.uri(file), "diagnostics": diagnostics });
        client.open.get(file).into_iter().for_each(|it| params["version"] = it.version.into());
        notify("textDocument/publishDiagnostics", params);
        match diagnostics.is_empty() {
            true => self.0.remove(file),
            false => self.0.insert(file.to_owned(), diagnostics),
        };
    }

    /// Sends the files that differ.
    pub fn replace_all(&mut self, client: &Client, mut all: Diagnostics) {
        self.0.keys().for_each(|file| _ = all.entry(file.clone()).or_default());
        for (file, diagnostics) in all {
            if self.0.get(&file) != Some(&diagnostics) {
                self.replace(client, &file, diagnostics);
            }
        }
    }

    /// Moves a file's to the name under which the editor has opened it.
    pub fn rename(&mut self, client: &mut Client, file: &Path, open: Open) {
        if let Some(diagnostics) = self.0.get(file).cloned() {
            self.replace(client, file, Vec::new());
            client.open.insert(file.to_owned(), open);
            self.replace(client, file, diagnostics);
        }
    }

    pub fn count(&self, severity: u8) -> usize {
        self.0.values().flatten().filter(|it| it["severity"] == severity).count()
    }
}
