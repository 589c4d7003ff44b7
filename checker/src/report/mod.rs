//! Turns findings and sites into text or JSON. It decides nothing.

mod coverage;
mod json;
mod listing;
mod text;

use vocable_semantics::VocabularyId;

pub use text::failure;

use self::coverage::Coverage;
use crate::bindings::Binding;
use crate::rules::{Evidence, Verdict};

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
