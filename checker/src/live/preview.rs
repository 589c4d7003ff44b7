//! The findings in one file, long before the whole project has been checked again.

use std::sync::Arc;

use similar::{DiffOp, TextDiff};
use vocable_analysis::inventory::Inventory;
use vocable_analysis::{Analysis, Session};
use vocable_semantics::Rule;

use crate::commands::Round;
use crate::debt::{Baseline, Findings};
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::finding::{self, Finding, Spot};
use crate::project::Project;
use crate::rules;
use crate::verdict::Verdict;

/// What the file's own sites show now, and what the `earlier` check found on the lines that have not changed since.
pub fn preview(
    session: &mut Session,
    project: &Project,
    path: &str,
    earlier: Option<&Round>,
) -> Result<Vec<Finding>, Failure> {
    let mut findings = of_sites(session, project, path, earlier.and_then(|it| it.evidence.inventory.as_deref()))?;
    findings.extend(earlier.into_iter().flat_map(|it| untouched(it, project, path)));
    finding::order(&project.registry, &mut findings);
    Ok(findings)
}

fn of_sites(
    session: &mut Session,
    project: &Project,
    path: &str,
    whole: Option<&Inventory>,
) -> Result<Vec<Finding>, Failure> {
    let program = session.read(project.files.clone(), &project.registry);
    let Some(file) = program.sources.find(path).map(|it| it.id) else { return Ok(Vec::new()) };
    let (analysis, inventory) = rayon::join(
        || Analysis::of_files(program.clone(), project.registry.clone(), &[file]),
        || whole.map(|it| Arc::new(Inventory::of_file(&program, file, it))),
    );
    let mut evidence = Evidence::new(analysis, Vec::new());
    evidence.inventory = inventory;
    let baseline = Baseline::beside(&*project.files, &project.registry.at.file)?;
    let found = Findings::among(&evidence, rules::apply_to_sites(&evidence));
    let mut findings = Verdict::new(&evidence, found, Some(&baseline)).findings;
    // A comment may seem to accept nothing, only because its finding has not been looked for.
    findings.retain(|it| it.spot.path == path && it.rule != Rule::StaleEntry);
    Ok(findings)
}

/// The findings of `earlier` in one file, on the lines that they have moved to.
fn untouched(earlier: &Round, project: &Project, path: &str) -> Vec<Finding> {
    let mut own = earlier.verdict.findings.iter().filter(|it| it.spot.path == path).peekable();
    if own.peek().is_none() {
        return Vec::new();
    }
    let [before, after] =
        [&earlier.evidence.program.sources.files, &project.files].map(|it| it.text(path.as_ref()).unwrap_or_default());
    let lines = TextDiff::from_lines(&*before, &*after);
    let follow = |spot: &mut Spot| {
        let moved = |change: &DiffOp| match *change {
            DiffOp::Equal { old_index, new_index, .. } if change.old_range().contains(&(spot.line - 1)) => {
                Some(spot.line - old_index + new_index)
            }
            _ => None,
        };
        spot.line = if spot.path == path { lines.ops().iter().find_map(moved)? } else { spot.line };
        Some(())
    };
    let moved = |finding: &Finding| {
        let mut finding = finding.clone();
        finding.trace.iter_mut().map(|it| &mut it.0).chain([&mut finding.spot]).try_for_each(follow)?;
        Some(finding)
    };
    own.filter_map(moved).collect()
}
