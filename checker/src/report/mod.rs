//! Turns findings and sites into text for people and for other programs. It decides nothing.

mod addition;
mod concise;
mod coverage;
pub mod debug;
mod diff;
mod draft;
mod escape;
mod explanation;
mod fixes;
mod github;
mod gitlab;
mod inventory;
mod json;
mod listing;
mod patch;
mod renaming;
mod sarif;
mod text;

use vocable_semantics::{Rule, Value, Vocabulary, VocabularyId};

pub use github::failure as annotations;
pub use renaming::Subject;
pub use sarif::IN_PATH;
pub use text::{failure, finding};

use self::coverage::Coverage;
use crate::bindings::Binding;
use crate::draft::{Draft, Entry};
use crate::edit::Revision;
use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::git::Repository;
use crate::policy::Comparison;
use crate::rename::Renaming;
use crate::rules;
use crate::verdict::Verdict;
use vocable_analysis::inventory::Inventory;
use vocable_analysis::program::Program;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Concise,
    Json,
    Github,
    Gitlab,
    Sarif,
}

pub fn check(evidence: &Evidence, verdict: &Verdict, format: Format) -> String {
    let coverage = Coverage::of(evidence, verdict);
    let prefix = prefix(evidence.program.sources.files.root());
    match format {
        Format::Text => text::check(verdict, &coverage),
        Format::Concise => concise::check(verdict, &coverage),
        Format::Json => json::check(verdict, &coverage, None),
        Format::Github => github::check(verdict, &coverage, &prefix),
        Format::Gitlab => gitlab::check(verdict, &prefix),
        Format::Sarif => sarif::check(verdict, &coverage, &prefix),
    }
}

pub fn summary(evidence: &Evidence, verdict: &Verdict) -> String {
    text::summary(verdict, &Coverage::of(evidence, verdict))
}

/// What `--fix` would do, after which the check would have so many errors `left`.
pub fn proposal(
    evidence: &Evidence,
    verdict: &Verdict,
    revision: &Revision,
    fixed: &[Finding],
    left: usize,
    format: Format,
) -> String {
    let prefix = prefix(evidence.program.sources.files.root());
    match format {
        Format::Json => json::check(verdict, &Coverage::of(evidence, verdict), Some(patch::of(revision, &prefix))),
        Format::Github | Format::Gitlab | Format::Sarif => check(evidence, verdict, format),
        Format::Text | Format::Concise => {
            let end = if fixed.is_empty() { "Nothing can be fixed." } else { "Nothing was written." };
            let left = text::count(left, "error", "errors");
            format!(
                "{}{}{end} {left} would be left.\n",
                patch::text(revision, &prefix),
                fixes::lines("Would fix", fixed)
            )
        }
    }
}

pub fn renaming(subject: &Subject, renaming: &Renaming, verdict: &Verdict, is_written: bool, format: Format) -> String {
    let prefix = prefix(renaming.revision.files().root());
    match format {
        Format::Json => renaming::json(subject, renaming, verdict, is_written, &prefix),
        _ => renaming::text(subject, renaming, verdict, is_written),
    }
}

pub fn patch(revision: &Revision) -> String {
    patch::text(revision, &prefix(revision.files().root()))
}

pub fn diff(comparison: &Comparison, format: Format) -> String {
    match format {
        Format::Json => diff::json(comparison),
        _ => diff::text(comparison),
    }
}

pub fn sites(evidence: &Evidence, only: Option<VocabularyId>, format: Format) -> String {
    let listing = listing::Listing::of(evidence, only);
    match format {
        Format::Json => json::sites(&listing),
        _ => text::sites(&listing),
    }
}

pub fn bindings(bindings: &[Binding], were_written: bool, format: Format) -> String {
    match format {
        Format::Json => json::bindings(bindings, were_written),
        _ => text::bindings(bindings, were_written),
    }
}

pub fn inventory(program: &Program, inventory: &Inventory, shows_all: bool, format: Format) -> String {
    match format {
        Format::Json => inventory::json(program, inventory),
        _ => inventory::text(program, inventory, shows_all),
    }
}

pub fn draft(inventory: &Inventory, draft: &Draft, evidence: &Evidence, verdict: &Verdict, format: Format) -> String {
    let coverage = Coverage::of(evidence, verdict);
    match format {
        Format::Json => draft::json(draft, verdict, &coverage),
        _ => draft::text(inventory, draft, verdict, &coverage),
    }
}

pub fn addition(entry: &Entry, evidence: &Evidence, verdict: &Verdict, format: Format) -> String {
    match format {
        Format::Json => addition::json(entry, verdict, &Coverage::of(evidence, verdict)),
        _ => addition::text(entry, evidence, verdict),
    }
}

pub fn rule(rule: Rule, format: Format) -> String {
    match format {
        Format::Json => json::rule(rule, &rules::page(rule)),
        _ => format!("# {rule}\n\n{}", rules::page(rule)),
    }
}

pub fn explanation(evidence: &Evidence, vocabulary: &Vocabulary, value: Option<&Value>, format: Format) -> String {
    let explanation = explanation::Explanation::of(evidence, vocabulary, value);
    match format {
        Format::Json => explanation.json(),
        _ => explanation.text(),
    }
}

/// The way from the top of the repository to `root`.
fn prefix(root: &std::path::Path) -> String {
    Repository::around(root).map(|it| it.prefix(root)).unwrap_or_default()
}

/// A finding's path from the top of the repository, where `prefix` leads from there to the root.
fn from_top(prefix: &str, path: &str) -> String {
    let (mut folders, mut path): (Vec<&str>, _) = (prefix.split_inclusive('/').collect(), path);
    while let Some(rest) = path.strip_prefix("../").filter(|_| folders.pop().is_some()) {
        path = rest;
    }
    if path.starts_with('/') { path.to_owned() } else { folders.concat() + path }
}
