//! What a check comes to, once debt and policy have had their say.

use crate::debt::{self, Baseline, Debt, Findings, Suppressed};
use crate::evidence::Evidence;
use crate::finding::{self, Finding, Severity};

pub struct Verdict {
    /// In order of place.
    pub findings: Vec<Finding>,
    pub suppressed: Vec<Suppressed>,
    pub baselined: usize,
    /// The baseline's entries that accept more findings than there are, each with how many more.
    pub spare: Vec<(Debt, usize)>,
    /// The findings that `--fix` has mended, as they stood.
    pub fixed: Vec<Finding>,
    /// How many findings the merge base had too, where there is no registry.
    pub old: usize,
    /// How many `new-drift` findings comments accept.
    pub accepted_drift: usize,
    pub is_registered: bool,
    pub policy: Policy,
}

/// What the check's settings were compared with.
pub enum Policy {
    NotCompared,
    Compared {
        commit: String,
    },
    /// The base had no valid settings, and a maintainer approved the change.
    Waived {
        cause: String,
    },
}

impl Verdict {
    /// With no `baseline`, only comments accept a finding.
    pub fn new(evidence: &Evidence, found: Findings, baseline: Option<&Baseline>) -> Self {
        let Findings { open: mut findings, suppressed } = found;
        let (baselined, spare) = baseline.map(|it| debt::accept(evidence, it, &mut findings)).unwrap_or_default();
        finding::order(&evidence.registry, &mut findings);
        Self {
            findings,
            suppressed,
            baselined,
            spare,
            fixed: Vec::new(),
            old: 0,
            accepted_drift: 0,
            is_registered: true,
            policy: Policy::NotCompared,
        }
    }

    /// Adds what the comparison with a base found. No baseline can accept that, and only approval lets it pass.
    pub fn with_policy(mut self, evidence: &Evidence, policy: Policy, found: Vec<Finding>, is_approved: bool) -> Self {
        let approved =
            |finding| Finding { severity: Severity::Note, help: "`--approve` lets it pass".to_owned(), ..finding };
        self.findings.extend(found.into_iter().map(|finding| if is_approved { approved(finding) } else { finding }));
        finding::order(&evidence.registry, &mut self.findings);
        Self { policy, ..self }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn is_clean(&self) -> bool {
        self.count(Severity::Error) == 0
    }
}
