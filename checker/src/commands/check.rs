//! `vocable check`.

use clap::{ArgGroup, Args};

use super::{Options, Outcome};
use crate::baseline::Baseline;
use crate::failure::Failure;
use crate::policy::Comparison;
use crate::rules::{Evidence, Policy, Verdict};
use crate::{bindings, report, rules};

#[derive(Args, Default, PartialEq)]
#[command(group = ArgGroup::new("approvable").multiple(true))]
pub struct Check {
    /// Also fail if the check is weaker than at the merge base with this branch or commit
    #[arg(long, value_name = "REF", group = "approvable")]
    base: Option<String>,
    /// Drop the baseline's entries for findings that are gone. With --base, also follow those that moved
    #[arg(long, group = "approvable")]
    update_baseline: bool,
    /// A maintainer's word: what --base finds is only a note, and --update-baseline may add entries
    #[arg(long, requires = "approvable")]
    approve: bool,
    /// Also report the findings that the baseline accepts
    #[arg(long, conflicts_with = "update_baseline")]
    no_baseline: bool,
}

impl Check {
    pub(super) fn run(&self, options: &Options) -> Outcome {
        let project = options.project()?;
        let (baseline, bindings) = (Baseline::beside(&project.registry.at.file)?, bindings::survey(&project)?);
        let judge = |evidence: &Evidence, comparison: Option<&Comparison>, policy| {
            let verdict = Verdict { policy, ..self.judge(evidence, comparison, &baseline)? };
            Ok((report::check(evidence, &verdict, options.format), verdict.is_clean()))
        };
        let policy = match self.base.as_ref().map(|name| options.base(name, &project)).transpose() {
            Ok(Some(base)) => {
                let policy = Policy::Compared { commit: base.commit.clone() };
                return options.compare(&base, &project, &bindings, |it| judge(it.now, Some(it), policy))?;
            }
            Ok(None) => Policy::NotCompared,
            Err(Failure::Base { cause, .. }) if self.approve && cause.needs_approval() => {
                Policy::Waived { cause: cause.to_string() }
            }
            Err(failure) => return Err(failure),
        };
        options.trace(&project, &bindings, |evidence| judge(evidence, None, policy))?
    }

    fn judge(
        &self,
        evidence: &Evidence,
        comparison: Option<&Comparison>,
        stored: &Baseline,
    ) -> Result<Verdict, Failure> {
        let mut verdict = rules::apply(evidence);
        let updated = self.update_baseline.then(|| self.updated(stored, &verdict, comparison));
        updated.iter().filter(|it| it.entries != stored.entries).try_for_each(Baseline::write)?;
        let baseline = updated.as_ref().unwrap_or(stored);
        let compared = comparison.map(|it| verdict.compare(it, baseline, self.approve));
        if !self.no_baseline {
            verdict.accept(evidence, baseline);
        }
        verdict.add(evidence.registry, compared.unwrap_or_default());
        Ok(verdict)
    }

    fn updated(&self, stored: &Baseline, verdict: &Verdict, comparison: Option<&Comparison>) -> Baseline {
        let whole = stored.accepting(&verdict.findings, |_, found| found);
        if self.approve {
            return whole;
        }
        let growth = comparison.map(|it| it.growth(verdict, &whole));
        stored.accepting(&verdict.findings, |debt, found| {
            let new =
                growth.as_ref().map_or(found, |all| all.iter().find(|it| it.debt == *debt).map_or(0, |it| it.count));
            found.min(stored.entries.get(debt).map_or(0, |(count, _)| *count)).max(found.saturating_sub(new))
        })
    }
}
