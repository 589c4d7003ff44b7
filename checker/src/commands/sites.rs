//! `vocable sites`.

use super::{Options, Outcome, vocabulary};
use crate::report;

pub(super) fn run(options: &Options, name: Option<&str>) -> Outcome {
    let project = options.project()?;
    let only = name.map(|name| vocabulary(&project.registry, name)).transpose()?.map(|it| it.id);
    options.trace(&project, &[], |evidence| (report::sites(evidence, only, options.format), true))
}
