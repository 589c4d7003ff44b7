//! `vocable diff`.

use vocable_analysis::Session;

use super::{Options, Outcome, gather};
use crate::policy::{Comparison, Earlier};
use crate::{bindings, report};

pub(super) fn run(options: &Options, session: &mut Session, reference: &str) -> Outcome {
    let project = options.project()?;
    let (base, bindings) = (options.base(reference, &project)?, bindings::survey(&*project.files, &project.registry)?);
    let now = gather(session, &project, bindings);
    let earlier = Earlier::analyse(base, session, &now);
    let text = report::diff(&Comparison::new(&earlier, &now), options.format);
    earlier.base.verify()?;
    Ok((text, true))
}
