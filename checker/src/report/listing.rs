//! The sites, as `vocable sites` lists them.

use std::collections::BTreeSet;

use serde::Serialize;
use vocable_semantics::VocabularyId;

use crate::evidence::Evidence;
use vocable_analysis::program::Extent;
use vocable_ir::{Inserted, Reason};

pub struct Listing<'p> {
    /// The vocabularies that were asked for, in the registry's order.
    pub vocabularies: Vec<&'p str>,
    /// By vocabulary, with producers first, and then by place.
    pub sites: Vec<Site<'p>>,
    /// By place.
    pub undecided: Vec<Undecided<'p>>,
    /// The files that may hold more sites, each with why it was not read.
    pub unreadable: Vec<Unreadable<'p>>,
}

#[derive(Serialize)]
pub struct Site<'p> {
    pub vocabulary: &'p str,
    pub role: &'static str,
    #[serde(flatten)]
    pub place: Place<'p>,
    pub symbol: &'p str,
    pub values: BTreeSet<&'p str>,
    pub forwards: BTreeSet<&'p str>,
    pub unknown: BTreeSet<Stop<'p>>,
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place<'p> {
    pub path: &'p str,
    pub line: usize,
    pub column: usize,
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stop<'p> {
    pub reason: &'static str,
    #[serde(skip)]
    pub cause: Reason,
    #[serde(flatten)]
    pub place: Place<'p>,
}

#[derive(Serialize)]
pub struct Undecided<'p> {
    pub field: &'p str,
    pub vocabularies: Vec<&'p str>,
    pub role: &'static str,
    #[serde(flatten)]
    pub place: Place<'p>,
    pub symbol: &'p str,
    pub values: BTreeSet<&'p str>,
    /// It may write other strings too.
    pub unknown: bool,
    pub reason: &'static str,
    /// Where the type was lost.
    pub lost: Place<'p>,
}

#[derive(Serialize)]
pub struct Unreadable<'p> {
    pub path: &'p str,
    pub cause: &'p str,
}

impl<'p> Listing<'p> {
    pub fn of(evidence: &'p Evidence, only: Option<VocabularyId>) -> Self {
        let (registry, sources) = (&evidence.registry, &evidence.program.sources);
        let place = |extent: Extent| {
            let source = sources.file(extent.unit);
            let (line, column) = source.position(extent.span);
            Place { path: &source.path, line, column }
        };
        let unreadable = sources.unreadable.iter().map(|it| Unreadable { path: &it.path, cause: &it.cause }).collect();
        let undecided =
            evidence.sites.undecided.iter().filter(|it| only.is_none_or(|only| it.vocabularies.contains(&only)));
        let undecided = undecided.map(|it| Undecided {
            field: it.name.as_str(),
            vocabularies: it.vocabularies.iter().map(|it| registry[*it].name.as_str()).collect(),
            role: if it.is_write { "producer" } else { "interpreter" },
            place: place(it.extent),
            symbol: evidence.symbol(it.extent),
            values: it.texts.iter().map(|(text, _)| text.as_str()).inserted(),
            unknown: it.unknown.is_some(),
            reason: it.loss.name(),
            lost: place(it.lost),
        });
        let mut listing =
            Self { vocabularies: Vec::new(), sites: Vec::new(), undecided: undecided.collect(), unreadable };
        for vocabulary in registry.vocabularies.iter().filter(|it| only.is_none_or(|only| only == it.id)) {
            let site = |role, extent, values| {
                let (forwards, unknown) = Default::default();
                Site {
                    vocabulary: &vocabulary.name,
                    role,
                    place: place(extent),
                    symbol: evidence.symbol(extent),
                    values,
                    forwards,
                    unknown,
                }
            };
            listing.vocabularies.push(&vocabulary.name);
            listing.sites.extend(evidence.producers(vocabulary.id).map(|it| {
                Site {
                    forwards: it
                        .forwards
                        .iter()
                        .map(|forward| registry[forward.by.vocabulary].name.as_str())
                        .inserted(),
                    unknown: it
                        .unknown
                        .iter()
                        .map(|stop| Stop { reason: stop.reason.name(), cause: stop.reason, place: place(stop.extent) })
                        .inserted(),
                    ..site("producer", it.extent, it.values.iter().map(|written| written.text.as_str()).inserted())
                }
            }));
            let interpreters = evidence.sites.interpreters.iter().filter(|it| it.vocabulary == vocabulary.id);
            listing.sites.extend(
                interpreters.map(|it| {
                    site("interpreter", it.extent, it.names.iter().map(|named| named.text.as_str()).inserted())
                }),
            );
        }
        listing
    }
}
