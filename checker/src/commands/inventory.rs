//! `vocable inventory`.

use vocable_analysis::Session;
use vocable_analysis::inventory::Inventory;

use super::{Options, Outcome};
use crate::report;

pub(super) fn run(options: &Options, session: &mut Session, shows_all: bool) -> Outcome {
    let project = options.project_or_draft()?;
    let program = session.read(project.files, &project.registry);
    Ok((report::inventory(&program, &Inventory::of(&program), shows_all, options.format), true))
}
