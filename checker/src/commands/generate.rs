//! `vocable generate`.

use super::{Options, Outcome};
use crate::bindings::{self, State};
use crate::edit::Revision;
use crate::report;

pub(super) fn run(options: &Options, only_checks: bool) -> Outcome {
    let project = options.project()?;
    let bindings = bindings::survey(&*project.files, &project.registry)?;
    if !only_checks {
        let mut revision = Revision::of(project.files.clone());
        bindings::update(&mut revision, &bindings)?;
        revision.save()?;
    }
    let is_clean = !only_checks || bindings.iter().all(|it| it.state == State::Current);
    Ok((report::bindings(&bindings, !only_checks, options.format), is_clean))
}
