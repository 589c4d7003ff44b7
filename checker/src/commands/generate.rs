//! `vocable generate`.

use super::{Options, Outcome};
use crate::bindings::{self, State};
use crate::report;

pub(super) fn run(options: &Options, only_checks: bool) -> Outcome {
    let project = options.project()?;
    let bindings = bindings::survey(&*project.files, &project.registry)?;
    if !only_checks {
        bindings::write(&bindings)?;
    }
    let is_clean = !only_checks || bindings.iter().all(|it| it.state == State::Current);
    Ok((report::bindings(&bindings, !only_checks, options.format), is_clean))
}
