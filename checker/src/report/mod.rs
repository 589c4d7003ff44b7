//! Turns findings and sites into text or JSON. It decides nothing.

mod coverage;
mod draft;
mod explanation;
mod inventory;
mod json;
mod listing;
mod text;

use vocable_semantics::{Rule, Value, Vocabulary, VocabularyId};

pub use text::failure;

use self::coverage::Coverage;
use crate::bindings::Binding;
use crate::draft::Draft;
use crate::inventory::Inventory;
use crate::rules::{self, Evidence, Verdict};
use crate::sources::Sources;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

pub fn check(evidence: &Evidence, verdict: &Verdict, format: Format) -> String {
    let coverage = Coverage::of(evidence, verdict);
    match format {
        Format::Text => text::check(verdict, &coverage),
        Format::Json => json::check(verdict, &coverage),
    }
}

pub fn sites(evidence: &Evidence, only: Option<VocabularyId>, format: Format) -> String {
    let listing = listing::Listing::of(evidence, only);
    match format {
        Format::Text => text::sites(&listing),
        Format::Json => json::sites(&listing),
    }
}

pub fn bindings(bindings: &[Binding], were_written: bool, format: Format) -> String {
    match format {
        Format::Text => text::bindings(bindings, were_written),
        Format::Json => json::bindings(bindings, were_written),
    }
}

pub fn inventory(sources: &Sources, inventory: &Inventory, shows_all: bool, format: Format) -> String {
    match format {
        Format::Text => inventory::text(sources, inventory, shows_all),
        Format::Json => inventory::json(sources, inventory),
    }
}

pub fn draft(inventory: &Inventory, draft: &Draft, evidence: &Evidence, verdict: &Verdict, format: Format) -> String {
    let coverage = Coverage::of(evidence, verdict);
    match format {
        Format::Text => draft::text(inventory, draft, verdict, &coverage),
        Format::Json => draft::json(draft, verdict, &coverage),
    }
}

pub fn rule(rule: Rule, format: Format) -> String {
    match format {
        Format::Text => format!("# {rule}\n\n{}", rules::page(rule)),
        Format::Json => json::rule(rule, &rules::page(rule)),
    }
}

pub fn explanation(evidence: &Evidence, vocabulary: &Vocabulary, value: Option<&Value>, format: Format) -> String {
    let explanation = explanation::Explanation::of(evidence, vocabulary, value);
    match format {
        Format::Text => explanation.text(),
        Format::Json => explanation.json(),
    }
}
