//! Under `--base`, where vocabularies are inferred: two definitions appear to be one vocabulary, they agreed at the
//! merge base, and they no longer do. Each copy that did not follow is named, be it a type, a list, a table, the
//! migrations or a file of translations.
//!
//! One side now writes a value that the other rejects, or waits for one that never comes.
//!
//! ```python
//! class OrderStatus(StrEnum):
//!     PAID = "paid"
//!     REFUNDED = "refunded"  # new, and not in the `OrderStatus` of web/order.ts
//! ```
//!
//! Make the same change to each copy. If they are meant to differ, put `vocable: ignore[new-drift] reason` on the
//! definition that you changed, or on the one that stays. The pairing is a guess, so that comment needs no approval,
//! and can be deleted after the merge.

use vocable_analysis::inventory::{Place, Set};
use vocable_ir::Word;
use vocable_semantics::Rule;

use crate::evidence::Evidence;
use crate::finding::{Finding, Spot, some_of};

/// A set that did not follow its twin.
pub struct Lag<'i> {
    pub name: String,
    pub copy: &'i Set,
    pub changed: &'i Set,
    /// What the twin gained, and what it lost.
    pub lacks: Vec<Word>,
    pub keeps: Vec<Word>,
}

pub fn finding(evidence: &Evidence, Lag { name, copy, changed, lacks, keeps }: Lag) -> Finding {
    let listed = |texts: &[Word]| some_of(&Vec::from_iter(texts.iter().map(Word::as_str)));
    let (state, change, help) = match (lacks.is_empty(), keeps.is_empty()) {
        (false, true) => (format!("lacks {}", listed(&lacks)), "gained", "add it here too"),
        (true, false) => (format!("still has {}", listed(&keeps)), "lost", "remove it here too"),
        _ => (
            format!("lacks {}, and still has {}", listed(&lacks), listed(&keeps)),
            "changed",
            "make the same change here",
        ),
    };
    let twin =
        if copy.symbol == changed.symbol { format!("in {}", changed.path) } else { format!("`{}`", changed.symbol) };
    let message = match change {
        "changed" => format!("`{}` {state}, since its twin {twin} has changed", copy.symbol),
        _ => format!("`{}` {state}, which its twin {twin} has {change}", copy.symbol),
    };
    let declared =
        |set: &Set| set.is_document().then(|| evidence.program.declared(&set.path, &set.symbol)?.ok()).flatten();
    let addition = declared(copy).and_then(|it| Some(it.migration?.adding(lacks.first()?)));
    let help =
        format!("{}, or accept it with `vocable: ignore[new-drift] reason`", addition.as_deref().unwrap_or(help));
    let symbol = Some(copy.symbol.clone());
    let finding = Finding::new(Rule::NewDrift, evidence.place(&copy.place), message);
    let finding = Finding { symbol, vocabulary: Some(name), is_inferred: true, ..finding };
    let value = lacks.first().or(keeps.first()).map_or("", Word::as_str);
    let origin = lacks.first().and_then(|it| changed.values[it]).map(|it| evidence.program.extent(it));
    let members = declared(changed).into_iter().flat_map(|it| it.readings.into_iter().flatten().flatten());
    let mut member = members.filter(|it| Some(&it.text) == lacks.first()).map(|it| Place::Document(it.place));
    let origin: Option<Spot> = origin.map(Place::Code).or_else(|| member.next()).map(|it| evidence.place(&it));
    let finding = finding.value(value).help(help).note(evidence.place(&changed.place), "it agreed with this before");
    origin.into_iter().fold(finding, |finding, spot| finding.note(spot, "new here"))
}
