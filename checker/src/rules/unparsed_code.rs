//! A statement that names a slot's field or a retired field did not parse, or a file in the scan
//! could not be read, as in an absent submodule or outside a sparse checkout. It is only a warning
//! for a kind of source file that Vocable does not read, such as `.java`, if one names a slot.
//!
//! It may hold a site that nothing has checked. The damage is confined to the statement, and one
//! that names no such field is not reported.
//!
//! ```python
//! order = {"status": "paid",, }
//! ```
//!
//! Correct the syntax. If it is valid, write the statement another way, or exclude the file.

use vocable_semantics::Rule;

use crate::evidence::Evidence;
use crate::finding::{Finding, Severity, Spot};
use indexmap::IndexMap;
use vocable_analysis::program::{At, Extent};
use vocable_ir::Mention;
use vocable_ir::{Word, word};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let (program, mut findings) = (&evidence.program, Vec::new());
    for file in &program.sources.unreadable {
        let finding = Finding::new(
            Rule::UnparsedCode,
            Spot::file(&file.path),
            format!("cannot read `{}`: {}", file.path, file.cause),
        );
        findings.push(finding.help("check it out or make it readable, or list it under `scan.exclude`"));
    }
    findings.extend(unread_kinds(evidence));
    let mut holes: Vec<Extent> =
        evidence.sites.producers.iter().filter(|site| site.is_hole).map(|site| site.extent).collect();
    let retired = || evidence.registry.retired_fields.iter().map(|field| word(&field.name));
    for name in retired() {
        for unit in program.mentioning(&name, Mention::Anyhow) {
            let naming = program.module(unit).holes.iter().filter(|hole| hole.words.contains_key(&name));
            holes.extend(naming.map(|hole| program.extent(At { unit, node: hole.node })));
        }
    }
    for extent in holes {
        let module = program.module(extent.unit);
        for hole in module.holes.iter().filter(|hole| module.node(hole.node).span == extent.span) {
            let is_field = |name: &Word| evidence.slots.fields.contains_key(name) || retired().any(|it| it == *name);
            let fields = hole.words.iter().filter(|(name, _)| is_field(name));
            let Some((name, span)) = fields.min_by_key(|(name, _)| name.parse::<usize>().is_ok()) else { continue };
            let finding = evidence.in_code(
                Rule::UnparsedCode,
                extent,
                format!("code that names `{name}` was not checked: {}", hole.cause),
            );
            let finding = finding.note(evidence.spot(Extent { span: *span, ..extent }), "the field is named here");
            findings.push(finding.help("correct the syntax or, if it is valid, write the statement another way"));
        }
    }
    findings
}

/// One warning for each kind of file that is not read, and of which some name a slot's field.
fn unread_kinds(evidence: &Evidence) -> Vec<Finding> {
    let sources = &evidence.program.sources;
    let mut kinds: IndexMap<&str, Vec<(Spot, Word)>> = IndexMap::new();
    for path in &sources.unread {
        let text = sources.files.text(path.as_ref()).unwrap_or_default();
        let is_slot = |name: &str| {
            let slots = Word::from_existing(name).map(|it| evidence.slots.fields(it)).unwrap_or_default();
            slots.iter().any(|slot| slot.within.as_ref().is_none_or(|globs| globs.matches(path)))
        };
        let Some((start, name)) = vocable_ir::words_in(&text).find(|(_, name)| is_slot(name)) else { continue };
        let line = text[..start].lines().count().max(1) + usize::from(text[..start].ends_with('\n'));
        let column = text[..start].rsplit('\n').next().map_or(0, |it| it.chars().count()) + 1;
        let spot = Spot { line, column, ..Spot::file(path) };
        kinds.entry(path.rsplit('.').next().unwrap_or_default()).or_default().push((spot, word(name)));
    }
    let warning = |(kind, named): (&str, Vec<(Spot, Word)>)| {
        let ((spot, name), others) = (&named[0], named.len() - 1);
        let others = if others == 0 { String::new() } else { format!(", and {others} more name a slot") };
        let message = format!("`.{kind}` files are not read. This one names `{name}`{others}");
        let finding =
            Finding { severity: Severity::Warning, ..Finding::new(Rule::UnparsedCode, spot.clone(), message) };
        finding.help(format!("nothing is proved about them; list `**/*.{kind}` under `scan.exclude` to accept that"))
    };
    kinds.into_iter().map(warning).collect()
}
