//! `vocable check`.

use std::sync::Arc;

use clap::{ArgGroup, Args};
use vocable_analysis::{Analysis, Session};
use vocable_semantics::Rule;

use super::{Options, Outcome};
use crate::debt::{self, Baseline, Findings};
use crate::edit::{Edit, Revision};
use crate::evidence::Evidence;
use crate::failure::Failure;
use crate::files::load_registry;
use crate::finding::Finding;
use crate::policy::{Base, Comparison, Earlier, Moves};
use crate::project::Project;
use crate::verdict::{Policy, Verdict};
use crate::{bindings, fix, report};

/// One fix can call for another: a new value for new bindings, and those for less debt. Fixes that clash take turns.
const MAX_ROUNDS: usize = 10;

#[derive(Args, Clone, Default, PartialEq)]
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
    /// Make the fixes that are safe, and report what is left
    #[arg(long)]
    fix: bool,
    /// With --fix: write nothing, and print the fixes as a patch
    #[arg(long, requires = "fix", conflicts_with = "update_baseline")]
    diff: bool,
    /// Check again whenever a file changes, until interrupted
    #[arg(long, conflicts_with_all = ["fix", "update_baseline"])]
    pub watch: bool,
}

/// One check of one state of the project.
pub struct Round {
    pub evidence: Evidence,
    pub verdict: Verdict,
    /// The baseline as it is stored, and as `--update-baseline` leaves it.
    stored: Baseline,
    updated: Option<Baseline>,
}

impl Check {
    pub fn against(base: Option<String>) -> Self {
        Self { base, ..Self::default() }
    }

    pub fn run(&self, options: &Options, session: &mut Session) -> Outcome {
        let project = if self.update_baseline { options.project()? } else { options.project_or_draft()? };
        let first = self.round(options, session, &project)?;
        let mut revision = Revision::of(project.files.clone());
        let (last, fixed) = match self.fix {
            true => self.fixed(options, session, &project, &first, &mut revision)?,
            false => Default::default(),
        };
        if self.diff {
            let left = last.as_ref().unwrap_or(&first).verdict.count(crate::finding::Severity::Error);
            let text = report::proposal(&first.evidence, &first.verdict, &revision, &fixed, left, options.format);
            return Ok((text, first.verdict.is_clean()));
        }
        let Round { evidence, verdict, stored, updated } = last.unwrap_or(first);
        updated.iter().try_for_each(|it| it.put(&stored, &mut revision))?;
        revision.save()?;
        let verdict = Verdict { fixed, ..verdict };
        Ok((report::check(&evidence, &verdict, options.format), verdict.is_clean()))
    }

    /// Puts the fixes into `revision`, and checks it after each round of them. Gives the last check, and what was fixed.
    fn fixed(
        &self,
        options: &Options,
        session: &mut Session,
        project: &Project,
        first: &Round,
        revision: &mut Revision,
    ) -> Result<(Option<Round>, Vec<Finding>), Failure> {
        let (mut last, mut fixed) = (None::<Round>, Vec::new());
        for _ in 0..MAX_ROUNDS {
            let before = last.as_ref().unwrap_or(first);
            let chosen = fix::compatible(&before.verdict.findings);
            if chosen.is_empty() {
                break;
            }
            revision.apply(&Vec::<Edit>::from_iter(chosen.iter().flat_map(|it| it.1.edits.clone())))?;
            fixed.extend(chosen.into_iter().map(|it| it.0.clone()));
            let files = revision.files();
            let registry = match project.is_registered {
                true => Arc::new(load_registry(&*files, &project.registry.at.file)?),
                false => project.registry.clone(),
            };
            let after = self.round(options, session, &Project { files, registry, ..*project })?;
            fix::confirm((&before.evidence, &before.verdict), (&after.evidence, &after.verdict), revision)?;
            last = Some(after);
        }
        Ok((last, fixed))
    }

    pub fn round(&self, options: &Options, session: &mut Session, project: &Project) -> Result<Round, Failure> {
        let stored = Baseline::beside(&*project.files, &project.registry.at.file)?;
        let bindings = bindings::survey(&*project.files, &project.registry)?;
        // Listing the files takes only one core, so git has the other meanwhile.
        let read = || session.read(project.files.clone(), &project.registry);
        let (program, base) = rayon::join(read, || self.base(options, project));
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

        let mut verdict = Verdict::new(&now, found, Some(baseline).filter(|_| !self.no_baseline));
        // With no base, the last commit still shows where code has gone.
        let is_lost =
            comparison.is_none() && verdict.findings.iter().any(|it| it.rule == Rule::StaleEntry && it.fix.is_none());
        let head = is_lost.then(|| options.base("HEAD", project).ok()).flatten();
        let committed =
            head.as_ref().map(|it| (session.read(it.project.files.clone(), &it.project.registry), &it.touched));
        let own = committed.as_ref().map(|(program, touched)| Moves::new(program, &now.program, touched));
        fix::attach(&now, baseline, comparison.as_ref().map(|it| &it.moves).or(own.as_ref()), &mut verdict);
        let verdict = verdict.with_policy(&now, policy, compared, self.approve);
        let verdict = Verdict { old, accepted_drift, is_registered: project.is_registered, ..verdict };
        Ok(Round { evidence: now, verdict, stored, updated })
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
