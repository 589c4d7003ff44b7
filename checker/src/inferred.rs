//! The findings about inferred vocabularies. They go by the names of the rules that would report them for a registered
//! one.

use rustc_hash::FxHashSet;
use vocable_analysis::inventory::{Misuse, Place, Stray};
use vocable_analysis::program::Extent;
use vocable_ir::Word;
use vocable_semantics::{Rule, nearest};

use crate::evidence::Evidence;
use crate::finding::{Finding, some_of};

pub fn check(evidence: &Evidence) -> Vec<Finding> {
    let Some(inventory) = evidence.inventory.as_ref().filter(|_| evidence.registry.infers) else { return Vec::new() };
    // The registry has the last word on a string that one of its sites writes or names.
    let written = evidence.sites.producers.iter().flat_map(|it| &it.values).map(|it| (it.origin, it.text));
    let named = evidence.sites.interpreters.iter().flat_map(|site| {
        let lacks = site.lacks.iter().filter_map(|it| Some((site.table?, *it)));
        site.names.iter().map(|it| (it.origin, it.text)).chain(lacks)
    });
    let judged: FxHashSet<(Extent, Word)> = written.chain(named).collect();
    let is_registered = |stray: &Stray| {
        let mut owners = evidence.owners.iter().filter(|it| it.name == stray.vocabulary.symbol);
        stray.what != Misuse::Unhandled
            && owners.any(|it| evidence.registry[it.vocabulary].decode(&stray.text).is_some())
    };
    let open = inventory.strays.iter().filter(|it| !judged.contains(&(it.origin, it.text)) && !is_registered(it));
    open.map(|it| finding(evidence, it)).collect()
}

fn finding(evidence: &Evidence, stray: &Stray) -> Finding {
    let (set, text) = (&stray.vocabulary, stray.text.as_str());
    let name = if set.is_inline { format!("the type in `{}`", set.symbol) } else { format!("`{}`", set.symbol) };
    let (rule, message, remedy) = match stray.what {
        Misuse::Written => {
            (Rule::UnregisteredValue, format!("{name} has no value {text:?}"), "correct the string, or add it")
        }
        Misuse::Tested => (
            Rule::UnregisteredComparison,
            format!("{name} has no value {text:?}, so this never matches it"),
            "correct the string, or remove it",
        ),
        Misuse::Key => {
            (Rule::UnregisteredValue, format!("{name} has no key {text:?}"), "correct the key, or add the entry")
        }
        Misuse::Unhandled => (
            Rule::UnhandledValue,
            format!("this table has no entry for {text:?} of {name}"),
            "add the entry, or give the lookup a fallback",
        ),
    };
    let values: Vec<&str> = set.values.iter().map(Word::as_str).collect();
    // A number is no misspelling, and nor is a string that comes from afar.
    let may_be_misspelt = stray.at == stray.origin && text.contains(char::is_alphabetic);
    let near = nearest(text, values.iter().copied()).filter(|it| may_be_misspelt && *it != text);
    let finding =
        Finding { vocabulary: Some(set.name.clone()), is_inferred: true, ..evidence.in_code(rule, stray.at, message) };
    let finding = finding.value(text).help(near.map_or(remedy.to_owned(), |it| format!("did you mean {it:?}?")));
    let finding = match stray.what {
        Misuse::Unhandled => {
            finding.label(format!("the key can be {text:?}")).note(evidence.spot(stray.origin), "the table is here")
        }
        _ if stray.at == stray.origin => finding,
        _ => finding.label(format!("can be {text:?}")).note(evidence.spot(stray.origin), "comes from here"),
    };
    let definition = match (stray.is_by_evidence, &set.place) {
        (true, _) => format!("the other strings here are of this set, which has {}", some_of(&values)),
        (_, Place::Document(_)) => format!("it allows {}", some_of(&values)),
        (_, Place::Code(_)) => format!("it has {}", some_of(&values)),
    };
    finding.way(&evidence.program, &stray.way).note(evidence.place(&set.place), definition)
}
