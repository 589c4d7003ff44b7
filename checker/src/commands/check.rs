//! `vocable check`.

use clap::Args;

use super::{Options, Outcome};
use crate::baseline::Baseline;
use crate::{bindings, report, rules};

#[derive(Args, Default, PartialEq)]
pub struct Check {
    /// Drop the baseline's entries for findings that are gone
    #[arg(long)]
    update_baseline: bool,
    /// With --update-baseline, also add the findings that are new
    #[arg(long, requires = "update_baseline")]
    approve: bool,
    /// Also report the findings that the baseline accepts
    #[arg(long, conflicts_with = "update_baseline")]
    no_baseline: bool,
}

impl Check {
    pub(super) fn run(&self, options: &Options) -> Outcome {
        let project = options.project()?;
        let mut baseline = Baseline::beside(&project.registry.at.file)?;
        options.trace(&project, &bindings::survey(&project)?, |evidence| {
            let mut verdict = rules::apply(evidence);
            if self.update_baseline {
                let updated = baseline.updated(verdict.findings.iter(), self.approve);
                if updated.entries != baseline.entries {
                    updated.write()?;
                }
                baseline = updated;
            }
            if !self.no_baseline {
                verdict.accept(evidence, &baseline);
            }
            Ok((report::check(evidence, &verdict, options.format), verdict.errors() == 0))
        })?
    }
}
