//! An entry points at nothing: an owner cannot be read, a slot is neither read nor written, or a
//! producer, interpreter, suppression, baseline entry or entry of `scan.include` matches nothing.
//! For an entry point it is only a warning.
//!
//! After a rename such an entry checks nothing, and the check would pass for that reason.
//!
//! ```yaml
//! producers: [orders.py::mark_paid]  # now called settle
//! ```
//!
//! Point the entry at the code's new name, or delete it.

use vocable_semantics::{Carrier, Location, Rule, SymbolPattern, Vocabulary};

use super::{projection_mismatch, unhandled_value};
use crate::evidence::Evidence;
use crate::finding::{Finding, Severity};
use vocable_analysis::program::Program;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let (registry, mut inquiry, mut findings) = (&evidence.registry, evidence.inquiry(), Vec::new());
    let mut stale = |vocabulary: &Vocabulary, at: &Location, message: String| {
        let finding = evidence.in_registry(Rule::StaleEntry, at, message).about(vocabulary);
        findings.push(finding.help("correct the entry, or delete it"));
    };
    for owner in &evidence.owners {
        if let (Err(cause), Some(entry)) = (&owner.members, &owner.entry) {
            stale(&registry[owner.vocabulary], entry, format!("the owner `{}` cannot be read: {cause}", owner.name));
        }
    }
    for vocabulary in &registry.vocabularies {
        for slot in vocabulary.slots.iter().filter(|slot| !evidence.sites.used.contains(&slot.at)) {
            let cause = evidence.slots.unresolved.iter().find(|(at, _)| *at == slot.at).map(|(_, cause)| cause.clone());
            let cause = cause.unwrap_or_else(|| match &slot.carrier {
                Carrier::Field { names, .. } => {
                    format!("no code reads or writes `{}` as it describes", names.join("` or `"))
                }
                _ => "the function never returns a string there".to_owned(),
            });
            stale(vocabulary, &slot.at, format!("this slot of `{}` matches nothing: {cause}", vocabulary.name));
        }
        for pattern in vocabulary.producers.iter().flatten() {
            let mut sites =
                evidence.sites.producers.iter().filter(|site| evidence.are_related(site.vocabulary, vocabulary.id));
            let path = |unit| &evidence.program.sources.file(unit).path;
            if !sites.any(|site| pattern.matches(path(site.extent.unit), evidence.symbol(site.extent))) {
                let written = pattern.written();
                let missing = evidence.program.symbol(written).err().filter(|_| !written.to_string().contains('*'));
                let cause = missing.unwrap_or_else(|| format!("it writes no slot of `{}`", vocabulary.name));
                stale(vocabulary, &written.at, format!("the producer `{written}` matches nothing: {cause}"));
            }
        }
        for site in vocabulary.interpreters.iter().flat_map(|it| evidence.program.each_of(&it.site)) {
            if let Err(cause) = unhandled_value::read(evidence, &mut inquiry, vocabulary, &site) {
                stale(vocabulary, &site.at, format!("this interpreter matches nothing: {cause}"));
            }
        }
    }
    for projection in &registry.projections {
        for owner in &projection.owners {
            if let Err(cause) = projection_mismatch::compare(evidence, &mut inquiry, projection, owner) {
                stale(
                    &registry[projection.from],
                    &owner.at,
                    format!("the owner `{}` cannot be read: {cause}", owner.name),
                );
            }
        }
    }
    for include in registry.scan.include.iter() {
        let sources = &evidence.program.sources;
        let unread = sources.unread.iter().chain(sources.unreadable.iter().map(|it| &it.path)).map(String::as_str);
        let paths = || sources.scanned().map(|it| &*it.path).chain(sources.links()).chain(unread.clone());
        for (glob, at) in include.written().iter().zip(include.places()) {
            let is_matched = |path: &str| include.matches_by(glob, path);
            if !paths().any(is_matched) && !sources.documents.in_scan().iter().any(|it| is_matched(it)) {
                let finding =
                    evidence.in_registry(Rule::StaleEntry, at, format!("`{glob}` in `scan.include` matches no code"));
                findings.push(finding.help("correct the entry, or delete it"));
            }
        }
    }
    // A wildcard may be meant for code that is still to come, so this fails no check.
    for pattern in registry.scan.entrypoints.iter().filter(|pattern| !covers_anything(&evidence.program, pattern)) {
        let written = pattern.written();
        let finding =
            evidence.in_registry(Rule::StaleEntry, &written.at, format!("the entry point `{written}` matches nothing"));
        findings.push(Finding { severity: Severity::Warning, ..finding }.help("correct the entry, or delete it"));
    }
    findings
}

fn covers_anything(program: &Program, pattern: &SymbolPattern) -> bool {
    let path = |unit| &program.sources.file(unit).path;
    let mut units = program.sources.units().filter(|unit| pattern.matches_path(path(*unit)));
    units.any(|unit| program.module(unit).definitions.iter().any(|it| pattern.matches(path(unit), &it.name)))
}
