//! The tool `check`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::tools::{Call, inside};
use crate::commands::{self, Round};
use crate::failure::Failure;
use crate::finding::{Finding, Severity};
use crate::live::State;
use crate::report;

/// Checks the project as it is on disk, and reports each wrong string with how it got there and what to do. Call it
/// after you have changed code.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Check {
    /// Show only the findings that are in these files or folders, or whose value passes through them. The others are
    /// counted.
    #[serde(default)]
    paths: Vec<String>,
    /// Also report what weakens the check or breaks stored data since this branch or commit, as the gate will.
    base: Option<String>,
}

impl Call for Check {
    const NAME: &str = "check";

    fn answer(self, State { options, session, .. }: &mut State) -> Result<String, Failure> {
        let project = options.project_or_draft()?;
        let paths = self.paths.iter().map(|it| inside(&*project.files, it)).collect::<Result<Vec<_>, _>>()?;
        let Round { evidence, verdict, .. } = commands::Check::against(self.base).round(options, session, &project)?;
        let holds = |folder: &String, path: &str| std::path::Path::new(path).starts_with(folder);
        let is_wanted = |it: &&Finding| {
            let mut spots = it.trace.iter().map(|it| &it.0).chain([&it.spot]);
            paths.is_empty() || spots.any(|spot| paths.iter().any(|it| holds(it, &spot.path)))
        };
        let (shown, others): (Vec<_>, Vec<_>) = verdict.findings.iter().partition(is_wanted);

        // The outcome comes first, since the findings may take many pages.
        let mut text = report::summary(&evidence, &verdict);
        let elsewhere = others.iter().filter(|it| it.severity == Severity::Error).count();
        text.extend((elsewhere > 0).then(|| {
            format!("Of the errors, {elsewhere} are in other files. Call again with no `paths` to see them.\n")
        }));
        let sources = &evidence.program.sources;
        for path in &paths {
            let code = sources.scanned().filter(|it| !it.is_test).map(|it| it.path.to_string());
            let registry = project.registry.files.iter().map(|it| evidence.quoter.path(it));
            if !code.chain(registry).chain(sources.documents.in_scan().iter().cloned()).any(|it| holds(path, &it)) {
                text += &format!(
                    "Nothing in {path:?} was checked: it is test code, outside the scan, or of a kind that is not read.\n"
                );
            }
        }
        Ok(shown.into_iter().fold(text, |text, it| text + "\n" + &report::finding(it)))
    }
}
