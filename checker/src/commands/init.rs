//! `vocable init`.

use std::path::Path;

use vocable_semantics::Registry;

use super::{Options, Outcome};
use crate::baseline::{self, Baseline};
use crate::draft::Draft;
use crate::failure::Failure;
use crate::inventory::Inventory;
use crate::project::Project;
use crate::rules::{self, Evidence};
use crate::slots::Slots;
use crate::{disk, project, report};

pub(super) fn run(options: &Options) -> Outcome {
    let home = options.registry.as_deref().map(project::home);
    let root = project::resolve(options.root.as_deref().or(home.as_deref()).unwrap_or(Path::new(".")))?;
    let file = options.registry.clone().unwrap_or_else(|| root.join("semantics.yaml"));
    // Below another registry, a new one is made only where it is asked for.
    let above = Registry::find(&root)
        .filter(|it| options.registry.is_none() && (options.root.is_none() || it.starts_with(&root)));
    let taken =
        [file.clone(), file.with_file_name(baseline::FILE_NAME)].into_iter().find(|it| it.symlink_metadata().is_ok());
    if let Some(file) = above.or(taken) {
        return Err(Failure::Exists { file });
    }
    let mut draft = Draft::of(&root)?;
    let empty = Project { registry: draft.registry()?, root: root.clone(), is_work_tree: true };
    options.read(&empty, |program| {
        if program.sources.files.is_empty() {
            return Err(Failure::NoCode { root: root.clone() });
        }
        let inventory = Inventory::of(program, &Slots::new(&empty.registry, program), true);
        draft.fill(program, &inventory)?;
        draft.registry()?;
        let written =
            disk::draft(&file, &draft.text()).and_then(|it| it.persist_noclobber(&file).map_err(|it| it.error));
        written.map_err(|cause| Failure::Write { path: file.display().to_string(), cause })?;
        Evidence::gather(&Registry::load(&file)?, program, &[], |evidence| {
            let verdict = rules::apply(evidence);
            Baseline::beside(&file)?.accepting(&verdict.findings, |_, found| found).write()?;
            Ok((report::draft(&inventory, &draft, evidence, &verdict, options.format), true))
        })
    })?
}
