//! Completion, hover, and the ways from a value to its other places.

use std::ops::Range;

use serde_json::{Value, json};
use vocable_analysis::Analysis;
use vocable_ir::word;

use super::Scene;
use crate::evidence::Evidence;
use crate::finding::Spot;
use crate::live::{Choice, Offer, Token};
use crate::rename;
use crate::server::places::range;
use crate::server::registry::{self, Names, Scalar};

/// The protocol's `CompletionItemKind` and `CompletionItemTag`.
const ENUM_MEMBER: u8 = 20;
const DEPRECATED: u8 = 1;
/// A hover counts the values past so many.
const MAX_LISTED: usize = 12;

/// A value or a vocabulary at a cursor.
pub(super) struct Pointed {
    pub range: Range<usize>,
    /// `None` if it is the name of the set itself.
    pub text: Option<String>,
    /// Never empty.
    pub offers: Vec<Offer>,
}

impl Pointed {
    fn choices(&self) -> impl Iterator<Item = (&Offer, &Choice)> {
        self.offers.iter().filter_map(|it| Some((it, it.choice(self.text.as_ref()?)?)))
    }
}

impl Scene<'_> {
    pub(super) fn pointed(&mut self, offset: usize) -> Option<Pointed> {
        if !self.is_registry {
            let token = Token::at(&self.text, offset);
            let (text, offers) = self.cursor().filter(|_| !token.range.is_empty())?.meant(&token)?;
            return Some(Pointed { range: token.range, text: Some(text), offers });
        }
        let (scalar, project) = (self.outlined()?.at(offset)?, self.project.as_ref()?);
        let (vocabulary, value) = scalar.subject(&project.registry)?;
        let program = self.state.session.read(project.files.clone(), &project.registry);
        let evidence = Evidence::new(Analysis::of_files(program, project.registry.clone(), &[]), Vec::new());
        let offers = vec![Offer::registered(&evidence, vocabulary)];
        Some(Pointed { text: value.map(|it| it.text.clone()), range: scalar.range, offers })
    }

    fn names(&mut self) -> Names<'_> {
        let inventory = self.whole.and_then(|it| it.round.evidence.inventory.as_deref());
        Names { session: &mut self.state.session, project: self.project.as_ref(), inventory }
    }

    pub(super) fn completion(&mut self, offset: usize) -> Option<Value> {
        let (text, token) = (self.text.clone(), Token::at(&self.text, offset));
        if self.is_registry {
            return registry::completion(&text, offset, self.names());
        }
        // What follows a dot is a member, which the language's own server knows.
        let is_member = token.quote.is_none() && [".", "::"].iter().any(|it| text[..token.range.start].ends_with(it));
        let offers = self.cursor().filter(|_| !is_member)?.expected(&token);
        let offers = offers.iter().filter(|it| token.quote.is_some() || !it.forbids_literals);
        let (mut seen, replaced) = (rustc_hash::FxHashSet::default(), range(&text, token.range.clone()));
        let choices = offers.flat_map(|offer| offer.choices.iter().map(move |it| (offer, it)));
        let item = |(position, (offer, choice)): (usize, (&Offer, &Choice))| {
            json!({
                "label": if token.quote.is_some() { choice.text.clone() } else { token.spelling(&choice.text) },
                "kind": ENUM_MEMBER,
                "detail": offer.title(),
                "documentation": choice.notes.join("\n"),
                "tags": Vec::from_iter(choice.is_legacy.then_some(DEPRECATED)),
                "filterText": choice.text,
                "sortText": format!("{}{position:06}", u8::from(choice.is_legacy)),
                "textEdit": { "range": replaced, "newText": token.spelling(&choice.text) },
            })
        };
        Some(choices.filter(|it| seen.insert(&it.1.text)).enumerate().map(item).collect())
    }

    pub(super) fn hover(&mut self, offset: usize) -> Option<Value> {
        let (bytes, words) = match self.pointed(offset) {
            Some(it) => {
                let each = it.offers.iter().map(|offer| described(offer, it.text.as_deref()));
                (it.range, Vec::from_iter(each).join("\n\n"))
            }
            None => self.outlined()?.at(offset).and_then(|it| Some((it.range.clone(), it.description()?)))?,
        };
        // A registry's words are no Markdown.
        Some(json!({ "contents": { "kind": "plaintext", "value": words }, "range": range(&self.text, bytes) }))
    }

    pub(super) fn definition(&mut self, offset: usize) -> Option<Value> {
        let spots = match self.pointed(offset) {
            Some(pointed) => self.defining(&pointed),
            None => self.outlined()?.at(offset).map(|it| self.names().places(&[it]).concat())?,
        };
        Some(self.places.locations(&spots))
    }

    fn defining(&self, pointed: &Pointed) -> Vec<Spot> {
        let mut spots = Vec::new();
        for (offer, choice) in pointed.choices() {
            spots.extend(choice.places.iter().cloned());
            if let Some((offered, whole)) = offer.inferred.as_ref().zip(self.whole.map(|it| &it.round.evidence)) {
                let twins = whole
                    .inventory
                    .iter()
                    .flat_map(|it| it.twins_spelling(&whole.program, offered, word(&choice.text)));
                spots.extend(twins.map(|it| Spot::in_document(&it)));
            }
        }
        if spots.is_empty() { pointed.offers.iter().map(|it| it.place.clone()).collect() } else { spots }
    }

    pub(super) fn references(&mut self, offset: usize, with_definitions: bool) -> Option<Value> {
        let (pointed, project) = (self.pointed(offset)?, self.project.clone()?);
        let (defining, whole) = (self.defining(&pointed), self.whole.map(|it| &it.round.evidence));
        let mut spots = Vec::new();
        if pointed.text.is_none() {
            let evidence =
                Evidence::new(self.state.session.analyse(project.files.clone(), project.registry.clone()), Vec::new());
            let (id, sites) = (project.registry.vocabulary(&pointed.offers[0].name)?.id, &evidence.sites);
            let tests = sites.interpreters.iter().filter(|it| it.vocabulary == id).map(|it| it.extent);
            spots.extend(evidence.producers(id).map(|it| it.extent).chain(tests).map(|it| evidence.spot(it)));
        }
        for (offer, choice) in pointed.choices() {
            spots.extend(match (&offer.inferred, whole) {
                (Some(offered), Some(whole)) => {
                    let uses =
                        whole.inventory.iter().flat_map(|it| it.uses(&whole.program, offered, word(&choice.text)));
                    uses.map(|it| Spot::in_document(&it)).collect()
                }
                (Some(_), None) => Vec::new(),
                (None, _) => {
                    let value = project.registry.vocabulary(&offer.name)?.value(&choice.text)?;
                    rename::references(&mut self.state.session, &project, value)
                }
            });
        }
        spots.retain(|it| !defining.contains(it));
        Some(self.places.locations(defining.iter().filter(|_| with_definitions).chain(&spots)))
    }

    pub(super) fn links(&mut self) -> Option<Value> {
        let scalars = self.outlined()?.scalars();
        let places = self.names().places(&scalars);
        let link = |(scalar, spots): (Scalar, Vec<Spot>)| {
            let spot = spots.first()?;
            let target = format!("{}#L{}", self.places.client.uri(&self.places.file(&spot.path)), spot.line);
            Some(json!({ "range": range(&self.text, scalar.range), "target": target }))
        };
        Some(scalars.into_iter().zip(places).filter_map(link).collect())
    }
}

fn described(offer: &Offer, text: Option<&str>) -> String {
    let mut lines = match text.map(|text| (text, offer.choice(text))) {
        None => vec![offer.title()],
        Some((text, None)) => vec![format!("{text:?} is no value of {}", offer.title())],
        Some((text, Some(choice))) => {
            let alias = if choice.text == text { String::new() } else { format!("{text:?} is an alias for ") };
            [vec![format!("{alias}{:?} of {}", choice.text, offer.title())], choice.notes.clone()].concat()
        }
    };
    let mut listed = Vec::from_iter(offer.choices.iter().take(MAX_LISTED).map(|it| format!("{:?}", it.text)));
    listed.extend((offer.choices.len() > MAX_LISTED).then(|| format!("and {} more", offer.choices.len() - MAX_LISTED)));
    lines.push(String::new());
    lines.extend(offer.doc.iter().map(|it| it.trim().to_owned()));
    lines.push(format!("Values: {}", listed.join(", ")));
    lines.join("\n")
}
