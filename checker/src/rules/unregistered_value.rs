//! A site can write a string that is not a value of its slot's vocabulary. An alias is not a value:
//! decoders accept it, and producers may not write it.
//!
//! Code that reads the slot was not written for that string.
//!
//! ```python
//! order.status = "payed"
//! ```
//!
//! Correct the string, or add it to the registry. If the field only shares the slot's name, narrow
//! the slot with `of`, `in` or `when`.

use vocable_ir::Word;
use vocable_semantics::{Composition, Rule};

use crate::evidence::Evidence;
use crate::finding::{Finding, Spot, suggestion};

pub(super) const BY_NAME: &str = "use the member itself, or give the column's type a `values_callable`";

pub(super) fn check(evidence: &Evidence) -> Vec<Finding> {
    let mut findings = Vec::new();
    for site in &evidence.sites.producers {
        let vocabulary = &evidence.registry[site.vocabulary];
        for written in site.values.iter().filter(|written| written.is_misnamed) {
            let message = format!(
                "this column stores `{}` by its members' names, and {:?} is a value",
                vocabulary.name,
                written.text.as_str()
            );
            findings.push(evidence.written(Rule::UnregisteredValue, site, written, message).help(BY_NAME));
        }
        for written in site.distinct().filter(|written| vocabulary.value(&written.text).is_none()) {
            let text = written.text.as_str();
            let help = match vocabulary.decode(text) {
                Some(value) => format!("it is an alias, which is read but never written; write {:?}", value.text),
                None if matches!(vocabulary.composition, Composition::Subset(of) if evidence.registry[of].value(text).is_some()) => {
                    "this subset leaves the value out".to_owned()
                }
                None if vocabulary.retired.iter().any(|retired| retired == text) => {
                    "the value is retired, and may not come back".to_owned()
                }
                None => suggestion(vocabulary, text)
                    .unwrap_or("add it to the registry, or narrow the slot if this is another field".to_owned()),
            };
            let message = format!("`{}` has no value {text:?}", vocabulary.name);
            findings.push(evidence.written(Rule::UnregisteredValue, site, written, message).help(help));
        }
    }
    for owner in &evidence.owners {
        let (vocabulary, known) = (&evidence.registry[owner.vocabulary], owner.members.iter().flatten());
        let is_stale = |text: Word| owner.members.is_ok() && known.clone().all(|it| it.text != text);
        for (text, mark) in owner.defaults().filter(|it| is_stale(it.0)) {
            let message =
                format!("this column's default is {:?}, which `{}` does not allow", text.as_str(), owner.name);
            let finding = Finding::new(Rule::UnregisteredValue, Spot::in_document(mark), message);
            findings.push(finding.about(vocabulary).value(&text).help("give it another default, in a new migration"));
        }
    }
    findings
}
