//! A field has a slot's name, but nothing shows whether it is that slot, because the type of what
//! it belongs to was lost. The code writes or tests a string that no slot of that name allows, or
//! writes an unknown. The finding shows where the type was lost, and why.
//!
//! If it is the slot, the string is wrong, so the check cannot pass in silence. An undecided place
//! whose strings all fit is no finding: it is only counted, and listed by `vocable sites`.
//!
//! ```python
//! def settle(row):  # nothing in the scan calls this
//!     row.status = "payed"
//! ```
//!
//! Correct the string if this is the slot. Otherwise annotate what the finding points to, or give
//! the library a row under `models`.

use vocable_analysis::sites::{Loss, Undecided};
use vocable_semantics::{Rule, Vocabulary};

use crate::evidence::Evidence;
use crate::finding::{Finding, suggestion};

/// A place with more strings than this that resemble no value is likely some other field, and gets one finding for them.
const MAX_STRAYS: usize = 2;

pub fn check(evidence: &Evidence) -> Vec<Finding> {
    let (registry, mut findings) = (&evidence.registry, Vec::new());
    for place in &evidence.sites.undecided {
        let namesakes = evidence.slots.fields(place.name).iter().map(|slot| &slot.carried.vocabulary);
        let allowed: Vec<&Vocabulary> = namesakes.chain(&place.vocabularies).map(|it| &registry[*it]).collect();
        let fits = |text: &str| {
            allowed.iter().any(|it| if place.is_write { it.value(text) } else { it.decode(text) }.is_some())
        };
        let (name, vocabulary) = (place.name, likeliest(evidence, place));
        let finding = |what: String| {
            let message = format!("cannot tell whether this `{name}` is a slot of `{}`, and {what}", vocabulary.name);
            let finding = evidence.in_code(Rule::UndecidedSite, place.extent, message).about(vocabulary);
            finding.note(evidence.spot(place.lost), place.loss.meaning())
        };
        let mut strays: Vec<_> = place.texts.iter().filter(|(text, _)| !fits(text)).collect();
        let is_near = |text: &str| suggestion(vocabulary, text).is_some();
        let far: Vec<_> = strays.iter().map(|it| it.0).filter(|it| !is_near(it)).collect();
        let is_crowded = far.len() > MAX_STRAYS;
        strays.retain(|(text, _)| !is_crowded || is_near(text) || *text == far[0]);
        for (text, origin) in strays {
            let others =
                if is_crowded && *text == far[0] { format!(" and {} more", far.len() - 1) } else { String::new() };
            let what =
                format!("it {} {:?}{others}", if place.is_write { "is given" } else { "is tested for" }, text.as_str());
            let help = match suggestion(vocabulary, text) {
                Some(near) => format!("{near} If this is no slot, {}", remedy(place.loss)),
                None => format!("if this is no slot, {}", remedy(place.loss)),
            };
            findings.push(finding(what).value(text).note(evidence.spot(*origin), "comes from here").help(help));
        }
        if let Some(stop) = &place.unknown {
            let found = finding("what it is given is unknown".to_owned());
            findings.push(found.note(evidence.spot(stop.extent), stop.reason.meaning()).help(remedy(place.loss)));
        }
    }
    findings
}

/// Of the vocabularies that the place may belong to, the first that has most of its strings or near misses of them.
fn likeliest<'e>(evidence: &'e Evidence, place: &Undecided) -> &'e Vocabulary {
    let near = |it: &&Vocabulary| place.texts.iter().filter(|(text, _)| suggestion(it, text).is_some()).count();
    let all = place.vocabularies.iter().rev().map(|it| &evidence.registry[*it]);
    all.max_by_key(near).expect("an undecided place may be some slot")
}

/// What would settle a place whose type was lost in this way.
fn remedy(loss: Loss) -> &'static str {
    match loss {
        Loss::Parameter => "annotate the parameter",
        Loss::Any => "name a type in place of the one that allows anything",
        Loss::Member => "annotate the attribute, the container or the function's result",
        Loss::Import => "bring the imported file into the scan, or annotate the value",
        Loss::Library => "annotate the value, or give the library's function a `type` under `models`",
        Loss::Mixed => "test which type it has first, or write the code once for each",
        Loss::Unsupported | Loss::Limit => "put the holder in a variable that has an annotation",
    }
}
