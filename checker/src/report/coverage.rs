//! How much a check proved.

use indexmap::IndexMap;
use serde::Serialize;

use crate::evidence::Evidence;
use crate::verdict::Verdict;
use vocable_analysis::sites::{Producer, Standing};

#[derive(Serialize)]
pub struct Coverage<'p> {
    pub files: IndexMap<&'static str, usize>,
    pub vocabularies: IndexMap<&'p str, Vocabulary>,
    #[serde(flatten)]
    pub total: Counts,
    /// The places that may be a slot.
    pub undecided: usize,
    /// Those of them that write.
    pub untyped_writes: usize,
    /// `None` unless vocabularies are inferred.
    pub inferred: Option<Inferred>,
    #[serde(skip)]
    pub is_registered: bool,
    #[serde(skip)]
    pub registry_below: Option<&'p str>,
    pub suppressed: usize,
    pub baselined: usize,
    #[serde(skip)]
    pub git_failure: Option<&'p str>,
}

#[derive(Serialize)]
pub struct Vocabulary {
    pub traced: bool,
    #[serde(flatten)]
    counts: Counts,
    interpreters: usize,
    undecided: usize,
    untyped_writes: usize,
}

#[derive(Serialize)]
pub struct Inferred {
    /// The closed sets that are no owners.
    pub sets: usize,
}

/// Producer sites. Each is one of resolved, forwarded and unknown.
#[derive(Serialize)]
pub struct Counts {
    pub sites: usize,
    pub resolved: usize,
    pub forwarded: usize,
    pub unknown: usize,
}

impl Counts {
    fn of<'p>(sites: impl Iterator<Item = &'p Producer>) -> Self {
        let standings: Vec<Standing> = sites.map(Producer::standing).collect();
        let count = |standing| standings.iter().filter(|it| **it == standing).count();
        Self {
            sites: standings.len(),
            resolved: count(Standing::Resolved),
            forwarded: count(Standing::Forwarded),
            unknown: count(Standing::Unknown),
        }
    }
}

impl<'p> Coverage<'p> {
    pub fn of(evidence: &'p Evidence, verdict: &Verdict) -> Self {
        let sites = &evidence.sites;
        // Most of a built-in registry is of no concern to any one program.
        let is_used = |it: &&vocable_semantics::Vocabulary| {
            evidence.is_own(it)
                || evidence.producers(it.id).next().is_some()
                || sites.interpreters.iter().any(|site| site.vocabulary == it.id)
        };
        let vocabularies = evidence.registry.vocabularies.iter().filter(is_used).map(|it| {
            let undecided = || sites.undecided.iter().filter(|place| place.vocabularies.contains(&it.id));
            let vocabulary = Vocabulary {
                traced: evidence.is_traced(it.id),
                counts: Counts::of(evidence.producers(it.id)),
                interpreters: sites.interpreters.iter().filter(|site| site.vocabulary == it.id).count(),
                undecided: undecided().count(),
                untyped_writes: undecided().filter(|place| place.is_write).count(),
            };
            (it.name.as_str(), vocabulary)
        });
        Self {
            files: evidence.files().into_iter().filter(|(_, count)| *count > 0).collect(),
            vocabularies: vocabularies.collect(),
            total: Counts::of(sites.producers.iter()),
            undecided: sites.undecided.len(),
            untyped_writes: sites.undecided.iter().filter(|place| place.is_write).count(),
            inferred: evidence.inventory.as_ref().map(|inventory| Inferred {
                sets: inventory.sets.iter().filter(|it| it.counts() && !evidence.has_owner(it)).count(),
            }),
            is_registered: verdict.is_registered,
            registry_below: (!verdict.is_registered).then(|| evidence.registry_below()).flatten(),
            suppressed: verdict.suppressed.iter().filter(|it| it.finding.is_some()).count() + verdict.accepted_drift,
            git_failure: evidence.program.sources.git_failure.as_deref(),
            baselined: verdict.baselined + verdict.old,
        }
    }
}
