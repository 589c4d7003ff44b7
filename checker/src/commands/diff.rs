//! `vocable diff`.

use super::{Options, Outcome};
use crate::{bindings, report};

pub(super) fn run(options: &Options, reference: &str) -> Outcome {
    let project = options.project()?;
    let (base, bindings) = (options.base(reference, &project)?, bindings::survey(&project)?);
    options.compare(&base, &project, &bindings, |comparison| (report::diff(comparison, options.format), true))
}
