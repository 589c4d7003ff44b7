//! `vocable sites`.

use vocable_analysis::Session;

use super::{Options, Outcome, gather, vocabulary};
use crate::report;

pub(super) fn run(options: &Options, session: &mut Session, name: Option<&str>) -> Outcome {
    let project = options.project()?;
    let only = name.map(|name| vocabulary(&project.registry, name)).transpose()?.map(|it| it.id);
    Ok((report::sites(&gather(session, &project, Vec::new()), only, options.format), true))
}
