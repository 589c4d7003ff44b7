//! What the rules judge: an analysis, with the state of the generated files, and ways to point into both.

use std::ops::Deref;
use std::sync::Arc;

use vocable_analysis::Analysis;
use vocable_analysis::inventory::{Inventory, Place, Set};
use vocable_analysis::program::Extent;
use vocable_analysis::sites::{Producer, Written};
use vocable_ir::Mark;
use vocable_semantics::{Location, Rule, Value, Vocabulary, VocabularyId};

use crate::bindings::Binding;
use crate::finding::{Finding, Quoter, Spot};
use crate::project;

pub struct Evidence {
    analysis: Analysis,
    pub bindings: Vec<Binding>,
    /// The closed sets that the code defines, where the registry has them checked.
    pub inventory: Option<Arc<Inventory>>,
    pub quoter: Quoter,
}

impl Deref for Evidence {
    type Target = Analysis;

    fn deref(&self) -> &Analysis {
        &self.analysis
    }
}

impl Evidence {
    pub fn new(analysis: Analysis, bindings: Vec<Binding>) -> Self {
        Self { quoter: Quoter::of(analysis.program.sources.files.clone()), analysis, bindings, inventory: None }
    }

    /// With the inventory, if the registry infers vocabularies.
    pub fn inferring(self) -> Self {
        if self.registry.infers { self.with_inventory() } else { self }
    }

    pub fn with_inventory(self) -> Self {
        Self { inventory: Some(Arc::new(Inventory::of(&self.program))), ..self }
    }

    /// A registry in some folder below the root, for a project that has none of its own.
    pub fn registry_below(&self) -> Option<&str> {
        let documents = self.program.sources.documents.in_scan().iter();
        documents.filter(|it| project::is_registry(it.as_ref())).min_by_key(|it| it.len()).map(String::as_str)
    }

    /// Whether the registry lists a set of the inventory's as an owner.
    pub fn has_owner(&self, set: &Set) -> bool {
        self.owners.iter().any(|it| it.path == set.path && it.name == set.symbol)
    }

    pub fn place(&self, place: &Place) -> Spot {
        match place {
            Place::Code(extent) => self.spot(*extent),
            Place::Document(mark) => Spot::in_document(mark),
        }
    }

    /// Whether two vocabularies have a value in common through a union or a subset.
    pub fn are_related(&self, one: VocabularyId, other: VocabularyId) -> bool {
        one == other || self.registry[one].values.iter().any(|value| self.holds(other, value))
    }

    pub fn holds(&self, vocabulary: VocabularyId, value: &Value) -> bool {
        self.registry[vocabulary].value(&value.text).is_some_and(|own| own.home == value.home)
    }

    /// False for a built-in vocabulary.
    pub fn is_own(&self, vocabulary: &Vocabulary) -> bool {
        self.registry.files.iter().any(|file| **file == *vocabulary.at.file)
    }

    pub fn producers(&self, vocabulary: VocabularyId) -> impl Iterator<Item = &Producer> {
        self.sites.producers.iter().filter(move |site| site.vocabulary == vocabulary)
    }

    /// Whether any site writes into the vocabulary, or into a union or subset that stands for its values.
    pub fn is_traced(&self, vocabulary: VocabularyId) -> bool {
        let stands_for =
            |site: &Producer| self.registry[site.vocabulary].values.iter().any(|value| value.home == vocabulary);
        self.sites.producers.iter().any(|site| site.vocabulary == vocabulary || stands_for(site))
    }

    /// How many files of each language were scanned, apart from generated ones.
    pub fn files(&self) -> Vec<(&'static str, usize)> {
        let sources = &self.program.sources;
        let count = |name| sources.scanned().filter(|file| !file.is_generated && file.language.name() == name).count();
        sources.readers.languages.iter().map(|language| (language.name(), count(language.name()))).collect()
    }

    pub fn spot(&self, extent: Extent) -> Spot {
        Spot::in_code(self.program.sources.file(extent.unit), extent.span)
    }

    pub fn symbol(&self, extent: Extent) -> &'static str {
        self.program.symbol_at(extent)
    }

    pub fn entry(&self, at: &Location) -> Spot {
        self.quoter.spot(at)
    }

    pub fn in_code(&self, rule: Rule, extent: Extent, message: String) -> Finding {
        Finding { symbol: Some(self.symbol(extent).to_owned()), ..Finding::new(rule, self.spot(extent), message) }
    }

    pub fn in_document(&self, rule: Rule, mark: &Mark, symbol: &str, message: String) -> Finding {
        Finding { symbol: Some(symbol.to_owned()), ..Finding::new(rule, Spot::in_document(mark), message) }
    }

    pub fn in_registry(&self, rule: Rule, at: &Location, message: String) -> Finding {
        Finding::new(rule, self.entry(at), message)
    }

    /// A finding about one value that a site can write, with the way that the value came.
    pub fn written(&self, rule: Rule, site: &Producer, written: &Written, message: String) -> Finding {
        let text = written.text.as_str();
        let label = if site.extent == written.origin { String::new() } else { format!("can be {text:?}") };
        let finding =
            self.in_code(rule, site.extent, message).about(&self.registry[site.vocabulary]).value(text).label(label);
        finding.note(self.spot(written.origin), "comes from here").way(&self.program, &written.way)
    }
}
