//! A listed interpreter does not name a value, or a table that is indexed by a slot lacks one and
//! has no fallback. A file of translations is such a table, for a key that is built from a slot.
//! For a listed interpreter a fallback does not count.
//!
//! A new value falls into an old default, or raises at the lookup.
//!
//! ```typescript
//! const LABELS = { pending: "Waiting" };
//! const label = LABELS[order.status]; // "paid" has no label
//! ```
//!
//! Handle the value, or list it under the interpreter's `ignores`.

use vocable_semantics::{Rule, Symbol, Vocabulary};

use crate::evidence::Evidence;
use crate::finding::{Finding, Spot};
use vocable_analysis::owners::Spelt;
use vocable_analysis::program::{At, Extent, Space};
use vocable_analysis::queries::Inquiry;
use vocable_ir::{Binding, Word};

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let (mut inquiry, mut findings) = (evidence.inquiry(), Vec::new());
    let mut listed: Vec<(Extent, &Vocabulary)> = Vec::new();
    for vocabulary in &evidence.registry.vocabularies {
        let sites = vocabulary
            .interpreters
            .iter()
            .flat_map(|it| evidence.program.each_of(&it.site).into_iter().map(move |site| (it, site)));
        for (interpreter, site) in sites {
            let Ok(Reading { name, symbol, bodies, names }) = read(evidence, &mut inquiry, vocabulary, &site) else {
                continue;
            };
            listed.extend(bodies.into_iter().map(|body| (body, vocabulary)));
            let is_handled =
                |text: &String| names.iter().any(|name| name == text.as_str()) || interpreter.ignores.contains(text);
            for value in vocabulary.values.iter().filter(|value| !is_handled(&value.text)) {
                let message =
                    format!("`{}` does not handle {:?} of `{}`", interpreter.site.name, value.text, vocabulary.name);
                let finding = Finding {
                    symbol: Some(symbol.clone()),
                    ..Finding::new(Rule::UnhandledValue, name.clone(), message)
                }
                .about(vocabulary)
                .value(&value.text);
                findings.push(finding.help("name the value here, or list it under the interpreter's `ignores`"));
            }
        }
    }
    for site in &evidence.sites.interpreters {
        let (Some(table), vocabulary) = (site.table, &evidence.registry[site.vocabulary]) else { continue };
        let is_listed = listed
            .iter()
            .any(|(body, own)| own.id == vocabulary.id && (body.contains(table) || body.contains(site.extent)));
        for text in site.lacks.iter().map(Word::as_str) {
            if is_listed
                && findings
                    .iter()
                    .any(|it| it.value.as_deref() == Some(text) && it.vocabulary.as_ref() == Some(&vocabulary.name))
            {
                continue;
            }
            let message = format!("this table has no entry for {text:?} of `{}`", vocabulary.name);
            let finding = evidence.in_code(Rule::UnhandledValue, site.extent, message).about(vocabulary).value(text);
            let finding = finding
                .label(format!("the key can be {text:?}"))
                .way(&evidence.program, &site.way)
                .note(evidence.spot(table), "the table is here");
            findings.push(finding.help("add the entry, or give the lookup a fallback"));
        }
    }
    untranslated(evidence, &mut findings);
    findings
}

/// One finding for each file, table and value, however many keys look it up.
fn untranslated(evidence: &Evidence, findings: &mut Vec<Finding>) {
    for site in &evidence.sites.interpreters {
        let vocabulary = &evidence.registry[site.vocabulary];
        for (file, (value, key)) in
            site.untranslated.iter().flat_map(|file| file.lacks.iter().map(move |it| (file, it)))
        {
            let path = &*file.place.document.path;
            let is_same = |it: &Finding| {
                it.spot.path == path && it.symbol.as_ref() == Some(&file.table) && it.value.as_deref() == Some(value)
            };
            let is_listed =
                |it: &Symbol| it.name == file.table && it.glob().map_or(it.path == path, |matches| matches(path));
            if !findings.iter().any(is_same)
                && !vocabulary.interpreters.iter().map(|it| &it.site).chain(&vocabulary.owners).any(is_listed)
            {
                let message = format!("this file has no translation for {:?} of `{}`", value.as_str(), vocabulary.name);
                let finding = evidence
                    .in_document(Rule::UnhandledValue, &file.place, &file.table, message)
                    .about(vocabulary)
                    .value(value);
                let finding = finding
                    .label(format!("`{key}` is missing"))
                    .note(evidence.spot(site.extent), "the key is built here");
                findings.push(finding.help("add the translation, or give the lookup a default"));
            }
        }
    }
}

pub(super) struct Reading {
    name: Spot,
    symbol: String,
    bodies: Vec<Extent>,
    names: Vec<Word>,
}

/// The strings that a listed interpreter names, or why it is no interpreter.
pub(super) fn read(
    evidence: &Evidence,
    inquiry: &mut Inquiry,
    vocabulary: &Vocabulary,
    listed: &Symbol,
) -> Result<Reading, String> {
    let program = &evidence.program;
    if let Some(declared) = program.declared(&listed.path, &listed.name).transpose()? {
        let names = Spelt::of(&declared, vocabulary, &[])?.into_iter().map(|it| it.text).collect();
        return Ok(Reading {
            name: Spot::in_document(&declared.place),
            symbol: listed.name.clone(),
            bodies: Vec::new(),
            names,
        });
    }
    let found = program.symbol(listed)?;
    let definitions: Vec<At> = found.iter().flat_map(|(at, _)| program.definitions(*at, Space::Values)).collect();
    let bodies: Vec<Extent> = definitions.iter().map(|at| program.extent(*at)).collect();
    let is_inside = |extent: &Extent| bodies.iter().any(|body| body.contains(*extent));
    let sites = evidence.sites.interpreters.iter().filter(|site| evidence.are_related(site.vocabulary, vocabulary.id));
    let own = sites.filter(|site| is_inside(&site.extent) || site.reads.iter().any(is_inside));
    let mut lookups = evidence.sites.interpreters.iter().filter(|site| site.vocabulary == vocabulary.id);
    let is_looked_up = lookups.any(|site| site.table.as_ref().is_some_and(is_inside));
    let mut names: Vec<Word> = own.flat_map(|site| &site.names).map(|named| named.text).collect();
    let has_sites = !names.is_empty();
    for at in definitions {
        match program.function(at) {
            Some(_) if has_sites => {}
            // No slot is seen to reach it, so the value must come as an argument.
            Some(function) => {
                for parameter in function.parameters.iter().filter(|it| it.binding != Binding::Receiver) {
                    names.extend(inquiry.told_apart(at.to(parameter.node)));
                }
            }
            None => names.extend(inquiry.keys(at).iter().map(|key| key.text)),
        }
    }
    if !is_looked_up && !names.iter().any(|name| vocabulary.decode(name).is_some()) {
        return Err(format!("`{}` neither tests a value of `{}` nor is a table of them", listed.name, vocabulary.name));
    }
    let name = Extent { unit: found[0].0.unit, span: found[0].1 };
    Ok(Reading { name: evidence.spot(name), symbol: evidence.symbol(name).to_owned(), bodies, names })
}
