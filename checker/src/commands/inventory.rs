//! `vocable inventory`.

use super::{Options, Outcome};
use crate::draft::Draft;
use crate::failure::Failure;
use crate::inventory::Inventory;
use crate::project::Project;
use crate::report;
use crate::slots::Slots;

pub(super) fn run(options: &Options, shows_all: bool) -> Outcome {
    // A registry only says what to scan.
    let project = match options.project() {
        Err(Failure::NoRegistry { folder }) => {
            Project { registry: Draft::of(&folder)?.registry()?, root: folder, is_work_tree: true }
        }
        found => found?,
    };
    let empty = Draft::default().registry()?;
    options.read(&project, |program| {
        let inventory = Inventory::of(program, &Slots::new(&empty, program), false);
        (report::inventory(program.sources, &inventory, shows_all, options.format), true)
    })
}
