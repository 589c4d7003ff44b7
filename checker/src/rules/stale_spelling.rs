//! A test or a table names an alias, and not the value that the alias stands for. Where vocabularies are inferred, so
//! does code outside any slot that its names and its other strings tie to the vocabulary. There a retired value counts
//! too.
//!
//! Code now writes only the new spelling, so the test misses all but old data. One that also names the value, or that
//! only translates the alias into it, is no finding.
//!
//! ```typescript
//! const canResume = account.status === "paused"; // on_hold: { aliases: [paused] }
//! ```
//!
//! Name the value, and the alias beside it if old data comes here undecoded.

use vocable_analysis::program::Extent;
use vocable_analysis::spellings::{Form, Standing};
use vocable_semantics::{Rule, Value, Vocabulary};

use crate::evidence::Evidence;
use crate::finding::Finding;

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let (program, registry, mut findings) = (&evidence.program, &evidence.registry, Vec::new());
    let aliased =
        |vocabulary: &'_ Vocabulary, text: &str| vocabulary.decode(text).filter(|it| it.text != text).cloned();
    for site in &evidence.sites.interpreters {
        let vocabulary = &registry[site.vocabulary];
        for (named, value) in site.names.iter().filter_map(|it| Some((it, aliased(vocabulary, &it.text)?))) {
            let is_handled = site.names.iter().any(|it| it.text == value.text.as_str())
                || program.also_handles(site.extent, &value.text)
                || program.maps_to(named.origin, &value.text);
            // `unhandled-value` reports a table that has no fallback either.
            if !is_handled && !site.lacks.iter().any(|it| *it == value.text.as_str()) {
                let extent = if site.extent.contains(named.origin) { named.origin } else { site.extent };
                let found = finding(evidence, vocabulary, extent, &named.text, Some(&value));
                findings.push(found.way(program, &site.way).note(evidence.spot(named.origin), "the string is here"));
            }
        }
    }
    for place in evidence.sites.undecided.iter().filter(|it| !it.is_write) {
        let namesakes = evidence.slots.fields(place.name).iter().map(|it| &registry[it.carried.vocabulary]);
        let possible = Vec::from_iter(place.vocabularies.iter().map(|it| &registry[*it]).chain(namesakes));
        for (text, origin) in place.texts.iter().filter(|it| possible.iter().all(|own| own.value(&it.0).is_none())) {
            let Some((vocabulary, value)) = possible.iter().find_map(|it| Some((it, aliased(it, text)?))) else {
                continue;
            };
            if place.texts.iter().all(|it| it.0 != value.text.as_str())
                && !program.also_handles(place.extent, &value.text)
            {
                let extent = if place.extent.contains(*origin) { *origin } else { place.extent };
                let found = finding(evidence, vocabulary, extent, text, Some(&value));
                findings.push(
                    found.note(evidence.spot(place.lost), format!("it may be that slot: {}", place.loss.meaning())),
                );
            }
        }
    }
    let outside = registry.vocabularies.iter().filter(|_| registry.infers).flat_map(|it| outside_slots(evidence, it));
    let outside = Vec::from_iter(outside.filter(|it| findings.iter().all(|own| own.spot != it.spot)));
    findings.extend(outside);
    findings
}

fn outside_slots(evidence: &Evidence, vocabulary: &Vocabulary) -> Vec<Finding> {
    let (program, sites, mut findings) = (&evidence.program, &evidence.sites, Vec::new());
    let own = vocabulary.values.iter().filter(|it| it.home == vocabulary.id && evidence.is_own(vocabulary));
    let aliases = own.clone().flat_map(|value| value.aliases.iter().map(move |it| (it, Some(value))));
    let retired = vocabulary.retired.iter().filter(|_| own.clone().next().is_some()).map(|it| (it, None));
    for (old, value) in aliases.chain(retired).filter(|_| evidence.inventory.is_some()) {
        let written = sites.producers.iter().flat_map(|it| &it.origins).map(|it| it.1);
        let judged =
            Vec::from_iter(sites.interpreters.iter().flat_map(|it| &it.names).map(|it| it.origin).chain(written));
        for spelling in evidence.spellings(vocabulary, old, evidence.inventory.as_deref()) {
            let Some(at) = spelling.at.filter(|_| matches!(spelling.standing, Standing::Likely)) else { continue };
            let (extent, new) = (program.extent(at), value.map(|it| it.text.as_str()));
            let is_stale = match (program.test_with(at), program.listed_with(at)) {
                (Some(test), _) => new.is_none_or(|it| !program.also_handles(test, it)),
                (_, others)
                    if others.iter().any(|it| vocabulary.value(it).is_some()) && spelling.form != Form::Attribute =>
                {
                    new.is_none_or(|new| others.iter().all(|it| *it != new) && !program.maps_to(extent, new))
                }
                _ => false,
            };
            if is_stale && !judged.contains(&extent) && program.sources.file(at.unit).is_checked() {
                let found = finding(evidence, vocabulary, extent, old, value);
                findings.push(found.label("no slot reaches this, but the code around it is that vocabulary's"));
            }
        }
    }
    findings
}

/// With no `value`, `old` is retired.
fn finding(evidence: &Evidence, vocabulary: &Vocabulary, extent: Extent, old: &str, value: Option<&Value>) -> Finding {
    let (name, new) = (&vocabulary.name, value.map(|it| &it.text));
    let (message, help) = match new {
        Some(new) => (
            format!("this names only {old:?}, which `{name}` now spells {new:?}"),
            format!("name {new:?}, and keep {old:?} beside it only if old data comes here undecoded"),
        ),
        None => {
            (format!("this names {old:?}, which `{name}` has retired"), "name the value that replaced it".to_owned())
        }
    };
    evidence.in_code(Rule::StaleSpelling, extent, message).about(vocabulary).value(old).help(help)
}
