//! `vocable inventory`.

use vocable_analysis::inventory::Inventory;
use vocable_analysis::{Analysis, Session};

use super::{Options, Outcome};
use crate::draft::Draft;
use crate::report;

pub(super) fn run(options: &Options, session: &mut Session, shows_all: bool) -> Outcome {
    let project = options.project_or_draft()?;
    let empty = Draft::default().registry(&project.files)?;
    let analysis = Analysis::of(session.read(project.files, &project.registry), empty);
    let inventory = Inventory::of(&analysis, false);
    Ok((report::inventory(&analysis.program.sources, &inventory, shows_all, options.format), true))
}
