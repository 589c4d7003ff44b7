//! `vocable check`.

use clap::{ArgGroup, Args};

use vocable_analysis::{Analysis, Session};

use super::{Options, Outcome};
use crate::debt::{self, Baseline, Findings};
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::policy::{Base, Comparison, Earlier};
use crate::project::Project;
use crate::verdict::{Policy, Verdict};
use crate::{bindings, report};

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
    pub(super) fn run(&self, options: &Options, session: &mut Session) -> Outcome {
        let project = if self.update_baseline { options.project()? } else { options.project_or_draft()? };
        let stored = Baseline::beside(&*project.files, &project.registry.at.file)?;
        let bindings = bindings::survey(&*project.files, &project.registry)?;
        // Listing the files takes only one core, so git has the other meanwhile.
        let read = || session.read(project.files.clone(), &project.registry);
        let (program, base) = rayon::join(read, || self.base(options, &project));
        let (base, policy) = base?;
        if !project.is_registered && program.sources.scanned().next().is_none() {
            return Err(Failure::NoCode { root: project.files.root().to_owned() });
        }

        let now = Evidence::new(Analysis::of(program, project.registry.clone()), bindings).inferring();
        let earlier = base.map(|base| Earlier::analyse(base, session, &now));
        let comparison = earlier.as_ref().map(|earlier| Comparison::new(earlier, &now));
        let mut found = Findings::of(&now);
        let old = comparison
            .as_ref()
            .filter(|_| !project.is_registered && !self.no_baseline)
            .map_or(0, |it| it.drop_old(&mut found.open));
        let updated = self.update_baseline.then(|| self.updated(&stored, &found, comparison.as_ref()));
        let baseline = updated.as_ref().unwrap_or(&stored);
        let mut compared = comparison.as_ref().map(Comparison::new_drift).unwrap_or_default();
        let accepted_drift = debt::accept_drift(&now, &mut compared);
        compared.extend(comparison.iter().flat_map(|it| it.findings(&found, baseline)));

        earlier.iter().try_for_each(|it| it.base.verify())?;
        if baseline.entries != stored.entries {
            baseline.write()?;
        }
        let verdict = Verdict::new(&now, found, Some(baseline).filter(|_| !self.no_baseline));
        let verdict = verdict.with_policy(&now, policy, compared, self.approve);
        let verdict = Verdict { old, accepted_drift, is_registered: project.is_registered, ..verdict };
        Ok((report::check(&now, &verdict, options.format), verdict.is_clean()))
    }

    fn base(&self, options: &Options, project: &Project) -> Result<(Option<Base>, Policy), Failure> {
        match self.base.as_ref().map(|name| options.base(name, project)) {
            None => Ok((None, Policy::NotCompared)),
            Some(Ok(base)) => {
                let commit = base.commit.clone();
                Ok((Some(base), Policy::Compared { commit }))
            }
            Some(Err(Failure::Base { cause, .. })) if self.approve && cause.needs_approval() => {
                Ok((None, Policy::Waived { cause: cause.to_string() }))
            }
            Some(Err(failure)) => Err(failure),
        }
    }

    fn updated(&self, stored: &Baseline, findings: &Findings, comparison: Option<&Comparison>) -> Baseline {
        let whole = stored.accepting(&findings.open, |_, found| found);
        if self.approve {
            return whole;
        }
        let growth = comparison.map(|it| it.growth(findings, &whole));
        stored.accepting(&findings.open, |debt, found| {
            let new =
                growth.as_ref().map_or(found, |all| all.iter().find(|it| it.debt == *debt).map_or(0, |it| it.count));
            found.min(stored.entries.get(debt).map_or(0, |(count, _)| *count)).max(found.saturating_sub(new))
        })
    }
}
