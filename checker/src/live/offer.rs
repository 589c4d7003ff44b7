//! A set of values, registered or inferred, as it is shown to someone who is about to write one.

use vocable_analysis::inventory::Offered;
use vocable_analysis::owners::Owner;
use vocable_semantics::{Value, Vocabulary};

use crate::evidence::Evidence;
use crate::finding::Spot;

pub struct Offer {
    pub name: String,
    pub doc: Option<String>,
    pub place: Spot,
    pub choices: Vec<Choice>,
    /// `None` if it is registered.
    pub inferred: Option<Offered>,
    /// Code has to name an owner's member, and may not spell the string.
    pub forbids_literals: bool,
}

pub struct Choice {
    pub text: String,
    pub aliases: Vec<String>,
    /// What the registry says of it, a sentence each.
    pub notes: Vec<String>,
    pub is_legacy: bool,
    /// Where the registry and the owners have it.
    pub places: Vec<Spot>,
}

impl Offer {
    pub fn registered(evidence: &Evidence, vocabulary: &Vocabulary) -> Self {
        let choice = |value: &Value| {
            let owners = evidence.owners.iter().filter(|it| evidence.holds(it.vocabulary, value));
            let members = owners.flat_map(|it| it.members.iter().flatten()).filter(|it| it.text == value.text.as_str());
            let spelt = members.filter_map(|it| {
                let in_code = || Some(evidence.spot(evidence.program.extent(it.origin?)));
                it.mark.as_ref().map(Spot::in_document).or_else(in_code)
            });
            let entry = (!value.at.is_built_in()).then(|| evidence.entry(&value.at));
            let notes = [
                value.doc.clone(),
                value.label.as_ref().map(|it| format!("Shown as {it:?}.")),
                value.legacy.as_ref().map(|it| format!("Legacy, so read and never written: {it}")),
                value.external.as_ref().map(|it| format!("Written outside the scan: {it}")),
            ];
            Choice {
                text: value.text.clone(),
                aliases: value.aliases.clone(),
                notes: notes.into_iter().flatten().map(|it| it.trim().to_owned()).collect(),
                is_legacy: value.legacy.is_some(),
                places: entry.into_iter().chain(spelt).collect(),
            }
        };
        Self {
            name: vocabulary.name.clone(),
            doc: vocabulary.doc.clone(),
            place: evidence.entry(&vocabulary.at),
            choices: vocabulary.values.iter().map(choice).collect(),
            inferred: None,
            forbids_literals: vocabulary.forbids_literals,
        }
    }

    /// A set that is an owner stands for its vocabulary.
    pub fn inferred(evidence: &Evidence, offered: Offered) -> Self {
        let is_it = |it: &&Owner| it.name == offered.symbol && *it.path == *offered.place.document.path;
        if let Some(owner) = evidence.owners.iter().find(is_it).filter(|_| !offered.is_guess) {
            return Self::registered(evidence, &evidence.registry[owner.vocabulary]);
        }
        let choices = offered.values.iter().map(|(text, mark)| {
            let (aliases, notes, is_legacy) = Default::default();
            Choice { text: text.to_string(), aliases, notes, is_legacy, places: vec![Spot::in_document(mark)] }
        });
        Self {
            name: offered.symbol.clone(),
            doc: None,
            place: Spot::in_document(&offered.place),
            choices: choices.collect(),
            forbids_literals: false,
            inferred: Some(offered),
        }
    }

    /// The value that `text` is, or is an alias of.
    pub fn choice(&self, text: &str) -> Option<&Choice> {
        self.choices.iter().find(|it| it.text == text || it.aliases.iter().any(|it| it == text))
    }

    /// Its name, and how far it can be trusted.
    pub fn title(&self) -> String {
        match &self.inferred {
            None => self.name.clone(),
            Some(it) if it.is_guess => format!("{} (inferred, going by names)", self.name),
            Some(_) => format!("{} (inferred)", self.name),
        }
    }
}
